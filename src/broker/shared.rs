//! What all clients of one process have in common: roots with their indexes, servers, facts and editors' texts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};

use super::buffers::{Buffers, ClientId, Unsaved};
use super::{Repo, changes, facts, navigation, review};
use crate::config::{self, Layer};
use crate::index::Store;
use crate::lang::Catalog;
use crate::model::Result;
use crate::servers::Pool;
use crate::workspace::{Root, Trust, git, real_path, slug_for};

/// A root that no client serves stays open for this long after a call or a command has named it.
const IDLE_TIME: Duration = Duration::from_secs(600);

/// What clients must agree on to share a process.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Settings {
    /// The user's servers.toml, and `--config`. A root's own goes between them.
    pub layers: [Layer; 2],
    pub trusts_roots: bool,
    pub never_watches: bool,
}

impl Settings {
    pub fn read_layers(given: Option<&Path>) -> Result<[Layer; 2]> {
        let user = Layer::read_if_present(config::user_file().as_deref())?;
        Ok([user, given.map(Layer::read).transpose()?.unwrap_or_default()])
    }
}

/// Whoever wants a root with all of these alike gets the same one.
#[derive(PartialEq)]
struct RootKey {
    folder: PathBuf,
    slug: String,
    own_configuration: String,
    sees_buffers: bool,
}

struct OpenRoot {
    key: RootKey,
    repo: Arc<Repo>,
    /// The clients that serve it.
    holders: Vec<ClientId>,
    named_at: Option<Instant>,
}

/// How a client comes to want a root.
#[derive(Clone, Copy)]
pub(super) enum Claim {
    /// Until it lets go.
    Serves(ClientId),
    /// For a call or a command.
    Names,
}

pub struct Shared {
    settings: Settings,
    built_in: Layer,
    /// Whether it serves many calls, so that watching and indexing ahead pay off.
    pub(super) is_resident: bool,
    trust: Arc<Trust>,
    roots: Mutex<Vec<OpenRoot>>,
    /// By repository.
    stores: Mutex<HashMap<PathBuf, Weak<Store>>>,
    /// Locked after `roots`.
    buffers: Mutex<Buffers>,
    pub(super) pool: Pool,
    pub(super) clients: AtomicUsize,
    /// Held while an edit is written. Once it is true, the process is about to end.
    pub(super) is_closed: RwLock<bool>,
    /// How many calls are parsing files that they need now.
    pub(super) urgent_work: AtomicUsize,
    pub(super) externals: navigation::Externals,
    pub(super) facts: Mutex<facts::FactsCache>,
    pub(super) searches: navigation::Searches,
    pub(super) reviews: review::Reviews,
    /// The latest comparisons by fingerprint, for their later pages.
    pub(super) comparisons: Mutex<Vec<(u64, Arc<changes::ChangeSet>)>>,
}

impl Shared {
    pub fn new(settings: Settings, is_resident: bool) -> Arc<Self> {
        Arc::new(Self {
            settings,
            built_in: Layer::built_in(),
            is_resident,
            trust: Arc::default(),
            roots: Mutex::default(),
            stores: Mutex::default(),
            buffers: Mutex::default(),
            pool: Pool::default(),
            clients: AtomicUsize::new(0),
            is_closed: RwLock::new(false),
            urgent_work: AtomicUsize::new(0),
            externals: navigation::Externals::default(),
            facts: Mutex::default(),
            searches: navigation::Searches::default(),
            reviews: review::Reviews::default(),
            comparisons: Mutex::default(),
        })
    }

