//! Functions, types, traits and the blocks that implement them.

use tree_sitter::Node;

use super::paths::value_of;
use super::patterns::bind_pattern;
use crate::model::{
    BindingId, BindingTraits, CONSTRUCTOR, Role, ScopeId, ScopeKind, ShapeId, ShapeTraits, Space, Span, Takes, Term,
    TermId,
};
use crate::syntax::{Lowering, NodeExt, Surroundings};

pub fn traits_of(l: &Lowering<'_>, item: Node<'_>) -> BindingTraits {
    let before = l.source.get(..item.start_byte()).unwrap_or_default().trim_end().lines().rev().map(str::trim_start);
    let mut attributes = before.take_while(|line| line.starts_with("#[") && line.trim_end().ends_with(']'));
    let mut traits = BindingTraits::empty();
    traits.set(BindingTraits::CONDITIONAL, attributes.any(|attribute| attribute.starts_with("#[cfg(")));
    traits.set(BindingTraits::PRIVATE, item.child_of_kind("visibility_modifier").is_none());
    traits
}

/// Where an item that stands here is bound.
fn item_scope(l: &Lowering<'_>) -> ScopeId {
    l.here.shape.filter(|_| l.here.function.is_none()).map_or(l.here.scope, |shape| l.facts[shape].members)
}

pub fn declare(l: &mut Lowering<'_>, item: Node<'_>, name: Node<'_>, role: Role, value: TermId) -> BindingId {
    let id = l.bind_in(item_scope(l), name.span(), role, value);
    l.facts[id].traits = traits_of(l, item);
    if role == Role::Type {
        l.facts[id].space = Space::TYPE;
    }
    id
}

fn type_parameters(l: &mut Lowering<'_>, item: Node<'_>) -> Vec<BindingId> {
    let mut all = Vec::new();
    for parameter in item.field("type_parameters").map(NodeExt::parts).unwrap_or_default() {
        let Some(name) = parameter.field("name").filter(|name| name.kind() != "lifetime") else {
            l.ignore(parameter);
            continue;
        };
        let id = l.bind_type_parameter(name.span());
        l.facts[id].space = Space::TYPE | Space::VALUE;
        l.facts[id].stated = parameter.field("bounds").or(parameter.field("type")).map(|bounds| value_of(l, bounds));
        l.facts[id].value = value_of(l, parameter.field("default_type"));
        all.push(id);
    }
    for predicate in item.child_of_kind("where_clause").map(NodeExt::parts).unwrap_or_default() {
        let (left, bounds) = (predicate.field("left"), value_of(l, predicate.field("bounds")));
        value_of(l, left);
        l.bound(left.map_or("", |left| l.text(left)), vec![bounds]);
    }
    all
}

pub fn function(l: &mut Lowering<'_>, node: Node<'_>) {
    let value = l.function(node, |l, id, term| {
        l.facts[id].type_parameters = type_parameters(l, node);
        for parameter in node.field("parameters").map(NodeExt::parts).unwrap_or_default() {
            match parameter.child_of_kind("self") {
                Some(receiver) => {
                    parameter.child_of_kind("lifetime").inspect(|&lifetime| _ = l.ignore(lifetime));
                    let value = parameter.field("type").map_or(l.here.this, |stated| value_of(l, stated));
                    l.facts[id].receiver = Some(l.here.this);
                    l.bind(receiver.span(), Role::Parameter, value);
                }
                None if parameter.kind() == "parameter" => self::parameter(l, parameter, term),
                None => _ = l.value(parameter),
            }
        }
        let result = node.field("return_type").map_or(TermId::NOTHING, |stated| value_of(l, stated));
        l.result(term, Some(result));
        if node.child_of_kind("function_modifiers").is_some_and(|modifiers| modifiers.child_of_kind("async").is_some())
        {
            l.wrap_result("Future");
        }
        let value = l.value(node.field("body"));
        l.expect(value, |_| result);
    });
    let is_for_trait =
        l.here.function.is_none() && l.here.shape.is_some_and(|shape| !l.facts[shape].interfaces.is_empty());
    let id = node.field("name").map(|name| declare(l, node, name, Role::Function, value));
    id.inspect(|&id| l.facts[id].traits.set(BindingTraits::OVERLOAD, is_for_trait));
}

pub fn parameter(l: &mut Lowering<'_>, parameter: Node<'_>, function: TermId) {
    let is_typed = parameter.kind() == "parameter";
    let stated = is_typed.then(|| value_of(l, parameter.field("type")));
    let value = l.parameter(function, stated, Takes::One);
    let pattern = if is_typed { parameter.field("pattern") } else { Some(parameter) };
    l.binding_each(|l| bind_pattern(l, pattern, value, 0), |binding| binding.role = Role::Parameter);
}

