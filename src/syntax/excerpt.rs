//! The facts of a file without the bodies that a question has no use for. Most of the time to parse goes into those.

use std::sync::Arc;

use super::recovery::Parsed;
use super::{FactFinder, Grammar, lowering};
use crate::model::{FileFacts, Outline, Span, Text};

/// A shorter body is read sooner than it is left out.
const WORTH_OMITTING: usize = 24;

/// The insides of the bodies and statements that tell other code nothing, and are not `wanted`. In order.
pub fn omissible_bodies(text: &Text, outline: &Outline, grammar: &Grammar, wanted: impl Fn(Span) -> bool) -> Vec<Span> {
    let FactFinder::Walk(lowerer) = grammar.facts else { return Vec::new() };
    // What a reveal has opened would stay shut.
    if !outline.problems.is_empty() || (grammar.parsing.reveal.is_some() && !outline.conditions.is_empty()) {
        return Vec::new();
    }
    let functions = outline.iter().filter(|one| one.kind.is_callable() && !one.is_local());
    let (mut omitted, mut read_until) = (Vec::new(), 0);
    for body in functions.filter_map(|function| function.body).filter(|body| body.len() >= WORTH_OMITTING) {
        let (code, is_nested) = (text.slice(body), read_until > body.start());
        let inside = match grammar.parsing.spelling.has_indented_blocks {
            true => code.is_char_boundary(1).then(|| Span::new(body.start() + 1, body.end())),
            false => {
                (code.starts_with('{') && code.ends_with('}')).then(|| Span::new(body.start() + 1, body.end() - 1))
            }
        };
        if is_nested {
            continue;
        }
        if wanted(body) || (lowerer.body_declares)(code) {
            let statements = (lowerer.inert_statements)(text.as_str(), body, &wanted);
            omitted.extend(statements.into_iter().map(|run| Span::new(run.start() + 1, run.end())));
        } else {
            omitted.extend(inside);
        }
        read_until = body.end();
    }
    omitted
}

/// `None` where only the whole file can be read.
pub fn excerpt_facts(text: &Text, outline: &Arc<Outline>, grammar: &Grammar, omitted: &[Span]) -> Option<FileFacts> {
    let FactFinder::Walk(lowerer) = grammar.facts else { return None };
    // An indented block cannot be empty.
    let filler = grammar.parsing.spelling.has_indented_blocks.then_some(b'0');
    let parsed = Parsed::without(&text.for_parsing(), &grammar.parsing, omitted, filler)?;
    let mut facts = lowering::lower(&parsed, outline.clone(), text.as_str(), &grammar.parsing, lowerer);
    facts.omitted = omitted.to_vec();
    (!parsed.budget.was_exceeded()).then_some(facts)
}
