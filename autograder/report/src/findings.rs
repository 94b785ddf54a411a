//! The checks that did not pass, merged so that each cause is told once.

use corelab_protocol::{FailureKind, Trace};

use crate::{Check, Report, Status};

/// Checks that share a cause.
pub struct Finding<'a> {
    /// The one that tells it best.
    pub lead: &'a Check,
    pub others: Vec<&'a Check>,
}

impl<'a> Finding<'a> {
    pub fn checks(&self) -> Vec<&'a Check> {
        [&[self.lead], self.others.as_slice()].concat()
    }

    pub fn first_step(&self) -> Option<usize> {
        self.checks().iter().map(|check| check.step).min()?
    }
}

/// The check's trace, if there is anything in it to draw.
pub fn drawable(check: &Check) -> Option<&Trace> {
    check.trace.as_ref().filter(|trace| !trace.steps.is_empty())
}

/// Failures other than a `todo!`, earliest step first.
pub fn failures(report: &Report) -> Vec<Finding<'_>> {
    let mut checks: Vec<_> = failed(report).filter(|c| !is_unfinished(c)).collect();
    // The first of each cause leads it. Within a step, a short drawing beats a long one or none.
    checks.sort_by_key(|check| {
        let length = drawable(check).map(|trace| trace.steps.len());
        (check.step, length.is_none(), length)
    });
    let mut findings = merge(checks, |a, b| {
        same_origin(a, b) || drawable(a).is_some_and(|trace| drawable(b) == Some(trace))
    });
    findings.sort_by_key(|finding| (finding.first_step(), finding.lead.stage));
    findings
}

/// One finding for each `todo!` that was reached, earliest step first.
pub fn unfinished(report: &Report) -> Vec<Finding<'_>> {
    let mut checks: Vec<_> = failed(report).filter(|c| is_unfinished(c)).collect();
    checks.sort_by_key(|check| check.step);
    merge(checks, same_origin)
}

/// For each distinct failure, the check that tells it best.
pub fn causes(report: &Report) -> Vec<&Check> {
    let all = failures(report).into_iter().chain(unfinished(report));
    all.map(|finding| finding.lead).collect()
}

/// One finding for each reason to skip.
pub fn skipped(report: &Report) -> Vec<Finding<'_>> {
    let checks = report.checks.iter().filter(|c| c.status == Status::Skipped);
    merge(checks, |a, b| a.message == b.message)
}

/// The learner's own tests that passed, each with a drawing of the planted bug.
pub fn bugs_shown(report: &Report) -> impl Iterator<Item = &Check> {
    let passed = report.checks.iter().filter(|c| c.status == Status::Passed);
    passed.filter(|check| drawable(check).is_some())
}

/// Checks that passed, and have something else to say.
pub fn remarks(report: &Report) -> Vec<Finding<'_>> {
    let passed = report.checks.iter().filter(|c| c.status == Status::Passed);
    let checks = passed.filter(|check| !check.message.is_empty() && drawable(check).is_none());
    merge(checks, |a, b| a.message == b.message)
}

pub fn failed(report: &Report) -> impl Iterator<Item = &Check> {
    report.checks.iter().filter(|c| c.status == Status::Failed)
}

fn is_unfinished(check: &Check) -> bool {
    check.kind == Some(FailureKind::Unfinished)
}

fn same_origin(a: &Check, b: &Check) -> bool {
    // Without a site, two failures of one kind need not be related, unless they read the same.
    let same_words = a.message == b.message && a.detail == b.detail;
    let same_line = match (&a.site, &b.site) {
        (Some(a), Some(b)) => a.file == b.file && a.line == b.line,
        (None, None) => same_words,
        _ => false,
    };
    a.kind == b.kind && same_line
}

fn merge<'a>(
    checks: impl IntoIterator<Item = &'a Check>,
    same: impl Fn(&Check, &Check) -> bool,
) -> Vec<Finding<'a>> {
    let mut findings: Vec<Finding> = Vec::new();
    for check in checks {
        let shares_cause = |found: &&mut Finding| found.checks().iter().any(|c| same(c, check));
        match findings.iter_mut().find(shares_cause) {
            Some(found) => found.others.push(check),
            None => findings.push(Finding {
                lead: check,
                others: Vec::new(),
            }),
        }
    }
    findings
}
