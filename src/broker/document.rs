//! A text together with its own outline. No span is ever used without the text that it came from.

use std::path::PathBuf;
use std::sync::Arc;

use super::call::{Need, unavailable};
use super::{Backend, Call, Repo, count};
use crate::index::{IndexedFile, Job};
use crate::lang::Language;
use crate::model::{Declaration, Error, ErrorCode, Outline, Result, Text, guarded, key};
use crate::servers::{Failure, Session, Shown, translate};
use crate::syntax;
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
        let job = Job { path: path.clone(), language: language.clone(), stamp: None, as_of: 0 };
        Self {
            repo: repo.clone(),
            file: Arc::new(IndexedFile::new(&repo.root, &job, outline)),
            text,
            is_external: false,
        }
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

    pub(super) fn project(&self) -> crate::servers::Project<'_> {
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
}

pub(super) fn translated(
    session: &Session<'_>,
    shown: Shown,
    text: &Text,
    language: &Language,
) -> Result<Outline, Failure> {
    let symbols = session.symbols(&[shown])?.concat();
    translate::outline(&symbols, text, &language.definition, session.server_name())
}

impl Call<'_> {
    /// The file as it is now. This never waits for the index.
    pub fn document(&self, repo: &Arc<Repo>, path: &RelativePath) -> Result<Document> {
        let text = repo.root.read(path);
        let language = repo.catalog.language_of(path, || Some(text.as_ref().ok()?.lines().next()?.to_owned()));
        match (language, text) {
            (Some(language), Ok(text)) => self.document_of(repo, path, language, text),
            (Some(_), Err(error)) => Err(error),
            (None, Err(error)) if error.code != ErrorCode::FileTooLarge => Err(error),
            (None, _) => {
                let error = Error::new(
                    ErrorCode::UnsupportedLanguage,
                    format!("{path} is in no language that servers.toml names"),
                );
                Err(Error { suggestions: repo.unread_configuration().into_iter().collect(), ..error })
            }
        }
    }

    /// The same, by its path as a user writes it.
    pub fn locate_document(&self, repo: Option<&str>, written: &str) -> Result<Document> {
        let (repo, path) = self.broker.locate(repo, written)?;
        self.document(&repo, &path)
    }

    /// The same document, with every syntax error known.
    pub fn scrutinised(&self, document: Document) -> Result<Document> {
        let Document { repo, file, text, .. } = &document;
        if !file.outline.is_skimmed {
            return Ok(document);
        }
        let outline = Arc::new(self.outline(repo, &file.path, &file.language, text)?);
        repo.index.remember(&file.path, &outline);
        Ok(Document::new(repo, &file.path, &file.language, text.clone(), outline))
    }

    /// For a text that the workspace holds.
    pub(super) fn document_of(
        &self,
        repo: &Arc<Repo>,
        path: &RelativePath,
        language: &Arc<Language>,
        text: Arc<Text>,
    ) -> Result<Document> {
        let may_reuse = language.has_grammar || self.backend != Backend::Syntax;
        let outline = match repo.index.outline_of(path, &text).filter(|_| may_reuse) {
            Some(outline) => {
                self.count(|effort| &effort.cache_hits);
                outline
            }
            None => {
                let outline = Arc::new(self.outline(repo, path, language, &text)?);
                repo.index.remember(path, &outline);
                outline
            }
        };
        self.credit(&outline);
        Ok(Document::new(repo, path, language, text, outline))
    }

    /// Outlines any text as the content of `path`.
    pub(super) fn outline(&self, repo: &Repo, path: &str, language: &Language, text: &Arc<Text>) -> Result<Outline> {
        self.count(|effort| &effort.files_parsed);
        if let Some(grammar) = language.grammar_for(path, text) {
            return guarded(path, || syntax::outline(text, grammar));
        }
        // It takes reading many headers, which is wasted where no server will answer.
        let may_answer = self.backend != Backend::Syntax && self.broker.pool.could_start(&repo.root, language);
        let macro_context = if may_answer { repo.index.macro_context(path, language, text) } else { 0 };
        if macro_context != 0 && self.broker.options.is_resident {
            self.refresh(repo);
        }
        let outlined = self.ask(repo.project(language, path), Need::Answer, |session| {
            let shown = session.pretend(path, language.id_for(path), text);
            translated(session, shown, text, language)
        });
        let mut outline = outlined.map_err(|failure| unavailable(&failure))?;
        outline.macro_context = macro_context;
        Ok(outline)
    }

    pub(super) fn credit(&self, outline: &Outline) {
        self.answered_by(&outline.origin);
        if outline.origin != Outline::SYNTAX {
            self.note(format!(
                "Spans and contents are only as good as {}'s: this language has no grammar.",
                outline.origin
            ));
        }
    }

    /// Under `lsp`, has the server look at the document too. Under `auto`, starts it for later.
    pub fn involve_server(&self, document: &Document) -> Result<()> {
        if self.backend == Backend::Lsp {
            return self.compare_with_server(document);
        }
        self.warm_up(document.project());
        Ok(())
    }

    /// Matches a server's symbols onto the outline. It may see past a syntax error that the grammar could not.
    pub fn compare_with_server(&self, document: &Document) -> Result<()> {
        let (outline, language) = (document.outline(), &document.file.language);
        if !self.may_use_extras() || !language.has_grammar {
            return Ok(());
        }
        let asked = self.ask(document.project(), Need::GLANCE, |session| {
            let shown = document.show(session);
            Ok((session.server_name().to_owned(), session.symbols(&[shown])?.concat()))
        });
        let (server, symbols) = match asked {
            Ok(answer) => answer,
            Err(failure) => return self.fall_back(&failure, false),
        };
        let lost = translate::unmatched(&symbols, outline, &language.definition)
            .filter(|symbol| outline.has_problem_in(symbol.span));
        let lost: Vec<String> = lost
            .take(10)
            .map(|symbol| format!("{} (line {})", symbol.name, document.text.line_of(symbol.span.start()) + 1))
            .collect();
        if !lost.is_empty() {
            self.gap(format!("{server} also sees {} in {}.", lost.join(", "), document.file.path));
        }
        Ok(())
    }
}
