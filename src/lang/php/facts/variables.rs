//! Variables, which an assignment declares, and the statements that decide which assignment holds.

use tree_sitter::Node;

use super::names::{documented, value_of};
use crate::model::{BindingTraits, Role, Space, TermId};
use crate::syntax::{Lowering, NodeExt, Surroundings};

/// `None` for any other node.
pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> Option<TermId> {
    if matches!(node.kind(), "while_statement" | "for_statement" | "do_statement" | "foreach_statement") {
        l.facts.loops.push(node.span());
    }
    match node.kind() {
        "variable_name" if l.text(node) == "$this" => {
            l.ignore(node);
            return Some(l.here.this);
        }
        "variable_name" => return Some(l.name(node, Space::MARKED)),
        "assignment_expression" | "reference_assignment_expression" => {
            let (left, value) = (node.field("left")?, l.value(node.field("right")));
            let value = documented(l, node, "var", l.text(left)).unwrap_or(value);
            assign(l, left, value, node.end_byte());
            return Some(value);
        }
        "global_declaration" => {
            node.parts().into_iter().for_each(|name| assign(l, name, TermId::UNKNOWN, node.end_byte()))
        }
        "static_variable_declaration" => {
            l.value(node.field("value"));
            assign(l, node.field("name")?, TermId::UNKNOWN, node.end_byte());
        }
        "if_statement" | "else_if_clause" => perhaps(l, node, |l| {
            let (condition, body) = (node.field("condition"), node.field("body"));
            l.children(node);
            l.assume(condition, true, body.map(NodeExt::span));
        }),
        "foreach_statement" => perhaps(l, node, |l| {
            for (index, part) in node.parts().into_iter().enumerate() {
                if index == 1 { assign(l, part, TermId::UNKNOWN, part.end_byte()) } else { _ = l.value(part) }
            }
        }),
        "catch_clause" => perhaps(l, node, |l| {
            let caught = node.field("type").map_or(TermId::UNKNOWN, |types| value_of(l, types));
            node.field("name").inspect(|&name| assign(l, name, caught, name.end_byte()));
            l.value(node.field("body"));
        }),
        "compound_statement"
        | "colon_block"
        | "else_clause"
        | "case_statement"
        | "default_statement"
        | "while_statement"
        | "for_statement"
        | "match_conditional_expression" => perhaps(l, node, |l| l.children(node)),
        _ => return None,
    }
    if let Some(body) =
        node.field("body").filter(|_| node.kind() == "if_statement" && node.field("alternative").is_none())
    {
        let last = body.parts().pop().filter(|_| body.kind() == "compound_statement").unwrap_or(body);
        if ["return", "throw", "continue", "break"].iter().any(|keyword| l.text(last).starts_with(keyword)) {
            l.assume(node.field("condition"), false, l.rest_of_block(node));
        }
    }
    Some(TermId::UNKNOWN)
}

/// What it assigns may not have been assigned after it.
fn perhaps(l: &mut Lowering<'_>, node: Node<'_>, work: impl FnOnce(&mut Lowering<'_>)) {
    l.at(Surroundings { block: node.span(), ..l.here }, work);
}

pub fn assign(l: &mut Lowering<'_>, target: Node<'_>, value: TermId, from: usize) {
    l.descend(target, |l, target| match target.kind() {
        "variable_name" => {
            let id = l.bind_from(target.span(), from, None, value);
            l.place(id, Space::MARKED, BindingTraits::ASSIGNED);
        }
        "list_literal" | "pair" | "by_ref" => {
            target.parts().into_iter().for_each(|part| assign(l, part, TermId::UNKNOWN, from))
        }
        _ => {
            l.value(target);
            let is_own = target.kind() == "member_access_expression"
                && target.field("object").is_some_and(|object| l.text(object) == "$this");
            if let Some((shape, name)) =
                l.here.shape.zip(target.field("name")).filter(|(_, name)| is_own && name.kind() == "name")
            {
                let id = l.bind_in(l.facts[shape].members, name.span(), Role::Field, value);
                l.place(id, Space::FIELD, BindingTraits::ASSIGNED);
            }
        }
    });
}
