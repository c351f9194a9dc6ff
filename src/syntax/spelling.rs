//! How a language's declarations are read from their tokens, whichever backend found them.

use super::{Header, Lexicon};
use crate::model::closer;
use crate::model::key::Descriptor;

#[derive(Clone, Copy)]
pub struct Spelling {
    pub lexicon: Lexicon,
    pub has_indented_blocks: bool,
    /// Whether a comment above a declaration documents it.
    pub is_doc: fn(comment: &str) -> bool,
    /// How many tokens the decorator, attribute or keyword that `tokens` starts with has, if a signature leaves it out.
    pub preamble: fn(tokens: &[&str]) -> usize,
    pub descriptors: fn(&Header<'_>) -> Vec<Descriptor>,
}

impl Spelling {
    pub const PLAIN: Self = Self {
        lexicon: Lexicon::PLAIN,
        has_indented_blocks: false,
        is_doc: |comment| !comment.starts_with("#!"),
        preamble: decorator_length,
        descriptors: |header| vec![header.descriptor()],
    };
}

pub fn is_starred_doc(comment: &str) -> bool {
    comment.starts_with("/**")
}

pub fn is_starred_or_slashed_doc(comment: &str) -> bool {
    is_starred_doc(comment) || (comment.starts_with("///") && !comment.starts_with("////"))
}

/// Up to the closer of the bracket at `open`.
pub fn length_past_brackets(tokens: &[&str], open: usize) -> usize {
    closer(tokens[open..].iter().copied(), false).map_or(tokens.len(), |close| open + close + 1)
}

/// For `#[…]` and `@a.b(…)`.
pub fn decorator_length(tokens: &[&str]) -> usize {
    match tokens {
        ["#", "[", ..] => length_past_brackets(tokens, 1),
        ["@", name, ..] if *name != "interface" => {
            let end = (2..).step_by(2).find(|&end| tokens.get(end) != Some(&".")).unwrap_or_default();
            if tokens.get(end) == Some(&"(") { length_past_brackets(tokens, end) } else { end.min(tokens.len()) }
        }
        _ => 0,
    }
}
