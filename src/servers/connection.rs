//! JSON-RPC with one server, over any pair of streams.

use std::collections::{HashMap, HashSet};
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use async_lsp::router::Router;
use async_lsp::{AnyNotification, AnyRequest, ErrorCode, MainLoop, ResponseError, ServerSocket};
use futures::FutureExt;
use lsp_types::notification::{Cancel, Notification, PublishDiagnostics};
use lsp_types::request::Request;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream};
use tokio::sync::watch;
use tokio_util::compat::{TokioAsyncReadCompatExt, TokioAsyncWriteCompatExt};
use tokio_util::task::AbortOnDropHandle;

use super::framing::{Deframer, well_formed};
use crate::config::Readiness;
use crate::limits::MAX_SERVER_MESSAGE_BYTES;
use crate::workspace::uri;

/// The last diagnostics that a server has sent for a file.
#[derive(Debug)]
pub struct Published {
    pub version: Option<i64>,
    pub items: Value,
    pub at: Instant,
}

/// What a server has said of its own state.
#[derive(Debug, Default)]
pub struct Activity {
    pub is_loaded: bool,
    /// Why it could load only part of the project.
    pub trouble: Option<String>,
    /// The tokens of the work in progress that makes its answers partial.
    pub work: HashSet<String>,
    pub published: HashMap<PathBuf, Published>,
    /// Why the connection ended.
    pub closed: Option<String>,
}

/// What it takes to answer a server's own requests.
pub struct Client {
    pub readiness: Readiness,
    pub settings: Value,
    pub folders: Value,
}

pub struct Connection {
    socket: ServerSocket,
    /// async-lsp numbers requests in the order sent and does not tell. Cancelling one needs its number.
    next_id: Mutex<i32>,
    pub activity: watch::Sender<Activity>,
    _task: AbortOnDropHandle<()>,
}

/// A method of the protocol with plain JSON on both sides, so that one odd field cannot fail a whole reply.
struct Untyped<T>(PhantomData<T>);

impl<R: Request> Request for Untyped<R> {
    type Params = Value;
    type Result = Value;
    const METHOD: &'static str = R::METHOD;
}

impl<N: Notification> Notification for Untyped<N> {
    type Params = Value;
    const METHOD: &'static str = N::METHOD;
}

/// Tells the server when nobody waits for a request any more.
struct CancelOnDrop<'a>(&'a Connection, Option<i32>);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.1 {
            self.0.notify::<Cancel>(json!({"id": id}));
        }
    }
}

impl Connection {
    pub fn new(
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + 'static,
        client: Client,
    ) -> Self {
        let activity =
            watch::Sender::new(Activity { is_loaded: client.readiness.notification.is_none(), ..Activity::default() });
        let mut router = Router::new((client, activity.clone()));
        router.unhandled_request(|(client, activity), request| std::future::ready(client.answer(&request, activity)));
        router.unhandled_notification(|(client, activity), notification| {
            activity.send_modify(|activity| client.observe(&notification, activity));
            ControlFlow::Continue(())
        });
        let (main_loop, socket) = MainLoop::new_client(|_| router);
        // async-lsp does not read while it writes. This buffer lets the server go on writing, or both would wait for ever.
        let (reframed, queue) = tokio::io::duplex(2 * MAX_SERVER_MESSAGE_BYTES);
        let closing = activity.clone();
        let kept = socket.clone();
        let task = tokio::spawn(async move {
            // async-lsp panics if its loop outlives the last socket.
            let _kept = kept;
            let speaking = main_loop.run_buffered(queue.compat(), output.compat_write());
            let listening = async {
                let why = reframe(input, reframed).await;
                closing.send_modify(|activity| activity.closed = Some(why));
                std::future::pending().await
            };
            let ended: async_lsp::Result<()> = tokio::select! { ended = speaking => ended, never = listening => never };
            let why = ended.err().map_or_else(|| "it ended the connection".to_owned(), |error| error.to_string());
            closing.send_modify(|activity| activity.closed = activity.closed.take().or(Some(why)));
        });
        Self { socket, next_id: Mutex::new(0), activity, _task: AbortOnDropHandle::new(task) }
    }

    /// Dropping the future cancels the request.
    pub async fn request<R: Request>(&self, params: Value) -> async_lsp::Result<Value> {
        let mut reply = std::pin::pin!(self.socket.request::<Untyped<R>>(params));
        let mut cancel = {
            let mut next_id = self.next_id.lock();
            *next_id += 1;
            // The first poll is what sends it.
            if let Some(outcome) = reply.as_mut().now_or_never() {
                return outcome;
            }
            CancelOnDrop(self, Some(*next_id - 1))
        };
        let outcome = reply.await;
        cancel.1 = None;
        outcome
    }

