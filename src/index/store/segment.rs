//! Reads one file of the store. What lies in a damaged block is `None`, and [`Segment::is_damaged`] then says so.

use std::cmp::Ordering;
use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::blocks::{Blocks, WORD_BYTES};
use super::layout::{Contents, OutlineRow, StoredPosting, Version, name_order};
use crate::model::Outline;

pub struct Segment {
    pub(super) path: PathBuf,
    pub(super) blocks: Blocks,
    pub(super) contents: Contents,
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes)
}

/// The number of the row that has `key`. Keys are hashes, so their size says where to look.
fn search(rows: usize, key: u64, key_at: impl Fn(usize) -> Option<u64>) -> Option<usize> {
    let ((mut low, mut least), (mut high, mut most)) = ((0, 0), (rows, u64::MAX));
    while low < high {
        let guess = low + (u128::from(key - least) * (high - low) as u128 / (u128::from(most - least) + 1)) as usize;
        let found = key_at(guess)?;
        match found.cmp(&key) {
            Ordering::Equal => return Some(guess),
            Ordering::Less => (low, least) = (guess + 1, found),
            Ordering::Greater => (high, most) = (guess, found),
        }
    }
    None
}

impl Segment {
    pub(super) fn open(path: PathBuf, file: &File) -> Option<Self> {
        let blocks = Blocks::open(file)?;
        let end = blocks.len().checked_sub(WORD_BYTES)?;
        let start = words(blocks.get(end..blocks.len())?).next()? as usize;
        let contents = postcard::from_bytes(blocks.get(start..end)?).ok()?;
        Some(Self { path, blocks, contents })
    }

    pub fn is_damaged(&self) -> bool {
        self.blocks.is_damaged()
    }

    fn row<const WIDTH: usize>(&self, table: &Range<usize>, number: usize) -> Option<[u64; WIDTH]> {
        let start = table.start + number * WIDTH * WORD_BYTES;
        let bytes = self.blocks.get(start..start + WIDTH * WORD_BYTES)?.as_chunks().0;
        Some(std::array::from_fn(|column| u64::from_le_bytes(bytes[column])))
    }

    fn rows<const WIDTH: usize>(&self, table: &Range<usize>) -> impl Iterator<Item = [u64; WIDTH]> {
        (0..table.len() / (WIDTH * WORD_BYTES)).map_while(|number| self.row(table, number))
    }

    /// By its first word.
    fn find<const WIDTH: usize>(&self, table: &Range<usize>, key: u64) -> Option<(usize, [u64; WIDTH])> {
        let key_at = |number| Some(self.row::<1>(table, number * WIDTH)?[0]);
        let number = search(table.len() / (WIDTH * WORD_BYTES), key, key_at)?;
        Some((number, self.row(table, number)?))
    }

    pub(super) fn version(&self, file: u64) -> Option<Version> {
        self.find(&self.contents.versions, file).map(|(_, row)| Version::from_words(row))
    }

    pub(super) fn versions(&self) -> impl Iterator<Item = Version> {
        self.rows(&self.contents.versions).map(Version::from_words)
    }

    pub(super) fn outline(self: &Arc<Self>, key: u64) -> Option<StoredOutline> {
        let (number, row) = self.find(&self.contents.outlines, key)?;
        Some(StoredOutline { segment: self.clone(), number, row: OutlineRow::from_words(row) })
    }

    pub(super) fn outlines(&self) -> impl Iterator<Item = OutlineRow> {
        self.rows(&self.contents.outlines).map(OutlineRow::from_words)
    }

    pub(super) fn attachment(self: &Arc<Self>, key: u64) -> Option<Attachment> {
        let (_, [_, _, start, end]) = self.find(&self.contents.attachments, key)?;
        Some(Attachment::Stored(self.clone(), start as usize..end as usize))
    }

    /// Each with its key and its text's hash.
    pub(super) fn attachments(&self) -> impl Iterator<Item = (u64, u64, &[u8])> {
        let rows = self.rows(&self.contents.attachments);
        rows.map_while(|[key, text, start, end]| Some((key, text, self.blocks.get(start as usize..end as usize)?)))
    }

