//! Exclusive use of a server, so that every answer is about the text that its question was about.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use futures::{StreamExt, TryStreamExt};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
};
use lsp_types::request::{
    DocumentSymbolRequest, GotoDefinition, GotoImplementation, HoverRequest, References, Request,
    WorkspaceSymbolRequest,
};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::MutexGuard;

use super::open_documents::{OpenDocument, OpenDocuments};
use super::replies::{self, Location, Symbol, WorkspaceSymbol};
use super::server::{Server, Synchronisation};
use super::{Failure, FailureKind, Project, WaitLimit};
use crate::model::{Encoding, Position, Text};
use crate::workspace::{ChangeKind, Stamp, uri};

const MAX_OPEN_DOCUMENTS: usize = 48;
/// Servers read changed files in the background, or not at all; up to this many are handed to them outright.
const MAX_CHANGES_SHOWN: usize = 16;
const REQUESTS_IN_FLIGHT: usize = 8;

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

pub struct Session<'a> {
    server: &'a Server,
    project: Project<'a>,
    runtime: &'a Handle,
    wait_limit: &'a WaitLimit,
    documents: MutexGuard<'a, OpenDocuments>,
    /// Files that were shown with a text that they do not have.
    pretended: Vec<String>,
    is_settled: bool,
}

impl<'a> Session<'a> {
    pub(super) fn begin(
        server: &'a Server,
        project: Project<'a>,
        runtime: &'a Handle,
        wait_limit: &'a WaitLimit,
    ) -> Result<Self, Failure> {
        let turn = wait_limit.wait_for(
            &server.spec.name,
            "busy with other calls",
            server.spec.timeout(),
            server.documents.lock(),
        );
        let documents = runtime.block_on(turn)?;
        let mut session =
            Self { server, project, runtime, wait_limit, documents, pretended: Vec::new(), is_settled: false };
        session.catch_up();
        Ok(session)
    }

