//! Whether an edit leaves a file that parses, and that has kept all that the edit was not about.

use std::collections::HashMap;
use std::sync::Arc;

use super::{FileEdit, Layout, TextEdit};
use crate::lang::LanguageDef;
use crate::model::{
    Declaration, Error, ErrorCode, Excerpt, Obstacle, Outline, Result, Span, Text, Token, TokenKind, nesting,
};

/// A text with all its declarations and tokens.
pub struct Reading {
    pub outline: Arc<Outline>,
    pub tokens: Vec<Token>,
}

/// Reads any text as the content of the file that is being edited.
pub type Reader<'a> = &'a dyn Fn(&Arc<Text>) -> Result<Reading>;

pub struct Checked {
    pub edit: FileEdit,
    /// That of the text after it.
    pub outline: Arc<Outline>,
    /// Where the text had a syntax error already, which a new one could hide behind.
    pub is_among_errors: bool,
}

/// In order. Without a grammar, only brackets are known to be wrong.
pub fn syntax_errors(language: &LanguageDef, text: &Text, Reading { outline, tokens }: &Reading) -> Vec<Span> {
    if outline.origin != Outline::SYNTAX {
        return Vec::from_iter(unbalanced_bracket(text.as_str(), tokens));
    }
    if !outline.problems.is_empty() && outline.obstacle != Obstacle::Syntax {
        return Vec::new();
    }
    let is_consequence = |fault: &Span| {
        let line_before = text.line_of(text.as_str()[..fault.start()].trim_end().len());
        outline.has_problem_in(Span::new(text.line_start(line_before), fault.end()))
    };
    let mut errors = (language.edits.faults)(text.as_str(), tokens);
    errors.retain(|fault| !is_consequence(fault));
    errors.extend(&outline.problems);
    errors.sort_unstable();
    errors.dedup();
    errors
}

fn unbalanced_bracket(source: &str, tokens: &[Token]) -> Option<Span> {
    let mut open = Vec::new();
    for &Token { span, .. } in tokens.iter().filter(|token| token.kind == TokenKind::Punctuation) {
        match nesting(span.of(source), false) {
            1 => open.push(span),
            -1 if open.pop().is_none() => return Some(span),
            _ => {}
        }
    }
    open.pop()
}

impl Layout<'_> {
    /// The first of these ways to make an edit that is sound and `is_best`, or else that is sound. If none is, what is
    /// wrong with the first.
    pub(super) fn best_of(
        &self,
        ways: impl IntoIterator<Item = Vec<TextEdit>>,
        read: Reader<'_>,
        is_best: fn(&Checked) -> bool,
    ) -> Result<Checked> {
        let mut first: Option<Result<Checked>> = None;
        for edits in ways {
            match self.checked(FileEdit::new(self.text, edits), read) {
                Ok(checked) if is_best(&checked) => return Ok(checked),
                Err(error) if error.code != ErrorCode::InvalidCode => return Err(error),
                outcome => {
                    first = Some(match first {
                        Some(earlier) if earlier.is_ok() || outcome.is_err() => earlier,
                        _ => outcome,
                    })
                }
            }
        }
        first.expect("there is at least one way")
    }

    pub(super) fn first_sound(
        &self,
        ways: impl IntoIterator<Item = Vec<TextEdit>>,
        read: Reader<'_>,
    ) -> Result<Checked> {
        self.best_of(ways, read, |_| true)
    }

    fn checked(&self, edit: FileEdit, read: Reader<'_>) -> Result<Checked> {
        let reading = read(&edit.after)?;
        let errors = syntax_errors(self.language, &edit.after, &reading);
        let earlier = match errors.is_empty() {
            true => Vec::new(),
            false => syntax_errors(self.language, self.text, &read(self.text)?),
        };
        let refused = |why: &str, spans: Vec<Span>| {
            let places = spans.into_iter().map(|span| Excerpt::new(self.path, &edit.after, span)).collect();
            Err(Error::new(ErrorCode::InvalidCode, why).at(places))
        };
        let added = added_errors(&edit, &earlier, &errors);
        if !added.is_empty() {
            return refused("the edited file would have a syntax error", added);
        }
        let is_among_errors = errors.iter().any(|&error| edit.placed.iter().any(|placed| placed.touches(error)));
        // Around an error, a parser's guess at the declarations can change with any edit.
        match self.displaced(&edit, &reading.outline).filter(|_| earlier.is_empty() && self.outline.problems.is_empty())
        {
            Some(name) => refused("the edit would swallow or move a declaration that it is not about", vec![name]),
            None => Ok(Checked { edit, outline: reading.outline, is_among_errors }),
        }
    }

    /// Where the name of the first declaration now stands that lies outside the edit, and is gone or has another owner.
    fn displaced(&self, edit: &FileEdit, after: &Outline) -> Option<Span> {
        let owners: HashMap<usize, Option<usize>> = after
            .iter()
            .map(|one| (one.name_span.start(), one.parent().map(|owner| owner.name_span.start())))
            .collect();
        let is_apart = |span: Span| !edit.edits.iter().any(|one| one.span.overlaps(span));
        let mut kept =
            self.outline.iter().filter(|one| !one.is_anonymous() && !one.is_local() && is_apart(one.name_span));
        let moved = |one: Declaration<'_>| edit.moved(one.name_span);
        let has_its_owner = |one: &Declaration<'_>| {
            let owner = one.parent().filter(|owner| is_apart(owner.name_span)).map(|owner| moved(owner).start());
            owners
                .get(&moved(*one).start())
                .is_some_and(|now| *now == owner || (owner.is_none() && one.parent().is_some()))
        };
        kept.find(|one| !has_its_owner(one)).map(moved)
    }
}

/// An error is an earlier one if it has only moved, or if new code has brought its line along.
fn added_errors(edit: &FileEdit, earlier: &[Span], errors: &[Span]) -> Vec<Span> {
    let line_at = |text: &'_ Text, span: Span| text.slice(text.line_span(text.line_of(span.start()))).trim().to_owned();
    let was_there = |error: Span| {
        let is_it = |&old: &Span| {
            let is_untouched = !edit.edits.iter().any(|one| one.span.contains(old));
            (is_untouched && edit.moved(old).touches(error))
                || (line_at(&edit.before, old) == line_at(&edit.after, error)
                    && !(is_untouched && edit.has_written(error)))
        };
        earlier.iter().any(is_it)
    };
    errors.iter().copied().filter(|&error| !was_there(error)).collect()
}
