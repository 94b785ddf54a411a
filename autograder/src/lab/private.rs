//! An instructor's own checks, from a folder outside the checkout, laid over a lab's.
//!
//! Each Rust file becomes a child module of the lab's checks, so it can use their helpers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use corelab_protocol::Stage;
use serde::{Deserialize, Serialize};

use super::{Lab, Scenario};

const MANIFEST: &str = "checks.toml";
const PREFIX: &str = "private-";
/// The two ways in which a lab's `main.rs` begins its table.
const TABLE: &str = "labcheck::main(&[";
const TABLE_MACRO: &str = "labcheck::checks![";

/// The folder's files, by name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PrivateChecks(BTreeMap<String, String>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    /// By the handout's step.
    step: BTreeMap<String, Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    check: Vec<Scenario>,
}

impl PrivateChecks {
    /// The folder of the checks that these are compiled from.
    pub const FOLDER: &str = "private";

    pub fn read(folder: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let mut files = BTreeMap::new();
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                if name == MANIFEST || name.ends_with(".rs") && !name.starts_with('.') {
                    files.insert(name, fs::read_to_string(entry.path())?);
                }
            }
            ensure!(files.contains_key(MANIFEST), "it has no {MANIFEST}");
            Ok(PrivateChecks(files))
        };
        read().with_context(|| format!("cannot read the checks in {}", folder.display()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_one(check_id: &str) -> bool {
        check_id.starts_with(PREFIX)
    }

    pub fn add_to(&self, lab: &mut Lab) -> Result<()> {
        let Some(manifest) = self.0.get(MANIFEST) else {
            return Ok(());
        };
        let add = |lab: &mut Lab| {
            let Manifest { step } = toml_edit::de::from_str(manifest)?;
            let functions = add_scenarios(lab, step)?;
            (functions.iter()).try_for_each(|(module, names)| self.bring_in(lab, module, names))?;
            lab.validate()
        };
        add(lab).with_context(|| format!("your own {MANIFEST} for {} is wrong", lab.id))
    }

    /// Makes `names` reachable from the table, in the lab's file for `module`.
    fn bring_in(
        &self,
        lab: &mut Lab,
        module: &Option<String>,
        names: &BTreeSet<String>,
    ) -> Result<()> {
        let own = format!("{}.rs", module.as_deref().unwrap_or("checks"));
        let text = self
            .0
            .get(&own)
            .with_context(|| format!("there is no {own} beside it"))?;
        let host = format!("{}.rs", module.as_deref().unwrap_or("main"));
        let mut hosting = lab.file(&format!("checks/{host}"))?.to_owned();
        let own = format!("{}/{own}", Self::FOLDER);
        hosting += &format!("#[path = {own:?}] mod private;\n");
        for name in names {
            hosting += &format!("pub use private::{name} as private_{name};\n");
            hosting = hosting
                .replace(
                    TABLE,
                    &format!("{TABLE}(\"private_{name}\", private_{name}),"),
                )
                .replace(TABLE_MACRO, &format!("{TABLE_MACRO}private_{name},"));
        }
        lab.private_files
            .extend([(host, hosting), (own, text.clone())]);
        Ok(())
    }
}

/// Gives the functions that they need, by exercise.
fn add_scenarios(
    lab: &mut Lab,
    steps: BTreeMap<String, Step>,
) -> Result<BTreeMap<Option<String>, BTreeSet<String>>> {
    let (mut functions, last) = (BTreeMap::<_, BTreeSet<_>>::new(), lab.steps.len());
    for (number, Step { check }) in steps {
        let at = number
            .parse::<usize>()
            .ok()
            .and_then(|it| it.checked_sub(1));
        let step = at.and_then(|at| lab.steps.get_mut(at));
        let step =
            step.with_context(|| format!("the steps are 1 to {last}, and not `{number}`"))?;
        for mut scenario in check {
            let (id, stages) = (&scenario.id, Vec::from_iter(scenario.points.keys()));
            ensure!(
                id.chars().all(|it| it.is_ascii_alphanumeric() || it == '-'),
                "`{id}`: an id is its function's name, with hyphens"
            );
            ensure!(
                !scenario.shows_bug
                    && scenario.budget.gem5_cores.is_none()
                    && !stages.contains(&&Stage::Speed),
                "`{id}`: your own checks cannot use `shows_bug`, gem5 or `speed`"
            );
            if stages != [&Stage::Types] {
                let names = functions.entry(step.module.clone()).or_default();
                names.insert(id.replace('-', "_"));
            }
            scenario.id.insert_str(0, PREFIX);
            step.scenarios.push(scenario);
        }
    }
    Ok(functions)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checks(manifest: &str, file: &str) -> PrivateChecks {
        let files = [(MANIFEST, manifest), (file, "pub fn mine() {}")];
        PrivateChecks(files.map(|(name, text)| (name.into(), text.into())).into())
    }

    const ONE: &str = "[[step.1.check]]\nid = 'mine'\nname = 'mine'\npoints = { unit = 2 }";

    #[test]
    fn every_lab_has_a_table_that_takes_them() {
        for mut lab in Lab::all().unwrap() {
            let file = format!("{}.rs", lab.exercises().first().unwrap_or(&"checks"));
            checks(ONE, &file).add_to(&mut lab).unwrap();
            let root = lab.checks_root(&lab.reference());
            let root = root.unwrap_or_else(|| lab.private_files["main.rs"].clone());
            let is_listed =
                root.contains("(\"private_mine\", ") || root.contains("![private_mine,");
            assert!(is_listed, "{}", lab.id);
        }
    }

    #[test]
    fn a_slip_is_named() {
        let slip = |manifest: &str, file| {
            let added = checks(manifest, file).add_to(&mut Lab::find("spsc").unwrap());
            format!("{:#}", added.unwrap_err())
        };
        assert!(slip(&ONE.replace(".1.", ".9."), "checks.rs").contains("not `9`"));
        assert!(slip(ONE, "other.rs").contains("no checks.rs"));
        assert!(slip(&ONE.replace("unit", "loom"), "checks.rs").contains("needs a stepped check"));
    }
}
