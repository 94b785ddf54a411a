//! A report as Markdown, for the summary page of a GitHub job.

use corelab_report::{Report, Status};

use super::{WIDTH, plain};

/// GitHub drops a summary of over 1 MiB.
const MOST_CHARACTERS: usize = 200_000;

pub fn markdown(report: &Report) -> String {
    let Some(score) = report.score else {
        let why = report.error.as_deref().unwrap_or_default();
        return format!("## Not graded\n\nThis is not a zero.\n\n{}", fenced(why));
    };
    let mut text = format!(
        "## `{}`: {score} / {}\n\n| | Step | Marks |\n|---|---|---:|\n",
        report.lab, report.max_score
    );
    let titles = ["Rules and build".to_owned()].into_iter();
    let titles = titles.chain(
        (1..)
            .zip(&report.steps)
            .map(|(step, title)| format!("{step}. {title}")),
    );
    for (step, title) in titles.enumerate() {
        let checks = Vec::from_iter(
            report
                .checks
                .iter()
                .filter(|it| it.step.unwrap_or(0) == step),
        );
        let has = |status| checks.iter().any(|it| it.status == status);
        let verdict = match () {
            () if checks.is_empty() => continue,
            () if has(Status::Failed) => "❌",
            () if has(Status::Skipped) => "⚪",
            () => "✅",
        };
        let earned: u32 = checks.iter().map(|it| it.points).sum();
        let marks = match checks.iter().map(|it| it.max_points).sum::<u32>() {
            0 => String::new(),
            most => format!("{earned} / {most}"),
        };
        text += &format!("| {verdict} | {title} | {marks} |\n");
    }
    text + "\n" + &fenced(&plain(&corelab_report::terminal(report, WIDTH)))
}

/// The fence is longer than any in the text, so what a learner's code printed stays text.
fn fenced(text: &str) -> String {
    let text = String::from_iter(text.chars().take(MOST_CHARACTERS));
    let longest = text
        .split(|it| it != '`')
        .map(str::len)
        .max()
        .unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_text_closes_its_fence() {
        assert_eq!(super::fenced("````\n<b>"), "`````text\n````\n<b>\n`````\n");
    }
}
