//! The files that Canvas and Moodle import. A learner with no score is left out, so their cell there
//! stays as it is.

use anyhow::{Context, Result, bail};
use corelab_report::count;

use super::gradebook::{Gradebook, Row};
use super::intake::Host;
use super::roster::{Roster, moodle_maximum};
use super::sheet::{self, Sheet, marks};

const CANVAS_COLUMNS: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
const POINTS_POSSIBLE: &str = "Points Possible";
/// The columns that Moodle's importer insists on, and the name.
const MOODLE_COLUMNS: [&str; 4] = ["Identifier", "Full name", "Grade", "Last modified (grade)"];

pub struct Export {
    pub name: &'static str,
    pub bytes: Vec<u8>,
    /// What is in it, in a few words.
    pub about: String,
}

/// A row that has a score, and its learner's id in the host.
type Scored<'a> = (&'a Row, &'a str, f64);

pub fn all(gradebook: &Gradebook, roster: Option<&Roster>) -> Result<Vec<Export>> {
    let mut exports = Vec::new();
    for host in [Host::Canvas, Host::Moodle] {
        let theirs = gradebook
            .rows
            .iter()
            .filter_map(|row| Some((row, row.member.id_in(host, roster)?)));
        let theirs = Vec::from_iter(theirs);
        let scored = Vec::from_iter(
            theirs
                .iter()
                .filter_map(|&(row, id)| Some((row, id, row.score()?))),
        );
        let (name, rows) = match (host, roster.filter(|it| it.host == Some(host))) {
            _ if theirs.is_empty() => continue,
            (Host::Canvas, roster) => ("canvas.csv", canvas(gradebook, &scored, roster)?),
            (Host::Moodle, Some(roster)) => ("moodle.csv", worksheet(gradebook, &scored, roster)?),
            (Host::Moodle, None) => ("moodle.csv", bare_worksheet(&scored)),
        };
        let about = match (host, &rows[..]) {
            (Host::Canvas, [header, points, rest @ ..]) => {
                let at = CANVAS_COLUMNS.len();
                format!(
                    "{} for `{}`, out of {}",
                    count(rest.len(), "score"),
                    header[at],
                    points[at]
                )
            }
            _ => count(rows.len() - 1, "score"),
        };
        exports.push(Export {
            name,
            about,
            bytes: sheet::csv(rows)?,
        });
    }
    Ok(exports)
}

/// A host's own maximum wins, so that 90% here is 90% there.
fn scaled(score: f64, gradebook: &Gradebook, most: f64) -> String {
    marks(score * most / gradebook.max_score().max(f64::MIN_POSITIVE))
}

fn canvas(
    gradebook: &Gradebook,
    scored: &[Scored],
    roster: Option<&Roster>,
) -> Result<Vec<Vec<String>>> {
    let column = gradebook.column.as_deref();
    let known = roster.map(|it| canvas_column(&it.sheet, column, &gradebook.lab));
    let (title, most) = match known.transpose()?.flatten() {
        Some((title, most)) => (title, most.unwrap_or(gradebook.max_score())),
        None => (column.unwrap_or(&gradebook.lab), gradebook.max_score()),
    };
    let cells = |first: [&str; 5], last: String| [&first.map(sheet::text)[..], &[last]].concat();
    let mut rows = vec![
        cells(CANVAS_COLUMNS, sheet::text(title)),
        cells([POINTS_POSSIBLE, "", "", "", ""], marks(most)),
    ];
    for &(Row { member, .. }, id, score) in scored {
        let listed = |title| {
            let (Roster { sheet, seats, .. }, seat) = roster.zip(member.seat)?;
            Some(sheet.rows[seats[seat].row].cell(sheet.column(&[title])))
        };
        let [sis_id, login, section] =
            ["sisuserid", "sisloginid", "section"].map(|it| listed(it).unwrap_or_default());
        let first = [&member.learner.name, id, sis_id, login, section];
        rows.push(cells(first, scaled(score, gradebook, most)));
    }
    Ok(rows)
}

/// The assignment's title in an exported gradebook, which ends in its number, and its points.
fn canvas_column<'a>(
    sheet: &'a Sheet,
    column: Option<&str>,
    lab: &str,
) -> Result<Option<(&'a str, Option<f64>)>> {
    let is_it = |title: &str| {
        let Some((name, _number)) = title.rsplit_once(" (") else {
            return false;
        };
        let mut words = name.split(|it: char| !it.is_alphanumeric());
        match column {
            Some(column) => [name, title]
                .iter()
                .any(|it| it.trim().eq_ignore_ascii_case(column)),
            None => words.any(|word| word.eq_ignore_ascii_case(lab)),
        }
    };
    let mut found = sheet
        .header
        .iter()
        .enumerate()
        .filter(|(_, title)| is_it(title));
    let (at, title) = match (found.next(), found.next(), column) {
        (Some((_, one)), Some((_, other)), _) => {
            bail!("Canvas has both `{one}` and `{other}`. Name one with --column")
        }
        (None, _, Some(column)) => bail!("the roster has no assignment called `{column}`"),
        (None, ..) => return Ok(None),
        (Some(found), ..) => found,
    };
    let points = sheet
        .rows
        .iter()
        .find(|row| row.cell(Some(0)) == POINTS_POSSIBLE);
    let most = points.and_then(|row| sheet::number(row.cell(Some(at))));
    Ok(Some((title, most.filter(|it| *it > 0.0))))
}

/// The importer knows its columns by their titles in the teacher's language, so those are kept.
fn worksheet(
    gradebook: &Gradebook,
    scored: &[Scored],
    roster: &Roster,
) -> Result<Vec<Vec<String>>> {
    let at = moodle_maximum(&roster.sheet).context("the worksheet has no maximum grade")?;
    let mut rows = vec![roster.sheet.header.clone()];
    for &(row, _, score) in scored {
        let Some(seat) = row.member.seat else {
            continue;
        };
        let listed = &roster.sheet.rows[roster.seats[seat].row];
        let mut cells = listed.cells.clone();
        // The last column is the teacher's feedback, which would come back changed.
        let last = cells.len() - 1;
        cells[..last]
            .iter_mut()
            .for_each(|cell| *cell = sheet::text(cell));
        let most = listed.cell(Some(at));
        let grade = scaled(score, gradebook, sheet::number(most).unwrap_or_default());
        cells[at - 1] = if most.contains(',') {
            grade.replace('.', ",")
        } else {
            grade
        };
        rows.push(cells);
    }
    Ok(rows)
}

fn bare_worksheet(scored: &[Scored]) -> Vec<Vec<String>> {
    let row = |&(Row { member, .. }, id, score): &Scored| {
        let identifier = format!("Participant {id}");
        vec![
            identifier,
            sheet::text(&member.learner.name),
            marks(score),
            "-".to_owned(),
        ]
    };
    [MOODLE_COLUMNS.map(str::to_owned).into()]
        .into_iter()
        .chain(scored.iter().map(row))
        .collect()
}
