//! The pieces that source is made of, and the brackets among them.

use super::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// Only a grammar tells these from other words.
    Keyword,
    Literal,
    Comment,
    Punctuation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub span: Span,
    pub kind: TokenKind,
}

/// Those of `tokens`, which are in order, that overlap `span`.
pub fn tokens_within(tokens: &[Token], span: Span) -> &[Token] {
    let later = &tokens[tokens.partition_point(|token| token.span.end() <= span.start())..];
    &later[..later.partition_point(|token| token.span.start() < span.end())]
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

/// The code that stands in no brackets, with the outermost of those.
pub fn outermost(source: &str, tokens: &[Token]) -> Vec<Token> {
    let mut depth = 0;
    let is_outside = |token: &Token| {
        let before = depth;
        depth += if token.kind == TokenKind::Punctuation { nesting(token.span.of(source), false) } else { 0 };
        token.kind != TokenKind::Comment && depth.min(before) == 0
    };
    tokens.iter().copied().filter(is_outside).collect()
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

pub fn fnv1a(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// A hash of some source that its layout does not change.
pub fn fingerprint<'a>(pieces: impl IntoIterator<Item = &'a str>) -> u32 {
    let bytes = pieces.into_iter().flat_map(|piece| piece.bytes().chain([0]));
    fnv1a(bytes.filter(|byte| !byte.is_ascii_whitespace()))
}
