//! Classes, and their properties and constants.

use tree_sitter::Node;

use super::PROPERTIES;
use super::expressions::call;
use super::names::{declaring_scope, documented, value_of};
use crate::model::{BindingTraits, Role, ScopeKind, ShapeTraits, Space, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

pub fn class(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    l.value(node.field("attributes"));
    let traits = if node.kind() == "interface_declaration" { ShapeTraits::INTERFACE } else { ShapeTraits::empty() };
    let shape = l.shape(node.span(), ScopeKind::Class, traits);
    // A trait is named in the body.
    l.facts[shape].header = node.span();
    l.name_shape(declaring_scope(l), node.field("name"), shape).inspect(|&id| l.facts[id].space = Space::TYPE);
    let listed = |kind: &str| {
        node.child_of_kind(kind).map(NodeExt::parts).into_iter().flatten().map(|one| value_of(l, one)).collect()
    };
    [l.facts[shape].bases, l.facts[shape].interfaces] = ["base_clause", "class_interface_clause"].map(listed);
    let own = l.term(Term::Shape(shape));
    let made = call(l, own, node.child_of_kind("arguments"), node);
    l.in_shape(shape, |l| node.field("body").inspect(|&body| l.children(body)));
    made
}

pub fn traits(l: &mut Lowering<'_>, node: Node<'_>) {
    // The trait in `A::b insteadof C` comes before the others.
    let rules =
        node.child_of_kind("use_list").map(|list| list.parts_of_kind("use_instead_of_clause")).unwrap_or_default();
    let preferred = rules.into_iter().filter_map(|rule| rule.named_child(0)?.named_child(0));
    for name in node.parts().into_iter().filter(|part| part.kind() != "use_list").chain(preferred) {
        let value = value_of(l, name);
        l.here.shape.inspect(|&shape| l.facts[shape].bases.insert(0, value));
    }
}

pub fn properties(l: &mut Lowering<'_>, node: Node<'_>) {
    l.value(node.field("attributes"));
    let stated = node.field("type").map(|stated| value_of(l, stated)).or_else(|| documented(l, node, "var", ""));
    // What only its class can assign to holds what the class gives it.
    let is_own = node.child_of_kind("visibility_modifier").is_some_and(|access| l.text(access) == "private")
        && node.child_of_kind("static_modifier").is_none();
    for element in node.parts_of_kind("property_element") {
        l.value(element.field("default_value"));
        let Some(name) = element.field("name") else { continue };
        let id = l.bind(name.span(), Role::Field, if is_own { TermId::NOTHING } else { TermId::UNKNOWN });
        (l.facts[id].space, l.facts[id].stated) = (PROPERTIES, stated);
    }
    l.value(node.child_of_kind("property_hook_list"));
}

pub fn constants(l: &mut Lowering<'_>, node: Node<'_>) {
    l.value(node.field("attributes"));
    node.field("type").inspect(|&stated| _ = value_of(l, stated));
    let is_case = node.kind() == "enum_case";
    let (scope, own) = match l.here.shape {
        Some(shape) => (l.here.scope, l.term(Term::Object(shape))),
        None => (declaring_scope(l), TermId::UNKNOWN),
    };
    for element in if is_case { vec![node] } else { node.parts_of_kind("const_element") } {
        let Some(name) = element.child_of_kind("name") else { continue };
        let value = l.value(element.parts().pop().filter(|last| *last != name));
        let id = l.bind_in(scope, name.span(), Role::Variable, if is_case { own } else { value });
        l.place(id, Space::VALUE, BindingTraits::STATIC);
    }
}
