//! The statements that open scopes, declare variables or show something of a type.

use tree_sitter::Node;

use super::assignments::reassign;
use super::comments;
use super::patterns::{Declaring, bind_pattern};
use super::types::value_of;
use crate::lang::resolution::ELEMENT;
use crate::model::{Role, ScopeKind, Span, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

/// `None` for any other node.
pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> Option<TermId> {
    match node.kind() {
        "statement_block" | "for_statement" | "switch_body" => _ = l.block(node),
        "lexical_declaration" | "variable_declaration" | "using_declaration" => {
            let scope = if node.kind() == "variable_declaration" { l.hoisting_scope() } else { l.here.scope };
            node.parts()
                .into_iter()
                .for_each(|declarator| variable(l, declarator, Declaring { scope, role: Role::Variable }));
        }
        "for_in_statement" => l.in_scope(ScopeKind::Block, node.span(), |l| iterate(l, node)),
        "catch_clause" => l.in_scope(ScopeKind::Block, node.span(), |l| {
            let stated = value_of(l, node.field("type"));
            bind_pattern(l, node.field("parameter"), stated, Declaring { scope: l.here.scope, role: Role::Variable });
            l.value(node.field("body"));
        }),
        "return_statement" => {
            let value = node.parts().pop().map_or(TermId::NOTHING, |value| l.value(value));
            l.returns(value);
        }
        "if_statement" | "while_statement" => {
            l.children(node);
            let (condition, consequence) = (node.field("condition"), node.field("consequence").or(node.field("body")));
            l.assume(condition, true, consequence.map(NodeExt::span));
            let consequence = consequence.filter(|_| node.kind() == "if_statement")?;
            let end = if leaves(consequence) { l.here.block.end() } else { node.end_byte() };
            l.assume(condition, false, Some(Span::new(consequence.end_byte(), end)));
        }
        _ => return None,
    }
    Some(TermId::UNKNOWN)
}

fn leaves(statement: Node<'_>) -> bool {
    let last = if statement.kind() == "statement_block" { statement.parts().pop() } else { Some(statement) };
    last.is_some_and(|last| {
        matches!(last.kind(), "return_statement" | "throw_statement" | "continue_statement" | "break_statement")
    })
}

fn variable(l: &mut Lowering<'_>, declarator: Node<'_>, declaring: Declaring) {
    let (name, given) = (declarator.field("name"), declarator.field("value"));
    let (stated, value) = (declarator.field("type").map(|stated| value_of(l, stated)), l.value(given));
    let stated = stated.or_else(|| comments::variable_type(l, declarator));
    let is_import = stated.is_none() && is_imported(l, value);
    stated.inspect(|&stated| l.expect(value, |_| stated));
    let first = l.facts.bindings.len();
    bind_pattern(
        l,
        name,
        stated.unwrap_or(value),
        if is_import { Declaring { role: Role::Import, ..declaring } } else { declaring },
    );
    if name.is_some_and(|name| name.kind() == "identifier") && l.facts.bindings.len() > first {
        l.facts.bindings[first].stated = stated;
    }
}

/// Whether it is `require("m")`, `await import("m")`, or a member of one.
fn is_imported(l: &Lowering<'_>, value: TermId) -> bool {
    match l.facts[value] {
        Term::Module(_) => true,
        Term::Use(id) => {
            matches!(l.facts[id].form, crate::model::UseForm::Member(module) if matches!(l.facts[module], Term::Module(_)))
        }
        _ => false,
    }
}

fn iterate(l: &mut Lowering<'_>, node: Node<'_>) {
    let source = l.value(node.field("right"));
    let element = match node.field("operator").map(|operator| operator.kind()) {
        Some("of") => l.implied_member(source, ELEMENT),
        _ => l.standard("String", &[]),
    };
    let element = if node.child_of_kind("await").is_some() { l.term(Term::Awaited(element)) } else { element };
    match node.field("kind").map(|kind| kind.kind()) {
        Some("var") => {
            bind_pattern(l, node.field("left"), element, Declaring { scope: l.hoisting_scope(), role: Role::Variable })
        }
        Some(_) => {
            bind_pattern(l, node.field("left"), element, Declaring { scope: l.here.scope, role: Role::Variable })
        }
        None => l.descend(node.field("left"), |l, target| {
            l.value(target);
            reassign(l, target, element);
        }),
    }
    l.value(node.field("body"));
}
