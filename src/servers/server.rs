//! One server that has answered `initialize`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant, SystemTime};

use async_lsp::ErrorCode;
use lsp_types::notification::{DidChangeConfiguration, Exit, Initialized};
use lsp_types::request::{Initialize, Request, Shutdown};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::connection::{Client, Connection};
use super::launch::Launch;
use super::open_documents::OpenDocuments;
use super::process::Process;
use super::{Failure, FailureKind, WaitLimit};
use crate::config::ServerSpec;
use crate::model::Encoding;
use crate::workspace::{ChangeKind, RelativePath, uri};

/// After this many timeouts in a row, a server is taken for hung and is restarted.
const MAX_TIMEOUTS: u32 = 3;
/// A call may not wait out a long `timeout_seconds`. A request that it gives up on after this long counts as well.
const HUNG_AFTER: Duration = Duration::from_secs(30);
const MAX_QUOTED_CHARACTERS: usize = 300;
const RETRY_PAUSE: Duration = Duration::from_millis(50);
const SHUTDOWN_TIME: Duration = Duration::from_millis(500);

/// How a server wants to hear of a change to an open document.
#[derive(Clone, Copy)]
pub enum Synchronisation {
    Reopening,
    WholeText,
    Ranges,
}

pub struct Server {
    pub spec: Arc<ServerSpec>,
    pub connection: Connection,
    pub pid: Option<u32>,
    pub encoding: Encoding,
    pub synchronisation: Synchronisation,
    /// Otherwise it can only volunteer them.
    pub answers_for_diagnostics: bool,
    /// Every session holds this, and one that shows a text that a file does not have holds it alone.
    pub turn: tokio::sync::RwLock<()>,
    pub documents: Mutex<OpenDocuments>,
    /// What has changed in the workspace since the last session.
    pub untold: Mutex<BTreeMap<RelativePath, ChangeKind>>,
    pub last_used: Mutex<Instant>,
    pub started_at: SystemTime,
    timeouts: AtomicU32,
}

impl Server {
    /// Tries each of `programs`, or with none, connects.
    pub async fn start(
        spec: &Arc<ServerSpec>,
        launch: &Launch<'_>,
        programs: &[std::path::PathBuf],
    ) -> Result<(Self, Option<Process>), Failure> {
        let failed = |why: String| Failure::new(FailureKind::Failed, format!("{} failed to start: {why}", spec.name));
        let client = || Client {
            readiness: spec.ready.clone(),
            settings: spec.settings.clone(),
            folders: folders(launch.folder),
        };
        if let Some(address) = &spec.connect {
            let connecting = tokio::time::timeout(spec.timeout(), connect(address, client())).await;
            let connection = connecting.unwrap_or_else(|elapsed| Err(elapsed.into()));
            let connection = connection.map_err(|error| failed(format!("cannot connect to {address}: {error}")))?;
            let options = launch.initialization_options(None)?;
            return Ok((Self::initialize(spec, launch.folder, connection, None, options).await.map_err(failed)?, None));
        }
        let mut reasons = Vec::new();
        for program in programs {
            let options = launch.initialization_options(Some(program))?;
            let why = match Process::spawn(launch.command(program)?) {
                Err(error) => error.to_string(),
                Ok((process, input, output)) => {
                    let connection = Connection::new(input, output, client());
                    match Self::initialize(spec, launch.folder, connection, process.id(), options).await {
                        Ok(server) => return Ok((server, Some(process))),
                        Err(why) => process.post_mortem(&why).await,
                    }
                }
            };
            reasons.push(format!("{}: {why}", program.display()));
        }
        Err(failed(reasons.join("\n")))
    }

    async fn initialize(
        spec: &Arc<ServerSpec>,
        folder: &Path,
        connection: Connection,
        pid: Option<u32>,
        options: Value,
    ) -> Result<Self, String> {
        let started_at = SystemTime::now();
        let params = json!({
            // A server exits when this process does, which one that we only connected to must not.
            "processId": pid.map(|_| std::process::id()),
            "clientInfo": {"name": "symbroker", "version": env!("CARGO_PKG_VERSION")},
            "rootUri": uri::from_path(folder),
            "workspaceFolders": folders(folder),
            "initializationOptions": options,
            "capabilities": capabilities(),
        });
        let reply = match tokio::time::timeout(spec.timeout(), connection.request::<Initialize>(params)).await {
            Ok(Ok(reply)) => reply,
            Ok(Err(error)) => return Err(connection.why_closed().unwrap_or_else(|| error.to_string())),
            Err(_) => {
                return Err(format!(
                    "it timed out: no answer to `initialize` in {:?} (its timeout_seconds)",
                    spec.timeout()
                ));
            }
        };
        connection.notify::<Initialized>(json!({}));
        if !spec.settings.is_null() {
            connection.notify::<DidChangeConfiguration>(json!({"settings": spec.settings}));
        }
        // clangd has an older field for it.
        let encoding = reply["capabilities"]["positionEncoding"].as_str().or(reply["offsetEncoding"].as_str());
        let wanted = &reply["capabilities"]["textDocumentSync"];
        let synchronisation = match wanted.as_u64().or(wanted["change"].as_u64()) {
            _ if spec.reopen_on_change => Synchronisation::Reopening,
            Some(1) => Synchronisation::WholeText,
            Some(2) => Synchronisation::Ranges,
            _ => Synchronisation::Reopening,
        };
        Ok(Self {
            spec: spec.clone(),
            synchronisation,
            answers_for_diagnostics: reply["capabilities"]["diagnosticProvider"].is_object(),
            connection,
            pid,
            encoding: encoding.and_then(Encoding::from_lsp).unwrap_or_default(),
            turn: tokio::sync::RwLock::default(),
            documents: Mutex::default(),
            untold: Mutex::default(),
            last_used: Mutex::new(Instant::now()),
            started_at,
            timeouts: AtomicU32::new(0),
        })
    }

