//! Puts a program to the litmus engine, as C in herd's format.

use corelab_litmus::{Model, Report};
use corelab_protocol::Order;

use super::{At, Line, Op, Program};
use crate::words::joined;

impl Program {
    /// `outcome` is as the engine writes one: `0:r0=1; x=2`.
    pub fn check(&self, outcome: &str, model: Model) -> Report {
        corelab_litmus::check(&self.source(outcome), model)
            .expect("the engine takes any program as small as these")
    }

    pub fn source(&self, outcome: &str) -> String {
        let places = self.places();
        let initial = joined(places.iter().map(|place| format!("{place} = 0;")), " ");
        let parameters = joined(places.iter().map(|&place| self.parameter(place)), ", ");
        let mut source = format!("C exam\n{{ {initial} }}\n");
        for (thread, lines) in self.threads.iter().enumerate() {
            let body = (0..lines.len()).map(|index| format!("  {};\n", self.c((thread, index))));
            source += &format!("P{thread}({parameters}) {{\n{}}}\n", joined(body, ""));
        }
        // A wait is its last load alone. The earlier ones could only order more.
        let waits = self
            .lines()
            .filter_map(|((thread, index), line)| match line.op {
                Op::WaitFor(_, value) => Some(format!("{thread}:w{index}={value}")),
                _ => None,
            });
        let waits = joined(waits, r" /\ ");
        if !waits.is_empty() {
            source += &format!("filter ({waits})\n");
        }
        source + &format!("exists ({})\n", outcome.replace("; ", r" /\ "))
    }

    fn parameter(&self, place: char) -> String {
        let mut ops = self.lines().map(|(_, line)| line.op);
        match ops.any(|op| op.is_plain() && op.place() == Some(place)) {
            true => format!("int* {place}"),
            false => format!("atomic_int* {place}"),
        }
    }

    fn c(&self, at: At) -> String {
        let (Line { op, order }, register) = (self.line(at), self.register(at));
        let order = match order {
            Order::Relaxed => "memory_order_relaxed",
            Order::Acquire => "memory_order_acquire",
            Order::Release => "memory_order_release",
            Order::AcqRel => "memory_order_acq_rel",
            Order::SeqCst => "memory_order_seq_cst",
        };
        match op {
            Op::Load(place) => format!("int {register} = atomic_load_explicit({place}, {order})"),
            Op::Store(place, value) => format!("atomic_store_explicit({place}, {value}, {order})"),
            Op::Swap(place, value) => {
                format!("int {register} = atomic_exchange_explicit({place}, {value}, {order})")
            }
            Op::AddOne(place) => format!("atomic_fetch_add_explicit({place}, 1, {order})"),
            Op::WaitFor(place, _) => {
                format!("int w{} = atomic_load_explicit({place}, {order})", at.1)
            }
            Op::Fence => format!("atomic_thread_fence({order})"),
            Op::PlainRead(place) => format!("int {register} = *{place}"),
            Op::PlainWrite(place, value) => format!("*{place} = {value}"),
        }
    }
}
