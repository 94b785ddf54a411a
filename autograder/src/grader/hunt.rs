//! Marks a learner's own test: it must fail on the planted bug, and pass on two mends of it.
//! The learner's edition has no mends, so it can fail a test but never pass one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use corelab_protocol::{
    Action, Effort, Failure, FailureKind, Search, SearchKind, Stage, Step, Trace,
};
use corelab_rules::Files;

use super::{Attempt, Finding, Settings};
use crate::assets;
use crate::lab::{Task, Version};

const ALIKE: &str = "The planted and the mended copy have one type, and act alike until calls overlap. \
    So a name, a size or a call made alone cannot tell them apart.";
const WITHHELD: &str = "The component is not right yet. What goes wrong is shown once your test shows \
    the planted bug, since finding it is the exercise.";
const TOGETHER: &str = "The checks of a mend count together, since the planted code passes some of \
    them. These passed, and earn their points once the others do.";
const PASSES_ON_YOURS: &str = "Your test fails on the planted bug, and passes on your own mend.";
const FAILS_ON_YOURS: &str = "Your test fails on the planted bug, and on your own component too. \
    Either that is not mended yet, or the test expects more than the contract promises.";
const UNMARKED: &str = "To earn its points, it must also pass on two right copies. Only the full \
    grader has those, so here it is left out of the total.";

impl Attempt<'_> {
    pub(super) fn hunt(&self, program: &Path, task: &Task, settings: &Settings) -> Result<Finding> {
        let run = |version: Version, settings: &Settings| {
            let check = version.check(task.scenario);
            let request = settings.request(&check, task.stage, task.scenario.size);
            (self.grader.execute(program, &request, self.files))
                .with_context(|| format!("`{}` could not be run", task.name()))
        };
        let mut settings = settings.clone();
        let mut planted = run(Version::Planted, &settings)?;
        // A short search that finds nothing is no reason to fail a good test.
        if !planted.is_failure() && settings.effort == Effort::Quick {
            settings.effort = Effort::Full;
            planted = run(Version::Planted, &settings)?;
        }
        let shown = match &planted.outcome.failure {
            None => return Ok(missed(planted.outcome.searches)),
            Some(failure) if is_no_verdict(failure) => return Ok(planted),
            Some(failure) => failure.clone(),
        };
        if !assets::has_solutions() {
            let own = run(Version::Mended, &settings)?;
            return Ok(without_right_copies(planted, &own, self.files));
        }
        let mut searches = Vec::new();
        for version in [Version::Mended, Version::Redesigned] {
            let mended = run(version, &settings)?;
            if mended.is_failure() {
                return Ok(accuses_right_code(mended, version, self.files));
            }
            searches.extend(mended.outcome.searches);
        }
        let mut finding = Finding {
            shown: Some(number_threads(shown)),
            ..Finding::default()
        };
        finding.outcome.searches = searches;
        Ok(finding)
    }
}

/// It says nothing about the component, and speaks for itself.
fn is_no_verdict(failure: &Failure) -> bool {
    use FailureKind::{Limit, Refused, Unfinished};
    matches!(failure.kind, Unfinished | Limit | Refused)
}

fn missed(searches: Vec<Search>) -> Finding {
    let exhaustive = (searches.iter()).find(|it| it.kind == SearchKind::Rc11 && it.complete);
    let interleaved = |it: &Search| {
        matches!(it.kind, SearchKind::Interleavings { .. }) && it.complete && it.executions == 1
    };
    let why = match exhaustive {
        _ if searches.iter().any(interleaved) => format!(
            "It has only one schedule: no two of its threads ever make calls at the same time. Spawn a thread, and make a call before you join it. {ALIKE}"
        ),
        Some(search) => format!(
            "The search tried {search}, so running it more often will not help. Either these calls cannot reach the bug, or they do and the test does not notice."
        ),
        None => "It has too many schedules to try them all, and those that were tried went well. A few calls on two or three threads are enough: cut it down, or choose other calls.".to_owned(),
    };
    let message = format!("Your test passes on the planted bug. {why}");
    let mut finding = Finding::failed(FailureKind::WrongAnswer, message, None);
    finding.outcome.searches = searches;
    finding
}

/// For a test that fails on the planted bug, and was then run on the learner's `own` component.
fn without_right_copies(planted: Finding, own: &Finding, files: &Files) -> Finding {
    let seen = match own.is_failure() {
        // The planted code is right on one thread, so there it is a right copy.
        true if fails_at_once(&planted) && fails_alone(&planted) => {
            return accuses_right_code(planted, Version::Mended, files);
        }
        true => FAILS_ON_YOURS,
        false => PASSES_ON_YOURS,
    };
    Finding {
        undecided: Some(format!("{seen} {UNMARKED}")),
        ..Finding::default()
    }
}

