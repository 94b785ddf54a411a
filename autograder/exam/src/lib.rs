//! Exam papers drawn from a seed, with keys that the course's engines work out.
//!
//! Each kind of question draws the answer that it wants first, and then draws problems until an
//! engine gives that answer. So the answers are balanced, however rare one is among all problems.
//!
//! ```
//! use corelab_exam::{Exam, Kind};
//!
//! let exam = Exam::new(7_311_502_846, &[Kind::Mesi], 1);
//! assert_eq!(exam.paper().code, exam.key().code);
//! assert!(!exam.paper().text().contains("Marking"));
//! assert!(exam.key().text().contains("Marking"));
//! ```

mod dice;
mod history;
mod litmus;
mod mesi;
mod program;
mod render;
mod sheet;
mod trace;
mod words;

// The labs' own checker and model. labcheck keeps them private, and would bring its runtime along.
#[allow(dead_code)]
#[path = "../../../labs/check/src/linearize.rs"]
mod linearize;
#[allow(dead_code)]
#[path = "../../../labs/check/src/queue.rs"]
mod queue;

use std::str::FromStr;

use serde::Serialize;
use sha2::{Digest, Sha256};

use dice::Dice;
use queue::{End, Queue};
pub use sheet::{Answer, Bar, Block, Part, Question, Sheet};

/// Of the JSON. Later releases only add fields.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Litmus,
    Mesi,
    Linearizability,
    Trace,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Mesi, Kind::Litmus, Kind::Trace, Kind::Linearizability];

    pub fn name(self) -> &'static str {
        match self {
            Kind::Litmus => "litmus",
            Kind::Mesi => "mesi",
            Kind::Linearizability => "linearizability",
            Kind::Trace => "trace",
        }
    }

    /// The questions of this kind that a seed gives, whatever else is on the paper.
    fn questions(self, seed: u64) -> impl Iterator<Item = Question> {
        let mut dice = Dice::new(seed, self.name());
        std::iter::repeat_with(move || match self {
            Kind::Litmus => litmus::question(&mut dice),
            Kind::Mesi => mesi::question(&mut dice),
            Kind::Linearizability => history::question(&mut dice),
            Kind::Trace => trace::question(&mut dice),
        })
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut kinds = Kind::ALL.into_iter();
        kinds
            .find(|kind| kind.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("the kinds are {}", words::all(Kind::ALL.map(Kind::name))))
    }
}

pub struct Exam {
    questions: Vec<Question>,
}

impl Exam {
    /// `count` different questions, taking `kinds` in turn.
    pub fn new(seed: u64, kinds: &[Kind], count: usize) -> Self {
        let mut supplies = Vec::from_iter(kinds.iter().map(|kind| kind.questions(seed)));
        let mut questions = Vec::new();
        for turn in (0..kinds.len()).cycle().take(count) {
            let fresh = supplies[turn].find(|question| !questions.contains(question));
            questions.extend(fresh);
        }
        Exam { questions }
    }

    /// What a candidate gets. It holds no answer, so no form of it can show one.
    pub fn paper(&self) -> Sheet {
        let questions = Vec::from_iter(self.questions.iter().map(Question::unanswered));
        Sheet {
            version: FORMAT_VERSION,
            code: code(&questions),
            is_key: false,
            marks: questions.iter().map(|question| question.marks).sum(),
            questions,
        }
    }

    pub fn key(&self) -> Sheet {
        Sheet {
            is_key: true,
            questions: self.questions.clone(),
            ..self.paper()
        }
    }
}

/// A digest of the paper, so it says no more about the seed than the questions do.
fn code(questions: &[Question]) -> String {
    // Crockford's base 32, which has no letter that looks like a digit.
    const DIGITS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    let digest = Sha256::digest(serde_json::to_vec(questions).expect("questions are plain data"));
    let digits = digest.iter().map(|byte| DIGITS[usize::from(byte % 32)]);
    let mut code: String = digits.take(6).map(char::from).collect();
    code.insert(3, '-');
    code
}
