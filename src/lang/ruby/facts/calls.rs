//! Calls, and the blocks that they take.

use tree_sitter::Node;

use super::classes::{anonymous, directive};
use super::variables::parameters;
use crate::lang::ruby::outline::{command, quoted_name};
use crate::model::{Argument, Space, Term, TermId, UseForm, Word};
use crate::syntax::{Lowering, NodeExt};

/// What a block of these defines belongs to a new class.
const MAKES_CLASS: [&str; 4] = ["Struct.new", "Class.new", "Module.new", "Data.define"];

pub fn receiver_of(l: &mut Lowering<'_>, call: Node<'_>) -> TermId {
    call.field("receiver").map_or(l.here.this, |receiver| l.value(receiver))
}

pub fn call(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let (method, receiver) =
        (if node.kind() == "super" { Some(node) } else { node.field("method") }, node.field("receiver"));
    if let Some((name, arguments)) = command(node, l.source)
        && directive(l, name, &arguments)
    {
        return method.map_or(TermId::UNKNOWN, |method| l.ignore(method));
    }
    let (name, on, end) = (method.map_or("", |method| l.text(method)), receiver_of(l, node), node.end_byte());
    let arguments = node
        .field("arguments")
        .map(NodeExt::parts)
        .unwrap_or_default()
        .into_iter()
        .map(|one| argument(l, one))
        .collect();
    match node.field("block") {
        Some(block) if MAKES_CLASS.iter().any(|maker| l.text(node).starts_with(maker)) => {
            anonymous(l, block, |l| l.value(block))
        }
        // It runs with another `self`.
        Some(block) if name.ends_with("_eval") || name.ends_with("_exec") => anonymous(l, block, |l| l.value(block)),
        block => l.value(block),
    };
    let Some(method) = method else { return TermId::UNKNOWN };
    match (name, receiver) {
        ("super", None) => {
            let (base, around) =
                (l.superclass(), l.facts.outline.named_around(node.start_byte()).map(|own| own.name().to_owned()));
            let callee = match around.as_deref() {
                Some("initialize") => l.constructing_word(method, base),
                name => {
                    let base = if matches!(l.facts[l.here.this], Term::TypeOf(_)) { l.type_of(base) } else { base };
                    let overridden = l.implied_member(base, name.unwrap_or_default());
                    l.use_at(method.span(), UseForm::Means(overridden), Space::METHOD)
                }
            };
            l.call_with_any(callee, end);
            TermId::UNKNOWN
        }
        ("class", Some(_)) => {
            l.ignore(method);
            l.type_of(on)
        }
        ("new", Some(class)) if matches!(class.kind(), "constant" | "scope_resolution") => {
            let own = l.member(node, on, Some(method), Space::METHOD);
            l.call_with_any(own, end);
            l.call(on, arguments, end)
        }
        (_, None) => call_on_self(l, method, arguments, end),
        _ => {
            let callee = l.member(node, on, Some(method), Space::METHOD);
            let result = l.call(callee, arguments, end);
            match name {
                "new" => constructed(l, method, on, end),
                "dup" | "clone" | "freeze" | "tap" => on,
                _ => result,
            }
        }
    }
}

/// Of a `new` whose receiver spells no class.
fn constructed(l: &mut Lowering<'_>, method: Node<'_>, class: TermId, end: usize) -> TermId {
    let callee = l.use_at(method.span(), UseForm::Means(class), Space::TYPE);
    l.call_with_any(callee, end)
}

pub fn call_on_self(l: &mut Lowering<'_>, name: Node<'_>, arguments: Vec<Argument>, end: usize) -> TermId {
    if l.text(name) == "module_function" {
        directive(l, "module_function", &[]);
    }
    let form = if l.here.shape.is_some() { UseForm::Member(l.here.this) } else { UseForm::Bare };
    let callee = l.use_at(name.span(), form, Space::METHOD);
    let result = l.call(callee, arguments, end);
    let is_in_class_method = matches!(l.facts[l.here.this], Term::TypeOf(_));
    if l.text(name) == "new" && is_in_class_method { constructed(l, name, l.here.this, end) } else { result }
}

fn argument(l: &mut Lowering<'_>, node: Node<'_>) -> Argument {
    let key = node.field("key").filter(|_| node.kind() == "pair");
    Argument {
        label: key.map(|key| Word::of(l.text(key).trim_matches([':', '"', '\'']))),
        is_spread: node.kind().contains("splat") || node.kind() == "forward_argument",
        is_trailing: node.kind() == "block_argument",
        ..l.value(node).into()
    }
}

/// It may name a member of anything, as in `map(&:total)`, `send(:total)` and `validate if: :paid`.
pub fn symbol(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let name = quoted_name(node).unwrap_or(node.span());
    let space = if name.of(l.source).starts_with(char::is_uppercase) { Space::TYPE } else { Space::METHOD };
    let callee = l.use_at(name, UseForm::Member(TermId::UNKNOWN), space);
    l.call_with_any(callee, name.end());
    l.standard("Symbol", &[])
}

pub fn block(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    l.facts.loops.push(node.span());
    let outer = l.here.function;
    l.function(node, |l, _, term| {
        parameters(l, node.field("parameters"), term);
        // A `return` in it is its method's.
        l.here.function = outer;
        l.value(node.field("body"));
    });
    TermId::UNKNOWN
}
