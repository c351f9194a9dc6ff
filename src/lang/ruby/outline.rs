//! What Ruby declares.

use tree_sitter::Node;

use crate::model::key::{Descriptor, Suffix};
use crate::model::{Draft, Kind, Span, Traits, fingerprint};
use crate::syntax::{Item, Level, NodeExt, Rules, Walk};

pub const RULES: Rules = Rules::new(visit, &["def ", "class ", "module "]);

const ACCESS: [&str; 5] = ["public", "protected", "private", "module_function", "private_class_method"];

/// The name that a symbol or a plain string spells.
pub fn quoted_name(node: Node<'_>) -> Option<Span> {
    match node.kind() {
        "simple_symbol" => Some(Span::new(node.start_byte() + 1, node.end_byte())),
        "string" if node.named_child_count() == 1 => node.child_of_kind("string_content").map(NodeExt::span),
        _ => None,
    }
}

/// The method and the arguments of a call that has no receiver.
pub fn command<'t, 's>(node: Node<'t>, source: &'s str) -> Option<(&'s str, Vec<Node<'t>>)> {
    let method = match node.kind() {
        "identifier" => node,
        "call" if node.field("receiver").is_none() => node.field("method")?,
        _ => return None,
    };
    Some((method.span().of(source), node.field("arguments").map(NodeExt::parts).unwrap_or_default()))
}

fn visit<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let node = item.node;
    match node.kind() {
        "class" | "module" | "singleton_class" => class(walk, item),
        "method" | "singleton_method" => method(walk, item, Access::default()),
        _ if item.level.is_code() || members(walk, item, Access::default()) => walk.enter_children(node, item.level),
        _ => {}
    }
}

/// What the statements around a member say of it.
#[derive(Clone, Copy, Default)]
struct Access {
    fingerprint: u32,
    is_static: bool,
}

fn declare(walk: &mut Walk<'_, '_>, mut draft: Draft, access: Access) -> usize {
    draft.shared_header = access.fingerprint ^ u32::from(access.is_static);
    walk.declare(draft.with(Traits::JOINED_STEPS, true).with(Traits::STATIC, access.is_static))
}

fn class<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>) {
    let node = item.node;
    let Some(path) = node.field("name").or(node.field("value")) else { return };
    let (name, superclass) = (path.field("name").unwrap_or(path), node.field("superclass"));
    let mut draft = walk.draft(item, name, if node.kind() == "class" { Kind::Class } else { Kind::Module });
    if node.kind() != "class" {
        let owners =
            Span::new(path.start_byte(), name.start_byte()).of(walk.source).split("::").filter(|step| !step.is_empty());
        draft.owners = owners.map(|step| Descriptor::new(step, Suffix::Namespace)).collect();
    }
    let statements = node.field("body").map(NodeExt::parts).unwrap_or_default();
    let commands: Vec<_> = statements.iter().map(|&one| command(one, walk.source).unwrap_or_default()).collect();
    let mixins = commands
        .iter()
        .filter(|(method, _)| matches!(*method, "include" | "prepend" | "extend"))
        .flat_map(|(_, all)| all);
    draft.bases = superclass.and_then(|one| one.named_child(0)).iter().chain(mixins).map(|base| base.span()).collect();
    declare(walk, draft.with_body_from(Some(code_after(walk, superclass.unwrap_or(path)))), Access::default());

    let (first, mut section, is_static) = (walk.found.drafts.declarations.len(), 0, node.kind() == "singleton_class");
    for (&statement, (method, arguments)) in statements.iter().zip(&commands) {
        let item = Item { node: statement, start: statement.start_byte(), level: Level::Type };
        let given = ACCESS.contains(method).then(|| if *method == "public" { 0 } else { fingerprint([*method]) });
        let Some(given) = given else {
            member(walk, item, Access { fingerprint: section, is_static });
            continue;
        };
        section = if arguments.is_empty() { given } else { section };
        for &argument in arguments {
            member(
                walk,
                Item { node: argument, start: argument.start_byte(), ..item },
                Access { fingerprint: given, is_static },
            );
            let name = quoted_name(argument).map(|name| name.of(walk.source));
            let named = walk.found.drafts.declarations[first..].iter_mut().filter(|draft| Some(&*draft.name) == name);
            named.for_each(|draft| draft.shared_header = given ^ u32::from(draft.traits.contains(Traits::STATIC)));
        }
    }
}

