//! Whoever made a call: how long they wait, and how to reach them.

use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use crate::limits::MAX_WORKING_TIME;
use crate::model::{Error, ErrorCode, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Progress {
    pub doing: String,
    /// How many of how many, where that is known.
    pub steps: Option<(usize, usize)>,
}

impl Progress {
    pub fn saying(doing: &str) -> Self {
        Self { doing: doing.to_owned(), steps: None }
    }
}

impl std::fmt::Display for Progress {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.steps {
            Some((done, total)) => write!(out, "{} ({done} of {total})", self.doing),
            None => out.write_str(&self.doing),
        }
    }
}

/// The way back to whoever made a call.
#[derive(Clone)]
pub struct Caller {
    pub cancellation: CancellationToken,
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    pub called_at: Instant,
    /// Whether it gives up on a slow call. A command does not, and calling again would only start it from cold.
    pub gives_up: bool,
}

impl Default for Caller {
    fn default() -> Self {
        Self { cancellation: CancellationToken::new(), on_progress: None, called_at: Instant::now(), gives_up: false }
    }
}

impl Caller {
    /// When a search stops outlining the files that the index lacks.
    pub(super) fn deadline(&self) -> Instant {
        self.called_at + MAX_WORKING_TIME
    }

    /// Whether it is time to answer with what there is.
    pub fn is_overdue(&self) -> bool {
        self.gives_up && Instant::now() > self.deadline()
    }

    /// The same for work that must leave time for other work.
    pub(super) fn is_half_overdue(&self) -> bool {
        self.gives_up && self.called_at.elapsed() > MAX_WORKING_TIME / 2
    }

    pub(super) fn report(&self, doing: impl Into<String>, steps: Option<(usize, usize)>) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(Progress { doing: doing.into(), steps });
        }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    pub fn check_cancelled(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::new(ErrorCode::Cancelled, "the call was cancelled")) } else { Ok(()) }
    }
}
