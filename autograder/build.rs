//! Embeds the labs and the kit's sources, so that the command works away from the checkout. It
//! embeds its own source too, which Gradescope's machine builds.
//!
//! With the feature `learner`, each lab's starter takes the place of its reference, and its mutants
//! and variants are left out.

#[path = "src/workspace/cut.rs"]
mod cut;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

const EMBEDDED: &[&str] = &[
    "Cargo.toml",
    "Cargo.lock",
    "gem5-configs",
    "labs",
    "notebooks/labbook",
    "autograder/machine",
    "autograder/protocol",
    "autograder/race",
    "autograder/rc11",
    "autograder/runtime",
    "autograder/std-shim",
    "environment.yml",
    "autograder/Cargo.toml",
    "autograder/build.rs",
    "autograder/src",
    "autograder/templates",
    "autograder/exam/Cargo.toml",
    "autograder/exam/src",
    "autograder/litmus/Cargo.toml",
    "autograder/litmus/src",
    "autograder/report/Cargo.toml",
    "autograder/report/src",
    "autograder/rules/Cargo.toml",
    "autograder/rules/src",
    "autograder/sandbox/Cargo.toml",
    "autograder/sandbox/src",
];
const EXTENSIONS: &[&str] = &[
    "rs", "toml", "lock", "md", "py", "ipynb", "json", "yml", "sh", "html", "css", "js", "svg",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let package = env::var("CARGO_MANIFEST_DIR")?;
    let root = Path::new(&package)
        .parent()
        .ok_or("the package is not in a checkout")?;
    let mut table = String::from("&[\n");
    for part in EMBEDDED.iter().map(|part| root.join(part)) {
        println!("cargo::rerun-if-changed={}", part.display());
        for entry in WalkDir::new(part).sort_by_file_name() {
            let path = entry?.into_path();
            let end = path.extension().unwrap_or_default();
            if !EXTENSIONS.iter().any(|known| end == *known) {
                continue;
            }
            let name = path.strip_prefix(root)?;
            match part_of_lab(root, name).filter(|_| cfg!(feature = "learner")) {
                Some("mutants.toml" | "mutants" | "variants") => {}
                Some("src") => {
                    let starter = cut::cut(&fs::read_to_string(&path)?)?;
                    writeln!(table, "({name:?}, {starter:?}),")?;
                }
                _ => writeln!(table, "({name:?}, include_str!({path:?})),")?,
            }
        }
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("assets.rs"),
        table + "]",
    )?)
}

/// For a file of a lab, the entry of the lab's folder that it is, or is in.
fn part_of_lab<'a>(root: &Path, name: &'a Path) -> Option<&'a str> {
    let mut parts = name.strip_prefix("labs").ok()?.iter();
    let manifest = root.join("labs").join(parts.next()?).join("lab.toml");
    parts.next().filter(|_| manifest.exists())?.to_str()
}