fn member<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>, access: Access) {
    match item.node.kind() {
        "method" => method(walk, item, access),
        "call" | "alias" if !members(walk, item, access) => {}
        _ => walk.enter(item.node, item.level),
    }
}

fn code_after(walk: &Walk<'_, '_>, header: Node<'_>) -> usize {
    walk.source.len() - walk.source[header.end_byte()..].trim_start_matches([' ', '\t', '\r', '\n', ';']).len()
}

fn method<'t>(walk: &mut Walk<'_, 't>, item: Item<'t>, access: Access) {
    let Some(name) = item.node.field("name") else { return };
    let draft = walk
        .draft(item, name, Kind::Method)
        .with_body_from(Some(code_after(walk, item.node.field("parameters").unwrap_or(name))));
    let is_static = access.is_static || item.node.kind() == "singleton_method";
    let index = declare(walk, draft, Access { is_static, ..access });
    walk.enter(item.node.field("body"), Level::Code(Some(index)));
}

/// Declares what an assignment or a call makes, and says whether it may hold more.
fn members(walk: &mut Walk<'_, '_>, item: Item<'_>, access: Access) -> bool {
    let (node, source) = (item.node, walk.source);
    let (kind, names): (_, Vec<Span>) = match (node.kind(), command(node, source)) {
        ("assignment" | "operator_assignment", _) => {
            assignment(walk, item);
            return true;
        }
        ("alias", _) => {
            (Kind::Method, Vec::from_iter(node.field("name").map(|name| quoted_name(name).unwrap_or(name.span()))))
        }
        (_, Some(("alias_method", all))) => (Kind::Method, all.into_iter().take(1).filter_map(quoted_name).collect()),
        (_, Some(("attr_reader" | "attr_writer" | "attr_accessor", all))) => {
            (Kind::Field, all.into_iter().filter_map(quoted_name).collect())
        }
        _ => return true,
    };
    for &name in &names {
        let draft = Draft::new(name.of(source), kind, name, if names.len() > 1 { name } else { item.span() });
        let keyword = Span::new(item.start, node.field("method").map_or(item.start, |method| method.end_byte()));
        let access = Access { fingerprint: access.fingerprint ^ walk.code.fingerprint(keyword), ..access };
        let shared = || Draft { signature: vec![keyword, name], ..draft.clone() }.sharing(item.span());
        declare(walk, if names.len() > 1 { shared() } else { draft }, access);
    }
    false
}

fn assignment(walk: &mut Walk<'_, '_>, item: Item<'_>) {
    let Some(left) = item.node.field("left") else { return };
    let is_shared = left.kind() == "left_assignment_list";
    for target in if is_shared { left.parts() } else { vec![left] } {
        let kind = match target.kind() {
            "constant" | "scope_resolution" | "class_variable" => Kind::Variable,
            "instance_variable" if item.level == Level::Type => Kind::Field,
            _ => continue,
        };
        let draft = walk.draft(item, target.field("name").unwrap_or(target), kind);
        let draft = match is_shared {
            true => Draft {
                span: target.span(),
                header: target.span(),
                shared_value: walk.code.fingerprint(item.span()),
                ..draft
            }
            .sharing(item.span()),
            false => draft.with_body(item.node.field("right").map(NodeExt::span)),
        };
        let makes_members = item
            .node
            .field("right")
            .is_some_and(|value| ["Struct.new", "Data.define"].iter().any(|maker| walk.text(value).starts_with(maker)));
        declare(walk, draft.with(Traits::EXPANDED, makes_members), Access::default());
    }
}
