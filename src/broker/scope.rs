//! What a search looks at.

use std::sync::Arc;

use super::{Broker, Repo};
use crate::index::FileFilter;
use crate::lang::Language;
use crate::model::{Error, Result};
use crate::workspace::PathFilter;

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
    pub fn scopes(
        self: &Arc<Self>,
        repo: Option<&str>,
        path: Option<&str>,
        language: Option<&str>,
    ) -> Result<Vec<Scope>> {
        let (repos, path) = match path {
            Some(path) => self.repos_for(repo, path).map(|(repos, path)| (repos, Some(path)))?,
            None => (self.repos_named(repo)?, None),
        };
        let path = path.as_deref();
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
