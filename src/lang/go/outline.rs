use tree_sitter::Node;

use crate::model::{Draft, Kind, Span, Traits, fingerprint, occurrences};
use crate::syntax::{Item, Level, NodeExt, Rules, Walk};

pub const RULES: Rules = Rules::new(visit, &["func", "type"]);

fn visit<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let Item { node, level, .. } = item;
    match node.kind() {
        "package_clause" => {
            walk.found.drafts.package = node.parts().first().map_or("", |name| walk.text(*name)).to_owned();
        }
        "function_declaration" | "method_declaration" => {
            let kind = if node.field("receiver").is_some() { Kind::Method } else { Kind::Function };
            let body = node.field("body");
            match node.field("name").filter(|name| is_declared(walk, *name)) {
                Some(name) => {
                    walk.declare_function(walk.draft(item, name, kind).with_body(body.map(NodeExt::span)), body)
                }
                None => walk.enter(body, Level::Code(None)),
            }
        }
        "func_literal" => {
            let body = node.field("body");
            walk.declare_function(walk.anonymous(item, Kind::Function).with_body(body.map(NodeExt::span)), body);
        }
        "type_declaration" => specs(item).into_iter().for_each(|spec| type_spec(walk, spec)),
        "var_declaration" | "const_declaration" => values(walk, item),
        "short_var_declaration" => match [node.field("left"), node.field("right")].map(|side| side.map(NodeExt::parts))
        {
            [Some(names), Some(values)] if bind_function(walk, item, &names, &values).is_some() => {}
            _ => walk.enter_children(node, level.as_code()),
        },
        "field_declaration" if level == Level::Type => field(walk, item),
        "method_elem" if level == Level::Type => {
            if let Some(name) = node.field("name") {
                walk.declare(walk.draft(item, name, Kind::Method));
            }
        }
        _ => walk.enter_children(node, level.as_code()),
    }
}

fn is_declared(walk: &Walk<'_, '_>, name: Node<'_>) -> bool {
    walk.text(name) != "_"
}

/// A spec alone has its statement's keyword in its span; one in a group does not.
fn specs(declaration: Item<'_>) -> Vec<Item<'_>> {
    let list = declaration.node.child_of_kind("var_spec_list").unwrap_or(declaration.node);
    let is_group = list.child_of_kind("(").is_some();
    let start_of = |spec: Node<'_>| if is_group { spec.start_byte() } else { declaration.start };
    list.parts().into_iter().map(|node| Item { node, start: start_of(node), level: declaration.level }).collect()
}

fn type_spec<'t>(walk: &mut Walk<'_, 't>, spec: Item<'t>) {
    let Some(name) = spec.node.field("name").filter(|name| is_declared(walk, *name)) else { return };
    let (kind, members) = match spec.node.field("type") {
        Some(of) if of.kind() == "struct_type" => (Kind::Struct, of.child_of_kind("field_declaration_list")),
        Some(of) if of.kind() == "interface_type" => (Kind::Interface, Some(of)),
        _ => (Kind::Type, None),
    };
    let open = members.and_then(|members| members.child_of_kind("{"));
    let mut draft = walk.draft(spec, name, kind).with_body_from(open.map(|open| open.start_byte()));
    draft.header = Span::new(spec.node.start_byte(), draft.header.end());
    draft.bases = members.map(NodeExt::parts).unwrap_or_default().into_iter().filter_map(embedded_type).collect();
    walk.declare(draft);
    walk.enter_children(members, Level::Type);
}

fn embedded_type(member: Node<'_>) -> Option<Span> {
    match member.kind() {
        "type_elem" if member.named_child_count() == 1 => Some(member.span()),
        "field_declaration" if member.field("name").is_none() => member.field("type").map(NodeExt::span),
        _ => None,
    }
}

fn field(walk: &mut Walk<'_, '_>, item: Item<'_>) {
    let mut names = item.node.fields("name");
    if names.is_empty() {
        // An embedded field has its type's name.
        let embedded = item.node.field("type").map(|of| of.field("type").unwrap_or(of));
        names.extend(embedded.map(|of| of.field("name").unwrap_or(of)));
    }
    let statement = item.span();
    let shared = Span::new(names.last().map_or(item.start, Node::end_byte), statement.end());
    let shared_header = walk.code.fingerprint(shared);
    for &name in &names {
        let mut draft = Draft { shared_header, ..walk.draft(item, name, Kind::Field) };
        draft.header = Span::new(item.start, shared.start());
        if names.len() > 1 {
            (draft.span, draft.header) = (name.span(), name.span());
            draft = draft.sharing(statement);
        }
        draft.signature = vec![draft.header, shared];
        if is_declared(walk, name) {
            walk.declare(draft);
        }
    }
}

/// Declares `f := func() {}` as a function, and returns its index.
fn bind_function<'t>(
    walk: &mut Walk<'_, 't>,
    item: Item<'t>,
    names: &[Node<'t>],
    values: &[Node<'t>],
) -> Option<usize> {
    let (&[name], &[literal]) = (names, values) else { return None };
    if literal.kind() != "func_literal" || !is_declared(walk, name) {
        return None;
    }
    let body = literal.field("body");
    let mut draft =
        walk.draft(item, name, Kind::Function).with(Traits::BINDING, true).with_body(body.map(NodeExt::span));
    draft.header = Span::new(name.start_byte(), draft.header.end());
    let index = walk.declare(draft);
    walk.enter(body, Level::Code(Some(index)));
    Some(index)
}

fn values<'t>(walk: &mut Walk<'_, 't>, declaration: Item<'t>) {
    let is_constant = declaration.node.kind() == "const_declaration";
    let keyword = declaration.node.child(0).map_or(Span::default(), NodeExt::span);
    // A constant with no value repeats the type and value of the one above.
    let (mut type_text, mut value_text, mut uses_iota) = (0, 0, false);
    for (ordinal, spec) in specs(declaration).into_iter().enumerate() {
        let (names, of, value) = (spec.node.fields("name"), spec.node.field("type"), spec.node.field("value"));
        if bind_function(walk, spec, &names, &value.map(NodeExt::parts).unwrap_or_default()).is_some() {
            continue;
        }
        walk.enter(value, spec.level.as_code());
        if spec.level.is_code() {
            continue;
        }
        if value.is_some() || !is_constant {
            [type_text, value_text] = [of, value].map(|part| fingerprint(part.map(|part| walk.text(part))));
            uses_iota = value.is_some_and(|value| occurrences(walk.text(value), "iota").next().is_some());
        }
        let statement = spec.span();
        for (position, &name) in names.iter().enumerate() {
            let mut draft = walk.draft(spec, name, Kind::Variable);
            if let [_] = names[..] {
                draft = draft.with_body(value.map(NodeExt::span));
                draft.shared_value = if value.is_some() { 0 } else { value_text };
            } else {
                draft = Draft { span: name.span(), ..draft }.sharing(statement);
                let own_value = value.filter(|list| list.named_child_count() == names.len());
                let own_value = own_value.and_then(|list| list.named_child(position as u32));
                draft.shared_value = own_value.map_or(value_text, |own| fingerprint([walk.text(own)]));
            }
            draft.header = name.span();
            draft.signature = [Some(keyword), Some(name.span()), of.map(NodeExt::span)].into_iter().flatten().collect();
            draft.shared_header = type_text ^ u32::from(is_constant);
            draft.shared_value ^= if uses_iota { ordinal as u32 + 1 } else { 0 };
            if is_declared(walk, name) {
                walk.declare(draft.with(Traits::CONSTANT, is_constant).with(Traits::INFERRED, of.is_none()));
            }
        }
    }
}
