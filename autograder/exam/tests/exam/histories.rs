use std::collections::{BTreeSet, VecDeque};

use corelab_exam::{Bar, Block, Kind, Part};

use crate::{items, numbers, permutations, sample};

pub fn bars(part: &Part) -> Vec<Bar> {
    match &part.figure {
        Some(Block::History { threads, .. }) => threads.concat(),
        other => panic!("{other:?} is not a history"),
    }
}

/// By trying every order of the calls on a `VecDeque`.
fn linearizations(part: &Part, calls: &[Bar]) -> BTreeSet<String> {
    let pops_oldest = part.prompt.contains("pop takes the oldest");
    let works = |order: &Vec<usize>| {
        let mut inside = VecDeque::new();
        order.iter().enumerate().all(|(turn, &call)| {
            if order[turn..]
                .iter()
                .any(|&later| calls[later].end < calls[call].start)
            {
                return false;
            }
            let label = &calls[call].label;
            let item = numbers(label).pop();
            if label.starts_with("push") {
                inside.extend(item);
                true
            } else if pops_oldest || label.starts_with("steal") {
                inside.pop_front() == item
            } else {
                inside.pop_back() == item
            }
        })
    };
    let spell =
        |order: Vec<usize>| Vec::from_iter(order.iter().map(|&it| &*calls[it].label)).join(", ");
    permutations(calls.len())
        .into_iter()
        .filter(works)
        .map(spell)
        .collect()
}

#[test]
fn the_key_has_every_linearization_or_there_is_none() {
    for part in sample(Kind::Linearizability)
        .iter()
        .flat_map(|it| &it.parts[..2])
    {
        let (answer, calls) = (part.answer.as_ref().unwrap(), bars(part));
        let listed = match &*answer.verdict {
            "Linearizable." => items(&answer.explanation),
            _ => &[],
        };
        assert_eq!(
            linearizations(part, &calls),
            listed.iter().cloned().collect(),
            "{calls:?}"
        );
        let names = BTreeSet::from_iter(calls.iter().map(|call| &call.label));
        assert_eq!(names.len(), calls.len(), "two calls have one name");
    }
}

#[test]
fn the_key_has_every_answer_that_the_hidden_call_may_give() {
    for part in sample(Kind::Linearizability).iter().map(|it| &it.parts[2]) {
        let answer = part.answer.as_ref().unwrap();
        for guess in ["1", "2", "3", "4", "None"] {
            let mut calls = bars(part);
            calls
                .iter_mut()
                .for_each(|call| call.label = call.label.replace('?', guess));
            let orders = linearizations(part, &calls);
            assert_eq!(
                answer.verdict.contains(guess),
                !orders.is_empty(),
                "{calls:?}"
            );
            let lead = format!("{guess}, as in ");
            let shown = items(&answer.explanation)
                .iter()
                .find_map(|it| it.strip_prefix(&lead));
            assert_eq!(
                shown.is_some_and(|it| orders.contains(it.trim_end_matches('.'))),
                !orders.is_empty()
            );
        }
    }
}
