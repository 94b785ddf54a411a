//! No gem5 runs here. A script stands in for it, and hands back what gem5 24.0.0.1 once wrote, from
//! `gem5-configs/tests/recorded`. `make test-gem5` runs the real one.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use super::gem5_check;
use crate::support::{BINARY, Desk, Ran, checkout, ran, text};

fn recorded(name: &str) -> String {
    let path = checkout().join("gem5-configs/tests/recorded").join(name);
    fs::read_to_string(path).unwrap()
}

fn writes(outcome: &str) -> String {
    format!("mkdir m5out; cat > m5out/outcome.json <<'END'\n{outcome}\nEND\n")
}

/// Its canary goes as `canary` says, and every other run as `others` does. Both are shell.
fn desk_with(canary: &str, others: &str) -> Desk {
    let desk = Desk::new();
    let script = format!("#!/bin/sh\ncase \"$*\" in\n*canary*) {canary};;\n*) {others};;\nesac\n");
    desk.write("gem5", script);
    fs::set_permissions(desk.path("gem5"), Permissions::from_mode(0o755)).unwrap();
    desk
}

fn replaying(others: &str) -> Desk {
    desk_with(&writes(&recorded("directory.json")), others)
}

fn run(desk: &Desk, line: &str) -> Ran {
    let mut command = desk.command(BINARY);
    ran(command
        .env("CORELAB_GEM5", desk.path("gem5"))
        .args(line.split(' ')))
}

const GRADE: &str = "grade spinlock --reference --quick --sim --json";

#[test]
fn recorded_counts_are_shown_for_each_operation_beside_the_models() {
    let outcome = recorded("test-and-set.json");
    let desk = replaying(&writes(&outcome));
    let line = "sim spinlock --reference --workload TEST-and-set --cores 16,4,4";
    let swept = run(
        &desk,
        &format!("{line} --beside model --json --plot --out kept"),
    );
    assert_eq!(swept.code, 0, "{swept:?}");
    let (runs, outcome) = (&swept.json()["runs"], outcome.parse::<Value>().unwrap());
    assert_eq!(
        (&runs[0]["cores"], &runs[1]["cores"]),
        (&4.into(), &16.into())
    );
    assert_eq!(runs[1]["total"], outcome["counts"]);
    let [transfers, operations, each] = [
        &outcome["counts"]["transfers"],
        &outcome["regions"][0],
        &runs[1]["each"]["transfers"],
    ]
    .map(|number| number.as_f64().unwrap());
    assert!((each - transfers / operations).abs() < 0.01);
    // The model really ran, and has no room for sixteen.
    assert!(runs[0]["model_transfers"].as_f64().unwrap() > 2.0);
    assert_eq!(runs[1]["model_transfers"], Value::Null);

    let plot = desk.read("spinlock-gem5.svg");
    let plot = roxmltree::Document::parse(&plot).unwrap();
    let points = plot.descendants().filter(|it| it.has_tag_name("circle"));
    assert_eq!(points.count(), 2 * 4);
    let command = desk.read("kept/test-and-set-16/command.txt");
    assert!(command.contains("--cores=17 ") && desk.path("kept/gem5-configs/run.py").exists());

    let table = run(&desk, line).stdout;
    for words in [
        "Simulated in gem5 24.0.0.1",
        "16 cores",
        &format!("{each:.2}"),
    ] {
        assert!(table.contains(words), "{words}\n{table}");
    }
}

#[test]
fn a_recorded_run_is_kept_until_it_is_asked_for_again() {
    // Each run of this one counts differently.
    let outcome =
        recorded("spinlock.json").replace("\"cycles\": ", "\"cycles\": $(date +1%N), \"was\": ");
    let desk = replaying(&writes(&outcome).replace("'END'", "END"));
    let line = "sim spinlock --reference --workload spinlock --cores 2 --json";
    let cycles = |line: &str| {
        let cycles = run(&desk, line).json()["runs"][0]["total"]["cycles"].as_u64();
        cycles.unwrap()
    };
    let first = cycles(line);
    assert_eq!(cycles(line), first);
    assert_ne!(cycles(&format!("{line} --again")), first);
}

