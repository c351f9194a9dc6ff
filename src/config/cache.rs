//! The cache folder. All of it may be deleted at any time, unless an edit has been cut off.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

const UNUSED_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub fn cache_folder() -> Option<PathBuf> {
    super::own_folder("XDG_CACHE_HOME", dirs::cache_dir)
}

/// Where an edit keeps what it takes to undo it, for as long as it is being written.
pub fn journal_folder() -> Option<PathBuf> {
    Some(cache_folder()?.join("journals"))
}

/// Differs between any two executables, which therefore share neither an index nor a broker.
pub fn build_identity() -> u64 {
    static BUILD: LazyLock<u64> = LazyLock::new(|| {
        let program = std::env::current_exe().and_then(|program| program.metadata());
        let identity = program.map(|program| (program.len(), program.modified().ok())).ok();
        xxhash_rust::xxh3::xxh3_64(format!("{} {identity:?}", env!("CARGO_PKG_VERSION")).as_bytes())
    });
    *BUILD
}

/// Replaces a file of the cache in one step, since other processes may be reading it.
pub fn write_cache_file(path: &Path, pieces: &[&[u8]]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    pieces.iter().try_for_each(|piece| draft.write_all(piece))?;
    draft.persist(path)?;
    Ok(())
}

/// Removes what has not been used for long from each of the cache's folders.
pub fn prune_cache() -> io::Result<()> {
    let Some(cache) = cache_folder() else { return Ok(()) };
    let folders = cache.read_dir()?.flatten().map(|folder| folder.path());
    let disposable = folders.filter(|folder| Some(folder) != journal_folder().as_ref());
    for entry in disposable.flat_map(|folder| folder.read_dir()).flatten().flatten() {
        let Ok(metadata) = entry.metadata() else { continue };
        if metadata.modified()?.elapsed().is_ok_and(|age| age > UNUSED_FOR) {
            if metadata.is_dir() { std::fs::remove_dir_all(entry.path())? } else { std::fs::remove_file(entry.path())? }
        }
    }
    Ok(())
}
