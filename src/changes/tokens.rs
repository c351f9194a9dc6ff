//! Code reduced to what a compiler sees, so that two versions can be compared without their layout.

use std::borrow::Cow;

use crate::model::lexer::{self, Class, Token, is_word_character};
use crate::model::{Dialect, Span};

pub type Words<'a> = Vec<Cow<'a, str>>;

/// Words before which a parenthesis groups, and does not call.
const KEYWORDS: [&str; 22] = [
    "return", "yield", "in", "not", "and", "or", "is", "if", "else", "let", "for", "match", "mut", "case", "assert",
    "await", "from", "const", "dyn", "as", "elif", "while",
];

#[derive(Clone, Copy)]
struct Annotated {
    token: Token,
    /// Where a line break before the token means something: 1, plus in Python the depth of its block.
    line_break: u16,
    is_trailing_comma: bool,
}

pub struct FileTokens(Vec<Annotated>);

impl FileTokens {
    pub fn new(source: &str, trivia: &[Token], dialect: Dialect) -> Self {
        let tokens = lexer::tokenize(source, Span::new(0, source.len()), trivia);
        let mut all: Vec<Annotated> =
            tokens.into_iter().map(|token| Annotated { token, line_break: 0, is_trailing_comma: false }).collect();
        // For each open bracket: whether a comma before its closer would make a tuple of one, and the `<`s open around it.
        let mut brackets: Vec<(bool, usize)> = Vec::new();
        let (mut indents, mut angles) = (vec![0], 0_usize);
        let mut last: Option<usize> = None;
        for index in 0..all.len() {
            let Token { span, class } = all[index].token;
            if class == Class::Comment {
                continue;
            }
            let previous = last.map_or(Span::default(), |last| all[last].token.span);
            let (word, before) = (span.of(source), previous.of(source));
            let gap = Span::new(previous.end(), span.start()).of(source);
            match gap.rfind(['\r', '\n']) {
                Some(at) if dialect == Dialect::Python && brackets.is_empty() && before != "\\" => {
                    let indent = gap.len() - at - 1;
                    while indents.pop_if(|outer| *outer > indent).is_some() {}
                    indents.extend((indents.last() != Some(&indent)).then_some(indent));
                    all[index].line_break = u16::try_from(indents.len()).unwrap_or(u16::MAX);
                }
                // The break stands for a semicolon.
                Some(_) if dialect.is_ecmascript() || dialect == Dialect::Go => {
                    let ends_statement =
                        matches!(before, "return" | "throw" | "yield" | "break" | "continue") && word != "}";
                    all[index].line_break = u16::from(ends_statement || matches!(word, "++" | "--"));
                }
                _ => {}
            }
            let is_lifetime = source[..previous.start()].ends_with('\'');
            let is_name = before.ends_with(is_word_character) && !KEYWORDS.contains(&before) && !is_lifetime;
            let ends_operand =
                matches!(before, ")" | "]") || (dialect != Dialect::Python && matches!(before, ">" | "!"));
            let is_operand = (is_name || ends_operand) && all[index].line_break == 0;
            angles = match word {
                "<" if dialect == Dialect::Rust => angles + 1,
                ">" => angles.saturating_sub(1),
                ";" | "{" => 0,
                _ => angles,
            };
            match (word, dialect) {
                _ if class != Class::Punctuation => {}
                ("(", Dialect::Python | Dialect::Rust) => brackets.push((!is_operand, angles)),
                ("[", Dialect::Python) => brackets.push((is_operand, angles)),
                ("(" | "[" | "{", _) => brackets.push((false, angles)),
                (")" | "]" | "}" | ">", _) => {
                    let makes_tuple = word != ">" && brackets.pop().is_some_and(|(makes_tuple, _)| makes_tuple);
                    if let Some(comma) = last.filter(|_| before == ",") {
                        all[comma].is_trailing_comma = !makes_tuple;
                    }
                }
                _ => {}
            }
            // A second element settles that it is a tuple, with or without a last comma.
            if before == "," && lexer::nesting(word, false) >= 0 {
                let depth = brackets.len().saturating_sub(1 + usize::from(lexer::nesting(word, false) > 0));
                if let Some((makes_tuple, _)) = brackets.get_mut(depth).filter(|(_, around)| *around >= angles) {
                    *makes_tuple = false;
                }
            }
            last = Some(index);
        }
        all.retain(|annotated| {
            !annotated.is_trailing_comma && (dialect != Dialect::Python || annotated.token.span.of(source) != "\\")
        });
        Self(all)
    }

    /// The tokens that overlap `span`, each cut to it.
    fn within(&self, span: Span) -> impl Iterator<Item = (&Annotated, Span)> {
        let first = self.0.partition_point(|annotated| annotated.token.span.end() <= span.start());
        let overlapping = self.0[first..]
            .iter()
            .take_while(move |annotated| annotated.token.span.start() < span.end() && !span.is_empty());
        overlapping.map(move |annotated| {
            let token = annotated.token.span;
            (annotated, Span::new(token.start().max(span.start()), token.end().min(span.end())))
        })
    }

    /// The tokens of the classes that are `wanted`, without line breaks.
    pub fn words<'a>(&self, source: &'a str, pieces: &[Span], wanted: impl Fn(Class) -> bool) -> Words<'a> {
        let tokens = pieces.iter().flat_map(|&piece| self.within(piece));
        tokens
            .filter(|(annotated, _)| wanted(annotated.token.class))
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
            words.extend((annotated.token.class != Class::Comment).then(|| with_plain_line_ends(span.of(source))));
        }
        words
    }

    /// Where the last token of code in `span` ends.
    pub fn code_end(&self, span: Span) -> usize {
        let code = self.within(span).filter(|(annotated, _)| annotated.token.class != Class::Comment);
        code.last().map_or(span.start(), |(_, last)| last.end())
    }

    /// How many Python blocks the statement that starts `span` is in.
    pub fn depth_at(&self, span: Span) -> u16 {
        self.within(span).next().map_or(0, |(annotated, _)| annotated.line_break.saturating_sub(1))
    }
}

/// git converts line ends on checkout, so they cannot count as a change.
pub fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { Cow::Borrowed(text) }
}
