//! What Kotlin declares.

use tree_sitter::Node;

use crate::model::{Draft, Kind, Span, Traits};
use crate::syntax::{Item, Level, NodeExt, Rules, Walk, compiled};

pub const RULES: Rules = Rules::new(visit, &["fun ", "object", "class "]);

/// The type after a `:` among a node's own children.
pub fn stated_type(node: Node<'_>) -> Option<Node<'_>> {
    let colon = node.child_of_kind(":")?;
    node.parts().into_iter().find(|part| part.start_byte() >= colon.end_byte())
}

pub fn has_modifier(node: Node<'_>, wanted: &str) -> bool {
    let all = node.child_of_kind("modifiers").map(NodeExt::parts).unwrap_or_default();
    all.iter().any(|modifier| modifier.child(0).is_some_and(|keyword| keyword.kind() == wanted))
}

pub fn class_body(node: Node<'_>) -> Option<Node<'_>> {
    node.child_of_kind("class_body").or_else(|| node.child_of_kind("enum_class_body"))
}

pub fn class_parameters(class: Node<'_>) -> Option<Node<'_>> {
    class.child_of_kind("primary_constructor")?.child_of_kind("class_parameters")
}

pub fn is_property(parameter: Node<'_>) -> bool {
    parameter.child_of_kind("val").or_else(|| parameter.child_of_kind("var")).is_some()
}

/// Each with the node that holds its arguments or its delegate.
pub fn bases(class: Node<'_>) -> Vec<(Node<'_>, Node<'_>)> {
    let specifiers = class.child_of_kind("delegation_specifiers").map(NodeExt::parts).unwrap_or_default();
    let named = |whole: Node<'_>| matches!(whole.kind(), "constructor_invocation" | "explicit_delegation");
    let each = specifiers.into_iter().filter_map(|specifier| specifier.parts().pop());
    each.filter_map(|whole| Some((if named(whole) { whole.named_child(0)? } else { whole }, whole))).collect()
}

/// Whether a repair has shown a delegate as a base.
pub fn is_delegate(base: Node<'_>, source: &str) -> bool {
    source[..base.start_byte()].ends_with(" by ")
}

fn visit<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let node = item.node;
    match node.kind() {
        "package_header" => {
            let path = node.child_of_kind("qualified_identifier").map(|path| walk.code.words(path.span()));
            walk.found.drafts.package = path.unwrap_or_default().concat();
        }
        "class_declaration" | "object_declaration" | "companion_object" | "object_literal" => class(walk, item),
        "function_declaration" | "secondary_constructor" => function(walk, item),
        "property_declaration" if !item.level.is_code() => property(walk, item),
        // Java finds what stands at the file's top under this name.
        "file_annotation" if let Some(name) = class_for_file(node, walk.source) => {
            walk.declare(Draft::new(name.of(walk.source), Kind::Module, name, item.span()));
        }
        "type_alias" if let Some(name) = node.field("type") => _ = walk.declare(walk.draft(item, name, Kind::Type)),
        "enum_entry" if let Some(name) = node.child_of_kind("identifier") => {
            let body = node.child_of_kind("value_arguments").or(class_body(node));
            walk.declare(walk.draft(item, name, Kind::Variant).with_body_from(body.map(|body| body.start_byte())));
            walk.enter_children(class_body(node), Level::Type);
        }
        _ => walk.enter_children(node, item.level.as_code()),
    }
}

/// The name in `@file:JvmName("Name")`.
pub fn class_for_file(annotation: Node<'_>, source: &str) -> Option<Span> {
    let name = compiled(r#"JvmName\("(\w+)"#).captures(annotation.span().of(source))?.get(1)?;
    Some(Span::new(annotation.start_byte() + name.start(), annotation.start_byte() + name.end()))
}

fn is_private(item: Item<'_>) -> bool {
    item.level == Level::Module && has_modifier(item.node, "private")
}

fn class<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let (node, body) = (item.node, class_body(item.node));
    let kind = match node.child_of_kind("interface") {
        Some(_) => Kind::Interface,
        None if has_modifier(node, "enum") => Kind::Enum,
        None => Kind::Class,
    };
    let mut draft = match (node.field("name"), node.child_of_kind("companion")) {
        (Some(name), _) => walk.draft(item, name, kind),
        (None, Some(keyword)) => Draft::new("Companion", kind, keyword.span(), item.span()),
        (None, None) => walk.anonymous(item, kind),
    };
    draft.bases = bases(node)
        .into_iter()
        .filter(|(base, _)| !is_delegate(*base, walk.source))
        .map(|(base, _)| base.span())
        .collect();
    walk.declare(draft.with_body(body.map(NodeExt::span)).with(Traits::PRIVATE, is_private(item)));
    for parameter in class_parameters(node).map(NodeExt::parts).into_iter().flatten().filter(|one| is_property(*one)) {
        if let Some(name) = parameter.child_of_kind("identifier") {
            let draft = walk.draft(
                Item { node: parameter, start: parameter.start_byte(), level: Level::Type },
                name,
                Kind::Property,
            );
            walk.declare(draft.with(Traits::PROMOTED, true));
        }
    }
    walk.enter_children(body, Level::Type);
}

fn function<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let node = item.node;
    let Some(name) = node.field("name").or(node.child_of_kind("constructor")) else { return };
    let body = node.child_of_kind("function_body").or(node.child_of_kind("block"));
    let code = body.map_or("", |body| walk.text(body));
    // A contract tells callers more of their own values' types.
    let has_contract = code.contains("contract {");
    let draft = walk.draft(item, name, Kind::Function).with_body(body.map(NodeExt::span));
    let draft = draft
        .with(Traits::INFERRED, (code.starts_with('=') && stated_type(node).is_none()) || has_contract)
        .with(Traits::INSTANTIATED, has_modifier(node, "inline"));
    walk.declare_function(draft.with(Traits::PRIVATE, is_private(item)), body);
}

fn property<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let node = item.node;
    let Some((variable, name)) =
        node.child_of_kind("variable_declaration").and_then(|one| Some((one, one.child_of_kind("identifier")?)))
    else {
        return;
    };
    let mut rest = node
        .parts()
        .into_iter()
        .filter(|part| part.start_byte() >= variable.end_byte() && part.kind() != "type_constraints");
    let body = rest.next().map(|first| node.child_of_kind("=").unwrap_or(first).start_byte());
    let mut draft = walk
        .draft(item, name, if item.level == Level::Type { Kind::Property } else { Kind::Variable })
        .with_body_from(body);
    // Its body also says who may assign to it, whether heirs must implement it, and whether a test of its type holds.
    let accessors = ["getter", "setter"].map(|kind| node.child_of_kind(kind));
    let modifiers = accessors.map(|one| {
        one.and_then(|one| one.child_of_kind("modifiers")).map_or(0, |all| walk.code.fingerprint(all.span()))
    });
    let is_computed = accessors[0].is_some() || node.child_of_kind("property_delegate").is_some();
    draft.shared_header = modifiers[0].rotate_left(1) ^ modifiers[1] ^ u32::from(is_computed);
    let draft = draft
        .with(Traits::INFERRED, stated_type(variable).is_none())
        .with(Traits::CONSTANT, has_modifier(node, "const"));
    walk.declare(draft.with(Traits::PRIVATE, is_private(item)));
    walk.enter_children(node, Level::Code(None));
}
