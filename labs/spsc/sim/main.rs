//! The workloads for gem5. A ring has two ends, so more cores make more rings.

use labcheck::sim::{Part, busy, part, together, verify, wait_for};
use labkit::CachePadded;
use spsc::{Consumer, Producer, channel};

labcheck::workloads![stream, relay];

const CAPACITY: usize = 256;
const ITEMS_IN_ALL: u64 = 2_048;

/// The cores stand in a circle. Each pushes to the next and pops from the last, through rings that
/// stay about half full, so nobody waits.
fn stream(cores: usize) {
    circle(cores, ITEMS_IN_ALL, |_| CAPACITY as u64 / 2);
}

/// The same circle with one item in it, so every pop waits.
fn relay(cores: usize) {
    circle(cores, ITEMS_IN_ALL / 8, |ring| (ring == 0).into());
}

/// `ahead` says how many items each ring starts with. A ring's items count up from 1.
fn circle(cores: usize, items: u64, ahead: fn(usize) -> u64) {
    let ring = |at| {
        let (mut producer, consumer) = channel(CAPACITY);
        (1..=ahead(at)).for_each(|item| assert!(producer.push(item).is_ok(), "there is room"));
        ((producer, ahead(at)), consumer)
    };
    let (mut producers, consumers): (Vec<_>, Vec<_>) = (0..cores).map(ring).unzip();
    producers.rotate_left(1);
    let parts = producers.into_iter().zip(consumers).map(link);
    let played = together(items / cores as u64, cores, parts.collect());
    verify("the number of items out of place", played.sum, 0);
}

fn link(((producer, ahead), consumer): ((Producer<u64>, u64), Consumer<u64>)) -> Part<'static> {
    let mut ends = CachePadded::new((producer, consumer));
    part(move |turn| {
        let (producer, consumer) = &mut *ends;
        let item = wait_for(|| consumer.pop());
        busy(1);
        wait_for(|| producer.push(ahead + turn).ok());
        (item != turn).into()
    })
}
