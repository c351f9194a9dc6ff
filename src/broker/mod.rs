//! Chooses the backends for a call, reconciles what they say, and records what they could not see.
//!
//! Everything here blocks, and runs on threads that run no async tasks.

mod backends;
mod caller;
pub mod changes;
mod coverage;
mod document;
mod doubts;
mod facts;
mod history;
mod indexing;
mod ledger;
pub mod navigation;
mod outlining;
mod parallel;
mod repo;
mod scope;
mod search;
mod selection;
mod server_search;
mod snapshot;
mod status;
mod text_search;
mod word_search;
mod world;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use parking_lot::{Mutex, RwLock};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::{self, Layer};
use crate::lang::Catalog;
use crate::model::{Error, ErrorCode, Result};
use crate::servers::Pool;
use crate::workspace::{RelativePath, Root, Trust};

pub use backends::Backends;
pub use caller::{Caller, Progress};
pub use changes::{ChangeSet, changes_in};
pub use coverage::Coverage;
pub use document::{Document, Part, Symbol};
pub use doubts::note_problems;
pub use facts::facts_of;
pub use ledger::{Effort, Ledger};
pub use navigation::{Mentions, Reference, Relation, related_to};
pub use outlining::{compare_with_server, involve_server, locate_document, scrutinised};
pub use repo::Repo;
pub use scope::Scope;
pub use search::search_symbols;
pub use selection::{Selector, select_symbol};
pub use snapshot::Snapshot;
pub use status::{Checkup, RepoStatus, check_up, repo_status};
pub use text_search::{TextPattern, TextPlace, search_text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    #[default]
    Auto,
    Lsp,
    Syntax,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub config: Option<PathBuf>,
    pub backend: Backend,
    pub trusts_roots: bool,
    /// Whether the process serves many calls, so that watching, indexing ahead and warming servers pay off.
    pub is_resident: bool,
}

pub struct Broker {
    options: Options,
    /// The built-in file, the user's and `--config`. A root's own goes before the last.
    layers: [Layer; 3],
    repos: RwLock<Vec<Arc<Repo>>>,
    pool: Pool,
    trust: Arc<Trust>,
    /// How many calls are parsing files that they need now.
    urgent_work: AtomicUsize,
    externals: navigation::Externals,
    facts: Mutex<facts::FactsCache>,
    searches: navigation::Searches,
    /// The latest comparisons by fingerprint, for their later pages.
    comparisons: Mutex<Vec<(u64, Arc<changes::ChangeSet>)>>,
}

impl Broker {
    pub fn new(options: Options) -> Result<Arc<Self>> {
        let user = Layer::read_if_present(config::user_file().as_deref())?;
        let given = options.config.as_deref().map(Layer::read).transpose()?.unwrap_or_default();
        Ok(Arc::new(Self {
            options,
            layers: [Layer::built_in(), user, given],
            repos: RwLock::default(),
            pool: Pool::default(),
            trust: Arc::default(),
            urgent_work: AtomicUsize::new(0),
            externals: navigation::Externals::default(),
            facts: Mutex::default(),
            searches: navigation::Searches::default(),
            comparisons: Mutex::default(),
        }))
    }

    pub fn add_root(self: &Arc<Self>, folder: &Path, slug: Option<&str>) -> Result<()> {
        let [built_in, user, given] = &self.layers;
        let is_trusted = |path: &Path| self.options.trusts_roots || user.trusts(path) || given.trusts(path);
        let root = Root::open(folder, slug, self.trust.clone(), is_trusted)?;
        let own = Layer::read_if_present(root.is_trusted.then(|| config::project_file(&root.path)).as_deref())?;
        let repo = Arc::new(Repo::new(root, Catalog::merge(&[built_in, user, &own, given])?, self.options.is_resident));
        let mut repos = self.repos.write();
        if let Some(twin) = repos.iter().find(|other| other.root.slug == repo.root.slug) {
            let (slug, first, second) = (&repo.root.slug, twin.root.path.display(), repo.root.path.display());
            let error = Error::invalid("root", format!("{first} and {second} both have the slug {slug}"));
            return Err(error.suggest("Name one of them: --root SLUG=DIR."));
        }
        repos.push(repo.clone());
        self.index_in_background(&repo);
        Ok(())
    }

    /// Returns at once, and closes the root in the background.
    pub fn remove_root(self: &Arc<Self>, folder: &Path) {
        let removed: Vec<_> = self.repos.write().extract_if(.., |repo| repo.root.path == folder).collect();
        let broker = self.clone();
        std::thread::spawn(move || {
            removed.iter().for_each(|repo| repo.index.close());
            broker.pool.close(|root| removed.iter().any(|repo| std::ptr::eq(root, &*repo.root)));
        });
    }

    /// Saves the indexes and stops the servers.
    pub fn close(&self) {
        self.repos().iter().for_each(|repo| repo.index.close());
        self.pool.close(|_| true);
    }

    pub fn repos(&self) -> Vec<Arc<Repo>> {
        self.repos.read().clone()
    }

    /// The root that a `repo` argument names, or without one, all of them.
    pub fn repos_named(&self, written: Option<&str>) -> Result<Vec<Arc<Repo>>> {
        let all = self.repos();
        let Some(written) = written else {
            return if all.is_empty() { Err(Error::new(ErrorCode::RepoNotFound, "no root is open")) } else { Ok(all) };
        };
        let by_slug = all.iter().find(|repo| repo.root.slug == written.to_lowercase());
        let by_path =
            || dunce::canonicalize(written).ok().and_then(|path| all.iter().find(|repo| repo.root.path == path));
        by_slug.or_else(by_path).map(|repo| vec![repo.clone()]).ok_or_else(|| {
            let error = Error::new(ErrorCode::RepoNotFound, format!("no published index for {written}"));
            error.about("repo").suggest(choose_among(&all))
        })
    }

    pub fn one_repo(&self, written: Option<&str>) -> Result<Arc<Repo>> {
        match &self.repos_named(written)?[..] {
            [only] => Ok(only.clone()),
            several => {
                Err(Error::invalid("repo", "there are several roots, so `repo` is needed")
                    .suggest(choose_among(several)))
            }
        }
    }

    /// The root that a path as a user writes it lies in, and the path there.
    pub fn locate(&self, repo: Option<&str>, written: &str) -> Result<(Arc<Repo>, RelativePath)> {
        let repos = self.repos_named(repo)?;
        let resolved = repos.iter().map(|repo| Ok((repo.clone(), repo.root.resolve(written)?)));
        let (inside, outside): (Vec<Result<_>>, Vec<Result<_>>) = resolved.partition(Result::is_ok);
        let mut inside: Vec<_> = inside.into_iter().flatten().collect();
        // Of nested roots, the innermost has the file.
        inside.sort_by_key(|(_, path)| path.len());
        let mut present: Vec<_> = inside.iter().filter(|(repo, path)| repo.root.holds(path)).cloned().collect();
        present.dedup_by_key(|(repo, path)| repo.root.absolute(path));
        if present.len() > 1 {
            let holders: Vec<_> = present.into_iter().map(|(repo, _)| repo).collect();
            return Err(Error::invalid("repo", format!("several roots have {written}")).suggest(choose_among(&holders)));
        }
        present.into_iter().chain(inside).map(Ok).chain(outside).next().expect("there is at least one root")
    }
}

fn choose_among(repos: &[Arc<Repo>]) -> String {
    format!("Pass one of these as repo: {}.", repos.iter().map(|repo| &*repo.root.slug).collect::<Vec<_>>().join(", "))
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
