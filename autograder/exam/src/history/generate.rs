//! Draws histories that are nearly right, so that the verdict turns on which calls overlap.

use super::calls::{Call, History, Structure, THREADS};
use crate::dice::Dice;
use crate::linearize::Model;
use crate::queue::{Offer, Op};
use crate::{End, Queue};

const CALLS: usize = 6;
/// So that the key can list them all.
const MOST_ORDERS: usize = 4;

/// A history that takes some thought to judge, with the verdict that is asked for.
pub fn to_judge(structure: Structure, linearizable: bool, dice: &mut Dice) -> History {
    // Drawn first, since a None would otherwise be a sign of one verdict.
    let has_none = dice.percent(50);
    dice.until(|dice| {
        let history = nearly_right(structure, dice)?;
        let nones = history
            .calls
            .iter()
            .filter(|call| call.item().is_none())
            .count();
        if nones != usize::from(has_none) || history.is_linearizable() != linearizable {
            return None;
        }
        let is_worth_setting = if linearizable {
            let orders = history.orders().linearizations;
            let is_obvious = |order: &Vec<usize>| {
                order.is_sorted() || order.is_sorted_by_key(|&it| history.calls[it].end)
            };
            orders.len() <= MOST_ORDERS && !orders.iter().any(is_obvious)
        } else {
            let core = history.core();
            let is_shared = core
                .calls
                .iter()
                .any(|it| it.thread != core.calls[0].thread);
            // Six calls are seldom enough for a stack's clash to involve an overlap.
            let is_subtle = structure == Structure::Stack || overlapping(&core.calls) > 0;
            core.calls.len() >= 3
                && is_shared
                && is_subtle
                && core.orders().dead_ends.len() <= MOST_ORDERS
        };
        is_worth_setting.then_some(history)
    })
}

/// A history, and the take whose answer is to be hidden.
pub fn with_a_gap(structure: Structure, dice: &mut Dice) -> (History, usize) {
    // A take of the oldest item seldom or never has three right answers and a wrong one.
    let wanted = 1 + dice.below(if structure == Structure::Stack { 3 } else { 2 });
    dice.until(|dice| {
        let history = nearly_right(structure, dice)?;
        let takes = (0..CALLS).filter(|&call| matches!(history.calls[call].op, Op::Take(..)));
        let hidden = dice.any(takes)?;
        // The key names calls by their answers, so the hidden one must not be a second None.
        if (0..CALLS).any(|call| call != hidden && history.calls[call].item().is_none()) {
            return None;
        }
        let answers = plausible_answers(&history, hidden);
        let possible = answers
            .iter()
            .filter(|&&it| history.answering(hidden, it).is_linearizable());
        (possible.count() == wanted && answers.len() > wanted.max(2)).then_some((history, hidden))
    })
}

/// None, and each item that no other call takes and whose push starts before the hidden call ends.
pub fn plausible_answers(history: &History, hidden: usize) -> Vec<Option<u32>> {
    let others = || {
        history
            .calls
            .iter()
            .enumerate()
            .filter(|&(at, _)| at != hidden)
            .map(|(_, call)| call)
    };
    let pushes = others()
        .filter(|call| matches!(call.op, Op::Put(_)) && call.start < history.calls[hidden].end);
    let untaken = pushes
        .map(Call::item)
        .filter(|&item| others().filter(|call| call.item() == item).count() == 1);
    let mut answers = Vec::from_iter(untaken);
    answers.sort_unstable();
    answers.push(None);
    answers
}

/// The answers come from a run in which each call takes effect within its span, or somewhat late.
fn nearly_right(structure: Structure, dice: &mut Dice) -> Option<History> {
    let pushes = dice.pick(&[3, 3, 4]);
    let mut calls = spans(dice)?;
    let may_push = |&call: &usize| structure != Structure::Deque || calls[call].thread == 0;
    let pushers = dice.shuffled((0..CALLS).filter(may_push));
    for call in &mut calls {
        let is_thief = structure == Structure::Deque && call.thread != 0;
        let end = if structure == Structure::Queue || is_thief {
            End::Oldest
        } else {
            End::Newest
        };
        call.op = Op::Take(end, None);
    }
    for (id, &call) in (1..).zip(pushers.get(..pushes)?) {
        calls[call].op = Op::Put(Offer { id, producer: 0 });
    }
    // Each thread keeps its own order, so only real time can rule the history out.
    let slack = dice.pick(&[4, 8, 12]);
    let mut order = Vec::new();
    let mut latest = [0; THREADS];
    for (index, call) in calls.iter().enumerate() {
        let instant = call.start + dice.below(call.end - call.start + slack);
        latest[call.thread] = latest[call.thread].max(instant);
        order.push((latest[call.thread], index));
    }
    order.sort_unstable();

    let mut model = Queue::unbounded();
    for (_, call) in order {
        let op = &mut calls[call].op;
        if let Op::Take(end, _) = *op {
            let mut answers = (1..=pushes as u32)
                .map(Some)
                .chain([None])
                .map(|it| Op::Take(end, it));
            *op = answers.find(|answer| model.clone().apply(answer))?;
        }
        model.apply(op);
    }
    Some(History { structure, calls })
}

/// Calls with no two starts or ends at one time. The first thread may be busier, as a deque's owner is.
fn spans(dice: &mut Dice) -> Option<Vec<Call>> {
    let shares = dice.pick(&[[2, 2, 2], [3, 2, 1], [3, 1, 2], [4, 1, 1]]);
    let moments = (0..THREADS).flat_map(|thread| std::iter::repeat_n(thread, 2 * shares[thread]));
    let mut calls: Vec<Call> = Vec::new();
    for (time, thread) in (1..).zip(dice.shuffled(moments)) {
        match calls
            .iter_mut()
            .find(|call| call.thread == thread && call.end == 0)
        {
            Some(open) => open.end = time,
            None => calls.push(Call {
                thread,
                start: time,
                end: 0,
                op: Op::Take(End::Oldest, None),
            }),
        }
    }
    (overlapping(&calls) >= CALLS - 1).then_some(calls)
}

/// How many of the calls overlap another.
fn overlapping(calls: &[Call]) -> usize {
    let overlap = |a: &Call, b: &Call| a.thread != b.thread && a.start < b.end && b.start < a.end;
    calls
        .iter()
        .filter(|a| calls.iter().any(|b| overlap(a, b)))
        .count()
}
