//! Turns whatever a server or an editor prints into well-formed LSP messages.
//!
//! async-lsp ends a connection at the first byte that it does not expect, and real servers print banners, lone
//! surrogates and errors without an id.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::limits::MAX_SERVER_MESSAGE_BYTES;

const MAX_HEADER_BYTES: usize = 1024;
const PARSE_ERROR: i32 = -32700;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns in this file are valid")
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("it announced a message larger than the limit of {} MiB", MAX_SERVER_MESSAGE_BYTES >> 20)]
pub struct TooLarge;

#[derive(Default)]
pub struct Deframer {
    buffer: Vec<u8>,
    consumed: usize,
    /// The length of the body whose header has been consumed.
    awaited: Option<usize>,
    /// How much is still to come of a body that is too large.
    unwanted: usize,
}

impl Deframer {
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..std::mem::take(&mut self.consumed));
        self.buffer.extend_from_slice(bytes);
    }

    /// The next whole body. Whatever is no header, where one is due, is passed over.
    pub fn next_body(&mut self) -> Result<Option<&[u8]>, TooLarge> {
        static HEADER: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?i-u)content-length:[ \t]*(\d+)[ \t]*\r?\n(?:content-type:[^\r\n]*\r?\n)?\r?\n")
        });
        let passed_over = self.unwanted.min(self.buffer.len() - self.consumed);
        (self.consumed, self.unwanted) = (self.consumed + passed_over, self.unwanted - passed_over);
        if self.awaited.is_none() {
            let Some(header) = HEADER.captures(&self.buffer[self.consumed..]) else {
                self.consumed = self.consumed.max(self.buffer.len().saturating_sub(MAX_HEADER_BYTES));
                return Ok(None);
            };
            let length = String::from_utf8_lossy(&header[1]).parse().unwrap_or(usize::MAX);
            self.consumed += header.get_match().end();
            if length > MAX_SERVER_MESSAGE_BYTES {
                self.unwanted = length;
                return Err(TooLarge);
            }
            self.awaited = Some(length);
        }
        let Some(length) = self.awaited.take_if(|length| self.consumed + *length <= self.buffer.len()) else {
            return Ok(None);
        };
        self.consumed += length;
        Ok(Some(&self.buffer[self.consumed - length..self.consumed]))
    }
}

/// `body` as a message that async-lsp accepts. A reply that cannot be read becomes an error for its request.
pub fn well_formed(body: &[u8]) -> Option<Value> {
    let mut message: Map<String, Value> = match parse_json(body) {
        Ok(message) => message,
        Err(error) => {
            let error = json!({"code": PARSE_ERROR, "message": format!("its reply cannot be read: {error}")});
            return Some(json!({"jsonrpc": "2.0", "id": reply_id(body)?, "error": error}));
        }
    };
    let is_id = |id: &Value| id.is_string() || id.as_i64().is_some_and(|id| i32::try_from(id).is_ok());
    let id = message.remove("id").filter(is_id);
    let mut take = |field: &str| message.remove(field).unwrap_or_default();
    let mut clean = match (take("method"), take("error")) {
        (Value::String(method), _) => json!({"method": method, "params": take("params")}),
        _ if id.is_none() => return None,
        (_, Value::Null) => json!({"result": take("result")}),
        (_, error) => {
            let code = error["code"].as_i64().and_then(|code| i32::try_from(code).ok()).unwrap_or(PARSE_ERROR);
            json!({"error": {"code": code, "message": error["message"].as_str().unwrap_or("no reason given")}})
        }
    };
    clean["jsonrpc"] = "2.0".into();
    if let Some(id) = id {
        clean["id"] = id;
    }
    Some(clean)
}

/// A lone surrogate is valid JSON, and editors' strings can hold one. It becomes U+FFFD, which is as long.
pub fn parse_json<T: DeserializeOwned>(body: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(body).or_else(|_| serde_json::from_str(&valid_unicode(body)))
}

fn valid_unicode(body: &[u8]) -> String {
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\\\"));
    let replace =
        |escape: &Captures<'_>| if escape.get(1).is_some() { br"\ufffd".to_vec() } else { escape[0].to_vec() };
    String::from_utf8_lossy(&ESCAPE.replace_all(body, replace)).into_owned()
}

/// The id of a reply that is not JSON, if it stands first or last as servers put it.
fn reply_id(body: &[u8]) -> Option<i32> {
    static ID: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?-u)\A[^\[]{0,40}?"id"\s*:\s*(\d+)\s*,\s*"(?:jsonrpc|result|error)|"id"\s*:\s*(\d+)[^\[{]{0,40}\z"#)
    });
    String::from_utf8_lossy(ID.captures(body)?.iter().skip(1).flatten().next()?.as_bytes()).parse().ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn bodies_survive_noise_and_any_chunking(messages in prop::collection::vec(("[a-z \n]{0,2000}", ".{0,40}"), 0..6), chunk in 1..300usize) {
            let stream: String = messages.iter().map(|(noise, body)| format!("{noise}Content-Length: {}\r\n\r\n{body}", body.len())).collect();
            let (mut deframer, mut bodies) = (Deframer::default(), Vec::new());
            for piece in stream.as_bytes().chunks(chunk) {
                deframer.push(piece);
                while let Some(body) = deframer.next_body().unwrap() {
                    bodies.push(String::from_utf8(body.to_vec()).unwrap());
                }
            }
            prop_assert!(bodies.iter().eq(messages.iter().map(|(_, body)| body)));
        }
    }

    #[test]
    fn a_body_that_is_too_large_is_passed_over() {
        let (mut deframer, inner) = (Deframer::default(), "Content-Length: 1\r\n\r\n");
        deframer
            .push(format!("Content-Length: {}\r\n\r\n{inner}a", MAX_SERVER_MESSAGE_BYTES + inner.len() + 1).as_bytes());
        assert_eq!(deframer.next_body(), Err(TooLarge));
        assert_eq!(deframer.next_body(), Ok(None));
        deframer.push(&[&vec![b' '; MAX_SERVER_MESSAGE_BYTES], inner.as_bytes(), b"b"].concat());
        assert_eq!(deframer.next_body(), Ok(Some(&b"b"[..])));
    }

    #[test]
    fn faults_in_a_body_stay_with_its_request() {
        assert_eq!(
            well_formed(br#"{"id":1,"result":"\ud800 \ud83e\udd8a \\ud800"}"#).unwrap()["result"],
            "\u{fffd} 🦊 \\ud800"
        );
        assert_eq!(well_formed(br#"{"id":null,"error":{"code":1,"message":"x"}}"#), None);
        let broken = well_formed(br#"{"jsonrpc":"2.0","id":7,"result":[{"#).unwrap();
        assert_eq!((&broken["id"], &broken["error"]["code"]), (&json!(7), &json!(PARSE_ERROR)));
    }
}
