//! Workers sleep when there is no work, and never when there is.

use labcheck::{any_of, cue, dawdle, frozen_anywhere, role, together};
use labkit::time::Instant;

use crate::kinds::Kind;
use crate::rig::*;

/// Asleep before the first task, and again after each.
pub fn workers_sleep<P: Kind>() {
    let pool = start::<P>(any_of(&[1, 2]));
    for _ in 0..3 {
        settle(OWNER);
        spawn(&pool, |_| {});
    }
    settle(OWNER);
    stop(pool);
}

/// The spawn falls at each point of a new worker's way to sleep.
pub fn spawn_at_start<P: Kind>() {
    let (pool, done) = (start::<P>(1), Gate::default());
    spawn(&pool, done.opener());
    done.wait();
    stop(pool);
}

/// The same, for a worker that has just finished a task.
pub fn spawn_at_bedtime<P: Kind>() {
    let (pool, done) = (start::<P>(1), Gate::default());
    cue(OWNER);
    spawn(&pool, done.opener());
    done.wait();
    spawn(&pool, |_| {});
    settle(OWNER);
    stop(pool);
}

/// The searches seldom let a worker spin to the end while the spawner could move. So this times the
/// worker's way to sleep, and aims the next spawn at its last steps.
pub fn spawn_after_spinning<P: Kind>() {
    const NANOSECONDS_A_STEP: u128 = 100;
    const LONGEST_SPIN: u128 = 2_000;
    let pool = start::<P>(1);
    let run_one_task = || {
        let done = Gate::default();
        spawn(&pool, done.opener());
        done.wait();
    };
    cue(OWNER);
    run_one_task();
    let finished = Instant::now();
    cue(OWNER);
    let way_to_sleep = (finished.elapsed().as_nanos() / NANOSECONDS_A_STEP).min(LONGEST_SPIN);
    run_one_task();
    let early = any_of(&Vec::from_iter(0..16));
    dawdle((way_to_sleep as u64).saturating_sub(early));
    spawn(&pool, |_| {});
    settle(OWNER);
    stop(pool);
}

/// A few short tasks and then one blocking task too many, for workers that may or may not be asleep.
pub fn blocked_tasks<P: Kind>() {
    let workers = any_of(&[2, 2, 3]);
    let pool = start::<P>(workers);
    if any_of(&[false, true]) {
        cue(OWNER);
    }
    (0..any_of(&[0, 1, 2])).for_each(|_| spawn(&pool, |_| {}));
    (0..any_of(&[workers, workers + 1])).for_each(|_| spawn(&pool, block));
    settle(OWNER);
    stop(pool);
}

/// Tasks pile up behind busy workers. Whoever is free first must not take more than it can start.
pub fn no_hoarding<P: Kind>() {
    let (pool, gate) = (start::<P>(2), Gate::default());
    (0..2).for_each(|_| spawn(&pool, gate.waiter()));
    cue(OWNER);
    spawn(&pool, block);
    (0..any_of(&[1, 12])).for_each(|_| spawn(&pool, |_| {}));
    gate.open();
    settle(OWNER);
    stop(pool);
}

/// A parent spawns children and blocks. The other workers must take them.
pub fn blocked_parent<P: Kind>() {
    let workers = any_of(&[2, 3]);
    let pool = start::<P>(workers);
    let late = any_of(&[false, true]);
    spawn(&pool, move |spawner| {
        if late {
            cue(1);
        }
        (1..workers).for_each(|_| spawn_child::<P>(spawner, block));
        block(spawner);
    });
    settle(OWNER);
    stop(pool);
}

/// One spawn stands still at each of its steps, while later ones come and go.
pub fn overtaken<P: Kind>() {
    // A worker may spin while a spawn is in flight.
    labcheck::thaw_when_awaited();
    let workers = any_of(&[2, 3]);
    let (pool, gate) = (start::<P>(workers), Gate::default());
    cue(OWNER);
    together([
        role("slow spawner", |_| {
            let task = recorded(gate.waiter());
            crate::kinds::SPAWN.call(|| frozen_anywhere(|| pool.spawn(task)));
        }),
        role("quick spawner", |_| {
            cue(1);
            (1..workers).for_each(|_| spawn(&pool, gate.waiter()));
        }),
    ]);
    settle(OWNER);
    gate.open();
    stop(pool);
}
