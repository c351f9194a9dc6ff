//! A place in a file, with enough of its line to recognise it by.

use serde::{Deserialize, Serialize};

use super::{Encoding, Span, Text};

const LONGEST_LINE_BYTES: usize = 240;

/// Its line and column count from 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Excerpt {
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub text: String,
}

impl Excerpt {
    pub fn new(path: &str, text: &Text, span: Span) -> Self {
        let at = text.position(span.start(), Encoding::Utf16);
        let (line, column) = (at.line as usize + 1, at.character as usize + 1);
        Self { path: path.to_owned(), line, column, text: line_around(text, span) }
    }
}

/// The line that holds `span`, or of a very long one, the stretch around it.
pub fn line_around(text: &Text, span: Span) -> String {
    let (line, source) = (text.line_span(text.line_of(span.start())), text.as_str());
    if line.len() <= LONGEST_LINE_BYTES {
        return text.slice(line).to_owned();
    }
    let start = source.floor_char_boundary(span.start().saturating_sub(LONGEST_LINE_BYTES / 3)).max(line.start());
    let end = source.floor_char_boundary(start + LONGEST_LINE_BYTES).min(line.end());
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    [mark(start > line.start()), &source[start..end], mark(end < line.end())].concat()
}

pub fn shortened(text: &str, most_bytes: usize) -> String {
    if text.len() <= most_bytes {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(most_bytes)])
    }
}
