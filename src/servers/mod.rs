//! The LSP client: finding, running and supervising language servers, and translating what they say.

mod connection;
mod diagnostics;
mod environment;
pub mod framing;
mod launch;
mod open_documents;
mod pool;
mod process;
mod project;
mod replies;
mod server;
mod session;
mod showing;
mod slot;
pub mod translate;

use std::time::{Duration, Instant};

use serde::Serialize;
use tokio_util::sync::CancellationToken;

pub use diagnostics::{Diagnostic, Severity};
pub use environment::Environment;
pub use pool::{Pool, ServerStatus};
pub use project::Project;
pub use replies::{Location, WorkspaceSymbol};
pub use session::{Lookup, Session, Shown};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    Missing,
    Untrusted,
    /// It is starting, or did not answer within a deadline shorter than its own.
    NotYet,
    /// The connection ended; a restarted server may do better.
    Closed,
    Unsupported,
    Cancelled,
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ServerState {
    Ready,
    Starting,
    Stopped,
    Missing,
    Untrusted,
    Failed,
}

impl FailureKind {
    /// What `status` and `doctor` call a server that is down for this reason.
    pub fn state(self) -> ServerState {
        match self {
            Self::Missing => ServerState::Missing,
            Self::Untrusted => ServerState::Untrusted,
            _ => ServerState::Failed,
        }
    }
}

/// Why a server gave no answer.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}

/// How long a caller is prepared to wait.
#[derive(Clone, Debug, Default)]
pub struct WaitLimit {
    /// Without one, each step may take the server's `timeout_seconds`.
    pub deadline: Option<Instant>,
    pub cancellation: CancellationToken,
}

impl WaitLimit {
    /// Waits for `work`, which is what server `name` is `doing`.
    async fn wait_for<T>(
        &self,
        name: &str,
        doing: &str,
        limit: Duration,
        work: impl Future<Output = T>,
    ) -> Result<T, Failure> {
        let own_deadline = Instant::now() + limit;
        let deadline = self.deadline.map_or(own_deadline, |deadline| deadline.min(own_deadline));
        match self.cancellation.run_until_cancelled(tokio::time::timeout_at(deadline.into(), work)).await {
            Some(Ok(done)) => Ok(done),
            None => Err(Failure::new(FailureKind::Cancelled, "the call was cancelled")),
            Some(Err(_)) if deadline < own_deadline => {
                Err(Failure::new(FailureKind::NotYet, format!("{name} is still {doing}")))
            }
            Some(Err(_)) => {
                let message = format!("{name} timed out: it was still {doing} after {limit:?} (its timeout_seconds)");
                Err(Failure::new(FailureKind::Failed, message))
            }
        }
    }
}
