use std::ops::Range;

use crate::model::{Span, Token, TokenKind};

/// A file's code, by token index.
pub struct TokenList<'a> {
    pub source: &'a str,
    tokens: Vec<Token>,
    /// For a bracket, the index of its other half; otherwise its own.
    partners: Vec<usize>,
}

impl<'a> TokenList<'a> {
    pub fn new(source: &'a str, mut tokens: Vec<Token>) -> Self {
        tokens.retain(|token| token.kind != TokenKind::Comment);
        let mut partners: Vec<usize> = (0..tokens.len()).collect();
        // One stack for each kind, so that a stray bracket in a regular expression or an `#if` misleads only its own.
        let mut open = [const { Vec::new() }; 3];
        for (index, token) in tokens.iter().enumerate() {
            let Some(at) = ["(", "[", "{", ")", "]", "}"].iter().position(|bracket| *bracket == token.span.of(source))
            else {
                continue;
            };
            if at < 3 {
                open[at].push(index);
            } else if let Some(opener) = open[at - 3].pop() {
                partners.swap(opener, index);
            }
        }
        Self { source, tokens, partners }
    }

    /// Empty past either end.
    pub fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.span.of(self.source))
    }

    /// Those that are no keywords, as far as that is known.
    pub fn words(&self) -> impl Iterator<Item = Span> {
        self.tokens.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.span)
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0
            || self.source[self.span(index - 1..index).end()..self.span(index..index + 1).start()]
                .contains(['\r', '\n'])
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn partner(&self, index: usize) -> usize {
        self.partners.get(index).copied().unwrap_or(index)
    }

    /// The tokens that start within `span`.
    pub fn within(&self, span: Span) -> Range<usize> {
        let first_from = |offset: usize| self.tokens.partition_point(|token| token.span.start() < offset);
        first_from(span.start())..first_from(span.end())
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        let start = self.tokens.get(range.start).map_or(self.source.len(), |token| token.span.start());
        Span::new(start, self.tokens.get(range.end.wrapping_sub(1)).map_or(start, |token| token.span.end()))
    }

    /// The indices in `range` that are outside brackets, and those of the brackets that open there.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |&index: &usize| Some(self.partner(index).max(index) + 1);
        std::iter::successors(Some(range.start), next).take_while(move |index| *index < range.end)
    }

    pub fn find_outermost(&self, range: Range<usize>, wanted: &str) -> Option<usize> {
        self.outermost(range).find(|&index| self.text(index) == wanted)
    }

    pub fn has(&self, mut range: Range<usize>, wanted: &str) -> bool {
        range.any(|index| self.text(index) == wanted)
    }
}
