//! The statements and patterns that open scopes or declare variables.

use tree_sitter::Node;

use super::declarations::variables;
use super::types::{stated, value_of};
use crate::lang::ELEMENT;
use crate::model::{ScopeKind, TermId};
use crate::syntax::{Lowering, NodeExt, Surroundings};

/// `None` for any other node.
pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> Option<TermId> {
    match node.kind() {
        "block" | "for_statement" | "try_with_resources_statement" | "catch_clause" | "switch_block" => {
            _ = l.block(node)
        }
        // What a pattern binds is seen where it has matched.
        "if_statement" | "while_statement"
            if node.field("condition").is_some_and(|test| !l.text(test).contains("!(")) =>
        {
            let parts = ["condition", "consequence", "body"].map(|part| node.field(part));
            l.in_scope(ScopeKind::Block, node.span(), |l| parts.into_iter().for_each(|part| _ = l.value(part)));
            l.value(node.field("alternative"));
        }
        "switch_rule" => return Some(l.block(node)),
        "local_variable_declaration" => _ = variables(l, node),
        "resource" if node.field("name").is_some() => {
            let value = l.value(node.field("value"));
            declare(l, node.field("name"), node.field("type"), value);
        }
        "catch_formal_parameter" => declare(l, node.field("name"), node.child_of_kind("catch_type"), TermId::UNKNOWN),
        "enhanced_for_statement" => {
            let all = l.value(node.field("value"));
            let element = l.implied_member(all, ELEMENT);
            l.in_scope(ScopeKind::Block, node.span(), |l| {
                declare(l, node.field("name"), node.field("type"), element);
                l.value(node.field("body"));
            });
        }
        "instanceof_expression" => {
            l.value(node.field("left"));
            l.value(node.field("pattern"));
            declare(l, node.field("name"), node.field("right"), TermId::UNKNOWN);
            return Some(l.standard("Boolean", &[]));
        }
        "type_pattern" | "record_pattern_component" => {
            declare(l, node.named_child(1), node.named_child(0), TermId::UNKNOWN)
        }
        "record_pattern" => {
            value_of(l, node.named_child(0));
            l.value(node.child_of_kind("record_pattern_body"));
        }
        "switch_expression" => {
            let subject = l.value(node.field("condition"));
            l.at(Surroundings { subject, ..l.here }, |l| l.value(node.field("body")));
        }
        "switch_label" => {
            for part in node.parts() {
                // A constant of the subject's enum needs no type before it.
                match part.kind() {
                    "identifier" => l.in_scope(ScopeKind::Receiver(l.here.subject), part.span(), |l| l.value(part)),
                    _ => l.value(part),
                };
            }
        }
        "return_statement" => {
            let value = l.last_value(node);
            l.returns(value);
        }
        "labeled_statement" => {
            node.named_child(0).inspect(|&label| _ = l.ignore(label));
            l.value(node.parts().pop());
        }
        "break_statement" | "continue_statement" => _ = l.ignore(node),
        _ => return None,
    }
    Some(TermId::UNKNOWN)
}

fn declare(l: &mut Lowering<'_>, name: Option<Node<'_>>, its_type: Option<Node<'_>>, value: TermId) {
    let stated = stated(l, its_type);
    name.inspect(|name| _ = l.bind_from(name.span(), name.start_byte(), stated, value));
}
