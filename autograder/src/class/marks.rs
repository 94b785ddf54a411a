//! `marks.csv`: what a person adds to the grader's marks. It is written once, and then only read.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::learner::{self, Learner};
use super::members::Member;
use super::sheet::{self, Row, Sheet};
use crate::{cache, course};

pub const USUAL_NAME: &str = "marks.csv";
const HEADER: [&str; 6] = ["id", "name", "writeup", "override", "submitted", "comment"];
/// Without it, Excel spoils accents.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    pub writeup: Option<f64>,
    /// The final score, whatever else there is.
    pub overriding: Option<f64>,
    pub submitted: Option<Timestamp>,
    pub comment: String,
}

pub fn start(path: &Path, members: &[Member]) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    let row = |it: &Member| [&it.learner.id, &it.learner.name, "", "", "", ""].map(sheet::text);
    let rows = [HEADER.map(str::to_owned)]
        .into_iter()
        .chain(members.iter().map(row));
    cache::write_whole(
        path,
        [BYTE_ORDER_MARK.as_bytes(), &sheet::csv(rows)?].concat(),
    )
}

pub struct Reader<'a> {
    pub members: &'a [Member],
    pub most_writeup: Option<f64>,
    pub zone: Option<TimeZone>,
}

impl Reader<'_> {
    /// One for each member. A column that is filled in and not read goes to `warnings`.
    pub fn read(&self, path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Marks>> {
        let mut all = vec![Marks::default(); self.members.len()];
        if !path.exists() {
            return Ok(all);
        }
        let mut read = || {
            let is_table =
                |it: &Sheet| it.column(&["id"]).is_some() && it.column(&HEADER[2..]).is_some();
            let wanted = "`id` and one of `writeup`, `override`, `submitted` and `comment`";
            let sheet = Sheet::read(path, is_table, wanted)?;
            for row in &sheet.rows {
                (self.enter(&sheet, row, &mut all))
                    .with_context(|| format!("line {}", row.line))?;
            }
            let known = HEADER.map(|title| sheet.column(&[title]));
            for at in (0..sheet.header.len())
                .map(Some)
                .filter(|it| !known.contains(it))
            {
                if sheet.rows.iter().any(|row| !row.cell(at).is_empty()) {
                    let (title, path) = (&sheet.header[at.unwrap_or_default()], path.display());
                    warnings.push(format!("The column `{title}` of {path} is not read."));
                }
            }
            anyhow::Ok(())
        };
        read().with_context(|| format!("cannot use {}", path.display()))?;
        Ok(all)
    }

    fn enter(&self, sheet: &Sheet, row: &Row, all: &mut [Marks]) -> Result<()> {
        // A quote that is never closed takes in the rows below.
        let taken_in = row.cells.iter().flat_map(|cell| cell.lines().skip(1));
        for (first, _) in taken_in.filter_map(|line| line.split_once([',', ';', '\t'])) {
            let is_an_id = self.learners().any(|it| it.has_id(first));
            ensure!(
                !is_an_id,
                "a cell holds the row of {first}. Is a quote left open?"
            );
        }
        let marks = self.parse(sheet, row)?;
        if marks == Marks::default() {
            return Ok(());
        }
        let [id, name] = ["id", "name"].map(|title| row.label(sheet.column(&[title])));
        let at = self.whose(id?, name?)?;
        ensure!(
            all[at] == Marks::default() || all[at] == marks,
            "{} has other marks on an earlier line",
            self.members[at].learner.label()
        );
        all[at] = marks;
        Ok(())
    }

    fn learners(&self) -> impl Iterator<Item = &Learner> + Clone {
        self.members.iter().map(|it| &it.learner)
    }

    /// The file may be from before the roster, when the same id was another's.
    fn whose(&self, id: &str, name: &str) -> Result<usize> {
        let sent_it = |it: &Member| {
            it.sender
                .as_ref()
                .is_some_and(|it| it.id == id && it.name == name)
        };
        if let Some(at) = self.members.iter().position(sent_it) {
            return Ok(at);
        }
        let at = learner::find(self.learners(), id)?;
        let at = at.with_context(|| format!("`{id}` is nobody in this class"))?;
        let found = &self.members[at].learner;
        if !found.has_name(name) && self.learners().any(|other| other.has_name(name)) {
            bail!("it names {name}, but has the id of {}", found.label());
        }
        Ok(at)
    }

    fn parse(&self, sheet: &Sheet, row: &Row) -> Result<Marks> {
        let cell = |title| Some(row.cell(sheet.column(&[title]))).filter(|it| !it.is_empty());
        let number = |title| {
            let parse = |cell| {
                let number = sheet::number(cell).filter(|it| *it >= 0.0);
                number.with_context(|| format!("{title} is `{cell}`, and must be a number from 0"))
            };
            cell(title).map(parse).transpose()
        };
        let writeup = number("writeup")?;
        if let (Some(given), Some(most)) = (writeup, self.most_writeup) {
            ensure!(
                given <= most,
                "writeup is {given}, and the course gives at most {most}"
            );
        }
        let submitted = cell("submitted").map(|it| course::moment(it, self.zone.as_ref()));
        Ok(Marks {
            writeup,
            overriding: number("override")?,
            submitted: submitted.transpose()?.map(|it| it.timestamp()),
            comment: cell("comment").unwrap_or_default().to_owned(),
        })
    }
}
