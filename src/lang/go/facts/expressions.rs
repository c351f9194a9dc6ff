//! Expressions.

use tree_sitter::Node;

use super::declarations;
use super::types::value_of;
use crate::lang::resolution::{AT, KEY};
use crate::model::{Argument, Space, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "identifier" if l.text(node) != "_" => l.name(node, Space::all()),
        "selector_expression" => {
            let receiver = l.value(node.field("operand"));
            l.member(node, receiver, node.field("field"), Space::all())
        }
        "call_expression" => call(l, node),
        "func_literal" => declarations::literal(l, node),
        "composite_literal" => {
            let value = value_of(l, node.field("type"));
            l.descend(node.field("body"), |l, body| fill(l, body, value));
            value
        }
        "type_assertion_expression" | "type_conversion_expression" => {
            l.value(node.field("operand"));
            let value = value_of(l, node.field("type"));
            // `f[T](x)` and `fs[i](x)` are read as conversions.
            if node.field("type").is_some_and(|named| named.kind() == "generic_type")
                && node.kind() == "type_conversion_expression"
            {
                let Term::Instance(callee) = l.facts[value] else { return value };
                return l.call_with_any(callee, node.end_byte());
            }
            value
        }
        "type_instantiation_expression" => {
            let named = l.values(node);
            let arguments = named.iter().skip(1).map(|&argument| l.instance(argument)).collect();
            l.apply(named.first().copied().unwrap_or_default(), arguments)
        }
        "index_expression" => {
            let (operand, index) = (l.value(node.field("operand")), l.value(node.field("index")));
            let (argument, element) = (l.instance(index), l.implied_member(operand, AT));
            l.term(Term::Subscript(operand, [argument].into(), element))
        }
        "slice_expression" => l.values(node).first().copied().unwrap_or_default(),
        "unary_expression" => {
            let operand = l.value(node.field("operand"));
            if node.child_of_kind("<-").is_some() { l.implied_member(operand, KEY) } else { operand }
        }
        "binary_expression"
            if node.field("operator").is_some_and(|operator| matches!(operator.kind(), "<<" | ">>")) =>
        {
            l.values(node).first().copied().unwrap_or_default()
        }
        "binary_expression" => l.arithmetic(node),
        "parenthesized_expression" | "literal_element" => l.last_value(node),
        "nil" => TermId::NOTHING,
        "interpreted_string_literal" | "raw_string_literal" => l.standard("string", &[]),
        "int_literal" | "float_literal" | "rune_literal" | "true" | "false" | "iota" => l.standard("int", &[]),
        _ => l.opaque(node),
    }
}

fn call(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let function = node.field("function");
    let generic = l.value(function);
    let types = node
        .field("type_arguments")
        .map(NodeExt::parts)
        .unwrap_or_default()
        .into_iter()
        .map(|one| value_of(l, one))
        .collect();
    let callee = l.apply(generic, types);
    let parts = node.field("arguments").map(NodeExt::parts).unwrap_or_default();
    let argument = |part: Node<'_>| Argument { is_spread: part.kind() == "variadic_argument", ..l.value(part).into() };
    let arguments: Vec<Argument> = parts.into_iter().map(argument).collect();
    let made = arguments
        .first()
        .filter(|_| function.is_some_and(|name| matches!(l.text(name), "make" | "new")))
        .map(|first| first.value);
    let result = l.call(callee, arguments, node.end_byte());
    made.map_or(result, |named| l.instance(named))
}

/// Visits the elements of a literal of the type that `value` has.
fn fill(l: &mut Lowering<'_>, body: Node<'_>, value: TermId) {
    let element =
        |l: &mut Lowering<'_>, part: Option<Node<'_>>, member: &str| match part.and_then(|part| part.named_child(0)) {
            Some(inner) if inner.kind() == "literal_value" => {
                let elided = l.implied_member(value, member);
                l.descend(inner, |l, inner| fill(l, inner, elided));
            }
            Some(name) if name.kind() == "identifier" && member == KEY => _ = l.label(name, value),
            inner => _ = l.value(inner),
        };
    for part in body.parts() {
        element(l, part.field("key"), KEY);
        element(l, part.field("value").or(Some(part)), AT);
    }
}
