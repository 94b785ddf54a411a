//! In the stepped build, where the `cost` stage counts the transfers.

use std::sync::OnceLock;

use corelab_runtime::{Progress, answer, probe};

use super::Workload;
use crate::Method;

pub const LENGTHENING: u64 = 1;

const TURN: Method = Method::new("a turn", Progress::Blocking);

pub fn run(workload: Workload, cores: usize) {
    static ASKED: OnceLock<(Workload, usize)> = OnceLock::new();
    ASKED.get_or_init(|| (workload, cores));
    let request = answer::receive().expect("the grader sends a request");
    answer::deliver(crate::run(&request, || {
        let (workload, cores) = ASKED.wait();
        workload(*cores);
    }))
}

/// The part of a workload that is counted. There is exactly one.
pub fn measure<R>(operations: u64, body: impl FnOnce() -> R) -> R {
    let mut result = None;
    probe::measure(operations, || result = Some(body()));
    result.expect("the body has run")
}

pub fn take_turn(turn: impl FnOnce() -> u64) -> u64 {
    TURN.call(turn)
}
