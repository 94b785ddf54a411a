//! What a class really hands in, and the files that go back to Canvas and Moodle.

use super::{RIGHT, right};
use crate::support::{Desk, checkout, zipped};

#[test]
fn each_way_of_wrapping_gives_the_same_marks_and_a_bad_one_stops_nobody() {
    let (desk, source) = (Desk::with_course(""), right());
    let (code, root) = (source.as_bytes(), "spsc/src/lib.rs");
    let inner = zipped(&[
        ("my work/spsc/src/lib.rs", code),
        ("my work/target/spsc/src/lib.rs", b"x"),
    ]);
    let good: [(&str, Vec<u8>); 8] = [
        ("folder/labs/spsc/src/lib.rs", code.into()),
        ("lone.rs", code.into()),
        ("copy/lib-2.rs", code.into()),
        ("crate/mine/src/lib.rs", code.into()),
        (
            "nested.zip",
            zipped(&[("__MACOSX/._inner.zip", b"x"), ("inner.zip", &inner)]),
        ),
        (
            "windows/LIB.RS",
            format!("\u{feff}{}", source.replace('\n', "\r\n")).into(),
        ),
        ("E\u{301}/lib.rs", code.into()),
        ("=1+1/lib.rs", code.into()),
    ];
    let mut bomb = zipped(&[("big", b"x"), (root, code)]);
    // The unpacked size, in the central directory's first record.
    let record = bomb.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    bomb[record + 24..record + 28].copy_from_slice(&(200_u32 << 20).to_le_bytes());
    let bad: [(&str, Vec<u8>, &str); 8] = [
        (
            "escape.zip",
            zipped(&[(root, code), ("../../x", b"")]),
            "points outside",
        ),
        ("bomb.zip", bomb, "over 100 MiB"),
        ("cut.zip", inner[..60].into(), "damaged"),
        ("tar.tar.gz", b"x".into(), "only zips are opened"),
        ("other/deque/src/lib.rs", code.into(), "no spsc/src/lib.rs"),
        ("latin/lib.rs", b"// \xe9".into(), "not UTF-8"),
        (
            "two.zip",
            zipped(&[("a/lib.rs", code), ("b/lib.rs", b"")]),
            "Keep only the one",
        ),
        ("empty/.DS_Store", b"x".into(), "holds no file"),
    ];
    let all = good.iter().map(|(path, bytes)| (path, bytes));
    for (path, bytes) in all.chain(bad.iter().map(|(path, bytes, _)| (path, bytes))) {
        desk.write(&format!("sent/class/{path}"), bytes);
    }
    desk.write("sent/class/copy/lib.rs", "an earlier try");
    desk.write("sent/class/notes.txt", "");
    desk.write("sent/class/folder/lib-2.rs", "");
    desk.write("sent/class/crate/mine/src/lib_final.rs", "");
    std::os::unix::fs::symlink("folder", desk.path("sent/class/link")).unwrap();

    let ran = desk.batch("sent", &[]);
    ran.assert_says(0, "Grading 3 submissions");
    ran.assert_says(0, "Not taken as anyone's work: notes.txt");
    let rows = desk.gradebook();
    assert_eq!(rows.len(), good.len() + bad.len() + 1);
    for id in [
        "folder", "lone", "copy", "crate", "nested", "windows", "É", "'=1+1",
    ] {
        assert_eq!(rows[id]["score"], RIGHT, "{:?}", rows[id]);
    }
    assert_eq!(rows["copy"]["note"], "Took lib-2.rs and not lib.rs.");
    assert_eq!(rows["folder"]["note"], "Passed over lib-2.rs.");
    assert_eq!(
        rows["crate"]["note"],
        "The crate does not use lib_final.rs."
    );
    let causes = bad
        .iter()
        .map(|(path, _, cause)| (path.split(['.', '/']).next().unwrap(), *cause));
    for (id, cause) in causes.chain([("link", "is a link")]) {
        let row = &rows[id];
        assert_eq!((&*row["score"], &*row["status"]), ("", "could not grade"));
        assert!(row["note"].contains(cause), "{row:?}");
        assert!(
            desk.read(&format!("grades/spsc/reports/{id}.html"))
                .contains("Not graded")
        );
    }
}

