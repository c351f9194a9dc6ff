//! Expressions.

use tree_sitter::Node;

use super::functions::lambda;
use super::names::{MEMBERS, TYPES, below, path};
use super::types::{specified, value_of};
use super::{FIELDS, is_cpp};
use crate::lang::c::declarators::is_type_specifier;
use crate::lang::resolution::AT;
use crate::model::{Argument, Space, Term, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt};

/// What a name in an expression can be. A macro or `sizeof` can be handed a type.
pub fn expression_space(l: &Lowering<'_>) -> Space {
    let has_receiver = is_cpp(l) && l.here.this != TermId::UNKNOWN;
    TYPES | Space::VALUE | if has_receiver { MEMBERS } else { Space::empty() }
}

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "identifier" | "qualified_identifier" | "template_function" => path(l, Some(node), expression_space(l)),
        "this" if is_cpp(l) && l.here.this != TermId::UNKNOWN => l.here.this,
        // In a header of C's it is a name.
        "this" => l.name(node, Space::VALUE),
        "field_expression" => {
            let receiver = l.value(node.field("argument"));
            match node.field("field") {
                Some(name) if name.kind() == "field_identifier" => {
                    l.member(node, receiver, Some(name), MEMBERS | Space::MACRO)
                }
                name => below(l, Some(receiver), name, MEMBERS),
            }
        }
        "call_expression" => call_expression(l, node),
        "new_expression" | "compound_literal_expression" => {
            let (made, list) = (value_of(l, node.field("type")), node.field("arguments").or(node.field("value")));
            node.field("placement").into_iter().chain(node.field("declarator")).for_each(|part| l.children(part));
            match l.facts[made] {
                Term::Instance(class)
                    if is_cpp(l) && list.is_none_or(|list| list.child_of_kind("initializer_pair").is_none()) =>
                {
                    _ = call(l, class, list)
                }
                _ => {
                    let value = l.value(list);
                    l.expect(value, |_| made);
                }
            }
            made
        }
        "cast_expression" => {
            let stated = value_of(l, node.field("type"));
            l.value(node.field("value"));
            stated
        }
        "initializer_list" => initializer_list(l, node),
        "lambda_expression" => lambda(l, node),
        _ => operation(l, node),
    }
}

fn operation(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "number_literal" => match l.text(node) {
            text if text.bytes().all(|digit| digit.is_ascii_digit()) && text != "0" => l.standard("_int", &[]),
            text if text.contains('.') => l.standard(if text.ends_with('f') { "_float" } else { "_double" }, &[]),
            _ => TermId::UNKNOWN,
        },
        "true" | "false" => l.standard("_bool", &[]),
        "subscript_expression" | "pointer_expression" => {
            let whole = l.values(node).first().copied().unwrap_or_default();
            let is_address = node.field("operator").is_some_and(|operator| operator.kind() == "&");
            if is_address || !is_cpp(l) {
                return if is_cpp(l) { l.likely(whole) } else { whole };
            }
            let options = vec![l.implied_member(whole, AT), whole];
            l.both(options)
        }
        "assignment_expression" => {
            let (target, value) = (l.value(node.field("left")), l.value(node.field("right")));
            l.expect(value, |_| target);
            target
        }
        "conditional_expression" => {
            l.branches(node.field("condition"), node.field("consequence"), node.field("alternative"))
        }
        "binary_expression"
            if !is_cpp(l) && node.field("operator").is_some_and(|operator| matches!(operator.kind(), "+" | "-")) =>
        {
            l.values(node).first().copied().unwrap_or_default()
        }
        "parenthesized_expression" | "update_expression" | "comma_expression" => l.last_value(node),
        "type_descriptor" | "type_identifier" | "template_type" | "primitive_type" => value_of(l, node),
        _ if is_type_specifier(&node) => {
            let is_declared =
                node.field("name").is_some_and(|name| l.facts.outline.named_at(name.start_byte()).is_some());
            specified(l, node, is_declared)
        }
        _ => l.opaque(node),
    }
}

fn call_expression(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let function = node.field("function");
    let is_cast = |function: &Node<'_>| {
        function.kind() == "template_function"
            && function.field("name").is_some_and(|name| l.text(name).ends_with("_cast"))
    };
    if let Some(cast) = function.filter(is_cast) {
        cast.field("name").inspect(|&name| _ = l.name(name, Space::VALUE));
        l.value(node.field("arguments"));
        return value_of(l, cast.field("arguments").and_then(|list| list.named_child(0)));
    }
    let callee = l.value(function);
    call(l, callee, node.field("arguments"))
}

pub fn call(l: &mut Lowering<'_>, callee: TermId, list: Option<Node<'_>>) -> TermId {
    let argument = |one: Node<'_>| {
        // A macro may take its argument for the name of a field.
        let value = if one.kind() == "identifier" { l.name(one, expression_space(l) | FIELDS) } else { l.value(one) };
        Argument { is_spread: one.kind() == "parameter_pack_expansion", ..value.into() }
    };
    let arguments = list.map(NodeExt::parts).into_iter().flatten().map(argument).collect();
    l.call(callee, arguments, list.map_or(0, |list| list.end_byte()))
}

/// Its designators name fields of what is wanted where it stands.
fn initializer_list(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let whole = l.term(Term::Contextual);
    l.facts.contexts.insert(whole, TermId::UNKNOWN);
    for part in node.parts() {
        let designate = |holder: TermId, designator: Node<'_>| match designator.kind() {
            "field_designator" if let Some(name) = designator.named_child(0) => {
                l.use_at(name.span(), UseForm::Member(holder), FIELDS)
            }
            _ => {
                l.children(designator);
                holder
            }
        };
        let wanted = part.fields("designator").into_iter().fold(whole, designate);
        let value = l.value(if part.kind() == "initializer_pair" { part.field("value") } else { Some(part) });
        l.expect(value, |_| wanted);
    }
    whole
}
