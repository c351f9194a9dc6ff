use tree_sitter::Node;

use crate::model::{Draft, Kind, Span, Traits, is_word_character, occurrences};
use crate::syntax::{Item, Level, NodeExt, Rules, Walk};

const ITEM_KEYWORDS: [&str; 11] =
    ["fn", "struct", "enum", "union", "trait", "impl", "type", "mod", "macro_rules", "const", "static"];

pub const RULES: Rules = Rules {
    attribute: Some("attribute_item"),
    ..Rules::new(visit, &["|", "fn", "struct", "enum", "union", "trait", "impl", "type", "mod", "macro_rules"])
};

fn visit<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let Item { node, level, .. } = item;
    match node.kind() {
        "function_item" | "function_signature_item" => function(walk, item),
        "struct_item" | "union_item" => container(walk, item, Kind::Struct),
        "enum_item" => container(walk, item, Kind::Enum),
        "trait_item" => container(walk, item, Kind::Interface),
        "mod_item" => container(walk, item, Kind::Module),
        "impl_item" => implementation(walk, item),
        "type_item" | "associated_type" => leaf(walk, item, Kind::Type, Traits::empty()),
        "field_declaration" => leaf(walk, item, Kind::Field, Traits::empty()),
        "enum_variant" => leaf(walk, item, Kind::Variant, Traits::CONSTANT),
        "const_item" if !level.is_code() => leaf(walk, item, Kind::Variable, Traits::CONSTANT),
        "static_item" if !level.is_code() => leaf(walk, item, Kind::Variable, Traits::CONST_EVALUATED),
        "macro_definition" => {
            let Some(name) = node.field("name") else { return };
            let draft = walk.draft(item, name, Kind::Macro).with_body_from(Some(name.end_byte()));
            walk.declare(draft.with(Traits::EXPANDED, true));
        }
        "foreign_mod_item" => {
            let Some(body) = node.field("body") else { return };
            walk.condition(body.span(), &[Span::new(item.start, body.start_byte())]);
            walk.enter_children(body, level);
        }
        "expression_statement" => walk.enter_children(node, level),
        "macro_invocation" if !level.is_code() => invocation(walk, item),
        "macro_invocation" => {}
        "closure_expression" => closure(walk, walk.anonymous(item, Kind::Function), node),
        "let_declaration" => match [node.field("pattern"), node.field("value")] {
            [Some(name), Some(value)] if name.kind() == "identifier" && value.kind() == "closure_expression" => {
                closure(
                    walk,
                    walk.draft(item, name, Kind::Function).with(Traits::BINDING | Traits::LOCAL, true),
                    value,
                );
            }
            _ => walk.enter_children(node, level.as_code()),
        },
        _ => walk.enter_children(node, level.as_code()),
    }
}

/// A draft whose signature starts after its attributes. A macro's `$name` and `const _` declare nothing.
fn named(walk: &Walk<'_, '_>, item: Item<'_>, kind: Kind, body: Option<Node<'_>>) -> Option<Draft> {
    let name = item.node.field("name").filter(|name| name.kind() != "metavariable" && walk.text(*name) != "_")?;
    let mut draft = walk.draft(item, name, kind).with_body(body.map(NodeExt::span));
    draft.signature = vec![Span::new(item.node.start_byte(), draft.header.end())];
    Some(draft)
}

fn function<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let body = item.node.field("body");
    let Some(draft) = named(walk, item, Kind::Function, body) else { return };
    let has = |span: Span, word: &str| occurrences(span.of(walk.source), word).next().is_some();
    let modifiers = Span::new(item.node.start_byte(), draft.name_span.start());
    let is_opaque = item.node.field("return_type").is_some_and(|result| has(result.span(), "impl"));
    let attributes = Span::new(item.start, item.node.start_byte()).of(walk.source);
    let draft = draft
        .with(Traits::LEAKS_AUTO_TRAITS, is_opaque || has(modifiers, "async"))
        .with(
            Traits::CONST_EVALUATED,
            has(modifiers, "const") || body.is_some_and(|body| walk.text(body).contains("const {")),
        )
        .with(Traits::EXPANDED, attributes.contains("#[proc_macro"));
    walk.declare_function(draft, body);
}

fn closure<'t>(walk: &mut Walk<'_, 't>, draft: Draft, closure: Node<'t>) {
    let body = closure.field("body");
    walk.declare_function(draft.with_body(body.map(NodeExt::span)), body);
}

