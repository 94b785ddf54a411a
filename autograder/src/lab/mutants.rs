//! A lab's wrong solutions and its other right ones, for the audit.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use corelab_rules::Files;
use serde::Deserialize;

use super::{Lab, parse};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    mutant: Vec<Recipe>,
    #[serde(default)]
    argued: Vec<Argued>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recipe {
    name: String,
    fault: String,
    source: Option<String>,
    /// It is right, and only a `cost` check may catch it.
    #[serde(default)]
    costly: bool,
    /// It is right, and the gem5 stage must catch it. Unless it is `costly` too, nothing else need.
    #[serde(default)]
    gem5: bool,
    /// A variant to start from, or a file of its own. Without either, the reference.
    base: Option<String>,
    file: Option<String>,
    #[serde(default)]
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    find: String,
    replace: String,
}

/// An ordering that the reference needs, for a reason that no check can show.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argued {
    /// Part of the reference's line.
    pub line: String,
    pub argument: String,
}

pub struct Mutant {
    pub name: String,
    pub fault: String,
    /// Where this bug once shipped.
    pub source: Option<String>,
    pub costly: bool,
    pub gem5: bool,
    pub files: Files,
}

pub struct Mutants {
    pub written: Vec<Mutant>,
    pub argued: Vec<Argued>,
}

impl Mutants {
    pub fn of(lab: &Lab) -> Result<Mutants> {
        let Manifest { mutant, argued } = parse(&lab.id, "mutants.toml")?;
        let make = |recipe: Recipe| {
            let files = recipe
                .apply(lab)
                .with_context(|| format!("mutant {} of {}", recipe.name, lab.id))?;
            Ok(Mutant {
                name: recipe.name,
                fault: recipe.fault,
                source: recipe.source,
                costly: recipe.costly,
                gem5: recipe.gem5,
                files,
            })
        };
        Ok(Mutants {
            written: mutant.into_iter().map(make).collect::<Result<_>>()?,
            argued,
        })
    }
}

impl Recipe {
    fn apply(&self, lab: &Lab) -> Result<Files> {
        let mut files = match (&self.base, &self.file) {
            (Some(base), _) => (lab.variants().into_iter())
                .find_map(|(name, files)| (name == base).then_some(files))
                .with_context(|| format!("there is no variant `{base}`"))?,
            (None, Some(path)) => Files::from([(lab.root(), lab.file(path)?.to_owned())]),
            (None, None) => lab.reference(),
        };
        for Edit { find, replace } in &self.edits {
            let count: usize = files.values().map(|text| text.matches(find).count()).sum();
            ensure!(
                count == 1,
                "`{find}` must occur once, and occurs {count} times"
            );
            files
                .values_mut()
                .for_each(|text| *text = text.replace(find, replace));
        }
        Ok(lab.without_reference_exercises(files))
    }
}

impl Lab {
    /// Right solutions of other designs, by name. A file is a whole crate, and a folder holds only
    /// the files that differ from the reference's.
    pub fn variants(&self) -> Vec<(&'static str, Files)> {
        let mut variants = BTreeMap::new();
        for (path, text) in self.folder("variants") {
            if let Some((name, file)) = path.split_once('/') {
                let files = variants.entry(name).or_insert_with(|| self.reference());
                files.insert(format!("{}/src/{file}", self.id), text.to_owned());
            } else if let Some(name) = path.strip_suffix(".rs") {
                variants.insert(name, Files::from([(self.root(), text.to_owned())]));
            }
        }
        variants.into_iter().collect()
    }
}
