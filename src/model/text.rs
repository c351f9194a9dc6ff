//! Decoded source text, and the conversions between its bytes and the positions that protocols use.

use std::borrow::Cow;
use std::sync::OnceLock;

pub use encoding_rs::Encoding as Charset;
use serde::Serialize;

use super::Span;

/// Unit counts are kept for every block of this many bytes, so a position on a huge line costs no more than another.
const BLOCK: usize = 256;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn from_lsp(name: &str) -> Option<Self> {
        match name {
            "utf-8" => Some(Self::Utf8),
            "utf-16" => Some(Self::Utf16),
            "utf-32" => Some(Self::Utf32),
            _ => None,
        }
    }

    /// The columns that a byte order mark takes, for whoever counts it.
    pub fn mark_width(self) -> u32 {
        if self == Self::Utf8 { BYTE_ORDER_MARK.len_utf8() as u32 } else { 1 }
    }

    fn units_in(self, bytes: &[u8]) -> usize {
        let characters = || bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        match self {
            Self::Utf8 => bytes.len(),
            Self::Utf16 => characters() + bytes.iter().filter(|&&byte| byte >= 0xF0).count(),
            Self::Utf32 => characters(),
        }
    }
}

/// A position as LSP has it: line and column from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

/// A span as the tools report it: lines and columns from 1, offsets from 0, in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceSpan {
    pub start_line: usize,
    pub start_column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub span_start: usize,
    pub span_length: usize,
}

/// How a text's bytes were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub charset: &'static Charset,
    /// Whether a byte order mark stands before it. Offsets do not count one.
    pub has_mark: bool,
    /// Whether its bytes were not valid Unicode, so that what is not ASCII in it may be misread.
    pub is_guessed: bool,
}

impl Form {
    pub const PLAIN: Self = Self { charset: encoding_rs::UTF_8, has_mark: false, is_guessed: false };
}

/// What a text's lines end with. The text keeps them as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnds {
    Lf,
    CrLf,
    Cr,
    Mixed,
}

/// One version of one file. Lines count from 0 and end at LF, CRLF or CR.
#[derive(Debug)]
pub struct Text {
    content: String,
    hash: u64,
    form: Form,
    line_starts: OnceLock<Vec<u32>>,
    /// UTF-16 and UTF-32 units before each block; empty for ASCII.
    block_units: OnceLock<Vec<[u32; 2]>>,
}

impl Text {
    pub fn new(content: impl Into<String>) -> Self {
        Self::with_form(content.into(), Form::PLAIN)
    }

    pub fn with_form(mut content: String, mut form: Form) -> Self {
        if content.starts_with(BYTE_ORDER_MARK) {
            content.remove(0);
            form.has_mark = true;
        }
        // An outline records the guess, so it does not fit the same text once that is certain.
        let hash = xxhash_rust::xxh3::xxh3_64_with_seed(content.as_bytes(), form.is_guessed.into());
        Self { content, hash, form, line_starts: OnceLock::new(), block_units: OnceLock::new() }
    }

    pub fn form(&self) -> Form {
        self.form
    }

