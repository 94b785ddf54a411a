//! Reads a program back from the paper, and edits it as the key says to.

use corelab_exam::{Block, Question};
use corelab_litmus::{Model, Report};

pub const ORDERS: [&str; 5] = ["Relaxed", "Acquire", "Release", "AcqRel", "SeqCst"];

/// Lines such as `(a) r0 = x.load(Relaxed)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listing(pub Vec<Vec<String>>);

/// The parts of a line that calls a method of an atomic.
pub struct Call<'a> {
    pub register: Option<&'a str>,
    pub place: &'a str,
    pub method: &'a str,
    pub value: Option<&'a str>,
}

pub fn code(line: &str) -> &str {
    &line["(a) ".len()..]
}

pub fn order(line: &str) -> Option<&'static str> {
    ORDERS.into_iter().find(|order| line.contains(order))
}

pub fn call(line: &str) -> Option<Call<'_>> {
    let (target, rest) = code(line).split_once('.')?;
    let (method, arguments) = rest.split_once('(')?;
    Some(Call {
        register: target.split_once(" = ").map(|(register, _)| register),
        place: &target[target.len() - 1..],
        method,
        value: arguments.split_once(',').map(|(value, _)| value),
    })
}

impl Listing {
    pub fn of(question: &Question) -> Self {
        match &question.setting[1] {
            Block::Threads { threads } => Listing(threads.clone()),
            other => panic!("{other:?} is not a program"),
        }
    }

    fn find(&self, label: &str) -> (usize, usize) {
        let index = |lines: &Vec<String>| lines.iter().position(|line| line.starts_with(label));
        let mut threads = self.0.iter().enumerate();
        threads
            .find_map(|(thread, lines)| Some((thread, index(lines)?)))
            .unwrap()
    }

    pub fn line(&self, label: &str) -> &str {
        let (thread, index) = self.find(label);
        &self.0[thread][index]
    }

    fn edited(&self, label: &str, edit: impl FnOnce(&mut Vec<String>, usize)) -> Listing {
        let (mut listing, (thread, index)) = (self.clone(), self.find(label));
        edit(&mut listing.0[thread], index);
        listing
    }

    fn reordered(&self, label: &str, to: &str) -> Listing {
        self.edited(label, |lines, at| {
            lines[at] = lines[at].replace(order(&lines[at]).unwrap(), to)
        })
    }

    fn fenced_after(&self, label: &str, order: &str) -> Listing {
        self.edited(label, |lines, at| {
            lines.insert(at + 1, format!("(+) fence({order})"))
        })
    }

    fn without(&self, label: &str) -> Listing {
        self.edited(label, |lines, at| _ = lines.remove(at))
    }

    /// The programs that one sentence of the key describes.
    pub fn following(&self, sentence: &str) -> Vec<Listing> {
        let label = &sentence[sentence.find('(').unwrap()..][..3];
        let orders = ORDERS.into_iter().filter(|order| sentence.contains(order));
        match sentence.split(' ').next().unwrap() {
            "Make" => orders.map(|order| self.reordered(label, order)).collect(),
            "Add" => orders
                .map(|order| self.fenced_after(label, order))
                .collect(),
            _ => vec![self.without(label)],
        }
    }

    /// Every program that is one change away, and that Rust accepts.
    pub fn neighbours(&self) -> Vec<Listing> {
        let mut all = Vec::new();
        for line in self.0.iter().flatten() {
            let label = &line[..3];
            let refused: &[&str] = match call(line).map(|call| call.method) {
                Some("load" | "wait_for") => &["Release", "AcqRel"],
                Some("store") => &["Acquire", "AcqRel"],
                Some(_) => &[],
                None if line.contains("fence") => &["Relaxed"],
                None => &ORDERS,
            };
            let others = ORDERS
                .into_iter()
                .filter(|to| !refused.contains(to) && !line.contains(to));
            all.extend(others.map(|to| self.reordered(label, to)));
            all.extend(
                ORDERS[1..]
                    .iter()
                    .map(|order| self.fenced_after(label, order)),
            );
            all.extend(line.contains("fence").then(|| self.without(label)));
        }
        all
    }

    /// `outcome` is as the paper prints one. Unlike in the crate, a wait is a real loop.
    pub fn check(&self, outcome: &str, model: Model) -> Report {
        let mut source =
            "C paper\n{ f = 0; g = 0; h = 0; p = 0; x = 0; y = 0; z = 0; }\n".to_owned();
        let atomics = "fghxyz".chars().map(|name| format!(", atomic_int* {name}"));
        let atomics = String::from_iter(atomics);
        for (thread, lines) in self.0.iter().enumerate() {
            let body = String::from_iter(lines.iter().map(|line| c(line) + "\n"));
            source += &format!("P{thread}(int* p{atomics}) {{\n{body}}}\n");
        }
        let term = |term: &str| {
            let sets_it =
                |line: &String| term.starts_with('r') && code(line).starts_with(&term[..2]);
            let thread = self.0.iter().position(|lines| lines.iter().any(sets_it));
            thread.map_or(term.to_owned(), |thread| format!("{thread}:{term}"))
        };
        source += &format!(
            "exists ({})",
            Vec::from_iter(outcome.split(", ").map(term)).join(r" /\ ")
        );
        corelab_litmus::check(&source, model)
            .unwrap_or_else(|refusal| panic!("{refusal}\n{source}"))
    }
}

fn c(line: &str) -> String {
    let order = order(line)
        .unwrap_or_default()
        .replace("qR", "q_r")
        .replace("qC", "q_c");
    let order = format!("memory_order_{}", order.to_lowercase());
    let Some(Call {
        register,
        place,
        method,
        value,
    }) = call(line)
    else {
        return match code(line).split_once(" = ") {
            Some(("p", value)) => format!("*p = {value};"),
            Some((register, _)) => format!("int {register} = *p;"),
            None => format!("atomic_thread_fence({order});"),
        };
    };
    let (register, value) = (register.unwrap_or_default(), value.unwrap_or_default());
    match method {
        "load" => format!("int {register} = atomic_load_explicit({place}, {order});"),
        "swap" => format!("int {register} = atomic_exchange_explicit({place}, {value}, {order});"),
        "wait_for" => format!("while (atomic_load_explicit({place}, {order}) != {value}) {{}}"),
        _ => format!("atomic_{method}_explicit({place}, {value}, {order});"),
    }
}
