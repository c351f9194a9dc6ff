//! Kotlin's scopes, bindings, uses and terms.

mod classes;
mod expressions;
mod members;
mod statements;
mod types;

use tree_sitter::Node;

use super::outline::class_for_file;
use crate::lang::jvm::packages::{FileScopes, declaring_scope, own_package};
use crate::model::{Role, TermId};
use crate::syntax::{Lowerer, Lowering, NodeExt};

pub const LOWERER: Lowerer = Lowerer { root: file, ..Lowerer::new(visit, &["identifier"]) };

fn file(l: &mut Lowering<'_>, root: Node<'_>) {
    let scopes = FileScopes::open(l);
    for part in root.parts() {
        match part.kind() {
            "package_header" => _ = l.ignore(part),
            "file_annotation" if let Some(name) = class_for_file(part, l.source) => {
                let package = own_package(l);
                l.within(scopes.imports, |l| l.bind_in(declaring_scope(l), name, Role::Import, package));
            }
            "import" => {
                let path = part.child_of_kind("qualified_identifier").map(NodeExt::parts).unwrap_or_default();
                scopes.import(l, &path, part.child_of_kind("identifier"), l.text(part).contains('*'));
            }
            _ => _ = l.within(scopes.imports, |l| l.value(part)),
        }
    }
}

fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "class_declaration" | "object_declaration" | "companion_object" | "object_literal" => {
            return classes::class(l, node);
        }
        "anonymous_function" => return members::function(l, node),
        "enum_entry" => classes::variant(l, node),
        "type_alias" => types::alias(l, node),
        "function_declaration" | "secondary_constructor" => members::named_function(l, node),
        "property_declaration" => members::property(l, node),
        _ => return statements::visit(l, node).unwrap_or_else(|| expressions::visit(l, node)),
    }
    TermId::UNKNOWN
}
