//! Names in a git revision, which has no index.

use super::coverage::{Weight, without_path};
use super::doubts::has_time_to_search;
use super::outlining::read_document;
use super::{Backends, Scope, Snapshot};
use crate::index::{Hit, NameQuery};
use crate::model::{ErrorCode, Result, Text};

/// Outlines the files that spell the name.
pub(super) fn search_by_reading(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    Scope { repo, filter }: &Scope,
    query: &NameQuery,
) -> Result<Vec<Hit>> {
    let (revision, needle) = (snapshot.revision().unwrap_or_default(), query.needle());
    let is_wanted =
        |path: &str| repo.catalog.language_of(path, || None).is_some_and(|language| filter.admits(path, language));
    let may_declare = |text: &Text| needle.as_ref().is_none_or(|needle| needle.may_be_in(text));
    let mut paths = Vec::new();
    snapshot.read_each(repo, &snapshot.paths(repo, is_wanted)?, may_declare, |path, text| match text {
        Ok(text) => paths.extend(may_declare(&text).then(|| path.clone())),
        Err(error) if error.code == ErrorCode::UnsupportedLanguage => {}
        Err(error) => {
            backends.ledger.skipped(Weight::Gap, &format!("{revision}:{path}"), &without_path(&error.message, path))
        }
    })?;
    let mut hits = Vec::new();
    for path in paths.iter().take_while(|_| has_time_to_search(backends)) {
        backends.caller.check_cancelled()?;
        match (read_document(snapshot, backends, repo, path), repo.catalog.language_of(path, || None)) {
            (Ok(document), _) => hits.extend(query.matches_in(&document.file)),
            (Err(error), language) => {
                let name = language.map_or("", |language| &language.name);
                backends.ledger.gap_because(&format!("Skipped {name} files at {revision}"), &error.message);
            }
        }
    }
    Ok(hits)
}
