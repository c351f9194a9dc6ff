//! Scopes, and the bindings in them.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::captured::Captured;
use crate::model::{Binding, FileFacts, LexicalScope, Role, ScopeKind, Span, is_word_character};
use crate::syntax::NodeExt;

pub fn add(facts: &mut FileFacts, captured: &Captured<'_>, source: &str) {
    let mut scopes = captured.scopes.clone();
    scopes.sort_by_key(|(span, kind)| (span.start(), Reverse(span.end()), *kind == ScopeKind::Block));
    scopes.dedup_by_key(|(span, _)| *span);
    let mut open = vec![0];
    for (span, kind) in scopes {
        while open.pop_if(|outer| !facts.scopes[*outer].span.contains(span)).is_some() {}
        facts.scopes.push(LexicalScope { span, kind, parent: open.last().copied() });
        open.push(facts.scopes.len() - 1);
    }
    let scope_of = |name: Span, is_hoisted: bool| {
        facts
            .scopes_around(name.start())
            .find(|&scope| !is_hoisted || facts.scopes[scope].kind != ScopeKind::Block)
            .unwrap_or_default()
    };
    let outer: FxHashSet<_> =
        captured.outer_names.iter().map(|&name| (scope_of(name, true), name.of(source))).collect();
    let mut bindings = Vec::new();
    for one in &captured.bindings {
        for name in one.pattern.map_or_else(|| vec![one.target], |pattern| names_in(pattern, captured, source)) {
            let scope = scope_of(name, one.is_hoisted);
            let visible_from = one.visible_from.unwrap_or(facts.scopes[scope].span.start());
            // The type of a pattern is not that of its parts, and `var` states none.
            let stated_type =
                one.stated_type.filter(|stated| name.end() == one.target.end() && !captured.keywords.contains(stated));
            if !outer.contains(&(scope, name.of(source))) {
                bindings.push(Binding { name, role: one.role, scope, visible_from, stated_type });
            }
        }
    }
    // Of several patterns that match one name, the one that says most has it.
    bindings.sort_by_key(|one| (one.name, one.role != Role::Parameter, one.stated_type.is_none()));
    bindings.dedup_by_key(|one| one.name);
    facts.bindings = bindings;
}

fn names_in(pattern: Node<'_>, captured: &Captured<'_>, source: &str) -> Vec<Span> {
    let (mut names, mut pending) = (Vec::new(), vec![pattern]);
    while let Some(node) = pending.pop() {
        if captured.unbound.contains(&node.id()) {
            continue;
        }
        if node.child_count() == 0 && source.get(node.byte_range()).is_some_and(is_name) {
            names.push(node.span());
        }
        pending.extend(node.parts());
    }
    names
}

/// Neither a number nor the blank `_`.
pub fn is_name(spelled: &str) -> bool {
    let first = spelled.trim_start_matches(['@', '#']).chars().next();
    first.is_some_and(|first| is_word_character(first) && !first.is_ascii_digit()) && spelled != "_"
}
