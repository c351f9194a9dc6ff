//! The record of a write that is under way, from which whoever comes next can undo it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::lock::Territory;
use super::replacement::{Replacement, State};
use super::{Step, unwritable};
use crate::model::{Error, ErrorCode, Result};

/// A later release must still read what has this extension.
const EXTENSION: &str = "journal-1";

pub(super) struct Journal {
    path: PathBuf,
    files: Vec<Replacement>,
    /// For each file so far, whether a draft is to take its place.
    has_draft: Vec<bool>,
    /// Those before it may have been written to.
    reached: usize,
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    std::fs::remove_file(path).or_else(|error| if path.symlink_metadata().is_ok() { Err(error) } else { Ok(()) })
}

impl Journal {
    pub fn new(journals: &Path, territories: &[&Territory], files: Vec<Replacement>) -> Self {
        let names: Vec<String> = territories.iter().map(|territory| territory.name()).collect();
        Self {
            path: journals.join(names.join("-")).with_extension(EXTENSION),
            files,
            has_draft: Vec::new(),
            reached: 0,
        }
    }

    pub fn left_in(journals: &Path, territory: &Territory) -> Vec<PathBuf> {
        let is_its = |path: &PathBuf| {
            path.extension().is_some_and(|extension| extension == EXTENSION)
                && path.file_stem().is_some_and(|stem| stem.to_string_lossy().contains(&territory.name()))
        };
        journals.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_its).collect()
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    fn draft_of(&self, index: usize) -> PathBuf {
        self.files[index].path().with_file_name(format!(".symbroker-{index}.draft"))
    }

    fn record(&self) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&postcard::to_stdvec(&self.files).map_err(io::Error::other)?)?;
        draft.as_file().sync_data()?;
        draft.persist(&self.path)?;
        Ok(())
    }

    pub fn take(&mut self, step: Step) -> Result<()> {
        let failed = |error| {
            let error = unwritable(format_args!("the journal in {}", self.path.with_file_name("").display()), &error);
            error.suggest("Make room there, or set XDG_CACHE_HOME to a folder that can be written.")
        };
        match step {
            Step::Record => self.record().map_err(failed),
            Step::Draft(index) => {
                let (file, draft) = (&self.files[index], self.draft_of(index));
                let drafted = remove_if_present(&draft).and_then(|()| file.draft_at(&draft));
                drafted.map(|has_draft| self.has_draft.push(has_draft)).map_err(|error| unwritable(&file.shown, &error))
            }
            Step::Install(index) => {
                let file = &self.files[index];
                if file.state() != State::Old {
                    return Err(Error::new(ErrorCode::EditConflict, format!("{} changed during the edit", file.shown)));
                }
                self.reached = index + 1;
                let installed = match self.has_draft[index] {
                    true => std::fs::rename(self.draft_of(index), file.path()),
                    false => file.overwrite(&file.new),
                };
                installed.map_err(|error| unwritable(&file.shown, &error))
            }
            Step::Forget => std::fs::remove_file(&self.path).map_err(failed),
        }
    }

    /// A file that somebody has changed since is left as it is.
    pub fn undo(&self) -> Result<()> {
        for (index, file) in self.files.iter().enumerate() {
            remove_if_present(&self.draft_of(index)).map_err(|error| unwritable(&file.shown, &error))?;
        }
        for file in &self.files[..self.reached] {
            match file.state() {
                State::Old => {}
                State::New | State::Torn => {
                    file.overwrite(&file.old).map_err(|error| unwritable(&file.shown, &error))?
                }
                State::Other => {
                    tracing::error!("{} changed after an edit that was cut off, and is left as it is", file.shown)
                }
            }
        }
        remove_if_present(&self.path).map_err(|error| unwritable(self.path.display(), &error))
    }

    /// For one whose writer has died. An edit that reached every file stands, and any other is undone.
    pub fn settle(path: &Path) -> Result<()> {
        let read = std::fs::read(path).and_then(|bytes| postcard::from_bytes(&bytes).map_err(io::Error::other));
        let files: Vec<Replacement> = read.map_err(|error| {
            let why = format!("an edit was cut off, and its journal {} cannot be read: {error}", path.display());
            Error::new(ErrorCode::FileUnwritable, why)
                .suggest("Check the files with `git diff`, and remove the journal.")
        })?;
        let is_finished = files.iter().all(|file| matches!(file.state(), State::New | State::Other));
        let outcome = if is_finished { "had been finished" } else { "is undone" };
        tracing::warn!("an edit that was cut off {outcome}: {}", files.first().map_or("", |file| &file.shown));
        let reached = if is_finished { 0 } else { files.len() };
        Self { path: path.to_owned(), files, has_draft: Vec::new(), reached }.undo()
    }
}
