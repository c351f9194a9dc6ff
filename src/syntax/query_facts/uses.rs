//! Every name in code that neither declares nor binds is a use. A query only says more of it.

use rustc_hash::FxHashMap;

use super::captured::{Captured, FIELDS};
use super::scopes::{scope_at, steps_of};
use crate::model::{
    Call, FileFacts, Space, Span, Term, TermId, Use, UseForm, UseId, is_word_character, without_backticks,
};
use crate::syntax::TokenList;

const SEPARATORS: [&str; 7] = [".", "?.", "?", "!", "::", "->", ":"];

/// What is still to be joined up, once every span has its term.
#[derive(Default)]
pub struct Uses {
    /// Of each name, each name with its receiver, and each call.
    pub terms: FxHashMap<Span, TermId>,
    pub receivers: Vec<(UseId, Span)>,
    pub arguments: Vec<(TermId, Vec<Span>)>,
}

pub fn add(facts: &mut FileFacts, captured: &Captured, tokens: &TokenList<'_>) -> Uses {
    let (source, mut receivers, mut found) = (tokens.source, captured.receivers.clone(), Uses::default());
    let is_use = |name: &Span| is_name(name.of(source)) && !captured.keywords.contains(name) && !facts.is_name(*name);
    let mut names = Vec::new();
    for word in tokens.words().filter(is_use).chain(captured.uses.iter().copied()) {
        let steps = steps_of(word, source);
        receivers.extend(steps.windows(2).map(|pair| (pair[0], Some(pair[1]))));
        names.extend(steps);
    }
    names.sort();
    names.dedup();
    for &name in &names {
        let is_label = captured.labels.contains_key(&name);
        let id = facts.add(Use {
            name: without_backticks(name, source),
            scope: scope_at(facts, name.start()),
            form: if is_label { UseForm::Label(TermId::UNKNOWN) } else { UseForm::Bare },
            space: captured.spaces.get(&name).copied().unwrap_or(if is_label { Space::all() } else { !FIELDS }),
            start: name.start() as u32,
            call: None,
            type_arguments: 0,
            is_annotation: false,
        });
        let term = facts.add(Term::Use(id));
        found.terms.extend([(name, term), (facts[id].name, term)]);
    }
    let ending_at = |end: usize| names.binary_search_by_key(&end, |name| name.end()).ok().map(UseId::from);
    receivers.sort_by_key(|(receiver, _)| (receiver.end(), receiver.start()));
    for (receiver, member) in receivers {
        let next = tokens.within(receiver).end;
        let adjacent =
            || (next..).find(|&index| !SEPARATORS.contains(&tokens.text(index))).filter(|&member| member > next);
        let member = member.and_then(|member| steps_of(member, source).first().copied());
        let member = member.or_else(|| adjacent().map(|member| tokens.span(member..member + 1)));
        let Some(id) = member.and_then(|member| ending_at(member.end())).filter(|&id| facts[id].form == UseForm::Bare)
        else {
            continue;
        };
        let (name, outer) = (facts[id].name, ending_at(receiver.end()).map_or(u32::MAX, |outer| facts[outer].start));
        (facts[id].form, facts[id].start) = (UseForm::Member(TermId::UNKNOWN), outer.min(receiver.start() as u32));
        facts[id].space = captured.spaces.get(&name).copied().unwrap_or(Space::all());
        found.terms.insert(Span::new(facts[id].start as usize, member.map_or(0, Span::end)), found.terms[&name]);
        found.receivers.push((id, receiver));
    }
    let mut calls: Vec<_> = captured.calls.iter().collect();
    calls.sort_by_key(|call| call.callee_end);
    for parts in calls.chunk_by(|a, b| a.callee_end == b.callee_end) {
        let Some(id) = ending_at(parts[0].callee_end) else { continue };
        // Each pattern may know of other arguments. Those that tokens suggest have no place.
        let mut arguments: Vec<Span> =
            parts.iter().flat_map(|part| &part.arguments).copied().filter(|one| !one.is_empty()).collect();
        arguments.sort();
        arguments.dedup();
        let count = parts.iter().map(|part| part.arguments.len()).fold(arguments.len(), usize::max);
        let (callee, end) =
            (found.terms[&facts[id].name], parts.iter().map(|part| part.whole.end()).max().unwrap_or_default());
        let call =
            facts.add(Term::Call(Box::new(Call { callee, arguments: vec![TermId::UNKNOWN.into(); count], end })));
        facts[id].call = Some(call);
        found.terms.extend(parts.iter().filter(|part| part.whole != facts[id].name).map(|part| (part.whole, call)));
        found.arguments.push((call, arguments));
    }
    for binding in &captured.bindings {
        let Some(original) = binding.original.and_then(|original| ending_at(original.end())) else { continue };
        facts[original].form = UseForm::Unparsed;
        let id = facts.bindings_at(binding.name)[0];
        facts[id].value = found.terms[&facts[original].name];
    }
    found
}

/// Neither a number nor the blank `_`.
fn is_name(spelled: &str) -> bool {
    let first = spelled.trim_start_matches(['@', '#', '`']).chars().next();
    first.is_some_and(|first| is_word_character(first) && !first.is_ascii_digit()) && spelled != "_"
}
