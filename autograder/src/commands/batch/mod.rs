mod args;
mod class;
mod summary;

use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use corelab_protocol::Effort;

pub use self::args::BatchArgs;
use self::class::Class;
use super::show;
use crate::class::gradebook::{FORMAT_VERSION, Gradebook};
use crate::class::grading::Grading;
use crate::class::publish::{self, Publication};
use crate::class::scoring::{Outcomes, Scoring};
use crate::class::store::Store;
use crate::class::worker::Workers;
use crate::class::{changes, exports, marks, slurm};
use crate::course::{Assignment, Course, SetLab};
use crate::lab::Lab;

const CHANGES: &str = "changes.csv";
const UNFINISHED: u8 = 1;

/// What a batch was asked to do.
struct Batch<'a> {
    args: &'a BatchArgs,
    course: Option<(&'a Course, &'a SetLab)>,
    assignment: Assignment,
    lab: Lab,
    out: &'a Path,
    store: Store,
}

pub fn run(args: &BatchArgs) -> Result<u8> {
    let course = args.course.as_deref().map(Course::read).transpose()?;
    let mut assignment = Assignment::new(&args.lab, course.as_ref())?;
    assignment.speed |= args.speed;
    if args.quick {
        (assignment.effort, assignment.speed) = (Effort::Quick, false);
    }
    let course = course
        .as_ref()
        .map(|it| anyhow::Ok((it, it.lab(&assignment.lab)?)))
        .transpose()?;
    let usual = course.map(|(course, lab)| course.grades(lab));
    let out = args.out.clone().or(usual).context("give --out")?;
    let batch = Batch {
        args,
        course,
        lab: assignment.lab()?,
        assignment,
        out: &out,
        store: Store::at(&out),
    };
    batch.run()
}

impl Batch<'_> {
    fn run(&self) -> Result<u8> {
        let shard = self.args.shard();
        let _lock = shard.is_none().then(|| self.store.lock()).transpose()?;
        let standing = self.standing()?;
        let class = Class::read(self, standing.as_ref())?;
        // What cannot be exported is better found before the grading than after it.
        exports::all(
            &self.gradebook(&class, &Outcomes::new())?,
            class.roster.as_ref(),
        )?;

        let tag = format!(
            "{:?} {:?}",
            path::absolute(self.out)?,
            shard.map(|it| it.index)
        );
        let workers = Workers::new(&self.assignment, &self.lab, Some(&tag))?;
        let mut grading = Grading::new(&workers, &self.store, &class.members)?;
        let waiting = grading.waiting(shard).len();
        if waiting > 0 {
            let has_own_checks = !self.assignment.private_checks.is_empty();
            grading.prepare(has_own_checks, self.args.spread(1, true).1)?;
            if let Some(tasks) = self.args.slurm {
                return self.hand_to_slurm(waiting, tasks.get().min(waiting));
            }
            let (at_once, threads) = self.args.spread(waiting, self.assignment.speed);
            grading.run(shard, at_once, threads)?;
        }
        if shard.is_none() {
            let gradebook = self.gradebook(&class, &grading.outcomes(&class.members)?)?;
            if !self.may_replace(standing.as_ref(), &gradebook, grading.faults())? {
                return Ok(UNFINISHED);
            }
            self.publish(&class, &gradebook, standing.as_ref())?;
        }
        Ok(if grading.faults() > 0 { UNFINISHED } else { 0 })
    }

    fn standing(&self) -> Result<Option<Gradebook>> {
        let (standing, out) = (self.store.gradebook()?, self.out.display());
        if let Some(Gradebook { lab, course, .. }) = &standing {
            ensure!(
                *lab == self.lab.id,
                "{out} holds the marks for {lab}. Give each lab a folder of its own"
            );
            if let Some(course) = course.as_ref().filter(|_| self.course.is_none()) {
                anyhow::bail!(
                    "{out} was graded with --course {}. Give that again",
                    course.display()
                );
            }
        }
        Ok(standing)
    }

    fn gradebook(&self, class: &Class, outcomes: &Outcomes) -> Result<Gradebook> {
        let max_checks = self.assignment.max_score(&self.lab);
        let max_writeup = self.course.and_then(|(_, lab)| lab.writeup);
        let scoring = Scoring {
            max_score: f64::from(max_checks) + max_writeup.unwrap_or_default(),
            members: &class.members,
            terms: &class.terms,
            marks: &class.marks,
            outcomes,
            course: self.course.map(|(course, _)| course),
            has_roster: class.roster.is_some(),
        };
        Ok(Gradebook {
            version: FORMAT_VERSION,
            lab: self.lab.id.clone(),
            course: self.course.map(|(course, _)| course.path.clone()),
            marks: (class.marks_path != self.store.path(marks::USUAL_NAME))
                .then(|| path::absolute(&class.marks_path))
                .transpose()?,
            column: class.column.clone(),
            max_checks,
            max_writeup,
            rows: (0..class.members.len())
                .map(|at| scoring.row(at))
                .collect::<Result<_>>()?,
        })
    }

    fn hand_to_slurm(&self, waiting: usize, tasks: usize) -> Result<u8> {
        let submission = slurm::Submission {
            lab: &self.lab.id,
            batch: self.args.for_a_job(self.out)?,
            tasks,
            cores: self.args.cores_in_a_task(),
            whole_nodes: self.assignment.speed,
            options: &self.args.sbatch,
        };
        let (array, last) = submission.submit(&self.store)?;
        show(summary::queued(waiting, &array, &last, self.out))?;
        Ok(0)
    }

    /// Shows what would change. A regrade waits to be accepted, and a fault never wipes out a score.
    fn may_replace(
        &self,
        standing: Option<&Gradebook>,
        new: &Gradebook,
        faults: usize,
    ) -> Result<bool> {
        let verdicts = |old: &str, new: &str| {
            let both = self.store.report(old).zip(self.store.report(new));
            both.map(|(old, new)| changes::verdicts(&old, &new))
                .unwrap_or_default()
        };
        let changed = Vec::from_iter(
            standing
                .iter()
                .flat_map(|old| changes::between(old, new, verdicts)),
        );
        let is_lost = faults > 0
            && changed
                .iter()
                .any(|it| it.is_regrade && it.new.fault.is_some());
        let waits = is_lost || !self.args.accept && changed.iter().any(|it| it.is_regrade);
        if let Some(standing) = standing.filter(|_| !changed.is_empty()) {
            show(summary::changes(&changed, standing, new, waits))?;
        }
        if waits {
            self.store.write(CHANGES, changes::csv(&changed)?)?;
            show(summary::waiting(&self.store.path(CHANGES), is_lost))?;
        } else {
            _ = fs::remove_file(self.store.path(CHANGES));
        }
        Ok(!waits)
    }

    fn publish(
        &self,
        class: &Class,
        gradebook: &Gradebook,
        standing: Option<&Gradebook>,
    ) -> Result<()> {
        let has_deadline = class.terms.iter().any(|it| it.due.is_some());
        let to_do = [
            publish::to_do(gradebook, has_deadline),
            class.warnings.clone(),
        ]
        .concat();
        let exports = exports::all(gradebook, class.roster.as_ref())?;
        marks::start(&class.marks_path, &class.members)?;
        let publication = Publication {
            lab: &self.lab,
            assignment: &self.assignment,
            gradebook,
            exports: &exports,
            to_do: &to_do,
            reveal: self.args.reveal,
        };
        publication.write(&self.store, standing)?;
        show(summary::written(&publication, self.out, &class.marks_path))
    }
}
