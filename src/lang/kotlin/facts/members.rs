//! Functions and properties.

use tree_sitter::Node;

use super::expressions::call;
use super::statements::declare;
use super::types::{is_type, stated, type_parameters, value_of};
use crate::lang::CALL;
use crate::lang::jvm::accessor_names;
use crate::lang::jvm::packages::{declaring_scope, is_at_top};
use crate::lang::kotlin::outline::has_modifier;
use crate::model::{BindingId, BindingTraits, CONSTRUCTOR, Role, ScopeId, ScopeKind, Space, Span, Takes, TermId};
use crate::syntax::{Lowering, NodeExt};

/// The type that stands before a function's or a property's name.
fn receiver_type(node: Node<'_>) -> Option<Node<'_>> {
    let is_before_name =
        |part: &Node<'_>| !matches!(part.kind(), "identifier" | "variable_declaration" | "function_value_parameters");
    node.parts().into_iter().take_while(is_before_name).find(is_type)
}

/// Runs `work` in a function that has the node's type parameters and its receiver.
fn with_receiver(l: &mut Lowering<'_>, node: Node<'_>, work: impl FnOnce(&mut Lowering<'_>, TermId)) -> TermId {
    l.value(node.child_of_kind("modifiers"));
    l.function(node, |l, id, term| {
        l.facts[id].type_parameters = type_parameters(l, node);
        let Some(receiver) = receiver_type(node).map(|receiver| value_of(l, receiver)) else { return work(l, term) };
        (l.facts[id].receiver, l.here.this) = (Some(receiver), receiver);
        l.in_scope(ScopeKind::Receiver(receiver), node.span(), |l| {
            l.in_scope(ScopeKind::Block, node.span(), |l| work(l, term))
        });
    })
}

pub fn function(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    with_receiver(l, node, |l, term| {
        let parts = node.child_of_kind("function_value_parameters").map(NodeExt::parts).unwrap_or_default();
        for (index, &part) in parts.iter().enumerate().filter(|(_, part)| part.kind() == "parameter") {
            let modifiers = parts[..index].last().copied().filter(|before| before.kind() == "parameter_modifiers");
            let default = parts.get(index + 1).copied().filter(|next| !next.kind().starts_with("parameter"));
            l.value(modifiers);
            parameter(l, term, part, modifiers.is_some_and(|all| l.text(all).contains("vararg")), default);
        }
        let body =
            node.child_of_kind("function_body").and_then(|body| body.parts().pop()).or(node.child_of_kind("block"));
        let is_expression = body.is_some_and(|body| body.kind() != "block");
        let result = if node.kind() == "secondary_constructor" { None } else { stated(l, node) };
        l.result(term, result.or((!is_expression).then_some(TermId::NOTHING)));
        node.child_of_kind("constructor_delegation_call").inspect(|&delegation| delegate(l, delegation));
        let value = l.value(body);
        if is_expression {
            l.returns(value);
        }
    })
}

fn delegate(l: &mut Lowering<'_>, delegation: Node<'_>) {
    let Some(keyword) = delegation.child(0) else { return };
    let made = if keyword.kind() == "this" { l.here.this } else { l.first_base() };
    let callee = l.constructing_word(keyword, made);
    call(l, callee, delegation, None);
}

pub fn parameter(
    l: &mut Lowering<'_>,
    function: TermId,
    node: Node<'_>,
    is_rest: bool,
    default: Option<Node<'_>>,
) -> Option<BindingId> {
    l.value(node.child_of_kind("modifiers"));
    let takes = if is_rest {
        Takes::Rest
    } else if default.is_some() {
        Takes::OneOrNone
    } else {
        Takes::One
    };
    let stated = stated(l, node);
    let (each, default) = (l.parameter(function, stated, takes), l.value(default));
    l.expect(default, |_| each);
    let value = if is_rest { l.standard("Array", &[each]) } else { each };
    node.child_of_kind("identifier").map(|name| l.name_parameter(name.span(), value))
}

pub fn named_function(l: &mut Lowering<'_>, node: Node<'_>) {
    let (value, scope) = (function(l, node), declaring_scope(l));
    if let Some(keyword) = node.child_of_kind("constructor") {
        let id = l.bind_as(scope, CONSTRUCTOR, keyword.span(), Role::Constructor, value);
        l.facts[id].traits = BindingTraits::OVERLOAD;
    }
    let Some(name) = node.field("name") else { return };
    if l.text(name) == "invoke" && has_modifier(node, "operator") {
        l.bind_as(scope, CALL, Span::at(name.start_byte()), Role::Function, value);
    }
    let id = l.bind_in(scope, name.span(), Role::Function, value);
    match receiver_type(node) {
        Some(_) => l.place(id, Space::EXTENSION, BindingTraits::OVERLOAD | BindingTraits::EXTENSION),
        None => l.place(id, Space::METHOD, BindingTraits::OVERLOAD),
    };
}

fn initializer(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    if let Some(delegate) = node.child_of_kind("property_delegate") {
        let delegate = l.last_value(delegate);
        return l.implied_member(delegate, "value");
    }
    let equals = node.child_of_kind("=").map_or(usize::MAX, |equals| equals.end_byte());
    l.value(node.parts().into_iter().find(|part| part.start_byte() >= equals))
}

pub fn property(l: &mut Lowering<'_>, node: Node<'_>) {
    if is_at_top(l) || l.facts[l.here.scope].kind == ScopeKind::Members {
        return member_property(l, node, l.here.scope);
    }
    l.value(node.child_of_kind("modifiers"));
    let value = initializer(l, node);
    let names = node.child_of_kind("variable_declaration").or(node.child_of_kind("multi_variable_declaration"));
    declare(l, names, value, node.end_byte());
}

/// `constructing` is the scope that its initializer stands in.
pub fn member_property(l: &mut Lowering<'_>, node: Node<'_>, constructing: ScopeId) {
    let Some(variable) = node.child_of_kind("variable_declaration") else { return l.children(node) };
    let has_accessors = node.child_of_kind("getter").is_some();
    let mut result = TermId::UNKNOWN;
    let getter = l.within(if has_accessors { l.here.scope } else { constructing }, |l| {
        with_receiver(l, node, |l, term| {
            let stated = stated(l, variable);
            result = l.result(term, stated);
            if node.child_of_kind("=").is_some() || !has_accessors {
                let value = initializer(l, node);
                l.returns(value);
            }
            for accessor in [node.child_of_kind("getter"), node.child_of_kind("setter")].into_iter().flatten() {
                l.in_scope(ScopeKind::Block, accessor.span(), |l| {
                    l.bind_as(l.here.scope, "field", Span::at(accessor.start_byte()), Role::Variable, result);
                    accessor
                        .child_of_kind("identifier")
                        .inspect(|name| _ = l.bind(name.span(), Role::Parameter, result));
                    let body = accessor.child_of_kind("function_body").and_then(|body| body.parts().pop());
                    let value = l.value(body);
                    body.filter(|body| accessor.kind() == "getter" && body.kind() != "block")
                        .inspect(|_| _ = l.returns(value));
                });
            }
        })
    });
    let Some(name) = variable.child_of_kind("identifier") else { return };
    let id = l.bind_in(declaring_scope(l), name.span(), Role::Field, result);
    match receiver_type(node) {
        Some(_) => {
            (l.facts[id].space, l.facts[id].value, l.facts[id].stated) = (Space::EXTENSION, getter, Some(result))
        }
        None => give_accessors(l, id, node),
    }
}

/// Binds the methods by which Java reaches a property.
pub fn give_accessors(l: &mut Lowering<'_>, property: BindingId, node: Node<'_>) {
    let (name, scope, value) = (l.facts[property].name, l.facts[property].scope, l.facts[property].value);
    l.facts[property].space = Space::VALUE;
    if has_modifier(node, "private") || has_modifier(node, "const") {
        return;
    }
    let count = 1 + usize::from(node.child_of_kind("var").is_some());
    for (index, accessor) in accessor_names(name.of(l.source)).iter().enumerate().take(count) {
        let function = l.implied_function(Span::at(name.start() + index), &[value][..index], value);
        let id = l.bind_as(scope, accessor, name, Role::Function, function);
        l.place(id, Space::ACCESSOR, BindingTraits::OVERLOAD);
    }
}
