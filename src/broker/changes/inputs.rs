//! The ways to describe a change.

use super::from_git::{against_head, from_git};
use super::from_hunks::{BeforeFile, from_hunks};
use super::from_patch::from_patch;
use super::versions::{FileDiff, Hunk, Source, version};
use crate::broker::{Document, Repo, Snapshot};
use crate::model::Result;
use crate::workspace::{RelativePath, git};

pub enum Input<'a> {
    Hunks {
        hunks: &'a [Hunk],
        before_files: &'a [BeforeFile],
    },
    Diff(&'a [u8]),
    Git(git::Comparison),
    /// One file, against HEAD.
    File(RelativePath),
    /// Each file's document before an edit, and after it.
    Edited(Vec<[&'a Document; 2]>),
}

pub fn gather(snapshot: &Snapshot<'_>, repo: &Repo, input: &Input<'_>) -> Result<Vec<FileDiff>> {
    match input {
        Input::Hunks { hunks, before_files } => {
            from_hunks(snapshot, repo, hunks, before_files).map_err(|error| error.about("hunks"))
        }
        Input::Diff(diff) => from_patch(snapshot, repo, diff).map_err(|error| error.about("diff")),
        Input::Git(comparison) => from_git(snapshot, repo, comparison).map_err(|error| error.about("git")),
        Input::File(path) => against_head(snapshot, repo, path),
        Input::Edited(files) => {
            let side = |document: &Document| Some(version(&document.file.path, Source::Text(document.text.clone())));
            let diff = |[before, after]: &[&Document; 2]| FileDiff {
                before: side(before),
                after: side(after),
                ..FileDiff::default()
            };
            Ok(files.iter().map(diff).collect())
        }
    }
}

/// The files that differ from HEAD or are untracked, and are still there.
pub fn changed_files(snapshot: &Snapshot<'_>, repo: &Repo) -> Result<Vec<RelativePath>> {
    let diffs = from_git(snapshot, repo, &git::Comparison::default())?;
    Ok(diffs.into_iter().filter_map(|diff| Some(diff.after?.path)).collect())
}
