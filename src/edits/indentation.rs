//! Fits code to the indentation and the line ends of the place where it is to stand.

use super::Layout;
use super::layout::indentation_of;
use crate::model::{Error, ErrorCode, LineEnds, Result, Span, Text, Token, TokenKind, nesting, tokens_within};
use crate::syntax::{self, Code, compiled};

const HERE_DOCUMENT: &str = r#"<<[<~-]? ?["'\\]?(\w+)"#;

/// Code as a caller gave it, without the blank lines around it.
pub(super) struct Snippet<'a> {
    layout: Layout<'a>,
    /// That of its first line, which `text` lacks.
    first_indentation: &'a str,
    text: Text,
}

impl<'a> Snippet<'a> {
    pub fn new(layout: Layout<'a>, code: &'a str) -> Result<Self> {
        let code = code.trim_start_matches('\u{feff}').trim_end();
        let (blank, code) = code.split_at(code.len() - code.trim_start().len());
        if code.is_empty() {
            return Err(Error::invalid("memberCode", "memberCode is empty").suggest("delete_member removes one."));
        }
        if code.starts_with("```") {
            let error = Error::new(ErrorCode::InvalidCode, "the code starts with a Markdown fence").about("memberCode");
            return Err(error.suggest("Pass the code alone."));
        }
        let first_indentation = blank.rsplit(['\n', '\r']).next().unwrap_or_default();
        Ok(Self { layout, first_indentation, text: Text::new(code) })
    }

    pub fn as_str(&self) -> &str {
        self.text.as_str()
    }

    pub fn has_several_lines(&self) -> bool {
        self.text.line_count() > 1
    }

    /// Its comments and literals may be misread where those are a language's own.
    pub fn lexed(&self) -> Vec<Token> {
        Code::lexed(self.as_str(), &self.layout.language.spelling).all_tokens()
    }

    /// A member may parse only in its container, which is the file with the code at `place`.
    fn tokens(&self, place: Span) -> Vec<Token> {
        let Some(grammar) = self.layout.grammar else { return self.lexed() };
        let (outline, alone) = syntax::outline_and_tokens(&self.text, grammar);
        if outline.problems.is_empty() && outline.len() > 0 {
            return alone;
        }
        let (before, after) = (&self.layout.source()[..place.start()], &self.layout.source()[place.end()..]);
        let lead = [before, "\n", self.layout.indentation_at(place.start())].concat();
        let (_, all) = syntax::outline_and_tokens(&Text::new([&lead, self.as_str(), "\n", after].concat()), grammar);
        let own = Span::new(lead.len(), lead.len() + self.text.len());
        let shifted = |token: &Token| {
            let span = token.span.within(own);
            Token { span: Span::new(span.start() - own.start(), span.end() - own.start()), ..*token }
        };
        tokens_within(&all, own).iter().map(shifted).collect()
    }

    /// As it is to stand at `place`, where its first line has its `indentation` already.
    pub fn fitted(&self, place: Span, indentation: &str) -> String {
        let keeps_lines = self.first_indentation == indentation && indentation.is_empty();
        let mut tokens = if keeps_lines || !self.has_several_lines() { Vec::new() } else { self.tokens(place) };
        let is_prose =
            |span: Span| (self.layout.language.edits.is_prose)(self.text.slice(span), &self.as_str()[span.end()..]);
        tokens.retain(|token| token.kind != TokenKind::Literal || !is_prose(token.span));
        let given = match self.first_indentation {
            "" if self.goes_on_as_in_file(&tokens, indentation) => indentation,
            first => first,
        };
        let (line_end, mut fitted) = (self.layout.line_end_at(place.start()), String::new());
        let keeps_ends =
            Text::new(self.layout.text.slice(place)).line_ends() == LineEnds::Mixed && self.as_str().contains('\r');
        for (index, line) in self.text.lines().enumerate() {
            let start = self.text.line_start(index);
            if index > 0 {
                fitted +=
                    if keeps_ends { &self.as_str()[self.text.line_span(index - 1).end()..start] } else { line_end };
            }
            let is_fixed = index == 0
                || line.is_empty()
                || is_in_literal(&tokens, start)
                || self.is_text_by_the_line_above(&tokens, index)
                || self.ends_here_document(line)
                || is_directive(line);
            match line.strip_prefix(given).filter(|_| !is_fixed) {
                Some(rest) => fitted.extend([indentation, rest]),
                None => fitted += line,
            }
        }
        fitted
    }

