//! Ruby's scopes, bindings, uses and terms.
//!
//! A constant is a name in a namespace. A method is only ever a member, so a call with no receiver is one of `self`.

mod calls;
mod classes;
mod variables;

use tree_sitter::Node;

use crate::model::{ScopeKind, Space, Span, Term, TermId};
use crate::syntax::{Lowerer, Lowering, NodeExt, Surroundings};

pub const LOWERER: Lowerer =
    Lowerer { root: file, ..Lowerer::new(visit, &["identifier", "constant", "instance_variable", "class_variable"]) };

fn file(l: &mut Lowering<'_>, root: Node<'_>) {
    let whole = Span::new(0, l.source.len());
    l.in_scope(ScopeKind::Namespace("".into()), whole, |l| {
        l.in_scope(ScopeKind::Function, whole, |l| sequence(l, root))
    });
}

/// Its last value. The bodies of heredocs stand among the statements as comments do.
fn sequence(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let mut value = TermId::NOTHING;
    for part in node.named_children(&mut node.walk()).filter(|part| part.kind() != "comment") {
        let own = l.value(part);
        value = if part.is_extra() { value } else { own };
    }
    value
}

fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let mut literal = |name: &'static str| {
        sequence(l, node);
        l.standard(name, &[])
    };
    match node.kind() {
        "string" | "heredoc_beginning" => literal("String"),
        "simple_symbol" | "bare_symbol" if node.child_of_kind("interpolation").is_none() => calls::symbol(l, node),
        "array" | "string_array" | "symbol_array" => literal("Array"),
        "hash" => literal("Hash"),
        "integer" => literal("Integer"),
        "nil" => TermId::NOTHING,
        "self" => l.here.this,
        "class" | "module" => classes::class(l, node),
        "singleton_class" => classes::singleton(l, node),
        "method" | "singleton_method" => classes::method(l, node),
        "alias" => classes::alias(l, node.field("name"), node.field("alias")),
        "constant" => l.name(node, Space::TYPE),
        "scope_resolution" => {
            let outer = match node.field("scope") {
                None => {
                    let top = l.open_scope(ScopeKind::Namespace("".into()), node.span());
                    l.term(Term::Scope(top))
                }
                scope => l.value(scope),
            };
            l.member(node, outer, node.field("name"), Space::TYPE)
        }
        "identifier" => variables::local_or_call(l, node),
        "instance_variable" | "class_variable" => variables::field(l, node),
        "call" | "super" => calls::call(l, node),
        "block" | "do_block" | "lambda" => calls::block(l, node),
        // `{ a: }` reads `a`.
        "pair" if let (Some(key), None) = (node.field("key"), node.field("value")) => variables::local_or_call(l, key),
        "assignment" | "operator_assignment" => variables::assignment(l, node),
        "exception_variable" => variables::assign_each(l, node),
        "return" => {
            let value = node.named_child(0).map_or(TermId::NOTHING, |list| l.last_value(list));
            l.returns(value)
        }
        "body_statement" | "block_body" | "parenthesized_statements" => sequence(l, node),
        _ => control(l, node),
    }
}

fn control(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    if matches!(node.kind(), "while" | "until" | "for" | "while_modifier" | "until_modifier") {
        l.facts.loops.push(node.span());
    }
    match node.kind() {
        "for" | "in_clause" | "match_pattern" | "test_pattern" => {
            let pattern = node
                .field("pattern")
                .inspect(|&pattern| variables::assign(l, pattern, TermId::UNKNOWN, pattern.end_byte()));
            node.parts().into_iter().filter(|part| Some(*part) != pattern).for_each(|part| _ = l.value(part));
            TermId::UNKNOWN
        }
        "binary" if node.field("operator").is_some_and(|operator| operator.kind() == "||") => {
            l.at(Surroundings { block: node.span(), ..l.here }, |l| l.logical(node, false))
        }
        // What these assign may not have been assigned after them.
        "then" | "else" | "do" | "rescue" | "begin" | "binary" | "conditional" | "if_modifier" | "unless_modifier"
        | "while_modifier" | "until_modifier" | "rescue_modifier" => {
            l.at(Surroundings { block: node.span(), ..l.here }, |l| sequence(l, node));
            TermId::UNKNOWN
        }
        _ => {
            sequence(l, node);
            TermId::UNKNOWN
        }
    }
}
