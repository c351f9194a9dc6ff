//! The lock that writers take. The system lets go of it when its process ends, however that ends.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::workspace::Root;
use crate::workspace::git::Worktree;

/// The folder that has one writer at a time, whichever root within it that has: a worktree with its submodules.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Territory {
    pub folder: PathBuf,
}

pub(super) struct Lock(File);

impl Territory {
    pub fn of(root: &Root) -> Self {
        let mut around = Worktree::all_around(&root.path);
        let worktree = around.find(|one| one.is_linked || one.repository.parent() == Some(&one.top));
        Self { folder: worktree.map_or_else(|| root.path.clone(), |worktree| worktree.top) }
    }

    pub fn name(&self) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(self.folder.as_os_str().as_encoded_bytes()))
    }

    /// `None` while another has it.
    pub fn try_lock(&self, journals: &Path) -> io::Result<Option<Lock>> {
        // The folder itself serves processes that have no cache in common too. Windows cannot lock one.
        let file = if cfg!(unix) {
            File::open(&self.folder)?
        } else {
            let locks = journals.with_file_name("locks");
            std::fs::create_dir_all(&locks)?;
            File::create(locks.join(self.name()))?
        };
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

impl Drop for Lock {
    /// A process that is being started has a copy of the descriptor, and would hold on to the lock.
    fn drop(&mut self) {
        drop(self.0.unlock());
    }
}