    /// The first line of a here-document or of markup, or the rest of a word.
    fn is_text_by_the_line_above(&self, tokens: &[Token], index: usize) -> bool {
        let (above, own) = (self.text.line_span(index - 1), self.text.line_span(index));
        let starts_text = tokens_within(tokens, own).first().is_some_and(|first| first.kind == TokenKind::Literal);
        let leaves_code = tokens_within(tokens, above).last().is_some_and(|last| self.text.slice(last.span) == "?>");
        let above = self.text.slice(above);
        let splits_word = above.strip_suffix('\\').is_some_and(|word| !word.ends_with([' ', '\t']))
            && indentation_of(self.text.slice(own)).is_empty();
        (starts_text && compiled(HERE_DOCUMENT).is_match(above)) || leaves_code || splits_word
    }

    /// Its indentation is taken off the string's lines, or makes it part of them.
    fn ends_here_document(&self, line: &str) -> bool {
        let word = line.trim().trim_end_matches([';', ',', ')']);
        self.as_str().contains("<<")
            && compiled(HERE_DOCUMENT).captures_iter(self.as_str()).any(|opener| opener[1] == *word)
    }

    /// Whether the lines after the first have the file's `indentation`, as get_source gives them.
    fn goes_on_as_in_file(&self, tokens: &[Token], indentation: &str) -> bool {
        let (source, has_blocks) = (self.as_str(), self.layout.language.spelling.has_indented_blocks);
        let (first, last) = (self.text.line_span(0), self.text.line_span(self.text.line_count().saturating_sub(1)));
        let (opening, closing) = (self.text.slice(first).trim_end(), self.text.slice(last));
        let closes = closing.trim_start().starts_with(['}', ')', ']']) || closing.trim() == "end";
        if closes && !has_blocks && !opening.ends_with(['=', '>']) && last != first {
            return closing.starts_with(indentation);
        }
        let code: Vec<&Token> = tokens.iter().filter(|token| token.kind != TokenKind::Comment).collect();
        let words: Vec<&str> = code.iter().map(|token| token.span.of(source)).collect();
        let preamble = (self.layout.language.spelling.preamble)(&words);
        // The lines of the brackets that are open, and the indentation of lines that may be at any depth.
        let (mut open, mut others, mut by_closer) = (Vec::new(), Vec::new(), None);
        for (index, (token, &word)) in code.iter().zip(&words).enumerate() {
            let line = self.text.line_of(token.span.start());
            let own = &source[self.text.line_start(line)..token.span.start()];
            let step = if token.kind == TokenKind::Punctuation { nesting(word, false) } else { 0 };
            let (is_outermost, opened_on) = (open.is_empty(), (step < 0).then(|| open.pop()).flatten());
            open.extend((step > 0).then_some(line));
            let is_apart = is_directive(self.text.slice(self.text.line_span(line)));
            if line == 0
                || is_apart
                || own != indentation_of(own)
                || is_in_literal(tokens, token.span.start() - own.len())
            {
                continue;
            }
            let (is_level, before) = (own.starts_with(indentation), index.checked_sub(1).map(|last| words[last]));
            match is_outermost {
                _ if index == 0 || index == preamble => return is_level,
                true if has_blocks && before == Some(":") => return is_level && own != indentation,
                true if has_blocks && before != Some("\\") => return is_level,
                true if word == "{" => return is_level,
                _ if opened_on == Some(0) => by_closer = by_closer.or(Some(is_level)),
                _ => others.push(own),
            }
        }
        let are_all_deeper = || others.iter().all(|own| own.starts_with(indentation) && *own != indentation);
        by_closer.unwrap_or_else(are_all_deeper)
    }
}

/// Whether the line that starts at `start` goes on with a string.
fn is_in_literal(tokens: &[Token], start: usize) -> bool {
    let before = tokens_within(tokens, Span::new(start.saturating_sub(1), start + 1));
    before
        .iter()
        .any(|token| token.kind == TokenKind::Literal && token.span.start() < start && start <= token.span.end())
}

/// A preprocessor's line stands at the margin at any depth, and so do the marks of some block comments.
fn is_directive(line: &str) -> bool {
    ["#if", "#el", "#endif", "#define", "#undef", "#pragma", "=begin", "=end"]
        .iter()
        .any(|start| line.starts_with(start))
}