    pub fn charset(&self) -> &'static Charset {
        self.form.charset
    }

    pub fn is_guessed(&self) -> bool {
        self.form.is_guessed
    }

    pub fn line_ends(&self) -> LineEnds {
        let bytes = self.content.as_bytes();
        let [returns, feeds] = [b'\r', b'\n'].map(|byte| memchr::memchr_iter(byte, bytes).count());
        match (returns, feeds) {
            (0, _) => LineEnds::Lf,
            (_, 0) => LineEnds::Cr,
            _ if returns == feeds && memchr::memmem::find_iter(bytes, "\r\n").count() == feeds => LineEnds::CrLf,
            _ => LineEnds::Mixed,
        }
    }

    /// The content as parsers, matchers and servers can take it: see [`without_lone_returns`].
    pub fn for_parsing(&self) -> Cow<'_, str> {
        match self.line_ends() {
            LineEnds::Lf | LineEnds::CrLf => Cow::Borrowed(&self.content),
            LineEnds::Cr | LineEnds::Mixed => without_lone_returns(&self.content),
        }
    }

    /// The bytes that it was read from, unless they were malformed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let marked: String =
            self.form.has_mark.then_some(BYTE_ORDER_MARK).into_iter().chain(self.content.chars()).collect();
        // encoding_rs reads UTF-16, and does not write it.
        match self.form.charset {
            charset if charset == encoding_rs::UTF_16LE => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            charset if charset == encoding_rs::UTF_16BE => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            charset => charset.encode(&marked).0.into_owned(),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    pub fn len(&self) -> usize {
        self.content.len()
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub fn slice(&self, span: Span) -> &str {
        span.of(&self.content)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.content.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }

    /// The lines that a person would count: a final line end starts no new one.
    pub fn line_count(&self) -> usize {
        let starts = self.line_starts();
        starts.len() - usize::from(starts.last() == Some(&(self.len() as u32)))
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }

    /// The end of the text for a line past it.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts().get(line).map_or(self.len(), |&start| start as usize)
    }

    /// The line without its line end.
    pub fn line_span(&self, line: usize) -> Span {
        let whole = Span::new(self.line_start(line), self.line_start(line.saturating_add(1)));
        Span::new(whole.start(), whole.start() + self.slice(whole).trim_end_matches(['\r', '\n']).len())
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        (0..self.line_count()).map(|line| self.slice(self.line_span(line)))
    }

    fn block_units(&self) -> &[[u32; 2]] {
        self.block_units.get_or_init(|| {
            if self.content.is_ascii() {
                return Vec::new();
            }
            let mut blocks = vec![[0, 0]];
            for block in self.content.as_bytes().chunks(BLOCK) {
                let [utf16, utf32] = blocks[blocks.len() - 1];
                let count = |encoding: Encoding| encoding.units_in(block) as u32;
                blocks.push([utf16 + count(Encoding::Utf16), utf32 + count(Encoding::Utf32)]);
            }
            blocks
        })
    }

    pub fn units_before(&self, offset: usize, encoding: Encoding) -> usize {
        assert!(offset <= self.len(), "offset {offset} does not fit a text of {} bytes", self.len());
        if encoding == Encoding::Utf8 || self.block_units().is_empty() {
            return offset;
        }
        let block = offset / BLOCK;
        let before = self.block_units()[block][usize::from(encoding == Encoding::Utf32)];
        before as usize + encoding.units_in(&self.content.as_bytes()[block * BLOCK..offset])
    }

    pub fn position(&self, offset: usize, encoding: Encoding) -> Position {
        let line = self.line_of(offset);
        let start = self.line_start(line);
        let column = match &self.content.as_bytes()[start..offset] {
            short if short.len() < BLOCK => encoding.units_in(short),
            _ => self.units_before(offset, encoding) - self.units_before(start, encoding),
        };
        Position { line: line as u32, character: column as u32 }
    }

    /// Clamps to the line and to a character boundary, as LSP asks.
    pub fn offset(&self, position: Position, encoding: Encoding) -> usize {
        let line = self.line_span(position.line as usize);
        let wanted = self.units_before(line.start(), encoding) + position.character as usize;
        let (mut low, mut high) = (line.start(), line.end());
        while low < high {
            let middle = (low + high).div_ceil(2);
            if self.units_before(middle, encoding) <= wanted {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        self.content.floor_char_boundary(low)
    }

    /// `None` for positions on lines that the text does not have. The start of the next stands for its end.
    pub fn span_between(&self, start: Position, end: Position, encoding: Encoding) -> Option<Span> {
        let lines = self.line_starts().len();
        let fits = (start.line as usize) < lines && start.line <= end.line && end.line as usize <= lines;
        fits.then(|| Span::new(self.offset(start, encoding), self.offset(end, encoding)))
    }

    pub fn source_span(&self, span: Span) -> SourceSpan {
        let [start, end] = [span.start(), span.end()].map(|offset| self.position(offset, Encoding::Utf16));
        let span_start = self.units_before(span.start(), Encoding::Utf16);
        SourceSpan {
            start_line: start.line as usize + 1,
            start_column: start.character as usize + 1,
            end_line: end.line as usize + 1,
            end_column: end.character as usize + 1,
            span_start,
            span_length: self.units_before(span.end(), Encoding::Utf16) - span_start,
        }
    }
}

/// Turns each CR that ends a line alone into LF, which keeps every offset. Most parsers take no other line end.
pub fn without_lone_returns(text: &str) -> Cow<'_, str> {
    let mut result = Cow::Borrowed(text);
    for at in memchr::memchr_iter(b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n")) {
        result.to_mut().replace_range(at..=at, "\n");
    }
    result
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_line_end_ends_a_line() {
        let text = Text::new("\u{feff}a\r\nb\rc\n");
        assert_eq!(text.lines().collect::<Vec<_>>(), ["a", "b", "c"]);
    }

    #[test]
    fn positions_past_the_end_or_inside_a_character_are_clamped() {
        let text = Text::new("🦊é\r\nb");
        let offset = |line, character| text.offset(Position { line, character }, Encoding::Utf16);
        assert_eq!([offset(0, 1), offset(0, 2), offset(0, 99), offset(u32::MAX, u32::MAX)], [0, 4, 6, 9]);
    }

    #[test]
    fn a_range_on_lines_that_are_not_there_is_no_span() {
        let text = Text::new("ab\ncd");
        let at = |line| Position { line, character: 0 };
        let spans =
            [(0, 2), (0, 3), (2, 2), (1, 0)].map(|(start, end)| text.span_between(at(start), at(end), Encoding::Utf8));
        assert_eq!(spans, [Some(Span::new(0, 5)), None, None, None]);
    }

    #[test]
    fn it_knows_its_line_ends() {
        let ends = ["a\nb", "a\r\nb\r\n", "a\rb", "a\r\nb\n", "a\n\r"].map(|content| Text::new(content).line_ends());
        assert_eq!(ends, [LineEnds::Lf, LineEnds::CrLf, LineEnds::Cr, LineEnds::Mixed, LineEnds::Mixed]);
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn positions_round_trip(content in "(a{1,200}|é|倉|🦊|\n|\r\n|\r){0,60}") {
            let text = Text::new(content.as_str());
            for (offset, _) in content.char_indices().filter(|&(at, c)| c != '\n' || !content[..at].ends_with('\r')) {
                let line = content[..offset].rsplit(['\r', '\n']).next().unwrap();
                let columns = [line.len(), line.encode_utf16().count(), line.chars().count()];
                for (encoding, column) in [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32].into_iter().zip(columns) {
                    let position = text.position(offset, encoding);
                    prop_assert_eq!(position.character as usize, column);
                    prop_assert_eq!(text.offset(position, encoding), offset);
                }
            }
        }
    }
}
