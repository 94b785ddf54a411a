//! On real cores. Each run prints its nanoseconds for one operation, on a line of its own.

use std::time::Instant;

use super::Workload;

/// What takes gem5 seconds is over in microseconds, before the threads have a core each.
pub const LENGTHENING: u64 = 1_000;
const RUNS: usize = 9;

pub fn run(workload: Workload, cores: usize) {
    // The other threads would wait for ever.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        std::process::exit(1);
    }));
    (0..RUNS).for_each(|_| workload(cores));
}

/// The part of a workload that is counted. There is exactly one.
pub fn measure<R>(operations: u64, body: impl FnOnce() -> R) -> R {
    let start = Instant::now();
    let result = body();
    println!("{}", start.elapsed().as_nanos() as f64 / operations as f64);
    result
}

#[inline(always)]
pub fn take_turn(turn: impl FnOnce() -> u64) -> u64 {
    turn()
}
