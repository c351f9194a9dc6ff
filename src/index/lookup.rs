//! From a name to its declarations in one root, whether their outlines are in memory or in the store.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::iter::Either;

use super::names::{Names, Posting, letter_mask};
use super::store::{Held, Segment, StoredName};
use crate::lang::Language;
use crate::model::Kind;

pub type SlotId = u32;

/// A segment, with the root's files that have each of its outlines. The others are other worktrees', or outdated.
pub struct UsedSegment {
    segment: Arc<Segment>,
    users: BTreeSet<(u32, SlotId)>,
}

#[derive(Default)]
pub struct Lookup {
    in_memory: Names,
    stored: Vec<UsedSegment>,
}

/// A name comes once from each place that has it.
pub enum Name<'a> {
    Memory(&'a str, &'a [Posting]),
    Stored(StoredName<'a>, &'a UsedSegment),
}

impl<'a> Name<'a> {
    pub fn text(&self) -> &'a str {
        match self {
            Self::Memory(text, _) => text,
            Self::Stored(name, _) => name.text(),
        }
    }

    /// Sooner had than its text.
    pub fn spelling(&self) -> &'a [u8] {
        match self {
            Self::Memory(text, _) => text.as_bytes(),
            Self::Stored(name, _) => name.spelling,
        }
    }

    /// Gives at least those of this kind.
    pub fn for_each_posting(&self, kind: Option<Kind>, mut take: impl FnMut(Posting)) {
        match self {
            Self::Memory(_, postings) => postings.iter().copied().for_each(take),
            Self::Stored(name, used) => {
                for posting in name.postings().filter(|posting| kind.is_none_or(|kind| posting.has_kind(kind))) {
                    let (outline, declaration) = (posting.outline() as u32, posting.declaration() as u32);
                    let users = used.users.range((outline, 0)..=(outline, SlotId::MAX));
                    users.for_each(|&(_, file)| take(Posting { file, declaration }));
                }
            }
        }
    }
}

impl Lookup {
    fn position_of(&self, segment: &Arc<Segment>) -> Option<usize> {
        self.stored.iter().position(|used| Arc::ptr_eq(&used.segment, segment))
    }

    pub fn insert(&mut self, id: SlotId, held: &Held, language: &Language) {
        match held {
            Held::Memory(outline) => self.in_memory.insert(id, outline, language),
            Held::Stored(stored) => {
                let position = self.position_of(&stored.segment).unwrap_or_else(|| {
                    self.stored.push(UsedSegment { segment: stored.segment.clone(), users: BTreeSet::new() });
                    self.stored.len() - 1
                });
                self.stored[position].users.insert((stored.number as u32, id));
            }
        }
    }

    pub fn remove(&mut self, id: SlotId, held: &Held, language: &Language) {
        match held {
            Held::Memory(outline) => self.in_memory.remove(id, outline, language),
            Held::Stored(stored) => {
                if let Some(position) = self.position_of(&stored.segment) {
                    self.stored[position].users.remove(&(stored.number as u32, id));
                }
                self.stored.retain(|used| !used.users.is_empty());
            }
        }
    }

    pub fn is_damaged(&self) -> bool {
        self.stored.iter().any(|used| used.segment.is_damaged())
    }

    pub fn named<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Name<'a>> {
        let stored = self.stored.iter().filter_map(|used| Some(Name::Stored(used.segment.name(text)?, used)));
        self.in_memory.get(text).map(|name| Name::Memory(&name.text, &name.postings)).into_iter().chain(stored)
    }

    /// At least the names that have the letters of `written`, or that with `as_prefix` begin with it, in any case.
    pub fn candidates<'a>(&'a self, written: &'a str, as_prefix: bool) -> impl Iterator<Item = Name<'a>> {
        let mask = letter_mask(written);
        let stored = move |used: &'a UsedSegment| {
            let names = match as_prefix && written.is_ascii() {
                true => Either::Left(used.segment.names_from(written.as_bytes())),
                false => Either::Right(used.segment.names_with_letters(mask)),
            };
            names.map(move |name| Name::Stored(name, used))
        };
        let in_memory = self.in_memory.with_letters(mask).map(|name| Name::Memory(&name.text, &name.postings));
        in_memory.chain(self.stored.iter().flat_map(stored))
    }
}
