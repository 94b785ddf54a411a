//! Is this outcome possible under SC, x86-TSO and RC11, and which single change would alter that?

mod fairness;
mod generate;
mod verdict;

use corelab_litmus::Model;

use self::generate::Puzzle;
use self::verdict::Verdict;
use crate::dice::Dice;
use crate::program::{Change, Edit};
use crate::words::{all, joined};
use crate::{Answer, Block, Kind, Part, Question};

pub fn question(dice: &mut Dice) -> Question {
    let puzzle = Puzzle::draw(dice);
    let Puzzle {
        program,
        weak,
        ordinary,
        reversals,
    } = &puzzle;
    let (outcomes, possible) = match dice.percent(50) {
        true => ([ordinary, weak], 'A'),
        false => ([weak, ordinary], 'B'),
    };
    let outcomes = "AB".chars().zip(outcomes);
    let setting = vec![
        Block::text(format!(
            "{} are atomics that start at 0. An outcome gives values as they are once every thread has finished.",
            all(program.places())
        )),
        program.listing(),
        Block::list(outcomes.map(|(name, outcome)| format!("Outcome {name}: {}", spell(outcome)))),
    ];

    let parts = vec![
        Part::new(
            "Sequential consistency (SC) allows just one of these outcomes. Which? Give an interleaving \
             for it. For the other, give a cycle of po, rf, co and fr edges.",
            3,
            4,
            under_sc(&puzzle, possible),
        ),
        Part::new(
            "The rest is about the outcome that SC forbids. Does x86-TSO allow it, and why? The lines are \
             compiled in order. A swap, a SeqCst store and a SeqCst fence each drain the store buffer. \
             Other accesses are plain moves, and other fences are nothing.",
            2,
            3,
            under_tso(&puzzle),
        ),
        Part::new(
            format!(
                "Does RC11, the language's model, allow it, and why? {}",
                fairness::SHORT_RULE
            ),
            3,
            4,
            under_rc11(&puzzle),
        ),
        Part::new(
            "Give one change that reverses RC11's verdict. You may change the ordering of one line, add \
             one fence, or remove one fence.",
            2,
            2,
            Answer {
                verdict: "Any one of these.".to_owned(),
                explanation: vec![Block::list(program.describe(reversals))],
                marking: "2 for a change in the list. Every other single change was tried, and leaves \
                          the verdict as it is.",
            },
        ),
    ];
    Question {
        source: Some(program.source(weak)),
        ..Question::new(Kind::Litmus, "A litmus test", setting, parts)
    }
}

/// `0:r0=1; x=2` as `r0 = 1, x = 2`.
fn spell(outcome: &str) -> String {
    let terms = outcome
        .split("; ")
        .filter_map(|term| term.rsplit(':').next());
    joined(terms.map(|term| term.replace('=', " = ")), ", ")
}

fn under_sc(puzzle: &Puzzle, possible: char) -> Answer {
    let allowed = Verdict::new(&puzzle.program, &puzzle.ordinary, Model::Sc);
    let forbidden = Verdict::new(&puzzle.program, &puzzle.weak, Model::Sc);
    Answer {
        verdict: format!("SC allows {possible}."),
        explanation: vec![
            Block::text(format!(
                "One interleaving is {}. Another is right if it keeps each thread's order and has {}.",
                allowed.interleaving().join(" "),
                all(allowed.constraints())
            )),
            Block::text(format!(
                "The other outcome has the cycle {}.",
                forbidden.cycle()
            )),
        ],
        marking: "1 for the outcome with an interleaving. 2 for this cycle or another in the same graph, \
                  or 1 if an edge is misnamed.",
    }
}

fn under_tso(puzzle: &Puzzle) -> Answer {
    let verdict = Verdict::new(&puzzle.program, &puzzle.weak, Model::Tso);
    if verdict.is_allowed() {
        let surprise = verdict.surprise();
        // Its first sentence repeats SC's cycle.
        let excuse = surprise
            .split_once(". ")
            .map_or(&*surprise, |(_, rest)| rest);
        return Answer {
            verdict: "Allowed.".to_owned(),
            explanation: vec![Block::text(format!(
                "{excuse} A store may wait in its buffer while later loads go ahead, and the cycle falls open."
            ))],
            marking: "2 for the verdict with a store that is still buffered, and a load that passes it. \
                      Nothing for the verdict alone.",
        };
    }
    Answer {
        verdict: "Forbidden.".to_owned(),
        explanation: vec![
            Block::text("x86-TSO keeps every edge of this cycle."),
            Block::list(verdict.reasons()),
        ],
        marking: "2 for the verdict with why each po edge of a cycle is kept. Nothing for the verdict alone.",
    }
}

fn under_rc11(puzzle: &Puzzle) -> Answer {
    let Puzzle {
        program,
        weak,
        reversals,
        ..
    } = puzzle;
    let verdict = Verdict::new(program, weak, Model::Rc11);
    if !verdict.is_allowed() {
        return Answer {
            verdict: "Forbidden.".to_owned(),
            explanation: vec![
                Block::text(format!("This cycle breaks the rule “{}”", verdict.rule())),
                Block::list(verdict.reasons()),
            ],
            marking: "1 for the verdict with the rule: happens-before, or the SeqCst order. 2 for the \
                      edges that break it. Nothing for the verdict alone.",
        };
    }
    // The program one change away shows what this one lacks. A change of ordering keeps the labels.
    let is_fair =
        |change: &&Change| Verdict::new(&program.changed(**change), weak, Model::Rc11).is_fair();
    let nearest = reversals
        .iter()
        .filter(is_fair)
        .min_by_key(|it| (it.edit != Edit::Reorder, it.order));
    let change = *nearest.expect("a puzzle has a reversal");
    let stronger = program.changed(change);
    let forbidden = Verdict::new(&stronger, weak, Model::Rc11);
    let line = program.label(change.at);
    let lack = match change.edit {
        Edit::Reorder => format!(
            "The cycle {} would break it if {line} were {}. But {line} is {}.",
            forbidden.cycle(),
            change.order,
            program.line(change.at).order
        ),
        _ => format!(
            "The outcome would break it if fence({}) stood between {} and {line}. But none does.",
            change.order,
            program.label((change.at.0, change.at.1 - 1))
        ),
    };
    Answer {
        verdict: "Allowed.".to_owned(),
        explanation: vec![Block::text(format!(
            "The orderings fall just short of this rule. “{}” {lack}",
            forbidden.rule()
        ))],
        marking: "1 for the verdict with the rule that falls short: happens-before, or the SeqCst order. \
                  2 for where the cycle is open, at any place listed in the next part. Nothing for the \
                  verdict alone.",
    }
}
