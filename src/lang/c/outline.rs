//! What the tree of a C or C++ file declares. Keys are spelled as they are from clangd.

use tree_sitter::Node;

use super::declarators::{Declarator, bases, has_specifier, is_type_specifier, plain, renames_tag};
use super::unparsed::complete;
use crate::model::key::{Descriptor, Suffix};
use crate::model::{Draft, Kind, Span, Traits, fingerprint, occurrences, with_stack};
use crate::syntax::{Item, Level, NodeExt, Rules, Walk, join_tokens};

pub const RULES: Rules = Rules { complete, ..Rules::new(visit, &[]) };

/// What the code around a declaration says of it.
#[derive(Clone, Copy, Default)]
struct Around {
    traits: Traits,
    /// A fingerprint of the `private:` above it.
    access: u32,
}

fn visit<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let is_within = |(block, _): &(Span, Option<String>)| block.holds(item.start);
    let traits = if walk.found.blocks.iter().any(is_within) { Traits::PRIVATE } else { Traits::empty() };
    declaration(walk, item, item.span(), Around { traits, access: 0 });
}

/// `span` has what stands around the node and is part of it, such as `template <…>` and the semicolon.
fn declaration<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>, span: Span, around: Around) {
    let node = item.node;
    match node.kind() {
        "template_declaration" | "linkage_specification" => {
            let Some(inner) = node.field("body").or_else(|| node.parts().pop()) else { return };
            let is_template = node.field("parameters").is_some_and(|list| list.named_child_count() > 0);
            let traits = if is_template { around.traits | Traits::INSTANTIATED } else { around.traits };
            match inner.kind() {
                "declaration_list" => walk.enter_children(inner, item.level),
                _ => with_stack(|| declaration(walk, item.unwrapped(inner), span, Around { traits, ..around })),
            }
        }
        "namespace_definition" => namespace(walk, item),
        "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
            declarators(walk, item, span, around)
        }
        "alias_declaration" | "concept_definition" | "namespace_alias_definition"
            if let Some(name) = node.field("name") =>
        {
            let kind = if node.kind() == "namespace_alias_definition" { Kind::Module } else { Kind::Type };
            declare(walk, Draft::new(walk.text(name), kind, name.span(), span).with(Traits::PRIVATE, true), around);
        }
        // The body of a function whose header is a macro.
        "compound_statement" => _ = walk.declare(walk.anonymous(item, Kind::Function).with_body(Some(span))),
        "ERROR" => walk.enter_children(node, item.level),
        _ if is_type_specifier(&node) => {
            let semicolon =
                walk.source[span.end()..].trim_start().strip_prefix(';').map(|rest| walk.source.len() - rest.len());
            named_type(walk, node, Span::new(span.start(), semicolon.unwrap_or(span.end())), around);
        }
        _ => {}
    }
}

fn declare(walk: &mut Walk<'_, '_>, mut draft: Draft, around: Around) {
    draft.shared_header ^= around.access;
    let is_code = !draft.kind.is_container() && draft.body.is_some();
    walk.declare(draft.with(if is_code { around.traits } else { around.traits - Traits::INSTANTIATED }, true));
}

fn namespace<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let (name, body) = (item.node.field("name"), item.node.field("body"));
    let mut names = Vec::from_iter(name);
    while let Some(path) = names.pop_if(|last| last.kind() == "nested_namespace_specifier") {
        names.extend(path.parts());
    }
    for (index, name) in names.into_iter().enumerate() {
        let item = Item { start: if index == 0 { item.start } else { name.start_byte() }, ..item };
        walk.declare(walk.draft(item, name, Kind::Module).with_body(body.map(NodeExt::span)));
    }
    walk.found.blocks.extend(name.is_none().then(|| (item.span(), None)));
    walk.enter_children(body, Level::Module);
}

