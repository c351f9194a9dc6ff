//! A file's facts: from a grammar's `facts.scm`, or from tokens where there is no tree.

mod captured;
mod flat;
mod imports;
mod scopes;
mod uses;

use std::sync::Arc;

use super::query::{compiled_query, for_each_match};
use super::recovery::Parsed;
use super::{Code, Grammar, Spelling, TokenList};
use crate::model::{FileFacts, Outline, Span, Text};
use captured::Captured;

pub use flat::{FlatRules, may_be_keyword};

pub(super) fn of_trees(parsed: &Parsed, outline: Arc<Outline>, text: &Text, grammar: &Grammar) -> FileFacts {
    let (source, query) = (text.as_str(), compiled_query(&grammar.parsing, grammar.facts));
    let mut captured = Captured::default();
    for (_, tree) in &parsed.trees.all {
        for_each_match(&query, tree.root_node(), source, &parsed.budget, |captures| captured.take(&captures));
    }
    let tokens = TokenList::new(source, Code::parsed(source, &grammar.parsing, &parsed.trees).all_tokens());
    let mut facts = assembled(outline, text, &captured, &tokens);
    captured.unparsed.extend(&facts.outline.problems);
    for &span in &captured.unparsed {
        flat::describe_uses(&mut facts.uses, span, &tokens, false);
    }
    facts.docstrings = captured.docstrings;
    facts.docstrings.sort();
    facts
}

/// For a language with no grammar. `outline` is a server's, or empty.
pub fn flat_facts(text: &Text, outline: Arc<Outline>, spelling: &Spelling, rules: FlatRules) -> FileFacts {
    let tokens = TokenList::new(text.as_str(), Code::lexed(text.as_str(), spelling).all_tokens());
    let captured = flat::capture(&outline, &tokens, rules, spelling.has_indented_blocks);
    let mut facts = assembled(outline, text, &captured, &tokens);
    flat::describe_uses(&mut facts.uses, Span::new(0, text.len()), &tokens, rules.calls_without_parentheses);
    facts
}

fn assembled(outline: Arc<Outline>, text: &Text, captured: &Captured<'_>, tokens: &TokenList<'_>) -> FileFacts {
    let mut facts = FileFacts::new(outline, text);
    scopes::add(&mut facts, captured, text.as_str());
    imports::add(&mut facts, captured, text.as_str());
    facts.uses = uses::find(&facts, captured, tokens);
    facts
}
