//! CSV as spreadsheets save it, and CSV that is safe to open in one.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MOST_BYTES: u64 = 20 << 20;
const SEPARATORS: [u8; 4] = *b",;\t|";
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

#[derive(Clone)]
pub struct Sheet {
    pub header: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    pub line: u64,
    /// As many as the header has.
    pub cells: Vec<String>,
}

impl Sheet {
    /// `is_table` is asked of each row in turn as the header, so a title may stand above it.
    /// `wanted` completes "it has no header with".
    pub fn read(path: &Path, is_table: impl Fn(&Sheet) -> bool, wanted: &str) -> Result<Sheet> {
        ensure!(
            path.metadata()?.len() <= MOST_BYTES,
            "it is over {} MiB, which is the limit",
            MOST_BYTES >> 20
        );
        let bytes = fs::read(path)?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(
            !is_malformed && !text.contains('\0'),
            "it is not UTF-8 text. In Excel, save it as \"CSV UTF-8\""
        );
        let tables = (SEPARATORS.iter().rev()).filter_map(|&it| table(split(&text, it), &is_table));
        let widest = tables.max_by_key(|sheet| sheet.header.len());
        let mut sheet = widest.with_context(|| format!("it has no header with {wanted}"))?;
        let (header, width) = (&sheet.header, sheet.header.len());
        sheet.rows.retain(|row| row.cells != *header);
        for Row { line, cells } in &mut sheet.rows {
            ensure!(
                cells.iter().skip(width).all(|cell| cell.trim().is_empty()),
                "line {line} has more cells than the header. Put quotes around a cell that holds the separator"
            );
            cells.resize(width, String::new());
        }
        Ok(sheet)
    }

    /// The first of `titles` that is there. They are in lower case, with only letters and digits.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        let plain = |title: &String| {
            title
                .to_lowercase()
                .replace(|it: char| !it.is_alphanumeric(), "")
        };
        (titles.iter()).find_map(|title| self.header.iter().position(|it| plain(it) == *title))
    }
}

fn split(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let rows = records.map(|record| Row {
        line: record.position().map_or(0, csv::Position::line),
        cells: record.iter().map(str::to_owned).collect(),
    });
    rows.filter(|row| {
        row.cells
            .iter()
            .any(|cell| cell.contains(char::is_alphanumeric))
    })
    .collect()
}

fn table(rows: Vec<Row>, is_table: impl Fn(&Sheet) -> bool) -> Option<Sheet> {
    const MOST_TITLE_ROWS: usize = 20;
    let from = |at: usize| Sheet {
        header: rows[at].cells.clone(),
        rows: rows[at + 1..].to_vec(),
    };
    (0..rows.len().min(MOST_TITLE_ROWS))
        .map(from)
        .find(is_table)
}

impl Row {
    /// Without the spaces around it, and without the mark that [`text`] adds.
    pub fn cell(&self, column: Option<usize>) -> &str {
        let cell = column
            .and_then(|at| self.cells.get(at))
            .map_or("", |it| it.trim());
        let marked = cell
            .strip_prefix('\'')
            .filter(|it| it.starts_with(FORMULA_STARTS));
        marked.unwrap_or(cell)
    }

    /// An id or a name. A quote that is never closed would take in the rows below, unseen.
    pub fn label(&self, column: Option<usize>) -> Result<&str> {
        let cell = self.cell(column);
        ensure!(
            !cell.contains(['\n', '\r']),
            "a cell has several lines. Is a quote left open?"
        );
        // Some tools save a column of ids as numbers.
        let whole = cell
            .strip_suffix(".0")
            .filter(|it| it.bytes().all(|it| it.is_ascii_digit()));
        Ok(whole.unwrap_or(cell))
    }
}

/// With a point or a comma for its decimals.
pub fn number(cell: &str) -> Option<f64> {
    let number = cell.trim().replace(',', ".").parse::<f64>().ok();
    number.filter(|it| it.is_finite())
}

/// To two places at most.
pub fn marks(number: f64) -> String {
    // Adding zero turns a negative zero into a plain one.
    ((number * 100.0).round() / 100.0 + 0.0).to_string()
}

/// A cell that a spreadsheet will not take for a formula.
pub fn text(cell: &str) -> String {
    match cell.trim_start_matches(' ').starts_with(FORMULA_STARTS) && cell != "-" {
        true => format!("'{cell}"),
        false => cell.to_owned(),
    }
}

pub fn csv<R: IntoIterator<Item: AsRef<[u8]>>>(
    rows: impl IntoIterator<Item = R>,
) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter()
        .try_for_each(|row| writer.write_record(row))?;
    Ok(writer.into_inner()?)
}
