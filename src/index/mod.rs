//! The names across a root, kept current and cached. It does not know who makes an outline.

mod cache;
mod names;
mod query;
mod table;
#[cfg(test)]
mod tests;
mod words;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use parking_lot::{Mutex, RwLock, RwLockReadGuard};

use crate::lang::{Catalog, KeyScope, Language};
use crate::model::{ErrorCode, Obstacle, Outline, Result, Text};
use crate::workspace::{Change, ChangeKind, Checkout, Hidden, RelativePath, Root, Skip, Tracker};
pub use query::{FileFilter, Hit, MatchMode, NameQuery, Needle, best_first};
pub use table::{IndexedFile, Job, Table};
pub use words::{ListedFile, WordFilter, WordHash};

/// A moment in the index's life: all that had changed before it is known.
pub type Moment = u64;

pub struct Index {
    root: Arc<Root>,
    catalog: Arc<Catalog>,
    tracker: Mutex<Tracker>,
    table: RwLock<Table>,
    /// The last outline of each file. Its hash says whether it still fits, so this needs no scan and no watcher.
    outlines: DashMap<RelativePath, Arc<Outline>>,
    listing: RwLock<words::Listing>,
    scanned: OnceLock<()>,
    /// How many outlines have been made since the cache was written.
    unsaved: AtomicUsize,
    saving: Mutex<()>,
    is_closed: AtomicBool,
}

impl Index {
    /// Does no work until it is first refreshed.
    pub fn new(root: Arc<Root>, catalog: Arc<Catalog>, watches: bool) -> Self {
        Self {
            tracker: Mutex::new(Tracker::new(root.clone(), watches)),
            root,
            catalog,
            table: RwLock::default(),
            outlines: DashMap::new(),
            listing: RwLock::default(),
            scanned: OnceLock::new(),
            unsaved: AtomicUsize::new(0),
            saving: Mutex::new(()),
            is_closed: AtomicBool::new(false),
        }
    }

    pub fn is_scanned(&self) -> bool {
        self.scanned.get().is_some()
    }

