use crate::support::Desk;

#[test]
fn the_seed_that_is_told_gives_the_papers_key() {
    let desk = Desk::new();
    let set = ["exam", "--only", "mesi,linearizability", "--questions", "3"];
    let paper = desk.run(&[&set[..], &["--json", "--html", "paper.html"]].concat());
    let mut words = paper.stderr.split(' ').skip_while(|&word| word != "--seed");
    let seed = words.nth(1).unwrap();
    assert!(!paper.stdout.contains(seed) && !desk.read("paper.html").contains(seed));
    assert_eq!(paper.json()["questions"][2]["kind"], "mesi");

    let key = desk.run(&[&set[..], &["--seed", seed, "--key"]].concat());
    assert!(key.stdout.contains(paper.json()["code"].as_str().unwrap()));
    assert!(key.stdout.contains("Answer:"));
}

#[test]
fn a_small_seed_is_warned_of_and_bad_requests_are_refused() {
    let desk = Desk::new();
    let small = desk.run(&["exam", "--seed", "7", "--only", "mesi"]);
    assert_eq!(small.code, 0);
    assert!(small.stderr.contains("A seed this small"));
    for (flags, complaint) in [
        (&["--key"][..], "--seed"),
        (&["--only", "essay"], "the kinds are"),
        (&["--questions", "0"], "1..=40"),
        (
            &["--only", "mesi", "--html", "absent/paper.html"],
            "cannot write",
        ),
    ] {
        let ran = desk.run(&[&["exam"], flags].concat());
        assert_eq!((ran.code, &*ran.stdout), (2, ""));
        assert!(ran.stderr.contains(complaint), "{}", ran.stderr);
    }
}
