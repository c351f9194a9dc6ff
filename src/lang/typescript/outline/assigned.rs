//! Functions that are declared by being assigned.

use tree_sitter::Node;

use super::{MAX_OBJECT_DEPTH, binding, export_as, function, has_types, is_function, name_text, named};
use crate::model::key::{Descriptor, Suffix};
use crate::model::{Draft, Kind, Span, Traits, is_word_character};
use crate::syntax::{Item, Level, NodeExt, Walk};

/// JavaScript's older ways to declare: `exports.f = …`, `module.exports = { … }` and `T.prototype.m = …`.
pub fn members<'t>(walk: &mut Walk<'_, 't>, statement: Item<'t>) -> Option<()> {
    let first = statement.node.named_child(0).filter(|node| is_assignment(node) && !has_types(walk));
    let links: Vec<Node<'t>> = std::iter::successors(first, |link| link.field("right").filter(is_assignment)).collect();
    let (last, value) = links.last().and_then(|last| Some((*last, last.field("right")?)))?;
    // Compilers write `exports.a = exports.b = void 0` ahead of the real declarations.
    let targets = links
        .iter()
        .take(if walk.text(value) == "void 0" { 1 } else { MAX_OBJECT_DEPTH })
        .filter_map(|link| link.field("left"));
    let mut drafts = Vec::new();
    for (position, target) in targets.enumerate() {
        let path: Vec<&str> = walk.text(target).split('.').collect();
        let is_export = matches!(path[..], ["exports", _] | ["module", "exports"] | ["module", "exports", _]);
        if matches!(path[..], ["exports", _] | ["module", "exports", ..]) {
            export_elements(walk, target, value);
        }
        let Some(name) = target.field("property") else { continue };
        let name = value.field("name").filter(|_| path == ["module", "exports"]).unwrap_or(name);
        let mut draft = walk.draft(statement, name, Kind::Variable);
        if position > 0 {
            let span = Span::new(target.start_byte(), draft.span.end());
            draft = Draft { span, header: span, ..draft }.sharing(statement.span());
        }
        let owners = vec![Descriptor::new(path[0], Suffix::Type)];
        match path[1..] {
            _ if is_export && value.kind() != "identifier" => drafts.push(draft),
            _ if !path[0].chars().all(is_word_character) => {}
            ["prototype", _] if is_function(value) => drafts.push(Draft { kind: Kind::Method, owners, ..draft }),
            ["prototype"] if drafts.is_empty() && value.kind() == "object" => {
                prototype_methods(walk, value, &owners);
                return Some(());
            }
            _ => {}
        }
    }
    // The value is entered once, as the last target's.
    let holder = drafts.pop()?.with(Traits::BORROWS_NAME, links.len() > 1);
    for draft in drafts {
        let body = value.field("body").filter(|_| is_function(value)).unwrap_or(value);
        let kind = if is_function(value) && draft.kind == Kind::Variable { Kind::Function } else { draft.kind };
        let is_binding = draft.kind == Kind::Variable;
        walk.declare(Draft { kind, ..draft }.with(Traits::BINDING, is_binding).with_body(Some(body.span())));
    }
    match holder.kind {
        Kind::Method => function(walk, holder, value, false),
        _ => binding(walk, Draft { traits: holder.traits - Traits::BORROWS_NAME, ..holder }, last),
    }
    Some(())
}

fn is_assignment(node: &Node<'_>) -> bool {
    node.kind() == "assignment_expression"
}

fn export_elements(walk: &mut Walk<'_, '_>, target: Node<'_>, value: Node<'_>) {
    for element in if value.kind() == "object" { value.parts() } else { vec![value] } {
        let exported = element.field("value").unwrap_or(element);
        if matches!(exported.kind(), "identifier" | "shorthand_property_identifier") {
            export_as(walk, exported, &[walk.text(target), walk.text(element)].concat());
        }
    }
}

/// `T.prototype = { m: function () {} }`.
fn prototype_methods<'t>(walk: &mut Walk<'_, 't>, object: Node<'t>, owners: &[Descriptor]) {
    for node in object.parts() {
        let literal = if node.kind() == "method_definition" {
            Some(node)
        } else {
            node.field("value").filter(|value| is_function(*value))
        };
        match literal.zip(named(walk, Item { node, start: node.start_byte(), level: Level::Module }, Kind::Method)) {
            Some((literal, draft)) => function(
                walk,
                Draft { owners: owners.to_vec(), ..draft }.with(Traits::BORROWS_NAME, true),
                literal,
                false,
            ),
            None => walk.enter(node, Level::Code(None)),
        }
    }
}

/// `{ f: () => … }` or `a.f = () => …` within an expression.
pub fn property_function<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) -> Option<()> {
    let name = item.node.field("key").or_else(|| item.node.field("left")?.field("property"));
    let name = name.filter(|name| name.kind() != "computed_property_name")?;
    let value = item.node.field("value").or_else(|| item.node.field("right"))?;
    let mut chain = std::iter::successors(Some(value), |link| link.field("right").filter(|_| is_assignment(link)))
        .take(MAX_OBJECT_DEPTH);
    let (literal, spelled) = (chain.find(|link| is_function(*link))?, name_text(walk, name));
    let own_name = literal.field("name").map(|own| walk.text(own));
    if own_name == Some(spelled) {
        return None;
    }
    // Its key is kept apart from that of a local function of the same name.
    let owners = vec![Descriptor::new("property", Suffix::Meta)];
    let draft = Draft { name: spelled.to_owned(), owners, ..walk.draft(item, name, Kind::Function) }
        .with(Traits::LOCAL | Traits::BORROWS_NAME, true);
    if literal == value && own_name.is_none() {
        function(walk, draft, literal, false);
    } else {
        walk.declare(draft.with_body(literal.field("body").map(NodeExt::span)));
        walk.enter(value, item.level.as_code());
    }
    Some(())
}
