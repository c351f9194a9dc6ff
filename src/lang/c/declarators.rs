//! What the trees of C's and C++'s declarations say, for their outlines and their facts alike.

use tree_sitter::Node;

use crate::syntax::NodeExt;

pub struct Declarator<'t> {
    /// `None` for an abstract one.
    pub name: Option<Node<'t>>,
    /// What stands before each `::` of the name.
    pub owners: Vec<Node<'t>>,
    /// The innermost, if it is of a function or of a pointer to one.
    pub function: Option<Node<'t>>,
    pub is_function: bool,
    /// Whether it makes a pointer or an array of its type.
    pub is_indirect: bool,
}

impl<'t> Declarator<'t> {
    pub fn read(node: Option<Node<'t>>) -> Self {
        let mut read = Self { name: None, owners: Vec::new(), function: None, is_function: false, is_indirect: false };
        let mut next = node;
        while let Some(node) = next {
            let kind = node.kind().trim_start_matches("abstract_");
            next = match kind {
                "function_declarator" => {
                    (read.function, read.is_function) = (Some(node), true);
                    node.field("declarator")
                }
                "pointer_declarator" | "array_declarator" | "pointer_type_declarator" => {
                    (read.is_function, read.is_indirect) = (false, true);
                    node.field("declarator")
                }
                "init_declarator" => node.field("declarator"),
                "reference_declarator" | "parenthesized_declarator" | "variadic_declarator" => {
                    read.is_function &= kind != "reference_declarator";
                    node.parts().pop()
                }
                "attributed_declarator" => node.named_child(0),
                "qualified_identifier" => {
                    read.owners.extend(node.field("scope"));
                    node.parts().pop()
                }
                "operator_cast" => {
                    let function = Self::read(node.field("declarator")).function;
                    (read.name, read.function, read.is_function) = (Some(node), function, true);
                    None
                }
                _ => {
                    read.name = Some(node).filter(|name| !name.is_missing());
                    None
                }
            };
        }
        // `int (Till::*member)` names no owner.
        if read
            .owners
            .last()
            .zip(read.name)
            .is_some_and(|(owner, name)| name.kind() == "type_identifier" && name.start_byte() > owner.end_byte() + 2)
        {
            read.owners.clear();
        }
        read
    }
}

/// A name without its template arguments.
pub fn plain(name: Node<'_>) -> Node<'_> {
    name.field("name").filter(|_| name.kind().starts_with("template_")).unwrap_or(name)
}

/// Whether one of its own keywords is this one.
pub fn has_specifier(declaration: Node<'_>, wanted: &str) -> bool {
    declaration.children(&mut declaration.walk()).any(|child| {
        child.kind() == wanted
            || (matches!(child.kind(), "storage_class_specifier" | "type_qualifier")
                && child.child(0).is_some_and(|keyword| keyword.kind() == wanted))
    })
}

pub fn is_type_specifier(node: &Node<'_>) -> bool {
    matches!(node.kind(), "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier")
}

/// Whether it is `typedef struct reply reply;`, which only announces the struct.
pub fn renames_tag(typedef: Node<'_>, declarator: Node<'_>, source: &str) -> bool {
    let tag = typedef
        .field("type")
        .filter(|one| is_type_specifier(one) && one.field("body").is_none())
        .and_then(|one| one.field("name"));
    typedef.kind() == "type_definition" && tag.is_some_and(|tag| tag.span().of(source) == declarator.span().of(source))
}

pub fn bases(class: Node<'_>) -> Vec<Node<'_>> {
    let listed = class.child_of_kind("base_class_clause").map(NodeExt::parts).unwrap_or_default();
    listed.into_iter().filter(|part| !matches!(part.kind(), "access_specifier" | "attribute_declaration")).collect()
}
