//! Submissions as people really send them.

use crate::support::{Desk, Entry, Ran, edited, zipped};

fn zip(desk: &Desk, files: &[Entry]) {
    desk.write("work.zip", zipped(files));
}

fn grade(desk: &Desk, from: &str) -> Ran {
    desk.grade("spsc", &["--quick", "--from", from])
}

#[test]
fn each_layout_gives_the_references_result() {
    let (desk, source) = (Desk::new(), edited("spsc", &[]));
    let result = |ran: Ran| {
        (
            ran.json()["checks"].clone(),
            ran.json()["provenance"]["source_sha256"].clone(),
        )
    };
    let expected = result(desk.grade("spsc", &["--quick", "--reference"]));
    for name in [
        "spsc/src/lib.rs",
        "my work/SPSC/Src/Lib.rs",
        r"work\spsc\src\lib.rs",
        "./spsc/src/lib.rs",
    ] {
        zip(
            &desk,
            &[
                ("__MACOSX/spsc/src/lib.rs", b"junk"),
                ("spsc/src/._lib.rs", b"\xff"),
                (name, source.as_bytes()),
            ],
        );
        assert_eq!(result(grade(&desk, "work.zip")), expected, "{name}");
    }
    desk.write("sent/my work/spsc/src/lib.rs", &source);
    for from in [
        "sent",
        "sent/my work",
        "sent/my work/spsc/",
        "sent/my work/spsc/src/lib.rs",
    ] {
        assert_eq!(result(grade(&desk, from)), expected, "{from}");
    }
}

#[test]
fn windows_line_ends_and_a_byte_order_mark_change_nothing() {
    let source = format!("\u{feff}{}", edited("spsc", &[]).replace('\n', "\r\n"));
    grade(&Desk::with("spsc", &source), ".").assert_full_marks();
}

#[test]
fn a_crate_of_several_files_is_read_whole() {
    let desk = Desk::with(
        "spsc",
        "mod target;\npub use target::*;\n#[cfg(test)]\nmod tests;",
    );
    desk.write("spsc/src/target/mod.rs", edited("spsc", &[]));
    desk.write("spsc/src/tests.rs", "use std::thread;");
    desk.write("spsc/build.rs", "fn main() { panic!() }");
    grade(&desk, ".").assert_full_marks();
}

#[test]
fn what_cannot_be_read_is_exit_2_with_its_cause() {
    let desk = Desk::new();
    desk.grade("ring", &["--reference"])
        .assert_ungraded("corelab list");
    desk.grade("spsc", &[]).assert_ungraded("corelab init");
    grade(&desk, "nowhere").assert_ungraded("corelab init");
    grade(&desk, ".").assert_ungraded("it has no spsc/src/lib.rs");
    desk.write("notes.txt", "hello");
    grade(&desk, "notes.txt").assert_ungraded("neither a folder nor a zip");

    let huge = vec![b' '; 2 << 20];
    let cases: [(&[Entry], &str); 3] = [
        (
            &[("a/spsc/src/lib.rs", b""), ("b/spsc/src/lib.rs", b"")],
            "Keep only the one",
        ),
        (&[("spsc/src/lib.rs", b"\xff\xfe")], "Save it as UTF-8"),
        (&[("spsc/src/lib.rs", &huge)], "over 1 MiB"),
    ];
    for (files, cause) in cases {
        zip(&desk, files);
        grade(&desk, "work.zip").assert_ungraded(cause);
    }

    std::fs::create_dir_all(desk.path("linked/spsc/src")).unwrap();
    std::os::unix::fs::symlink(desk.path("notes.txt"), desk.path("linked/spsc/src/lib.rs"))
        .unwrap();
    grade(&desk, "linked").assert_ungraded("it is a link");
}
