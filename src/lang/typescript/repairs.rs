use crate::model::{TokenKind, closer};
use crate::syntax::{Attempt, Mask, Repair, compiled};

pub const REPAIRS: &[Repair] = &[Repair {
    masks: &[
        // Syntax that is newer than the grammar.
        Mask::blank(r"[<,]\s*(?:/\*.*?\*/\s*|//.*\s*)*(?:const\s+)?(in\s+out|in|out)\s+[A-Z_]"),
        Mask::blank(r"\bexport\s+(type)\s*\*|\bimport\s+(defer)\s*\*"),
        Mask::blank(r"\b(?:static|override|abstract)\s+(accessor)\s+[#A-Za-z_$]|\b(abstract)\s+override\b"),
        Mask::blank(r#"\bfrom\s*['"][^'"\n]*['"][ \t]*((?:with|assert)\s*\{[^}]*\})"#),
        // Keywords that are names here.
        Mask::as_name(r"[(,]\s*(using)\??:|\((any|string|number)\)\s*=>"),
        // An escape in a template literal type, and `import("m")` in places where the grammar wants a name.
        Mask::as_name(r#"(\\[[:ascii:]&&[^*\r\n]])|\b(import\(['"][^'"\n]*['"]\))\."#),
    ],
    rewrite: |attempt, bytes| {
        end_members_before_generic_signatures(attempt, bytes);
        name_default_functions(attempt.source, bytes);
        Vec::new()
    },
}];

/// The grammar wants a name where there is no body, as in `export default function (): T;`.
fn name_default_functions(source: &str, bytes: &mut [u8]) {
    let unnamed = compiled(r"\bexport\s+(default function)\s*[(<]");
    for keywords in unnamed.captures_iter(source).filter_map(|captures| captures.get(1)) {
        bytes[keywords.range()].copy_from_slice(b"function _______");
    }
}

/// Without a semicolon, `<T>(` on a new line is read as type arguments of the member above.
fn end_members_before_generic_signatures(attempt: &Attempt<'_>, bytes: &mut [u8]) {
    const LONGEST_TYPE_PARAMETERS: usize = 1000;
    let (source, tokens) = (attempt.source, attempt.code());
    let word = |index: usize| tokens.get(index).map_or("", |token| token.span.of(source));
    for index in (1..tokens.len()).filter(|&index| word(index) == "<") {
        let (previous, at) = (tokens[index - 1], tokens[index].span.start());
        let ends_type = (previous.kind != TokenKind::Punctuation || matches!(word(index - 1), ">" | "]" | ")" | "}"))
            && !source[..previous.span.end()].ends_with("=>");
        let starts_line = source[..at].trim_end_matches([' ', '\t']).ends_with('\n');
        let close = || closer((index..index + LONGEST_TYPE_PARAMETERS).map(word), true);
        if ends_type && starts_line && close().is_some_and(|close| word(index + close + 1) == "(") {
            let gap = previous.span.end();
            bytes[if bytes[gap].is_ascii_whitespace() { gap } else { at - 1 }] = b';';
        }
    }
}
