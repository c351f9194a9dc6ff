//! Names, with their qualifiers and their template arguments.

use tree_sitter::Node;

use super::types::value_of;
use super::{FIELDS, declaring_scope};
use crate::model::{Role, ScopeKind, Space, Term, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt};

pub const TYPES: Space = Space::TYPE.union(Space::MACRO);
pub const MEMBERS: Space = FIELDS.union(Space::METHOD);

/// `space` is the last step's.
pub fn path(l: &mut Lowering<'_>, node: Option<Node<'_>>, space: Space) -> TermId {
    below(l, None, node, space)
}

/// The same, as a member of `outer` if there is one.
pub fn below(l: &mut Lowering<'_>, outer: Option<TermId>, node: Option<Node<'_>>, space: Space) -> TermId {
    l.descend(node, |l, node| match node.kind() {
        "qualified_identifier" | "nested_namespace_specifier" => {
            let (last, first) = (node.parts().pop(), node.named_child(0));
            let outer = match first.filter(|_| first != last) {
                None => {
                    let top = l.open_scope(ScopeKind::Namespace("".into()), node.span());
                    l.term(Term::Scope(top))
                }
                // In `a.Base::b` the qualifier is no member of `a`.
                scope => below(l, outer.filter(|_| space != MEMBERS), scope, TYPES),
            };
            below(l, Some(outer), last, if space.contains(Space::VALUE) { space | MEMBERS } else { space })
        }
        "template_type" | "template_function" | "template_method" => {
            let generic = below(l, outer, node.field("name"), space);
            let listed = node.field("arguments").map(NodeExt::parts).unwrap_or_default();
            let arguments = listed.into_iter().map(|one| value_of(l, one)).collect();
            l.apply(generic, arguments)
        }
        "dependent_name" => below(l, outer, node.parts().pop(), space),
        "identifier" | "type_identifier" | "namespace_identifier" | "field_identifier" => {
            l.use_at(node.span(), outer.map_or(UseForm::Bare, UseForm::Member), space)
        }
        "destructor_name" => {
            path(l, node.named_child(0), TYPES);
            TermId::UNKNOWN
        }
        "decltype" => {
            let value = l.last_value(node);
            l.type_of(value)
        }
        _ => l.opaque(node),
    })
}

pub fn using(l: &mut Lowering<'_>, node: Node<'_>) {
    let named = node.parts().pop();
    if node.child_of_kind("namespace").is_some() {
        let namespace = path(l, named, Space::TYPE);
        l.import_all(l.here.scope, namespace);
        return;
    }
    let value = path(l, named, Space::all());
    if let Term::Use(id) = l.facts[value] {
        l.bind_in(declaring_scope(l), l.facts[id].name, Role::Import, value);
    }
}
