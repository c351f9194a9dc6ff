//! An editor's requests, as they pass to the broker and are answered there.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp::lsp_types::{CallHierarchyItem, TextDocumentPositionParams, Url};

use super::Editor;
use super::{calls, navigation, renaming, symbols};
use crate::broker::{Backends, Caller, Relation, Snapshot};
use crate::frontends::socket::wire::to_value;
use crate::model::{Error, ErrorCode, Result};
use crate::tools::without_panics;

#[derive(Serialize, Deserialize)]
pub enum Question {
    DocumentSymbols(Url),
    WorkspaceSymbols(String),
    Definition(TextDocumentPositionParams),
    Related { at: TextDocumentPositionParams, relation: Relation, with_declaration: bool },
    Hover(TextDocumentPositionParams),
    Lenses(Url),
    PrepareRename(TextDocumentPositionParams),
    Rename(TextDocumentPositionParams, String),
    PrepareCalls(TextDocumentPositionParams),
    IncomingCalls(Box<CallHierarchyItem>),
    OutgoingCalls(Box<CallHierarchyItem>),
}

#[derive(Serialize, Deserialize)]
pub struct Answered<T> {
    pub outcome: Result<T>,
    /// What the answer could not see.
    pub notes: Vec<String>,
    pub is_complete: bool,
}

pub fn misread(error: serde_json::Error) -> Error {
    Error::new(ErrorCode::InternalError, format!("the broker and its client misread each other: {error}"))
}

pub fn answer(editor: &Editor, question: Value, caller: &Caller) -> Value {
    let (snapshot, backends) = (&Snapshot::new(&editor.broker, None), &Backends::new(&editor.broker, None, caller));
    let outcome = without_panics(|| match serde_json::from_value(question).map_err(misread)? {
        Question::DocumentSymbols(uri) => symbols::of_document(editor, snapshot, backends, &uri).map(to_value),
        Question::WorkspaceSymbols(query) => symbols::of_workspace(editor, snapshot, backends, &query).map(to_value),
        Question::Definition(at) => navigation::definition(editor, snapshot, backends, &at).map(to_value),
        Question::Related { at, relation, with_declaration } => {
            navigation::related(editor, snapshot, backends, &at, relation, with_declaration).map(to_value)
        }
        Question::Hover(at) => navigation::hover(editor, snapshot, backends, &at).map(to_value),
        Question::Lenses(uri) => symbols::lenses(editor, snapshot, backends, &uri).map(to_value),
        Question::PrepareRename(at) => renaming::prepare(editor, snapshot, backends, &at).map(to_value),
        Question::Rename(at, name) => renaming::workspace_edit(editor, snapshot, backends, &at, &name).map(to_value),
        Question::PrepareCalls(at) => calls::prepare(editor, snapshot, backends, &at).map(to_value),
        Question::IncomingCalls(item) => calls::incoming(editor, snapshot, backends, &item).map(to_value),
        Question::OutgoingCalls(item) => calls::outgoing(editor, snapshot, backends, &item).map(to_value),
    });
    let coverage = backends.ledger.coverage();
    to_value(Answered { outcome, notes: coverage.notes, is_complete: coverage.complete })
}
