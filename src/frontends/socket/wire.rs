//! What a client and a broker say to each other: a line of JSON for each message. Both are the same build.

use std::ffi::OsString;
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::Stream;
use crate::broker::{Backend, Progress};
use crate::model::Result;
use crate::servers::Environment;
use crate::tools::{self, Format};

/// A broker that has a call and says nothing for this long is taken for dead. It reports every few seconds.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(15);

/// All that is a client's own, and not in the broker's address.
#[derive(Clone, Serialize, Deserialize)]
pub struct Client {
    pub backend: Backend,
    pub folder: OsString,
    pub environment: Environment,
    /// Each with the slug that was chosen for it.
    pub roots: Vec<(OsString, Option<String>)>,
    pub is_editor: bool,
    pub may_write: bool,
    pub started_at: SystemTime,
}

/// What a command takes from its process.
#[derive(Clone, Serialize, Deserialize)]
pub struct Invocation {
    pub words: Vec<OsString>,
    pub stdin: Vec<u8>,
    pub is_on_terminal: bool,
    pub may_edit: bool,
}

/// And what it gives back.
#[derive(Default, Serialize, Deserialize)]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
    pub status: u8,
}

#[derive(Serialize, Deserialize)]
pub enum ToBroker {
    /// Opens a connection, with what the client has told earlier brokers, and how many editors the last one had.
    Join {
        client: Client,
        told: Vec<Notice>,
        editors: usize,
    },
    /// Opens one too, and is all that it carries. The reply has the number 0, and is [`Printed`].
    Command(Client, Invocation),
    /// For a command that may edit, once the broker has taken it. So its process knows if it can have run.
    Proceed,
    /// With its number, and for how long its caller has waited.
    Call(u64, Call, Duration),
    Cancel(u64),
    /// The broker ends the connection when it has saved and stopped what only this client used.
    Leave,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Call {
    /// The reply is a pair: the tool's, which as text is a string, and whether that is an error.
    Tool { name: String, arguments: Value, budget: usize, format: Format },
    /// One of an editor's questions.
    Editor(Value),
    /// It takes effect before the next message is read. The reply is a `Result<()>`.
    Tell(Notice),
    /// Shows that the broker lives.
    Ping,
}

impl Call {
    pub fn may_edit(&self) -> bool {
        matches!(self, Self::Tool { name, arguments, .. } if tools::may_edit(name, arguments))
    }
}

/// A client's state, which it tells each broker again.
#[derive(Clone, Serialize, Deserialize)]
pub enum Notice {
    Capabilities(Value),
    Folder { path: OsString, is_open: bool },
    Document { path: OsString, text: Option<OpenText> },
    Worktree { slug: String, folder: OsString },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OpenText {
    /// As the editor spells it, which may be through a link.
    pub uri: String,
    pub content: String,
    pub has_mark: bool,
    pub is_unsaved: bool,
    pub typed_at: SystemTime,
}

#[derive(Serialize, Deserialize)]
pub enum ToClient {
    Joined(Result<()>),
    Progress(u64, Progress),
    Reply(u64, Value),
    /// How many editors the broker now has.
    Editors(usize),
    /// For the next broker.
    Keep(Notice),
    Log(String),
}

/// One end of a connection. When it is dropped, what has been sent still goes out.
pub struct Channel<In, Out> {
    pub incoming: mpsc::Receiver<In>,
    pub outgoing: Outgoing<Out>,
    /// The process at the other end, where the system names it.
    peer: Option<u32>,
    _reading: AbortOnDropHandle<()>,
}

pub struct Outgoing<Out>(mpsc::UnboundedSender<Out>);

impl<Out> Clone for Outgoing<Out> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<Out> Outgoing<Out> {
    /// That a connection has ended shows where it is read.
    pub fn send(&self, message: Out) {
        drop(self.0.send(message));
    }
}

impl<In: DeserializeOwned + Send + 'static, Out: Serialize + Send + 'static> Channel<In, Out> {
    pub fn over(stream: impl AsyncRead + AsyncWrite + Send + 'static) -> Self {
        let (input, mut output) = tokio::io::split(stream);
        let ((received, incoming), (outgoing, mut queued)) = (mpsc::channel(1), mpsc::unbounded_channel::<Out>());
        tokio::spawn(async move {
            while let Some(message) = queued.recv().await {
                let mut line = serde_json::to_vec(&message).expect("a message has only strings for keys");
                line.push(b'\n');
                output.write_all(&line).await?;
            }
            std::io::Result::Ok(())
        });
        let reading = tokio::spawn(async move {
            let mut lines = BufReader::new(input).lines();
            while let Ok(Some(line)) = lines.next_line().await {
                let mut parser = serde_json::Deserializer::from_str(&line);
                // Nested declarations go deeper than its limit.
                parser.disable_recursion_limit();
                let Ok(message) = In::deserialize(&mut parser) else { return };
                if received.send(message).await.is_err() {
                    return;
                }
            }
        });
        Self { incoming, outgoing: Outgoing(outgoing), peer: None, _reading: AbortOnDropHandle::new(reading) }
    }

    pub fn over_socket(stream: Stream) -> Self {
        Self { peer: super::peer_of(&stream), ..Self::over(stream) }
    }

    pub fn kill_peer(&self) {
        self.peer.into_iter().for_each(super::platform::kill);
    }
}

pub fn to_value(reply: impl Serialize) -> Value {
    serde_json::to_value(reply).expect("a reply has only strings for keys")
}
