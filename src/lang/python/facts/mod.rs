//! Python's scopes, bindings, uses and terms.

mod annotations;
mod declarations;
mod expressions;
mod imports;
mod statements;

use tree_sitter::Node;

use crate::model::TermId;
use crate::syntax::{Lowerer, Lowering, compiled};

pub const LOWERER: Lowerer = Lowerer {
    visits_every_name: true,
    body_declares,
    inert_statements: super::inert::inert_statements,
    is_seldom_used: super::inert::is_test,
    ..Lowerer::new(visit, &["identifier"])
};

fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "function_definition" => declarations::function(l, node, &[]),
        "class_definition" => declarations::class(l, node),
        "decorated_definition" => declarations::decorated(l, node),
        "type_alias_statement" => declarations::type_alias(l, node),
        "import_statement" => imports::modules(l, node),
        "import_from_statement" => imports::names(l, node),
        "future_import_statement" => l.ignore(node),
        kind if kind.ends_with("_statement") || kind.ends_with("_clause") || kind == "block" => {
            statements::visit(l, node)
        }
        _ => expressions::visit(l, node),
    }
}

/// Whether it may assign an attribute of its object, or a variable of its module.
fn body_declares(body: &str) -> bool {
    compiled(r"self\.\w+[ \t]*(?:[:,][^\n=(]*)?=[^=]|as self\.|global ").is_match(body)
}
