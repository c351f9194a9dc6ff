//! TypeScript, TSX and JavaScript, whose grammars share their node names.

mod assigned;

use tree_sitter::Node;

use crate::model::key::{Descriptor, Suffix};
use crate::model::{Draft, Kind, Span, Traits, fingerprint};
use crate::syntax::{Item, Level, NodeExt, Rules, Walk, compiled};

pub const RULES: Rules =
    Rules { attribute: Some("decorator"), ..Rules::new(visit, &["=>", "{", "type", "return", "yield"]) };

/// Deeper object literals are data, and their functions count as locals.
const MAX_OBJECT_DEPTH: usize = 16;
const NEVER_ENDS: &str = r"(?-u:\b)(?:throw(?-u:\b)|while\s*\(\s*true\s*\)|for\s*\([^;]*;\s*(?:true\s*)?;)";
const DEFAULT: &str = "default";

fn visit<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let Item { node, level, .. } = item;
    match node.kind() {
        "export_statement" => export(walk, item),
        "ambient_declaration" => ambient(walk, item),
        // A repair gave this one a name to be parsed by.
        "function_declaration" | "function_signature" if walk.text(node).starts_with(DEFAULT) => {
            let keyword = Span::new(node.start_byte(), node.start_byte() + DEFAULT.len());
            function(walk, Draft::new(DEFAULT, Kind::Function, keyword, item.span()), node, false);
        }
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            named(walk, item, Kind::Function).into_iter().for_each(|draft| function(walk, draft, node, false));
        }
        "class_declaration" | "abstract_class_declaration" => container(walk, item, Kind::Class),
        "interface_declaration" => container(walk, item, Kind::Interface),
        "enum_declaration" => container(walk, item, Kind::Enum),
        "internal_module" | "module" => container(walk, item, Kind::Module),
        "type_alias_declaration" => leaf(walk, item, Kind::Type),
        "lexical_declaration" | "variable_declaration" => variables(walk, item),
        "method_definition" => {
            named(walk, item, Kind::Method).into_iter().for_each(|draft| function(walk, draft, node, false));
        }
        "method_signature" | "abstract_method_signature" if level == Level::Type => leaf(walk, item, Kind::Method),
        "property_signature" if level == Level::Type => leaf(walk, item, Kind::Field),
        "public_field_definition" | "field_definition" => {
            named(walk, item, Kind::Field).into_iter().for_each(|draft| binding(walk, draft, node));
        }
        "arrow_function" | "function_expression" | "generator_function" => {
            let draft = named(walk, item, Kind::Function).unwrap_or_else(|| walk.anonymous(item, Kind::Function));
            function(walk, draft.with(Traits::LOCAL, true), node, false);
        }
        "class" => {
            let draft = named(walk, item, Kind::Class).unwrap_or_else(|| walk.anonymous(item, Kind::Class));
            members(walk, draft.with(Traits::LOCAL, true), node);
        }
        "return_statement" | "yield_expression" => {
            if node.kind() == "yield_expression" || !node.parts().is_empty() {
                walk.mark(level, Traits::INFERRED);
            }
            walk.enter_children(node, level);
        }
        "expression_statement" if level == Level::Module && assigned::members(walk, item).is_some() => {}
        "pair" | "assignment_expression" if assigned::property_function(walk, item).is_some() => {}
        "expression_statement"
        | "statement_block"
        | "if_statement"
        | "else_clause"
        | "try_statement"
        | "catch_clause"
        | "finally_clause" => walk.enter_children(node, level),
        _ => walk.enter_children(node, level.as_code()),
    }
}

/// False for JavaScript, where no caller depends on an inferred type, and CommonJS declares.
fn has_types(walk: &Walk<'_, '_>) -> bool {
    matches!(walk.parsing.name, "typescript" | "tsx")
}

fn name_text<'a>(walk: &Walk<'a, '_>, name: Node<'_>) -> &'a str {
    let spelled = walk.text(name);
    spelled
        .get(1..spelled.len().max(1) - 1)
        .filter(|inner| name.kind() == "string" && !inner.is_empty())
        .unwrap_or(spelled)
}

fn named(walk: &Walk<'_, '_>, item: Item<'_>, kind: Kind) -> Option<Draft> {
    let name = ["name", "property", "key"].into_iter().find_map(|field| item.node.field(field))?;
    let mut draft = Draft { name: name_text(walk, name).to_owned(), ..walk.draft(item, name, kind) };
    if item.level == Level::Type {
        // The grammar gives a member's semicolon to the class.
        if item.node.kind() != "method_definition" && walk.source[draft.span.end()..].starts_with(';') {
            draft.span = Span::new(item.start, draft.span.end() + 1);
        }
        let is_static = ["static", "static get"].iter().any(|keyword| item.node.child_of_kind(keyword).is_some());
        draft = draft.with(Traits::STATIC, is_static);
    }
    Some(draft)
}

fn leaf(walk: &mut Walk<'_, '_>, item: Item<'_>, kind: Kind) {
    if let Some(draft) = named(walk, item, kind) {
        walk.declare(draft);
    }
}

