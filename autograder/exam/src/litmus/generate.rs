//! Draws a program round a cycle, with orderings that are one change from the other verdict.

use corelab_litmus::Model;
use corelab_litmus::report::Outcome;
use corelab_protocol::Order::{Relaxed, SeqCst};

use super::verdict::Verdict;
use crate::dice::Dice;
use crate::program::{Change, Edit, Op, Program};
use crate::words::joined;

const MOST_ACCESSES: usize = 6;

pub struct Puzzle {
    pub program: Program,
    /// An outcome that SC forbids, in the engine's notation.
    pub weak: String,
    /// One that SC allows, and that differs from it in one value.
    pub ordinary: String,
    /// Every single change that reverses RC11's verdict.
    pub reversals: Vec<Change>,
}

/// What x86-TSO allows, RC11 allows too. So there are three pairs of verdicts.
#[derive(Clone, Copy, PartialEq)]
enum AllowedBy {
    Both,
    Rc11Alone,
    Neither,
}

impl Puzzle {
    pub fn draw(dice: &mut Dice) -> Self {
        let wanted = dice.pick(&[AllowedBy::Both, AllowedBy::Rc11Alone, AllowedBy::Neither]);
        // Otherwise the outcome with more zeros would usually be the weak one.
        let weak_has_more_zeros = dice.percent(50);
        dice.until(|dice| {
            let program = skeleton(dice)?;
            let mut puzzle = Puzzle::with_outcomes(program, weak_has_more_zeros, dice)?;
            let tso_should_allow = wanted == AllowedBy::Both;
            if tso_should_allow && !puzzle.is_allowed(Model::Tso) {
                return None;
            }
            puzzle.order_just_enough(dice);
            if wanted != AllowedBy::Neither {
                puzzle.misplace_an_ordering(dice)?;
            }
            // Otherwise every weakening would reverse a verdict of forbidden.
            puzzle.add_a_decoy(dice, |change| change.edit == Edit::Reorder);
            if puzzle.is_allowed(Model::Tso) != tso_should_allow {
                return None;
            }
            puzzle.reversals = puzzle.fair_reversals()?;
            Some(puzzle)
        })
    }

    /// `None` if there are none, or if the course's rules would mislead about some change.
    fn fair_reversals(&self) -> Option<Vec<Change>> {
        let verdict = Verdict::new(&self.program, &self.weak, Model::Rc11);
        verdict.is_fair().then_some(())?;
        let (mut fair, mut all) = (0, Vec::new());
        for change in self.program.changes() {
            let program = self.program.changed(change);
            let after = Verdict::new(&program, &self.weak, Model::Rc11);
            // A reversal that the rules do not foresee can cost nobody a mark.
            if after.is_allowed() != verdict.is_allowed() {
                all.push(change);
                fair += usize::from(after.is_fair());
            } else if !after.is_fair() {
                return None;
            }
        }
        (fair > 0).then_some(all)
    }

    fn is_allowed(&self, model: Model) -> bool {
        self.program.check(&self.weak, model).allowed
    }

    fn is_allowed_after(&self, change: Change) -> bool {
        self.program
            .changed(change)
            .check(&self.weak, Model::Rc11)
            .allowed
    }

    fn with_outcomes(program: Program, weak_has_more_zeros: bool, dice: &mut Dice) -> Option<Self> {
        let outcomes = program.check(&all_zero(&program), Model::Sc).outcomes;
        let threads = program.threads.len();
        let weak = dice.any(outcomes.iter().filter(|it| needs_all_threads(it, threads)))?;
        let zeros = |it: &Outcome| it.values.iter().filter(|value| *value == "0").count();
        let is_near = |it: &&Outcome| {
            let differences = it.values.iter().zip(&weak.values).filter(|(a, b)| a != b);
            let has_wrong_zeros = match weak_has_more_zeros {
                true => zeros(it) > zeros(weak),
                false => zeros(it) < zeros(weak),
            };
            it.allowed && differences.count() == 1 && !has_wrong_zeros
        };
        let puzzle = Puzzle {
            program,
            weak: weak.text.clone(),
            reversals: Vec::new(),
            ordinary: dice.any(outcomes.iter().filter(is_near))?.text.clone(),
        };
        // This leaves out load buffering, which RC11 forbids and Rust does not.
        puzzle.is_allowed(Model::Rc11).then_some(puzzle)
    }

    /// Forbids the outcome with SeqCst everywhere, and then weakens for as long as it stays forbidden.
    fn order_just_enough(&mut self, dice: &mut Dice) {
        for lines in &mut self.program.threads {
            lines.iter_mut().for_each(|line| line.order = SeqCst);
            if lines.len() > 1 && dice.percent(50) {
                lines.insert(1 + dice.below(lines.len() - 1), Op::Fence.with(SeqCst));
            }
        }
        loop {
            let mut changes = dice.shuffled(self.program.changes()).into_iter();
            let spare =
                changes.find(|&it| self.program.is_weakened_by(it) && !self.is_allowed_after(it));
            let Some(change) = spare else { return };
            self.program = self.program.changed(change);
        }
    }

