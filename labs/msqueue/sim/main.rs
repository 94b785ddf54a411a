//! The workload for gem5.

use labcheck::sim::queues::pairs;
use labkit::CachePadded;
use msqueue::{Handle, Queue};

labcheck::workloads![queue];

fn queue(cores: usize) {
    let queue = CachePadded::new(Queue::new());
    pairs(cores, |_| queue.handle(), Handle::push, Handle::pop);
}
