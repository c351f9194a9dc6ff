//! Python's logical lines, found without a parser.

use std::ops::Range;

/// A statement that starts with one of these has a block, or may have.
pub const OPENERS: [&str; 14] = [
    "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "async", "def", "class", "match", "case",
];

pub struct LogicalLine {
    pub indent: Range<usize>,
    /// From its first token to its last.
    pub code: Range<usize>,
    /// Where its last `=` or `:` outside brackets stands.
    pub last_sign: Option<usize>,
}

/// `None` for anything unexpected.
pub fn logical_lines(bytes: &[u8]) -> Option<Vec<LogicalLine>> {
    let (mut lines, mut closers) = (Vec::new(), Vec::new());
    let (mut at, mut line_start, mut code, mut last_sign) = (0, 0, None::<Range<usize>>, None);
    while let Some(&byte) = bytes.get(at).or((at == bytes.len()).then_some(&b'\n')) {
        let start = at;
        at += 1;
        match byte {
            b'\n' if closers.is_empty() => {
                let last_sign = last_sign.take();
                lines.extend(code.take().map(|code| LogicalLine { indent: line_start..code.start, code, last_sign }));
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
            b'=' | b':' if closers.is_empty() => last_sign = Some(start),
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