fn is_function(node: Node<'_>) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// `is_typed` says that the variable which holds the function declares its type.
fn function<'t>(walk: &mut Walk<'_, 't>, draft: Draft, node: Node<'t>, is_typed: bool) {
    let body = node.field("body");
    let mut draft = draft.with_body(body.map(NodeExt::span));
    let is_constructor = draft.name == "constructor";
    let infers = has_types(walk) && !is_typed && !is_constructor && node.field("return_type").is_none();
    if let Some(body) = body.filter(|_| infers) {
        // A function expression that cannot end has the result `never`.
        let is_expression = || is_function(node) || node.parent().is_some_and(|parent| parent.kind() == "object");
        let throws = || is_expression() && compiled(NEVER_ENDS).is_match(walk.text(body));
        draft = draft.with(Traits::INFERRED, body.kind() != "statement_block" || throws());
    }
    let index = walk.declare(draft);
    walk.enter(body, Level::Code(infers.then_some(index)));
}

fn container<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>, kind: Kind) {
    named(walk, item, kind).into_iter().for_each(|draft| members(walk, draft, item.node));
}

fn members<'t>(walk: &mut Walk<'_, 't>, draft: Draft, node: Node<'t>) {
    let (kind, body) = (draft.kind, node.field("body"));
    walk.declare(Draft { bases: bases(node), ..draft }.with_body(body.map(NodeExt::span)));
    match kind {
        Kind::Module => walk.enter_children(body, Level::Module),
        Kind::Enum => {
            for member in body.map(NodeExt::parts).unwrap_or_default() {
                let name = member.field("name").unwrap_or(member);
                let mut draft = Draft::new(name_text(walk, name), Kind::Variant, name.span(), member.span());
                (draft.header, draft.body) = (name.span(), member.field("value").map(NodeExt::span));
                walk.declare(draft.with(Traits::CONSTANT, true));
            }
        }
        _ => walk.enter_children(body, Level::Type),
    }
}

fn bases(declaration: Node<'_>) -> Vec<Span> {
    let heritage =
        declaration.child_of_kind("class_heritage").or_else(|| declaration.child_of_kind("extends_type_clause"));
    let clauses = heritage.map(NodeExt::parts).unwrap_or_default().into_iter();
    let listed =
        clauses.flat_map(|clause| if clause.kind().ends_with("_clause") { clause.parts() } else { vec![clause] });
    listed.map(NodeExt::span).collect()
}

fn ambient<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let Some(inner) = item.node.parts().pop() else { return };
    let Some(global) = item.node.child_of_kind("global") else { return visit(walk, item.unwrapped(inner)) };
    walk.declare(walk.draft(item, global, Kind::Module).with_body(Some(inner.span())));
    walk.enter_children(inner, Level::Module);
}

fn export<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let node = item.node;
    if let Some(declaration) = node.field("declaration") {
        return visit(walk, item.unwrapped(declaration));
    }
    let value = node.field("value");
    match node.parts().pop() {
        Some(name) if name.kind() == "identifier" => export_as(walk, name, DEFAULT),
        Some(list) if list.kind() == "export_clause" => {
            let form = Span::new(node.start_byte(), list.start_byte()).of(walk.source);
            for specifier in list.parts() {
                specifier
                    .field("name")
                    .into_iter()
                    .for_each(|name| export_as(walk, name, &[form, walk.text(specifier)].concat()));
            }
        }
        _ => match node.child_of_kind("default").zip(value) {
            Some((keyword, value)) => {
                let own_name = value.field("name").filter(|_| is_function(value) || value.kind() == "class");
                let draft = walk.draft(item, own_name.unwrap_or(keyword), Kind::Variable);
                match value.kind() {
                    "class" => members(walk, Draft { kind: Kind::Class, ..draft }, value),
                    _ if is_function(value) => function(walk, Draft { kind: Kind::Function, ..draft }, value, false),
                    _ => binding(walk, draft, node),
                }
            }
            None => walk.enter_children(node, Level::Code(None)),
        },
    }
}

fn export_as(walk: &mut Walk<'_, '_>, name: Node<'_>, spelled: &str) {
    walk.found.exports.push((walk.text(name).to_owned(), fingerprint([spelled])));
}

