//! One version of a file, and which of its text each declaration owns.

use std::cell::OnceCell;
use std::sync::Arc;

use super::tokens::FileTokens;
use super::{Hunks, LineRange};
use crate::lang::LanguageDef;
use crate::lang::review::Signature;
use crate::model::{Declaration, Outline, Span, Text, Token, TokenKind, Traits, tokens_within};
use crate::syntax::one_line;
use crate::workspace::RelativePath;

pub struct Side {
    pub path: RelativePath,
    pub text: Arc<Text>,
    pub outline: Arc<Outline>,
    pub definition: LanguageDef,
    /// What all its keys start with.
    key_prefix: String,
    all_tokens: Vec<Token>,
    tokens: OnceCell<FileTokens>,
    /// For each declaration, the text that it takes away from its owner.
    claims: Vec<Option<Span>>,
    /// For each anonymous declaration, its place among those of its parent.
    ordinals: Vec<usize>,
}

impl Side {
    pub fn new(
        path: RelativePath,
        text: Arc<Text>,
        outline: Arc<Outline>,
        all_tokens: Vec<Token>,
        definition: LanguageDef,
        key_prefix: String,
    ) -> Self {
        let claims = outline.iter().map(|declaration| claim(declaration, &text, &all_tokens)).collect();
        let mut counts = vec![0; outline.len() + 1];
        let mut ordinal = |declaration: Declaration<'_>| {
            let count = &mut counts[declaration.parent().map_or(outline.len(), |parent| parent.index)];
            *count += usize::from(declaration.is_anonymous());
            *count
        };
        let ordinals = outline.iter().map(&mut ordinal).collect();
        Self { path, text, outline, definition, key_prefix, all_tokens, tokens: OnceCell::new(), claims, ordinals }
    }

    pub(super) fn key(&self, declaration: Declaration<'_>) -> String {
        self.key_prefix.clone() + &declaration.descriptors()
    }

    pub(super) fn tokens(&self) -> &FileTokens {
        self.tokens.get_or_init(|| FileTokens::new(self.text.as_str(), &self.all_tokens, &self.definition))
    }

    /// With its decorators, attributes and `export`.
    pub(super) fn one_line(&self, span: Span) -> String {
        one_line(self.text.as_str(), span, |span| tokens_within(&self.all_tokens, span).to_vec(), |_| 0)
    }

    pub(super) fn version(&self, index: usize) -> Version<'_> {
        Version { side: self, index }
    }

    pub(super) fn versions(&self) -> impl Iterator<Item = Version<'_>> {
        (0..self.outline.len()).map(|index| self.version(index))
    }

    /// The text that no declaration claims.
    pub(super) fn unowned(&self) -> Vec<Span> {
        subtract(Span::new(0, self.text.len()), self.claims.iter().flatten().copied().collect())
    }
}

/// A named declaration has its statement, its comments and its separator. A function that is a value in an
/// expression has only the lines that hold no other code, and may have none.
fn claim(declaration: Declaration<'_>, text: &Text, tokens: &[Token]) -> Option<Span> {
    let (source, span) = (text.as_str(), declaration.statement);
    let after_separator = source[span.end()..].trim_start_matches([' ', '\t']).strip_prefix([',', ';']);
    let end = after_separator.map_or(span.end(), |rest| source.len() - rest.len());
    let end = trailing_comment(source, span.end(), tokens).map_or(end, Span::end);
    let borrows_name = declaration.traits.contains(Traits::BORROWS_NAME | Traits::LOCAL);
    if !declaration.is_anonymous() && !borrows_name {
        return Some(Span::new(declaration.doc.unwrap_or(span).start(), end));
    }
    let is_line_break = |character: Option<char>| character.is_none_or(|character| matches!(character, '\r' | '\n'));
    let opens_line =
        !borrows_name && is_line_break(source[..span.start()].trim_end_matches([' ', '\t']).chars().next_back());
    let closes_line = is_line_break(source[end..].trim_start_matches([' ', '\t']).chars().next());
    let start = if opens_line { span.start() } else { text.line_start(text.line_of(span.start()) + 1) };
    let end = if closes_line { end } else { text.line_start(text.line_of(span.end())) };
    (start < end).then(|| Span::new(start, end))
}

/// The comment that closes the line on which a declaration ends at `end`.
fn trailing_comment(source: &str, end: usize, tokens: &[Token]) -> Option<Span> {
    let start = source.len() - source[end..].trim_start_matches([' ', '\t', ',', ';']).len();
    let comment =
        tokens_within(tokens, Span::new(start, start + 1)).first().filter(|token| token.kind == TokenKind::Comment)?;
    let after = source[comment.span.end()..].trim_start_matches([' ', '\t']);
    (after.is_empty() || after.starts_with(['\r', '\n'])).then_some(comment.span)
}

