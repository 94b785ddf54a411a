//! The failures: the first few in full, and the rest in brief.

use super::lanes::Lanes;
use super::screen::{BOLD, DIM, PLAIN, Screen};
use crate::findings::{self, Finding, drawable};
use crate::text::count;
use crate::timeline::{Role, Row, Timeline};
use crate::{Check, Report, Status, wording};

const MOST_DRAWINGS: usize = 3;
const MOST_IN_FULL_WITHOUT_A_DRAWING: usize = 4;
const MOST_ROWS: usize = 48;
/// Of a thread that stopped before those rows.
const ROWS_BEFORE_A_STOP: usize = 4;
const MOST_OTHERS_NAMED: usize = 8;

pub fn write(screen: &mut Screen, report: &Report) {
    let failures = findings::failures(report);
    let (mut traced, untraced): (Vec<_>, Vec<_>) =
        (0..failures.len()).partition(|&index| drawable(failures[index].lead).is_some());
    traced.sort_by_key(|&index| {
        let length = drawable(failures[index].lead).map(|trace| trace.steps.len());
        (failures[index].first_step(), length)
    });
    let in_full: Vec<_> = (traced.into_iter().take(MOST_DRAWINGS))
        .chain(untraced.into_iter().take(MOST_IN_FULL_WITHOUT_A_DRAWING))
        .collect();

    let mut rest = Vec::new();
    for (index, finding) in failures.iter().enumerate() {
        if in_full.contains(&index) {
            full(screen, report, finding);
        } else {
            rest.push(finding);
        }
    }
    if !rest.is_empty() {
        screen.section("Also failed");
    }
    for finding in rest {
        brief(screen, report, finding);
    }
}

/// What the learner's own tests found. The first bug that is still to mend is drawn.
pub fn shown(screen: &mut Screen, report: &Report) {
    let is_unmended = |step| findings::failed(report).any(|check| check.step == step);
    let in_hand = findings::bugs_shown(report).position(|check| is_unmended(check.step));
    for (index, check) in findings::bugs_shown(report).enumerate() {
        screen.gap();
        screen.heading(check.status, BOLD, &check.name, &wording::points(&[check]));
        screen.prose(2, PLAIN, &check.message);
        if let Some(trace) = drawable(check).filter(|_| in_hand == Some(index)) {
            screen.gap();
            drawing(screen, &Timeline::new(trace));
            screen.gap();
        }
        let command = wording::replay_command(report, check);
        screen.command(2, PLAIN, "Step through it:", &command);
    }
}

pub fn full(screen: &mut Screen, report: &Report, finding: &Finding) {
    let check = finding.lead;
    screen.gap();
    screen.heading(
        Status::Failed,
        BOLD,
        &check.name,
        &wording::points(&[check]),
    );
    account(screen, check);
    if drawable(check).is_some() {
        let command = wording::replay_command(report, check);
        screen.command(2, PLAIN, "Step through it:", &command);
    }
    others(screen, finding);
}

/// What happened in one check, and where to read on.
pub fn account(screen: &mut Screen, check: &Check) {
    screen.prose(2, PLAIN, &check.message);
    if let Some(site) = &check.site {
        screen.prose(2, DIM, &format!("At {site}"));
    }
    if let Some(detail) = &check.detail {
        screen.gap();
        screen.verbatim(4, detail);
        screen.gap();
    }
    if let Some(trace) = drawable(check) {
        screen.gap();
        drawing(screen, &Timeline::new(trace));
        screen.gap();
    }
    if let Some(think) = &check.think {
        screen.prose(2, PLAIN, think);
    }
    if let Some(reading) = &check.reading {
        screen.prose(2, PLAIN, &wording::reading(reading));
    }
}

pub fn drawing(screen: &mut Screen, timeline: &Timeline) {
    let rows = abridge(timeline);
    Lanes::new(timeline, screen.width()).draw(screen, &rows, None);
    if let Some(footnote) = &timeline.footnote {
        screen.prose(4, DIM, footnote);
    }
}

/// The last rows. Before them: those that are linked, and how each thread came to its end or froze.
fn abridge(timeline: &Timeline) -> Vec<&Row> {
    let rows = &timeline.rows;
    let hidden = rows.len().saturating_sub(MOST_ROWS);
    let mut kept = Vec::from_iter(rows.iter().map(|row| row.linked || row.number > hidden));
    // A thread that sleeps for good is said to at the very end, long after its last real step.
    let last_of = |lane| {
        rows.iter()
            .rposition(|row| row.lane == lane && row.label != "sleeps here")
    };
    let froze = (0..rows.len()).filter(|&at| rows[at].label == "is frozen here");
    for stop in (0..timeline.lanes.len()).filter_map(last_of).chain(froze) {
        let lane = rows[stop].lane;
        let earlier = || (0..=stop).rev().filter(|&at| rows[at].lane == lane);
        let call = earlier().find(|&at| rows[at].role == Role::Call);
        let call = call.filter(|_| rows[stop].in_call[lane]);
        (earlier().take(ROWS_BEFORE_A_STOP).chain(call)).for_each(|at| kept[at] = true);
    }
    rows.iter().filter(|row| kept[row.number - 1]).collect()
}

fn brief(screen: &mut Screen, report: &Report, finding: &Finding) {
    let check = finding.lead;
    if drawable(check).is_some() {
        let command = wording::replay_command(report, check);
        screen.command(0, PLAIN, &format!("✗ {} ", check.name), &command);
    } else {
        let points = wording::points(&[check]);
        screen.heading(Status::Failed, PLAIN, &check.name, &points);
        screen.prose(2, PLAIN, &check.message);
    }
    others(screen, finding);
}

fn others(screen: &mut Screen, finding: &Finding) {
    let others = finding.others.iter().take(MOST_OTHERS_NAMED);
    let mut names: Vec<_> = others.map(|check| check.name.clone()).collect();
    let unnamed = finding.others.len() - names.len();
    if unnamed > 0 {
        names.push(format!("and {}", count(unnamed, "more check")));
    }
    if !names.is_empty() {
        let text = format!("Failed the same way: {}.", names.join("; "));
        screen.prose(2, DIM, &text);
    }
}
