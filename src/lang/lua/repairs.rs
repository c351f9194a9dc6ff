//! What the grammar misreads.

use crate::syntax::{compiled, length_through};

const COMMENT_OR_STRING: &str = concat!(
    r"(?:--)?\[(?<level>=*)\[|--.*|\A#!.*",
    r#"|(?<closed>"(?:[^"\\\n]|\\z\s*|\\\r\n|\\(?s:.))*"|'(?:[^'\\\n]|\\z\s*|\\\r\n|\\(?s:.))*')"#,
    r#"|(?<open>["'].*)"#,
);

/// Between quotes, the grammar finds comments, rejects an escaped CRLF, and runs on past the end of a line.
pub fn flatten_quoted_strings(source: &str, bytes: &mut [u8]) {
    let (pattern, mut at) = (compiled(COMMENT_OR_STRING), 0);
    while let Some(found) = pattern.captures_at(source, at) {
        at = found.get_match().end();
        if let Some(level) = found.name("level") {
            at += length_through(&source[at..], 0, &format!("]{}]", level.as_str()));
        } else if let Some(string) = found.name("closed") {
            bytes[string.start() + 1..string.end() - 1].fill(b'x');
        } else if let Some(rest_of_line) = found.name("open") {
            bytes[rest_of_line.range()].fill(b'x');
            bytes[rest_of_line.start()] = b'\\';
        }
    }
}
