//! Text to outline by tree-sitter, with one file of rules per language.

mod csharp;
mod go;
mod grammar;
mod python;
mod recovery;
mod repairs;
mod rust;
#[cfg(test)]
mod tests;
mod trivia;
mod typescript;
mod walk;

pub use grammar::Grammar;

use crate::model::lexer::Token;
use crate::model::{Outline, Text, without_lone_returns};
use recovery::Parsed;

/// Broken source gives an outline with problems, never an error.
pub fn outline(text: &Text, grammar: Grammar) -> Outline {
    let source = without_lone_returns(text.as_str());
    outline_of(&Parsed::new(&source, grammar), text, grammar)
}

/// The comments and literals of `text`, in order.
pub fn trivia(text: &Text, grammar: Grammar) -> Vec<Token> {
    let source = without_lone_returns(text.as_str());
    trivia::collect(&Parsed::new(&source, grammar), text.as_str())
}

/// Both, from one parse.
pub fn outline_and_trivia(text: &Text, grammar: Grammar) -> (Outline, Vec<Token>) {
    let source = without_lone_returns(text.as_str());
    let parsed = Parsed::new(&source, grammar);
    (outline_of(&parsed, text, grammar), trivia::collect(&parsed, text.as_str()))
}

fn outline_of(parsed: &Parsed, text: &Text, grammar: Grammar) -> Outline {
    walk::declarations(parsed, text.as_str(), grammar).finish(text, grammar.dialect(), Outline::SYNTAX)
}
