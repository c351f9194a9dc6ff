use tree_sitter::Node;

use super::directives;
use crate::model::key::{Descriptor, Suffix};
use crate::model::{Draft, Kind, Span, Traits, fingerprint};
use crate::syntax::{Item, Level, NodeExt, Rules, Walk};

pub const RULES: Rules = Rules {
    complete: |source, drafts| drafts.conditions.extend(directives::conditions(source)),
    ..Rules::new(visit, &["=>", "{"])
};

fn visit<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let Item { node, level, .. } = item;
    match node.kind() {
        "namespace_declaration" => container(walk, item, Kind::Module),
        "file_scoped_namespace_declaration" => file_scoped_namespace(walk, item),
        "record_declaration" if node.child_of_kind("struct").is_some() => container(walk, item, Kind::Struct),
        "class_declaration" | "record_declaration" => container(walk, item, Kind::Class),
        "struct_declaration" | "union_declaration" => container(walk, item, Kind::Struct),
        "interface_declaration" => {
            walk.found.blocks.push((node.span(), None));
            container(walk, item, Kind::Interface);
        }
        "enum_declaration" => container(walk, item, Kind::Enum),
        "extension_declaration" => {
            let receiver = node.child_of_kind("receiver_parameter").and_then(|parameter| parameter.field("type"));
            walk.found.blocks.push((
                node.span(),
                Some(receiver.map_or("extension", |of| walk.text(of)).split_whitespace().collect()),
            ));
            walk.enter_children(node.child_of_kind("extension_body"), level);
        }
        "delegate_declaration" => {
            if let Some(draft) = member(walk, item, Kind::Type) {
                walk.declare(draft);
            }
        }
        "enum_member_declaration" => {
            if let Some(mut draft) = member(walk, item, Kind::Variant) {
                draft.header = Span::new(item.start, draft.name_span.end());
                draft.body = node.field("value").map(NodeExt::span);
                walk.declare(draft.with(Traits::CONSTANT, true));
            }
        }
        "method_declaration"
        | "constructor_declaration"
        | "destructor_declaration"
        | "operator_declaration"
        | "conversion_operator_declaration" => function(walk, item, Kind::Method),
        "local_function_statement" => function(walk, item, Kind::Function),
        "property_declaration" | "indexer_declaration" | "event_declaration" => property(walk, item),
        "field_declaration" | "event_field_declaration" => fields(walk, item),
        "local_declaration_statement" if bind_local_function(walk, item).is_some() => {}
        "lambda_expression" | "anonymous_method_expression" => {
            let body = literal_body(node);
            walk.declare_function(walk.anonymous(item, Kind::Function).with_body(body.map(NodeExt::span)), body);
        }
        _ => walk.enter_children(node, level.as_code()),
    }
}

/// A draft under the name that C# programmers use, which for some members is no identifier.
fn member(walk: &Walk<'_, '_>, item: Item<'_>, kind: Kind) -> Option<Draft> {
    let node = item.node;
    let through =
        |keyword: &str, last: &'static str| Some(node.child_of_kind(keyword)?.span().cover(node.field(last)?.span()));
    let name_span = match node.kind() {
        "indexer_declaration" => node.child_of_kind("this")?.span(),
        "destructor_declaration" => through("~", "name")?,
        "operator_declaration" => through("operator", "operator")?,
        "conversion_operator_declaration" => through("operator", "type")?,
        _ => node.field("name")?.span(),
    };
    let spelled = name_span.of(walk.source);
    let name = match spelled.strip_prefix("operator").filter(|_| node.kind().contains("operator")) {
        Some(symbol) => {
            let symbol = Span::new(name_span.end() - symbol.len(), name_span.end());
            let words = walk.code.words(symbol).concat();
            format!(
                "operator {}",
                words.strip_prefix("checked").map_or(words.clone(), |rest| format!("checked {rest}"))
            )
        }
        None if node.kind() == "indexer_declaration" => "this[]".to_owned(),
        None if kind == Kind::Module => walk.code.one_line(name_span),
        None => spelled.split_whitespace().collect(),
    };
    let receiver = block_around(walk, item).flatten().filter(|_| !item.level.is_code());
    let owners = receiver.map(|receiver| Descriptor::new(receiver, Suffix::TypeParameter)).into_iter().collect();
    Some(Draft { owners, ..Draft::new(name, kind, name_span, item.span()).with(Traits::LOCAL, item.level.is_code()) })
}

/// Members are visited straight after their block.
fn block_around<'a>(walk: &'a Walk<'_, '_>, item: Item<'_>) -> Option<Option<&'a str>> {
    walk.found.blocks.last().filter(|(block, _)| block.holds(item.start)).map(|(_, receiver)| receiver.as_deref())
}

fn container<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>, kind: Kind) {
    let Some(draft) = member(walk, item, kind) else { return };
    let body = item.node.field("body");
    let listed = item.node.child_of_kind("base_list").map(NodeExt::parts).unwrap_or_default();
    let bases = listed.into_iter().filter(|base| base.kind() != "argument_list").map(NodeExt::span).collect();
    walk.declare(Draft { bases, ..draft }.with_body(body.map(NodeExt::span)));
    walk.enter_children(body, if kind == Kind::Module { Level::Module } else { Level::Type });
}

