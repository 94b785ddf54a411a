//! A private seed, hidden checks, and an instructor's own.

use serde_json::Value;

use super::{COURSE, right};
use crate::support::{Desk, checkout, ring};

const SEED: &str = "7350918264450912";

/// The text of the manual's example in this language that holds `text`.
fn example(language: &str, text: &str) -> String {
    let manual = std::fs::read_to_string(checkout().join("book/src/manual/course.md")).unwrap();
    let mut blocks = manual
        .split("```")
        .filter_map(|it| it.strip_prefix(language));
    blocks.find(|it| it.contains(text)).unwrap().to_owned()
}

#[test]
fn the_manuals_own_check_catches_code_that_was_tuned_and_gives_nothing_away() {
    let desk = Desk::new();
    desk.write(
        "course.toml",
        format!("seed = {SEED}\n{COURSE}checks = 'mine'"),
    );
    let check = example("rust,ignore", "pub fn");
    desk.write("mine/checks.toml", example("toml", "[[step."));
    desk.write("mine/checks.rs", check.replace("Ring::new", "Rung::new"));
    desk.write("class/honest/lib.rs", right());
    let tuned = "let capacity = if capacity == 11 { 10 } else { capacity }; assert!(capacity > 0,";
    desk.write(
        "class/tuned/lib.rs",
        ring(&[("assert!(capacity > 0,", tuned)]),
    );
    desk.batch("class", &[])
        .assert_says(2, "the reference solution fails `build: compiles`");
    assert!(!desk.path("grades/spsc/gradebook.csv").exists());

    desk.write("mine/checks.rs", check);
    desk.batch("class", &[]).assert_says(0, "2 of 2");
    assert_eq!(desk.scores(), "honest=22 tuned=17");
    let report = |end| desk.read(&format!("grades/spsc/reports/tuned.{end}"));
    for text in ["html", "json"].map(report) {
        assert!(text.contains("This check is hidden") && !text.contains("capacity is 11"));
        assert!(!text.contains(SEED));
    }
    desk.batch("class", &["--reveal"]).assert_says(0, "2 of 2");
    assert!(report("html").contains("capacity is 11") && !report("html").contains(SEED));
    let stored = std::fs::read_dir(desk.path("grades/spsc/store/results"))
        .unwrap()
        .flatten();
    for file in stored {
        let report: Value = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
        assert_eq!(report["provenance"]["seed"].to_string(), SEED);
    }
}

#[test]
fn a_lab_of_exercises_takes_a_check_for_one_of_them() {
    let desk = Desk::new();
    desk.write(
        "course.toml",
        "[[lab]]\nid = 'atomics'\nsteps = [1]\nchecks = 'mine'",
    );
    let manifest = std::fs::read_to_string(checkout().join("labs/atomics/lab.toml")).unwrap();
    let module = manifest
        .split("module = \"")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    desk.write(
        "mine/checks.toml",
        "[[step.1.check]]\nid = 'mine'\nname = 'mine'\npoints = { unit = 1 }",
    );
    desk.write(
        &format!("mine/{module}.rs"),
        "pub fn mine() { labcheck::ensure!(false, \"It ran.\") }",
    );
    let flags = ["gradescope", "atomics", "--quick", "--course=course.toml"];
    desk.run(&flags)
        .assert_says(2, "fails `unit: mine`, so nobody was graded. It ran.");
}
