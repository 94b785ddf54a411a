//! Embeds the labs and the kit's sources, so that the command works away from the checkout. It
//! embeds its own source too, which Gradescope's machine builds.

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
            if EXTENSIONS.iter().any(|known| end == *known) {
                writeln!(
                    table,
                    "({:?}, include_str!({path:?})),",
                    path.strip_prefix(root)?
                )?;
            }
        }
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("assets.rs"),
        table + "]",
    )?)
}
