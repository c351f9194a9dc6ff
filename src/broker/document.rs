//! A text together with its own outline. No span is ever used without the text that it came from.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Repo, count};
use crate::edits::Layout;
use crate::index::IndexedFile;
use crate::lang::Language;
use crate::lang::review::Signature;
use crate::model::{Declaration, Error, Outline, Result, Span, Text, key};
use crate::servers::{Project, Session, Shown};
use crate::workspace::RelativePath;

#[derive(Clone)]
pub struct Document {
    pub repo: Arc<Repo>,
    pub file: Arc<IndexedFile>,
    pub text: Arc<Text>,
    /// A library's file that a server named. Its path is absolute.
    pub is_external: bool,
}

/// One declaration in a document.
#[derive(Clone)]
pub struct Part {
    pub document: Document,
    pub index: usize,
}

/// All that one key stands for, ordered by path and position. It has at least one part.
pub struct Symbol {
    pub key: String,
    pub parts: Vec<Part>,
}

impl Document {
    pub(super) fn new(
        repo: &Arc<Repo>,
        path: &RelativePath,
        language: &Arc<Language>,
        text: Arc<Text>,
        outline: Arc<Outline>,
    ) -> Self {
        Self {
            repo: repo.clone(),
            file: Arc::new(IndexedFile::new(&repo.root, path, language, outline)),
            text,
            is_external: false,
        }
    }

    pub(super) fn layout(&self) -> Layout<'_> {
        let (path, text, language) = (&*self.file.path, &self.text, &self.file.language);
        let grammar = language.grammar_for(path, text);
        Layout { path, text, outline: &self.file.outline, language: &language.definition, grammar }
    }

    /// The same text, seen as declaring something else.
    pub(super) fn with_outline(&self, outline: Outline) -> Self {
        let other = Self::new(&self.repo, &self.file.path, &self.file.language, self.text.clone(), Arc::new(outline));
        Self { is_external: self.is_external, ..other }
    }

    pub fn outline(&self) -> &Outline {
        &self.file.outline
    }

    pub fn absolute_path(&self) -> PathBuf {
        if self.is_external { PathBuf::from(&*self.file.path) } else { self.repo.root.absolute(&self.file.path) }
    }

    /// Absolute, unless it is in `home`.
    pub fn path_from(&self, home: &Repo) -> String {
        self.repo.path_from(home, &self.file.path)
    }

    /// Refuses a `line` argument, from 1, that lies past the end.
    pub fn check_line(&self, line: usize) -> Result<()> {
        let lines = self.text.line_count();
        if line > lines {
            return Err(Error::invalid("line", format!("{} has only {}", self.file.path, count(lines, "line"))));
        }
        Ok(())
    }

    pub(super) fn key_with(&self, descriptors: &str) -> String {
        match self.is_external {
            true => key::external(&self.file.path.replace('\\', "/"), descriptors),
            false => key::in_root(&self.repo.root.slug, &self.file.scope, descriptors),
        }
    }

    pub fn key_of(&self, declaration: Declaration<'_>) -> String {
        self.key_with(&declaration.descriptors())
    }

    pub fn part(&self, declaration: Declaration<'_>) -> Part {
        Part { document: self.clone(), index: declaration.index }
    }

    /// The declarations with this name whose key is `key`.
    pub(super) fn parts_of(&self, key: &str, name: &str) -> Vec<Part> {
        // A name is escaped in a key only by doubling its backticks.
        let may_be = |one: &Declaration<'_>| name.contains('`') || one.own_descriptors().contains(name);
        let fitting =
            self.outline().iter().filter(|one| !one.is_anonymous() && may_be(one) && self.key_of(*one) == key);
        fitting.map(|declaration| self.part(declaration)).collect()
    }

    pub(super) fn show(&self, session: &mut Session<'_>) -> Shown {
        session.show(&self.absolute_path(), self.file.language.id_for(&self.file.path), &self.text)
    }

    pub fn project(&self) -> Project<'_> {
        self.repo.project(&self.file.language, &self.file.path)
    }
}

impl Part {
    pub fn declaration(&self) -> Declaration<'_> {
        self.document.outline().get(self.index)
    }

    pub fn key(&self) -> String {
        self.document.key_of(self.declaration())
    }

    pub fn source(&self) -> &str {
        self.document.text.slice(self.declaration().span)
    }

    pub fn signature(&self) -> Signature<'_> {
        self.document.file.language.definition.signature(self.declaration(), &self.document.text)
    }

    /// It changes with the source, and with nothing around that.
    pub fn source_hash(&self) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(self.source().as_bytes()))
    }

    /// `line` is from 1.
    pub fn has_on_line(&self, span: Span, line: usize) -> bool {
        (self.document.text.line_of(span.start())..=self.document.text.line_of(span.end())).contains(&(line - 1))
    }
}
