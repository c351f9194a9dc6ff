//! Outlines, word filters and facts by content, on disk, for all worktrees of a repository and all processes.
//!
//! It is a folder of immutable segments. A change adds a small one, and small ones are merged. Losing any of it, or any
//! fault in it, only costs time.

mod blocks;
mod folder;
mod layout;
mod merge;
mod segment;
mod unsaved;
mod writer;

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::lang::Language;
use crate::model::Outline;
use crate::workspace::{RelativePath, Root, Seal};
use folder::Folder;
use layout::Version;
pub(super) use segment::{Attachment, Segment, StoredName, StoredOutline};
use unsaved::Unsaved;

const OUTLINES_PER_SEGMENT: usize = 2000;
const ATTACHED_BYTES_PER_SEGMENT: usize = 64 << 20;

/// A file of a root, in the state that its seal vouches for.
#[derive(Clone, Copy)]
pub(super) struct FileState<'a> {
    pub root: &'a Root,
    pub path: &'a str,
    pub language: Option<&'a Language>,
    pub seal: Option<Seal>,
}

impl FileState<'_> {
    fn version(self, text_hash: u64) -> Version {
        let root = root_id(self.root);
        // A language can have its own rule for turning the bytes into text.
        let seal = self.seal.map_or(0, |seal| seal.bits() ^ self.language.map_or(0, |own| own.fingerprint));
        Version { file: xxh3_64_with_seed(self.path.as_bytes(), root), seal, text_hash, root }
    }
}

fn root_id(root: &Root) -> u64 {
    xxh3_64(root.path.as_os_str().as_encoded_bytes())
}

/// Equal where outlines are. The extension can choose the grammar, and a server may go by the whole path.
pub(super) fn outline_key(path: &str, language: &Language, text_hash: u64) -> u64 {
    let extension = Path::new(path).extension().unwrap_or_default().as_encoded_bytes();
    xxh3_64_with_seed(if language.has_grammar { extension } else { path.as_bytes() }, language.fingerprint ^ text_hash)
}

/// An outline, in memory or on disk.
#[derive(Clone)]
pub(super) enum Held {
    Memory(Arc<Outline>),
    Stored(StoredOutline),
}

impl Held {
    pub fn decode(&self) -> Option<Arc<Outline>> {
        match self {
            Self::Memory(outline) => Some(outline.clone()),
            Self::Stored(stored) => stored.decode(),
        }
    }

    pub fn declaration_count(&self) -> usize {
        match self {
            Self::Memory(outline) => outline.len(),
            Self::Stored(stored) => stored.row.declarations,
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.text_hash(), self.macro_context()) == (other.text_hash(), other.macro_context())
    }

    pub fn text_hash(&self) -> u64 {
        match self {
            Self::Memory(outline) => outline.text_hash,
            Self::Stored(stored) => stored.row.text_hash,
        }
    }

    pub fn macro_context(&self) -> u64 {
        match self {
            Self::Memory(outline) => outline.macro_context,
            Self::Stored(stored) => stored.row.macro_context,
        }
    }
}

pub struct Store {
    /// `None` where there is no cache folder.
    folder: Option<Folder>,
    /// Newest first. They are opened at first need.
    segments: OnceLock<RwLock<Vec<Arc<Segment>>>>,
    unsaved: Mutex<Unsaved>,
    writing: Mutex<()>,
}

impl Store {
    pub fn of(repository: &Path) -> Self {
        Self::within(Folder::of(repository))
    }

    #[cfg(test)]
    pub(super) fn at(folder: &Path) -> Self {
        Self::within(Some(Folder::at(folder.to_owned())))
    }

    fn within(folder: Option<Folder>) -> Self {
        Self { folder, segments: OnceLock::new(), unsaved: Mutex::default(), writing: Mutex::default() }
    }

    fn segments(&self) -> &RwLock<Vec<Arc<Segment>>> {
        self.segments.get_or_init(|| RwLock::new(self.folder.iter().flat_map(|folder| folder.segments(&[])).collect()))
    }

    /// Takes in what other processes have added or merged.
    pub(super) fn reopen(&self) -> Vec<Arc<Segment>> {
        let mut segments = self.segments().write();
        *segments = self.folder.iter().flat_map(|folder| folder.segments(&segments)).collect();
        segments.clone()
    }

    fn find<T>(&self, look_up: impl Fn(&Arc<Segment>) -> Option<T>) -> Option<T> {
        self.segments().read().iter().filter(|segment| !segment.is_damaged()).find_map(look_up)
    }

    /// The hash of the text that the file has, if it has been read in this state.
    pub(super) fn text_of(&self, state: FileState<'_>) -> Option<u64> {
        let sought = state.seal.map(|_| state.version(0))?;
        let found = self.find(|segment| segment.version(sought.file).filter(|version| version.seal == sought.seal));
        found.map(|version| version.text_hash)
    }

