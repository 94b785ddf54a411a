use std::collections::{BTreeSet, HashMap};

use corelab_exam::{Kind, Question};
use corelab_litmus::Model;

use crate::listing::{Listing, call};
use crate::{answer, items, sample, text};

/// The outcome that the key says SC allows, and the other.
fn outcomes(question: &Question) -> [&str; 2] {
    let [a, b] = [0, 1].map(|at| items(&question.setting)[at].split_once(": ").unwrap().1);
    match &*answer(question, 0).verdict {
        "SC allows A." => [a, b],
        _ => [b, a],
    }
}

#[test]
fn the_printed_program_has_the_keys_verdicts() {
    for question in sample(Kind::Litmus) {
        let (listing, [ordinary, weak]) = (Listing::of(question), outcomes(question));
        assert!(listing.check(ordinary, Model::Sc).allowed, "{listing:?}");
        assert!(!listing.check(weak, Model::Sc).allowed, "{listing:?}");
        for (part, model) in [(1, Model::Tso), (2, Model::Rc11)] {
            let allowed = answer(question, part).verdict == "Allowed.";
            assert_eq!(listing.check(weak, model).allowed, allowed, "{listing:?}");
            let source = question.source.as_ref().unwrap();
            assert_eq!(
                corelab_litmus::check(source, model).unwrap().allowed,
                allowed
            );
        }
    }
}

#[test]
fn the_keys_interleaving_gives_its_outcome() {
    for question in sample(Kind::Litmus) {
        let listing = Listing::of(question);
        let sentence = text(&answer(question, 0).explanation[0])
            .split('.')
            .next()
            .unwrap();
        let labels = Vec::from_iter(sentence.split(' ').filter(|word| word.starts_with('(')));
        let mut values = HashMap::new();
        for label in &labels {
            let call = call(listing.line(label)).unwrap();
            let old = values.get(call.place).copied().unwrap_or("0");
            values.extend(call.register.map(|register| (register, old)));
            values.extend(call.value.map(|value| (call.place, value)));
        }
        for term in outcomes(question)[0].split(", ") {
            let (name, value) = term.split_once(" = ").unwrap();
            assert_eq!(values[name], value, "{listing:?}: {sentence}");
        }
        for lines in &listing.0 {
            let accesses = lines.iter().filter(|line| call(line).is_some());
            let turns =
                accesses.map(|line| labels.iter().position(|it| line.starts_with(it)).unwrap());
            assert!(turns.is_sorted(), "{listing:?}: {sentence}");
        }
    }
}

#[test]
fn the_key_lists_exactly_the_changes_that_reverse_the_verdict() {
    for question in sample(Kind::Litmus) {
        let (listing, [_, weak]) = (Listing::of(question), outcomes(question));
        let allowed = answer(question, 2).verdict == "Allowed.";
        let reverses = |other: &Listing| other.check(weak, Model::Rc11).allowed != allowed;
        let sentences = items(&answer(question, 3).explanation);
        let listed = BTreeSet::from_iter(sentences.iter().flat_map(|it| listing.following(it)));
        assert!(!listed.is_empty());
        assert_eq!(
            listed,
            listing.neighbours().into_iter().filter(reverses).collect()
        );
    }
}
