//! Scopes, and the bindings that a query captured in them.

use std::cmp::Reverse;

use super::captured::{Captured, FIELDS};
use crate::model::{
    Binding, BindingId, BindingTraits, FileFacts, LexicalScope, Role, ScopeId, ScopeKind, Space, Span, TermId, Word,
    without_backticks,
};

pub fn add(facts: &mut FileFacts, captured: &Captured, source: &str) {
    let mut scopes = captured.scopes.clone();
    scopes.sort_by_key(|(span, kind)| (span.start(), Reverse(span.end()), *kind == ScopeKind::Block));
    scopes.dedup_by_key(|(span, _)| *span);
    let (mut open, package) = (vec![ScopeId::FILE], facts.outline.package.clone());
    if captured.is_namespace {
        let outermost = (!package.is_empty()).then_some("");
        let namespaces = outermost.into_iter().chain([&*package]);
        scopes.splice(..0, namespaces.map(|path| (facts[ScopeId::FILE].span, ScopeKind::Namespace(path.into()))));
    }
    for (span, kind) in scopes {
        while open.pop_if(|outer| !facts[*outer].span.contains(span)).is_some() {}
        open.push(facts.add(LexicalScope { span, kind, parent: open.last().copied(), shape: None, globs: Vec::new() }));
    }
    let mut bindings: Vec<_> = captured.bindings.iter().collect();
    // Of the patterns that bind one name, the most particular has it.
    bindings.sort_by_key(|one| (one.name, one.role != Role::Import, Reverse(one.visible_from)));
    bindings.dedup_by_key(|one| one.name);
    for one in bindings {
        let name = steps_of(one.name, source).pop().unwrap_or(one.name);
        let id = bind(facts, captured, name, one.role, scope_at(facts, one.name.start()), source);
        facts[id].visible_from = one.visible_from as u32;
    }
}

pub fn bind(
    facts: &mut FileFacts,
    captured: &Captured,
    name: Span,
    role: Role,
    scope: ScopeId,
    source: &str,
) -> BindingId {
    let is_in_object = facts[scope].kind == ScopeKind::Class;
    facts.add(Binding {
        name: without_backticks(name, source),
        word: Word::of(without_backticks(name, source).of(source)),
        role,
        space: captured.spaces.get(&name).copied().unwrap_or(if is_in_object { FIELDS } else { Space::all() }),
        traits: BindingTraits::empty(),
        scope,
        type_parameters: 0,
        visible_from: 0,
        block: Span::default(),
        stated: None,
        value: TermId::UNKNOWN,
    })
}

/// One that no code stands in.
pub fn detached(facts: &mut FileFacts, kind: ScopeKind, at: usize) -> ScopeId {
    facts.add(LexicalScope { span: Span::at(at), kind, parent: None, shape: None, globs: Vec::new() })
}

/// Those that code stands in are in order of position, and come first.
pub fn scope_at(facts: &FileFacts, offset: usize) -> ScopeId {
    let has_started = |scope: &LexicalScope| scope.parent.is_some() && scope.span.start() <= offset;
    let last_started = facts.scopes[1..].partition_point(has_started);
    facts.scopes_around(last_started.into()).find(|&scope| facts[scope].span.holds(offset)).unwrap_or_default()
}

/// The scope that `span` stands in, and not one that it opens.
pub fn scope_around(facts: &FileFacts, span: Span) -> ScopeId {
    let is_outside =
        |&scope: &ScopeId| !span.contains(facts[scope].span) || matches!(facts[scope].kind, ScopeKind::Namespace(_));
    facts.scopes_around(scope_at(facts, span.start())).find(is_outside).unwrap_or_default()
}

/// What the scopes of this file alone make of a name.
pub fn lexical_binding(facts: &FileFacts, name: Span, source: &str) -> Option<BindingId> {
    let is_visible = |id: &&BindingId| facts[**id].visible_from as usize <= name.start() && facts[**id].space != FIELDS;
    let latest =
        |scope: ScopeId| facts.bindings_named(scope, Word::of(name.of(source))).iter().rfind(is_visible).copied();
    facts.scopes_around(scope_at(facts, name.start())).find_map(latest)
}

/// A grammar may have `A.B` as one word.
pub fn steps_of(word: Span, source: &str) -> Vec<Span> {
    if !word.of(source).starts_with(char::is_uppercase) {
        return vec![word];
    }
    let mut start = word.start();
    let step = |name: &str| {
        start += name.len() + 1;
        Span::new(start - name.len() - 1, start - 1)
    };
    word.of(source).split('.').map(step).filter(|step| !step.is_empty()).collect()
}
