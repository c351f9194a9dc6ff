//! The statements and clauses that open scopes or declare variables.

use tree_sitter::Node;

use super::patterns::{designate, pattern};
use super::types::stated;
use crate::lang::resolution::ELEMENT;
use crate::model::{BindingId, Role, ScopeKind, TermId};
use crate::syntax::{Lowering, NodeExt, Surroundings};

/// `None` for any other node.
pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> Option<TermId> {
    match node.kind() {
        "block" | "for_statement" | "while_statement" | "using_statement" | "fixed_statement" | "catch_clause"
        | "query_expression" => _ = l.block(node),
        "variable_declaration" => _ = variables(l, node, Role::Variable),
        "catch_declaration" | "declaration_expression" => {
            let value = stated(l, node.field("type")).unwrap_or_else(|| l.term(crate::model::Term::Contextual));
            designate(l, node, value);
            return Some(value);
        }
        "foreach_statement" => l.in_scope(ScopeKind::Block, node.span(), |l| {
            let element = element_of(l, node.field("right"), node.field("type"));
            match node.field("left") {
                Some(name) if name.kind() == "identifier" => _ = l.bind(name.span(), Role::Variable, element),
                Some(names) => designate(l, names, element),
                None => {}
            }
            l.value(node.field("body"));
        }),
        "from_clause" | "join_clause" | "let_clause" => {
            let (name, stated) = (node.field("name"), node.field("type"));
            let mut rest = node.parts().into_iter().filter(|part| Some(*part) != name && Some(*part) != stated);
            let value =
                if node.kind() == "let_clause" { l.value(rest.next()) } else { element_of(l, rest.next(), stated) };
            name.inspect(|name| _ = l.bind(name.span(), Role::Variable, value));
            rest.for_each(|part| _ = l.value(part));
        }
        "join_into_clause" => designate(l, node, TermId::UNKNOWN),
        "return_statement" => {
            let value = l.last_value(node);
            l.returns(value);
        }
        "switch_statement" | "switch_expression" => {
            let mut parts = node.parts().into_iter();
            let subject = l.value(parts.next());
            let arms = node.field("body").map_or_else(|| parts.collect(), NodeExt::parts);
            let values = l
                .at(Surroundings { subject, ..l.here }, |l| arms.into_iter().map(|arm| l.descend(arm, case)).collect());
            return Some(l.either(values));
        }
        "labeled_statement" => {
            node.named_child(0).inspect(|&label| _ = l.ignore(label));
            l.value(node.named_child(1));
        }
        "goto_statement" if node.child_of_kind("case").is_none() => _ = l.ignore(node),
        _ => return None,
    }
    Some(TermId::UNKNOWN)
}

fn case(l: &mut Lowering<'_>, arm: Node<'_>) -> TermId {
    let (outer, own) = (l.here.scope, l.open_scope(ScopeKind::Block, arm.span()));
    let value = |part: Node<'_>| {
        let first = l.facts.bindings.len();
        let value = l.within(own, |l| {
            if part.kind().ends_with("pattern") { pattern(l, part, l.here.subject) } else { l.value(part) }
        });
        // What one section declares in a statement, the later ones see too.
        let declared = l.facts.bindings[first..]
            .iter_mut()
            .filter(|one| one.scope == own && part.kind() == "local_declaration_statement");
        declared.for_each(|binding| (binding.scope, binding.visible_from) = (outer, binding.name.start() as u32));
        value
    };
    arm.parts().into_iter().map(value).last().unwrap_or_default()
}

fn element_of(l: &mut Lowering<'_>, source: Option<Node<'_>>, stated_type: Option<Node<'_>>) -> TermId {
    let source = l.value(source);
    stated(l, stated_type).unwrap_or_else(|| {
        let enumerator = l.implied_calls(source, &["GetEnumerator"]);
        let options = vec![l.implied_member(enumerator, "Current"), l.implied_member(source, ELEMENT)];
        l.both(options)
    })
}

pub fn variables(l: &mut Lowering<'_>, declaration: Node<'_>, role: Role) -> Vec<BindingId> {
    let stated = stated(l, declaration.field("type"));
    let declare = |declarator: Node<'_>| {
        let name = declarator.field("name");
        let value = l.value(declarator.parts().pop().filter(|last| Some(*last) != name));
        l.descend(declarator.child_of_kind("tuple_pattern"), |l, names| designate(l, names, value));
        let id = l.bind(name?.span(), role, value);
        l.state(id, stated);
        Some(id)
    };
    declaration.parts_of_kind("variable_declarator").into_iter().filter_map(declare).collect()
}
