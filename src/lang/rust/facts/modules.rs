//! `mod`, `use` and `extern crate`.

use tree_sitter::Node;

use super::items::{declare, traits_of};
use super::paths::{path, step};
use crate::model::{BindingTraits, Role, ScopeKind, Space, Term, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt, Surroundings};

pub fn module(l: &mut Lowering<'_>, node: Node<'_>) {
    let Some(name) = node.field("name") else { return };
    let value = match node.field("body") {
        Some(body) => {
            let scope = l.open_scope(ScopeKind::Module, body.span());
            l.at(Surroundings { scope, block: body.span(), ..Surroundings::default() }, |l| l.children(body));
            Term::Scope(scope)
        }
        None => Term::Module(file_of(l, node).into()),
    };
    let value = l.term(value);
    declare(l, node, name, Role::Module, value);
}

fn file_of(l: &Lowering<'_>, module: Node<'_>) -> String {
    let attributes = std::iter::successors(module.prev_named_sibling(), |later| later.prev_named_sibling());
    let attributes = attributes
        .take_while(|one| one.kind() == "attribute_item" || one.is_extra())
        .filter_map(|one| one.named_child(0));
    let stated =
        attributes.filter(|one| l.text(*one).starts_with("path")).find_map(|one| one.field("value")?.named_child(0));
    let modules = std::iter::successors(Some(module), |inner| inner.parent()).filter(|one| one.kind() == "mod_item");
    let mut steps: Vec<&str> =
        modules.filter_map(|one| one.field("name")).map(|name| l.text(name).trim_start_matches("r#")).collect();
    steps.reverse();
    stated.map_or_else(|| format!("mod {}", steps.join("/")), |path| format!("path {}", l.text(path)))
}

pub fn extern_crate(l: &mut Lowering<'_>, node: Node<'_>) {
    let Some(name) = node.field("name") else { return };
    let module = l.term(Term::Module(if l.text(name) == "self" {
        "crate".into()
    } else {
        format!("extern {}", l.text(name)).into()
    }));
    let value = l.use_at(name.span(), UseForm::Means(module), Space::TYPE);
    declare(l, node, node.field("alias").unwrap_or(name), Role::Import, value);
}

pub fn import(l: &mut Lowering<'_>, declaration: Node<'_>) {
    let traits = traits_of(l, declaration);
    let is_private = traits.contains(BindingTraits::PRIVATE);
    l.binding_each(
        |l| l.descend(declaration.field("argument"), |l, tree| import_tree(l, tree, None, is_private)),
        |binding| binding.traits = traits,
    );
}

/// `outer` is what the path before a list stands for, with that path's last name.
fn import_tree(l: &mut Lowering<'_>, tree: Node<'_>, outer: Option<(TermId, Node<'_>)>, is_private: bool) {
    let prefix = outer.map(|(term, _)| term);
    match tree.kind() {
        "use_list" => {
            tree.parts().into_iter().for_each(|part| l.descend(part, |l, part| import_tree(l, part, outer, is_private)))
        }
        "scoped_use_list" => {
            let head = tree
                .field("path")
                .map(|head| (below(l, head, prefix, Space::TYPE), head.field("name").unwrap_or(head)));
            l.descend(tree.field("list"), |l, list| import_tree(l, list, head.or(outer), is_private));
        }
        "use_wildcard" => {
            let module =
                tree.named_child(0).map(|head| below(l, head, prefix, Space::TYPE)).or(prefix).unwrap_or_default();
            // Only an ancestor's private items can be seen.
            let head = tree.named_child(0).or(outer.map(|(_, name)| name)).map_or("", |head| l.text(head));
            let glob = l.import_all(l.here.scope, module);
            (glob.is_private, glob.takes_private) = (is_private, head.ends_with("super") || head.starts_with("crate"));
        }
        _ => {
            let (alias, named) =
                (tree.field("alias"), tree.field("path").filter(|_| tree.kind() == "use_as_clause").unwrap_or(tree));
            let (value, name) = match outer.filter(|_| named.kind() == "self") {
                Some(module) => module,
                None => (below(l, named, prefix, Space::all()), named.field("name").unwrap_or(named)),
            };
            l.bind(alias.unwrap_or(name).span(), Role::Import, value);
        }
    }
}

/// A path that goes on from `prefix`, if there is one.
fn below(l: &mut Lowering<'_>, node: Node<'_>, prefix: Option<TermId>, space: Space) -> TermId {
    match (prefix, node.field("path")) {
        (None, _) => path(l, node, space),
        (Some(_), Some(head)) => {
            let outer = l.descend(head, |l, head| below(l, head, prefix, Space::TYPE));
            step(l, node, outer, space)
        }
        (Some(prefix), None) => l.member(node, prefix, Some(node), space),
    }
}
