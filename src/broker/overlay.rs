//! Files that stand in place of a root's own: those that an edit would leave, or those of another revision.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::parallel::in_parallel;
use super::{Document, Repo};
use crate::index::{FileFilter, IndexedFile, ListedFile, WordHash};
use crate::model::{Error, Text, guarded};
use crate::syntax;
use crate::workspace::{RelativePath, is_under};

/// With more, a summary of each one's words is worth making.
const FEW_FILES: usize = 32;

#[derive(Clone)]
pub enum Content {
    Text(Arc<Text>),
    /// For a file in no language, which is seldom read.
    Blob(String),
    Unreadable(Error),
}

pub struct LaidFile {
    pub listed: Arc<ListedFile>,
    pub content: Content,
    outlined: OnceLock<Option<Arc<IndexedFile>>>,
}

impl LaidFile {
    pub fn new(repo: &Repo, path: &RelativePath, content: Content) -> Self {
        let language = match &content {
            Content::Text(text) => repo.catalog.language_of_text(path, text),
            _ => repo.catalog.language_of(path, || None),
        };
        Self { listed: ListedFile::new(path.clone(), language.cloned(), None), content, outlined: OnceLock::new() }
    }

    pub fn of(Document { file, text, .. }: &Document) -> Self {
        let listed = ListedFile::new(file.path.clone(), Some(file.language.clone()), None);
        Self { listed, content: Content::Text(text.clone()), outlined: Some(file.clone()).into() }
    }

    pub fn text(&self) -> Option<&Arc<Text>> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    /// `None` if it has no grammar, unless it came with its outline.
    pub fn outlined(&self, repo: &Repo) -> Option<&Arc<IndexedFile>> {
        let outline = || {
            let (path, language, text) = (&self.listed.path, self.listed.language.as_ref()?, self.text()?);
            let grammar = language.grammar_for(path, text)?;
            let parse = || guarded(path, || Arc::new(syntax::outline(text, grammar))).ok();
            let outline = repo.index.outline_of(path, language, text).or_else(parse)?;
            Some(Arc::new(IndexedFile::new(&repo.root, path, language, outline)))
        };
        self.outlined.get_or_init(outline).as_ref()
    }
}

#[derive(Clone, Default)]
pub struct Overlay {
    /// `None` for a file that is not there.
    files: BTreeMap<RelativePath, Option<Arc<LaidFile>>>,
}

impl Overlay {
    pub fn lay(&mut self, file: LaidFile) {
        self.files.insert(file.listed.path.clone(), Some(Arc::new(file)));
    }

    pub fn remove(&mut self, path: &RelativePath) {
        self.files.insert(path.clone(), None);
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Whether what the root has at this path does not count.
    pub fn covers(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// Whether it covers any path in this folder.
    pub fn touches(&self, folder: &str) -> bool {
        self.files.keys().any(|path| is_under(path, folder))
    }

    pub fn get(&self, path: &str) -> Option<&LaidFile> {
        self.files.get(path)?.as_deref()
    }

    pub fn files(&self) -> impl Iterator<Item = &LaidFile> {
        self.files.values().flatten().map(Arc::as_ref)
    }

    /// The root's own `paths` that are `wanted`, as they are with this over them. In order.
    pub fn amend(&self, mut paths: Vec<RelativePath>, wanted: impl Fn(&str) -> bool) -> Vec<RelativePath> {
        if !self.is_empty() {
            paths.retain(|path| !self.covers(path));
            paths.extend(self.files().map(|file| &file.listed.path).filter(|path| wanted(path)).cloned());
            paths.sort();
        }
        paths
    }

    /// Those that are not known to lack the `word`.
    pub fn candidates(&self, word: Option<WordHash>) -> impl Iterator<Item = &LaidFile> {
        let word = word.filter(|_| self.files.len() > FEW_FILES);
        self.files()
            .filter(move |file| word.zip(file.text()).is_none_or(|(word, text)| file.listed.may_hold(word, text)))
    }

    /// The outlines of those among the candidates for `word` whose text is `wanted`.
    pub fn outlines(
        &self,
        repo: &Repo,
        filter: &FileFilter,
        word: Option<WordHash>,
        wanted: impl Fn(&Text) -> bool,
    ) -> Vec<Arc<IndexedFile>> {
        let is_admitted = |file: &&LaidFile| {
            file.listed.language.as_ref().is_some_and(|language| filter.admits(&file.listed.path, language))
                && file.text().is_some_and(|text| wanted(text))
        };
        let files: Vec<&LaidFile> = self.candidates(word).filter(is_admitted).collect();
        let unread: Vec<&&LaidFile> = files.iter().filter(|file| file.outlined.get().is_none()).collect();
        in_parallel(unread, |file| file.outlined(repo));
        files.into_iter().filter_map(|file| file.outlined(repo).cloned()).collect()
    }
}
