//! Macros and attributes. What they enclose is read as code where it parses as that, and otherwise as paths.

use tree_sitter::{Node, Tree};

use super::paths::{keyword, path};
use crate::model::{Role, Space, Span, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt, compiled};

/// The names in their arguments are the compiler's.
const INERT_ATTRIBUTES: [&str; 15] = [
    "cfg",
    "cfg_attr",
    "doc",
    "allow",
    "warn",
    "deny",
    "forbid",
    "expect",
    "inline",
    "repr",
    "deprecated",
    "feature",
    "must_use",
    "test",
    "path",
];

pub fn definition(l: &mut Lowering<'_>, node: Node<'_>) {
    if let Some(name) = node.field("name") {
        let id = l.bind(name.span(), Role::Function, TermId::UNKNOWN);
        l.facts[id].space = Space::MACRO;
    }
    for rule in node.parts() {
        rule.field("left").inspect(|&pattern| _ = l.ignore(pattern));
        l.descend(rule.field("right"), tokens);
    }
}

pub fn attribute(l: &mut Lowering<'_>, node: Node<'_>) {
    let name = node.named_child(0);
    if name.is_some_and(|name| INERT_ATTRIBUTES.contains(&l.text(name))) {
        l.ignore(node);
        return;
    }
    path(l, name, Space::MACRO);
    l.value(node.field("value"));
    l.descend(node.field("arguments"), tokens);
}

pub fn invocation(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let named = node.field("macro");
    let callee = path(l, named, Space::MACRO);
    l.call_with_any(callee, node.end_byte());
    let name = named.map_or("", |named| l.text(named.field("name").unwrap_or(named)));
    let value = l.descend(node.child_of_kind("token_tree"), |l, enclosed| arguments(l, enclosed, name));
    match name {
        "vec" => {
            let element = l.implied_member(value, crate::lang::resolution::AT);
            l.standard("Vec", &[element])
        }
        "format" => l.standard("String", &[]),
        "panic" | "unreachable" | "todo" | "unimplemented" | "bail" => TermId::NOTHING,
        // Many macros wrap `?`.
        _ => {
            let unwrapped = l.implied_calls(value, &["unwrap"]);
            l.likely(unwrapped)
        }
    }
}

fn arguments(l: &mut Lowering<'_>, enclosed: Node<'_>, name: &str) -> TermId {
    let (start, text) = (enclosed.start_byte(), l.text(enclosed));
    format_arguments(l, enclosed, name);
    if matches!(name, "cfg" | "stringify") {
        return l.ignore(enclosed);
    }
    let as_match = (name == "matches").then(|| as_match(l, enclosed)).flatten();
    let Some(tree) = as_match.or_else(|| l.parse_fragment(start, &format!("{text};"))) else {
        tokens(l, enclosed);
        return TermId::UNKNOWN;
    };
    let Some(statement) = tree.root_node().named_child(0) else { return TermId::UNKNOWN };
    let first = l.facts.uses.len();
    let value = match statement.named_child(0) {
        // Items in braces belong to what is around the macro.
        Some(block) if block.kind() == "block" && l.here.function.is_none() => l.opaque(block),
        expression => l.value(expression),
    };
    // They parse as assignments, and name nothing.
    let labels = format_position(name).map(|_| labels_in(enclosed)).unwrap_or_default();
    l.facts.uses[first..]
        .iter_mut()
        .filter(|used| labels.contains(&used.name))
        .for_each(|used| used.space = Space::empty());
    value
}

/// What `matches!` encloses as the `match` that it stands for, with every name in its place.
fn as_match(l: &Lowering<'_>, enclosed: Node<'_>) -> Option<Tree> {
    let (inside, comma) = (enclosed.start_byte() + 1, enclosed.child_of_kind(",")?);
    let subject = l.source.get(inside..comma.start_byte())?;
    let pattern = l.source.get(comma.end_byte()..enclosed.end_byte() - 1)?.trim_end().trim_end_matches(',');
    l.parse_fragment(inside.checked_sub("match ".len())?, &format!("match {subject}{{{pattern}=>()}};"))
}

