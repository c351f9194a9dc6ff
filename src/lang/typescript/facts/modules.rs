//! Imports, exports and namespaces.

use tree_sitter::Node;

use crate::model::{
    BindingId, DEFAULT_EXPORT, Role, ScopeId, ScopeKind, Space, Span, Term, TermId, UseForm, WHOLE_EXPORT,
};
use crate::syntax::{Lowering, NodeExt};

/// What importers see. A file that exports nothing has no such scope.
pub fn exports(l: &mut Lowering<'_>) -> ScopeId {
    if l.facts.exports == ScopeId::FILE {
        l.facts.exports = l.within(ScopeId::FILE, |l| l.open_scope(ScopeKind::Module, Span::new(0, l.source.len())));
    }
    l.facts.exports
}

pub fn module_named(l: &mut Lowering<'_>, string: Option<Node<'_>>) -> Option<TermId> {
    let specifier = string.filter(|string| string.kind() == "string")?.named_child(0)?;
    Some(l.term(Term::Module(l.text(specifier).into())))
}

pub fn import(l: &mut Lowering<'_>, statement: Node<'_>) {
    let required = statement.child_of_kind("import_require_clause");
    let module = module_named(l, required.unwrap_or(statement).field("source")).unwrap_or_default();
    for part in statement.child_of_kind("import_clause").or(required).map(NodeExt::parts).unwrap_or_default() {
        match part.kind() {
            "identifier" => {
                let value = if required.is_some() { module } else { l.term(Term::Default(module)) };
                l.bind(part.span(), Role::Import, value);
            }
            "namespace_import" => _ = part.named_child(0).map(|name| l.bind(name.span(), Role::Import, module)),
            "named_imports" => part.parts().into_iter().for_each(|one| specifier(l, one, Some(module), l.here.scope)),
            _ => {}
        }
    }
}

fn specifier(l: &mut Lowering<'_>, specifier: Node<'_>, module: Option<TermId>, scope: ScopeId) {
    let Some(name) = specifier.field("name").or(specifier.child_of_kind("default")) else { return };
    let value = match module {
        Some(module) if l.text(name) == DEFAULT_EXPORT => {
            l.ignore(name);
            l.term(Term::Default(module))
        }
        Some(module) => l.use_at(name.span(), UseForm::Member(module), Space::all()),
        None => l.name(name, Space::all()),
    };
    let alias = specifier.field("alias").or(specifier.child(specifier.child_count().saturating_sub(1)));
    l.bind_in(scope, alias.unwrap_or(name).span(), Role::Import, value);
}

pub fn export(l: &mut Lowering<'_>, statement: Node<'_>) {
    // A namespace shows all that it binds.
    let scope =
        if l.here.scope == ScopeId::FILE { exports(l) } else { l.open_scope(ScopeKind::Block, statement.span()) };
    let (module, first) = (module_named(l, statement.field("source")), l.facts.bindings.len());
    let nameless = [("default", DEFAULT_EXPORT), ("=", WHOLE_EXPORT)]
        .into_iter()
        .find_map(|(token, name)| Some((statement.child_of_kind(token)?, name)));
    if let Some(module) = module.filter(|_| statement.child_of_kind("*").is_some()) {
        l.import_all(scope, module);
    }
    for part in statement.parts() {
        match (part.kind(), nameless) {
            ("export_clause", _) => part.parts().into_iter().for_each(|one| specifier(l, one, module, scope)),
            ("namespace_export", _) => {
                _ = part
                    .named_child(0)
                    .map(|name| l.bind_in(scope, name.span(), Role::Import, module.unwrap_or_default()))
            }
            (kind, Some((keyword, name))) if kind != "decorator" && Some(part) != statement.field("declaration") => {
                export_value(l, scope, name, keyword.span(), part);
            }
            _ => _ = l.value(part),
        }
    }
    let is_declared = |id: &BindingId| l.facts[*id].scope == l.here.scope && statement.field("declaration").is_some();
    for id in (first..l.facts.bindings.len()).map(BindingId::from).filter(is_declared).collect::<Vec<_>>() {
        let (value, name) = (l.term(Term::Binding(id)), l.facts[id].name);
        l.bind_as(
            scope,
            nameless.map_or(name.of(l.source), |(_, name)| name),
            Span::at(name.start()),
            Role::Import,
            value,
        );
    }
}

/// Exports an expression under `spelled`. One that names something stands for that.
pub fn export_value(l: &mut Lowering<'_>, scope: ScopeId, spelled: &str, name: Span, node: Node<'_>) -> TermId {
    let value = if node.kind() == "identifier" { l.name(node, Space::all()) } else { l.value(node) };
    let is_alias =
        matches!(l.facts[value], Term::Use(_) | Term::Module(_)) && l.facts.outline.named_at(name.start()).is_none();
    let own_name =
        node.field("name").filter(|own| l.facts.outline.named_at(own.start_byte()).is_some()).map(NodeExt::span);
    let name = own_name.filter(|_| l.facts.outline.named_at(name.start()).is_none()).unwrap_or(name);
    let id = l.bind_as(scope, spelled, name, if is_alias { Role::Import } else { Role::Variable }, value);
    l.facts[id].space = Space::all();
    value
}

/// `import A = B.C`.
pub fn alias(l: &mut Lowering<'_>, node: Node<'_>) {
    let value = l.descend(node.named_child(1), |l, path| super::types::path(l, path, Space::all()));
    node.named_child(0).inspect(|name| _ = l.bind(name.span(), Role::Import, value));
}

pub fn namespace(l: &mut Lowering<'_>, node: Node<'_>) {
    let mut names: Vec<Node<'_>> = std::iter::successors(node.field("name"), |name| name.field("object")).collect();
    names.reverse();
    let mut scope = l.here.scope;
    for name in names {
        let inner = l.within(scope, |l| l.open_scope(ScopeKind::Function, Span::new(name.end_byte(), node.end_byte())));
        let value = l.term(Term::Scope(inner));
        let id = l.bind_in(scope, name.field("property").unwrap_or(name).span(), Role::Module, value);
        (l.facts[id].space, scope) = (Space::TYPE | Space::VALUE, inner);
    }
    l.within(scope, |l| node.field("body").inspect(|&body| l.children(body)));
}
