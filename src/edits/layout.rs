//! What stands around a declaration: its lines, its comments and the marks that separate it from the next.

use std::sync::Arc;

use crate::lang::LanguageDef;
use crate::model::{Declaration, Outline, Span, Text, Token, TokenKind, Traits};
use crate::syntax::{Code, Grammar};

/// A file as an edit finds it.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub path: &'a str,
    pub text: &'a Arc<Text>,
    pub outline: &'a Outline,
    pub language: &'a LanguageDef,
    /// `None` where only a server reads it.
    pub grammar: Option<&'a Grammar>,
}

pub(super) fn indentation_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

impl<'a> Layout<'a> {
    pub(super) fn source(&self) -> &'a str {
        self.text.as_str()
    }

    /// For a short stretch that starts between two tokens.
    pub(super) fn lexed(&self, span: Span) -> Vec<Token> {
        Code::lexed(self.source(), &self.language.spelling).tokens(span)
    }

    pub(super) fn line_at(&self, offset: usize) -> Span {
        self.text.line_span(self.text.line_of(offset))
    }

    pub(super) fn indentation_at(&self, offset: usize) -> &'a str {
        indentation_of(self.text.slice(self.line_at(offset)))
    }

    /// That of the line, or of the nearest above it that has one.
    pub(super) fn line_end_at(&self, offset: usize) -> &'a str {
        let of_line = |line: usize| &self.source()[self.text.line_span(line).end()..self.text.line_start(line + 1)];
        (0..=self.text.line_of(offset)).rev().map(of_line).find(|end| !end.is_empty()).unwrap_or("\n")
    }

    pub(super) fn starts_line(&self, offset: usize) -> bool {
        self.source()[self.line_at(offset).start()..offset].trim().is_empty()
    }

    /// The end of the line, if no more than comments stand between `offset` and that.
    pub(super) fn free_line_end(&self, offset: usize) -> Option<usize> {
        let rest = Span::new(offset, self.line_at(offset).end());
        let is_whole_comment = |token: &Token| {
            let spelled = token.span.of(self.source());
            token.kind == TokenKind::Comment && (!spelled.starts_with("/*") || spelled.ends_with("*/"))
        };
        self.lexed(rest).iter().all(is_whole_comment).then_some(rest.end())
    }

    /// The comma or semicolon that follows `offset` on its line.
    pub(super) fn separator_after(&self, offset: usize) -> Option<Span> {
        let tokens = self.lexed(Span::new(offset, self.line_at(offset).end()));
        let next = tokens.iter().find(|token| token.kind != TokenKind::Comment)?;
        matches!(next.span.of(self.source()), "," | ";").then_some(next.span)
    }

    /// The comma that stands between a declaration and the sibling before it.
    pub(super) fn comma_before(&self, declaration: Declaration<'a>) -> Option<Span> {
        let earlier = self.siblings(declaration).take_while(|other| other.index < declaration.index).last()?;
        self.separator_after(earlier.span.end()).filter(|mark| mark.of(self.source()) == ",")
    }

    /// With itself, in order.
    pub(super) fn siblings(&self, declaration: Declaration<'a>) -> impl Iterator<Item = Declaration<'a>> {
        self.members_of(declaration.parent())
    }

    /// Without an owner, those of the file.
    pub(super) fn members_of(&self, owner: Option<Declaration<'a>>) -> impl Iterator<Item = Declaration<'a>> + use<'a> {
        let owner = owner.map(|owner| owner.index);
        self.outline.iter().filter(move |one| one.parent().map(|parent| parent.index) == owner && !one.is_anonymous())
    }

    /// A line that is about the whole file, although it may look like a comment on what follows it.
    fn is_file_header(&self, line: usize) -> bool {
        let spelled = self.text.slice(self.text.line_span(line));
        ["#!", "//!", "/*!"].iter().any(|start| spelled.trim_start().starts_with(start))
            || (line < 2 && (self.language.files.stated_encoding)(spelled.as_bytes()).is_some())
    }

    /// Its doc comment, unless that is about a statement which declares more.
    pub(super) fn doc_of(&self, declaration: Declaration<'_>) -> Option<Span> {
        let shares_it =
            |doc: &Span| declaration.statement != declaration.span && doc.end() <= declaration.statement.start();
        let doc = declaration.doc.filter(|doc| doc.end() <= declaration.span.start() && !shares_it(doc))?;
        let first = self.text.line_of(doc.start());
        let own = (first..=self.text.line_of(doc.end())).find(|&line| !self.is_file_header(line))?;
        let start = self.text.line_start(own) + self.indentation_at(self.text.line_start(own)).len();
        Some(if own == first { doc } else { Span::new(start, doc.end()) })
    }

    /// Its span with all that goes where it goes.
    pub(super) fn extent_of(&self, declaration: Declaration<'a>) -> Span {
        let (own, source) = (declaration.span, self.source());
        // A name in a list may be written as a symbol.
        let is_symbol = declaration.traits.contains(Traits::DECLARATOR) && source[..own.start()].ends_with(':');
        let end = (self.language.edits.trailer_end)(source, own).unwrap_or(own.end());
        let own = Span::new(own.start() - usize::from(is_symbol), end);
        let extent = self.doc_of(declaration).map_or(own, |doc| doc.cover(own));
        let earlier = self.siblings(declaration).take_while(|other| other.index < declaration.index).last();
        let floor = earlier.map(|other| other.span.end()).or(declaration.parent().map(|owner| owner.name_span.end()));
        let above = (0..self.text.line_of(extent.start())).rev().map(|line| self.text.line_span(line));
        let adjacent =
            above.take_while(|line| Some(line.start()) >= floor && !self.text.slice(*line).trim().is_empty());
        let is_attached = |line: &Span| {
            self.language.edits.attached_lines.iter().any(|start| self.text.slice(*line).trim().starts_with(start))
        };
        let start = |line: Span| line.start() + self.indentation_at(line.start()).len();
        adjacent.filter(is_attached).last().map_or(extent, |line| Span::new(start(line), extent.end()))
    }

    /// The lines that open and close the group in brackets that a declaration with no owner stands in.
    pub(super) fn group_around(&self, declaration: Declaration<'_>) -> Option<Span> {
        let (line, depth) =
            (self.text.line_of(declaration.span.start()), self.indentation_at(declaration.span.start()).len());
        let is_outer = |line: &Span| !line.is_empty() && self.indentation_at(line.start()).len() < depth;
        let opening = (0..line).rev().map(|line| self.text.line_span(line)).find(is_outer)?;
        let closing = (line..self.text.line_count()).map(|line| self.text.line_span(line)).find(is_outer)?;
        let is_group = self.text.slice(opening).ends_with('(') && self.text.slice(closing).trim() == ")";
        (is_group && declaration.parent().is_none()).then(|| opening.cover(closing))
    }

    /// Where the comments start that stand directly above the line that `start` is the first of, or else `start`.
    pub(super) fn above_comments(&self, mut start: usize) -> usize {
        let code = Code::lexed(self.source(), &self.language.spelling);
        let is_own = |comment: &Span| {
            self.starts_line(comment.start()) && !self.is_file_header(self.text.line_of(comment.start()))
        };
        while let Some(comment) = code.comment_before(start).filter(is_own) {
            start = comment.start();
        }
        start
    }
}
