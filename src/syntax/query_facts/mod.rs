//! A file's facts with only the types that it states: from a grammar's `facts.scm`, or from tokens where there is no tree.

mod captured;
mod declarations;
mod flat;
mod scopes;
mod terms;
mod uses;

use std::sync::Arc;

use super::query::{compiled_query, for_each_match};
use super::recovery::Parsed;
use super::{Code, Parsing, Spelling, TokenList};
use crate::model::{BindingTraits, FileFacts, Outline, Span, Text};
use captured::Captured;
use terms::Joiner;

pub use flat::{FlatRules, may_be_keyword};

pub(super) fn of_trees(
    parsed: &Parsed,
    outline: Arc<Outline>,
    text: &Text,
    parsing: &Parsing,
    query: &'static str,
) -> FileFacts {
    let (source, query) = (text.as_str(), compiled_query(parsing, query));
    let mut captured = Captured::default();
    for (_, tree) in &parsed.trees.all {
        for_each_match(&query, tree.root_node(), source, &parsed.budget, |captures| captured.take(&captures));
    }
    let tokens = TokenList::new(source, Code::parsed(source, parsing, &parsed.trees).all_tokens());
    outline.problems.iter().for_each(|&problem| flat::describe_uses(&mut captured, problem, &tokens, false));
    captured.scopes.splice(..0, outline.iter().filter_map(declarations::scope_of));
    let mut facts = with_scopes(outline, &captured, source);
    let declared = declarations::add(&mut facts, &captured, source);
    facts.sort();
    let uses = uses::add(&mut facts, &captured, &tokens);
    facts.sort();
    Joiner { facts: &mut facts, captured: &captured, declared: &declared, uses: &uses, source }.join();
    facts.sort();
    facts
}

/// For a language with no grammar. `outline` is a server's, or empty.
pub fn flat_facts(text: &Text, outline: Arc<Outline>, spelling: &Spelling, rules: FlatRules) -> FileFacts {
    let tokens = TokenList::new(text.as_str(), Code::lexed(text.as_str(), spelling).all_tokens());
    let mut captured = flat::capture(&outline, &tokens, rules, spelling.has_indented_blocks);
    flat::describe_uses(&mut captured, Span::new(0, text.len()), &tokens, rules.calls_without_parentheses);
    let mut facts = with_scopes(outline, &captured, text.as_str());
    flat::bind_local_functions(&mut facts, &captured, text.as_str());
    facts.sort();
    uses::add(&mut facts, &captured, &tokens);
    facts.sort();
    facts.bindings.iter_mut().for_each(|binding| binding.traits |= BindingTraits::GUESSED);
    facts
}

fn with_scopes(outline: Arc<Outline>, captured: &Captured, source: &str) -> FileFacts {
    let mut facts = FileFacts::new(outline, source.len());
    scopes::add(&mut facts, captured, source);
    facts.sort();
    facts
}
