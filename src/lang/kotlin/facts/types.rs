//! Types, and the names that they are spelled with.

use tree_sitter::Node;

use crate::lang::jvm::packages::declaring_scope;
use crate::lang::kotlin::outline::stated_type;
use crate::model::{BindingId, ScopeKind, Space, Takes, TermId, UseForm, word_at};
use crate::syntax::{Lowering, NodeExt};

pub fn is_type(node: &Node<'_>) -> bool {
    node.kind().ends_with("_type")
}

/// The type itself.
pub fn named(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let step = |outer: Option<TermId>, part: Node<'_>| match part.kind() {
        "identifier" => {
            // A repair may have taken its last letter.
            let name = word_at(l.source, part.start_byte()).unwrap_or(part.span());
            Some(l.use_at(name, outer.map_or(UseForm::Bare, UseForm::Member), Space::TYPE))
        }
        "type_arguments" => Some(with_arguments(l, outer?, Some(part))),
        _ => outer,
    };
    node.parts().into_iter().fold(None, step).unwrap_or_default()
}

pub fn with_arguments(l: &mut Lowering<'_>, generic: TermId, list: Option<Node<'_>>) -> TermId {
    let arguments = list.map(NodeExt::parts).unwrap_or_default().into_iter().map(|one| value_of(l, one)).collect();
    l.apply(generic, arguments)
}

/// A value of the type.
pub fn value_of<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>) -> TermId {
    l.descend(node, |l, node| match node.kind() {
        "user_type" => {
            let named = named(l, node);
            l.instance(named)
        }
        // A repair has shown a name of one letter as a star.
        "type_projection" if node.named_child_count() == 0 && l.text(node) != "*" => {
            let named = l.name(node, Space::TYPE);
            l.instance(named)
        }
        "function_type" => l.function(node, |l, id, term| {
            for part in node.parts() {
                match part.kind() {
                    "function_type_parameters" => part.parts().into_iter().for_each(|one| {
                        one.child_of_kind("identifier")
                            .filter(|_| one.kind() == "parameter")
                            .inspect(|&name| _ = l.ignore(name));
                        let stated = value_of(l, one);
                        l.parameter(term, Some(stated), Takes::One);
                    }),
                    _ if part.end_byte() == node.end_byte() => l.facts[id].result = value_of(l, part),
                    _ if is_type(&part) => l.facts[id].receiver = Some(value_of(l, part)),
                    _ => {}
                }
            }
        }),
        _ => {
            let each: Vec<_> = node.parts().into_iter().filter(is_type).map(|inner| value_of(l, inner)).collect();
            each.first().copied().unwrap_or_default()
        }
    })
}

pub fn stated(l: &mut Lowering<'_>, node: Node<'_>) -> Option<TermId> {
    stated_type(node).map(|stated| value_of(l, stated))
}

pub fn type_parameters(l: &mut Lowering<'_>, node: Node<'_>) -> Vec<BindingId> {
    let listed = |kind: &str| node.child_of_kind(kind).map(NodeExt::parts).unwrap_or_default();
    let names = listed("type_parameters").into_iter().filter_map(|one| one.child_of_kind("identifier"));
    let all = names.map(|name| l.bind_type_parameter(name.span())).collect();
    for bounded in [listed("type_parameters"), listed("type_constraints")].concat() {
        if let Some((name, bound)) = bounded.child_of_kind("identifier").zip(stated(l, bounded)) {
            l.bound(l.text(name), vec![bound]);
        }
    }
    all
}

pub fn alias(l: &mut Lowering<'_>, node: Node<'_>) {
    let outer = declaring_scope(l);
    l.in_scope(ScopeKind::Block, node.span(), |l| {
        let own = type_parameters(l, node);
        let value = value_of(l, node.parts().pop());
        l.alias(outer, node.field("type"), own, value).inspect(|&id| l.facts[id].space = Space::TYPE);
    });
}
