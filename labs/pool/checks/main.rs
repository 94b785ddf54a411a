//! The checks of the pools. lab.toml says which stages run each, and for how many points.

mod cost;
mod ending;
mod idling;
mod kinds;
mod rig;
mod running;
mod waking;

use cost::*;
use ending::*;
use idling::*;
use kinds::{LockFree, Locked};
use running::*;
use waking::*;

/// A scenario for both pools has two ids: `locked-NAME` and `lock-free-NAME`.
macro_rules! checks {
    (both: $($both:ident),*; lock_free: $($lock_free:ident),*; idle: $($idle:ident),*;) => {
        fn main() {
            labcheck::main(&[
                $((concat!("locked_", stringify!($both)), $both::<Locked>),)*
                $((concat!("lock_free_", stringify!($both)), $both::<LockFree>),)*
                $((stringify!($lock_free), $lock_free::<LockFree>),)*
                $((stringify!($idle), $idle),)*
            ]);
        }
    };
}

checks! {
    both:
        no_workers,
        one_task,
        backlog,
        side_by_side,
        many_workers,
        at_full_size,
        two_spawners,
        many_tasks,
        workers_sleep,
        spawn_at_start,
        spawn_at_bedtime,
        spawn_after_spinning,
        blocked_tasks,
        no_hoarding,
        blocked_parent,
        stop_at_once,
        stop_at_bedtime,
        children_queue,
        descendants,
        late_children,
        threads_end,
        worker_survives,
        panic_is_reported,
        owner_panics,
        busy_pool,
        no_herd;
    lock_free:
        overtaken,
        nobody_waits;
    idle:
        idle_alone,
        idle_sleeps,
        against_notify_one,
        against_notify_all,
        two_notifiers,
        each_wakes_another,
        passer_by,
        comings_and_goings,
        all_wake,
        pass_it_round,
        after_a_visitor,
        notifying_nobody,
        woken_once;
}
