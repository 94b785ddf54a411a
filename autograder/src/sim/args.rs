//! The flags of `corelab sim`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::Origin;

#[derive(Args)]
#[command(
    after_help = "Exit status: 0 all ran, 1 the code failed, 2 something could not be simulated."
)]
pub struct SimArgs {
    pub id: String,
    #[command(flatten)]
    pub origin: Origin,
    /// The numbers of busy cores to try
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "1,2,4,8,16", value_parser = clap::value_parser!(u8).range(1..=32))]
    pub cores: Vec<u8>,
    /// Run only these workloads
    #[arg(long = "workload", value_name = "NAME", value_delimiter = ',')]
    pub workloads: Vec<String>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Also draw them as SVG [default: ID-gem5.svg]
    #[arg(long, value_name = "FILE")]
    pub plot: Option<Option<PathBuf>>,
    /// Also run the same source elsewhere
    #[arg(long, value_name = "WHERE", value_delimiter = ',')]
    pub beside: Vec<Beside>,
    /// Copy out the program and each run's files, for use with plain gem5
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Among those files, write each step of the protocol
    #[arg(long, requires = "out")]
    pub trace: bool,
    /// Simulate again what was kept from before
    #[arg(long)]
    pub again: bool,
    #[command(flatten)]
    pub machine: MachineArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Beside {
    /// In the cost stage's model of the caches
    Model,
    /// On this machine's cores, which must be idle
    Hardware,
}

/// The script in `gem5-configs` has the defaults and the limits.
#[derive(Args, Default)]
#[command(next_help_heading = "The machine")]
pub struct MachineArgs {
    /// In-order cores unless it ends in -o3 [default: directory]
    #[arg(long, value_name = "NAME", value_parser = ["directory", "snooping", "directory-o3", "snooping-o3"])]
    machine: Option<String>,
    /// The size of a cache line
    #[arg(long, value_name = "BYTES")]
    line: Option<u32>,
    /// The size of each core's data cache
    #[arg(long, value_name = "KIB")]
    l1: Option<u32>,
    /// The size of the shared cache
    #[arg(long, value_name = "KIB")]
    l2: Option<u32>,
    /// A hit in a core's cache
    #[arg(long, value_name = "CYCLES")]
    l1_latency: Option<u32>,
    /// The time inside the shared cache
    #[arg(long, value_name = "CYCLES")]
    l2_latency: Option<u32>,
    /// A message between two caches
    #[arg(long, value_name = "CYCLES")]
    hop_latency: Option<u32>,
    /// The time inside main memory
    #[arg(long, value_name = "CYCLES")]
    memory_latency: Option<u32>,
}

impl MachineArgs {
    /// For the script.
    pub fn flags(&self) -> Vec<String> {
        let numbers = [
            ("line", self.line),
            ("l1", self.l1),
            ("l2", self.l2),
            ("l1-latency", self.l1_latency),
            ("l2-latency", self.l2_latency),
            ("hop-latency", self.hop_latency),
            ("memory-latency", self.memory_latency),
        ];
        let numbers = numbers.map(|(name, value)| Some(format!("--{name}={}", value?)));
        let name = self.machine.iter().map(|name| format!("--machine={name}"));
        name.chain(numbers.into_iter().flatten()).collect()
    }
}
