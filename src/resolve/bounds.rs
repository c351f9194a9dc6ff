//! What has been found out, and the bounds on finding out more.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Resolver;
use crate::limits::{MAX_RESOLUTION_DEPTH, MAX_RESOLUTION_STEPS};
use crate::model::with_stack;

pub(super) struct Memo<Key, T>(RefCell<FxHashMap<Key, Slot<T>>>);

impl<Key, T> Default for Memo<Key, T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

enum Slot<T> {
    /// It is being asked, at this depth.
    Busy(usize),
    Done(T),
}

impl Resolver<'_> {
    /// Asks a question with an allowance of its own. `None` if that ran out.
    pub(super) fn bounded<T>(&self, ask: impl FnOnce() -> T) -> Option<T> {
        let outer = self.steps.replace(0);
        let answer = ask();
        (self.steps.replace(outer) < MAX_RESOLUTION_STEPS).then_some(answer)
    }

    /// Every recursion goes through this. `None` if the allowance has run out.
    pub(super) fn step<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        if self.depth.get() >= MAX_RESOLUTION_DEPTH {
            self.steps.set(MAX_RESOLUTION_STEPS);
        }
        if self.steps.get() >= MAX_RESOLUTION_STEPS {
            return None;
        }
        self.steps.update(|steps| steps + 1);
        self.depth.update(|depth| depth + 1);
        let outcome = with_stack(work);
        self.depth.update(|depth| depth - 1);
        Some(outcome)
    }

    /// `None` for a question that depends on itself. What was found out on the way to that is not kept, so no answer
    /// depends on which question came first.
    pub(super) fn remember<Key: Hash + Eq + Copy, T: Clone>(
        &self,
        memo: &Memo<Key, T>,
        key: Key,
        find: impl FnOnce() -> T,
    ) -> Option<T> {
        match memo.0.borrow().get(&key) {
            Some(Slot::Done(known)) => return Some(known.clone()),
            Some(&Slot::Busy(depth)) => {
                self.cycle.update(|cycle| cycle.min(depth));
                return None;
            }
            None => {}
        }
        let (depth, outer_cycle) = (self.depth.get(), self.cycle.replace(usize::MAX));
        memo.0.borrow_mut().insert(key, Slot::Busy(depth));
        let found = self.step(find);
        let is_settled = self.cycle.get() >= depth;
        self.cycle.update(|cycle| if is_settled { outer_cycle } else { cycle.min(outer_cycle) });
        match found.clone().filter(|_| is_settled && self.steps.get() < MAX_RESOLUTION_STEPS) {
            Some(found) => memo.0.borrow_mut().insert(key, Slot::Done(found)),
            None => memo.0.borrow_mut().remove(&key),
        };
        found
    }
}
