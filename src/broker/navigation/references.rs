//! The uses of a symbol: those that a server finds, and then the uses of its name that it ties to nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::super::call::Need;
use super::super::{Backend, Call, Document, Part, Repo, Scope, TextPlace};
use super::dialect::{Dialect, tokens_of};
use super::{Reference, Sought};
use crate::lang::Language;
use crate::model::{Declaration, Kind, Outline, Result, Span, Text, Token, TokenKind, word_at};
use crate::servers::{Location, Lookup};
use crate::workspace::{Hidden, RelativePath};

const MAX_PARTS_ASKED: usize = 8;

impl Call<'_> {
    pub(in crate::broker) fn references(&self, mut sought: Sought<'_>) -> Result<Vec<Reference>> {
        let home = &sought.parts[0].document;
        let (mut found, mut has_server) = (Vec::new(), self.backend != Backend::Syntax);
        for Part { document, index } in sought.parts.iter().filter(|_| sought.is_present).take(MAX_PARTS_ASKED) {
            let name = document.outline().get(*index).short_name_offset();
            let answer = self.look_up(Lookup::References, document, &[name], Need::Answer)?;
            has_server = answer.is_some();
            let Some(answer) = answer else { break };
            found.extend(self.verified(&sought, &answer.concat()));
        }
        let scope = |repo: &Arc<Repo>| Scope::shared_with(repo, &home.file.language);
        self.add_heirs(&scope(&home.repo), &mut sought)?;
        let mut namesakes = Vec::new();
        for repo in self.broker.repos() {
            namesakes.extend(self.uses_by_name(&scope(&repo), &sought)?);
        }
        let known: BTreeSet<_> = found.iter().map(|reference| reference.place.identity()).collect();
        namesakes.retain(|place| !known.contains(&place.identity()));
        if has_server {
            found.extend(self.sift(&scope(&home.repo), &sought, namesakes)?);
        } else {
            found.extend(namesakes.into_iter().map(|place| Reference { place, exact: false }));
        }
        // No server can be exact about what is gone.
        found.retain(|reference| reference.exact || self.backend != Backend::Lsp || !(has_server && sought.is_present));
        Ok(found)
    }

    /// A class with no constructor of its own is constructed by its base's.
    fn add_heirs(&self, scope: &Scope, sought: &mut Sought<'_>) -> Result<()> {
        let inherits = sought.members().inherits_constructors;
        let Some(base) = sought.constructed.clone().filter(|_| inherits) else { return Ok(()) };
        let members = *sought.members();
        let has_no_constructor = |heir: Declaration<'_>| !heir.children().any(|member| members.is_constructor(member));
        for heir in self.subtypes(scope, base.declaration().name(), &has_no_constructor)? {
            sought.spellings.insert(heir.declaration().name().to_owned());
            sought.keys.insert(scope.repo.key_of(&heir.file, heir.declaration()));
        }
        Ok(())
    }

    /// A server's index can lag, so each location must hold the name, or another word in a file that has the name.
    fn verified(&self, sought: &Sought<'_>, locations: &[Location]) -> Vec<Reference> {
        let (home, mut by_file) = (&sought.parts[0].document, BTreeMap::<_, Vec<&Location>>::new());
        locations.iter().for_each(|location| by_file.entry(&location.path).or_default().push(location));
        let mut found = Vec::new();
        for (path, locations) in by_file {
            let Some((repo, path)) = self.in_workspace(home, path) else { continue };
            let Some(text) = self.read_for_search(&repo, &path) else { continue };
            let (document, words) = (self.enclosing_document(&repo, &path, &text), sought.words_in(&text));
            let used = |span: Span| {
                let spelled = words
                    .get(words.partition_point(|word| word.start() < span.start()))
                    .copied()
                    .filter(|word| span.contains(*word));
                let is_other_word = !words.is_empty() && word_at(text.as_str(), span.start()) == Some(span);
                let word = spelled.or(is_other_word.then_some(span)).filter(|word| sought.admits(&text, *word));
                let word =
                    word.filter(|word| !document.as_ref().is_some_and(|document| is_declaration(document, *word)));
                let declares_it = || {
                    document
                        .as_ref()
                        .and_then(|document| document.outline().named_at(span.start()))
                        .is_some_and(|one| one.kind.is_callable())
                };
                word.or(Some(span).filter(|_| sought.is_used_implicitly() && !declares_it()))
            };
            for span in locations.iter().filter_map(|location| used(self.span_of(location, &text)?)) {
                let place = TextPlace {
                    repo: repo.clone(),
                    path: path.clone(),
                    text: text.clone(),
                    span,
                    document: document.clone(),
                };
                found.push(Reference { place, exact: true });
            }
        }
        found
    }

    /// Each place in code, not in a comment or a string, that spells the name without declaring it. By path.
    fn uses_by_name(&self, scope: &Scope, sought: &Sought<'_>) -> Result<Vec<TextPlace>> {
        let (repo, own) = (&scope.repo, &sought.parts[0]);
        self.refresh(repo);
        self.answered_by(Outline::SYNTAX);
        let is_local = own.declaration().is_local();
        let outermost = own.declaration().ancestors().last().filter(|_| is_local && sought.is_present);
        let paths = repo
            .index
            .paths(|path| !is_local || (*path == *own.document.file.path && Arc::ptr_eq(repo, &own.document.repo)));
        let (is_ascii, misread) = (sought.spellings.iter().all(|name| name.is_ascii()), Mutex::new(Vec::new()));
        let in_file = |path: &RelativePath| {
            let language = repo.index.language_of(path).filter(|language| scope.filter.admits_language(language))?;
            let text = self.has_time_to_search().then(|| self.read_for_search(repo, path))??;
            let mut words = sought.words_in(&text);
            if words.is_empty() && text.is_guessed() && !is_ascii {
                misread.lock().push(path.clone());
            }
            words
                .retain(|word| outermost.is_none_or(|owner| owner.span.contains(*word)) && sought.admits(&text, *word));
            let trivia = if words.is_empty() { Vec::new() } else { tokens_of(language, path, &text) };
            words.retain(|word| is_code(&text, &trivia, *word, language));
            // Waiting for a server would tie up a thread that other calls parse with.
            let document =
                (language.has_grammar && !words.is_empty()).then(|| self.enclosing_document(repo, path, &text));
            (!words.is_empty()).then(|| (path.clone(), text, words, document))
        };
        let mut places = Vec::new();
        for (path, text, words, document) in paths.par_iter().filter_map(in_file).collect::<Vec<_>>() {
            self.check_cancelled()?;
            let document = document.unwrap_or_else(|| self.enclosing_document(repo, &path, &text));
            let uses = words
                .into_iter()
                .filter(|word| !document.as_ref().is_some_and(|document| is_declaration(document, *word)));
            places.extend(uses.map(|span| TextPlace {
                repo: repo.clone(),
                path: path.clone(),
                text: text.clone(),
                span,
                document: document.clone(),
            }));
        }
        self.check_cancelled()?;
        self.note_skipped(scope, Hidden::Code);
        self.note_misread(misread.lock().iter().map(|path| &**path));
        Ok(places)
    }
}

fn is_code(text: &Text, trivia: &[Token], word: Span, language: &Language) -> bool {
    let around = trivia
        .get(trivia.partition_point(|token| token.span.end() <= word.start()))
        .filter(|token| token.span.holds(word.start()));
    let is_format_argument = Dialect::of(language) == Dialect::Rust
        && text.as_str()[..word.start()].ends_with('{')
        && text.as_str()[word.end()..].starts_with(['}', ':']);
    around.is_none_or(|token| {
        token.kind != TokenKind::Comment && (token.kind != TokenKind::Literal || is_format_argument)
    })
}

/// A Go field that embeds a type both declares its name and uses it.
fn is_declaration(document: &Document, word: Span) -> bool {
    let is_go = Dialect::of(&document.file.language) == Dialect::Go;
    let embeds = |field: Declaration<'_>| {
        is_go && field.kind == Kind::Field && field.name_span.end() == field.span.end() && field.statement == field.span
    };
    document.outline().named_at(word.start()).is_some_and(|declaration| !embeds(declaration))
}
