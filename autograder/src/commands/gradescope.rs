//! Writes Gradescope's zip, and is what that zip runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use corelab_protocol::Effort;

use super::{bullet, show};
use crate::class::worker::{self, OutOfTime, Workers};
use crate::course::{Assignment, Course};
use crate::hosts::bundle::{self, Settings};
use crate::hosts::gradescope;
use crate::progress::Progress;
use crate::submission::{Upload, listing};
use crate::{TROUBLE, assets, cache};

/// For the start of the container and for the canaries.
const SPARE_TIME: Duration = Duration::from_secs(45);
const MOST_DEPTH: usize = 16;
/// The smallest container has room for one compiler.
const THREADS: usize = 1;

#[derive(Args)]
pub struct GradescopeArgs {
    pub id: String,
    /// The course's seed, steps and hidden checks
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    /// [default: ID-gradescope.zip]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The time limit that you set in Gradescope
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=40))]
    minutes: u64,
    /// Search less, and leave out loom, Valgrind and stress
    #[arg(long)]
    quick: bool,
}

pub fn write_zip(args: &GradescopeArgs) -> Result<u8> {
    assets::need_solutions(
        "its zip could not give all the marks. Use a checkout, or the `instructor` image",
    )?;
    let course = args.course.as_deref().map(Course::read).transpose()?;
    let set = Assignment::new(&args.id, course.as_ref())?;
    let assignment = Assignment {
        effort: if args.quick {
            Effort::Quick
        } else {
            Effort::Full
        },
        speed: false,
        sim: false,
        ..set.clone()
    };
    let lab = assignment.lab()?;
    if !assignment.private_checks.is_empty() {
        rehearse(&Workers::new(&assignment, &lab, None)?)?;
    }
    let out = args
        .out
        .clone()
        .unwrap_or(format!("{}-gradescope.zip", lab.id).into());
    let mut advice = vec![
        format!("Set the autograder's points to {}, and its time limit to {} minutes.", assignment.max_score(&lab), args.minutes),
        "Set deadlines, extensions and groups in Gradescope. The zip has none, and names no learner.".to_owned(),
        "Keep it from learners: it holds the solutions, and your seed and checks.".to_owned(),
    ];
    advice.extend((set.speed || set.sim).then(|| {
        "Marks by the clock and in gem5 are left out. `corelab batch` gives those.".to_owned()
    }));
    let settings = Settings {
        assignment,
        minutes: args.minutes,
    };
    cache::write_whole(&out, bundle::zip(&settings)?)?;
    show(format!(
        "Wrote {}. Upload it under Configure Autograder.",
        out.display()
    ))?;
    advice.iter().try_for_each(|it| show(bullet(it)))?;
    Ok(0)
}

fn rehearse(workers: &Workers) -> Result<()> {
    let progress = Progress::new();
    workers.prepare(&progress)?;
    progress.phase("Grading the reference solution", 1);
    worker::trust(&workers.grade(&workers.reference()?, THREADS, None)?)
}

/// `root` is laid out as Gradescope's `/autograder`.
pub fn run(root: &Path, is_rehearsal: bool) -> Result<u8> {
    let path = root.join("source").join(bundle::SETTINGS);
    let text = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let Settings {
        assignment,
        minutes,
    } = serde_json::from_slice(&text)?;
    let lab = assignment.lab()?;
    if is_rehearsal {
        return rehearse(&Workers::new(&assignment, &lab, None)?).map(|()| 0);
    }
    let grade = || {
        let folder = root.join("submission");
        ensure!(folder.is_dir(), "there is no {}", folder.display());
        let upload = match Upload::read(&lab, listing::folder(&folder, &folder, MOST_DEPTH)) {
            Ok(upload) => upload,
            Err(why) => return Ok(gradescope::unreadable(&format!("{why:#}"))),
        };
        let workers = Workers::new(&assignment, &lab, None)?;
        workers.prepare(&Progress::silent())?;
        let limit = Duration::from_secs(minutes * 60).saturating_sub(SPARE_TIME);
        let report = workers
            .grade(&upload, THREADS, Some(limit))
            .map_err(|error| match error.is::<OutOfTime>() {
                true => anyhow!(
                    "{error}. Look for an endless loop with `corelab grade {}`",
                    lab.id
                ),
                false => error,
            })?;
        Ok(gradescope::results(report, &assignment, &upload.notes))
    };
    let (results, status) = match grade() {
        Ok(results) => (results, 0),
        Err(error) => {
            eprintln!("corelab: {error:#}");
            (gradescope::fault(&format!("{error:#}")), TROUBLE)
        }
    };
    cache::write_whole(
        &root.join("results/results.json"),
        serde_json::to_vec_pretty(&results)?,
    )?;
    Ok(status)
}
