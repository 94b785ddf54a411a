//! Who is in the class: a plain list, Canvas's exported gradebook, or Moodle's grading worksheet.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::intake::{Host, Sender};
use super::learner::{self, Learner, fold};
use super::sheet::{self, Row, Sheet};

const IDS: [&str; 11] = [
    "id",
    "identifier",
    "studentid",
    "sid",
    "userid",
    "idnumber",
    "studentnumber",
    "sisuserid",
    "login",
    "username",
    "sisloginid",
];
const EMAILS: [&str; 2] = ["email", "emailaddress"];
const NAMES: [&str; 5] = ["name", "fullname", "student", "studentname", "learner"];
const GIVEN_NAMES: [&str; 2] = ["firstname", "givenname"];
const FAMILY_NAMES: [&str; 3] = ["lastname", "familyname", "surname"];
const TIMES: [&str; 2] = ["submitted", "lastmodifiedsubmission"];
/// Moodle's worksheet has at least an identifier, a status, and five columns from the grade on.
const LEAST_MOODLE_COLUMNS: usize = 7;
const LONGEST_PREFIX_OF_AN_ID: usize = 4;

pub struct Roster {
    pub sheet: Sheet,
    pub host: Option<Host>,
    pub seats: Vec<Seat>,
}

pub struct Seat {
    pub learner: Learner,
    /// Where it is in the sheet's rows.
    pub row: usize,
    /// When they handed in, as it is written.
    pub submitted: Option<String>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Roster> {
        let read = || {
            let is_table =
                |it: &Sheet| is_moodles(it) || it.column(&[&IDS[..], &EMAILS].concat()).is_some();
            Roster::new(Sheet::read(path, is_table, "a column `id` or `email`")?)
        };
        read().with_context(|| format!("cannot read the roster {}", path.display()))
    }

    fn new(sheet: Sheet) -> Result<Roster> {
        let is_canvas = sheet.column(&["sisloginid"]).is_some() && sheet.column(&["id"]).is_some();
        let host = is_moodles(&sheet)
            .then_some(Host::Moodle)
            .or(is_canvas.then_some(Host::Canvas));
        let mut seats = Vec::<Seat>::new();
        for (at, row) in sheet.rows.iter().enumerate() {
            let learner = match host {
                Some(Host::Moodle) => participant(&sheet, row),
                _ => listed(&sheet, row),
            };
            let learner = learner.with_context(|| format!("line {}", row.line))?;
            // Canvas has rows such as "Points Possible".
            if host == Some(Host::Canvas) && row.cell(sheet.column(&["id"])).is_empty() {
                continue;
            }
            ensure!(!learner.id.is_empty(), "line {} has no id", row.line);
            match seats.iter().find(|seat| seat.learner.has_id(&learner.id)) {
                Some(twin) if twin.learner == learner => continue,
                Some(twin) => bail!("line {} has the id of {}", row.line, twin.learner.label()),
                None => {}
            }
            let is_a_row =
                |line: &str| line.matches([',', ';', '\t']).count() + 1 >= sheet.header.len();
            let mut taken_in = row.cells.iter().flat_map(|cell| cell.lines().skip(1));
            ensure!(
                host == Some(Host::Moodle) || !taken_in.any(is_a_row),
                "line {} has other rows inside a cell. Is a quote left open?",
                row.line
            );
            let submitted = row.cell(sheet.column(&TIMES));
            seats.push(Seat {
                learner,
                row: at,
                submitted: (!["", "-"].contains(&submitted)).then(|| submitted.to_owned()),
            });
        }
        ensure!(!seats.is_empty(), "it lists nobody");
        Ok(Roster { sheet, host, seats })
    }