fn variables<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let declarators = item.node.parts();
    let Some(first) = declarators.first() else { return };
    let (statement, keywords) = (item.span(), Span::new(item.start, first.start_byte()));
    let shared_header = walk.code.fingerprint(keywords);
    for &declarator in &declarators {
        let (Some(pattern), value) = (declarator.field("name"), declarator.field("value")) else { continue };
        let is_plain = pattern.kind() == "identifier";
        let holds_declaration = value.is_some_and(|value| is_function(value) || value.kind() == "class");
        if (item.level.is_code() && !(is_plain && holds_declaration))
            || value.is_some_and(|value| is_import(walk, value))
        {
            walk.enter(value, item.level.as_code());
            continue;
        }
        let names = if is_plain { vec![(pattern, declarator)] } else { bound_names(pattern) };
        let shared_value = if is_plain { 0 } else { fingerprint([walk.text(declarator)]) };
        for &(name, own) in &names {
            let mut draft = Draft::new(walk.text(name), Kind::Variable, name.span(), statement);
            draft = Draft { shared_header, shared_value, ..draft.with(Traits::LOCAL, item.level.is_code()) };
            if declarators.len() > 1 || names.len() > 1 {
                let own = if names.len() > 1 { own } else { declarator };
                draft = Draft { span: Span::new(own.start_byte(), own.last_token_end()), ..draft }.sharing(statement);
            }
            draft.header = if is_plain { Span::new(name.start_byte(), draft.span.end()) } else { name.span() };
            if is_plain {
                let index = walk.found.drafts.declarations.len();
                binding(walk, draft, declarator);
                let draft = &mut walk.found.drafts.declarations[index];
                draft.signature = vec![keywords, draft.header];
            } else {
                draft.signature = vec![keywords, name.span()];
                walk.declare(draft.with(Traits::INFERRED, has_types(walk)));
            }
        }
        if !is_plain {
            walk.enter(value, Level::Code(None));
        }
    }
}

/// `const fs = require("fs")` is how CommonJS spells an import.
fn is_import(walk: &Walk<'_, '_>, value: Node<'_>) -> bool {
    let calls_require = value.field("function").is_some_and(|callee| walk.text(callee) == "require");
    !has_types(walk) && calls_require
}

/// Each name that a destructuring pattern binds, with the element that holds it.
fn bound_names(pattern: Node<'_>) -> Vec<(Node<'_>, Node<'_>)> {
    let mut names = Vec::new();
    let mut pending = vec![(pattern, pattern)];
    while let Some((node, element)) = pending.pop() {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => names.push((node, element)),
            "object_pattern" | "array_pattern" => {
                pending.extend(node.parts().into_iter().rev().map(|part| (part, part)))
            }
            _ => {
                let inner = node.field("value").or_else(|| node.field("left")).or_else(|| node.parts().pop());
                pending.extend(inner.map(|inner| (inner, element)));
            }
        }
    }
    names
}

/// Declares a variable or field, first of all that it declares. `holder` has its `type` and its `value`.
fn binding<'t>(walk: &mut Walk<'_, 't>, draft: Draft, holder: Node<'t>) {
    let (value, is_typed) = (holder.field("value").or_else(|| holder.field("right")), holder.field("type").is_some());
    let draft = draft.with(Traits::BINDING, true);
    match value {
        Some(value) if is_function(value) => function(walk, Draft { kind: Kind::Function, ..draft }, value, is_typed),
        Some(value) if value.kind() == "class" => members(walk, Draft { kind: Kind::Class, ..draft }, value),
        _ => {
            let infers = !is_typed && has_types(walk);
            let is_variable = draft.kind == Kind::Variable;
            // Its value narrows a variable's union for the code that follows.
            let is_narrowed = is_variable
                && holder.field("type").and_then(|of| of.named_child(0)).is_some_and(|of| of.kind() == "union_type");
            walk.declare(
                draft
                    .with_body(value.map(NodeExt::span))
                    .with(Traits::INFERRED, infers)
                    .with(Traits::CONSTANT, is_narrowed),
            );
            match value.and_then(|value| object_literal(walk, value)).filter(|_| is_variable) {
                Some(object) => object_functions(walk, object, &[]),
                None => walk.enter(value, Level::Code(None)),
            }
        }
    }
}

fn object_literal<'t>(walk: &Walk<'_, 't>, mut node: Node<'t>) -> Option<Node<'t>> {
    if node.field("function").is_some_and(|callee| walk.text(callee) == "Object.freeze") {
        node = node.field("arguments")?.named_child(0)?;
    }
    while matches!(node.kind(), "as_expression" | "satisfies_expression" | "parenthesized_expression") {
        node = node.named_child(0)?;
    }
    (node.kind() == "object").then_some(node)
}

fn object_functions<'t>(walk: &mut Walk<'_, 't>, object: Node<'t>, owners: &[Descriptor]) {
    for node in object.parts() {
        let draft = named(walk, Item { node, start: node.start_byte(), level: Level::Module }, Kind::Method);
        let draft = draft.map(|draft| Draft { owners: owners.to_vec(), ..draft });
        let value = node.field("value");
        match (draft, value, value.and_then(|value| object_literal(walk, value))) {
            (Some(draft), ..) if node.kind() == "method_definition" => function(walk, draft, node, false),
            (Some(draft), Some(value), _) if is_function(value) => {
                function(walk, Draft { kind: Kind::Function, ..draft }, value, false);
            }
            (Some(draft), _, Some(inner)) if owners.len() < MAX_OBJECT_DEPTH => {
                object_functions(walk, inner, &[owners, &[Descriptor::new(draft.name, Suffix::Term)]].concat());
            }
            _ => walk.enter(node, Level::Code(None)),
        }
    }
}