fn subtract(whole: Span, mut holes: Vec<Span>) -> Vec<Span> {
    holes.sort();
    let (mut pieces, mut at) = (Vec::new(), whole.start());
    for hole in holes.into_iter().filter(|hole| hole.overlaps(whole)) {
        pieces.extend((at < hole.start()).then(|| Span::new(at, hole.start())));
        at = at.max(hole.end());
    }
    pieces.extend((at < whole.end()).then(|| Span::new(at, whole.end())));
    pieces
}

/// One declaration on one side.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub side: &'a Side,
    pub index: usize,
}

impl<'a> Version<'a> {
    pub fn declaration(self) -> Declaration<'a> {
        self.side.outline.get(self.index)
    }

    pub fn signature(self) -> Signature<'a> {
        self.side.definition.signature(self.declaration(), &self.side.text)
    }

    pub fn slice(self, span: Span) -> &'a str {
        self.side.text.slice(span)
    }

    /// False for an anonymous function that has no line to itself: its owner answers for it.
    pub fn is_listable(self) -> bool {
        self.side.claims[self.index].is_some()
    }

    pub fn owner(self) -> Option<Self> {
        self.declaration().ancestors().map(|outer| self.side.version(outer.index)).find(|outer| outer.is_listable())
    }

    /// Its text with its comments, without what the declarations inside it claim.
    pub fn own_pieces(self) -> Vec<Span> {
        let (declaration, Some(claim)) = (self.declaration(), self.side.claims[self.index]) else { return Vec::new() };
        let (span, statement) = (declaration.span, declaration.statement);
        // What is promoted stays a parameter.
        let members = declaration
            .descendants()
            .filter(|inner| !inner.traits.contains(Traits::PROMOTED) || !declaration.header.contains(inner.span));
        let inner: Vec<Span> = members.filter_map(|inner| self.side.claims[inner.index]).collect();
        let trailing = trailing_comment(self.side.text.as_str(), statement.end(), &self.side.all_tokens)
            .filter(|comment| claim.contains(*comment));
        let wholes = if declaration.traits.contains(Traits::DECLARATOR) {
            [Some(Span::new(claim.start(), statement.start())), Some(span), trailing]
        } else {
            [None, Some(Span::new(claim.start(), claim.end().min(span.end()))), trailing]
        };
        wholes.into_iter().flatten().flat_map(|whole| subtract(whole, inner.clone())).collect()
    }

    /// The lines that hold its own code, in order and apart.
    pub fn own_lines(self) -> Vec<LineRange> {
        let text = &self.side.text;
        let lines = |piece: Span| {
            let (whole, code) = (text.slice(piece), text.slice(piece).trim());
            let start = piece.start() + whole.len() - whole.trim_start().len();
            let [start_line, end_line] = [start, start + code.len()].map(|offset| text.line_of(offset) + 1);
            (!code.is_empty()).then_some(LineRange { start_line, end_line })
        };
        Hunks::new(Vec::new(), self.own_pieces().into_iter().filter_map(lines).collect()).after
    }

    pub fn has_code_in(self, ranges: &[LineRange]) -> bool {
        let text = &self.side.text;
        self.own_pieces().into_iter().any(|piece| {
            let lines =
                LineRange { start_line: text.line_of(piece.start()) + 1, end_line: text.line_of(piece.end()) + 1 };
            lines.overlapping(ranges).iter().map(|range| range.span_in(text)).any(|changed| {
                let shared = Span::new(piece.start().max(changed.start()), piece.end().min(changed.end()));
                // A blank line in a function is its own; between members it is nobody's.
                !shared.is_empty() && (!self.declaration().kind.is_container() || !text.slice(shared).trim().is_empty())
            })
        })
    }

    /// Identifies an anonymous declaration for as long as none is added in front of it.
    pub fn place_in_owner(self) -> String {
        let declaration = self.declaration();
        let anonymous =
            std::iter::once(declaration).chain(declaration.ancestors()).take_while(|outer| outer.is_anonymous());
        let steps: Vec<String> = anonymous.map(|step| format!("@{}", self.side.ordinals[step.index])).collect();
        let owner = declaration.ancestors().find(|outer| !outer.is_anonymous()).map(Declaration::descriptors);
        format!("{}:{}{}", self.side.path, owner.unwrap_or_default(), steps.into_iter().rev().collect::<String>())
    }
}
