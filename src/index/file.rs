//! An outline in its place: with the path that gives its keys their scope.

use std::path::Path;
use std::sync::Arc;

use crate::lang::{KeyScope, Language};
use crate::model::Outline;
use crate::model::key::{self, Descriptor, Suffix};
use crate::workspace::{RelativePath, Root, parent_folder};

#[derive(Clone)]
pub struct IndexedFile {
    pub path: RelativePath,
    pub language: Arc<Language>,
    pub outline: Arc<Outline>,
    /// The descriptors that all its keys start with.
    pub scope: String,
    pub(super) scope_hash: u64,
    /// A test, or written by a program.
    pub is_secondary: bool,
}

impl IndexedFile {
    pub fn new(root: &Root, path: &RelativePath, language: &Arc<Language>, outline: Arc<Outline>) -> Self {
        let scope = scope_of(root, path, language.definition.files.key_scope, &outline);
        Self {
            is_secondary: outline.is_generated || is_secondary_path(path),
            scope_hash: xxhash_rust::xxh3::xxh3_64(format!("{} {scope}", root.slug).as_bytes()),
            path: path.clone(),
            language: language.clone(),
            outline,
            scope,
        }
    }
}

/// What the language scopes a file's names by, as descriptors.
fn scope_of(root: &Root, path: &str, key_scope: KeyScope, outline: &Outline) -> String {
    match key_scope {
        KeyScope::Package => {
            let folder = parent_folder(path).unwrap_or_default();
            let is_named_alike = outline.package.is_empty() || folder.rsplit('/').next() == Some(&outline.package);
            let package = (!is_named_alike).then(|| Descriptor::new(&outline.package, Suffix::Namespace));
            key::path_scope(folder) + &key::spell(&package)
        }
        KeyScope::Project { is_manifest } => {
            let has_project = |folder: &Path| {
                folder
                    .read_dir()
                    .into_iter()
                    .flatten()
                    .flatten()
                    .any(|entry| is_manifest(&entry.file_name().to_string_lossy()))
            };
            key::path_scope(root.nearest_folder(path, has_project).unwrap_or_default())
        }
        KeyScope::File => key::path_scope(path),
    }
}

fn is_secondary_path(path: &str) -> bool {
    const WORDS: [&str; 16] = [
        "test",
        "tests",
        "testdata",
        "conftest",
        "spec",
        "specs",
        "fixtures",
        "mocks",
        "generated",
        "gen",
        "pb",
        "pb2",
        "min",
        "vendor",
        "dist",
        "benches",
    ];
    let mut words = path.split(['/', '.', '_', '-']);
    words.any(|word| {
        WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)) || word.ends_with("Tests") || word.ends_with("Test")
    })
}
