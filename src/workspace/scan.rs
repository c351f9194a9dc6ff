//! Lists the files of a root that git would not ignore.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::ops::Bound;
use std::path::Path;
use std::sync::Arc;

use ignore::{DirEntry, WalkBuilder, WalkState};
use parking_lot::Mutex;

use super::root::real_path;
use super::watcher::Watcher;
use super::{RelativePath, Root, Stamp, folders_above, git_top_level};

/// Why a path is not indexed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skip {
    pub reason: String,
    /// Whether it may hold source that belongs to the workspace.
    pub may_hide_code: bool,
    pub is_folder: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Listed {
    /// The stamp is `None` where it cannot vouch for the content.
    File(Option<Stamp>),
    Skipped(Skip),
}

/// The paths to list, each with all that lies below it. The empty path is the whole root.
#[derive(Clone, Debug, Default)]
pub struct Area(pub BTreeSet<String>);

impl Area {
    pub fn everything() -> Self {
        Self([String::new()].into())
    }

    pub fn covers(&self, path: &str) -> bool {
        self.0.contains("") || std::iter::once(path).chain(folders_above(path)).any(|path| self.0.contains(path))
    }

    fn lies_below(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        self.0
            .range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded))
            .next()
            .is_some_and(|path| path.starts_with(&prefix))
    }
}

/// Always walks from the root, so that the ignore rules are the same for a part as for the whole.
pub fn list(root: &Arc<Root>, area: &Area, watcher: Option<&Arc<Watcher>>) -> Vec<(RelativePath, Listed)> {
    let found = Arc::new(Mutex::new(Vec::new()));
    let in_git = git_top_level(&root.path).is_some();
    let mut walk = WalkBuilder::new(&root.path);
    walk.hidden(false).ignore(false).parents(in_git).require_git(in_git).git_global(in_git).current_dir(&root.path);
    watcher.inspect(|watcher| watcher.watch(&root.path, ""));
    let state = (root.clone(), area.clone(), watcher.cloned(), found.clone());
    walk.filter_entry(move |entry| {
        let (root, area, watcher, found) = &state;
        let path = lossy_relative(root, entry.path());
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let is_wanted = area.covers(&path) || (is_folder && area.lies_below(&path));
        if !is_wanted || entry.file_name() == ".git" {
            return false;
        }
        if is_folder {
            watcher.iter().for_each(|watcher| watcher.watch(entry.path(), &path));
        }
        let listed = classify(root, entry, is_folder);
        let descends = is_folder && listed.is_none();
        found.lock().extend(listed.map(|listed| (path, listed)));
        descends
    });
    let note_failure = |entry: Result<DirEntry, ignore::Error>| {
        if let Err(ignore::Error::WithPath { path, err }) = entry.map_err(without_depth)
            && let Some(error) = err.io_error().filter(|error| error.kind() != std::io::ErrorKind::NotFound)
        {
            let skip =
                Skip { reason: format!("cannot be listed: {}", error.kind()), may_hide_code: true, is_folder: true };
            found.lock().push((lossy_relative(root, &path), Listed::Skipped(skip)));
        }
        WalkState::Continue
    };
    if area.covers("") {
        walk.build_parallel().run(|| Box::new(note_failure));
    } else {
        walk.build().map(note_failure).for_each(drop);
    }
    std::mem::take(&mut found.lock())
}

fn without_depth(error: ignore::Error) -> ignore::Error {
    match error {
        ignore::Error::WithDepth { err, .. } => *err,
        other => other,
    }
}

fn lossy_relative(root: &Root, path: &Path) -> RelativePath {
    root.relative(path).unwrap_or_else(|| path.strip_prefix(&root.path).unwrap_or(path).to_string_lossy().into())
}

fn skipped(reason: &str, may_hide_code: bool, is_folder: bool) -> Option<Listed> {
    Some(Listed::Skipped(Skip { reason: reason.to_owned(), may_hide_code, is_folder }))
}

/// `None` for a folder to descend into, and for what is listed under another path or has just gone.
fn classify(root: &Root, entry: &DirEntry, is_folder: bool) -> Option<Listed> {
    if entry.file_name().to_str().is_none() {
        return skipped("its name is not valid UTF-8", true, is_folder);
    }
    if !is_folder {
        return classify_file(root, entry.path(), &entry.metadata().ok()?);
    }
    let git_file = std::fs::metadata(entry.path().join(".git")).is_ok_and(|metadata| metadata.is_file());
    let is_worktree =
        git_file && super::git::git_folder(entry.path()).is_some_and(|folder| folder.join("commondir").exists());
    // A folder that only collects worktrees has nothing else to show.
    skipped("another worktree", false, true).filter(|_| is_worktree && git_top_level(&root.path).is_some())
}

pub fn classify_file(root: &Root, path: &Path, metadata: &Metadata) -> Option<Listed> {
    if metadata.is_file() {
        return Some(Listed::File(Stamp::settled(metadata)));
    }
    if !metadata.is_symlink() {
        return skipped("not a regular file", false, false).filter(|_| !metadata.is_dir());
    }
    match path.metadata() {
        Err(_) => skipped("a link that dangles or loops", false, false),
        Ok(_) if real_path(path).starts_with(&root.path) => None,
        Ok(target) => skipped("a link that leaves the root", false, target.is_dir()),
    }
}
