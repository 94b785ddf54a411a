//! A history of calls, and what the labs' checker and sequential model say about it.

use crate::linearize::{CallId, Calls, Model};
use crate::queue::Op;
use crate::words::joined;
use crate::{Bar, Block, End, Queue};

pub const THREADS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Structure {
    Queue,
    Stack,
    Deque,
}

#[derive(Clone)]
pub struct Call {
    pub thread: usize,
    pub start: usize,
    pub end: usize,
    pub op: Op,
}

impl Call {
    /// The item that went in or came out.
    pub fn item(&self) -> Option<u32> {
        match self.op {
            Op::Put(offer) => Some(offer.id),
            Op::Take(_, answer) => answer,
            Op::Refused(_) | Op::Batch(_) => None,
        }
    }
}

/// Calls are named by their index, and are in the order of their starts.
#[derive(Clone)]
pub struct History {
    pub structure: Structure,
    pub calls: Vec<Call>,
}

/// Where the orders that keep to real time lead.
#[derive(Default)]
pub struct Orders {
    pub linearizations: Vec<Vec<usize>>,
    /// The calls so far, after which no call that may come next gives its answer.
    pub dead_ends: Vec<Vec<usize>>,
}

impl History {
    pub fn is_linearizable(&self) -> bool {
        let of = |thread| Vec::from_iter(self.calls.iter().filter(|call| call.thread == thread));
        let threads = Vec::from_iter((0..THREADS).map(of));
        let ops = threads
            .iter()
            .map(|calls| calls.iter().map(|call| call.op.clone()).collect());
        let calls = Calls {
            start: &Queue::unbounded(),
            threads: &Vec::from_iter(ops),
            precedes: &|a: CallId, b: CallId| threads[a.0][a.1].end < threads[b.0][b.1].start,
        };
        calls.are_linearizable()
    }

    /// The checker says only yes or no. The key needs the orders too.
    pub fn orders(&self) -> Orders {
        let mut orders = Orders::default();
        self.extend(&[], &Queue::unbounded(), &mut orders);
        orders
    }

    fn extend(&self, done: &[usize], model: &Queue, orders: &mut Orders) {
        let mut is_stuck = true;
        for next in self.may_follow(done) {
            let mut model = model.clone();
            if model.apply(&self.calls[next].op) {
                is_stuck = false;
                self.extend(&[done, &[next]].concat(), &model, orders);
            }
        }
        match done.len() == self.calls.len() {
            true => orders.linearizations.push(done.to_vec()),
            false => orders.dead_ends.extend(is_stuck.then(|| done.to_vec())),
        }
    }

    fn may_follow(&self, done: &[usize]) -> Vec<usize> {
        let waiting = || (0..self.calls.len()).filter(|call| !done.contains(call));
        waiting()
            .filter(|&call| waiting().all(|other| self.calls[other].end > self.calls[call].start))
            .collect()
    }

    /// Why nothing can follow a dead end.
    pub fn complaint(&self, done: &[usize]) -> String {
        let mut model = Queue::unbounded();
        done.iter()
            .for_each(|&call| _ = model.apply(&self.calls[call].op));
        let refusals = self.may_follow(done).into_iter().map(|call| {
            let complaint = model.complaint(&self.calls[call].op);
            let reason = complaint
                .split_once(", but ")
                .map_or(&*complaint, |(_, reason)| reason);
            format!(
                "{}, but {}",
                self.label(call),
                reason
                    .replace(" was item ", " is ")
                    .replace(" was ", " is ")
            )
        });
        let place = match done {
            [] => "The first call".to_owned(),
            _ => format!("After {}, the next", self.spell(done)),
        };
        format!("{place} must be {}.", joined(refusals, "; or "))
    }

    /// As few calls as still have no linearization. Leaving out all the calls about one item, or
    /// an answer of None, keeps a linearizable history so. So what is left is a proof for the whole.
    pub fn core(&self) -> History {
        let mut core = self.clone();
        for item in self.calls.iter().map(Call::item) {
            let mut smaller = core.clone();
            smaller.calls.retain(|call| call.item() != item);
            if !smaller.is_linearizable() {
                core = smaller;
            }
        }
        core
    }

    pub fn answering(&self, call: usize, answer: Option<u32>) -> History {
        let mut history = self.clone();
        if let Op::Take(_, given) = &mut history.calls[call].op {
            *given = answer;
        }
        history
    }

    pub fn label(&self, call: usize) -> String {
        let item = spell_answer(self.calls[call].item());
        match self.method(call) {
            "push" => format!("push({item})"),
            method => format!("{method} → {item}"),
        }
    }

    fn method(&self, call: usize) -> &'static str {
        match (&self.calls[call].op, self.structure) {
            (Op::Take(End::Oldest, _), Structure::Deque) => "steal",
            (Op::Take(..), _) => "pop",
            _ => "push",
        }
    }

    pub fn spell(&self, order: &[usize]) -> String {
        joined(order.iter().map(|&call| self.label(call)), ", ")
    }

    pub fn figure(&self, hidden: Option<usize>) -> Block {
        let mut threads = vec![Vec::new(); THREADS];
        for (
            index,
            &Call {
                thread, start, end, ..
            },
        ) in self.calls.iter().enumerate()
        {
            let label = match hidden == Some(index) {
                true => format!("{} → ?", self.method(index)),
                false => self.label(index),
            };
            threads[thread].push(Bar { label, start, end });
        }
        Block::History {
            threads,
            end: 2 * self.calls.len(),
        }
    }
}

pub fn spell_answer(answer: Option<u32>) -> String {
    answer.map_or("None".to_owned(), |item| item.to_string())
}
