//! Types, and the attributes on any declaration.

use tree_sitter::Node;

use super::expressions::call;
use super::has_modifier;
use super::members::{parameters, signature};
use super::types::{named, type_parameters, value_of};
use crate::model::{BindingTraits, CONSTRUCTOR, Role, ScopeId, ScopeKind, ShapeId, ShapeTraits, Space, Span, Term};
use crate::syntax::{Lowering, NodeExt, Surroundings};

pub fn named_type(l: &mut Lowering<'_>, node: Node<'_>) {
    attributes(l, node);
    // The table of the standard library is searched by its file's scope.
    let outer =
        if l.facts[l.here.scope].kind == ScopeKind::Namespace("".into()) { ScopeId::FILE } else { l.here.scope };
    l.in_scope(ScopeKind::Block, node.span(), |l| {
        let own = type_parameters(l, node);
        let shape = l.shape(node.span(), ScopeKind::Members, ShapeTraits::empty());
        if !own.is_empty() {
            l.give_type_parameters(shape, &own);
        }
        if let Some(id) = l.name_shape(outer, node.field("name"), shape) {
            let binding = &mut l.facts[id];
            (binding.space, binding.traits, binding.type_parameters) =
                (Space::TYPE, BindingTraits::OVERLOAD, own.len() as u8);
        }
        let is_partial = has_modifier(l, node, &["partial"]);
        l.facts[shape].traits.set(ShapeTraits::MERGES, is_partial);
        l.facts[shape].traits.set(ShapeTraits::INTERFACE, node.kind() == "interface_declaration");
        let list = node.child_of_kind("base_list");
        l.facts[shape].header = list.map(NodeExt::span).unwrap_or_default();
        let bases =
            list.map(NodeExt::parts).unwrap_or_default().into_iter().filter(|base| base.kind() != "argument_list");
        let bases = bases
            .map(|base| value_of(l, base.field("type").filter(|_| base.kind().starts_with("primary")).unwrap_or(base)));
        l.facts[shape].bases = bases.collect();
        let here = Surroundings {
            scope: l.facts[shape].members,
            shape: Some(shape),
            this: l.term(Term::This(shape)),
            function: None,
            ..l.here
        };
        match node.kind() {
            "delegate_declaration" => {
                let function = l.function(node, |l, _, term| signature(l, node, term));
                l.facts[shape].bases = vec![function];
                l.bind_as(here.scope, "Invoke", Span::at(node.end_byte()), Role::Function, function);
            }
            "enum_declaration" => l.at(here, |l| variants(l, node, shape)),
            _ => l.at(here, |l| {
                node.child_of_kind("parameter_list").inspect(|&own| primary_constructor(l, node, own, list));
                node.field("body").inspect(|&body| l.children(body));
            }),
        }
    });
}

fn variants(l: &mut Lowering<'_>, node: Node<'_>, shape: ShapeId) {
    l.facts[shape].bases = vec![l.standard("Enum", &[])];
    let value = l.term(Term::Object(shape));
    for variant in node.field("body").map(NodeExt::parts).unwrap_or_default() {
        attributes(l, variant);
        l.value(variant.field("value"));
        let id = variant.field("name").map(|name| l.bind(name.span(), Role::Variable, value));
        id.inspect(|&id| l.facts[id].traits = BindingTraits::STATIC);
    }
}

/// Its parameters are seen in the whole type, and a record's are its properties.
fn primary_constructor(l: &mut Lowering<'_>, node: Node<'_>, list: Node<'_>, bases: Option<Node<'_>>) {
    let (members, first) = (l.here.scope, l.facts.bindings.len());
    let around = l.facts[members].parent.unwrap_or_default();
    let constructor = l.function(list, |l, _, term| {
        parameters(l, list, term);
        let arguments = bases.and_then(|bases| {
            bases.child_of_kind("argument_list").or(bases.named_child(0)?.child_of_kind("argument_list"))
        });
        if let Some((arguments, &base)) = arguments.zip(l.here.shape.and_then(|shape| l.facts[shape].bases.first())) {
            let callee = if let Term::Instance(named) = l.facts[base] { named } else { base };
            call(l, callee, Some(arguments), arguments);
        }
    });
    let is_record = node.kind() == "record_declaration";
    for binding in
        l.facts.bindings[first..].iter_mut().filter(|one| one.role == Role::Parameter && list.span().contains(one.name))
    {
        (binding.scope, binding.role) = if is_record { (members, Role::Field) } else { (around, Role::Parameter) };
    }
    if let Term::Function(id) = l.facts[constructor]
        && is_record
    {
        // A pattern takes it apart by position.
        for (index, parameter) in l.facts[id].parameters.clone().into_iter().enumerate() {
            l.bind_as(members, &index.to_string(), Span::at(list.start_byte()), Role::Field, parameter.stated);
        }
    }
    let id = l.bind_as(members, CONSTRUCTOR, Span::at(list.start_byte()), Role::Constructor, constructor);
    l.facts[id].traits = BindingTraits::OVERLOAD;
}

pub fn attributes(l: &mut Lowering<'_>, declaration: Node<'_>) {
    declaration.parts_of_kind("attribute_list").into_iter().for_each(|list| l.children(list));
}

pub fn attribute(l: &mut Lowering<'_>, node: Node<'_>) {
    let class = named(l, node.field("name"));
    if let Term::Use(id) = l.facts[class] {
        l.facts[id].is_annotation = true;
    }
    call(l, class, node.child_of_kind("attribute_argument_list"), node);
}
