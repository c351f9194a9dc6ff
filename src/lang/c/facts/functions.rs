//! Functions and templates.

use tree_sitter::Node;

use super::declarations::is_in_code;
use super::expressions::call;
use super::names::{MEMBERS, TYPES, below, path};
use super::types::{declared, value_of};
use super::{declaring_scope, is_cpp};
use crate::lang::CALL;
use crate::lang::c::declarators::{Declarator, has_specifier, plain};
use crate::lang::resolution::AT;
use crate::model::{
    BindingId, BindingTraits, CONSTRUCTOR, Kind, Role, ScopeKind, ShapeTraits, Space, Span, Takes, TermId, UseForm,
    Word,
};
use crate::syntax::{Lowering, NodeExt, compiled};

pub fn template(l: &mut Lowering<'_>, node: Node<'_>) {
    l.in_scope(ScopeKind::Block, node.span(), |l| {
        l.outer_names.insert((l.here.scope, Word::of("template")), l.here.scope);
        let list = node.field("parameters");
        type_parameters(l, list);
        node.parts().into_iter().filter(|part| Some(*part) != list).for_each(|part| _ = l.value(part));
    });
}

pub fn type_parameters(l: &mut Lowering<'_>, list: Option<Node<'_>>) {
    for parameter in list.map(NodeExt::parts).unwrap_or_default() {
        let own = if parameter.kind() == "template_template_parameter_declaration" {
            parameter.parts().pop().unwrap_or(parameter)
        } else {
            parameter
        };
        let name = match own.field("type") {
            Some(stated) => {
                value_of(l, stated);
                Declarator::read(own.field("declarator")).name
            }
            None => own.child_of_kind("type_identifier"),
        };
        value_of(l, own.field("default_type").or(own.field("default_value")));
        let id = l.bind_type_parameter(name.map_or(Span::at(own.start_byte()), NodeExt::span));
        l.facts[id].space = Space::TYPE | Space::VALUE;
    }
}

/// Those of the template that the present declaration is.
pub fn template_parameters(l: &Lowering<'_>) -> Vec<BindingId> {
    let start = l.facts[l.here.scope].span.start();
    let recent = (0..l.facts.bindings.len()).rev().map(BindingId::from).take_while(|&id| {
        l.facts[id].name.start() >= start
            && declaring_scope(l) != l.here.scope
            && l.facts[l.here.scope].kind == ScopeKind::Block
    });
    let mut own: Vec<_> =
        recent.filter(|&id| l.facts[id].scope == l.here.scope && l.facts[id].role == Role::TypeParameter).collect();
    own.reverse();
    own
}

pub fn parameters(l: &mut Lowering<'_>, declarator: Node<'_>, function: TermId) {
    let Some(list) = declarator.field("parameters") else { return };
    for node in list
        .children(&mut list.walk())
        .filter(|node| !node.is_extra() && l.source.get(node.byte_range()) != Some("void"))
        .collect::<Vec<_>>()
    {
        let takes = match node.kind() {
            "parameter_declaration" => Takes::One,
            "optional_parameter_declaration" => Takes::OneOrNone,
            "variadic_parameter_declaration" | "variadic_parameter" | "..." => Takes::Rest,
            _ => continue,
        };
        let base = match node.field("type") {
            // `Till till(MAX);` at the top of a file reads as a prototype.
            Some(lone) if lone.kind() == "type_identifier" && node.named_child_count() == 1 => {
                let named = l.name(lone, TYPES | Space::VALUE);
                l.instance(named)
            }
            stated => value_of(l, stated),
        };
        let stated = declared(l, base, node, node.field("declarator"));
        l.value(node.field("default_value"));
        l.parameter(function, Some(stated), takes);
        Declarator::read(node.field("declarator")).name.inspect(|name| _ = l.name_parameter(name.span(), stated));
    }
}

/// `base` is the type that it starts with, unless that is `auto`.
pub fn function(l: &mut Lowering<'_>, node: Node<'_>, whole: Node<'_>, base: Option<TermId>) {
    let declarator = Declarator::read(Some(whole));
    let (own_parameters, result) = (template_parameters(l), base.map(|base| declared(l, base, node, Some(whole))));
    let Some((name, own)) = declarator.name.zip(declarator.function) else { return };
    let mut owners: Vec<TermId> = Vec::new();
    declarator.owners.iter().for_each(|&owner| owners.push(below(l, owners.last().copied(), Some(owner), TYPES)));
    let is_method = l.facts.outline.named_at(name.start_byte()).is_some_and(|one| one.kind == Kind::Method);
    let define = |l: &mut Lowering<'_>| {
        l.function(node, |l, id, term| {
            l.facts[id].type_parameters = own_parameters;
            parameters(l, own, term);
            let stated =
                own.child_of_kind("trailing_return_type").or(name.field("type")).map(|stated| value_of(l, stated));
            l.result(term, stated.or(result));
            node.child_of_kind("field_initializer_list")
                .map(NodeExt::parts)
                .into_iter()
                .flatten()
                .for_each(|one| initializer(l, one));
            l.value(node.field("body").or_else(|| node.child_of_kind("try_statement")));
        })
    };
    let value = match owners.last() {
        None => define(l),
        // What is defined outside its class or its namespace sees their names.
        Some(&owner) => l.in_scope(ScopeKind::Block, node.span(), |l| {
            owners.iter().for_each(|&owner| _ = l.import_all(l.here.scope, owner));
            if !is_method {
                return define(l);
            }
            l.here.this = l.instance(owner);
            l.in_scope(ScopeKind::Receiver(l.here.this), node.span(), define)
        }),
    };
    name.field("arguments").inspect(|&list| list.parts().into_iter().for_each(|one| _ = value_of(l, one)));
    bind(l, node, &declarator, plain(name), value);
}

