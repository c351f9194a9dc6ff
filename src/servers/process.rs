//! A server's process, which dies with the broker together with its children.

use std::collections::VecDeque;
use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio_util::task::AbortOnDropHandle;

const STDERR_BYTES: usize = 2000;
const STDERR_LINES: usize = 8;
/// How long a process gets to finish once its connection has ended.
const LAST_MOMENTS: Duration = Duration::from_millis(200);

pub struct Process {
    child: Child,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    reading_stderr: AbortOnDropHandle<()>,
    _lifeline: Lifeline,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<(Self, ChildStdout, ChildStdin)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let (mut child, lifeline) = Lifeline::spawn(command)?;
        let streams = child.stdout.take().zip(child.stdin.take()).zip(child.stderr.take());
        let ((stdout, stdin), pipe) = streams.expect("all three streams are piped");
        let stderr = Arc::default();
        let reading_stderr = AbortOnDropHandle::new(tokio::spawn(keep_tail(pipe, Arc::clone(&stderr))));
        Ok((Self { child, stderr, reading_stderr, _lifeline: lifeline }, stdout, stdin))
    }

    pub fn id(&self) -> Option<u32> {
        self.child.id()
    }

    pub async fn exited(&mut self) {
        drop(self.child.wait().await);
    }

    /// Ends it, and adds its exit status and its last words to `why`.
    pub async fn post_mortem(mut self, why: &str) -> String {
        let status = tokio::time::timeout(LAST_MOMENTS, self.child.wait()).await.ok().and_then(Result::ok);
        drop((self.child, self._lifeline));
        drop(tokio::time::timeout(LAST_MOMENTS, &mut self.reading_stderr).await);
        let tail = String::from_utf8_lossy(self.stderr.lock().make_contiguous()).into_owned();
        let lines: Vec<&str> = tail.lines().filter(|line| !line.trim().is_empty()).collect();
        let last_words = lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n");
        let status = status.map(|status| format!(" ({status})")).unwrap_or_default();
        if last_words.is_empty() {
            format!("{why}{status}")
        } else {
            format!("{why}{status}; its stderr ends with:\n{last_words}")
        }
    }
}

async fn keep_tail(mut pipe: ChildStderr, tail: Arc<Mutex<VecDeque<u8>>>) {
    let mut chunk = vec![0; 1 << 14];
    while let Ok(length @ 1..) = pipe.read(&mut chunk).await {
        let mut tail = tail.lock();
        tail.extend(&chunk[..length]);
        let excess = tail.len().saturating_sub(STDERR_BYTES);
        tail.drain(..excess);
    }
}

/// A shell that leads the server's process group and kills the group when its input closes. The kernel closes that
/// pipe however the broker ends, SIGKILL included; a parent-death signal would not reach the server's own children.
#[cfg(unix)]
struct Lifeline {
    _watchdog: Child,
}

#[cfg(unix)]
impl Lifeline {
    fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]).env_clear().current_dir("/");
        let watchdog =
            watchdog.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let group = watchdog.id().ok_or_else(|| io::Error::other("its watchdog ended at once"))?;
        Ok((command.process_group(group.cast_signed()).spawn()?, Self { _watchdog: watchdog }))
    }
}

/// A job object, whose processes Windows ends when its last handle closes.
#[cfg(windows)]
struct Lifeline {
    _job: win32job::Job,
}

#[cfg(windows)]
impl Lifeline {
    fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close()).map_err(io::Error::other)?;
        let child = command.spawn()?;
        let handle = child.raw_handle().ok_or_else(|| io::Error::other("it ended at once"))?;
        job.assign_process(handle as isize).map_err(io::Error::other)?;
        Ok((child, Self { _job: job }))
    }
}
