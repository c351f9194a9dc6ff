//! Scopes, and the bindings in them.

use std::cmp::Reverse;

use super::captured::Captured;
use crate::model::{
    Binding, BindingTraits, FileFacts, LexicalScope, Role, ScopeId, ScopeKind, Space, Span, TermId, Word,
};

pub fn add(facts: &mut FileFacts, captured: &Captured, source: &str) {
    let mut scopes = captured.scopes.clone();
    scopes.sort_by_key(|(span, kind)| (span.start(), Reverse(span.end()), *kind == ScopeKind::Block));
    scopes.dedup_by_key(|(span, _)| *span);
    let mut open = vec![ScopeId::FILE];
    for (span, kind) in scopes {
        while open.pop_if(|outer| !facts[*outer].span.contains(span)).is_some() {}
        open.push(facts.add(LexicalScope { span, kind, parent: open.last().copied(), shape: None, globs: Vec::new() }));
    }
    for one in &captured.bindings {
        let scope = scope_at(facts, one.name.start());
        facts.add(binding(one.name, one.role, scope, one.visible_from, source));
    }
    // A function that is named in a block is that block's, unless its name says whose it is.
    let outline = facts.outline.clone();
    facts.sort();
    for one in outline.iter().filter(|one| one.is_local() && one.short_name() == one.name() && one.kind.is_callable()) {
        let is_own_name = one.name_span.of(source) == one.name() && outline.named_at(one.name_span.start()).is_some();
        if is_own_name && facts.bindings_at(one.name_span).is_empty() && !captured.labels.contains(&one.name_span) {
            let scope = scope_at(facts, one.span.start().saturating_sub(1));
            facts.add(binding(one.name_span, Role::Function, scope, one.span.start(), source));
        }
    }
}

fn binding(name: Span, role: Role, scope: ScopeId, visible_from: usize, source: &str) -> Binding {
    Binding {
        name,
        word: Word::of(name.of(source)),
        role,
        space: Space::all(),
        traits: BindingTraits::empty(),
        scope,
        type_parameters: 0,
        visible_from: visible_from as u32,
        block: Span::default(),
        stated: None,
        value: TermId::UNKNOWN,
    }
}

/// These scopes are in order of position.
pub fn scope_at(facts: &FileFacts, offset: usize) -> ScopeId {
    let last_started = facts.scopes.partition_point(|scope| scope.span.start() <= offset) - 1;
    facts.scopes_around(last_started.into()).find(|&scope| facts[scope].span.holds(offset)).unwrap_or_default()
}
