use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use corelab_protocol::Effort;
use corelab_report::{Report, Status};
use corelab_rules::Files;

use super::{quoted, show, show_json, width};
use crate::cli::{DEFAULT_SEED, GradeArgs, Origin};
use crate::grader::{self, Earlier, Grader, Options};
use crate::hosts::{classroom50, summary};
use crate::lab::Lab;
use crate::progress::Progress;
use crate::workspace::{self, Memory};
use crate::{cache, submission};

pub fn run(args: &GradeArgs) -> Result<u8> {
    let options = Options {
        seed: args.seed,
        advise: args.advise,
        speed: args.speed,
        sim: args.sim,
        ..usual(if args.quick {
            Effort::Quick
        } else {
            Effort::Full
        })
    };
    let heading = args.classroom50.as_ref().map(|_| classroom50::heading());
    let heading = heading.transpose()?;
    let find = || {
        let mut lab = Lab::find(&args.id)?;
        (args.steps.iter()).try_for_each(|steps| lab.keep_steps(steps))?;
        anyhow::Ok(lab)
    };
    let report = find().and_then(|lab| grade(&lab, &args.origin, options.clone()));
    if let Err(error) = &report {
        let total = |lab: Lab| {
            grader::tasks(&lab, &options)
                .iter()
                .map(|task| task.points)
                .sum()
        };
        let ungraded = grader::ungraded(&args.id, find().map_or(0, total), error);
        args.json.then(|| show_json(&ungraded)).transpose()?;
        (args.summary.iter()).try_for_each(|path| add_summary(&ungraded, path))?;
    }
    let report = report?;
    match args.json {
        true => show_json(&report)?,
        false => show(corelab_report::terminal(&report, width()))?,
    }
    args.html
        .iter()
        .try_for_each(|path| write_page(&report, path))?;
    (args.summary.iter()).try_for_each(|path| add_summary(&report, path))?;
    if let Some((path, heading)) = args.classroom50.as_ref().zip(heading) {
        cache::write(
            path,
            &format!("{:#}\n", classroom50::result(heading, &report)),
        )?;
    }
    Ok(report.exit_code())
}

/// A job's earlier steps may have written to it.
fn add_summary(report: &Report, path: &Path) -> Result<()> {
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|mut file| writeln!(file, "{}", summary::markdown(report)))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The options of a grade with no other flag.
pub fn usual(effort: Effort) -> Options {
    Options {
        effort,
        seed: DEFAULT_SEED,
        advise: false,
        speed: false,
        sim: false,
        repeat: String::new(),
    }
}

pub fn submission(lab: &Lab, origin: &Origin) -> Result<Files> {
    match &origin.from {
        _ if origin.reference => {
            crate::assets::need_solutions("leave out `--reference`, to run your own code")?;
            Ok(lab.reference())
        }
        Some(path) => submission::read_any(lab, path),
        None => submission::read(lab, &workspace::holding(lab)?),
    }
}

/// The labs that `lab` needs, from the same place as its own source.
pub fn earlier(lab: &Lab, origin: &Origin) -> Result<Earlier> {
    if origin.reference {
        return Earlier::references(lab);
    }
    let mut earlier = Earlier {
        flags: origin_flag(origin),
        ..Earlier::default()
    };
    for needed in lab.all_needs()? {
        let path = (origin.from.clone()).map_or_else(|| workspace::holding(lab), Ok)?;
        match submission::read(&needed, &path) {
            Err(error) if error.is::<submission::Missing>() || is_lone_file(&path) => {}
            read => {
                _ = earlier
                    .labs
                    .insert(needed.id, read.map_err(|error| format!("{error:#}")))
            }
        }
    }
    Ok(earlier)
}

fn is_lone_file(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("rs"))
}

fn origin_flag(origin: &Origin) -> String {
    match &origin.from {
        _ if origin.reference => " --reference".to_owned(),
        Some(path) => format!(" --from {}", quoted(path)),
        None => String::new(),
    }
}

pub fn grade(lab: &Lab, origin: &Origin, mut options: Options) -> Result<Report> {
    let files = submission(lab, origin)?;
    options.repeat = options.command(lab, &origin_flag(origin));
    let progress = Progress::new();
    let earlier = earlier(lab, origin)?;
    let report = Grader::new(&progress)?.grade(lab, &files, &earlier, &options, &progress)?;
    // For `hint` and `replay`. A grade that stopped at a typo would tell them nothing, and a folder
    // that cannot be written is no reason to spoil this one.
    if report
        .checks
        .iter()
        .any(|check| check.step.is_some() && check.status != Status::Skipped)
    {
        _ = Memory::here().and_then(|memory| memory.remember_grade(&report));
    }
    Ok(report)
}

pub fn write_page(report: &Report, path: &Path) -> Result<()> {
    cache::write(path, &corelab_report::html(report))?;
    eprintln!("Wrote {}", path.display());
    Ok(())
}
