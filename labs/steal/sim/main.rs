//! The workloads for gem5: a tree of tasks, by `join`.

use labcheck::sim::tasks::{Tree, grow};
use steal::{Context, Pool};

labcheck::workloads![stealing, locked_deques];

fn stealing(cores: usize) {
    grow_on(Pool::new(cores));
}

fn locked_deques(cores: usize) {
    grow_on(Pool::with_locked_deques(cores));
}

fn grow_on(mut pool: Pool) {
    grow(|tree| pool.run(|cx| visit(tree, 1, cx)));
}

fn visit(tree: &Tree, task: usize, cx: &mut Context) {
    if let Some([left, right]) = tree.visit(task) {
        cx.join(|cx| visit(tree, left, cx), |cx| visit(tree, right, cx));
    }
}
