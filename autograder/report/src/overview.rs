//! The checks of a report, grouped by the handout's steps.

use std::collections::BTreeMap;

use corelab_protocol::FailureKind;

use crate::{Check, Report, Status};

pub struct Group<'a> {
    /// `None` for the source rules and the build.
    pub step: Option<usize>,
    pub title: String,
    pub checks: Vec<&'a Check>,
}

pub fn groups(report: &Report) -> Vec<Group<'_>> {
    let mut by_step = BTreeMap::<_, Vec<_>>::new();
    for check in &report.checks {
        by_step.entry(check.step).or_default().push(check);
    }
    let group = |(step, checks)| Group {
        step,
        title: title(report, step),
        checks,
    };
    by_step.into_iter().map(group).collect()
}

fn title(report: &Report, step: Option<usize>) -> String {
    match step {
        None => "Rules and build".to_owned(),
        Some(step) => match step_title(report, step) {
            Some(title) => format!("Step {step}: {title}"),
            None => format!("Step {step}"),
        },
    }
}

pub fn step_title(report: &Report, step: usize) -> Option<&String> {
    report.steps.get(step.checked_sub(1)?)
}

pub fn by_stage<'a>(checks: &[&'a Check]) -> Vec<(String, Vec<&'a Check>)> {
    let mut stages = BTreeMap::<_, Vec<_>>::new();
    for &check in checks {
        let stage = (check.stage, check.stage_name());
        stages.entry(stage).or_default().push(check);
    }
    Vec::from_iter(stages.into_iter().map(|((_, name), all)| (name, all)))
}

pub fn mark(status: Status) -> &'static str {
    match status {
        Status::Passed => "✓",
        Status::Failed => "✗",
        Status::Skipped => "○",
    }
}

impl Group<'_> {
    /// The worst of its checks.
    pub fn status(&self) -> Status {
        [Status::Failed, Status::Skipped]
            .into_iter()
            .find(|&status| self.checks.iter().any(|check| check.status == status))
            .unwrap_or(Status::Passed)
    }

    /// It fails, and only by reaching a `todo!`.
    pub fn is_unfinished(&self) -> bool {
        self.status() == Status::Failed
            && self.checks.iter().all(|check| {
                check.status != Status::Failed || check.kind == Some(FailureKind::Unfinished)
            })
    }
}
