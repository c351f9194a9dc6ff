//! Expressions.

use tree_sitter::Node;

use super::members::{body, parameters, signature};
use super::patterns::{designate, pattern};
use super::types::{named, simple_name, value_of};
use crate::lang::resolution::{AT, ELEMENT};
use crate::model::{Argument, Role, ScopeKind, ShapeTraits, Space, Term, TermId, UseForm, Word};
use crate::syntax::{Lowering, NodeExt, Surroundings};

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "identifier" if l.text(node) == "_" => TermId::UNKNOWN,
        "identifier" | "generic_name" | "member_access_expression" | "member_binding_expression" => {
            access(l, node, Space::VALUE | Space::TYPE)
        }
        "this" => l.here.this,
        "base" => l.superclass(),
        "predefined_type" | "qualified_name" | "alias_qualified_name" | "array_type" | "nullable_type" => {
            named(l, node)
        }
        "invocation_expression" => {
            let function = node.field("function");
            let callee = l.descend(function, |l, function| access(l, function, Space::VALUE));
            let result = call(l, callee, node.field("arguments"), node);
            if function.is_some_and(|name| l.text(name) == "nameof") { l.standard("String", &[]) } else { result }
        }
        "conditional_access_expression" => {
            let subject = l.value(node.field("condition"));
            l.at(Surroundings { subject, ..l.here }, |l| l.value(node.parts().pop()))
        }
        "element_access_expression" | "element_binding_expression" => {
            let whole = node.field("expression").map_or(l.here.subject, |whole| l.value(whole));
            let indices = node.field("subscript").unwrap_or(node);
            l.children(indices);
            let is_slice =
                indices.named_child(0).is_some_and(|index| index.child_of_kind("range_expression").is_some());
            if is_slice { whole } else { l.implied_member(whole, AT) }
        }
        "object_creation_expression" | "implicit_object_creation_expression" => creation(l, node),
        "anonymous_object_creation_expression" => anonymous(l, node),
        "lambda_expression" => l.function(node, |l, _, term| {
            signature(l, node, term);
            body(l, node.field("body"));
        }),
        "anonymous_method_expression" => l.function(node, |l, _, term| {
            node.field("parameters").inspect(|&list| parameters(l, list, term));
            l.result(term, None);
            body(l, node.child_of_kind("block"));
        }),
        "assignment_expression" => {
            let (left, value) = (node.field("left"), l.value(node.field("right")));
            match left.filter(|left| matches!(left.kind(), "declaration_expression" | "tuple_expression")) {
                Some(names) => designate(l, names, value),
                None => {
                    let target = l.value(left);
                    l.expect(value, |_| target);
                }
            }
            value
        }
        "with_expression" => {
            let mut parts = node.parts().into_iter();
            let whole = l.value(parts.next());
            parts.for_each(|part| initialize(l, whole, part.named_child(0), part.named_child(1)));
            whole
        }
        _ => operation(l, node),
    }
}

fn operation(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let mut literal = |name: &'static str| {
        l.children(node);
        l.standard(name, &[])
    };
    match node.kind() {
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" | "interpolated_string_expression" => {
            literal("String")
        }
        "character_literal" => literal("Char"),
        "boolean_literal" => literal("Boolean"),
        "integer_literal" | "real_literal" => number(l, node),
        "null_literal" => TermId::NOTHING,
        "throw_expression" => {
            l.children(node);
            TermId::NOTHING
        }
        "cast_expression"
        | "as_expression"
        | "default_expression"
        | "array_creation_expression"
        | "stackalloc_expression" => {
            let stated = node.field("type").or(node.field("right"));
            let (value, operand) = (value_of(l, stated), node.field("value").or(node.field("left")));
            match node.child_of_kind("initializer_expression") {
                Some(initializer) => fill(l, initializer, value),
                None => _ = l.value(operand),
            }
            value
        }
        "typeof_expression" | "sizeof_expression" | "is_expression" => {
            l.value(node.field("left"));
            value_of(l, node.field("type").or(node.field("right")));
            l.standard(
                if node.kind() == "typeof_expression" {
                    "Type"
                } else if node.kind() == "is_expression" {
                    "Boolean"
                } else {
                    "Int32"
                },
                &[],
            )
        }
        "is_pattern_expression" => {
            let subject = l.value(node.field("expression"));
            pattern(l, node.field("pattern"), subject);
            l.standard("Boolean", &[])
        }
        "await_expression" => {
            let value = l.last_value(node);
            l.term(Term::Awaited(value))
        }
        "conditional_expression" => {
            l.branches(node.field("condition"), node.field("consequence"), node.field("alternative"))
        }
        "binary_expression" => match node.field("operator").map_or("", |operator| operator.kind()) {
            "??" => l.logical(node, false),
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => literal("Boolean"),
            _ => l.arithmetic(node),
        },
        "tuple_expression" => {
            let elements = l.values(node);
            l.tuple(elements)
        }
        "implicit_array_creation_expression" => l.last_value(node),
        "initializer_expression" | "collection_expression" => {
            let elements = l.values(node);
            let element = l.either(elements.clone());
            let whole = l.standard("Elements", &[element]);
            l.hand_on(whole, &elements, |l, wanted, _| l.implied_member(wanted, ELEMENT));
            whole
        }
        "argument" => {
            node.field("name").inspect(|&name| _ = l.ignore(name));
            l.value(last_child(node))
        }
        "parenthesized_expression"
        | "prefix_unary_expression"
        | "postfix_unary_expression"
        | "checked_expression"
        | "ref_expression"
        | "arrow_expression_clause"
        | "collection_element"
        | "expression_element" => {
            let own = node.child_of_kind("this");
            if own.is_some() { l.value(own) } else { l.last_value(node) }
        }
        _ => l.opaque(node),
    }
}

