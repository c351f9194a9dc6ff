//! The files of one store. A segment is written under another name, renamed, and from then on only removed, so
//! processes need no lock to read or to add one, and one that is killed leaves at most a draft behind.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::segment::Segment;
use crate::config::{build_identity, cache_folder, prune_cache};

const MERGE_LOCK: &str = "merging";
/// Drafts and other builds' segments may still be in use until they are this old.
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);
const USE_MARKED_EVERY: Duration = Duration::from_secs(24 * 60 * 60);
/// A merge can remove a segment between its being listed and opened.
const LISTING_ATTEMPTS: usize = 3;

pub struct Folder {
    path: PathBuf,
    /// This build's segments are named by this, then by their age.
    prefix: String,
}

fn is_older_than(path: &Path, age: Duration) -> bool {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|elapsed| elapsed > age))
}

/// A file that stays is found, and tried, again.
pub fn remove(path: &Path) {
    if let Err(error) = std::fs::remove_file(path) {
        tracing::debug!("cannot remove {}: {error}", path.display());
    }
}

impl Folder {
    pub fn of(repository: &Path) -> Option<Self> {
        let name = format!("{:016x}", xxh3_64_with_seed(repository.as_os_str().as_encoded_bytes(), 1));
        Some(Self::at(cache_folder()?.join("index").join(name)))
    }

    pub fn at(path: PathBuf) -> Self {
        Self { path, prefix: format!("{:016x}-", build_identity()) }
    }

    /// This build's segments, and the rest.
    fn files(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let paths = self.path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        paths.partition(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&self.prefix)))
    }

    /// Newest first. Those that are `open` are not opened again, and those that are damaged are removed.
    pub fn segments(&self, open: &[Arc<Segment>]) -> Vec<Arc<Segment>> {
        // Making a file in it marks the folder as used, which keeps it from being pruned.
        if is_older_than(&self.path, USE_MARKED_EVERY) {
            drop(tempfile::NamedTempFile::new_in(&self.path));
        }
        let segment = |path: PathBuf| -> io::Result<Option<Arc<Segment>>> {
            let segment = match open.iter().find(|segment| segment.path == path) {
                Some(segment) => Some(segment.clone()).filter(|segment| !segment.is_damaged()),
                None => Segment::open(path.clone(), &File::open(&path)?).map(Arc::new),
            };
            if segment.is_none() {
                tracing::debug!("{} is damaged, and will be rebuilt", path.display());
                remove(&path);
            }
            Ok(segment)
        };
        let attempt = |_| {
            let (mut paths, _) = self.files();
            paths.sort_by(|a, b| b.cmp(a));
            paths.into_iter().map(segment).filter_map(Result::transpose).collect::<io::Result<Vec<_>>>().ok()
        };
        (0..LISTING_ATTEMPTS).find_map(attempt).unwrap_or_default()
    }

    /// Adds a segment as the newest, or as just newer than the one that it is to replace.
    pub fn add(&self, replaced: Option<&Segment>, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
        std::fs::create_dir_all(&self.path)?;
        let draft = tempfile::NamedTempFile::new_in(&self.path)?;
        write(draft.as_file())?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let now = format!("{now:016x}{:08x}", std::process::id());
        let age = replaced.and_then(|replaced| replaced.path.file_name()?.to_str()?.split('-').nth(1));
        draft.persist(self.path.join(format!("{}{}-{now}", self.prefix, age.unwrap_or(&now))))?;
        Ok(())
    }

    /// `None` while another thread or process has it.
    pub fn lock_for_merging(&self) -> io::Result<Option<File>> {
        let lock = File::create(self.path.join(MERGE_LOCK))?;
        Ok(lock.try_lock().is_ok().then_some(lock))
    }

    pub fn tidy(&self) -> io::Result<()> {
        let (_, others) = self.files();
        let is_abandoned = |path: &&PathBuf| !path.ends_with(MERGE_LOCK) && is_older_than(path, ABANDONED_AFTER);
        others.iter().filter(is_abandoned).for_each(|path| remove(path));
        prune_cache()
    }
}
