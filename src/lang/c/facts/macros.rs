//! The macros that a file defines, and the names in all that the grammar was not shown.

use crate::lang::c::defines::Define;
use crate::lang::c::directives::LEXICON;
use crate::lang::c::masks::{Masks, is_keyword};
use crate::model::{Role, ScopeId, Space, Span, TermId, Token, TokenKind, UseForm};
use crate::syntax::Lowering;

use super::names::{MEMBERS, TYPES};

pub fn finish(l: &mut Lowering<'_>) {
    let Masks { preprocessed, masked, .. } = Masks::find(l.source);
    let mut scopes: Vec<ScopeId> = (0..l.facts.scopes.len()).map(ScopeId::from).collect();
    scopes.sort_by_key(|&scope| l.facts[scope].span.start());
    let read = |l: &mut Lowering<'_>, tokens: &[Token], parameters: &[Token], form: UseForm, is_for_macros: bool| {
        let Some(at) = tokens.first().map(|first| first.span.start()) else { return };
        let last_started = scopes[scopes.partition_point(|&scope| l.facts[scope].span.start() <= at) - 1];
        let around =
            l.facts.scopes_around(last_started).find(|&scope| l.facts[scope].span.holds(at)).unwrap_or_default();
        l.within(around, |l| names_in(l, tokens, parameters, form, is_for_macros));
    };
    for directive in &preprocessed.directives {
        match (Define::read(directive, l.source), directive.word(1, l.source)) {
            (Some(define), _) => {
                let id = l.bind_in(ScopeId::FILE, define.name, Role::Function, TermId::UNKNOWN);
                l.facts[id].space = Space::MACRO;
                read(l, define.body, define.parameters, UseForm::Bare, false);
            }
            (None, name) if name.contains("if") || name == "undef" => {
                read(l, &directive.tokens[2..], &[], UseForm::Bare, true)
            }
            _ => {}
        }
    }
    let is_in_directive = |token: &Token| {
        let later = preprocessed.directives.partition_point(|directive| directive.span.end() <= token.span.start());
        preprocessed.directives.get(later).is_some_and(|directive| directive.span.holds(token.span.start()))
    };
    let hidden = preprocessed.hidden.iter().map(|hidden| (hidden.span, UseForm::Unparsed));
    let mut unread: Vec<(Span, UseForm)> =
        masked.iter().map(|(span, _)| (*span, UseForm::Bare)).chain(hidden).collect();
    unread.sort_by_key(|(span, _)| (span.start(), std::cmp::Reverse(span.end())));
    unread.dedup_by(|inner, outer| outer.0.contains(inner.0));
    for (span, form) in unread {
        let mut tokens = LEXICON.tokens(l.source, span);
        tokens.retain(|token| token.kind != TokenKind::Comment && !is_in_directive(token));
        read(l, &tokens, &[], form, false);
    }
    l.facts.sort();
}

/// What stands there is not parsed, so a name is known only by the tokens beside it.
fn names_in(l: &mut Lowering<'_>, tokens: &[Token], parameters: &[Token], form: UseForm, is_for_macros: bool) {
    let source = l.source;
    let text = move |index: usize| tokens.get(index).map_or("", |token| token.span.of(source));
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word) {
        let (word, before, after) = (text(index), text(index.wrapping_sub(1)), text(index + 1));
        let is_pasted = before == "#" || (after, text(index + 2)) == ("#", "#");
        let is_own = parameters.iter().any(|parameter| parameter.span.of(source) == word);
        if is_keyword(word) || is_pasted || is_own || word.starts_with(|first: char| first.is_ascii_digit()) {
            continue;
        }
        let (form, space) = match before {
            _ if is_for_macros => (form, Space::MACRO),
            "." | "->" if text(index.wrapping_sub(2)) != "." => (UseForm::Member(TermId::UNKNOWN), MEMBERS),
            "::" => (UseForm::Unparsed, Space::all()),
            "struct" | "union" | "enum" => (form, Space::MARKED),
            // A macro may take its argument for a field's name, and its own body may stand in a class.
            _ => (form, TYPES | Space::VALUE | MEMBERS),
        };
        let used = l.use_at(token.span, form, space);
        if source[token.span.end()..].trim_start().starts_with('(') {
            l.call_with_any(used, token.span.end());
        }
    }
}
