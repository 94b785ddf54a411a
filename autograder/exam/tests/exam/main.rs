//! The keys are checked from what the paper prints, by means that the crate does not use.

mod histories;
mod listing;
mod litmus;
mod mesi;
mod papers;
mod traces;
mod variety;

use std::sync::OnceLock;

use corelab_exam::{Answer, Block, Exam, Kind, Question};

fn first_question(kind: Kind, seed: u64) -> Question {
    Exam::new(seed, &[kind], 1).key().questions.remove(0)
}

/// Drawn once, for every test. `EXAM_SEEDS=N` widens it.
fn sample(kind: Kind) -> &'static [Question] {
    static SAMPLES: [OnceLock<Vec<Question>>; 4] = [const { OnceLock::new() }; 4];
    let seeds = match kind {
        Kind::Litmus | Kind::Trace => 8,
        Kind::Mesi | Kind::Linearizability => 20,
    };
    let seeds = std::env::var("EXAM_SEEDS").map_or(seeds, |count| count.parse().unwrap());
    SAMPLES[kind as usize]
        .get_or_init(|| (0..seeds).map(|seed| first_question(kind, seed)).collect())
}

fn answer(question: &Question, part: usize) -> &Answer {
    question.parts[part].answer.as_ref().unwrap()
}

/// The items of the first list.
fn items(blocks: &[Block]) -> &[String] {
    let list = blocks.iter().find_map(|block| match block {
        Block::List { items } => Some(items),
        _ => None,
    });
    list.unwrap()
}

fn text(block: &Block) -> &str {
    match block {
        Block::Text { text } | Block::Drawing { text } => text,
        other => panic!("{other:?} is not text"),
    }
}

fn numbers(text: &str) -> Vec<usize> {
    let pieces = text.split(|it: char| !it.is_ascii_digit());
    pieces.filter_map(|piece| piece.parse().ok()).collect()
}

fn permutations(count: usize) -> Vec<Vec<usize>> {
    let Some(last) = count.checked_sub(1) else {
        return vec![Vec::new()];
    };
    let insertions = |order: Vec<usize>| {
        (0..count).map(move |at| [&order[..at], &[last], &order[at..]].concat())
    };
    permutations(last)
        .into_iter()
        .flat_map(insertions)
        .collect()
}
