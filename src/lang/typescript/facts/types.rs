//! Types. Each gives a value of the type that it spells.

use tree_sitter::Node;

use super::classes::members;
use super::functions::function;
use crate::lang::resolution::{AT, ELEMENT};
use crate::model::{BindingId, ScopeKind, ShapeTraits, Space, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

pub fn value_of<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>) -> TermId {
    l.descend(node, spelled)
}

fn each(l: &mut Lowering<'_>, node: Node<'_>) -> Vec<TermId> {
    node.parts().into_iter().map(|part| value_of(l, part)).collect()
}

fn spelled(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "type_identifier" | "nested_type_identifier" | "generic_type" => {
            let named = l
                .descend(node.field("name").filter(|_| node.kind() == "generic_type").unwrap_or(node), |l, name| {
                    path(l, name, Space::TYPE)
                });
            let named = applied(l, named, node);
            let argument =
                if let Term::Apply(_, arguments) = &l.facts[named] { arguments.first().copied() } else { None };
            match node.field("name").map(|name| l.text(name)).zip(argument) {
                Some(("InstanceType", class)) => l.instance(class),
                Some(("ReturnType", function)) => {
                    // It is no call of the function.
                    let function = l.both(vec![function]);
                    l.call_with_any(function, 0)
                }
                Some(("Pick" | "Omit", whole)) => {
                    keys(l, node.field("type_arguments").and_then(|list| list.named_child(1)), whole);
                    l.instance(named)
                }
                Some(("Awaited", promise)) => l.term(Term::Awaited(promise)),
                _ => l.instance(named),
            }
        }
        "predefined_type" => match l.text(node) {
            "string" => l.standard("String", &[]),
            "number" | "boolean" | "bigint" | "symbol" => l.standard("Number", &[]),
            "void" | "never" => TermId::NOTHING,
            _ => TermId::UNKNOWN,
        },
        "this_type" => l.here.this,
        "type_query" if imported_module(l, node.named_child(0)).is_some() => {
            l.descend(node.named_child(0), |l, named| path(l, named, Space::VALUE))
        }
        "member_expression" if imported_module(l, Some(node)).is_some() => {
            let named = path(l, node, Space::TYPE);
            l.instance(named)
        }
        "literal_type" | "type_query" => l.last_value(node),
        "array_type" => {
            let element = each(l, node);
            l.standard("Array", &element)
        }
        "tuple_type" => {
            let elements = each(l, node);
            if node.child_of_kind("rest_type").is_some() {
                l.standard("Array", &[TermId::UNKNOWN])
            } else {
                l.tuple(elements)
            }
        }
        "required_parameter" | "optional_parameter" => {
            node.field("name").inspect(|&label| _ = l.ignore(label));
            value_of(l, node.field("type"))
        }
        "intersection_type" => {
            let parts = each(l, node);
            l.both(parts)
        }
        "function_type" | "constructor_type" => function(l, node),
        "object_type" => {
            let shape = l.shape(node.span(), ScopeKind::Class, ShapeTraits::STRUCTURAL | ShapeTraits::INTERFACE);
            members(l, Some(node), shape);
            l.term(Term::Object(shape))
        }
        "lookup_type" => {
            let whole = each(l, node).first().copied().unwrap_or_default();
            match node.named_child(1).map_or("", |key| l.text(key)) {
                "number" => l.implied_member(whole, ELEMENT),
                key if key.starts_with(['"', '\'']) => {
                    let name = node.named_child(1).and_then(|key| key.named_child(0)?.named_child(0));
                    l.member(node, whole, name, Space::VALUE | Space::FIELD)
                }
                _ => l.implied_member(whole, AT),
            }
        }
        "conditional_type" => l.in_scope(ScopeKind::Block, node.span(), |l| {
            let branches = each(l, node).into_iter().skip(2).chain([TermId::UNKNOWN]).collect();
            l.either(branches)
        }),
        "infer_type" => {
            node.named_child(0)
                .inspect(|name| _ = l.bind(name.span(), crate::model::Role::TypeParameter, TermId::UNKNOWN));
            value_of(l, node.named_child(1));
            TermId::UNKNOWN
        }
        "index_type_query" | "template_literal_type" => {
            each(l, node);
            l.standard("String", &[])
        }
        "identifier" | "member_expression" | "call_expression" => l.value(node),
        // A union, or a wrapper around one type.
        _ => {
            let options = each(l, node);
            l.either(options)
        }
    }
}

/// The strings in a union name members of `whole`.
fn keys(l: &mut Lowering<'_>, union: Option<Node<'_>>, whole: TermId) {
    l.descend(union, |l, node| match node.kind() {
        "string_fragment" => _ = l.member(node, whole, Some(node), Space::VALUE | Space::FIELD),
        "union_type" | "literal_type" | "string" => {
            node.parts().into_iter().for_each(|part| keys(l, Some(part), whole))
        }
        _ => {}
    });
}

/// In a type, `import("m")` is the module itself, and no promise. A repair may have hidden its brackets from the tree.
fn imported_module<'a>(l: &Lowering<'a>, node: Option<Node<'_>>) -> Option<&'a str> {
    let rest = l.source.get(node?.start_byte()..)?.strip_prefix("import(")?;
    rest.trim_start().strip_prefix(['"', '\''])?.split(['"', '\'']).next()
}

pub fn path(l: &mut Lowering<'_>, node: Node<'_>, space: Space) -> TermId {
    let Some(outer) = node.field("module").or(node.field("object")) else {
        let Some(module) = imported_module(l, Some(node)) else { return l.name(node, space) };
        l.ignore(node);
        return l.term(Term::Module(module.into()));
    };
    let outer = l.descend(outer, |l, outer| path(l, outer, Space::TYPE));
    l.member(node, outer, node.field("name").or(node.field("property")), space)
}

/// With the type arguments that `node` has.
pub fn applied(l: &mut Lowering<'_>, generic: TermId, node: Node<'_>) -> TermId {
    let arguments = node.field("type_arguments").map_or_else(Vec::new, |list| each(l, list));
    l.apply(generic, arguments)
}

pub fn type_parameters(l: &mut Lowering<'_>, node: Node<'_>) -> Vec<BindingId> {
    let bind = |parameter: Node<'_>| {
        let id = l.bind_type_parameter(parameter.field("name")?.span());
        l.facts[id].stated = parameter.field("constraint").map(|bound| value_of(l, bound));
        l.facts[id].value = value_of(l, parameter.field("value"));
        Some(id)
    };
    node.field("type_parameters").map(NodeExt::parts).unwrap_or_default().into_iter().filter_map(bind).collect()
}

pub fn alias(l: &mut Lowering<'_>, node: Node<'_>) {
    let outer = l.here.scope;
    let id = l.in_scope(ScopeKind::Block, node.span(), |l| {
        let (parameters, aliased) = (type_parameters(l, node), value_of(l, node.field("value")));
        l.alias(outer, node.field("name"), parameters, aliased)
    });
    id.inspect(|&id| l.facts[id].space = Space::TYPE);
}
