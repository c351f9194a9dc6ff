//! All servers of all roots. Its interface blocks, and is for threads that run no async tasks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use dashmap::DashMap;
use parking_lot::Mutex;
use serde::Serialize;
use tokio::runtime::{Handle, Runtime};

use super::launch::Launch;
use super::server::Server;
use super::slot::{Slot, State};
use super::{Environment, Failure, FailureKind, Project, ServerState, Session, WaitLimit};
use crate::config::ServerSpec;
use crate::lang::{Catalog, Language};
use crate::workspace::{Change, ChangeKind, Root, RootId};

const ROOM_POLL: Duration = Duration::from_millis(50);
const CLOSING_TIME: Duration = Duration::from_secs(1);

#[derive(Debug, PartialEq, Serialize)]
pub struct ServerStatus {
    pub name: String,
    pub state: ServerState,
    pub pid: Option<u32>,
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

#[derive(PartialEq, Eq, Hash)]
struct SlotKey {
    root: RootId,
    server: String,
    folder: PathBuf,
    toolchain: u64,
}

#[derive(Default)]
struct Servers {
    /// Made at the first start, so a broker that runs no server has no thread for them.
    runtime: OnceLock<Runtime>,
    slots: DashMap<SlotKey, Arc<Slot>>,
    admitting: Mutex<()>,
}

/// The servers, as a client with one environment finds them.
#[derive(Default)]
pub struct Pool {
    servers: Arc<Servers>,
    environment: Arc<Environment>,
}

impl Pool {
    pub fn for_client(&self, environment: Environment) -> Self {
        Self { servers: self.servers.clone(), environment: Arc::new(environment) }
    }

    fn slot(&self, project: Project<'_>, spec: &Arc<ServerSpec>, folder: PathBuf) -> Arc<Slot> {
        Arc::new(Slot::new(spec.clone(), project.root.clone(), folder, self.environment.clone()))
    }

    fn programs(&self, root: &Root, spec: &ServerSpec) -> Result<Vec<PathBuf>, Failure> {
        Launch { spec, root, folder: &root.path, environment: &self.environment }.programs()
    }

    fn runtime(&self) -> &Handle {
        let build = || {
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).thread_name("servers").enable_all().build()
        };
        self.servers.runtime.get_or_init(|| build().expect("the system has room for one more thread")).handle()
    }

    fn all(&self) -> Vec<Arc<Slot>> {
        self.servers.slots.iter().map(|slot| slot.clone()).collect()
    }

    /// One for each of the language's servers, in order of preference, but a running one first.
    fn candidates(&self, project: Project<'_>) -> Vec<Arc<Slot>> {
        let toolchain = self.environment.fingerprint(&project.catalog.toolchain_variables);
        let slot = |spec: &Arc<ServerSpec>| {
            let folder = project.folder_for(spec);
            let key = SlotKey { root: project.root.id, server: spec.name.clone(), folder: folder.clone(), toolchain };
            self.servers.slots.entry(key).or_insert_with(|| self.slot(project, spec, folder)).clone()
        };
        let mut slots: Vec<_> = project.language.servers.iter().map(slot).collect();
        slots.sort_by_cached_key(|slot| !slot.is_active());
        slots
    }

    /// Starts it if it is due. Returns false while the cap on servers is in the way.
    fn admit(&self, slot: &Arc<Slot>, max_servers: usize) -> bool {
        let _alone = self.servers.admitting.lock();
        let Some(programs) = slot.is_due().then(|| slot.find_programs()).flatten() else { return true };
        let active: Vec<_> = self.all().into_iter().filter(|slot| slot.is_active()).collect();
        if active.len() < max_servers {
            slot.start(programs, self.runtime());
            return true;
        }
        false
    }

    fn stop_least_used(&self) {
        let unused_since = |slot: Arc<Slot>| match slot.state() {
            State::Running(server) if !server.is_in_use() => Some((*server.last_used.lock(), slot)),
            _ => None,
        };
        if let Some((_, slot)) = self.all().into_iter().filter_map(unused_since).min_by_key(|(since, _)| *since) {
            slot.stop();
            self.wait_until_stopped(&[slot]);
        }
    }

