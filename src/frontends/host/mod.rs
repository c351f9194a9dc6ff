//! The broker's end of a connection.

pub mod command;
pub mod daemon;
pub mod editor;
pub mod running;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::sync::{Semaphore, broadcast, watch};
use tokio::task::spawn_blocking;
use tokio_util::task::AbortOnDropHandle;

use crate::broker::{Broker, Caller, Options, Settings, Shared};
use crate::frontends::socket::wire::{
    Call, Channel, Client, Invocation, Notice, Printed, ToBroker, ToClient, to_value,
};
use crate::limits::MAX_CONCURRENT_CALLS;
use crate::model::Result;
use crate::tools::{Format, Toolbox, either, without_panics};
use editor::{Editor, questions};
use running::run_blocking;

/// After a broker has died, the next one waits this long for its editors, so that no answer lacks their texts.
const EDITORS_RETURN_WITHIN: Duration = Duration::from_secs(1);
const TIDIED_EVERY: Duration = Duration::from_secs(60);
const LOG_LINES_KEPT: usize = 256;

pub type Connection = Channel<ToBroker, ToClient>;

pub struct Host {
    pub shared: Arc<Shared>,
    /// For a process whose own stderr nobody reads.
    pub log: broadcast::Sender<String>,
    residents: AtomicUsize,
    editors: watch::Sender<usize>,
    _tidying: AbortOnDropHandle<()>,
}

async fn keep_tidy(shared: Arc<Shared>) {
    loop {
        tokio::time::sleep(TIDIED_EVERY).await;
        let shared = shared.clone();
        drop(spawn_blocking(move || (shared.close_idle(), shared.save())).await);
    }
}

fn join(shared: &Arc<Shared>, client: &Client, options: Options) -> Result<Arc<Broker>> {
    let Client { backend, folder, environment, roots, may_write, started_at, .. } = client.clone();
    let started_at = options.is_resident.then_some(started_at);
    let broker =
        Broker::join(shared, Options { backend, folder: folder.into(), environment, may_write, started_at, ..options });
    let added = roots.iter().try_for_each(|(folder, slug)| broker.add_root(Path::new(folder), slug.as_deref()));
    added.inspect_err(|_| broker.leave()).map(|()| broker)
}

/// For the sake of what that does: an edit that was cut off is undone.
pub fn open_roots(settings: &Settings, client: &Client) {
    drop(join(&Shared::new(settings.clone(), false), client, Options::default()));
}

/// Runs a command, and again if an editor's text came between and it has written nothing.
pub fn run_command(shared: &Arc<Shared>, client: &Client, invocation: &Invocation, caller: &Caller) -> Printed {
    let attempt = |shuns_buffers| {
        let broker = join(shared, client, Options { shuns_buffers, ..Options::default() })?;
        let printed = without_panics(|| command::answer(&broker, invocation, caller));
        broker.leave();
        Ok((printed?, broker.may_have_read_buffers() && !broker.has_written()))
    };
    let outcome = without_panics(|| match attempt(false)? {
        (printed, false) => Ok(printed),
        (_, true) => Ok(attempt(true)?.0),
    });
    outcome.unwrap_or_else(command::failure)
}

fn answer(editor: &Editor, call: Call, caller: &Caller) -> Value {
    match call {
        Call::Tool { name, arguments, budget, format } => {
            let toolbox = Toolbox::new(editor.broker.clone(), budget, format);
            let outcome = toolbox.call(&name, arguments, caller);
            let content = match format {
                Format::Json => either(&outcome).to_json(),
                Format::Text => toolbox.text_of(either(&outcome)).into(),
            };
            Value::Array(vec![content, outcome.is_err().into()])
        }
        Call::Ping => Value::Null,
        Call::Editor(question) => questions::answer(editor, question, caller),
        Call::Tell(notice) => {
            to_value(without_panics(|| editor.hear(notice)).inspect_err(|error| tracing::warn!("{error}")))
        }
    }
}

impl Host {
    pub fn new(shared: Arc<Shared>) -> Arc<Self> {
        let (log, _tidying) =
            (broadcast::Sender::new(LOG_LINES_KEPT), AbortOnDropHandle::new(tokio::spawn(keep_tidy(shared.clone()))));
        Arc::new(Self { shared, log, _tidying, residents: AtomicUsize::new(0), editors: watch::Sender::new(0) })
    }

    /// Agents or editors, as opposed to commands.
    pub fn has_residents(&self) -> bool {
        self.residents.load(Ordering::Relaxed) > 0
    }

