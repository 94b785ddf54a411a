//! The threads that wait on a futex. As in Linux, they queue in a table of locked buckets, so a
//! wait and a wake move lines between the simulated caches too.

use std::cell::UnsafeCell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, fence};
use std::time::Duration;

use super::calls::now;
use super::{rest, spin_loop};
use crate::CachePadded;

/// A sleeper looks up this often, so waking takes half as long on average.
pub const CYCLES_A_NAP: u64 = 2_000;
const BUCKETS: usize = 61;

pub enum Waited {
    Woken,
    NotAtAll,
    TooLong,
}

struct Sleeper {
    address: usize,
    /// On the sleeper's stack, which it does not leave while it is in a queue.
    woken: *const AtomicBool,
}

struct Bucket {
    /// Those in the queue or on their way to it.
    expected: AtomicU32,
    locked: AtomicBool,
    queue: UnsafeCell<Vec<Sleeper>>,
}

// SAFETY: the queue is reached only under the lock.
unsafe impl Sync for Bucket {}

static TABLE: [CachePadded<Bucket>; BUCKETS] = [const {
    CachePadded::new(Bucket {
        expected: AtomicU32::new(0),
        locked: AtomicBool::new(false),
        queue: UnsafeCell::new(Vec::new()),
    })
}; BUCKETS];

impl Bucket {
    fn of(address: usize) -> &'static Bucket {
        &TABLE[address / size_of::<u32>() % BUCKETS]
    }

    fn lock<R>(&self, body: impl FnOnce(&mut Vec<Sleeper>) -> R) -> R {
        // Acquire: pairs with the Release below, for the queue.
        while self.locked.load(Relaxed) || self.locked.swap(true, Acquire) {
            spin_loop();
        }
        // SAFETY: this thread holds the lock.
        let result = body(unsafe { &mut *self.queue.get() });
        self.locked.store(false, Release);
        result
    }
}

pub fn wait(word: &AtomicU32, value: u32, deadline: Option<Duration>) -> Waited {
    let address = word.as_ptr().addr();
    let bucket = Bucket::of(address);
    let flag = CachePadded::new(AtomicBool::new(false));
    let woken: &AtomicBool = &flag;
    // SeqCst, here, on the word and in `wake`: a waker sees this count, or this sees its change.
    bucket.expected.fetch_add(1, SeqCst);
    let queued = bucket.lock(|queue| {
        let is_unchanged = word.load(SeqCst) == value;
        queue.extend(is_unchanged.then_some(Sleeper { address, woken }));
        is_unchanged
    });
    let leave = |queue: &mut Vec<Sleeper>| {
        let place = queue.iter().position(|it| std::ptr::eq(it.woken, woken));
        place.map(|place| queue.remove(place)).is_some()
    };
    // Acquire: pairs with the Release in `wake`, after which the waker leaves this stack alone.
    while queued && !woken.load(Acquire) {
        if deadline.is_some_and(|deadline| now() >= deadline) && bucket.lock(leave) {
            bucket.expected.fetch_sub(1, Relaxed);
            return Waited::TooLong;
        }
        rest(CYCLES_A_NAP);
    }
    if queued {
        return Waited::Woken;
    }
    bucket.expected.fetch_sub(1, Relaxed);
    Waited::NotAtAll
}

/// Wakes the longest waiting first, and says how many it woke.
pub fn wake(address: usize, most: u32) -> u32 {
    let bucket = Bucket::of(address);
    fence(SeqCst);
    if bucket.expected.load(Relaxed) == 0 {
        return 0;
    }
    bucket.lock(|queue| {
        let mut count = 0;
        queue.retain(|sleeper| {
            let wakes = sleeper.address == address && count < most;
            if wakes {
                count += 1;
                // SAFETY: the sleeper is in the queue, so its flag is still there.
                unsafe { (*sleeper.woken).store(true, Release) };
            }
            !wakes
        });
        bucket.expected.fetch_sub(count, Relaxed);
        count
    })
}
