//! Functions, methods and signatures.

use tree_sitter::Node;

use super::assignments::instances_of;
use super::patterns::{Declaring, bind_pattern};
use super::types::{type_parameters, value_of};
use super::{comments, is_untyped};
use crate::lang::resolution::ELEMENT;
use crate::model::{BindingId, Role, ScopeId, ScopeKind, Takes, Term, TermId, Word};
use crate::syntax::{Lowering, NodeExt, Surroundings};

pub fn declaration(l: &mut Lowering<'_>, node: Node<'_>) {
    let Some(name) = node.field("name") else { return l.children(node) };
    let value = plain(l, node, Some(name));
    bind_overload(l, l.here.scope, name, node, value);
}

/// What stands behind signatures is not called by its own.
pub fn bind_overload(l: &mut Lowering<'_>, scope: ScopeId, name: Node<'_>, node: Node<'_>, value: TermId) -> BindingId {
    let (word, start) = (Word::of(l.text(name)), node.start_byte());
    let earlier =
        l.facts.bindings.iter().rfind(|one| one.scope == scope && one.name.start() < start && one.role != Role::Field);
    let follows_signature = !is_untyped(l) && earlier.is_some_and(|one| one.word == word && one.role == Role::Function);
    l.bind_in(
        scope,
        name.span(),
        Role::Function,
        if follows_signature && node.field("body").is_some() { TermId::NOTHING } else { value },
    )
}

/// A function with a `this` of its own. One whose name is a type's may be a constructor.
pub fn plain(l: &mut Lowering<'_>, node: Node<'_>, name: Option<Node<'_>>) -> TermId {
    let constructed = name
        .filter(|&name| is_untyped(l) && l.text(name).starts_with(char::is_uppercase))
        .map(|name| instances_of(l, name));
    let this = constructed.map_or(TermId::UNKNOWN, |shape| l.term(Term::This(shape)));
    let value = l.at(Surroundings { this, shape: constructed, ..l.here }, |l| function(l, node));
    if let Term::Function(id) = l.facts[value] {
        l.facts[id].constructs = constructed;
    }
    value
}

/// A function expression's name is seen only inside it.
pub fn expression(l: &mut Lowering<'_>, node: Node<'_>, make: impl FnOnce(&mut Lowering<'_>) -> TermId) -> TermId {
    let Some(name) = node.field("name") else { return make(l) };
    let scope = l.open_scope(ScopeKind::Block, node.span());
    let value = l.within(scope, make);
    l.bind_in(scope, name.span(), Role::Function, value);
    value
}

pub fn function(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    l.function(node, |l, id, term| {
        l.facts[id].type_parameters = type_parameters(l, node);
        if l.here.this == TermId::UNKNOWN && node.kind() == "function_expression" {
            let wanted = l.term(Term::Expected(term));
            l.here.this = l.term(Term::Receiver(wanted));
        }
        let list = node.field("parameters").map(NodeExt::parts).unwrap_or_default();
        list.into_iter().chain(node.field("parameter")).for_each(|one| parameter(l, one, node, term));
        let stated = node.field("return_type").or(node.field("type"));
        let predicate = stated.and_then(|stated| {
            Some(stated).filter(|one| one.kind() == "type_predicate").or(stated.child_of_kind("type_predicate"))
        });
        l.facts[id].guard = predicate.map(|predicate| {
            l.value(predicate.field("name"));
            value_of(l, predicate.field("type"))
        });
        let result =
            stated.map(|stated| if predicate.is_some() { l.standard("Number", &[]) } else { value_of(l, stated) });
        let stated = result.or_else(|| comments::result_type(l, node));
        let result = l.result(term, stated);
        if stated.is_none() && node.child_of_kind("*").is_some() {
            l.facts[id].result = TermId::UNKNOWN;
        } else if stated.is_none() && node.child_of_kind("async").is_some() {
            l.facts[id].result = l.term(Term::Awaited(result));
            l.wrap_result("Promise");
        }
        match node.field("body") {
            Some(body) if body.kind() == "statement_block" => l.children(body),
            body => {
                let value = l.value(body);
                l.returns(value);
            }
        }
    })
}

fn parameter(l: &mut Lowering<'_>, node: Node<'_>, owner: Node<'_>, function: TermId) {
    node.fields("decorator").into_iter().for_each(|decorator| _ = l.value(decorator));
    let target = node.field("pattern").or(node.field("left")).unwrap_or(node);
    let stated = node.field("type").map(|stated| value_of(l, stated));
    let stated = stated.or_else(|| comments::parameter_type(l, owner, l.text(target)));
    if target.kind() == "this" {
        l.here.this = stated.unwrap_or_default();
        l.here.function.inspect(|&id| l.facts[id].receiver = stated);
        return;
    }
    let default = node.field("value").or(node.field("right")).map(|default| l.value(default));
    let value = if target.kind() == "rest_pattern" {
        let each = stated.map(|all| l.implied_member(all, ELEMENT));
        l.parameter(function, each, Takes::Rest);
        stated.unwrap_or_else(|| l.standard("Array", &[TermId::UNKNOWN]))
    } else {
        let is_optional = default.is_some() || node.kind() == "optional_parameter" || is_untyped(l);
        let passed = l.parameter(function, stated, if is_optional { Takes::OneOrNone } else { Takes::One });
        stated.zip(default).inspect(|&(stated, default)| l.expect(default, |_| stated));
        match default.filter(|_| stated.is_none()) {
            Some(default) if is_untyped(l) => l.either(vec![passed, default]),
            Some(default) => l.both(vec![passed, default]),
            None => passed,
        }
    };
    let first = l.facts.bindings.len();
    bind_pattern(l, target, value, Declaring { scope: l.here.scope, role: Role::Parameter });
    l.facts.bindings[first..]
        .iter_mut()
        .filter(|_| target.kind() == "identifier")
        .for_each(|binding| binding.stated = stated);
    let is_property = ["accessibility_modifier", "readonly", "override_modifier"]
        .iter()
        .any(|kind| node.child_of_kind(kind).is_some());
    if let Some(shape) = l.here.shape.filter(|_| is_property) {
        l.bind_in(l.facts[shape].members, target.span(), Role::Field, value);
    }
}