/// `namespace A;` holds the rest of its file.
fn file_scoped_namespace<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let Some(mut draft) = member(walk, item, Kind::Module) else { return };
    let rest = Span::new(draft.name_span.end(), walk.source.len());
    let last_from = |start: usize| {
        let tokens = walk.code.tokens(Span::new(walk.source.floor_char_boundary(start), rest.end()).within(rest));
        tokens.into_iter().rfind(|token| matches!(token.span.of(walk.source), "}" | ";"))
    };
    // It is nearly always on one of the last lines.
    let last = last_from(rest.end().saturating_sub(200)).or_else(|| last_from(0));
    draft.span = Span::new(item.start, last.map_or(rest.start(), |last| last.span.end()));
    walk.declare(draft.with_body(Some(rest)));
    walk.enter_children(item.node, Level::Module);
}

/// For `=> expression` the header ends before the arrow, and the body is the expression.
fn with_code(draft: Draft, code: Option<Node<'_>>) -> Draft {
    let Some(code) = code else { return draft };
    let expression = (code.kind() == "arrow_expression_clause").then(|| code.parts().pop()).flatten();
    Draft { body: Some(expression.unwrap_or(code).span()), ..draft.with_body(Some(code.span())) }
}

fn function<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>, kind: Kind) {
    let Some(draft) = member(walk, item, kind) else { return };
    let body = item.node.field("body");
    let mut draft = with_code(draft, body);
    if let Some(initializer) = item.node.child_of_kind("constructor_initializer") {
        draft.header = Span::new(item.start, initializer.start_byte());
    }
    walk.declare_function(draft, body);
}

fn property<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let Some(draft) = member(walk, item, Kind::Property) else { return };
    let (accessors, value) = (item.node.field("accessors"), item.node.field("value"));
    let mut draft = with_code(draft, accessors.or(value));
    // Which accessors there are, and who may use them, is signature although it stands inside the braces.
    let headers = accessors.map(NodeExt::parts).unwrap_or_default().into_iter().filter_map(|accessor| {
        Some(Span::new(accessor.start_byte(), accessor.field("name")?.end_byte()).of(walk.source))
    });
    let mut headers: Vec<&str> = if accessors.is_some() { headers.collect() } else { vec!["get"] };
    // Whoever implements an interface depends on whether its property has a default.
    let has_code = accessors.is_none_or(|list| list.parts().iter().any(|accessor| accessor.field("body").is_some()));
    headers.extend((has_code && block_around(walk, item) == Some(None)).then_some("default"));
    headers.sort_unstable();
    draft.shared_header = fingerprint(headers);
    walk.declare(draft);
    walk.enter(accessors, Level::Code(None));
    walk.enter(value, Level::Code(None));
}

fn initializer(declarator: Node<'_>) -> Option<Node<'_>> {
    declarator.child_of_kind("=").and_then(|_| declarator.parts().pop())
}

fn literal_body(literal: Node<'_>) -> Option<Node<'_>> {
    match literal.kind() {
        "lambda_expression" => literal.field("body"),
        "anonymous_method_expression" => literal.child_of_kind("block"),
        _ => None,
    }
}

fn declarators(statement: Node<'_>) -> Vec<Node<'_>> {
    let parts = statement.child_of_kind("variable_declaration").map(NodeExt::parts).unwrap_or_default();
    parts.into_iter().filter(|part| part.kind() == "variable_declarator").collect()
}

fn bind_local_function<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) -> Option<()> {
    let [declarator] = declarators(item.node)[..] else { return None };
    let body = literal_body(initializer(declarator)?)?;
    let draft = walk.draft(item, declarator.field("name")?, Kind::Function).with(Traits::BINDING, true);
    walk.declare_function(draft.with_body(Some(body.span())), Some(body));
    Some(())
}

fn fields<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let declarators = declarators(item.node);
    let Some(first) = declarators.first() else { return };
    let shared = Span::new(item.start, first.start_byte());
    let shared_tokens = walk.code.words(shared);
    let is_constant = shared_tokens.contains(&"const");
    let kind = match item.node.kind() {
        "event_field_declaration" => Kind::Property,
        _ if is_constant => Kind::Variable,
        _ => Kind::Field,
    };
    let (statement, shared_header) = (item.span(), fingerprint(shared_tokens));
    for &declarator in &declarators {
        let Some(name) = declarator.field("name") else { continue };
        let value = initializer(declarator);
        let mut draft = Draft::new(walk.text(name), kind, name.span(), statement).with(Traits::CONSTANT, is_constant);
        if declarators.len() > 1 {
            draft = Draft { span: declarator.span(), ..draft }.sharing(statement);
        }
        let (header, body, signature) = (name.span(), value.map(NodeExt::span), vec![shared, name.span()]);
        walk.declare(Draft { header, body, signature, shared_header, ..draft });
        walk.enter(value, Level::Code(None));
    }
}
