//! What only a server knows, such as the items that a macro makes.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::backends::{Need, unavailable};
use super::outlining::read_document;
use super::{Backend, Backends, Document, Repo, Scope, Snapshot};
use crate::index::{Hit, MatchMode, NameQuery};
use crate::lang::Language;
use crate::model::{Result, guarded, occurrences};
use crate::servers::{Failure, FailureKind, WorkspaceSymbol, translate};
use crate::workspace::{PathFilter, RelativePath, parent_folder};

/// The matches that `found` lacks.
pub(super) fn search_servers(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope: &Scope,
    query: &NameQuery,
    found: &[Hit],
) -> Result<Vec<Hit>> {
    if !backends.may_use_extras() || !snapshot.is_workspace() {
        return Ok(Vec::new());
    }
    let repo = &scope.repo;
    let languages = repo.index.table().languages();
    let languages = languages.iter().filter_map(|(name, _)| repo.catalog.languages.get(name));
    let (mut additions, mut failures, mut has_answer) = (Vec::new(), Vec::new(), false);
    for language in languages.filter(|language| language.has_grammar && scope.filter.admits_language(language)) {
        let hit = found.iter().find(|hit| hit.file.language.name == language.name).map(|hit| &hit.file.path);
        let may_add = language.has_added_symbols();
        if backends.choice == Backend::Auto && !may_add && !found.is_empty() {
            hit.inspect(|path| backends.warm_up(repo.project(language, path)));
            continue;
        }
        // What a server may add matters where the name is one of its language's, or of none.
        let bears_on_answer = hit.is_some() || (found.is_empty() && may_add);
        for sample in projects_to_ask(backends, scope, language, hit, bears_on_answer) {
            if found.is_empty() && may_add {
                backends.start_server(repo.project(language, &sample));
            }
            match server_additions(snapshot, backends, repo, (language, &sample), query, Need::GLANCE, |path| {
                scope.filter.path.admits(path)
            }) {
                Ok(documents) => {
                    has_answer = true;
                    additions.extend(
                        documents
                            .iter()
                            .flat_map(|document| query.matches_in(&document.file))
                            .map(Hit::found_by_server),
                    );
                }
                Err(failure)
                    if bears_on_answer || backends.choice == Backend::Lsp || failure.kind == FailureKind::Cancelled =>
                {
                    failures.push((failure, hit.is_some()));
                }
                Err(_) => {}
            }
        }
    }
    for (failure, has_hit) in &failures {
        match backends.choice {
            Backend::Lsp if *has_hit || !(has_answer || found.iter().any(|hit| !hit.file.language.has_grammar)) => {
                return Err(unavailable(failure));
            }
            Backend::Lsp => backends.ledger.gap_because("One language was searched by syntax alone", &failure.message),
            _ => backends.fall_back(failure, false)?,
        }
    }
    Ok(additions)
}

/// Asks the server again for what it alone knows to be in `document`.
pub(super) fn made_by_macros(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    document: &Document,
    name: &str,
) -> Vec<Document> {
    let (file, source) = (&document.file, document.text.as_str());
    let is_invoked =
        document.outline().invocations.iter().any(|span| occurrences(span.of(source), name).next().is_some());
    let may_add = file.language.has_added_symbols();
    if backends.choice == Backend::Syntax
        || !(backends.choice == Backend::Lsp || (may_add && (is_invoked || backends.may_use_extras())))
    {
        return Vec::new();
    }
    snapshot.refresh(&document.repo);
    let (query, need) =
        (NameQuery::new(name, MatchMode::Exact, None), if is_invoked { Need::Answer } else { Need::GLANCE });
    server_additions(snapshot, backends, &document.repo, (&file.language, &file.path), &query, need, |path| {
        *path == *file.path
    })
    .unwrap_or_else(|failure| {
        if is_invoked {
            backends.ledger.gap_because("A macro may make it, which only a server can tell", &failure.message);
        }
        Vec::new()
    })
}

