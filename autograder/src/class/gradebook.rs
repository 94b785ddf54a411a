//! One lab's marks for a class, as they are kept and as `gradebook.csv`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::learner::Learner;
use super::members::{Member, Work};
use super::sheet::{self, marks};
use crate::course::Lateness;

/// Later versions only add fields.
pub const FORMAT_VERSION: u32 = 1;
const COLUMNS: [&str; 12] = [
    "id",
    "name",
    "score",
    "max_score",
    "status",
    "checks",
    "writeup",
    "override",
    "days_late",
    "free_days",
    "percent_off",
    "note",
];

#[derive(Serialize, Deserialize)]
pub struct Gradebook {
    pub version: u32,
    pub lab: String,
    /// The course file that it was made with.
    pub course: Option<PathBuf>,
    /// The file of marks, if it is not the usual one.
    pub marks: Option<PathBuf>,
    /// The assignment's name in Canvas, if one was given.
    pub column: Option<String>,
    pub max_checks: u32,
    pub max_writeup: Option<f64>,
    pub rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub member: Member,
    /// The work that counts, which may be a partner's.
    pub graded: Option<Graded>,
    /// Why the grader or the machine could not grade their work.
    pub fault: Option<String>,
    pub writeup: Option<f64>,
    pub overriding: Option<f64>,
    pub late: Option<Lateness>,
    pub comment: String,
    /// What a person should look at.
    pub notes: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Graded {
    pub checks: u32,
    /// The digest of the code, and its report's key in the store.
    pub source: String,

    pub report: String,
    /// The partner who handed it in.
    pub from: Option<String>,
}

impl Row {
    /// `None` is never a zero.
    pub fn score(&self) -> Option<f64> {
        let kept = 1.0 - self.late.unwrap_or_default().percent_off / 100.0;
        let earned = |it: &Graded| f64::from(it.checks) + self.writeup.unwrap_or_default();
        self.overriding
            .or(self.graded.as_ref().map(|it| earned(it) * kept))
    }

    /// Its score still lacks the write-up's part.
    pub fn awaits_writeup(&self, gradebook: &Gradebook) -> bool {
        let is_due = gradebook.max_writeup.is_some_and(|most| most > 0.0);
        is_due && self.graded.is_some() && self.writeup.or(self.overriding).is_none()
    }

    pub fn status(&self) -> &'static str {
        match (&self.overriding, &self.graded, self.why_ungraded()) {
            (Some(_), ..) => "overridden",
            (_, Some(_), _) => "graded",
            (.., Some(_)) => "could not grade",
            _ => "no submission",
        }
    }

    pub fn why_ungraded(&self) -> Option<&str> {
        match &self.member.work {
            _ if self.graded.is_some() => None,
            Work::Unreadable(why) => Some(why),
            _ => self.fault.as_deref(),
        }
    }

    pub fn remarks(&self) -> String {
        let from = self.graded.as_ref().and_then(|it| it.from.as_ref());
        let from = from.map(|partner| format!("Handed in by {partner}."));
        let why = self.why_ungraded().map(sentence);
        let all = Vec::from_iter(why.into_iter().chain(from).chain(self.notes.clone()));
        corelab_report::clean(&all.join(" "))
    }
}

/// An error's text, with a capital and a full stop.
pub fn sentence(text: &str) -> String {
    let text = text.trim_end_matches(['.', ' ', '\n']);
    // One that starts with a file's name is left as it is.
    match text
        .split_once(' ')
        .filter(|(word, _)| word.bytes().all(|it| it.is_ascii_lowercase()))
    {
        Some(_) if !text.starts_with(' ') => format!("{}{}.", text[..1].to_uppercase(), &text[1..]),
        _ => format!("{text}."),
    }
}

impl Gradebook {
    pub fn max_score(&self) -> f64 {
        f64::from(self.max_checks) + self.max_writeup.unwrap_or_default()
    }

    /// The row of a learner from another lab's gradebook.
    pub fn row_of(&self, learner: &Learner) -> Result<Option<&Row>> {
        let mut rows = self
            .rows
            .iter()
            .filter(|row| row.member.learner.is_also(learner));
        match (rows.next(), rows.next()) {
            (Some(_), Some(_)) => bail!(
                "{} could be either of two learners in {}. Grade both labs with a roster that has emails",
                learner.label(),
                self.lab
            ),
            (row, _) => Ok(row),
        }
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        let number = |it: Option<f64>| it.map(marks).unwrap_or_default();
        let cells = |row: &Row| {
            [
                sheet::text(&row.member.learner.id),
                sheet::text(&row.member.learner.name),
                number(row.score()),
                marks(self.max_score()),
                row.status().to_owned(),
                number(row.graded.as_ref().map(|it| it.checks.into())),
                number(row.writeup),
                number(row.overriding),
                number(row.late.map(|it| it.days.into())),
                number(row.late.map(|it| it.free_days.into())),
                number(row.late.map(|it| it.percent_off)),
                sheet::text(&row.remarks()),
            ]
        };
        sheet::csv(
            [COLUMNS.map(str::to_owned)]
                .into_iter()
                .chain(self.rows.iter().map(cells)),
        )
    }
}
