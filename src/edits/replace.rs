//! Puts code in a declaration's place.

use super::indentation::Snippet;
use super::{Checked, Head, Layout, Reader, TextEdit};
use crate::model::{Declaration, Result, Span, TokenKind};

pub fn replace<'a>(
    layout: Layout<'a>,
    declaration: Declaration<'a>,
    code: &'a str,
    read: Reader<'_>,
) -> Result<Checked> {
    let (snippet, own) = (Snippet::new(layout, code)?, declaration.span);
    let start = replaced_from(layout, declaration, &snippet);
    // A server's span may end with a blank line.
    let end = own.start() + layout.text.slice(own).trim_end().len();
    // A here-document goes with its declaration, unless the code still opens it.
    let trailer_end = |source: &str, span| (layout.language.edits.trailer_end)(source, span);
    let with_code = || [snippet.as_str(), &layout.source()[end..]].concat();
    let is_dropped = |_: &usize| trailer_end(&with_code(), Span::new(0, snippet.as_str().len())).is_none();
    let span = Span::new(start, trailer_end(layout.source(), own).filter(is_dropped).unwrap_or(end));
    let old = layout.text.slice(span);
    let mut new = match snippet.as_str() {
        same if same == old => same.to_owned(),
        _ => snippet.fitted(span, layout.indentation_at(start)),
    };
    let (mark, code_end) = (layout.separator_after(span.end()), layout.code_end_in(&new));
    let line_end = layout.free_line_end(mark.unwrap_or(span).end());
    let (mark, mut span) = (mark.map_or("", |mark| layout.text.slice(mark)), span);
    match line_end.filter(|_| code_end < new.len() && new != old) {
        // The comments after it are replaced as far as the code brings some.
        Some(line_end) => {
            let has_lines = new[code_end..].contains(['\n', '\r']);
            span = Span::new(start, if has_lines { layout.block_end(declaration).max(line_end) } else { line_end });
            new = layout.ending_with(new, mark);
        }
        None if old.ends_with(mark) => {}
        None => new.truncate(new.strip_suffix(mark).map_or(new.len(), str::len)),
    }
    let new = with_remarks(layout, declaration, start, new);
    let closed = old.ends_with(';').then(|| layout.ending_with(new.clone(), ";"));
    match (layout.first_sound([vec![TextEdit::new(span, new)]], read)?, closed) {
        (checked, Some(closed)) if runs_on(&checked) => layout.first_sound([vec![TextEdit::new(span, closed)]], read),
        (checked, _) => Ok(checked),
    }
}

/// Whether the statement after the code has become part of it, as it can where a semicolon may be left out.
fn runs_on(Checked { edit, outline, .. }: &Checked) -> bool {
    let last_line = edit.after.line_of(edit.placed[0].end());
    outline.iter().any(|one| edit.has_written(one.name_span) && edit.after.line_of(one.span.end()) > last_line)
}

/// What stands above the declaration, or before it on its line, is replaced as far as the code brings it along.
fn replaced_from(layout: Layout<'_>, declaration: Declaration<'_>, snippet: &Snippet<'_>) -> usize {
    let (code, own, tokens) = (snippet.as_str(), declaration.span.start(), snippet.lexed());
    let first_word = |text: &'_ str| text.split(char::is_whitespace).next().map(str::to_owned);
    let from_code =
        tokens.iter().find(|one| one.kind != TokenKind::Comment).map_or("", |one| &code[one.span.start()..]);
    let lead = layout.source()[layout.line_at(own).start()..own].trim_start();
    let own = match first_word(from_code) {
        Some(word) if layout.language.edits.outer_modifiers.contains(&&*word) => layout.before_modifiers(own),
        _ if lead.ends_with(' ') && from_code.starts_with(lead) => own - lead.len(),
        _ => own,
    };
    let brings_one = |doc: &Span| {
        !Head::of(layout.language, code).doc.is_empty()
            || (from_code == code && first_word(code) == first_word(layout.text.slice(*doc)))
    };
    let start = layout.doc_of(declaration).filter(brings_one).map_or(own, Span::start);
    let top = layout.extent_of(declaration).start().min(layout.above_comments(start));
    let repeats_it = |line: &Span| Some(layout.text.slice(*line).trim()) == code.lines().next().map(str::trim);
    let mut above = (layout.text.line_of(top)..layout.text.line_of(start)).map(|line| layout.text.line_span(line));
    let is_outside_doc =
        |line: &Span| start < own || layout.doc_of(declaration).is_none_or(|doc| doc.end() <= line.start());
    let repeated = above.find(|line| repeats_it(line) && is_outside_doc(line));
    repeated.map_or(start, |line| layout.code_start(line))
}

/// What stood between a doc comment that is replaced and its declaration stays, unless the code has it too.
fn with_remarks(layout: Layout<'_>, declaration: Declaration<'_>, start: usize, new: String) -> String {
    let Some(doc) = layout.doc_of(declaration).filter(|doc| start <= doc.start()) else { return new };
    let remarks = layout.source()[doc.end()..declaration.span.start()].trim_start();
    let first_word = remarks.split(char::is_whitespace).next().unwrap_or_default();
    let is_attached = layout.language.edits.is_attached(first_word);
    let is_brought =
        new.contains(if is_attached { first_word } else { remarks.lines().next().unwrap_or_default().trim() });
    if is_brought {
        return new;
    }
    let tokens = layout.language.spelling.lexicon.tokens(&new, Span::new(0, new.len()));
    let code_start = tokens.iter().find(|token| token.kind != TokenKind::Comment).map_or(0, |token| token.span.start());
    [&new[..code_start], remarks, &new[code_start..]].concat()
}
