//! The workloads for gem5.

use labcheck::sim::queues::pairs;
use labcheck::sim::wait_for;
use labkit::CachePadded;
use mpmc::{MultiQueue, SeqRing, TicketRing};

labcheck::workloads![sequence, ticket, multi];

const CAPACITY: usize = 64;

fn sequence(cores: usize) {
    let ring = CachePadded::new(SeqRing::new(CAPACITY));
    let push = |_: &mut _, item| wait_for(|| ring.push(item).ok());
    pairs(cores, |_| (), push, |_| ring.pop());
}

fn ticket(cores: usize) {
    let ring = CachePadded::new(TicketRing::new(CAPACITY));
    pairs(cores, |_| (), |_, it| ring.push(it), |_| Some(ring.pop()));
}

fn multi(cores: usize) {
    let queue = CachePadded::new(MultiQueue::new(cores, 8));
    let push = |home: &mut _, item| wait_for(|| queue.push(*home, item).ok());
    pairs(cores, |core| core, push, |home| queue.pop(*home));
}
