//! File versions from a patch that the workspace has had applied.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::super::Repo;
use super::inputs::{FileDiff, Source, Version, in_workspace, version};
use crate::changes::patch::{self, FilePatch};
use crate::model::{Error, ErrorCode, Result, Text};
use crate::workspace::{RelativePath, git_top_level};

pub fn from_patch(repo: &Repo, diff: &str) -> Result<Vec<FileDiff>> {
    let patches =
        patch::parse(diff).map_err(|why| Error::invalid("diff", format!("the diff cannot be read: {why}")))?;
    let top = git_top_level(&repo.root.path).and_then(|top| repo.root.path.strip_prefix(top).ok());
    let prefix = top
        .map(|below| below.to_string_lossy().replace('\\', "/") + "/")
        .filter(|prefix| prefix != "/")
        .unwrap_or_default();
    // git writes paths from the repository's top unless it is told `--relative`.
    let names =
        || patches.iter().filter(|patch| patch.is_from_git).flat_map(|patch| patch.after.iter().chain(&patch.before));
    let prefix =
        if names().any(|name| name.starts_with(&prefix) && !repo.root.holds(name)) { prefix.as_str() } else { "" };

    // A series of commits patches one file several times, so it is undone from the end.
    let mut diffs: Vec<FileDiff> = Vec::new();
    let mut by_earliest_path: BTreeMap<RelativePath, usize> = BTreeMap::new();
    for patch in patches.iter().rev() {
        let [before, after] = match paths_of(repo, patch, prefix)? {
            Ok(paths) => paths,
            Err(outside) => {
                diffs.push(FileDiff {
                    after: Some(version(outside, Source::NoCode("it lies outside the root".to_owned()))),
                    ..FileDiff::default()
                });
                continue;
            }
        };
        let later = after.as_ref().and_then(|path| by_earliest_path.remove(path));
        let present = match (later, &after) {
            (Some(index), _) => diffs[index].before.clone(),
            (None, Some(path)) => Some(match patch.opaque {
                Some(why) => version(path, Source::Unreadable(why.to_owned())),
                None => in_workspace(repo, path).map_err(|error| {
                    if error.code == ErrorCode::FileNotFound { mismatch(path, "it does not exist") } else { error }
                })?,
            }),
            (None, None) => None,
        };
        let earlier = undo(repo, patch, before.as_ref(), present.as_ref())?;
        let earlier = before.filter(|_| !patch.is_copy).map(|path| version(&path, earlier));
        let index = later.unwrap_or_else(|| {
            diffs.push(FileDiff { after: present, may_be_renamed: !patch.is_from_git, ..FileDiff::default() });
            diffs.len() - 1
        });
        by_earliest_path.extend(earlier.as_ref().map(|earlier| (earlier.path.clone(), index)));
        diffs[index].before = earlier;
    }
    Ok(diffs)
}

fn undo(repo: &Repo, patch: &FilePatch, before: Option<&RelativePath>, after: Option<&Version>) -> Result<Source> {
    let (path, text) = match (after, before) {
        (_, _) if patch.opaque.is_some() => return Ok(Source::Unreadable(patch.opaque.unwrap_or_default().to_owned())),
        (Some(Version { path, source: Source::Text(text) }), _) => (path, text.as_str()),
        (Some(other), _) => return Ok(other.source.clone()),
        (None, Some(path))
            if repo.root.read(path).is_ok_and(|text| patch.undo("").is_ok_and(|was| was == text.as_str())) =>
        {
            return Err(mismatch(path, "it has not been deleted"));
        }
        (None, Some(path)) => (path, ""),
        (None, None) => return Ok(Source::Missing),
    };
    let earlier = patch.undo(text).map_err(|line| mismatch(path, &format!("line {line} differs")))?;
    Ok(Source::Text(Arc::new(Text::new(earlier))))
}

fn mismatch(path: &str, why: &str) -> Error {
    let error = Error::invalid("diff", format!("the diff does not match {path} in the workspace: {why}"));
    error.suggest("Apply the diff first, or pass `git` to compare revisions that are not checked out.")
}

/// The two paths in the root; or the path as written, for a file of the repository outside the root.
fn paths_of<'p>(repo: &Repo, patch: &'p FilePatch, prefix: &str) -> Result<Result<[Option<RelativePath>; 2], &'p str>> {
    let (before, after) = (patch.before.as_deref(), patch.after.as_deref());
    let written = if patch.is_from_git {
        match [before, after].map(|path| path.and_then(|path| path.strip_prefix(prefix))) {
            [None, None] => return Ok(Err(after.or(before).unwrap_or_default())),
            [Some(_), None] | [None, Some(_)] if before.is_some() && after.is_some() => {
                return Ok(Err(after.unwrap_or_default()));
            }
            paths => paths,
        }
    } else {
        // `diff -u` names two copies of one file, each under any folder.
        let newest = after.or(before).unwrap_or_default();
        let tails = std::iter::successors(Some(newest), |path| path.split_once('/').map(|(_, tail)| tail));
        let is_present =
            |path: &&str| repo.root.resolve(path).is_ok_and(|path| !path.is_empty() && repo.root.holds(&path));
        let is_climbing = newest.split('/').any(|part| part == "..");
        let present = tails.take(if is_climbing { 1 } else { 8 }).find(is_present).filter(|_| after.is_some());
        let has_own_top = |other: &str| other.split('/').next() != newest.split('/').next();
        let has_prefix = !is_climbing
            && !newest.starts_with('/')
            && (newest.starts_with("a/") || newest.starts_with("b/") || before.is_some_and(has_own_top));
        let path = present.or(newest.split_once('/').map(|(_, tail)| tail).filter(|_| has_prefix)).unwrap_or(newest);
        let is_gone = present.is_none() && patch.empties_file();
        [before.map(|_| path), after.filter(|_| !is_gone).map(|_| path)]
    };
    // A link that a diff changes is not followed.
    let resolve = |path: &str| if patch.opaque.is_some() { Ok(path.into()) } else { repo.root.resolve(path) };
    Ok(Ok([written[0].map(resolve).transpose()?, written[1].map(resolve).transpose()?]))
}
