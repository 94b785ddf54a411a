//! A batch that is killed.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::{RIGHT, WRONG, right, wrong};
use crate::support::{BINARY, Desk, ran};

#[test]
fn a_batch_that_is_killed_and_run_again_loses_and_repeats_nothing() {
    let desk = Desk::with_course("");
    for (id, source) in [("a", right()), ("b", wrong()), ("c", right() + "// c")] {
        desk.write(&format!("class/{id}/lib.rs"), source);
    }
    fs::create_dir(desk.path("tmp")).unwrap();
    let mut batch = desk.command(BINARY);
    batch.args([
        "batch",
        "class",
        "--lab=spsc",
        "--course=course.toml",
        "--jobs=1",
    ]);
    batch.env("TMPDIR", desk.path("tmp")).stderr(Stdio::piped());
    let mut child = batch.spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let first = said.find(|line| line.starts_with("[1/3]")).unwrap();
    // Stopped, it cannot finish while a second batch is tried.
    let pid = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(pid, rustix::process::Signal::STOP).unwrap();
    desk.batch("class", &[])
        .assert_says(2, "another batch is running");
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = fs::read_dir(desk.path("grades/spsc/store/results"))
        .unwrap()
        .count();
    assert!(kept < 3 && !desk.path("grades/spsc/gradebook.csv").exists());

    let again = ran(&mut batch);
    again.assert_says(0, &format!("Grading {} submission", 3 - kept));
    assert!(!again.stderr.contains(&first["[1/3]".len()..]), "{again:?}");
    assert_eq!(desk.scores(), format!("a={RIGHT} b={WRONG} c={RIGHT}"));
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_fault_of_the_machine_is_no_zero_and_is_tried_again() {
    let desk = Desk::with_course("");
    desk.write("class/a/lib.rs", right());
    // The compiler crashes on so deep a nest.
    desk.write(
        "class/b/lib.rs",
        format!(
            "const N: u8 = {}1{};",
            "(".repeat(50_000),
            ")".repeat(50_000)
        ),
    );
    desk.batch("class", &[])
        .assert_says(1, "The grader gave no marks, for 1 learner: b.");
    assert_eq!(desk.scores(), format!("a={RIGHT} b="));
    desk.batch("class", &[])
        .assert_says(1, "Grading 1 submission");
}
