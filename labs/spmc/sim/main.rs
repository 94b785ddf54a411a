//! The workloads for gem5.

use labcheck::sim::queues::{Number, exchange, pairs};
use labcheck::sim::{busy, part, wait_for};
use labkit::CachePadded;
use spmc::fifo::bounded;

labcheck::workloads![owners, thieves];

const CAPACITY: usize = 64;

fn owners(cores: usize) {
    pairs(
        cores,
        |_| bounded(CAPACITY).0,
        |worker, item| assert!(worker.push(Number(item)).is_ok(), "there is room"),
        |worker| worker.pop().map(|Number(item)| item),
    );
}

fn thieves(cores: usize) {
    let (workers, stealers): (Vec<_>, Vec<_>) = (0..cores).map(|_| bounded(CAPACITY)).unzip();
    let (mut workers, stealers) = (workers.into_iter().map(CachePadded::new), &stealers);
    let mut owner = workers.next().expect("there is a core");
    let mut parts = vec![part(move |turn| {
        (1..cores).for_each(|_| wait_for(|| owner.push(Number(turn)).ok()));
        0
    })];
    for (place, mut worker) in (1..).zip(workers) {
        // Every other try is at the owner. The rest find what a thief took and will not need.
        let others = (1..cores).filter(move |&other| other != place);
        let mut victims = others.flat_map(|other| [other, 0]).chain([0]).cycle();
        parts.push(part(move |_| {
            let Number(item) = wait_for(|| match worker.pop() {
                None => match stealers[victims.next()?].steal_half(&mut worker) {
                    spmc::Steal::Success(item) => Some(item),
                    _ => None,
                },
                found => found,
            });
            busy(4);
            item
        }));
    }
    exchange(cores - 1, parts);
}
