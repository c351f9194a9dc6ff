//! Expressions and statements.

use tree_sitter::Node;

use super::items::parameter;
use super::macros;
use super::paths::{apply, path, step, value_of};
use super::patterns::bind_pattern;
use crate::lang::resolution::AT;
use crate::model::{ScopeKind, Space, Term, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt};

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "identifier" | "scoped_identifier" | "self" => {
            let named = path(l, node, Space::VALUE);
            // A unit struct's name is its value.
            let is_type_like = l.text(node.field("name").unwrap_or(node)).starts_with(char::is_uppercase);
            let unit = is_type_like.then(|| l.instance(named));
            unit.map_or(named, |unit| l.both(vec![unit, named]))
        }
        "field_expression" => field(l, node, Space::FIELD),
        "generic_function" => callee(l, node),
        "call_expression" if node.field("function").is_some_and(|function| is_collect(l, function)) => collect(l, node),
        "call_expression" if l.text(node) == "Default::default()" => default_value(l, node),
        "call_expression" => {
            let callee = l.descend(node.field("function"), callee);
            let arguments = node.field("arguments").map(NodeExt::parts).unwrap_or_default();
            let values = arguments.into_iter().map(|argument| (argument.kind(), l.value(argument)));
            let arguments =
                values.filter(|(kind, _)| *kind != "attribute_item").map(|(_, value)| value.into()).collect();
            let result = l.call(callee, arguments, node.end_byte());
            if gets_range(l, node) { l.likely(result) } else { result }
        }
        "macro_invocation" => macros::invocation(l, node),
        "struct_expression" => struct_literal(l, node),
        "closure_expression" => l.function(node, |l, _, term| {
            let Some(list) = node.field("parameters") else { return };
            let is_parameter = |child: &Node<'_>| (child.is_named() && !child.is_extra()) || child.kind() == "_";
            list.children(&mut list.walk()).filter(is_parameter).for_each(|one| parameter(l, one, term));
            let stated = node.field("return_type").map(|stated| value_of(l, stated));
            l.result(term, stated);
            let value = l.value(node.field("body"));
            l.returns(value);
        }),
        "let_declaration" | "let_condition" => {
            let value = l.value(node.field("value"));
            l.value(node.field("alternative"));
            let stated = node.field("type").map(|stated| (value_of(l, stated), l.text(stated).contains('_')));
            stated.inspect(|&(stated, _)| l.expect(value, |_| stated));
            let value = match stated {
                Some((stated, true)) => l.term(Term::Completed(stated, value)),
                Some((stated, false)) => stated,
                None => value,
            };
            bind_pattern(l, node.field("pattern"), value, node.end_byte());
            TermId::NOTHING
        }
        "block" => l.block(node),
        "expression_statement" => {
            let value = l.last_value(node);
            if node.child_of_kind(";").is_some() { TermId::NOTHING } else { value }
        }
        "if_expression" | "while_expression" => {
            let consequence = l.in_scope(ScopeKind::Block, node.span(), |l| {
                l.value(node.field("condition"));
                l.value(node.field("consequence").or(node.field("body")))
            });
            let alternative = l.value(node.field("alternative"));
            l.both(vec![consequence, alternative])
        }
        "match_expression" => {
            let subject = l.value(node.field("value"));
            let arms = node.field("body").map(NodeExt::parts).unwrap_or_default();
            let values = arms
                .into_iter()
                .map(|arm| l.in_scope(ScopeKind::Block, arm.span(), |l| match_arm(l, arm, subject)))
                .collect();
            l.both(values)
        }
        "for_expression" => {
            let source = l.value(node.field("value"));
            let element = l.implied_calls(source, &["into_iter", "next", "unwrap"]);
            l.in_scope(ScopeKind::Block, node.span(), |l| {
                node.child_of_kind("label").inspect(|&label| _ = l.ignore(label));
                bind_pattern(l, node.field("pattern"), element, 0);
                l.value(node.field("body"))
            })
        }
        "return_expression" => {
            let value = l.last_value(node);
            l.returns(value)
        }
        "break_expression" | "continue_expression" => {
            l.children(node);
            TermId::NOTHING
        }
        _ => operation(l, node),
    }
}

