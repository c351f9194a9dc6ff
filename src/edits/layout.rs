//! What stands around a declaration: its lines, its siblings and the marks that separate it from the next.

use std::sync::Arc;

use crate::lang::LanguageDef;
use crate::model::{Declaration, Outline, Span, Text, Token, TokenKind};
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

pub fn indentation_of(line: &str) -> &str {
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

    /// Where the comments start that `code` ends with, with the space before them.
    pub(super) fn code_end_in(&self, code: &str) -> usize {
        let tokens = self.language.spelling.lexicon.tokens(code, Span::new(0, code.len()));
        // A mark in the middle of a word, as in `${#list}`, starts none.
        let is_comment = |token: &Token| {
            token.kind == TokenKind::Comment && code[..token.span.start()].ends_with([' ', '\t', '\n', '\r', ';', ','])
        };
        tokens.iter().rfind(|token| !is_comment(token)).map_or(code.len(), |last| last.span.end())
    }

    /// With `mark` after its last token, unless that is a separator.
    pub(super) fn ending_with(&self, mut code: String, mark: &str) -> String {
        let end = self.code_end_in(&code);
        if !code[..end].ends_with([',', ';']) {
            code.insert_str(end, mark);
        }
        code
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
}
