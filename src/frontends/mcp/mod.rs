//! The tools over MCP.

mod cancellation;
pub mod http;
mod listener;
pub mod stdio;

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorCode, Implementation, InitializeResult,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::sync::SemaphorePermit;

use super::bridge::run_blocking;
use crate::broker::{Caller, Progress};
use crate::limits::MAX_REQUEST_BYTES;
use crate::tools::{self, Format, Toolbox, either};
use cancellation::{CallId, RunningCalls};
use stdio::Outbox;

const INSTRUCTIONS: &str = "Work with this codebase as symbols, not lines: search_symbol finds a declaration, \
    documentSymbols outlines a file, get_source reads exactly one declaration, and changed_symbols says what a diff did. \
    Answers are always current. A symbolKey from any tool works in every other, and survives edits. \
    When a reply says that it is incomplete, its notes say what is missing and what to do.";

#[derive(Clone)]
struct Handler {
    toolbox: Toolbox,
    connection: Connection,
}

#[derive(Clone)]
enum Connection {
    Stdio(Arc<Outbox>),
    Http(Arc<RunningCalls>),
}

impl Connection {
    /// Over HTTP a connection has one call at a time, and there are only so many connections.
    async fn seat(&self) -> Option<SemaphorePermit<'_>> {
        match self {
            Self::Stdio(outbox) => outbox.seat().await,
            Self::Http(_) => None,
        }
    }
}

fn refusal(id: Value, code: ErrorCode, why: String) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": why}})
}

fn too_large(id: Value) -> Value {
    let why = format!(
        "the request is larger than the limit of {} MiB; pass `git` for a large change",
        MAX_REQUEST_BYTES >> 20
    );
    refusal(id, ErrorCode::INVALID_REQUEST, why)
}

fn answer(toolbox: &Toolbox, tool: &str, arguments: Value, caller: &Caller) -> CallToolResult {
    let outcome = toolbox.call(tool, arguments, caller);
    let json = (toolbox.format == Format::Json).then(|| either(&outcome).to_json());
    let content =
        vec![ContentBlock::text(json.as_ref().map_or_else(|| toolbox.text_of(either(&outcome)), Value::to_string))];
    let mut result = if outcome.is_ok() { CallToolResult::success(content) } else { CallToolResult::error(content) };
    result.structured_content = json;
    result
}

impl ServerHandler for Handler {
    fn get_info(&self) -> InitializeResult {
        InitializeResult::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("symbroker", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let _seat = self.connection.seat().await;
        let describe = |tool: &tools::Row| {
            let schema = tool.input_schema().as_object().cloned().unwrap_or_default();
            Tool::new(tool.name, tool.description, Arc::new(schema))
                .with_annotations(ToolAnnotations::new().read_only(true))
        };
        Ok(ListToolsResult::with_all_items(tools::ALL.iter().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        tools::named(&request.name)
            .map_err(|error| ErrorData::invalid_params(format!("{error}. {}", error.suggestions.concat()), None))?;
        let _ends_with_the_call = context.ct.clone().drop_guard();
        if let (Connection::Http(calls), Some(http)) =
            (&self.connection, context.extensions.get::<axum::http::request::Parts>())
        {
            calls.add(CallId::new(&http.headers, json!(context.id)), context.ct.clone());
        }
        let (toolbox, token, peer) = (self.toolbox.clone(), context.meta.get_progress_token(), &context.peer);
        // MCP wants a number that only grows, and a call has several phases, each with its own count.
        let mut reports = 0.0;
        let report = |progress: Progress| {
            reports += 1.0;
            let notification = token
                .clone()
                .map(|token| ProgressNotificationParam::new(token, reports).with_message(progress.to_string()));
            async move {
                if let Some(notification) = notification
                    && let Err(error) = peer.notify_progress(notification).await
                {
                    tracing::debug!("progress was not sent: {error}");
                }
            }
        };
        let work = move |caller: &Caller| {
            answer(&toolbox, &request.name, request.arguments.map(Value::Object).unwrap_or_default(), caller)
        };
        Ok(run_blocking(&context.ct, self.connection.seat(), work, report).await.into())
    }
}
