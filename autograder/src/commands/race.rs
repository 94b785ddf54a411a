use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{grade, show, show_json, width};
use crate::assets;
use crate::cli::Origin;
use crate::lab::Lab;
use crate::progress::Progress;
use crate::race::{self, Entrant, RaceArgs, Results};

pub fn run(args: &RaceArgs) -> Result<u8> {
    let results = measure(args);
    if let (Err(error), true) = (&results, args.json) {
        show_json(&json!({ "error": format!("{error:#}"), "mixes": [] }))?;
    }
    let results = results?;
    match args.json {
        true => show_json(&results)?,
        false => show(race::table(&results, width()))?,
    }
    if let Some(path) = &args.trace
        && results.mixes.iter().any(|mix| mix.summary.is_some())
    {
        File::create(path)
            .and_then(|file| race::write_trace(&results, &mut BufWriter::new(file)))
            .with_context(|| format!("cannot write {}", path.display()))?;
        eprintln!(
            "Wrote {}. Open it at https://ui.perfetto.dev",
            path.display()
        );
    }
    Ok(u8::from(results.has_failed()))
}

fn measure(args: &RaceArgs) -> Result<Results> {
    // Whatever can be refused is refused before anything is read or built.
    args.load()?;
    let needs_balance = race::needs_balance(&args.plans()?);
    if let Some(path) = &args.trace {
        let folder = path.parent().filter(|it| *it != Path::new(""));
        ensure!(
            folder.is_none_or(Path::is_dir) && !path.is_dir(),
            "cannot write {}: --trace wants a file, in a folder that exists",
            path.display()
        );
    }
    let lab = Lab::find(if needs_balance || args.simulate {
        "balance"
    } else {
        "policies"
    })?;
    // The simulator needs seats that say what they do, so the reference lends them to `policies`.
    let wants_seats = args.simulate && !needs_balance;
    let origin = match wants_seats && assets::has_solutions() {
        false => args.origin.clone(),
        true => Origin {
            from: None,
            reference: true,
        },
    };
    let files = grade::submission(&lab, &origin)?;
    if wants_seats && files == lab.starter()? {
        assets::need_solutions(
            "the simulator runs on the seats of your own `balance`, which you have not begun. Until then, leave out `--simulate`",
        )?;
    }
    let entrant = Entrant {
        files,
        earlier: grade::earlier(&lab, &args.origin)?,
        reference: origin.reference,
        lab,
    };
    race::race(args, &entrant, &Progress::new())
}
