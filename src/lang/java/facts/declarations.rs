//! Types and their members.

use tree_sitter::Node;

use super::expressions::call;
use super::types::{in_arrays, named, stated, type_parameters, value_of};
use crate::lang::CALL;
use crate::lang::jvm::packages::declaring_scope;
use crate::lang::jvm::property_names;
use crate::model::{
    BindingId, BindingTraits, CONSTRUCTOR, Role, ScopeKind, ShapeId, ShapeTraits, Space, Span, Takes, Term, TermId,
};
use crate::syntax::{Lowering, NodeExt};

fn has_modifier(node: Node<'_>, wanted: &str) -> bool {
    node.child_of_kind("modifiers").is_some_and(|all| all.child_of_kind(wanted).is_some())
}

fn side(node: Node<'_>) -> BindingTraits {
    let is_static = has_modifier(node, "static") || node.kind() == "constant_declaration";
    if is_static { BindingTraits::STATIC } else { BindingTraits::empty() }
}

pub fn named_type(l: &mut Lowering<'_>, node: Node<'_>) {
    l.value(node.child_of_kind("modifiers"));
    let outer = declaring_scope(l);
    l.in_scope(ScopeKind::Block, node.span(), |l| {
        let (own, is_interface) = (type_parameters(l, node), node.kind() == "interface_declaration");
        let shape = l.shape(
            node.span(),
            ScopeKind::Members,
            if is_interface { ShapeTraits::INTERFACE } else { ShapeTraits::empty() },
        );
        if !own.is_empty() || has_modifier(node, "static") || node.kind() != "class_declaration" {
            l.give_type_parameters(shape, &own);
        }
        l.name_shape(outer, node.field("name"), shape).inspect(|&id| l.facts[id].space = Space::TYPE);
        let mut listed = |kind: &str| -> Vec<TermId> {
            let Some(list) = node.child_of_kind(kind) else { return Vec::new() };
            list.child_of_kind("type_list").unwrap_or(list).parts().into_iter().map(|one| value_of(l, one)).collect()
        };
        let [bases, extended, implemented, _] =
            ["superclass", "extends_interfaces", "super_interfaces", "permits"].map(&mut listed);
        (l.facts[shape].bases, l.facts[shape].interfaces) = ([bases, extended].concat(), implemented);
        l.facts[shape].header = Span::new(node.start_byte(), node.field("body").map_or(0, |body| body.start_byte()));
        if node.kind() == "enum_declaration" {
            let own = l.term(Term::Object(shape));
            l.facts[shape].bases = vec![l.standard("Enum", &[own])];
        }
        l.in_shape(shape, |l| {
            node.field("parameters").inspect(|&list| components(l, list, node.field("body")));
            node.field("body").inspect(|&body| l.children(body));
            node.field("body").filter(|_| is_interface).inspect(|&body| as_function(l, body));
        });
    });
}

/// A lambda can stand for an interface that has one method to implement.
fn as_function(l: &mut Lowering<'_>, body: Node<'_>) {
    let mut required = body.parts_of_kind("method_declaration");
    required.retain(|method| method.field("body").is_none());
    let [only] = required[..] else { return };
    let name = only.field("name").map(NodeExt::span);
    if let Some(value) =
        l.facts.bindings.iter().rfind(|one| Some(one.name) == name && one.role == Role::Function).map(|one| one.value)
    {
        l.bind_as(l.here.scope, CALL, Span::at(only.start_byte()), Role::Function, value);
    }
}

/// A record's components are its fields, its accessors and its constructor's parameters.
fn components(l: &mut Lowering<'_>, list: Node<'_>, body: Option<Node<'_>>) {
    let (members, first) = (l.here.scope, l.facts.bindings.len());
    let constructor = l.function(list, |l, _, term| parameters(l, list, term));
    let written = body.map(NodeExt::parts).unwrap_or_default();
    let count = |member: &Node<'_>| member.field("parameters").map(|own| own.parts().len());
    for id in (first..l.facts.bindings.len()).map(BindingId::from) {
        let (name, value) = (l.facts[id].name, l.facts[id].value);
        (l.facts[id].scope, l.facts[id].role) = (members, Role::Field);
        let is_accessor = |one: &Node<'_>| {
            count(one) == Some(0) && one.field("name").is_some_and(|own| l.text(own) == name.of(l.source))
        };
        if !written.iter().any(is_accessor) {
            let accessor = l.implied_function(name, &[], value);
            let id = l.bind(name, Role::Function, accessor);
            l.place(id, Space::METHOD, BindingTraits::OVERLOAD);
        }
    }
    if !written.iter().any(|one| one.kind() == "constructor_declaration" && count(one) == Some(list.parts().len())) {
        let compact = written.iter().find(|one| one.kind() == "compact_constructor_declaration");
        let name = compact.and_then(|one| one.field("name")).map_or(Span::at(list.start_byte()), NodeExt::span);
        let id = l.bind_as(members, CONSTRUCTOR, name, Role::Constructor, constructor);
        l.facts[id].traits = BindingTraits::OVERLOAD;
    }
}

