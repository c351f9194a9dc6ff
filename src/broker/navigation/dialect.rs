//! Which rules read a file's uses from its text.

use crate::lang::Language;
use crate::model::{Span, Text, Token, TokenKind};
use crate::syntax::{self, Code};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Ecmascript,
    Rust,
    Python,
    Go,
    TypesFirst,
    Other,
}

impl Dialect {
    pub fn of(language: &Language) -> Self {
        match &*language.name {
            "typescript" | "javascript" => Self::Ecmascript,
            "rust" => Self::Rust,
            "python" => Self::Python,
            "go" => Self::Go,
            "csharp" | "c" | "cpp" | "java" => Self::TypesFirst,
            _ => Self::Other,
        }
    }
}

pub fn code(text: &str, span: Span, language: &Language) -> Vec<Token> {
    let tokens = language.definition.spelling.lexicon.tokens(text, span).into_iter();
    tokens.filter(|token| token.kind != TokenKind::Comment).collect()
}

pub fn tokens_of(language: &Language, path: &str, text: &Text) -> Vec<Token> {
    match language.grammar_for(path, text) {
        Some(grammar) => syntax::outline_and_tokens(text, grammar).1,
        None => Code::lexed(text.as_str(), &language.definition.spelling).all_tokens(),
    }
}
