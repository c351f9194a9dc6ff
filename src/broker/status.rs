//! The state of the broker itself.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Serialize;

use super::indexing::{FEW_FILES, parse_pending};
use super::naming::Counterpart;
use super::{Backend, Backends, Repo, Snapshot};
use crate::config::ServerSpec;
use crate::index::FileFilter;
use crate::servers::{ServerState, ServerStatus};
use crate::workspace::{RelativePath, Skip};

pub struct RepoStatus {
    pub is_complete: bool,
    pub files: usize,
    pub symbols: usize,
    pub pending: usize,
    pub reason_to_sweep: Option<String>,
    pub skipped: Vec<(RelativePath, Skip)>,
    pub servers: Vec<ServerStatus>,
    /// Its folder in each other worktree.
    pub worktrees: Vec<PathBuf>,
}

/// How one language is served.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checkup {
    pub language: String,
    pub grammar: bool,
    pub is_in_root: bool,
    pub servers: Vec<ServerCheckup>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ServerCheckup {
    pub name: String,
    pub state: ServerState,
    pub error: Option<String>,
    pub install_hint: Option<String>,
}

pub fn repo_status(snapshot: &Snapshot<'_>, backends: &Backends<'_>, repo: &Arc<Repo>) -> RepoStatus {
    snapshot.refresh(repo);
    repo.unread_configuration().into_iter().for_each(|note| backends.ledger.note(note));
    repo.index
        .git_failures()
        .into_iter()
        .for_each(|checkout| backends.ledger.note(format!("{}.", checkout.failure().unwrap_or_default())));
    let unparsed = || repo.index.table().pending_count(|language| language.has_grammar);
    if unparsed() <= FEW_FILES || !backends.broker.options.is_resident {
        parse_pending(backends, repo, &FileFilter::default(), None, backends.caller.deadline());
    } else {
        backends.broker.index_in_background(repo);
    }
    let is_complete = unparsed() == 0 && !repo.is_asking_servers.load(Ordering::SeqCst);
    let (skipped, reason_to_sweep) = (repo.index.skipped(), repo.index.reason_to_sweep());
    let servers =
        repo.catalog.servers().flat_map(|spec| backends.broker.pool.status(&repo.root, &repo.catalog, spec)).collect();
    let table = repo.index.table();
    RepoStatus {
        is_complete,
        files: table.current_files().count(),
        symbols: table.current_files().map(|file| file.declaration_count()).sum(),
        pending: table.pending_count(|_| true),
        reason_to_sweep,
        skipped,
        servers,
        worktrees: Counterpart::all_of(&repo.root).into_iter().map(|other| other.folder).collect(),
    }
}

/// Really starts each server, one after the other.
pub fn check_up(snapshot: &Snapshot<'_>, backends: &Backends<'_>, repo: &Arc<Repo>) -> Vec<Checkup> {
    snapshot.refresh(repo);
    let samples: BTreeMap<String, RelativePath> = repo.index.table().languages().into_iter().collect();
    let mut tried: BTreeMap<String, ServerCheckup> = BTreeMap::new();
    let mut languages: Vec<_> = repo.catalog.languages.values().collect();
    languages.sort_by_key(|language| !samples.contains_key(&language.name));
    let mut checkups = Vec::new();
    for language in languages {
        let sample = samples.get(&language.name);
        let try_out = |spec: &Arc<ServerSpec>| {
            backends.caller.report(format!("starting {}", spec.name), None);
            let project = repo.project(language, sample.map_or("", |path| path));
            let (state, error) =
                match (backends.choice != Backend::Syntax).then(|| backends.broker.pool.try_out(project, spec)) {
                    None => backends
                        .broker
                        .pool
                        .status(&repo.root, &repo.catalog, spec)
                        .pop()
                        .map_or((ServerState::Stopped, None), |status| (status.state, status.error)),
                    Some(Ok(trouble)) => (ServerState::Ready, trouble),
                    Some(Err(failure)) => (failure.kind.state(), Some(failure.message)),
                };
            ServerCheckup { name: spec.name.clone(), state, error, install_hint: spec.install_hint.clone() }
        };
        let servers =
            language.servers.iter().map(|spec| tried.entry(spec.name.clone()).or_insert_with(|| try_out(spec)).clone());
        checkups.push(Checkup {
            language: language.name.clone(),
            grammar: language.has_grammar,
            is_in_root: sample.is_some(),
            servers: servers.collect(),
        });
    }
    checkups
}
