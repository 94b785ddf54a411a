//! How a new gradebook differs from the one that stands.

use anyhow::Result;
use corelab_report::{Report, Status};

use super::gradebook::{Gradebook, Row};
use super::sheet::{self, marks};

pub struct Change<'a> {
    pub old: &'a Row,
    pub new: &'a Row,
    /// Marks that were given would move, though the learner and the markers did nothing.
    pub is_regrade: bool,
    pub cause: String,
}

/// Of the learners who had a score. `checks` says how two stored reports differ.
pub fn between<'a>(
    old: &'a Gradebook,
    new: &'a Gradebook,
    checks: impl Fn(&str, &str) -> Vec<String>,
) -> Vec<Change<'a>> {
    let change = |row: &'a Row| {
        let was = &old.rows[row.member.earlier?];
        let is_regrade = match (&was.graded, &row.graded) {
            (Some(was), Some(now)) => {
                was.source == now.source
                    && (was.checks, old.max_checks) != (now.checks, new.max_checks)
            }
            (was, now) => was.is_some() && now.is_none(),
        };
        let moves = was
            .score()
            .is_some_and(|it| Some(marks(it)) != row.score().map(marks));
        (is_regrade || moves).then(|| Change {
            old: was,
            new: row,
            is_regrade,
            cause: cause(was, row, &checks),
        })
    };
    new.rows.iter().filter_map(change).collect()
}

impl Change<'_> {
    pub fn scores(&self) -> [String; 2] {
        [self.old, self.new].map(|row| row.score().map_or("none".to_owned(), marks))
    }
}

fn cause(old: &Row, new: &Row, checks: impl Fn(&str, &str) -> Vec<String>) -> String {
    let mut causes = Vec::new();
    match (&old.graded, &new.graded) {
        (Some(was), Some(now)) if was.source != now.source => causes.push("new work".to_owned()),
        (Some(was), Some(now)) => causes = checks(&was.report, &now.report),
        (Some(_), None) => causes.push(new.why_ungraded().unwrap_or("no submission").to_owned()),
        _ => {}
    }
    let entered = [
        (old.writeup != new.writeup, "write-up"),
        (old.overriding != new.overriding, "override"),
        (
            old.late.unwrap_or_default() != new.late.unwrap_or_default(),
            "lateness",
        ),
    ];
    causes.extend(entered.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    corelab_report::clean(&causes.join("; "))
}

pub fn csv(changes: &[Change]) -> Result<Vec<u8>> {
    let header = ["id", "name", "score", "new_score", "cause"].map(str::to_owned);
    let row = |change: &Change| {
        let (learner, [old, new]) = (&change.new.member.learner, change.scores());
        [&learner.id, &learner.name, &old, &new, &change.cause].map(|it| sheet::text(it))
    };
    sheet::csv([header].into_iter().chain(changes.iter().map(row)))
}

/// The checks that two reports of the same code disagree on, in words.
pub fn verdicts(old: &Report, new: &Report) -> Vec<String> {
    const MOST_NAMED: usize = 3;
    let mut said = Vec::new();
    for check in &new.checks {
        let was = old.checks.iter().find(|it| it.name == check.name);
        if was.is_none_or(|it| it.points != check.points) {
            let verdict = match check.status {
                Status::Passed => "passes",
                Status::Failed => "fails",
                Status::Skipped => "is not run",
            };
            let since = was.map_or("is new and", |_| "now");
            said.push(format!("`{}` {since} {verdict}", check.name));
        }
    }
    let gone = (old.checks.iter()).filter(|was| new.checks.iter().all(|it| it.name != was.name));
    said.extend(gone.map(|it| format!("`{}` is gone", it.name)));
    if said.len() > MOST_NAMED {
        let more = format!("and {} more", said.len() - MOST_NAMED);
        said.splice(MOST_NAMED.., [more]);
    }
    said
}
