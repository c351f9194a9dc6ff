//! Rust's scopes, bindings, uses and terms. A reference is taken for its target.

mod expressions;
mod items;
mod macros;
mod modules;
mod paths;
mod patterns;

use tree_sitter::Node;

use crate::model::TermId;
use crate::syntax::{Lowerer, Lowering};

pub const LOWERER: Lowerer = Lowerer {
    escape: Some("r#"),
    ..Lowerer::new(visit, &["identifier", "type_identifier", "field_identifier", "shorthand_field_identifier"])
};

fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "function_item" | "function_signature_item" => items::function(l, node),
        "struct_item" | "union_item" | "enum_item" => items::data_type(l, node),
        "trait_item" => items::interface(l, node),
        "impl_item" => items::implementation(l, node),
        "type_item" => items::alias(l, node),
        "associated_type" => items::associated_type(l, node),
        "const_item" | "static_item" => items::constant(l, node),
        "mod_item" => modules::module(l, node),
        "use_declaration" => modules::import(l, node),
        "extern_crate_declaration" => modules::extern_crate(l, node),
        "macro_definition" => macros::definition(l, node),
        "attribute" => macros::attribute(l, node),
        "lifetime" | "label" => _ = l.ignore(node),
        _ => return expressions::visit(l, node),
    }
    TermId::NOTHING
}
