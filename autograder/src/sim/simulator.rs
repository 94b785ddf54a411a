//! Runs one workload in gem5, and keeps what a finished run leaves.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use corelab_sandbox::{End, Sandbox};
use sha2::{Digest, Sha256};

use super::gem5::Gem5;
use super::outcome::{Counted, Remains, Stop, interpret};
use crate::grader::{Grader, scratch};
use crate::lab::Workload;
use crate::progress::Progress;
use crate::{assets, cache};

const CONFIGS: &str = "gem5-configs";
/// The references need a few million, start-up included.
const MOST_CYCLES: u64 = 40_000_000;
const OUTCOME: &str = "outcome.json";
const KEPT: [&str; 3] = ["stats.txt", "trace.txt", OUTCOME];

pub struct Simulator<'a> {
    gem5: Gem5,
    sandbox: &'a Sandbox,
    machine: Vec<String>,
    /// What was kept from before is not used.
    pub again: bool,
    pub trace: bool,
}

pub struct Order<'a> {
    program: &'a Path,
    pub workload: &'a str,
    pub busy_cores: usize,
    cores_in_all: usize,
}

impl<'a> Order<'a> {
    pub fn new(program: &'a Path, workload: &'a Workload, busy_cores: usize) -> Self {
        Order {
            program,
            workload: &workload.id,
            busy_cores,
            cores_in_all: workload.cores_in_all(busy_cores),
        }
    }
}

impl<'a> Simulator<'a> {
    /// It has shown on that machine that it counts rightly. `machine` is flags for the script.
    pub fn tried(
        gem5: Gem5,
        grader: &'a Grader,
        machine: Vec<String>,
        progress: &Progress,
    ) -> Result<Self> {
        let simulator = Simulator {
            gem5,
            sandbox: &grader.sandbox,
            machine,
            again: false,
            trace: false,
        };
        progress.phase("Testing gem5", 1);
        let dir = scratch()?;
        let program = grader.compile_canary_for_gem5(dir.path())?;
        progress.task("its canaries", || simulator.try_canaries(&program))?;
        Ok(simulator)
    }

    /// gem5 leaves out a count that is zero, so one that it has renamed would pass every budget.
    fn try_canaries(&self, program: &Path) -> Result<()> {
        let failed = format!("the gem5 {} failed its canary", self.gem5.whereabouts());
        let run = |workload| {
            let order = Order {
                program,
                workload,
                busy_cores: 2,
                cores_in_all: 3,
            };
            self.run(&order)?.map_err(|stop| {
                let said = stop.detail.unwrap_or(stop.message);
                anyhow!("{failed}, a program that is known to be right:\n{said}")
            })
        };
        let each = run("canary-relay")?.each();
        let is_about = |count: f64, expected: f64| (0.9..1.3).contains(&(count / expected));
        ensure!(
            is_about(each.transfers, 1.0)
                && is_about(each.invalidations, 1.0)
                && is_about(each.misses, 2.0),
            "{failed}. A line that two cores pass to and fro costs 1 transfer, 1 invalidation and 2 misses each time, and it counted {}, {} and {}. Corelab was checked with gem5 24.0",
            each.transfers,
            each.invalidations,
            each.misses
        );
        run("canary-sleeps").map(drop)
    }

    pub fn run(&self, order: &Order) -> Result<Result<Counted, Stop>> {
        let kept = self.shelf(order)?;
        let read = |path: PathBuf| {
            String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
        };
        if !self.again {
            let remains = Remains {
                end: End::Exited(0),
                outcome: &read(kept.join(OUTCOME)),
                complaints: "",
                printed: "",
            };
            if let Ok(Ok(counted)) = interpret(&remains) {
                return Ok(Ok(counted));
            }
        }
        let dir = scratch()?;
        lay_out(order.program, dir.path())?;
        let (end, complaints) =
            (self.gem5).run(self.sandbox, dir.path(), &self.arguments(order))?;
        let out = dir.path().join("m5out");
        let ended = interpret(&Remains {
            end,
            outcome: &read(out.join(OUTCOME)),
            complaints: &complaints,
            printed: &read(out.join("stderr.txt")),
        })?;
        if ended.is_ok() {
            copy_results(&out, &kept).context("cannot keep the run in the cache")?;
        }
        Ok(ended)
    }

    /// Writes what it takes to repeat a finished run with plain gem5, and what that run left.
    pub fn copy_out(&self, order: &Order, to: &Path) -> Result<()> {
        let name = format!("{}-{}", order.workload, order.busy_cores);
        lay_out(order.program, to)?;
        copy_results(&self.shelf(order)?, &to.join(&name))?;
        let command = format!("gem5 --outdir={name} {}\n", self.arguments(order).join(" "));
        cache::write(&to.join(name).join("command.txt"), &command)
    }

    /// The paths are relative, since the program's own is on its stack.
    fn arguments(&self, order: &Order) -> Vec<String> {
        // Writing the whole machine out, three ways, would take longer than most runs.
        let unwanted = [
            "--listener-mode=off",
            "--dump-config=",
            "--json-config=",
            "--dot-config=",
        ];
        let mut args = Vec::from(unwanted.map(str::to_owned));
        args.push(format!("{CONFIGS}/run.py"));
        args.extend(self.machine.iter().cloned());
        args.extend(self.trace.then(|| "--trace".to_owned()));
        args.extend([
            format!("--cores={}", order.cores_in_all),
            format!("--most-cycles={MOST_CYCLES}"),
            "./program".to_owned(),
            order.workload.to_owned(),
            order.busy_cores.to_string(),
        ]);
        args
    }

    /// The cache's folder for this run, named by all that decides its result.
    fn shelf(&self, order: &Order) -> Result<PathBuf> {
        let program = Sha256::digest(fs::read(order.program)?);
        let key = assets::digest([
            ("program", format!("{:?}", &program[..])),
            ("arguments", self.arguments(order).join(" ")),
            ("configs", assets::digest(scripts())),
            ("gem5", self.gem5.identity.clone()),
        ]);
        Ok(cache::dir()?.join("simulated").join(&key[..32]))
    }
}

fn scripts() -> impl Iterator<Item = (&'static str, &'static str)> {
    assets::under(CONFIGS).filter(|(path, _)| path.ends_with(".py") && !path.starts_with("tests/"))
}

fn lay_out(program: &Path, dir: &Path) -> Result<()> {
    scripts().try_for_each(|(path, text)| cache::write(&dir.join(CONFIGS).join(path), text))?;
    fs::copy(program, dir.join("program"))
        .with_context(|| format!("cannot write to {}", dir.display()))?;
    Ok(())
}

/// The outcome goes last, so that an interrupted copy is not taken for a run.
fn copy_results(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for name in KEPT.iter().filter(|name| from.join(name).is_file()) {
        fs::copy(from.join(name), to.join(name))?;
    }
    Ok(())
}