    pub fn table(&self) -> RwLockReadGuard<'_, Table> {
        self.table.read()
    }

    pub fn language_of(&self, path: &str) -> Option<&Arc<Language>> {
        self.catalog.language_of(path, || self.root.read_opening(path))
    }

    /// Takes in every write that has finished. `notify` hears of them before any later refresh can return.
    pub fn refresh(&self, notify: impl FnOnce(&[Change])) -> Moment {
        let mut tracker = self.tracker.lock();
        if !self.is_scanned() {
            let (changes, cached) = std::thread::scope(|scope| {
                let loading = scope.spawn(|| cache::load(&self.root));
                (tracker.poll(), loading.join().unwrap_or_default())
            });
            self.apply(&changes);
            self.adopt(cached);
            self.scanned.get_or_init(|| ());
        } else if let changes @ [_, ..] = &tracker.poll()[..] {
            self.apply(changes);
            notify(changes);
        }
        self.table().now()
    }

    fn apply(&self, changes: &[Change]) {
        let language = |change: &Change| self.language_of(&change.path).filter(|_| change.kind != ChangeKind::Deleted);
        let languages: Vec<_> = changes.iter().map(language).collect();
        let mut table = self.table.write();
        let mut listing = self.listing.write();
        table.advance();
        for (change, language) in changes.iter().zip(languages) {
            let listed = || {
                Arc::new(ListedFile { path: change.path.clone(), language: language.cloned(), words: OnceLock::new() })
            };
            match change.kind {
                ChangeKind::Deleted => listing.remove(&change.path),
                _ => listing.insert(change.path.clone(), listed()),
            };
            match language {
                Some(language) => table.outdate(change.path.clone(), language.clone(), change.stamp),
                None => {
                    table.remove(&change.path);
                    self.outlines.remove(&change.path);
                }
            }
        }
        let rules = || self.catalog.languages.values().map(|language| &language.definition.files);
        let is_header = |path: &str| rules().filter_map(|rules| rules.headers).any(|headers| (headers.is_header)(path));
        let is_manifest = |path: &str| {
            rules().any(|rules| matches!(rules.key_scope, KeyScope::Project { is_manifest } if is_manifest(path)))
        };
        if changes.iter().any(|change| is_header(&change.path)) {
            let dependent: Vec<_> =
                table.current_files().filter(|file| file.outline.macro_context != 0).cloned().collect();
            dependent.iter().for_each(|file| table.outdate(file.path.clone(), file.language.clone(), file.stamp));
        }
        if changes.iter().any(|change| change.kind != ChangeKind::Modified && is_manifest(&change.path)) {
            table.rescope(&self.root);
        }
    }

    fn adopt(&self, cached: Vec<cache::Entry>) {
        let mut table = self.table.write();
        for entry in cached {
            let Some(job) = table.job(&entry.path).filter(|job| job.language.fingerprint == entry.producer) else {
                continue;
            };
            if entry.stamp.is_some() && entry.stamp == job.stamp && entry.outline.macro_context == 0 {
                table.install(IndexedFile::new(&self.root, &job, entry.outline.clone()), job.as_of);
            } else {
                self.unsaved.fetch_add(1, Ordering::Relaxed);
            }
            self.outlines.entry(job.path).or_insert(entry.outline);
        }
    }

    /// The outline of exactly this text, if one has been made.
    pub fn outline_of(&self, path: &str, text: &Text) -> Option<Arc<Outline>> {
        let outline = self.outlines.get(path).filter(|outline| outline.text_hash == text.hash())?.clone();
        let context = || self.language_of(path).map(|language| self.macro_context(path, language, text));
        (outline.macro_context == 0 || Some(outline.macro_context) == context()).then_some(outline)
    }

    /// To be taken before a server is asked for an outline, and kept in that.
    pub fn macro_context(&self, path: &str, language: &Language, text: &Text) -> u64 {
        language
            .definition
            .files
            .headers
            .filter(|_| !language.has_grammar)
            .map_or(0, |headers| (headers.macro_context)(&self.root, path, text))
    }

    pub fn remember(&self, path: &RelativePath, outline: &Arc<Outline>) {
        self.outlines.insert(path.clone(), outline.clone());
        self.unsaved.fetch_add(1, Ordering::Relaxed);
    }

    /// Enters the result of a job. The file must have been read after the job was taken.
    pub fn submit(&self, job: &Job, outline: Result<Arc<Outline>>) {
        match outline {
            Ok(outline) => {
                let file = IndexedFile::new(&self.root, job, outline);
                self.table.write().install(file, job.as_of);
            }
            Err(error) => {
                let may_hide_code = matches!(
                    error.code,
                    ErrorCode::FileTooLarge | ErrorCode::FileUnreadable | ErrorCode::InternalError
                );
                let may_hide = if may_hide_code { Hidden::Code } else { Hidden::Nothing };
                let skip = Skip { reason: error.message, may_hide, is_folder: false };
                self.table.write().reject(job, Some(skip).filter(|_| error.code != ErrorCode::FileNotFound));
            }
        }
    }

    /// Every file, in any language or none, that `filter` admits.
    pub fn paths(&self, filter: impl Fn(&str) -> bool) -> Vec<RelativePath> {
        self.tracker.lock().files().filter(|path| filter(path)).cloned().collect()
    }

    /// The same, with what is known of their words.
    pub fn files(&self, wanted: impl Fn(&ListedFile) -> bool) -> Vec<Arc<ListedFile>> {
        self.listing.read().values().filter(|file| wanted(file)).cloned().collect()
    }

    /// Whether the file belongs to the workspace, as opposed to being ignored or absent.
    pub fn has(&self, path: &str) -> bool {
        self.tracker.lock().has(path)
    }

    pub fn has_within(&self, path: &str) -> bool {
        self.tracker.lock().has_within(path)
    }

    /// What is not listed or not indexed, but for what could never matter.
    pub fn skipped(&self) -> Vec<(RelativePath, Skip)> {
        let is_source = |path: &str| self.catalog.language_of(path, || None).is_some();
        let tracker = self.tracker.lock();
        let unlisted = tracker.skipped().filter(|(path, skip)| {
            skip.is_folder || skip.may_hide != Hidden::Nothing || is_source(path) || !path.contains('.')
        });
        unlisted.chain(self.table().rejected()).map(|(path, skip)| (path.clone(), skip.clone())).collect()
    }

    /// The repositories that git failed to list.
    pub fn git_failures(&self) -> Vec<Arc<Checkout>> {
        self.tracker.lock().git_failures().cloned().collect()
    }

    pub fn reason_to_sweep(&self) -> Option<String> {
        self.tracker.lock().reason_to_sweep().map(str::to_owned)
    }

    /// Writes the cache if at least this many outlines are not in it.
    pub fn save(&self, at_least: usize) {
        let _alone = self.saving.lock();
        if self.is_scanned() && self.unsaved.load(Ordering::Relaxed) >= at_least {
            self.unsaved.store(0, Ordering::Relaxed);
            let entries = self.cache_entries();
            cache::store(&self.root, &entries);
        }
    }

    fn cache_entries(&self) -> Vec<cache::Entry> {
        let table = self.table();
        let entry = |path: &RelativePath, language: &Language, stamp, outline| cache::Entry {
            path: path.clone(),
            producer: language.fingerprint,
            stamp,
            outline,
        };
        let current =
            table.current_files().map(|file| entry(&file.path, &file.language, file.stamp, file.outline.clone()));
        // An outline that no call has checked yet may still fit: its hash will tell.
        let unchecked = table
            .jobs(|_, _| true)
            .into_iter()
            .filter_map(|job| Some(entry(&job.path, &job.language, None, self.outlines.get(&job.path)?.clone())));
        let lasts =
            |entry: &cache::Entry| entry.outline.obstacle != Obstacle::Time && !self.root.has_buffer(&entry.path);
        current.chain(unchecked).filter(lasts).collect()
    }

    /// Tells background work to stop.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
        self.save(1);
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }
}
