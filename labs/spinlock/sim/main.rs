//! The workloads for gem5: the lock, and the plainest one that there is.

use labcheck::sim::locks::take_turns;
use labkit::CachePadded;
use labkit::cell::UnsafeCell;
use labkit::hint::spin_loop;
use labkit::sync::atomic::AtomicBool;
use labkit::sync::atomic::Ordering::{Acquire, Release};

labcheck::workloads![spinlock, test_and_set];

fn spinlock(cores: usize) {
    let lock = CachePadded::new(spinlock::SpinLock::new(0));
    take_turns(cores, |body| body(&mut lock.lock()));
}

fn test_and_set(cores: usize) {
    let lock = CachePadded::new(TestAndSet::default());
    take_turns(cores, |body| lock.with(body));
}

#[derive(Default)]
struct TestAndSet {
    locked: AtomicBool,
    count: UnsafeCell<u64>,
}

// SAFETY: the count is reached only under the lock.
unsafe impl Sync for TestAndSet {}

impl TestAndSet {
    fn with(&self, body: &mut dyn FnMut(&mut u64)) {
        // Acquire: pairs with the Release below, for the count.
        while self.locked.swap(true, Acquire) {
            spin_loop();
        }
        // SAFETY: this thread holds the lock.
        self.count.with_mut(|count| body(unsafe { &mut *count }));
        self.locked.store(false, Release);
    }
}
