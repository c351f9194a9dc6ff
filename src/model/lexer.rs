//! Splits source into words, literals, comments and punctuation.
//!
//! Finding comments and literals is the hard half. A grammar does it exactly; [`scan`] does it well enough for a
//! header, or for a language that has none. [`tokenize`] takes either's result.

use super::{Dialect, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Literal,
    Comment,
    Punctuation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub span: Span,
    pub class: Class,
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word_character(character)).filter(|word| !word.is_empty())
}

/// Where `word` stands in `text` as a whole word.
pub fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Span> + 'a {
    let (opens, closes) = (word.starts_with(is_word_character), word.ends_with(is_word_character));
    memchr::memmem::find_iter(text.as_bytes(), word)
        .filter(move |_| !word.is_empty())
        .map(move |at| Span::new(at, at + word.len()))
        .filter(move |span| !(opens && text[..span.start()].ends_with(is_word_character)))
        .filter(move |span| !(closes && text[span.end()..].starts_with(is_word_character)))
}

/// The word that holds `offset` or ends there.
pub fn word_at(text: &str, offset: usize) -> Option<Span> {
    let (before, after) = text.split_at_checked(offset)?;
    let start = before.trim_end_matches(is_word_character).len();
    let end = text.len() - after.trim_start_matches(is_word_character).len();
    (start < end).then(|| Span::new(start, end))
}

/// The comments and literals within `span`, in order.
pub fn scan(text: &str, span: Span, dialect: Dialect) -> Vec<Token> {
    let source = span.of(text);
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(step) = source[at..].find(['"', '\'', '`', '/', '#', '-']) {
        at += step;
        let (before, rest) = source.split_at(at);
        let Some((length, class)) = comment_length(rest, dialect)
            .map(|length| (length, Class::Comment))
            .or_else(|| Some((literal_length(before, rest, dialect)?, Class::Literal)))
        else {
            at += 1;
            continue;
        };
        found.push(Token { span: Span::new(span.start() + at, span.start() + at + length), class });
        at += length;
    }
    found
}

fn length_through(text: &str, skip: usize, closer: &str) -> usize {
    text[skip..].find(closer).map_or(text.len(), |at| skip + at + closer.len())
}

pub(super) fn comment_length(rest: &str, dialect: Dialect) -> Option<usize> {
    if rest.starts_with(dialect.line_comment()) {
        Some(rest.find(['\r', '\n']).unwrap_or(rest.len()))
    } else {
        (dialect.has_block_comments() && rest.starts_with("/*")).then(|| length_through(rest, 2, "*/"))
    }
}

fn literal_length(before: &str, rest: &str, dialect: Dialect) -> Option<usize> {
    let quote = rest.chars().next()?;
    let has_character_literals =
        !dialect.is_ecmascript() && !matches!(dialect, Dialect::Python | Dialect::Other { .. });
    match quote {
        '`' if dialect == Dialect::Go => Some(length_through(rest, 1, "`")),
        '`' if dialect.is_ecmascript() => Some(escaped_length(rest, true)),
        '"' | '\'' if rest.as_bytes().starts_with(&[quote as u8; 3]) => Some(length_through(rest, 3, &rest[..3])),
        '"' if dialect == Dialect::Rust && before.trim_end_matches('#').ends_with('r') => {
            let hashes = &before[before.trim_end_matches('#').len()..];
            Some(length_through(rest, 1, &format!("\"{hashes}")))
        }
        '"' if dialect == Dialect::Cpp && before.ends_with('R') => {
            let open = rest.bytes().take(18).position(|byte| byte == b'(')?;
            Some(length_through(rest, open, &format!("){}\"", &rest[1..open])))
        }
        '"' if dialect == Dialect::CSharp && before.ends_with('@') => Some(length_through(rest, 1, "\"")),
        '"' => Some(escaped_length(rest, dialect == Dialect::Rust)),
        // Otherwise the quote starts a lifetime or separates digits.
        '\'' if has_character_literals => {
            (rest[1..].starts_with('\\') || rest.chars().nth(2) == Some('\'')).then(|| escaped_length(rest, false))
        }
        '\'' => Some(escaped_length(rest, false)),
        _ => None,
    }
}

