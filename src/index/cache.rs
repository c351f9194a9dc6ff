//! The outlines of a root, on disk between processes. Losing the file, or any fault in it, only costs time.
//!
//! The file is a checksum followed by the entries. The checksum is seeded with the identity of the program that wrote
//! it, so another build takes it for corrupt, and no format needs a version.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::config::{cache_folder, write_cache_file};
use crate::model::Outline;
use crate::workspace::{RelativePath, Root, Stamp};

const UNUSED_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub path: RelativePath,
    /// The fingerprint of its language's configuration.
    pub producer: u64,
    /// Where this is missing or differs, the outline's hash of the text decides.
    pub stamp: Option<Stamp>,
    pub outline: Arc<Outline>,
}

static BUILD: LazyLock<u64> = LazyLock::new(|| {
    let program = std::env::current_exe().and_then(|program| program.metadata());
    let identity = program.map(|program| (program.len(), program.modified().ok())).ok();
    xxh3_64(format!("{} {identity:?}", env!("CARGO_PKG_VERSION")).as_bytes())
});

fn file_of(root: &Root) -> Option<PathBuf> {
    Some(cache_folder()?.join("index").join(format!("{:016x}", xxh3_64(root.path.as_os_str().as_encoded_bytes()))))
}

pub fn load(root: &Root) -> Vec<Entry> {
    let Some((path, bytes)) = file_of(root).and_then(|path| std::fs::read(&path).ok().map(|bytes| (path, bytes)))
    else {
        return Vec::new();
    };
    let Some(entries) = decode(&bytes, *BUILD) else {
        tracing::debug!("{} is damaged or from another build, and will be rebuilt", path.display());
        return Vec::new();
    };
    if let Err(error) =
        std::fs::File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()))
    {
        tracing::debug!("cannot mark {} as used: {error}", path.display());
    }
    entries
}

pub fn store(root: &Root, entries: &[Entry]) {
    if let Some(path) = file_of(root)
        && let Err(error) = write(&path, entries).and_then(|()| prune())
    {
        tracing::info!("cannot write the cache {}: {error}", path.display());
    }
}

fn write(path: &Path, entries: &[Entry]) -> io::Result<()> {
    let (checksum, body) = encode(entries, *BUILD).map_err(io::Error::other)?;
    write_cache_file(path, &[&checksum, &body])
}

pub(super) fn encode(entries: &[Entry], build: u64) -> postcard::Result<([u8; 8], Vec<u8>)> {
    let body = postcard::to_stdvec(entries)?;
    Ok((xxh3_64_with_seed(&body, build).to_le_bytes(), body))
}

pub(super) fn decode(bytes: &[u8], build: u64) -> Option<Vec<Entry>> {
    let (checksum, body) = bytes.split_first_chunk()?;
    (u64::from_le_bytes(*checksum) == xxh3_64_with_seed(body, build)).then(|| postcard::from_bytes(body).ok())?
}

/// Removes what has not been used for long from each of the cache's folders.
fn prune() -> io::Result<()> {
    let Some(cache) = cache_folder() else { return Ok(()) };
    for entry in cache.read_dir()?.flatten().flat_map(|folder| folder.path().read_dir()).flatten().flatten() {
        let Ok(metadata) = entry.metadata() else { continue };
        if metadata.modified()?.elapsed().is_ok_and(|age| age > UNUSED_FOR) {
            if metadata.is_dir() { std::fs::remove_dir_all(entry.path())? } else { std::fs::remove_file(entry.path())? }
        }
    }
    Ok(())
}
