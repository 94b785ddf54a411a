//! Sets an exam paper from a seed, or gives its key.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use corelab_exam::{Exam, Kind};

use super::{quoted, show, show_json};

/// A candidate who has this command could try every seed below this one.
const SMALLEST_SAFE_SEED: u64 = 1 << 40;

#[derive(Args)]
#[command(after_help = "Whoever has the seed has the key. Exit status: 0 written, 2 refused.")]
pub struct ExamArgs {
    /// The same seed gives the same paper [default: a random one, which is told on stderr]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give the key: the questions with their answers and marks
    #[arg(long, requires = "seed")]
    key: bool,
    /// Set only these, in this order: mesi, litmus, trace or linearizability
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    only: Vec<Kind>,
    /// How many questions, taking the kinds in turn [default: one of each]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=40))]
    questions: Option<u8>,
    /// Write a page that stands alone and is made for printing, in place of the text
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print JSON in place of the text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &ExamArgs) -> Result<u8> {
    let seed = match args.seed {
        Some(seed) => seed,
        None => getrandom::u64().map_err(|error| anyhow!("no random numbers: {error}"))?,
    };
    let kinds = if args.only.is_empty() {
        &Kind::ALL[..]
    } else {
        &args.only
    };
    let exam = Exam::new(seed, kinds, args.questions.map_or(kinds.len(), usize::from));
    let sheet = if args.key { exam.key() } else { exam.paper() };

    if args.seed.is_none() {
        eprintln!(
            "Version {} has the seed {seed}. Keep it secret. For the key, add --seed {seed} --key to this command.",
            sheet.code
        );
    } else if seed < SMALLEST_SAFE_SEED && !args.key {
        eprintln!(
            "A seed this small can be found by trying each in turn. For a real exam, leave out --seed."
        );
    }
    if let Some(path) = &args.html {
        fs::write(path, sheet.html()).with_context(|| format!("cannot write {}", quoted(path)))?;
        let what = if args.key { "key" } else { "paper" };
        eprintln!(
            "Wrote the {what} of version {} to {}.",
            sheet.code,
            quoted(path)
        );
    }
    if args.json {
        show_json(&sheet)?;
    } else if args.html.is_none() {
        show(sheet.text())?;
    }
    Ok(0)
}