    pub(super) fn stored_outline(&self, key: u64) -> Option<StoredOutline> {
        self.find(|segment| segment.outline(key))
    }

    pub(super) fn outline(&self, key: u64) -> Option<Held> {
        let unsaved = self.unsaved.lock().outlines.get(&key).map(|(outline, _)| Held::Memory(outline.clone()));
        unsaved.or_else(|| self.stored_outline(key).map(Held::Stored))
    }

    pub(super) fn attachment(&self, key: u64) -> Option<Attachment> {
        let unsaved = self.unsaved.lock().attachments.get(&key).map(|(_, bytes)| Attachment::Memory(bytes.clone()));
        unsaved.or_else(|| self.find(|segment| segment.attachment(key)))
    }

    /// It stays for as long as some file has the text.
    pub(super) fn attach(&self, key: u64, text_hash: u64, bytes: Vec<u8>) -> Attachment {
        let (bytes, mut unsaved) = (Arc::<[u8]>::from(bytes), self.unsaved.lock());
        unsaved.attached_bytes += bytes.len();
        unsaved.attachments.insert(key, (text_hash, bytes.clone()));
        Attachment::Memory(bytes)
    }

    /// Notes that the file has this text, with whatever is new about the text.
    fn keep(&self, state: FileState<'_>, text_hash: u64, add: impl FnOnce(&mut Unsaved)) {
        let (version, mut unsaved) = (state.version(text_hash), self.unsaved.lock());
        unsaved.versions.insert(version.file, version);
        unsaved.roots.entry(version.root).or_insert_with(|| state.root.path.clone().into());
        add(&mut unsaved);
    }

    pub(super) fn keep_outline(&self, state: FileState<'_>, language: &Arc<Language>, held: &Held) {
        let key = outline_key(state.path, language, held.text_hash());
        let is_stored = || self.stored_outline(key).is_some_and(|old| old.row.macro_context == held.macro_context());
        let new = match held {
            Held::Memory(outline) if !is_stored() => Some((key, (outline.clone(), language.clone()))),
            _ if self.text_of(state) == Some(held.text_hash()) => return,
            _ => None,
        };
        self.keep(state, held.text_hash(), |unsaved| unsaved.outlines.extend(new));
    }

    pub(super) fn keep_version(&self, state: FileState<'_>, text_hash: u64) {
        self.keep(state, text_hash, |_| ());
    }

    /// Whether so much is in memory alone that saving it cannot wait.
    pub(super) fn is_full(&self) -> bool {
        let unsaved = self.unsaved.lock();
        unsaved.outlines.len() >= OUTLINES_PER_SEGMENT || unsaved.attached_bytes >= ATTACHED_BYTES_PER_SEGMENT
    }

    /// For how many files something is in memory alone.
    pub(super) fn unsaved_count(&self) -> usize {
        let unsaved = self.unsaved.lock();
        unsaved.versions.len().max(unsaved.attachments.len())
    }

    /// Writes a segment, and merges what is due up to `merged_bytes`. `listed` gives every file that `root` has.
    pub(super) fn save(&self, merged_bytes: usize, root: &Root, listed: impl FnOnce() -> Vec<RelativePath>) {
        let writing = self.writing.lock();
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        let Some(folder) = self.folder.as_ref().filter(|_| !unsaved.is_empty()) else { return };
        let written = folder.add(None, |file| unsaved.write(file));
        drop((unsaved, writing));
        let tidied = written.and_then(|()| self.merge(folder, merged_bytes, root, listed)).and_then(|()| folder.tidy());
        if let Err(error) = tidied {
            tracing::info!("cannot write the cache of {}: {error}", root.path.display());
        }
    }

    fn merge(
        &self,
        folder: &Folder,
        at_most_bytes: usize,
        root: &Root,
        listed: impl FnOnce() -> Vec<RelativePath>,
    ) -> io::Result<()> {
        let Some(_alone) = folder.lock_for_merging()? else { return Ok(()) };
        let all = self.reopen();
        let due = &all[..merge::due(all.iter().map(|segment| segment.blocks.len()), at_most_bytes)];
        let Some(newest) = due.first() else { return Ok(()) };
        let own = root_id(root);
        let files: Option<FxHashSet<u64>> = (due.len() == all.len())
            .then(|| listed().iter().map(|path| xxh3_64_with_seed(path.as_bytes(), own)).collect());
        let is_listed =
            files.map(|files| move |version: &Version| version.root != own || files.contains(&version.file));
        folder.add(Some(newest), |file| merge::merge(due, is_listed.as_ref().map(|is| is as _), file))?;
        due.iter().for_each(|segment| folder::remove(&segment.path));
        Ok(())
    }
}
