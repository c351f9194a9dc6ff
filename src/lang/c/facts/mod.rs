//! The scopes, bindings, uses and terms of C and C++.
//!
//! A pointer, a reference and an array have the members of what they lead to, so each is taken for that.

mod declarations;
mod expressions;
mod functions;
mod macros;
mod names;
mod types;

use tree_sitter::Node;

use crate::model::{Role, ScopeId, ScopeKind, Space, Span, Term, TermId, Word};
use crate::syntax::{Lowerer, Lowering, NodeExt};

pub const LOWERER: Lowerer = Lowerer {
    root: |l, root| l.in_scope(ScopeKind::Namespace("".into()), Span::new(0, l.source.len()), |l| l.children(root)),
    finish: macros::finish,
    ..Lowerer::new(visit, &["identifier", "type_identifier", "field_identifier", "namespace_identifier"])
};

const FIELDS: Space = Space::FIELD.union(Space::INTERNAL);

fn is_cpp(l: &Lowering<'_>) -> bool {
    l.parsing.name == "cpp"
}

/// Where what is declared here is bound. A template's parameters have a scope of their own around it, and the table of the
/// standard library is searched by its file's scope.
fn declaring_scope(l: &Lowering<'_>) -> ScopeId {
    let is_for_template = |scope: ScopeId| l.outer_names.contains_key(&(scope, Word::of("template")));
    let scope = l.facts.scopes_around(l.here.scope).find(|&scope| !is_for_template(scope)).unwrap_or_default();
    if l.facts[scope].kind == ScopeKind::Namespace("".into()) { ScopeId::FILE } else { scope }
}

fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "namespace_definition" => namespace(l, node),
        "namespace_alias_definition" => {
            let value = names::path(l, node.parts().pop(), Space::TYPE);
            node.field("name").inspect(|name| _ = l.bind_in(declaring_scope(l), name.span(), Role::Import, value));
        }
        "using_declaration" => names::using(l, node),
        "template_declaration" => functions::template(l, node),
        "function_definition" | "declaration" | "field_declaration" | "type_definition" | "for_range_loop" => {
            declarations::declaration(l, node);
        }
        "alias_declaration" | "concept_definition" => declarations::alias(l, node),
        "friend_declaration" => l.in_scope(ScopeKind::Block, node.span(), |l| l.children(node)),
        "compound_statement" if matches!(l.facts[l.here.scope].kind, ScopeKind::Namespace(_)) => {
            functions::made_by_macro(l, node)
        }
        "compound_statement" | "for_statement" | "if_statement" | "while_statement" | "switch_statement" => {
            _ = l.block(node)
        }
        "catch_clause" => {
            l.function(node, |l, _, term| {
                functions::parameters(l, node, term);
                l.value(node.field("body"));
            });
        }
        "return_statement" => {
            let value = l.last_value(node);
            l.returns(value);
        }
        "attribute_declaration" => _ = l.ignore(node),
        _ => return expressions::visit(l, node),
    }
    TermId::UNKNOWN
}

/// One that has no name, or is inline, adds to the one around it.
fn namespace(l: &mut Lowering<'_>, node: Node<'_>) {
    let (mut scope, mut pending) = (l.here.scope, Vec::from_iter(node.field("name")));
    while let Some(name) = pending.pop() {
        if name.kind() == "nested_namespace_specifier" {
            pending.extend(name.parts().into_iter().rev());
            continue;
        }
        let outer = if let ScopeKind::Namespace(path) = &l.facts[scope].kind { &**path } else { "" };
        let path = match node.child_of_kind("inline") {
            Some(_) => outer.to_owned(),
            None => format!("{outer}.{}", l.text(name)).trim_start_matches('.').to_owned(),
        };
        let inner = l.within(scope, |l| l.open_scope(ScopeKind::Namespace(path.into()), node.span()));
        let value = l.term(Term::Scope(inner));
        l.bind_in(scope, name.span(), Role::Module, value);
        scope = inner;
    }
    l.within(scope, |l| node.field("body").inspect(|&body| l.children(body)));
}
