//! The workloads for gem5: a tree of tasks, in two orders.

use labcheck::sim::tasks::{Tree, grow};
use policies::{Context, Order, Scheduler};

labcheck::workloads![fifo, lifo];

fn fifo(cores: usize) {
    grow_on(Scheduler::new(cores, Order::Fifo));
}

fn lifo(cores: usize) {
    grow_on(Scheduler::new(cores, Order::Lifo));
}

fn grow_on(scheduler: Scheduler) {
    grow(|tree| scheduler.spawn(move |cx| visit(tree, 1, cx)));
}

fn visit(tree: &'static Tree, task: usize, cx: &mut Context) {
    for child in tree.visit(task).into_iter().flatten() {
        cx.spawn(move |cx| visit(tree, child, cx));
    }
}
