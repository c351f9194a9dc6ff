//! The broker as a language server. tower-lsp's own version of lsp-types is used only here and in `host/editor`.

mod documents;
mod in_order;
mod input;
mod lens_refresh;
mod progress;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tower_lsp::jsonrpc::{self, ErrorCode};
use tower_lsp::lsp_types::request::{GotoImplementationParams, GotoImplementationResponse};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer, LspService, Server};

use super::default_root::default_root;
use super::host::editor::navigation;
use super::host::editor::positions::{capability, encoding};
use super::host::editor::questions::{Answered, Question, misread};
use super::host::editor::symbols::COMMAND_PREFIX;
use super::mcp::Tools;
use super::socket::wire::{Call, Notice, to_value};
use crate::broker::navigation::Relation;
use crate::limits::MAX_CONCURRENT_CALLS;
use crate::model::{self, Error};
use crate::tools;
use crate::workspace::uri;
use documents::Documents;
use in_order::{Ending, InOrder};

const REQUEST_FAILED: i64 = -32803;
/// For the reply to `shutdown`, where `exit` came close behind it.
const LAST_WORDS: Duration = Duration::from_millis(50);

struct Handler {
    client: Client,
    documents: Arc<Documents>,
    tools: Tools,
    /// Whether any was named on the command line.
    has_roots: bool,
    opened: Arc<Notify>,
}

