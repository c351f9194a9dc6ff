//! Expressions.

use tree_sitter::Node;

use super::statements::declare;
use super::types::{named, value_of, with_arguments};
use crate::lang::jvm::number;
use crate::lang::jvm::packages::enclosing_this;
use crate::lang::resolution::AT;
use crate::model::{
    Argument, Role, ScopeKind, Space, Span, Takes, Term, TermId, UseForm, Word, closer, is_word_character,
};
use crate::syntax::{Lowering, NodeExt};

const READ: Space = Space::VALUE.union(Space::GETTER).union(Space::EXTENSION).union(Space::TYPE);
const WRITTEN: Space = Space::VALUE.union(Space::SETTER).union(Space::EXTENSION);
const CALLED: Space = Space::METHOD.union(Space::VALUE).union(Space::EXTENSION);
const KEYWORDS: [&str; 6] = ["null", "true", "false", "break", "continue", "class"];

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "identifier" | "navigation_expression" => access(l, node, READ),
        "callable_reference" => {
            let (name, owner) =
                (node.child_of_kind("identifier"), node.child_of_kind("user_type").map(|owner| named(l, owner)));
            name.inspect(|name| _ = l.use_at(name.span(), owner.map_or(UseForm::Bare, UseForm::Member), CALLED | READ));
            TermId::UNKNOWN
        }
        "this_expression" => node.child_of_kind("identifier").map_or(l.here.this, |label| {
            l.ignore(label);
            enclosing_this(l, l.text(label))
        }),
        "super_expression" => node.child_of_kind("user_type").map_or(l.superclass(), |base| value_of(l, base)),
        "call_expression" => call_expression(l, node),
        "constructor_invocation" => {
            let class = node.child_of_kind("user_type").map_or(TermId::UNKNOWN, |class| named(l, class));
            call(l, class, node, None)
        }
        "user_type" => named(l, node),
        "annotation" if l.source[node.end_byte()..].starts_with('(') => hidden_arguments(l, node),
        "infix_expression" => {
            let receiver = l.value(node.named_child(0));
            let callee = l.member(node, receiver, node.parts().get(1).copied(), CALLED);
            let argument = l.value(node.parts().pop()).into();
            l.call(callee, vec![argument], node.end_byte())
        }
        "lambda_literal" => lambda(l, node),
        "assignment" => {
            let is_plain = node.field("operator").is_some_and(|operator| operator.kind() == "=");
            let target =
                l.descend(node.field("left"), |l, left| access(l, left, if is_plain { WRITTEN } else { READ }));
            let value = l.value(node.field("right"));
            l.expect(value, |_| target);
            TermId::NOTHING
        }
        _ => operation(l, node),
    }
}

fn operation(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "string_literal" | "multiline_string_literal" => {
            l.children(node);
            l.standard("String", &[])
        }
        // The grammar leaves `$name` as text.
        "string_content" if l.text(node) == "$" => {
            let rest = &l.source[node.end_byte()..];
            let length = rest.find(|next| !is_word_character(next) || next == '$').unwrap_or(rest.len());
            if rest.starts_with(|first: char| first.is_alphabetic() || first == '_') && &rest[..length] != "this" {
                l.use_at(Span::new(node.end_byte(), node.end_byte() + length), UseForm::Bare, READ);
            }
            TermId::UNKNOWN
        }
        "character_literal" => l.standard("Char", &[]),
        "number_literal" | "float_literal" => number(l, l.text(node), node.kind() == "float_literal"),
        "as_expression" => {
            l.value(node.field("left"));
            value_of(l, node.field("right"))
        }
        "is_expression" => {
            l.value(node.field("left"));
            let (shown, is_negated) = (value_of(l, node.field("right")), node.child_of_kind("is").is_none());
            node.field("left").inspect(|&subject| l.tests_type_as(node, subject, shown, !is_negated));
            l.standard("Boolean", &[])
        }
        "index_expression" => {
            let all = l.values(node).first().copied().unwrap_or_default();
            let options = vec![l.implied_member(all, AT), l.implied_calls(all, &["get"])];
            l.both(options)
        }
        "binary_expression" => match node.field("operator").map_or("", |operator| operator.kind()) {
            "?:" => l.logical(node, false),
            "+" | "-" | "*" | "/" | "%" => l.arithmetic(node),
            operator => {
                l.logical(node, operator == "&&");
                l.standard("Boolean", &[])
            }
        },
        "parenthesized_expression"
        | "unary_expression"
        | "annotated_expression"
        | "labeled_expression"
        | "annotated_lambda"
        | "spread_expression" => l.last_value(node),
        _ => l.opaque(node),
    }
}

