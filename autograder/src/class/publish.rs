//! Writes a batch's folder from its gradebook, and lists what is left for a person to do.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use corelab_report::count;

use super::exports::Export;
use super::gradebook::{Gradebook, Row};
use super::intake::Host;
use super::members::Work;
use super::store::Store;
use super::{handback, pages};
use crate::course::Assignment;
use crate::lab::Lab;

const MOST_NAMED: usize = 6;

pub struct Publication<'a> {
    pub lab: &'a Lab,
    pub assignment: &'a Assignment,
    pub gradebook: &'a Gradebook,
    pub exports: &'a [Export],
    pub to_do: &'a [String],
    pub reveal: bool,
}

impl Publication<'_> {
    pub fn write(&self, store: &Store, standing: Option<&Gradebook>) -> Result<()> {
        let Publication {
            lab,
            assignment,
            gradebook,
            ..
        } = *self;
        let (mut reports, mut writeups, mut written) = (Vec::new(), Vec::new(), BTreeSet::new());
        for row in &gradebook.rows {
            let page = row.member.learner.file_name();
            let whole = row.graded.as_ref().and_then(|it| store.report(&it.report));
            if let Work::Read(upload) = &row.member.work {
                writeups.push((row, store.upload(upload)?.writeup));
            }
            if let Some(report) = whole
                .clone()
                .filter(|_| row.graded.iter().all(|it| it.from.is_none()))
            {
                reports.push((report, page.clone()));
            }
            let Some(mut report) =
                handback::report(row, whole, assignment, self.reveal, gradebook.max_checks)
            else {
                continue;
            };
            report.title.clone_from(&lab.title);
            let cover = handback::cover(row, gradebook);
            store.write(
                format!("reports/{page}.html"),
                corelab_report::html_under(&cover, &report),
            )?;
            store.write(
                format!("reports/{page}.json"),
                serde_json::to_vec_pretty(&report)?,
            )?;
            written.insert(page);
        }
        // A roster may have given someone another id.
        let before = standing
            .iter()
            .flat_map(|it| &it.rows)
            .map(|row| row.member.learner.file_name());
        for page in before.filter(|it| !written.contains(it)) {
            _ = ["html", "json"]
                .map(|end| fs::remove_file(store.path(format!("reports/{page}.{end}"))));
        }
        let samples = Vec::from_iter(reports.iter().map(|(report, page)| (report, page.clone())));
        store.write(
            "class.html",
            pages::class(lab, gradebook, &samples, self.to_do)?,
        )?;
        store.write("writeups.html", pages::writeups(lab, &writeups)?)?;
        (self.exports.iter()).try_for_each(|it| store.write(it.name, &it.bytes))?;
        store.write("gradebook.csv", gradebook.csv()?)?;
        // Last, so that a run which is killed before this is made again in full.
        store.keep_gradebook(gradebook)
    }
}

pub fn to_do(gradebook: &Gradebook, has_deadline: bool) -> Vec<String> {
    let mut items = Vec::new();
    let mut item = |test: &dyn Fn(&Row) -> bool, what: &str, remedy: &str| {
        let rows = Vec::from_iter(gradebook.rows.iter().filter(|row| test(row)));
        let mut names = Vec::from_iter(
            rows.iter()
                .take(MOST_NAMED)
                .map(|it| it.member.learner.label()),
        );
        names.extend(
            (rows.len() > MOST_NAMED).then(|| format!("and {} more", rows.len() - MOST_NAMED)),
        );
        if !rows.is_empty() {
            let said = format!(
                "{what}, for {}: {}. {remedy}",
                count(rows.len(), "learner"),
                names.join("; ")
            );
            items.push(said.trim_end().to_owned());
        }
    };
    let is_open = |row: &Row| row.score().is_none();
    let is_unreadable = |row: &Row| matches!(row.member.work, Work::Unreadable(_));
    item(
        &|row| is_open(row) && is_unreadable(row),
        "The submission cannot be read",
        "The note says why. Get a new one, or give an override in marks.csv.",
    );
    item(
        &|row| is_open(row) && !is_unreadable(row) && row.fault.is_some(),
        "The grader gave no marks",
        "The note says why. The next run tries again.",
    );
    item(
        &|row| is_open(row) && row.why_ungraded().is_none(),
        "Nothing was handed in",
        "The score is blank until marks.csv has an override.",
    );
    item(&|row| !row.notes.is_empty(), "There is a note to read", "");
    item(
        &|row| row.member.is_carried,
        "The work is from an earlier run",
        "",
    );
    let is_automatic = |row: &Row| row.graded.is_some() && row.overriding.is_none();
    item(
        &|row| row.awaits_writeup(gradebook),
        "The write-up has no mark yet",
        "The score is that of the checks alone.",
    );
    // Canvas says which are late, so the others need no time.
    let is_untimed =
        |row: &Row| row.late.is_none() && row.member.id_in(Host::Canvas, None).is_none();
    item(
        &|row| has_deadline && is_automatic(row) && is_untimed(row),
        "It is not known when the work came",
        "It counts as on time, unless `submitted` in marks.csv says otherwise.",
    );
    items
}
