//! Finds a client its broker: one that is running, one that it starts, or failing both, one in its own process.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

use tokio::process::Child;
use tokio::time::timeout;

use crate::broker::{Caller, Settings, Shared};
use crate::frontends::host::command::failure;
use crate::frontends::host::running::on_executor;
use crate::frontends::host::{self, Connection, Host, daemon};
use crate::frontends::socket;
use crate::frontends::socket::address::Address;
use crate::frontends::socket::wire::{Channel, Client, Invocation, Notice, Printed, SILENCE_LIMIT, ToBroker, ToClient};
use crate::model::{Error, ErrorCode, Result};

const SHARING_TRIED_FOR: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(2);
/// After a broker that it started has found the address taken.
const RESTART_PAUSE: Duration = Duration::from_millis(100);
const PIPE_BYTES: usize = 1 << 16;

pub type Line = Channel<ToClient, ToBroker>;

pub struct Dialler {
    pub settings: Settings,
    pub client: Client,
    pub may_share: bool,
}

/// `None` where the connection ended first.
async fn greet(mut line: Line, greeting: ToBroker) -> Option<Result<Line>> {
    line.outgoing.send(greeting);
    let Some(ToClient::Joined(outcome)) = line.incoming.recv().await else { return None };
    Some(outcome.map(|()| line))
}

impl Dialler {
    /// That of the repository of its first root, or of an editor's first folder.
    pub(super) fn address(&self, told: &[Notice]) -> Option<Address> {
        let folders =
            told.iter().filter_map(|notice| if let Notice::Folder { path, .. } = notice { Some(path) } else { None });
        let first =
            self.client.roots.iter().map(|(folder, _)| folder).chain(folders).next().filter(|_| self.may_share)?;
        Address::of(&Path::new(&self.client.folder).join(first), &self.settings)
    }

    pub(super) async fn dial(&self, told: &[Notice], editors: usize) -> Result<Line> {
        let greeting = |editors| ToBroker::Join { client: self.client.clone(), told: told.to_vec(), editors };
        if let Some(address) = self.address(told) {
            let found = timeout(SHARING_TRIED_FOR, self.find_or_start(&address, || greeting(editors))).await;
            match found.unwrap_or_else(|elapsed| Err(elapsed.into())) {
                Ok(joined) => return joined,
                Err(error) => tracing::warn!("working alone, since no broker can be shared: {error}"),
            }
        }
        let ((near, far), host) = (tokio::io::duplex(PIPE_BYTES), Host::new(Shared::new(self.settings.clone(), true)));
        tokio::spawn(async move {
            let mut connection = Connection::over(far);
            host.attend(&mut connection).await;
            tokio::task::spawn_blocking(move || (host.shared.close(), drop(connection)));
        });
        let lost = || Err(Error::new(ErrorCode::InternalError, "the broker ended as it began"));
        greet(Line::over(near), greeting(0)).await.unwrap_or_else(lost)
    }

    /// Clients that start at once each start a broker. One gets the address, and the others end.
    async fn find_or_start(&self, address: &Address, greeting: impl Fn() -> ToBroker) -> io::Result<Result<Line>> {
        let mut started: Option<(Child, Instant)> = None;
        loop {
            match socket::connect(address).await {
                Ok(stream) => {
                    if let Some(joined) = greet(Line::over_socket(stream), greeting()).await {
                        return Ok(joined);
                    }
                }
                Err(error) if error.kind() == ErrorKind::PermissionDenied => return Err(error),
                Err(_) => {}
            }
            let is_due = match &mut started {
                None => true,
                Some((child, at)) => match child.try_wait()? {
                    Some(status) if status.code().is_some_and(|code| code != 0) => {
                        return Err(io::Error::other(format!("none can listen in {}", address.folder().display())));
                    }
                    status => status.is_some() && at.elapsed() > RESTART_PAUSE,
                },
            };
            if is_due {
                started = Some((daemon::start(address, &self.settings).await?, Instant::now()));
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
    }
}

pub(super) fn cut_off() -> Error {
    let error = Error::new(ErrorCode::Cancelled, "the broker ended during this edit, which was not sent again");
    error.suggest("Each edit is written whole or not at all. See which with changed_symbols or `git diff`.")
}

/// `None` where none is running, or it does not answer to the end a command that can be run again.
pub fn ask_running_broker(dialler: &Dialler, invocation: &Invocation, caller: &Caller) -> Option<Printed> {
    let (address, mut may_have_edited) = (dialler.address(&[])?, false);
    let asking = async {
        let mut line = Line::over(timeout(SILENCE_LIMIT, socket::connect(&address)).await.ok()?.ok()?);
        line.outgoing.send(ToBroker::Command(dialler.client.clone(), invocation.clone()));
        loop {
            match timeout(SILENCE_LIMIT, line.incoming.recv()).await.ok()?? {
                ToClient::Joined(_) => {
                    may_have_edited = true;
                    line.outgoing.send(ToBroker::Proceed);
                }
                ToClient::Reply(_, printed) => return serde_json::from_value(printed).ok(),
                ToClient::Progress(_, progress) => caller.on_progress.iter().for_each(|show| show(progress.clone())),
                _ => {}
            }
        }
    };
    let printed = on_executor(asking).ok().flatten();
    printed.or_else(|| {
        // Opening its roots undoes what is half written.
        may_have_edited.then(|| host::open_roots(&dialler.settings, &dialler.client)).map(|()| failure(cut_off()))
    })
}
