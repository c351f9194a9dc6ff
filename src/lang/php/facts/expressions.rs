//! Expressions.

use tree_sitter::Node;

use super::PROPERTIES;
use super::names::{class_named, own_class, path};
use crate::model::{Argument, Role, ScopeId, Space, Span, TermId, UseForm, Word};
use crate::syntax::{Lowering, NodeExt, compiled};

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "name" | "qualified_name" | "relative_name" => path(l, node.span(), None, Space::VALUE),
        "text" => template(l, node),
        "null" => TermId::NOTHING,
        "string" | "integer" | "float" | "boolean" => l.standard("Scalar", &[]),
        "member_access_expression" | "nullsafe_member_access_expression" | "scoped_property_access_expression" => {
            member(l, node, PROPERTIES)
        }
        "member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression" => {
            let callee = member(l, node, Space::METHOD);
            call(l, callee, node.field("arguments"), node)
        }
        "class_constant_access_expression" => {
            let class = class_named(l, node.named_child(0));
            match node.parts().pop() {
                Some(keyword) if l.text(keyword) == "class" => l.ignore(keyword),
                name => l.member(node, class, name, Space::VALUE),
            }
        }
        "function_call_expression" => {
            let callee = l.value(node.field("function"));
            defined_constant(l, node);
            call(l, callee, node.field("arguments"), node)
        }
        "object_creation_expression" | "attribute" => {
            let Some(name) = node.named_child(0).filter(|name| name.kind() != "anonymous_class") else {
                return l.last_value(node);
            };
            let class = match own_class(l, l.text(name)).filter(|_| name.kind() == "name") {
                Some(own) => l.constructing_word(name, own),
                None => class_named(l, Some(name)),
            };
            call(l, class, node.child_of_kind("arguments"), node);
            l.instance(class)
        }
        "binary_expression" => match node.field("operator").map_or("", |operator| operator.kind()) {
            "instanceof" => {
                l.value(node.field("left"));
                let class = class_named(l, node.field("right"));
                let shown = l.instance(class);
                node.field("left").inspect(|&subject| l.tests_type(node, subject, shown));
                TermId::UNKNOWN
            }
            "??" => l.logical(node, false),
            operator @ ("&&" | "||" | "and" | "or") => {
                l.logical(node, matches!(operator, "&&" | "and"));
                TermId::UNKNOWN
            }
            _ => l.opaque(node),
        },
        "conditional_expression" => l.branches(node.field("condition"), node.field("body"), node.field("alternative")),
        "parenthesized_expression" | "clone_expression" | "by_ref" => l.last_value(node),
        "named_label_statement" | "goto_statement" | "declare_directive" => l.ignore(node),
        _ => l.opaque(node),
    }
}

/// The code that a template has in braces is not parsed.
fn template(l: &mut Lowering<'_>, text: Node<'_>) -> TermId {
    for code in compiled(r"(?s)\{\{.*?\}\}|\{!!.*?!!\}|@\w+ ?\([^\n]*\)").find_iter(l.text(text)) {
        l.unparsed(Span::new(text.start_byte() + code.start(), text.start_byte() + code.end()));
    }
    TermId::UNKNOWN
}

fn member(l: &mut Lowering<'_>, node: Node<'_>, space: Space) -> TermId {
    let receiver =
        node.field("object").map(|object| l.value(object)).unwrap_or_else(|| class_named(l, node.field("scope")));
    match node.field("name") {
        Some(name) if name.kind() == "name" || node.kind() == "scoped_property_access_expression" => {
            l.member(node, receiver, Some(name), space)
        }
        computed => {
            l.value(computed);
            TermId::UNKNOWN
        }
    }
}

/// Binds the name in `define('NAME', …)`, where the outline has it.
fn defined_constant(l: &mut Lowering<'_>, call: Node<'_>) {
    let is_it = call.field("function").is_some_and(|function| l.text(function) == "define");
    let declared =
        l.facts.outline.named_around(call.start_byte()).filter(|own| is_it && call.span().contains(own.name_span));
    if let Some(name) = declared.map(|own| own.name_span) {
        l.bind_in(ScopeId::FILE, name, Role::Variable, TermId::UNKNOWN);
    }
}

pub fn call(l: &mut Lowering<'_>, callee: TermId, list: Option<Node<'_>>, whole: Node<'_>) -> TermId {
    let argument = |node: Node<'_>| {
        let label = node.field("name").inspect(|name| _ = l.use_at(name.span(), UseForm::Label(callee), PROPERTIES));
        let is_spread = l.text(node).starts_with("...");
        Argument { label: label.map(|name| Word::of(l.text(name))), is_spread, ..l.value(node.parts().pop()).into() }
    };
    let arguments = list.map(NodeExt::parts).into_iter().flatten().map(argument).collect();
    l.call(callee, arguments, list.unwrap_or(whole).end_byte())
}
