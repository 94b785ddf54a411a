//! How many questions differ by more than their names, and how far a guess gets.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use corelab_exam::{Kind, Question};

use crate::listing::{Listing, code, order};
use crate::{answer, first_question, histories, mesi, numbers, permutations, sample, traces};

/// Renames things in the order in which they first appear.
fn renamed<T: PartialEq>(names: impl IntoIterator<Item = T>) -> Vec<usize> {
    let names = Vec::from_iter(names);
    let first = |name| names.iter().position(|other| other == name).unwrap();
    names.iter().map(first).collect()
}

/// The same for programs that differ only in names, values and the order of their threads.
fn program_shape(question: &Question, with_orderings: bool) -> String {
    let Listing(threads) = Listing::of(question);
    let shape = |arrangement: Vec<usize>| {
        let (mut kinds, mut places) = (String::new(), Vec::new());
        for thread in arrangement {
            let lines = threads[thread]
                .iter()
                .filter(|it| with_orderings || !it.contains("fence"));
            for line in lines {
                let words = Vec::from_iter(code(line).split(|it: char| !it.is_alphabetic()));
                places.extend(
                    words
                        .iter()
                        .find(|word| word.len() == 1 && **word != "r")
                        .copied(),
                );
                kinds += words.iter().find(|word| word.len() > 1).unwrap_or(&"plain");
                kinds += if words[0] == "r" { "?" } else { "!" };
                kinds += order(line).filter(|_| with_orderings).unwrap_or_default();
            }
            kinds += "|";
        }
        format!("{kinds}{:?}", renamed(places))
    };
    permutations(threads.len())
        .into_iter()
        .map(shape)
        .min()
        .unwrap()
}

/// The calls, which of them share an item, and which end before which start.
fn history_shape(part: &corelab_exam::Part) -> String {
    let bars = histories::bars(part);
    let shape = |arrangement: Vec<usize>| {
        let calls = Vec::from_iter(arrangement.iter().map(|&it| &bars[it]));
        let names = calls
            .iter()
            .map(|it| it.label.replace(char::is_numeric, ""));
        let precedes = calls
            .iter()
            .flat_map(|a| calls.iter().map(|b| a.end < b.start));
        (
            Vec::from_iter(names),
            renamed(calls.iter().map(|it| numbers(&it.label))),
            Vec::from_iter(precedes),
        )
    };
    let by_method = |order: &Vec<usize>| order.is_sorted_by_key(|&it| &bars[it].label[..3]);
    let least = permutations(bars.len())
        .into_iter()
        .filter(by_method)
        .map(shape)
        .min();
    format!("{} {least:?}", &part.prompt[..7])
}

fn shape(question: &Question) -> String {
    match question.kind {
        Kind::Litmus | Kind::Trace => program_shape(question, true),
        Kind::Linearizability => question.parts.iter().map(history_shape).collect(),
        Kind::Mesi => {
            let steps = mesi::steps(question);
            let names = |of: fn(&mesi::Step) -> usize| renamed(steps.iter().map(of));
            let verbs = Vec::from_iter(steps.iter().map(|it| &it.verb));
            format!(
                "{verbs:?} {:?}",
                [
                    names(|it| it.core),
                    names(|it| it.variable),
                    names(|it| it.line)
                ]
            )
        }
    }
}

