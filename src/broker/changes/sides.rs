//! All of a root's files as each side of a change has them, with nothing checked out.

use super::from_git::{IN_CONFLICT, from_git};
use super::loading::read_blobs;
use super::versions::{FileDiff, Source, Version};
use super::{ChangeSet, Input};
use crate::broker::overlay::{Content, LaidFile, Overlay};
use crate::broker::{Repo, Snapshot};
use crate::model::{Error, ErrorCode, Result};

/// Turns each file's later version into its earlier one.
fn turn_back(overlay: &mut Overlay, repo: &Repo, versions: &[[Option<Version>; 2]]) -> Result<()> {
    let mut earlier: Vec<FileDiff> = Vec::new();
    for [before, after] in versions {
        match (before, after) {
            (Some(Version { source: Source::Missing, .. }), _) => continue,
            // git names no earlier side for a file in conflict.
            (None, Some(Version { source: Source::Unreadable(why), .. })) if why == IN_CONFLICT => continue,
            (_, Some(after)) => overlay.remove(&after.path),
            (_, None) => {}
        }
        earlier.push(FileDiff { before: before.clone(), ..FileDiff::default() });
    }
    read_blobs(repo, &mut earlier)?;
    for Version { path, source } in earlier.into_iter().filter_map(|diff| diff.before) {
        let content = match source {
            Source::Text(text) => Content::Text(text),
            Source::Blob(id) => Content::Blob(id),
            Source::Unreadable(why) => Content::Unreadable(Error::new(ErrorCode::FileUnreadable, why)),
            _ => Content::Unreadable(Error::new(ErrorCode::UnsupportedLanguage, format!("{path} is no text"))),
        };
        overlay.lay(LaidFile::new(repo, &path, content));
    }
    Ok(())
}

/// The workspace, but for the files in which the side under review differs from it.
pub fn later_side<'a>(snapshot: &Snapshot<'a>, repo: &Repo, input: &Input<'_>) -> Result<Snapshot<'a>> {
    let way = if let Input::Git(comparison) = input { repo.root.git()?.way_to_workspace(comparison)? } else { None };
    let diffs = way.map(|way| from_git(snapshot, repo, &way)).transpose()?.unwrap_or_default();
    let versions: Vec<_> = diffs.into_iter().map(|diff| [diff.before, diff.after]).collect();
    let mut overlay = snapshot.overlay(repo).clone();
    turn_back(&mut overlay, repo, &versions)?;
    Ok(snapshot.overlaid(repo, overlay))
}

pub fn earlier_side<'a>(later: &Snapshot<'a>, repo: &Repo, set: &ChangeSet) -> Result<Snapshot<'a>> {
    let mut overlay = later.overlay(repo).clone();
    turn_back(&mut overlay, repo, &set.versions)?;
    set.files.iter().filter_map(|file| file.before.as_ref()).for_each(|document| overlay.lay(LaidFile::of(document)));
    Ok(later.overlaid(repo, overlay))
}
