//! Text to outline by tree-sitter, with one file of rules per language.

mod budget;
mod csharp;
mod go;
mod grammar;
mod python;
mod recovery;
mod repairs;
mod rust;
mod skim;
#[cfg(test)]
mod tests;
mod trivia;
mod typescript;
mod walk;

use crate::model::lexer::Token;
use crate::model::{Outline, Text};
pub use grammar::Grammar;
use recovery::Parsed;

/// Broken source gives an outline with problems, never an error.
pub fn outline(text: &Text, grammar: Grammar) -> Outline {
    let source = text.for_parsing();
    outline_of(&Parsed::new(&source, grammar), text, grammar)
}

/// The same declarations as [`outline`] finds, sooner. It may not notice a syntax error that hides none.
pub fn skimmed_outline(text: &Text, grammar: Grammar) -> Outline {
    const WORTH_SKIMMING: usize = 4096;
    let hollow =
        (grammar == Grammar::Python && text.len() >= WORTH_SKIMMING).then(|| skim::hollow_python(&text.for_parsing()));
    match hollow.flatten().map(|source| Parsed::new(&source, grammar)).filter(|parsed| parsed.problems.is_empty()) {
        Some(parsed) => {
            let mut outline = outline_of(&parsed, text, grammar);
            outline.is_skimmed = true;
            outline
        }
        None => outline(text, grammar),
    }
}

/// The comments and literals of `text`, in order.
pub fn trivia(text: &Text, grammar: Grammar) -> Vec<Token> {
    let source = text.for_parsing();
    trivia::collect(&Parsed::new(&source, grammar), text.as_str())
}

/// Both, from one parse.
pub fn outline_and_trivia(text: &Text, grammar: Grammar) -> (Outline, Vec<Token>) {
    let source = text.for_parsing();
    let parsed = Parsed::new(&source, grammar);
    (outline_of(&parsed, text, grammar), trivia::collect(&parsed, text.as_str()))
}

fn outline_of(parsed: &Parsed, text: &Text, grammar: Grammar) -> Outline {
    walk::declarations(parsed, text.as_str(), grammar).finish(text, grammar.dialect(), Outline::SYNTAX)
}
