//! What a class most got wrong. A failure that many checks share is counted once, at its first.

use std::collections::BTreeMap;

use corelab_protocol::FailureKind;
use corelab_report::{Check, Report, Status};
use serde::Serialize;

const MOST_MISTAKES: usize = 8;
const MOST_EXAMPLES: usize = 3;
const DRAWING_WIDTH: usize = 100;
const LONGEST_DRAWING: usize = 24;

/// A report, and the name of its page.
pub type Sample<'a> = (&'a Report, String);

#[derive(Serialize)]
pub struct Mistake {
    title: &'static str,
    step: Option<String>,
    submissions: usize,
    percent: usize,
    /// The checks that showed it first, the commonest first.
    checks: Vec<String>,
    message: String,
    drawing: Option<String>,
    think: Option<String>,
    reading: Option<String>,
    examples: Vec<String>,
}

#[derive(Serialize)]
pub struct StepTally {
    title: String,
    passed: usize,
    percent: usize,
    checks: Vec<CheckTally>,
}

#[derive(Serialize)]
struct CheckTally {
    name: String,
    failed: usize,
    skipped: usize,
}

fn percent(part: usize, whole: usize) -> usize {
    (part * 100 + whole / 2) / whole.max(1)
}

fn title(check: &Check) -> &'static str {
    use FailureKind::*;
    match check.kind {
        Some(Refused) if check.id == "rules" => "Breaks the source rules",
        Some(Refused) => "Does not compile, or is refused",
        Some(WrongType) => "A type allows too much, or too little",
        Some(Unfinished) => "Not written",
        Some(Panic) => "A panic",
        Some(Crash) => "A crash",
        Some(WrongAnswer) | None => "A wrong answer",
        Some(NotLinearizable) => "Answers that no order of the calls explains",
        Some(Race) => "A data race",
        Some(UseAfterFree) => "A use after free",
        Some(DoubleFree) => "A double free",
        Some(Leak) => "A leak",
        Some(Deadlock) => "A deadlock",
        Some(Hang) => "Never ends",
        Some(NoProgress) => "Waits where it must not",
        Some(Limit) => "Goes past a limit",
        Some(OverBudget) => "Right, but too costly",
    }
}

fn step_title(report: &Report, step: usize) -> String {
    format!("Step {step}: {}", report.steps[step - 1])
}

/// The commonest first.
pub fn commonest(samples: &[Sample]) -> Vec<Mistake> {
    let mut groups = BTreeMap::<_, Vec<(&Check, &Sample)>>::new();
    for sample in samples {
        let mut seen = Vec::new();
        // One bug fails later steps too. Each kind of failure is put at the first step that shows it.
        for check in corelab_report::causes(sample.0) {
            let family = match check.kind {
                Some(FailureKind::NotLinearizable) => Some(FailureKind::WrongAnswer),
                kind => kind,
            };
            if !seen.contains(&family) {
                seen.push(family);
                groups
                    .entry((check.step, title(check)))
                    .or_default()
                    .push((check, sample));
            }
        }
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.truncate(MOST_MISTAKES);
    groups
        .into_iter()
        .map(|group| mistake(group, samples.len()))
        .collect()
}

fn mistake(mut group: Vec<(&Check, &Sample)>, all: usize) -> Mistake {
    let mut tally = BTreeMap::<_, usize>::new();
    group
        .iter()
        .for_each(|(check, _)| *tally.entry(&check.name).or_default() += 1);
    let length = |check: &Check| check.trace.as_ref().map_or(usize::MAX, |it| it.steps.len());
    group.sort_by_key(|(check, _)| {
        (
            std::cmp::Reverse(tally[&check.name]),
            &check.name,
            length(check),
        )
    });
    let (typical, (report, _)) = group[0];
    let mut checks = Vec::from_iter(
        group
            .iter()
            .map(|(it, _)| format!("{} ({})", it.name, tally[&it.name])),
    );
    checks.dedup();
    let trace = typical
        .trace
        .as_ref()
        .filter(|it| (1..=LONGEST_DRAWING).contains(&it.steps.len()));
    let drawing = trace.map(|trace| corelab_report::drawing(trace, DRAWING_WIDTH));
    Mistake {
        title: title(typical),
        step: typical.step.map(|step| step_title(report, step)),
        submissions: group.len(),
        percent: percent(group.len(), all),
        checks,
        message: corelab_report::clean(&typical.message),
        drawing: drawing.map(|it| anstream::adapter::strip_str(&it).to_string()),
        think: typical.think.clone(),
        reading: (typical.reading.as_ref())
            .map(|it| format!("Chapter {}: \"{}\"", it.chapter, it.section)),
        examples: group
            .iter()
            .take(MOST_EXAMPLES)
            .map(|(_, (_, page))| page.clone())
            .collect(),
    }
}

pub fn by_step(samples: &[Sample]) -> Vec<StepTally> {
    let Some((first, _)) = samples.first() else {
        return Vec::new();
    };
    let reports = || samples.iter().map(|(report, _)| report);
    let tally_check = |check: &Check| {
        let all = || {
            reports()
                .flat_map(|it| &it.checks)
                .filter(|it| it.name == check.name)
        };
        let count = |status| all().filter(|it| it.status == status).count();
        CheckTally {
            name: check.name.clone(),
            failed: count(Status::Failed),
            skipped: count(Status::Skipped),
        }
    };
    let tally = |step| {
        let of_step = |check: &&Check| check.step == Some(step);
        let is_whole = |it: &&&Report| {
            it.checks
                .iter()
                .filter(of_step)
                .all(|it| it.points == it.max_points)
        };
        let passed = reports().filter(is_whole).count();
        StepTally {
            title: step_title(first, step),
            passed,
            percent: percent(passed, samples.len()),
            checks: first
                .checks
                .iter()
                .filter(of_step)
                .map(tally_check)
                .collect(),
        }
    };
    (1..=first.steps.len())
        .map(tally)
        .filter(|it| !it.checks.is_empty())
        .collect()
}
