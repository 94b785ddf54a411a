//! The engine's verdict on one outcome, told with the labels that the paper gives the lines.

use std::collections::BTreeSet;

use corelab_litmus::Model;
use corelab_litmus::report::{Link, Outcome};

use super::fairness::has_seq_cst_cycle;
use crate::program::{At, Op, Program};
use crate::words::joined;

pub struct Verdict<'a> {
    program: &'a Program,
    outcome: Outcome,
}

impl<'a> Verdict<'a> {
    pub fn new(program: &'a Program, outcome: &str, model: Model) -> Self {
        let mut outcomes = program.check(outcome, model).outcomes.into_iter();
        let outcome = outcomes
            .find(|it| it.meets)
            .expect("the engine listed this outcome");
        Verdict { program, outcome }
    }

    pub fn is_allowed(&self) -> bool {
        self.outcome.allowed
    }

    /// Whether what the course teaches gives RC11's verdict.
    pub fn is_fair(&self) -> bool {
        let has_cycle = has_seq_cst_cycle(self.program, &self.outcome.execution);
        match &self.outcome.violation {
            Some(violation) => has_cycle || violation.axiom != "SeqCst order",
            None => !has_cycle,
        }
    }

    /// What the broken axiom asks.
    pub fn rule(&self) -> String {
        self.retell(self.outcome.violation.as_ref().map_or("", |it| it.rule))
    }

    /// As in `(a) –po→ (b) –fr→ (a)`.
    pub fn cycle(&self) -> String {
        let links = self.links();
        let start = links.first().map(|link| self.label(link.from));
        let hops = links
            .iter()
            .map(|link| format!("–{}→ {}", link.kind, self.label(link.to)));
        joined(start.into_iter().chain(hops), " ")
    }

    /// A sentence for each edge of the cycle.
    pub fn reasons(&self) -> Vec<String> {
        self.links()
            .iter()
            .map(|link| self.retell(&link.why))
            .collect()
    }

    /// Why the model allows what no interleaving gives.
    pub fn surprise(&self) -> String {
        self.retell(self.outcome.surprise.as_deref().unwrap_or_default())
    }

    /// The accesses in an order that keeps every edge.
    pub fn interleaving(&self) -> Vec<String> {
        let edges = self.edges();
        let accesses = self
            .program
            .lines()
            .filter(|(_, line)| line.op != Op::Fence);
        let mut waiting = Vec::from_iter(accesses.map(|(at, _)| at));
        let mut order = Vec::new();
        let precedes = |a: At, b: At| (a.0 == b.0 && a < b) || edges.contains(&(a, b));
        while let Some(next) = waiting
            .iter()
            .position(|&b| !waiting.iter().any(|&a| precedes(a, b)))
        {
            order.push(self.program.label(waiting.remove(next)));
        }
        order
    }

    /// What any interleaving must keep, beside each thread's own order.
    pub fn constraints(&self) -> Vec<String> {
        let label = |at| self.program.label(at);
        let edges = self.edges().into_iter();
        edges
            .map(|(a, b)| format!("{} before {}", label(a), label(b)))
            .collect()
    }

    /// Those between threads.
    fn edges(&self) -> BTreeSet<(At, At)> {
        let edges = self.outcome.execution.edges.iter();
        let lines = edges.filter_map(|edge| self.line(edge.from).zip(self.line(edge.to)));
        lines.filter(|(a, b)| a.0 != b.0).collect()
    }

    /// Without the edge between the two halves of a swap, which is one line on the paper.
    fn links(&self) -> Vec<&Link> {
        let cycle = self.outcome.violation.iter().flat_map(|it| &it.cycle);
        cycle
            .filter(|link| self.line(link.from) != self.line(link.to))
            .collect()
    }

    fn line(&self, event: usize) -> Option<At> {
        let event = &self.outcome.execution.events[event];
        event.thread.zip(event.instruction)
    }

    fn label(&self, event: usize) -> String {
        self.line(event)
            .map(|at| self.program.label(at))
            .unwrap_or_default()
    }

    /// The engine letters events where the paper letters lines, and spells orderings as C does.
    fn retell(&self, sentence: &str) -> String {
        let events = &self.outcome.execution.events;
        let mut pieces = sentence.split('(');
        let mut retold = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let named = piece.split_once(')').and_then(|(name, rest)| {
                let event = events.iter().find(|event| event.name == name)?;
                Some(self.label(event.id) + rest)
            });
            retold += &named.unwrap_or_else(|| format!("({piece}"));
        }
        retold
            .replace("seq_cst", "SeqCst")
            .replace("acq_rel", "AcqRel")
    }
}
