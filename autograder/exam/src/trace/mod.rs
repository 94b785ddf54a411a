//! Here is a failing execution: what went wrong, why, and what is the least change that mends it?

mod failure;
mod generate;
mod run;

use self::failure::Failure;
use self::generate::PLAIN;
use self::run::Run;
use crate::dice::Dice;
use crate::words::{all, joined};
use crate::{Answer, Block, Kind, Part, Question};

pub fn question(dice: &mut Dice) -> Question {
    let failure = Failure::draw(dice);
    let Failure {
        program,
        run,
        probes,
        ..
    } = &failure;
    let atomics = program.places().into_iter().filter(|&place| place != PLAIN);
    let setting = vec![
        Block::text(format!(
            "{PLAIN} is plain memory, and {} are atomics. All start at 0. wait_for(v, o) loads with the \
             ordering o until it sees v. The program is right under SC, but not under RC11.",
            all(atomics)
        )),
        program.listing(),
        Block::text(
            "Here is one execution. ← is a store, and → a load. Each wait ends at its first load.",
        ),
        Block::Drawing {
            text: run.drawing(),
        },
    ];
    let asked = probes.map(|(first, second)| {
        format!("Does step {} happen before step {}?", first + 1, second + 1)
    });
    let parts = vec![
        Part::new(
            format!("{} For each yes, give the path.", asked.join(" ")),
            2,
            2,
            ordered_or_not(run, *probes),
        ),
        Part::new(
            "Either two steps race, or a load is stale: it misses a store that an earlier step made. \
             Say which, and name the two steps.",
            2,
            1,
            fault(&failure),
        ),
        Part::new(
            "Why does RC11 let that happen? Say which edge is missing, and why.",
            3,
            4,
            cause(&failure),
        ),
        Part::new(
            "Mend the program, so that no execution has a race or a stale load of x. Change the ordering of \
             one line, or add one fence, and use the weakest ordering that will do there.",
            3,
            2,
            mends(&failure),
        ),
    ];
    Question {
        source: Some(program.source(&failure.intended)),
        ..Question::new(Kind::Trace, "Explain this trace", setting, parts)
    }
}

/// As in `1 –po→ 2 –sw→ 5`.
fn spell_path(run: &Run, pair: (usize, usize)) -> String {
    let hops = run.path(pair).into_iter().map(|edge| {
        let kind = if run.same_thread(edge) { "po" } else { "sw" };
        format!("–{kind}→ {}", edge.1 + 1)
    });
    format!("{} {}", pair.0 + 1, joined(hops, " "))
}

fn ordered_or_not(run: &Run, probes: [(usize, usize); 2]) -> Answer {
    let [first, second] = probes.map(|pair| run.happens_before(pair));
    let reason = |pair: (usize, usize)| match run.happens_before(pair) {
        true => format!(
            "The path is {}, where sw is synchronises-with.",
            spell_path(run, pair)
        ),
        false => format!(
            "Step {} leads to step {} only by way of a load that sees a store, with no sw edge to carry it.",
            pair.0 + 1,
            pair.1 + 1
        ),
    };
    Answer {
        verdict: format!(
            "{}, and {}.",
            if first { "Yes" } else { "No" },
            if second { "yes" } else { "no" }
        ),
        explanation: vec![Block::list(probes.map(reason))],
        marking: "1 for each. A yes needs a path, of which each sw edge runs from a release to an acquire.",
    }
}

fn fault(Failure { run, fault, .. }: &Failure) -> Answer {
    let (first, second) = (fault.0 + 1, fault.1 + 1);
    let (verdict, detail) = match run.stale {
        Some(_) => (
            format!("Step {second} is stale: it misses step {first}."),
            format!(
                "It sees {}, which step {first} had replaced with {}.",
                run.value(fault.1),
                run.value(fault.0)
            ),
        ),
        None => (
            format!("Step {first} races with step {second}."),
            format!(
                "Both use {PLAIN}, at least one writes it, and neither happens before the other."
            ),
        ),
    };
    let ordered = run
        .conflicts(PLAIN)
        .filter(|&pair| run.happens_before(pair));
    let paths = joined(ordered.map(|pair| spell_path(run, pair)), "; ");
    Answer {
        verdict,
        explanation: vec![Block::text(format!(
            "{detail} The other conflicts on {PLAIN} are ordered: {paths}."
        ))],
        marking: "2 for the kind of fault with both steps.",
    }
}

fn cause(
    Failure {
        run, fault, mended, ..
    }: &Failure,
) -> Answer {
    let is_changed = |&step: &usize| run.line(step) != mended.line(step);
    let weak = (0..run.schedule.len())
        .find(is_changed)
        .expect("a mend changes a line");
    let missing = mended
        .path(*fault)
        .into_iter()
        .filter(|&edge| !run.happens_before(edge));
    let missing = all(missing.map(|(from, to)| {
        format!(
            "step {} does not synchronise with step {}",
            from + 1,
            to + 1
        )
    }));
    let consequence = match run.stale {
        Some(_) => "Nothing that happens before the load has written or seen the newer value.",
        None => "Seeing a flag's value orders nothing by itself.",
    };
    Answer {
        verdict: format!(
            "Step {} does not happen before step {}.",
            fault.0 + 1,
            fault.1 + 1
        ),
        explanation: vec![Block::text(format!(
            "{consequence} The path would be {}. But {missing}: step {} is {}, where it would have to be {}.",
            spell_path(mended, *fault),
            weak + 1,
            run.line(weak).order,
            mended.line(weak).order
        ))],
        marking: "1 for the lack of happens-before. 1 for the hand-over that fails, and 1 for its missing \
                  half. Accept the edge that any mend below would make.",
    }
}

fn mends(
    Failure {
        program,
        mends,
        wasteful_mends,
        ..
    }: &Failure,
) -> Answer {
    Answer {
        verdict: "Any one of these.".to_owned(),
        explanation: vec![
            Block::list(program.describe(mends)),
            Block::text("These work too, but are stronger than they need be."),
            Block::list(program.describe(wasteful_mends)),
        ],
        marking: "3 for a mend in the first list, and 2 for one in the second. Every other single change \
                  was tried, and leaves an execution that fails.",
    }
}
