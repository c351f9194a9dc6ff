//! Code reduced to what a compiler sees, so that two versions can be compared without their layout.

use std::borrow::Cow;

use crate::lang::LanguageDef;
use crate::model::{Span, Token, TokenKind, nesting};

pub type Words<'a> = Vec<Cow<'a, str>>;

#[derive(Clone, Copy)]
struct Annotated {
    token: Token,
    /// Where a line break before the token means something: 1, plus the depth of its block where indentation makes those.
    line_break: u16,
    is_trailing_comma: bool,
}

pub struct FileTokens(Vec<Annotated>);

impl FileTokens {
    pub fn new(source: &str, tokens: &[Token], definition: &LanguageDef) -> Self {
        let (rules, is_indented) = (&definition.changes, definition.spelling.has_indented_blocks);
        let mut all: Vec<Annotated> =
            tokens.iter().map(|&token| Annotated { token, line_break: 0, is_trailing_comma: false }).collect();
        // For each open bracket: whether a comma before its closer would make a tuple of one, and the `<`s open around it.
        let mut brackets: Vec<(bool, usize)> = Vec::new();
        let (mut indents, mut angles) = (vec![0], 0_usize);
        let (mut last, mut earlier) = (None::<usize>, "");
        for index in 0..all.len() {
            let Token { span, kind } = all[index].token;
            if kind == TokenKind::Comment {
                continue;
            }
            let previous = last.map_or(Span::default(), |last| all[last].token.span);
            let (word, before) = (span.of(source), previous.of(source));
            let gap = Span::new(previous.end(), span.start()).of(source);
            match gap.rfind(['\r', '\n']) {
                Some(at) if is_indented && brackets.is_empty() && before != "\\" => {
                    let indent = gap.len() - at - 1;
                    while indents.pop_if(|outer| *outer > indent).is_some() {}
                    indents.extend((indents.last() != Some(&indent)).then_some(indent));
                    all[index].line_break = u16::try_from(indents.len()).unwrap_or(u16::MAX);
                }
                Some(_) => all[index].line_break = u16::from((rules.ends_statement)(before, word)),
                None => {}
            }
            let lead = if all[index].line_break == 0 { [earlier, before] } else { ["", ""] };
            angles = match word {
                "<" if !is_indented => angles + 1,
                ">" | ">>" => angles.saturating_sub(word.len()),
                ";" | "{" => 0,
                _ => angles,
            };
            match word {
                _ if kind != TokenKind::Punctuation => {}
                "(" | "[" | "{" => brackets.push(((rules.opens_tuple)(word, lead), angles)),
                ")" | "]" | "}" | ">" => {
                    let makes_tuple = word != ">" && brackets.pop().is_some_and(|(makes_tuple, _)| makes_tuple);
                    // With no element before it, a comma counts something: the ranks of `[,]`, or a hole.
                    if let Some(comma) = last.filter(|_| before == "," && !matches!(earlier, "," | "[" | "<")) {
                        all[comma].is_trailing_comma = !makes_tuple;
                    }
                }
                _ => {}
            }
            // A second element settles that it is a tuple, with or without a last comma.
            if before == "," && nesting(word, false) >= 0 {
                let depth = brackets.len().saturating_sub(1 + usize::from(nesting(word, false) > 0));
                if let Some((makes_tuple, _)) = brackets.get_mut(depth).filter(|(_, around)| *around >= angles) {
                    *makes_tuple = false;
                }
            }
            (last, earlier) = (Some(index), before);
        }
        all.retain(|annotated| {
            !annotated.is_trailing_comma && (!is_indented || annotated.token.span.of(source) != "\\")
        });
        Self(all)
    }

    /// The tokens that overlap `span`, each cut to it.
    fn within(&self, span: Span) -> impl Iterator<Item = (&Annotated, Span)> {
        let first = self.0.partition_point(|annotated| annotated.token.span.end() <= span.start());
        let overlapping = self.0[first..]
            .iter()
            .take_while(move |annotated| annotated.token.span.start() < span.end() && !span.is_empty());
        overlapping.map(move |annotated| (annotated, annotated.token.span.within(span)))
    }

    /// The tokens of the kinds that are `wanted`, without line breaks.
    pub fn words<'a>(&self, source: &'a str, pieces: &[Span], wanted: impl Fn(TokenKind) -> bool) -> Words<'a> {
        let tokens = pieces.iter().flat_map(|&piece| self.within(piece));
        tokens
            .filter(|(annotated, _)| wanted(annotated.token.kind))
            .map(|(_, span)| with_plain_line_ends(span.of(source)))
            .collect()
    }

    /// The code, with the line breaks that mean something. That before a body's first statement does not.
    pub fn statements<'a>(&self, source: &'a str, pieces: &[Span], body_start: usize) -> Words<'a> {
        let mut words = Vec::new();
        for (annotated, span) in pieces.iter().flat_map(|&piece| self.within(piece)) {
            if annotated.line_break > 0 && span.start() != body_start {
                words.push(Cow::Owned(format!("\n{}", annotated.line_break)));
            }
            words.extend((annotated.token.kind != TokenKind::Comment).then(|| with_plain_line_ends(span.of(source))));
        }
        words
    }

    /// Where the last token of code in `span` ends.
    pub fn code_end(&self, span: Span) -> usize {
        let code = self.within(span).filter(|(annotated, _)| annotated.token.kind != TokenKind::Comment);
        code.last().map_or(span.start(), |(_, last)| last.end())
    }

    /// How many indented blocks the statement that starts `span` is in.
    pub fn depth_at(&self, span: Span) -> u16 {
        self.within(span).next().map_or(0, |(annotated, _)| annotated.line_break.saturating_sub(1))
    }
}

/// git converts line ends on checkout, so they cannot count as a change.
pub fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { Cow::Borrowed(text) }
}
