//! Rewrites that make valid source acceptable to a grammar that rejects it. Each keeps every offset.

use std::sync::LazyLock;

use regex::Regex;

use super::Grammar;
use crate::model::lexer::{self, Class};
use crate::model::{Dialect, Span};

/// Edits the bytes that are parsed in place of `source`, and returns what it hid that is a real fault.
pub type Repair = fn(source: &str, bytes: &mut [u8]) -> Vec<Span>;

pub fn for_grammar(grammar: Grammar) -> &'static [Repair] {
    match grammar {
        Grammar::TypeScript | Grammar::Tsx => &[conflict_markers, typescript],
        Grammar::CSharp => &[conflict_markers, later_preprocessor_branches],
        Grammar::Rust => &[conflict_markers, rust],
        Grammar::Go => &[conflict_markers, go],
        Grammar::Python => &[conflict_markers, python],
        Grammar::JavaScript => &[conflict_markers],
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns in this file are valid")
}

fn fill(bytes: &mut [u8], span: Span, filler: u8) {
    bytes[span.range()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = filler);
}

/// Overwrites whatever the groups of `pattern` capture.
fn fill_captures(pattern: &Regex, source: &str, bytes: &mut [u8], filler: u8) {
    for captures in pattern.captures_iter(source) {
        captures.iter().skip(1).flatten().for_each(|group| fill(bytes, group.range().into(), filler));
    }
}

fn conflict_markers(source: &str, bytes: &mut [u8]) -> Vec<Span> {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?mR)^(?:<{7} .*|\|{7} .*|={7}|>{7} .*)$"));
    if !source.contains("<<<<<<< ") {
        return Vec::new();
    }
    let markers: Vec<Span> = MARKER.find_iter(source).map(|marker| marker.range().into()).collect();
    markers.iter().for_each(|&marker| fill(bytes, marker, b' '));
    markers
}

fn typescript(source: &str, bytes: &mut [u8]) -> Vec<Span> {
    static NEWER_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"[<,]\s*(?:/\*.*?\*/\s*|//.*\s*)*(?:const\s+)?(in\s+out|in|out)\s+[A-Z_]",
            r"|\bexport\s+(type)\s*\*",
            r"|\bimport\s+(defer)\s*\*",
            r"|\b(?:static|override|abstract)\s+(accessor)\s+[#A-Za-z_$]",
            r"|\b(abstract)\s+override\b",
            r#"|\bfrom\s*['"][^'"\n]*['"][ \t]*((?:with|assert)\s*\{[^}]*\})"#,
        ))
    });
    // An escape in a template literal type, and `import("m")` in places where the grammar wants a name.
    static AS_NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(\\[[:ascii:]&&[^*\r\n]])|\b(import\(['"][^'"\n]*['"]\))\."#));
    fill_captures(&NEWER_SYNTAX, source, bytes, b' ');
    // Keywords that are names here.
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[(,]\s*(using)\??:|\((any|string|number)\)\s*=>"));
    fill_captures(&PARAMETER, source, bytes, b'_');
    fill_captures(&AS_NAME, source, bytes, b'_');
    end_members_before_generic_signatures(source, bytes);
    name_default_functions(source, bytes);
    Vec::new()
}

/// The grammar wants a name where there is no body, as in `export default function (): T;`.
fn name_default_functions(source: &str, bytes: &mut [u8]) {
    static UNNAMED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bexport\s+(default function)\s*[(<]"));
    for keywords in UNNAMED.captures_iter(source).filter_map(|captures| captures.get(1)) {
        bytes[keywords.range()].copy_from_slice(b"function _______");
    }
}

/// Without a semicolon, `<T>(` on a new line is read as type arguments of the member above.
fn end_members_before_generic_signatures(source: &str, bytes: &mut [u8]) {
    const LONGEST_TYPE_PARAMETERS: usize = 1000;
    let tokens = lexer::code(source, Span::new(0, source.len()), Dialect::TypeScript);
    let word = |index: usize| tokens.get(index).map_or("", |token| token.span.of(source));
    for index in (1..tokens.len()).filter(|&index| word(index) == "<") {
        let (previous, at) = (tokens[index - 1], tokens[index].span.start());
        let ends_type = previous.class != Class::Punctuation || matches!(word(index - 1), ">" | "]" | ")" | "}");
        let starts_line = source[..at].trim_end_matches([' ', '\t']).ends_with('\n');
        let close = || lexer::closer((index..index + LONGEST_TYPE_PARAMETERS).map(word), true);
        if ends_type && starts_line && close().is_some_and(|close| word(index + close + 1) == "(") {
            let gap = previous.span.end();
            bytes[if bytes[gap].is_ascii_whitespace() { gap } else { at - 1 }] = b';';
        }
    }
}

fn rust(source: &str, bytes: &mut [u8]) -> Vec<Span> {
    static NEWER_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r#"\b(unsafe)\s+extern\s*(?:"[^"]*"\s*)?\{"#,
            r"|\b(safe)\s+(?:fn|static)\b|\b(unsafe)\s+static\b",
            r"|\bimpl(?:<[^{;]*?>)?\s+(const)\s+[A-Za-z]|(~const|\[const\])\s|\b(const|auto)\s+(?:unsafe\s+)?(?:trait|impl)\b",
            r"|(?m:^)[ \t]*(?:pub\S*\s+)?struct\s+\w+\s*<[^{};()]*?>\s*(where\b[^{};]*);",
        ))
    });
    // The grammar takes these for keywords where they name a macro or a variable, and has no lone `$` in a macro's rules.
    static AS_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(try|str|gen)!|&(raw)\s*[^\s\w]|(\$)\s*[)\]},;]"));
    fill_captures(&NEWER_SYNTAX, source, bytes, b' ');
    fill_captures(&AS_NAME, source, bytes, b'x');
    Vec::new()
}

