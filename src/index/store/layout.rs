//! What a segment holds, and where: outlines and attachments, then tables of 64-bit words, then its [`Contents`].

use std::cmp::Ordering;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::Kind;

/// Where each table stands. It is followed by its own start, as one word.
#[derive(Default, Serialize, Deserialize)]
pub struct Contents {
    /// Of [`Version`]s, by file.
    pub versions: Range<usize>,
    /// Of [`OutlineRow`]s, by key.
    pub outlines: Range<usize>,
    /// For each filter, and each file's facts: its key, its text's hash, and its start and end. By key.
    pub attachments: Range<usize>,
    /// The start and end of a name's text and of its postings. In [`name_order`].
    pub names: Range<usize>,
    /// The letters of each name.
    pub letters: Range<usize>,
    pub packages: Vec<String>,
    /// The folder of each root that has versions here.
    pub roots: Vec<(u64, std::ffi::OsString)>,
}

/// It ignores case, so that all matches of a prefix stand together.
pub fn name_order(one: &[u8], other: &[u8]) -> Ordering {
    one.iter().map(u8::to_ascii_lowercase).cmp(other.iter().map(u8::to_ascii_lowercase))
}

/// Says which text a file had.
#[derive(Clone, Copy)]
pub struct Version {
    /// A hash of its root and path.
    pub file: u64,
    /// Its seal, mixed with its language's fingerprint, or 0 where it was too new for one.
    pub seal: u64,
    pub text_hash: u64,
    pub root: u64,
}

impl Version {
    pub fn from_words([file, seal, text_hash, root]: [u64; 4]) -> Self {
        Self { file, seal, text_hash, root }
    }

    pub fn to_words(self) -> [u64; 4] {
        [self.file, self.seal, self.text_hash, self.root]
    }
}

/// What is known of an outline without decoding it.
#[derive(Clone)]
pub struct OutlineRow {
    /// A hash of the text and of whatever else decides its outline.
    pub key: u64,
    pub text_hash: u64,
    pub macro_context: u64,
    pub bytes: Range<usize>,
    pub declarations: usize,
    /// Its place in [`Contents::packages`].
    pub package: usize,
    pub is_doubtful: bool,
}

impl OutlineRow {
    pub fn from_words([key, text_hash, macro_context, start, end, rest]: [u64; 6]) -> Self {
        let (declarations, package, is_doubtful) = ((rest >> 32) as usize, (rest as u32 >> 1) as usize, rest & 1 == 1);
        Self { key, text_hash, macro_context, bytes: start as usize..end as usize, declarations, package, is_doubtful }
    }

    pub fn to_words(&self) -> [u64; 6] {
        let rest = (self.declarations as u64) << 32 | (self.package as u64) << 1 | u64::from(self.is_doubtful);
        [self.key, self.text_hash, self.macro_context, self.bytes.start as u64, self.bytes.end as u64, rest]
    }
}

/// A declaration of one of the segment's outlines. The limit on a file's size keeps its number within 24 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct StoredPosting(pub u64);

impl StoredPosting {
    pub fn new(outline: usize, kind: Kind, declaration: usize) -> Self {
        Self((kind as u64) << 24 | declaration as u64).with_outline(outline)
    }

    pub fn with_outline(self, outline: usize) -> Self {
        Self((outline as u64) << 32 | u64::from(self.0 as u32))
    }

    pub fn outline(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub fn has_kind(self, kind: Kind) -> bool {
        (self.0 >> 24) as u8 == kind as u8
    }

    pub fn declaration(self) -> usize {
        (self.0 & 0xff_ffff) as usize
    }
}
