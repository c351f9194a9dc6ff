//! One call's use of a server, in which every answer is about the text that its question was about.
//!
//! Sessions run side by side while they show files as they are. One that shows any other text has the server alone.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::{StreamExt, TryStreamExt};
use lsp_types::request::{
    DocumentDiagnosticRequest, DocumentSymbolRequest, GotoDefinition, GotoImplementation, HoverRequest, References,
    Request, WorkspaceSymbolRequest,
};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::{RwLockReadGuard, RwLockWriteGuard};

use super::diagnostics::{self, Diagnostic};
use super::open_documents::Sent;
use super::replies::{self, Location, Symbol, WorkspaceSymbol};
use super::server::Server;
use super::showing::Showing;
use super::{Failure, FailureKind, Project, WaitLimit};
use crate::model::Text;
use crate::workspace::{RelativePath, uri};

const REQUESTS_IN_FLIGHT: usize = 8;
/// After this many in which a document changed under its question, a call has the server alone.
const SHARED_ATTEMPTS: usize = 2;
/// A session that waits to be alone keeps new ones out for this long at a time. Any longer, and one slow request would
/// hold them all up through it.
const BARRING_TIME: Duration = Duration::from_millis(100);

/// A text that the server has been given as a file's content.
#[derive(Clone)]
pub struct Shown {
    uri: String,
    text: Arc<Text>,
}

#[derive(Clone, Copy, Debug)]
pub enum Lookup {
    Definition,
    References,
    Implementation,
}

enum Turn<'a> {
    Shared { _guard: RwLockReadGuard<'a, ()> },
    Alone { _guard: RwLockWriteGuard<'a, ()> },
}

/// Why a shared session has to be run again.
#[derive(Clone, Copy)]
enum Setback {
    Overtaken,
    MustBeAlone,
}

pub struct Session<'a> {
    server: &'a Server,
    project: Project<'a>,
    runtime: &'a Handle,
    wait_limit: &'a WaitLimit,
    turn: Turn<'a>,
    shown: Vec<(PathBuf, Sent)>,
    /// Files that were shown with a text that they do not have.
    pretended: Vec<RelativePath>,
    setback: Cell<Option<Setback>>,
    is_settled: bool,
}

async fn take_turn(server: &Server, is_alone: bool) -> Turn<'_> {
    if !is_alone {
        return Turn::Shared { _guard: server.turn.read().await };
    }
    loop {
        if let Ok(_guard) = tokio::time::timeout(BARRING_TIME, server.turn.write()).await {
            return Turn::Alone { _guard };
        }
    }
}

impl<'a> Session<'a> {
    pub(super) fn run<T>(
        server: &'a Server,
        project: Project<'a>,
        runtime: &'a Handle,
        wait_limit: &'a WaitLimit,
        mut work: impl FnMut(&mut Session<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut shared_attempts = SHARED_ATTEMPTS;
        loop {
            let turn = take_turn(server, shared_attempts == 0);
            let turn = wait_limit.wait_for(&server.spec.name, "busy with other calls", server.spec.timeout(), turn);
            let (turn, (shown, pretended, setback, is_settled)) = (runtime.block_on(turn)?, Default::default());
            let mut session =
                Self { server, project, runtime, wait_limit, turn, shown, pretended, setback, is_settled };
            session.showing().catch_up();
            let outcome = work(&mut session);
            match session.setback.get() {
                None => return outcome,
                Some(Setback::Overtaken) => shared_attempts -= 1,
                Some(Setback::MustBeAlone) => shared_attempts = 0,
            }
        }
    }

    pub fn server_name(&self) -> &'a str {
        &self.server.spec.name
    }

    pub fn trouble(&self) -> Option<String> {
        self.server.trouble()
    }

