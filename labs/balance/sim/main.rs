//! The workloads for gem5: a tree of tasks, with two rules for how much a thief takes.

use balance::{Plan, Share, Topology};
use labcheck::sim::tasks::{Tree, grow};
use policies::{Context, Scheduler};

labcheck::workloads![steal_half, steal_one];

fn steal_half(cores: usize) {
    grow_by(Share::Half, cores);
}

fn steal_one(cores: usize) {
    grow_by(Share::One, cores);
}

fn grow_by(share: Share, cores: usize) {
    let plan = Plan {
        share,
        ..Plan::default()
    };
    let scheduler = Scheduler::with_seats(balance::seats(&plan, &Topology::flat(cores), |_| ()));
    grow(|tree| scheduler.spawn(move |cx| visit(tree, 1, cx)));
}

fn visit(tree: &'static Tree, task: usize, cx: &mut Context) {
    for child in tree.visit(task).into_iter().flatten() {
        cx.spawn(move |cx| visit(tree, child, cx));
    }
}