    pub fn notify<N: Notification>(&self, params: Value) {
        // The next request reports a closed connection to someone who can act on it.
        if let Err(error) = self.socket.notify::<Untyped<N>>(params) {
            tracing::debug!("{} was not sent: {error}", N::METHOD);
        }
    }

    pub async fn until(&self, holds: impl Fn(&Activity) -> bool) {
        let mut receiver = self.activity.subscribe();
        drop(receiver.wait_for(|activity| activity.closed.is_some() || holds(activity)).await);
    }

    pub fn why_closed(&self) -> Option<String> {
        self.activity.borrow().closed.clone()
    }
}

/// Returns why it ended.
async fn reframe(mut input: impl AsyncRead + Unpin, mut output: DuplexStream) -> String {
    let (mut deframer, mut chunk) = (Deframer::default(), vec![0; 1 << 16]);
    loop {
        match input.read(&mut chunk).await {
            Ok(0) => return "it closed its output".to_owned(),
            Ok(length) => deframer.push(&chunk[..length]),
            Err(error) => return error.to_string(),
        }
        while let Some(body) = deframer.next_body().transpose() {
            let message = match body.map(well_formed) {
                Ok(Some(message)) => message.to_string(),
                Ok(None) => continue,
                Err(too_large) => return too_large.to_string(),
            };
            if let Err(error) =
                output.write_all(format!("Content-Length: {}\r\n\r\n{message}", message.len()).as_bytes()).await
            {
                return error.to_string();
            }
        }
    }
}

impl Client {
    fn answer(&self, request: &AnyRequest, activity: &watch::Sender<Activity>) -> Result<Value, ResponseError> {
        let params = &request.params;
        match request.method.as_str() {
            "workspace/configuration" => Ok(params["items"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|item| self.section(item["section"].as_str()))
                .collect()),
            "workspace/workspaceFolders" => Ok(self.folders.clone()),
            "workspace/applyEdit" => {
                Ok(json!({"applied": false, "failureReason": "symbroker takes no edits from servers"}))
            }
            "window/showDocument" => Ok(json!({"success": false})),
            "window/workDoneProgress/create" => {
                activity.send_modify(|activity| self.begin_work(params, activity));
                Ok(Value::Null)
            }
            "client/registerCapability" | "client/unregisterCapability" | "window/showMessageRequest" => {
                Ok(Value::Null)
            }
            method if method.ends_with("/refresh") => Ok(Value::Null),
            method => {
                Err(ResponseError::new(ErrorCode::METHOD_NOT_FOUND, format!("symbroker does not handle {method}")))
            }
        }
    }

    fn section(&self, name: Option<&str>) -> Value {
        let name = name.unwrap_or_default();
        let nested = || name.split('.').filter(|key| !key.is_empty()).fold(&self.settings, |value, key| &value[key]);
        self.settings.get(name).unwrap_or_else(nested).clone()
    }

    fn begin_work(&self, params: &Value, activity: &mut Activity) {
        let (token, title) = (params["token"].to_string(), params["value"]["title"].as_str().unwrap_or_default());
        if self.readiness.progress.as_ref().is_some_and(|wanted| token.contains(wanted) || title.contains(wanted)) {
            activity.work.insert(token);
        }
    }

    fn observe(&self, AnyNotification { method, params, .. }: &AnyNotification, activity: &mut Activity) {
        if self.readiness.notification.as_ref() == Some(method) {
            let said = params.to_string();
            let says_ready = said.contains(&self.readiness.contains);
            activity.is_loaded = says_ready || (activity.is_loaded && !self.readiness.revocable);
            activity.trouble = (!said.contains(&self.readiness.healthy))
                .then(|| params["message"].as_str().unwrap_or(&said).trim().to_owned());
        }
        if let Some(path) =
            params["uri"].as_str().filter(|_| method == PublishDiagnostics::METHOD).and_then(uri::to_path)
        {
            let (version, items) = (params["version"].as_i64(), params["diagnostics"].clone());
            activity.published.insert(path, Published { version, items, at: Instant::now() });
        }
        match params["value"]["kind"].as_str().filter(|_| method == "$/progress") {
            Some("begin") => self.begin_work(params, activity),
            Some("end") => drop(activity.work.remove(&params["token"].to_string())),
            _ => {}
        }
    }
}
