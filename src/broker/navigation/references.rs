//! The uses of a symbol: those that a server finds, and then the uses of its name that it ties to nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::super::call::Need;
use super::super::{Backend, Call, Document, Part, Repo, Scope, TextPlace};
use super::{Reference, ReferenceQuery};
use crate::broker::coverage::Weight;
use crate::lang::Language;
use crate::model::{Declaration, FileFacts, Outline, Result, Span, Text, word_at};
use crate::servers::{Location, Lookup};
use crate::workspace::{Hidden, RelativePath};

const MAX_PARTS_ASKED: usize = 8;

impl Call<'_> {
    pub(in crate::broker) fn references(&self, mut query: ReferenceQuery<'_>) -> Result<Vec<Reference>> {
        let home = &query.parts[0].document;
        let (mut found, mut has_server) = (Vec::new(), self.backend != Backend::Syntax);
        for Part { document, index } in query.parts.iter().filter(|_| query.is_present).take(MAX_PARTS_ASKED) {
            let name = document.outline().get(*index).short_name_offset();
            let answer = self.look_up(Lookup::References, document, &[name], Need::Answer)?;
            has_server = answer.is_some();
            let Some(answer) = answer else { break };
            found.extend(self.verified(&query, &answer.concat()));
        }
        let scope = |repo: &Arc<Repo>| Scope::shared_with(repo, &home.file.language);
        self.add_heirs(&scope(&home.repo), &mut query)?;
        let mut namesakes = Vec::new();
        for repo in self.broker.repos() {
            namesakes.extend(self.uses_by_name(&scope(&repo), &query)?);
        }
        let known: BTreeSet<_> = found.iter().map(|reference| reference.place.identity()).collect();
        namesakes.retain(|place| !known.contains(&place.identity()));
        if has_server {
            found.extend(self.sift(&scope(&home.repo), &query, namesakes)?);
        } else {
            found.extend(namesakes.into_iter().map(|place| Reference { place, exact: false }));
        }
        // No server can be exact about what is gone.
        found.retain(|reference| reference.exact || self.backend != Backend::Lsp || !(has_server && query.is_present));
        Ok(found)
    }

    /// A class with no constructor of its own is constructed by its base's.
    fn add_heirs(&self, scope: &Scope, query: &mut ReferenceQuery<'_>) -> Result<()> {
        let inherits = query.definition().members.inherits_constructors;
        let Some(base) = query.constructed.clone().filter(|_| inherits) else { return Ok(()) };
        let members = query.definition().members;
        let has_no_constructor = |heir: Declaration<'_>| !heir.children().any(|member| members.is_constructor(member));
        for heir in self.subtypes(scope, base.declaration().name(), &has_no_constructor)? {
            query.spellings.insert(heir.declaration().name().to_owned());
            query.keys.insert(scope.repo.key_of(&heir.file, heir.declaration()));
        }
        Ok(())
    }

    /// A server's index can lag, so each location must hold the name, or another word in a file that has the name.
    fn verified(&self, query: &ReferenceQuery<'_>, locations: &[Location]) -> Vec<Reference> {
        let (home, mut by_file) = (&query.parts[0].document, BTreeMap::<_, Vec<&Location>>::new());
        locations.iter().for_each(|location| by_file.entry(&location.path).or_default().push(location));
        let mut found = Vec::new();
        for (path, locations) in by_file {
            let Some((repo, path)) = self.in_workspace(home, path) else { continue };
            let Some(text) = self.read_for_search(&repo, &path) else { continue };
            let document = self.enclosing_document(&repo, &path, &text);
            let Some(facts) = self.facts_for_search(&home.file.language, &path, &text, document.as_ref()) else {
                continue;
            };
            let words = query.words_in(&text, &facts);
            let used = |span: Span| {
                let spelled = words
                    .get(words.partition_point(|word| word.start() < span.start()))
                    .copied()
                    .filter(|word| span.contains(*word));
                let is_other_word = !words.is_empty() && word_at(text.as_str(), span.start()) == Some(span);
                let declared =
                    |word: Span| facts.outline.named_at(word.start()).filter(|_| facts.use_at(word).is_none());
                let word = spelled.or(is_other_word.then_some(span));
                let word = word.filter(|word| query.admits(&text, &facts, *word) && declared(*word).is_none());
                word.or(Some(span).filter(|_| {
                    query.is_used_implicitly() && !declared(span).is_some_and(|one| one.kind.is_callable())
                }))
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
    fn uses_by_name(&self, scope: &Scope, query: &ReferenceQuery<'_>) -> Result<Vec<TextPlace>> {
        let (repo, own) = (&scope.repo, &query.parts[0]);
        self.refresh(repo);
        self.answered_by(Outline::SYNTAX);
        let is_local = own.declaration().is_local();
        let outermost = own.declaration().ancestors().last().filter(|_| is_local && query.is_present);
        let paths = repo
            .index
            .paths(|path| !is_local || (*path == *own.document.file.path && Arc::ptr_eq(repo, &own.document.repo)));
        let (is_ascii, misread) = (query.spellings.iter().all(|name| name.is_ascii()), Mutex::new(Vec::new()));
        let in_file = |path: &RelativePath| {
            let language = repo.index.language_of(path).filter(|language| scope.filter.admits_language(language))?;
            let text = self.has_time_to_search().then(|| self.read_for_search(repo, path))??;
            if !query.may_be_in(&text) {
                misread.lock().extend((text.is_guessed() && !is_ascii).then(|| path.clone()));
                return None;
            }
            let facts = self.facts_for_search(language, path, &text, None)?;
            let mut words = query.words_in(&text, &facts);
            let is_in_scope = |word: &Span| outermost.is_none_or(|owner| owner.span.contains(*word));
            words.retain(|word| is_in_scope(word) && facts.mentions(*word) && query.admits(&text, &facts, *word));
            // Waiting for a server would tie up a thread that other calls parse with.
            let document =
                language.has_grammar.then(|| Document::new(repo, path, language, text.clone(), facts.outline.clone()));
            (!words.is_empty()).then(|| (path.clone(), text, words, document))
        };
        let mut places = Vec::new();
        for (path, text, words, parsed) in paths.par_iter().filter_map(in_file).collect::<Vec<_>>() {
            self.check_cancelled()?;
            let served = parsed.is_none().then(|| self.enclosing_document(repo, &path, &text)).flatten();
            let is_declared =
                |word: &Span| served.as_ref().is_some_and(|served| served.outline().named_at(word.start()).is_some());
            let (uses, document) = (words.into_iter().filter(|word| !is_declared(word)), parsed.or(served.clone()));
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

    /// `None` for a file whose uses cannot be read, which is a gap. `language` is for a file with no `document`.
    fn facts_for_search(
        &self,
        language: &Language,
        path: &str,
        text: &Text,
        document: Option<&Document>,
    ) -> Option<Arc<FileFacts>> {
        let facts =
            document.map_or_else(|| self.facts_of_text(language, path, text, None), |document| self.facts_of(document));
        facts.map_err(|error| self.skipped(Weight::Gap, path, &error.message)).ok()
    }
}
