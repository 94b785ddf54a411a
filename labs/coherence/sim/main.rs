//! The workloads for gem5. Each core adds to a count of its own, and only the layout differs.

use labcheck::sim::{busy, part, together, verify};
use labkit::sync::atomic::AtomicU64;
use labkit::sync::atomic::Ordering::Relaxed;

labcheck::workloads![sharded, packed, spaced, watched];

const ADDS_IN_ALL: u64 = 1_600;

/// As long as the longest line that a machine may have, so the first count starts a line.
#[repr(align(256))]
struct Counts([AtomicU64; 512]);

impl Counts {
    fn new() -> Self {
        Counts(std::array::from_fn(|_| AtomicU64::new(0)))
    }
}

fn sharded(cores: usize) {
    let counters = coherence::Counters::new(cores, 1);
    let adds = add_on_each(cores, |core| counters.add(core, 0, 1));
    verify("the total", counters.total(0), adds);
}

fn packed(cores: usize) {
    words_apart(1, cores);
}

fn spaced(cores: usize) {
    words_apart(8, cores);
}

fn words_apart(words: usize, cores: usize) {
    let Counts(counts) = &Counts::new();
    let adds = add_on_each(cores, |core| _ = counts[core * words].fetch_add(1, Relaxed));
    let total = counts.iter().map(|count| count.load(Relaxed)).sum();
    verify("the total", total, adds);
}

/// Short, and with every state of the protocol in it, so that its trace can be read.
fn watched(cores: usize) {
    let Counts(counts) = &Counts::new();
    // Nobody has touched this line when the measured turns begin, and no cache holds it.
    let fresh = Box::<[AtomicU64]>::new_zeroed_slice(1 << 16);
    // SAFETY: an atomic integer may be all zeros.
    let fresh = unsafe { fresh.assume_init() };
    let start = fresh[1 << 15..].as_ptr().align_offset(256) + (1 << 15);
    let (warm, line) = (&counts[..], &fresh[start..]);
    let player = |core: usize| {
        part(move |turn| {
            let words = if turn == 1 { warm } else { line };
            busy(12 * core as u32 + 1);
            let writes = turn % cores as u64 == core as u64;
            std::hint::black_box(words[0].load(Relaxed));
            if writes {
                words[core].fetch_add(1, Relaxed);
            }
            busy(12 * (cores - core) as u32);
            writes.into()
        })
    };
    let played = together(6, cores, (0..cores).map(player).collect());
    let counted = warm[..cores].iter().chain(&line[..cores]);
    let total = counted.map(|count| count.load(Relaxed)).sum();
    verify("the total", total, played.sum);
}

/// Gives the number of adds.
fn add_on_each(cores: usize, add: impl Fn(usize) + Sync) -> u64 {
    let add = &add;
    let adder = |core| {
        part(move |_| {
            add(core);
            busy(1);
            1
        })
    };
    let turns = ADDS_IN_ALL / cores as u64;
    together(turns, cores, (0..cores).map(adder).collect()).sum
}
