//! The workloads for gem5.

use labcheck::sim::locks::take_turns;
use labkit::CachePadded;

labcheck::workloads![ticket, mcs];

fn ticket(cores: usize) {
    let lock = CachePadded::new(fairlock::TicketLock::new(0));
    take_turns(cores, |body| body(&mut lock.lock()));
}

fn mcs(cores: usize) {
    let lock = CachePadded::new(fairlock::McsLock::new(0));
    take_turns(cores, |body| lock.lock(body));
}
