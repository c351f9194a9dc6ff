//! C#'s scopes, bindings, uses and terms.

mod declarations;
mod expressions;
mod members;
mod namespaces;
mod patterns;
mod statements;
mod types;

use tree_sitter::Node;

use crate::model::TermId;
use crate::syntax::{Lowerer, Lowering};

pub const LOWERER: Lowerer =
    Lowerer { escape: Some("@"), root: namespaces::file, ..Lowerer::new(visit, &["identifier"]) };

fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "namespace_declaration" | "file_scoped_namespace_declaration" => namespaces::namespace(l, node),
        "class_declaration"
        | "struct_declaration"
        | "record_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "union_declaration"
        | "delegate_declaration" => declarations::named_type(l, node),
        "method_declaration"
        | "local_function_statement"
        | "constructor_declaration"
        | "destructor_declaration"
        | "operator_declaration"
        | "conversion_operator_declaration" => members::method(l, node),
        "property_declaration" | "event_declaration" | "indexer_declaration" => members::property(l, node),
        "field_declaration" | "event_field_declaration" => members::fields(l, node),
        "extension_declaration" => members::extension_block(l, node),
        "attribute" => declarations::attribute(l, node),
        _ => return statements::visit(l, node).unwrap_or_else(|| expressions::visit(l, node)),
    }
    TermId::UNKNOWN
}

fn has_modifier(l: &Lowering<'_>, node: Node<'_>, wanted: &[&str]) -> bool {
    node.children(&mut node.walk())
        .any(|child| (child.kind() == "modifier" || !child.is_named()) && wanted.contains(&l.text(child)))
}
