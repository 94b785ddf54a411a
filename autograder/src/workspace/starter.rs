//! Cuts the learner's files from the labs.

use anyhow::{Context, Result, ensure};

use super::stand_ins;
use crate::assets;
use crate::lab::Lab;

const BEGIN: &str = "// BEGIN SOLUTION";
const END: &str = "// END SOLUTION";
const STARTER: &str = "// STARTER:";

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// Written once, and never again.
    Learner,
    /// Kept up to date.
    Course,
}

pub struct File {
    pub path: String,
    pub text: String,
    pub owner: Owner,
}

pub fn file(path: impl Into<String>, text: impl Into<String>, owner: Owner) -> File {
    File {
        path: path.into(),
        text: text.into(),
        owner,
    }
}

/// All but the labs and the workspace's manifest.
pub fn shared_files() -> Result<Vec<File>> {
    let mut files = vec![
        file(
            "README.md",
            include_str!("../../templates/workspace-readme.md"),
            Owner::Learner,
        ),
        file(
            ".gitignore",
            "target/\n/.corelab/\n__pycache__/\n.ipynb_checkpoints/\n",
            Owner::Learner,
        ),
        file(
            "PRIMER.md",
            assets::file("labs/PRIMER.md").context("no embedded primer")?,
            Owner::Course,
        ),
        file(
            "labkit/Cargo.toml",
            include_str!("../../templates/labkit.toml"),
            Owner::Course,
        ),
    ];
    let is_graders = |path: &str| path.starts_with("instrumented/") || path.starts_with("gem5/");
    let native = assets::under("labs/kit/src").filter(|(path, _)| !is_graders(path));
    files
        .extend(native.map(|(path, text)| file(format!("labkit/src/{path}"), text, Owner::Course)));
    let labbook = assets::under("notebooks/labbook");
    files.extend(labbook.map(|(path, text)| file(format!("labbook/{path}"), text, Owner::Course)));
    Ok(files)
}

pub fn lab_files(lab: &Lab) -> Result<Vec<File>> {
    let id = &lab.id;
    let mut manifest = include_str!("../../templates/lab.toml").replace("LAB", id);
    if !lab.needs.is_empty() {
        manifest = manifest.replace("labkit and no other crate", "these crates and no other");
    }
    let mut files = vec![
        file(
            format!("{id}/Cargo.toml"),
            manifest + &stand_ins::dependencies(lab),
            Owner::Learner,
        ),
        file(
            format!("{id}/README.md"),
            lab.file("README.md")?,
            Owner::Course,
        ),
        file(
            format!("{id}/WRITEUP.md"),
            lab.file("WRITEUP.md")?,
            Owner::Learner,
        ),
    ];
    // `loom` is a package apart, so that only those who enter it need to download anything.
    for folder in ["tests", "examples", "loom"] {
        let copy = |(path, text)| file(format!("{id}/{folder}/{path}"), text, Owner::Learner);
        files.extend(lab.folder(folder).map(copy));
    }
    // It holds the learner's predictions and answers.
    let notebook = lab.file("notebook.ipynb").ok();
    files.extend(notebook.map(|text| file(format!("{id}/notebook.ipynb"), text, Owner::Learner)));
    for (path, text) in lab.starter()? {
        files.push(file(path, text, Owner::Learner));
    }
    Ok(files)
}

/// Drops what lies between the solution's markers, and uncomments the starter's lines.
pub fn cut(reference: &str) -> Result<String> {
    let (mut starter, mut in_solution) = (String::new(), false);
    for (number, line) in (1..).zip(reference.lines()) {
        match line.trim() {
            marker @ (BEGIN | END) => {
                ensure!(
                    in_solution == (marker == END),
                    "line {number}: `{marker}` is out of turn"
                );
                in_solution = !in_solution;
            }
            _ if in_solution => {}
            _ => {
                let line = line
                    .split_once(STARTER)
                    .map_or(line.to_owned(), |(indent, code)| {
                        format!("{indent}{}", code.strip_prefix(' ').unwrap_or(code))
                    });
                starter += line.trim_end();
                starter.push('\n');
            }
        }
    }
    ensure!(!in_solution, "the last `{BEGIN}` has no end");
    Ok(starter)
}

#[cfg(test)]
mod tests {
    use super::cut;

    #[test]
    fn the_solution_goes_and_the_starter_comes() {
        let reference = "fn f() {\n    // STARTER: todo!()\n    // BEGIN SOLUTION\n    42\n    // END SOLUTION\n}\n";
        assert_eq!(cut(reference).unwrap(), "fn f() {\n    todo!()\n}\n");
    }

    #[test]
    fn markers_out_of_turn_are_refused() {
        assert!(cut("// BEGIN SOLUTION\n42\n").is_err());
        assert!(cut("42\n// END SOLUTION\n").is_err());
    }
}
