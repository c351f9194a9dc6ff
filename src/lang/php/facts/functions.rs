//! Functions, methods and closures.

use tree_sitter::Node;

use super::PROPERTIES;
use super::names::{declaring_scope, documented, value_of};
use super::variables::assign;
use crate::model::{BindingTraits, Role, Space, Takes, TermId};
use crate::syntax::{Lowering, NodeExt};

pub fn named(l: &mut Lowering<'_>, node: Node<'_>) {
    let value = function(l, node);
    let (scope, space) = if node.kind() == "method_declaration" {
        (l.here.scope, Space::METHOD)
    } else {
        (declaring_scope(l), Space::VALUE)
    };
    let id = node.field("name").map(|name| l.bind_in(scope, name.span(), Role::Function, value));
    id.inspect(|&id| l.facts[id].space = space);
}

pub fn function(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    l.value(node.field("attributes"));
    let captured = node.child_of_kind("anonymous_function_use_clause").map(NodeExt::parts).unwrap_or_default();
    let captured: Vec<_> = captured.into_iter().map(|variable| (variable, l.value(variable))).collect();
    l.function(node, |l, _, term| {
        captured.into_iter().for_each(|(variable, value)| assign(l, variable, value, variable.end_byte()));
        node.field("parameters")
            .map(NodeExt::parts)
            .into_iter()
            .flatten()
            .for_each(|one| parameter(l, node, one, term));
        let stated =
            node.field("return_type").map(|stated| value_of(l, stated)).or_else(|| documented(l, node, "return", ""));
        l.result(term, Some(stated.unwrap_or_default()));
        l.value(node.field("body"));
    })
}

fn parameter(l: &mut Lowering<'_>, function: Node<'_>, node: Node<'_>, term: TermId) {
    let Some(name) = node.field("name").map(|name| name.child_of_kind("variable_name").unwrap_or(name)) else { return };
    l.value(node.field("attributes"));
    let stated =
        node.field("type").map(|stated| value_of(l, stated)).or_else(|| documented(l, function, "param", l.text(name)));
    let default = node.field("default_value").inspect(|&default| _ = l.value(default));
    let takes = match node.kind() {
        "variadic_parameter" => Takes::Rest,
        _ if default.is_some() => Takes::OneOrNone,
        _ => Takes::One,
    };
    let each = l.parameter(term, Some(stated.unwrap_or_default()), takes);
    if let Some(shape) = l.here.shape.filter(|_| node.kind() == "property_promotion_parameter") {
        let id = l.bind_in(l.facts[shape].members, name.span(), Role::Field, each);
        (l.facts[id].space, l.facts[id].stated) = (PROPERTIES, stated);
    }
    let id = l.name_parameter(name.span(), if takes == Takes::Rest { TermId::UNKNOWN } else { each });
    l.place(id, Space::MARKED, BindingTraits::ASSIGNED);
}
