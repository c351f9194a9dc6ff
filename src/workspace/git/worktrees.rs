//! The working trees of one repository, from the files that git keeps on them. It costs no process.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::super::paths::real_path;
use super::{common_folder, git_folder};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worktree {
    pub top: PathBuf,
    /// The git folder that all its worktrees share.
    pub repository: PathBuf,
    /// Made by `git worktree add`.
    pub is_linked: bool,
}

impl Worktree {
    /// Those that hold a path with no link in it, innermost first.
    pub fn all_around(path: &Path) -> impl Iterator<Item = Self> {
        path.ancestors().filter_map(Self::at)
    }

    /// A linked one counts only if its repository points back at it.
    fn at(top: &Path) -> Option<Self> {
        let (dot_git, top) = (top.join(".git"), top.to_owned());
        if dot_git.symlink_metadata().ok()?.is_dir() {
            return Some(Self { top, repository: dot_git, is_linked: false });
        }
        let own = real_path(&git_folder(&top)?);
        let repository = real_path(&common_folder(&own));
        let is_linked = repository != own;
        let is_confirmed = || own.parent() == Some(&repository.join("worktrees")) && named_by(&own) == Some(dot_git);
        (!is_linked || is_confirmed()).then_some(Self { top, repository, is_linked })
    }

    /// Whether `other` belongs to this repository by the repository's word as well as its own.
    pub fn is_beside(&self, other: &Self) -> bool {
        other.repository == self.repository && (other.is_linked || other.repository == other.top.join(".git"))
    }

    /// When `git worktree add` made it.
    pub fn added_at(&self) -> Option<SystemTime> {
        git_folder(&self.top).filter(|_| self.is_linked)?.join("commondir").metadata().ok()?.modified().ok()
    }

    /// The repository's other worktrees, in order.
    pub fn others(&self) -> Vec<Self> {
        let linked = self.repository.join("worktrees").read_dir().into_iter().flatten().flatten();
        let dot_gits = linked.filter_map(|own| named_by(&own.path())).chain([self.repository.clone()]);
        let found = dot_gits.filter_map(|dot_git| Self::at(dot_git.parent()?));
        let mut others: Vec<Self> = found.filter(|other| self.is_beside(other) && other != self).collect();
        others.sort_by(|a, b| a.top.cmp(&b.top));
        others.dedup();
        others
    }
}

/// What all worktrees of a root have in common: their repository, or outside git the root itself.
pub fn repository_of(root: &Path) -> PathBuf {
    Worktree::all_around(root).next().map_or_else(|| root.to_owned(), |worktree| worktree.repository)
}

/// The `.git` file of the worktree whose own git folder this is.
fn named_by(own: &Path) -> Option<PathBuf> {
    let pointer = own.join("gitdir");
    let written = pointer.is_file().then(|| std::fs::read_to_string(pointer).ok())??;
    Some(real_path(&own.join(written.trim())))
}
