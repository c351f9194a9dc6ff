//! One call: whom it may ask, how long it waits, and what it has to admit.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::{Backend, Broker};
use crate::model::{Error, ErrorCode, Outline, Result};
use crate::servers::{Failure, FailureKind, Patience, Project, Session};

/// How long `auto` waits for a ready server whose answer it can do without.
const SHORT_WAIT: Duration = Duration::from_millis(300);
const MAX_NOTES: usize = 12;

#[derive(Clone, Debug)]
pub struct Progress {
    pub doing: String,
    /// How many of how many, where that is known.
    pub steps: Option<(usize, usize)>,
}

/// The way back to whoever made a call.
#[derive(Clone, Default)]
pub struct Caller {
    pub cancellation: CancellationToken,
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Coverage {
    pub complete: bool,
    pub backends: Vec<String>,
    pub notes: Vec<String>,
}

impl Default for Coverage {
    fn default() -> Self {
        Self { complete: true, backends: Vec::new(), notes: Vec::new() }
    }
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Effort {
    servers_asked: Mutex<BTreeSet<String>>,
    pub(super) cache_hits: AtomicUsize,
    pub(super) files_parsed: AtomicUsize,
}

/// How much a call depends on a server.
#[derive(Clone, Copy, Debug)]
pub(super) enum Need {
    /// Syntax has an answer. `auto` asks only a server that is ready, and for no longer than this.
    Extra(Duration),
    /// Only a server can answer well, so `auto` waits too.
    Answer,
    AnswerBy(Instant),
}

impl Need {
    pub(super) const GLANCE: Self = Self::Extra(SHORT_WAIT);
}

pub struct Call<'a> {
    pub broker: &'a Arc<Broker>,
    pub backend: Backend,
    pub caller: &'a Caller,
    pub effort: Effort,
    coverage: Mutex<Coverage>,
}

impl<'a> Call<'a> {
    pub fn new(broker: &'a Arc<Broker>, backend: Option<Backend>, caller: &'a Caller) -> Self {
        let backend = backend.unwrap_or(broker.options.backend);
        Self { broker, backend, caller, effort: Effort::default(), coverage: Mutex::default() }
    }

    /// For a question on the side, whose gaps are not this answer's.
    pub(super) fn aside(&self, backend: Backend) -> Self {
        Self::new(self.broker, Some(backend), self.caller)
    }

    pub fn coverage(&self) -> Coverage {
        let mut coverage = self.coverage.lock().clone();
        coverage.backends.sort_by(|a, b| (a != Outline::SYNTAX, a).cmp(&(b != Outline::SYNTAX, b)));
        if coverage.notes.len() > MAX_NOTES {
            let left_out = coverage.notes.split_off(MAX_NOTES - 1).len();
            coverage.notes.push(format!("{left_out} more notes are left out; status lists skipped files and servers."));
        }
        coverage
    }

    pub fn take_on(&self, coverage: &Coverage) {
        coverage.backends.iter().for_each(|backend| self.answered_by(backend));
        coverage.notes.iter().for_each(|note| self.note(note.clone()));
        self.coverage.lock().complete &= coverage.complete;
    }

    pub fn answered_by(&self, backend: &str) {
        let backends = &mut self.coverage.lock().backends;
        if !backends.iter().any(|known| known == backend) {
            backends.push(backend.to_owned());
        }
    }

    /// Something worth knowing that takes nothing away from the answer.
    pub fn note(&self, note: String) {
        let notes = &mut self.coverage.lock().notes;
        if !notes.iter().take(4 * MAX_NOTES).any(|known| *known == note) {
            notes.push(note);
        }
    }

    /// Part of the answer may be missing, for this reason.
    pub fn gap(&self, note: String) {
        let coverage = &mut *self.coverage.lock();
        if !coverage.notes.iter().take(4 * MAX_NOTES).any(|known| *known == note) {
            // The first gap leads, so that a reader meets the cause first.
            coverage.notes.insert(if coverage.complete { 0 } else { coverage.notes.len() }, note);
        }
        coverage.complete = false;
    }

    pub(super) fn report(&self, doing: impl Into<String>, steps: Option<(usize, usize)>) {
        if let Some(on_progress) = &self.caller.on_progress {
            on_progress(Progress { doing: doing.into(), steps });
        }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.caller.cancellation.is_cancelled()
    }

    pub fn check_cancelled(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::new(ErrorCode::Cancelled, "the call was cancelled")) } else { Ok(()) }
    }

    pub(super) fn count(&self, counter: fn(&Effort) -> &AtomicUsize) {
        counter(&self.effort).fetch_add(1, Ordering::Relaxed);
    }

    /// Whether a server that the answer does not depend on may be started or asked.
    pub(super) fn may_use_extras(&self) -> bool {
        self.backend == Backend::Lsp || (self.backend == Backend::Auto && self.broker.options.is_resident)
    }

    /// Runs `work` with the project's server, as far as the backend allows.
    pub(super) fn ask<T>(
        &self,
        project: Project<'_>,
        need: Need,
        mut work: impl FnMut(&mut Session<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let language = &project.language.name;
        let (waits, deadline) = match (self.backend, need) {
            (Backend::Syntax, _) => {
                let message = format!("backend \"syntax\" starts no server, and {language} needs one for this");
                return Err(Failure::new(FailureKind::Missing, message));
            }
            (Backend::Auto, Need::Extra(limit)) => (false, Some(Instant::now() + limit)),
            (_, Need::AnswerBy(deadline)) => (true, Some(deadline)),
            _ => (true, None),
        };
        if waits && !self.broker.pool.is_ready(project) {
            self.report(format!("waiting for the {language} server"), None);
        }
        let patience = Patience { deadline, cancellation: self.caller.cancellation.clone() };
        self.broker.pool.with_session(project, waits, &patience, |session| {
            self.effort.servers_asked.lock().insert(session.server_name().to_owned());
            let answer = work(session)?;
            self.answered_by(session.server_name());
            Ok(answer)
        })
    }

    /// Starts the project's server for the calls to come.
    pub(super) fn warm_up(&self, project: Project<'_>) {
        if self.backend == Backend::Auto
            && self.broker.options.is_resident
            && let Err(failure) = self.broker.pool.warm_up(project)
        {
            tracing::trace!("{failure}");
        }
    }

    /// Under `auto`, goes on without the server and says so. `is_needed` makes that a gap.
    pub(super) fn fall_back(&self, failure: &Failure, is_needed: bool) -> Result<()> {
        if self.backend == Backend::Lsp || failure.kind == FailureKind::Cancelled {
            return Err(unavailable(failure));
        }
        let note = format!("Answered from syntax: {}.", brief(&failure.message));
        if is_needed {
            self.gap(note)
        } else {
            self.note(note)
        }
        Ok(())
    }
}

/// Its first line. The rest, such as a dead server's last words, is in `status`.
pub(super) fn brief(message: &str) -> String {
    match message.split_once('\n') {
        Some((first, _)) => format!("{} (status has more)", first.trim_end_matches("; its stderr ends with:")),
        None => message.to_owned(),
    }
}

pub(super) fn unavailable(failure: &Failure) -> Error {
    let code =
        if failure.kind == FailureKind::Cancelled { ErrorCode::Cancelled } else { ErrorCode::BackendUnavailable };
    let error = Error::new(code, &failure.message);
    if failure.kind == FailureKind::Untrusted {
        error.suggest("If you trust this code, start symbroker with --trust.")
    } else {
        error
    }
}