    /// Finds the root, or opens it.
    pub(super) fn open(
        &self,
        folder: &Path,
        slug: Option<&str>,
        sees_buffers: bool,
        claim: Claim,
    ) -> Result<Arc<Repo>> {
        let ([user, given], real) = (&self.settings.layers, real_path(folder));
        let is_trusted = self.settings.trusts_roots || user.trusts(&real) || given.trusts(&real);
        let own = Layer::read_if_present(is_trusted.then(|| config::project_file(&real)).as_deref())?;
        let key = RootKey {
            slug: slug_for(&real, slug),
            folder: real,
            own_configuration: own.source().to_owned(),
            sees_buffers,
        };
        let mut roots = self.roots.lock();
        let position = match roots.iter().position(|open| open.key == key && key.folder.is_dir()) {
            Some(position) => position,
            None => {
                let root = Root::open(folder, slug, self.trust.clone(), is_trusted)?;
                let (catalog, store) = (Catalog::merge(&[&self.built_in, user, &own, given])?, self.store_of(&root));
                if sees_buffers {
                    self.buffers.lock().lay_all_over(&root);
                }
                let repo = Arc::new(Repo::new(root, catalog, store, self.reason_not_to_watch()));
                roots.push(OpenRoot { key, repo, holders: Vec::new(), named_at: None });
                roots.len() - 1
            }
        };
        let open = &mut roots[position];
        match claim {
            Claim::Serves(client) => open.holders.push(client),
            Claim::Names => open.named_at = Some(Instant::now()),
        }
        Ok(open.repo.clone())
    }

    fn reason_not_to_watch(&self) -> Option<&'static str> {
        let chosen = self.settings.never_watches.then_some("--no-watch was given");
        chosen.or((!self.is_resident).then_some("the process serves one command"))
    }

    fn store_of(&self, root: &Root) -> Arc<Store> {
        let (mut stores, repository) = (self.stores.lock(), git::repository_of(&root.path));
        let store = stores.get(&repository).and_then(Weak::upgrade).unwrap_or_else(|| Arc::new(Store::of(&repository)));
        stores.insert(repository, Arc::downgrade(&store));
        store
    }

    pub(super) fn let_go(&self, client: ClientId, repo: &Repo) {
        for open in self.roots.lock().iter_mut().filter(|open| open.repo.root.id == repo.root.id) {
            open.holders.iter().position(|holder| *holder == client).map(|at| open.holders.swap_remove(at));
        }
    }

    /// Lays a client's unsaved text over the file in every root that has it, or with `None` takes it away.
    pub(super) fn set_buffer(&self, client: ClientId, path: &Path, text: Option<Unsaved>) {
        let (roots, mut buffers) = (self.roots.lock(), self.buffers.lock());
        buffers.set(client, path, text);
        for open in roots.iter().filter(|open| open.key.sees_buffers) {
            buffers.lay_over(&open.repo.root, path);
        }
    }

    pub(super) fn is_unsaved(&self, path: &Path) -> bool {
        self.buffers.lock().has(path)
    }

    pub(super) fn buffers_of(&self, client: ClientId) -> Vec<PathBuf> {
        self.buffers.lock().paths_of(client)
    }

    /// Closes the roots that nobody serves or has named lately. It blocks.
    pub fn close_idle(&self) {
        let is_idle = |open: &mut OpenRoot| {
            let is_wanted = open.named_at.is_some_and(|named_at| named_at.elapsed() < IDLE_TIME);
            open.holders.is_empty() && !(is_wanted && open.key.folder.is_dir())
        };
        let idle: Vec<_> = self.roots.lock().extract_if(.., is_idle).collect();
        idle.iter().for_each(|open| open.repo.index.close());
        self.pool.close(|root| idle.iter().any(|open| open.repo.root.id == root.id));
    }

    /// Saves what calls have learnt meanwhile. It blocks.
    pub fn save(&self) {
        self.repos().iter().for_each(|repo| repo.index.save(1));
    }

    fn repos(&self) -> Vec<Arc<Repo>> {
        self.roots.lock().iter().map(|open| open.repo.clone()).collect()
    }

    /// Lets a write finish, saves the indexes and stops the servers.
    pub fn close(&self) {
        *self.is_closed.write() = true;
        self.repos().iter().for_each(|repo| repo.index.close());
        self.pool.close(|_| true);
    }
}
