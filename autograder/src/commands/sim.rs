use anyhow::Result;
use serde_json::json;

use super::{grade, show, show_json, width};
use crate::cache;
use crate::lab::Lab;
use crate::sim::{self, Results, SimArgs};

pub fn run(args: &SimArgs) -> Result<u8> {
    let results = simulate(args);
    if let (Err(error), true) = (&results, args.json) {
        show_json(&json!({ "lab": args.id, "error": format!("{error:#}"), "runs": [] }))?;
    }
    let results = results?;
    match args.json {
        true => show_json(&results)?,
        false => show(sim::table(&results, width()))?,
    }
    if results.runs.is_empty() {
        return Ok(results.exit_code());
    }
    if let Some(path) = &args.plot {
        let usual = || format!("{}-gem5.svg", results.lab).into();
        let path = path.clone().unwrap_or_else(usual);
        cache::write(&path, &sim::plot(&results)?)?;
        eprintln!("Wrote {}", path.display());
    }
    if let Some(dir) = &args.out {
        eprintln!("Wrote a folder for each run in {}", dir.display());
    }
    Ok(results.exit_code())
}

fn simulate(args: &SimArgs) -> Result<Results> {
    let lab = Lab::find(&args.id)?;
    let files = grade::submission(&lab, &args.origin)?;
    sim::sweep(&lab, &files, &grade::earlier(&lab, &args.origin)?, args)
}
