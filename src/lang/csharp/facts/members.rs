//! Methods, properties and fields.

use tree_sitter::Node;

use super::declarations::attributes;
use super::expressions::call;
use super::has_modifier;
use super::statements::variables;
use super::types::{stated, type_parameters, value_of};
use crate::lang::resolution::{AT, ELEMENT};
use crate::model::{BindingId, BindingTraits, CONSTRUCTOR, Role, ScopeKind, ShapeTraits, Span, Takes, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

pub fn method(l: &mut Lowering<'_>, node: Node<'_>) {
    attributes(l, node);
    let mut is_extension = false;
    let value = l.function(node, |l, id, term| {
        l.facts[id].type_parameters = type_parameters(l, node);
        signature(l, node, term);
        is_extension = l.facts[id].receiver.is_some();
        node.child_of_kind("constructor_initializer").inspect(|&initializer| delegate(l, initializer));
        body(l, node.field("body"));
    });
    if let Some(shape) = l.here.shape.filter(|_| node.child_of_kind("implicit").is_some()) {
        l.facts[shape].traits |= ShapeTraits::CONVERTS;
    }
    let Some(name) = node.field("name") else { return };
    let id = match node.kind() {
        "constructor_declaration" if !has_modifier(l, node, &["static"]) => {
            l.bind_as(l.here.scope, CONSTRUCTOR, name.span(), Role::Constructor, value)
        }
        "constructor_declaration" | "destructor_declaration" => {
            l.ignore(name);
            return;
        }
        _ => l.bind(name.span(), Role::Function, value),
    };
    describe(l, node, id);
    l.facts[id].traits |= BindingTraits::OVERLOAD;
    l.facts[id].traits.set(BindingTraits::EXTENSION, is_extension);
}

fn describe(l: &mut Lowering<'_>, member: Node<'_>, id: BindingId) {
    let interface =
        member.child_of_kind("explicit_interface_specifier").inspect(|one| _ = value_of(l, one.named_child(0)));
    let is_static = has_modifier(l, member, &["static", "const"]);
    l.facts[id].traits.set(BindingTraits::EXPLICIT, interface.is_some());
    l.facts[id].traits.set(BindingTraits::STATIC, is_static);
}

/// `: base(…)` or `: this(…)`.
fn delegate(l: &mut Lowering<'_>, initializer: Node<'_>) {
    let base = l.first_base();
    let keyword = initializer.child_of_kind("base").map(|keyword| (keyword, base));
    let Some((keyword, made)) = keyword.or(initializer.child_of_kind("this").map(|keyword| (keyword, l.here.this)))
    else {
        return;
    };
    let callee = l.constructing_word(keyword, made);
    call(l, callee, initializer.child_of_kind("argument_list"), initializer);
}

pub fn body(l: &mut Lowering<'_>, body: Option<Node<'_>>) {
    match body {
        Some(block) if block.kind() == "block" => l.children(block),
        expression => {
            let value = l.value(expression);
            l.returns(value);
        }
    }
}

pub fn signature(l: &mut Lowering<'_>, node: Node<'_>, term: TermId) {
    node.fields("parameters").into_iter().for_each(|list| parameters(l, list, term));
    let result = stated(l, node.field("returns").or(node.field("type")));
    l.result(term, result);
}

pub fn parameters(l: &mut Lowering<'_>, list: Node<'_>, function: TermId) {
    if list.kind() == "implicit_parameter" {
        let value = l.parameter(function, None, Takes::One);
        l.name_parameter(list.span(), value);
        return;
    }
    // The grammar has `params T[] rest` directly in the list.
    for node in list.parts_of_kind("parameter").into_iter().chain(list.field("name").map(|_| list)) {
        attributes(l, node);
        let (name, stated) = (node.field("name"), stated(l, node.field("type")));
        let default = node.child_of_kind("=").filter(|_| node != list).map(|_| l.value(node.parts().pop()));
        if let Some(id) = l.here.function.filter(|_| node != list && has_modifier(l, node, &["this"])) {
            l.facts[id].receiver = stated;
            name.inspect(|name| _ = l.bind(name.span(), Role::Parameter, stated.unwrap_or_default()));
            continue;
        }
        let value = match stated.filter(|_| has_modifier(l, node, &["params"])) {
            Some(all) => {
                let each = l.implied_member(all, ELEMENT);
                l.parameter(function, Some(each), Takes::Rest);
                all
            }
            None => l.parameter(function, stated, if default.is_some() { Takes::OneOrNone } else { Takes::One }),
        };
        name.inspect(|name| _ = l.name_parameter(name.span(), value));
    }
}

pub fn property(l: &mut Lowering<'_>, node: Node<'_>) {
    attributes(l, node);
    let value = value_of(l, node.field("type"));
    l.function(node, |l, _, term| {
        node.field("parameters").inspect(|&list| parameters(l, list, term));
        l.result(term, Some(value));
        body(l, node.field("value"));
        for accessor in node.field("accessors").map(NodeExt::parts).unwrap_or_default() {
            attributes(l, accessor);
            l.in_scope(ScopeKind::Block, accessor.span(), |l| {
                if let Some(keyword) =
                    ["set", "init", "add", "remove"].into_iter().find_map(|keyword| accessor.child_of_kind(keyword))
                {
                    l.bind_as(l.here.scope, "value", keyword.span(), Role::Parameter, value);
                }
                body(l, accessor.field("body"));
            });
        }
    });
    let id = match node.field("name") {
        Some(name) => l.bind(name.span(), Role::Field, value),
        None => l.bind_as(l.here.scope, AT, Span::at(node.start_byte()), Role::Field, value),
    };
    describe(l, node, id);
}

pub fn fields(l: &mut Lowering<'_>, node: Node<'_>) {
    attributes(l, node);
    for id in node
        .child_of_kind("variable_declaration")
        .map_or_else(Vec::new, |declaration| variables(l, declaration, Role::Field))
    {
        describe(l, node, id);
    }
}

/// Its methods are extension methods of the class around it.
pub fn extension_block(l: &mut Lowering<'_>, node: Node<'_>) {
    let (members, first) = (l.here.scope, l.facts.bindings.len());
    l.in_scope(ScopeKind::Block, node.span(), |l| {
        let (own, variables) = (l.here.scope, type_parameters(l, node));
        let receiver = node.child_of_kind("receiver_parameter");
        let value = value_of(l, receiver.and_then(|one| one.field("type")));
        receiver.and_then(|one| one.field("name")).inspect(|name| _ = l.bind(name.span(), Role::Parameter, value));
        node.child_of_kind("extension_body").inspect(|&body| l.children(body));
        for id in (first..l.facts.bindings.len()).map(BindingId::from) {
            if let Term::Function(function) = l.facts[l.facts[id].value]
                && l.facts[id].scope == own
                && l.facts[id].role == Role::Function
            {
                l.facts[id].scope = members;
                l.facts[id].traits |= BindingTraits::EXTENSION | BindingTraits::STATIC;
                l.facts[function].receiver = Some(value);
                l.facts[function].type_parameters.extend(&variables);
            }
        }
    });
}