    pub fn server_name(&self) -> &'a str {
        &self.server.spec.name
    }

    pub fn trouble(&self) -> Option<String> {
        self.server.trouble()
    }

    fn catch_up(&mut self) {
        let (root, untold) = (self.project.root, std::mem::take(&mut *self.server.untold.lock()));
        if !untold.is_empty() {
            self.documents.by_path.values_mut().for_each(|document| document.is_dated = true);
            let number = |kind: ChangeKind| match kind {
                ChangeKind::Created => 1,
                ChangeKind::Modified => 2,
                ChangeKind::Deleted => 3,
            };
            let events = untold
                .iter()
                .map(|(path, kind)| json!({"uri": uri::from_path(&root.absolute(path)), "type": number(*kind)}));
            self.server.connection.notify::<DidChangeWatchedFiles>(json!({"changes": events.collect::<Value>()}));
        }
        for path in untold.keys() {
            if untold.len() <= MAX_CHANGES_SHOWN || self.documents.by_path.contains_key(&root.absolute(path)) {
                self.show_present(path);
            }
        }
        root.buffers().iter().for_each(|(path, _)| self.show_present(path));
    }

    /// Shows the file as it is now if it is this server's, or closes it if it is gone.
    fn show_present(&mut self, path: &str) {
        let Project { root, catalog, .. } = self.project;
        let language = catalog.language_of(path, || root.read_opening(path));
        let language =
            language.filter(|language| language.servers.iter().any(|spec| spec.name == self.server.spec.name));
        match language.and_then(|language| Some((language, root.read(path).ok()?))) {
            Some((language, text)) => drop(self.show(&root.absolute(path), language.id_for(path), &text)),
            None => self.close(&root.absolute(path)),
        }
    }

    fn close(&mut self, path: &Path) {
        if self.documents.by_path.remove(path).is_some() {
            self.server
                .connection
                .notify::<DidCloseTextDocument>(json!({"textDocument": {"uri": uri::from_path(path)}}));
        }
    }

    pub fn show(&mut self, path: &Path, language_id: &str, text: &Arc<Text>) -> Shown {
        let content = || text.for_parsing();
        let change = |open: &OpenDocument| match (self.server.synchronisation, open.end) {
            (Synchronisation::WholeText, _) => Some(json!({"text": content()})),
            (Synchronisation::Ranges, Some(end)) => {
                Some(json!({"range": {"start": {"line": 0, "character": 0}, "end": end}, "text": content()}))
            }
            _ => None,
        };
        let earlier = self.documents.by_path.get(path);
        let is_current = earlier.is_some_and(|open| open.text_hash == text.hash() && !open.is_dated);
        let change = earlier.filter(|open| open.text_hash != text.hash()).and_then(change);
        let end = earlier.filter(|_| is_current).map_or_else(|| end_of(text, self.server.encoding), |open| open.end);
        // Any server takes a document that is closed and opened again.
        if !is_current && change.is_none() {
            self.close(path);
        }
        self.documents.clock += 1;
        let (uri, version, connection) = (uri::from_path(path), self.documents.clock, &self.server.connection);
        let open = OpenDocument { text_hash: text.hash(), end, last_used: version, is_dated: false };
        self.documents.by_path.insert(path.to_owned(), open);
        match change {
            _ if is_current => {}
            Some(change) => connection.notify::<DidChangeTextDocument>(
                json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}),
            ),
            None => connection.notify::<DidOpenTextDocument>(
                json!({"textDocument": {"uri": uri, "languageId": language_id, "version": version, "text": content()}}),
            ),
        }
        Shown { uri, text: text.clone() }
    }

    /// Shows another text under a file's real URI, until the session ends. Under any other URI the server would not
    /// know the file's project, and would see its symbols twice.
    pub fn pretend(&mut self, path: &str, language_id: &str, text: &Arc<Text>) -> Shown {
        self.pretended.push(path.to_owned());
        self.show(&self.project.root.absolute(path), language_id, text)
    }

    /// Sends several requests at once, and reads each reply with `read`.
    fn ask<R: Request, T>(
        &self,
        requests: Vec<Value>,
        read: impl Fn(usize, Value) -> serde_json::Result<T>,
    ) -> Result<Vec<T>, Failure> {
        let asking = futures::stream::iter(requests).map(|params| self.server.request::<R>(params, self.wait_limit));
        let replies: Vec<Value> = self.runtime.block_on(asking.buffered(REQUESTS_IN_FLIGHT).try_collect())?;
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
        if self.tell_of_unwatched_changes(answers.iter().flatten()) {
            self.locate(lookup, shown, offsets)
        } else {
            Ok(answers)
        }
    }

    /// Nobody watches what git ignores or what lies outside the root, so a server may have answered from an old text.
    /// Returns whether any of these files has changed since the server could have heard of it.
    fn tell_of_unwatched_changes<'l>(&mut self, locations: impl Iterator<Item = &'l Location>) -> bool {
        let mut events = Vec::new();
        for path in locations.map(|location| &location.path).collect::<BTreeSet<_>>() {
            let Some(stamp) = Stamp::at(path).filter(|stamp| stamp.is_after(self.server.started_at)) else { continue };
            if !self.documents.by_path.contains_key(path)
                && self.documents.told.insert(path.clone(), stamp) != Some(stamp)
            {
                events.push(json!({"uri": uri::from_path(path), "type": 2}));
            }
        }
        if !events.is_empty() {
            self.server.connection.notify::<DidChangeWatchedFiles>(json!({"changes": events}));
        }
        !events.is_empty()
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

    /// The declaration at each offset, with its type, as the server prints it.
    pub fn hovers(&self, shown: &Shown, offsets: &[usize]) -> Result<Vec<Option<String>>, Failure> {
        let requests = offsets.iter().map(|&offset| self.at(shown, offset)).collect();
        self.ask::<HoverRequest, _>(requests, |_, reply| Ok(replies::hover_code(&reply)))
    }
}

fn end_of(text: &Text, encoding: Encoding) -> Option<Position> {
    // Against the protocol, some servers end a line at these too.
    let is_plain = !text.as_str().contains(['\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']);
    is_plain.then(|| text.position(text.len(), encoding))
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        for path in std::mem::take(&mut self.pretended) {
            self.show_present(&path);
        }
        let root = self.project.root;
        let is_buffer = |path: &Path| root.relative(path).is_some_and(|path| root.has_buffer(&path));
        let mut closable: Vec<_> =
            self.documents.by_path.iter().map(|(path, open)| (open.last_used, path.clone())).collect();
        closable.retain(|(_, path)| !is_buffer(path));
        closable.sort();
        let excess = closable.len().saturating_sub(MAX_OPEN_DOCUMENTS);
        closable[..excess].iter().for_each(|(_, path)| self.close(path));
        *self.server.last_used.lock() = Instant::now();
    }
}