fn escaped_length(literal: &str, spans_lines: bool) -> usize {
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

/// All tokens within `span`, given its comments and literals in order.
pub fn tokenize(text: &str, span: Span, trivia: &[Token]) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = span.start();
    for &token in trivia {
        push_code(text, Span::new(at, token.span.start()), &mut tokens);
        tokens.push(token);
        at = token.span.end();
    }
    push_code(text, Span::new(at, span.end()), &mut tokens);
    tokens
}

fn push_code(text: &str, span: Span, tokens: &mut Vec<Token>) {
    let mut rest = span.of(text).trim_start();
    while let Some(first) = rest.chars().next() {
        let (length, class) = if is_word_character(first) {
            (rest.len() - rest.trim_start_matches(is_word_character).len(), Class::Word)
        } else if ["++", "--", "->", "=>", "::"].iter().any(|pair| rest.starts_with(pair)) {
            (2, Class::Punctuation)
        } else {
            (first.len_utf8(), Class::Punctuation)
        };
        let start = span.end() - rest.len();
        tokens.push(Token { span: Span::new(start, start + length), class });
        rest = rest[length..].trim_start();
    }
}

/// The tokens within `span`, without comments.
pub fn code(text: &str, span: Span, dialect: Dialect) -> Vec<Token> {
    let mut tokens = tokenize(text, span, &scan(text, span, dialect));
    tokens.retain(|token| token.class != Class::Comment);
    tokens
}

/// The same, as text.
pub fn code_texts(text: &str, span: Span, dialect: Dialect) -> Vec<&str> {
    code(text, span, dialect).iter().map(|token| token.span.of(text)).collect()
}

/// How a token changes the depth of brackets. Angle brackets count only where no comparison can stand.
pub fn nesting(token: &str, angles: bool) -> i32 {
    match token {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        "<" if angles => 1,
        ">" if angles => -1,
        _ => 0,
    }
}

/// The index of the token that closes the bracket that `tokens` starts with.
pub fn closer<'a>(tokens: impl IntoIterator<Item = &'a str>, angles: bool) -> Option<usize> {
    let mut depth = 0;
    tokens.into_iter().position(|token| {
        depth += nesting(token, angles);
        depth <= 0
    })
}

/// Splits at each `separator` outside brackets, leaving out empty pieces.
pub fn split_outside_brackets<'t, 'a>(tokens: &'t [&'a str], separator: &str) -> Vec<&'t [&'a str]> {
    let mut depth = 0;
    let pieces = tokens.split(|token| {
        depth = (depth + nesting(token, true)).max(0);
        depth == 0 && *token == separator
    });
    pieces.filter(|piece| !piece.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(dialect: Dialect, text: &str, expected: &[&str]) {
        assert_eq!(code_texts(text, Span::new(0, text.len()), dialect), expected);
    }

    #[test]
    fn comment_markers_inside_literals_are_text() {
        check(Dialect::Python, "a = '#' # b\n\"\"\"x\"y\"\"\"", &["a", "=", "'#'", "\"\"\"x\"y\"\"\""]);
        check(Dialect::Go, "`//\\` /* c */ '\"'", &["`//\\`", "'\"'"]);
        check(Dialect::Cpp, "R\"x()\")x\" 1'000", &["R", "\"x()\")x\"", "1", "'", "000"]);
    }

    #[test]
    fn a_lifetime_is_no_literal() {
        check(Dialect::Rust, "&'a T -> 'x' r#\"\"//\"#", &["&", "'", "a", "T", "->", "'x'", "r", "#", "\"\"//\"#"]);
    }
}
