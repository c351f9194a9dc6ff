use tree_sitter::Node;

use crate::model::{Draft, Kind, Span, Traits, fingerprint, word_at};
use crate::syntax::{Item, Level, NodeExt, Rules, Walk};

pub const RULES: Rules = Rules::new(visit, &["def", "class", "lambda", "yield", "type "]);

fn visit<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let Item { node, level, .. } = item;
    match node.kind() {
        "decorated_definition" => {
            node.field("definition").into_iter().for_each(|definition| visit(walk, item.unwrapped(definition)));
        }
        "function_definition" => {
            let Some(draft) = definition(walk, item, Kind::Function) else { return };
            walk.declare_function(draft, node.field("body"));
        }
        "class_definition" => {
            let Some(draft) = definition(walk, item, Kind::Class) else { return };
            let listed = node.field("superclasses").map(NodeExt::parts).unwrap_or_default();
            let bases =
                listed.into_iter().filter(|base| base.kind() != "keyword_argument").map(NodeExt::span).collect();
            walk.declare(Draft { bases, ..draft });
            walk.enter_children(node.field("body"), Level::Type);
        }
        "assignment" => assignment(walk, item),
        "type_alias_statement" => type_alias(walk, item),
        "lambda" => {
            let body = node.field("body");
            walk.declare_function(walk.anonymous(item, Kind::Function).with_body(body.map(NodeExt::span)), body);
        }
        "yield" => {
            walk.mark(level, Traits::GENERATOR);
            walk.enter_children(node, level);
        }
        kind if kind == "block" || kind.ends_with("_statement") || kind.ends_with("_clause") => {
            let is_conditional =
                matches!(kind, "if_statement" | "elif_clause" | "else_clause" | "try_statement" | "except_clause");
            if let Some(block) = (is_conditional && !level.is_code()).then(|| node.child_of_kind("block")).flatten() {
                walk.condition(node.span(), &[Span::new(node.start_byte(), block.start_byte())]);
            }
            walk.enter_children(node, level);
        }
        _ => walk.enter_children(node, level.as_code()),
    }
}

fn definition(walk: &Walk<'_, '_>, item: Item<'_>, kind: Kind) -> Option<Draft> {
    let draft = walk.draft(item, item.node.field("name")?, kind);
    // A block can start with a comment, and the body starts with a statement.
    let first_statement = item.node.field("body").and_then(|block| {
        (0..block.child_count()).filter_map(|index| block.child(index)).find(|child| !child.is_extra())
    });
    let body = first_statement.map(|first| Span::new(first.start_byte(), draft.span.end()));
    let mut draft = draft.with_body(body);
    draft.signature = vec![Span::new(item.node.start_byte(), draft.header.end())];
    Some(draft)
}

fn type_alias(walk: &mut Walk<'_, '_>, item: Item<'_>) {
    // The grammar also reads `type(x).y = z` as an alias.
    let name = item.node.field("left").and_then(|left| word_at(walk.source, left.start_byte()));
    if let Some(name) = name.filter(|name| name.start() > item.start) {
        let draft = Draft::new(name.of(walk.source), Kind::Type, name, item.span());
        walk.declare(draft.with(Traits::LOCAL, item.level.is_code()));
    }
}

fn assignment<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let (mut targets, mut value) = (Vec::new(), Some(item.node));
    while let Some(link) = value.filter(|link| link.kind() == "assignment") {
        targets.extend(link.field("left"));
        value = link.field("right");
    }
    let kind = if item.level == Level::Type { Kind::Field } else { Kind::Variable };
    match targets[..] {
        [name] if name.kind() == "identifier" => {
            if let Some(lambda) = value.filter(|value| value.kind() == "lambda") {
                let body = lambda.field("body");
                let draft = walk.draft(item, name, Kind::Function).with_body(body.map(NodeExt::span));
                return walk.declare_function(draft.with(Traits::BINDING, true), body);
            }
            if !item.level.is_code() {
                // An alias's target is its signature.
                let is_alias = item.node.field("type").is_some_and(|of| walk.text(of).ends_with("TypeAlias"));
                walk.declare(walk.draft(item, name, kind).with_body(value.filter(|_| !is_alias).map(NodeExt::span)));
            }
        }
        _ if !item.level.is_code() => {
            let statement = item.span();
            let shared_value = fingerprint([walk.text(item.node)]);
            for name in bound_names(targets) {
                let draft = Draft::new(walk.text(name), kind, name.span(), name.span());
                walk.declare(Draft { shared_value, ..draft }.sharing(statement));
            }
        }
        _ => {}
    }
    walk.enter(value, item.level.as_code());
}

fn bound_names(mut patterns: Vec<Node<'_>>) -> Vec<Node<'_>> {
    let mut names = Vec::new();
    while let Some(pattern) = patterns.pop() {
        match pattern.kind() {
            "identifier" => names.push(pattern),
            "pattern_list" | "tuple_pattern" | "list_pattern" | "list_splat_pattern" => {
                patterns.extend(pattern.parts())
            }
            _ => {}
        }
    }
    names
}