/// The body of `new Base() { … }`.
pub fn anonymous(l: &mut Lowering<'_>, body: Node<'_>, base: TermId) -> ShapeId {
    let shape = l.shape(body.span(), ScopeKind::Members, ShapeTraits::empty());
    l.facts[shape].bases = vec![base];
    l.in_shape(shape, |l| l.children(body));
    shape
}

pub fn variant(l: &mut Lowering<'_>, node: Node<'_>) {
    l.value(node.child_of_kind("modifiers"));
    let own = l.here.shape.map_or(TermId::UNKNOWN, |shape| l.term(Term::Object(shape)));
    let class = l.type_of(own);
    call(l, class, node);
    node.field("body").inspect(|&body| _ = anonymous(l, body, own));
    let id = node.field("name").map(|name| l.bind(name.span(), Role::Variable, own));
    id.inspect(|&id| l.facts[id].traits = BindingTraits::STATIC);
}

pub fn method(l: &mut Lowering<'_>, node: Node<'_>) {
    l.value(node.child_of_kind("modifiers"));
    let (mut result, mut count) = (TermId::UNKNOWN, 0);
    let value = l.function(node, |l, id, term| {
        l.facts[id].type_parameters = type_parameters(l, node);
        node.field("parameters").inspect(|&list| parameters(l, list, term));
        let stated = stated(l, node.field("type")).map(|stated| in_arrays(l, stated, node));
        (result, count) = (l.result(term, Some(stated.unwrap_or(TermId::NOTHING))), l.facts[id].parameters.len());
        node.child_of_kind("throws").map(NodeExt::parts).into_iter().flatten().for_each(|one| _ = value_of(l, one));
        l.value(node.field("value"));
        node.field("body").inspect(|&body| l.children(body));
    });
    let Some(name) = node.field("name").filter(|_| node.kind() != "compact_constructor_declaration") else { return };
    if node.kind() == "constructor_declaration" {
        let id = l.bind_as(l.here.scope, CONSTRUCTOR, name.span(), Role::Constructor, value);
        l.facts[id].traits = BindingTraits::OVERLOAD;
        return;
    }
    let id = l.bind(name.span(), Role::Function, value);
    l.place(id, Space::METHOD, side(node) | BindingTraits::OVERLOAD);
    let is_setter = l.text(name).starts_with("set");
    for property in
        property_names(l.text(name)).iter().filter(|_| count == usize::from(is_setter) && side(node).is_empty())
    {
        let id = l.bind_as(l.here.scope, property, name.span(), Role::Field, result);
        l.facts[id].space = if is_setter { Space::SETTER } else { Space::GETTER };
    }
}

pub fn parameters(l: &mut Lowering<'_>, list: Node<'_>, function: TermId) {
    for node in list.parts() {
        l.value(node.child_of_kind("modifiers"));
        let (name, value) = match node.kind() {
            "identifier" => (Some(node), l.parameter(function, None, Takes::One)),
            "formal_parameter" => {
                let stated = stated(l, node.field("type")).map(|stated| in_arrays(l, stated, node));
                (node.field("name"), l.parameter(function, stated, Takes::One))
            }
            "spread_parameter" => {
                let each = value_of(l, node.parts().into_iter().find(|part| part.kind() != "modifiers"));
                l.parameter(function, Some(each), Takes::Rest);
                (
                    node.child_of_kind("variable_declarator").and_then(|one| one.field("name")),
                    l.standard("Array", &[each]),
                )
            }
            _ => continue,
        };
        name.inspect(|name| _ = l.name_parameter(name.span(), value));
    }
}

pub fn variables(l: &mut Lowering<'_>, node: Node<'_>) -> Vec<BindingId> {
    l.value(node.child_of_kind("modifiers"));
    let stated = stated(l, node.field("type"));
    let declare = |declarator: Node<'_>| {
        let (value, name) = (l.value(declarator.field("value")), declarator.field("name")?);
        let stated = stated.map(|stated| in_arrays(l, stated, declarator));
        Some(l.bind_from(name.span(), name.start_byte(), stated, value))
    };
    node.fields("declarator").into_iter().filter_map(declare).collect()
}

pub fn fields(l: &mut Lowering<'_>, node: Node<'_>) {
    for id in variables(l, node) {
        (l.facts[id].role, l.facts[id].visible_from) = (Role::Field, 0);
        l.place(id, if has_modifier(node, "private") { Space::INTERNAL } else { Space::VALUE }, side(node));
    }
}

pub fn annotation(l: &mut Lowering<'_>, node: Node<'_>) {
    let class = named(l, node.field("name"));
    for argument in node.field("arguments").map(NodeExt::parts).unwrap_or_default() {
        let key =
            argument.field("key").inspect(|&key| _ = l.member(key, class, Some(key), Space::METHOD | Space::VALUE));
        l.value(if key.is_some() { argument.field("value") } else { Some(argument) });
    }
}
