//! File versions from git, with a working file and its blob brought into one form.

use std::sync::Arc;

use super::super::Repo;
use super::inputs::{FileDiff, Source, in_workspace, version};
use crate::model::Result;
use crate::workspace::decode_as;
use crate::workspace::git::{Comparison, Content, Conversion, Entry, Git, Mode, Version};

pub fn from_git(repo: &Repo, comparison: &Comparison) -> Result<Vec<FileDiff>> {
    let unsaved: Vec<String> = repo.root.buffers().iter().map(|(path, _)| path.to_string()).collect();
    let git = Git::at(&repo.root.path)?;
    let mut entries = git.changes(comparison, &unsaved, repo.root.is_trusted)?;
    let is_left_by_server = |Version { path, content }: &Version| {
        *content == Content::Workspace(None) && repo.config.is_server_s_own_file(path)
    };
    entries.retain(|entry| entry.before.is_some() || !entry.after.as_ref().is_some_and(is_left_by_server));
    diffs_of(repo, &git, entries, matches!(comparison.mode, Mode::Worktree | Mode::Unstaged))
}

pub fn against_head(repo: &Repo, path: &str) -> Result<Vec<FileDiff>> {
    in_workspace(repo, path)?;
    let git = Git::at(&repo.root.path)?;
    let committed = if repo.short_head()?.is_some() { git.files_at("HEAD", path)? } else { Vec::new() };
    let before = committed.into_iter().next().map(|(path, id)| Version { path, content: Content::Blob(id) });
    let after = Some(Version { path: path.to_owned(), content: Content::Workspace(None) });
    diffs_of(repo, &git, vec![Entry { before, after }], false)
}

fn diffs_of(repo: &Repo, git: &Git, entries: Vec<Entry>, may_be_renamed: bool) -> Result<Vec<FileDiff>> {
    fn working_file(entry: &Entry) -> Option<&str> {
        entry.after.as_ref().filter(|after| matches!(after.content, Content::Workspace(_))).map(|after| &*after.path)
    }
    let working: Vec<&str> = entries.iter().filter_map(working_file).collect();
    let mut conversions =
        if working.is_empty() { Vec::new() } else { git.conversions(working.into_iter())? }.into_iter();
    let diff = |entry: &Entry| {
        let conversion = working_file(entry).and_then(|_| conversions.next()).unwrap_or_default();
        let side = |side: &Version| version(&side.path, source_of(repo, side, &conversion));
        let (before, after) = (entry.before.as_ref().map(side), entry.after.as_ref().map(side));
        let (has_ident, is_stored_as_utf8) = (conversion.has_ident, conversion.charset.is_some());
        let mut diff = FileDiff { before, after, may_be_renamed, has_ident, is_stored_as_utf8, ..FileDiff::default() };
        if let Some(filter) = &conversion.filter {
            allow_for_filter(repo, git, filter, entry, &mut diff);
        }
        diff
    };
    Ok(entries.iter().map(diff).collect())
}

fn source_of(repo: &Repo, Version { path, content }: &Version, conversion: &Conversion) -> Source {
    match (content, conversion.charset) {
        (Content::Blob(id), _) => Source::Blob(id.clone()),
        (Content::Opaque(why), _) => Source::NoCode((*why).to_owned()),
        (Content::Conflicted, _) => Source::Unreadable("it has an unresolved merge conflict".to_owned()),
        // A sparse checkout leaves it out.
        (Content::Workspace(Some(id)), _) if !repo.root.holds(path) => Source::Blob(id.clone()),
        (Content::Workspace(_), Some(charset)) if !repo.root.has_buffer(path) => {
            repo.root.read_bytes(path).map(|bytes| Arc::new(decode_as(charset, &bytes))).into()
        }
        (Content::Workspace(_), _) => repo.root.read(path).into(),
    }
}

/// A filter stores something other than the working file, and is a program that the repository chooses.
fn allow_for_filter(repo: &Repo, git: &Git, filter: &str, entry: &Entry, diff: &mut FileDiff) {
    let (Some(before), Some(after), Some(now)) = (&mut diff.before, &mut diff.after, &entry.after) else { return };
    let Source::Blob(id) = &before.source else { return };
    if repo.index.language_of(&after.path).is_none() {
        return;
    }
    let why = format!("git stores it through the filter {filter}, which runs only with --trust");
    if repo.root.is_trusted {
        let text = git.checked_out(&before.path, id).and_then(|bytes| repo.root.decode(&before.path, bytes, None));
        before.source = text.map(Arc::new).into();
    } else if git.was_stored_at_its_size(&after.path).unwrap_or(false) {
        diff.doubt = Some(why);
    } else if let Content::Workspace(Some(staged)) = &now.content {
        after.source = Source::Blob(staged.clone());
    } else {
        before.source = Source::Unreadable(why);
    }
}
