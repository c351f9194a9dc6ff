//! Tells a server of texts, and of changes to the workspace.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
};
use parking_lot::MutexGuard;
use serde_json::{Value, json};

use super::Project;
use super::open_documents::{OpenDocument, OpenDocuments, Sent};
use super::replies::Location;
use super::server::{Server, Synchronisation};
use crate::model::{Encoding, Position, Text};
use crate::workspace::{ChangeKind, Stamp, uri};

const MAX_OPEN_DOCUMENTS: usize = 48;
/// Servers read changed files in the background, or not at all; up to this many are handed to them outright.
const MAX_CHANGES_SHOWN: usize = 16;

/// While one exists, nobody else tells the server anything. It never waits for the server.
pub struct Showing<'a> {
    server: &'a Server,
    project: Project<'a>,
    documents: MutexGuard<'a, OpenDocuments>,
}

impl<'a> Showing<'a> {
    pub fn begin(server: &'a Server, project: Project<'a>) -> Self {
        Self { server, project, documents: server.documents.lock() }
    }

    pub fn document(&self, path: &Path) -> Option<&OpenDocument> {
        self.documents.by_path.get(path)
    }

    pub fn catch_up(&mut self) {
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
    pub fn show_present(&mut self, path: &str) {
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

    pub fn show(&mut self, path: &Path, language_id: &str, text: &Arc<Text>) -> Sent {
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
        let same = earlier.filter(|open| open.text_hash == text.hash()).map(|open| open.sent);
        // Any server takes a document that is closed and opened again.
        if !is_current && change.is_none() {
            self.close(path);
        }
        self.documents.clock += 1;
        let (uri, last_used, connection) = (uri::from_path(path), self.documents.clock, &self.server.connection);
        let version = same.filter(|_| is_current).map_or(last_used, |same| same.last);
        let last_at = same.filter(|_| is_current).map_or_else(Instant::now, |same| same.last_at);
        let sent = Sent { first: same.map_or(version, |same| same.first), last: version, last_at };
        let open = OpenDocument { text_hash: text.hash(), end, sent, last_used, is_dated: false };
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
        sent
    }

    /// Nobody watches what git ignores or what lies outside the root, so a server may have answered from an old text.
    /// Returns whether any of these files has changed since the server could have heard of it.
    pub fn tell_of_unwatched_changes<'l>(&mut self, locations: impl Iterator<Item = &'l Location>) -> bool {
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

    pub fn close_least_used(&mut self) {
        let root = self.project.root;
        let is_buffer = |path: &Path| root.relative(path).is_some_and(|path| root.has_buffer(&path));
        let mut closable: Vec<_> =
            self.documents.by_path.iter().map(|(path, open)| (open.last_used, path.clone())).collect();
        closable.retain(|(_, path)| !is_buffer(path));
        closable.sort();
        let excess = closable.len().saturating_sub(MAX_OPEN_DOCUMENTS);
        closable[..excess].iter().for_each(|(_, path)| self.close(path));
    }
}

fn end_of(text: &Text, encoding: Encoding) -> Option<Position> {
    // Against the protocol, some servers end a line at these too.
    let is_plain = !text.as_str().contains(['\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']);
    is_plain.then(|| text.position(text.len(), encoding))
}