#[test]
fn what_is_no_class_is_refused() {
    let desk = Desk::with_course("");
    desk.write("one/spsc/src/lib.rs", "");
    desk.write(
        "escape.zip",
        zipped(&[("a/lib.rs", b""), ("../b/lib.rs", b"")]),
    );
    desk.write("empty/notes.txt", "");
    for (path, cause) in [
        ("one", "one learner's work"),
        ("escape.zip", "points outside the archive"),
        ("empty", "holds no submission"),
        ("course.toml", "neither a folder nor a whole zip"),
    ] {
        desk.batch(path, &[]).assert_says(2, cause);
    }
}

#[test]
fn canvas_gets_back_its_own_column_and_no_zero_for_what_was_not_graded() {
    let (desk, source) = (Desk::with_course(""), right());
    desk.write(
        "submissions.zip",
        zipped(&[
            ("onetést_11_501_lib-1.rs", source.as_bytes()),
            ("onetést_11_502_WRITEUP.md", b"<script>my answer"),
            (
                "twotest_LATE_12_503_spsc.zip",
                &zipped(&[("spsc/src/lib.rs", source.as_bytes())]),
            ),
            ("threetest_13_text.html", b"sorry"),
        ]),
    );
    desk.write(
        "roster.csv",
        "\u{feff}Grades\r\nStudent;ID;SIS User ID;SIS Login ID;Section;Lab 4: SPSC (77);Quiz (78)\r\n\
        Points Possible;;;;;50,00;5\r\n\r\nOne, Tést;11;s11;u11;A;;\r\n=Two;12;s12;u12;A;;\r\n\
        Three, Test;13;s13;u13;A;;\r\nFour, Test;14;s14;u14;B;;\r\n",
    );
    desk.batch("submissions.zip", &["--roster=roster.csv"])
        .assert_says(0, "Nothing was handed in, for 1 learner: Four, Test (14)");
    assert_eq!(desk.scores(), "11=17 12=17 13= 14=");
    assert!(desk.gradebook()["12"]["note"].contains("late"));
    let expected = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 4: SPSC (77)\n\
        Points Possible,,,,,50\n'=Two,12,s12,u12,A,50\n\"One, Tést\",11,s11,u11,A,50\n";
    assert_eq!(desk.read("grades/spsc/canvas.csv"), expected);
    assert!(
        desk.read("grades/spsc/writeups.html")
            .contains("&lt;script&gt;my answer")
    );

    // The roster is remembered.
    desk.batch("submissions.zip", &[])
        .assert_says(0, "2 of 4 learners");
    assert_eq!(desk.read("grades/spsc/canvas.csv"), expected);
    desk.batch("submissions.zip", &["--column=quiz"])
        .assert_says(0, "2 scores for `Quiz (78)`, out of 5");
    desk.batch("submissions.zip", &[])
        .assert_says(0, "`Quiz (78)`");
    desk.write("roster.csv", b"id,name\n11,T\xe9st\n");
    desk.batch("submissions.zip", &["--roster=roster.csv"])
        .assert_says(2, "CSV UTF-8");
}

