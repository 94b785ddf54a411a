//! For a lab's `sim/main.rs`: workloads that are small enough to simulate, and check their results.
//!
//! One source runs in gem5, in the `cost` stage's model of the caches, and on real cores.

#[cfg_attr(feature = "gem5", path = "gem5.rs")]
#[cfg_attr(feature = "stepped", path = "model.rs")]
#[cfg_attr(not(any(feature = "gem5", feature = "stepped")), path = "hardware.rs")]
mod build;
mod canary;
pub mod locks;
pub mod queues;
pub mod tasks;

use std::fmt::Debug;

use labkit::hint::spin_loop;
use labkit::sync::atomic::AtomicUsize;
use labkit::sync::atomic::Ordering::{Acquire, Release};
use labkit::{CachePadded, thread};

pub use self::build::measure;

/// It is told how many cores to keep busy.
pub type Workload = fn(usize);

/// One thread's share of a workload. It is given the number of each turn, from 1, and its answers
/// are added up.
pub type Part<'a> = Box<dyn FnMut(u64) -> u64 + Send + 'a>;

pub struct Played {
    /// That each part took, with those that warmed the caches.
    pub turns: u64,
    /// Of all the answers.
    pub sum: u64,
}

/// The `main` of a lab's workloads. A workload's id is its function's name, with hyphens.
#[macro_export]
macro_rules! workloads {
    ($($workload:ident),* $(,)?) => {
        fn main() {
            $crate::sim::main(&[$((stringify!($workload), $workload)),*]);
        }
    };
}

/// Runs the workload that the arguments name: `WORKLOAD CORES`.
pub fn main(workloads: &[(&str, Workload)]) {
    let all = [workloads, &canary::ALL].concat();
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let asked = || {
        let [id, cores] = arguments.as_array()?;
        let found = all.iter().find(|(name, _)| name.replace('_', "-") == *id)?;
        Some((found.1, cores.parse().ok().filter(|&cores| cores > 0)?))
    };
    let Some((workload, cores)) = asked() else {
        let ids = Vec::from_iter(workloads.iter().map(|(name, _)| name.replace('_', "-")));
        eprintln!("The arguments are a workload and a number of cores. There are: {ids:?}");
        std::process::exit(2);
    };
    build::run(workload, cores);
}

/// Gives each part a thread, on which it takes some turns to warm the caches, and then `turns` that
/// are measured. One turn of them all makes `operations` operations.
pub fn together(turns: u64, operations: usize, mut parts: Vec<Part>) -> Played {
    let (warm, turns) = (turns.div_ceil(8), turns * build::LENGTHENING);
    let (mut first, others) = (parts.remove(0), parts.len());
    let [arrived, stage] = [(); 2].map(|()| CachePadded::new(AtomicUsize::new(0)));
    // Acquire and Release, throughout: each stage begins after all that the last one did.
    let reach = |count: &AtomicUsize, least: usize, wait: fn()| {
        while count.load(Acquire) < least {
            wait();
        }
    };
    let play = |part: &mut Part, from: u64, count: u64| -> u64 {
        (from + 1..=from + count)
            .map(|turn| build::take_turn(|| part(turn)))
            .sum()
    };
    let sum = thread::scope(|scope| {
        let threads = Vec::from_iter(parts.iter_mut().map(|part| {
            scope.spawn(|| {
                let mut sum = play(part, 0, warm);
                arrived.fetch_add(1, Release);
                reach(&stage, 1, spin_loop);
                sum += play(part, warm, turns);
                arrived.fetch_add(1, Release);
                // A thread's end is not to be counted.
                reach(&stage, 2, thread::yield_now);
                sum
            })
        }));
        let mut sum = play(&mut first, 0, warm);
        reach(&arrived, others, thread::yield_now);
        measure(turns * operations as u64, || {
            stage.store(1, Release);
            sum += play(&mut first, warm, turns);
            reach(&arrived, 2 * others, spin_loop);
        });
        stage.store(2, Release);
        let sums = threads.into_iter().map(|thread| thread.join().unwrap());
        sum + sums.sum::<u64>()
    });
    let turns = warm + turns;
    Played { turns, sum }
}

/// Boxes a closure as a [`Part`].
pub fn part<'a>(turn: impl FnMut(u64) -> u64 + Send + 'a) -> Part<'a> {
    Box::new(turn)
}

/// Stands for work on a thread's own data: so many spin hints, each a rest of 40 cycles in gem5.
#[inline]
pub fn busy(hints: u32) {
    (0..hints).for_each(|_| spin_loop());
}

/// Tries until it gets something.
#[inline]
pub fn wait_for<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    loop {
        match attempt() {
            Some(found) => return found,
            None => spin_loop(),
        }
    }
}

/// Ends the run, with no figures, if the result is wrong.
#[track_caller]
pub fn verify<T: PartialEq + Debug>(what: &str, found: T, expected: T) {
    assert!(
        found == expected,
        "{what} is {found:?}, and should be {expected:?}"
    );
}
