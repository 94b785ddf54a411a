//! pack, Gradescope, GitHub and similarity. `make test-gradescope` runs the zip in a container.

use std::fs::{self, File};

use serde_json::{Value, json};
use zip::ZipArchive;

use super::{right, wrong};
use crate::support::{BINARY, Desk, edited, ran, relaxed_ring, text};

#[test]
fn pack_says_what_it_holds_and_what_is_not_done() {
    let desk = Desk::with("deque", &edited("deque", &[]));
    desk.write("steal/target/junk.rs", "");
    let packed = desk.run(&["pack", "steal"]);
    packed.assert_says(0, "still the starter's");
    packed.assert_says(0, "steal/WRITEUP.md has no answers yet");
    let zip = ZipArchive::new(File::open(desk.path("steal.zip")).unwrap()).unwrap();
    let names = Vec::from_iter(zip.file_names().map(|it| it.unwrap().into_owned()));
    assert!(
        names
            .iter()
            .all(|name| packed.stdout.contains(name) && !name.contains("target"))
    );
    assert!(names.contains(&"deque/src/lib.rs".to_owned()), "{names:?}");
}

#[test]
fn gradescope_gets_drawings_a_leaderboard_and_hidden_checks_but_no_seed() {
    let desk = Desk::new();
    let lab = "[[lab]]\nid = 'spsc'\nhidden = ['large-ring', 'types']\nreveal = 'after_due_date'";
    desk.write(
        "course.toml",
        format!("seed = 99887766554433\npairs = [['a-learner', 'b']]\n{lab}"),
    );
    desk.run(&["gradescope", "spsc", "--quick", "--course=course.toml"])
        .assert_says(0, "points to 81");
    let mut zip = ZipArchive::new(File::open(desk.path("spsc-gradescope.zip")).unwrap()).unwrap();
    assert_eq!(
        zip.by_name("run_autograder").unwrap().unix_mode().unwrap() & 0o111,
        0o111
    );
    zip.extract(desk.path("source")).unwrap();
    assert!(!desk.read("source/assignment.json").contains("a-learner"));
    // Every crate and file that the command is built from must be there.
    let manifest = ["--manifest-path", "source/corelab/Cargo.toml"];
    let listed = ran(desk
        .command(env!("CARGO"))
        .args(["metadata", "--no-deps"])
        .args(manifest));
    listed.assert_says(0, "corelab-sandbox");

    let results = |code| {
        assert_eq!(desk.run(&["gradescope-run", "."]).code, code);
        let text = desk.read("results/results.json");
        assert!(!text.contains("99887766554433"));
        serde_json::from_str::<Value>(&text).unwrap()
    };
    assert_eq!(results(2).get("score"), None);
    desk.write("submission/notes.pdf", "");
    assert!(text(&results(0), "output").contains("It holds notes.pdf"));

    desk.write("submission/lib.rs", relaxed_ring());
    let failed = results(0);
    let tests = failed["tests"].as_array().unwrap();
    assert_eq!(
        failed["score"],
        tests
            .iter()
            .map(|it| it["score"].as_u64().unwrap())
            .sum::<u64>()
    );
    let (shown, hidden): (Vec<_>, Vec<_>) =
        tests.iter().partition(|it| it["visibility"] == "visible");
    assert!(
        shown
            .iter()
            .any(|it| text(it, "output").contains("← races with step"))
    );
    assert_eq!(
        Vec::from_iter(hidden.iter().map(|it| text(it, "visibility"))),
        ["after_due_date"; 4]
    );
    assert_eq!(failed["leaderboard"], json!([]));

    desk.write("submission/lib.rs", right());
    let passed = results(0);
    assert_eq!(
        (&passed["score"], &passed["leaderboard"][0]["order"]),
        (&json!(81), &json!("asc"))
    );
}

#[test]
fn github_gets_a_summary_and_classroom_50_its_result() {
    let desk = Desk::with_course("");
    desk.write("spsc/src/lib.rs", wrong());
    let github = [
        "github",
        ".",
        "--image=example.org/lab:1",
        "--course=course.toml",
    ];
    desk.run(&github).assert_says(0, "corelab.yml");
    assert!(
        desk.read(".github/workflows/corelab.yml")
            .contains("lab: [\"spsc --steps 1\"]")
    );
    desk.run(&[&github[..], &["--classroom50"]].concat())
        .assert_says(0, "\"user\":\"root\"");

    let folder = std::path::Path::new(BINARY).parent().unwrap().display();
    let mut runner = desk.command("python3");
    runner.arg("autograders/spsc/autograder.py");
    runner.env(
        "PATH",
        format!("{folder}:{}", std::env::var("PATH").unwrap()),
    );
    let given = "CLASSROOM ASSIGNMENT ASSIGNMENT_TYPE OWNER SUBMISSION_TAG COMMIT_URL RELEASE_URL REVIEW_URL";
    runner.envs(given.split(' ').map(|name| (name, name.to_lowercase())));
    ran(&mut runner).assert_says(0, "Repeat: corelab grade spsc --from . --steps 1");
    let result: Value = serde_json::from_str(&desk.read("result.json")).unwrap();
    let fields = Vec::from_iter(result.as_object().unwrap().keys().map(String::as_str)).join(" ");
    let required = "assignment assignment_type classroom commit datetime max-score owner release review schema score submission tests";
    assert_eq!(fields, required);
    assert_eq!([&result["score"], &result["max-score"]], [14, 17]);
    assert!(
        desk.read("release-body.md")
            .contains("| ❌ | 1. One thread | 14 / 17 |")
    );

    fs::remove_file(desk.path("spsc/src/lib.rs")).unwrap();
    assert_eq!(ran(&mut runner).code, 2);
    assert!(!desk.path("result.json").exists());
    assert!(desk.read("release-body.md").contains("not a zero"));
}

#[test]
fn similarity_lays_out_the_class_the_starter_and_the_public_solutions() {
    let desk = Desk::new();
    desk.write("class/a/spsc/src/lib.rs", "mod deep;");
    desk.write("class/a/spsc/src/deep/mod.rs", "// mine");
    desk.write("class/b.pdf", "");
    let similarity = ["similarity", "class", "--lab=spsc", "--out=out"];
    desk.run(&similarity).assert_says(0, "Left out b");
    assert_eq!(desk.read("out/class/a/deep-mod.rs"), "// mine");
    assert!(desk.read("out/base/lib.rs").contains("todo!"));
    assert_eq!(desk.read("out/public/reference/lib.rs"), right());
    assert!(desk.path("out/public/variant-fences/lib.rs").exists());
    desk.run(&similarity).assert_says(2, "is not empty");
}