fn bind(l: &mut Lowering<'_>, node: Node<'_>, declarator: &Declarator<'_>, name: Node<'_>, value: TermId) {
    // A friend, or a prototype in a function, only names what is declared elsewhere.
    if is_in_code(l) && declarator.owners.is_empty() && name.kind() == "identifier" {
        l.name(name, Space::VALUE);
        return;
    }
    let scope =
        if declarator.owners.is_empty() { declaring_scope(l) } else { l.open_scope(ScopeKind::Block, name.span()) };
    let (shape, spelled) = (l.facts[scope].shape, l.text(name).replace(' ', ""));
    let span = if name.kind() == "operator_cast" {
        Span::new(name.start_byte(), name.start_byte() + "operator".len())
    } else {
        name.span()
    };
    let is_constructor = node.field("type").is_none() && name.kind() == "identifier";
    let id = match &*spelled {
        _ if is_constructor => l.bind_as(scope, CONSTRUCTOR, span, Role::Constructor, value),
        "operator()" => l.bind_as(scope, CALL, span, Role::Function, value),
        _ => l.bind_as(scope, &spelled, span, Role::Function, value),
    };
    let is_member =
        shape.is_some() || l.facts.outline.named_at(span.start()).is_some_and(|one| one.kind == Kind::Method);
    l.facts[id].space = if is_member { Space::METHOD } else { Space::VALUE };
    l.facts[id].traits = if is_cpp(l) { BindingTraits::OVERLOAD } else { BindingTraits::empty() };
    l.facts[id].traits.set(BindingTraits::STATIC, shape.is_some() && has_specifier(node, "static"));
    let Some(shape) = shape else { return };
    if (is_constructor && node.child_of_kind("explicit_function_specifier").is_none()) || name.kind() == "operator_cast"
    {
        l.facts[shape].traits |= ShapeTraits::CONVERTS;
    }
    if spelled == "operator[]" || spelled == "operator*" {
        let element = l.call_with_any(value, 0);
        l.bind_as(scope, AT, Span::at(span.start()), Role::Field, element);
    }
}

/// A body whose header is a macro. That may make it a method, as `TEST_F(Fixture, name)` does.
pub fn made_by_macro(l: &mut Lowering<'_>, body: Node<'_>) {
    let start = l.facts.outline.around(body.start_byte()).next().map_or(body.start_byte(), |own| own.span.start());
    let header = compiled(r"\A\w*(?:_F|_P|TYPED_TEST|FIXTURE|_METHOD)\w*\(\s*(\w+)")
        .captures(Span::new(start, body.start_byte()).of(l.source));
    let fixture = header.and_then(|header| header.get(1)).filter(|_| is_cpp(l)).map(|name| {
        let class = l.use_at(Span::new(start + name.start(), start + name.end()), UseForm::Bare, Space::TYPE);
        l.instance(class)
    });
    l.function(body, |l, _, _| {
        l.here.this = fixture.unwrap_or_default();
        l.in_scope(ScopeKind::Receiver(fixture.unwrap_or(TermId::NOTHING)), body.span(), |l| l.block(body));
    });
}

/// It names a field or a base, whatever the constructor's parameters are called.
fn initializer(l: &mut Lowering<'_>, node: Node<'_>) {
    let named = path(l, node.named_child(0), MEMBERS | Space::TYPE);
    call(l, named, node.parts().pop());
}

pub fn lambda(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    l.function(node, |l, _, term| {
        for capture in node.field("captures").map(NodeExt::parts).unwrap_or_default() {
            let value = l.value(capture.field("right").unwrap_or(capture));
            capture.field("left").inspect(|name| _ = l.bind_from(name.span(), capture.end_byte(), None, value));
        }
        type_parameters(l, node.field("template_parameters"));
        let own = node.field("declarator").inspect(|&own| parameters(l, own, term));
        let stated = own.and_then(|own| own.child_of_kind("trailing_return_type")).map(|stated| value_of(l, stated));
        l.result(term, stated);
        l.value(node.field("body"));
    })
}
