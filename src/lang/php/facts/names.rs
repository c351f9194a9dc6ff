//! Namespaces, imports, and the names and types that they give a meaning.

use tree_sitter::Node;

use crate::model::{Role, ScopeId, ScopeKind, Space, Span, Term, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt, compiled};

pub fn file(l: &mut Lowering<'_>, root: Node<'_>) {
    let whole = Span::new(0, l.source.len());
    let top = l.open_scope(ScopeKind::Namespace("".into()), whole);
    let mut scope = l.within(top, |l| l.open_scope(ScopeKind::Function, whole));
    for part in root.parts() {
        if part.kind() != "namespace_definition" {
            l.within(scope, |l| statement(l, part));
            continue;
        }
        let name = part.field("name").inspect(|&name| _ = l.ignore(name)).map_or("", |name| l.text(name));
        let span = Span::new(part.start_byte(), whole.end());
        let namespace = l.within(top, |l| l.open_scope(ScopeKind::Namespace(name.replace('\\', ".").into()), span));
        scope = l.within(namespace, |l| l.open_scope(ScopeKind::Function, span));
        if let Some(name) = part.field("name") {
            let (own, apart) = (l.term(Term::Scope(namespace)), l.open_scope(ScopeKind::Block, name.span()));
            l.bind_in(apart, name.span(), Role::Module, own);
        }
        l.within(scope, |l| {
            part.field("body").map(NodeExt::parts).into_iter().flatten().for_each(|one| statement(l, one))
        });
    }
}

fn statement(l: &mut Lowering<'_>, node: Node<'_>) {
    if node.kind() != "namespace_use_declaration" {
        l.value(node);
        return;
    }
    let top = scope_of(l, "");
    let from =
        node.child_of_kind("namespace_name").map_or(top, |prefix| path(l, prefix.span(), Some(top), Space::TYPE));
    for clause in node.field("body").unwrap_or(node).parts_of_kind("namespace_use_clause") {
        let space = if clause.field("type").or(node.field("type")).is_some() { Space::VALUE } else { Space::TYPE };
        let Some(written) = clause.named_child(0) else { continue };
        let value = path(l, written.span(), Some(from), space);
        let name = clause.field("alias").or(written.parts().pop()).unwrap_or(written);
        let id = l.bind(name.span(), Role::Import, value);
        l.facts[id].space = space;
    }
}

fn scope_of(l: &mut Lowering<'_>, namespace: &str) -> TermId {
    let scope = l.open_scope(ScopeKind::Namespace(namespace.into()), Span::default());
    l.term(Term::Scope(scope))
}

/// The namespace around. The table of the standard library is searched by its file's scope.
pub fn declaring_scope(l: &Lowering<'_>) -> ScopeId {
    let is_named = |&scope: &ScopeId| matches!(&l.facts[scope].kind, ScopeKind::Namespace(path) if !path.is_empty());
    l.facts.scopes_around(l.here.scope).find(is_named).unwrap_or(ScopeId::FILE)
}

/// Takes a name with the backslashes in it. `space` is its last step's.
pub fn path(l: &mut Lowering<'_>, written: Span, mut outer: Option<TermId>, space: Space) -> TermId {
    let mut start = written.start();
    for step in written.of(l.source).split('\\') {
        let name = Span::new(start, start + step.len());
        start = name.end() + 1;
        outer = Some(match step {
            "" => scope_of(l, ""),
            "namespace" if outer.is_none() => l.term(Term::Scope(declaring_scope(l))),
            _ => l.use_at(
                name,
                outer.map_or(UseForm::Bare, UseForm::Member),
                if start > written.end() { space } else { Space::TYPE },
            ),
        });
    }
    outer.unwrap_or_default()
}

/// The class that a name or a keyword stands for, or else the value of an expression.
pub fn class_named(l: &mut Lowering<'_>, node: Option<Node<'_>>) -> TermId {
    match node {
        Some(name) if matches!(name.kind(), "name" | "qualified_name" | "relative_name" | "relative_scope") => {
            let own = own_class(l, l.text(name)).inspect(|_| _ = l.ignore(name));
            own.map(|own| l.type_of(own)).unwrap_or_else(|| path(l, name.span(), None, Space::TYPE))
        }
        expression => l.value(expression),
    }
}

/// A value of it.
pub fn own_class(l: &mut Lowering<'_>, keyword: &str) -> Option<TermId> {
    let shape = l.here.shape?;
    match keyword {
        "self" => Some(l.term(Term::Object(shape))),
        "static" | "$this" => Some(l.term(Term::This(shape))),
        "parent" => Some(l.term(Term::Super(shape))),
        _ => None,
    }
}

/// A value of the type.
pub fn value_of(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    l.descend(node, |l, node| match (node.kind(), l.text(node)) {
        ("primitive_type", "mixed" | "object" | "iterable" | "callable") => TermId::UNKNOWN,
        ("primitive_type" | "bottom_type", _) => TermId::NOTHING,
        ("name" | "qualified_name" | "relative_name", _) => {
            let class = class_named(l, Some(node));
            l.instance(class)
        }
        (kind, _) => {
            let each = node.parts().into_iter().map(|part| value_of(l, part)).collect();
            if kind == "intersection_type" { l.both(each) } else { l.either(each) }
        }
    })
}

/// The class that a tag of the comment above `declaration` names, for a `variable` or for none.
pub fn documented(l: &mut Lowering<'_>, declaration: Node<'_>, tag: &str, variable: &str) -> Option<TermId> {
    let before = l.source[..declaration.start_byte()].trim_end().strip_suffix("*/")?;
    let start = before.rfind("/*")?;
    let tags = compiled(
        r"@(\w+)\s+(?:\?|null\|)?(\\?[A-Z][\w\\]*|static|self|\$this)(?:<[^>\n]*>)?(?:\|null)?(?:[ \t]+(\$\w+)|\s|\z)",
    );
    let is_it = |found: &regex::Captures<'_>| {
        found[1] == *tag && (variable.is_empty() || found.get(3).is_some_and(|own| own.as_str() == variable))
    };
    let class = tags.captures_iter(&before[start..]).find(is_it)?.get(2)?;
    // A template's parameter is no class.
    if class.len() == 1 || l.source.contains(&format!("template {}", class.as_str())) {
        return None;
    }
    Some(own_class(l, class.as_str()).unwrap_or_else(|| {
        let named = path(l, Span::new(start + class.start(), start + class.end()), None, Space::TYPE);
        l.instance(named)
    }))
}
