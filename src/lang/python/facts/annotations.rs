//! Annotations, quoted or not. Each gives a value of the type that it spells.

use tree_sitter::Node;

use crate::model::{Space, Span, Takes, TermId};
use crate::syntax::{Lowering, NodeExt};

pub fn annotation<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>) -> TermId {
    l.descend(node, spelled)
}

/// `b` in `a.b`.
pub fn last_name<'a>(l: &Lowering<'a>, node: Node<'_>) -> &'a str {
    l.text(node.field("attribute").unwrap_or(node))
}

/// Whether it is subscripted with types wherever it stands.
pub fn is_typing_form(name: &str) -> bool {
    const FORMS: [&str; 18] = [
        "Optional",
        "Union",
        "Callable",
        "Tuple",
        "Type",
        "Annotated",
        "Literal",
        "List",
        "Dict",
        "Set",
        "Iterable",
        "Iterator",
        "Sequence",
        "Mapping",
        "list",
        "dict",
        "tuple",
        "Generic",
    ];
    FORMS.contains(&name)
}

/// What stands between the quotes of a plain string.
pub fn content_of(string: Node<'_>) -> Option<Span> {
    let content = string.child_of_kind("string_content").filter(|_| string.named_child_count() == 3)?;
    (content.named_child_count() == 0).then(|| content.span())
}

fn spelled(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "type" | "parenthesized_expression" | "expression_statement" | "module" => annotation(l, node.parts().pop()),
        "none" => TermId::NOTHING,
        "string" => {
            let quoted = content_of(node).and_then(|content| {
                let code = content.of(l.source);
                l.parse_fragment(content.end() - code.trim_start().len(), code.trim_start())
            });
            if let Some(tree) = quoted { annotation(l, tree.root_node()) } else { l.opaque(node) }
        }
        "binary_operator" | "union_type" => {
            let options = each(l, &node.parts());
            l.either(options)
        }
        "subscript" => applied(l, node.field("value"), node.fields("subscript")),
        "generic_type" => applied(
            l,
            node.named_child(0),
            node.child_of_kind("type_parameter").map(NodeExt::parts).unwrap_or_default(),
        ),
        "member_type" => {
            let outer = annotation(l, node.named_child(0));
            let outer = l.type_of(outer);
            let named = l.member(node, outer, node.parts().pop(), Space::all());
            l.instance(named)
        }
        "list" | "tuple" => {
            let elements = each(l, &node.parts());
            l.tuple(elements)
        }
        _ => {
            let named = l.value(node);
            match last_name(l, node) {
                "Self" => l.here.this,
                "Any" | "object" | "type" | "Type" | "Callable" => TermId::UNKNOWN,
                "NoReturn" | "Never" => TermId::NOTHING,
                _ => l.instance(named),
            }
        }
    }
}

fn each(l: &mut Lowering<'_>, nodes: &[Node<'_>]) -> Vec<TermId> {
    nodes.iter().map(|&node| annotation(l, node)).collect()
}

fn applied(l: &mut Lowering<'_>, head: Option<Node<'_>>, arguments: Vec<Node<'_>>) -> TermId {
    let (generic, name) = (l.value(head), head.map_or("", |head| last_name(l, head)));
    let typed = match name {
        "Literal" => 0,
        "Annotated" => arguments.len().min(1),
        _ => arguments.len(),
    };
    let types = each(l, &arguments[..typed]);
    let values: Vec<TermId> = arguments[typed..].iter().map(|&value| l.value(value)).collect();
    let is_open_ended = arguments.last().is_some_and(|last| l.text(*last) == "...");
    match (name, &types[..]) {
        ("Literal", _) => l.either(values),
        ("Optional" | "Union" | "Annotated" | "ClassVar" | "Final" | "InitVar" | "Required" | "NotRequired", _) => {
            l.either(types)
        }
        ("Type" | "type", &[value]) => l.type_of(value),
        ("Tuple" | "tuple", &[element, _]) if is_open_ended => l.standard("tuple", &[element]),
        ("Tuple" | "tuple", _) => l.tuple(types),
        ("Callable", &[parameters, result]) => l.function(arguments[0], |l, id, term| {
            let count = arguments[0].child_of_kind("list").unwrap_or(arguments[0]).named_child_count();
            for index in 0..count {
                let stated = l.position(parameters, index);
                l.parameter(term, Some(stated), Takes::One);
            }
            l.facts[id].result = result;
        }),
        _ => {
            let named = l.apply(generic, types);
            l.instance(named)
        }
    }
}
