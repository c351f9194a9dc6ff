//! Which source files there are, and the outline of each that has one. A stored outline is decoded when it is asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Moment;
use super::file::IndexedFile;
use super::lookup::{Lookup, SlotId};
use super::store::{Held, Segment, Store, outline_key};
use crate::lang::{KeyScope, Language};
use crate::workspace::{RelativePath, Root, Skip};

const STILL_VALID: Moment = Moment::MAX;

/// A file that needs an outline.
#[derive(Clone)]
pub struct Job {
    pub path: RelativePath,
    pub language: Arc<Language>,
    pub as_of: Moment,
}

/// A file that has one.
pub struct Slot {
    pub path: RelativePath,
    pub language: Arc<Language>,
    pub(super) held: Held,
    file: OnceLock<Option<Arc<IndexedFile>>>,
    /// An outdated outline still serves the calls that began before its file changed, and only those.
    valid_through: Moment,
}

impl Slot {
    pub fn declaration_count(&self) -> usize {
        self.held.declaration_count()
    }

    pub fn package(&self) -> &str {
        match &self.held {
            Held::Memory(outline) => &outline.package,
            Held::Stored(stored) => stored.package(),
        }
    }

    fn is_doubtful(&self) -> bool {
        match &self.held {
            Held::Memory(outline) => outline.is_doubtful(),
            Held::Stored(stored) => stored.row.is_doubtful,
        }
    }
}

pub struct Table {
    root: Arc<Root>,
    now: Moment,
    slots: Vec<Option<Slot>>,
    free_slots: Vec<SlotId>,
    by_path: FxHashMap<RelativePath, SlotId>,
    /// Here `as_of` is when the file last changed.
    pending: BTreeMap<RelativePath, Job>,
    rejected: BTreeMap<RelativePath, Skip>,
    doubtful: BTreeSet<SlotId>,
    /// A file of each language that has, or has had, one.
    samples: BTreeMap<String, RelativePath>,
    pub(super) lookup: Lookup,
    /// How often files have become pending again because their segment was damaged.
    losses: usize,
}

impl Table {
    pub(super) fn new(root: Arc<Root>) -> Self {
        let (slots, free_slots, by_path, pending, rejected, doubtful, samples, lookup) = Default::default();
        Self { root, now: 0, slots, free_slots, by_path, pending, rejected, doubtful, samples, lookup, losses: 0 }
    }

    pub(super) fn now(&self) -> Moment {
        self.now
    }

    pub(super) fn advance(&mut self) {
        self.now += 1;
    }

    /// For a file that is new or has changed. Without an outline that is `known` to fit, it becomes pending.
    pub(super) fn renew(&mut self, path: &RelativePath, language: &Arc<Language>, known: Option<Held>) {
        if !self.samples.contains_key(&language.name) {
            self.samples.insert(language.name.clone(), path.clone());
        }
        self.rejected.remove(path);
        let job = Job { path: path.clone(), language: language.clone(), as_of: self.now };
        if let Some(held) = known {
            self.pending.remove(path);
            return self.occupy(job, held, STILL_VALID);
        }
        if let Some(slot) = self.by_path.get(path).and_then(|&id| self.slots[id as usize].as_mut()) {
            slot.valid_through = slot.valid_through.min(self.now - 1);
        }
        self.pending.insert(path.clone(), job);
    }

    pub(super) fn remove(&mut self, path: &str) {
        self.pending.remove(path);
        self.rejected.remove(path);
        self.vacate(path);
    }

    fn vacate(&mut self, path: &str) -> Option<Slot> {
        let id = self.by_path.remove(path)?;
        let slot = self.slots[id as usize].take()?;
        self.lookup.remove(id, &slot.held, &slot.language);
        self.doubtful.remove(&id);
        self.free_slots.push(id);
        Some(slot)
    }

