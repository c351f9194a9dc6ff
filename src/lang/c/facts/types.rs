//! Types as they are written, and the classes and enums that are defined there.

use tree_sitter::Node;

use super::functions::parameters;
use super::names::{TYPES, below, path};
use super::{declaring_scope, is_cpp};
use crate::lang::c::declarators::{Declarator, bases, is_type_specifier, plain};
use crate::model::{BindingTraits, Role, ScopeKind, ShapeId, ShapeTraits, Space, Span, Term, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt};

/// A value of the type.
pub fn value_of<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>) -> TermId {
    l.descend(node, |l, node| match node.kind() {
        "primitive_type" => primitive(l, node),
        "type_descriptor" => {
            let base = value_of(l, node.field("type"));
            declared(l, base, node, node.field("declarator"))
        }
        "sized_type_specifier" | "placeholder_type_specifier" => l.opaque(node),
        "dependent_type" | "trailing_return_type" => value_of(l, node.parts().pop()),
        _ if is_type_specifier(&node) => specified(l, node, false),
        "type_identifier" | "qualified_identifier" | "template_type" | "decltype" => {
            // A template's argument may be a value.
            let named = path(l, Some(node), TYPES);
            l.instance(named)
        }
        _ => {
            l.value(node);
            TermId::UNKNOWN
        }
    })
}

fn primitive(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match l.text(node) {
        "int" => l.standard("_int", &[]),
        "float" => l.standard("_float", &[]),
        "double" => l.standard("_double", &[]),
        "bool" => l.standard("_bool", &[]),
        // The grammar knows these, and a project may declare them for a platform that lacks them.
        name if name.ends_with("_t") => {
            l.use_at(node.span(), UseForm::Unparsed, TYPES);
            TermId::UNKNOWN
        }
        _ => TermId::UNKNOWN,
    }
}

/// The type that a declarator of `declaration` makes of `base`. It visits all in it but its name, its value and its own
/// parameters.
pub fn declared(l: &mut Lowering<'_>, base: TermId, declaration: Node<'_>, whole: Option<Node<'_>>) -> TermId {
    let declarator = Declarator::read(whole);
    let inner = |node: &Node<'_>| node.kind().ends_with("declarator");
    let mut layer = whole.filter(inner);
    let mut value =
        if declarator.is_indirect && declaration.field("type").is_some_and(|own| own.kind() == "primitive_type") {
            TermId::UNKNOWN
        } else {
            base
        };
    while let Some(node) = layer {
        l.value(node.field("size"));
        if node.field("parameters").is_some()
            && !(declarator.is_function
                && declarator.function == Some(node)
                && declaration.kind() != "type_descriptor"
                && !is_for_type(declaration))
        {
            value = l.function(node, |l, _, term| {
                parameters(l, node, term);
                l.result(term, Some(value));
            });
        }
        layer = node.field("declarator").or_else(|| node.parts().pop()).filter(inner);
    }
    value
}

/// Whether a function's declarator in it makes a type, and declares no function.
fn is_for_type(declaration: Node<'_>) -> bool {
    declaration.kind() == "type_definition" || declaration.kind().ends_with("parameter_declaration")
}

/// `struct a`, with or without a body. One that `stands_alone` announces the type, where any other uses it.
pub fn specified(l: &mut Lowering<'_>, node: Node<'_>, stands_alone: bool) -> TermId {
    let (name, space) = (node.field("name"), if is_cpp(l) { Space::MARKED | Space::TYPE } else { Space::MARKED });
    let Some(body) = node.field("body") else {
        if let Some(name) = name.filter(|name| stands_alone && name.kind() == "type_identifier") {
            let id = l.bind_in(declaring_scope(l), name.span(), Role::Type, TermId::UNKNOWN);
            l.facts[id].space = space;
            return TermId::UNKNOWN;
        }
        let named = path(l, name, Space::MARKED);
        return l.instance(named);
    };
    let (outer, declarator) = (declaring_scope(l), Declarator::read(name));
    let shape =
        l.shape(node.span(), if is_cpp(l) { ScopeKind::Members } else { ScopeKind::Block }, ShapeTraits::empty());
    l.facts[shape].header = Span::new(node.start_byte(), body.start_byte());
    declarator.owners.iter().fold(None, |outer, &owner| Some(below(l, outer, Some(owner), TYPES)));
    declarator
        .name
        .and_then(|name| name.field("arguments"))
        .inspect(|&list| list.parts().into_iter().for_each(|one| _ = value_of(l, one)));
    // A use is never taken to mean a specialization.
    let is_plain = declarator.name.is_some_and(|name| plain(name) == name);
    let scope =
        if is_plain && declarator.owners.is_empty() { outer } else { l.open_scope(ScopeKind::Block, node.span()) };
    l.name_shape(scope, declarator.name.map(plain), shape).inspect(|&id| l.facts[id].space = space);
    l.facts[shape].bases = bases(node).into_iter().chain(node.field("base")).map(|base| value_of(l, base)).collect();
    match node.kind() {
        "enum_specifier" => enumerators(l, node, body, shape),
        _ => l.in_shape(shape, |l| l.children(body)),
    }
    l.term(Term::Object(shape))
}

fn enumerators(l: &mut Lowering<'_>, node: Node<'_>, body: Node<'_>, shape: ShapeId) {
    let (own, is_scoped) =
        (l.term(Term::Object(shape)), node.child_of_kind("class").or(node.child_of_kind("struct")).is_some());
    let scopes = [Some(l.facts[shape].members), (!is_scoped).then(|| declaring_scope(l))];
    l.facts[shape].traits.set(ShapeTraits::CONVERTS, !is_scoped);
    for enumerator in body.parts() {
        l.within(l.facts[shape].members, |l| l.value(enumerator.field("value")));
        for (scope, name) in scopes.into_iter().filter_map(|scope| scope.zip(enumerator.field("name"))) {
            let id = l.bind_in(scope, name.span(), Role::Variable, own);
            l.facts[id].traits = BindingTraits::STATIC;
        }
    }
}
