//! What belongs to a declaration outside its span: its comments, its directives and its trailer.

use super::Layout;
use crate::model::{Declaration, Span, Token, TokenKind, Traits};
use crate::syntax::{Code, compiled};

/// A licence is looked for within as many bytes.
const MAX_HEADER: usize = 4096;

impl<'a> Layout<'a> {
    /// Where the comments end that are about the whole file, although they may look like those on what follows them.
    fn header_end(&self) -> usize {
        let (source, opener) = (self.source(), self.language.edits.code_opener);
        let start = if !opener.is_empty() && source.starts_with(opener) { self.text.line_start(1) } else { 0 };
        let tokens = self.lexed(Span::new(start, source.floor_char_boundary(start + MAX_HEADER)));
        let licence = compiled(r"(?i)\bcopyright\b|SPDX-License|\blicen[sc]ed under\b");
        let setting = compiled(
            r"\A(?:#!|/[/*]!)|coding[:=]\s*[-\w]|\A\W+(?:frozen_string_literal:|typed:|shellcheck |ruff:|mypy:|flake8:|@flow)",
        );
        let (mut end, mut is_in_licence) = (0, false);
        for Token { span, .. } in tokens.into_iter().take_while(|token| token.kind == TokenKind::Comment) {
            let comment = span.of(source);
            let goes_on = is_in_licence && self.text.line_of(span.start()) == self.text.line_of(end) + 1;
            if goes_on || licence.is_match(comment) {
                (end, is_in_licence) = (span.end(), !comment.starts_with("/*"));
            } else if setting.is_match(comment) {
                end = span.end();
            }
        }
        end
    }

    pub(super) fn code_start(&self, line: Span) -> usize {
        line.start() + self.indentation_at(line.start()).len()
    }

    /// The comment above its statement, without the file's header and without directives.
    pub fn comment_on(&self, declaration: Declaration<'_>) -> Option<Span> {
        let (doc, header_end) = (declaration.doc?, self.header_end());
        let lines =
            (self.text.line_of(doc.start())..=self.text.line_of(doc.end())).map(|line| self.text.line_span(line));
        let is_own = |line: &Span| {
            let spelled = self.text.slice(*line).trim_start();
            let is_directive = spelled.starts_with(self.language.spelling.lexicon.line_comment)
                && self.language.edits.is_attached(spelled);
            line.end() > header_end && !spelled.starts_with("//!") && !is_directive
        };
        lines.filter(is_own).map(|line| Span::new(self.code_start(line), line.end()).within(doc)).reduce(Span::cover)
    }

    /// Its doc comment, unless that is about a statement which declares more.
    pub(super) fn doc_of(&self, declaration: Declaration<'_>) -> Option<Span> {
        let shares_it =
            |doc: &Span| declaration.statement != declaration.span && doc.end() <= declaration.statement.start();
        self.comment_on(declaration).filter(|doc| doc.end() <= declaration.span.start() && !shares_it(doc))
    }

    /// Where the first of the words stands that modify what starts at `start`, or else `start`.
    pub(super) fn before_modifiers(&self, mut start: usize) -> usize {
        while let Some(before) = self.source()[self.line_at(start).start()..start].strip_suffix(' ')
            && let Some(word) = before.rsplit([' ', '\t']).next()
            && self.language.edits.outer_modifiers.contains(&word)
        {
            start -= word.len() + 1;
        }
        start
    }

    /// Where the comments end that close its block, or else its span.
    pub(super) fn block_end(&self, declaration: Declaration<'_>) -> usize {
        let (own, comment) = (declaration.span, self.language.spelling.lexicon.line_comment);
        let (depth, is_block) = (self.indentation_at(own.start()).len(), super::spacing::is_block(declaration));
        let below = (self.text.line_of(own.end()) + 1..self.text.line_count()).map(|line| self.text.line_span(line));
        let is_inside = |line: &Span| {
            self.text.slice(*line).trim_start().starts_with(comment) && self.indentation_at(line.start()).len() > depth
        };
        let filled = below.filter(|line| !self.text.slice(*line).trim().is_empty());
        let last =
            filled.take_while(|line| is_block && self.language.spelling.has_indented_blocks && is_inside(line)).last();
        last.map_or(own.end(), Span::end)
    }

    /// Its span with all that goes where it goes.
    pub(super) fn extent_of(&self, declaration: Declaration<'a>) -> Span {
        let (own, source) = (declaration.span, self.source());
        // A name in a list may be written as a symbol.
        let is_symbol = declaration.traits.contains(Traits::DECLARATOR) && source[..own.start()].ends_with(':');
        let end = (self.language.edits.trailer_end)(source, own).unwrap_or_else(|| self.block_end(declaration));
        let own = Span::new(self.before_modifiers(own.start()) - usize::from(is_symbol), end);
        let extent = self.doc_of(declaration).map_or(own, |doc| doc.cover(own));
        let earlier = self.siblings(declaration).take_while(|other| other.index < declaration.index).last();
        let floor = earlier.map(|other| other.span.end()).or(declaration.parent().map(|owner| owner.name_span.end()));
        let above = (0..self.text.line_of(extent.start())).rev().map(|line| self.text.line_span(line));
        let is_adjacent = |line: &Span| {
            Some(line.start()) >= floor && self.starts_line(extent.start()) && !self.text.slice(*line).trim().is_empty()
        };
        // What is written as code may have several lines.
        let may_go_on = |line: &Span| {
            self.language.edits.is_attached(self.text.slice(*line))
                || self.language.edits.attached_lines.iter().any(|start| !start.starts_with("//"))
        };
        let attached = above.take_while(is_adjacent).take_while(may_go_on);
        let first = attached.filter(|line| self.language.edits.is_attached(self.text.slice(*line))).last();
        first.map_or(extent, |line| Span::new(self.code_start(line), extent.end()))
    }

    /// Where the comments start that stand directly above the line that `start` is the first of, or else `start`.
    pub(super) fn above_comments(&self, mut start: usize) -> usize {
        let (code, header_end) = (Code::lexed(self.source(), &self.language.spelling), self.header_end());
        let is_own = |comment: &Span| {
            self.starts_line(comment.start())
                && comment.start() >= header_end
                && !["//!", "/*!"].iter().any(|mark| self.text.slice(*comment).starts_with(mark))
        };
        while let Some(comment) = code.comment_before(start).filter(is_own) {
            start = comment.start();
        }
        start
    }
}
