//! Grades each submission in a process of its own, so that whatever it does to the grader stays there.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use corelab_protocol::Stage;
use corelab_report::{Report, Status};
use rustix::process::{Signal, set_parent_process_death_signal};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::course::Assignment;
use crate::grader::{self, Earlier, Grader};
use crate::lab::Lab;
use crate::progress::Progress;
use crate::submission::Upload;
use crate::toolchain::Toolchain;
use crate::{assets, kit};

/// The hidden command that [`serve`] stands behind.
pub const COMMAND: &str = "grade-one";
const POLL: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
struct Job {
    assignment: Assignment,
    upload: Upload,
    threads: usize,
}

pub struct Workers<'a> {
    assignment: &'a Assignment,
    lab: &'a Lab,
    /// Of the assignment, the grader and the tools.
    identity: String,
    scratch: TempDir,
}

impl<'a> Workers<'a> {
    /// What a killed run with the same `tag` left behind is cleared away.
    pub fn new(assignment: &'a Assignment, lab: &'a Lab, tag: Option<&str>) -> Result<Self> {
        assets::need_solutions(
            "it cannot give all of a class's marks. Use a checkout, or the `instructor` image",
        )?;
        let Toolchain {
            rustc, valgrind, ..
        } = Toolchain::find()?;
        let tasks = grader::tasks(lab, &assignment.options());
        ensure!(
            valgrind.is_some() || !tasks.iter().any(|task| task.build().needs_valgrind()),
            "Valgrind is not installed, and a class's marks must not depend on the machine. `corelab doctor` says how to get it"
        );
        let identity = assets::digest([
            ("assignment", assignment.identity()?),
            ("corelab", assets::digest(assets::all())),
            ("rustc", rustc.version),
            (
                "valgrind",
                valgrind.map(|it| it.version).unwrap_or_default(),
            ),
        ]);
        let scratch = tag.map_or_else(grader::scratch, tagged_scratch)?;
        Ok(Workers {
            assignment,
            lab,
            identity,
            scratch,
        })
    }

    /// The same for any two uploads that must get the same report.
    pub fn key(&self, upload: &Upload) -> Result<String> {
        let code = serde_json::to_string(&(&upload.files, &upload.earlier))?;
        Ok(assets::digest([(&self.identity, code)]))
    }

    /// Builds what is built once, and tries the canaries.
    pub fn prepare(&self, progress: &Progress) -> Result<()> {
        let grader = Grader::new(progress)?;
        let mut tasks = grader::tasks(self.lab, &self.assignment.options());
        tasks.retain(|task| !task.is_simulated());
        if tasks.iter().any(|task| task.stage == Stage::Speed) {
            kit::for_timing(&grader.toolchain, self.lab, progress)?;
        }
        grader.try_canaries_for(&tasks, progress)
    }

    /// To be graded first, since a wrong check of an instructor's own would fail everyone.
    pub fn reference(&self) -> Result<Upload> {
        Ok(Upload {
            files: self.lab.reference(),
            ..Upload::default()
        })
    }

    /// An `Err` is never the learner's fault, or cannot be shown to be.
    pub fn grade(
        &self,
        upload: &Upload,
        threads: usize,
        limit: Option<Duration>,
    ) -> Result<Report> {
        let job = Job {
            assignment: self.assignment.clone(),
            upload: upload.clone(),
            threads,
        };
        let scratch = tempfile::tempdir_in(&self.scratch)?;
        let report: Report = serde_json::from_slice(&run(&job, scratch.path(), limit)?)?;
        // Everyone is marked out of the same total.
        if report.max_score != self.assignment.max_score(self.lab) {
            let left_out = |it: &&corelab_report::Check| {
                it.status == Status::Skipped && it.message.contains("total")
            };
            let why = report
                .checks
                .iter()
                .find(left_out)
                .map(|it| it.message.as_str());
            bail!("a check gave no verdict. {}", why.unwrap_or_default());
        }
        Ok(report)
    }
}

fn tagged_scratch(tag: &str) -> Result<TempDir> {
    let prefix = format!("corelab-{}-", &assets::digest([("", tag)])[..12]);
    let left = fs::read_dir(env::temp_dir())
        .into_iter()
        .flatten()
        .flatten();
    for entry in left.filter(|it| it.file_name().to_string_lossy().starts_with(&prefix)) {
        _ = fs::remove_dir_all(entry.path());
    }
    grader::named_scratch(&prefix)
}

/// Fails unless the reference, graded with an instructor's own checks, passed all that can be repeated.
pub fn trust(reference: &Report) -> Result<()> {
    let is_failure =
        |it: &&corelab_report::Check| it.status == Status::Failed && it.stage != Stage::Speed;
    if let Some(check) = reference.checks.iter().find(is_failure) {
        bail!(
            "with your own checks the reference solution fails `{}`, so nobody was graded.\n{}",
            check.name,
            anstream::adapter::strip_str(&corelab_report::explanation(check, 100))
                .to_string()
                .trim_end()
        );
    }
    Ok(())
}

/// Files stand in for pipes, so that neither side can block the other.
fn run(job: &Job, scratch: &Path, limit: Option<Duration>) -> Result<Vec<u8>> {
    let [mut input, mut output, mut errors] = [
        tempfile::tempfile()?,
        tempfile::tempfile()?,
        tempfile::tempfile()?,
    ];
    input.write_all(&serde_json::to_vec(job)?)?;
    input.rewind()?;
    // This path is still the running program after a rebuild has replaced its file.
    let mut child = Command::new("/proc/self/exe")
        .arg(COMMAND)
        .env("TMPDIR", scratch)
        .stdin(input)
        .stdout(Stdio::from(output.try_clone()?))
        .stderr(Stdio::from(errors.try_clone()?))
        .spawn()
        .context("cannot start a grader")?;
    let began = Instant::now();
    let status = loop {
        match (child.try_wait()?, limit) {
            (Some(status), _) => break status,
            (None, None) => break child.wait()?,
            (None, Some(limit)) if began.elapsed() > limit => {
                child.kill()?;
                child.wait()?;
                bail!(OutOfTime);
            }
            (None, Some(_)) => thread::sleep(POLL),
        }
    };
    let mut bytes = Vec::new();
    let file = if status.success() {
        &mut output
    } else {
        &mut errors
    };
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    let said = || String::from_utf8_lossy(&bytes).trim().to_owned();
    match status.code() {
        Some(0) => Ok(bytes),
        Some(_) => bail!("{}", said().trim_start_matches("corelab: ")),
        None => bail!("the grader broke down ({status}). {}", said()),
    }
}

#[derive(Debug)]
pub struct OutOfTime;

impl std::fmt::Display for OutOfTime {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the checks did not end in the time allowed")
    }
}

/// The worker's side: a job on standard input, and its report on standard output.
pub fn serve() -> Result<u8> {
    // An orphan would go on with work that the next run is about to repeat.
    set_parent_process_death_signal(Some(Signal::KILL))?;
    let Job {
        assignment,
        upload,
        threads,
    } = serde_json::from_reader(io::stdin().lock())?;
    let (lab, progress) = (assignment.lab()?, Progress::silent());
    let earlier = Earlier {
        labs: upload.earlier,
        ..Earlier::default()
    };
    let (grader, mut options) = (Grader::new(&progress)?, assignment.options());
    options.repeat = options.command(&lab, "");
    let grade = || grader.grade_after_canaries(&lab, &upload.files, &earlier, &options, &progress);
    let report = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()?
        .install(grade)?;
    io::stdout().write_all(&serde_json::to_vec(&report)?)?;
    Ok(0)
}
