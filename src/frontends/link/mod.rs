//! A client's way to its broker. If that dies, the link finds another, tells it what the first knew, and asks again.
//! It never sends an edit twice.

mod dial;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::host::running::HEARTBEAT;
use crate::broker::Progress;
use crate::frontends::socket::wire::{Call, Notice, SILENCE_LIMIT, ToBroker, ToClient};
use crate::frontends::terminal::print_error;
use crate::model::{Error, ErrorCode, Result};
pub use dial::{Dialler, ask_running_broker};
use dial::{Line, cut_off};

/// A call under which this many brokers have died may be what kills them.
const MAX_SENDINGS: u32 = 5;
/// A broker that lasts less is replaced only after as long, so that a crash at the start does not spin.
const SHORTEST_LIFE: Duration = Duration::from_millis(200);
/// A client that has itself been suspended reads what has come meanwhile, before it blames the broker.
const CATCHING_UP: Duration = Duration::from_millis(50);
const CLOSING_TIME: Duration = Duration::from_secs(5);

enum Event {
    Progress(Progress),
    Done(Result<Value>),
}

struct Pending {
    call: Call,
    called_at: Instant,
    sendings: u32,
    may_edit: bool,
    events: mpsc::UnboundedSender<Event>,
}

enum Order {
    Call(u64, Pending),
    Cancel(u64),
    Close(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct Link {
    orders: mpsc::UnboundedSender<Order>,
    numbers: Arc<AtomicU64>,
}

/// Cancels its call when it is dropped.
struct Sent<'a>(&'a Link, u64);

impl Drop for Sent<'_> {
    fn drop(&mut self) {
        drop(self.0.orders.send(Order::Cancel(self.1)));
    }
}

impl Link {
    /// Fails where the client's roots or their configuration do.
    pub async fn open(dialler: Dialler) -> Result<Self> {
        let line = match dialler.client.roots.is_empty() {
            true => None,
            false => Some(dialler.dial(&[], 0).await?),
        };
        let (orders, received) = mpsc::unbounded_channel();
        let (told, pending, now) = (Vec::new(), BTreeMap::new(), Instant::now());
        tokio::spawn(Keeper { dialler, line, told, pending, editors: 0, dialled_at: now, heard_at: now }.run(received));
        Ok(Self { orders, numbers: Arc::default() })
    }

    fn send(&self, call: Call, called_at: Instant) -> (u64, mpsc::UnboundedReceiver<Event>) {
        let (number, (events, received)) = (self.numbers.fetch_add(1, Ordering::Relaxed), mpsc::unbounded_channel());
        let may_edit = call.may_edit();
        drop(self.orders.send(Order::Call(number, Pending { call, called_at, sendings: 0, may_edit, events })));
        (number, received)
    }

    /// The broker hears it before any later call.
    pub fn tell(&self, notice: Notice) {
        self.send(Call::Tell(notice), Instant::now());
    }

    /// Calls while it holds what `admission` gives. Dropping the future cancels the call.
    pub async fn call<Reported: Future<Output = ()>>(
        &self,
        admission: impl Future,
        call: Call,
        mut report: impl FnMut(Progress) -> Reported,
    ) -> Result<Value> {
        let (called_at, mut admission) = (Instant::now(), std::pin::pin!(admission));
        let _admitted = loop {
            match timeout(HEARTBEAT, &mut admission).await {
                Ok(admitted) => break admitted,
                Err(_) => report(Progress::saying("waiting for other calls")).await,
            }
        };
        // A broker that has only just died would leave it in doubt whether the edit ran.
        if call.may_edit() {
            self.reply_to(Call::Ping, called_at, &mut report).await?;
        }
        self.reply_to(call, called_at, &mut report).await
    }

    async fn reply_to<Reported: Future<Output = ()>>(
        &self,
        call: Call,
        called_at: Instant,
        report: &mut impl FnMut(Progress) -> Reported,
    ) -> Result<Value> {
        let (number, mut events) = self.send(call, called_at);
        let _sent = Sent(self, number);
        loop {
            match timeout(HEARTBEAT + HEARTBEAT / 3, events.recv()).await {
                Ok(Some(Event::Done(reply))) => return reply,
                Ok(Some(Event::Progress(progress))) => report(progress).await,
                Ok(None) => return Err(Error::new(ErrorCode::Cancelled, "symbroker is ending")),
                Err(_) => report(Progress::saying("waiting for a broker")).await,
            }
        }
    }

    /// Returns once the broker has saved and stopped what only this client used.
    pub async fn close(&self) {
        let (done, closed) = oneshot::channel();
        drop(self.orders.send(Order::Close(done)));
        drop(timeout(CLOSING_TIME, closed).await);
    }
}

/// The task behind a link.
struct Keeper {
    dialler: Dialler,
    line: Option<Line>,
    /// The notices that still hold, in order.
    told: Vec<Notice>,
    pending: BTreeMap<u64, Pending>,
    editors: usize,
    dialled_at: Instant,
    heard_at: Instant,
}

