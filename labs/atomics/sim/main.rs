//! The workloads for gem5: three ways for every core to use one word.

use atomics::counter::Counter;
use atomics::quota::Quota;
use atomics::range::Range;
use labcheck::sim::{Played, busy, part, together, verify};
use labkit::CachePadded;

labcheck::workloads![counter, quota, range];

const CALLS_IN_ALL: u64 = 960;

fn counter(cores: usize) {
    let counter = CachePadded::new(Counter::new(0));
    let played = on_each(cores, |_| _ = counter.add(1));
    verify("the count", counter.get(), played.sum);
}

fn quota(cores: usize) {
    let quota = CachePadded::new(Quota::new(u64::MAX));
    let played = on_each(cores, |_| assert!(quota.try_take(1), "there was room"));
    verify("the amount used", quota.used(), played.sum);
}

fn range(cores: usize) {
    let range = CachePadded::new(Range::new());
    [0, 99].into_iter().for_each(|end| range.record(end));
    on_each(cores, |turn| range.record(turn as u32 % 100));
    verify("the range", range.get(), Some((0, 99)));
}

fn on_each(cores: usize, call: impl Fn(u64) + Sync) -> Played {
    let call = &call;
    let caller = |_| {
        part(move |turn| {
            call(turn);
            busy(2);
            1
        })
    };
    let turns = CALLS_IN_ALL / cores as u64;
    together(turns, cores, (0..cores).map(caller).collect())
}
