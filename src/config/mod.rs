//! `servers.toml`: which languages there are, and which servers read them.

mod cache;
mod layer;
mod schema;

use std::path::{Path, PathBuf};

pub use cache::{build_identity, cache_folder, journal_folder, prune_cache, write_cache_file};
pub use layer::{Layer, merge};
pub use schema::{LanguageSpec, Readiness, ServerSpec};

/// `variable` is honoured on every platform, not only where it is the convention.
fn own_folder(variable: &str, conventional: fn() -> Option<PathBuf>) -> Option<PathBuf> {
    let chosen = std::env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(conventional)?.join("symbroker"))
}

pub fn user_file() -> Option<PathBuf> {
    Some(own_folder("XDG_CONFIG_HOME", dirs::config_dir)?.join("servers.toml"))
}

pub fn project_file(root: &Path) -> PathBuf {
    root.join(".symbroker").join("servers.toml")
}