    fn name_at(&self, number: usize) -> Option<StoredName<'_>> {
        let [start, end, postings_start, postings_end] = self.row(&self.contents.names, number)?.map(|at| at as usize);
        Some(StoredName {
            spelling: self.blocks.get(start..end)?,
            blocks: &self.blocks,
            postings: postings_start..postings_end,
        })
    }

    /// The names that begin with `start`, whatever the case of their ASCII letters. One that is no longer comes first.
    pub fn names_from<'a>(&'a self, start: &'a [u8]) -> impl Iterator<Item = StoredName<'a>> {
        let count = self.contents.letters.len() / WORD_BYTES;
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            match self.name_at(middle).is_some_and(|name| name_order(name.spelling, start).is_lt()) {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        let begins = |name: &StoredName<'_>| {
            name.spelling.get(..start.len()).is_some_and(|beginning| beginning.eq_ignore_ascii_case(start))
        };
        (low..count).map_while(move |number| self.name_at(number).filter(begins))
    }

    pub fn name<'a>(&'a self, text: &'a str) -> Option<StoredName<'a>> {
        let mut in_any_case = self.names_from(text.as_bytes()).take_while(|name| name.spelling.len() == text.len());
        in_any_case.find(|name| name.spelling == text.as_bytes())
    }

    /// The names that have at least these letters.
    pub fn names_with_letters(&self, mask: u64) -> impl Iterator<Item = StoredName<'_>> {
        let letters = words(self.blocks.get(self.contents.letters.clone()).unwrap_or_default());
        letters.enumerate().filter(move |(_, letters)| letters & mask == mask).filter_map(|(at, _)| self.name_at(at))
    }
}

pub struct StoredName<'a> {
    pub spelling: &'a [u8],
    blocks: &'a Blocks,
    postings: Range<usize>,
}

impl<'a> StoredName<'a> {
    pub fn text(&self) -> &'a str {
        str::from_utf8(self.spelling).expect("its block is as it was written")
    }

    pub fn postings(&self) -> impl Iterator<Item = StoredPosting> + use<'a> {
        words(self.blocks.get(self.postings.clone()).unwrap_or_default()).map(StoredPosting)
    }
}

#[derive(Clone)]
pub struct StoredOutline {
    pub segment: Arc<Segment>,
    /// As its postings name it.
    pub number: usize,
    pub row: OutlineRow,
}

impl StoredOutline {
    pub fn decode(&self) -> Option<Arc<Outline>> {
        postcard::from_bytes(self.segment.blocks.get(self.row.bytes.clone())?).ok()
    }

    pub fn package(&self) -> &str {
        &self.segment.contents.packages[self.row.package]
    }
}

/// Bytes that are kept with a text: its word filter, or its facts.
#[derive(Clone)]
pub enum Attachment {
    Memory(Arc<[u8]>),
    Stored(Arc<Segment>, Range<usize>),
}

impl Attachment {
    pub fn len(&self) -> usize {
        match self {
            Self::Memory(bytes) => bytes.len(),
            Self::Stored(_, bytes) => bytes.len(),
        }
    }

    pub fn get(&self, part: Range<usize>) -> Option<&[u8]> {
        match self {
            Self::Memory(bytes) => bytes.get(part),
            Self::Stored(segment, bytes) => segment.blocks.get(bytes.start + part.start..bytes.start + part.end),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn search_finds_exactly_the_keys_that_are_there(keys in prop::collection::btree_set(0..u64::MAX, 0..50)) {
            let keys: Vec<u64> = keys.into_iter().chain([u64::MAX]).collect();
            for key in keys.iter().flat_map(|&key| [key, key / 2, 0]) {
                let found = super::search(keys.len(), key, |number| Some(keys[number]));
                prop_assert_eq!(found, keys.binary_search(&key).ok());
            }
        }
    }
}
