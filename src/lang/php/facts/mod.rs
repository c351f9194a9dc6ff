//! PHP's scopes, bindings, uses and terms.

mod classes;
mod expressions;
mod functions;
mod names;
mod variables;

use tree_sitter::Node;

use crate::model::{Space, TermId};
use crate::syntax::{Lowerer, Lowering, compiled};

pub const LOWERER: Lowerer = Lowerer {
    escape: Some("$"),
    root: names::file,
    body_declares: |body| body.contains("define(") || compiled(r"\$this->\w+\s*=[^=]").is_match(body),
    ..Lowerer::new(visit, &["name"])
};

const PROPERTIES: Space = Space::FIELD.union(Space::MARKED);

fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "class_declaration"
        | "interface_declaration"
        | "trait_declaration"
        | "enum_declaration"
        | "anonymous_class" => {
            return classes::class(l, node);
        }
        "function_definition" | "method_declaration" => functions::named(l, node),
        "anonymous_function" | "arrow_function" => return functions::function(l, node),
        "property_declaration" => classes::properties(l, node),
        "const_declaration" | "enum_case" => classes::constants(l, node),
        "use_declaration" => classes::traits(l, node),
        _ => return variables::visit(l, node).unwrap_or_else(|| expressions::visit(l, node)),
    }
    TermId::UNKNOWN
}