fn container<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>, kind: Kind) {
    // A tuple struct's fields have no names, so they are its header.
    let body = item.node.field("body").filter(|body| body.kind() != "ordered_field_declaration_list");
    let Some(draft) = named(walk, item, kind, body) else { return };
    let bounds = item.node.field("bounds").map(NodeExt::parts).unwrap_or_default();
    let traits = bounds.into_iter().filter(|bound| bound.kind() != "lifetime");
    let bases = traits.map(|bound| bound.field("type").unwrap_or(bound).span()).collect();
    walk.declare(Draft { bases, ..draft });
    walk.enter_children(body, if kind == Kind::Module { Level::Module } else { Level::Type });
}

fn leaf<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>, kind: Kind, traits: Traits) {
    let value = item.node.field("value");
    if let Some(mut draft) = named(walk, item, kind, value) {
        // A variant keeps its shape when it gains or loses a discriminant.
        if let Some(equals) = item.node.child_of_kind("=").filter(|_| kind == Kind::Variant) {
            draft.header = Span::new(item.start, equals.start_byte());
        }
        walk.declare(draft.with(traits, true));
    }
    walk.enter(value, Level::Code(None));
}

fn implementation<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let Some(target) = item.node.field("type") else { return };
    let body = item.node.field("body");
    let header = Span::new(item.node.start_byte(), target.end_byte());
    let name = walk.code.one_line(header);
    walk.declare(Draft { name, ..walk.draft(item, target, Kind::Impl) }.with_body(body.map(NodeExt::span)));
    walk.enter_children(body, Level::Type);
}

/// The grammar leaves a macro's arguments as tokens. Those that look like items are parsed again.
fn invocation(walk: &mut Walk<'_, '_>, item: Item<'_>) {
    let Some(arguments) = item.node.child_of_kind("token_tree") else { return };
    let ends_statement = walk.source[item.node.end_byte()..].starts_with(';');
    walk.found.drafts.invocations.push(Span::new(item.start, item.node.end_byte() + usize::from(ends_statement)));
    let name = Span::new(item.start, arguments.start_byte());
    if name.of(walk.source).trim_end().ends_with("bitflags!") {
        return flag_sets(walk, arguments);
    }
    let mut groups = vec![(arguments, Span::default())];
    while let Some((group, lead)) = groups.pop() {
        let tokens: Vec<Node<'_>> = group.children(&mut group.walk()).filter(|token| !token.is_extra()).collect();
        let is_braced = |token: &Node<'_>| token.kind() == "token_tree" && walk.text(*token).starts_with('{');
        let starts_item = |pair: &[Node<'_>]| {
            let (keyword, next) = (walk.text(pair[0]), walk.text(pair[1]));
            let is_invocation = pair[0].kind() == "identifier" && next == "!";
            let is_named = next.starts_with(is_word_character) || (keyword, next) == ("impl", "<");
            is_invocation || (ITEM_KEYWORDS.contains(&keyword) && is_named) || keyword == "extern"
        };
        if tokens.windows(2).any(starts_item) {
            walk.condition(group.span(), &[name, lead]);
            walk.found.embedded.push((Span::new(group.start_byte() + 1, group.end_byte() - 1), item.level));
        } else {
            // As in `cfg_if! { if #[cfg(unix)] { items } else { items } }`.
            let mut lead_start = group.start_byte();
            for inner in tokens.into_iter().filter(is_braced) {
                groups
                    .push((inner, Span::new(std::mem::replace(&mut lead_start, inner.end_byte()), inner.start_byte())));
            }
        }
    }
}

/// `struct Flags: u8 { const A = 1; }` is no Rust, but is too common to go unread.
fn flag_sets(walk: &mut Walk<'_, '_>, group: Node<'_>) {
    let tokens: Vec<Node<'_>> = group.children(&mut group.walk()).filter(|token| !token.is_extra()).skip(1).collect();
    let source = walk.source;
    let text = |token: &Node<'_>| token.span().of(source);
    for item in tokens.split_inclusive(|token| text(token).starts_with(['{', ';'])) {
        let (Some(pair), [first, .., last]) =
            (item.windows(2).find(|pair| matches!(text(&pair[0]), "struct" | "const")), item)
        else {
            continue;
        };
        let (is_set, span) = (text(&pair[0]) == "struct", first.span().cover(last.span()));
        let value = item
            .iter()
            .position(|token| text(token) == "=")
            .map(|equals| Span::new(item.get(equals + 1).unwrap_or(last).start_byte(), last.start_byte()));
        let draft =
            Draft::new(text(&pair[1]), if is_set { Kind::Struct } else { Kind::Variable }, pair[1].span(), span);
        if draft.name != "_" && pair[1].kind() == "identifier" {
            walk.declare(
                draft.with_body(if is_set { Some(last.span()) } else { value }).with(Traits::CONSTANT, !is_set),
            );
        }
        if is_set && group.parent().is_some_and(|parent| parent.kind() == "macro_invocation") {
            flag_sets(walk, *last);
        }
    }
}