/// `this` is a keyword, and so no named child.
fn last_child(node: Node<'_>) -> Option<Node<'_>> {
    node.children(&mut node.walk()).filter(|child| !child.is_extra()).last()
}

fn number(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let text = l.text(node).to_ascii_lowercase();
    let name = match (node.kind(), text.chars().last()) {
        ("real_literal", Some('f')) => "Single",
        ("real_literal", Some('m')) => "Decimal",
        ("real_literal", _) => "Double",
        _ if text.ends_with("ul") => "UInt64",
        (_, Some('l')) => "Int64",
        (_, Some('u')) => "UInt32",
        _ => "Int32",
    };
    l.standard(name, &[])
}

fn access(l: &mut Lowering<'_>, node: Node<'_>, space: Space) -> TermId {
    let receiver = match node.kind() {
        "identifier" | "generic_name" => return simple_name(l, node, node, UseForm::Bare, space),
        "member_access_expression" => l.value(node.field("expression")),
        "member_binding_expression" => l.here.subject,
        "conditional_access_expression" => {
            let subject = l.value(node.field("condition"));
            return l.at(Surroundings { subject, ..l.here }, |l| {
                l.descend(node.parts().pop(), |l, rest| access(l, rest, space))
            });
        }
        _ => return l.value(node),
    };
    node.field("name").map_or(TermId::UNKNOWN, |name| simple_name(l, node, name, UseForm::Member(receiver), space))
}

pub fn call(l: &mut Lowering<'_>, callee: TermId, list: Option<Node<'_>>, whole: Node<'_>) -> TermId {
    let mut arguments = Vec::new();
    for argument in list.map(NodeExt::parts).unwrap_or_default() {
        let (name, value) = (argument.field("name"), last_child(argument));
        // In an attribute, `A = b` sets a property.
        let assigned = value.filter(|value| value.kind() == "assignment_expression" && whole.kind() == "attribute");
        if assigned.is_some() || argument.child_of_kind("=").is_some() {
            let made = l.instance(callee);
            initialize(
                l,
                made,
                assigned.map_or(argument.named_child(0), |one| one.field("left")),
                assigned.map_or(value, |one| one.field("right")),
            );
            continue;
        }
        let label = name.inspect(|&name| _ = l.label(name, callee)).map(|name| Word::of(l.text(name)));
        arguments.push(Argument { label, ..l.value(value).into() });
    }
    l.call(callee, arguments, whole.end_byte())
}

fn creation(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let wanted = node.field("type").is_none().then(|| l.term(Term::Contextual));
    let class = match wanted.zip(node.child_of_kind("new")) {
        Some((wanted, keyword)) => {
            let class = l.type_of(wanted);
            l.use_at(keyword.span(), UseForm::Means(class), Space::TYPE)
        }
        None => named(l, node.field("type")),
    };
    call(l, class, node.child_of_kind("argument_list"), node);
    let made = wanted.unwrap_or_else(|| l.instance(class));
    node.child_of_kind("initializer_expression").inspect(|&initializer| fill(l, initializer, made));
    made
}

fn fill(l: &mut Lowering<'_>, initializer: Node<'_>, whole: TermId) {
    for part in initializer.parts() {
        if part.kind() == "assignment_expression" {
            initialize(l, whole, part.field("left"), part.field("right"));
        } else {
            let element = l.value(part);
            l.expect(element, |l| l.implied_member(whole, ELEMENT));
        }
    }
}

fn initialize(l: &mut Lowering<'_>, whole: TermId, name: Option<Node<'_>>, value: Option<Node<'_>>) {
    let member = match name {
        Some(name) if name.kind() == "identifier" => l.member(name, whole, Some(name), Space::VALUE),
        index => l.at(Surroundings { subject: whole, ..l.here }, |l| l.value(index)),
    };
    match value {
        Some(nested) if nested.kind() == "initializer_expression" => {
            l.descend(nested, |l, nested| fill(l, nested, member))
        }
        value => {
            let value = l.value(value);
            l.expect(value, |_| member);
        }
    }
}

fn anonymous(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let shape = l.shape(node.span(), ScopeKind::Class, ShapeTraits::empty());
    let mut label = None;
    for part in node.parts() {
        if part.next_sibling().is_some_and(|next| next.kind() == "=") {
            label = Some(part);
            continue;
        }
        let value = l.value(part);
        let name = label.take().or(part.field("name")).unwrap_or(part);
        if name.kind() == "identifier" {
            l.bind_in(l.facts[shape].members, name.span(), Role::Field, value);
        }
    }
    l.term(Term::Object(shape))
}
