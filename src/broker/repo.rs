use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;

use crate::config::project_file;
use crate::index::{Index, IndexedFile, Moment, Store};
use crate::lang::{Catalog, Language};
use crate::model::{Declaration, Result, key};
use crate::servers::{Pool, Project};
use crate::workspace::{ChangeKind, RelativePath, Root, Tracker, git};

/// A root, with all that is known of it.
pub struct Repo {
    pub root: Arc<Root>,
    pub catalog: Arc<Catalog>,
    pub(super) index: Index,
    pub(super) is_parsing: AtomicBool,
    pub(super) is_asking_servers: AtomicBool,
    /// For each language, one file of each of its projects. Forgotten when files come or go.
    pub(super) project_samples: Mutex<HashMap<String, Vec<RelativePath>>>,
    /// HEAD's short hash, and the state of git's files that it was read in.
    head: Mutex<Option<(String, Option<String>)>>,
}

impl Repo {
    pub(super) fn new(root: Root, catalog: Catalog, store: Arc<Store>, reason_not_to_watch: Option<&str>) -> Self {
        let catalog = Arc::new(catalog);
        let languages = catalog.clone();
        let root = Arc::new(root.with_encoding_rules(Box::new(move |path, bytes| {
            let first_line =
                || bytes.split(|&byte| byte == b'\n').next().map(|line| String::from_utf8_lossy(line).into());
            languages.language_of(path, first_line).map(|language| language.definition.files.stated_encoding)
        })));
        Self {
            index: Index::new(root.clone(), catalog.clone(), store, Tracker::new(root.clone(), reason_not_to_watch)),
            root,
            catalog,
            is_parsing: AtomicBool::new(false),
            is_asking_servers: AtomicBool::new(false),
            project_samples: Mutex::default(),
            head: Mutex::default(),
        }
    }

    /// Brings the index and the servers up to every write that has finished.
    pub(super) fn refresh(&self, pool: &Pool) -> Moment {
        self.index.refresh(|changes| {
            pool.note_changes(&self.root, changes);
            if changes.iter().any(|change| change.kind != ChangeKind::Modified) {
                self.project_samples.lock().clear();
            }
        })
    }

    pub(super) fn project<'a>(&'a self, language: &'a Language, path: &'a str) -> Project<'a> {
        Project { root: &self.root, catalog: &self.catalog, language, path }
    }

    /// Says so if the root has a servers.toml that is not read.
    pub fn unread_configuration(&self) -> Option<String> {
        let is_unread = !self.root.is_trusted && project_file(&self.root.path).exists();
        is_unread.then(|| format!("The .symbroker/servers.toml of {} is read only with --trust.", self.root.slug))
    }

    /// One of its paths, for a reply that is about `home`.
    pub(super) fn path_from(&self, home: &Self, path: &str) -> String {
        if self.root.path == home.root.path {
            path.to_owned()
        } else {
            self.root.absolute(path).to_string_lossy().into()
        }
    }

    pub fn key_of(&self, file: &IndexedFile, declaration: Declaration<'_>) -> String {
        key::in_root(&self.root.slug, &file.scope, &declaration.descriptors())
    }

    /// `None` outside git, and before the first commit.
    pub fn short_head(&self) -> Result<Option<String>> {
        let Some(state) = git::head_state(&self.root.path) else { return Ok(None) };
        let mut head = self.head.lock();
        if let Some((_, hash)) = head.as_ref().filter(|(known, _)| *known == state) {
            return Ok(hash.clone());
        }
        Ok(head.insert((state, self.root.git()?.short_head()?)).1.clone())
    }
}
