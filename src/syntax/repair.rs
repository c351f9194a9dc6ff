//! Rewrites that make valid source acceptable to a grammar that rejects it. Each keeps every offset.

use std::sync::{Arc, LazyLock};

use dashmap::DashMap;
use regex::Regex;
use tree_sitter::Node;

use crate::model::{Span, Token, TokenKind};

/// Whatever the groups of `pattern` capture is overwritten with `filler`.
#[derive(Clone, Copy)]
pub struct Mask {
    pub pattern: &'static str,
    pub filler: u8,
}

impl Mask {
    pub const fn blank(pattern: &'static str) -> Self {
        Self { pattern, filler: b' ' }
    }

    pub const fn as_name(pattern: &'static str) -> Self {
        Self { pattern, filler: b'x' }
    }

    pub fn apply(self, source: &str, bytes: &mut [u8]) {
        for captures in compiled(self.pattern).captures_iter(source) {
            for group in captures.iter().skip(1).flatten() {
                // What another repair has blanked stays so.
                if !bytes[group.range()].trim_ascii().is_empty() {
                    fill(bytes, group.range().into(), self.filler);
                }
            }
        }
    }
}

/// The source, as the parse that is to be improved on has read it.
pub struct Attempt<'a> {
    pub source: &'a str,
    pub root: Node<'a>,
    pub errors: &'a [Span],
    pub tokens: &'a dyn Fn(Span) -> Vec<Token>,
}

impl Attempt<'_> {
    /// The tokens in `span` but for the comments.
    pub fn code_in(&self, span: Span) -> Vec<Token> {
        (self.tokens)(span).into_iter().filter(|token| token.kind != TokenKind::Comment).collect()
    }

    /// The spans of all its code, and their texts.
    pub fn words(&self) -> (Vec<Span>, Vec<&str>) {
        self.code().iter().map(|token| (token.span, token.span.of(self.source))).unzip()
    }

    pub fn code(&self) -> Vec<Token> {
        self.code_in(Span::new(0, self.source.len()))
    }
}

/// Edits the bytes that are parsed in place of the source. Returns the places where declarations may still be hidden.
pub type Rewrite = fn(&Attempt<'_>, bytes: &mut [u8]) -> Vec<Span>;

/// It is kept if the parse is no worse for it.
#[derive(Clone, Copy)]
pub struct Repair {
    pub masks: &'static [Mask],
    pub rewrite: Rewrite,
}

impl Repair {
    pub const fn masking(masks: &'static [Mask]) -> Self {
        Self { masks, rewrite: |_, _| Vec::new() }
    }

    pub const fn rewriting(rewrite: Rewrite) -> Self {
        Self { masks: &[], rewrite }
    }
}

/// Keeps a string that is still being typed from running on past its line. What takes its quote's place is an error too.
pub const OPEN_STRINGS: Repair = Repair::masking(&[Mask {
    pattern: r#"(?mR)^[^"'\r\n]*(?:"(?:[^"\\\r\n]|\\.)*"[^"'\r\n]*)*(")[^"\\\r\n]+$"#,
    filler: b'`',
}]);

/// Each pattern is compiled when a file first needs it.
pub fn compiled(pattern: &'static str) -> Arc<Regex> {
    static PATTERNS: LazyLock<DashMap<&str, Arc<Regex>>> = LazyLock::new(DashMap::new);
    let compile = || Arc::new(Regex::new(pattern).expect("the languages' patterns are valid"));
    PATTERNS.entry(pattern).or_insert_with(compile).clone()
}

/// Leaves the line ends.
pub fn fill(bytes: &mut [u8], span: Span, filler: u8) {
    bytes[span.range()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = filler);
}

/// Blanks the markers of a merge conflict, and returns them.
pub(super) fn hide_conflict_markers(source: &str, bytes: &mut [u8]) -> Vec<Span> {
    if !source.contains("<<<<<<< ") {
        return Vec::new();
    }
    let marker = compiled(r"(?mR)^(?:<{7} .*|\|{7} .*|={7}|>{7} .*)$");
    let markers: Vec<Span> = marker.find_iter(source).map(|marker| marker.range().into()).collect();
    markers.iter().for_each(|&marker| fill(bytes, marker, b' '));
    markers
}
