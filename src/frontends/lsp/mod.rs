//! The broker as a language server. tower-lsp's own version of lsp-types stays within this folder.

mod editor;
mod in_order;
mod input;
mod lens_refresh;
mod navigation;
mod progress;
mod symbols;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tower_lsp::jsonrpc::{self, ErrorCode};
use tower_lsp::lsp_types::request::{GotoImplementationParams, GotoImplementationResponse};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer, LspService, Server};

use super::bridge::run_blocking;
use super::default_root::default_root;
use crate::broker::navigation::Relation;
use crate::broker::{Backends, Caller, Snapshot};
use crate::limits::MAX_CONCURRENT_CALLS;
use crate::model::{self, Error};
use crate::tools::{self, Toolbox, either, without_panics};
use crate::workspace::uri;
use editor::Editor;
use in_order::{Ending, InOrder};

const COMMAND_PREFIX: &str = "symbroker.";
const REQUEST_FAILED: i64 = -32803;
/// For the reply to `shutdown`, where `exit` came close behind it.
const LAST_WORDS: Duration = Duration::from_millis(50);

struct Handler {
    client: Client,
    editor: Arc<Editor>,
    toolbox: Toolbox,
    opened: Arc<Notify>,
}

/// Returns the exit status that LSP asks for: 0 only after `shutdown`.
pub async fn serve(toolbox: Toolbox) -> u8 {
    let (editor, ending) = (Arc::new(Editor::new(toolbox.broker.clone())), Arc::new(Ending::default()));
    let (inner, socket) =
        LspService::new(|client| Handler { client, editor: editor.clone(), toolbox, opened: Arc::default() });
    // Room to spare, so that a cancellation is never queued behind the calls that it is to end.
    let server =
        Server::new(input::from_stdin(), tokio::io::stdout(), socket).concurrency_level(32 * MAX_CONCURRENT_CALLS);
    tokio::select! {
        () = server.serve(InOrder { inner, editor, ending: ending.clone() }) => {}
        () = async { ending.exit.notified().await; tokio::time::sleep(LAST_WORDS).await } => {}
    }
    u8::from(!ending.was_shut_down.load(Ordering::Relaxed))
}

fn failure(error: Error) -> jsonrpc::Error {
    let data = json!({"errorCode": error.code, "suggestions": error.suggestions});
    jsonrpc::Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: error.message.into(), data: Some(data) }
}

/// Editors ask about every file that is open, a library's too. That there is nothing to say of one is no failure.
fn unserved<T>(error: Error) -> jsonrpc::Result<Option<T>> {
    let is_not_ours = matches!(
        error.code,
        model::ErrorCode::PathOutsideRoot | model::ErrorCode::RepoNotFound | model::ErrorCode::UnsupportedLanguage
    );
    if is_not_ours { Ok(None) } else { Err(failure(error)) }
}

fn folders_in(params: &Value) -> Vec<PathBuf> {
    let named = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let named: Vec<PathBuf> = named.filter_map(|folder| uri::to_path(folder.as_str()?)).collect();
    let older = || params["rootUri"].as_str().and_then(uri::to_path).or(params["rootPath"].as_str().map(PathBuf::from));
    if named.is_empty() { older().into_iter().collect() } else { named }
}

impl Handler {
    /// A folder that cannot be a root costs only itself.
    async fn known_places(&self, found: model::Result<navigation::Places>) -> jsonrpc::Result<Option<Vec<Location>>> {
        if let Ok(navigation::Places { by_name: by_name @ 1.., .. }) = found {
            let places = crate::broker::count(by_name, "more place");
            let message = format!("Not shown: {places} matched only by name. `symbroker references` lists them.");
            self.client.show_message(MessageType::INFO, message).await;
        }
        found.map(|found| Some(found.locations)).or_else(unserved)
    }

