//! The workloads for gem5: a tree of tasks, through each pool's one queue.

use labcheck::sim::tasks::{Tree, grow};

labcheck::workloads![locked, lock_free];

/// The two pools have one interface, and no trait in common.
macro_rules! workload {
    ($kind:ident) => {
        fn $kind(cores: usize) {
            fn visit(tree: &'static Tree, task: usize, spawner: &pool::$kind::Spawner) {
                for child in tree.visit(task).into_iter().flatten() {
                    spawner.spawn(move |spawner| visit(tree, child, spawner));
                }
            }
            let pool = pool::$kind::Pool::new(cores);
            grow(|tree| pool.spawn(move |spawner| visit(tree, 1, spawner)));
        }
    };
}

workload!(locked);
workload!(lock_free);
