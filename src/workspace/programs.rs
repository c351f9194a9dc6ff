//! Where programs may come from. Like `PATH`, this holds for the whole process.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use parking_lot::RwLock;

use super::root::real_path;

static ROOTS: RwLock<Vec<(PathBuf, bool)>> = RwLock::new(Vec::new());

pub(super) fn register_root(path: &Path, is_trusted: bool) {
    ROOTS.write().push((path.to_owned(), is_trusted));
}

/// Whether the innermost root that holds `path` is not trusted.
pub fn is_off_limits(path: &Path) -> bool {
    let roots = ROOTS.read();
    let innermost =
        roots.iter().filter(|(root, _)| path.starts_with(root)).max_by_key(|(root, _)| root.as_os_str().len());
    innermost.is_some_and(|(_, is_trusted)| !is_trusted)
}

/// `PATH` without the folders that depend on the working directory, and without those that are off limits.
pub fn program_path() -> OsString {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let kept = std::env::split_paths(&path).filter(|folder| folder.is_absolute() && !is_off_limits(&real_path(folder)));
    std::env::join_paths(kept).unwrap_or_default()
}
