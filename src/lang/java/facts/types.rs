//! Types, and the names that they are spelled with.

use tree_sitter::Node;

use crate::model::{BindingId, Space, TermId};
use crate::syntax::{Lowering, NodeExt};

const PRIMITIVES: [&str; 8] = ["Int", "Long", "Short", "Byte", "Char", "Float", "Double", "Boolean"];

/// The type itself.
pub fn named<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>) -> TermId {
    l.descend(node, |l, node| match node.kind() {
        "type_identifier" | "identifier" => l.name(node, Space::TYPE),
        "scoped_type_identifier" | "scoped_identifier" => {
            let outer = named(l, node.named_child(0));
            l.member(node, outer, node.parts().pop(), Space::TYPE)
        }
        "generic_type" => {
            let generic = named(l, node.named_child(0));
            with_arguments(l, generic, node.child_of_kind("type_arguments"))
        }
        _ => {
            let value = value_of(l, node);
            l.type_of(value)
        }
    })
}

pub fn with_arguments(l: &mut Lowering<'_>, generic: TermId, list: Option<Node<'_>>) -> TermId {
    let arguments = list.map(NodeExt::parts).unwrap_or_default().into_iter().map(|one| value_of(l, one)).collect();
    l.apply(generic, arguments)
}

/// A value of the type.
pub fn value_of<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>) -> TermId {
    l.descend(node, |l, node| match node.kind() {
        "type_identifier" if let Some(primitive) = boxed(l.text(node)) => {
            l.name(node, Space::TYPE);
            let inside = l.standard(primitive, &[]);
            l.standard("Boxed", &[inside])
        }
        "type_identifier" | "identifier" | "scoped_type_identifier" | "generic_type" => {
            let named = named(l, node);
            l.instance(named)
        }
        "void_type" => TermId::NOTHING,
        "integral_type" | "floating_point_type" | "boolean_type" => {
            let name = PRIMITIVES.into_iter().find(|name| name.eq_ignore_ascii_case(l.text(node)));
            name.map_or(TermId::UNKNOWN, |name| l.standard(name, &[]))
        }
        "array_type" => {
            let element = value_of(l, node.field("element"));
            in_arrays(l, element, node)
        }
        "annotated_type" | "wildcard" => {
            let mut parts = node.parts();
            let bound = parts.pop_if(|last| !last.kind().ends_with("annotation"));
            parts.into_iter().for_each(|part| _ = l.value(part));
            value_of(l, bound)
        }
        "catch_type" => {
            let options = node.parts().into_iter().map(|one| value_of(l, one)).collect();
            l.either(options)
        }
        _ => l.opaque(node),
    })
}

fn boxed(class: &str) -> Option<&'static str> {
    let primitive = match class {
        "Integer" => "Int",
        "Character" => "Char",
        "Int" | "Char" => return None,
        _ => class,
    };
    PRIMITIVES.into_iter().find(|name| *name == primitive)
}

/// Puts it in an array for each of the dimensions that `holder` has.
pub fn in_arrays(l: &mut Lowering<'_>, element: TermId, holder: Node<'_>) -> TermId {
    let depth = |one: &Node<'_>| if one.kind() == "dimensions" { l.text(*one).matches('[').count() } else { 1 };
    let depth: usize = holder.fields("dimensions").iter().map(depth).sum();
    (0..depth).fold(element, |element, _| l.standard("Array", &[element]))
}

/// `None` for `var`.
pub fn stated(l: &mut Lowering<'_>, node: Option<Node<'_>>) -> Option<TermId> {
    match node? {
        inferred if l.text(inferred) == "var" => {
            l.ignore(inferred);
            None
        }
        node => Some(value_of(l, node)),
    }
}

pub fn type_parameters(l: &mut Lowering<'_>, node: Node<'_>) -> Vec<BindingId> {
    let list = node.field("type_parameters").map(NodeExt::parts).unwrap_or_default();
    let named: Vec<_> = list.into_iter().filter_map(|one| Some((one, one.child_of_kind("type_identifier")?))).collect();
    let all = named.iter().map(|(_, name)| l.bind_type_parameter(name.span())).collect();
    for (parameter, name) in named {
        if let Some(bounds) = parameter.child_of_kind("type_bound") {
            let bounds = bounds.parts().into_iter().map(|bound| value_of(l, bound)).collect();
            l.bound(l.text(name), bounds);
        }
    }
    all
}
