//! The uses of a symbol: those that a server finds, and then the uses of its name that it ties to nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::super::{Backend, Document, Part, Repo, Scope, TextPlace};
use super::hierarchy::subtypes_of;
use super::locations::{in_workspace, look_up, span_of};
use super::sifting::sift;
use super::{Reference, ReferenceQuery};
use crate::broker::backends::Need;
use crate::broker::doubts::{has_time_to_search, note_misread, note_skipped};
use crate::broker::facts::{facts_of, facts_of_text};
use crate::broker::text_search::{enclosing_document, read_for_search};
use crate::broker::{Backends, Snapshot};
use crate::lang::Language;
use crate::model::{Declaration, FileFacts, Outline, Result, Span, Text, guarded, word_at};
use crate::servers::{Location, Lookup};
use crate::workspace::{Hidden, RelativePath};

const MAX_PARTS_ASKED: usize = 8;

pub fn references_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    mut query: ReferenceQuery<'_>,
) -> Result<Vec<Reference>> {
    let home = &query.parts[0].document;
    let (mut found, mut has_server) = (Vec::new(), backends.choice != Backend::Syntax);
    for Part { document, index } in query.parts.iter().filter(|_| query.is_present).take(MAX_PARTS_ASKED) {
        let name = document.outline().get(*index).short_name_offset();
        let answer = look_up(snapshot, backends, Lookup::References, document, &[name], Need::Answer)?;
        has_server = answer.is_some();
        let Some(answer) = answer else { break };
        found.extend(verified_locations(snapshot, backends, &query, &answer.concat()));
    }
    let scope = |repo: &Arc<Repo>| Scope::shared_with(repo, &home.file.language);
    add_heirs(snapshot, backends, &scope(&home.repo), &mut query)?;
    let mut namesakes = Vec::new();
    for repo in backends.broker.repos() {
        namesakes.extend(uses_by_name(snapshot, backends, &scope(&repo), &query)?);
    }
    let known: BTreeSet<_> = found.iter().map(|reference| reference.place.identity()).collect();
    namesakes.retain(|place| !known.contains(&place.identity()));
    if has_server {
        found.extend(sift(snapshot, backends, &scope(&home.repo), &query, namesakes)?);
    } else {
        found.extend(namesakes.into_iter().map(|place| Reference { place, exact: false }));
    }
    // No server can be exact about what is gone.
    found.retain(|reference| reference.exact || backends.choice != Backend::Lsp || !(has_server && query.is_present));
    Ok(found)
}

/// A class with no constructor of its own is constructed by its base's.
fn add_heirs(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope: &Scope,
    query: &mut ReferenceQuery<'_>,
) -> Result<()> {
    let inherits = query.definition().members.inherits_constructors;
    let Some(base) = query.constructed.clone().filter(|_| inherits) else { return Ok(()) };
    let members = query.definition().members;
    let has_no_constructor = |heir: Declaration<'_>| !heir.children().any(|member| members.is_constructor(member));
    for heir in subtypes_of(snapshot, backends, scope, base.declaration().name(), &has_no_constructor)? {
        query.spellings.insert(heir.declaration().name().to_owned());
        query.keys.insert(scope.repo.key_of(&heir.file, heir.declaration()));
    }
    Ok(())
}

