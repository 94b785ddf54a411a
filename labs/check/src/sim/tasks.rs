//! The workload that every scheduler runs: a binary tree of small tasks, each of which spawns its
//! two children.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicU32};

use labkit::{CachePadded, thread};

use super::{busy, measure, verify};

const TASKS: usize = 1_023;
const TASKS_TO_WARM_UP: usize = 255;
const HINTS_A_TASK: u32 = 10;
/// Leaves are counted off in groups, so that no one line is written by every task.
const LEAVES_A_GROUP: usize = 16;

/// Tasks are numbered from 1, and the children of `n` are `2n` and `2n + 1`.
pub struct Tree {
    size: usize,
    groups: Vec<CachePadded<AtomicU32>>,
    groups_left: CachePadded<AtomicU32>,
    is_done: CachePadded<AtomicBool>,
    owner: thread::Thread,
}

impl Tree {
    fn new(size: usize) -> &'static Tree {
        let groups = size.div_ceil(2) / LEAVES_A_GROUP;
        Box::leak(Box::new(Tree {
            size,
            groups: (0..groups).map(|_| Default::default()).collect(),
            groups_left: CachePadded::new(AtomicU32::new(groups as u32)),
            is_done: Default::default(),
            owner: thread::current(),
        }))
    }

    /// Does that task's work, and gives its children if it has any.
    pub fn visit(&self, task: usize) -> Option<[usize; 2]> {
        busy(HINTS_A_TASK);
        if 2 * task < self.size {
            return Some([2 * task, 2 * task + 1]);
        }
        let leaf = task - self.size.div_ceil(2);
        let bit = 1 << (leaf % LEAVES_A_GROUP);
        // AcqRel, on both counts: the last leaf's wake-up follows all the others' work.
        let before = self.groups[leaf / LEAVES_A_GROUP].fetch_add(bit, AcqRel);
        assert!(before & bit == 0, "task {task} ran twice");
        if before + bit == (1 << LEAVES_A_GROUP) - 1 && self.groups_left.fetch_sub(1, AcqRel) == 1 {
            // Relaxed: `unpark` orders it.
            self.is_done.store(true, Relaxed);
            self.owner.unpark();
        }
        None
    }
}

/// Grows a small tree to warm the caches, and then measures a larger one. `start` gives task 1 of a
/// tree to the scheduler.
pub fn grow(mut start: impl FnMut(&'static Tree)) {
    let mut run = |tree: &'static Tree| {
        start(tree);
        while !tree.is_done.load(Relaxed) {
            thread::park();
        }
    };
    let [small, large] = [TASKS_TO_WARM_UP, TASKS].map(Tree::new);
    run(small);
    measure(TASKS as u64, || run(large));
    let leaves = large.groups.iter().map(|it| it.load(Relaxed).count_ones());
    verify(
        "the number of leaves",
        leaves.sum(),
        TASKS.div_ceil(2) as u32,
    );
}
