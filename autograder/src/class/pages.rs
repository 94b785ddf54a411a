//! The instructor's two pages: the class at a glance, and all the write-ups.

use anyhow::Result;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::gradebook::{Gradebook, Row};
use super::mistakes::{self, Sample};
use super::sheet::marks;
use crate::lab::Lab;

const BINS: usize = 10;
const TEMPLATES: [(&str, &str); 5] = [
    ("page.css", corelab_report::STYLE),
    ("class.css", include_str!("../../templates/class/class.css")),
    (
        "frame.html",
        include_str!("../../templates/class/frame.html"),
    ),
    (
        "class.html",
        include_str!("../../templates/class/class.html"),
    ),
    (
        "writeups.html",
        include_str!("../../templates/class/writeups.html"),
    ),
];

fn render(name: &str, lab: &Lab, mut page: Value) -> Result<String> {
    let mut environment = Environment::new();
    (TEMPLATES.iter()).try_for_each(|(name, text)| environment.add_template(name, text))?;
    (page["lab"], page["title"]) = (json!(lab.id), json!(lab.title));
    Ok(environment.get_template(name)?.render(Serde(page))?)
}

/// `samples` has one report for each submission, so a pair counts once.
pub fn class(
    lab: &Lab,
    gradebook: &Gradebook,
    samples: &[Sample],
    to_do: &[String],
) -> Result<String> {
    let mut scores = Vec::from_iter(gradebook.rows.iter().filter_map(Row::score));
    scores.sort_by(f64::total_cmp);
    let row = |row: &Row| {
        let learner = &row.member.learner;
        json!({
            "id": learner.id,
            "name": learner.name,
            "page": (row.graded.is_some() || row.why_ungraded().is_some()).then(|| learner.file_name()),
            "score": row.score().map(marks),
            "status": row.status(),
            "note": row.remarks(),
        })
    };
    let page = json!({
        "learners": gradebook.rows.len(),
        "scored": scores.len(),
        "submissions": samples.len(),
        "median": median(&scores).map(marks),
        "max_score": marks(gradebook.max_score()),
        "bins": histogram(&scores, gradebook.max_score()),
        "to_do": to_do,
        "mistakes": mistakes::commonest(samples),
        "steps": mistakes::by_step(samples),
        "rows": Vec::from_iter(gradebook.rows.iter().map(row)),
    });
    render("class.html", lab, page)
}

/// Each row with the write-up that was handed in, if there was one.
pub fn writeups(lab: &Lab, all: &[(&Row, Option<String>)]) -> Result<String> {
    let blank = lab.file("WRITEUP.md")?;
    let entry = |(row, text): &(&Row, Option<String>)| {
        let text = text.as_deref().map(|it| it.trim_start_matches('\u{feff}'));
        let is_blank = |it: &&str| it.split_whitespace().eq(blank.split_whitespace());
        let line = |line: &str| {
            let is_given = blank.lines().any(|it| it.trim() == line.trim());
            json!({ "text": corelab_report::clean(line), "is_given": is_given })
        };
        json!({
            "label": row.member.learner.label(),
            "page": row.member.learner.file_name(),
            "mark": row.writeup.map(marks),
            "is_blank": text.as_ref().is_some_and(is_blank),
            "lines": text.filter(|it| !is_blank(it)).map(|it| Vec::from_iter(it.lines().map(line))),
        })
    };
    render(
        "writeups.html",
        lab,
        json!({ "entries": Vec::from_iter(all.iter().map(entry)) }),
    )
}

fn median(sorted: &[f64]) -> Option<f64> {
    let (low, high) = (sorted.len().checked_sub(1)? / 2, sorted.len() / 2);
    Some(sorted[low].midpoint(sorted[high]))
}

/// By tenths of the maximum. Full marks have a bin of their own.
fn histogram(scores: &[f64], most: f64) -> Vec<Value> {
    let mut counts = [0_usize; BINS + 1];
    for score in scores {
        counts[((score * BINS as f64 / most) as usize).min(BINS)] += 1;
    }
    let tallest = counts.iter().max().copied().unwrap_or_default().max(1);
    let bin = |(at, count): (usize, &usize)| json!({ "from": at * 100 / BINS, "count": count, "height": count * 100 / tallest });
    counts.iter().enumerate().map(bin).collect()
}
