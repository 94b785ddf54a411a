//! Tasks run once, in order, on the pool's own threads.

use std::cell::Cell;
use std::hint::black_box;

use labcheck::{Item, Stream, any_of, ensure, expect_panic, role, together};
use labkit::cell::UnsafeCell;
use labkit::sync::Arc;

use crate::kinds::{Kind, NEW};
use crate::rig::*;

pub fn no_workers<P: Kind>() {
    let panicked = NEW.call(|| expect_panic(|| drop(P::new(0))));
    ensure!(panicked, "`new(0)` must panic: no task would ever run.");
}

/// What a task leaves for the pool's owner, with nothing of the check's to order it.
struct Note(UnsafeCell<bool>);

// SAFETY: only if the pool keeps its contract, which is what the cell is there to check.
unsafe impl Sync for Note {}

pub fn one_task<P: Kind>() {
    let pool = start::<P>(1);
    let note = Arc::new(Note(UnsafeCell::new(false)));
    let theirs = Arc::clone(&note);
    spawn(&pool, move |_| {
        // SAFETY: the owner keeps out until the pool is gone.
        theirs.0.with_mut(|it| unsafe { *it = true });
    });
    stop(pool);
    // SAFETY: the task has finished.
    let written = note.0.with(|it| unsafe { *it });
    ensure!(written, "The owner does not see what the task wrote.");
}

/// The body of a task that must be the one to start in that place, counting from 1.
pub fn in_place<S>(place: u32) -> impl FnOnce(&S) + Send + 'static + use<S> {
    move |_| {
        let started = STARTED.get();
        ensure!(
            started == place,
            "Task number {place}, in the order of spawning, was number {started} to start."
        );
    }
}

/// More than a small ring would hold, and all while the only worker is taken up.
pub fn backlog<P: Kind>() {
    let (pool, gate) = (start::<P>(1), Gate::default());
    spawn(&pool, gate.waiter());
    (2..=any_of(&[4, 1_100])).for_each(|place| spawn(&pool, in_place(place)));
    carry::<P, 16>(&pool);
    carry::<P, 32>(&pool);
    carry::<P, 1_000>(&pool);
    gate.open();
    stop(pool);
}

/// For pools that keep small closures in the queue itself.
fn carry<P: Kind, const BYTES: usize>(pool: &P) {
    let luggage = [7_u8; BYTES];
    spawn(pool, move |_| {
        let intact = black_box(luggage) == [7; BYTES];
        ensure!(intact, "A task has lost some of what it captured.");
    });
}

/// Each task waits for the next to start, so all must run at once. Twice, and on no more threads.
pub fn side_by_side<P: Kind>() {
    static THREADS: Count = Count::new();
    labkit::thread_local!(static COUNTED: Cell<bool> = const { Cell::new(false) });
    THREADS.set(0);
    let workers = any_of(&[1, 2, 3]);
    let pool = start::<P>(workers);
    for _ in 0..2 {
        let (all_in, arrived) = (Gate::default(), Arc::new(Count::new()));
        for _ in 0..workers {
            let (all_in, arrived) = (all_in.clone(), Arc::clone(&arrived));
            spawn(&pool, move |_| {
                if !COUNTED.replace(true) {
                    THREADS.next();
                }
                match arrived.next() + 1 == workers {
                    true => all_in.open(),
                    false => all_in.wait(),
                }
            });
        }
        all_in.wait();
    }
    stop(pool);
    let threads = THREADS.get();
    ensure!(
        threads == workers,
        "The tasks ran on {threads} different threads, in a pool of {workers}."
    );
}

/// More threads than the searches can hold.
pub fn many_workers<P: Kind>() {
    all_taken_up::<P>(10);
}

/// Too large for any checker.
pub fn at_full_size<P: Kind>() {
    all_taken_up::<P>(100_000);
}

/// Each of many workers is inside a task, while this many more wait.
fn all_taken_up<P: Kind>(waiting: u32) {
    // The sandbox allows a check 32 threads.
    const WORKERS: u32 = 24;
    let (pool, all_in, gate) = (start::<P>(WORKERS), Gate::default(), Gate::default());
    let arrived = Arc::new(Count::new());
    for _ in 0..WORKERS {
        let (all_in, gate, arrived) = (all_in.clone(), gate.clone(), Arc::clone(&arrived));
        spawn(&pool, move |_| {
            if arrived.next() + 1 == WORKERS {
                all_in.open();
            }
            gate.wait();
        });
    }
    all_in.wait();
    (0..waiting).for_each(|_| spawn(&pool, |_| {}));
    gate.open();
    stop(pool);
}

pub fn two_spawners<P: Kind>() {
    let pool = start::<P>(2);
    let twice = |_: &mut _| (0..2).for_each(|_| spawn(&pool, |_| {}));
    together([role("spawner A", twice), role("spawner B", twice)]);
    stop(pool);
}

/// Two threads spawn parents, and now and then wait for a child, so that the workers run dry.
pub fn many_tasks<P: Kind>() {
    labcheck::forbid_leaks();
    let (pool, stream) = (start::<P>(3), Arc::new(Stream::default()));
    let feed = |_: &mut _| {
        while stream.another_round() {
            let (item, arrivals) = (Item::new(), Arc::clone(&stream));
            let done = (stream.rounds() % 4 == 0).then(Gate::default);
            let theirs = done.clone();
            spawn(&pool, move |spawner| {
                spawn_child::<P>(spawner, move |_| {
                    arrivals.arrive(&item);
                    theirs.iter().for_each(Gate::open);
                });
            });
            done.iter().for_each(Gate::wait);
        }
    };
    together([role("spawner A", feed), role("spawner B", feed)]);
    stop(pool);
    let stream = Arc::into_inner(stream);
    stream.expect("every task has been dropped").verify();
}
