//! Puts code in a declaration's place.

use super::indentation::Snippet;
use super::{Checked, Layout, Reader, TextEdit};
use crate::lang::LanguageDef;
use crate::model::{Declaration, Result, Span, TokenKind};
use crate::syntax::Code;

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
    if let Some(mark) = layout.separator_after(span.end()).map(|mark| layout.text.slice(mark))
        && !old.ends_with(mark)
    {
        new.truncate(new.strip_suffix(mark).map_or(new.len(), str::len));
    }
    layout.first_sound([vec![TextEdit::new(span, with_remarks(layout, declaration, start, new))]], read)
}

/// What stands above the declaration is replaced as far as the code brings it along.
fn replaced_from(layout: Layout<'_>, declaration: Declaration<'_>, snippet: &Snippet<'_>) -> usize {
    let (code, own, tokens) = (snippet.as_str(), declaration.span.start(), snippet.lexed());
    let comments: Vec<&str> =
        tokens.iter().take_while(|token| token.kind == TokenKind::Comment).map(|token| token.span.of(code)).collect();
    let first_word = |text: &'_ str| text.split(char::is_whitespace).next().map(str::to_owned);
    let brings_one = |doc: &Span| {
        comments.iter().any(|comment| (layout.language.spelling.is_doc)(comment))
            || (comments.is_empty() && first_word(code) == first_word(layout.text.slice(*doc)))
    };
    let start = layout.doc_of(declaration).filter(brings_one).map_or(own, Span::start);
    let top = layout.extent_of(declaration).start().min(layout.above_comments(start));
    let repeats_it = |line: &Span| Some(layout.text.slice(*line).trim()) == code.lines().next().map(str::trim);
    let mut above = (layout.text.line_of(top)..layout.text.line_of(start)).map(|line| layout.text.line_span(line));
    let is_outside_doc =
        |line: &Span| start < own || layout.doc_of(declaration).is_none_or(|doc| doc.end() <= line.start());
    let repeated = above.find(|line| repeats_it(line) && is_outside_doc(line));
    repeated.map_or(start, |line| line.start() + layout.indentation_at(line.start()).len())
}

/// What stood between a doc comment that is replaced and its declaration stays, unless the code has it too.
fn with_remarks(layout: Layout<'_>, declaration: Declaration<'_>, start: usize, new: String) -> String {
    let Some(doc) = layout.doc_of(declaration).filter(|doc| start <= doc.start()) else { return new };
    let remarks = layout.source()[doc.end()..declaration.span.start()].trim_start();
    let first_word = remarks.split(char::is_whitespace).next().unwrap_or_default();
    let is_attached = layout.language.edits.attached_lines.contains(&first_word);
    let is_brought =
        new.contains(if is_attached { first_word } else { remarks.lines().next().unwrap_or_default().trim() });
    if is_brought {
        return new;
    }
    let tokens = layout.language.spelling.lexicon.tokens(&new, Span::new(0, new.len()));
    let code_start = tokens.iter().find(|token| token.kind != TokenKind::Comment).map_or(0, |token| token.span.start());
    [&new[..code_start], remarks, &new[code_start..]].concat()
}

/// The decorators, attributes and words such as `export` that `source` starts with.
pub fn preambles<'s>(language: &LanguageDef, source: &'s str) -> Vec<&'s str> {
    let mut tokens = Code::lexed(source, &language.spelling).all_tokens();
    tokens.retain(|token| token.kind != TokenKind::Comment);
    let words: Vec<&str> = tokens.iter().map(|token| token.span.of(source)).collect();
    let (mut found, mut start) = (Vec::new(), 0);
    while let length @ 1.. = (language.spelling.preamble)(&words[start..]) {
        found.push(tokens[start].span.cover(tokens[start + length - 1].span).of(source));
        start += length;
    }
    found
}
