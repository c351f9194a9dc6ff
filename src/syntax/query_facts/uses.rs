//! Every name in code that neither declares nor binds is a use. A query only says more of it.

use super::captured::Captured;
use super::scopes::scope_at;
use crate::model::{Call, FileFacts, Space, Span, Term, TermId, Use, UseForm, UseId, is_word_character};
use crate::syntax::TokenList;

const SEPARATORS: [&str; 7] = [".", "?.", "?", "!", "::", "->", ":"];

pub fn add(facts: &mut FileFacts, captured: &Captured, tokens: &TokenList<'_>) {
    let is_use =
        |name: &Span| is_name(name.of(tokens.source)) && !captured.keywords.contains(name) && !facts.is_name(*name);
    let mut names: Vec<Span> = tokens.words().filter(is_use).chain(captured.uses.iter().copied()).collect();
    names.sort();
    names.dedup();
    for &name in &names {
        let form = if captured.labels.contains(&name) { UseForm::Label(TermId::UNKNOWN) } else { UseForm::Bare };
        let scope = scope_at(facts, name.start());
        facts.add(Use {
            name,
            scope,
            form,
            space: Space::all(),
            start: name.start() as u32,
            call: None,
            type_arguments: 0,
            is_annotation: false,
        });
    }
    let ending_at = |end: usize| names.binary_search_by_key(&end, |name| name.end()).ok().map(UseId::from);
    for &receiver in &captured.receivers {
        let next = tokens.within(receiver).end;
        let member = (next..).find(|&index| !SEPARATORS.contains(&tokens.text(index))).filter(|&member| member > next);
        if let Some(id) = member.and_then(|member| ending_at(tokens.span(member..member + 1).end())) {
            (facts[id].form, facts[id].start) = (UseForm::Member(TermId::UNKNOWN), receiver.start() as u32);
        }
    }
    for call in &captured.calls {
        if let Some(id) = ending_at(call.callee_end).filter(|&id| facts[id].call.is_none()) {
            let (callee, arguments) = (facts.add(Term::Use(id)), vec![TermId::UNKNOWN.into(); call.arguments]);
            facts[id].call = Some(facts.add(Term::Call(Box::new(Call { callee, arguments, end: call.end }))));
        }
    }
    for binding in &captured.bindings {
        let Some(original) = binding.original.and_then(|original| ending_at(original.end())) else { continue };
        facts[original].form = UseForm::Unparsed;
        let (value, id) = (facts.add(Term::Use(original)), facts.bindings_at(binding.name)[0]);
        facts[id].value = value;
    }
}

/// Neither a number nor the blank `_`.
fn is_name(spelled: &str) -> bool {
    let first = spelled.trim_start_matches(['@', '#']).chars().next();
    first.is_some_and(|first| is_word_character(first) && !first.is_ascii_digit()) && spelled != "_"
}
