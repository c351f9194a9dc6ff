//! Expressions.

use tree_sitter::Node;

use super::annotations::{annotation, is_typing_form, last_name};
use super::declarations::lambda;
use super::statements::{assign_name, assignment, export_list, iterate};
use crate::model::{Argument, Role, ScopeKind, Space, Term, TermId, Word};
use crate::syntax::{Lowering, NodeExt};

/// Their keywords name the fields or the parameters of their first argument.
const PASSING_KEYWORDS_ON: [&str; 4] = ["replace", "dataclasses.replace", "partial", "functools.partial"];

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "identifier" => l.name(node, Space::all()),
        "attribute" => {
            let receiver = l.value(node.field("object"));
            let member = l.member(node, receiver, node.field("attribute"), Space::all());
            match last_name(l, node) {
                "__class__" => l.type_of(receiver),
                "__dict__" => dictionary(l, TermId::UNKNOWN),
                _ => member,
            }
        }
        "call" => call(l, node),
        "subscript" => subscript(l, node),
        "assignment" => assignment(l, node),
        "augmented_assignment" if node.field("left").is_some_and(|left| l.text(left) == "__all__") => {
            export_list(l, node.field("right"));
            l.opaque(node)
        }
        "named_expression" => {
            let (value, scope) = (l.value(node.field("value")), l.hoisting_scope());
            let id = node.field("name").map(|name| l.within(scope, |l| assign_name(l, name, Role::Variable, value)));
            id.inspect(|&id| l.facts[id].visible_from = node.end_byte() as u32);
            value
        }
        "lambda" => lambda(l, node),
        "none" => TermId::NOTHING,
        "string" | "concatenated_string" => literal(l, node, "str"),
        "integer" | "float" | "true" | "false" | "comparison_operator" | "not_operator" => literal(l, node, "int"),
        "parenthesized_expression" => l.last_value(node),
        "await" => {
            let value = l.last_value(node);
            l.term(Term::Awaited(value))
        }
        "yield" => {
            l.returns(TermId::UNKNOWN);
            l.opaque(node)
        }
        "boolean_operator" => l.logical(node, node.field("operator").is_some_and(|operator| operator.kind() == "and")),
        "binary_operator" => l.arithmetic(node),
        "conditional_expression" => {
            let parts = node.parts();
            l.branches(parts.get(1).copied(), parts.first().copied(), parts.get(2).copied())
        }
        "tuple" | "expression_list" => {
            let elements = l.values(node);
            if node.child_of_kind("list_splat").is_some() {
                l.standard("tuple", &[TermId::UNKNOWN])
            } else {
                l.tuple(elements)
            }
        }
        // What a collection starts with says little of what is added to it.
        "list" | "set" => {
            let elements = l.values(node);
            let element = l.either(elements);
            l.standard(if node.kind() == "list" { "list" } else { "set" }, &[element])
        }
        "dictionary" => {
            let pairs = l.values(node);
            let pair = l.either(pairs);
            dictionary(l, pair)
        }
        "pair" => {
            let pair = l.values(node);
            l.tuple(pair)
        }
        "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
            comprehension(l, node)
        }
        _ => l.opaque(node),
    }
}

fn literal(l: &mut Lowering<'_>, node: Node<'_>, class: &'static str) -> TermId {
    l.children(node);
    l.standard(class, &[])
}

fn dictionary(l: &mut Lowering<'_>, pair: TermId) -> TermId {
    let arguments = [l.position(pair, 0), l.position(pair, 1)];
    l.standard("dict", &arguments)
}

