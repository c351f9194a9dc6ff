//! What a server finds wrong with a file, whether it is asked or says so by itself.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::connection::{Activity, Connection, Published};
use super::replies::Range;
use crate::model::{Encoding, Span, Text};

/// A server can send a quick list first, and the whole one after it. It is done when it has been silent for this long.
const QUIET: Duration = Duration::from_millis(300);
/// An empty list that names no version may only be clearing the last one.
const QUIET_IN_DOUBT: Duration = Duration::from_millis(2500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Information,
    Hint,
}

pub struct Diagnostic {
    pub span: Span,
    pub severity: Severity,
    pub message: String,
    pub source: String,
    pub code: Option<String>,
}

#[derive(Deserialize)]
struct Item {
    range: Range,
    severity: Option<u8>,
    message: String,
    source: Option<String>,
    #[serde(default)]
    code: Value,
}

pub(super) fn read(items: Value, text: &Text, encoding: Encoding, server: &str) -> serde_json::Result<Vec<Diagnostic>> {
    let diagnostic = |Item { range, severity, message, source, code }| Diagnostic {
        span: range.span(text, encoding).unwrap_or(Span::at(text.len())),
        severity: match severity {
            Some(2) => Severity::Warning,
            Some(3) => Severity::Information,
            Some(4) => Severity::Hint,
            _ => Severity::Error,
        },
        message,
        source: source.unwrap_or_else(|| server.to_owned()),
        code: code.as_str().map(str::to_owned).or(code.as_i64().map(|number| number.to_string())),
    };
    Ok(serde_json::from_value::<Vec<Item>>(items)?.into_iter().map(diagnostic).collect())
}

/// Waits for the list that is about this `version` of the file, which was `sent_at` that time. `None` if the server ends.
pub(super) async fn published(connection: &Connection, path: &Path, version: i32, sent_at: Instant) -> Option<Value> {
    let current = |activity: &Activity| {
        let is_current = |list: &&Published| list.version.map_or(list.at > sent_at, |own| own == i64::from(version));
        let list = activity.published.get(path).filter(is_current)?;
        let is_in_doubt = list.version.is_none() && list.items.as_array().is_some_and(Vec::is_empty);
        Some((list.at + if is_in_doubt { QUIET_IN_DOUBT } else { QUIET }, list.items.clone()))
    };
    connection.until(|activity| current(activity).is_some()).await;
    loop {
        let (done_at, items) = current(&connection.activity.borrow())?;
        if done_at <= Instant::now() {
            return Some(items);
        }
        tokio::time::sleep_until(done_at.min(Instant::now() + QUIET).into()).await;
    }
}