fn owners(walk: &Walk<'_, '_>, declarator: &Declarator<'_>) -> Vec<Descriptor> {
    let suffix = |owner: &Node<'_>| if owner.kind() == "template_type" { Suffix::Type } else { Suffix::Namespace };
    declarator.owners.iter().map(|owner| Descriptor::new(walk.text(plain(*owner)), suffix(owner))).collect()
}

/// As clang prints a type.
fn printed(walk: &Walk<'_, '_>, span: Span) -> String {
    join_tokens(&walk.code.words(span))
        .replace(',', ", ")
        .replace('*', " *")
        .replace('&', " &")
        .replace("* *", "**")
        .replace("& &", "&&")
}

fn named_type<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, span: Span, around: Around) {
    let (declarator, body) = (Declarator::read(node.field("name")), node.field("body"));
    if let Some(name) = declarator.name {
        let kind = match node.kind() {
            "class_specifier" => Kind::Class,
            "enum_specifier" => Kind::Enum,
            _ => Kind::Struct,
        };
        let mut draft =
            Draft::new(printed(walk, name.span()), kind, name.span(), span).with_body(body.map(NodeExt::span));
        (draft.owners, draft.bases) = (owners(walk, &declarator), bases(node).into_iter().map(NodeExt::span).collect());
        declare(walk, draft.with(Traits::PRIVATE, true).with(Traits::PROTOTYPE, body.is_none()), around);
    }
    let access = |keyword: &str| if keyword == "public" { 0 } else { fingerprint([keyword]) };
    let mut inside = Around {
        traits: around.traits - Traits::PROTOTYPE,
        access: access(if node.kind() == "class_specifier" { "private" } else { "public" }),
    };
    for member in body.map(NodeExt::parts).unwrap_or_default() {
        let item = Item { node: member, start: member.start_byte(), level: Level::Type };
        match (member.kind(), member.field("name")) {
            ("access_specifier", _) => inside.access = access(walk.text(member)),
            ("enumerator", Some(name)) => {
                let draft = walk.draft(item, name, Kind::Variant).with_body(member.field("value").map(NodeExt::span));
                walk.declare(draft.with(Traits::CONSTANT | Traits::PRIVATE, true));
            }
            _ => with_stack(|| declaration(walk, item, item.span(), inside)),
        }
    }
}

fn declarators<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>, span: Span, around: Around) {
    let (node, all) = (item.node, item.node.fields("declarator"));
    let own_type =
        node.field("type").filter(|one| is_type_specifier(one) && (one.field("body").is_some() || all.is_empty()));
    for (index, &whole) in all.iter().enumerate() {
        let declarator = Declarator::read(Some(whole));
        let is_apart = all.len() > 1 && own_type.is_none();
        let own = match is_apart {
            true => whole.span(),
            false => Span::new(span.start(), if index + 1 == all.len() { span.end() } else { whole.end_byte() }),
        };
        let Some(mut draft) = declared(walk, item, whole, &declarator, own) else { continue };
        if let Some(body) = own_type.and_then(|one| one.field("body")).filter(|_| !declarator.is_function) {
            draft = draft.with_body(Some(body.span()));
            draft.signature = vec![draft.header, whole.span()];
            draft.shared_header = walk.code.fingerprint(Span::new(
                body.end_byte(),
                whole.field("value").map_or(whole.end_byte(), |value| value.start_byte()),
            ));
        }
        if is_apart {
            let shared = Span::new(span.start(), all[0].start_byte());
            (draft.signature, draft.shared_header) = (vec![shared, draft.header], walk.code.fingerprint(shared));
            draft.shared_value = walk.code.fingerprint(span);
            draft = draft.sharing(span);
        }
        declare(walk, draft, around);
    }
    if let Some(own) = own_type {
        // In `typedef struct reply {…} reply` the two names are one symbol, and the outer one stands for it.
        let is_renamed = own.field("name").is_some_and(|tag| {
            node.kind() == "type_definition" && all.iter().any(|one| walk.text(*one) == walk.text(tag))
        });
        let traits = if is_renamed { around.traits | Traits::PROTOTYPE } else { around.traits };
        named_type(walk, own, if all.is_empty() { span } else { own.span() }, Around { traits, ..around });
    }
}