fn comprehension(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let (body, outer) = (node.field("body"), l.here.scope);
    // It does not see the names of a class that it stands in.
    let kind = if l.facts[outer].kind == ScopeKind::Class { ScopeKind::Function } else { ScopeKind::Block };
    let mut scope = outer;
    for clause in node.parts().into_iter().filter(|part| Some(*part) != body) {
        if clause.kind() != "for_in_clause" {
            l.within(scope, |l| l.value(clause));
            l.assume(clause.named_child(0), true, body.map(NodeExt::span));
            continue;
        }
        // Its source is evaluated outside the scope of its targets.
        let first = l.facts.bindings.len();
        let inner = l.within(scope, |l| {
            iterate(l, clause);
            l.open_scope(kind.clone(), node.span())
        });
        let targets = clause.field("left").map(NodeExt::span).unwrap_or_default();
        for binding in l.facts.bindings[first..].iter_mut().filter(|binding| targets.contains(binding.name)) {
            (binding.scope, binding.role, binding.traits) = (inner, Role::Variable, Default::default());
        }
        scope = inner;
    }
    let element = l.within(scope, |l| l.value(body));
    match node.kind() {
        "dictionary_comprehension" => dictionary(l, element),
        "generator_expression" => l.standard("Iterator", &[element]),
        "set_comprehension" => l.standard("set", &[element]),
        _ => l.standard("list", &[element]),
    }
}

fn subscript(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    if node.field("value").is_some_and(|head| is_typing_form(last_name(l, head))) {
        let value = annotation(l, node);
        return l.type_of(value);
    }
    let (head, indices) = (l.value(node.field("value")), node.fields("subscript"));
    let values: Vec<TermId> = indices.iter().map(|&index| l.value(index)).collect();
    let mut element = l.implied_calls(head, &["__getitem__"]);
    match indices[..] {
        [only] if only.kind() == "slice" => return head,
        [only] if only.kind() == "integer" => {
            let exact = l.implied_member(head, l.text(only));
            element = l.both(vec![exact, element]);
        }
        _ => {}
    }
    let arguments = values.into_iter().map(|value| l.instance(value)).collect();
    l.term(Term::Subscript(head, arguments, element))
}

fn call(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let (function, list) = (node.field("function"), node.field("arguments"));
    let (callee, name) = (l.value(function), function.map_or("", |function| l.text(function)));
    let parts =
        list.map_or_else(Vec::new, |list| if list.kind() == "argument_list" { list.parts() } else { vec![list] });
    if let Some(method) = name.strip_prefix("__all__.") {
        export_list(l, if method == "extend" { parts.first().copied() } else { list });
    }
    let is_cast = matches!(name, "cast" | "typing.cast" | "t.cast");
    let (passes_keywords_on, mut labelled) = (PASSING_KEYWORDS_ON.contains(&name), callee);
    let argument = |(index, &part): (usize, &Node<'_>)| match part.kind() {
        _ if is_cast && index == 0 => annotation(l, part).into(),
        kind if passes_keywords_on && index == 0 && kind != "keyword_argument" => {
            labelled = l.value(part);
            labelled.into()
        }
        "keyword_argument" => {
            let label = part.field("name").inspect(|&name| _ = l.label(name, labelled));
            Argument { label: label.map(|name| Word::of(l.text(name))), ..l.value(part.field("value")).into() }
        }
        kind => Argument { is_spread: kind.ends_with("_splat"), ..l.value(part).into() },
    };
    let arguments: Vec<Argument> = parts.iter().enumerate().map(argument).collect();
    let values: Vec<TermId> = arguments.iter().map(|argument| argument.value).collect();
    let result = l.call(callee, arguments, node.end_byte());
    match (name, &values[..]) {
        (_, [stated, ..]) if is_cast => *stated,
        ("super", []) => l.here.shape.map_or(TermId::UNKNOWN, |shape| l.term(Term::Super(shape))),
        ("super", &[class, ..]) => l.here.shape.map_or(TermId::UNKNOWN, |shape| l.term(Term::SuperOf(shape, class))),
        ("type", [value]) => l.type_of(*value),
        ("hasattr", [_, _]) if l.text(parts[0]) != "self" => {
            l.tests_type(node, parts[0], TermId::UNKNOWN);
            result
        }
        ("isinstance" | "issubclass", [_, class]) => {
            let instance = l.instance(*class);
            let shown = if name == "isinstance" { instance } else { l.type_of(instance) };
            l.tests_type(node, parts[0], shown);
            result
        }
        _ => result,
    }
}
