//! File versions from git, with a working file and its blob brought into one form.

use std::collections::HashMap;
use std::sync::Arc;

use super::super::Repo;
use super::versions::{FileDiff, Source, in_workspace, version};
use crate::broker::Snapshot;
use crate::model::Result;
use crate::workspace::git::{Comparison, Content, Conversion, Entry, Filter, Git, Mode, Version};
use crate::workspace::{charset_named, decode_as};

pub const IN_CONFLICT: &str = "it has an unresolved merge conflict";

pub fn from_git(snapshot: &Snapshot<'_>, repo: &Repo, comparison: &Comparison) -> Result<Vec<FileDiff>> {
    let unsaved: Vec<String> = repo.root.buffers().iter().map(|(path, _)| path.to_string()).collect();
    let git = repo.root.git()?;
    let mut entries = git.changes(comparison, &unsaved, repo.root.is_trusted)?;
    let is_left_by_server = |Version { path, content }: &Version| {
        *content == Content::Workspace(None) && repo.catalog.is_server_s_own_file(path)
    };
    entries.retain(|entry| entry.before.is_some() || !entry.after.as_ref().is_some_and(is_left_by_server));
    diffs_of(snapshot, repo, &git, entries, matches!(comparison.mode, Mode::Worktree | Mode::Unstaged))
}

pub fn against_head(snapshot: &Snapshot<'_>, repo: &Repo, path: &str) -> Result<Vec<FileDiff>> {
    in_workspace(snapshot, repo, path)?;
    let git = repo.root.git()?;
    let committed = if repo.short_head()?.is_some() { git.files_at("HEAD", path)? } else { Vec::new() };
    let before = committed.into_iter().next().map(|(path, id)| Version { path, content: Content::Blob(id) });
    let after = Some(Version { path: path.to_owned(), content: Content::Workspace(None) });
    diffs_of(snapshot, repo, &git, vec![Entry { before, after }], false)
}

fn diffs_of(
    snapshot: &Snapshot<'_>,
    repo: &Repo,
    git: &Git,
    entries: Vec<Entry>,
    may_be_renamed: bool,
) -> Result<Vec<FileDiff>> {
    let source_path = |entry: &Entry| {
        let newest = entry.after.as_ref().or(entry.before.as_ref())?;
        repo.index.language_of(&newest.path).map(|_| newest.path.clone())
    };
    let paths: Vec<String> = entries.iter().filter_map(source_path).collect();
    let conversions = if paths.is_empty() { Vec::new() } else { git.conversions(paths.iter().map(String::as_str))? };
    let conversions: HashMap<String, Conversion> = paths.into_iter().zip(conversions).collect();
    let plain = Conversion::default();
    let diff = |entry: &Entry| {
        let conversion =
            entry.after.iter().chain(&entry.before).find_map(|side| conversions.get(&side.path)).unwrap_or(&plain);
        let side = |side: &Version| version(&side.path, source_of(snapshot, repo, side, conversion));
        let mut diff = FileDiff {
            before: entry.before.as_ref().map(side),
            after: entry.after.as_ref().map(side),
            may_be_renamed,
            has_ident: conversion.has_ident,
            is_stored_as_utf8: conversion.encoding.is_some(),
            filter: conversion.filter.as_ref().map(|filter| filter.name.clone()),
            ..FileDiff::default()
        };
        let working = entry.after.as_ref().and_then(|after| match &after.content {
            Content::Workspace(staged) if repo.root.holds(&after.path) => Some(staged.as_deref()),
            _ => None,
        });
        match &conversion.filter {
            Some(filter) if repo.root.is_trusted => run_filter(repo, git, filter, working.is_some(), &mut diff),
            Some(filter) if filter.cleans => {
                working.into_iter().for_each(|staged| do_without(git, filter, staged, &mut diff))
            }
            _ => {}
        }
        diff
    };
    Ok(entries.iter().map(diff).collect())
}

fn source_of(
    snapshot: &Snapshot<'_>,
    repo: &Repo,
    Version { path, content }: &Version,
    conversion: &Conversion,
) -> Source {
    match (content, &conversion.encoding) {
        (Content::Blob(id), _) => Source::Blob(id.clone()),
        (Content::Opaque(why), _) => Source::NoCode((*why).to_owned()),
        (Content::Conflicted, _) => Source::Unreadable(IN_CONFLICT.to_owned()),
        // A sparse checkout leaves it out.
        (Content::Workspace(Some(id)), _) if !repo.root.holds(path) => Source::Blob(id.clone()),
        (Content::Workspace(_), _) if path.contains(char::REPLACEMENT_CHARACTER) && !repo.root.holds(path) => {
            Source::Unreadable("its name is not valid UTF-8".to_owned())
        }
        (Content::Workspace(_), Some(encoding)) if !repo.root.has_buffer(path) => {
            match charset_named(encoding.trim_end_matches("-BOM")) {
                Some(charset) => repo.root.read_bytes(path).map(|bytes| Arc::new(decode_as(charset, &bytes))).into(),
                None => {
                    Source::Unreadable(format!("its working-tree-encoding is {encoding}, which symbroker cannot read"))
                }
            }
        }
        (Content::Workspace(_), _) => snapshot.read(repo, path).into(),
    }
}

pub fn stored_through(filter: &str) -> String {
    format!("git stores it through the filter {filter}, which runs only if it is set up, and with --trust")
}

/// Brings both sides into the form of a working file, or where the filter has no way back, into the stored one.
fn run_filter(repo: &Repo, git: &Git, filter: &Filter, has_working_file: bool, diff: &mut FileDiff) {
    let read = |path: &str, bytes: Result<Vec<u8>>| {
        bytes.and_then(|bytes| repo.root.decode(path, bytes, None)).map(Arc::new).into()
    };
    if filter.smudges {
        for side in diff.before.iter_mut().chain(&mut diff.after) {
            if let Source::Blob(id) = &side.source {
                side.source = read(&side.path, git.checked_out(&side.path, id));
            }
        }
    } else if let Some(after) = diff.after.as_mut().filter(|_| filter.cleans && has_working_file) {
        match repo.root.has_buffer(&after.path) {
            true => diff.is_unfiltered = true,
            false => after.source = read(&after.path, git.as_it_would_be_stored(&after.path)),
        }
    }
}

/// A filter is a program that the repository chooses. `staged` is the blob of a working file that is as it was staged.
fn do_without(git: &Git, filter: &Filter, staged: Option<&str>, diff: &mut FileDiff) {
    let (Some(before), Some(after)) = (&mut diff.before, &mut diff.after) else { return };
    match staged {
        _ if git.was_stored_at_its_size(&after.path).unwrap_or(false) => diff.is_unfiltered = true,
        Some(id) => after.source = Source::Blob(id.to_owned()),
        None => before.source = Source::Unreadable(stored_through(&filter.name)),
    }
}
