//! A check with `shows_bug` runs the learner's own test, on copies of the exercise that are compiled
//! into the checks. They are made from the lab's other files, so they cannot drift from them.
//! The learner's edition has only the planted one. There the others are the learner's own code.

use anyhow::{Context, Result, ensure};
use corelab_protocol::Stage;
use corelab_rules::Files;

use super::{Lab, Scenario, Step};
use crate::{assets, workspace};

/// One copy of an exercise. The checks have a module of each name, and their own enum of these.
#[derive(Clone, Copy, Debug)]
pub enum Version {
    /// The starter.
    Planted,
    /// The reference.
    Mended,
    /// The variant that `second_mend` names.
    Redesigned,
}

impl Version {
    const ALL: [Version; 3] = [Version::Planted, Version::Mended, Version::Redesigned];

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Each copy is laid out as a crate, so that drawings can take names from its source.
    fn path(self, file: &str) -> String {
        format!("{}/src/{file}.rs", self.name())
    }

    /// What the checks' table calls `scenario`, when it is run on this copy.
    pub fn check(self, scenario: &Scenario) -> String {
        format!("{}-on-{}", scenario.id, self.name())
    }
}

impl Step {
    fn has_a_hunt(&self) -> bool {
        self.scenarios.iter().any(|scenario| scenario.shows_bug)
    }
}

impl Lab {
    pub(super) fn validate_hunts(&self) -> Result<()> {
        for step in &self.steps {
            let mut hunts = step.scenarios.iter().filter(|it| it.shows_bug);
            let Some(hunt) = hunts.next() else { continue };
            ensure!(
                step.module.is_some() && self.second_mend.is_some(),
                "{}: `shows_bug` needs a step with a `module`, and a lab with a `second_mend`",
                hunt.name
            );
            ensure!(
                hunt.points.keys().eq([&Stage::Stepped]) && hunts.next().is_none(),
                "{}: a step has one check with `shows_bug`, and only `stepped` runs it",
                hunt.name
            );
        }
        Ok(())
    }

    fn versions(&self) -> impl Iterator<Item = Version> {
        (Version::ALL.into_iter()).filter(|_| self.second_mend.is_some())
    }

    /// This copy of each exercise in `files`, by its path from the lab's folder.
    pub fn copies(&self, version: Version, files: &Files) -> Result<Files> {
        let Some(variant) = &self.second_mend else {
            return Ok(Files::new());
        };
        if !assets::has_solutions() && !matches!(version, Version::Planted) {
            let root = format!("checks/{}", version.path("lib"));
            return Ok(Files::from([(root, format!("pub use {}::*;\n", self.id))]));
        }
        let (mut copies, mut root) = (Files::new(), String::new());
        for (module, step) in self.exercises().into_iter().zip(&self.steps) {
            if !files.contains_key(&self.exercise_path(module)) {
                continue;
            }
            let reference = self.file(&format!("src/{module}.rs"))?;
            let text = match version {
                Version::Planted => workspace::cut(reference)?,
                Version::Redesigned if step.has_a_hunt() => self
                    .file(&format!("variants/{variant}/{module}.rs"))
                    .context("`second_mend` must mend every planted bug")?
                    .to_owned(),
                _ => reference.to_owned(),
            };
            // A drawing gives only a file's name, so that must differ from the learner's.
            let file = format!("{}_{module}", version.name());
            root += &format!("pub mod {file};\npub use {file} as {module};\n");
            copies.insert(format!("checks/{}", version.path(&file)), text);
        }
        copies.insert(format!("checks/{}", version.path("lib")), root);
        Ok(copies)
    }

    pub fn all_copies(&self, files: &Files) -> Result<Files> {
        let mut all = Files::new();
        for version in self.versions() {
            all.extend(self.copies(version, files)?);
        }
        Ok(all)
    }

    /// The lines of the checks' root that bring in the copies.
    pub(super) fn declare_copies(&self) -> String {
        let line = |it: Version| format!("#[path = {:?}] mod {};\n", it.path("lib"), it.name());
        self.versions().map(line).collect()
    }
}

/// The rows of the checks' table that call `function` for each copy.
pub(super) fn table_rows(scenario: &Scenario, function: &str) -> String {
    let row = |version: Version| {
        let check = version.check(scenario);
        format!("({check:?}, || {function}(common::Version::{version:?})),")
    };
    Version::ALL.map(row).concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(top: &str, points: &str) -> String {
        let text = format!(
            "title = ''\nsummary = ''\nchapter = 1\n{top}\n[[step]]\ntitle = ''\nmodule = 'm'\n\
            [[step.check]]\nid = 'a'\nname = 'a'\nshows_bug = true\npoints = {{ {points} }}"
        );
        let lab: Lab = toml_edit::de::from_str(&text).unwrap();
        lab.validate().unwrap_err().to_string()
    }

    #[test]
    fn a_hunt_needs_a_second_mend_and_the_stepped_stage() {
        assert!(complaint("", "stepped = 1").contains("second_mend"));
        assert!(complaint("second_mend = 'v'", "unit = 1").contains("only `stepped`"));
    }
}
