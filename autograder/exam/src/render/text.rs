//! A sheet as plain text.

use textwrap::Options;
use textwrap::core::display_width;

use super::{PART_NAMES, THREAD_NAMES};
use crate::words::joined;
use crate::{Bar, Block, Part, Sheet};

/// Fixed, so that a paper is the same in any terminal. Three threads side by side need this much.
const WIDTH: usize = 90;
const MARGIN: &str = "      ";
/// From one time of a history to the next.
const TICK: usize = 7;

impl Sheet {
    pub fn text(&self) -> String {
        let title = if self.is_key {
            "Corelab exam: KEY"
        } else {
            "Corelab exam"
        };
        let mut paragraphs = vec![format!(
            "{title}    Version {}    {} marks",
            self.code, self.marks
        )];
        if !self.is_key {
            paragraphs.push(format!("Name: {}", "_".repeat(50)));
        }
        for (number, question) in (1..).zip(&self.questions) {
            let heading = format!("{number}. {} [{} marks]", question.title, question.marks);
            paragraphs.push(format!("\n{heading}\n{}", "─".repeat(WIDTH)));
            paragraphs.extend(question.setting.iter().map(|it| block(it, "")));
            for (name, it) in PART_NAMES.iter().zip(&question.parts) {
                paragraphs.extend(part(name, it));
            }
        }
        let text = paragraphs.join("\n\n");
        joined(text.lines().map(str::trim_end), "\n") + "\n"
    }
}

fn part(name: &str, part: &Part) -> Vec<String> {
    let lead = format!("{:1$}", format!("({name})"), MARGIN.len());
    let mut paragraphs = vec![wrap(&format!("{} [{}]", part.prompt, part.marks), &lead)];
    paragraphs.extend(part.figure.iter().map(|it| block(it, MARGIN)));
    match &part.answer {
        None => paragraphs.push(block(&part.room, MARGIN)),
        Some(answer) => {
            let mut lines = vec![wrap(&format!("Answer: {}", answer.verdict), MARGIN)];
            lines.extend(answer.explanation.iter().map(|it| block(it, MARGIN)));
            lines.push(wrap(&format!("Marking: {}", answer.marking), MARGIN));
            paragraphs.push(lines.join("\n"));
        }
    }
    paragraphs
}

/// With `lead` before the first line, and as much space before the others.
fn wrap(text: &str, lead: &str) -> String {
    let indent = " ".repeat(display_width(lead));
    let options = Options::new(WIDTH)
        .initial_indent(lead)
        .subsequent_indent(&indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options)
}

fn block(block: &Block, margin: &str) -> String {
    match block {
        Block::Text { text } => wrap(text, margin),
        Block::List { items } => joined(
            items
                .iter()
                .map(|item| wrap(item, &format!("{margin}  • "))),
            "\n",
        ),
        Block::Threads { threads } => {
            let mut rows = vec![Vec::from_iter(
                (0..threads.len()).map(|it| format!("P{it}")),
            )];
            for index in 0..threads.iter().map(Vec::len).max().unwrap_or(0) {
                rows.push(
                    threads
                        .iter()
                        .map(|it| it.get(index).cloned().unwrap_or_default())
                        .collect(),
                );
            }
            columns(&rows, " │ ")
        }
        Block::Table { head, rows } => columns(&[std::slice::from_ref(head), rows].concat(), " │ "),
        Block::Drawing { text } => text.clone(),
        Block::History { threads, end } => history(threads, *end),
        Block::Lines { count } => "\n".repeat(count.saturating_sub(1)),
    }
}

fn columns(rows: &[Vec<String>], between: &str) -> String {
    let width = |column: usize| {
        rows.iter()
            .map(|row| display_width(&row[column]))
            .max()
            .unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        joined(
            row.iter()
                .enumerate()
                .map(|(column, cell)| format!("{cell:0$}", width(column))),
            between,
        )
    };
    joined(rows.iter().map(line), "\n")
}

fn history(threads: &[Vec<Bar>], end: usize) -> String {
    let column = |time: usize| MARGIN.len() + TICK * (time - 1);
    let put = |line: &mut String, time: usize, text: &str| {
        *line = format!("{line:0$}{text}", column(time))
    };
    let mut lines = Vec::new();
    for (name, calls) in THREAD_NAMES.iter().zip(threads) {
        let (mut labels, mut bars) = (String::new(), format!("   {name}"));
        for Bar { label, start, end } in calls {
            put(&mut labels, *start, label);
            put(
                &mut bars,
                *start,
                &format!("├{}┤", "─".repeat(TICK * (end - start) - 1)),
            );
        }
        lines.extend([labels, bars]);
    }
    let mut axis = "time".to_owned();
    (1..=end).for_each(|time| put(&mut axis, time, &time.to_string()));
    lines.push(axis);
    lines.join("\n")
}