    fn occupy(&mut self, Job { path, language, .. }: Job, held: Held, valid_through: Moment) {
        self.vacate(&path);
        let id = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as SlotId - 1
        });
        self.lookup.insert(id, &held, &language);
        self.by_path.insert(path.clone(), id);
        let slot = Slot { path, language, held, file: OnceLock::new(), valid_through };
        self.doubtful.extend(slot.is_doubtful().then_some(id));
        self.slots[id as usize] = Some(slot);
    }

    pub(super) fn install(&mut self, job: &Job, held: Held) {
        let Some(pending) = self.pending.get(&job.path) else { return };
        let valid_through = if pending.as_of <= job.as_of { STILL_VALID } else { job.as_of };
        if self.slot_of(&job.path).is_some_and(|slot| slot.valid_through > valid_through) {
            return;
        }
        if valid_through == STILL_VALID {
            self.pending.remove(&job.path);
        }
        self.occupy(job.clone(), held, valid_through);
    }

    pub(super) fn reject(&mut self, job: &Job, skip: Option<Skip>) {
        if self.pending.get(&job.path).is_some_and(|pending| pending.as_of <= job.as_of) {
            self.remove(&job.path);
            self.rejected.extend(skip.map(|skip| (job.path.clone(), skip)));
        }
    }

    /// For when a project file has come or gone.
    pub(super) fn rescope(&mut self) {
        let has_project =
            |slot: &&mut Slot| matches!(slot.language.definition.files.key_scope, KeyScope::Project { .. });
        self.slots.iter_mut().flatten().filter(has_project).for_each(|slot| slot.file = OnceLock::new());
    }

    /// Lets go of the outlines in memory, and of the segments, that the store now has in one of `segments`.
    pub(super) fn move_to(&mut self, store: &Store, segments: &[Arc<Segment>]) {
        self.lookup = Lookup::default();
        for (id, slot) in self.slots.iter_mut().enumerate().filter_map(|(id, slot)| Some((id, slot.as_mut()?))) {
            let is_there =
                |segment: &Arc<Segment>| matches!(&slot.held, Held::Stored(own) if Arc::ptr_eq(&own.segment, segment));
            if !segments.iter().any(is_there)
                && let Some(stored) =
                    store.stored_outline(outline_key(&slot.path, &slot.language, slot.held.text_hash()))
                && stored.row.macro_context == slot.held.macro_context()
            {
                (slot.held, slot.file) = (Held::Stored(stored), OnceLock::new());
            }
            self.lookup.insert(id as SlotId, &slot.held, &slot.language);
        }
    }

    /// Makes the files pending whose segments are damaged. Returns how often that has been needed.
    pub(super) fn shed_damage(&mut self) -> usize {
        let is_lost = |slot: &&Slot| matches!(&slot.held, Held::Stored(stored) if stored.segment.is_damaged());
        let lost: Vec<_> = self.slots.iter().flatten().filter(is_lost).map(|slot| slot.path.clone()).collect();
        self.losses += usize::from(!lost.is_empty());
        for path in lost {
            let Some(Slot { language, .. }) = self.vacate(&path) else { continue };
            self.pending.entry(path.clone()).or_insert(Job { path, language, as_of: self.now });
        }
        self.losses
    }

    /// Whether a search that has just been made can have missed nothing, where `repaired` losses are made good.
    pub fn is_intact(&self, at: Moment, repaired: usize) -> bool {
        // Reading them is what shows their damage.
        self.doubtful_files(at).for_each(drop);
        !self.lookup.is_damaged() && (self.losses == repaired || self.pending.is_empty())
    }

    pub fn slot_of(&self, path: &str) -> Option<&Slot> {
        self.slots[*self.by_path.get(path)? as usize].as_ref()
    }

    pub(super) fn slot(&self, id: SlotId, at: Moment) -> Option<&Slot> {
        self.slots[id as usize].as_ref().filter(|slot| slot.valid_through >= at)
    }

    /// `None` where its segment is damaged.
    pub fn file<'a>(&self, slot: &'a Slot) -> Option<&'a Arc<IndexedFile>> {
        let placed = |outline| Arc::new(IndexedFile::new(&self.root, &slot.path, &slot.language, outline));
        slot.file.get_or_init(|| slot.held.decode().map(placed)).as_ref()
    }

    pub fn job(&self, path: &str) -> Option<Job> {
        self.pending.get(path).map(|job| Job { as_of: self.now, ..job.clone() })
    }

    pub fn jobs(&self, wanted: impl Fn(&str, &Language) -> bool) -> Vec<Job> {
        let wanted = self.pending.values().filter(|job| wanted(&job.path, &job.language));
        wanted.map(|job| Job { as_of: self.now, ..job.clone() }).collect()
    }

    pub fn has_pending(&self, wanted: impl Fn(&Language) -> bool) -> bool {
        self.pending.values().any(|job| wanted(&job.language))
    }

    pub fn pending_count(&self, wanted: impl Fn(&Language) -> bool) -> usize {
        self.pending.values().filter(|job| wanted(&job.language)).count()
    }

    pub fn current_files(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().flatten().filter(|slot| slot.valid_through == STILL_VALID)
    }

    pub fn doubtful_files(&self, at: Moment) -> impl Iterator<Item = &Arc<IndexedFile>> {
        self.doubtful.iter().filter_map(move |&id| self.file(self.slot(id, at)?))
    }

    pub(super) fn rejected(&self) -> &BTreeMap<RelativePath, Skip> {
        &self.rejected
    }

    /// The name of each language in the root, with one of its files.
    pub fn languages(&self) -> Vec<(String, RelativePath)> {
        let still_there = |(name, sample): (&String, &RelativePath)| {
            let is_known = self.pending.contains_key(sample) || self.by_path.contains_key(sample);
            let indexed = self.current_files().map(|file| (&file.language, &file.path));
            let mut others = self.pending.values().map(|job| (&job.language, &job.path)).chain(indexed);
            let path = if is_known { sample } else { others.find(|(language, _)| language.name == *name)?.1 };
            Some((name.clone(), path.clone()))
        };
        self.samples.iter().filter_map(still_there).collect()
    }
}