impl Pending {
    fn send(&mut self, number: u64, line: &Line) {
        self.sendings += 1;
        line.outgoing.send(ToBroker::Call(number, self.call.clone(), self.called_at.elapsed()));
    }

    fn end(&self, reply: Result<Value>) {
        drop(self.events.send(Event::Done(reply)));
    }
}

impl Keeper {
    async fn run(mut self, mut orders: mpsc::UnboundedReceiver<Order>) {
        let _closing = loop {
            let (is_waiting, silent_at) = (!self.pending.is_empty(), self.heard_at + SILENCE_LIMIT);
            let heard = async {
                let Some(line) = &mut self.line else { return std::future::pending().await };
                line.incoming.recv().await
            };
            let silence = async {
                tokio::time::sleep_until(silent_at.into()).await;
                tokio::time::sleep(CATCHING_UP).await;
            };
            tokio::select! {
                biased;
                message = heard => match message {
                    Some(message) => self.hear(message),
                    None => self.replace_broker().await,
                },
                order = orders.recv() => match order {
                    Some(Order::Call(number, pending)) => self.start(number, pending).await,
                    Some(Order::Cancel(number)) => self.cancel(number),
                    Some(Order::Close(done)) => break Some(done),
                    None => break None,
                },
                () = silence, if is_waiting => {
                    // It would keep the address, and the editors.
                    self.line.iter().for_each(Line::kill_peer);
                    self.replace_broker().await;
                }
            }
        };
        if let Some(line) = &mut self.line {
            line.outgoing.send(ToBroker::Leave);
            while line.incoming.recv().await.is_some() {}
        }
    }

    fn hear(&mut self, message: ToClient) {
        self.heard_at = Instant::now();
        match message {
            ToClient::Reply(number, reply) => {
                if let Some(pending) = self.pending.remove(&number) {
                    pending.end(Ok(reply));
                }
            }
            ToClient::Progress(number, progress) => {
                drop(self.pending.get(&number).map(|pending| pending.events.send(Event::Progress(progress))));
            }
            ToClient::Editors(count) => self.editors = count,
            ToClient::Keep(notice) => keep(&mut self.told, &notice),
            ToClient::Log(line) => print_error(&line),
            ToClient::Joined(_) => {}
        }
    }

    async fn start(&mut self, number: u64, mut pending: Pending) {
        if let Call::Tell(notice) = &pending.call {
            // An editor finds its broker by its first folder.
            let address =
                |told: &[Notice]| matches!(notice, Notice::Folder { .. }).then(|| self.dialler.address(told))?;
            let earlier = address(&self.told);
            keep(&mut self.told, notice);
            if address(&self.told).is_some_and(|address| Some(address) != earlier) {
                (self.line, self.editors) = (None, 0);
            }
        }
        if self.pending.is_empty() {
            self.heard_at = Instant::now();
        }
        self.line.iter().for_each(|line| pending.send(number, line));
        self.pending.insert(number, pending);
        if self.line.is_none() {
            self.dial().await;
        }
    }

    fn cancel(&mut self, number: u64) {
        if let Some((_, line)) = self.pending.remove(&number).zip(self.line.as_ref()) {
            line.outgoing.send(ToBroker::Cancel(number));
        }
    }

    async fn replace_broker(&mut self) {
        tracing::info!("the broker has gone, and is replaced");
        self.line = None;
        tokio::time::sleep_until((self.dialled_at + SHORTEST_LIFE).into()).await;
        for (_, fatal) in self.pending.extract_if(.., |_, pending| pending.sendings >= MAX_SENDINGS) {
            fatal.end(Err(Error::new(
                ErrorCode::InternalError,
                format!("{MAX_SENDINGS} brokers ended during this call"),
            )));
        }
        self.dial().await;
    }

    /// After a failure, the next call tries again.
    async fn dial(&mut self) {
        let in_flight: Vec<_> =
            self.pending.extract_if(.., |_, pending| pending.may_edit && pending.sendings > 0).collect();
        match self.dialler.dial(&self.told, self.editors).await {
            Ok(line) => {
                self.pending.iter_mut().for_each(|(number, pending)| pending.send(*number, &line));
                self.line = Some(line);
            }
            Err(error) => {
                std::mem::take(&mut self.pending).values().for_each(|pending| pending.end(Err(error.clone())))
            }
        }
        // The next broker has undone what was half written.
        in_flight.iter().for_each(|(_, edit)| edit.end(Err(cut_off())));
        (self.dialled_at, self.heard_at) = (Instant::now(), Instant::now());
    }
}

/// A notice takes the place of an earlier one about the same thing, and one that closes it leaves none.
fn keep(told: &mut Vec<Notice>, new: &Notice) {
    told.retain(|old| match (old, new) {
        (Notice::Folder { path, .. }, Notice::Folder { path: same, .. })
        | (Notice::Document { path, .. }, Notice::Document { path: same, .. }) => path != same,
        _ => true,
    });
    if !matches!(new, Notice::Folder { is_open: false, .. } | Notice::Document { text: None, .. }) {
        told.push(new.clone());
    }
}
