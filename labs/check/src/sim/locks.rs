//! The workload that every lock runs, so that their figures can stand side by side.

use super::{busy, part, together, verify};

const TURNS_IN_ALL: u64 = 640;
const HINTS_INSIDE: u32 = 2;
const HINTS_OUTSIDE: u32 = 4;

/// Each core takes the lock, adds one to the count that it guards, stays a little, and comes back
/// soon. `locked` calls its argument under the lock.
pub fn take_turns(cores: usize, locked: impl Fn(&mut dyn FnMut(&mut u64)) + Sync) {
    let locked = &locked;
    let taker = |_| {
        part(move |_| {
            locked(&mut |count| {
                let seen = *count;
                busy(HINTS_INSIDE);
                *count = seen + 1;
            });
            busy(HINTS_OUTSIDE);
            1
        })
    };
    let turns = TURNS_IN_ALL.div_ceil(cores as u64);
    let played = together(turns, cores, (0..cores).map(taker).collect());
    locked(&mut |count| verify("the count under the lock", *count, played.sum));
}
