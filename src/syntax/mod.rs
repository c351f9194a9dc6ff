//! Runs a grammar and its queries, and recovers from what it rejects. It knows no language.

mod budget;
mod code;
mod excerpt;
mod grammar;
mod identity;
mod leaves;
mod lexer;
mod lowering;
mod node;
mod outline_query;
mod parsing;
mod query;
mod query_facts;
mod recovery;
mod repair;
mod signature;
mod spelling;
mod token_list;
mod walk;

use std::sync::Arc;

use crate::model::{FileFacts, Outline, Text, Token};
use query::compiled_query;
use recovery::Parsed;

pub use code::Code;
pub use excerpt::{excerpt_facts, omissible_bodies};
pub use grammar::{FactFinder, Grammar, Outliner};
pub use identity::{Header, Overload, bare_parameter, bracketed, join_tokens, parameter_type};
pub use lexer::{Lexicon, escaped_length, length_through};
pub use lowering::{Lowerer, Lowering, Surroundings};
pub use node::NodeExt;
pub use parsing::Parsing;
pub(crate) use parsing::embedded;
pub use query_facts::{FlatRules, flat_facts, may_be_keyword};
pub use repair::{Attempt, Mask, OPEN_STRINGS, Repair, compiled, fill};
pub use signature::one_line;
pub use spelling::{Spelling, decorator_length, is_starred_doc, is_starred_or_slashed_doc, length_past_brackets};
pub use token_list::TokenList;
pub use walk::{Clues, Item, Level, Rules, Walk};

/// Broken source gives an outline with problems, never an error.
pub fn outline(text: &Text, grammar: &Grammar) -> Outline {
    outline_of(&mut Parsed::new(&text.for_parsing(), &grammar.parsing), text, grammar)
}

/// The same declarations as [`outline`] finds, sooner. It may not notice a syntax error that hides none.
pub fn skimmed_outline(text: &Text, grammar: &Grammar) -> Outline {
    const WORTH_SKIMMING: usize = 4096;
    let hollow = (text.len() >= WORTH_SKIMMING).then(|| (grammar.parsing.hollow)(&text.for_parsing())).flatten();
    match hollow.map(|source| Parsed::new(&source, &grammar.parsing)).filter(|parsed| parsed.problems.is_empty()) {
        Some(mut parsed) => {
            let mut outline = outline_of(&mut parsed, text, grammar);
            outline.is_skimmed = true;
            outline
        }
        None => outline(text, grammar),
    }
}

/// Everything, from one parse. `known` is this text's outline, if it has been made. `None` if time ran out.
pub fn facts(text: &Text, grammar: &Grammar, known: Option<Arc<Outline>>) -> Option<FileFacts> {
    let mut parsed = Parsed::new(&text.for_parsing(), &grammar.parsing);
    let known = known.filter(|_| parsed.problems.is_empty());
    let outline = known.unwrap_or_else(|| Arc::new(outline_of(&mut parsed, text, grammar)));
    let facts = match grammar.facts {
        FactFinder::Query(query) => query_facts::of_trees(&parsed, outline, text, &grammar.parsing, query),
        FactFinder::Walk(lowerer) => lowering::lower(&parsed, outline, text.as_str(), &grammar.parsing, lowerer),
    };
    (!parsed.budget.was_exceeded()).then_some(facts)
}

/// What a comparison needs, from one parse.
pub fn outline_and_tokens(text: &Text, grammar: &Grammar) -> (Outline, Vec<Token>) {
    let mut parsed = Parsed::new(&text.for_parsing(), &grammar.parsing);
    let outline = outline_of(&mut parsed, text, grammar);
    (outline, Code::parsed(text.as_str(), &grammar.parsing, &parsed.trees).all_tokens())
}

fn outline_of(parsed: &mut Parsed, text: &Text, grammar: &Grammar) -> Outline {
    let source = text.as_str();
    let mut drafts = match grammar.outline {
        Outliner::Walk(rules) => walk::declarations(parsed, source, &grammar.parsing, rules),
        Outliner::Query(query) => {
            let code = Code::parsed(source, &grammar.parsing, &parsed.trees);
            outline_query::declarations(parsed, &code, &compiled_query(&grammar.parsing, query))
        }
    };
    drafts.problems.extend(&parsed.problems);
    drafts.is_unfinished = parsed.budget.was_exceeded();
    Code::parsed(source, &grammar.parsing, &parsed.trees).outline(drafts, text, Outline::SYNTAX)
}