fn go(source: &str, bytes: &mut [u8]) -> Vec<Span> {
    // `new` takes an expression since Go 1.26.
    static NEW: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(new)\("));
    // The grammar wants a terminator even before the parenthesis that closes a group.
    static ONE_LINE_GROUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?mR)^\s*(?:const|var)\s*\(.*[^;\s]( ) *\)$"));
    fill_captures(&NEW, source, bytes, b'x');
    fill_captures(&ONE_LINE_GROUP, source, bytes, b';');
    Vec::new()
}

/// Joins the lines inside brackets, whose indentation the grammar sometimes takes for the end of a block.
fn python(source: &str, bytes: &mut [u8]) -> Vec<Span> {
    static TYPE_PARAMETER_DEFAULT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(?:def|class|type)\s+\w+\[[^=\]\n]*(=[^\n]*?)\]\s*[(:=]"));
    fill_captures(&TYPE_PARAMETER_DEFAULT, source, bytes, b' ');
    let whole = Span::new(0, source.len());
    let tokens = lexer::tokenize(source, whole, &lexer::scan(source, whole, Dialect::Python));
    let depth_change = |token: &lexer::Token| lexer::nesting(token.span.of(source), false);
    if tokens.iter().map(depth_change).sum::<i32>() != 0 {
        return Vec::new();
    }
    let (mut depth, mut gap_start) = (0, 0);
    for token in tokens.iter().filter(|token| token.class != Class::Comment) {
        if depth > 0 && !source[gap_start..token.span.start()].contains('#') {
            bytes[gap_start..token.span.start()].fill(b' ');
        }
        if depth > 0 && token.span.of(source) == "\\" {
            fill(bytes, token.span, b' ');
        }
        depth += depth_change(token);
        gap_start = token.span.end();
    }
    Vec::new()
}

/// At each comment line the grammar reads on to the end of the run. This makes one line of a long run, which changes
/// nothing inside a string either.
pub fn join_python_comments(source: &str, bytes: &mut [u8]) {
    const LONG_RUN: usize = 32;
    let (mut run, mut lines) = (Span::default(), 0);
    let mut join = |run: Span, lines: usize| {
        if lines >= LONG_RUN {
            bytes[run.range()].iter_mut().filter(|byte| b"\r\n".contains(byte)).for_each(|byte| *byte = b' ');
        }
    };
    for hash in memchr::memchr_iter(b'#', source.as_bytes()) {
        let before = source[..hash].trim_ascii_end();
        if hash < run.end() || !(before.is_empty() || source[before.len()..hash].contains('\n')) {
            continue;
        }
        let line = Span::new(hash, source[hash..].find(['\r', '\n']).map_or(source.len(), |length| hash + length));
        if lines == 0 || before.len() > run.end() {
            join(run, lines);
            (run, lines) = (line, 0);
        }
        (run, lines) = (run.cover(line), lines + 1);
    }
    join(run, lines);
}

pub static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*#[ \t]*(if|elif|else|endif)\b.*"));

/// Branches of `#if` that each hold half a construct make no sense one after the other: keeps only the first.
fn later_preprocessor_branches(source: &str, bytes: &mut [u8]) -> Vec<Span> {
    let mut open: Vec<Vec<Span>> = Vec::new();
    for captures in DIRECTIVE.captures_iter(source) {
        let line = Span::from(captures.get_match().range());
        if &captures[1] == "if" {
            open.push(Vec::new());
        }
        open.last_mut().into_iter().for_each(|directives| directives.push(line));
        if &captures[1] == "endif"
            && let Some(directives) = open.pop()
            && let [first, second, .., last] = directives[..]
        {
            let branch = lexer::code_texts(source, Span::new(first.end(), second.start()), Dialect::CSharp);
            let is_balanced = branch.iter().map(|token| lexer::nesting(token, false)).sum::<i32>() == 0;
            if !is_balanced || branch.last().is_some_and(|token| !matches!(*token, ";" | "}" | "]" | ",")) {
                fill(bytes, Span::new(second.end(), last.start()), b' ');
            }
        }
    }
    Vec::new()
}