    /// Takes away an ordering that is needed and adds one that does not help, so that counting
    /// the orderings does not give the verdict.
    fn misplace_an_ordering(&mut self, dice: &mut Dice) -> Option<()> {
        let changes = self.program.changes().into_iter();
        let needed = dice.any(changes.filter(|&it| self.program.is_weakened_by(it)))?;
        let lost = self.program.line(needed.at).order;
        self.program = self.program.changed(needed);
        let edit = match needed.edit {
            Edit::RemoveFence => Edit::AddFenceBefore,
            other => other,
        };
        self.add_a_decoy(dice, |it| {
            it.edit == edit && (it.order == SeqCst) == (lost == SeqCst)
        });
        self.is_allowed(Model::Rc11).then_some(())
    }

    /// Makes a change that suits, weakens nothing, and leaves RC11's verdict as it is, if there is one.
    fn add_a_decoy(&mut self, dice: &mut Dice, suits: impl Fn(Change) -> bool) {
        let allowed = self.is_allowed(Model::Rc11);
        let decoy = dice
            .shuffled(self.program.changes())
            .into_iter()
            .find(|&it| {
                suits(it)
                    && !self.program.is_weakened_by(it)
                    && self.is_tidy_after(it)
                    && self.is_allowed_after(it) == allowed
            });
        if let Some(decoy) = decoy {
            self.program = self.program.changed(decoy);
        }
    }

    fn is_tidy_after(&self, change: Change) -> bool {
        let threads = self.program.changed(change).threads;
        let mut pairs = threads.iter().flat_map(|lines| lines.windows(2));
        !pairs.any(|pair| pair.iter().all(|line| line.op == Op::Fence))
    }
}

/// Relaxed accesses in a ring: each thread's last is to the location of the next thread's first.
fn skeleton(dice: &mut Dice) -> Option<Program> {
    let count = dice.pick(&[2, 3]);
    let has_lone_store = count == 3 && dice.percent(40);
    let places = dice.shuffled("xyz".chars().take(count - usize::from(has_lone_store)));
    let access = |place, dice: &mut Dice| match dice.below(20) {
        0..9 => Op::Load(place),
        9..19 => Op::Store(place, 0),
        _ => Op::Swap(place, 0),
    };
    let mut threads = Vec::new();
    for (index, &first) in places.iter().enumerate() {
        let last = places[(index + 1) % places.len()];
        threads.push(vec![access(first, dice), access(last, dice)]);
    }
    if has_lone_store {
        threads.push(vec![Op::Store(places[0], 0)]);
    }
    let spare = MOST_ACCESSES - threads.iter().map(Vec::len).sum::<usize>();
    for _ in 0..dice.below(spare + 1) {
        let (thread, place) = (dice.below(count), dice.pick(&places));
        let index = dice.below(threads[thread].len() + 1);
        threads[thread].insert(index, access(place, dice));
    }
    let relaxed = |ops: Vec<Op>| ops.into_iter().map(|op| op.with(Relaxed)).collect();
    let mut program = Program {
        threads: dice.shuffled(threads).into_iter().map(relaxed).collect(),
    };
    for place in places {
        let writers = dice.shuffled(program.writers(place));
        // With at most two stores, of different values, an outcome fixes every edge of its graph.
        if !(1..=2).contains(&writers.len()) {
            return None;
        }
        for (number, (thread, index)) in (1..).zip(writers) {
            if let Op::Store(_, value) | Op::Swap(_, value) = &mut program.threads[thread][index].op
            {
                *value = number;
            }
        }
    }
    (!program.repeats_a_write()).then_some(program)
}

/// An outcome that names every register, and each location whose last value is in doubt.
fn all_zero(program: &Program) -> String {
    let loads = program
        .lines()
        .filter(|(_, line)| line.op.sets_a_register());
    let registers = loads.map(|(at, _)| format!("{}:{}=0", at.0, program.register(at)));
    let places = program.places().into_iter();
    let contested = places.filter(|&place| program.writers(place).count() > 1);
    let outcome = joined(
        registers.chain(contested.map(|place| format!("{place}=0"))),
        "; ",
    );
    // A program with neither has one outcome, and is thrown away.
    if outcome.is_empty() {
        "x=0".to_owned()
    } else {
        outcome
    }
}

/// Whether SC forbids the outcome by a cycle through every thread, and coherence alone does not.
fn needs_all_threads(outcome: &Outcome, threads: usize) -> bool {
    outcome.violation.as_ref().is_some_and(|violation| {
        let events = &outcome.execution.events;
        let visits = |thread| {
            violation
                .cycle
                .iter()
                .any(|link| events[link.from].thread == Some(thread))
        };
        violation.axiom == "sequential consistency" && (0..threads).all(visits)
    })
}
