//! Where a name is defined.

use std::path::Path;
use std::sync::Arc;

use super::super::call::{Need, brief};
use super::super::{Backend, Call, Document, Part, Repo, TextPlace};
use crate::model::{Kind, Outline, Result, Span, Text, is_word_character, occurrences, word_at};
use crate::servers::{FailureKind, Location, Lookup, translate};
use crate::workspace::RelativePath;

const MAX_GUESSES: usize = 20;

#[derive(Clone)]
pub struct Definition {
    pub document: Document,
    /// Its place in the document's outline, if it is a declaration.
    pub index: Option<usize>,
    pub key: String,
    pub name: String,
    pub kind: Kind,
    pub span: Span,
    pub name_span: Span,
    /// A local variable, a parameter or an import.
    pub is_local: bool,
    pub exact: bool,
}

impl Definition {
    pub(super) fn declared(part: &Part, exact: bool) -> Self {
        let declaration = part.declaration();
        Self {
            document: part.document.clone(),
            index: Some(part.index),
            key: part.key(),
            name: declaration.name().to_owned(),
            kind: declaration.kind,
            span: declaration.span,
            name_span: declaration.name_span,
            is_local: false,
            exact,
        }
    }

    pub(super) fn local(document: &Document, word: Span, exact: bool) -> Self {
        Self {
            document: document.clone(),
            index: None,
            key: format!("local {}", word.start()),
            name: document.text.slice(word).to_owned(),
            kind: Kind::Variable,
            span: word,
            name_span: word,
            is_local: true,
            exact,
        }
    }

    fn whole_file(document: &Document) -> Self {
        let name = document.file.path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let span = Span::new(0, document.text.len());
        Self {
            key: document.key_with(""),
            name,
            kind: Kind::Module,
            span,
            is_local: false,
            ..Self::local(document, Span::at(0), true)
        }
    }

    pub fn part(&self) -> Option<Part> {
        self.index.map(|index| Part { document: self.document.clone(), index })
    }
}

