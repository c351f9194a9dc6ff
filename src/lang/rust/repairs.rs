use crate::model::Span;
use crate::syntax::{Attempt, Mask, Repair, decorator_length, fill};

pub const REPAIRS: &[Repair] = &[
    Repair::masking(&[
        // Tokens that it lacks among a macro's. The filler is one that it has there, and still an error in code.
        Mask { pattern: r"(~)|(\$)\s*[^\w\s($]|(\$\$)", filler: b'@' },
        // Syntax that is newer than the grammar.
        Mask::blank(r#"\b(unsafe)\s+extern\s*(?:"[^"]*"\s*)?\{"#),
        Mask::blank(r"\b(safe)\s+(?:fn|static)\b|\b(unsafe)\s+static\b"),
        Mask::blank(r"\bimpl(?:<[^{;]*?>)?\s+(const)\s+[A-Za-z]|(~const|\[const\])\s"),
        Mask::blank(r"\b(const|auto)\s+(?:unsafe\s+)?(?:trait|impl)\b"),
        Mask::blank(r"(?m)^[ \t]*(?:pub\S*\s+)?struct\s+\w+\s*<[^{};()]*?>\s*(where\b[^{};]*);"),
        // The grammar takes these for keywords where they name a macro or a variable.
        Mask::as_name(r"\b(try|str|gen)!|&(raw)\s*[^\s\w]"),
    ]),
    Repair::rewriting(hide_attributes_on_elements),
];

/// The grammar has no attributes on a pattern's fields, and on the elements of some other lists.
fn hide_attributes_on_elements(attempt: &Attempt<'_>, bytes: &mut [u8]) -> Vec<Span> {
    const NEAR: usize = 100;
    let (spans, words) = attempt.words();
    for start in (1..words.len())
        .filter(|&index| matches!(words[index - 1..], ["{" | "(" | "[" | "<" | "|" | ",", "#", "[", ..]))
    {
        let mut end = start;
        while let length @ 1.. = decorator_length(&words[end..]) {
            end += length;
        }
        let attributes = spans[start].cover(spans[end - 1]);
        let around = Span::new(attributes.start().saturating_sub(NEAR), attributes.end() + NEAR);
        // Those of a declaration belong to its span.
        let node = attempt.root.descendant_for_byte_range(attributes.start(), attributes.end());
        let list = node.and_then(|node| if node.kind() == "attribute_item" { node.parent() } else { Some(node) });
        let is_declaration_s = list.is_some_and(|list| {
            matches!(list.kind(), "field_declaration_list" | "enum_variant_list" | "declaration_list")
        }) || words.get(end).is_some_and(|next| {
            matches!(*next, "pub" | "fn" | "struct" | "enum" | "impl" | "async" | "unsafe" | "const")
        });
        if !is_declaration_s && attempt.errors.iter().any(|error| error.touches(around)) {
            fill(bytes, attributes, b' ');
        }
    }
    Vec::new()
}
