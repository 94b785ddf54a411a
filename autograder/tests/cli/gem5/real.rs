//! These need gem5. `make test-gem5` runs them.

use std::fs;

use serde_json::Value;

use super::{TEST_AND_SET, gem5_check};
use crate::support::{Desk, Ran, checkout, labs, ring, text};

fn sim(desk: &Desk, line: &str) -> Ran {
    desk.run(&Vec::from_iter(format!("sim --json {line}").split(' ')))
}

#[test]
#[ignore = "needs gem5"]
fn each_reference_runs_to_its_end_and_counts_the_same_again() {
    let desk = Desk::new();
    let mut labs = labs();
    labs.retain(|lab| checkout().join(format!("labs/{lab}/sim")).exists());
    assert!(labs.len() >= 18);
    for lab in labs {
        let line = format!("{lab} --reference --cores 2,4");
        let (first, second) = (sim(&desk, &line), sim(&desk, &format!("{line} --again")));
        assert_eq!(first.code, 0, "{first:?}");
        assert_eq!(first.stdout, second.stdout);
    }
}

#[test]
#[ignore = "needs gem5"]
fn an_unpadded_ring_and_a_test_and_set_lock_fail_the_stage() {
    let unpadded = ring(&[
        ("head: CachePadded<AtomicUsize>", "head: AtomicUsize"),
        ("tail: CachePadded<AtomicUsize>", "tail: AtomicUsize"),
        (
            "CachePadded::new(AtomicUsize::new(0))",
            "AtomicUsize::new(0)",
        ),
        (
            "CachePadded::new(AtomicUsize::new(0))",
            "AtomicUsize::new(0)",
        ),
    ]);
    for (lab, source) in [("spsc", &*unpadded), ("spinlock", TEST_AND_SET)] {
        let desk = Desk::with(lab, source);
        let reference = desk.grade(lab, &["--quick", "--sim", "--reference"]);
        reference.assert_full_marks();
        let (right, wasteful) = (
            gem5_check(&reference),
            gem5_check(&desk.grade(lab, &["--quick", "--sim"])),
        );
        assert_eq!(wasteful["kind"], "over_budget", "{wasteful}");
        let cycles = |check: &Value| check["cost"]["cycles"].as_f64().unwrap();
        assert!(
            cycles(&wasteful) > 1.25 * cycles(&right),
            "{wasteful}\n{right}"
        );
    }
}

#[test]
#[ignore = "needs gem5"]
fn each_machine_shows_false_sharing() {
    for machine in ["directory", "snooping", "directory-o3", "snooping-o3"] {
        let line = format!(
            "coherence --reference --cores 2 --workload sharded,packed --machine {machine}"
        );
        let runs = sim(&Desk::new(), &line).json()["runs"].clone();
        let [apart, together] = [0, 1].map(|run| runs[run]["each"]["transfers"].as_f64().unwrap());
        assert!(apart < 0.05 && together > 0.4, "{machine}: {runs}");
    }
    let refused = sim(&Desk::new(), "coherence --reference --line 48");
    assert!(
        refused.code == 2 && refused.stderr.contains("a power of two"),
        "{refused:?}"
    );
}

#[test]
#[ignore = "needs gem5"]
fn sleeps_timeouts_and_yields_come_back() {
    let waits = "use labkit::{futex, thread, time::{Duration, Instant}};
        // A scope that has just ended leaves a token, which would end the next park at once.
        thread::park_timeout(Duration::ZERO);
        let (length, start) = (Duration::from_micros(2), Instant::now());
        let (lock, changed) = (labkit::sync::Mutex::new(()), labkit::sync::Condvar::new());
        thread::sleep(length);
        thread::park_timeout(length);
        futex::wait_timeout(&Default::default(), 0, length);
        drop(changed.wait_timeout(lock.lock().unwrap(), length));
        thread::yield_now();
        assert!(start.elapsed() >= 4 * length);
        self.guard()";
    let desk = Desk::with("spinlock", &TEST_AND_SET.replacen("self.guard()", waits, 1));
    let swept = sim(&desk, "spinlock --workload spinlock --cores 2");
    assert_eq!(swept.code, 0, "{swept:?}");
}

#[test]
#[ignore = "needs gem5"]
fn each_way_to_go_wrong_is_told_apart() {
    const WAIT: &str = "while self.locked.swap(true, Acquire) {";
    for (instead, code, words) in [
        ("while false {", 1, "the count under the lock is"),
        ("todo!(\"step 1\"); while false {", 1, "step 1"),
        (
            "labkit::thread::park(); while false {",
            2,
            "had not finished",
        ),
        (
            "unsafe { (8 as *mut u8).write_volatile(1) }; while false {",
            2,
            "bad pointer",
        ),
        (
            "labkit::thread::spawn(labkit::thread::park); while false {",
            2,
            "no core",
        ),
    ] {
        let desk = Desk::with("spinlock", &TEST_AND_SET.replace(WAIT, instead));
        let swept = sim(&desk, "spinlock --workload spinlock --cores 2");
        let failure = &swept.json()["failures"][0];
        let said = format!("{} {}", text(failure, "message"), failure["detail"]);
        assert!(
            swept.code == code && said.contains(words),
            "{instead}: {swept:?}"
        );
    }
}

#[test]
#[ignore = "needs gem5"]
fn a_trace_names_the_protocols_steps() {
    let desk = Desk::new();
    let line = "coherence --reference --workload watched --cores 3 --trace --out kept";
    assert_eq!(sim(&desk, line).code, 0);
    let trace = fs::read_to_string(desk.path("kept/watched-3/trace.txt")).unwrap();
    assert!(
        ["IS>E", "M>S", "S>I"]
            .iter()
            .all(|step| trace.contains(step))
    );
    let refused = sim(&desk, &format!("{line} --machine snooping"));
    assert!(
        refused.code == 2 && refused.stderr.contains("only Ruby"),
        "{refused:?}"
    );
}
