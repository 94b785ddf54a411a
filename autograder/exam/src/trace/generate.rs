//! Draws a program in which threads take turns with some data, and hand it on through flags.
//!
//! Every hand-over is right under SC. The orderings are drawn loosely, so that some fall short.

use corelab_protocol::Order::{self, AcqRel, Acquire, Relaxed, Release};

use crate::dice::Dice;
use crate::program::{Line, Op, Program};

pub const PLAIN: char = 'p';
pub const ATOMIC: char = 'x';
const FLAGS: [char; 3] = ['f', 'g', 'h'];
const MOST_LINES: usize = 13;
const MOST_LINES_IN_A_THREAD: usize = 7;

/// The threads that have each turn. Each turn waits for all of the one before it.
pub type Turns = &'static [&'static [usize]];

pub const SHAPES: [Turns; 8] = [
    &[&[0], &[1], &[0]],
    &[&[0], &[1], &[2]],
    &[&[0], &[1], &[0], &[1]],
    &[&[0], &[1], &[0], &[2]],
    &[&[0], &[1], &[2], &[0]],
    &[&[0, 1], &[2]],
    &[&[0, 1], &[2], &[0]],
    &[&[0], &[1, 2], &[0]],
];

pub fn program(turns: Turns, dice: &mut Dice) -> Option<Program> {
    let mut threads = vec![Vec::new(); 1 + turns.concat().into_iter().max()?];
    let mut fresh_flags = FLAGS.into_iter();
    let mut awaited = None;
    for (number, &turn) in turns.iter().enumerate() {
        let is_last = number + 1 == turns.len();
        // A thread that has its turn alone may move the same flag on, since nobody else waits for it.
        let (flag, before) = match awaited {
            Some(same) if is_last || (turn.len() == 1 && dice.percent(40)) => same,
            _ => (fresh_flags.next()?, 0),
        };
        let mut used: Vec<Op> = Vec::new();
        for &thread in turn {
            let work = work(number == 0 || is_last, dice);
            let clashes = |a: &Op| {
                used.iter()
                    .any(|b| a.place() == b.place() && (a.writes() || b.writes()))
            };
            if work.iter().any(clashes) {
                return None;
            }
            used.extend(&work);
            let lines = &mut threads[thread];
            if let Some((flag, value)) = awaited {
                lines.extend(half(Op::WaitFor(flag, value), Acquire, dice));
            }
            lines.extend(work.into_iter().map(|op| op.with(Relaxed)));
            if !is_last {
                let signal = match turn.len() > 1 || (before > 0 && dice.percent(70)) {
                    true => Op::AddOne(flag),
                    false => Op::Store(flag, before + 1),
                };
                lines.extend(half(signal, Release, dice).into_iter().rev());
            }
        }
        awaited = Some((flag, before + turn.len() as u64));
    }
    let mut program = Program { threads };
    number_the_writes(&mut program);
    program.threads = dice.shuffled(program.threads);
    is_presentable(&program).then_some(program)
}

/// A turn's accesses to the data. One in the middle may only pass the turn on.
fn work(must_touch_data: bool, dice: &mut Dice) -> Vec<Op> {
    let plain = dice.pick(&[Op::PlainRead(PLAIN), Op::PlainWrite(PLAIN, 0)]);
    let atomic = dice.pick(&[Op::Load(ATOMIC), Op::Store(ATOMIC, 0)]);
    let count = dice.pick(if must_touch_data {
        &[1, 1, 2]
    } else {
        &[0, 1, 1, 2][..]
    });
    dice.shuffled([plain, atomic])[..count].to_vec()
}

/// One half of a hand-over, from the flag towards the data: ordered, fenced, or wrongly one or the other.
fn half(op: Op, needed: Order, dice: &mut Dice) -> Vec<Line> {
    let opposite = if needed == Acquire { Release } else { Acquire };
    let (relaxed, fence) = (op.with(Relaxed), |order| Op::Fence.with(order));
    match dice.below(20) {
        0..2 if matches!(op, Op::AddOne(_)) => vec![op.with(dice.pick(&[opposite, AcqRel]))],
        0..9 => vec![op.with(needed)],
        9..13 => vec![relaxed, fence(needed)],
        13 => vec![relaxed, fence(opposite)],
        14 => vec![fence(needed), relaxed],
        _ => vec![relaxed],
    }
}

fn number_the_writes(program: &mut Program) {
    for place in [PLAIN, ATOMIC] {
        for (number, (thread, index)) in (1..).zip(Vec::from_iter(program.writers(place))) {
            if let Op::Store(_, value) | Op::PlainWrite(_, value) =
                &mut program.threads[thread][index].op
            {
                *value = number;
            }
        }
    }
}

fn is_presentable(program: &Program) -> bool {
    let is_fence = |line: &Line| line.op == Op::Fence;
    let is_tidy = |lines: &Vec<Line>| {
        lines.len() <= MOST_LINES_IN_A_THREAD
            && !lines.windows(2).any(|pair| pair.iter().all(is_fence))
    };
    // With one Relaxed use of a flag, that line would be the fault.
    let suspects = program.lines().filter(|(_, line)| {
        line.order == Relaxed && line.op.place().is_some_and(|place| FLAGS.contains(&place))
    });
    program.lines().count() <= MOST_LINES
        && program.threads.iter().all(is_tidy)
        && suspects.count() >= 2
        && !program.repeats_a_write()
}