#[test]
fn recorded_counts_pass_or_fail_the_budget() {
    let passed = run(&replaying(&writes(&recorded("spinlock.json"))), GRADE);
    passed.assert_full_marks();
    assert_eq!(gem5_check(&passed)["points"], 5);
    assert_eq!(passed.json()["provenance"]["versions"]["gem5"], "24.0.0.1");

    let desk = replaying(&writes(&recorded("test-and-set.json")));
    let failed = run(&desk, GRADE);
    let check = gem5_check(&failed);
    assert_eq!((failed.code, text(&check, "kind")), (1, "over_budget"));
    assert_eq!(
        (text(&check, "stage"), &check["cost"]["cores"]),
        ("cost", &16.into())
    );
    let report: corelab_report::Report = serde_json::from_str(&failed.stdout).unwrap();
    assert_eq!(serde_json::to_value(report).unwrap(), failed.json());
}

#[test]
fn a_recorded_breakdown_or_hang_is_explained_and_costs_no_marks() {
    let fatal = format!(
        "cat >&2 <<'END'\n{}\nEND\nexit 134\n",
        recorded("bad-pointer.txt")
    );
    let hang = writes(&recorded("unfinished.json"));
    for (script, words) in [(fatal, "bad pointer"), (hang, "had not finished after")] {
        let desk = replaying(&script);
        let graded = run(&desk, GRADE);
        let check = gem5_check(&graded);
        assert_eq!(
            (text(&check, "status"), &check["max_points"]),
            ("skipped", &0.into())
        );
        assert!(text(&check, "message").contains(words), "{check}");
        assert_eq!(graded.json()["score"], graded.json()["max_score"]);
        let swept = run(&desk, "sim spinlock --reference --cores 2");
        assert!(swept.code == 2 && swept.stdout.contains(words), "{swept:?}");
    }
}

#[test]
fn a_gem5_that_miscounts_its_recorded_canary_grades_nobody() {
    let mut outcome: Value = recorded("directory.json").parse().unwrap();
    outcome["counts"]["transfers"] = 0.into();
    let desk = desk_with(&writes(&outcome.to_string()), "exit 1");
    run(&desk, GRADE).assert_ungraded("failed its canary");
}

#[test]
fn code_that_does_not_compile_is_not_simulated() {
    let desk = replaying("exit 1");
    desk.write("spinlock/src/lib.rs", "pub fn broken( {");
    let swept = run(&desk, "sim spinlock --json");
    assert_eq!(
        (swept.code, text(&swept.json()["failures"][0], "blame")),
        (1, "code")
    );
}

#[test]
fn with_no_gem5_it_exits_2_and_gives_the_line_to_run() {
    let desk = Desk::new();
    let mut command = desk.command(BINARY);
    command
        .env_remove("CORELAB_GEM5")
        .env("PATH", desk.path("."));
    let swept = ran(command.args(["sim", "spsc", "--reference"]));
    let last = swept.stderr.lines().last().unwrap().trim();
    assert!(
        swept.code == 2 && last.starts_with("docker pull ghcr.io/gem5/"),
        "{swept:?}"
    );
    run(&desk, GRADE).assert_ungraded("CORELAB_GEM5");
}

#[test]
fn what_cannot_be_simulated_is_refused_by_name() {
    for (line, words) in [
        ("sim warmup --reference", "These do: caches"),
        (
            "sim spsc --reference --workload ring",
            "It has stream, relay",
        ),
        ("sim spsc --reference --cores 1", "needs 2 cores"),
        ("sim spsc --reference --cores 33", "1..=32"),
    ] {
        let refused = run(&Desk::new(), line);
        assert!(
            refused.code == 2 && refused.stderr.contains(words),
            "{refused:?}"
        );
    }
}
