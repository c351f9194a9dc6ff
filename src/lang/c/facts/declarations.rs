//! Variables, fields and the other names for types.

use tree_sitter::Node;

use super::expressions::{call, expression_space};
use super::functions::{function, template_parameters};
use super::names::{TYPES, below};
use super::types::{declared, specified, value_of};
use super::{FIELDS, declaring_scope, is_cpp};
use crate::lang::ELEMENT;
use crate::lang::c::declarators::{Declarator, has_specifier, is_type_specifier, renames_tag};
use crate::model::{BindingTraits, Role, ScopeKind, Space, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

pub fn is_in_code(l: &Lowering<'_>) -> bool {
    let scope = declaring_scope(l);
    l.facts[scope].shape.is_none() && matches!(l.facts[scope].kind, ScopeKind::Block | ScopeKind::Function)
}

pub fn declaration(l: &mut Lowering<'_>, node: Node<'_>) {
    if node.kind() == "for_range_loop" {
        return l.in_scope(ScopeKind::Block, node.span(), |l| {
            l.value(node.field("initializer"));
            declarators(l, node);
            l.value(node.field("body"));
        });
    }
    declarators(l, node);
}

fn declarators(l: &mut Lowering<'_>, node: Node<'_>) {
    let (all, own_type) = (node.fields("declarator"), node.field("type"));
    let base = match own_type {
        Some(own) if is_type_specifier(&own) => Some(specified(l, own, all.is_empty())),
        own => own.filter(|own| own.kind() != "placeholder_type_specifier").map(|own| value_of(l, own)),
    };
    // The members of a struct or a union that has no name are those of the type around it.
    if let Some((shape, base)) =
        l.here.shape.zip(base).filter(|_| all.is_empty() && own_type.is_some_and(|own| own.field("name").is_none()))
    {
        l.facts[shape].bases.push(base);
    }
    for &whole in &all {
        let declarator = Declarator::read(Some(whole));
        match node.kind() {
            "type_definition" => {
                let value = declared(l, base.unwrap_or_default(), node, Some(whole));
                let id = l.alias(declaring_scope(l), declarator.name, Vec::new(), value);
                id.inspect(|&id| l.facts[id].space = Space::TYPE);
                id.filter(|_| renames_tag(node, whole, l.source) && !is_in_code(l))
                    .inspect(|&id| l.facts[id].value = TermId::UNKNOWN);
            }
            _ if declarator.is_function && !constructs(l, node, &declarator) => function(l, node, whole, base),
            _ => variable(l, node, whole, base),
        }
    }
    let rest = node.fields("default_value").into_iter().chain(node.parts_of_kind("bitfield_clause"));
    rest.for_each(|part| _ = l.value(part));
}

/// `Till till(cents);` reads as a function's prototype.
fn constructs(l: &Lowering<'_>, node: Node<'_>, declarator: &Declarator<'_>) -> bool {
    let list = declarator.function.and_then(|function| function.field("parameters"));
    is_cpp(l)
        && node.kind() == "declaration"
        && l.here.function.is_some()
        && is_in_code(l)
        && !has_specifier(node, "extern")
        && list.is_some_and(|list| list.named_child_count() > 0)
}

fn variable(l: &mut Lowering<'_>, node: Node<'_>, whole: Node<'_>, base: Option<TermId>) {
    let declarator = Declarator::read(Some(whole));
    let stated = base.map(|base| declared(l, base, node, Some(whole)));
    let owner = declarator.owners.iter().fold(None, |outer, &owner| Some(below(l, outer, Some(owner), TYPES)));
    let value = match node.field("right") {
        Some(all) => {
            let all = l.value(all);
            let options = vec![l.implied_member(all, ELEMENT), all];
            l.both(options)
        }
        None => initial_value(l, node, whole, &declarator, base),
    };
    let Some(name) = declarator.name else { return };
    if name.kind() == "structured_binding_declarator" {
        name.parts().into_iter().for_each(|one| _ = l.bind_from(one.span(), whole.end_byte(), None, TermId::UNKNOWN));
    } else if is_in_code(l) && has_specifier(node, "extern") {
        l.name(name, Space::VALUE);
    } else if is_in_code(l) {
        l.bind_from(name.span(), name.start_byte(), stated, value);
    } else {
        let scope = if owner.is_some() { l.open_scope(ScopeKind::Block, name.span()) } else { declaring_scope(l) };
        let is_field = l.facts[scope].shape.is_some();
        let id = l.bind_in(scope, name.span(), if is_field { Role::Field } else { Role::Variable }, value);
        l.state(id, stated);
        l.facts[id].space = if is_field { FIELDS } else { Space::VALUE };
        l.facts[id].traits.set(BindingTraits::STATIC, is_field && has_specifier(node, "static"));
    }
}

/// In C++ a variable's declaration calls a constructor.
fn initial_value(
    l: &mut Lowering<'_>,
    node: Node<'_>,
    whole: Node<'_>,
    declarator: &Declarator<'_>,
    base: Option<TermId>,
) -> TermId {
    let value = whole.field("value").or(node.field("value"));
    let class = base.and_then(|base| if let Term::Instance(class) = l.facts[base] { Some(class) } else { None });
    let is_object = is_cpp(l)
        && !declarator.is_indirect
        && whole.field("declarator").unwrap_or(whole).kind() != "reference_declarator";
    match (class.filter(|_| is_object), value) {
        (class, _)
            if let Some(list) =
                declarator.function.filter(|_| declarator.is_function).and_then(|own| own.field("parameters")) =>
        {
            let space = expression_space(l);
            let argument = |one: Node<'_>| below(l, None, one.field("type"), space).into();
            let arguments = list.parts().into_iter().map(argument).collect();
            l.call(class.unwrap_or_default(), arguments, list.end_byte())
        }
        (Some(class), Some(list))
            if matches!(list.kind(), "argument_list" | "initializer_list")
                && list.child_of_kind("initializer_pair").is_none() =>
        {
            call(l, class, Some(list))
        }
        (Some(class), None) if node.kind() == "declaration" && !has_specifier(node, "extern") => {
            l.call(class, Vec::new(), whole.end_byte())
        }
        _ => l.value(value),
    }
}

pub fn alias(l: &mut Lowering<'_>, node: Node<'_>) {
    let value = value_of(l, node.parts().pop());
    let parameters = template_parameters(l);
    l.alias(declaring_scope(l), node.field("name"), parameters, value).inspect(|&id| l.facts[id].space = Space::TYPE);
}
