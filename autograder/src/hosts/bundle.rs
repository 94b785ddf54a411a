//! The zip that Gradescope builds its grader from. It holds this command's source, and not its
//! binary, so that it can be made on any machine.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml_edit::{Array, DocumentMut, value};

use crate::assets;
use crate::course::Assignment;

pub const SETTINGS: &str = "assignment.json";
const SCRIPTS: [(&str, &str); 3] = [
    (
        "setup.sh",
        include_str!("../../templates/gradescope/setup.sh"),
    ),
    (
        "tools.sh",
        include_str!("../../templates/gradescope/tools.sh"),
    ),
    (
        "run_autograder",
        include_str!("../../templates/gradescope/run_autograder.sh"),
    ),
];

#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub assignment: Assignment,
    /// The time limit that is set in Gradescope.
    pub minutes: u64,
}

pub fn zip(settings: &Settings) -> Result<Vec<u8>> {
    let manifest = assets::file("Cargo.toml").context("no embedded manifest")?;
    let mut manifest: DocumentMut = manifest.parse()?;
    // The libraries that these name join by themselves.
    manifest["workspace"]["members"] = value(Array::from_iter(["autograder", "labs/*"]));
    // They speed up tests, and would only slow this build.
    manifest.remove("profile");
    let (manifest, settings) = (
        manifest.to_string(),
        serde_json::to_string_pretty(settings)?,
    );
    let source = assets::all().map(|(path, text)| {
        let text = if path == "Cargo.toml" {
            &manifest
        } else {
            text
        };
        (format!("corelab/{path}"), text)
    });
    let own = SCRIPTS.into_iter().chain([(SETTINGS, &*settings)]);
    super::zip(
        own.map(|(path, text)| (path.to_owned(), text))
            .chain(source),
    )
}
