//! The gem5 stage: holds a workload's simulated counts against a budget.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use corelab_protocol::FailureKind;
use corelab_report::{Cost, Counts};
use corelab_rules::Files;
use rayon::prelude::*;

use super::{Earlier, Finding, Grader, Workloads};
use crate::kit::Build;
use crate::lab::{Budget, Lab, Task};
use crate::progress::Progress;
use crate::sim::{Blame, Counted, Gem5, Order, Simulator, Stop};

/// What the stage found, by check name, and the version of gem5 if any run finished.
pub struct Simulated {
    pub findings: BTreeMap<String, Finding>,
    pub gem5: Option<String>,
}

impl Grader {
    /// With the one machine that marks are given on.
    pub fn simulator(&self, progress: &Progress) -> Result<Simulator<'_>> {
        Simulator::tried(Gem5::find()?, self, Vec::new(), progress)
    }

    /// These carry marks, so everyone's code stands on the same earlier labs.
    pub fn simulate(
        &self,
        simulator: &Simulator,
        lab: &Lab,
        files: &Files,
        progress: &Progress,
    ) -> Result<Simulated> {
        let workloads = Workloads::new(self, lab, files, &Earlier::references(lab)?, progress)?;
        let program = workloads.compile(Build::Gem5, progress)?;
        let tasks = lab.simulated_tasks();
        progress.phase("Simulating in gem5", tasks.len());
        let run = |task: &Task| match &program {
            Ok(program) => progress.task(task.name(), || run(simulator, lab, program, task)),
            Err(stop) => Ok(Err(stop.clone())),
        };
        let ended = tasks.par_iter().with_max_len(1).map(run);
        let ended = ended.collect::<Result<Vec<_>>>()?;
        let gem5 = ended.iter().flatten().next().map(|it| it.gem5.clone());
        let judged = tasks.iter().zip(ended).map(|(task, ended)| {
            let finding = match ended {
                Ok(counted) => judge(&counted, &task.scenario.budget),
                Err(stop) => explain(stop),
            };
            (task.name(), finding)
        });
        Ok(Simulated {
            findings: judged.collect(),
            gem5,
        })
    }
}

fn run(
    simulator: &Simulator,
    lab: &Lab,
    program: &Path,
    task: &Task,
) -> Result<Result<Counted, Stop>> {
    let workload = lab.workload(&task.scenario.id)?;
    let cores = task.scenario.budget.gem5_cores.context("it has no cores")?;
    simulator.run(&Order::new(program, &workload, cores))
}

fn judge(counted: &Counted, budget: &Budget) -> Finding {
    let (each, per) = (counted.each(), &budget.per);
    let cores = budget.gem5_cores.unwrap_or_default();
    let plural = if cores == 1 { "" } else { "s" };
    let limits = [
        (budget.transfers, each.transfers, "transfers between caches"),
        (budget.invalidations, each.invalidations, "invalidations"),
        (budget.cycles, each.cycles, "cycles"),
    ];
    let exceeded = limits.into_iter().find_map(|(most, spent, what)| {
        let most = most.filter(|&most| spent > most)?;
        Some(format!(
            "On {cores} simulated core{plural}, each {per} costs {spent} {what}, and the budget is {most}. `corelab sim` shows how that grows with the cores."
        ))
    });
    Finding {
        cost: Some(Cost {
            per: per.clone(),
            counts: Counts::Gem5 {
                cores,
                cycles: each.cycles,
                misses: each.misses,
                invalidations: each.invalidations,
                transfers: each.transfers,
            },
        }),
        ..exceeded.map_or_else(Finding::default, |message| {
            Finding::failed(FailureKind::OverBudget, message, None)
        })
    }
}

fn explain(stop: Stop) -> Finding {
    match stop.blame {
        Blame::Code => Finding::failed(FailureKind::WrongAnswer, stop.message, stop.detail),
        Blame::Unknown => Finding {
            undecided: Some(format!(
                "{} So this is left out of the total.",
                stop.message
            )),
            detail: stop.detail,
            ..Finding::default()
        },
    }
}
