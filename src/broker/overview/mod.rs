//! A map of a root: its files and declarations, by how many other files use them.

mod usage;

use std::sync::Arc;

use super::doubts::note_skipped;
use super::indexing::parse_pending;
use super::outlining::read_document;
use super::parallel::in_parallel;
use super::{Backends, Scope, Snapshot, count};
use crate::index::{FileFilter, IndexedFile, ListedFile};
use crate::model::{Outline, Result};
use crate::workspace::{Hidden, RelativePath};

pub struct MappedFile {
    pub path: RelativePath,
    /// `None` where only a server could outline it, and none has.
    pub outlined: Option<Arc<IndexedFile>>,
    /// How many other files use any of it. One that may mean either of two counts half for each.
    pub users: f32,
    /// The same for each declaration of its outline.
    pub users_of: Vec<f32>,
}

/// The source files in `scope`, by path. All files of its root count as users.
pub fn map_of(snapshot: &Snapshot<'_>, backends: &Backends<'_>, scope: &Scope) -> Result<Vec<MappedFile>> {
    let repo = &scope.repo;
    snapshot.refresh(repo);
    parse_pending(backends, repo, &FileFilter::default(), None, backends.caller.deadline());
    let listed = repo.index.files(None, |file| file.language.is_some());
    let outlined = in_parallel(&listed, |file| {
        let table = repo.index.table();
        let known =
            table.slot_of(&file.path).filter(|_| table.job(&file.path).is_none()).map(|slot| table.file(slot).cloned());
        drop(table);
        // The cache has lost it.
        known?.or_else(|| Some(read_document(snapshot, backends, repo, &file.path).ok()?.file))
    });
    let mapped = |(file, outlined): (&Arc<ListedFile>, Option<Arc<IndexedFile>>)| {
        let users_of = vec![0.0; outlined.as_ref().map_or(0, |file| file.outline.len())];
        MappedFile { path: file.path.clone(), outlined, users: 0.0, users_of }
    };
    let mut files: Vec<MappedFile> = listed.iter().zip(outlined).map(mapped).collect();
    usage::count_users(snapshot, backends, repo, &mut files);
    backends.caller.check_cancelled()?;

    files.retain(|file| scope.filter.path.admits(&file.path));
    let is_served = |path: &str| repo.index.language_of(path).is_some_and(|language| !language.has_grammar);
    if let served @ 1.. = files.iter().filter(|file| file.outlined.is_none() && is_served(&file.path)).count() {
        backends.ledger.note(format!("No signatures for {} that only a server can outline.", count(served, "file")));
    }
    backends.ledger.answered_by(Outline::SYNTAX);
    note_skipped(&backends.ledger, scope, Hidden::Code);
    Ok(files)
}
