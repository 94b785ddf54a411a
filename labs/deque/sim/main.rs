//! The workloads for gem5.

use deque::{Steal, deque};
use labcheck::sim::queues::{Number, exchange, pairs};
use labcheck::sim::{busy, part, wait_for};
use labkit::CachePadded;

labcheck::workloads![owners, thieves];

const CAPACITY: usize = 1_024;

fn owners(cores: usize) {
    pairs(
        cores,
        |_| deque(CAPACITY).0,
        |worker, item| worker.push(Number(item)),
        |worker| worker.pop().map(|Number(item)| item),
    );
}

fn thieves(cores: usize) {
    let (owner, stealer) = deque(CAPACITY);
    let mut owner = CachePadded::new(owner);
    let mut parts = vec![part(move |turn| {
        (1..cores).for_each(|_| owner.push(Number(turn)));
        0
    })];
    for stealer in vec![stealer; cores - 1] {
        parts.push(part(move |_| {
            let item = wait_for(|| match stealer.steal() {
                Steal::Success(Number(item)) => Some(item),
                Steal::Empty | Steal::Retry => None,
            });
            busy(4);
            item
        }));
    }
    exchange(cores - 1, parts);
}
