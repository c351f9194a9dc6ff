//! Expressions.

use tree_sitter::Node;

use super::declarations::{anonymous, parameters};
use super::types::{in_arrays, named, value_of, with_arguments};
use crate::lang::ELEMENT;
use crate::lang::jvm::number;
use crate::lang::jvm::packages::{enclosing_this, is_file_class, own_package};
use crate::model::{Argument, Role, Space, Takes, Term, TermId, Word};
use crate::syntax::{Lowering, NodeExt};

const VARIABLES: Space = Space::VALUE.union(Space::INTERNAL);
const METHODS: Space = Space::METHOD.union(Space::ACCESSOR);

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "identifier" | "field_access" => access(l, node, VARIABLES),
        "this" => l.here.this,
        "super" => l.superclass(),
        "method_invocation" => {
            let (object, name) = (node.field("object"), node.field("name"));
            let callee = match (object, name) {
                (None, Some(name)) => l.name(name, METHODS),
                _ => {
                    // What is called on a class may be an extension at the top of a Kotlin file.
                    let is_for_file = object.is_some_and(|object| is_file_class(l.text(object)));
                    let receiver = receiver(l, object);
                    l.member(node, receiver, name, if is_for_file { METHODS | Space::EXTENSION } else { METHODS })
                }
            };
            let callee = with_arguments(l, callee, node.field("type_arguments"));
            call(l, callee, node)
        }
        "explicit_constructor_invocation" => {
            l.value(node.field("object"));
            let Some(keyword) = node.field("constructor") else { return l.opaque(node) };
            let made = if keyword.kind() == "this" { l.here.this } else { l.first_base() };
            let callee = l.constructing_word(keyword, made);
            call(l, callee, node)
        }
        "object_creation_expression" => creation(l, node),
        "method_reference" => {
            let owner = receiver(l, node.named_child(0));
            match node.child_of_kind("new") {
                Some(keyword) => l.call_with_any(owner, keyword.end_byte()),
                None => l.member(node, owner, node.parts().pop(), METHODS),
            };
            TermId::UNKNOWN
        }
        "lambda_expression" => l.function(node, |l, _, term| {
            match node.field("parameters") {
                Some(only) if only.kind() == "identifier" => {
                    let value = l.parameter(term, None, Takes::One);
                    l.name_parameter(only.span(), value);
                }
                list => list.into_iter().for_each(|list| parameters(l, list, term)),
            }
            l.result(term, None);
            let value = l.value(node.field("body"));
            node.field("body").filter(|body| body.kind() != "block").inspect(|_| _ = l.returns(value));
        }),
        "assignment_expression" => {
            let (target, value) = (l.value(node.field("left")), l.value(node.field("right")));
            l.expect(value, |_| target);
            target
        }
        _ => operation(l, node),
    }
}

fn operation(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "string_literal" => l.standard("String", &[]),
        "character_literal" => l.standard("Char", &[]),
        "true" | "false" => l.standard("Boolean", &[]),
        "null_literal" => TermId::NOTHING,
        kind if kind.ends_with("integer_literal") => number(l, l.text(node), false),
        kind if kind.ends_with("floating_point_literal") => number(l, l.text(node), true),
        "class_literal" => {
            let value = value_of(l, node.named_child(0));
            l.standard("Class", &[value])
        }
        "cast_expression" => {
            let types = node.fields("type").into_iter().map(|one| value_of(l, one)).collect();
            let (stated, value) = (l.both(types), l.value(node.field("value")));
            l.expect(value, |_| stated);
            stated
        }
        "array_access" => {
            let all = l.value(node.field("array"));
            l.value(node.field("index"));
            l.implied_member(all, ELEMENT)
        }
        "array_creation_expression" => {
            let element = value_of(l, node.field("type"));
            node.fields("dimensions").into_iter().chain(node.field("value")).for_each(|part| _ = l.value(part));
            in_arrays(l, element, node)
        }
        "ternary_expression" => {
            l.branches(node.field("condition"), node.field("consequence"), node.field("alternative"))
        }
        "binary_expression" => binary(l, node),
        "parenthesized_expression" | "unary_expression" | "update_expression" | "expression_statement" => {
            l.last_value(node)
        }
        kind if kind.ends_with("_type") || kind == "scoped_identifier" || kind.ends_with("type_identifier") => {
            named(l, node)
        }
        _ => l.opaque(node),
    }
}

fn binary(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let (left, right) = (node.field("left"), node.field("right"));
    let has_text = [left, right].into_iter().flatten().any(|side| side.kind() == "string_literal");
    let (left, right) = (l.value(left), l.value(right));
    match node.field("operator").map_or("", |operator| operator.kind()) {
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => l.standard("Boolean", &[]),
        "+" if has_text => l.standard("String", &[]),
        "<<" | ">>" | ">>>" => left,
        _ => l.term(Term::Arithmetic(left, right)),
    }
}

/// What stands before a dot may be a type or a package too.
fn receiver(l: &mut Lowering<'_>, node: Option<Node<'_>>) -> TermId {
    l.descend(node, |l, node| {
        let word = Word::of(l.text(node));
        let is_imported =
            |l: &Lowering<'_>| l.facts.bindings.iter().any(|one| one.role == Role::Import && one.word == word);
        match node.kind() {
            "identifier" if is_file_class(l.text(node)) && !is_imported(l) => own_package(l),
            "identifier" | "field_access" => access(l, node, VARIABLES | Space::TYPE),
            _ => l.value(node),
        }
    })
}

fn access(l: &mut Lowering<'_>, node: Node<'_>, space: Space) -> TermId {
    let Some(object) = node.field("object") else { return l.name(node, space) };
    let outer = receiver(l, Some(object));
    match node.field("field") {
        Some(keyword) if keyword.kind() == "this" => {
            enclosing_this(l, l.text(object).rsplit('.').next().unwrap_or_default())
        }
        name => l.member(node, outer, name, space),
    }
}

fn creation(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let (outer, name) = (node.child(0).filter(Node::is_named), node.field("type"));
    let class = match outer.zip(name.filter(|name| name.kind() == "type_identifier")) {
        Some((outer, name)) => {
            let outer = l.value(outer);
            l.member(node, outer, Some(name), Space::TYPE)
        }
        None => named(l, name),
    };
    let made = call(l, class, node);
    let made = if name.is_some_and(|name| l.text(name).ends_with("<>")) { made } else { l.instance(class) };
    node.child_of_kind("class_body").map_or(made, |body| {
        let base = l.instance(class);
        let shape = anonymous(l, body, base);
        l.term(Term::Object(shape))
    })
}

pub fn call(l: &mut Lowering<'_>, callee: TermId, node: Node<'_>) -> TermId {
    let list = node.field("arguments");
    let arguments =
        list.map(NodeExt::parts).unwrap_or_default().into_iter().map(|one| Argument::from(l.value(one))).collect();
    l.call(callee, arguments, list.unwrap_or(node).end_byte())
}
