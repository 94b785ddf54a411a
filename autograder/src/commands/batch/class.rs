//! Reads all that a batch is told about its class, so that a slip is found before any grading.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Batch;
use crate::class::gradebook::{Gradebook, Row};
use crate::class::intake;
use crate::class::marks::{self, Marks};
use crate::class::members::{Gathering, Member};
use crate::class::roster::Roster;
use crate::class::terms::{self, Terms};

/// The last roster that was given, for the runs that name none.
const KEPT_ROSTER: &str = "store/roster.csv";

pub struct Class {
    pub members: Vec<Member>,
    /// One for each member.
    pub terms: Vec<Terms>,
    pub marks: Vec<Marks>,
    pub marks_path: PathBuf,
    pub roster: Option<Roster>,
    /// The assignment's name in Canvas.
    pub column: Option<String>,
    pub warnings: Vec<String>,
}

impl Class {
    pub fn read(batch: &Batch, standing: Option<&Gradebook>) -> Result<Class> {
        let Batch {
            args,
            store,
            course,
            ..
        } = batch;
        let kept = Some(store.path(KEPT_ROSTER)).filter(|it| it.exists());
        let roster = args.roster.as_ref().or(kept.as_ref());
        let roster = roster.map(|it| Roster::read(it)).transpose()?;
        let intake = intake::read(&batch.lab, &args.path, batch.out)?;
        let gathering = Gathering {
            roster: roster.as_ref(),
            earlier: Vec::from_iter(
                standing
                    .iter()
                    .flat_map(|it| &it.rows)
                    .map(|row| &row.member),
            ),
            store,
            may_revert: args.revert,
        };
        let members = gathering.members(intake.hand_ins)?;

        let mut warnings = Vec::from_iter(course.and_then(|(course, _)| course.exposure()));
        if !intake.passed_over.is_empty() {
            warnings.push(format!(
                "Not taken as anyone's work: {}.",
                intake.passed_over.join(", ")
            ));
        }
        let terms = match course {
            Some((course, lab)) => terms::of(&members, course, lab, &mut warnings)?,
            None => vec![Terms::default(); members.len()],
        };
        let (marks_path, marks) = read_marks(batch, standing, &members, &mut warnings)?;
        if let Some(path) = &args.roster {
            store.write(KEPT_ROSTER, fs::read(path)?)?;
        }
        let set = course.and_then(|(_, lab)| lab.column.as_ref());
        let column = args
            .column
            .as_ref()
            .or(set)
            .or(standing.and_then(|it| it.column.as_ref()));
        Ok(Class {
            members,
            terms,
            marks,
            marks_path,
            roster,
            column: column.cloned(),
            warnings,
        })
    }
}

/// Marks that were merged once must not drop out because their file is not read.
fn read_marks(
    Batch {
        args,
        store,
        course,
        ..
    }: &Batch,
    standing: Option<&Gradebook>,
    members: &[Member],
    warnings: &mut Vec<String>,
) -> Result<(PathBuf, Vec<Marks>)> {
    let usual = store.path(marks::USUAL_NAME);
    let named = args
        .marks
        .clone()
        .or(standing.and_then(|it| it.marks.clone()));
    let has_marks = |row: &Row| row.writeup.or(row.overriding).is_some() || !row.comment.is_empty();
    let is_needed = named.is_some() || standing.is_some_and(|it| it.rows.iter().any(has_marks));
    let path = named.unwrap_or(usual.clone());
    ensure!(
        path.exists() || !is_needed,
        "there is no {}. Put the file of marks there, or name it with --marks",
        path.display()
    );
    let reader = marks::Reader {
        members,
        most_writeup: course.and_then(|(_, lab)| lab.writeup),
        zone: course
            .map(|(course, _)| course.zone())
            .transpose()?
            .flatten(),
    };
    if path.canonicalize().ok() != usual.canonicalize().ok() {
        ensure!(
            (reader.read(&usual, warnings)?.iter()).all(|it| *it == Marks::default()),
            "{} has marks too, and only one file is read. Move them to {}",
            usual.display(),
            path.display()
        );
    }
    let marks = reader.read(&path, warnings)?;
    Ok((path, marks))
}
