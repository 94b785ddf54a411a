use std::sync::LazyLock;

use corelab_exam::{Exam, Kind};

const SEED: u64 = 8_206_415_733_901_274;
static EXAM: LazyLock<Exam> = LazyLock::new(|| Exam::new(SEED, &Kind::ALL, 4));

/// The code is a digest of the paper. If this fails, an instructor's old seed no longer gives the
/// key to a printed paper. Change the code here only if that is meant.
#[test]
fn a_seed_gives_the_same_paper_on_every_machine() {
    assert_eq!(EXAM.paper().code, "Y65-DFQ");
    assert_eq!(EXAM.key().code, EXAM.paper().code);
}

#[test]
fn a_question_does_not_depend_on_the_rest_of_the_paper() {
    let other = Exam::new(SEED, &[Kind::Linearizability, Kind::Mesi], 3).key();
    let whole = EXAM.key();
    assert_eq!(
        other.questions[..2],
        [3, 0].map(|at| whole.questions[at].clone())
    );
    assert_eq!(other.questions[2].kind, Kind::Linearizability);
    assert_ne!(other.questions[2], other.questions[0]);
    assert_ne!(other.code, whole.code);
    assert_eq!((other.marks, whole.marks), (30, 40));
}

#[test]
fn no_form_of_the_paper_has_an_answer_or_the_seed() {
    let forms = |sheet: corelab_exam::Sheet| {
        let forms = [
            sheet.text(),
            sheet.html(),
            serde_json::to_string(&sheet).unwrap(),
        ];
        forms.map(|form| Vec::from_iter(form.split_whitespace()).join(" "))
    };
    let parts = EXAM.key().questions.into_iter().flat_map(|it| it.parts);
    let verdicts = Vec::from_iter(parts.map(|part| part.answer.unwrap().verdict));
    for (paper, key) in forms(EXAM.paper()).iter().zip(forms(EXAM.key())) {
        for secret in verdicts
            .iter()
            .map(String::as_str)
            .chain(["–po→", "wholly right"])
        {
            assert!(key.contains(secret), "the key lacks {secret}");
            assert!(!paper.contains(secret), "the paper has {secret}");
        }
        assert!(!paper.contains("exists") && !paper.contains("races with"));
        assert!(!paper.contains(&SEED.to_string()) && !key.contains(&SEED.to_string()));
    }
}

/// Else the wording, or the room for an answer, could give the answer away.
#[test]
fn every_litmus_question_has_the_same_parts() {
    let shape = |question: &corelab_exam::Question| {
        Vec::from_iter(
            question
                .parts
                .iter()
                .map(|it| (it.prompt.clone(), it.marks, it.room.clone())),
        )
    };
    let sample = crate::sample(Kind::Litmus);
    assert!(
        sample
            .iter()
            .all(|question| shape(question) == shape(&sample[0]))
    );
}

#[test]
fn the_page_loads_nothing_and_the_text_keeps_its_width() {
    for sheet in [EXAM.paper(), EXAM.key()] {
        assert!(
            ["src=", "href=", "url(", "<script"]
                .iter()
                .all(|it| !sheet.html().contains(it))
        );
        let sheet = corelab_exam::Sheet {
            questions: Kind::ALL.map(crate::sample).concat(),
            ..sheet
        };
        assert_eq!(
            sheet.text().lines().find(|line| line.chars().count() > 90),
            None
        );
    }
}
