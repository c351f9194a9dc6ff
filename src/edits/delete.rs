//! Takes a declaration out, with its doc comment and its share of the space around it.

use super::{Checked, Layout, Reader, TextEdit};
use crate::model::{Declaration, Error, ErrorCode, Kind, Result, Span, Traits};

pub fn delete<'a>(layout: Layout<'a>, declaration: Declaration<'a>, read: Reader<'_>) -> Result<Checked> {
    let mut extent = layout.extent_of(declaration);
    // The directives above a function's first clause are about the others too.
    let next = layout.siblings(declaration).find(|other| other.index > declaration.index);
    if next.is_some_and(|next| next.descriptors() == declaration.descriptors() && layout.extent_of(next) == next.span)
        && layout.language.edits.is_attached(layout.text.slice(extent))
    {
        extent = declaration.span;
    }
    if declaration.traits.contains(Traits::DECLARATOR) {
        let sharers: Vec<Span> =
            layout.outline.iter().filter(|one| one.statement == declaration.statement).map(|one| one.span).collect();
        let is_shared_value =
            |span: Span| matches!(layout.text.slice(span), "=" | ":=") && !sharers.iter().any(|one| one.contains(span));
        if sharers.len() == 1
            && !layout.starts_line(declaration.span.start())
            && !has_several_names(layout, declaration)
        {
            extent = declaration.doc.map_or(declaration.statement, |doc| doc.cover(declaration.statement));
        } else if layout.lexed(declaration.statement).iter().any(|token| is_shared_value(token.span)) {
            let why = format!("{} shares its statement and its value with other names", declaration.name());
            return Err(Error::new(ErrorCode::UnsupportedSymbol, why).suggest("Edit that statement with another tool."));
        }
    }
    let mark = layout.separator_after(extent.end());
    let has_comma = mark.is_some_and(|mark| layout.text.slice(mark) == ",");
    let comma_before =
        layout.comma_before(declaration).filter(|_| !has_comma && extent.end() == declaration.span.end());
    // The semicolon after a list is not its last member's.
    let ends_list = !has_comma && (comma_before.is_some() || declaration.kind == Kind::Variant);
    let whole = mark.filter(|_| !ends_list).map_or(extent, |mark| extent.cover(mark));
    let removal = removal(layout, declaration, whole);
    let emptied = layout.language.edits.empty_block.map(|filler| vec![TextEdit::new(whole, filler)]);
    let edits = match comma_before {
        Some(comma) if layout.source()[comma.end()..whole.start()].trim().is_empty() && !owns_lines(layout, whole) => {
            vec![TextEdit::new(comma.cover(whole), "")]
        }
        comma => comma.into_iter().chain([removal]).map(|span| TextEdit::new(span, "")).collect(),
    };
    layout.first_sound([edits].into_iter().chain(emptied), read)
}

/// As `a, _ = f()` has, of which only one is a declaration.
fn has_several_names(layout: Layout<'_>, declaration: Declaration<'_>) -> bool {
    let before = layout.source()[..declaration.span.start()].trim_end_matches(':').trim_end();
    before.ends_with(',') || layout.source()[declaration.span.end()..].trim_start().starts_with(',')
}

fn owns_lines(layout: Layout<'_>, span: Span) -> bool {
    layout.starts_line(span.start()) && layout.free_line_end(span.end()).is_some()
}

/// Of the gaps above and below it, the one that goes with it is the inner one, or else the smaller.
fn removal(layout: Layout<'_>, declaration: Declaration<'_>, whole: Span) -> Span {
    let (source, text) = (layout.source(), layout.text);
    if !owns_lines(layout, whole) {
        let (before, after) = (&source[..whole.start()], &source[whole.end()..]);
        let spaces = [' ', '\t'];
        return match layout.starts_line(whole.start()) || !before.ends_with(spaces) {
            true => Span::new(whole.start(), source.len() - after.trim_start_matches(spaces).len()),
            false => Span::new(before.trim_end_matches(spaces).len(), whole.end()),
        };
    }
    let (above, below) = (layout.gap_above(whole.start()), layout.gap_below(whole.end()));
    let (first, last) = (text.line_of(whole.start()), text.line_of(whole.end()));
    let upwards = above.beyond.map(|line| Span::new(line.end(), text.line_span(last).end()));
    let downwards = Span::new(text.line_start(first), text.line_start(last + 1 + below.lines));
    let is_last = layout.is_last(declaration.parent(), below);
    let goes_up = match (layout.is_first(declaration.parent(), above), is_last) {
        (false, true) => true,
        (true, false) => false,
        _ => (above.lines, upwards.map(Span::len)) <= (below.lines, Some(downwards.len())),
    };
    upwards.filter(|_| goes_up).unwrap_or(downwards)
}
