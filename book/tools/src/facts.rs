//! Recorded results: `{{#fact}}` and `{{#recorded}}`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use crate::Project;
use crate::html::escape;

#[derive(Deserialize)]
struct Run {
    command: String,
    date: String,
    machine: Machine,
    #[serde(default)]
    facts: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct Machine {
    cpu: String,
    cores: u32,
    hypervisor: String,
    system: String,
    rustc: String,
}

fn load(project: &Project, experiment: &str) -> Result<Run> {
    let path = format!("book/results/{experiment}.json");
    serde_json::from_str(&project.read(&path)?).with_context(|| format!("cannot use {path}"))
}

/// Replaces each `{{#fact}}` in a line. Any other directive left there is a mistake.
pub fn fill_in(project: &Project, line: &str) -> Result<String> {
    let mut filled = String::new();
    let mut rest = line;
    while let Some((before, after)) = rest.split_once("{{#") {
        if let Some(before) = before.strip_suffix('\\') {
            filled += &format!("{before}{{{{#");
            rest = after;
            continue;
        }
        let (inside, after) = after
            .split_once("}}")
            .context("a directive must end with }} on the line where it starts")?;
        filled += before;
        filled += &match inside.split_whitespace().collect::<Vec<_>>()[..] {
            ["fact", experiment, key] => fact(project, experiment, key)?,
            ["fact", ..] => bail!("write {{{{#fact EXPERIMENT KEY}}}}"),
            _ => bail!("{{{{#{inside}}}}} is not a fact, the one directive that can share a line"),
        };
        rest = after;
    }
    Ok(filled + rest)
}

fn fact(project: &Project, experiment: &str, key: &str) -> Result<String> {
    let facts = load(project, experiment)?.facts;
    match facts.get(key) {
        Some(Value::String(text)) => Ok(text.clone()),
        Some(Value::Number(number)) => Ok(number.to_string()),
        Some(_) => bail!("the fact {key} of {experiment} is neither text nor a number"),
        None => {
            let known: Vec<String> = facts.into_keys().collect();
            bail!(
                "{experiment} has no fact {key}. It has: {}",
                known.join(", ")
            )
        }
    }
}

/// The small print. A slide has no room for the command.
pub fn recorded(project: &Project, experiment: &str, with_command: bool) -> Result<String> {
    let run = load(project, experiment)?;
    let Machine {
        cpu,
        cores,
        hypervisor,
        system,
        rustc,
    } = run.machine;
    let kind = if hypervisor == "none" { "" } else { "virtual " };
    let plural = if cores == 1 { "" } else { "s" };
    let host = format!("{cpu}, {cores} {kind}core{plural}, {system}");
    // A simulation's counts do not depend on the machine that ran it.
    let place = match run.facts.get("simulator").and_then(Value::as_str) {
        Some(simulator) => format!("simulated in {simulator}"),
        None => host,
    };
    let mut text = escape(&format!("Recorded on {}: {place}, Rust {rustc}.", run.date));
    if with_command {
        text += &format!(
            r#" Repeat it with <code title="{}">make record ONLY={}</code>."#,
            escape(&run.command),
            escape(experiment)
        );
    }
    Ok(format!(r#"<p class="recorded">{text}</p>"#))
}
