//! One file's bytes before and after an edit, and the two ways to get from these to those.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::unwritable;
use crate::model::Result;
use crate::workspace::{Root, read, real_path};

#[derive(Serialize, Deserialize)]
pub struct Replacement {
    path: OsString,
    /// Its path for messages.
    pub(super) shown: String,
    pub(super) old: Vec<u8>,
    pub(super) new: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Old,
    New,
    /// Part of each, since it was being overwritten.
    Torn,
    Other,
}

impl Replacement {
    /// Fails for a file that is not to be written, even where the user could.
    pub fn new(root: &Root, path: &str, old: Vec<u8>, new: Vec<u8>) -> Result<Self> {
        let absolute = root.absolute(path);
        match absolute.metadata().map_err(|error| unwritable(path, &error))?.permissions().readonly() {
            true => Err(unwritable(path, &io::Error::other("it is read-only"))),
            false => Ok(Self { path: absolute.into(), shown: path.to_owned(), old, new }),
        }
    }

    pub(super) fn path(&self) -> &Path {
        Path::new(&self.path)
    }

    pub(super) fn state(&self) -> State {
        let open = || read::open(self.path()).map_err(|error| read::unreadable(&self.shown, &error));
        let bytes = read::read_whole(&self.shown, open).ok().filter(|_| real_path(self.path()) == self.path());
        let is_torn = |bytes: &[u8], [written, below]: [&[u8]; 2]| {
            let reached = bytes.iter().zip(written).take_while(|(a, b)| a == b).count();
            bytes[reached..] == *below.get(reached..).unwrap_or_default()
        };
        match bytes {
            Some((bytes, _)) if bytes == self.old => State::Old,
            Some((bytes, _)) if bytes == self.new => State::New,
            Some((bytes, _)) if is_torn(&bytes, [&self.new, &self.old]) || is_torn(&bytes, [&self.old, &self.new]) => {
                State::Torn
            }
            _ => State::Other,
        }
    }

    /// It stays the same file, but a reader can see half of it.
    pub(super) fn overwrite(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = File::options().write(true).open(self.path())?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_data()
    }

    /// Returns false, and leaves no draft, where one could not be all that the file is.
    pub(super) fn draft_at(&self, path: &Path) -> io::Result<bool> {
        // A draft would replace a file that the user may not write to as well.
        let original = File::options().write(true).open(self.path())?;
        let Some(mut draft) = stand_in(&original, path)? else { return Ok(false) };
        draft.write_all(&self.new)?;
        draft.set_permissions(original.metadata()?.permissions())?;
        draft.sync_data().map(|()| true)
    }
}

/// An empty file with the same owner and attributes.
#[cfg(unix)]
fn stand_in(original: &File, path: &Path) -> io::Result<Option<File>> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};

    let metadata = original.metadata()?;
    if metadata.nlink() > 1 {
        return Ok(None);
    }
    let draft = match File::options().write(true).create_new(true).mode(0o600).open(path) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Ok(None),
        created => created?,
    };
    if fchown(&draft, Some(metadata.uid()), Some(metadata.gid())).is_ok() && attributes(original) == attributes(&draft)
    {
        return Ok(Some(draft));
    }
    std::fs::remove_file(path).map(|()| None)
}

/// The length of the names of its extended attributes, among which are access lists.
#[cfg(unix)]
fn attributes(file: &File) -> Option<usize> {
    rustix::fs::flistxattr(file, &mut [0_u8; 0]).ok()
}

/// A new file has its folder's access list.
#[cfg(not(unix))]
fn stand_in(_: &File, _: &Path) -> io::Result<Option<File>> {
    Ok(None)
}
