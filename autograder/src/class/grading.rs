//! Grades the uploads that have no report yet, several at a time.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;
use corelab_report::{clean, count};

use super::gradebook::Graded;
use super::members::{Member, Work};
use super::scoring::{Outcome, Outcomes};
use super::store::Store;
use super::worker::{self, Workers};
use crate::assets;
use crate::progress::Progress;

const LONGEST_FAULT: usize = 400;

/// One task of a job array, from 0, and how many there are.
#[derive(Clone, Copy)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// Code to be graded. Learners who handed in the same code share one.
struct Job {
    upload: String,
    label: String,
}

pub struct Grading<'a> {
    workers: &'a Workers<'a>,
    store: &'a Store,
    /// By the report's key.
    jobs: BTreeMap<String, Job>,
    faults: BTreeMap<String, String>,
}

impl<'a> Grading<'a> {
    pub fn new(workers: &'a Workers, store: &'a Store, members: &[Member]) -> Result<Self> {
        let mut jobs = BTreeMap::new();
        for member in members {
            if let Work::Read(upload) = &member.work {
                let job = Job {
                    upload: upload.clone(),
                    label: member.learner.label(),
                };
                jobs.entry(workers.key(&store.upload(upload)?)?)
                    .or_insert(job);
            }
        }
        Ok(Grading {
            workers,
            store,
            jobs,
            faults: BTreeMap::new(),
        })
    }

    /// A shard's share does not depend on what is done, so a task that starts again has the same.
    pub fn waiting(&self, shard: Option<Shard>) -> Vec<&String> {
        let Shard { index, count } = shard.unwrap_or(Shard { index: 0, count: 1 });
        let share = self.jobs.keys().skip(index).step_by(count);
        share
            .filter(|key| self.store.report(key).is_none())
            .collect()
    }

    /// Makes sure of the checkers, and of the instructor's own checks.
    pub fn prepare(&self, has_own_checks: bool, threads: usize) -> Result<()> {
        let progress = Progress::new();
        self.workers.prepare(&progress)?;
        if has_own_checks {
            let reference = self.workers.reference()?;
            let key = self.workers.key(&reference)?;
            progress.phase("Trying your own checks on the reference", 1);
            let grade = || self.workers.grade(&reference, threads, None);
            let report = self.store.report(&key).map_or_else(grade, Ok)?;
            worker::trust(&report)?;
            self.store.keep_report(&key, &report)?;
        }
        Ok(())
    }

    /// Each report is stored as soon as it is made. `threads` is for each of the `at_once`.
    pub fn run(&mut self, shard: Option<Shard>, at_once: usize, threads: usize) -> Result<()> {
        let waiting = self.waiting(shard);
        eprintln!(
            "Grading {}, {at_once} at a time...",
            count(waiting.len(), "submission")
        );
        let (next, done, faults) = (
            AtomicUsize::new(0),
            AtomicUsize::new(0),
            Mutex::new(BTreeMap::new()),
        );
        // Each counter only hands out numbers, so Relaxed is enough.
        let work = || -> Result<()> {
            while let Some(&key) = waiting.get(next.fetch_add(1, Ordering::Relaxed)) {
                let Job { upload, label } = &self.jobs[key];
                let said = match self
                    .workers
                    .grade(&self.store.upload(upload)?, threads, None)
                {
                    Ok(report) => {
                        self.store.keep_report(key, &report)?;
                        format!(
                            "{} / {}",
                            report.score.unwrap_or_default(),
                            report.max_score
                        )
                    }
                    Err(error) => {
                        // The rest may be a compiler's backtrace.
                        let why = format!("{error:#}");
                        let gist = why.lines().next().unwrap_or_default().to_owned();
                        let mut faults = faults.lock().expect("no holder panics");
                        faults.insert(key.clone(), gist);
                        format!(
                            "could not grade: {}",
                            String::from_iter(clean(&why).chars().take(LONGEST_FAULT))
                        )
                    }
                };
                let done = done.fetch_add(1, Ordering::Relaxed) + 1;
                eprintln!("[{done}/{}] {label}: {said}", waiting.len());
            }
            Ok(())
        };
        thread::scope(|scope| {
            let workers = Vec::from_iter((0..at_once).map(|_| scope.spawn(work)));
            workers
                .into_iter()
                .try_for_each(|it| it.join().expect("no worker panics"))
        })?;
        self.faults = faults.into_inner().expect("no holder panics");
        Ok(())
    }

    pub fn faults(&self) -> usize {
        self.faults.len()
    }

    pub fn outcomes(&self, members: &[Member]) -> Result<Outcomes> {
        let mut outcomes = BTreeMap::new();
        for member in members {
            let Work::Read(stored) = &member.work else {
                continue;
            };
            let upload = self.store.upload(stored)?;
            let key = self.workers.key(&upload)?;
            let graded = self
                .store
                .report(&key)
                .and_then(|it| it.score)
                .map(|checks| Graded {
                    checks,
                    source: assets::digest(&upload.files),
                    report: key.clone(),
                    from: None,
                });
            let fault = || {
                self.faults
                    .get(&key)
                    .map_or("its report was lost", |it| it)
                    .to_owned()
            };
            let (graded, notes) = (graded.ok_or_else(fault), upload.notes);
            outcomes.insert(stored.clone(), Outcome { graded, notes });
        }
        Ok(outcomes)
    }
}