fn fails_at_once(finding: &Finding) -> bool {
    matches!(&finding.outcome.searches[..], [only] if only.executions == 1)
}

fn fails_alone(finding: &Finding) -> bool {
    let trace = (finding.outcome.failure.as_ref()).and_then(|failure| failure.trace.as_ref());
    let steps = trace.map_or(&[][..], |trace| &trace.steps);
    steps.windows(2).all(|two| two[0].thread == two[1].thread)
}

fn accuses_right_code(mut finding: Finding, version: Version, files: &Files) -> Finding {
    let (at_once, is_alone) = (fails_at_once(&finding), fails_alone(&finding));
    let Some(failure) = finding.outcome.failure.as_mut() else {
        return finding;
    };
    // Some messages name steps, which are about to go.
    let what = match failure.kind {
        FailureKind::Race => {
            "It has a data race, on memory of its own that the contract does not order."
        }
        FailureKind::UseAfterFree | FailureKind::DoubleFree => {
            "It uses memory that has been freed."
        }
        FailureKind::Deadlock | FailureKind::Hang => {
            "It never ends: a thread waits for something that need not happen."
        }
        _ => &failure.message,
    };
    let (which, lesson) = match version {
        Version::Redesigned => (
            "a right copy of another design",
            "It passes on one mend, so it relies on something that the contract does not promise.".to_owned(),
        ),
        _ if at_once && is_alone => (
            "a right copy",
            format!("It did so before any calls had overlapped. {ALIKE}"),
        ),
        _ if at_once => (
            "a right copy",
            "That was in the first schedule tried. Expect only what the contract promises.".to_owned(),
        ),
        _ => (
            "a right copy",
            "Some schedules pass. Allow for every order in which overlapping calls may take effect.".to_owned(),
        ),
    };
    failure.message = format!(
        "Your test fails on {which} too, so its failure does not show the bug. {lesson} On the right copy: {what}"
    );
    failure.trace = (failure.trace.take()).map(|trace| without_the_mend(trace, files));
    finding.outcome.failure = finding.outcome.failure.map(number_threads);
    finding.outcome.notes.clear();
    finding
}

/// Keeps the calls and the test's own steps. The rest would give the mend away.
fn without_the_mend(trace: Trace, files: &Files) -> Trace {
    let mut steps = Vec::new();
    for mut step in trace.steps {
        let is_own = (step.site.as_ref()).is_some_and(|site| files.contains_key(&site.file));
        match &mut step.action {
            Action::Call { .. } | Action::Return { .. } => steps.push(step),
            Action::Load { from, .. }
            | Action::Update { from, .. }
            | Action::FailedCas { from, .. }
                if is_own =>
            {
                *from = None;
                steps.push(step);
            }
            _ if is_own => steps.push(step),
            _ if step.ends_call => steps.push(Step {
                action: Action::Return {
                    text: String::new(),
                },
                site: None,
                times: 1,
                stand_in: None,
                ends_call: false,
                ..step
            }),
            _ => {}
        }
    }
    Trace {
        steps,
        links: Vec::new(),
        ..trace
    }
}

/// A test's threads have no names of their own.
fn number_threads(mut failure: Failure) -> Failure {
    let threads = failure.trace.iter_mut().flat_map(|it| &mut it.threads);
    let mut unnamed = Vec::from_iter(threads.filter(|name| *name == "thread"));
    // The first is the runtime's own, which starts the check.
    if unnamed.len() > 2 {
        for (number, name) in unnamed.iter_mut().enumerate().skip(1) {
            **name = format!("thread {number}");
        }
    }
    failure
}

/// In a step with a planted bug, the checks of the mend stand or fall together. Until the learner's
/// test has found the bug, they do not say where it is.
pub(super) fn settle(tasks: &[Task], findings: &mut BTreeMap<String, Finding>) {
    for hunt in tasks.iter().filter(|task| task.scenario.shows_bug) {
        let fails = |task: &Task| findings.get(&task.name()).is_some_and(Finding::is_failure);
        let of_mend = |task: &&Task| task.step == hunt.step && !task.scenario.shows_bug;
        if !tasks.iter().filter(of_mend).any(fails) {
            continue;
        }
        let is_found = !fails(hunt);
        for task in tasks.iter().filter(of_mend) {
            let Some(finding) = findings.get_mut(&task.name()) else {
                continue;
            };
            // The planted code is right on one thread, so those checks give nothing away.
            let may_tell = is_found || task.stage == Stage::Unit;
            match &finding.outcome.failure {
                None if may_tell => finding.undecided = Some(TOGETHER.to_owned()),
                Some(failure) if may_tell || is_no_verdict(failure) => {}
                _ => {
                    *finding = Finding::failed(FailureKind::WrongAnswer, WITHHELD, None);
                    finding.is_withheld = true;
                }
            }
        }
    }
}
