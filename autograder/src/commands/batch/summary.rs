//! What a batch says when it ends.

use std::path::Path;

use corelab_report::{clean, count};

use crate::class::changes::Change;
use crate::class::gradebook::Gradebook;
use crate::class::publish::Publication;
use crate::class::sheet::marks;
use crate::commands::{bullet, width};

const MOST_CHANGES_SHOWN: usize = 40;

pub fn changes(changed: &[Change], old: &Gradebook, new: &Gradebook, waits: bool) -> String {
    let verb = if waits { "would change" } else { "changed" };
    let mut lines = vec![format!(
        "The marks of {} {verb}:",
        count(changed.len(), "learner")
    )];
    for change in changed.iter().take(MOST_CHANGES_SHOWN) {
        let ([old, new], who) = (change.scores(), change.new.member.learner.label());
        lines.push(bullet(&format!("{who}: {old} → {new}. {}", change.cause)));
    }
    if changed.len() > MOST_CHANGES_SHOWN {
        lines.push(format!("  and {} more", changed.len() - MOST_CHANGES_SHOWN));
    }
    let [was, now] = [old, new].map(|it| marks(it.max_score()));
    if was != now {
        lines.push(format!(
            "They were out of {was}, and are then out of {now}."
        ));
    }
    lines.join("\n") + "\n "
}

pub fn waiting(list: &Path, is_lost: bool) -> String {
    let next = match is_lost {
        true => "The grader failed on work that has marks, so run it again.",
        false => {
            "To take the new marks, run the same command with --accept. That grades nothing again."
        }
    };
    format!(
        "The gradebook is as it was, and has none of this run's new work. The list is in {}.\n{next}",
        list.display()
    )
}

pub fn queued(waiting: usize, array: &str, last: &str, out: &Path) -> String {
    format!(
        "Job array {array} grades {}. Job {last} then writes {}.\nWatch them with `squeue --jobs {array},{last}`. What each says is in {}.",
        count(waiting, "submission"),
        out.join("gradebook.csv").display(),
        out.join("slurm").display()
    )
}

pub fn written(publication: &Publication, out: &Path, marks: &Path) -> String {
    let Publication {
        gradebook,
        exports,
        to_do,
        ..
    } = publication;
    let scored = gradebook
        .rows
        .iter()
        .filter(|it| it.score().is_some())
        .count();
    let mut lines = vec![format!(
        "{}: there is a score for {scored} of {}.",
        gradebook.lab,
        count(gradebook.rows.len(), "learner")
    )];
    lines.extend(to_do.iter().map(|item| bullet(&clean(item))));
    let mut files = vec![(out.join("gradebook.csv"), "the marks")];
    files.extend(exports.iter().map(|it| (out.join(it.name), &*it.about)));
    files.extend([
        (out.join("class.html"), "what the class most got wrong"),
        (out.join("reports"), "to hand back"),
        (
            marks.to_owned(),
            "yours to fill in: write-ups and overrides",
        ),
    ]);
    let longest = files
        .iter()
        .map(|it| it.0.as_os_str().len())
        .max()
        .unwrap_or_default()
        .min(width() / 2);
    lines.push(String::new());
    lines.extend(
        files
            .iter()
            .map(|(path, what)| format!("{:longest$}  {what}", path.display())),
    );
    lines.join("\n")
}