fn declared(
    walk: &Walk<'_, '_>,
    item: Item<'_>,
    whole: Node<'_>,
    declarator: &Declarator<'_>,
    span: Span,
) -> Option<Draft> {
    let (node, name) = (item.node, declarator.name.filter(|name| name.kind() != "structured_binding_declarator")?);
    let has = |keyword: &str| has_specifier(node, keyword);
    let name_span = match name.kind() {
        "operator_cast" => Span::new(name.start_byte(), declarator.function?.field("parameters")?.start_byte()),
        _ => plain(name).span(),
    };
    let name_span = Span::new(name_span.start(), name_span.start() + name_span.of(walk.source).trim_end().len());
    let spelled = if name.kind() == "operator_cast" {
        printed(walk, name_span)
    } else {
        join_tokens(&walk.code.words(name_span))
    };
    let kind = match node.kind() {
        "type_definition" => Kind::Type,
        _ if declarator.is_function => Kind::Function,
        "function_definition" => return None,
        _ if item.level == Level::Type => Kind::Field,
        _ => Kind::Variable,
    };
    let draft = Draft { owners: owners(walk, declarator), ..Draft::new(spelled, kind, name_span, span) };
    let is_deduced = node.field("type").is_some_and(|stated| stated.kind() == "placeholder_type_specifier");
    let draft = draft.with(Traits::PRIVATE, kind == Kind::Type || (has("static") && item.level == Level::Module));
    Some(match kind {
        Kind::Type => draft.with(Traits::PROTOTYPE, renames_tag(node, whole, walk.source)),
        Kind::Function => function(walk, node, declarator.function?, draft, is_deduced),
        _ => {
            let value =
                whole.field("value").or(node.field("default_value").filter(|value| span.contains(value.span())));
            let is_announced =
                value.is_none() && (has("extern") || (kind == Kind::Field && has("static") && !has("inline")));
            // An array's length can come from its value.
            let has_open_length = walk.text(whole.field("declarator").unwrap_or(whole)).contains("[]");
            // So can the arguments of a library's template.
            let stated = node.field("type").map_or("", |stated| walk.text(stated));
            let is_deduced = is_deduced
                || (stated.starts_with("std::")
                    && !stated.contains('<')
                    && !stated.contains("string")
                    && !stated.ends_with("_t"));
            let draft = draft.with_body(value.map(NodeExt::span)).with(Traits::PROTOTYPE, is_announced);
            draft
                .with(Traits::CONSTANT, has("const") || has("constexpr") || kind == Kind::Field)
                .with(Traits::INFERRED, is_deduced || has_open_length)
        }
    })
}

fn function(walk: &Walk<'_, '_>, node: Node<'_>, declarator: Node<'_>, draft: Draft, is_deduced: bool) -> Draft {
    let body = node.field("body").or_else(|| node.child_of_kind("try_statement"));
    let mut draft = draft.with_body(body.map(NodeExt::span));
    if let Some(initializers) = node.child_of_kind("field_initializer_list") {
        draft.header = Span::new(draft.header.start(), initializers.start_byte());
    }
    let has_result =
        declarator.child_of_kind("trailing_return_type").is_some_and(|result| !walk.text(result).contains("auto"));
    let is_generic =
        declarator.field("parameters").is_some_and(|list| occurrences(walk.text(list), "auto").next().is_some());
    draft
        .with(Traits::PROTOTYPE, node.kind() != "function_definition")
        .with(Traits::INFERRED, is_deduced && !has_result)
        .with(
            Traits::INSTANTIATED,
            is_generic || ["inline", "constexpr", "consteval"].iter().any(|word| has_specifier(node, word)),
        )
}
