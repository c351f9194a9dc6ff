//! Patterns, and the variables that they declare.

use tree_sitter::Node;

use super::types::{stated, value_of};
use crate::lang::resolution::ELEMENT;
use crate::model::{Role, TermId};
use crate::syntax::{Lowering, NodeExt};

/// Binds the name that `node` ends with, or the names that it takes `value` apart into.
pub fn designate(l: &mut Lowering<'_>, node: Node<'_>, value: TermId) {
    if matches!(node.kind(), "parenthesized_variable_designation" | "tuple_pattern" | "tuple_expression") {
        for (index, part) in node.parts().into_iter().enumerate() {
            let element = l.position(value, index);
            l.descend(part, |l, part| match part.kind() {
                "identifier" if node.kind() != "tuple_expression" => _ = l.bind(part.span(), Role::Variable, element),
                "argument" => match part.child_of_kind("declaration_expression") {
                    Some(declared) => {
                        let element = stated(l, declared.field("type")).unwrap_or(element);
                        designate(l, declared, element);
                    }
                    None => l.children(part),
                },
                _ => designate(l, part, element),
            });
        }
        return;
    }
    node.field("name").inspect(|name| _ = l.bind(name.span(), Role::Variable, value));
    l.descend(node.child_of_kind("parenthesized_variable_designation"), |l, names| designate(l, names, value));
}

pub fn pattern<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>, subject: TermId) -> TermId {
    l.descend(node, |l, node| {
        let value = node.field("type").and_then(|named| stated(l, Some(named))).unwrap_or(subject);
        designate(l, node, value);
        for part in node
            .parts()
            .into_iter()
            .filter(|part| Some(*part) != node.field("type") && Some(*part) != node.field("name"))
        {
            match part.kind() {
                "property_pattern_clause" | "positional_pattern_clause" => subpatterns(l, part, value),
                "parenthesized_variable_designation" => {}
                kind if kind.ends_with("pattern") => {
                    let inner = if node.kind() == "list_pattern" { l.implied_member(value, ELEMENT) } else { value };
                    pattern(l, part, inner);
                }
                "generic_name" | "qualified_name" => _ = value_of(l, part),
                _ => _ = l.value(part),
            }
        }
        value
    })
}

fn subpatterns(l: &mut Lowering<'_>, clause: Node<'_>, whole: TermId) {
    for (index, subpattern) in clause.parts().into_iter().enumerate() {
        let mut parts = subpattern.parts();
        let inner = parts.pop();
        let mut steps: Vec<Node<'_>> = std::iter::successors(parts.pop(), |path| path.field("expression")).collect();
        steps.reverse();
        let start = if steps.is_empty() { l.position(whole, index) } else { whole };
        let value = steps.into_iter().fold(start, |outer, step| l.label(step.field("name").unwrap_or(step), outer));
        pattern(l, inner, value);
    }
}