    /// With `waits` false this only sets things going, and fails unless a server is ready now.
    fn acquire(&self, project: Project<'_>, waits: bool, wait_limit: &WaitLimit) -> Result<Arc<Server>, Failure> {
        let mut failures = Vec::new();
        for slot in self.candidates(project) {
            match self.acquire_from(&slot, project.catalog.max_servers, waits, wait_limit) {
                Err(failure) if !matches!(failure.kind, FailureKind::NotYet | FailureKind::Cancelled) => {
                    failures.push(failure)
                }
                outcome => return outcome,
            }
        }
        let kind = failures.iter().map(|failure| failure.kind).find(|kind| *kind != FailureKind::Missing);
        let mut messages: Vec<String> = failures.into_iter().map(|failure| failure.message).collect();
        if messages.is_empty() {
            messages.push(format!("servers.toml names no server for {}", project.language.name));
        }
        Err(Failure::new(kind.unwrap_or(FailureKind::Missing), messages.join("; ")))
    }

    fn acquire_from(
        &self,
        slot: &Arc<Slot>,
        max_servers: usize,
        waits: bool,
        wait_limit: &WaitLimit,
    ) -> Result<Arc<Server>, Failure> {
        let (name, began) = (&slot.spec.name, Instant::now());
        let not_yet = |why: &str| Err(Failure::new(FailureKind::NotYet, format!("{name} {why}")));
        let mut has_started = false;
        loop {
            if !has_started && slot.is_due() {
                has_started = self.admit(slot, max_servers);
                let is_late = wait_limit.deadline.is_some_and(|deadline| deadline < Instant::now());
                if !has_started
                    && (!waits
                        || is_late
                        || began.elapsed() > slot.spec.timeout()
                        || wait_limit.cancellation.is_cancelled())
                {
                    return not_yet(&format!("has to wait: {max_servers} servers are running, which is max_servers"));
                } else if !has_started {
                    self.stop_least_used();
                    std::thread::sleep(ROOM_POLL);
                    continue;
                }
            }
            let is_open = |server: &Server| server.connection.why_closed().is_none();
            let loading = match slot.state() {
                State::Down { failure, .. } => return Err(failure),
                State::Stopped if has_started => return not_yet("was stopped"),
                State::Running(server) if is_open(&server) && server.is_loaded() => return Ok(server),
                _ if !waits => return not_yet("is still starting"),
                State::Running(server) if is_open(&server) => Some(server),
                _ => None,
            };
            let mut states = slot.state.subscribe();
            let progress = async {
                let has_moved_on = |state: &State| match state {
                    State::Running(server) => is_open(server),
                    other => !matches!(other, State::Starting),
                };
                match &loading {
                    Some(server) => server.connection.until(|activity| activity.is_loaded).await,
                    None => drop(states.wait_for(has_moved_on).await),
                }
            };
            // Start-up has its own limit, whose failure says more; this one must not beat it to it.
            let limit = slot.spec.timeout() + if loading.is_some() { Duration::ZERO } else { 4 * CLOSING_TIME };
            self.runtime().block_on(wait_limit.wait_for(name, "starting", limit, progress))?;
        }
    }

    pub fn is_ready(&self, project: Project<'_>) -> bool {
        self.candidates(project).iter().any(|slot| matches!(slot.state(), State::Running(server) if server.is_loaded()))
    }

    pub fn is_started(&self, project: Project<'_>) -> bool {
        self.candidates(project).iter().any(|slot| slot.is_active())
    }

    /// Whether one of the language's servers is installed and allowed.
    pub fn could_start(&self, root: &Root, language: &Language) -> bool {
        language.servers.iter().any(|spec| self.programs(root, spec).is_ok())
    }

    /// Starts the language's server in the background, unless it is running or cannot.
    pub fn warm_up(&self, project: Project<'_>) -> Result<(), Failure> {
        self.acquire(project, false, &WaitLimit::default()).map(drop)
    }

