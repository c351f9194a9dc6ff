//! Pairs of file versions, which each way to describe a change is turned into.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::super::Repo;
use crate::broker::Snapshot;
use crate::changes::LineRange;
use crate::model::{ErrorCode, Result, Text};
use crate::workspace::RelativePath;

#[derive(Clone, Debug, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    #[schemars(extend("as" = "text"))]
    pub before_path: Option<String>,
    pub before_range: Option<LineRange>,
    #[schemars(extend("as" = "text"))]
    pub after_path: Option<String>,
    pub after_range: Option<LineRange>,
}

#[derive(Clone)]
pub enum Source {
    Text(Arc<Text>),
    Blob(String),
    /// It could declare nothing, for this reason: it is a link, say.
    NoCode(String),
    Binary(String),
    /// It may be source, and cannot be had for this reason.
    Unreadable(String),
    /// The caller did not give it.
    Missing,
}

impl From<Result<Arc<Text>>> for Source {
    fn from(read: Result<Arc<Text>>) -> Self {
        match read {
            Ok(text) => Self::Text(text),
            Err(error) if error.code == ErrorCode::UnsupportedLanguage => Self::Binary(error.message),
            Err(error) => Self::Unreadable(error.message),
        }
    }
}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Text(text) => Text::hash(text).hash(state),
            Self::Blob(string) | Self::NoCode(string) | Self::Binary(string) | Self::Unreadable(string) => {
                string.hash(state)
            }
            Self::Missing => {}
        }
    }
}

#[derive(Clone, Hash)]
pub struct Version {
    pub path: RelativePath,
    pub source: Source,
}

#[derive(Default, Hash)]
pub struct FileDiff {
    pub before: Option<Version>,
    pub after: Option<Version>,
    /// Empty where all of the difference is meant.
    pub hunks: Vec<Hunk>,
    /// Whether it is new or gone in a way that may be half of a rename.
    pub may_be_renamed: bool,
    /// Whether git expands `$Id$` on the after side.
    pub has_ident: bool,
    /// Whether git has converted the earlier side to UTF-8, whatever encoding its text states.
    pub is_stored_as_utf8: bool,
    /// The filter that git stores it through.
    pub filter: Option<String>,
    /// Whether a working file is compared with its blob although that filter may have rewritten it.
    pub is_unfiltered: bool,
}

pub fn version(path: &str, source: Source) -> Version {
    Version { path: path.into(), source }
}

/// Only a file's absence is the caller's mistake; one that cannot be read is reported with the answer.
pub fn in_workspace(snapshot: &Snapshot<'_>, repo: &Repo, path: &str) -> Result<Version> {
    match snapshot.read(repo, path) {
        Err(error) if matches!(error.code, ErrorCode::FileNotFound | ErrorCode::PathOutsideRoot) => Err(error),
        read => Ok(version(path, read.into())),
    }
}
