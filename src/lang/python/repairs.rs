use crate::model::{Span, Token, TokenKind, nesting};
use crate::syntax::{Attempt, Mask, Repair, fill};

pub const REPAIRS: &[Repair] = &[
    // The grammar reads `:=` in `f"{a:=^9}"`, where the colon starts a format.
    Repair::masking(&[Mask { pattern: r"\{[^{}()\n]*(?:\([^{}\n]*\)[^{}()\n]*)?:(=)[^{}\n]*[{}]", filler: b'<' }]),
    Repair::rewriting(hide_type_parameter_defaults),
    Repair::rewriting(join_lines_in_brackets),
];

fn hide_type_parameter_defaults(attempt: &Attempt<'_>, bytes: &mut [u8]) -> Vec<Span> {
    let (spans, words) = attempt.words();
    for keyword in (0..words.len()).filter(|&index| matches!(words[index..], ["def" | "class" | "type", _, "[", ..])) {
        let (mut depth, mut default) = (0, None);
        for index in keyword + 2..words.len() {
            depth += nesting(words[index], false);
            if depth == 0 || (depth, words[index]) == (1, ",") {
                default.take().into_iter().for_each(|start| fill(bytes, Span::new(start, spans[index].start()), b' '));
            } else if (depth, words[index]) == (1, "=") {
                default.get_or_insert(spans[index].start());
            }
            if depth == 0 {
                break;
            }
        }
    }
    Vec::new()
}

/// The grammar sometimes takes their indentation for the end of a block.
fn join_lines_in_brackets(attempt: &Attempt<'_>, bytes: &mut [u8]) -> Vec<Span> {
    let (source, tokens) = (attempt.source, attempt.code());
    let depth_change =
        |token: &Token| if token.kind == TokenKind::Punctuation { nesting(token.span.of(source), false) } else { 0 };
    if tokens.iter().map(depth_change).sum::<i32>() != 0 {
        return Vec::new();
    }
    let (mut depth, mut gap_start) = (0, 0);
    for token in &tokens {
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
pub fn join_comments(source: &str, bytes: &mut [u8]) {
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