    /// Returns when the client has gone, or has said that it is going.
    pub async fn attend(&self, connection: &mut Connection) {
        match connection.incoming.recv().await {
            Some(ToBroker::Join { client, told, editors }) => {
                self.residents.fetch_add(1, Ordering::Relaxed);
                self.attend_resident(connection, client, told, editors).await;
                self.residents.fetch_sub(1, Ordering::Relaxed);
            }
            // Commands alone do not keep a broker alive, but an edit that it has taken is finished.
            Some(ToBroker::Command(client, invocation)) if self.has_residents() => {
                let stays = usize::from(invocation.may_edit);
                self.residents.fetch_add(stays, Ordering::Relaxed);
                self.attend_command(connection, client, invocation).await;
                self.residents.fetch_sub(stays, Ordering::Relaxed);
            }
            _ => {}
        }
    }

    async fn attend_command(&self, connection: &mut Connection, client: Client, invocation: Invocation) {
        let (shared, replies) = (self.shared.clone(), &connection.outgoing);
        if invocation.may_edit {
            replies.send(ToClient::Joined(Ok(())));
            let Some(ToBroker::Proceed) = connection.incoming.recv().await else { return };
        }
        let work = move |caller: &Caller| run_command(&shared, &client, &invocation, caller);
        let report = |progress| replies.send(ToClient::Progress(0, progress));
        tokio::select! {
            printed = run_blocking(Arc::new(Semaphore::new(1)), Caller::default(), work, report) => {
                replies.send(ToClient::Reply(0, to_value(printed)));
                connection.incoming.recv().await;
            }
            _ = connection.incoming.recv() => {}
        }
    }

    async fn attend_resident(&self, connection: &mut Connection, client: Client, told: Vec<Notice>, editors: usize) {
        let (shared, own_editors) = (self.shared.clone(), usize::from(client.is_editor));
        let welcome = move || {
            let editor = Editor::new(join(&shared, &client, Options { is_resident: true, ..Options::default() })?);
            // The client has heard of any failure before, or hears of it when it tells this again.
            told.into_iter().for_each(|notice| drop(editor.hear(notice)));
            Ok(Arc::new(editor))
        };
        let editor = match spawn_blocking(|| without_panics(welcome)).await.expect("it catches its own panics") {
            Ok(editor) => editor,
            Err(error) => return connection.outgoing.send(ToClient::Joined(Err(error))),
        };
        self.editors.send_modify(|count| *count += own_editors);
        let mut count = self.editors.subscribe();
        drop(tokio::time::timeout(EDITORS_RETURN_WITHIN, count.wait_for(|count| *count >= editors)).await);
        connection.outgoing.send(ToClient::Joined(Ok(())));
        self.serve_calls(connection, &editor).await;
        self.editors.send_modify(|count| *count -= own_editors);
        drop(spawn_blocking(move || editor.broker.leave()).await);
    }

    async fn serve_calls(&self, Connection { incoming, outgoing, .. }: &mut Connection, editor: &Arc<Editor>) {
        let turns = Arc::new(Semaphore::new(MAX_CONCURRENT_CALLS));
        let (mut editors, mut log) = (self.editors.subscribe(), self.log.subscribe());
        let mut running: HashMap<u64, AbortOnDropHandle<()>> = HashMap::new();
        editors.mark_changed();
        loop {
            let message = tokio::select! {
                message = incoming.recv() => message,
                Ok(()) = editors.changed() => {
                    outgoing.send(ToClient::Editors(*editors.borrow()));
                    continue;
                }
                Ok(line) = log.recv() => {
                    outgoing.send(ToClient::Log(line));
                    continue;
                }
            };
            let (number, call, waited) = match message {
                Some(ToBroker::Call(number, call, waited)) => (number, call, waited),
                Some(ToBroker::Cancel(number)) => {
                    running.remove(&number);
                    continue;
                }
                _ => return,
            };
            let is_in_order = matches!(call, Call::Tell(_) | Call::Ping);
            let turns = if is_in_order { Arc::new(Semaphore::new(1)) } else { turns.clone() };
            let called_at = Instant::now().checked_sub(waited).unwrap_or_else(Instant::now);
            let (caller, editor, replies) =
                (Caller { called_at, gives_up: true, ..Caller::default() }, editor.clone(), outgoing.clone());
            let answering = async move {
                let report = |progress| replies.send(ToClient::Progress(number, progress));
                let broker = editor.broker.clone();
                let reply = run_blocking(turns, caller, move |caller| answer(&editor, call, caller), report).await;
                for (slug, folder) in broker.newly_named() {
                    replies.send(ToClient::Keep(Notice::Worktree { slug, folder: folder.into() }));
                }
                replies.send(ToClient::Reply(number, reply));
            };
            if is_in_order {
                answering.await;
            } else {
                running.retain(|_, call| !call.is_finished());
                running.insert(number, AbortOnDropHandle::new(tokio::spawn(answering)));
            }
        }
    }
}