#[test]
fn moodles_worksheet_is_filled_in_whatever_its_language() {
    let (desk, source) = (
        Desk::with_course("due = 2027-03-01\n[late]\npercent_per_day = 25"),
        right(),
    );
    desk.write(
        "download.zip",
        zipped(&[
            (
                "Tëst One_21_assignsubmission_file/lib.rs",
                source.as_bytes(),
            ),
            (
                "Test Two_22_assignsubmission_file_lib.rs",
                source.as_bytes(),
            ),
        ]),
    );
    let german = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n\
        Teilnehmer/in21,Tëst One,one@example.org,Abgegeben,GRADE,\"7,50\",Ja,\"Montag, 1. März 2027, 10:00\",-\n";
    let absent = "Teilnehmer/in23,Test Three,three@example.org,Keine Abgabe,,\"7,50\",Ja,-,-\n";
    desk.write("sheet.csv", german.replace("GRADE", "") + absent);
    desk.batch("download.zip", &["--roster=sheet.csv"])
        .assert_says(0, "not known when the work came");
    assert_eq!(desk.scores(), "21=17 22=17 23=");
    assert_eq!(desk.gradebook()["22"]["note"], "Not on the roster.");
    assert_eq!(
        desk.read("grades/spsc/moodle.csv"),
        german.replace("GRADE", "\"7,5\"")
    );

    let english = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade)\n\
        Participant 21,Tëst One,Submitted,GRADE,100.00,Yes,\"Tuesday, 2 March 2027, 12:05 AM\",-\n";
    desk.write("sheet.csv", english.replace("GRADE", ""));
    desk.batch("download.zip", &["--roster=sheet.csv"])
        .assert_says(0, "17 → 12.75. lateness");
    assert_eq!(
        desk.read("grades/spsc/moodle.csv"),
        english.replace("GRADE", "75")
    );
}

#[test]
fn a_hosts_ids_are_never_taken_for_the_rosters() {
    let desk = Desk::with_course(
        "due = 2027-03-01\n[late]\npercent_per_day = 50\n[[extension]]\nwho = 2\ndays = 5",
    );
    let late = "2027-03-02";
    desk.write(
        "roster.csv",
        format!("id,name,submitted\n1,Test One,{late}\n2,Test Two,{late}\n3,One Test,\n4,Four,"),
    );
    for who in ["Test One_2", "Test Two_77", "Unlisted_3"] {
        desk.write(
            &format!("moodle/{who}_assignsubmission_file/lib.rs"),
            right(),
        );
    }
    desk.batch("moodle", &["--roster=roster.csv"])
        .assert_says(0, "3 of 5");
    assert_eq!(desk.scores(), "1=8.5 2=17 3= 4= Moodle-3=17");

    desk.write("late/4/lib-1.rs", "");
    desk.write("late/4/lib-2.rs", right());
    desk.write(
        "roster.csv",
        "id,name\n1,Test One\n2,Test Two\n3,One Test\n4,Four",
    );
    desk.batch("late", &["--roster=roster.csv"])
        .assert_says(0, "4 of 5");
    assert_eq!(desk.scores(), "1=8.5 2=17 3= 4=17 Moodle-3=17");
    let exported = desk.table("grades/spsc/moodle.csv", "Identifier");
    let exported = Vec::from_iter(
        exported
            .iter()
            .map(|(who, row)| format!("{who}={}", row["Grade"])),
    );
    assert_eq!(
        exported,
        ["Participant 2=8.5", "Participant 3=17", "Participant 77=17"]
    );
}

#[test]
fn the_starter_supplies_the_files_that_were_not_sent() {
    let desk = Desk::new();
    desk.write("course.toml", "[[lab]]\nid = 'mpmc'\nsteps = [1]");
    let source = |name| std::fs::read(checkout().join("labs/mpmc/src").join(name)).unwrap();
    for path in [
        "tidy/mpmc/src/lib.rs",
        "tidy/mpmc/src/ticket.rs",
        "loose/lib.rs",
        "loose/ticket.rs",
    ] {
        desk.write(
            &format!("class/{path}"),
            source(path.rsplit('/').next().unwrap()),
        );
    }
    desk.run(&["batch", "class", "--lab=mpmc", "--course=course.toml"])
        .assert_says(0, "Grading 1 submission");
    for row in desk.table("grades/mpmc/gradebook.csv", "id").values() {
        assert!(
            row["score"] == row["max_score"] && row["note"].starts_with("Used the starter's"),
            "{row:?}"
        );
    }
}
