//! Names across the workspace.

use std::sync::Arc;
use std::time::Instant;

use super::{Broker, Call, Repo};
use crate::index::{FileFilter, Hit, MatchMode, NameQuery};
use crate::lang::Language;
use crate::model::{Error, Kind, Outline, Result};
use crate::workspace::{Hidden, PathFilter};

/// The part of one root that a search looks at.
#[derive(Clone)]
pub struct Scope {
    pub repo: Arc<Repo>,
    pub filter: FileFilter,
}

impl Scope {
    pub(super) fn of_languages(repo: &Arc<Repo>, wanted: impl Fn(&Language) -> bool) -> Self {
        let languages =
            repo.catalog.languages.values().filter(|language| wanted(language)).map(|language| language.name.clone());
        Self { repo: repo.clone(), filter: FileFilter { path: PathFilter::Everything, languages: languages.collect() } }
    }

    /// The files that can use what `language` declares.
    pub(super) fn shared_with(repo: &Arc<Repo>, language: &Language) -> Self {
        Self::of_languages(repo, |other| other.shares_symbols_with(language))
    }
}

impl Broker {
    /// What the arguments `repo`, `path` and `language` leave to look at.
    pub fn scopes(&self, repo: Option<&str>, path: Option<&str>, language: Option<&str>) -> Result<Vec<Scope>> {
        let repos = self.repos_named(repo)?;
        let language = language.map(str::to_lowercase).filter(|language| language != "any");
        if let Some(unknown) =
            language.as_ref().filter(|name| !repos.iter().any(|repo| repo.catalog.languages.contains_key(*name)))
        {
            let known: Vec<&str> = repos[0].catalog.languages.keys().map(String::as_str).collect();
            let error = Error::invalid("language", format!("there is no language {unknown}"));
            return Err(error.suggest(format!("Pass one of: any, {}.", known.join(", "))));
        }
        let scope = |repo: Arc<Repo>| {
            let path =
                path.map(|path| PathFilter::new(&repo.root, path)).transpose().map_err(|error| error.about("path"))?;
            Ok(Scope {
                repo,
                filter: FileFilter { path: path.unwrap_or_default(), languages: language.iter().cloned().collect() },
            })
        };
        let (found, failed): (Vec<Result<Scope>>, Vec<Result<Scope>>) =
            repos.into_iter().map(scope).partition(Result::is_ok);
        if found.is_empty() { failed } else { found }.into_iter().collect()
    }
}

impl Call<'_> {
    /// Every part that matches, from outlines and from servers, in no order.
    pub fn search(&self, scopes: &[Scope], query: &NameQuery) -> Result<Vec<(Arc<Repo>, Hit)>> {
        let mut all = Vec::new();
        for scope in scopes {
            let mut hits = self.search_outlines(scope, query)?;
            let additions = self.search_servers(scope, query, &hits)?;
            hits.extend(additions);
            all.extend(hits.into_iter().map(|hit| (scope.repo.clone(), hit)));
        }
        Ok(all)
    }

    pub(super) fn named(&self, scope: &Scope, name: &str, kind: Option<Kind>) -> Result<Vec<Hit>> {
        self.search_outlines(scope, &NameQuery::new(name, MatchMode::Exact, kind))
    }

    pub(super) fn search_outlines(&self, scope: &Scope, query: &NameQuery) -> Result<Vec<Hit>> {
        self.search_outlines_by(self.deadline(), scope, query)
    }

    /// Only a file that spells a name can declare it, so this is complete long before the index is.
    pub(super) fn search_outlines_by(&self, deadline: Instant, scope: &Scope, query: &NameQuery) -> Result<Vec<Hit>> {
        let Scope { repo, filter } = scope;
        let moment = self.refresh(repo);
        if repo.index.table().has_pending(|language| filter.admits_language(language)) {
            let needle = query.needle();
            self.parse_pending(repo, filter, needle.as_ref(), deadline);
            self.ask_for_pending(repo, filter, needle.as_ref(), deadline)?;
        }
        self.check_cancelled()?;
        let hits = query.matches(&repo.index.table(), filter, moment);
        hits.iter().filter(|hit| !hit.file.language.has_grammar).for_each(|hit| self.credit(&hit.file.outline));
        if hits.is_empty() {
            let table = repo.index.table();
            if table
                .has_pending(|language| language.definition.files.headers.is_some() && filter.admits_language(language))
            {
                self.note(
                    "Files with macros that do not spell it went unread; only a macro could declare it there."
                        .to_owned(),
                );
            }
            let has_only_servers = |(name, _): &(String, _)| {
                repo.catalog.languages.get(name).is_some_and(|language| !language.has_grammar)
            };
            if table.languages().iter().any(has_only_servers) {
                let served = table
                    .current_files()
                    .find(|file| !file.language.has_grammar && filter.admits(&file.path, &file.language));
                served.inspect(|file| self.credit(&file.outline));
            }
        }
        if hits.is_empty() || hits.iter().any(|hit| hit.file.language.has_grammar) {
            self.answered_by(Outline::SYNTAX);
        }
        self.note_skipped(scope, Hidden::Code);
        self.note_doubts(scope, query, &hits, moment);
        Ok(hits)
    }
}
