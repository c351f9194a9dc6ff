//! A header on one line.

use crate::model::{Span, Token, TokenKind};

/// A generated header can run to megabytes; nobody reads past this.
const MAX_BYTES: usize = 1500;

/// The code in `span` without comments, line breaks, what opens its body, and each `preamble` that it starts with.
pub fn one_line(
    text: &str,
    span: Span,
    tokens_in: impl Fn(Span) -> Vec<Token>,
    preamble: fn(&[&str]) -> usize,
) -> String {
    let shown = Span::new(span.start(), text.floor_char_boundary(span.end().min(span.start() + MAX_BYTES)));
    let code = tokens_in(shown).into_iter().filter(|token| token.kind != TokenKind::Comment);
    let spans: Vec<Span> = code.map(|token| token.span.within(shown)).collect();
    let words: Vec<&str> = spans.iter().map(|span| span.of(text)).collect();
    let mut first = 0;
    while let length @ 1.. = preamble(&words[first..]) {
        first += length;
    }
    let end = words.iter().rposition(|word| !matches!(*word, ":" | ";" | "," | "=" | "=>")).map_or(0, |last| last + 1);
    let mut line = String::with_capacity(shown.len());
    for index in first..end {
        let gap = if index == first { "" } else { &text[spans[index - 1].end()..spans[index].start()] };
        let breaks_line = gap.contains(['\n', '\r']);
        let follows_opener = breaks_line && line.ends_with(['(', '[', '<']);
        if breaks_line && matches!(words[index], ")" | "]" | ">") {
            line.truncate(line.trim_end_matches(',').len());
        } else if !gap.is_empty() && !follows_opener {
            line.push(' ');
        }
        line.extend(
            words[index].chars().map(|character| if matches!(character, '\r' | '\n') { ' ' } else { character }),
        );
    }
    if shown != span {
        line.push('…');
    }
    line
}
