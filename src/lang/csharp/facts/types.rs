//! Types, and the names that they are spelled with.

use tree_sitter::Node;

use crate::model::{BindingId, Role, ScopeKind, ShapeTraits, Space, Term, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt};

const PREDEFINED: [(&str, &str); 15] = [
    ("string", "String"),
    ("object", "Object"),
    ("bool", "Boolean"),
    ("char", "Char"),
    ("byte", "Byte"),
    ("sbyte", "SByte"),
    ("short", "Int16"),
    ("ushort", "UInt16"),
    ("int", "Int32"),
    ("uint", "UInt32"),
    ("long", "Int64"),
    ("ulong", "UInt64"),
    ("float", "Single"),
    ("double", "Double"),
    ("decimal", "Decimal"),
];

/// The type or the namespace itself.
pub fn named<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>) -> TermId {
    l.descend(node, |l, node| match node.kind() {
        "identifier" if l.text(node) == "dynamic" => l.ignore(node),
        "identifier" | "generic_name" => simple_name(l, node, node, UseForm::Bare, Space::TYPE),
        "qualified_name" | "alias_qualified_name" => {
            let outer = match node.field("alias") {
                Some(alias) if l.text(alias) != "global" => named(l, alias),
                Some(alias) => {
                    l.ignore(alias);
                    let top = l.open_scope(ScopeKind::Namespace("".into()), alias.span());
                    l.term(Term::Scope(top))
                }
                None => named(l, node.field("qualifier")),
            };
            node.field("name")
                .map_or(TermId::UNKNOWN, |name| simple_name(l, node, name, UseForm::Member(outer), Space::TYPE))
        }
        _ => {
            let value = value_of(l, node);
            l.type_of(value)
        }
    })
}

/// A name with its type arguments, at the end of `access`.
pub fn simple_name(l: &mut Lowering<'_>, access: Node<'_>, node: Node<'_>, form: UseForm, space: Space) -> TermId {
    let name = node.child_of_kind("identifier").filter(|_| node.kind() == "generic_name").unwrap_or(node);
    let generic = match form {
        UseForm::Member(receiver) => l.member(access, receiver, Some(name), space),
        _ => l.name(name, space),
    };
    let Some(list) = node.child_of_kind("type_argument_list") else { return generic };
    let mut arguments: Vec<TermId> = list.parts().into_iter().map(|argument| value_of(l, argument)).collect();
    if arguments.is_empty() {
        arguments = vec![TermId::UNKNOWN; l.text(list).matches(',').count() + 1];
    }
    l.apply(generic, arguments)
}

/// A value of the type. `None` for `var`.
pub fn stated(l: &mut Lowering<'_>, node: Option<Node<'_>>) -> Option<TermId> {
    node.filter(|node| node.kind() != "implicit_type").map(|node| value_of(l, node))
}

pub fn value_of<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>) -> TermId {
    l.descend(node, |l, node| match node.kind() {
        "identifier" | "generic_name" | "qualified_name" | "alias_qualified_name" => {
            let named = named(l, node);
            l.instance(named)
        }
        "predefined_type" => match PREDEFINED.iter().find(|(keyword, _)| *keyword == l.text(node)) {
            Some((_, name)) => l.standard(name, &[]),
            None if l.text(node) == "void" => TermId::NOTHING,
            None => l.standard("IntPtr", &[]),
        },
        "array_type" => {
            l.value(node.field("rank"));
            let element = value_of(l, node.field("type"));
            l.standard("Elements", &[element])
        }
        "nullable_type" => {
            let inner = node.field("type");
            let value = value_of(l, inner);
            let is_value_type = inner.is_some_and(|inner| {
                inner.kind() == "predefined_type" && !matches!(l.text(inner), "string" | "object")
            });
            if is_value_type { l.standard("Nullable", &[value]) } else { value }
        }
        "ref_type" | "scoped_type" | "pointer_type" => value_of(l, node.field("type")),
        "tuple_type" => {
            let shape = l.shape(node.span(), ScopeKind::Class, ShapeTraits::CONVERTS);
            let element = |element: Node<'_>| {
                let value = value_of(l, element.field("type"));
                element
                    .field("name")
                    .inspect(|name| _ = l.bind_in(l.facts[shape].members, name.span(), Role::Field, value));
                value
            };
            let elements = node.parts().into_iter().map(element).collect();
            l.facts[shape].bases = vec![l.tuple(elements)];
            l.term(Term::Object(shape))
        }
        "member_access_expression" => {
            let named = l.value(node);
            l.instance(named)
        }
        _ => l.opaque(node),
    })
}

pub fn type_parameters(l: &mut Lowering<'_>, node: Node<'_>) -> Vec<BindingId> {
    let names = node.child_of_kind("type_parameter_list").map(NodeExt::parts).unwrap_or_default().into_iter();
    let all =
        names.filter_map(|parameter| parameter.field("name")).map(|name| l.bind_type_parameter(name.span())).collect();
    for clause in node.parts_of_kind("type_parameter_constraints_clause") {
        let bounds = clause
            .parts()
            .into_iter()
            .filter_map(|constraint| constraint.field("type"))
            .map(|bound| value_of(l, bound))
            .collect();
        let name = clause.child_of_kind("identifier").inspect(|&name| _ = l.name(name, Space::TYPE));
        l.bound(name.map_or("", |name| l.text(name)), bounds);
    }
    all
}
