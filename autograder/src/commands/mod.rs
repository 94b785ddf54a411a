//! One module for each command. Each returns its exit status.

mod audit;
mod bench;
mod doctor;
mod exec;
mod grade;
mod hint;
mod init;
mod list;
mod litmus;
mod race;
mod replay;
mod serve;
mod sim;
mod watch;

use std::io::{ErrorKind, Write};

use anyhow::Result;
use serde::Serialize;

use crate::cli::Command;

pub fn run(command: Command) -> Result<u8> {
    match command {
        Command::Init { dir } => init::run(&dir),
        Command::List { json } => list::run(json),
        Command::Grade(args) => grade::run(&args),
        Command::Watch { id, from } => watch::run(id.as_deref(), from),
        Command::Hint { id, step } => hint::run(&id, step),
        Command::Replay(args) => replay::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Race(args) => race::run(&args),
        Command::Sim(args) => sim::run(&args),
        Command::Litmus(args) => litmus::run(&args),
        Command::Audit {
            id,
            only,
            sim,
            json,
        } => audit::run(id.as_deref(), &only, sim, json),
        Command::Serve(args) => serve::run(&args),
        Command::Exec { command } => exec::run(&command),
        Command::Doctor { prepare: false } => doctor::run(),
        Command::Doctor { prepare: true } => doctor::prepare(),
    }
}

/// Prints a line or more, in colour only on a terminal. A reader that has gone, as `head` does, is no error.
fn show(text: impl AsRef<str>) -> Result<()> {
    match writeln!(
        anstream::stdout(),
        "{}",
        text.as_ref().trim_end_matches('\n')
    ) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn show_json(value: &impl Serialize) -> Result<()> {
    show(serde_json::to_string_pretty(value)?)
}

fn width() -> usize {
    console::Term::stdout()
        .size_checked()
        .map_or(100, |(_, columns)| usize::from(columns).clamp(80, 160))
}

/// A word as a shell would need it.
fn quoted(path: &std::path::Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}
