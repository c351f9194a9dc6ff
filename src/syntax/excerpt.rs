//! The facts of a file without the bodies that a question has no use for. Most of the time to parse goes into those.

use std::sync::Arc;

use super::recovery::Parsed;
use super::{FactFinder, Grammar, lowering};
use crate::model::{FileFacts, Outline, Span, Text, Word};

/// A shorter body is read sooner than it is left out.
const WORTH_OMITTING: usize = 24;

/// The insides of the bodies, statements and methods that tell other code nothing, and are not `wanted`. In order.
pub fn omissible_bodies(text: &Text, outline: &Outline, grammar: &Grammar, wanted: impl Fn(Span) -> bool) -> Vec<Span> {
    let FactFinder::Walk(lowerer) = grammar.facts else { return Vec::new() };
    // What a reveal has opened would stay shut.
    if !outline.problems.is_empty() || (grammar.parsing.reveal.is_some() && !outline.conditions.is_empty()) {
        return Vec::new();
    }
    let functions = outline.iter().filter(|one| one.kind.is_callable() && !one.is_local());
    let (mut omitted, mut read_until, mut omitted_until) = (Vec::<Span>::new(), 0, None);
    for (function, body) in functions.filter_map(|function| Some((function, function.body?))) {
        if read_until > body.start() {
            continue;
        }
        read_until = body.end();
        let (code, whole) = (text.slice(body), function.span);
        let is_needed = wanted(body) || (lowerer.body_declares)(code);
        if !is_needed && (lowerer.is_seldom_used)(function) && !wanted(whole) {
            let is_next = |end| text.slice(Span::new(end, whole.start())).trim_ascii().is_empty();
            let run = omitted_until.replace(whole.end()).is_some_and(is_next).then(|| omitted.pop()).flatten();
            omitted.push(Span::new(run.map_or(whole.start() + 1, Span::start), whole.end()));
        } else if body.len() < WORTH_OMITTING {
            continue;
        } else if is_needed {
            let statements = (lowerer.inert_statements)(text.as_str(), body, &wanted);
            omitted.extend(statements.into_iter().map(|run| Span::new(run.start() + 1, run.end())));
        } else if grammar.parsing.spelling.has_indented_blocks {
            omitted.extend(code.is_char_boundary(1).then(|| Span::new(body.start() + 1, body.end())));
        } else if code.starts_with('{') && code.ends_with('}') {
            omitted.push(Span::new(body.start() + 1, body.end() - 1));
        }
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
    let is_omitted = |name: Span| {
        omitted.get(omitted.partition_point(|gap| gap.end() <= name.start())).is_some_and(|gap| gap.contains(name))
    };
    let members = outline.iter().filter(|&one| (lowerer.is_seldom_used)(one) && is_omitted(one.name_span));
    facts.omitted_members = members.map(|one| (Word::of(one.name()), one.name_span)).collect();
    facts.omitted_members.sort_unstable();
    facts.omitted = omitted.to_vec();
    (!parsed.budget.was_exceeded()).then_some(facts)
}