fn operation(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "unary_expression" => {
            let operand = l.last_value(node);
            l.term(if node.child_of_kind("*").is_some() {
                Term::Dereferenced(operand)
            } else {
                Term::Arithmetic(operand, operand)
            })
        }
        "reference_expression" | "parenthesized_expression" | "else_clause" | "unsafe_block" | "const_block" => {
            l.last_value(node)
        }
        "try_expression" => {
            let value = l.last_value(node);
            l.implied_calls(value, &["unwrap"])
        }
        "await_expression" => {
            let value = l.last_value(node);
            l.term(Term::Awaited(value))
        }
        "async_block" => {
            let value = l.last_value(node);
            l.standard("Future", &[value])
        }
        "type_cast_expression" => {
            l.value(node.field("value"));
            value_of(l, node.field("type"))
        }
        "index_expression" => {
            let Some(&whole) = l.values(node).first() else { return TermId::UNKNOWN };
            if node.named_child(1).is_some_and(|index| index.kind() == "range_expression") {
                return whole;
            }
            let options = vec![l.implied_calls(whole, &["index"]), l.implied_member(whole, AT)];
            l.both(options)
        }
        "tuple_expression" => {
            let elements = l.values(node);
            l.tuple(elements)
        }
        "array_expression" | "range_expression" => {
            let first = l.values(node).first().copied().unwrap_or_default();
            l.standard(if node.kind() == "array_expression" { "Slice" } else { "Range" }, &[first])
        }
        "binary_expression" => l.arithmetic(node),
        "string_literal" | "raw_string_literal" => l.standard("Str", &[]),
        "integer_literal" | "float_literal" | "boolean_literal" | "char_literal" => l.standard("Primitive", &[]),
        "visibility_modifier" => l.ignore(node),
        _ => l.opaque(node),
    }
}

fn callee(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "field_expression" => field(l, node, Space::VALUE),
        "identifier" | "scoped_identifier" => path(l, node, Space::VALUE),
        "generic_function" => {
            let generic = l.descend(node.field("function"), callee);
            apply(l, generic, node)
        }
        _ => l.value(node),
    }
}

fn field(l: &mut Lowering<'_>, node: Node<'_>, space: Space) -> TermId {
    let receiver = l.value(node.field("value"));
    match node.field("field") {
        Some(number) if number.kind() == "integer_literal" => l.implied_member(receiver, l.text(number)),
        name => l.member(node, receiver, name, space),
    }
}

fn struct_literal(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let named = path(l, node.field("name"), Space::TYPE);
    let whole = l.instance(named);
    for part in node.field("body").map(NodeExt::parts).unwrap_or_default() {
        let name = part
            .field("field")
            .or(part.child_of_kind("identifier").filter(|_| part.kind() == "shorthand_field_initializer"));
        let field = name.map(|name| l.use_at(name.span(), UseForm::Label(whole), Space::FIELD));
        let value = l.value(part.field("value").unwrap_or(part));
        l.expect(value, |_| field.unwrap_or(whole));
    }
    whole
}

fn match_arm(l: &mut Lowering<'_>, arm: Node<'_>, subject: TermId) -> TermId {
    let Some(pattern) = arm.field("pattern") else { return l.value(arm) };
    let condition = pattern.field("condition");
    bind_pattern(l, pattern.parts().into_iter().find(|part| Some(*part) != condition), subject, 0);
    l.value(condition);
    l.value(arm.field("value"))
}

/// Its context says whose `default` it is.
fn default_value(l: &mut Lowering<'_>, call: Node<'_>) -> TermId {
    let Some(function) = call.field("function") else { return TermId::UNKNOWN };
    let (wanted, interface) = (l.term(Term::Contextual), path(l, function.field("path"), Space::TYPE));
    let class = l.type_of(wanted);
    let receiver = l.both(vec![class, interface]);
    let callee = step(l, function, receiver, Space::VALUE);
    l.call(callee, Vec::new(), call.end_byte());
    wanted
}

/// `get(1..2)` of a slice gives a slice, and no element.
fn gets_range(l: &Lowering<'_>, call: Node<'_>) -> bool {
    let method = call.field("function").and_then(|function| function.field("field"));
    method.is_some_and(|name| l.text(name).starts_with("get"))
        && call.field("arguments").is_some_and(|list| list.child_of_kind("range_expression").is_some())
}

fn is_collect(l: &Lowering<'_>, function: Node<'_>) -> bool {
    function.field("function").unwrap_or(function).field("field").is_some_and(|name| l.text(name) == "collect")
}

/// What is collected into is often written with `_` for its elements.
fn collect(l: &mut Lowering<'_>, call: Node<'_>) -> TermId {
    let (first, callee) = (l.facts.uses.len(), l.descend(call.field("function"), callee));
    l.value(call.field("arguments"));
    let stated = l.call(callee, Vec::new(), call.end_byte());
    let method = l.facts.uses[first..].iter().rfind(|used| used.call == Some(stated));
    let Some(UseForm::Member(source)) = method.map(|used| used.form) else { return stated };
    let element = l.implied_calls(source, &["next", "unwrap"]);
    let elements = l.standard("Slice", &[element]);
    if call.field("function").is_some_and(|function| function.kind() == "generic_function") {
        return l.term(Term::Completed(stated, elements));
    }
    l.both(vec![stated, elements])
}
