//! MCP on stdio. Unlike rmcp's own transport, this answers every line that it refuses, and bounds what it holds.

use std::io;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use regex::bytes::Regex;
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, GetExtensions, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{Semaphore, SemaphorePermit, mpsc, watch};

use super::{Connection, Handler, Tools, refusal, too_large};
use crate::limits::{MAX_CONCURRENT_CALLS, MAX_REQUEST_BYTES, MAX_UNREAD_REPLY_BYTES, MAX_WAITING_REQUEST_BYTES};
use crate::servers::framing::parse_json;

/// About what a waiting request takes besides its text.
const REQUEST_OVERHEAD_BYTES: usize = 8 << 10;
/// How much of each end of an oversized request is searched for its id.
const EDGE_BYTES: usize = 200;
const CLOSING_TIME: Duration = Duration::from_secs(5);

/// The replies on their way to the client.
pub struct Outbox {
    lines: mpsc::UnboundedSender<Vec<u8>>,
    unwritten_bytes: watch::Sender<usize>,
    seats: Semaphore,
}

impl Outbox {
    fn open() -> Arc<Self> {
        let (lines, mut queued) = mpsc::unbounded_channel::<Vec<u8>>();
        let unwritten_bytes = watch::Sender::new(0);
        let counter = unwritten_bytes.clone();
        tokio::spawn(async move {
            let mut stdout = tokio::io::stdout();
            while let Some(line) = queued.recv().await {
                if let Err(error) = async { stdout.write_all(&line).await.and(stdout.flush().await) }.await {
                    tracing::debug!("a reply was not sent: {error}");
                }
                counter.send_modify(|bytes| *bytes -= line.len());
            }
        });
        Arc::new(Self { lines, unwritten_bytes, seats: Semaphore::new(MAX_CONCURRENT_CALLS) })
    }

    fn post(&self, message: &impl serde::Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.unwritten_bytes.send_modify(|bytes| *bytes += line.len());
        self.lines.send(line).map_err(io::Error::other)
    }

    async fn until_at_most(&self, bytes: usize) {
        drop(self.unwritten_bytes.subscribe().wait_for(|unwritten| *unwritten <= bytes).await);
    }

    /// Leave to make a reply, once the client has read enough of the earlier ones.
    pub async fn seat(&self) -> Option<SemaphorePermit<'_>> {
        let seat = self.seats.acquire().await.ok();
        self.until_at_most(MAX_UNREAD_REPLY_BYTES).await;
        seat
    }

    pub fn is_full(&self) -> bool {
        *self.unwritten_bytes.borrow() > MAX_UNREAD_REPLY_BYTES
    }
}

struct Stdio {
    inbox: mpsc::Receiver<ClientJsonRpcMessage>,
    outbox: Arc<Outbox>,
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        // Progress is of no use to a client that is not reading.
        let is_dropped = matches!(message, JsonRpcMessage::Notification(_)) && self.outbox.is_full();
        std::future::ready(if is_dropped { Ok(()) } else { self.outbox.post(&message) })
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.inbox.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub async fn serve(tools: Tools) -> io::Result<()> {
    let (outbox, (received, inbox)) = (Outbox::open(), mpsc::channel(1));
    tokio::spawn(read_requests(received, outbox.clone()));
    let handler = Handler { tools, connection: Connection::Stdio(outbox.clone()) };
    let outcome = match handler.serve(Stdio { inbox, outbox: outbox.clone() }).await {
        Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    };
    drop(tokio::time::timeout(CLOSING_TIME, outbox.until_at_most(0)).await);
    outcome
}

/// Goes on reading while calls wait, since a client may write all its requests before it reads any reply.
async fn read_requests(received: mpsc::Sender<ClientJsonRpcMessage>, outbox: Arc<Outbox>) -> io::Result<()> {
    let (mut stdin, room) = (BufReader::new(tokio::io::stdin()), Arc::new(Semaphore::new(MAX_WAITING_REQUEST_BYTES)));
    loop {
        outbox.until_at_most(MAX_WAITING_REQUEST_BYTES).await;
        let mut line = Vec::new();
        if (&mut stdin).take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        let message = if line.len() > MAX_REQUEST_BYTES {
            Err(too_large(id_of_oversized(std::mem::take(&mut line), &mut stdin).await?))
        } else {
            message_in(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line))
        };
        match message {
            Ok(None) => {}
            Ok(Some(mut message)) => {
                if let JsonRpcMessage::Request(request) = &mut message {
                    let held = room.clone().acquire_many_owned((line.len() + REQUEST_OVERHEAD_BYTES) as u32).await;
                    request.request.extensions_mut().insert(Arc::new(held.map_err(io::Error::other)?));
                }
                received.send(message).await.map_err(|_| io::ErrorKind::BrokenPipe)?;
            }
            Err(refusal) => outbox.post(&refusal)?,
        }
    }
}

/// `None` for what needs no answer. Fails with the answer.
fn message_in(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, Value> {
    if line.trim_ascii().is_empty() {
        return Ok(None);
    }
    let message: Value = parse_json(line)
        .map_err(|error| refusal(Value::Null, ErrorCode::PARSE_ERROR, format!("this is not JSON: {error}")))?;
    let (id, has_method) = (message.get("id"), message["method"].is_string());
    let is_reply = !has_method && (message.get("result").is_some() || message.get("error").is_some());
    match ClientJsonRpcMessage::deserialize(&message) {
        // We ask the client nothing. To refuse its own refusal could go on for ever.
        _ if is_reply => Ok(None),
        Ok(message) => Ok(Some(message)),
        Err(_) if has_method && id.is_none() => Ok(None),
        Err(error) => {
            let id = id.filter(|id| id.is_string() || id.is_i64()).cloned().unwrap_or_default();
            Err(refusal(id, ErrorCode::INVALID_REQUEST, format!("this is no JSON-RPC request: {error}")))
        }
    }
}

/// Reads past the rest of the line that starts with `piece`. Clients put the id before the parameters, or last.
async fn id_of_oversized(mut piece: Vec<u8>, input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Value> {
    static ID: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let id = r#""id"\s*:\s*(-?\d+|"[^"\\]*")\s*"#;
        [format!(r"(?-u)\A[^{{]*\{{[^{{\[]*?{id},"), format!(r"(?-u){id}[^}}\]]*\}}\s*\z")]
            .map(|pattern| Regex::new(&pattern).expect("the patterns are valid"))
    });
    let head = piece[..EDGE_BYTES].to_vec();
    while !piece.ends_with(b"\n") {
        piece.drain(..piece.len() - EDGE_BYTES);
        if input.take(MAX_REQUEST_BYTES as u64).read_until(b'\n', &mut piece).await? == 0 {
            break;
        }
    }
    let found = ID[0].captures(&head).or_else(|| ID[1].captures(&piece[piece.len() - EDGE_BYTES..]));
    Ok(found.and_then(|found| serde_json::from_slice(&found[1]).ok()).unwrap_or_default())
}
