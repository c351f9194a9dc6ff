//! The ways to describe a change.

use super::from_git::{against_head, from_git};
use super::from_hunks::{BeforeFile, from_hunks};
use super::from_patch::from_patch;
use super::versions::{FileDiff, Hunk};
use crate::broker::{Repo, Snapshot};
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
}

pub fn gather(snapshot: &Snapshot<'_>, repo: &Repo, input: &Input<'_>) -> Result<Vec<FileDiff>> {
    match input {
        Input::Hunks { hunks, before_files } => {
            from_hunks(snapshot, repo, hunks, before_files).map_err(|error| error.about("hunks"))
        }
        Input::Diff(diff) => from_patch(snapshot, repo, diff).map_err(|error| error.about("diff")),
        Input::Git(comparison) => from_git(snapshot, repo, comparison).map_err(|error| error.about("git")),
        Input::File(path) => against_head(snapshot, repo, path),
    }
}
