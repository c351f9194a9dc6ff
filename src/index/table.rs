//! Which source files there are, and the outline of each that has one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Moment;
use super::names::{Names, Posting};
use crate::lang::{KeyScope, Language};
use crate::model::Outline;
use crate::model::key::{self, Descriptor, Suffix};
use crate::workspace::{RelativePath, Root, Skip, Stamp, parent_folder};

const STILL_VALID: Moment = Moment::MAX;

#[derive(Clone)]
pub struct IndexedFile {
    pub path: RelativePath,
    pub language: Arc<Language>,
    pub outline: Arc<Outline>,
    /// The descriptors that all its keys start with.
    pub scope: String,
    pub(super) scope_hash: u64,
    /// A test, or written by a program.
    pub is_secondary: bool,
    pub(super) stamp: Option<Stamp>,
}

impl IndexedFile {
    pub fn new(root: &Root, job: &Job, outline: Arc<Outline>) -> Self {
        let scope = scope_of(root, &job.path, job.language.definition.files.key_scope, &outline);
        Self {
            is_secondary: outline.is_generated || is_secondary_path(&job.path),
            scope_hash: xxhash_rust::xxh3::xxh3_64(format!("{} {scope}", root.slug).as_bytes()),
            path: job.path.clone(),
            language: job.language.clone(),
            stamp: job.stamp,
            outline,
            scope,
        }
    }
}

/// What the language scopes a file's names by, as descriptors.
fn scope_of(root: &Root, path: &str, key_scope: KeyScope, outline: &Outline) -> String {
    match key_scope {
        KeyScope::Package => {
            let folder = parent_folder(path).unwrap_or_default();
            let is_named_alike = outline.package.is_empty() || folder.rsplit('/').next() == Some(&outline.package);
            let package = (!is_named_alike).then(|| Descriptor::new(&outline.package, Suffix::Namespace));
            key::path_scope(folder) + &key::spell(&package)
        }
        KeyScope::Project { is_manifest } => {
            let has_project = |folder: &Path| {
                folder
                    .read_dir()
                    .into_iter()
                    .flatten()
                    .flatten()
                    .any(|entry| is_manifest(&entry.file_name().to_string_lossy()))
            };
            key::path_scope(root.nearest_folder(path, has_project).unwrap_or_default())
        }
        KeyScope::File => key::path_scope(path),
    }
}

fn is_secondary_path(path: &str) -> bool {
    const WORDS: [&str; 16] = [
        "test",
        "tests",
        "testdata",
        "conftest",
        "spec",
        "specs",
        "fixtures",
        "mocks",
        "generated",
        "gen",
        "pb",
        "pb2",
        "min",
        "vendor",
        "dist",
        "benches",
    ];
    let mut words = path.split(['/', '.', '_', '-']);
    words.any(|word| {
        WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)) || word.ends_with("Tests") || word.ends_with("Test")
    })
}

/// A file that needs an outline.
#[derive(Clone)]
pub struct Job {
    pub path: RelativePath,
    pub language: Arc<Language>,
    pub stamp: Option<Stamp>,
    pub as_of: Moment,
}

struct Slot {
    file: Arc<IndexedFile>,
    /// An outdated outline still serves the calls that began before its file changed, and only those.
    valid_through: Moment,
}

#[derive(Default)]
pub struct Table {
    now: Moment,
    slots: Vec<Option<Slot>>,
    free_slots: Vec<u32>,
    by_path: FxHashMap<RelativePath, u32>,
    /// Here `as_of` is when the file last changed.
    pending: BTreeMap<RelativePath, Job>,
    rejected: BTreeMap<RelativePath, Skip>,
    /// Those with a problem or a guessed encoding.
    doubtful: BTreeSet<u32>,
    /// A file of each language that has, or has had, one.
    samples: BTreeMap<String, RelativePath>,
    pub(super) names: Names,
}

impl Table {
    pub(super) fn now(&self) -> Moment {
        self.now
    }

    pub(super) fn advance(&mut self) {
        self.now += 1;
    }

    pub(super) fn outdate(&mut self, path: RelativePath, language: Arc<Language>, stamp: Option<Stamp>) {
        if let Some(slot) = self.by_path.get(&path).and_then(|&id| self.slots[id as usize].as_mut()) {
            slot.valid_through = slot.valid_through.min(self.now - 1);
        }
        if !self.samples.contains_key(&language.name) {
            self.samples.insert(language.name.clone(), path.clone());
        }
        self.rejected.remove(&path);
        self.pending.insert(path.clone(), Job { path, language, stamp, as_of: self.now });
    }

    pub(super) fn remove(&mut self, path: &str) {
        self.pending.remove(path);
        self.rejected.remove(path);
        self.vacate(path);
    }

    fn vacate(&mut self, path: &str) {
        let Some(id) = self.by_path.remove(path) else { return };
        if let Some(slot) = self.slots[id as usize].take() {
            self.names.remove(id, &slot.file.outline, &slot.file.language);
        }
        self.doubtful.remove(&id);
        self.free_slots.push(id);
    }

    pub(super) fn install(&mut self, file: IndexedFile, as_of: Moment) {
        let Some(pending) = self.pending.get(&file.path) else { return };
        let valid_through = if pending.as_of <= as_of { STILL_VALID } else { as_of };
        if self.slot_of(&file.path).is_some_and(|slot| slot.valid_through > valid_through) {
            return;
        }
        if valid_through == STILL_VALID {
            self.pending.remove(&file.path);
        }
        self.vacate(&file.path);
        let id = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.names.insert(id, &file.outline, &file.language);
        if !file.outline.problems.is_empty() || file.outline.is_guessed {
            self.doubtful.insert(id);
        }
        self.by_path.insert(file.path.clone(), id);
        self.slots[id as usize] = Some(Slot { file: Arc::new(file), valid_through });
    }

    pub(super) fn reject(&mut self, job: &Job, skip: Option<Skip>) {
        if self.pending.get(&job.path).is_some_and(|pending| pending.as_of <= job.as_of) {
            self.remove(&job.path);
            self.rejected.extend(skip.map(|skip| (job.path.clone(), skip)));
        }
    }

    /// For when a project file has come or gone.
    pub(super) fn rescope(&mut self, root: &Root) {
        for slot in self
            .slots
            .iter_mut()
            .flatten()
            .filter(|slot| matches!(slot.file.language.definition.files.key_scope, KeyScope::Project { .. }))
        {
            let IndexedFile { path, language, stamp, outline, .. } = IndexedFile::clone(&slot.file);
            slot.file = Arc::new(IndexedFile::new(root, &Job { path, language, stamp, as_of: self.now }, outline));
        }
    }

    fn slot_of(&self, path: &str) -> Option<&Slot> {
        self.slots[*self.by_path.get(path)? as usize].as_ref()
    }

    pub(super) fn file(&self, posting: Posting, at: Moment) -> Option<&Arc<IndexedFile>> {
        self.slots[posting.file as usize].as_ref().filter(|slot| slot.valid_through >= at).map(|slot| &slot.file)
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

    pub fn current_files(&self) -> impl Iterator<Item = &Arc<IndexedFile>> {
        self.slots.iter().flatten().filter(|slot| slot.valid_through == STILL_VALID).map(|slot| &slot.file)
    }

    pub fn doubtful_files(&self, at: Moment) -> impl Iterator<Item = &Arc<IndexedFile>> {
        self.doubtful.iter().filter_map(move |&file| self.file(Posting { file, declaration: 0 }, at))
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
