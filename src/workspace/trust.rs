//! Where programs may come from.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use parking_lot::RwLock;

use super::paths::real_path;

/// It spans several roots, since a program for one of them can lie in another.
#[derive(Default)]
pub struct Trust {
    roots: RwLock<BTreeMap<PathBuf, bool>>,
}

impl Trust {
    pub fn register(&self, root: &Path, is_trusted: bool) {
        self.roots.write().insert(root.to_owned(), is_trusted);
    }

    /// Whether the innermost root that holds `path` is not trusted.
    pub fn is_off_limits(&self, path: &Path) -> bool {
        let roots = self.roots.read();
        let innermost =
            roots.iter().filter(|(root, _)| path.starts_with(root)).max_by_key(|(root, _)| root.as_os_str().len());
        innermost.is_some_and(|(_, is_trusted)| !is_trusted)
    }

    /// A `PATH` without the folders that depend on the working directory, and without those that are off limits.
    pub fn program_path(&self, path: &OsStr) -> OsString {
        let is_allowed = |folder: &PathBuf| folder.is_absolute() && !self.is_off_limits(&real_path(folder));
        std::env::join_paths(std::env::split_paths(path).filter(is_allowed)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_root_decides_and_only_for_its_own_broker() {
        let (one, other) = (Trust::default(), Trust::default());
        one.register(Path::new("/a"), false);
        one.register(Path::new("/a/b"), true);
        other.register(Path::new("/a"), true);
        let verdicts =
            |trust: &Trust| ["/a/tool", "/a/b/tool", "/tool"].map(|path| trust.is_off_limits(Path::new(path)));
        assert_eq!([verdicts(&one), verdicts(&other)], [[true, false, false], [false; 3]]);
    }
}