    /// Runs `work` with the language's server; a second time, with a new one, if the first dies under it.
    pub fn with_session<T>(
        &self,
        project: Project<'_>,
        waits: bool,
        wait_limit: &WaitLimit,
        mut work: impl FnMut(&mut Session<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut attempt = || {
            let server = self.acquire(project, waits, wait_limit)?;
            Session::run(&server, project, self.runtime(), wait_limit, &mut work)
        };
        match attempt() {
            Err(failure) if failure.kind == FailureKind::Closed && waits => attempt(),
            outcome => outcome,
        }
    }

    /// Each server hears of them at the start of its next session.
    pub fn note_changes(&self, root: &Root, changes: &[Change]) {
        for slot in self.all().iter().filter(|slot| slot.root.id == root.id) {
            let State::Running(server) = slot.state() else { continue };
            let mut untold = server.untold.lock();
            for change in changes {
                let kind = untold.entry(change.path.clone()).or_insert(change.kind);
                if *kind != ChangeKind::Created || change.kind == ChangeKind::Deleted {
                    *kind = change.kind;
                }
            }
        }
    }

    /// One entry for each project that the server was wanted for; or else one that says whether it could start.
    pub fn status(&self, root: &Root, catalog: &Catalog, spec: &ServerSpec) -> Vec<ServerStatus> {
        let describe = |state: State, folder: Option<&Path>| {
            let (state, pid, error) = match state {
                State::Stopped => (ServerState::Stopped, None, None),
                State::Starting => (ServerState::Starting, None, None),
                State::Running(server) if server.is_loaded() => (ServerState::Ready, server.pid, server.trouble()),
                State::Running(server) => (ServerState::Starting, server.pid, None),
                State::Down { failure, .. } => (failure.kind.state(), None, Some(failure.message)),
            };
            let folder = folder.map(|folder| folder.to_string_lossy().into_owned());
            ServerStatus { name: spec.name.clone(), state, pid, error, folder }
        };
        let toolchain = self.environment.fingerprint(&catalog.toolchain_variables);
        let is_own = |key: &SlotKey| key.root == root.id && key.server == spec.name && key.toolchain == toolchain;
        let mut slots: Vec<_> =
            self.servers.slots.iter().filter(|slot| is_own(slot.key())).map(|slot| slot.clone()).collect();
        slots.retain(|slot| !matches!(slot.state(), State::Stopped));
        slots.sort_by(|a, b| a.folder.cmp(&b.folder));
        if slots.is_empty() {
            let failure = self.programs(root, spec).err();
            return vec![describe(
                failure.map_or(State::Stopped, |failure| State::Down { failure, retry_at: Instant::now() }),
                None,
            )];
        }
        slots.iter().map(|slot| describe(slot.state(), Some(&slot.folder))).collect()
    }

    /// Starts exactly this server, waits until it is ready, and stops it. Returns its trouble, if it has any.
    pub fn try_out(&self, project: Project<'_>, spec: &Arc<ServerSpec>) -> Result<Option<String>, Failure> {
        let slot = self.slot(project, spec, project.folder_for(spec));
        let outcome = self.acquire_from(&slot, usize::MAX, true, &WaitLimit::default()).map(|server| server.trouble());
        slot.stop();
        self.wait_until_stopped(&[slot]);
        outcome
    }

    /// Stops the servers of the roots that `is_closing`.
    pub fn close(&self, is_closing: impl Fn(&Root) -> bool) {
        let slots: Vec<_> = self.all().into_iter().filter(|slot| is_closing(&slot.root)).collect();
        self.servers.slots.retain(|_, slot| !is_closing(&slot.root));
        slots.iter().for_each(|slot| slot.stop());
        self.wait_until_stopped(&slots);
    }

    fn wait_until_stopped(&self, slots: &[Arc<Slot>]) {
        for slot in slots.iter().filter(|slot| slot.is_active()) {
            let mut states = slot.state.subscribe();
            let stopped = states.wait_for(|state| !matches!(state, State::Starting | State::Running(_)));
            if self.runtime().block_on(async { tokio::time::timeout(CLOSING_TIME, stopped).await.is_err() }) {
                tracing::debug!("{} is slow to stop", slot.spec.name);
            }
        }
    }
}

impl Drop for Servers {
    fn drop(&mut self) {
        // The last owner may be an async task, where a runtime cannot be waited for.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
