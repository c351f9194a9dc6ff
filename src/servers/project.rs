use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::ServerSpec;
use crate::lang::{Catalog, Language};
use crate::workspace::{Root, folders_above};

/// Where a server is wanted: for this file of this root.
#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub root: &'a Arc<Root>,
    pub catalog: &'a Catalog,
    pub language: &'a Language,
    pub path: &'a str,
}

impl Project<'_> {
    /// The nearest folder with the first of the server's markers that any folder has, or if the server wants that, the
    /// outermost with any. Without one, the root.
    pub fn folder_for(&self, spec: &ServerSpec) -> PathBuf {
        let marked = if spec.outermost_root {
            let has_any = |folder: &Path| spec.root_markers.iter().any(|marker| folder.join(marker).exists());
            folders_above(self.path).filter(|folder| has_any(&self.root.absolute(folder))).last()
        } else {
            let nearest = |marker: &String| self.root.nearest_folder(self.path, |folder| folder.join(marker).exists());
            spec.root_markers.iter().find_map(nearest)
        };
        self.root.absolute(marked.unwrap_or_default())
    }
}
