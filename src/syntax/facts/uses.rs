//! Every name in code that neither declares nor binds is a use. A query only says more of it.

use super::captured::Captured;
use super::scopes::is_name;
use crate::model::{CallSite, FileFacts, Span, Use};
use crate::syntax::{TokenList, compiled};

const SEPARATORS: [&str; 7] = [".", "?.", "?", "!", "::", "->", ":"];

pub fn find(facts: &FileFacts, captured: &Captured<'_>, tokens: &TokenList<'_>) -> Vec<Use> {
    let is_use = |name: &Span| {
        is_name(name.of(tokens.source))
            && !captured.keywords.contains(name)
            && facts.binding_at(*name).is_none()
            && facts.outline.named_at(name.start()).is_none()
    };
    let mut names: Vec<Span> = tokens.words().filter(is_use).chain(captured.uses.iter().copied()).collect();
    names.extend(captured.templates.iter().flat_map(|&template| placeholders(template, tokens.source)));
    names.sort();
    names.dedup();
    let plain = |name: Span| Use { name, receiver: None, call: None, is_label: captured.labels.contains(&name) };
    let mut uses: Vec<Use> = names.into_iter().map(plain).collect();
    for &receiver in &captured.receivers {
        let next = tokens.within(receiver).end;
        let member = (next..).find(|&index| !SEPARATORS.contains(&tokens.text(index))).filter(|&member| member > next);
        let start = member.map(|member| tokens.span(member..member + 1).start());
        if let Some(Ok(index)) = start.map(|start| uses.binary_search_by_key(&start, |one| one.name.start())) {
            uses[index].receiver = Some(receiver);
        }
    }
    for (callee_end, CallSite { end, arguments }) in &captured.calls {
        let name_end = captured.applied.get(callee_end).unwrap_or(callee_end);
        if let Ok(index) = uses.binary_search_by_key(name_end, |one| one.name.end()) {
            uses[index].call = Some(Box::new(CallSite { end: *end, arguments: arguments.clone() }));
        }
    }
    uses
}

/// `a` and `b` in `"{a} {b:?} {{c}}"`.
fn placeholders(template: Span, source: &str) -> Vec<Span> {
    let placeholder = compiled(r"\{\{|\{([\p{L}_]\w*)[}:]");
    let names = placeholder.captures_iter(template.of(source)).filter_map(|captures| captures.get(1));
    names.map(|name| Span::new(template.start() + name.start(), template.start() + name.end())).collect()
}
