//! A map of a root: its files and declarations, by how many other files use them.

mod usage;

use std::sync::Arc;

use super::doubts::note_skipped;
use super::indexing::parse_pending;
use super::outlining::read_document;
use super::parallel::in_parallel;
use super::review::{Origin, View};
use super::{Backends, Scope, Snapshot, count};
use crate::index::{FileFilter, IndexedFile, ListedFile};
use crate::model::{Outline, Result};
use crate::workspace::{Hidden, RelativePath};

pub use usage::is_member;

pub struct MappedFile {
    pub path: RelativePath,
    /// `None` where only a server could outline it, and none has.
    pub outlined: Option<Arc<IndexedFile>>,
    /// How many other files use any of it. One that may mean either of two counts half for each.
    pub users: f32,
    /// The same, but less where they use nothing that is public.
    pub worth: f32,
    /// That, for each declaration of its outline.
    pub worths: Vec<f32>,
}

impl MappedFile {
    /// A newcomer starts from what a project offers, and not from the helpers that it is built with.
    fn weigh<'a>(&mut self, view: &'a View<'a>) {
        const INTERNAL: f32 = 0.2;
        let Some(document) = self.outlined.as_ref().and_then(|file| view.world(&file.language).document(&file.path))
        else {
            return;
        };
        let mut public_uses: f32 = 0.0;
        for (one, users) in document.outline().iter().zip(&mut self.worths).filter(|(_, users)| **users > 0.0) {
            match view.is_public(&document.part(one)) {
                true => public_uses += *users,
                false => *users *= INTERNAL,
            }
        }
        self.worth = public_uses.min(self.users).max(self.users * INTERNAL);
    }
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
        let worths = vec![0.0; outlined.as_ref().map_or(0, |file| file.outline.len())];
        MappedFile { path: file.path.clone(), outlined, users: 0.0, worth: 0.0, worths }
    };
    let mut files: Vec<MappedFile> = listed.iter().zip(outlined).map(mapped).collect();
    let view = View::new(backends, repo, Origin::Itself(snapshot));
    usage::count_users(&view, &mut files);
    backends.caller.check_cancelled()?;

    files.retain(|file| scope.filter.path.admits(&file.path));
    in_parallel(files.iter_mut().filter(|file| file.users > 0.0).collect::<Vec<_>>(), |file| file.weigh(&view));
    let is_served = |path: &str| repo.index.language_of(path).is_some_and(|language| !language.has_grammar);
    if let served @ 1.. = files.iter().filter(|file| file.outlined.is_none() && is_served(&file.path)).count() {
        backends.ledger.note(format!("No signatures for {} that only a server can outline.", count(served, "file")));
    }
    backends.ledger.answered_by(Outline::SYNTAX);
    note_skipped(&backends.ledger, scope, Hidden::Code);
    Ok(files)
}
