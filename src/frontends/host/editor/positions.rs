//! How an editor counts columns.

use serde_json::Value;
use tower_lsp::lsp_types as lsp;

use crate::model::{Encoding, Position, Span, Text};

/// The capability at a path such as `window/workDoneProgress`, or null.
pub fn capability<'a>(capabilities: Option<&'a Value>, path: &str) -> &'a Value {
    path.split('/').fold(capabilities.unwrap_or(&Value::Null), |within, name| &within[name])
}

/// The first that the editor offers, since it lists them in order of preference.
pub fn encoding(capabilities: Option<&Value>) -> (Encoding, lsp::PositionEncodingKind) {
    let offered = capability(capabilities, "general/positionEncodings").as_array().into_iter().flatten();
    let chosen =
        offered.filter_map(Value::as_str).find_map(|name| Some((Encoding::from_lsp(name)?, name.to_owned().into())));
    chosen.unwrap_or((Encoding::Utf16, lsp::PositionEncodingKind::UTF16))
}

/// Converts between one text's offsets and the editor's positions.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    text: &'a Text,
    encoding: Encoding,
    first_line_shift: u32,
}

impl<'a> Positions<'a> {
    /// A mark that the editor sent counts in its columns, and not in ours.
    pub fn new(text: &'a Text, encoding: Encoding, has_mark: bool) -> Self {
        Self { text, encoding, first_line_shift: if has_mark { encoding.mark_width() } else { 0 } }
    }

    fn shift(self, line: u32) -> u32 {
        if line == 0 { self.first_line_shift } else { 0 }
    }

    pub fn offset(self, lsp::Position { line, character }: lsp::Position) -> usize {
        self.text.offset(Position { line, character: character.saturating_sub(self.shift(line)) }, self.encoding)
    }

    pub fn range(self, span: Span) -> lsp::Range {
        let [start, end] = [span.start(), span.end()].map(|offset| {
            let Position { line, character } = self.text.position(offset, self.encoding);
            lsp::Position { line, character: character + self.shift(line) }
        });
        lsp::Range { start, end }
    }
}
