//! Java's scopes, bindings, uses and terms.

mod declarations;
mod expressions;
mod statements;
mod types;

use tree_sitter::Node;

use crate::lang::jvm::packages::FileScopes;
use crate::model::TermId;
use crate::syntax::{Lowerer, Lowering, NodeExt};

pub const LOWERER: Lowerer = Lowerer { root: file, ..Lowerer::new(visit, &["identifier", "type_identifier"]) };

fn file(l: &mut Lowering<'_>, root: Node<'_>) {
    let scopes = FileScopes::open(l);
    for part in root.parts() {
        match part.kind() {
            "package_declaration" => {
                let mut annotations = part.parts();
                annotations.pop().inspect(|&path| _ = l.ignore(path));
                l.within(scopes.imports, |l| annotations.into_iter().for_each(|one| _ = l.value(one)));
            }
            "import_declaration" => {
                let paths = std::iter::successors(part.named_child(0), |path| path.field("scope"));
                let mut names: Vec<Node<'_>> = paths.map(|path| path.field("name").unwrap_or(path)).collect();
                names.reverse();
                scopes.import(l, &names, None, part.child_of_kind("asterisk").is_some());
            }
            _ => _ = l.within(scopes.imports, |l| l.value(part)),
        }
    }
}

fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => declarations::named_type(l, node),
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "annotation_type_element_declaration" => declarations::method(l, node),
        "field_declaration" | "constant_declaration" => declarations::fields(l, node),
        "enum_constant" => declarations::variant(l, node),
        "annotation" | "marker_annotation" => declarations::annotation(l, node),
        _ => return statements::visit(l, node).unwrap_or_else(|| expressions::visit(l, node)),
    }
    TermId::UNKNOWN
}
