//! tower-lsp runs its handlers in any order. What must follow the order on the wire is done here instead.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use futures::future::{Either, Ready, ready};
use serde_json::{Value, from_value, json};
use tokio::sync::Notify;
use tower_lsp::jsonrpc::{Request, Response};
use tower_lsp::lsp_types::{
    DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DidSaveTextDocumentParams, TextDocumentContentChangeEvent,
};
use tower_service::Service;

use super::documents::Documents;
use super::input::UNREADABLE;
use crate::frontends::socket::wire::Notice;
use crate::workspace::uri;

#[derive(Default)]
pub struct Ending {
    pub was_shut_down: AtomicBool,
    pub exit: Notify,
}

pub struct InOrder<S> {
    pub inner: S,
    pub documents: Arc<Documents>,
    pub ending: Arc<Ending>,
}

impl<S> InOrder<S> {
    fn apply(&self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            "textDocument/didOpen" => {
                let DidOpenTextDocumentParams { text_document } = from_value(params)?;
                let whole =
                    TextDocumentContentChangeEvent { range: None, range_length: None, text: text_document.text };
                self.documents.edit(text_document.uri, vec![whole]);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } = from_value(params)?;
                self.documents.edit(text_document.uri, content_changes);
            }
            "textDocument/didSave" => {
                self.documents.save(&from_value::<DidSaveTextDocumentParams>(params)?.text_document.uri)
            }
            "textDocument/didClose" => {
                self.documents.close(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri)
            }
            "workspace/didChangeWorkspaceFolders" => {
                let DidChangeWorkspaceFoldersParams { event } = from_value(params)?;
                for (folders, is_open) in [(event.removed, false), (event.added, true)] {
                    for folder in folders.iter().filter_map(|folder| uri::to_path(folder.uri.as_str())) {
                        self.documents.link.tell(Notice::Folder { path: folder.into(), is_open });
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl<S: Service<Request, Response = Option<Response>>> Service<Request> for InOrder<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = Either<S::Future, Ready<Result<S::Response, S::Error>>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let (method, id, mut params) = request.into_parts();
        let is_initialized = self.documents.capabilities.get().is_some();
        match &*method {
            UNREADABLE => {
                let error = params.and_then(|params| from_value(params).ok());
                return Either::Right(ready(Ok(id.zip(error).map(|(id, error)| Response::from_error(id, error)))));
            }
            // lsp-types refuses values that are newer than itself, so they are passed where it does not look.
            "initialize" => params = Some(json!({"capabilities": {}, "initializationOptions": params})),
            "shutdown" => self.ending.was_shut_down.store(is_initialized, Ordering::Relaxed),
            // tower-lsp itself goes on until stdin closes.
            "exit" => self.ending.exit.notify_one(),
            _ if id.is_none() && is_initialized => {
                self.apply(&method, params.clone().unwrap_or_default())
                    .unwrap_or_else(|error| tracing::warn!("{method} is malformed: {error}"));
            }
            _ => {}
        }
        // tower-lsp refuses the empty parameters that some editors send with these.
        let params = params.filter(|_| !matches!(&*method, "shutdown" | "exit"));
        let request = id.into_iter().fold(Request::build(method), |request, id| request.id(id));
        Either::Left(
            self.inner.call(params.into_iter().fold(request, |request, params| request.params(params)).finish()),
        )
    }
}
