//! Asking a server about a place, and what the locations in its answer mean in our terms.

use std::path::Path;
use std::sync::Arc;

use super::super::{Backend, Broker};
use super::Definition;
use super::external::external_document;
use crate::broker::backends::Need;
use crate::broker::ledger::brief;
use crate::broker::outlining::read_document;
use crate::broker::server_search::made_by_macros;
use crate::broker::{Backends, Document, Ledger, Repo, Snapshot};
use crate::model::{Error, Kind, Outline, Result, Span, Text, is_word_character, word_at};
use crate::resolve::Basis;
use crate::servers::{FailureKind, Location, Lookup, translate};
use crate::workspace::RelativePath;

/// The server's locations for each offset; `None` where syntax has to answer instead.
pub(super) fn look_up(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    lookup: Lookup,
    document: &Document,
    offsets: &[usize],
    need: Need,
) -> Result<Option<Vec<Vec<Location>>>> {
    if backends.choice == Backend::Syntax {
        backends.ledger.answered_by(Outline::SYNTAX);
        return Ok(None);
    }
    snapshot.refresh(&document.repo);
    let answer = backends.ask(document.project(), need, |session| {
        let shown = document.show(session);
        Ok((session.look_up(lookup, &shown, offsets)?, session.trouble()))
    });
    match answer {
        Ok((locations, trouble)) => {
            let note = trouble.map(|trouble| format!("{}.", brief(&trouble).trim_end_matches('.')));
            // A definition that was found is the whole answer, whatever else failed to load.
            let is_whole = matches!(lookup, Lookup::Definition) && !locations.iter().any(Vec::is_empty);
            note.into_iter()
                .for_each(|note| if is_whole { backends.ledger.note(note) } else { backends.ledger.gap(note) });
            return Ok(Some(locations));
        }
        Err(failure) if failure.kind == FailureKind::Unsupported => {
            backends.ledger.note(format!("Answered from syntax: {failure}."))
        }
        Err(failure) => backends.fall_back(&failure, true)?,
    }
    Ok(None)
}

/// What a server's locations mean, in our terms.
pub(super) fn targets_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    from: &Document,
    locations: &[Location],
) -> Vec<Definition> {
    let mut found: Vec<Definition> = Vec::new();
    for location in locations {
        match document_at(snapshot, backends, from, location)
            .and_then(|document| target_of(snapshot, backends, &document, location))
        {
            Ok(target) if found.iter().any(|known| (&known.key, known.span) == (&target.key, target.span)) => {}
            Ok(target) => found.push(target),
            Err(error) => note_unreadable(&backends.ledger, &error),
        }
    }
    found
        .iter()
        .filter(|target| target.document.is_external)
        .for_each(|target| backends.broker.shared.externals.remember(target));
    found
}

/// What git ignores, such as `node_modules`, is as external as what lies outside the roots.
pub fn in_workspace(broker: &Broker, from: &Document, path: &Path) -> Option<(Arc<Repo>, RelativePath)> {
    let repos = std::iter::once(from.repo.clone()).chain(broker.repos_with(&from.repo));
    let mut inside = repos.filter_map(|repo| repo.root.relative(path).map(|path| (repo, path)));
    inside.find(|(repo, path)| *path == from.file.path || repo.index.has(path))
}

pub(super) fn document_at(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    from: &Document,
    location: &Location,
) -> Result<Document> {
    match in_workspace(backends.broker, from, &location.path) {
        Some((repo, path)) => read_document(snapshot, backends, &repo, &path),
        None => external_document(backends, &from.repo, &from.file.language, &from.file.path, &location.path),
    }
}

fn note_unreadable(ledger: &Ledger, error: &Error) {
    ledger.gap(format!("A server named a place that cannot be read: {error}."));
}

/// A place that the text does not have is a gap.
pub fn span_of(ledger: &Ledger, location: &Location, text: &Text) -> Option<Span> {
    location.span(text).map_err(|error| note_unreadable(ledger, &error)).ok()?
}

pub(super) fn target_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    document: &Document,
    location: &Location,
) -> Result<Definition> {
    Ok(declared_at(snapshot, backends, document, location.span(&document.text)?.unwrap_or_default()))
}

fn declared_at(snapshot: &Snapshot<'_>, backends: &Backends<'_>, document: &Document, span: Span) -> Definition {
    let (outline, source) = (document.outline(), document.text.as_str());
    let declared = |declaration| Definition::declared(&document.part(declaration), Basis::Server);
    if span.start() == 0
        && (span.is_empty() || span.end() >= source.trim_end().len())
        && outline.named_at(0).is_none_or(|_| span.is_empty())
    {
        return Definition::whole_file(document, Basis::Server);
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
        return Definition {
            name: outline.package.clone(),
            name_span: word,
            ..Definition::whole_file(document, Basis::Server)
        };
    }
    if document.is_external {
        return Definition::declared(&super::external::line_as_declaration(document, word), Basis::Server);
    }
    let name = word.of(source);
    if outline.invocations.iter().any(|invocation| invocation.holds(span.start())) {
        let made = made_by_macros(snapshot, backends, document, name);
        let definition = &document.file.language.definition;
        let is_it = |made: &&Document| translate::counterpart(made.outline(), name, Some(word), definition).is_some();
        if let Some(made) = made.iter().find(is_it) {
            return Definition::declared(&made.part(made.outline().get(0)), Basis::Server);
        }
    }
    Definition::local(document, word, Basis::Server)
}
