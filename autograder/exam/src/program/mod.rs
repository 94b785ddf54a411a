//! The short programs of the litmus and trace questions.

mod change;
mod source;

use corelab_protocol::Order;

pub use self::change::{Change, Edit, is_weaker};
use crate::Block;

/// A thread, and one of its lines.
pub type At = (usize, usize);

/// Each names its location by a letter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Load(char),
    Store(char, u64),
    Swap(char, u64),
    AddOne(char),
    /// Loads until it sees the value.
    WaitFor(char, u64),
    Fence,
    PlainRead(char),
    PlainWrite(char, u64),
}

impl Op {
    pub fn place(self) -> Option<char> {
        match self {
            Op::Fence => None,
            Op::Load(place)
            | Op::Store(place, _)
            | Op::Swap(place, _)
            | Op::AddOne(place)
            | Op::WaitFor(place, _)
            | Op::PlainRead(place)
            | Op::PlainWrite(place, _) => Some(place),
        }
    }

    pub fn writes(self) -> bool {
        matches!(
            self,
            Op::Store(..) | Op::Swap(..) | Op::AddOne(_) | Op::PlainWrite(..)
        )
    }

    pub fn is_plain(self) -> bool {
        matches!(self, Op::PlainRead(_) | Op::PlainWrite(..))
    }

    pub fn sets_a_register(self) -> bool {
        matches!(self, Op::Load(_) | Op::Swap(..) | Op::PlainRead(_))
    }

    /// The orderings that Rust lets it have, weakest first.
    pub fn orders(self) -> &'static [Order] {
        use Order::*;
        match self {
            Op::Load(_) | Op::WaitFor(..) => &[Relaxed, Acquire, SeqCst],
            Op::Store(..) => &[Relaxed, Release, SeqCst],
            Op::Swap(..) | Op::AddOne(_) => &[Relaxed, Acquire, Release, AcqRel, SeqCst],
            Op::Fence => &[Acquire, Release, AcqRel, SeqCst],
            Op::PlainRead(_) | Op::PlainWrite(..) => &[],
        }
    }

    pub fn with(self, order: Order) -> Line {
        Line { op: self, order }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub op: Op,
    /// Relaxed for a plain access.
    pub order: Order,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub threads: Vec<Vec<Line>>,
}

impl Program {
    pub fn line(&self, (thread, index): At) -> Line {
        self.threads[thread][index]
    }

    pub fn lines(&self) -> impl Iterator<Item = (At, Line)> {
        let threads = self.threads.iter().enumerate();
        threads.flat_map(|(thread, lines)| {
            let lines = lines.iter().enumerate();
            lines.map(move |(index, &line)| ((thread, index), line))
        })
    }

    /// In alphabetical order.
    pub fn places(&self) -> Vec<char> {
        let mut places = Vec::from_iter(self.lines().filter_map(|(_, line)| line.op.place()));
        places.sort_unstable();
        places.dedup();
        places
    }

    pub fn writers(&self, place: char) -> impl Iterator<Item = At> {
        let writes = move |line: &Line| line.op.writes() && line.op.place() == Some(place);
        self.lines()
            .filter(move |(_, line)| writes(line))
            .map(|(at, _)| at)
    }

    /// Whether a thread writes one location twice. Only then can RC11's release sequences differ
    /// from Rust's, and a question have two answers.
    pub fn repeats_a_write(&self) -> bool {
        self.places().into_iter().any(|place| {
            let writers = Vec::from_iter(self.writers(place));
            writers.windows(2).any(|pair| pair[0].0 == pair[1].0)
        })
    }

    /// "(a)" for P0's first line, and on through the threads.
    pub fn label(&self, at: At) -> String {
        let before = self.lines().take_while(|&(other, _)| other < at).count();
        format!("({})", char::from(b'a' + before as u8))
    }

    pub fn register(&self, at: At) -> String {
        let before = self.lines().take_while(|&(other, _)| other < at);
        format!(
            "r{}",
            before.filter(|(_, line)| line.op.sets_a_register()).count()
        )
    }

    pub fn listing(&self) -> Block {
        let mut threads = vec![Vec::new(); self.threads.len()];
        for (at, _) in self.lines() {
            threads[at.0].push(format!("{} {}", self.label(at), self.rust(at)));
        }
        Block::Threads { threads }
    }

    fn rust(&self, at: At) -> String {
        let (Line { op, order }, register) = (self.line(at), self.register(at));
        match op {
            Op::Load(place) => format!("{register} = {place}.load({order})"),
            Op::Store(place, value) => format!("{place}.store({value}, {order})"),
            Op::Swap(place, value) => format!("{register} = {place}.swap({value}, {order})"),
            Op::AddOne(place) => format!("{place}.fetch_add(1, {order})"),
            Op::WaitFor(place, value) => format!("{place}.wait_for({value}, {order})"),
            Op::Fence => format!("fence({order})"),
            Op::PlainRead(place) => format!("{register} = {place}"),
            Op::PlainWrite(place, value) => format!("{place} = {value}"),
        }
    }
}