/// A file of each project whose server is to be asked. `auto` starts no more than one for a search.
fn projects_to_ask(
    backends: &Backends<'_>,
    scope: &Scope,
    language: &Language,
    hit: Option<&RelativePath>,
    bears_on_answer: bool,
) -> Vec<RelativePath> {
    let repo = &scope.repo;
    let mut samples = match scope.filter.path {
        PathFilter::Everything => {
            let known = repo.project_samples.lock().get(&language.name).cloned();
            known.unwrap_or_else(|| {
                let samples = project_samples(scope, language);
                repo.project_samples.lock().insert(language.name.clone(), samples.clone());
                samples
            })
        }
        _ => project_samples(scope, language),
    };
    let total = samples.len();
    if backends.choice == Backend::Auto && total > 1 {
        let first = hit.unwrap_or(&samples[0]).clone();
        backends.warm_up(repo.project(language, &first));
        samples.retain(|path| backends.broker.pool.is_ready(repo.project(language, path)));
        samples.extend(samples.is_empty().then_some(first));
    }
    samples.truncate(repo.catalog.max_servers);
    if bears_on_answer && samples.len() < total && language.has_added_symbols() {
        let (name, asked) = (&language.name, samples.len());
        backends.ledger.note(format!(
            "Items made by macros were sought in {asked} of {total} {name} projects; `path` chooses one."
        ));
    }
    samples
}

/// Each symbol that the server knows by this name and no outline shows, as a document that declares only it.
/// The server is that of the project which holds `sample`.
fn server_additions(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    (language, sample): (&Language, &str),
    query: &NameQuery,
    need: Need,
    admits: impl Fn(&str) -> bool,
) -> Result<Vec<Document>, Failure> {
    let text = snapshot.read(repo, sample).map_err(|error| Failure::new(FailureKind::Failed, error.message))?;
    let (server, symbols) = backends.ask(repo.project(language, sample), need, |session| {
        let shown = session.show(&repo.root.absolute(sample), language.id_for(sample), &text);
        Ok((session.server_name().to_owned(), session.workspace_symbols(&shown, query.bare_name())?))
    })?;
    let mut by_file: BTreeMap<&Path, Vec<&WorkspaceSymbol>> = BTreeMap::new();
    for symbol in symbols.iter().filter(|symbol| query.could_match(&symbol.name)) {
        by_file.entry(&symbol.location.path).or_default().push(symbol);
    }
    let mut made = Vec::new();
    for (path, symbols) in by_file {
        let path = repo.root.relative(path).filter(|path| admits(path) && repo.index.has(path));
        // A file that cannot be read is reported as skipped.
        let Some(document) =
            path.and_then(|path| read_document(snapshot, &backends.aside(Backend::Syntax), repo, &path).ok())
        else {
            continue;
        };
        let addition = |symbol: &&WorkspaceSymbol| {
            let added = guarded(&document.file.path, || {
                translate::addition(symbol, &document.text, document.outline(), &language.definition, &server)
            });
            backends.ledger.or_skipped(&document.file.path, added)?
        };
        made.extend(symbols.iter().filter_map(addition).map(|outline| document.with_outline(outline)));
    }
    Ok(made)
}

fn project_samples(Scope { repo, filter }: &Scope, language: &Language) -> Vec<RelativePath> {
    let is_own = |path: &str| repo.catalog.language_of(path, || None).is_some_and(|own| own.name == language.name);
    let mut paths = repo.index.paths(|path| filter.path.admits(path) && is_own(path));
    let (mut folders, mut projects) = (HashSet::new(), HashSet::new());
    paths.retain(|path| {
        folders.insert(parent_folder(path).map(str::to_owned))
            && projects.insert(language.servers.first().map(|spec| repo.project(language, path).folder_for(spec)))
    });
    paths
}
