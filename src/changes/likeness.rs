//! How alike two declarations are, whatever they are called and wherever they stand.

use std::sync::Arc;

use super::side::Version;
use crate::model::{Span, TokenKind, fingerprint};

/// A body with fewer names and literals than this, such as `return self.a`, is one that many functions have.
const LEAST_SUBSTANCE: usize = 3;

#[derive(Clone, Debug)]
pub struct Likeness {
    pub family: &'static str,
    /// Of all its tokens but comments and its name.
    pub hash: u64,
    /// Of each two tokens in a row, sorted.
    pairs: Arc<[u32]>,
    pub is_trivial: bool,
}

impl Likeness {
    pub fn of(version: Version<'_>) -> Self {
        let (own, side) = (version.declaration(), version.side);
        let words =
            |span: Span, wanted: fn(TokenKind) -> bool| side.tokens().words(side.text.as_str(), &[span], wanted);
        let all = words(own.span, |kind| kind != TokenKind::Comment);
        let tokens: Vec<u32> =
            all.iter().map(|word| if word == own.short_name() { 0 } else { fingerprint([&**word]) }).collect();
        let mut pairs: Vec<u32> = tokens.array_windows().map(|[a, b]| a.rotate_left(7) ^ b).collect();
        pairs.sort_unstable();
        let after_name = Span::new(own.name_span.end(), own.span.end());
        let body = own.body.unwrap_or(if own.kind.is_type() { after_name } else { Span::default() });
        let substance = words(body, |kind| matches!(kind, TokenKind::Word | TokenKind::Literal)).len();
        let bytes: Vec<u8> = tokens.iter().flat_map(|token| token.to_le_bytes()).collect();
        Self {
            family: side.definition.family.unwrap_or(side.definition.name),
            hash: xxhash_rust::xxh3::xxh3_64(&bytes),
            pairs: pairs.into(),
            is_trivial: substance < LEAST_SUBSTANCE,
        }
    }

    pub fn size(&self) -> usize {
        self.pairs.len()
    }

    /// The share of their pairs of tokens that both have.
    pub fn percent_like(&self, other: &Self) -> usize {
        let (mut theirs, mut shared) = (other.pairs.iter().peekable(), 0);
        for own in self.pairs.iter() {
            while theirs.next_if(|pair| *pair < own).is_some() {}
            shared += usize::from(theirs.next_if_eq(&own).is_some());
        }
        200 * shared / (self.size() + other.size()).max(1)
    }
}
