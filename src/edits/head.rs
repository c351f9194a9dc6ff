//! What a declaration's code starts with, before its keyword or its name.

use crate::lang::LanguageDef;
use crate::model::{Token, TokenKind};
use crate::syntax::Code;

pub struct Head<'s> {
    /// Its decorators, its attributes, and words such as `export`.
    pub preambles: Vec<&'s str>,
    /// The doc comments before those and among them.
    pub doc: Vec<&'s str>,
}

impl<'s> Head<'s> {
    pub fn of(language: &LanguageDef, source: &'s str) -> Self {
        let (comments, code): (Vec<Token>, Vec<Token>) =
            Code::lexed(source, &language.spelling).all_tokens().iter().partition(|one| one.kind == TokenKind::Comment);
        let words: Vec<&str> = code.iter().map(|token| token.span.of(source)).collect();
        let (mut preambles, mut start) = (Vec::new(), 0);
        while let length @ 1.. = (language.spelling.preamble)(&words[start..]) {
            preambles.push(code[start].span.cover(code[start + length - 1].span).of(source));
            start += length;
        }
        // Where any comment is a doc comment, one after a decorator is about that.
        let marks_docs = !(language.spelling.is_doc)(language.spelling.lexicon.line_comment);
        let end = code.get(if marks_docs { start } else { 0 }).map_or(source.len(), |token| token.span.start());
        let before = comments.iter().filter(|one| one.span.end() <= end).map(|one| one.span.of(source));
        Self {
            preambles,
            doc: before.filter(|one| (language.spelling.is_doc)(one) && !language.edits.is_attached(one)).collect(),
        }
    }
}
