//! Hides from the parser the Python statements that can declare nothing, which are most of any file.
//!
//! Each run of plain statements in a function becomes one `(0    )` of the same length, so every span stays as it is.
//! All that is lost is the knowledge of syntax errors within them. Anything unexpected gives up on the file.

use std::ops::Range;

use crate::model::Span;
use crate::syntax::Clues;

/// A statement that starts with one of these has a block, or may have.
const OPENERS: [&str; 14] = [
    "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "async", "def", "class", "match", "case",
];
const CLUES: [&str; 3] = ["lambda", "yield", "type "];

struct LogicalLine {
    indent: Range<usize>,
    /// From its first token to its last.
    code: Range<usize>,
}

pub fn hollow(source: &str) -> Option<String> {
    let (clues, mut hollowed) = (Clues::find(source, &CLUES), source.as_bytes().to_vec());
    // The indentation of each `def` and `class` around the line, and whether it is a `def`.
    let mut owners: Vec<(usize, bool)> = Vec::new();
    let mut runs: Vec<LogicalLine> = Vec::new();
    let mut follows_plain = false;
    for line in logical_lines(source.as_bytes())? {
        while owners.pop_if(|(indent, _)| *indent >= line.indent.len()).is_some() {}
        let code = &source[line.code.clone()];
        let mut words = code.split(|character: char| !character.is_alphanumeric() && character != '_');
        let first = words.next().unwrap_or_default();
        let keyword = if first == "async" { words.find(|word| !word.is_empty()).unwrap_or_default() } else { first };
        let is_plain = owners.last().is_some_and(|(_, is_function)| *is_function)
            && !(OPENERS.contains(&first)
                || code.starts_with('@')
                || code.ends_with([':', ';'])
                || clues.any_in(line.code.clone().into()));
        owners.extend(matches!(keyword, "def" | "class").then_some((line.indent.len(), keyword == "def")));
        match runs.last_mut().filter(|run| follows_plain && source[run.indent.clone()] == source[line.indent.clone()]) {
            Some(run) if is_plain => run.code.end = line.code.end,
            _ => runs.extend(is_plain.then_some(line)),
        }
        follows_plain = is_plain;
    }
    for run in runs {
        if let [open, zero, filler @ .., close] = &mut hollowed[run.code] {
            (*open, *zero, *close) = (b'(', b'0', b')');
            filler.fill(b' ');
        }
    }
    String::from_utf8(hollowed).ok()
}

/// The runs of statements that are only calls.
pub fn inert_statements(source: &str, body: Span, wanted: &dyn Fn(Span) -> bool) -> Vec<Span> {
    let (code, mut runs, mut last_indent) = (body.of(source), Vec::<Span>::new(), None);
    let is_call = |line: &str| {
        let rest = line.trim_start_matches(|one: char| one.is_ascii_alphanumeric() || matches!(one, '_' | '.'));
        let callee = &line[..line.len() - rest.len()];
        let is_keyword = OPENERS.contains(&callee) || ["", "return", "assert", "raise"].contains(&callee);
        rest.starts_with('(')
            && rest.ends_with(')')
            && !is_keyword
            && ![";", ":=", "yield"].iter().any(|mark| line.contains(mark))
    };
    for line in logical_lines(code.as_bytes()).unwrap_or_default() {
        let span = Span::new(body.start() + line.code.start, body.start() + line.code.end);
        let indent = (is_call(span.of(source)) && !wanted(span)).then(|| &code[line.indent]);
        match runs.last_mut() {
            Some(run) if indent.is_some() && indent == last_indent => *run = run.cover(span),
            _ => runs.extend(indent.map(|_| span)),
        }
        last_indent = indent;
    }
    runs
}

fn logical_lines(bytes: &[u8]) -> Option<Vec<LogicalLine>> {
    let (mut lines, mut closers) = (Vec::new(), Vec::new());
    let (mut at, mut line_start, mut code) = (0, 0, None::<Range<usize>>);
    while let Some(&byte) = bytes.get(at).or((at == bytes.len()).then_some(&b'\n')) {
        let start = at;
        at += 1;
        match byte {
            b'\n' if closers.is_empty() => {
                lines.extend(code.take().map(|code| LogicalLine { indent: line_start..code.start, code }));
                line_start = at;
                continue;
            }
            b' ' | b'\t' | b'\r' | b'\n' => continue,
            b'#' => {
                at = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length);
                continue;
            }
            b'\\' if code.is_some() => {
                at += [&b"\n"[..], b"\r\n"].iter().find(|end| bytes[at..].starts_with(end))?.len();
                continue;
            }
            b'\\' | b'\x0c' => return None,
            b'"' | b'\'' => at = string_end(bytes, start)?,
            b'(' => closers.push(b')'),
            b'[' => closers.push(b']'),
            b'{' => closers.push(b'}'),
            b')' | b']' | b'}' if closers.pop() != Some(byte) => return None,
            _ => {}
        }
        code.get_or_insert(start..at).end = at;
    }
    closers.is_empty().then_some(lines)
}

fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let quote = bytes[start];
    let delimiter = if bytes[start..].starts_with(&[quote; 3]) { &[quote; 3][..] } else { &[quote][..] };
    let mut at = start + delimiter.len();
    while !bytes.get(at..)?.starts_with(delimiter) {
        at += match bytes[at..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            [b'\n', ..] if delimiter.len() == 1 => return None,
            _ => 1,
        };
    }
    // Since Python 3.12 a field of an f-string may hold the string's own quote, and then this was not its end.
    let is_format = bytes[start.saturating_sub(2)..start].iter().any(|letter| b"fFtT".contains(letter));
    let count = |brace: u8| memchr::memchr_iter(brace, &bytes[start..at]).count();
    (!is_format || count(b'{') == count(b'}')).then_some(at + delimiter.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::GRAMMAR;
    use super::*;
    use crate::model::{Outline, Text};
    use crate::syntax::{outline, skimmed_outline};

    #[test]
    fn only_plain_statements_in_functions_go() {
        let source =
            "A = [1]\ndef f():\n    x = 1\n    g(')',\n  2)  # c\n    class B:\n        y = 2\n    return lambda: 1\n";
        let expected =
            "A = [1]\ndef f():\n    (0                  )  # c\n    class B:\n        y = 2\n    return lambda: 1\n";
        assert_eq!(hollow(source).as_deref(), Some(expected));
        for odd in
            ["def f():\n    g(]\n", "def f():\n    g(\n", "def f():\n    'x\n", "def f():\n    f\"{a[\"#\"]}\"\n"]
        {
            assert_eq!(hollow(odd), None, "{odd}");
        }
    }

    #[test]
    fn only_calls_that_are_not_wanted_are_inert() {
        let body = "a = f()\n  a.b(1)\n  c(\n2)\n  if(a): d = e()\n  f(g := 1)\n  wanted()\n  return(a)\n  if a:\n    h()\n  i()";
        let runs = inert_statements(body, Span::new(0, body.len()), &|span| span.of(body).contains("wanted"));
        assert_eq!(runs.iter().map(|run| run.of(body)).collect::<Vec<_>>(), ["a.b(1)\n  c(\n2)", "h()", "i()"]);
    }

    fn statements() -> impl Strategy<Value = String> {
        let plain = prop::sample::select(vec![
            "x = 1",
            "a",
            "é = 'ü'  # (",
            "return (\n1)",
            "y = \\\n 2",
            "'''d\ndef no(): '''",
            "f = lambda: 1",
            "yield 1",
            "a; b;",
            "type T = int",
            "f'{a}'\n# c",
        ]);
        let opener =
            prop::sample::select(vec!["def f():", "@d\nasync def g(a,\nb):", "class C:", "if a:", "with a as b:  # c"]);
        plain.prop_map(str::to_owned).prop_recursive(4, 40, 4, move |inner| {
            (opener.clone(), prop::collection::vec(inner, 1..5)).prop_map(|(opener, block)| {
                format!("{opener}\n{}", block.join("\n")).replace('\n', "\n  ").replacen(
                    "@d\n  ",
                    "@d\n",
                    usize::from(opener.starts_with('@')),
                )
            })
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]
        #[test]
        fn skimming_changes_no_declaration(source in statements(), line_end in "\r?\n") {
            let text = Text::new(format!("#{}\n{source}", " ".repeat(5000)).replace('\n', &line_end));
            let rows = |outline: Outline| outline.iter().map(|one| format!("{:?} {}", *one, one.signature())).collect::<Vec<_>>();
            let skimmed = skimmed_outline(&text, &GRAMMAR);
            prop_assert!(skimmed.is_skimmed);
            prop_assert_eq!(rows(skimmed), rows(outline(&text, &GRAMMAR)));
        }
    }
}
