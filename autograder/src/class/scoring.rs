//! Puts the grader's marks, a person's marks and the calendar together, for each member.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;

use super::gradebook::{Graded, Row, sentence};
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
    pub max_score: f64,
}

impl Scoring<'_> {
    /// A pair has the best of what its members handed in, and of equals the earliest.
    pub fn row(&self, at: usize) -> Result<Row> {
        let partners = &self.terms[at].partners;
        let rank = |row: &Row| {
            (
                row.score(),
                row.graded.is_some(),
                Reverse(row.late.map_or(0, |it| it.days)),
            )
        };
        let mut best = self.row_from(at, at)?;
        for &partner in partners {
            let other = self.row_from(at, partner)?;
            if rank(&other) > rank(&best) {
                best = other;
            }
        }
        for trouble in partners
            .iter()
            .chain([&at])
            .filter_map(|&it| self.trouble(it))
        {
            match best.graded {
                Some(_) => best.notes.push(sentence(&trouble)),
                None => _ = best.fault.get_or_insert(trouble),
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

    /// Why what a member handed in has no marks.
    fn trouble(&self, at: usize) -> Option<String> {
        let why = match &self.members[at].work {
            Work::Unreadable(why) => why,
            _ => self.outcome(at)?.graded.as_ref().err()?,
        };
        Some(format!(
            "what {} handed in was not graded: {why}",
            self.members[at].learner.label()
        ))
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
        row.notes.extend(member.set_aside.clone());
        if own.overriding.is_some_and(|it| it > self.max_score) {
            row.notes
                .push("The override is above full marks.".to_owned());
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
                row.late = Some(course.late.judge(due, submitted, terms.free_days_used)?);
                if !self.members[author].replaced.is_empty() {
                    row.notes.push("It replaces earlier work, so see that `submitted` is its own time.".to_owned());
                }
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
            (Some(given), _) => Ok(Some(given)),
            // It may be on the row of a partner who sent nothing.
            (None, None) => {
                let mut silent = self.terms[at]
                    .partners
                    .iter()
                    .filter(|&&it| self.members[it].sender.is_none());
                Ok(silent.find_map(|&it| self.marks[it].submitted))
            }
        }
    }
}
