//! Puts the grader's marks, a person's marks and the calendar together, for each member.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;

use super::gradebook::{Graded, Row};
use super::marks::Marks;
use super::members::{Member, Work};
use super::terms::Terms;
use crate::course::{self, Course};

/// What came of one upload.
pub struct Outcome {
    /// Or the grader's fault.
    pub graded: Result<Graded, String>,
    pub notes: Vec<String>,
}

/// By upload.
pub type Outcomes = BTreeMap<String, Outcome>;

pub struct Scoring<'a> {
    pub members: &'a [Member],
    pub terms: &'a [Terms],
    pub marks: &'a [Marks],
    pub outcomes: &'a Outcomes,
    pub course: Option<&'a Course>,
    pub has_roster: bool,
}

impl Scoring<'_> {
    /// A pair has the best of what its members handed in.
    pub fn row(&self, at: usize) -> Result<Row> {
        let mut best = self.row_from(at, at)?;
        for &partner in &self.terms[at].partners {
            let other = self.row_from(at, partner)?;
            let rank = |row: &Row| (row.score(), row.graded.is_some());
            if rank(&other) > rank(&best) {
                best = other;
            } else if best.why_ungraded().is_none() && best.graded.is_none() {
                best.fault = self.trouble(partner);
            }
        }
        Ok(best)
    }

    fn outcome(&self, at: usize) -> Option<&Outcome> {
        match &self.members[at].work {
            Work::Read(upload) => self.outcomes.get(upload),
            _ => None,
        }
    }

    /// Why a partner's work has no marks.
    fn trouble(&self, partner: usize) -> Option<String> {
        let member = &self.members[partner];
        let is_there = member.work != Work::Missing;
        is_there.then(|| {
            format!(
                "the work that {} handed in has no marks yet",
                member.learner.label()
            )
        })
    }

    /// The row of the member `at`, if the work that counts is `author`'s.
    fn row_from(&self, at: usize, author: usize) -> Result<Row> {
        let (member, own, outcome) = (&self.members[at], &self.marks[at], self.outcome(author));
        let graded = outcome
            .and_then(|it| it.graded.clone().ok())
            .map(|graded| Graded {
                from: (author != at).then(|| self.members[author].learner.label()),
                ..graded
            });
        let mut partners = self.terms[at].partners.iter();
        let mut row = Row {
            member: member.clone(),
            graded,
            fault: outcome.and_then(|it| it.graded.clone().err()),
            writeup: own
                .writeup
                .or_else(|| partners.find_map(|&it| self.marks[it].writeup)),
            overriding: own.overriding,
            late: None,
            comment: own.comment.clone(),
            notes: outcome.map(|it| it.notes.clone()).unwrap_or_default(),
        };
        if self.has_roster && member.seat.is_none() {
            row.notes.push("Not on the roster.".to_owned());
        }
        if row.graded.is_some() {
            self.judge_time(&mut row, at, author)?;
        }
        Ok(row)
    }

    fn judge_time(&self, row: &mut Row, at: usize, author: usize) -> Result<()> {
        let terms = &self.terms[at];
        let Some((course, due)) = self.course.zip(terms.due.as_ref()) else {
            let is_late = self.members[author].is_flagged_late;
            row.notes
                .extend(is_late.then(|| "Canvas says that it is late.".to_owned()));
            return Ok(());
        };
        match self.submitted(author, course) {
            Ok(Some(submitted)) => {
                row.late = Some(course.late.judge(due, submitted, terms.free_days_used)?)
            }
            Ok(None) if !self.members[author].is_flagged_late => {}
            Ok(None) => row.notes.push(
                "Canvas says that it is late, and not by how much. Nothing is taken off until marks.csv says when it came.".to_owned(),
            ),
            Err(_) => row.notes.push(
                "The roster's time for it cannot be read. Nothing is taken off until marks.csv says when it came.".to_owned(),
            ),
        }
        Ok(())
    }

    fn submitted(&self, at: usize, course: &Course) -> Result<Option<Timestamp>> {
        match (self.marks[at].submitted, &self.members[at].submitted) {
            (None, Some(text)) => Ok(Some(
                course::moment(text, course.zone()?.as_ref())?.timestamp(),
            )),
            (given, _) => Ok(given),
        }
    }
}
