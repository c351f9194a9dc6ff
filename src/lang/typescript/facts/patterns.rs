//! Destructuring.

use tree_sitter::Node;

use crate::model::{Role, ScopeId, Space, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

#[derive(Clone, Copy)]
pub struct Declaring {
    pub scope: ScopeId,
    pub role: Role,
}

pub fn bind_pattern<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>, value: TermId, declaring: Declaring) {
    l.descend(node, |l, node| match node.kind() {
        "identifier" => {
            // What the outline lists is a symbol of its own, whatever it was imported from.
            let is_listed = declaring.role == Role::Import && l.facts.outline.named_at(node.start_byte()).is_some();
            l.bind_in(declaring.scope, node.span(), if is_listed { Role::Variable } else { declaring.role }, value);
        }
        "shorthand_property_identifier_pattern" => {
            let member = l.member(node, value, Some(node), Space::VALUE | Space::FIELD);
            l.bind_in(declaring.scope, node.span(), declaring.role, member);
        }
        "pair_pattern" => {
            let member = match node.field("key") {
                Some(key) if l.text(key) == "default" && declaring.role == Role::Import => l.term(Term::Default(value)),
                Some(key) if key.kind() == "property_identifier" => {
                    l.member(key, value, Some(key), Space::VALUE | Space::FIELD)
                }
                key => l.descend(key, Lowering::opaque),
            };
            bind_pattern(l, node.field("value"), member, declaring);
        }
        "assignment_pattern" | "object_assignment_pattern" => {
            l.value(node.field("right"));
            bind_pattern(l, node.field("left"), value, declaring);
        }
        "object_pattern" | "rest_pattern" => {
            node.parts().into_iter().for_each(|part| bind_pattern(l, part, value, declaring))
        }
        "array_pattern" => {
            let mut index = 0;
            for child in node.children(&mut node.walk()) {
                index += usize::from(child.kind() == ",");
                if child.is_named() && !child.is_extra() {
                    let element = if child.kind() == "rest_pattern" { value } else { l.position(value, index) };
                    bind_pattern(l, child, element, declaring);
                }
            }
        }
        _ => _ = l.value(node),
    });
}
