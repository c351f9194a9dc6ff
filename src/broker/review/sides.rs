//! The two sides of a change, and which file of one stands for which of the other.

use super::view::View;
use crate::broker::{Backends, ChangeSet, Document};
use crate::lang::LanguageDef;
use crate::workspace::RelativePath;

#[derive(Clone, Copy)]
pub struct Sides<'a> {
    pub backends: &'a Backends<'a>,
    pub set: &'a ChangeSet,
    pub before: &'a View<'a>,
    pub after: &'a View<'a>,
}

impl<'a> Sides<'a> {
    /// The earlier path and the later one of each source file that changed, and of each file that moved.
    pub fn paths(self) -> impl Iterator<Item = [Option<&'a RelativePath>; 2]> {
        let compared = self.set.files.iter().map(|file| [&file.before, &file.after]);
        let compared = compared.map(|sides| sides.map(|side| side.as_ref().map(|document| &document.file.path)));
        let moved = self.set.renamed.iter().filter(|(_, to)| self.set.after(to).is_none());
        compared.chain(moved.map(|(from, to)| [Some(from), Some(to)]))
    }

    /// A file that changed, as it is on this side, 0 or 1.
    pub fn compared(self, side: usize, path: &str) -> Option<&'a Document> {
        if side == 0 { self.set.before(path) } else { self.set.after(path) }
    }

    /// Where a file of this side, 0 or 1, is on the other.
    pub fn other_path<'p>(self, side: usize, path: &'p RelativePath) -> Option<&'p RelativePath>
    where
        'a: 'p,
    {
        self.paths().find(|paths| paths[side] == Some(path)).map_or(Some(path), |paths| paths[1 - side])
    }

    /// Whether importers name a file otherwise after the change than before it.
    pub fn has_moved(self, paths: [Option<&RelativePath>; 2], language: &LanguageDef) -> bool {
        let [Some(before), Some(after)] = paths else { return false };
        let documents = self.set.before(before).zip(self.set.after(after));
        language.files.module_path(before) != language.files.module_path(after)
            || documents.is_some_and(|(old, new)| old.outline().package != new.outline().package)
    }

    /// For a file that changed on this side, the one that an import of it leads to on the other.
    pub fn same_module(self, side: usize, path: &RelativePath, language: &LanguageDef) -> Option<&'a RelativePath> {
        let is_same = |other: &&RelativePath| {
            !self.has_moved(if side == 0 { [Some(path), Some(other)] } else { [Some(other), Some(path)] }, language)
        };
        let (own, others): (Vec<_>, Vec<_>) = self.paths().partition(|paths| paths[side] == Some(path));
        own.into_iter().chain(others).filter_map(|paths| paths[1 - side]).find(is_same)
    }
}