    pub fn is_in_use(&self) -> bool {
        self.turn.try_write().is_err()
    }

    pub fn is_loaded(&self) -> bool {
        self.connection.activity.borrow().is_loaded
    }

    /// Why its answers across files may be partial, although it is ready.
    pub fn trouble(&self) -> Option<String> {
        let activity = self.connection.activity.borrow();
        let why: String = activity.trouble.as_ref()?.chars().take(MAX_QUOTED_CHARACTERS).collect();
        Some(format!("{} could not load the whole project: {why}", self.spec.name))
    }

    /// Asks once the server is loaded, and again if it was reloading or overtaken by an edit meanwhile.
    pub async fn request<R: Request>(&self, params: Value, wait_limit: &WaitLimit) -> Result<Value, Failure> {
        let (name, began) = (&self.spec.name, Instant::now());
        let asking = async {
            loop {
                self.connection.until(|activity| activity.is_loaded).await;
                match self.connection.request::<R>(params.clone()).await {
                    Ok(_) if !self.is_loaded() => {}
                    Err(async_lsp::Error::Response(error))
                        if matches!(error.code, ErrorCode::CONTENT_MODIFIED | ErrorCode::SERVER_CANCELLED) => {}
                    outcome => return outcome,
                }
                tokio::time::sleep(RETRY_PAUSE).await;
            }
        };
        let outcome = wait_limit.wait_for(name, &format!("answering {}", R::METHOD), self.spec.timeout(), asking).await;
        match &outcome {
            Ok(_) => self.timeouts.store(0, Ordering::Relaxed),
            Err(failure)
                if self.is_loaded() && (failure.kind == FailureKind::Failed || began.elapsed() > HUNG_AFTER) =>
            {
                self.count_timeout();
            }
            Err(_) => {}
        }
        outcome?.map_err(|error| match error {
            async_lsp::Error::Response(error) if error.code == ErrorCode::METHOD_NOT_FOUND => {
                Failure::new(FailureKind::Unsupported, format!("{name} does not support {}", R::METHOD))
            }
            async_lsp::Error::Response(error) => {
                let why: String = error.message.chars().take(MAX_QUOTED_CHARACTERS).collect();
                Failure::new(FailureKind::Failed, format!("{name} failed {}: {why}", R::METHOD))
            }
            error => {
                let why = self.connection.why_closed().unwrap_or_else(|| error.to_string());
                Failure::new(FailureKind::Closed, format!("{name} stopped while answering {}: {why}", R::METHOD))
            }
        })
    }

    fn count_timeout(&self) {
        if self.timeouts.fetch_add(1, Ordering::Relaxed) + 1 >= MAX_TIMEOUTS {
            self.connection.activity.send_modify(|activity| activity.closed = Some("it stopped answering".to_owned()));
        }
    }

    /// Only for a server that we started.
    pub async fn shut_down(&self, mut process: Process) {
        let politely = async {
            if self.connection.request::<Shutdown>(Value::Null).await.is_ok() {
                self.connection.notify::<Exit>(Value::Null);
                process.exited().await;
            }
        };
        if tokio::time::timeout(SHUTDOWN_TIME, politely).await.is_err() {
            tracing::debug!("{} did not exit in time, and is killed", self.spec.name);
        }
    }
}

async fn connect(address: &str, client: Client) -> std::io::Result<Connection> {
    #[cfg(unix)]
    if let Some(path) = address.strip_prefix("unix:") {
        let (input, output) = tokio::net::UnixStream::connect(path).await?.into_split();
        return Ok(Connection::new(input, output, client));
    }
    let stream = tokio::net::TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    let (input, output) = stream.into_split();
    Ok(Connection::new(input, output, client))
}

fn folders(folder: &Path) -> Value {
    json!([{"uri": uri::from_path(folder), "name": folder.file_name().unwrap_or_default().to_string_lossy()}])
}

fn capabilities() -> Value {
    let symbol_kinds = json!({"valueSet": (1..=26).collect::<Vec<u8>>()});
    json!({
        "general": {"positionEncodings": ["utf-8", "utf-16", "utf-32"]},
        "window": {"workDoneProgress": true},
        "workspace": {
            "configuration": true,
            "workspaceFolders": true,
            "didChangeWatchedFiles": {"dynamicRegistration": true},
            "symbol": {"symbolKind": symbol_kinds},
        },
        "textDocument": {
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": symbol_kinds},
            "definition": {"linkSupport": true},
            "implementation": {"linkSupport": true},
            "references": {},
            "diagnostic": {},
            "publishDiagnostics": {"versionSupport": true},
            "hover": {"contentFormat": ["markdown", "plaintext"]},
        },
        "experimental": {"serverStatusNotification": true},
    })
}
