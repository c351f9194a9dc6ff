//! Namespaces and `using`. A name is looked for in a namespace, then in that one's imports, and then further out.

use tree_sitter::Node;

use super::types::named;
use crate::model::{Role, ScopeId, ScopeKind, Span, Term};
use crate::syntax::{Lowering, NodeExt};

pub fn file(l: &mut Lowering<'_>, root: Node<'_>) {
    open(l, "", Span::new(0, l.source.len()), &root.parts());
}

pub fn namespace(l: &mut Lowering<'_>, node: Node<'_>) {
    enter(l, node, &node.field("body").map(NodeExt::parts).unwrap_or_default());
}

fn enter(l: &mut Lowering<'_>, node: Node<'_>, contents: &[Node<'_>]) {
    let span = Span::new(node.start_byte(), contents.last().map_or(0, Node::end_byte).max(node.end_byte()));
    let names = std::iter::successors(node.field("name"), |name| name.field("qualifier"));
    let mut names: Vec<Node<'_>> = names.map(|name| name.field("name").unwrap_or(name)).collect();
    let mut scope = l.here.scope;
    while let Some(name) = names.pop() {
        let outer = if let ScopeKind::Namespace(path) = &l.facts[scope].kind { &**path } else { "" };
        let path = if outer.is_empty() { l.text(name).to_owned() } else { format!("{outer}.{}", l.text(name)) };
        let inner = l.within(scope, |l| open(l, &path, span, if names.is_empty() { contents } else { &[] }));
        let value = l.term(Term::Scope(inner));
        l.bind_in(scope, name.span(), Role::Module, value);
        scope = inner;
    }
}

fn open(l: &mut Lowering<'_>, path: &str, span: Span, contents: &[Node<'_>]) -> ScopeId {
    // One `using` does not see another.
    let for_imports = l.open_scope(ScopeKind::Namespace(path.into()), span);
    let imports = l.open_scope(ScopeKind::Block, span);
    let scope = l.within(imports, |l| l.open_scope(ScopeKind::Namespace(path.into()), span));
    let statements = l.within(scope, |l| l.open_scope(ScopeKind::Function, span));
    for (index, &part) in contents.iter().enumerate() {
        match part.kind() {
            "using_directive" => l.within(for_imports, |l| using(l, part, imports)),
            "file_scoped_namespace_declaration" => {
                let own = part.parts().into_iter().filter(|own| Some(*own) != part.field("name"));
                l.within(scope, |l| {
                    enter(l, part, &own.chain(contents[index + 1..].iter().copied()).collect::<Vec<_>>())
                });
                break;
            }
            "global_statement" => _ = l.within(statements, |l| l.value(part)),
            _ => _ = l.within(scope, |l| l.value(part)),
        }
    }
    scope
}

fn using(l: &mut Lowering<'_>, directive: Node<'_>, mut scope: ScopeId) {
    if directive.child_of_kind("global").is_some() {
        scope = l.facts.global_imports.unwrap_or_else(|| l.open_scope(ScopeKind::Block, directive.span()));
        l.facts.global_imports = Some(scope);
    }
    let value = named(l, directive.parts().pop());
    match directive.field("name") {
        Some(alias) => _ = l.bind_in(scope, alias.span(), Role::Import, value),
        None => _ = l.import_all(scope, value),
    }
}
