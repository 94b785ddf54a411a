//! Keeps out programs whose verdict turns on RC11's fine print about SeqCst.
//!
//! The paper recalls a short rule for the SeqCst order. RC11's own is longer, and C++20's differs
//! again. The rule here gives no answer: it only refuses a program on which it and the engine differ.

use corelab_litmus::report::Execution;
use corelab_protocol::Order::SeqCst;

use crate::program::{At, Op, Program};

pub const SHORT_RULE: &str = "Recall that the SeqCst order keeps each po, rf, co and fr edge between SeqCst lines. \
    A SeqCst fence stands in for its thread's later accesses where an edge leaves, and for its earlier ones where \
    an edge arrives.";

/// Whether [`SHORT_RULE`] puts some line before itself.
pub fn has_seq_cst_cycle(program: &Program, execution: &Execution) -> bool {
    let edges = communication(execution);
    let is_fence = |at: At| program.line(at).op == Op::Fence;
    let po = |a: At, b: At| a.0 == b.0 && a < b;
    let precedes = |a: At, b: At| {
        let leaves = |from| from == a || (is_fence(a) && po(a, from));
        let arrives = |to| to == b || (is_fence(b) && po(to, b));
        po(a, b) || edges.iter().any(|&(from, to)| leaves(from) && arrives(to))
    };
    let lines = program.lines().filter(|(_, line)| line.order == SeqCst);
    let mut left = Vec::from_iter(lines.map(|(at, _)| at));
    while let Some(first) = left
        .iter()
        .position(|&b| !left.iter().any(|&a| precedes(a, b)))
    {
        left.remove(first);
    }
    !left.is_empty()
}

/// The rf, co and fr edges between lines. The engine leaves out an fr to the second of two stores.
fn communication(execution: &Execution) -> Vec<(At, At)> {
    let of_kind = |kind| execution.edges.iter().filter(move |edge| edge.kind == kind);
    let direct = ["rf", "co", "fr"]
        .into_iter()
        .flat_map(of_kind)
        .map(|edge| (edge.from, edge.to));
    let onward = of_kind("fr").flat_map(|fr| {
        of_kind("co")
            .filter(|co| co.from == fr.to)
            .map(|co| (fr.from, co.to))
    });
    let line = |event: usize| {
        execution.events[event]
            .thread
            .zip(execution.events[event].instruction)
    };
    let lines = direct
        .chain(onward)
        .filter_map(|(from, to)| line(from).zip(line(to)));
    lines.filter(|(from, to)| from != to).collect()
}
