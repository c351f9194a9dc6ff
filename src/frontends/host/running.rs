//! Between the async protocols and the broker, which blocks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::broker::{Caller, Progress};

/// A call that ends sooner reports no progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// A call that has nothing new to report says so this often, since clients take silence for a hang.
pub const HEARTBEAT: Duration = Duration::from_secs(3);

/// Runs `work` off the executor, in its turn. Dropping the future cancels it.
pub async fn run_blocking<T: Send + 'static>(
    turns: Arc<Semaphore>,
    caller: Caller,
    work: impl FnOnce(&Caller) -> T + Send + 'static,
    report: impl Fn(Progress),
) -> T {
    let news: Arc<Mutex<Option<Progress>>> = Arc::default();
    let posted = news.clone();
    let caller = Caller { on_progress: Some(Arc::new(move |progress| *posted.lock() = Some(progress))), ..caller };
    let _cancel_if_dropped = caller.cancellation.clone().drop_guard();
    let mut running = std::pin::pin!(async {
        let turn = turns.acquire_owned().await;
        tokio::task::spawn_blocking(move || (work(&caller), turn).0).await
    });
    let (mut latest, mut reported_at) = (Progress::saying("working"), Instant::now());
    loop {
        if let Ok(outcome) = tokio::time::timeout(PROGRESS_INTERVAL, &mut running).await {
            return outcome.expect("work catches its own panics");
        }
        let new = news.lock().take();
        if new.is_some() || reported_at.elapsed() >= HEARTBEAT {
            (latest, reported_at) = (new.unwrap_or(latest), Instant::now());
            report(latest.clone());
        }
    }
}

/// Runs `main` on an executor of its own. What it leaves running, such as a read of stdin, is not waited for.
pub fn on_executor<T>(main: impl Future<Output = T>) -> std::io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(main);
    runtime.shutdown_background();
    Ok(outcome)
}

/// `None` where the process is told to end first.
pub async fn until_terminated<T>(serving: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        outcome = serving => Some(outcome),
        Ok(()) = termination() => None,
    }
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
