//! A person's marks, and regrades.

use super::{COURSE, right, wrong};
use crate::support::{Desk, checkout, ran};

const MARKS: &str = "grades/spsc/marks.csv";

#[test]
fn marks_merge_in_and_survive_a_regrade_that_first_shows_its_changes() {
    let desk = Desk::with_course("writeup = 10");
    desk.write("class/a/lib.rs", right());
    desk.write("class/b/lib.rs", wrong());
    desk.write("class/c/notes.pdf", "");
    desk.batch("class", &[])
        .assert_says(0, "The write-up has no mark yet, for 2 learners");
    assert_eq!(desk.scores(), "a=17 b=14 c=");
    assert!(desk.read(MARKS).ends_with("c,c,,,,\n"));
    let page = desk.read("grades/spsc/class.html");
    assert!(
        page.contains("1 of 2") && page.contains("no capacity"),
        "{page}"
    );

    let marks = "ID;Write-up;Override;Comment\r\nA;7,5;;<b>Good\r\n;;;\r\nc;;0;\r\n";
    desk.write(MARKS, marks);
    let ran = desk.batch("class", &[]);
    ran.assert_says(0, "a: 17 → 24.5. write-up");
    assert!(!ran.stderr.contains("Grading"));
    assert_eq!(desk.scores(), "a=24.5 b=14 c=0");
    assert!(
        desk.read("grades/spsc/reports/a.html")
            .contains("&lt;b&gt;Good")
    );

    for (slip, cause) in [
        ("id,writeup\nz,1", "line 2: `z` is nobody"),
        ("id,writeup\na,11", "at most 10"),
        ("id,comment\na,\"Good\nb,Bad", "Is a quote left open?"),
        ("id,name,writeup\na,b,1", "it names b, but has the id of a"),
        ("id,override\na,full", "must be a number"),
        ("id,writeup\na,1\nA,2", "other marks on an earlier line"),
        ("id,writeup\na,7,5", "more cells than the header"),
    ] {
        desk.write(MARKS, slip);
        desk.batch("class", &[]).assert_says(2, cause);
    }
    desk.write(MARKS, marks);

    desk.write(
        "course.toml",
        COURSE.replace("[1]", "[1, 5]") + "writeup = 10",
    );
    desk.batch("class", &[])
        .assert_says(1, "a: 24.5 → 34.5. `types:");
    assert_eq!(desk.scores(), "a=24.5 b=14 c=0");
    assert_eq!(
        desk.table("grades/spsc/changes.csv", "id")["b"]["new_score"],
        "24"
    );
    let ran = desk.batch("class", &["--accept"]);
    assert!(ran.code == 0 && !ran.stderr.contains("Grading"), "{ran:?}");
    assert_eq!(desk.scores(), "a=34.5 b=24 c=0");
    assert_eq!(desk.read(MARKS), marks);
    assert!(!desk.path("grades/spsc/changes.csv").exists());

    // Late work is added, and takes nobody out.
    desk.write("late/b/lib.rs", right());
    desk.write("late/d/lib.rs", right());
    desk.batch("late", &[])
        .assert_says(0, "b: 24 → 27. new work");
    assert_eq!(desk.scores(), "a=34.5 b=27 c=0 d=27");
    desk.batch("class", &[])
        .assert_says(0, "There is a note to read, for 1 learner: b.");
    desk.write("late/d/lib.rs", b"\xff");
    desk.batch("late", &[]).assert_says(0, "4 of 4");
    assert_eq!(desk.scores(), "a=34.5 b=27 c=0 d=27");
    assert!(desk.gradebook()["d"]["note"].starts_with("Earlier work stands"));
    desk.batch("class", &["--revert"])
        .assert_says(0, "b: 27 → 24. new work");

    desk.write("other.csv", "id,override\na,1");
    desk.batch("class", &["--marks=other.csv"])
        .assert_says(2, "has marks too");
    std::fs::remove_file(desk.path(MARKS)).unwrap();
    desk.batch("class", &[])
        .assert_says(2, "Put the file of marks there");

    let out = ["batch", "late", "--out=grades/spsc"];
    desk.run(&[&out[..], &["--lab=spsc"]].concat())
        .assert_says(2, "Give that again");
    desk.run(&[&out[..], &["--lab=deque"]].concat())
        .assert_says(2, "holds the marks for spsc");
}

/// The folder is as the first format wrote it, and must never be made again.
#[test]
fn a_batch_of_format_1_opens_whole() {
    let desk = Desk::new();
    let stored = checkout().join("autograder/tests/cli/class/stored-v1/.");
    assert_eq!(
        ran(desk.command("cp").arg("-R").arg(stored).arg(".")).code,
        0
    );
    let before = desk.gradebook();
    desk.write("late/1003/notes.pdf", "");
    desk.batch("late", &[]).assert_says(0, "2 of 3");
    let after = desk.gradebook();
    for id in ["1001", "1002"] {
        assert_eq!(before[id], after[id]);
    }
    assert_eq!(desk.scores(), "1001=4.5 1002=3 1003=");
}
