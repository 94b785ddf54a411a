//! Compiles a lab's `sim/main.rs`, and runs it in the two places beside gem5.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use corelab_protocol::{Effort, Size, Stage};
use corelab_report::Need;
use corelab_rules::Files;
use corelab_sandbox::{End, Job, Limits};
use tempfile::TempDir;

use super::benchmark::{self, WATCH_EVERY};
use super::compile::{Program, Rustc};
use super::execute::{interpret, scratch};
use super::rules::{self, Ruling};
use super::vetting::{Choice, Earlier, Purpose};
use super::{Compiled, Finding, Grader, Settings};
use crate::cache;
use crate::kit::Build;
use crate::lab::Lab;
use crate::progress::Progress;
use crate::sim::{Blame, Stop};

const ON_HARDWARE: Limits = Limits {
    wall: Duration::from_secs(120),
    ..benchmark::LIMITS
};

pub struct Workloads<'a> {
    grader: &'a Grader,
    lab: &'a Lab,
    files: Files,
    choice: Choice,
    dir: TempDir,
}

impl<'a> Workloads<'a> {
    /// On the submission's own earlier labs where they pass, and otherwise on the simple stand-ins.
    pub fn new(
        grader: &'a Grader,
        lab: &'a Lab,
        files: &Files,
        earlier: &Earlier,
        progress: &Progress,
    ) -> Result<Self> {
        Ok(Workloads {
            grader,
            lab,
            files: lab.with_supplied_files(files),
            choice: grader.choose(lab, earlier, Purpose::Stress, progress)?,
            dir: scratch()?,
        })
    }

    pub fn needs(&self) -> Vec<Need> {
        self.choice.needs.clone()
    }

    pub fn compile(&self, build: Build, progress: &Progress) -> Result<Result<PathBuf, Stop>> {
        let unreadable = match rules::check(self.lab, &self.files) {
            Ruling::Obeyed => None,
            Ruling::Broken(finding) => return Ok(Err(stop("", finding))),
            Ruling::Unreadable(finding) => Some(finding),
        };
        let program = Program {
            folder: "sim",
            flags: if build == Build::Native {
                benchmark::FLAGS
            } else {
                &[]
            },
            footing: &self.choice.footing,
            ..self.grader.checks(build)
        };
        let dir = self.dir.path().join(build.name());
        progress.phase("Compiling", 1);
        let compiled = progress.task(format!("the {} build", build.name()), || {
            self.grader.compile(&program, self.lab, &self.files, &dir)
        })?;
        // The compiler says better than the rules why source cannot be read.
        Ok(match (compiled, unreadable) {
            (Compiled::Checks(program), None) => Ok(program),
            (Compiled::Checks(_), Some(finding))
            | (Compiled::Broken(finding) | Compiled::WrongInterface(finding), _) => {
                Err(stop("", finding))
            }
        })
    }

    /// The transfers for each operation, as the `cost` stage counts them.
    pub fn in_the_model(
        &self,
        program: &Path,
        id: &str,
        cores: usize,
    ) -> Result<Result<f64, Stop>> {
        let request = Settings::new(Effort::Full, 1).request(id, Stage::Cost, Size::Small);
        let scratch = scratch()?;
        let job = Job {
            args: vec![id.into(), cores.to_string().into()],
            ..self.grader.job(program, &request, scratch.path())?
        };
        let finding = interpret(&self.grader.sandbox.run(&job)?, &request, &job.limits)?;
        if finding.is_failure() {
            return Ok(Err(stop("In the cost model: ", finding)));
        }
        let tally = finding.outcome.tally.context("nothing was measured")?;
        let each = tally.total().transfers as f64 / tally.operations as f64;
        Ok(Ok((100.0 * each).round() / 100.0))
    }

    /// The median of its runs' nanoseconds for each operation.
    pub fn on_hardware(&self, program: &Path, id: &str, cores: usize) -> Result<Result<f64, Stop>> {
        let scratch = scratch()?;
        let finished = self.grader.sandbox.watching_every(WATCH_EVERY).run(&Job {
            program: program.to_owned(),
            args: vec![id.into(), cores.to_string().into()],
            env: Vec::new(),
            stdin: Vec::new(),
            scratch: scratch.path().to_owned(),
            readable: Vec::new(),
            limits: ON_HARDWARE,
        })?;
        let printed = String::from_utf8_lossy(&finished.stdout);
        let mut times = Vec::from_iter(printed.lines().filter_map(|it| it.parse::<f64>().ok()));
        times.sort_by(f64::total_cmp);
        let (blame, what) = match (finished.end, times.get(times.len() / 2)) {
            (End::Exited(0), Some(median)) => return Ok(Ok((100.0 * median).round() / 100.0)),
            (End::WallLimit, _) => (Blame::Unknown, "it took too long. Are its cores busy?"),
            _ => (Blame::Code, "it crashed, or its result was wrong."),
        };
        let said = String::from_utf8_lossy(&finished.stderr);
        Ok(Err(Stop {
            blame,
            message: format!("On this machine, {what}"),
            detail: said.lines().last().map(str::to_owned),
        }))
    }
}

fn stop(lead: &str, finding: Finding) -> Stop {
    let message = finding.outcome.failure.map(|failure| failure.message);
    Stop {
        blame: Blame::Code,
        message: format!("{lead}{}", message.unwrap_or_default()),
        detail: finding.detail,
    }
}

impl Grader {
    /// A program with no workloads but labcheck's canaries.
    pub fn compile_canary_for_gem5(&self, dir: &Path) -> Result<PathBuf> {
        cache::write(&dir.join("canary.rs"), "labcheck::workloads![];")?;
        let finished = self.rustc(&Rustc {
            build: Build::Gem5,
            dir,
            root: "canary.rs",
            args: &[],
            crates: &self.checks(Build::Gem5).crates,
            beneath: &[],
        })?;
        ensure!(
            finished.end == End::Exited(0),
            "a static program, which gem5 needs, cannot be linked here. Install the C library's static form (libc6-dev on Debian, glibc-static on Fedora).\n{}",
            String::from_utf8_lossy(&finished.stderr).trim_end()
        );
        Ok(dir.join("canary"))
    }
}
