//! How a file sets its members apart, and how far it indents them.

use std::collections::BTreeMap;

use super::Layout;
use crate::model::{Declaration, Span};

/// Blank lines beside a stretch of whole lines.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub lines: usize,
    /// The line beyond them. `None` at the edge of the file.
    pub beyond: Option<Span>,
}

/// Whether it is set apart as functions are, and not listed as fields are.
pub(super) fn is_block(declaration: Declaration<'_>) -> bool {
    declaration.kind.is_callable() || declaration.kind.is_container()
}

impl<'a> Layout<'a> {
    fn gap(&self, lines: impl Iterator<Item = usize>) -> Gap {
        let mut gap = Gap { lines: 0, beyond: None };
        for line in lines.map(|line| self.text.line_span(line)) {
            if !self.text.slice(line).trim().is_empty() {
                return Gap { beyond: Some(line), ..gap };
            }
            gap.lines += 1;
        }
        gap
    }

    pub(super) fn gap_above(&self, offset: usize) -> Gap {
        self.gap((0..self.text.line_of(offset)).rev())
    }

    pub(super) fn gap_below(&self, offset: usize) -> Gap {
        self.gap(self.text.line_of(offset) + 1..self.text.line_count())
    }

    /// Whether no code stands between the opening of `owner`, or of the file, and the gap.
    pub(super) fn is_first(&self, owner: Option<Declaration<'_>>, above: Gap) -> bool {
        let opens = |line: Span| {
            let body = owner.and_then(|owner| owner.body.filter(|_| self.language.spelling.has_indented_blocks));
            let is_opener = || {
                let tokens = self.lexed(line);
                let last = tokens.iter().rfind(|token| token.kind != crate::model::TokenKind::Comment);
                last.is_some_and(|last| matches!(self.text.slice(last.span), "{" | "(" | "["))
            };
            body.is_some_and(|body| line.end() <= body.start() && !self.text.slice(line).trim_start().starts_with('#'))
                || is_opener()
                || owner.is_some_and(|owner| line.contains(owner.name_span) && !self.text.slice(line).ends_with(';'))
        };
        above.beyond.is_none_or(opens)
    }

    /// The same for the end.
    pub(super) fn is_last(&self, owner: Option<Declaration<'_>>, below: Gap) -> bool {
        let closes = |line: Span| {
            let spelled = self.text.slice(line).trim();
            spelled.starts_with(['}', ')', ']'])
                || spelled == "end"
                || owner.is_some_and(|owner| owner.span.end() <= line.start())
                || (self.language.edits.code_end)(self.source())
                    .is_some_and(|end| line.touches(Span::at(self.above_comments(end))))
        };
        below.beyond.is_none_or(closes)
    }

    /// The usual number of blank lines between blocks, or between other members: in `owner`, or else in its like.
    pub(super) fn spacing_in(&self, owner: Option<Declaration<'a>>, between_blocks: bool) -> usize {
        let counted = |owners: &mut dyn Iterator<Item = Option<Declaration<'a>>>| {
            let mut counts = BTreeMap::<usize, usize>::new();
            for members in owners.map(|owner| match owner {
                Some(owner) => Vec::from_iter(owner.children()),
                None => Vec::from_iter(self.members_of(None)),
            }) {
                let is_apart =
                    |pair: &&[Declaration<'_>]| self.line_at(pair[0].span.end()).end() < pair[1].span.start();
                let is_alike = |pair: &&[Declaration<'_>]| pair.iter().all(|one| is_block(*one) == between_blocks);
                for pair in members.windows(2).filter(is_apart).filter(is_alike) {
                    *counts.entry(self.gap_below(pair[0].span.end()).lines).or_default() += 1;
                }
            }
            counts.into_iter().max_by_key(|(_, count)| *count).map(|(lines, _)| lines)
        };
        let mut containers = self.outline.iter().filter(|one| one.kind.is_container() && owner.is_some()).map(Some);
        let is_wide = owner.is_none() && self.language.spelling.has_indented_blocks;
        let by_custom = if between_blocks { 1 + usize::from(is_wide) } else { 0 };
        counted(&mut [owner].into_iter()).or_else(|| counted(&mut containers)).unwrap_or(by_custom)
    }

    /// What the file adds for each level.
    pub(super) fn indentation_step(&self) -> &'a str {
        let lines = self.text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('*'));
        let mut indentations = lines.map(super::layout::indentation_of).filter(|own| !own.is_empty());
        indentations.next().unwrap_or("    ")
    }
}
