//! Every single change that a candidate may make to a program's orderings.

use corelab_protocol::Order;

use super::{At, Op, Program};
use crate::words::either;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub at: At,
    pub edit: Edit,
    /// Relaxed for a fence that is removed.
    pub order: Order,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    Reorder,
    AddFenceBefore,
    RemoveFence,
}

pub fn is_weaker(one: Order, other: Order) -> bool {
    one < other && (one, other) != (Order::Acquire, Order::Release)
}

impl Change {
    /// Whether the two differ at most in their ordering.
    pub fn is_like(&self, other: &Change) -> bool {
        (self.at, self.edit) == (other.at, other.edit)
    }
}

impl Program {
    /// A fence at either end of a thread would order nothing, and is left out.
    pub fn changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (at, line) in self.lines() {
            let mut offer = |edit, orders: &[Order]| {
                let new = orders
                    .iter()
                    .filter(|&&order| edit != Edit::Reorder || order != line.order);
                changes.extend(new.map(|&order| Change { at, edit, order }));
            };
            if at.1 > 0 {
                offer(Edit::AddFenceBefore, Op::Fence.orders());
            }
            if line.op == Op::Fence {
                offer(Edit::RemoveFence, &[Order::Relaxed]);
            }
            offer(Edit::Reorder, line.op.orders());
        }
        changes
    }

    /// Whether the change orders less than the program does, and nowhere more.
    pub fn is_weakened_by(&self, change: Change) -> bool {
        change.edit != Edit::AddFenceBefore && is_weaker(change.order, self.line(change.at).order)
    }

    pub fn changed(&self, Change { at, edit, order }: Change) -> Program {
        let mut program = self.clone();
        let lines = &mut program.threads[at.0];
        match edit {
            Edit::Reorder => lines[at.1].order = order,
            Edit::AddFenceBefore => lines.insert(at.1, Op::Fence.with(order)),
            Edit::RemoveFence => _ = lines.remove(at.1),
        }
        program
    }

    /// A sentence for each run of changes that differ only in their ordering.
    pub fn describe(&self, changes: &[Change]) -> Vec<String> {
        let sentence = |alike: &[Change]| {
            let Change { at, edit, .. } = alike[0];
            let (line, orders) = (self.label(at), either(alike.iter().map(|it| it.order)));
            match edit {
                Edit::Reorder => format!("Make {line} {orders}."),
                Edit::AddFenceBefore => {
                    let above = self.label((at.0, at.1 - 1));
                    format!("Add a fence between {above} and {line}: {orders}.")
                }
                Edit::RemoveFence => format!("Remove the fence {line}."),
            }
        };
        changes.chunk_by(Change::is_like).map(sentence).collect()
    }
}