/// The `a` in each argument `a = b`.
fn labels_in(enclosed: Node<'_>) -> Vec<Span> {
    let tokens: Vec<Node<'_>> = enclosed.children(&mut enclosed.walk()).collect();
    let is_label = |three: &&[Node<'_>]| three.iter().map(Node::kind).eq([",", "identifier", "="]);
    tokens.windows(3).filter(is_label).map(|three| three[1].span()).collect()
}

/// Which argument of a macro is its format string. Of any other macro, that is not known.
fn format_position(name: &str) -> Option<usize> {
    match name.trim_start_matches("debug_") {
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "panic" | "todo" | "unimplemented"
        | "unreachable" | "anyhow" | "bail" | "trace" | "debug" | "info" | "warn" | "error" => Some(0),
        "write" | "writeln" | "assert" | "ensure" => Some(1),
        "assert_eq" | "assert_ne" => Some(2),
        _ => None,
    }
}

/// The variables that a format string names, as in `"{name:width$}"`. In what only may be one, they are guesses.
fn format_arguments(l: &mut Lowering<'_>, enclosed: Node<'_>, name: &str) {
    let tokens: Vec<Node<'_>> = enclosed.children(&mut enclosed.walk()).collect();
    let arguments =
        tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default().split(|token| token.kind() == ",");
    let is_string = |argument: &&[Node<'_>]| matches!(argument, [only] if only.kind().ends_with("string_literal"));
    let position = format_position(name);
    let mut strings = arguments.skip(position.unwrap_or(0)).filter(is_string);
    let Some(&[string]) = strings.next().filter(|_| !matches!(name, "vec" | "concat" | "matches")) else { return };
    if !l.text(string).contains('{') {
        return;
    }
    let labels: Vec<&str> = labels_in(enclosed).into_iter().map(|label| label.of(l.source)).collect();
    let (text, form) = (l.text(string), position.map_or(UseForm::Unparsed, |_| UseForm::Bare));
    // The value, then a width and a precision.
    let placeholders = compiled(
        r"\{\{|\\u\{|\{(?:([\p{L}_]\w*)|\d*)(?:\}|:(?:[^{}.$]*?([\p{L}_]\w*)\$)?(?:[^{}]*\.([\p{L}_]\w*)\$)?)",
    );
    for found in placeholders.captures_iter(text) {
        for name in found.iter().skip(1).flatten().filter(|name| !labels.contains(&name.as_str())) {
            l.use_at(
                Span::new(string.start_byte() + name.start(), string.start_byte() + name.end()),
                form,
                Space::VALUE,
            );
        }
    }
}

/// Follows the paths in code that is not understood. The macro may give a bare name any meaning.
fn tokens(l: &mut Lowering<'_>, tree: Node<'_>) {
    let all: Vec<Node<'_>> = tree.children(&mut tree.walk()).filter(|token| !token.is_extra()).collect();
    let mut last = TermId::UNKNOWN;
    for (index, &token) in all.iter().enumerate() {
        let text_at = |index: Option<usize>| index.and_then(|index| all.get(index)).map_or("", |token| l.text(*token));
        let (before, after) = (text_at(index.checked_sub(1)), text_at(Some(index + 1)));
        let is_called =
            after.starts_with('(') || (after == "!" && text_at(Some(index + 2)).starts_with(['(', '[', '{']));
        last = match token.kind() {
            "::" | "." => continue,
            "identifier" if matches!(before, "'" | "$") => l.ignore(token),
            "identifier" => {
                let space = if after == "!" && is_called {
                    Space::MACRO
                } else if after == "::" && text_at(Some(index + 2)) != "<" {
                    Space::TYPE
                } else if before == "." {
                    if is_called || after == "::" { Space::VALUE } else { Space::FIELD }
                } else {
                    !Space::MACRO
                };
                let form = match before {
                    "::" => UseForm::Member(last),
                    "." => UseForm::Member(TermId::UNKNOWN),
                    _ if after == "::" => UseForm::Bare,
                    _ => UseForm::Unparsed,
                };
                let used = l.use_at(token.span(), form, space);
                if is_called {
                    l.call_with_any(used, all[index + 1].end_byte());
                }
                used
            }
            "crate" | "metavariable" => keyword(l, token, l.text(token)),
            _ if token.child_count() > 0 => {
                l.descend(token, tokens);
                TermId::UNKNOWN
            }
            _ => TermId::UNKNOWN,
        };
    }
}