    /// The seat of the one who handed this in, if that is sure.
    pub fn seat_of(&self, Sender { id, name, host }: &Sender) -> Option<usize> {
        let learners = || self.seats.iter().map(|seat| &seat.learner);
        let by_name = || learner::find_named(learners(), name).ok().flatten();
        match host {
            None => learner::find(learners(), id).ok().flatten(),
            host if *host == self.host => learners().position(|it| it.has_id(id)),
            // One system's numbers mean nothing to another, unless the name bears them out.
            Some(Host::Moodle) => by_name(),
            Some(Host::Canvas) => {
                let has_word = |it: &Learner| {
                    fold(&it.name)
                        .split([' ', ','])
                        .any(|word| word.len() > 2 && name.contains(word))
                };
                let by_id =
                    learners().position(|it| it.has_id(id) && (it.name == it.id || has_word(it)));
                by_id.or_else(by_name)
            }
        }
    }
}

fn listed(sheet: &Sheet, row: &Row) -> Result<Learner> {
    let cell = |titles: &[&str]| row.label(sheet.column(titles));
    let ids = IDS.iter().chain(&EMAILS).map(|title| cell(&[title]));
    let ids = ids.collect::<Result<Vec<_>>>()?;
    let id = ids.iter().find(|id| !id.is_empty()).unwrap_or(&"");
    let parts = format!("{} {}", cell(&GIVEN_NAMES)?, cell(&FAMILY_NAMES)?);
    let names = [cell(&NAMES)?, parts.trim(), id];
    let mut learner = Learner::new(id, names.iter().find(|it| !it.is_empty()).unwrap_or(id));
    ids.iter().for_each(|id| learner.add_alias(id));
    Ok(learner)
}

/// "Participant 12", in any language.
fn participant_number(row: &Row) -> Option<&str> {
    let cell = row.cell(Some(0));
    let word = cell.trim_end_matches(|it: char| it.is_ascii_digit());
    Some(&cell[word.len()..]).filter(|number| !number.is_empty() && !word.is_empty())
}

/// The headers may be in any language, so the columns are known by what they hold.
fn participant(sheet: &Sheet, row: &Row) -> Result<Learner> {
    let id = participant_number(row).unwrap_or_default();
    let is_blind = sheet.column(&["identifier"]).is_some() && sheet.column(&NAMES).is_none();
    let name = row.label(Some(usize::from(!is_blind)))?;
    let mut learner = Learner {
        is_numbered_by_moodle: true,
        ..Learner::new(id, name)
    };
    let is_email =
        |cell: &&String| cell.contains('@') && !cell.trim().contains(char::is_whitespace);
    let email = row.cells.iter().skip(2).find(is_email);
    learner.add_alias(email.map_or("", |it| it.trim()));
    learner.add_alias(row.cell(sheet.column(&["idnumber", "username"])));
    Ok(learner)
}

fn is_moodles(sheet: &Sheet) -> bool {
    // Its word for a participant tells it from a list of ids such as `s123`.
    let word = |row: &Row| {
        Some(
            row.cell(Some(0))
                .strip_suffix(participant_number(row)?)?
                .to_owned(),
        )
    };
    let first = sheet
        .rows
        .first()
        .and_then(word)
        .filter(|it| it.len() > LONGEST_PREFIX_OF_AN_ID);
    sheet.header.len() >= LEAST_MOODLE_COLUMNS
        && sheet.header.iter().all(|title| !title.trim().is_empty())
        && first.is_some()
        && sheet.rows.iter().all(|row| word(row) == first)
        && moodle_maximum(sheet).is_some()
}

/// The column "Maximum Grade", which follows the grade's. It is the last with one number throughout.
pub fn moodle_maximum(sheet: &Sheet) -> Option<usize> {
    let first = sheet.rows.first()?;
    let is_constant = |&at: &usize| {
        let cell = first.cell(Some(at));
        sheet::number(cell).is_some_and(|most| most > 0.0)
            && sheet.rows.iter().all(|row| row.cell(Some(at)) == cell)
    };
    // Three columns always follow it.
    (2..sheet.header.len().saturating_sub(3)).rfind(is_constant)
}
