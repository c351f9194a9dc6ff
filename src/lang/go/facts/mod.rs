//! Go's scopes, bindings, uses and terms.

mod declarations;
mod expressions;
mod statements;
mod types;

use tree_sitter::Node;

use crate::model::TermId;
use crate::syntax::{Lowerer, Lowering};

pub const LOWERER: Lowerer =
    Lowerer::new(visit, &["identifier", "type_identifier", "field_identifier", "package_identifier"]);

fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "package_clause" => return l.ignore(node),
        "import_spec" => declarations::import(l, node),
        "function_declaration" => declarations::function(l, node),
        "method_declaration" => declarations::method(l, node),
        "type_spec" | "type_alias" => declarations::named_type(l, node),
        "const_declaration" => declarations::constants(l, node),
        "var_spec" => _ = declarations::variables(l, node, None),
        kind if kind.ends_with("_type") || kind == "type_identifier" => {
            let value = types::value_of(l, node);
            return l.type_of(value);
        }
        _ => return statements::visit(l, node).unwrap_or_else(|| expressions::visit(l, node)),
    }
    TermId::UNKNOWN
}
