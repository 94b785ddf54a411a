//! `marks.csv`: what a person adds to the grader's marks. It is written once, and then only read.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::learner::{self, Learner};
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

pub struct Bounds<'a> {
    pub writeup: Option<f64>,
    pub zone: Option<&'a TimeZone>,
}

pub fn start(path: &Path, learners: &[&Learner]) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    let row = |it: &&Learner| [&it.id, &it.name, "", "", "", ""].map(sheet::text);
    let rows = [HEADER.map(str::to_owned)]
        .into_iter()
        .chain(learners.iter().map(row));
    cache::write_whole(
        path,
        [BYTE_ORDER_MARK.as_bytes(), &sheet::csv(rows)?].concat(),
    )
}

/// One for each learner.
pub fn read(path: &Path, learners: &[&Learner], bounds: &Bounds) -> Result<Vec<Marks>> {
    let mut all = vec![Marks::default(); learners.len()];
    if !path.exists() {
        return Ok(all);
    }
    let mut read = || {
        let has_marks = |it: &Sheet| it.column(&HEADER[2..]).is_some();
        let is_table = |it: &Sheet| it.column(&["id"]).is_some() && has_marks(it);
        let wanted = "`id` and one of `writeup`, `override`, `submitted` and `comment`";
        let sheet = Sheet::read(path, is_table, wanted)?;
        for row in &sheet.rows {
            let enter = |all: &mut [Marks]| {
                let marks = parse(&sheet, row, bounds)?;
                let id = row.one_line(sheet.column(&["id"]))?;
                row.one_line(sheet.column(&["name"]))?;
                if marks == Marks::default() {
                    return Ok(());
                }
                let at = learner::find(learners.iter().copied(), id)?;
                let at = at.with_context(|| format!("`{id}` is nobody in this class"))?;
                ensure!(
                    all[at] == Marks::default() || all[at] == marks,
                    "{} has other marks on an earlier line",
                    learners[at].label()
                );
                all[at] = marks;
                Ok(())
            };
            enter(&mut all).with_context(|| format!("line {}", row.line))?;
        }
        anyhow::Ok(())
    };
    read().with_context(|| format!("cannot use {}", path.display()))?;
    Ok(all)
}

fn parse(sheet: &Sheet, row: &Row, bounds: &Bounds) -> Result<Marks> {
    let cell = |title| Some(row.cell(sheet.column(&[title]))).filter(|it| !it.is_empty());
    let number = |title| {
        let parse = |cell| {
            let number = sheet::number(cell).filter(|it| *it >= 0.0);
            number.with_context(|| format!("{title} is `{cell}`, and must be a number from 0"))
        };
        cell(title).map(parse).transpose()
    };
    let writeup = number("writeup")?;
    if let (Some(given), Some(most)) = (writeup, bounds.writeup) {
        ensure!(
            given <= most,
            "writeup is {given}, and the course gives at most {most}"
        );
    }
    let submitted = cell("submitted").map(|it| course::moment(it, bounds.zone));
    Ok(Marks {
        writeup,
        overriding: number("override")?,
        submitted: submitted.transpose()?.map(|it| it.timestamp()),
        comment: cell("comment").unwrap_or_default().to_owned(),
    })
}
