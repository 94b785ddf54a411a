//! A lab of exercises: each step names a `module`, which stands alone.
//!
//! Its code is `src/MODULE.rs` and its scenarios are in `checks/MODULE.rs`. The grader writes both
//! crate roots itself, so it can build any choice of exercises and leave out the rest.

use anyhow::{Result, ensure};
use corelab_protocol::Stage;
use corelab_rules::Files;

use super::{Lab, Task, hunt};

impl Lab {
    /// The modules, by step. Empty for a lab that is one crate.
    pub fn exercises(&self) -> Vec<&str> {
        let modules = self.steps.iter().map(|step| step.module.as_deref());
        modules.flatten().collect()
    }

    pub(super) fn validate_exercises(&self) -> Result<()> {
        ensure!(
            [0, self.steps.len()].contains(&self.exercises().len()),
            "either every step has a module, or none has"
        );
        Ok(())
    }

    pub fn exercise_path(&self, module: &str) -> String {
        format!("{}/src/{module}.rs", self.id)
    }

    /// A crate of just these exercises of `files`, with their submodules.
    pub fn only(&self, modules: &[&str], files: &Files) -> Files {
        let belongs = |path: &str, module: &str| {
            path == self.exercise_path(module)
                || path.starts_with(&format!("{}/src/{module}/", self.id))
        };
        let mut files = files.clone();
        files.retain(|path, _| modules.iter().any(|module| belongs(path, module)));
        let root = modules.iter().map(|module| format!("pub mod {module};\n"));
        files.insert(self.root(), root.collect());
        files
    }

    /// The whole crate, with the exercises of `files` and the course's own version of all else.
    pub fn with_supplied_files(&self, files: &Files) -> Files {
        let (modules, mut whole) = (self.exercises(), self.reference());
        if modules.is_empty() {
            return files.clone();
        }
        let [mut solved, mut theirs] = [&whole, files].map(|it| self.only(&modules, it));
        solved.remove(&self.root());
        theirs.remove(&self.root());
        whole.retain(|path, _| !solved.contains_key(path));
        whole.extend(theirs);
        whole
    }

    /// Leaves out the exercises that are just as in the reference.
    pub(super) fn without_reference_exercises(&self, files: Files) -> Files {
        let (mut modules, reference) = (self.exercises(), self.reference());
        if modules.is_empty() {
            return files;
        }
        modules.retain(|module| {
            let path = self.exercise_path(module);
            files.get(&path) != reference.get(&path)
        });
        self.only(&modules, &files)
    }

    /// Whether `files` has the code that `task` checks.
    pub fn has_code_for(&self, task: &Task, files: &Files) -> bool {
        let module = self.steps[task.step - 1].module.as_ref();
        module.is_none_or(|module| files.contains_key(&self.exercise_path(module)))
    }

    pub fn tasks_for(&self, files: &Files) -> Vec<Task<'_>> {
        let mut tasks = self.tasks();
        tasks.retain(|task| self.has_code_for(task, files));
        tasks
    }

    /// `checks/main.rs` for the exercises in `files`. `None` for a lab that is one crate.
    pub fn checks_root(&self, files: &Files) -> Option<String> {
        let modules = self.exercises();
        if modules.is_empty() {
            return None;
        }
        let (mut root, mut table) = (String::from("mod common;\n"), String::new());
        root += &self.declare_copies();
        for (module, step) in modules.into_iter().zip(&self.steps) {
            if !files.contains_key(&self.exercise_path(module)) {
                continue;
            }
            root += &format!("mod {module};\n");
            // A check of the gem5 stage names a workload, and has no function among these.
            for scenario in (step.scenarios.iter()).filter(|it| it.budget.gem5_cores.is_none()) {
                let function = scenario.id.replace('-', "_");
                if scenario.shows_bug {
                    table += &hunt::table_rows(scenario, &format!("{module}::{function}"));
                } else if !(scenario.points.keys())
                    .all(|it| matches!(it, Stage::Types | Stage::Speed))
                {
                    table += &format!("({function:?}, {module}::{function}),");
                }
            }
        }
        Some(format!(
            "{root}fn main() {{ labcheck::main(&[{table}]) }}\n"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_exercises_are_taken_from_a_submission() {
        let lab = Lab::find("amdahl").unwrap();
        let path = |name: &str| lab.exercise_path(name);
        let theirs = ["lib", "archive", "phases"].map(|name| (path(name), "theirs".to_owned()));
        let whole = lab.with_supplied_files(&theirs.into());
        assert_eq!(whole[&path("phases")], "theirs");
        assert!(!whole.contains_key(&path("pipeline")));
        for supplied in ["lib", "archive"].map(path) {
            assert_eq!(whole[&supplied], lab.reference()[&supplied]);
        }
    }
}