    async fn open_folder(&self, folder: model::Result<PathBuf>) {
        if let Err(error) = folder.and_then(|folder| self.editor.add_folder(&folder)) {
            let message = format!("symbroker: {error}. {}", error.suggestions.join(" "));
            self.client.show_message(MessageType::WARNING, message.trim_end()).await;
        }
    }

    /// What the answer could not see goes to the editor's log.
    async fn answer<T: Send + 'static>(
        &self,
        asked: WorkDoneProgressParams,
        work: impl FnOnce(&Editor, &Snapshot<'_>, &Backends<'_>) -> model::Result<T> + Send + 'static,
    ) -> model::Result<T> {
        let may_create = self.editor.capability("window/workDoneProgress") == true;
        let (reports, received) = tokio::sync::mpsc::channel(1);
        let has_own_token = asked.work_done_token.is_some();
        let showing = tokio::spawn(progress::show(self.client.clone(), asked.work_done_token, may_create, received));
        let editor = self.editor.clone();
        let work = move |caller: &Caller| {
            let (snapshot, backends) =
                (Snapshot::new(&editor.broker, None), Backends::new(&editor.broker, None, caller));
            (without_panics(|| work(&editor, &snapshot, &backends)), backends.ledger.coverage())
        };
        // A report that the editor is not ready for is superseded by the next.
        let (outcome, coverage) = run_blocking(&CancellationToken::new(), async {}, work, move |progress| {
            drop(reports.try_send(progress));
            std::future::ready(())
        })
        .await;
        // A request's own token is valid only until its reply.
        if has_own_token && let Err(error) = showing.await {
            tracing::debug!("progress was not ended: {error}");
        }
        for note in coverage.notes {
            self.client
                .log_message(if coverage.complete { MessageType::INFO } else { MessageType::WARNING }, note)
                .await;
        }
        outcome
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Handler {
    async fn initialize(&self, params: InitializeParams) -> jsonrpc::Result<InitializeResult> {
        // `InOrder` has put the real parameters there.
        let params = params.initialization_options.unwrap_or_default();
        for folder in folders_in(&params) {
            self.open_folder(Ok(folder)).await;
        }
        if self.editor.broker.repos().is_empty() {
            self.open_folder(default_root()).await;
        }
        self.editor.capabilities.get_or_init(|| params["capabilities"].clone());
        let commands = tools::ALL.iter().map(|tool| format!("{COMMAND_PREFIX}{}", tool.name)).collect();
        let folders =
            WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(true.into()),
            ..Default::default()
        };
        let capabilities = ServerCapabilities {
            position_encoding: Some(self.editor.encoding().1),
            text_document_sync: Some(sync.into()),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            implementation_provider: Some(true.into()),
            hover_provider: Some(true.into()),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
            execute_command_provider: Some(ExecuteCommandOptions { commands, ..Default::default() }),
            workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
            ..Default::default()
        };
        let server_info =
            Some(ServerInfo { name: "symbroker".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) });
        Ok(InitializeResult { capabilities, server_info })
    }

    async fn initialized(&self, _: InitializedParams) {
        if self.editor.capability("workspace/codeLens/refreshSupport") == true {
            tokio::spawn(lens_refresh::keep_current(self.client.clone(), self.editor.clone(), self.opened.clone()));
        }
    }

    async fn shutdown(&self) -> jsonrpc::Result<()> {
        Ok(())
    }

    // `InOrder` has applied these five. Without handlers, tower-lsp would warn of each.
    async fn did_open(&self, _: DidOpenTextDocumentParams) {
        self.opened.notify_one();
    }
    async fn did_save(&self, _: DidSaveTextDocumentParams) {}
    async fn did_change(&self, _: DidChangeTextDocumentParams) {}
    async fn did_close(&self, _: DidCloseTextDocumentParams) {}
    async fn did_change_workspace_folders(&self, _: DidChangeWorkspaceFoldersParams) {}

    async fn document_symbol(&self, params: DocumentSymbolParams) -> jsonrpc::Result<Option<DocumentSymbolResponse>> {
        let work = move |editor: &Editor, snapshot: &Snapshot<'_>, backends: &Backends<'_>| {
            symbols::of_document(editor, snapshot, backends, &params.text_document.uri)
        };
        self.answer(params.work_done_progress_params, work).await.map(Some).or_else(unserved)
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> jsonrpc::Result<Option<Vec<SymbolInformation>>> {
        let work = move |editor: &Editor, snapshot: &Snapshot<'_>, backends: &Backends<'_>| {
            symbols::of_workspace(editor, snapshot, backends, &params.query)
        };
        self.answer(params.work_done_progress_params, work).await.map(Some).or_else(unserved)
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> jsonrpc::Result<Option<GotoDefinitionResponse>> {
        let work = move |editor: &Editor, snapshot: &Snapshot<'_>, backends: &Backends<'_>| {
            navigation::definition(editor, snapshot, backends, &params.text_document_position_params)
        };
        self.answer(params.work_done_progress_params, work).await.map(|found| Some(found.into())).or_else(unserved)
    }

    async fn goto_implementation(
        &self,
        params: GotoImplementationParams,
    ) -> jsonrpc::Result<Option<GotoImplementationResponse>> {
        let at = params.text_document_position_params;
        let work = move |editor: &Editor, snapshot: &Snapshot<'_>, backends: &Backends<'_>| {
            navigation::related(editor, snapshot, backends, &at, Relation::Implementations, false)
        };
        Ok(self.known_places(self.answer(params.work_done_progress_params, work).await).await?.map(Into::into))
    }

    async fn references(&self, params: ReferenceParams) -> jsonrpc::Result<Option<Vec<Location>>> {
        let (at, with_declaration) = (params.text_document_position, params.context.include_declaration);
        let work = move |editor: &Editor, snapshot: &Snapshot<'_>, backends: &Backends<'_>| {
            navigation::related(editor, snapshot, backends, &at, Relation::References, with_declaration)
        };
        self.known_places(self.answer(params.work_done_progress_params, work).await).await
    }

    async fn hover(&self, params: HoverParams) -> jsonrpc::Result<Option<Hover>> {
        let work = move |editor: &Editor, snapshot: &Snapshot<'_>, backends: &Backends<'_>| {
            navigation::hover(editor, snapshot, backends, &params.text_document_position_params)
        };
        self.answer(params.work_done_progress_params, work).await.or_else(unserved)
    }

    async fn code_lens(&self, params: CodeLensParams) -> jsonrpc::Result<Option<Vec<CodeLens>>> {
        let work = move |editor: &Editor, snapshot: &Snapshot<'_>, backends: &Backends<'_>| {
            symbols::lenses(editor, snapshot, backends, &params.text_document.uri)
        };
        // Editors ask for these unbidden, in every file, and would show an error at each keystroke.
        Ok(match self.answer(params.work_done_progress_params, work).await {
            Ok(lenses) => Some(lenses),
            Err(error) => {
                self.client.log_message(MessageType::INFO, format!("No lenses: {error}.")).await;
                None
            }
        })
    }

    /// The result is the tool's reply, or its error object.
    async fn execute_command(&self, mut params: ExecuteCommandParams) -> jsonrpc::Result<Option<Value>> {
        let name = params.command.strip_prefix(COMMAND_PREFIX).unwrap_or(&params.command);
        let tool = tools::named(name).ok().filter(|_| params.arguments.len() <= 1);
        let tool = tool.ok_or_else(|| {
            jsonrpc::Error::invalid_params(format!("{} is no command, or has more than one argument", params.command))
        })?;
        let (toolbox, arguments) = (self.toolbox.clone(), params.arguments.pop().unwrap_or_default());
        let work = move |_: &Editor, _: &Snapshot<'_>, backends: &Backends<'_>| {
            Ok(either(&toolbox.call(tool.name, arguments, backends.caller)).to_json())
        };
        self.answer(params.work_done_progress_params, work).await.map(Some).or_else(unserved)
    }
}
