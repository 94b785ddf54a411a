//! What the course says of each member: their partners, their deadline, and their free days so far.

use anyhow::{Context, Result, ensure};
use jiff::ZonedDateTime;

use super::learner;
use super::members::Member;
use super::store::Store;
use crate::course::{Course, SetLab, Who};

#[derive(Clone, Default)]
pub struct Terms {
    /// Where they are among the members.
    pub partners: Vec<usize>,
    pub due: Option<ZonedDateTime>,
    pub free_days_used: u32,
}

/// One for each member. What is in doubt goes to `warnings`.
pub fn of(
    members: &[Member],
    course: &Course,
    lab: &SetLab,
    warnings: &mut Vec<String>,
) -> Result<Vec<Terms>> {
    let usual = Terms {
        due: course.due(lab)?,
        ..Terms::default()
    };
    let mut terms = vec![usual; members.len()];
    let mut find = |Who(who): &Who, what: &str| {
        let found = learner::find(members.iter().map(|it| &it.learner), who);
        let found =
            found.with_context(|| format!("cannot use {what} in {}", course.path.display()))?;
        if found.is_none() {
            warnings.push(format!(
                "The course has {what} for `{who}`, who is not in this class."
            ));
        }
        anyhow::Ok(found)
    };
    for extension in &course.extensions {
        let Some(due) = course.extended(lab, extension)? else {
            continue;
        };
        if let Some(at) = find(&extension.who, "an extension")? {
            terms[at].due = terms[at].due.clone().max(Some(due));
        }
    }
    for pair in course.pairs(lab) {
        let found = pair.iter().map(|who| find(who, "a pair"));
        let pair = Vec::from_iter(found.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        let latest = pair.iter().filter_map(|&at| terms[at].due.clone()).max();
        for &at in &pair {
            let who = members[at].learner.label();
            ensure!(
                terms[at].partners.is_empty(),
                "the course has {who} in two pairs"
            );
            terms[at].partners = pair.iter().copied().filter(|other| *other != at).collect();
            terms[at].due = latest.clone();
        }
    }
    let earlier = course.due_before(lab)?.into_iter();
    for earlier in earlier.filter(|_| course.late.free_days > 0) {
        let folder = course.grades(earlier);
        let Some(gradebook) = Store::at(&folder).gradebook()? else {
            warnings.push(format!(
                "{} is due earlier and has no gradebook in {}, so no free day is counted as used on it.",
                earlier.id,
                folder.display()
            ));
            continue;
        };
        for (member, terms) in members.iter().zip(&mut terms) {
            let late = gradebook.row_of(&member.learner)?.and_then(|row| row.late);
            terms.free_days_used += late.map_or(0, |late| late.free_days);
        }
    }
    Ok(terms)
}
