//! Deadlines, pairs and totals.

use super::{right, wrong};
use crate::support::{Desk, edited};

#[test]
fn a_new_course_is_sound_and_has_a_seed_of_its_own() {
    let courses = [Desk::new(), Desk::new()].map(|desk| {
        desk.run(&["course", "new"])
            .assert_says(0, "Wrote course.toml");
        desk.run(&["course", "new"])
            .assert_says(2, "is there already");
        desk.read("course.toml")
    });
    assert_ne!(courses[0], courses[1]);
    // What the template offers in comments must be right too.
    let offered = |line: &str| {
        let setting = line
            .strip_prefix("# ")
            .filter(|it| it.contains(" = ") || it.starts_with("[["));
        format!(
            "{}\n",
            setting
                .filter(|it| !it.starts_with("checks"))
                .unwrap_or(line)
        )
    };
    let desk = Desk::new();
    desk.write(
        "course.toml",
        String::from_iter(courses[0].lines().map(offered)),
    );
    desk.run(&["course", "check"])
        .assert_says(0, "Wed 10 Feb 2027, 23:59 UTC for 1001");
    desk.run(&["course", "check", "warmup"])
        .assert_says(0, "(hidden)");
    desk.write("labkit/Cargo.toml", "");
    desk.run(&["course", "check"])
        .assert_says(0, "which learners may get");
    Desk::with_course("hidden = ['lon-run']")
        .run(&["course", "check"])
        .assert_says(2, "`lon-run`, which is no check");
}

#[test]
fn free_days_extensions_and_pairs_carry_into_the_totals() {
    let desk = Desk::with_course(
        "weight = 3\ndue = 2027-03-26T12:00:00\npairs = [['c', 'd@example.org']]\n\
        [[lab]]\nid = 'spinlock'\nsteps = [1]\ndue = 2027-03-01T12:00:00\n\
        [late]\nfree_days = 2\npercent_per_day = 50\n\
        [[extension]]\nwho = 'b'\nlab = 'spsc'\ndays = 3",
    );
    let roster = |times: [&str; 3]| {
        let [a, b, c] = times;
        format!("id,email,submitted\na,,{a}\nb,,{b}\nc,,{c}\nd,d@example.org,\ne,,\n")
    };
    for id in ["a", "b", "c"] {
        desk.write(&format!("first/{id}.rs"), edited("spinlock", &[]));
        desk.write(&format!("second/{id}.rs"), right());
    }
    desk.write("second/d.rs", wrong());
    desk.write("second/e.pdf", "");
    desk.write("roster.csv", roster(["2027-03-02 09:00", "2027-03-01", ""]));
    let first = [
        "batch",
        "first",
        "--lab=spinlock",
        "--course=course.toml",
        "--roster=roster.csv",
    ];
    desk.run(&first).assert_says(0, "3 of 5");
    // The clocks go forward on the 28th, so noon on the 29th is 10:00 in UTC.
    desk.write(
        "roster.csv",
        roster(["2027-03-27 13:00", "2027-03-29T10:00:30Z", "2027-03-20"]),
    );
    desk.batch("second", &["--roster=roster.csv"])
        .assert_says(0, "4 of 5");
    assert_eq!(desk.scores(), "a=8.5 b=17 c=17 d=17 e=");
    let rows = desk.gradebook();
    assert_eq!(
        [
            &rows["a"]["days_late"],
            &rows["a"]["free_days"],
            &rows["b"]["days_late"]
        ],
        ["2", "1", "0"]
    );
    assert_eq!(rows["d"]["note"], "Handed in by c.");

    desk.run(&["course", "totals"])
        .assert_says(0, "no total yet for 1 learner, such as e.");
    let totals = desk.table("totals.csv", "id");
    let percents = Vec::from_iter(totals.values().map(|row| row["percent"].as_str()));
    assert_eq!(percents, ["62.5", "100", "100", "75", ""]);
    assert_eq!(totals["a"]["free_days"], "2");
}

#[test]
fn a_pair_spends_no_needless_day_and_hears_of_work_that_was_not_read() {
    let course =
        "due = 2027-03-01\nwriteup = 10\npairs = [['a', 'b'], ['c', 'd']]\n[late]\nfree_days = 3";
    let desk = Desk::with_course(course);
    for id in ["a", "b", "c"] {
        desk.write(&format!("class/{id}.rs"), right());
    }
    desk.write("class/d.tar.gz", "");
    desk.write(
        "roster.csv",
        "id,email,submitted\na,a@example.org,2027-03-01\nb,,2027-03-03\nc,,\nd,,",
    );
    desk.write("marks.csv", "id,writeup\na,10");
    desk.batch("class", &["--roster=roster.csv", "--marks=marks.csv"])
        .assert_says(0, "4 of 4");
    assert_eq!(desk.scores(), "a=27 b=27 c=17 d=17");
    let rows = desk.gradebook();
    assert_eq!(rows["b"]["free_days"], "0");
    assert!(rows["c"]["note"].starts_with("What d handed in was not graded"));

    desk.run(&["course", "totals"])
        .assert_says(0, "no total yet for 2 learners");
    let totals = desk.table("totals.csv", "id");
    assert_eq!(
        [&totals["b"]["percent"], &totals["c"]["percent"]],
        ["100", ""]
    );

    let twice = course.replace("'c'", "'a@example.org'");
    desk.write("course.toml", format!("{}{twice}", super::COURSE));
    desk.batch("class", &[])
        .assert_says(2, "has a in two pairs");
}
