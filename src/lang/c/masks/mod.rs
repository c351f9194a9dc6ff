//! Hides from the grammar what only a preprocessor could make sense of. No macro is expanded: each is known by where it
//! stands, since its definition may be in a file that the project does not have.

mod calls;
mod declarations;
mod grammar_gaps;
mod words;

use std::ops::Range;

use super::directives::Preprocessed;
use crate::model::{Span, TokenKind};
use crate::syntax::{TokenList, fill};

pub use words::is_keyword;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Masked {
    /// It is part of the declaration or the expression that it stands in.
    Attribute,
    /// It stands for declarations or statements.
    Invocation,
    /// This takes its place.
    Replaced(&'static str),
}

pub struct Masks {
    pub preprocessed: Preprocessed,
    /// In order.
    pub masked: Vec<(Span, Masked)>,
    /// The insides of functions and of initializers, in which no declaration is listed.
    pub bodies: Vec<Span>,
}

impl Masks {
    pub fn find(source: &str) -> Self {
        let mut preprocessed = Preprocessed::read(source);
        let code = std::mem::take(&mut preprocessed.code);
        let kinds: Vec<TokenKind> = code.iter().map(|token| token.kind).collect();
        let frames = vec![Frame::new(Context::Namespace, 0, "")];
        let mut scan = Scan {
            tokens: TokenList::new(source, code),
            kinds,
            frames,
            masked: Vec::new(),
            bodies: Vec::new(),
            last: ";",
        };
        let mut at = 0;
        while at < scan.kinds.len() {
            at = scan.step(at).max(at + 1);
        }
        scan.masked.sort_by_key(|(span, _)| *span);
        Self { preprocessed, masked: scan.masked, bodies: scan.bodies }
    }

    pub fn apply(&self, bytes: &mut [u8]) {
        let Preprocessed { directives, hidden, .. } = &self.preprocessed;
        directives
            .iter()
            .map(|one| one.span)
            .chain(hidden.iter().map(|one| one.span))
            .for_each(|span| fill(bytes, span, b' '));
        for &(span, masked) in &self.masked {
            fill(bytes, span, b' ');
            if let Masked::Replaced(text) = masked {
                bytes[span.start()..span.start() + text.len()].copy_from_slice(text.as_bytes());
            }
        }
    }
}

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Namespace,
    Class,
    Enum,
    List,
    Code,
}

struct Frame<'a> {
    context: Context,
    /// The name of its class.
    name: &'a str,
    /// The first token of the statement that is being read, and what is known of that so far.
    start: usize,
    parentheses: usize,
    is_initialized: bool,
    has_parameters: bool,
    /// Its `struct`, `enum` or `namespace`, and the name after that.
    keyword: Option<(Context, &'a str)>,
    /// Whether the body of a type has just ended.
    follows_type: bool,
}

impl<'a> Frame<'a> {
    fn new(context: Context, start: usize, name: &'a str) -> Self {
        Self {
            context,
            name,
            start,
            parentheses: 0,
            is_initialized: false,
            has_parameters: false,
            keyword: None,
            follows_type: false,
        }
    }

    fn is_for_declarations(&self) -> bool {
        matches!(self.context, Context::Namespace | Context::Class) && !self.is_initialized
    }
}

struct Scan<'a> {
    tokens: TokenList<'a>,
    kinds: Vec<TokenKind>,
    frames: Vec<Frame<'a>>,
    masked: Vec<(Span, Masked)>,
    bodies: Vec<Span>,
    /// The last token that is not masked.
    last: &'a str,
}

