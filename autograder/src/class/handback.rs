//! The report that goes back to a learner.

use corelab_report::{Cover, Report, count};

use super::gradebook::{Gradebook, Row, sentence};
use super::sheet::marks;
use crate::course::Assignment;
use crate::grader;

const SHORT_DIGEST: usize = 12;

/// What the learner may see of `report`. With none, why there is none.
pub fn report(
    row: &Row,
    report: Option<Report>,
    assignment: &Assignment,
    reveal: bool,
    max_checks: u32,
) -> Option<Report> {
    let Some(report) = report else {
        let why = anyhow::anyhow!(sentence(row.why_ungraded()?));
        return Some(grader::ungraded(&assignment.lab, max_checks, &why));
    };
    let mut report = assignment.for_learner(report);
    if !reveal {
        assignment.conceal(&mut report);
    }
    Some(report)
}

pub fn cover(row: &Row, gradebook: &Gradebook) -> Cover {
    let mut lines = Vec::new();
    let mut line = |label: &str, text: String| lines.push((label.to_owned(), text));
    if let Some(graded) = &row.graded {
        line(
            "Checks",
            format!("{} / {}", graded.checks, gradebook.max_checks),
        );
        let most = gradebook
            .max_writeup
            .map(|most| format!(" / {}", marks(most)));
        match (row.writeup, most) {
            (Some(given), most) => line("Write-up", marks(given) + &most.unwrap_or_default()),
            (None, Some(_)) => line("Write-up", "Not marked yet".to_owned()),
            (None, None) => {}
        }
        if let Some(late) = row.late.filter(|it| it.days > 0) {
            let (days, free) = (count(late.days as usize, "day"), late.free_days);
            line(
                "Late",
                format!(
                    "{days}, of which {free} free: {}% off",
                    marks(late.percent_off)
                ),
            );
        }
        let from = graded
            .from
            .as_ref()
            .map(|it| format!(", handed in by {it}"));
        line(
            "Code",
            format!(
                "{}{}",
                &graded.source[..SHORT_DIGEST],
                from.unwrap_or_default()
            ),
        );
    }
    if let Some(score) = row.overriding {
        line("Set by the marker", marks(score));
    }
    if !row.comment.is_empty() {
        line("Comment", row.comment.clone());
    }
    Cover {
        name: corelab_report::clean(&row.member.learner.name),
        score: row
            .score()
            .map(|score| (marks(score), marks(gradebook.max_score()))),
        lines,
    }
}