/// A repair has hidden the arguments of this annotation from the grammar.
fn hidden_arguments(l: &mut Lowering<'_>, annotation: Node<'_>) -> TermId {
    let (start, rest) = (annotation.end_byte() - 1, &l.source[annotation.end_byte()..]);
    let characters = rest.split_inclusive(|_| true);
    let length = closer(characters.clone(), false).map_or(0, |close| characters.take(close + 1).map(str::len).sum());
    if let Some(tree) = l.parse_fragment(start, &format!("f{}\n", &rest[..length])) {
        let class = l.last_value(annotation);
        tree.root_node().named_child(0).inspect(|&listed| _ = call(l, class, listed, None));
    }
    TermId::UNKNOWN
}

fn access(l: &mut Lowering<'_>, node: Node<'_>, space: Space) -> TermId {
    let (receiver, name) = match node.kind() {
        "identifier" => (None, node),
        "navigation_expression" if let Some(name) = node.parts().pop() => (Some(l.value(node.named_child(0))), name),
        _ => return l.value(node),
    };
    let spelled = l.text(name);
    if KEYWORDS.contains(&spelled) {
        l.ignore(name);
        return match (spelled, receiver) {
            ("true" | "false", _) => l.standard("Boolean", &[]),
            (_, Some(class)) => {
                let value = l.instance(class);
                l.standard("Class", &[value])
            }
            _ => TermId::NOTHING,
        };
    }
    // A call of a type constructs it.
    let space = if space == CALLED && spelled.starts_with(char::is_uppercase) { space | Space::TYPE } else { space };
    match receiver {
        None => l.name(name, space),
        Some(receiver) if node.child_of_kind("::").is_some() => {
            l.member(node, receiver, Some(name), CALLED | READ);
            TermId::UNKNOWN
        }
        Some(receiver) => l.member(node, receiver, Some(name), space),
    }
}

/// The grammar has `f(a) { … }` as a call of a call.
fn call_expression(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let lambda = node.child_of_kind("annotated_lambda");
    let is_first_half = |inner: &Node<'_>| {
        inner.kind() == "call_expression"
            && inner.child_of_kind("annotated_lambda").is_none()
            && node.child_of_kind("value_arguments").is_none()
    };
    let listed = node.named_child(0).filter(is_first_half).unwrap_or(node);
    let callee = l.descend(listed.named_child(0), |l, callee| access(l, callee, CALLED));
    let callee = with_arguments(l, callee, listed.child_of_kind("type_arguments"));
    call(l, callee, listed, lambda)
}

pub fn call(l: &mut Lowering<'_>, callee: TermId, listed: Node<'_>, lambda: Option<Node<'_>>) -> TermId {
    let mut arguments = Vec::new();
    for argument in listed.child_of_kind("value_arguments").map(NodeExt::parts).unwrap_or_default() {
        let label =
            argument.child_of_kind("=").and(argument.named_child(0)).inspect(|&label| _ = l.label(label, callee));
        let value = argument.parts().pop();
        let is_spread = value.is_some_and(|value| value.kind() == "spread_expression");
        arguments.push(Argument {
            label: label.map(|label| Word::of(l.text(label))),
            is_spread,
            ..l.value(value).into()
        });
    }
    arguments.extend(lambda.map(|lambda| Argument { is_trailing: true, ..l.value(lambda).into() }));
    l.call(callee, arguments, lambda.unwrap_or(listed).end_byte())
}

/// What it is passed for says whether it has a receiver, and whether `it` is its own.
fn lambda(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    l.function(node, |l, _, term| {
        let wanted = l.term(Term::Expected(term));
        let receiver = l.term(Term::Receiver(wanted));
        l.here.this = if l.here.this == TermId::UNKNOWN { receiver } else { l.either(vec![receiver, l.here.this]) };
        let list = node.child_of_kind("lambda_parameters");
        for names in list.map(NodeExt::parts).unwrap_or_default() {
            let value = l.parameter(term, None, Takes::One);
            declare(l, Some(names), value, 0);
        }
        if list.is_none() {
            let value = l.parameter(term, None, Takes::OneOrNone);
            l.bind_as(l.here.scope, "it", Span::at(node.start_byte()), Role::Parameter, value);
        }
        l.result(term, None);
        let body = |l: &mut Lowering<'_>| {
            node.parts().into_iter().filter(|part| Some(*part) != list).map(|part| l.value(part)).last()
        };
        let value =
            l.in_scope(ScopeKind::Receiver(receiver), node.span(), |l| l.in_scope(ScopeKind::Block, node.span(), body));
        l.returns(value.unwrap_or(TermId::NOTHING));
    })
}