impl<'a> Scan<'a> {
    fn frame(&self) -> &Frame<'a> {
        &self.frames[self.frames.len() - 1]
    }

    fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the file's own frame is never closed")
    }

    fn text(&self, index: usize) -> &'a str {
        self.tokens.text(index)
    }

    fn is_word(&self, index: usize) -> bool {
        self.kinds.get(index) == Some(&TokenKind::Word)
            && !self.text(index).starts_with(|first: char| first.is_ascii_digit())
    }

    fn is_name(&self, index: usize) -> bool {
        self.is_word(index) && !is_keyword(self.text(index))
    }

    /// Whether white space stands before it.
    fn is_apart(&self, index: usize) -> bool {
        self.tokens.span(index - 1..index).end() < self.tokens.span(index..index + 1).start()
    }

    /// The token after the word at `index` and its arguments, if it has any.
    fn past_arguments(&self, index: usize) -> usize {
        if self.text(index + 1) == "(" { self.tokens.partner(index + 1).max(index + 1) + 1 } else { index + 1 }
    }

    /// Returns the token after them.
    fn mask(&mut self, tokens: Range<usize>, masked: Masked) -> usize {
        self.masked.push((self.tokens.span(tokens.clone()), masked));
        if self.frame().start == tokens.start && !matches!(masked, Masked::Replaced(_)) {
            self.frame_mut().start = tokens.end;
        }
        tokens.end
    }

    fn start_statement(&mut self, start: usize) {
        let Frame { context, name, .. } = *self.frame();
        *self.frame_mut() = Frame::new(context, start, name);
    }

    /// Returns the next token to look at.
    fn step(&mut self, at: usize) -> usize {
        if let Some(next) = self.grammar_gap(at) {
            return next;
        }
        if self.is_word(at) {
            return self.macro_beside_string(at).or_else(|| self.statement_macro(at)).unwrap_or_else(|| self.words(at));
        }
        let (text, is_outermost) = (self.text(at), self.frame().parentheses == 0);
        match text {
            "{" => self.open(at),
            "}" if self.frames.len() > 1 => self.close(at),
            "(" | "[" => {
                let frame = self.frame_mut();
                frame.has_parameters |= text == "(" && frame.parentheses == 0;
                frame.parentheses += 1;
            }
            ")" | "]" => self.frame_mut().parentheses = self.frame().parentheses.saturating_sub(1),
            ";" if is_outermost => self.start_statement(at + 1),
            "," if is_outermost && matches!(self.frame().context, Context::Enum | Context::List) => {
                self.start_statement(at + 1)
            }
            ":" if self.frame().start + 1 >= at || self.text(self.frame().start) == "case" => {
                self.start_statement(at + 1)
            }
            "=" if is_outermost => self.frame_mut().is_initialized = true,
            _ => {}
        }
        self.last = text;
        at + 1
    }

    fn open(&mut self, at: usize) {
        let outer = self.frame();
        let is_lambda = matches!(self.last, ")" | "]" | "mutable" | "noexcept")
            && self.tokens.has(at..self.tokens.partner(at), ";");
        let is_value =
            outer.is_initialized || outer.parentheses > 0 || outer.context == Context::List || self.last == "return";
        let follows_name =
            self.is_name(at.wrapping_sub(1)) && self.last == self.tokens.before(at) && !outer.has_parameters;
        let (context, name) = match outer.keyword {
            Some(named) if !is_value && !outer.has_parameters => named,
            _ if is_lambda
                || (self.last == "("
                    && outer.context == Context::Code
                    && self.tokens.has(at..self.tokens.partner(at), ";")) =>
            {
                (Context::Code, "")
            }
            _ if is_value || follows_name => (Context::List, ""),
            _ => (Context::Code, ""),
        };
        let is_outermost = self.frames.iter().all(|frame| matches!(frame.context, Context::Namespace | Context::Class));
        if is_outermost && matches!(context, Context::Code | Context::List) && self.tokens.partner(at) > at + 1 {
            self.bodies.push(self.tokens.span(at + 1..self.tokens.partner(at)));
        }
        self.frames.push(Frame::new(context, at + 1, name));
    }

    fn close(&mut self, at: usize) {
        let closed = self.frames.pop().map(|frame| frame.context);
        let outer = self.frame_mut();
        match closed {
            Some(Context::Class | Context::Enum) => (outer.follows_type, outer.keyword) = (true, None),
            Some(Context::Code | Context::Namespace) if outer.parentheses == 0 && !outer.is_initialized => {
                self.start_statement(at + 1)
            }
            _ => {}
        }
    }
}
