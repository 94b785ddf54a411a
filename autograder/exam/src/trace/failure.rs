//! Finds an execution with exactly one fault, in a program that one change mends.

use corelab_litmus::Model;

use super::generate::{self, ATOMIC, PLAIN, SHAPES, Turns};
use super::run::Run;
use crate::dice::Dice;
use crate::program::{Change, Edit, Op, Program, is_weaker};
use crate::words::joined;

pub struct Failure {
    pub program: Program,
    pub run: Run,
    /// The two steps that race, or the store and the load that missed it.
    pub fault: (usize, usize),
    /// The registers' values under SC, in the litmus engine's notation.
    pub intended: String,
    /// The single changes after which no execution fails, with no ordering to spare.
    pub mends: Vec<Change>,
    /// Those that work too, with a stronger ordering than they need.
    pub wasteful_mends: Vec<Change>,
    /// The same steps, after the mend that is told in the key.
    pub mended: Run,
    /// Other pairs of steps to ask about.
    pub probes: [(usize, usize); 2],
}

impl Failure {
    pub fn draw(dice: &mut Dice) -> Self {
        let is_stale = dice.percent(50);
        let ordered = [dice.percent(50), dice.percent(50)];
        dice.until(|dice| Failure::attempt(dice.pick(&SHAPES), is_stale, ordered, dice))
    }

    fn attempt(turns: Turns, is_stale: bool, ordered: [bool; 2], dice: &mut Dice) -> Option<Self> {
        let program = generate::program(turns, dice)?;
        let fresh = Run::at_random(&program, dice);
        // Either kind of fault must look possible, and more than one pair must look like the race.
        let may_be_stale = |(_, load)| fresh.line(load).op == Op::Load(ATOMIC);
        if fresh.conflicts(PLAIN).count() < 2 || !fresh.conflicts(ATOMIC).any(may_be_stale) {
            return None;
        }
        let run = Run::following(&program, &fresh.schedule, is_stale);
        let races = run.races(PLAIN);
        let fault = match (&races[..], run.stale) {
            (&[], Some(stale)) => stale,
            (&[race], None) if !is_stale => race,
            _ => return None,
        };
        let first = probe(&run, ordered[0], &[fault], dice)?;
        let second = probe(&run, ordered[1], &[fault, first], dice)?;

        let intended = registers(&program, &fresh);
        let mut working = program.changes();
        // Replaying the drawn steps refutes most changes, at a fraction of the cost of a search.
        working.retain(|&change| {
            let again = replay(&program, change, &run);
            again.stale.is_none()
                && again.races(PLAIN).is_empty()
                && is_right(&program.changed(change), &intended)
        });
        // The key explains the fault by a mend that keeps the steps' numbers.
        let reorderings = working.iter().filter(|it| it.edit == Edit::Reorder);
        let mended = replay(&program, *reorderings.min_by_key(|it| it.order)?, &run);
        if !mended.happens_before(fault) {
            return None;
        }
        let (wasteful_mends, mends) = working.iter().partition(|change| {
            working
                .iter()
                .any(|it| it.is_like(change) && is_weaker(it.order, change.order))
        });
        Some(Failure {
            program,
            run,
            fault,
            intended,
            mends,
            wasteful_mends,
            mended,
            probes: [first, second],
        })
    }
}

/// The run's steps in the changed program, with a stale load if one is still allowed.
fn replay(program: &Program, change: Change, run: &Run) -> Run {
    let program = program.changed(change);
    let mut turns = Vec::new();
    for &at in &run.schedule {
        let lines = match change.edit {
            Edit::AddFenceBefore if at == change.at => 2,
            Edit::RemoveFence if at == change.at => 0,
            _ => 1,
        };
        turns.extend(std::iter::repeat_n(at.0, lines));
    }
    let line = |step: usize| {
        (
            turns[step],
            turns[..step]
                .iter()
                .filter(|&&it| it == turns[step])
                .count(),
        )
    };
    Run::following(&program, &Vec::from_iter((0..turns.len()).map(line)), true)
}

/// Two steps that look ordered, since the one leads to the other, and are or are not.
fn probe(
    run: &Run,
    ordered: bool,
    taken: &[(usize, usize)],
    dice: &mut Dice,
) -> Option<(usize, usize)> {
    let is_new = |pair: (usize, usize)| {
        taken
            .iter()
            .all(|other| other.0 != pair.0 && other.1 != pair.1)
    };
    dice.any(
        run.pairs()
            .filter(|&it| is_new(it) && run.leads_to(it) && run.happens_before(it) == ordered),
    )
}

fn registers(program: &Program, run: &Run) -> String {
    let steps = run.schedule.iter().enumerate();
    let loads = steps.filter(|&(step, _)| run.line(step).op.sets_a_register());
    joined(
        loads.map(|(step, &at)| format!("{}:{}={}", at.0, program.register(at), run.value(step))),
        "; ",
    )
}

/// Whether every execution that RC11 allows is free of races, and ends as intended.
fn is_right(program: &Program, intended: &str) -> bool {
    let report = program.check(intended, Model::Rc11);
    !report.racy
        && report
            .outcomes
            .iter()
            .all(|outcome| outcome.meets || !outcome.allowed)
}
