//! Classes, objects and enums.

use tree_sitter::Node;

use super::expressions::call;
use super::members::{give_accessors, member_property, parameter};
use super::types::{named, type_parameters, value_of};
use crate::lang::CALL;
use crate::lang::jvm::packages::declaring_scope;
use crate::lang::kotlin::outline::{bases, class_body, class_parameters, has_modifier, is_delegate, is_property};
use crate::model::{
    BindingTraits, CONSTRUCTOR, Role, ScopeId, ScopeKind, ShapeId, ShapeTraits, Space, Span, Term, TermId, Word,
};
use crate::syntax::{Lowering, NodeExt};

pub fn class(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    l.value(node.child_of_kind("modifiers"));
    let outer = declaring_scope(l);
    l.in_scope(ScopeKind::Block, node.span(), |l| {
        let own = type_parameters(l, node);
        let traits =
            if node.child_of_kind("interface").is_some() { ShapeTraits::INTERFACE } else { ShapeTraits::empty() };
        let shape = l.shape(node.span(), ScopeKind::Members, traits);
        l.facts[shape].traits.set(ShapeTraits::CONVERTS, has_modifier(node, "external"));
        l.facts[shape].traits.set(ShapeTraits::FINAL, has_modifier(node, "final"));
        if node.kind() != "object_literal" && (!own.is_empty() || !has_modifier(node, "inner")) {
            l.give_type_parameters(shape, &own);
        }
        l.facts[shape].header =
            Span::new(node.start_byte(), class_body(node).map_or(node.end_byte(), |body| body.start_byte()));
        let value = l.term(Term::Object(shape));
        name(l, node, outer, shape, value);
        let (mut unsaid, mut delegates) = (Vec::new(), Vec::new());
        for (base, whole) in bases(node) {
            if is_delegate(base, l.source) {
                delegates.push(whole);
                continue;
            }
            let class = if base.kind() == "user_type" { named(l, base) } else { TermId::UNKNOWN };
            let base = if base.kind() == "user_type" { l.instance(class) } else { value_of(l, base) };
            // `super` means the class before any interface.
            let at = if whole.kind() == "constructor_invocation" { 0 } else { l.facts[shape].bases.len() };
            l.facts[shape].bases.insert(at, base);
            unsaid.push((class, whole));
        }
        if has_modifier(node, "enum") {
            let base = l.standard("Enum", &[value]);
            l.facts[shape].bases.push(base);
        }
        let constructing = body(l, node, shape, &unsaid);
        for whole in delegates {
            let tree = l.parse_fragment(whole.start_byte(), &format!("{}\n", l.text(whole)));
            tree.inspect(|tree| l.within(constructing, |l| l.children(tree.root_node())));
        }
        value
    })
}

fn name(l: &mut Lowering<'_>, node: Node<'_>, outer: ScopeId, shape: ShapeId, value: TermId) {
    let keyword = node.child_of_kind("companion");
    let Some(id) = l.name_shape(outer, node.field("name").or(keyword), shape) else { return };
    if node.kind() == "class_declaration" {
        l.facts[id].space = Space::TYPE;
        return;
    }
    if keyword.is_some() {
        l.import_all(outer, value);
        if node.field("name").is_none() {
            l.facts[id].word = Word::of("Companion");
        }
    }
    // Java reaches an object through this field.
    let instance = l.bind_as(l.facts[shape].members, "INSTANCE", Span::at(node.start_byte()), Role::Import, value);
    l.facts[instance].space = Space::INTERNAL;
}

/// The primary constructor's parameters are seen by its bases' arguments and by whatever initializes a member. Returns
/// their scope.
fn body(l: &mut Lowering<'_>, node: Node<'_>, shape: ShapeId, bases: &[(TermId, Node<'_>)]) -> ScopeId {
    let (list, members) = (class_parameters(node), l.facts[shape].members);
    let parameters = list.map(NodeExt::parts).unwrap_or_default();
    let mut constructing = members;
    let constructor = l.in_shape(shape, |l| {
        l.function(list.unwrap_or(node), |l, _, term| {
            constructing = l.here.scope;
            for (index, &one) in parameters.iter().enumerate() {
                let default = one.child_of_kind("=").and_then(|_| one.parts().pop());
                let Some(id) =
                    parameter(l, term, one, has_modifier(one, "vararg"), default).filter(|_| is_property(one))
                else {
                    continue;
                };
                (l.facts[id].scope, l.facts[id].role) = (members, Role::Field);
                give_accessors(l, id, one);
                if has_modifier(node, "data") {
                    let component = l.implied_function(Span::at(one.start_byte() + 1), &[], l.facts[id].value);
                    l.bind_as(
                        members,
                        &format!("component{}", index + 1),
                        Span::at(one.start_byte()),
                        Role::Function,
                        component,
                    );
                }
            }
        })
    });
    if list.is_some() {
        let id = l.bind_as(members, CONSTRUCTOR, Span::at(node.start_byte()), Role::Constructor, constructor);
        l.facts[id].traits = BindingTraits::OVERLOAD;
    }
    // An object literal's arguments do not see its members.
    l.within(if list.is_some() { constructing } else { l.here.scope }, |l| {
        for &(class, whole) in bases {
            match whole.kind() {
                "constructor_invocation" => _ = call(l, class, whole, None),
                "explicit_delegation" => _ = l.value(whole.parts().pop()),
                _ => {}
            }
        }
    });
    l.in_shape(shape, |l| {
        for member in class_body(node).map(NodeExt::parts).unwrap_or_default() {
            let first = l.facts.bindings.len();
            match member.kind() {
                "property_declaration" => member_property(l, member, constructing),
                "anonymous_initializer" => _ = l.within(constructing, |l| l.value(member)),
                _ => _ = l.value(member),
            }
            let is_required =
                member.kind() == "function_declaration" && member.child_of_kind("function_body").is_none();
            if let Some(own) =
                l.facts.bindings[first..].last().filter(|_| is_required && node.child_of_kind("fun").is_some())
            {
                l.bind_as(members, CALL, Span::at(member.start_byte()), Role::Function, own.value);
            }
        }
    });
    constructing
}

pub fn variant(l: &mut Lowering<'_>, node: Node<'_>) {
    l.value(node.child_of_kind("modifiers"));
    let own = l.here.shape.map_or(TermId::UNKNOWN, |shape| l.term(Term::Object(shape)));
    let class = l.type_of(own);
    call(l, class, node, None);
    if let Some(body) = class_body(node) {
        let shape = l.shape(body.span(), ScopeKind::Members, ShapeTraits::empty());
        l.facts[shape].bases = vec![own];
        l.in_shape(shape, |l| l.children(body));
    }
    let id = node.child_of_kind("identifier").map(|name| l.bind(name.span(), Role::Variable, own));
    id.inspect(|&id| l.facts[id].traits = BindingTraits::STATIC);
}