/// Returns the exit status that LSP asks for: 0 only after `shutdown`.
pub async fn serve(tools: Tools, has_roots: bool) -> u8 {
    let (documents, ending) = (Arc::new(Documents::new(tools.link.clone())), Arc::new(Ending::default()));
    let (inner, socket) = LspService::new(|client| Handler {
        client,
        documents: documents.clone(),
        tools,
        has_roots,
        opened: Arc::default(),
    });
    // Room to spare, so that a cancellation is never queued behind the calls that it is to end.
    let server =
        Server::new(input::from_stdin(), tokio::io::stdout(), socket).concurrency_level(32 * MAX_CONCURRENT_CALLS);
    tokio::select! {
        () = server.serve(InOrder { inner, documents, ending: ending.clone() }) => {}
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
    async fn known_places<T>(&self, found: model::Result<navigation::Places<T>>) -> jsonrpc::Result<Option<Vec<T>>> {
        if let Ok(navigation::Places { by_name: by_name @ 1.., .. }) = found {
            let places = crate::broker::count(by_name, "more place");
            let message = format!("Not shown: {places} matched only by name. `symbroker references` lists them.");
            self.client.show_message(MessageType::INFO, message).await;
        }
        found.map(|found| Some(found.known)).or_else(unserved)
    }

    /// Returns whether it is now a root. One that cannot be costs only itself.
    async fn open_folder(&self, folder: model::Result<PathBuf>) -> bool {
        let opening = async {
            let told = Call::Tell(Notice::Folder { path: folder?.into(), is_open: true });
            serde_json::from_value(self.tools.link.call(async {}, told, |_| async {}).await?).map_err(misread)?
        };
        let Err::<(), Error>(error) = opening.await else { return true };
        let message = format!("symbroker: {error}. {}", error.suggestions.join(" "));
        self.client.show_message(MessageType::WARNING, message.trim_end()).await;
        false
    }

    fn can(&self, path: &str) -> bool {
        capability(self.documents.capabilities.get(), path) == true
    }

    async fn call(&self, asked: WorkDoneProgressParams, call: Call) -> model::Result<Value> {
        let (reports, received) = tokio::sync::mpsc::channel(1);
        let (has_own_token, may_create) = (asked.work_done_token.is_some(), self.can("window/workDoneProgress"));
        let showing = tokio::spawn(progress::show(self.client.clone(), asked.work_done_token, may_create, received));
        // A report that the editor is not ready for is superseded by the next.
        let report = move |progress| {
            drop(reports.try_send(progress));
            std::future::ready(())
        };
        let reply = self.tools.link.call(async {}, call, report).await;
        // A request's own token is valid only until its reply.
        if has_own_token && let Err(error) = showing.await {
            tracing::debug!("progress was not ended: {error}");
        }
        reply
    }

    /// What the answer could not see goes to the editor's log. What a rename leaves undone is shown too.
    async fn ask<T: DeserializeOwned>(&self, asked: WorkDoneProgressParams, question: Question) -> model::Result<T> {
        let is_rename = matches!(question, Question::Rename(..));
        let reply = self.call(asked, Call::Editor(to_value(question))).await?;
        let Answered { outcome, notes, is_complete } =
            serde_json::from_value::<Answered<Value>>(reply).map_err(misread)?;
        if let Some(gap) = notes.first().filter(|_| is_rename && !is_complete && outcome.is_ok()) {
            self.client.show_message(MessageType::WARNING, gap).await;
        }
        for note in notes {
            self.client.log_message(if is_complete { MessageType::INFO } else { MessageType::WARNING }, note).await;
        }
        serde_json::from_value(outcome?).map_err(misread)
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Handler {
    async fn initialize(&self, params: InitializeParams) -> jsonrpc::Result<InitializeResult> {
        // `InOrder` has put the real parameters there.
        let params = params.initialization_options.unwrap_or_default();
        let mut has_roots = self.has_roots;
        for folder in folders_in(&params) {
            has_roots |= self.open_folder(Ok(folder)).await;
        }
        if !has_roots {
            self.open_folder(default_root()).await;
        }
        let offered = self.documents.capabilities.get_or_init(|| params["capabilities"].clone());
        self.tools.link.tell(Notice::Capabilities(offered.clone()));
        let commands =
            tools::listed(self.tools.may_write).map(|tool| format!("{COMMAND_PREFIX}{}", tool.name)).collect();
        let folders =
            WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(true.into()),
            ..Default::default()
        };
        let capabilities = ServerCapabilities {
            position_encoding: Some(encoding(Some(offered)).1),
            text_document_sync: Some(sync.into()),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            implementation_provider: Some(true.into()),
            hover_provider: Some(true.into()),
            // LSP allows the options only to an editor that can prepare.
            rename_provider: Some(match self.can("textDocument/rename/prepareSupport") {
                true => OneOf::Right(RenameOptions {
                    prepare_provider: Some(true),
                    work_done_progress_options: Default::default(),
                }),
                false => OneOf::Left(true),
            }),
            call_hierarchy_provider: Some(true.into()),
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
        if self.can("workspace/codeLens/refreshSupport") {
            tokio::spawn(lens_refresh::keep_current(self.client.clone(), self.documents.clone(), self.opened.clone()));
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
        let question = Question::DocumentSymbols(params.text_document.uri);
        self.ask(params.work_done_progress_params, question).await.map(Some).or_else(unserved)
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> jsonrpc::Result<Option<Vec<SymbolInformation>>> {
        let question = Question::WorkspaceSymbols(params.query);
        self.ask(params.work_done_progress_params, question).await.map(Some).or_else(unserved)
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> jsonrpc::Result<Option<GotoDefinitionResponse>> {
        let question = Question::Definition(params.text_document_position_params);
        self.ask(params.work_done_progress_params, question)
            .await
            .map(|found: Vec<Location>| Some(found.into()))
            .or_else(unserved)
    }

    async fn goto_implementation(
        &self,
        params: GotoImplementationParams,
    ) -> jsonrpc::Result<Option<GotoImplementationResponse>> {
        let at = params.text_document_position_params;
        let question = Question::Related { at, relation: Relation::Implementations, with_declaration: false };
        Ok(self
            .known_places::<Location>(self.ask(params.work_done_progress_params, question).await)
            .await?
            .map(Into::into))
    }

    async fn references(&self, params: ReferenceParams) -> jsonrpc::Result<Option<Vec<Location>>> {
        let (at, with_declaration) = (params.text_document_position, params.context.include_declaration);
        let question = Question::Related { at, relation: Relation::References, with_declaration };
        self.known_places(self.ask(params.work_done_progress_params, question).await).await
    }

    async fn hover(&self, params: HoverParams) -> jsonrpc::Result<Option<Hover>> {
        let question = Question::Hover(params.text_document_position_params);
        self.ask(params.work_done_progress_params, question).await.or_else(unserved)
    }

    async fn prepare_rename(&self, at: TextDocumentPositionParams) -> jsonrpc::Result<Option<PrepareRenameResponse>> {
        self.ask(Default::default(), Question::PrepareRename(at)).await.or_else(unserved)
    }

    async fn rename(&self, params: RenameParams) -> jsonrpc::Result<Option<WorkspaceEdit>> {
        let question = Question::Rename(params.text_document_position, params.new_name);
        self.ask(params.work_done_progress_params, question).await.map_err(failure)
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> jsonrpc::Result<Option<Vec<CallHierarchyItem>>> {
        let question = Question::PrepareCalls(params.text_document_position_params);
        self.ask(params.work_done_progress_params, question).await.or_else(unserved)
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> jsonrpc::Result<Option<Vec<CallHierarchyIncomingCall>>> {
        self.known_places(self.ask(params.work_done_progress_params, Question::IncomingCalls(params.item.into())).await)
            .await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> jsonrpc::Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        self.known_places(self.ask(params.work_done_progress_params, Question::OutgoingCalls(params.item.into())).await)
            .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> jsonrpc::Result<Option<Vec<CodeLens>>> {
        let question = Question::Lenses(params.text_document.uri);
        // Editors ask for these unbidden, in every file, and would show an error at each keystroke.
        Ok(match self.ask(params.work_done_progress_params, question).await {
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
        let tool = tools::named(name, self.tools.may_write).ok().filter(|_| params.arguments.len() <= 1);
        let tool = tool.ok_or_else(|| {
            jsonrpc::Error::invalid_params(format!("{} is no command, or has more than one argument", params.command))
        })?;
        let call = self.tools.call_of(tool.name, params.arguments.pop().unwrap_or_default());
        Ok(Some(self.tools.content_of(self.call(params.work_done_progress_params, call).await).0))
    }
}
