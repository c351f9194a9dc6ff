//! `notifications/cancelled` over HTTP, where it comes on another connection than the call that it names.
//!
//! Every client numbers its requests alike, so each is given a label to send back as its session id. Nothing is kept for it.

use std::hash::{BuildHasher, RandomState};

use axum::http::{HeaderMap, HeaderName, HeaderValue};
use parking_lot::Mutex;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

pub const LABEL_HEADER: HeaderName = HeaderName::from_static("mcp-session-id");

pub fn new_label() -> HeaderValue {
    let [high, low] = [0, 1].map(|half| RandomState::new().hash_one(half));
    HeaderValue::try_from(format!("{high:016x}{low:016x}")).expect("hex digits are valid in a header")
}

#[derive(PartialEq)]
pub struct CallId {
    client: Option<HeaderValue>,
    request: Value,
}

impl CallId {
    pub fn new(headers: &HeaderMap, request: Value) -> Self {
        Self { client: headers.get(LABEL_HEADER).cloned(), request }
    }
}

#[derive(Default)]
pub struct RunningCalls(Mutex<Vec<(CallId, CancellationToken)>>);

impl RunningCalls {
    /// The call counts as running until `cancellation` fires, as it does when the call ends.
    pub fn add(&self, id: CallId, cancellation: CancellationToken) {
        let mut calls = self.0.lock();
        calls.retain(|(_, cancellation)| !cancellation.is_cancelled());
        calls.push((id, cancellation));
    }

    /// Where clients without a label have running calls of this id, it cannot be told whose is meant, and none is.
    pub fn cancel(&self, id: &CallId) {
        let calls = self.0.lock();
        let mut named = calls.iter().filter(|(other, cancellation)| other == id && !cancellation.is_cancelled());
        if let (Some((_, cancellation)), None) = (named.next(), named.next()) {
            cancellation.cancel();
        }
    }
}
