//! What the templates are given, so that they hold layout and no decisions.

use serde::Serialize;

use crate::findings::{self, Finding, drawable};
use crate::text::excerpt;
use crate::timeline::Timeline;
use crate::wording::{self, Next};
use crate::{Advice, Check, Cover, Provenance, Report, Status, needs, overview};

const MOST_LINES: usize = 400;

#[derive(Serialize)]
pub struct Page<'a> {
    cover: Option<&'a Cover>,
    lab: &'a str,
    title: &'a str,
    score: Option<u32>,
    max_score: u32,
    error: String,
    next: Next,
    groups: Vec<Group<'a>>,
    failures: Vec<Failure<'a>>,
    unfinished: Vec<Entry>,
    costs: Vec<Entry>,
    needs_lead: Option<String>,
    needs: Vec<Needed<'a>>,
    notes: Vec<Entry>,
    advice: Option<&'a [Advice]>,
    advice_caveat: Option<&'static str>,
    skipped: Vec<Entry>,
    explored: Option<String>,
    provenance: Option<&'a Provenance>,
}

#[derive(Serialize)]
struct Group<'a> {
    title: String,
    status: Status,
    mark: &'static str,
    points: String,
    checks: Vec<Summary<'a>>,
}

#[derive(Serialize)]
struct Summary<'a> {
    name: &'a str,
    status: Status,
    mark: &'static str,
    points: String,
    searches: Vec<String>,
    /// The number of the failure that explains it, from 1.
    failure: Option<usize>,
}

#[derive(Serialize)]
struct Failure<'a> {
    name: &'a str,
    status: Status,
    mark: &'static str,
    points: String,
    message: String,
    site: Option<String>,
    detail: Option<String>,
    timeline: Option<Timeline>,
    think: Option<&'a str>,
    reading: Option<String>,
    replay: String,
    others: Vec<&'a str>,
}

#[derive(Serialize)]
struct Needed<'a> {
    message: String,
    detail: Option<String>,
    command: Option<&'a str>,
}

/// A message in a list, with where it comes from and which checks it concerns.
#[derive(Serialize)]
struct Entry {
    site: Option<String>,
    message: String,
    checks: Option<String>,
}

impl<'a> Page<'a> {
    pub fn new(report: &'a Report, cover: Option<&'a Cover>) -> Self {
        let mut failures = findings::failures(report);
        // A planted bug is drawn like any other failure, though the test that shows it passes.
        failures.extend(findings::bugs_shown(report).map(|lead| Finding {
            lead,
            others: Vec::new(),
        }));
        let groups = overview::groups(report).into_iter();
        let notes = report.notes.iter().map(|note| Entry {
            site: note.site.as_ref().map(ToString::to_string),
            message: shown(&note.message),
            checks: None,
        });
        let remarks = findings::remarks(report);
        let only_stand_ins = needs::only_stand_ins(&report.needs);
        let listed = report.needs.iter().filter(|_| only_stand_ins.is_none());
        let needs = Vec::from_iter(listed.map(|need| Needed {
            message: shown(&need.in_words(&report.lab)),
            detail: need.detail.as_deref().map(shown),
            command: need.command.as_deref(),
        }));
        Page {
            cover,
            needs_lead: only_stand_ins.or(needs.first().map(|_| needs::MARKS_ARE_SAFE.to_owned())),
            needs,
            lab: &report.lab,
            title: &report.title,
            score: report.score,
            max_score: report.max_score,
            error: shown(wording::error(report)),
            next: wording::next(report),
            groups: groups.map(|group| Group::new(&group, &failures)).collect(),
            failures: failures.iter().map(|f| Failure::new(report, f)).collect(),
            unfinished: findings::unfinished(report)
                .iter()
                .map(Entry::counting)
                .collect(),
            costs: Vec::from_iter(wording::costs(report).into_iter().map(|message| Entry {
                site: None,
                message,
                checks: None,
            })),
            notes: notes.chain(remarks.iter().map(Entry::naming)).collect(),
            advice: report.advice.as_deref(),
            advice_caveat: report.advice.as_deref().map(wording::advice_caveat),
            skipped: findings::skipped(report)
                .iter()
                .map(Entry::naming)
                .collect(),
            explored: wording::explored(report),
            provenance: report.provenance.as_ref(),
        }
    }
}

impl<'a> Group<'a> {
    fn new(group: &overview::Group<'a>, failures: &[Finding]) -> Self {
        let summary = |&check: &&'a Check| Summary {
            name: &check.name,
            status: check.status,
            mark: overview::mark(check.status),
            points: wording::points(&[check]),
            searches: check.searches.iter().map(ToString::to_string).collect(),
            failure: failures
                .iter()
                .position(|failure| failure.checks().iter().any(|c| c.name == check.name))
                .map(|index| index + 1),
        };
        Group {
            title: group.title.clone(),
            status: group.status(),
            mark: overview::mark(group.status()),
            points: wording::points(&group.checks),
            checks: group.checks.iter().map(summary).collect(),
        }
    }
}

impl<'a> Failure<'a> {
    fn new(report: &Report, finding: &Finding<'a>) -> Self {
        let check = finding.lead;
        Failure {
            name: &check.name,
            status: check.status,
            mark: overview::mark(check.status),
            points: wording::points(&[check]),
            message: shown(&check.message),
            site: check.site.as_ref().map(ToString::to_string),
            detail: check.detail.as_deref().map(shown),
            timeline: drawable(check).map(Timeline::new),
            think: check.think.as_deref(),
            reading: check.reading.as_ref().map(wording::reading),
            replay: wording::replay_command(report, check),
            others: finding.others.iter().map(|c| c.name.as_str()).collect(),
        }
    }
}

impl Entry {
    fn naming(finding: &Finding) -> Self {
        Entry::new(finding.lead, wording::names(&finding.checks()))
    }

    fn counting(finding: &Finding) -> Self {
        let stops = wording::stopped_here(finding.checks().len());
        Entry::new(finding.lead, format!("This {stops}."))
    }

    fn new(check: &Check, checks: String) -> Self {
        Entry {
            site: check.site.as_ref().map(ToString::to_string),
            message: shown(&check.message),
            checks: Some(checks),
        }
    }
}

fn shown(text: &str) -> String {
    excerpt(text, MOST_LINES).join("\n")
}
