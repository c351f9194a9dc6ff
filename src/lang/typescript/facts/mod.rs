//! TypeScript's and JavaScript's scopes, bindings, uses and terms.

mod assignments;
mod classes;
mod comments;
mod expressions;
mod functions;
mod jsx;
mod modules;
mod patterns;
mod statements;
mod types;

use tree_sitter::Node;

use crate::model::TermId;
use crate::syntax::{Lowerer, Lowering, compiled};

pub const LOWERER: Lowerer = Lowerer {
    body_declares: |body| compiled(r"this\.[#$\w]+\s*=[^=]|exports|\.prototype").is_match(body),
    finish: assignments::finish,
    ..Lowerer::new(visit, NAMES)
};

const NAMES: &[&str] = &[
    "identifier",
    "type_identifier",
    "property_identifier",
    "private_property_identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
];

fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "import_statement" => modules::import(l, node),
        "export_statement" => modules::export(l, node),
        "import_alias" => modules::alias(l, node),
        "internal_module" | "module" => modules::namespace(l, node),
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            functions::declaration(l, node)
        }
        "class_declaration" | "abstract_class_declaration" | "class" => return classes::class(l, node),
        "interface_declaration" => classes::interface(l, node),
        "enum_declaration" => classes::enumeration(l, node),
        "type_alias_declaration" => types::alias(l, node),
        "jsx_opening_element" | "jsx_self_closing_element" | "jsx_closing_element" => jsx::tag(l, node),
        _ => return statements::visit(l, node).unwrap_or_else(|| expressions::visit(l, node)),
    }
    TermId::UNKNOWN
}

/// Without types, an assignment is what declares a member.
fn is_untyped(l: &Lowering<'_>) -> bool {
    l.parsing.name.ends_with("javascript")
}
