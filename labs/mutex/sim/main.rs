//! The workloads for gem5.

use labcheck::sim::locks::take_turns;
use labcheck::sim::{busy, part, together, verify};
use labkit::CachePadded;

labcheck::workloads![mutex, readers, std_mutex];

const READS_IN_ALL: u64 = 640;

fn mutex(cores: usize) {
    let lock = CachePadded::new(mutex::Mutex::new(0));
    take_turns(cores, |body| body(&mut lock.lock()));
}

fn readers(cores: usize) {
    let lock = &CachePadded::new(mutex::RwLock::new(1));
    let reader = |_| {
        part(move |_| {
            let value = lock.read();
            busy(6);
            *value
        })
    };
    let turns = READS_IN_ALL / cores as u64;
    let played = together(turns, cores, (0..cores).map(reader).collect());
    verify(
        "the sum of the reads",
        played.sum,
        played.turns * cores as u64,
    );
}

fn std_mutex(cores: usize) {
    let lock = CachePadded::new(labkit::sync::Mutex::new(0));
    take_turns(cores, |body| body(&mut lock.lock().unwrap()));
}
