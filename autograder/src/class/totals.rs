//! The labs' gradebooks together, by the course's weights.

use anyhow::{Result, ensure};

use super::gradebook::Gradebook;
use super::learner::{Learner, fold};
use super::sheet::{self, marks};
use super::store::Store;
use crate::course::Course;

pub struct Totals {
    pub csv: Vec<u8>,
    pub warnings: Vec<String>,
}

pub fn of(course: &Course) -> Result<Totals> {
    let (mut labs, mut warnings) = (Vec::new(), Vec::new());
    for lab in &course.labs {
        let folder = course.grades(lab);
        match Store::at(&folder).gradebook()? {
            Some(gradebook) => labs.push((lab.weight, gradebook)),
            None => warnings.push(format!(
                "{} has no gradebook in {}, and is left out.",
                lab.id,
                folder.display()
            )),
        }
    }
    let all_weights: f64 = labs.iter().map(|(weight, _)| weight).sum();
    ensure!(
        all_weights > 0.0,
        "no lab that has a weight has been graded. Run `corelab batch` with --course"
    );

    let mut unfinished = Vec::new();
    let mut header = vec!["id", "name"];
    header.extend(labs.iter().map(|(_, it)| it.lab.as_str()));
    header.extend(["percent", "free_days", "note"]);
    let mut rows = vec![Vec::from_iter(header.into_iter().map(str::to_owned))];
    for learner in everyone(labs.iter().map(|(_, it)| it)) {
        let mut cells = vec![sheet::text(&learner.id), sheet::text(&learner.name)];
        let (mut earned, mut free_days, mut notes) = (Some(0.0), 0, Vec::new());
        for (weight, gradebook) in &labs {
            let row = gradebook.row_of(learner)?;
            let score = row.and_then(|it| it.score());
            cells.push(score.map(marks).unwrap_or_default());
            free_days += row.and_then(|it| it.late).map_or(0, |it| it.free_days);
            if row.is_some_and(|it| it.awaits_writeup(gradebook)) {
                earned = earned.filter(|_| *weight == 0.0);
                notes.push(format!("The write-up for {} has no mark.", gradebook.lab));
            }
            match (score, row.and_then(|it| it.why_ungraded())) {
                (Some(score), _) => {
                    earned = earned.map(|it| it + weight * score / gradebook.max_score())
                }
                (None, Some(_)) => {
                    earned = earned.filter(|_| *weight == 0.0);
                    notes.push(format!("{} could not be graded.", gradebook.lab));
                }
                (None, None) => notes.push(format!(
                    "{} was not handed in, and adds nothing.",
                    gradebook.lab
                )),
            }
        }
        unfinished.extend(earned.is_none().then(|| learner.label()));
        if free_days > course.late.free_days {
            warnings.push(format!(
                "{} has used {free_days} free days. Run each lab's batch again, in the order of the deadlines.",
                learner.label()
            ));
        }
        let percent = earned.map(|it| marks(100.0 * it / all_weights));
        cells.extend([
            percent.unwrap_or_default(),
            free_days.to_string(),
            notes.join(" "),
        ]);
        rows.push(cells);
    }
    if let Some(first) = unfinished.first() {
        let all = corelab_report::count(unfinished.len(), "learner");
        warnings.push(format!(
            "There is no total yet for {all}, such as {first}. The notes say why."
        ));
    }
    Ok(Totals {
        csv: sheet::csv(rows)?,
        warnings,
    })
}

fn everyone<'a>(gradebooks: impl Iterator<Item = &'a Gradebook>) -> Vec<&'a Learner> {
    let mut all = Vec::<&Learner>::new();
    for gradebook in gradebooks {
        let learners = gradebook.rows.iter().map(|row| &row.member.learner);
        let new = Vec::from_iter(learners.filter(|it| !all.iter().any(|known| known.is_also(it))));
        all.extend(new);
    }
    all.sort_by_cached_key(|it| fold(&it.name));
    all
}