/// A server's index can lag, so each location must hold the name, or another word in a file that has the name.
fn verified_locations(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    query: &ReferenceQuery<'_>,
    locations: &[Location],
) -> Vec<Reference> {
    let (home, mut by_file) = (&query.parts[0].document, BTreeMap::<_, Vec<&Location>>::new());
    locations.iter().for_each(|location| by_file.entry(&location.path).or_default().push(location));
    let mut found = Vec::new();
    for (path, locations) in by_file {
        let Some((repo, path)) = in_workspace(backends.broker, home, path) else { continue };
        let Some(text) = read_for_search(snapshot, backends, &repo, &path, |_| true) else { continue };
        let document = enclosing_document(snapshot, backends, &repo, &path, &text);
        let Some(facts) = facts_for_search(backends, &home.file.language, &path, &text, document.as_ref()) else {
            continue;
        };
        let words = query.words_in(&text, &facts);
        let used = |span: Span| {
            let spelled = words
                .get(words.partition_point(|word| word.start() < span.start()))
                .copied()
                .filter(|word| span.contains(*word));
            let is_other_word = !words.is_empty() && word_at(text.as_str(), span.start()) == Some(span);
            let declared = |word: Span| facts.outline.named_at(word.start()).filter(|_| facts.use_at(word).is_none());
            let word = spelled.or(is_other_word.then_some(span));
            let word = word.filter(|word| query.admits(&text, &facts, *word) && declared(*word).is_none());
            word.or(Some(span)
                .filter(|_| query.is_used_implicitly() && !declared(span).is_some_and(|one| one.kind.is_callable())))
        };
        for span in locations.iter().filter_map(|location| used(span_of(&backends.ledger, location, &text)?)) {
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
fn uses_by_name(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope: &Scope,
    query: &ReferenceQuery<'_>,
) -> Result<Vec<TextPlace>> {
    let (repo, own) = (&scope.repo, &query.parts[0]);
    backends.ledger.answered_by(Outline::SYNTAX);
    let is_local = own.declaration().is_local();
    let outermost = own.declaration().ancestors().last().filter(|_| is_local && query.is_present);
    let paths = snapshot
        .paths(repo, |path| !is_local || (*path == *own.document.file.path && Arc::ptr_eq(repo, &own.document.repo)))?;
    let (is_ascii, misread) = (query.spellings.iter().all(|name| name.is_ascii()), Mutex::new(Vec::new()));
    let in_file = |path: &RelativePath| {
        let language = repo.index.language_of(path).filter(|language| scope.filter.admits_language(language))?;
        let text = has_time_to_search(backends)
            .then(|| read_for_search(snapshot, backends, repo, path, |text| query.may_be_in(text)))??;
        if !query.may_be_in(&text) {
            misread.lock().extend((text.is_guessed() && !is_ascii).then(|| path.clone()));
            return None;
        }
        let facts = facts_for_search(backends, language, path, &text, None)?;
        let mut words = query.words_in(&text, &facts);
        let is_in_scope = |word: &Span| outermost.is_none_or(|owner| owner.span.contains(*word));
        words.retain(|word| is_in_scope(word) && facts.mentions(*word) && query.admits(&text, &facts, *word));
        // Waiting for a server would tie up a thread that other calls parse with.
        let document =
            language.has_grammar.then(|| Document::new(repo, path, language, text.clone(), facts.outline.clone()));
        (!words.is_empty()).then(|| (path.clone(), text, words, document))
    };
    let guarded_in_file = |path: &RelativePath| backends.ledger.or_skipped(path, guarded(path, || in_file(path)))?;
    let mut places = Vec::new();
    for (path, text, words, parsed) in paths.par_iter().filter_map(guarded_in_file).collect::<Vec<_>>() {
        backends.caller.check_cancelled()?;
        let served = parsed.is_none().then(|| enclosing_document(snapshot, backends, repo, &path, &text)).flatten();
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
    backends.caller.check_cancelled()?;
    note_skipped(&backends.ledger, scope, Hidden::Code);
    note_misread(&backends.ledger, misread.lock().iter().map(|path| &**path));
    Ok(places)
}

/// `None` for a file whose uses cannot be read, which is a gap. `language` is for a file with no `document`.
fn facts_for_search(
    backends: &Backends<'_>,
    language: &Language,
    path: &str,
    text: &Text,
    document: Option<&Document>,
) -> Option<Arc<FileFacts>> {
    let facts = document
        .map_or_else(|| facts_of_text(backends, language, path, text, None), |document| facts_of(backends, document));
    backends.ledger.or_skipped(path, facts)
}