/// Each short answer that could be guessed: its name, something that a glance shows, and the answer.
fn guessable(question: &Question) -> Vec<(&'static str, String, String)> {
    let verdict = |part| answer(question, part).verdict.clone();
    match question.kind {
        Kind::Litmus => {
            let printed = crate::items(&question.setting);
            let zeros = printed[0]
                .matches("= 0")
                .count()
                .cmp(&printed[1].matches("= 0").count());
            let lines = Listing::of(question).0.concat();
            let strong = lines.iter().filter(|it| !it.contains("Relaxed")).count();
            vec![
                (
                    "SC, by which has more zeros",
                    format!("{zeros:?}"),
                    verdict(0),
                ),
                (
                    "x86-TSO and RC11, by lines not Relaxed",
                    strong.to_string(),
                    verdict(1) + &verdict(2),
                ),
            ]
        }
        Kind::Trace => {
            let steps = traces::steps(question).len().to_string();
            let asked = numbers(&question.parts[0].prompt);
            let (first, second) = verdict(0)
                .to_lowercase()
                .split_once(", and ")
                .map(|(a, b)| (a == "yes", b == "yes."))
                .unwrap();
            let probe = |at: usize, yes: bool| {
                (
                    "happens-before, by distance",
                    (asked[at + 1] - asked[at]).to_string(),
                    yes.to_string(),
                )
            };
            vec![
                probe(0, first),
                probe(2, second),
                (
                    "stale, by steps",
                    steps,
                    verdict(1).contains("stale").to_string(),
                ),
            ]
        }
        Kind::Linearizability => {
            let glance = |part: usize| {
                let labels = String::from_iter(
                    histories::bars(&question.parts[part])
                        .into_iter()
                        .map(|it| it.label),
                );
                format!(
                    "{} {} {}",
                    &question.parts[part].prompt[..7],
                    labels.contains("None"),
                    labels.matches("push").count()
                )
            };
            let answers = numbers(&verdict(2)).len() + verdict(2).matches("None").count();
            let judged = |part| {
                (
                    "linearizable, by structure, pushes and None",
                    glance(part),
                    verdict(part),
                )
            };
            vec![
                judged(0),
                judged(1),
                (
                    "hidden answers, by the same",
                    glance(2),
                    answers.to_string(),
                ),
            ]
        }
        Kind::Mesi => {
            let steps = mesi::steps(question);
            let used = BTreeSet::from_iter(steps.iter().map(|it| it.variable))
                .len()
                .to_string();
            let sharing = verdict(1);
            let (said_false, said_true) = sharing.split_once("True").unwrap();
            let counts = format!(
                "{} false, {} true",
                numbers(said_false).len(),
                numbers(said_true).len()
            );
            let protocol = question.parts[2]
                .prompt
                .split('.')
                .next()
                .unwrap()
                .to_owned();
            let first_change = format!("{:?}", numbers(&verdict(2)).first());
            vec![
                ("misses, by variables used", used, counts),
                (
                    "first step that changes, by protocol",
                    protocol,
                    first_change,
                ),
            ]
        }
    }
}

fn distinct(shapes: impl Iterator<Item = String>) -> usize {
    BTreeSet::from_iter(shapes).len()
}

/// For each short answer: how often each value comes with each glance.
type Tallies = BTreeMap<&'static str, BTreeMap<String, BTreeMap<String, usize>>>;

fn tallies(questions: &[Question]) -> Tallies {
    let mut tallies = Tallies::new();
    for (name, glance, value) in questions.iter().flat_map(guessable) {
        *tallies
            .entry(name)
            .or_default()
            .entry(glance)
            .or_default()
            .entry(value)
            .or_default() += 1;
    }
    tallies
}

#[test]
fn seeds_give_different_questions_with_different_answers() {
    for questions in Kind::ALL.map(sample) {
        assert!(distinct(questions.iter().map(shape)) > questions.len() * 8 / 10);
        for (name, by_glance) in tallies(questions) {
            let values = by_glance.values().flat_map(|it| it.keys().cloned());
            assert!(distinct(values) > 1, "{name}");
        }
    }
}

/// Prints the figures that the manual quotes, with `--nocapture`.
#[test]
#[ignore = "long"]
fn five_hundred_seeds_are_varied_and_hard_to_guess() {
    const SEEDS: usize = 500;
    for kind in Kind::ALL {
        let mut times = Vec::new();
        let timed = |seed| {
            let start = Instant::now();
            let question = first_question(kind, seed);
            times.push(start.elapsed());
            question
        };
        let questions = Vec::from_iter((0..SEEDS as u64).map(timed));
        times.sort();
        println!(
            "{}: median {:?}, slowest {:?}",
            kind.name(),
            times[SEEDS / 2],
            times[SEEDS - 1]
        );
        let different = distinct(questions.iter().map(shape));
        println!("  {different} distinct of {SEEDS}");
        assert!(different > SEEDS * 8 / 10);
        if matches!(kind, Kind::Litmus | Kind::Trace) {
            let bare = distinct(questions.iter().map(|it| program_shape(it, false)));
            println!("  {bare} without orderings and fences");
        } else if kind == Kind::Linearizability {
            let histories = distinct(questions.iter().flat_map(|it| &it.parts).map(history_shape));
            println!("  {histories} histories of {}", 3 * SEEDS);
        }
        for (name, by_glance) in tallies(&questions) {
            let mut totals = BTreeMap::<_, usize>::new();
            by_glance
                .values()
                .flatten()
                .for_each(|(value, count)| *totals.entry(value).or_default() += count);
            let best: usize = by_glance.values().filter_map(|it| it.values().max()).sum();
            let share = 100.0 * best as f64 / totals.values().sum::<usize>() as f64;
            println!("  {name}: {totals:?}. The best guess gets {share:.0}%");
            assert!(share < 90.0, "{name}");
        }
    }
}
