//! Give a linearization or show that there is none, and say what a call could have answered.

mod calls;
mod generate;

use self::calls::{History, Structure, spell_answer};
use crate::dice::Dice;
use crate::words::{all, either};
use crate::{Answer, Block, Kind, Part, Question};

pub fn question(dice: &mut Dice) -> Question {
    let structures = dice.shuffled([Structure::Queue, Structure::Stack, Structure::Deque]);
    let setting = vec![Block::text(
        "Each part shows all the calls that three threads made on one structure, which starts empty and is never \
         full. Each call is named above its bar, which runs from its start to its return. The answer None \
         means that the structure was empty.",
    )];
    let parts = vec![
        judge(structures[0], dice),
        judge(structures[1], dice),
        fill_the_gap(structures[2], dice),
    ];
    Question::new(Kind::Linearizability, "Linearizability", setting, parts)
}

fn introduce(structure: Structure) -> &'static str {
    match structure {
        Structure::Queue => "A queue: pop takes the oldest item.",
        Structure::Stack => "A stack: pop takes the newest item.",
        Structure::Deque => "A deque: pop takes the newest item, and steal takes the oldest.",
    }
}

fn judge(structure: Structure, dice: &mut Dice) -> Part {
    let history = generate::to_judge(structure, dice.percent(50), dice);
    let answer = if history.is_linearizable() {
        let orders = history.orders().linearizations;
        Answer {
            verdict: "Linearizable.".to_owned(),
            explanation: vec![
                Block::text("Only these orders keep to real time and give the same answers."),
                Block::list(orders.iter().map(|order| history.spell(order))),
            ],
            marking: "3 for an order in the list, or for points on the bars that give one. Nothing for the verdict alone.",
        }
    } else {
        Answer {
            verdict: "Not linearizable.".to_owned(),
            explanation: refutation(&history),
            marking: "3 for an argument that covers every order that keeps to real time, or 1 for only naming the \
                      calls that clash. Nothing for the verdict alone.",
        }
    };
    let prompt = format!(
        "{} Is this history linearizable? Give a linearization, or show that there is none.",
        introduce(structure)
    );
    Part {
        figure: Some(history.figure(None)),
        ..Part::new(prompt, 3, 4, answer)
    }
}

fn refutation(history: &History) -> Vec<Block> {
    let core = history.core();
    let lead = match core.calls.len() < history.calls.len() {
        true => format!(
            "It is enough to look at {}. Every order of these that keeps to real time gets stuck.",
            all((0..core.calls.len()).map(|call| core.label(call)))
        ),
        false => "Every order that keeps to real time gets stuck.".to_owned(),
    };
    let dead_ends = core.orders().dead_ends;
    vec![
        Block::text(lead),
        Block::list(dead_ends.iter().map(|done| core.complaint(done))),
    ]
}

fn fill_the_gap(structure: Structure, dice: &mut Dice) -> Part {
    let (history, hidden) = generate::with_a_gap(structure, dice);
    let (mut possible, mut reasons) = (Vec::new(), Vec::new());
    for answer in generate::plausible_answers(&history, hidden) {
        let (history, answer) = (history.answering(hidden, answer), spell_answer(answer));
        if history.is_linearizable() {
            reasons.push(format!(
                "{answer}, as in {}.",
                history.spell(&history.orders().linearizations[0])
            ));
            possible.push(answer);
        } else {
            let core = history.core();
            let clash = all((0..core.calls.len()).map(|call| core.label(call)));
            reasons.push(format!(
                "Not {answer}: then no order that keeps to real time explains {clash}."
            ));
        }
    }
    let answer = Answer {
        verdict: format!("It may answer {}.", either(possible)),
        explanation: vec![Block::list(reasons)],
        marking: "2 for exactly these answers, or 1 if one is missing or extra. 2 for a linearization of each \
                  right answer given: any order that keeps to real time and gives the answers shown.",
    };
    let prompt = format!(
        "{} One answer is hidden. List every answer that would make the history linearizable, with a \
         linearization for each.",
        introduce(structure)
    );
    Part {
        figure: Some(history.figure(Some(hidden))),
        ..Part::new(prompt, 4, 4, answer)
    }
}
