//! Random choices that come out the same on every machine.

use sha2::{Digest, Sha256};

pub struct Dice(fastrand::Rng);

impl Dice {
    /// The seed is hashed, so that neighbouring seeds and different purposes share nothing.
    pub fn new(seed: u64, purpose: &str) -> Self {
        let digest = Sha256::digest(format!("{purpose} {seed}"));
        let first = digest.first_chunk().expect("a digest has 32 bytes");
        Dice(fastrand::Rng::with_seed(u64::from_le_bytes(*first)))
    }

    /// Drawn as a `u32`, since fastrand's `usize`, and so its shuffle, depends on the word size.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.u32(..bound as u32) as usize
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn any<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        self.shuffled(items).pop()
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
        items
    }

    /// Tries until an attempt succeeds, so it must be one that can. The long tests time this.
    pub fn until<T>(&mut self, mut attempt: impl FnMut(&mut Dice) -> Option<T>) -> T {
        loop {
            if let Some(found) = attempt(self) {
                return found;
            }
        }
    }
}
