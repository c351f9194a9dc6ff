//! Cutting source to size, never within a character or a CRLF.

use serde::Serialize;

use super::size::escaped_size;
use crate::model::{Span, Text};

/// Each is lifted by `usize::MAX`.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub lines: usize,
    /// UTF-16 units.
    pub characters: usize,
    /// What is left of the response budget.
    pub room: usize,
    pub is_escaped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum Bound {
    MaxLines,
    MaxChars,
    ResponseBudget,
}

/// The start of `span` that is within the bounds, and the bound that ended it.
pub fn cut(text: &Text, span: Span, bounds: Bounds) -> (Span, Option<Bound>) {
    let last_line = text.line_of(span.start()).saturating_add(bounds.lines - 1);
    let within = |limit: usize, size: fn(char) -> usize| {
        let mut used = 0;
        let mut characters = text.slice(span).char_indices();
        let over = characters.find(|&(_, character)| {
            used += size(character);
            used > limit
        });
        over.map(|(at, _)| span.start() + at)
    };
    let ends = [
        (
            Some(text.line_span(last_line).end()).filter(|_| text.line_start(last_line.saturating_add(1)) < span.end()),
            Bound::MaxLines,
        ),
        (within(bounds.characters, char::len_utf16), Bound::MaxChars),
        (within(bounds.room, if bounds.is_escaped { escaped_size } else { |_| 1 }), Bound::ResponseBudget),
    ];
    let Some((end, reason)) =
        ends.into_iter().filter_map(|(end, reason)| Some((end?, reason))).min_by_key(|(end, _)| *end)
    else {
        return (span, None);
    };
    let splits_line_end = text.as_str()[..end].ends_with('\r') && text.as_str()[end..].starts_with('\n');
    (Span::new(span.start(), end - usize::from(splits_line_end)), Some(reason))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_splits_nothing() {
        let text = Text::new("a🦊\r\nb\r\nc");
        let free = Bounds { lines: usize::MAX, characters: usize::MAX, room: usize::MAX, is_escaped: true };
        let kept = |bounds| {
            let (span, reason) = cut(&text, Span::new(0, text.len()), bounds);
            (text.slice(span), reason)
        };
        assert_eq!(kept(Bounds { characters: 2, ..free }), ("a", Some(Bound::MaxChars)));
        assert_eq!(kept(Bounds { characters: 4, ..free }), ("a🦊", Some(Bound::MaxChars)));
        assert_eq!(kept(Bounds { lines: 2, ..free }), ("a🦊\r\nb", Some(Bound::MaxLines)));
        assert_eq!(kept(Bounds { room: 12, ..free }), ("a", Some(Bound::ResponseBudget)));
        assert_eq!(kept(Bounds { lines: 3, characters: 9, ..free }), (text.as_str(), None));
    }
}
