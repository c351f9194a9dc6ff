//! The texts that a server has been shown.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Instant;

use crate::model::Position;
use crate::workspace::Stamp;

#[derive(Default)]
pub struct OpenDocuments {
    pub by_path: HashMap<PathBuf, OpenDocument>,
    /// Serves as every document's version, and orders them by last use.
    pub clock: i32,
    /// The version of each file that the server was last told of because it named the file.
    pub told: HashMap<PathBuf, Stamp>,
}

/// When the server was sent a text. It gets the same one again when that is dated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sent {
    pub first: i32,
    pub last: i32,
    pub last_at: Instant,
}

pub struct OpenDocument {
    pub text_hash: u64,
    /// Where its text ends, unless servers could count that differently.
    pub end: Option<Position>,
    pub sent: Sent,
    pub last_used: i32,
    /// Something that it may include has changed, which clangd notices only in a document that is opened anew.
    pub is_dated: bool,
}
