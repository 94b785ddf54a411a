//! One lab as a course sets it: all that decides its marks, and what learners may see of them.

use anyhow::{Result, ensure};
use corelab_protocol::{Effort, SearchKind};
use corelab_report::{Check, Report, Status};
use serde::{Deserialize, Serialize};

use super::{Course, Reveal};
use crate::cli::DEFAULT_SEED;
use crate::grader::{self, Options};
use crate::lab::{Lab, PrivateChecks};

const CONCEALED: &str = "This check is hidden, so how it failed is not shown.";
const MISFIT: &str = "The errors quote a hidden check, so they are not shown.";

#[derive(Clone, Serialize, Deserialize)]
pub struct Assignment {
    pub lab: String,
    pub steps: Option<Vec<usize>>,
    pub effort: Effort,
    pub private_seed: Option<u64>,
    pub speed: bool,
    pub sim: bool,
    pub private_checks: PrivateChecks,
    /// Ids of checks, stages, or `step N`.
    pub hidden: Vec<String>,
    pub reveal: Reveal,
}

impl Assignment {
    pub fn new(id: &str, course: Option<&Course>) -> Result<Assignment> {
        let mut assignment = Assignment {
            lab: Lab::find(id)?.id,
            steps: None,
            effort: Effort::Full,
            private_seed: None,
            speed: false,
            sim: false,
            private_checks: PrivateChecks::default(),
            hidden: Vec::new(),
            reveal: Reveal::default(),
        };
        if let Some(course) = course {
            let set = course.lab(&assignment.lab)?;
            if let Some(folder) = &set.checks {
                assignment.private_checks = PrivateChecks::read(&course.beside(folder))?;
            }
            assignment = Assignment {
                steps: set.steps.clone(),
                private_seed: course.seed,
                speed: set.speed,
                sim: set.sim,
                hidden: set.hidden.clone(),
                reveal: set.reveal,
                ..assignment
            };
        }
        assignment.validate()?;
        Ok(assignment)
    }

    /// A slip in `hidden` would show what was meant to be kept back.
    fn validate(&self) -> Result<()> {
        let lab = self.lab()?;
        let tasks = [lab.tasks(), lab.simulated_tasks()].concat();
        for pattern in &self.hidden {
            ensure!(
                (tasks.iter()).any(|it| matches(pattern, &it.scenario.id, &it.name(), it.step)),
                "`hidden` has `{pattern}`, which is no check, stage or step of {0}. `corelab course check {0}` lists them",
                lab.id
            );
        }
        Ok(())
    }

    /// The steps that are set, with the instructor's own checks.
    pub fn lab(&self) -> Result<Lab> {
        let mut lab = Lab::find(&self.lab)?;
        if let Some(steps) = &self.steps {
            lab.keep_steps(steps)?;
        }
        self.private_checks.add_to(&mut lab)?;
        Ok(lab)
    }

    pub fn options(&self) -> Options {
        Options {
            effort: self.effort,
            seed: self.private_seed.unwrap_or(DEFAULT_SEED),
            advise: false,
            speed: self.speed,
            sim: self.sim,
            repeat: String::new(),
        }
    }

    pub fn max_score(&self, lab: &Lab) -> u32 {
        let tasks = grader::tasks(lab, &self.options());
        tasks.iter().map(|task| task.points).sum()
    }

    /// All that can change a report.
    pub fn identity(&self) -> Result<String> {
        Ok(serde_json::to_string(&Assignment {
            hidden: Vec::new(),
            reveal: Reveal::default(),
            ..self.clone()
        })?)
    }

    pub fn hides(&self, id: &str, name: &str, step: usize) -> bool {
        PrivateChecks::is_one(id) || self.hidden.iter().any(|it| matches(it, id, name, step))
    }

    pub fn is_hidden(&self, check: &Check) -> bool {
        (check.step).is_some_and(|step| self.hides(&check.id, &check.name, step))
    }

    /// The report without the private seed, and without the source of a private check.
    pub fn for_learner(&self, mut report: Report) -> Report {
        if self.private_seed.is_some() {
            report.provenance = None;
            for check in &mut report.checks {
                (check.searches).retain(|it| !matches!(it.kind, SearchKind::Seeds { .. }));
            }
        }
        let quoted = format!("checks/{}/", PrivateChecks::FOLDER);
        let details = report.checks.iter_mut().map(|check| &mut check.detail);
        let details = details.chain(report.needs.iter_mut().map(|need| &mut need.detail));
        for detail in details.flatten().filter(|it| it.contains(&quoted)) {
            *detail = MISFIT.to_owned();
        }
        report
    }

    /// Leaves only the name, the verdict and the marks of each hidden check.
    pub fn conceal(&self, report: &mut Report) {
        for check in report.checks.iter_mut().filter(|it| self.is_hidden(it)) {
            match check.status {
                Status::Failed => check.message = CONCEALED.to_owned(),
                Status::Passed => check.message.clear(),
                Status::Skipped => {}
            }
            (check.kind, check.site, check.detail, check.trace) = (None, None, None, None);
            (check.think, check.reading, check.cost, check.budget) = (None, None, None, None);
            check.searches.clear();
        }
    }
}

/// `name` is led by the stage.
fn matches(pattern: &str, id: &str, name: &str, step: usize) -> bool {
    let stage = name.split(':').next().unwrap_or_default();
    [id, name, stage, &format!("step {step}")]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(pattern.trim()))
}
