//! Patterns, and the variables that they bind.

use tree_sitter::Node;

use super::paths::path;
use crate::lang::resolution::AT;
use crate::model::{Role, Space, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

/// Its variables are seen from `start` on.
pub fn bind_pattern(l: &mut Lowering<'_>, node: Option<Node<'_>>, value: TermId, start: usize) {
    l.binding_each(|l| pattern(l, node, value), |binding| binding.visible_from = start as u32);
}

fn pattern<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>, value: TermId) {
    l.descend(node, |l, node| match node.kind() {
        // Only its case tells a constant or a variant from a new variable.
        "identifier" if !l.text(node).starts_with(char::is_uppercase) => _ = l.bind(node.span(), Role::Variable, value),
        "identifier" | "scoped_identifier" => _ = path(l, node, Space::VALUE),
        "tuple_pattern" => positions(l, node, 0, value),
        "tuple_struct_pattern" => {
            let constructor = path(l, node.field("type"), Space::VALUE);
            let parts = l.term(Term::Matched(value, constructor));
            positions(l, node, 1, parts);
        }
        "struct_pattern" => fields(l, node, value),
        "slice_pattern" => {
            let element = l.implied_member(value, AT);
            for part in node.parts() {
                pattern(l, part, if l.text(part).ends_with("..") { value } else { element });
            }
        }
        "or_pattern" => {
            let first = l.facts.bindings.len();
            node.parts().into_iter().for_each(|part| pattern(l, part, value));
            // Each alternative binds the same variables, and the first stands for them.
            for later in (first..l.facts.bindings.len()).rev() {
                let word = l.facts.bindings[later].word;
                if let Some(earlier) = (first..later).find(|&earlier| l.facts.bindings[earlier].word == word) {
                    (l.facts.bindings[later].role, l.facts.bindings[later].value) =
                        (Role::Import, l.term(Term::Binding(earlier.into())));
                    l.facts.bindings[later].space = Space::VALUE;
                }
            }
        }
        "ref_pattern" | "mut_pattern" | "reference_pattern" | "captured_pattern" => {
            node.parts().into_iter().for_each(|part| pattern(l, part, value));
        }
        _ => _ = l.value(node),
    });
}

fn positions(l: &mut Lowering<'_>, node: Node<'_>, skipped: usize, mut whole: TermId) {
    let is_element = |child: &Node<'_>| (child.is_named() && !child.is_extra()) || child.kind() == "_";
    let elements: Vec<Node<'_>> = node.children(&mut node.walk()).filter(is_element).skip(skipped).collect();
    for (index, element) in elements.into_iter().enumerate() {
        whole = if element.kind() == "remaining_field_pattern" { TermId::UNKNOWN } else { whole };
        let value = l.position(whole, index);
        pattern(l, element, value);
    }
}

fn fields(l: &mut Lowering<'_>, node: Node<'_>, value: TermId) {
    let named = path(l, node.field("type"), Space::TYPE);
    let matched = l.term(Term::Matched(value, named));
    let (instance, fields) = (l.instance(named), node.parts());
    let whole = l.both(vec![matched, instance]);
    for field in fields.into_iter().filter(|part| part.kind() == "field_pattern") {
        let Some(name) = field.field("name") else { continue };
        let value = l.member(name, whole, Some(name), Space::FIELD);
        match field.field("pattern") {
            Some(inner) => pattern(l, inner, value),
            None => _ = l.bind(name.span(), Role::Variable, value),
        }
    }
}
