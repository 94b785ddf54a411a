//! Workloads whose counts are known, to try a gem5 before it is believed.

use labkit::sync::atomic::AtomicU64;
use labkit::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use labkit::time::{Duration, Instant};
use labkit::{CachePadded, futex, thread};

use super::{Workload, busy, part, together, verify, wait_for};

pub const ALL: [(&str, Workload); 2] = [("canary_relay", relay), ("canary_sleeps", sleeps)];

/// A baton goes round. At each hand-over the next core fetches the line, and then its write takes
/// the others' copies away.
fn relay(cores: usize) {
    let baton = &CachePadded::new(AtomicU64::new(0));
    let runner = |place: u64| {
        part(move |lap| {
            let mine = (lap - 1) * cores as u64 + place;
            // Acquire and Release: they only keep the laps in order.
            wait_for(|| (baton.load(Acquire) == mine).then_some(()));
            // So that the last runner has come back to watch the baton.
            busy(8);
            baton.store(mine + 1, Release);
            1
        })
    };
    let played = together(100, cores, (0..cores as u64).map(runner).collect());
    verify("the baton", baton.load(Relaxed), played.sum);
}

/// Each way to wait by the clock comes back, and not early. A sleeper is woken.
fn sleeps(_cores: usize) {
    const LENGTH: Duration = Duration::from_micros(20);
    let (lock, changed) = (labkit::sync::Mutex::new(()), labkit::sync::Condvar::new());
    let waits: [(&str, &dyn Fn()); 4] = [
        ("sleep", &|| thread::sleep(LENGTH)),
        ("park_timeout", &|| thread::park_timeout(LENGTH)),
        ("Condvar::wait_timeout", &|| {
            drop(changed.wait_timeout(lock.lock().unwrap(), LENGTH))
        }),
        ("futex::wait_timeout", &|| {
            futex::wait_timeout(&Default::default(), 0, LENGTH)
        }),
    ];
    let sleeper = thread::spawn(thread::park);
    super::measure(waits.len() as u64, || {
        for (name, wait) in waits {
            let start = Instant::now();
            wait();
            assert!(start.elapsed() >= LENGTH, "`{name}` came back early");
        }
    });
    sleeper.thread().unpark();
    sleeper.join().unwrap();
}
