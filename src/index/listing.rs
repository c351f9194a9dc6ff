//! Every file of a root, in any language or none, with what is known of its words.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::store::{Attachment, FileState, Store};
use super::words::{ANY_WORD, Block, WordHash, filter_of};
use crate::lang::Language;
use crate::model::{ErrorCode, Text};
use crate::workspace::{Origin, RelativePath, Root, Seal};

/// Stands for the hash of a file that is not text.
const NO_TEXT: u64 = 0;

pub(super) type Listing = BTreeMap<RelativePath, Arc<ListedFile>>;

/// The files that are not known to lack the word.
pub(super) fn candidates(listing: &Listing, word: Option<WordHash>) -> Vec<&Arc<ListedFile>> {
    let Some(word) = word else { return listing.values().collect() };
    // Each block is a miss in the processor's cache. In a loop of their own, those overlap.
    let mut blocks: Vec<_> = listing.values().map(|file| (file, file.block_of(word))).collect();
    blocks.retain(|(_, block)| word.passes(block));
    blocks.into_iter().map(|(file, _)| file).collect()
}

/// A write to the file makes a new entry, so a filter never outlives its text.
pub struct ListedFile {
    pub path: RelativePath,
    pub language: Option<Arc<Language>>,
    seal: Option<Seal>,
    words: OnceLock<Attachment>,
}

impl ListedFile {
    pub fn new(path: RelativePath, language: Option<Arc<Language>>, seal: Option<Seal>) -> Arc<Self> {
        Arc::new(Self { path, language, seal, words: OnceLock::new() })
    }

    /// Whether it is known not to hold the word.
    pub fn lacks(&self, word: WordHash) -> bool {
        !word.passes(self.block_of(word))
    }

    pub fn is_summarised(&self) -> bool {
        self.words.get().is_some()
    }

    /// For a file that is not on the disk, and has this text.
    pub fn may_hold(&self, word: WordHash, text: &Text) -> bool {
        self.words.get_or_init(|| Attachment::Memory(filter_of(text.as_str()).into()));
        !self.lacks(word)
    }

    fn block_of(&self, word: WordHash) -> &Block {
        self.words.get().map_or(&ANY_WORD, |filter| word.block_in(filter.len(), |block| filter.get(block)))
    }

    /// It reads past a call's snapshot, whose text may be older than this entry.
    pub(super) fn summarise(&self, root: &Root, store: &Store) {
        if self.words.get().is_none()
            && let Some(words) = self.find_words(root, store)
        {
            self.words.get_or_init(|| words);
        }
    }

    /// A filter's key is its text's hash.
    fn find_words(&self, root: &Root, store: &Store) -> Option<Attachment> {
        let state = |seal| FileState { root, path: &self.path, language: self.language.as_deref(), seal };
        if let Some(filter) = store.text_of(state(self.seal)).and_then(|text_hash| store.attachment(text_hash)) {
            return Some(filter);
        }
        let (text, origin) = root.read_with_origin(&self.path);
        let text = match text {
            Err(error) if error.code != ErrorCode::UnsupportedLanguage => return None,
            text => text.ok(),
        };
        let text_hash = text.as_ref().map_or(NO_TEXT, |text| text.hash());
        let filter = || text.map(|text| filter_of(text.as_str())).unwrap_or_default();
        let Origin::Disk(seal) = origin else { return Some(Attachment::Memory(filter().into())) };
        store.keep_version(state(seal), text_hash);
        Some(store.attachment(text_hash).unwrap_or_else(|| store.attach(text_hash, text_hash, filter())))
    }
}
