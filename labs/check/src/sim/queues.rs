//! The workloads that the queues share. Each item is the number of the turn that pushed it.

use super::{Part, Played, busy, part, together, verify, wait_for};

const ITEMS_IN_ALL: u64 = 768;
const HINTS_BETWEEN: u32 = 2;

/// Every core pushes an item and then pops one. `hold` is given a core's number, and makes what
/// that core holds of the queue.
pub fn pairs<H: Send>(
    cores: usize,
    hold: impl Fn(usize) -> H,
    push: impl Fn(&mut H, u64) + Sync,
    pop: impl Fn(&mut H) -> Option<u64> + Sync,
) {
    let (push, pop) = (&push, &pop);
    let user = |core| {
        let mut held = labkit::CachePadded::new(hold(core));
        part(move |turn| {
            push(&mut held, turn);
            busy(HINTS_BETWEEN);
            let item = wait_for(|| pop(&mut held));
            busy(HINTS_BETWEEN);
            item
        })
    };
    exchange(cores, (0..cores).map(user).collect());
}

/// Runs parts that push `items` items between them in each turn, and pop as many. Each answers with
/// the sum of those that it popped.
pub fn exchange(items: usize, parts: Vec<Part>) {
    let Played { turns, sum } = together(ITEMS_IN_ALL.div_ceil(items as u64), items, parts);
    let pushed = items as u64 * turns * (turns + 1) / 2;
    verify("the sum of the items popped", sum, pushed);
}

/// An item for the queues that hold pointers. It is the number itself, so nothing is allocated.
pub struct Number(pub u64);

// SAFETY: it owns nothing, and `from_raw` gives back the number that `into_raw` was given.
unsafe impl labkit::Pointer for Number {
    fn into_raw(self) -> *mut () {
        std::ptr::without_provenance_mut(8 * self.0 as usize)
    }

    unsafe fn from_raw(raw: *mut ()) -> Self {
        Number(raw.addr() as u64 / 8)
    }
}
