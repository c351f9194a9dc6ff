//! Markup as a run of tags and expressions.

use crate::model::Span;
use crate::syntax::{escaped_length, length_through};

/// They hold text, whatever it looks like.
const RAW: [&str; 2] = ["script", "style"];
const VOID: [&str; 13] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];

pub struct Attribute {
    pub name: Span,
    /// Without its quotes.
    pub value: Option<Span>,
}

pub struct Tag {
    pub name: Span,
    pub attributes: Vec<Attribute>,
    /// Whether no end tag follows.
    pub is_whole: bool,
}

impl Tag {
    pub fn value_of<'s>(&self, name: &str, source: &'s str) -> Option<&'s str> {
        Some(self.attributes.iter().find(|one| one.name.of(source) == name)?.value?.of(source))
    }
}

pub enum Piece {
    Start(Tag),
    End(Span),
    /// With what it holds.
    Raw(Tag, Span),
    /// With its braces.
    Expression(Span),
}

pub struct Pieces<'a> {
    pub source: &'a str,
    /// `{{` or `{`. With `{` an attribute can hold expressions too.
    opener: &'static str,
    at: usize,
}

impl<'a> Pieces<'a> {
    pub fn new(source: &'a str, opener: &'static str) -> Self {
        Self { source, opener, at: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn take(&mut self, length: usize) -> Span {
        self.at += length;
        Span::new(self.at - length, self.at)
    }

    /// Up to a character that `ends` it, outside any expression.
    fn take_until(&mut self, ends: impl Fn(&str) -> bool) -> Span {
        let start = self.at;
        while !self.rest().is_empty() && !ends(self.rest()) {
            let is_expression = self.opener == "{" && self.rest().starts_with('{');
            self.at += if is_expression { past_braces(self.rest()) } else { self.rest().ceil_char_boundary(1) };
        }
        Span::new(start, self.at)
    }

    fn word(&mut self, or_equals: bool) -> Span {
        self.take_until(|rest| {
            rest.starts_with(|next: char| next.is_whitespace() || next == '>' || (or_equals && next == '='))
                || rest.starts_with("/>")
        })
    }

    fn skip_space(&mut self) {
        self.at = self.source.len() - self.rest().trim_start().len();
    }

    fn value(&mut self) -> Span {
        self.skip_space();
        let Some(quote) = self.rest().chars().next().filter(|first| matches!(first, '"' | '\'')) else {
            return self.word(false);
        };
        self.at += 1;
        let value = self.take_until(|rest| rest.starts_with(quote));
        self.at = self.source.len().min(self.at + 1);
        value
    }

    fn tag(&mut self) -> Piece {
        let (name, mut attributes) = (self.word(true), Vec::new());
        self.skip_space();
        while !self.rest().is_empty() && !self.rest().starts_with('>') && !self.rest().starts_with("/>") {
            let name = self.word(true);
            self.skip_space();
            let value = self.rest().starts_with('=').then(|| {
                self.at += 1;
                self.value()
            });
            attributes.push(Attribute { name, value });
            self.skip_space();
        }
        let spelled = name.of(self.source);
        let tag = Tag { name, attributes, is_whole: self.rest().starts_with("/>") || VOID.contains(&spelled) };
        self.at += length_through(self.rest(), 0, ">");
        // A template can be written in another language.
        let is_raw = RAW.contains(&spelled)
            || (spelled == "template" && tag.value_of("lang", self.source).is_some_and(|own| own != "html"));
        if tag.is_whole || !is_raw {
            return Piece::Start(tag);
        }
        let content = self.take(self.rest().find(&format!("</{spelled}")).unwrap_or(self.rest().len()));
        self.at += length_through(self.rest(), 0, ">");
        Piece::Raw(tag, content)
    }
}

impl Iterator for Pieces<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        loop {
            self.at += self.rest().find(['<', '{'])?;
            let rest = self.rest();
            if rest.starts_with("<!--") {
                self.at += length_through(rest, 2, "-->");
            } else if rest.starts_with(self.opener) {
                let length = if self.opener == "{" { past_braces(rest) } else { length_through(rest, 2, "}}") };
                return Some(Piece::Expression(self.take(length)));
            } else if rest.starts_with("</") {
                self.at += 2;
                return Some(Piece::End(self.word(true)));
            } else {
                self.at += 1;
                if rest.starts_with('<') && self.rest().starts_with(char::is_alphabetic) {
                    return Some(self.tag());
                }
            }
        }
    }
}

/// The length of the code in the braces that `text` starts with, and of those.
pub fn past_braces(text: &str) -> usize {
    let (mut at, mut depth) = (0, 0);
    while let Some(next) = text[at..].find(['{', '}', '"', '\'', '`', '/']) {
        let rest = &text[at + next..];
        let length = match rest.as_bytes()[0] {
            b'/' if rest.starts_with("/*") => length_through(rest, 2, "*/"),
            b'/' if rest.starts_with("//") && !text[..at + next].ends_with('\\') => length_through(rest, 2, "\n"),
            b'/' if text[..at + next].trim_end().ends_with(['(', ',']) => escaped_length(rest, false),
            b'{' | b'}' | b'/' => 1,
            // A quote that is never closed stands in a regular expression.
            quote => Some(escaped_length(rest, quote == b'`'))
                .filter(|&length| length > 1 && rest.as_bytes()[length - 1] == quote)
                .unwrap_or(1),
        };
        depth += i32::from(rest.starts_with('{')) - i32::from(rest.starts_with('}'));
        at += next + length;
        if depth == 0 {
            return at;
        }
    }
    text.len()
}
