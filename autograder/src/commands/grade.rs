use std::path::Path;

use anyhow::Result;
use corelab_protocol::Effort;
use corelab_report::{Report, Status};
use corelab_rules::Files;

use super::{quoted, show, show_json, width};
use crate::cli::{DEFAULT_SEED, GradeArgs, Origin};
use crate::grader::{self, Earlier, Grader, Options};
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
    let report = Lab::find(&args.id).and_then(|lab| grade(&lab, &args.origin, options.clone()));
    if let (Err(error), true) = (&report, args.json) {
        let total = |lab: Lab| {
            grader::tasks(&lab, &options)
                .iter()
                .map(|task| task.points)
                .sum()
        };
        show_json(&grader::ungraded(
            &args.id,
            Lab::find(&args.id).map_or(0, total),
            error,
        ))?;
    }
    let report = report?;
    match args.json {
        true => show_json(&report)?,
        false => show(corelab_report::terminal(&report, width()))?,
    }
    args.html
        .iter()
        .try_for_each(|path| write_page(&report, path))?;
    Ok(report.exit_code())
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
        Some(path) => submission::read(lab, path),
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
            Err(error) if error.is::<submission::Missing>() => {}
            read => {
                _ = earlier
                    .labs
                    .insert(needed.id, read.map_err(|error| format!("{error:#}")))
            }
        }
    }
    Ok(earlier)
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
    let flags = [
        Some(origin_flag(origin)),
        (options.effort == Effort::Quick).then(|| " --quick".to_owned()),
        options.speed.then(|| " --speed".to_owned()),
        options.sim.then(|| " --sim".to_owned()),
    ];
    let flags: String = flags.into_iter().flatten().collect();
    options.repeat = format!("corelab grade {}{flags} --seed {}", lab.id, options.seed);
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
