//! Classes, interfaces and enumerations, and the members of any type.

use tree_sitter::Node;

use super::comments;
use super::functions::{bind_overload, function};
use super::types::{applied, type_parameters, value_of};
use crate::lang::resolution::{AT, CALL};
use crate::model::{BindingId, BindingTraits, Role, ScopeKind, ShapeId, ShapeTraits, Space, Span, Term, TermId};
use crate::syntax::{Lowering, NodeExt, Surroundings};

/// Runs `work` inside a new type that `node` declares.
fn declare(
    l: &mut Lowering<'_>,
    node: Node<'_>,
    traits: ShapeTraits,
    work: impl FnOnce(&mut Lowering<'_>, ShapeId),
) -> ShapeId {
    let outer = l.here.scope;
    l.in_scope(ScopeKind::Block, node.span(), |l| {
        let parameters = type_parameters(l, node);
        let shape = l.shape(node.span(), ScopeKind::Class, traits | ShapeTraits::MERGES);
        if !parameters.is_empty() {
            l.give_type_parameters(shape, &parameters);
        }
        l.facts[shape].header = Span::new(node.start_byte(), node.field("body").map_or(0, |body| body.start_byte()));
        l.name_shape(if node.kind() == "class" { l.here.scope } else { outer }, node.field("name"), shape);
        l.here = Surroundings { shape: Some(shape), this: l.term(Term::This(shape)), ..l.here };
        work(l, shape);
        shape
    })
}

pub fn class(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    node.fields("decorator").into_iter().for_each(|decorator| _ = l.value(decorator));
    let shape = declare(l, node, ShapeTraits::empty(), |l, shape| {
        for clause in node.child_of_kind("class_heritage").map(NodeExt::parts).unwrap_or_default() {
            if clause.kind() == "implements_clause" {
                l.facts[shape].interfaces = clause.parts().into_iter().map(|named| value_of(l, named)).collect();
                continue;
            }
            let named = l.value(clause.field("value").filter(|_| clause.kind() == "extends_clause").unwrap_or(clause));
            let named = applied(l, named, clause);
            l.facts[shape].bases = vec![l.instance(named)];
        }
        members(l, node.field("body"), shape);
    });
    l.term(Term::Shape(shape))
}

pub fn interface(l: &mut Lowering<'_>, node: Node<'_>) {
    let shape = declare(l, node, ShapeTraits::STRUCTURAL | ShapeTraits::INTERFACE, |l, shape| {
        let bases = node.child_of_kind("extends_type_clause").map(NodeExt::parts).unwrap_or_default();
        l.facts[shape].bases = bases.into_iter().map(|named| value_of(l, named)).collect();
        members(l, node.field("body"), shape);
    });
    l.facts[shape].name.inspect(|&name| l.facts[name].space = Space::TYPE);
}

pub fn enumeration(l: &mut Lowering<'_>, node: Node<'_>) {
    declare(l, node, ShapeTraits::empty(), |l, shape| {
        let (scope, value) = (l.facts[shape].members, l.term(Term::Object(shape)));
        l.facts[shape].bases = vec![l.standard("Number", &[])];
        for member in node.field("body").map(NodeExt::parts).unwrap_or_default() {
            l.within(scope, |l| l.value(member.field("value")));
            let id = l.bind_in(scope, key_span(member.field("name").unwrap_or(member)), Role::Variable, value);
            (l.facts[id].traits, l.facts[id].space) = (BindingTraits::STATIC, Space::all());
        }
    });
}

/// A quoted key without its quotes.
pub fn key_span(key: Node<'_>) -> Span {
    key.named_child(0).filter(|_| key.kind() == "string").unwrap_or(key).span()
}

pub fn members(l: &mut Lowering<'_>, body: Option<Node<'_>>, shape: ShapeId) {
    for node in body.map(NodeExt::parts).unwrap_or_default() {
        let is_static = node.child_of_kind("static").or(node.child_of_kind("static get")).is_some();
        let this = if is_static { l.type_of(l.here.this) } else { l.here.this };
        let id = l.at(Surroundings { this, ..l.here }, |l| l.descend(node, |l, node| member(l, node, shape)));
        if let Some(id) = id {
            l.facts[id].traits.set(BindingTraits::STATIC, is_static);
            l.facts[id].traits.set(BindingTraits::OPTIONAL, node.child_of_kind("?").is_some());
        }
    }
}

pub fn member(l: &mut Lowering<'_>, node: Node<'_>, shape: ShapeId) -> Option<BindingId> {
    let (scope, nameless) = (l.facts[shape].members, Span::at(node.start_byte()));
    let name = node.field("name").or(node.field("property"));
    node.fields("decorator")
        .into_iter()
        .chain(name.filter(|name| name.kind() == "computed_property_name"))
        .for_each(|part| _ = l.value(part));
    match node.kind() {
        "method_definition" | "method_signature" | "abstract_method_signature" => {
            let value = function(l, node);
            let accessor =
                ["get", "static get", "set"].into_iter().find(|keyword| node.child_of_kind(keyword).is_some());
            let read =
                accessor.map(|keyword| if keyword == "set" { TermId::NOTHING } else { l.call_with_any(value, 0) });
            Some(match read {
                Some(read) => l.bind_in(scope, key_span(name?), Role::Field, read),
                None => bind_overload(l, scope, name?, node, value),
            })
        }
        "public_field_definition" | "field_definition" | "property_signature" => {
            let (stated, value) = (node.field("type").map(|stated| value_of(l, stated)), l.value(node.field("value")));
            let stated = stated.or_else(|| comments::variable_type(l, node));
            let id = l.bind_in(scope, key_span(name?), Role::Field, value);
            l.state(id, stated);
            Some(id)
        }
        "call_signature" | "construct_signature" => {
            let value = function(l, node);
            Some(l.bind_as(scope, CALL, nameless, Role::Function, value))
        }
        "index_signature" => l.in_scope(ScopeKind::Block, node.span(), |l| {
            if let Some(mapped) = node.child_of_kind("mapped_type_clause") {
                mapped.field("name").inspect(|name| _ = l.bind_type_parameter(name.span()));
                ["type", "alias"].into_iter().for_each(|field| _ = value_of(l, mapped.field(field)));
                l.facts[shape].bases.push(TermId::UNKNOWN);
            }
            name.inspect(|&name| _ = l.ignore(name));
            value_of(l, node.field("index_type"));
            let value = value_of(l, node.field("type"));
            Some(l.bind_as(scope, AT, nameless, Role::Field, value))
        }),
        _ => {
            l.children(node);
            None
        }
    }
}
