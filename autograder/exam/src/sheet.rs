//! A paper or its key, before it is laid out. [`Sheet`] is the JSON as it is.

use serde::Serialize;

use crate::Kind;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sheet {
    pub version: u32,
    /// The same on a paper and its key.
    pub code: String,
    pub is_key: bool,
    pub marks: u32,
    pub questions: Vec<Question>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    pub kind: Kind,
    pub title: &'static str,
    pub marks: u32,
    pub setting: Vec<Block>,
    pub parts: Vec<Part>,
    /// In a key: the program as a file for `corelab litmus`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Part {
    pub prompt: String,
    pub marks: u32,
    /// What the prompt refers to.
    pub figure: Option<Block>,
    /// Where the candidate writes.
    pub room: Block,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// The answer in a few words.
    pub verdict: String,
    pub explanation: Vec<Block>,
    pub marking: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "block", rename_all = "lowercase")]
pub enum Block {
    Text {
        text: String,
    },
    List {
        items: Vec<String>,
    },
    /// A program: the lines of P0, of P1 and so on.
    Threads {
        threads: Vec<Vec<String>>,
    },
    Table {
        head: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    /// Text whose layout matters.
    Drawing {
        text: String,
    },
    /// Each thread's calls, over the times from 1 to `end`.
    History {
        threads: Vec<Vec<Bar>>,
        end: usize,
    },
    /// Empty lines to write on.
    Lines {
        count: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bar {
    pub label: String,
    pub start: usize,
    pub end: usize,
}

impl Block {
    pub(crate) fn text(text: impl Into<String>) -> Self {
        Block::Text { text: text.into() }
    }

    pub(crate) fn list(items: impl IntoIterator<Item = String>) -> Self {
        let items = items.into_iter().collect();
        Block::List { items }
    }
}

impl Part {
    pub(crate) fn new(prompt: impl Into<String>, marks: u32, lines: usize, answer: Answer) -> Self {
        Part {
            prompt: prompt.into(),
            marks,
            figure: None,
            room: Block::Lines { count: lines },
            answer: Some(answer),
        }
    }
}

impl Question {
    pub(crate) fn new(
        kind: Kind,
        title: &'static str,
        setting: Vec<Block>,
        parts: Vec<Part>,
    ) -> Self {
        Question {
            kind,
            title,
            marks: parts.iter().map(|part| part.marks).sum(),
            setting,
            parts,
            source: None,
        }
    }

    pub(crate) fn unanswered(&self) -> Self {
        let mut question = self.clone();
        question.source = None;
        for part in &mut question.parts {
            part.answer = None;
        }
        question
    }
}
