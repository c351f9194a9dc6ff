//! One call: whom it may ask, how long it waits, and what it has to admit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::coverage::{Coverage, Weight};
use super::{Backend, Broker, Repo};
use crate::index::Moment;
use crate::limits::{MAX_SERVER_WAIT, MAX_WORKING_TIME};
use crate::model::{Error, ErrorCode, Result};
use crate::servers::{Failure, FailureKind, Project, Session, WaitLimit};

/// How long `auto` waits for a ready server whose answer it can do without.
const SHORT_WAIT: Duration = Duration::from_millis(300);

#[derive(Clone, Debug)]
pub struct Progress {
    pub doing: String,
    /// How many of how many, where that is known.
    pub steps: Option<(usize, usize)>,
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
    /// By each root's slug. Shared with the questions on the side.
    refreshed: Arc<Mutex<BTreeMap<String, Moment>>>,
}

impl<'a> Call<'a> {
    pub fn new(broker: &'a Arc<Broker>, backend: Option<Backend>, caller: &'a Caller) -> Self {
        let backend = backend.unwrap_or(broker.options.backend);
        Self {
            broker,
            backend,
            caller,
            effort: Effort::default(),
            coverage: Mutex::default(),
            refreshed: Arc::default(),
        }
    }

    /// For a question on the side, whose gaps are not this answer's.
    pub(super) fn aside(&self, backend: Backend) -> Self {
        Self { refreshed: self.refreshed.clone(), ..Self::new(self.broker, Some(backend), self.caller) }
    }

    /// Takes in the writes that finished before the call. Without a watcher that is a whole listing, so it is done once.
    pub(super) fn refresh(&self, repo: &Repo) -> Moment {
        *self.refreshed.lock().entry(repo.root.slug.clone()).or_insert_with(|| repo.refresh(&self.broker.pool))
    }

    pub fn coverage(&self) -> Coverage {
        self.coverage.lock().clone().tidied()
    }

    pub fn take_on(&self, coverage: &Coverage) {
        coverage.backends.iter().for_each(|backend| self.answered_by(backend));
        coverage.notes.iter().for_each(|note| self.note(note.clone()));
        self.coverage.lock().complete &= coverage.complete;
    }

    pub fn answered_by(&self, backend: &str) {
        self.coverage.lock().add_backend(backend);
    }

    /// Something worth knowing that takes nothing away from the answer.
    pub fn note(&self, note: String) {
        self.coverage.lock().add(Weight::Remark, note);
    }

    /// Part of the answer may be missing, for this reason.
    pub fn gap(&self, note: String) {
        self.coverage.lock().add(Weight::Gap, note);
    }

    /// The same, for a cause that may have other effects too.
    pub(super) fn gap_because(&self, effect: &str, cause: &str) {
        self.coverage.lock().add_effect(Weight::Gap, effect, &brief(cause));
    }

    pub(super) fn skipped(&self, weight: Weight, path: &str, why: &str) {
        self.coverage.lock().add_skipped(weight, path, why);
    }

    /// When a search stops outlining the files that the index lacks.
    pub(super) fn deadline(&self) -> Instant {
        self.caller.called_at + MAX_WORKING_TIME
    }

    /// Whether it is time to answer with what there is.
    pub fn is_overdue(&self) -> bool {
        self.caller.gives_up && Instant::now() > self.deadline()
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
        let has_stand_in = self.backend == Backend::Auto && project.language.has_grammar;
        let latest = (self.caller.gives_up || has_stand_in).then(|| self.caller.called_at + MAX_SERVER_WAIT);
        let deadline = deadline.into_iter().chain(latest).min();
        if deadline.is_some_and(|deadline| deadline < Instant::now()) {
            let message = format!("no time was left to wait for the {language} server; call again");
            return Err(Failure::new(FailureKind::NotYet, message));
        }
        if waits && !self.broker.pool.is_ready(project) {
            self.report(format!("waiting for the {language} server"), None);
        }
        let wait_limit = WaitLimit { deadline, cancellation: self.caller.cancellation.clone() };
        self.broker.pool.with_session(project, waits, &wait_limit, |session| {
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
        let weight = if is_needed { Weight::Gap } else { Weight::Remark };
        self.coverage.lock().add_effect(weight, "Answered from syntax", &brief(&failure.message));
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
