use crate::model::{TokenKind, closer, is_word_character};
use crate::syntax::{Attempt, Mask, Repair, compiled, fill};

/// Syntax of modules that is newer than the grammars.
pub const MODULES: Repair = Repair::masking(&[
    Mask::blank(r"\bexport\s+(type)\s*\*|\bimport\s+(defer)\s*\*|\bimport\s+(source)\s+[\w$]+\s+from\b"),
    Mask::blank(r#"\b(?:from|import)\s*['"][^'"\n]*['"][ \t]*((?:with|assert)\s*\{[^}]*\})"#),
]);

/// Contextual keywords, where what follows shows them to be names.
pub const KEYWORDS_AS_NAMES: Repair = Repair::masking(&[
    Mask::as_name(
        r"(?x) \b(type|using|declare|namespace|module|abstract|accessor|override|readonly|async|await|satisfies|unique|keyof|infer
            |asserts|any|unknown|never|string|number|boolean|symbol|object) \s* [,;)}\]=.:?]",
    ),
    Mask::as_name(r#"[{,]\s*(type)\s+as\s+[\w$]+\s*[,}]|\bimport\s+(type)\s+from\s*['"]"#),
]);

/// In JSX the grammars want an entity after `&`. `|` is text there, and an operator wherever `&` is one.
pub const AMPERSANDS: Repair = Repair::masking(&[Mask { pattern: "(&)", filler: b'|' }]);

pub const TYPES: Repair = Repair {
    masks: &[
        Mask::blank(r"\b(?:static|override|abstract)\s+(accessor)\s+[#A-Za-z_$]|\b(abstract)\s+override\b"),
        // An escape in a template literal type.
        Mask::as_name(r"(\\[[:ascii:]&&[^*\r\n]])"),
        // `import("m")` is a type wherever a name is one.
        Mask::as_name(r#"\b(import)\s*\(\s*['"][^'"\n]*['"]\s*(?:,\s*\{[^()]*\}\s*,?\s*)?\)"#),
        Mask::blank(r#"\bimport\s*(\(\s*['"][^'"\n]*['"]\s*(?:,\s*\{[^()]*\}\s*,?\s*)?\))"#),
    ],
    rewrite: |attempt, bytes| {
        hide_variance(attempt, bytes);
        hide_type_arguments_of_tags(attempt.source, bytes);
        end_members_before_generic_signatures(attempt, bytes);
        name_default_functions(attempt.source, bytes);
        Vec::new()
    },
};

/// On a line of its own, the grammars take `export` or `static` for a name and end the statement there, with no error.
pub fn join_modifiers(source: &str, bytes: &mut [u8]) {
    let apart = compiled(
        r"(?m)^(?:[^/\n]*[{;}])?[ \t]*(?:export(?:[ \t]+default)?|static)([ \t]*(?://.*)?\r?\n(?:\s|//.*\n)*)(?:(?-u:\b)|[$#*{@])",
    );
    for gap in apart.captures_iter(source).filter_map(|captures| captures.get(1)) {
        bytes[gap.range()].fill(b' ');
    }
}

/// `in` and `out` before a type parameter.
fn hide_variance(attempt: &Attempt<'_>, bytes: &mut [u8]) {
    let (spans, words) = attempt.words();
    for opener in (0..words.len()).filter(|&index| matches!(words[index], "<" | ",")) {
        let first = opener + 1 + usize::from(words.get(opener + 1) == Some(&"const"));
        let count = words[first..].iter().take(2).take_while(|word| matches!(**word, "in" | "out")).count();
        if let [name, "," | ">" | "=" | "extends", ..] = words[first + count..]
            && name.starts_with(is_word_character)
        {
            spans[first..first + count].iter().for_each(|modifier| fill(bytes, *modifier, b' '));
        }
    }
}

/// As in ``sql<Row>`…` ``.
fn hide_type_arguments_of_tags(source: &str, bytes: &mut [u8]) {
    const LONGEST: usize = 4000;
    for close in
        compiled(r"[^=]>[ \t]*`").find_iter(source).filter_map(|found| Some(found.start() + found.as_str().rfind('>')?))
    {
        let mut depth = 0;
        let mut earlier = (close.saturating_sub(LONGEST)..=close).rev().take_while(|&at| source.as_bytes()[at] != b'`');
        let open = earlier.find(|&at| {
            let byte = source.as_bytes()[at];
            depth += i32::from(byte == b'>' && !source[..at].ends_with('=')) - i32::from(byte == b'<');
            depth == 0
        });
        if let Some(open) = open.filter(|&open| source[..open].ends_with(|last| is_word_character(last) || last == ')'))
        {
            bytes[open..=close].fill(b' ');
        }
    }
}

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
