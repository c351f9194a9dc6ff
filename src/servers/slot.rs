//! The life of one server for one project: lazy start, restart with back-off, and shutdown when idle.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::launch::Launch;
use super::process::Process;
use super::server::Server;
use super::{Environment, Failure, FailureKind};
use crate::config::ServerSpec;
use crate::workspace::Root;

/// A server that fails this many times in a row is given a rest, which doubles with each further failure.
const MAX_FAILURES: u32 = 5;
const MAX_DOUBLINGS: u32 = 5;
/// One that ran for this long is forgiven its earlier failures.
const HEALTHY_TIME: Duration = Duration::from_secs(60);
const FIRST_RESTART_DELAY: Duration = Duration::from_millis(100);
/// A server that could not start, or was not there, is left alone for this long, times its failures.
const RETRY_DELAY: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub enum State {
    Stopped,
    Starting,
    Running(Arc<Server>),
    Down { failure: Failure, retry_at: Instant },
}

pub struct Slot {
    pub spec: Arc<ServerSpec>,
    pub root: Arc<Root>,
    pub folder: PathBuf,
    environment: Arc<Environment>,
    pub state: watch::Sender<State>,
    failures: AtomicU32,
    stop: parking_lot::Mutex<CancellationToken>,
}

impl Slot {
    pub fn new(spec: Arc<ServerSpec>, root: Arc<Root>, folder: PathBuf, environment: Arc<Environment>) -> Self {
        Self {
            spec,
            root,
            folder,
            environment,
            state: watch::Sender::new(State::Stopped),
            failures: AtomicU32::new(0),
            stop: Default::default(),
        }
    }

    pub fn state(&self) -> State {
        self.state.borrow().clone()
    }

    pub fn is_active(&self) -> bool {
        matches!(*self.state.borrow(), State::Starting | State::Running(_))
    }

    pub fn is_due(&self) -> bool {
        match &*self.state.borrow() {
            State::Stopped => true,
            State::Down { retry_at, .. } => *retry_at <= Instant::now(),
            State::Starting | State::Running(_) => false,
        }
    }

    fn launch(&self) -> Launch<'_> {
        Launch { spec: &self.spec, root: &self.root, folder: &self.folder, environment: &self.environment }
    }

    /// The programs to try, or `None` after noting why there are none.
    pub fn find_programs(&self) -> Option<Vec<PathBuf>> {
        let retry_at = Instant::now() + RETRY_DELAY;
        self.launch().programs().map_err(|failure| self.state.send_replace(State::Down { failure, retry_at })).ok()
    }

    pub fn start(self: &Arc<Self>, programs: Vec<PathBuf>, runtime: &Handle) {
        let stop = CancellationToken::new();
        *self.stop.lock() = stop.clone();
        self.state.send_replace(State::Starting);
        let slot = self.clone();
        runtime.spawn(async move {
            let ending = slot.run(&programs, &stop).await;
            slot.state.send_replace(ending);
        });
    }

    pub fn stop(&self) {
        self.stop.lock().cancel();
    }

    async fn run(&self, programs: &[PathBuf], stop: &CancellationToken) -> State {
        let starting = async {
            let failures = self.failures.load(Ordering::Relaxed);
            if failures < MAX_FAILURES {
                tokio::time::sleep(FIRST_RESTART_DELAY * ((1 << failures) - 1)).await;
            }
            Server::start(&self.spec, &self.launch(), programs).await
        };
        let (server, mut process) = match stop.run_until_cancelled(starting).await {
            None => return State::Stopped,
            Some(Err(failure)) => return self.after(failure, RETRY_DELAY),
            Some(Ok((server, process))) => (Arc::new(server), process),
        };
        let began = Instant::now();
        self.state.send_replace(State::Running(server.clone()));
        let has_crashed = tokio::select! {
            () = server.connection.until(|_| false) => true,
            () = exit_of(process.as_mut()) => true,
            () = idleness(&server) => false,
            () = stop.cancelled() => false,
        };
        let why = server.connection.why_closed().unwrap_or_else(|| "it exited".to_owned());
        // Whoever asks from now on waits for the next state.
        self.state.send_replace(State::Starting);
        if let Some(process) = process.take_if(|_| !has_crashed) {
            server.shut_down(process).await;
        }
        if !has_crashed || began.elapsed() > HEALTHY_TIME {
            self.failures.store(0, Ordering::Relaxed);
        }
        if !has_crashed {
            return State::Stopped;
        }
        let why = match process {
            Some(process) => process.post_mortem(&why).await,
            None => why,
        };
        self.after(Failure::new(FailureKind::Failed, format!("{} stopped: {why}", self.spec.name)), Duration::ZERO)
    }

    fn after(&self, mut failure: Failure, delay: Duration) -> State {
        tracing::warn!("{failure}");
        let failures = self.failures.fetch_add(1, Ordering::Relaxed) + 1;
        let Some(further) = failures.checked_sub(MAX_FAILURES) else {
            return State::Down { failure, retry_at: Instant::now() + delay * failures };
        };
        let rest = self.spec.retry_time() * (1 << further.min(MAX_DOUBLINGS));
        failure.message = format!("after {failures} failures it is not started again for {rest:?}. {failure}");
        State::Down { failure, retry_at: Instant::now() + rest }
    }
}

/// A child of the server can keep its output open after it has gone.
async fn exit_of(process: Option<&mut Process>) {
    match process {
        Some(process) => process.exited().await,
        None => std::future::pending().await,
    }
}

async fn idleness(server: &Server) {
    loop {
        let deadline = *server.last_used.lock() + server.spec.idle_time();
        tokio::time::sleep_until(deadline.into()).await;
        if server.is_in_use() {
            *server.last_used.lock() = Instant::now();
        } else if server.last_used.lock().elapsed() >= server.spec.idle_time() {
            return;
        }
    }
}
