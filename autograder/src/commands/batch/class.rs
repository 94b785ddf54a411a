//! Reads all that a batch is told about its class, so that a slip is found before any grading.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Batch;
use crate::class::gradebook::Gradebook;
use crate::class::intake;
use crate::class::learner::Learner;
use crate::class::marks::{self, Bounds, Marks};
use crate::class::members::{self, Member};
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
        let roster = args
            .roster
            .clone()
            .or(kept)
            .map(|it| Roster::read(&it))
            .transpose()?;
        let intake = intake::read(&batch.lab, &args.path, batch.out)?;
        let earlier = standing
            .iter()
            .flat_map(|it| &it.rows)
            .map(|row| row.member.clone());
        let members = members::gather(intake.hand_ins, roster.as_ref(), earlier.collect(), |it| {
            store.keep_upload(it)
        })?;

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
        // Marks that were merged from another file would be lost without it.
        let named = args
            .marks
            .clone()
            .or(standing.and_then(|it| it.marks.clone()));
        if let Some(path) = &named {
            ensure!(
                path.exists(),
                "there is no {}. Name the file of marks with --marks",
                path.display()
            );
        }
        let mut class = Class {
            members,
            terms,
            marks: Vec::new(),
            marks_path: named.unwrap_or_else(|| store.path(marks::USUAL_NAME)),
            roster,
            warnings,
        };
        let zone = course
            .map(|(course, _)| course.zone())
            .transpose()?
            .flatten();
        let bounds = Bounds {
            writeup: course.and_then(|(_, lab)| lab.writeup),
            zone: zone.as_ref(),
        };
        class.marks = marks::read(&class.marks_path, &class.learners(), &bounds)?;
        if let Some(path) = &args.roster {
            store.write(KEPT_ROSTER, fs::read(path)?)?;
        }
        Ok(class)
    }

    pub fn learners(&self) -> Vec<&Learner> {
        self.members.iter().map(|it| &it.learner).collect()
    }
}
