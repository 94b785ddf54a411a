use std::ffi::OsString;
use std::num::NonZero;
use std::path::{self, Path, PathBuf};
use std::thread;

use anyhow::Result;
use clap::Args;

use crate::class::grading::Shard;

/// A task of this size starts sooner than one that waits for a whole node.
const USUAL_CORES_IN_A_TASK: usize = 4;
const MOST_THREADS_IN_A_GRADE: usize = 4;

#[derive(Args)]
#[command(
    after_help = "Exit status: 0 the gradebook is written, 1 a regrade waits for --accept or the grader failed on some work, 2 could not run."
)]
pub struct BatchArgs {
    /// A folder with a folder or a zip for each learner, or the zip that Canvas or Moodle gives
    pub path: PathBuf,
    #[arg(long, value_name = "ID")]
    pub lab: String,
    /// Where the results go [default with --course: grades/ID beside it]
    #[arg(long, value_name = "DIR", required_unless_present = "course")]
    pub out: Option<PathBuf>,
    /// The course's deadlines, pairs, seed and hidden checks
    #[arg(long, value_name = "FILE")]
    pub course: Option<PathBuf>,
    /// Everyone in the class, as CSV: a list, Canvas's gradebook or Moodle's worksheet
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Marks for write-ups, and overrides [default: marks.csv in DIR]
    #[arg(long, value_name = "FILE")]
    pub marks: Option<PathBuf>,
    /// The assignment's name in Canvas
    #[arg(long, value_name = "TITLE")]
    pub column: Option<String>,
    /// Let a regrade change marks that were given
    #[arg(long)]
    pub accept: bool,
    /// Take PATH's work even from those whose later work has replaced it
    #[arg(long)]
    pub revert: bool,
    /// Show learners how they failed the hidden checks
    #[arg(long)]
    pub reveal: bool,
    /// Search less, and leave out loom, Valgrind and stress
    #[arg(long)]
    pub quick: bool,
    /// Add marks for speed by the clock. One submission is then graded at a time
    #[arg(long, conflicts_with = "quick")]
    pub speed: bool,
    /// How many cores to use, here or in each of Slurm's tasks [default: all here, 4 in a task]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Grade in a Slurm job array of this many tasks
    #[arg(long, value_name = "TASKS")]
    pub slurm: Option<NonZero<usize>>,
    /// For sbatch, such as --partition=short
    #[arg(last = true, value_name = "SBATCH OPTIONS", requires = "slurm")]
    pub sbatch: Vec<OsString>,
    #[arg(long, hide = true, num_args = 2, conflicts_with = "slurm")]
    shard: Vec<usize>,
}

impl BatchArgs {
    pub fn shard(&self) -> Option<Shard> {
        let &[index, count] = &self.shard[..] else {
            return None;
        };
        Some(Shard {
            index,
            count: count.max(1),
        })
    }

    pub fn cores_in_a_task(&self) -> usize {
        self.jobs.map_or(USUAL_CORES_IN_A_TASK, usize::from)
    }

    /// How many to grade at once, and with how many threads each.
    pub fn spread(&self, waiting: usize, is_timed: bool) -> (usize, usize) {
        let cores = self
            .jobs
            .or(thread::available_parallelism().ok())
            .map_or(1, usize::from);
        let at_once = if is_timed {
            1
        } else {
            cores.min(waiting).max(1)
        };
        (at_once, (cores / at_once).min(MOST_THREADS_IN_A_GRADE))
    }

    /// The same batch, for one of Slurm's jobs to run from any folder.
    pub fn for_a_job(&self, out: &Path) -> Result<Vec<OsString>> {
        let mut words = vec!["batch".into(), path::absolute(&self.path)?.into_os_string()];
        let paths = [
            ("--out", Some(out)),
            ("--course", self.course.as_deref()),
            ("--roster", self.roster.as_deref()),
            ("--marks", self.marks.as_deref()),
        ];
        for (flag, path) in paths
            .into_iter()
            .filter_map(|(flag, path)| Some((flag, path?)))
        {
            words.extend([flag.into(), path::absolute(path)?.into_os_string()]);
        }
        words.extend(
            [
                format!("--lab={}", self.lab),
                format!("--jobs={}", self.cores_in_a_task()),
            ]
            .map(Into::into),
        );
        words.extend(self.column.iter().map(|it| format!("--column={it}").into()));
        let flags = [
            ("--accept", self.accept),
            ("--revert", self.revert),
            ("--reveal", self.reveal),
            ("--quick", self.quick),
            ("--speed", self.speed),
        ];
        words.extend(flags.iter().filter(|it| it.1).map(|it| it.0.into()));
        Ok(words)
    }
}