    fn showing(&self) -> Showing<'a> {
        Showing::begin(self.server, self.project)
    }

    /// A text that the file does not have is shown until the session ends, under the file's real URI. Under any other
    /// the server would not know the file's project, and would see its symbols twice.
    pub fn show(&mut self, path: &Path, language_id: &str, text: &Arc<Text>) -> Shown {
        let (root, mut showing) = (self.project.root, self.showing());
        let is_open = showing.document(path).is_some_and(|open| open.text_hash == text.hash());
        let has_other_text = |file: &RelativePath| !root.read(file).is_ok_and(|present| present.hash() == text.hash());
        match (root.relative(path).filter(|file| !is_open && has_other_text(file)), &self.turn) {
            (Some(_), Turn::Shared { .. }) => self.setback.set(Some(Setback::MustBeAlone)),
            (pretended, _) => {
                self.pretended.extend(pretended);
                self.shown.retain(|(earlier, _)| earlier != path);
                self.shown.push((path.to_owned(), showing.show(path, language_id, text)));
            }
        }
        Shown { uri: uri::from_path(path), text: text.clone() }
    }

    /// Fails if the server lacks a text in `shown`. If it `gave_nothing`, also where one has been opened again, which
    /// may be the cause.
    fn check_texts(&self, gave_nothing: bool) -> Result<(), Failure> {
        let showing = self.showing();
        let is_kept = |(path, sent): &(PathBuf, Sent)| {
            let now = showing.document(path).map(|open| open.sent);
            now.is_some_and(|now| now.first == sent.first && !(gave_nothing && now.last != sent.last))
        };
        if self.setback.get().is_none() && matches!(self.turn, Turn::Shared { .. }) && !self.shown.iter().all(is_kept) {
            self.setback.set(Some(Setback::Overtaken));
        }
        self.setback.get().map_or(Ok(()), |_| Err(Failure::new(FailureKind::NotYet, "the session is run again")))
    }

    /// Sends several requests at once, and reads each reply with `read`.
    fn ask<R: Request, T>(
        &self,
        requests: Vec<Value>,
        read: impl Fn(usize, Value) -> serde_json::Result<T>,
    ) -> Result<Vec<T>, Failure> {
        self.check_texts(false)?;
        let asking = futures::stream::iter(requests).map(|params| self.server.request::<R>(params, self.wait_limit));
        let replies = self.runtime.block_on(asking.buffered(REQUESTS_IN_FLIGHT).try_collect::<Vec<Value>>());
        let gave_nothing = replies.as_ref().ok().is_none_or(|replies| replies.iter().any(Value::is_null));
        let replies = self.check_texts(gave_nothing).and(replies)?;
        let malformed = |error| {
            Failure::new(
                FailureKind::Failed,
                format!("{} sent a malformed reply to {}: {error}", self.server_name(), R::METHOD),
            )
        };
        replies.into_iter().enumerate().map(|(index, reply)| read(index, reply).map_err(malformed)).collect()
    }

    pub fn symbols(&self, documents: &[Shown]) -> Result<Vec<Vec<Symbol>>, Failure> {
        let requests = documents.iter().map(|shown| json!({"textDocument": {"uri": shown.uri}})).collect();
        let read = |index: usize, reply| replies::document_symbols(reply, &documents[index].text, self.server.encoding);
        self.ask::<DocumentSymbolRequest, _>(requests, read)
    }

    /// Waits for the work without which answers across files are partial.
    fn settle(&mut self, shown: &Shown) -> Result<(), Failure> {
        if !std::mem::replace(&mut self.is_settled, true) && self.server.spec.ready.progress.is_some() {
            // The work starts when a file is opened, and has been announced by the time that file is parsed.
            self.symbols(std::slice::from_ref(shown))?;
            let finished = self.server.connection.until(|activity| activity.work.is_empty());
            self.runtime.block_on(self.wait_limit.wait_for(
                self.server_name(),
                "indexing",
                self.server.spec.timeout(),
                finished,
            ))?;
        }
        Ok(())
    }

    /// Some servers know no project until one of its files, `sample`, is open.
    pub fn workspace_symbols(&mut self, sample: &Shown, query: &str) -> Result<Vec<WorkspaceSymbol>, Failure> {
        self.settle(sample)?;
        let read = |_, reply| replies::workspace_symbols(reply, self.server.encoding);
        Ok(self.ask::<WorkspaceSymbolRequest, _>(vec![json!({"query": query})], read)?.concat())
    }

    fn at(&self, shown: &Shown, offset: usize) -> Value {
        json!({"textDocument": {"uri": shown.uri}, "position": shown.text.position(offset, self.server.encoding)})
    }

    /// One list of locations for each offset.
    pub fn look_up(&mut self, lookup: Lookup, shown: &Shown, offsets: &[usize]) -> Result<Vec<Vec<Location>>, Failure> {
        self.settle(shown)?;
        let answers = self.locate(lookup, shown, offsets)?;
        if self.showing().tell_of_unwatched_changes(answers.iter().flatten()) {
            self.locate(lookup, shown, offsets)
        } else {
            Ok(answers)
        }
    }

    fn locate(&self, lookup: Lookup, shown: &Shown, offsets: &[usize]) -> Result<Vec<Vec<Location>>, Failure> {
        let mut requests: Vec<Value> = offsets.iter().map(|&offset| self.at(shown, offset)).collect();
        let read = |_, reply| replies::locations(reply, self.server.encoding);
        match lookup {
            Lookup::Definition => self.ask::<GotoDefinition, _>(requests, read),
            Lookup::Implementation => self.ask::<GotoImplementation, _>(requests, read),
            Lookup::References => {
                requests.iter_mut().for_each(|params| params["context"] = json!({"includeDeclaration": false}));
                self.ask::<References, _>(requests, read)
            }
        }
    }

    /// Of the text that was shown last. A server that cannot be asked has until the `deadline` to send them.
    pub fn diagnostics(&mut self, shown: &Shown, deadline: Instant) -> Result<Vec<Diagnostic>, Failure> {
        self.settle(shown)?;
        let (server, name) = (self.server, self.server_name());
        let read = |items: Value| diagnostics::read(items, &shown.text, server.encoding, name);
        if server.answers_for_diagnostics {
            let request = json!({"textDocument": {"uri": shown.uri}});
            let mut lists =
                self.ask::<DocumentDiagnosticRequest, _>(vec![request], |_, mut reply| read(reply["items"].take()))?;
            return Ok(lists.remove(0));
        }
        // Once this is answered, it has loaded the project and has the text.
        self.symbols(std::slice::from_ref(shown))?;
        let (path, sent) = self.shown.last().expect("a text has been shown");
        let published = diagnostics::published(&server.connection, path, sent.last, sent.last_at);
        let waiting = async { tokio::time::timeout_at(deadline.into(), published).await };
        let waiting = self.wait_limit.wait_for(name, "checking the file", server.spec.timeout(), waiting);
        let items = self.runtime.block_on(waiting)?.ok().flatten();
        self.check_texts(true)?;
        let silent =
            || Failure::new(FailureKind::NotYet, format!("{name} has sent no diagnostics for the present text"));
        read(items.ok_or_else(silent)?)
            .map_err(|error| Failure::new(FailureKind::Failed, format!("{name} sent malformed diagnostics: {error}")))
    }

    /// The declaration at each offset, with its type, as the server prints it.
    pub fn hovers(&self, shown: &Shown, offsets: &[usize]) -> Result<Vec<Option<String>>, Failure> {
        let requests = offsets.iter().map(|&offset| self.at(shown, offset)).collect();
        self.ask::<HoverRequest, _>(requests, |_, reply| Ok(replies::hover_code(&reply)))
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let mut showing = self.showing();
        self.pretended.iter().for_each(|path| showing.show_present(path));
        showing.close_least_used();
        *self.server.last_used.lock() = Instant::now();
    }
}
