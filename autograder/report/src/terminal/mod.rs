//! The report as text. The score and the next move come last, where the eye lands.

mod failures;
mod hint;
mod lanes;
mod overview;
mod replay;
mod screen;

pub use hint::{first_to_mend, lead_to_hint};
pub use replay::replay_frames;

use screen::{BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};

use crate::findings::Finding;
use crate::overview::mark;
use crate::{Check, Need, Provenance, Report, Status, findings, needs, wording};

const SHORT_HASH: usize = 12;

/// The report as text for a terminal `width` columns wide.
///
/// It carries ANSI styles, and reads the same once they are stripped. Only commands and a
/// failure's `detail` may be wider than `width`, since breaking them would spoil them.
pub fn terminal(report: &Report, width: usize) -> String {
    let mut screen = Screen::new(width);
    let Some(score) = report.score else {
        screen.verbatim(0, wording::error(report));
        return screen.finish();
    };
    screen.section(&format!("{}: {}", report.lab, report.title));
    screen.gap();
    overview::write(&mut screen, report);
    failures::shown(&mut screen, report);
    failures::write(&mut screen, report);
    unfinished(&mut screen, report);
    costs(&mut screen, report);
    earlier_labs(&mut screen, report);
    notes(&mut screen, report);
    advice(&mut screen, report);
    skipped(&mut screen, report);
    footer(&mut screen, report);
    verdict(&mut screen, report, score);
    screen.finish()
}

/// The steps, the first thing to mend and the score: what fits a screen that is redrawn on each save.
pub fn glance(report: &Report, width: usize) -> String {
    let Some(score) = report.score else {
        return terminal(report, width);
    };
    let mut screen = Screen::new(width);
    overview::write(&mut screen, report);
    let todo = findings::unfinished(report)
        .first()
        .map(Finding::first_step);
    match findings::failures(report).first() {
        Some(first) if todo.is_none_or(|todo| first.first_step() <= todo) => {
            failures::full(&mut screen, report, first)
        }
        _ => unfinished(&mut screen, report),
    }
    verdict(&mut screen, report, score);
    screen.finish()
}

/// All that there is to say of one check, for a host that lists the checks itself.
pub fn explanation(check: &Check, width: usize) -> String {
    let mut screen = Screen::new(width);
    failures::account(&mut screen, check);
    if let Some(cost) = wording::cost(check) {
        screen.prose(2, PLAIN, &cost);
    }
    screen.finish()
}

/// One failing execution, as lanes, with no report around it.
pub fn drawing(trace: &corelab_protocol::Trace, width: usize) -> String {
    let mut screen = Screen::new(width);
    failures::drawing(&mut screen, &crate::timeline::Timeline::new(trace));
    screen.finish()
}

/// For a timed run of `lab`: which version of each earlier lab was in it.
pub fn timed_on(lab: &str, needs: &[Need], width: usize) -> String {
    let mut screen = Screen::new(width);
    screen.prose(0, PLAIN, "Built on these earlier labs:");
    list_needs(&mut screen, lab, needs);
    screen.finish()
}

fn earlier_labs(screen: &mut Screen, report: &Report) {
    if report.needs.is_empty() {
        return;
    }
    screen.section("Earlier labs");
    match needs::only_stand_ins(&report.needs) {
        Some(line) => screen.prose(2, PLAIN, &line),
        None => {
            screen.prose(2, PLAIN, needs::MARKS_ARE_SAFE);
            list_needs(screen, &report.lab, &report.needs);
        }
    }
}

fn list_needs(screen: &mut Screen, lab: &str, needs: &[Need]) {
    for need in needs {
        screen.item(
            if need.is_trouble() { "!" } else { "•" },
            &need.in_words(lab),
        );
        if let Some(detail) = &need.detail {
            screen.verbatim(6, detail);
        }
        if let Some(command) = &need.command {
            screen.command(4, PLAIN, "Run:", command);
        }
    }
}

fn unfinished(screen: &mut Screen, report: &Report) {
    let todos = findings::unfinished(report);
    if !todos.is_empty() {
        screen.section("Not written yet");
    }
    for todo in todos {
        let site = todo.lead.site.as_ref();
        let site = site.map_or("A todo!".to_owned(), ToString::to_string);
        let stops = wording::stopped_here(todo.checks().len());
        screen.prose(2, CAUTION, &format!("{site} {stops}"));
        screen.prose(4, PLAIN, &todo.lead.message);
    }
}

fn costs(screen: &mut Screen, report: &Report) {
    let costs = wording::costs(report);
    if !costs.is_empty() {
        screen.section("Cost, simulated");
    }
    costs.iter().for_each(|cost| screen.item("•", cost));
}

fn notes(screen: &mut Screen, report: &Report) {
    let remarks = findings::remarks(report);
    if !report.notes.is_empty() || !remarks.is_empty() {
        screen.section("Notes, which cost no marks");
    }
    for note in &report.notes {
        let site = note.site.as_ref().map(|site| format!("{site}: "));
        screen.item("•", &(site.unwrap_or_default() + &note.message));
    }
    for remark in remarks {
        let text = format!(
            "{} ({})",
            remark.lead.message,
            wording::names(&remark.checks())
        );
        screen.item("•", &text);
    }
}

fn advice(screen: &mut Screen, report: &Report) {
    let Some(advice) = &report.advice else {
        return;
    };
    screen.section("Orderings that could be weaker");
    screen.prose(2, PLAIN, wording::advice_caveat(advice));
    for each in advice {
        screen.item("•", &format!("{}: {}", each.site, each.change));
        screen.prose(4, DIM, &each.code);
    }
}

fn skipped(screen: &mut Screen, report: &Report) {
    let reasons = findings::skipped(report);
    if !reasons.is_empty() {
        screen.section("Skipped");
    }
    for reason in reasons {
        screen.item(mark(Status::Skipped), &reason.lead.message);
        screen.prose(4, DIM, &wording::names(&reason.checks()));
    }
}

fn footer(screen: &mut Screen, report: &Report) {
    screen.gap();
    if let Some(explored) = wording::explored(report) {
        screen.prose(0, DIM, &explored);
    }
    if let Some(provenance) = &report.provenance {
        screen.prose(0, DIM, &origin(provenance));
        screen.command(0, DIM, "Repeat:", &provenance.repeat);
    }
}

fn origin(provenance: &Provenance) -> String {
    let Provenance { seed, sandbox, .. } = provenance;
    let hash: String = provenance.source_sha256.chars().take(SHORT_HASH).collect();
    let versions = provenance.versions.iter();
    let versions: String = versions
        .map(|(tool, version)| format!(", {tool} {version}"))
        .collect();
    format!("Source {hash}, seed {seed}, sandbox {sandbox}{versions}.")
}

fn verdict(screen: &mut Screen, report: &Report, score: u32) {
    let style = if report.exit_code() == 0 {
        GOOD.bold()
    } else {
        BOLD
    };
    screen.gap();
    screen.prose(0, style, &format!("Score: {score} / {}", report.max_score));
    let next = wording::next(report);
    match next.command {
        Some(command) => screen.command(0, PLAIN, &next.text, &command),
        None => screen.prose(0, PLAIN, &next.text),
    }
}
