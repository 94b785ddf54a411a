use corelab_exam::{Kind, Question};
use corelab_litmus::Model;

use crate::listing::{Listing, code};
use crate::{answer, items, numbers, sample, text};

/// Each step's thread and words, from the drawing. Step 1 is at index 0.
pub fn steps(question: &Question) -> Vec<(usize, String)> {
    let mut lines = text(&question.setting[3]).lines();
    let lanes = Vec::from_iter(
        lines
            .next()
            .unwrap()
            .match_indices('P')
            .map(|(column, _)| column),
    );
    let step = |line: &str| {
        let words = line[lanes[0]..].trim_start();
        let lane = lanes
            .iter()
            .position(|&column| column == line.len() - words.len());
        (lane.unwrap(), words.to_owned())
    };
    lines.map(step).collect()
}

/// Whether RC11 gives no race, and no registers but the one set of values that SC gives.
fn is_right(listing: &Listing) -> bool {
    let lines = listing.0.iter().flatten().map(|line| code(line));
    let registers = lines
        .filter(|line| line.starts_with('r'))
        .map(|line| format!("{} = 0", &line[..2]));
    let shown = Vec::from_iter(registers).join(", ");
    let (sc, rc11) = (
        listing.check(&shown, Model::Sc),
        listing.check(&shown, Model::Rc11),
    );
    assert_eq!(sc.allowed_outcomes().len(), 1, "{listing:?}");
    !rc11.racy && rc11.allowed_outcomes() == sc.allowed_outcomes()
}

/// Happens-before as chapter 9 defines it, on the drawing. Every flag is read at its newest value.
fn happens_before(steps: &[(usize, String)]) -> Vec<Vec<bool>> {
    let has = |step: usize, word: &str| steps[step].1.contains(word);
    let is_half = |step, order| has(step, order) || has(step, "AcqRel");
    let fences = |step: usize| {
        (0..steps.len()).filter(move |&it| steps[it].0 == steps[step].0 && has(it, "fence"))
    };
    let mut edges = Vec::new();
    for second in 0..steps.len() {
        edges.extend(
            (0..second)
                .filter(|&it| steps[it].0 == steps[second].0)
                .map(|it| (it, second)),
        );
        if !has(second, "→") && !has(second, "was") {
            continue;
        }
        let place = &steps[second].1[..1];
        let stores = (0..second)
            .rev()
            .filter(|&it| has(it, &format!("{place} ←")));
        let seen = numbers(&steps[second].1).pop();
        for store in stores.skip_while(|&it| numbers(&steps[it].1).first() != seen.as_ref()) {
            let releases = fences(store).filter(|&it| it < store).chain([store]);
            for release in releases.filter(|&it| is_half(it, "Release")) {
                let acquires = fences(second).filter(|&it| it > second).chain([second]);
                edges.extend(
                    acquires
                        .filter(|&it| is_half(it, "Acquire"))
                        .map(|it| (release, it)),
                );
            }
            if !has(store, "was") {
                break;
            }
        }
    }
    let mut before = vec![vec![false; steps.len()]; steps.len()];
    edges.sort_by_key(|&(_, to)| to);
    for (from, to) in edges {
        for (step, row) in before.iter_mut().enumerate() {
            row[to] |= step == from || row[from];
        }
    }
    before
}

#[test]
fn the_drawing_has_the_keys_order_and_its_one_fault() {
    for question in sample(Kind::Trace) {
        let steps = steps(question);
        let before = happens_before(&steps);
        let asked = numbers(&question.parts[0].prompt);
        let said = answer(question, 0).verdict.to_lowercase();
        for (pair, word) in asked.chunks(2).zip(said.split(", and ")) {
            assert_eq!(
                before[pair[0] - 1][pair[1] - 1],
                word.starts_with("yes"),
                "{steps:?}"
            );
        }

        let mut faults = Vec::new();
        for (second, (_, later)) in steps.iter().enumerate() {
            for (first, (_, earlier)) in steps[..second].iter().enumerate() {
                let both = [&**earlier, later];
                let conflict =
                    both.contains(&"write p") && both.iter().all(|it| it.ends_with(" p"));
                if conflict && !before[first][second] {
                    faults.push(format!(
                        "Step {} races with step {}.",
                        first + 1,
                        second + 1
                    ));
                }
            }
            let newest = steps[..second]
                .iter()
                .rposition(|(_, it)| it.starts_with("x ←"));
            if let Some(store) = newest
                .filter(|&it| later.starts_with("x →") && numbers(&steps[it].1) != numbers(later))
            {
                assert!(!before[store][second], "{steps:?}");
                faults.push(format!(
                    "Step {} is stale: it misses step {}.",
                    second + 1,
                    store + 1
                ));
            }
        }
        assert_eq!(faults, [&*answer(question, 1).verdict], "{steps:?}");
    }
}

/// The programs that the key's lists of mends describe.
fn mended(question: &Question) -> Vec<Listing> {
    let (listing, lists) = (Listing::of(question), &answer(question, 3).explanation);
    let sentences = items(lists).iter().chain(items(&lists[1..]));
    sentences.flat_map(|it| listing.following(it)).collect()
}

#[test]
fn the_keys_first_mend_works_with_real_loops() {
    for question in sample(Kind::Trace).iter().take(3) {
        assert!(!is_right(&Listing::of(question)), "{question:?}");
        assert!(is_right(&mended(question)[0]), "{question:?}");
    }
}

#[test]
#[ignore = "long"]
fn the_key_lists_exactly_the_changes_that_mend() {
    for question in sample(Kind::Trace) {
        let (listing, listed) = (Listing::of(question), mended(question));
        assert!(!is_right(&listing), "{listing:?}");
        for neighbour in listing.neighbours() {
            assert_eq!(
                is_right(&neighbour),
                listed.contains(&neighbour),
                "{neighbour:?}"
            );
        }
    }
}
