//! Between the async protocols and the broker, which blocks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::broker::{Broker, Caller, Progress};
use crate::limits::MAX_CONCURRENT_CALLS;

/// A call that ends sooner reports no progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// A call that has nothing new to report says so this often, since clients take silence for a hang.
const HEARTBEAT: Duration = Duration::from_secs(3);

static TURNS: Semaphore = Semaphore::const_new(MAX_CONCURRENT_CALLS);

/// Runs `work` off the executor, in its turn and while it holds what `admission` gives.
/// Dropping the future cancels it, as `cancellation` does.
pub async fn run_blocking<T: Send + 'static, Reported: Future<Output = ()>>(
    cancellation: &CancellationToken,
    admission: impl Future,
    work: impl FnOnce(&Caller) -> T + Send + 'static,
    mut report: impl FnMut(Progress) -> Reported,
) -> T {
    let news: Arc<Mutex<Option<Progress>>> = Arc::default();
    let posted = news.clone();
    let caller = Caller {
        cancellation: cancellation.child_token(),
        on_progress: Some(Arc::new(move |progress| *posted.lock() = Some(progress))),
        called_at: Instant::now(),
        gives_up: true,
    };
    let _cancel_if_dropped = caller.cancellation.clone().drop_guard();
    let saying = |doing: &str| Progress { doing: doing.to_owned(), steps: None };
    let mut reported_at = Instant::now();
    let mut waiting = std::pin::pin!(async { (admission.await, TURNS.acquire().await) });
    let (_admitted, turn) = loop {
        match tokio::time::timeout(HEARTBEAT, &mut waiting).await {
            Ok(leave) => break leave,
            Err(_) => report(saying("waiting for other calls")).await,
        }
        reported_at = Instant::now();
    };
    let (mut running, mut latest) = (tokio::task::spawn_blocking(move || (work(&caller), turn).0), saying("working"));
    loop {
        if let Ok(outcome) = tokio::time::timeout(PROGRESS_INTERVAL, &mut running).await {
            return outcome.expect("work catches its own panics");
        }
        let new = news.lock().take();
        if new.is_some() || reported_at.elapsed() >= HEARTBEAT {
            (latest, reported_at) = (new.unwrap_or(latest), Instant::now());
            report(latest.clone()).await;
        }
    }
}

/// Serves until `serving` ends or the process is told to, and then closes the broker. `None` means the latter.
pub fn serve<T>(broker: &Broker, serving: impl Future<Output = T>) -> std::io::Result<Option<T>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        tokio::select! {
            outcome = serving => Some(outcome),
            Ok(()) = termination() => None,
        }
    });
    // A read of stdin cannot be interrupted, so its thread is not waited for.
    runtime.shutdown_background();
    broker.close();
    Ok(outcome)
}

async fn termination() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        tokio::select! {
            _ = terminate.recv() => Ok(()),
            interrupted = tokio::signal::ctrl_c() => interrupted,
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}

impl std::fmt::Display for Progress {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.steps {
            Some((done, total)) => write!(out, "{} ({done} of {total})", self.doing),
            None => out.write_str(&self.doing),
        }
    }
}
