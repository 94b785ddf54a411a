//! Hands a batch to Slurm: an array whose tasks each grade a share, and then one job that grades
//! whatever they left and writes the gradebook. Slurm does all the queueing and the retrying.

use std::env;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::store::Store;
use crate::toolchain::joined;

/// For each core: a compiler's limit, and the grader beside it.
const MEMORY_PER_CORE: &str = "--mem-per-cpu=1G";
const USUAL_TIME: &str = "--time=4:00:00";

pub struct Submission<'a> {
    pub lab: &'a str,
    /// The arguments of a batch that runs here and now.
    pub batch: Vec<OsString>,
    pub tasks: usize,
    pub cores: usize,
    /// Marks by the clock need the node to themselves.
    pub whole_nodes: bool,
    /// The user's own options for sbatch, which win over ours.
    pub options: &'a [OsString],
}

impl Submission<'_> {
    /// Gives the numbers of the array and of the last job.
    pub fn submit(&self, store: &Store) -> Result<(String, String)> {
        let folder = path::absolute(store.path("slurm"))?;
        let share = format!(" --shard \"$SLURM_ARRAY_TASK_ID\" {}", self.tasks);
        store.write("slurm/share.sh", self.script(&share)?)?;
        store.write("slurm/gradebook.sh", self.script("")?)?;
        let array = self.sbatch(
            &folder,
            "share",
            "%A_%a",
            format!("--array=0-{}", self.tasks - 1),
        )?;
        let last = self.sbatch(
            &folder,
            "gradebook",
            "%j",
            format!("--dependency=afterany:{array}"),
        );
        let last = last.with_context(|| {
            format!("job {array} is queued, but the one that writes the gradebook is not. Run the batch without --slurm once it ends")
        })?;
        Ok((array, last))
    }

    fn script(&self, more: &str) -> Result<Vec<u8>> {
        let program = env::current_exe()?.into_os_string();
        let words = [&program]
            .into_iter()
            .chain(&self.batch)
            .map(|it| it.as_bytes());
        let command = shlex::bytes::try_join(words)?;
        Ok([b"#!/bin/sh\nexec ", &command[..], more.as_bytes(), b"\n"].concat())
    }

    fn sbatch(&self, folder: &Path, name: &str, number: &str, own: String) -> Result<String> {
        let is_given = |option: &str, variable: &str| {
            env::var_os(variable).is_some()
                || self
                    .options
                    .iter()
                    .any(|it| it.as_bytes().starts_with(option.as_bytes()))
        };
        let mut sbatch = Command::new("sbatch");
        sbatch.args([
            "--parsable",
            "--requeue",
            "--open-mode=append",
            "--export=ALL",
            "--nodes=1",
            "--ntasks=1",
            &own,
        ]);
        sbatch.arg(format!("--job-name=corelab-{}-{name}", self.lab));
        sbatch.arg(format!("--cpus-per-task={}", self.cores));
        // In a log's name, % begins a pattern.
        let logs = folder.to_string_lossy().replace('%', "%%");
        sbatch.arg(joined(
            "--output=",
            &Path::new(&logs).join(format!("{name}-{number}.log")),
        ));
        sbatch.args(self.whole_nodes.then_some("--exclusive"));
        sbatch.args((!is_given("--mem", "SBATCH_MEM_PER_NODE")).then_some(MEMORY_PER_CORE));
        sbatch.args((!is_given("--time", "SBATCH_TIMELIMIT")).then_some(USUAL_TIME));
        sbatch
            .args(self.options)
            .arg(folder.join(format!("{name}.sh")));
        let output = sbatch
            .output()
            .context("cannot run sbatch. Use --slurm on a cluster's login node")?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        // It may be followed by the cluster's name.
        let said = String::from_utf8_lossy(&output.stdout);
        Ok(said.trim().split(';').next().unwrap_or_default().to_owned())
    }
}
