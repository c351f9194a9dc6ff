//! Names across the workspace.

use std::sync::Arc;
use std::time::Instant;

use super::doubts::{note_doubts, note_skipped};
use super::history::search_by_reading;
use super::indexing::{ask_for_pending, indexed_matches, parse_pending};
use super::server_search::search_servers;
use super::world::{Focus, RootWorld};
use super::{Backend, Backends, Repo, Scope, Snapshot};
use crate::index::{Hit, MatchMode, NameQuery};
use crate::model::{Kind, Outline, Result};
use crate::resolve::{Destination, Resolver, Sources};
use crate::workspace::Hidden;

/// Every part that matches, from outlines and from servers, in no order.
pub fn search_symbols(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scopes: &[Scope],
    query: &NameQuery,
) -> Result<Vec<(Arc<Repo>, Hit)>> {
    let mut all = Vec::new();
    for scope in scopes {
        let mut hits = search_outlines(snapshot, backends, scope, query)?;
        if hits.is_empty() && snapshot.is_workspace() {
            hits = as_imported(snapshot, backends, scope, query);
        }
        let additions = search_servers(snapshot, backends, scope, query, &hits)?;
        hits.extend(additions);
        all.extend(hits.into_iter().map(|hit| (scope.repo.clone(), hit)));
    }
    Ok(all)
}

/// What an import of the query's steps would bring in, in any language of the root.
fn as_imported(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    Scope { repo, filter }: &Scope,
    query: &NameQuery,
) -> Vec<Hit> {
    let steps = query.steps();
    let languages = if steps.len() > 1 { repo.index.table().languages() } else { Vec::new() };
    let (aside, mut hits) = (backends.aside(Backend::Syntax), Vec::new());
    for language in languages
        .iter()
        .filter_map(|(name, _)| repo.catalog.languages.get(name))
        .filter(|language| language.has_grammar)
    {
        let world = RootWorld::new(snapshot, &aside, repo, language, Focus::Nothing);
        let sources = Sources::new(&world, language);
        for Destination { path, name } in Resolver::new(&sources).imported(&steps).destinations {
            let Some((document, name)) = world.document(path).zip(name) else { continue };
            let namesakes =
                NameQuery::new(document.text.slice(name), MatchMode::Exact, query.kind).matches_in(&document.file);
            let is_it =
                |hit: &Hit| hit.declaration().name_span.contains(name) && filter.admits(path, &hit.file.language);
            hits.extend(namesakes.into_iter().filter(is_it));
        }
    }
    hits
}

pub(super) fn declarations_named(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope: &Scope,
    name: &str,
    kind: Option<Kind>,
) -> Result<Vec<Hit>> {
    search_outlines(snapshot, backends, scope, &NameQuery::new(name, MatchMode::Exact, kind))
}

pub(super) fn search_outlines(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope: &Scope,
    query: &NameQuery,
) -> Result<Vec<Hit>> {
    search_outlines_by(snapshot, backends, backends.caller.deadline(), scope, query)
}

/// Only a file that spells a name can declare it, so this is complete long before the index is.
pub(super) fn search_outlines_by(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    deadline: Instant,
    scope: &Scope,
    query: &NameQuery,
) -> Result<Vec<Hit>> {
    if !snapshot.is_workspace() {
        return search_by_reading(snapshot, backends, scope, query);
    }
    let Scope { repo, filter } = scope;
    let moment = snapshot.refresh(repo);
    if repo.index.table().has_pending(|language| filter.admits_language(language)) {
        let needle = query.needle();
        parse_pending(backends, repo, filter, needle.as_ref(), deadline);
        ask_for_pending(backends, repo, filter, needle.as_ref(), deadline)?;
    }
    backends.caller.check_cancelled()?;
    let hits = snapshot.amended(scope, query, indexed_matches(backends, scope, query, moment));
    hits.iter().filter(|hit| !hit.file.language.has_grammar).for_each(|hit| backends.ledger.credit(&hit.file.outline));
    if hits.is_empty() {
        let table = repo.index.table();
        if table.has_pending(|language| {
            !language.has_grammar && language.definition.files.headers.is_some() && filter.admits_language(language)
        }) {
            backends.ledger.note(
                "Files with macros that do not spell it went unread; only a macro could declare it there.".to_owned(),
            );
        }
        let has_only_servers =
            |(name, _): &(String, _)| repo.catalog.languages.get(name).is_some_and(|language| !language.has_grammar);
        if table.languages().iter().any(has_only_servers) {
            let served = table
                .current_files()
                .find(|file| !file.language.has_grammar && filter.admits(&file.path, &file.language));
            served.and_then(|slot| table.file(slot)).inspect(|file| backends.ledger.credit(&file.outline));
        }
    }
    if hits.is_empty() || hits.iter().any(|hit| hit.file.language.has_grammar) {
        backends.ledger.answered_by(Outline::SYNTAX);
    }
    note_skipped(&backends.ledger, scope, Hidden::Code);
    note_doubts(&backends.ledger, scope, query, &hits, moment);
    Ok(hits)
}
