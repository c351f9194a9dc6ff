//! Types. Each gives a value of the type that it spells, and a pointer is its target.

use tree_sitter::Node;

use super::declarations::signature;
use crate::model::{Role, ScopeKind, ShapeId, ShapeTraits, Space, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

pub fn value_of<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>) -> TermId {
    l.descend(node, spelled)
}

fn spelled(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let mut container = |name: &'static str, fields: &[&'static str]| {
        l.value(node.field("length"));
        let arguments: Vec<TermId> = fields.iter().map(|field| value_of(l, node.field(field))).collect();
        l.standard(name, &arguments)
    };
    match node.kind() {
        "slice_type" | "array_type" | "implicit_length_array_type" => container("slice", &["element"]),
        "map_type" => container("mapping", &["key", "value"]),
        "channel_type" => container("channel", &["value"]),
        "pointer_type" | "parenthesized_type" | "negated_type" | "type_elem" | "type_constraint" => {
            let options = node.parts().into_iter().map(|part| value_of(l, part)).collect();
            l.either(options)
        }
        "function_type" => l.function(node, |l, _, term| signature(l, node, term)),
        "struct_type" | "interface_type" => {
            let shape = l.shape(node.span(), ScopeKind::Class, ShapeTraits::empty());
            define(l, shape, node);
            l.term(Term::Object(shape))
        }
        _ => {
            let named = named(l, node);
            l.instance(named)
        }
    }
}

fn named(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        // The grammar takes `f[T](x)` for a conversion, so a function can stand here too.
        "type_identifier" => l.name(node, Space::all()),
        "qualified_type" => {
            let package = node.field("package").map_or(TermId::UNKNOWN, |package| l.name(package, Space::TYPE));
            l.member(node, package, node.field("name"), Space::all())
        }
        "generic_type" => {
            let generic = l.descend(node.field("type"), named);
            let arguments = node.field("type_arguments").map(NodeExt::parts).unwrap_or_default();
            let arguments = arguments.into_iter().map(|argument| value_of(l, argument)).collect();
            l.apply(generic, arguments)
        }
        _ => l.value(node),
    }
}

/// Gives `shape` what the type `underlying` has.
pub fn define(l: &mut Lowering<'_>, shape: ShapeId, underlying: Node<'_>) {
    let members = match underlying.kind() {
        "struct_type" => underlying.named_child(0).map(NodeExt::parts).unwrap_or_default(),
        "interface_type" => {
            l.facts[shape].traits = ShapeTraits::STRUCTURAL | ShapeTraits::INTERFACE;
            underlying.parts()
        }
        _ => {
            let base = value_of(l, underlying);
            return l.facts[shape].bases.push(base);
        }
    };
    let scope = l.facts[shape].members;
    for member in members {
        let (names, stated) = (member.fields("name"), member.field("type"));
        let (role, value) = match member.kind() {
            "method_elem" => (Role::Function, l.function(member, |l, _, term| signature(l, member, term))),
            _ => (Role::Field, value_of(l, stated.unwrap_or(member))),
        };
        if names.is_empty() {
            l.facts[shape].bases.push(value);
        }
        let embedded = stated.filter(|_| names.is_empty()).map(|stated| stated.field("type").unwrap_or(stated));
        for name in names.into_iter().chain(embedded.map(|named| named.field("name").unwrap_or(named))) {
            l.bind_in(scope, name.span(), role, value);
        }
    }
}
