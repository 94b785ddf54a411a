//! What a sweep found. This is the JSON of `corelab sim`, whose later versions only add fields.

use corelab_report::Need;
use serde::Serialize;

use super::outcome::{Blame, Counts, Machine, Stop};
use crate::lab::Workload;

#[derive(Default, Serialize)]
pub struct Results {
    pub version: u32,
    pub lab: String,
    pub title: String,
    /// Its version. This and `machine` are `None` if no run finished.
    pub gem5: Option<String>,
    pub machine: Option<Machine>,
    pub needs: Vec<Need>,
    pub workloads: Vec<Workload>,
    pub runs: Vec<Run>,
    pub failures: Vec<Failure>,
}

#[derive(Serialize)]
pub struct Run {
    pub workload: String,
    pub cores: usize,
    pub operations: u64,
    pub total: Counts<u64>,
    pub each: Counts<f64>,
    /// With `--beside`, for each operation, where the model or this machine has the cores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_transfers: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hardware_nanoseconds: Option<f64>,
}

#[derive(Serialize)]
pub struct Failure {
    /// Both are `None` if the code did not compile.
    pub workload: Option<String>,
    pub cores: Option<usize>,
    #[serde(flatten)]
    pub stop: Stop,
}

impl Failure {
    pub fn of(workload: &str, cores: usize, stop: Stop) -> Self {
        Failure {
            workload: Some(workload.to_owned()),
            cores: Some(cores),
            stop,
        }
    }
}

/// A count's name, and where to find it.
pub type Measure = (&'static str, fn(&Counts<f64>) -> f64);

pub const MEASURES: [Measure; 4] = [
    ("cycles", |each| each.cycles),
    ("misses", |each| each.misses),
    ("invalidations", |each| each.invalidations),
    ("transfers", |each| each.transfers),
];

impl Results {
    pub fn runs_of(&self, workload: &Workload) -> impl Iterator<Item = &Run> {
        self.runs
            .iter()
            .filter(move |run| run.workload == workload.id)
    }

    /// Of the runs that finished, from the fewest.
    pub fn cores(&self) -> Vec<usize> {
        let mut cores = Vec::from_iter(self.runs.iter().map(|run| run.cores));
        cores.sort();
        cores.dedup();
        cores
    }

    pub fn setting(&self) -> Option<String> {
        let (version, machine) = self.gem5.as_ref().zip(self.machine.as_ref())?;
        Some(format!(
            "Simulated in gem5 {version}, on `{}`: lines of {} bytes, {} KiB for each core, {} KiB shared, {} cycles a hop.",
            machine.name, machine.line, machine.l1, machine.l2, machine.hop_latency
        ))
    }

    pub fn exit_code(&self) -> u8 {
        let is_the_codes = |it: &Failure| it.stop.blame == Blame::Code;
        match self.failures.iter().any(is_the_codes) {
            true => 1,
            false if self.failures.is_empty() => 0,
            false => crate::TROUBLE,
        }
    }
}