/// Runs `work` with a new shape and the item's type parameters, and binds the item's name to that shape.
fn with_shape(
    l: &mut Lowering<'_>,
    item: Node<'_>,
    work: impl FnOnce(&mut Lowering<'_>, ShapeId, Vec<BindingId>),
) -> Option<BindingId> {
    let shape = l.in_scope(ScopeKind::Block, item.span(), |l| {
        let shape = l.shape(item.span(), ScopeKind::Class, ShapeTraits::empty());
        let this = l.term(if item.kind() == "trait_item" { Term::This(shape) } else { Term::Object(shape) });
        l.here = Surroundings { shape: Some(shape), function: None, this, ..l.here };
        let parameters = type_parameters(l, item);
        l.give_type_parameters(shape, &parameters);
        l.facts[shape].header =
            Span::new(item.start_byte(), item.field("body").map_or(item.end_byte(), |body| body.start_byte()));
        work(l, shape, parameters);
        shape
    });
    let value = l.term(Term::Shape(shape));
    l.facts[shape].name = item.field("name").map(|name| declare(l, item, name, Role::Type, value));
    l.facts[shape].name
}

pub fn data_type(l: &mut Lowering<'_>, item: Node<'_>) {
    let body = item.field("body");
    let name = with_shape(l, item, |l, shape, parameters| match body {
        Some(variants) if item.kind() == "enum_item" => {
            variants.parts().into_iter().for_each(|one| variant(l, one, shape, &parameters))
        }
        Some(body) => {
            let types = fields(l, body, shape);
            let constructor = constructor(l, body, &types);
            l.bind_as(l.facts[shape].members, CONSTRUCTOR, Span::at(body.start_byte()), Role::Constructor, constructor);
        }
        None => {}
    });
    // A unit or tuple struct is a value too.
    if let Some(name) = name.filter(|_| body.is_none_or(|body| body.kind() == "ordered_field_declaration_list")) {
        l.facts[name].space |= Space::VALUE;
    }
}

/// Returns the types of those that have no name.
fn fields(l: &mut Lowering<'_>, list: Node<'_>, shape: ShapeId) -> Vec<TermId> {
    let (scope, mut unnamed) = (l.facts[shape].members, Vec::new());
    for part in list.parts() {
        let id = match (part.kind(), part.field("name")) {
            ("field_declaration", Some(name)) => {
                let value = value_of(l, part.field("type"));
                l.bind_in(scope, name.span(), Role::Field, value)
            }
            ("attribute_item" | "visibility_modifier", _) => {
                l.value(part);
                continue;
            }
            _ => {
                unnamed.push(value_of(l, part));
                l.bind_as(
                    scope,
                    &(unnamed.len() - 1).to_string(),
                    Span::at(part.start_byte()),
                    Role::Field,
                    unnamed[unnamed.len() - 1],
                )
            }
        };
        l.facts[id].space = Space::FIELD;
    }
    unnamed
}

fn constructor(l: &mut Lowering<'_>, list: Node<'_>, types: &[TermId]) -> TermId {
    l.function(list, |l, id, term| {
        types.iter().for_each(|&stated| _ = l.parameter(term, Some(stated), Takes::One));
        l.facts[id].result = l.here.this;
    })
}

fn variant(l: &mut Lowering<'_>, node: Node<'_>, owner: ShapeId, parameters: &[BindingId]) {
    let (Some(name), scope) = (node.field("name"), l.facts[owner].members) else {
        l.value(node);
        return;
    };
    l.value(node.field("value"));
    let Some(body) = node.field("body") else {
        let id = l.bind_in(scope, name.span(), Role::Variable, l.here.this);
        return l.facts[id].space |= Space::TYPE;
    };
    let shape = l.shape(node.span(), ScopeKind::Class, ShapeTraits::empty());
    l.give_type_parameters(shape, parameters);
    l.facts[shape].bases = vec![l.here.this];
    let types = fields(l, body, shape);
    if body.kind() == "field_declaration_list" {
        l.name_shape(scope, Some(name), shape);
        return;
    }
    let value = constructor(l, body, &types);
    let id = l.bind_in(scope, name.span(), Role::Function, value);
    l.facts[id].space |= Space::TYPE;
}

pub fn interface(l: &mut Lowering<'_>, item: Node<'_>) {
    with_shape(l, item, |l, shape, _| {
        l.facts[shape].traits = ShapeTraits::INTERFACE;
        l.facts[shape].bases = Vec::from_iter(item.field("bounds").map(|bounds| value_of(l, bounds)));
        item.field("body").inspect(|&body| l.children(body));
    });
}

pub fn implementation(l: &mut Lowering<'_>, item: Node<'_>) {
    with_shape(l, item, |l, shape, _| {
        l.here.this = value_of(l, item.field("type"));
        l.facts[shape].extends = Some(l.here.this);
        l.facts[shape].interfaces = Vec::from_iter(item.field("trait").map(|named| value_of(l, named)));
        item.field("body").inspect(|&body| l.children(body));
    });
}

pub fn alias(l: &mut Lowering<'_>, item: Node<'_>) {
    let value = l.in_scope(ScopeKind::Block, item.span(), |l| {
        let (parameters, aliased) = (type_parameters(l, item), value_of(l, item.field("type")));
        let named = l.type_of(aliased);
        if parameters.is_empty() { named } else { l.term(Term::Generic(parameters.into(), named)) }
    });
    item.field("name").inspect(|&name| _ = declare(l, item, name, Role::Type, value));
}

/// It counts as one more type parameter of its trait.
pub fn associated_type(l: &mut Lowering<'_>, item: Node<'_>) {
    let Some((name, shape)) = item.field("name").zip(l.here.shape) else { return };
    let id = declare(l, item, name, Role::TypeParameter, TermId::UNKNOWN);
    l.facts[id].stated = item.field("bounds").map(|bounds| value_of(l, bounds));
    let parameter = l.term(Term::Binding(id));
    l.facts[shape].type_parameters.push(parameter);
}

pub fn constant(l: &mut Lowering<'_>, item: Node<'_>) {
    let stated = value_of(l, item.field("type"));
    let value = l.at(Surroundings { shape: None, ..l.here }, |l| l.value(item.field("value")));
    l.expect(value, |_| stated);
    item.field("name").inspect(|&name| _ = declare(l, item, name, Role::Variable, stated));
}
