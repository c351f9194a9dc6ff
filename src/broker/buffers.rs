//! The unsaved texts of all editors.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::model::Text;
use crate::workspace::Root;
use crate::workspace::git::Worktree;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ClientId(pub u64);

pub struct Unsaved {
    pub text: Arc<Text>,
    pub typed_at: SystemTime,
}

/// Where several editors have changed a file, the last to do so comes last, and its text stands.
#[derive(Default)]
pub(super) struct Buffers(BTreeMap<PathBuf, Vec<(ClientId, Unsaved)>>);

impl Buffers {
    pub fn set(&mut self, client: ClientId, path: &Path, text: Option<Unsaved>) {
        let mut texts = self.0.remove(path).unwrap_or_default();
        texts.retain(|(owner, _)| *owner != client);
        texts.extend(text.map(|text| (client, text)));
        texts.sort_by_key(|(_, unsaved)| unsaved.typed_at);
        self.0.extend((!texts.is_empty()).then(|| (path.to_owned(), texts)));
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    pub fn paths_of(&self, client: ClientId) -> Vec<PathBuf> {
        let own = self.0.iter().filter(|(_, texts)| texts.iter().any(|(owner, _)| *owner == client));
        own.map(|(path, _)| path.clone()).collect()
    }

    pub fn lay_all_over(&self, root: &Root) {
        self.0.keys().for_each(|path| self.lay_over(root, path));
    }

    pub fn lay_over(&self, root: &Root, path: &Path) {
        let Some(relative) = root.relative(path) else { return };
        let is_nested = |other: Worktree| root.worktree().is_some_and(|own| own.is_beside(&other));
        let mut inner = Worktree::all_around(path).take_while(|worktree| !root.path.starts_with(&worktree.top));
        let text = self.0.get(path).and_then(|texts| texts.last()).filter(|_| !inner.any(is_nested));
        root.set_buffer(relative, text.map(|(_, unsaved)| unsaved.text.clone()));
    }
}
