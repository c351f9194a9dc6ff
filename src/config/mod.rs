//! `servers.toml`: which languages there are, and which servers read them.

mod layer;
mod schema;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use layer::{Layer, merge};
pub use schema::{LanguageSpec, Readiness, ServerSpec};

/// `variable` is honoured on every platform, not only where it is the convention.
fn own_folder(variable: &str, conventional: fn() -> Option<PathBuf>) -> Option<PathBuf> {
    let chosen = std::env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(conventional)?.join("symbroker"))
}

pub fn cache_folder() -> Option<PathBuf> {
    own_folder("XDG_CACHE_HOME", dirs::cache_dir)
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

pub fn user_file() -> Option<PathBuf> {
    Some(own_folder("XDG_CONFIG_HOME", dirs::config_dir)?.join("servers.toml"))
}

pub fn project_file(root: &Path) -> PathBuf {
    root.join(".symbroker").join("servers.toml")
}
