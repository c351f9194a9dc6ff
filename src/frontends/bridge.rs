//! Between the async protocols and the broker, which blocks.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::broker::{Broker, Caller, Progress};
use crate::limits::MAX_CONCURRENT_CALLS;

/// A call that ends sooner reports no progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

static TURNS: Semaphore = Semaphore::const_new(MAX_CONCURRENT_CALLS);

/// Runs `work` off the executor, in its turn. Dropping the future cancels it, as `cancellation` does.
pub async fn run_blocking<T: Send + 'static, Reported: Future<Output = ()>>(
    cancellation: &CancellationToken,
    work: impl FnOnce(&Caller) -> T + Send + 'static,
    mut report: impl FnMut(Progress) -> Reported,
) -> T {
    let turn = TURNS.acquire().await;
    let latest: Arc<Mutex<Option<Progress>>> = Arc::default();
    let posted = latest.clone();
    let caller = Caller {
        cancellation: cancellation.child_token(),
        on_progress: Some(Arc::new(move |progress| *posted.lock() = Some(progress))),
    };
    let _cancel_if_dropped = caller.cancellation.clone().drop_guard();
    let mut task = tokio::task::spawn_blocking(move || (work(&caller), turn).0);
    loop {
        match tokio::time::timeout(PROGRESS_INTERVAL, &mut task).await {
            Ok(outcome) => return outcome.expect("work catches its own panics"),
            Err(_) => {
                let progress = latest.lock().take();
                if let Some(progress) = progress {
                    report(progress).await;
                }
            }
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
