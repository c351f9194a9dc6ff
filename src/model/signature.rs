//! A header on one line.

use super::lexer::{self, Token};
use super::{Dialect, Span};

/// A generated header can run to megabytes; nobody reads past this.
const MAX_BYTES: usize = 1500;

/// The code in `span` without comments, line breaks, leading decorators, attributes and `export`, or what opens its body.
pub fn one_line(text: &str, span: Span, dialect: Dialect) -> String {
    join(text, span, dialect, preamble_length)
}

/// The same with its decorators, attributes and `export`.
pub fn one_line_with_preamble(text: &str, span: Span, dialect: Dialect) -> String {
    join(text, span, dialect, |_, _, _| 0)
}

fn join(text: &str, span: Span, dialect: Dialect, tokens_skipped: fn(&str, &[Token], Dialect) -> usize) -> String {
    let end = text.floor_char_boundary(span.end().min(span.start() + MAX_BYTES));
    let tokens = lexer::code(text, Span::new(span.start(), end), dialect);
    let mut tokens = &tokens[tokens_skipped(text, &tokens, dialect)..];
    while let [rest @ .., last] = tokens
        && matches!(last.span.of(text), ":" | ";" | "," | "=" | "=>")
    {
        tokens = rest;
    }
    let mut line = String::with_capacity(end.saturating_sub(span.start()));
    let mut previous: Option<Span> = None;
    for token in tokens {
        let word = token.span.of(text);
        let gap = previous.map_or("", |previous| Span::new(previous.end(), token.span.start()).of(text));
        let breaks_line = gap.contains(['\n', '\r']);
        let follows_opener = breaks_line && line.ends_with(['(', '[', '<']);
        if breaks_line && matches!(word, ")" | "]" | ">") {
            line.truncate(line.trim_end_matches(',').len());
        } else if !gap.is_empty() && !follows_opener {
            line.push(' ');
        }
        line.extend(word.chars().map(|character| if matches!(character, '\r' | '\n') { ' ' } else { character }));
        previous = Some(token.span);
    }
    if end < span.end() {
        line.push('…');
    }
    line
}

/// How many tokens at the start are decorators, attributes or `export`.
fn preamble_length(text: &str, tokens: &[Token], dialect: Dialect) -> usize {
    let word = |index: usize| tokens.get(index).map_or("", |token| token.span.of(text));
    let past_brackets = |open: usize| {
        lexer::closer((open..tokens.len()).map(word), false).map_or(tokens.len(), |close| open + close + 1)
    };
    let mut at = 0;
    loop {
        at = match (word(at), word(at + 1)) {
            ("export", "default") if dialect.is_ecmascript() && at + 2 < tokens.len() => at + 2,
            ("export", next) if dialect.is_ecmascript() && next.starts_with(lexer::is_word_character) => at + 1,
            ("#", "[") => past_brackets(at + 1),
            ("[", "[") if dialect.is_c_family() => past_brackets(at),
            ("[", _) if dialect == Dialect::CSharp => past_brackets(at),
            ("@", name) if dialect != Dialect::CSharp && !matches!(name, "interface" | "") => {
                let mut end = at + 2;
                while word(end) == "." {
                    end += 2;
                }
                if word(end) == "(" { past_brackets(end) } else { end.min(tokens.len()) }
            }
            _ => return at,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(dialect: Dialect, header: &str, expected: &str) {
        assert_eq!(one_line(header, Span::new(0, header.len()), dialect), expected);
    }

    #[test]
    fn layout_and_preamble_go() {
        check(Dialect::Python, "@a.b(1)\ndef f(\n    x,  # why\n    y='#',\n):", "def f(x, y='#')");
        check(Dialect::TypeScript, "@D() export default class A<T>", "class A<T>");
        check(Dialect::Rust, "#[cfg(any(a, b))]\npub fn f<'a>()\nwhere\n    T: X,", "pub fn f<'a>() where T: X");
        check(Dialect::CSharp, "[A][B(1)] public int F();", "public int F()");
    }
}
