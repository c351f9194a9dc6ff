//! Whom a call may ask, and how long it waits for a server.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::coverage::Weight;
use super::{Backend, Broker, Caller, Ledger};
use crate::limits::MAX_SERVER_WAIT;
use crate::model::{Error, ErrorCode, Result};
use crate::servers::{Failure, FailureKind, Project, Session, WaitLimit};

/// How long `auto` waits for a ready server whose answer it can do without.
const SHORT_WAIT: Duration = Duration::from_millis(300);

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

pub struct Backends<'a> {
    pub choice: Backend,
    pub broker: &'a Arc<Broker>,
    pub caller: &'a Caller,
    pub ledger: Ledger,
}

impl<'a> Backends<'a> {
    pub fn new(broker: &'a Arc<Broker>, choice: Option<Backend>, caller: &'a Caller) -> Self {
        Self { choice: choice.unwrap_or(broker.options.backend), broker, caller, ledger: Ledger::default() }
    }

    /// For a question on the side, whose gaps are not this answer's.
    pub fn aside(&self, choice: Backend) -> Self {
        Self::new(self.broker, Some(choice), self.caller)
    }

    /// For a question that is not worth waiting for a server to start.
    pub fn without_waiting(&self, project: Project<'_>) -> Self {
        self.warm_up(project);
        let would_wait = self.choice == Backend::Auto && !self.broker.pool.is_ready(project);
        self.aside(if would_wait { Backend::Syntax } else { self.choice })
    }

    /// Whether a server that the answer does not depend on may be started or asked.
    pub(super) fn may_use_extras(&self) -> bool {
        self.choice == Backend::Lsp || (self.choice == Backend::Auto && self.broker.options.is_resident)
    }

    /// Runs `work` with the project's server, as far as the backend allows.
    pub(super) fn ask<T>(
        &self,
        project: Project<'_>,
        need: Need,
        mut work: impl FnMut(&mut Session<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let language = &project.language.name;
        let (waits, deadline) = match (self.choice, need) {
            (Backend::Syntax, _) => {
                let message = format!("backend \"syntax\" starts no server, and {language} needs one for this");
                return Err(Failure::new(FailureKind::Missing, message));
            }
            (Backend::Auto, Need::Extra(_)) if !self.starts_unneeded(project) => {
                let message =
                    format!("in a linked worktree, the {language} server starts only for a call that needs it");
                return Err(Failure::new(FailureKind::NotYet, message));
            }
            (Backend::Auto, Need::Extra(limit)) => (false, Some(Instant::now() + limit)),
            (_, Need::AnswerBy(deadline)) => (true, Some(deadline)),
            _ => (true, None),
        };
        let has_stand_in = self.choice == Backend::Auto && project.language.has_grammar;
        let latest = (self.caller.gives_up || has_stand_in).then(|| self.caller.called_at + MAX_SERVER_WAIT);
        let deadline = deadline.into_iter().chain(latest).min();
        if deadline.is_some_and(|deadline| deadline < Instant::now()) {
            let message = format!("no time was left to wait for the {language} server; call again");
            return Err(Failure::new(FailureKind::NotYet, message));
        }
        if waits && !self.broker.pool.is_ready(project) {
            self.caller.report(format!("waiting for the {language} server"), None);
        }
        let wait_limit = WaitLimit { deadline, cancellation: self.caller.cancellation.clone() };
        self.broker.pool.with_session(project, waits, &wait_limit, |session| {
            self.ledger.effort.servers_asked.lock().insert(session.server_name().to_owned());
            let answer = work(session)?;
            self.ledger.answered_by(session.server_name());
            Ok(answer)
        })
    }

    /// There can be a worktree for each of many agents, and a server for each would be too much to start on a guess.
    fn starts_unneeded(&self, project: Project<'_>) -> bool {
        !project.root.is_in_linked_worktree() || self.broker.pool.is_started(project)
    }

    /// Starts the project's server, in case calls to come have a use for it.
    pub(super) fn warm_up(&self, project: Project<'_>) {
        if self.starts_unneeded(project) {
            self.start_server(project);
        }
    }

    /// Does not wait for it.
    pub(super) fn start_server(&self, project: Project<'_>) {
        if self.choice == Backend::Auto
            && self.broker.options.is_resident
            && let Err(failure) = self.broker.pool.warm_up(project)
        {
            tracing::trace!("{failure}");
        }
    }

    /// Under `auto`, goes on without the server and says so. `is_needed` makes that a gap.
    pub(super) fn fall_back(&self, failure: &Failure, is_needed: bool) -> Result<()> {
        if self.choice == Backend::Lsp || failure.kind == FailureKind::Cancelled {
            return Err(unavailable(failure));
        }
        let weight = if is_needed { Weight::Gap } else { Weight::Remark };
        self.ledger.add_effect(weight, "Answered from syntax", &failure.message);
        Ok(())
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
