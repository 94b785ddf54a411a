use std::collections::HashMap;

use corelab_exam::{Block, Kind, Question};

use crate::{answer, numbers, sample, text};

pub struct Step {
    pub core: usize,
    pub verb: String,
    pub variable: usize,
    pub line: usize,
}

fn rows(table: &Block) -> &[Vec<String>] {
    match table {
        Block::Table { rows, .. } => rows,
        other => panic!("{other:?} is not a table"),
    }
}

pub fn steps(question: &Question) -> Vec<Step> {
    let addresses = numbers(text(&question.setting[0]).split_once("decimal").unwrap().1);
    let step = |row: &Vec<String>| {
        let words = Vec::from_iter(row[1].split(' '));
        let variable = "wxyz".find(&words[3][..1]).unwrap();
        Step {
            core: words[1].parse().unwrap(),
            verb: words[2].to_owned(),
            variable,
            line: addresses[variable] / 64,
        }
    };
    rows(&question.parts[0].room).iter().map(step).collect()
}

/// The table's cells by the paper's own words, with each step's line given by `line_of`.
fn table(steps: &[Step], line_of: fn(&Step) -> usize) -> Vec<String> {
    let mut lines = HashMap::new();
    let mut rows = Vec::new();
    for step in steps {
        let states = lines.entry(line_of(step)).or_insert(["I"; 3]);
        let (mine, dirty) = (states[step.core], states.iter().position(|&it| it == "M"));
        let sender = dirty.map_or("memory".to_owned(), |core| format!("core {core}"));
        let yes = |so| if so { "yes" } else { "–" };
        let (traffic, state) = match (&*step.verb, mine) {
            ("evicts", _) => (format!("– – {}", yes(mine == "M")), "I"),
            ("reads", "I") if *states == ["I"; 3] => ("BusRd memory –".to_owned(), "E"),
            ("reads", "I") => (format!("BusRd {sender} {}", yes(dirty.is_some())), "S"),
            ("reads", _) => ("– – –".to_owned(), mine),
            (_, "I") => (format!("BusRdX {sender} –"), "M"),
            (_, "S") => ("BusUpgr – –".to_owned(), "M"),
            _ => ("– – –".to_owned(), "M"),
        };
        match state {
            "M" => *states = ["I"; 3],
            "S" => *states = states.map(|it| if it == "I" { "I" } else { "S" }),
            _ => {}
        }
        states[step.core] = state;
        rows.push(format!("{traffic} {}", states.join(" ")));
    }
    rows
}

#[test]
fn the_table_follows_from_the_papers_rules() {
    for question in sample(Kind::Mesi) {
        let key = rows(&answer(question, 0).explanation[0]).iter();
        let key = Vec::from_iter(key.map(|row| row[2..].join(" ")));
        assert_eq!(key, table(&steps(question), |step| step.line));
    }
}

#[test]
fn padding_cures_the_false_misses_and_leaves_the_true_ones() {
    for question in sample(Kind::Mesi) {
        let steps = steps(question);
        let (packed, padded) = (table(&steps, |it| it.line), table(&steps, |it| it.variable));
        let (mut false_misses, mut true_misses) = (Vec::new(), Vec::new());
        for (at, step) in steps.iter().enumerate() {
            let last_use = steps[..at]
                .iter()
                .rfind(|it| (it.core, it.line) == (step.core, step.line));
            if packed[at].starts_with("BusRd") && last_use.is_some_and(|it| it.verb != "evicts") {
                assert!(
                    !padded[at].starts_with("BusUpgr"),
                    "an upgrade is neither kind"
                );
                match padded[at].starts_with("BusRd") {
                    true => true_misses.push(at + 1),
                    false => false_misses.push(at + 1),
                }
            }
        }
        let (said_false, said_true) = answer(question, 1).verdict.split_once("True").unwrap();
        assert_eq!(
            (numbers(said_false), numbers(said_true)),
            (false_misses, true_misses)
        );
    }
}

#[test]
fn msi_adds_a_request_where_an_exclusive_line_is_written() {
    let under_msi = sample(Kind::Mesi)
        .iter()
        .filter(|it| it.parts[2].prompt.contains("MSI"));
    let mut found = 0;
    for question in under_msi {
        let (steps, key) = (steps(question), rows(&answer(question, 0).explanation[0]));
        let was_exclusive = |at: usize| {
            let last = steps[..at].iter().rposition(|it| it.line == steps[at].line);
            last.is_some_and(|last| key[last][5 + steps[at].core] == "E")
        };
        let silent = (0..steps.len()).filter(|&at| steps[at].verb == "writes" && was_exclusive(at));
        let silent = Vec::from_iter(silent.map(|at| at + 1));
        found += silent.len();
        assert_eq!(numbers(&answer(question, 2).verdict), silent);
    }
    assert!(found > 0);
}
