//! The workload for gem5.

use labcheck::sim::queues::pairs;
use labkit::CachePadded;

labcheck::workloads![stack];

fn stack(cores: usize) {
    let stack = CachePadded::new(stack::Stack::new());
    let push = |_: &mut _, item| stack.push(item);
    pairs(cores, |_| stack.popper(), push, stack::Popper::pop);
}
