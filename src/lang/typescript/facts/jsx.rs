//! JSX. A tag calls its component, and an attribute names a member of what that takes.

use tree_sitter::Node;

use crate::model::TermId;
use crate::syntax::{Lowering, NodeExt};

pub fn tag(l: &mut Lowering<'_>, node: Node<'_>) {
    let name = node.field("name");
    let is_intrinsic =
        name.is_none_or(|name| name.kind() != "member_expression" && l.text(name).starts_with(char::is_lowercase));
    let component = if is_intrinsic { name.map_or(TermId::UNKNOWN, |name| l.ignore(name)) } else { l.value(name) };
    if node.kind() == "jsx_closing_element" {
        return;
    }
    l.value(node.field("type_arguments"));
    l.call_with_any(component, node.end_byte());
    let properties = l.position(component, 0);
    for attribute in node.fields("attribute") {
        let Some(name) = attribute.named_child(0).filter(|_| attribute.kind() == "jsx_attribute") else {
            l.value(attribute);
            continue;
        };
        let wanted = if is_intrinsic { l.ignore(name) } else { l.label(name, properties) };
        let value = l.value(attribute.named_child(1));
        l.expect(value, |_| wanted);
    }
}
