//! Output for people: nothing from a repository reaches their terminal raw.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tracing_subscriber::filter::LevelFilter;

use super::socket::address::LOG_VARIABLE;
use crate::broker::{Caller, Progress};
use crate::tools::pen::{escaped, escaped_lines, is_hazard};

/// A command that ends sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(200);

/// A reader that has seen enough and closed the pipe is no failure.
pub fn print(text: &str) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes())
        .and_then(|()| out.flush())
        .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

pub fn print_error(text: &str) {
    // There is nowhere left to report this failure.
    drop(anstream::stderr().write_all(text.as_bytes()));
}

/// JSON escapes only the first block of control characters.
pub fn json(value: &impl Serialize, is_on_terminal: bool) -> String {
    let written = if is_on_terminal { serde_json::to_string_pretty(value) } else { serde_json::to_string(value) };
    let written = written.expect("a reply has only strings for keys");
    let mut safe = String::with_capacity(written.len() + 1);
    for character in written.chars() {
        if is_hazard(character) && character != '\n' {
            safe += &format!("\\u{:04x}", character as u32)
        } else {
            safe.push(character)
        }
    }
    safe + "\n"
}

/// Runs `work`, with a bar on stderr if that is a terminal.
pub fn with_progress<T>(work: impl FnOnce(&Caller) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&Caller::default());
    }
    let style = |template: &str| ProgressStyle::with_template(template).expect("the templates are valid");
    let (counting, waiting) = (style("{msg} {wide_bar} {pos}/{len}"), style("{spinner} {msg} ({elapsed})"));
    let (bar, began) = (ProgressBar::no_length(), Instant::now());
    let shown = bar.clone();
    let show = move |Progress { doing, steps }| {
        if steps.is_some() && began.elapsed() < BAR_DELAY {
            return;
        }
        if shown.message() != doing {
            shown.set_style(if steps.is_some() { counting.clone() } else { waiting.clone() });
            shown.set_message(escaped(&doing));
            shown.enable_steady_tick(Duration::from_millis(100));
        }
        if let Some((done, total)) = steps {
            shown.set_length(total as u64);
            shown.set_position(done as u64);
        }
    };
    let outcome = work(&Caller { on_progress: Some(Arc::new(show)), ..Caller::default() });
    bar.finish_and_clear();
    outcome
}

struct Log<Sink>(Sink);

impl<Sink: Fn(String)> Write for &Log<Sink> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0(escaped_lines(&String::from_utf8_lossy(bytes)));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A command's reply carries its own warnings, so only a server logs them by default.
pub fn start_logging(is_resident: bool, sink: impl Fn(String) + Send + Sync + 'static) {
    let chosen = std::env::var(LOG_VARIABLE).ok().and_then(|level| level.parse().ok());
    let level = chosen.unwrap_or(if is_resident { LevelFilter::WARN } else { LevelFilter::ERROR });
    tracing_subscriber::fmt().with_max_level(level).with_writer(Arc::new(Log(sink))).log_internal_errors(false).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}