impl Call<'_> {
    pub fn definitions(&self, document: &Document, word: Span) -> Result<Vec<Definition>> {
        let answer = self.look_up(Lookup::Definition, document, &[word.start()], Need::Answer)?;
        let mut found = self.targets(document, &answer.unwrap_or_default().concat());
        // An import that leads nowhere resolves to itself.
        let is_dead_end = |target: &mut Definition| self.is_import(target);
        let dead_ends: Vec<Definition> =
            found.extract_if(.., is_dead_end).map(|import| Definition { exact: false, ..import }).collect();
        // Some servers answer nothing for a name that is itself the definition.
        if let Some(own) = document.outline().named_at(word.start()).filter(|_| found.is_empty()) {
            found.push(Definition::declared(&document.part(own), false));
        }
        if found.is_empty() && self.backend != Backend::Lsp {
            found =
                self.guesses(document, &*self.facts_of(document)?, word)?.into_iter().map(|(_, guess)| guess).collect();
            if found.len() > MAX_GUESSES {
                self.gap(format!(
                    "These are the likeliest {MAX_GUESSES} of {} namesakes; search_symbol lists them all.",
                    found.len()
                ));
                found.truncate(MAX_GUESSES);
            }
        }
        Ok(if found.is_empty() { dead_ends } else { found })
    }

    pub(super) fn is_import(&self, target: &Definition) -> bool {
        target.is_local && self.facts_of(&target.document).is_ok_and(|facts| facts.is_in_import(target.span.start()))
    }

    /// The one thing that the name at `word` most likely means.
    pub fn meaning(&self, document: &Document, word: Span) -> Result<Option<Definition>> {
        match document.outline().named_at(word.start()) {
            Some(own) => Ok(Some(Definition::declared(&document.part(own), false))),
            None => Ok(self.definitions(document, word)?.into_iter().next()),
        }
    }

    /// For a question that is not worth waiting for a server to start.
    pub fn without_waiting(&self, document: &Document) -> Self {
        self.warm_up(document.project());
        let would_wait = self.backend == Backend::Auto && !self.broker.pool.is_ready(document.project());
        self.aside(if would_wait { Backend::Syntax } else { self.backend })
    }

    /// The other places that name a local variable, a parameter or an attribute such as `self.a`.
    pub fn uses_of_local(&self, local: &Definition) -> Result<Vec<TextPlace>> {
        let (document, text) = (&local.document, &local.document.text);
        let mut places: Vec<TextPlace> =
            match self.look_up(Lookup::References, document, &[local.span.start()], Need::Answer)? {
                Some(answer) => {
                    let place = |found: &Location| {
                        self.document_at(document, found)
                            .ok()
                            .and_then(|home| Some(TextPlace::in_document(&home, self.span_of(found, &home.text)?)))
                    };
                    answer.concat().iter().filter_map(place).collect()
                }
                None => {
                    let facts = self.facts_of(document)?;
                    let binding = |word: Span| facts.binding_of(text, word).map(|binding| binding.name);
                    let own = binding(local.span);
                    let uses = occurrences(text.as_str(), &local.name)
                        .filter(|word| facts.mentions(*word) && own.is_some() && binding(*word) == own);
                    uses.map(|word| TextPlace::in_document(document, word)).collect()
                }
            };
        places.retain(|place| place.path != document.file.path || place.span != local.span);
        Ok(places)
    }

    /// The server's locations for each offset; `None` where syntax has to answer instead.
    pub(super) fn look_up(
        &self,
        lookup: Lookup,
        document: &Document,
        offsets: &[usize],
        need: Need,
    ) -> Result<Option<Vec<Vec<Location>>>> {
        if self.backend == Backend::Syntax {
            self.answered_by(Outline::SYNTAX);
            return Ok(None);
        }
        self.refresh(&document.repo);
        let answer = self.ask(document.project(), need, |session| {
            let shown = document.show(session);
            Ok((session.look_up(lookup, &shown, offsets)?, session.trouble()))
        });
        match answer {
            Ok((locations, trouble)) => {
                let note = trouble.map(|trouble| format!("{}.", brief(&trouble).trim_end_matches('.')));
                // A definition that was found is the whole answer, whatever else failed to load.
                let is_whole = matches!(lookup, Lookup::Definition) && !locations.iter().any(Vec::is_empty);
                note.into_iter().for_each(|note| if is_whole { self.note(note) } else { self.gap(note) });
                return Ok(Some(locations));
            }
            Err(failure) if failure.kind == FailureKind::Unsupported => {
                self.note(format!("Answered from syntax: {failure}."))
            }
            Err(failure) => self.fall_back(&failure, true)?,
        }
        Ok(None)
    }

    /// What a server's locations mean, in our terms.
    pub(super) fn targets(&self, from: &Document, locations: &[Location]) -> Vec<Definition> {
        let mut found: Vec<Definition> = Vec::new();
        for location in locations {
            match self.document_at(from, location).and_then(|document| self.target(&document, location)) {
                Ok(target) if found.iter().any(|known| (&known.key, known.span) == (&target.key, target.span)) => {}
                Ok(target) => found.push(target),
                Err(error) => self.gap(format!("A server named a place that cannot be read: {error}.")),
            }
        }
        found
            .iter()
            .filter(|target| target.document.is_external)
            .for_each(|target| self.broker.externals.remember(target));
        found
    }

    /// What git ignores, such as `node_modules`, is as external as what lies outside the roots.
    pub(super) fn in_workspace(&self, from: &Document, path: &Path) -> Option<(Arc<Repo>, RelativePath)> {
        let repos = std::iter::once(from.repo.clone()).chain(self.broker.repos());
        let mut inside = repos.filter_map(|repo| repo.root.relative(path).map(|path| (repo, path)));
        inside.find(|(repo, path)| *path == from.file.path || repo.index.has(path))
    }

    pub(super) fn document_at(&self, from: &Document, location: &Location) -> Result<Document> {
        match self.in_workspace(from, &location.path) {
            Some((repo, path)) => self.document(&repo, &path),
            None => self.external_document(&from.repo, &from.file.language, &from.file.path, &location.path),
        }
    }

    /// A place that the text does not have is a gap.
    pub(super) fn span_of(&self, location: &Location, text: &Text) -> Option<Span> {
        location
            .span(text)
            .map_err(|error| self.gap(format!("A server named a place that cannot be read: {error}.")))
            .ok()?
    }

    pub(super) fn target(&self, document: &Document, location: &Location) -> Result<Definition> {
        Ok(self.declared_at(document, location.span(&document.text)?.unwrap_or_default()))
    }

    fn declared_at(&self, document: &Document, span: Span) -> Definition {
        let (outline, source) = (document.outline(), document.text.as_str());
        let declared = |declaration| Definition::declared(&document.part(declaration), true);
        if span.start() == 0
            && (span.is_empty() || span.end() >= source.trim_end().len())
            && outline.named_at(0).is_none_or(|_| span.is_empty())
        {
            return Definition::whole_file(document);
        }
        // Of `self.a`, it is `a` that is defined.
        let is_path = span.of(source).chars().all(|character| is_word_character(character) || character == '.');
        let word = word_at(source, if is_path { span.end() } else { span.start() }).unwrap_or(span);
        // A link may select a whole declaration, or a name without its escape.
        let by_span = || {
            outline
                .around(span.start())
                .filter(|one| !one.is_anonymous())
                .find(|one| span != word && span.contains(one.name_span))
        };
        if let Some(declaration) = outline.named_at(span.start()).or_else(by_span) {
            return declared(declaration);
        }
        if let Some(block) =
            outline.around(span.start()).next().filter(|one| one.kind == Kind::Impl && one.header.holds(span.start()))
        {
            return declared(block);
        }
        if source[..word.start()].ends_with("package ") && outline.package == word.of(source) {
            return Definition { name: outline.package.clone(), name_span: word, ..Definition::whole_file(document) };
        }
        if document.is_external {
            return Definition::declared(&super::external::line_as_declaration(document, word), true);
        }
        let name = word.of(source);
        if outline.invocations.iter().any(|invocation| invocation.holds(span.start())) {
            let made = self.made_by_macros(document, name);
            let definition = &document.file.language.definition;
            let is_it =
                |made: &&Document| translate::counterpart(made.outline(), name, Some(word), definition).is_some();
            if let Some(made) = made.iter().find(is_it) {
                return Definition::declared(&made.part(made.outline().get(0)), true);
            }
        }
        Definition::local(document, word, true)
    }
}
