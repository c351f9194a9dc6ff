//! Tokens for text that no grammar reads: a language that has none, or a stretch that a grammar passed over.

use crate::model::{Span, Token, TokenKind, is_word_character};

/// How a language spells its comments and literals.
#[derive(Clone, Copy)]
pub struct Lexicon {
    /// With `//` go block comments.
    pub line_comment: &'static str,
    /// Then an apostrophe that closes no character starts a lifetime or separates digits.
    pub has_character_literals: bool,
    /// The length of a literal of the language's own that starts `rest`, given the text before it.
    pub own_literal: fn(before: &str, rest: &str) -> Option<usize>,
}

impl Lexicon {
    pub const PLAIN: Self = Self { line_comment: "//", has_character_literals: false, own_literal: |_, _| None };
    pub const WITH_CHARACTERS: Self = Self { has_character_literals: true, ..Self::PLAIN };

    pub fn tokens(&self, text: &str, span: Span) -> Vec<Token> {
        const PAIRS: [&str; 7] = ["++", "--", "->", "=>", "::", "&&", "||"];
        let (source, mut tokens) = (span.of(text), Vec::new());
        let mut rest = source.trim_start();
        while let Some(first) = rest.chars().next() {
            let at = source.len() - rest.len();
            let (length, kind) = if let Some(length) = self.comment_length(rest) {
                (length, TokenKind::Comment)
            } else if is_word_character(first) {
                (rest.len() - rest.trim_start_matches(is_word_character).len(), TokenKind::Word)
            } else if let Some(length) = self.literal_length(&source[..at], rest) {
                (length, TokenKind::Literal)
            } else if PAIRS.iter().any(|pair| rest.starts_with(pair)) {
                (2, TokenKind::Punctuation)
            } else {
                (first.len_utf8(), TokenKind::Punctuation)
            };
            tokens.push(Token { span: Span::new(span.start() + at, span.start() + at + length), kind });
            rest = rest[length..].trim_start();
        }
        tokens
    }

    fn has_block_comments(&self) -> bool {
        self.line_comment == "//"
    }

    fn comment_length(&self, rest: &str) -> Option<usize> {
        if rest.starts_with(self.line_comment) {
            Some(rest.find(['\r', '\n']).unwrap_or(rest.len()))
        } else {
            (self.has_block_comments() && rest.starts_with("/*")).then(|| length_through(rest, 2, "*/"))
        }
    }

    fn literal_length(&self, before: &str, rest: &str) -> Option<usize> {
        let quote = rest.bytes().next().filter(|quote| b"\"'`".contains(quote))?;
        if quote != b'`' && rest.as_bytes().starts_with(&[quote; 3]) {
            return Some(length_through(rest, 3, &rest[..3]));
        }
        let is_character = || rest[1..].starts_with('\\') || rest.chars().nth(2) == Some('\'');
        let is_literal = quote == b'"' || (quote == b'\'' && (!self.has_character_literals || is_character()));
        (self.own_literal)(before, rest).or_else(|| is_literal.then(|| escaped_length(rest, false)))
    }

    /// The comment that `before` ends with, read backwards so that nothing earlier in the file can mislead.
    pub(super) fn last_comment(&self, before: &str, ends_line: bool) -> Option<Span> {
        let line = if ends_line { before.rsplit(['\r', '\n']).next()?.trim_start() } else { "" };
        if line.starts_with(self.line_comment) {
            return Some(Span::new(before.len() - line.len(), before.len()));
        }
        let inside = before.strip_suffix("*/").filter(|_| self.has_block_comments())?;
        // A glob such as `src/*` in the comment's text is not its start.
        let opens =
            |&at: &usize| inside[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || "{;,".contains(c));
        let start = inside.rmatch_indices("/*").map(|(at, _)| at).take(16).find(opens)?;
        (!inside[start..].contains("*/")).then(|| Span::new(start, before.len()))
    }
}

/// Up to the end of the first `closer` after `skip` bytes.
pub fn length_through(text: &str, skip: usize, closer: &str) -> usize {
    text[skip..].find(closer).map_or(text.len(), |at| skip + at + closer.len())
}

/// For a literal that ends at its opening quote, unless a backslash stands before that.
pub fn escaped_length(literal: &str, spans_lines: bool) -> usize {
    let mut bytes = literal.bytes().enumerate();
    let quote = bytes.next().map(|(_, quote)| quote);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => {
                let escapes_crlf = literal.as_bytes()[at + 1..].starts_with(b"\r\n");
                bytes.nth(usize::from(escapes_crlf));
            }
            b'\n' | b'\r' if !spans_lines => return at,
            _ if Some(byte) == quote => return at + 1,
            _ => {}
        }
    }
    literal.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comment_markers_inside_literals_are_text() {
        let text = "a = '#' # b\n\"\"\"x\"y\"\"\" && 1";
        let tokens = Lexicon { line_comment: "#", ..Lexicon::PLAIN }.tokens(text, Span::new(0, text.len()));
        let spelled: Vec<&str> = tokens.iter().map(|token| token.span.of(text)).collect();
        assert_eq!(spelled, ["a", "=", "'#'", "# b", "\"\"\"x\"y\"\"\"", "&&", "1"]);
    }
}
