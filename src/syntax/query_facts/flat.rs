//! What tokens alone suggest, where there is no tree: at a syntax error, or with no grammar.

use super::captured::{Captured, CapturedBinding, CapturedCall};
use super::scopes::{bind, scope_at};
use crate::model::{FileFacts, Outline, Role, ScopeKind, Span, closer, is_word_character};
use crate::syntax::TokenList;

/// Type arguments are followed for this many tokens.
const LOOKAHEAD: usize = 64;

#[derive(Clone, Copy)]
pub struct FlatRules {
    /// Then any use may be a call.
    pub calls_without_parentheses: bool,
    /// As in `int a`.
    pub types_come_first: bool,
}

/// Without a grammar these look like the names of functions.
pub fn may_be_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 22] = [
        "if", "elif", "while", "for", "foreach", "switch", "match", "return", "catch", "func", "function", "fn", "in",
        "and", "or", "not", "await", "async", "typeof", "sizeof", "let", "yield",
    ];
    KEYWORDS.contains(&word)
}

/// Finds the receivers and calls that the names within `span` seem to have.
pub fn describe_uses(captured: &mut Captured, span: Span, tokens: &TokenList<'_>, may_all_be_calls: bool) {
    for index in tokens.within(span).filter(|&index| tokens.text(index).ends_with(is_word_character)) {
        let callee_end = tokens.span(index..index + 1).end();
        let call = call(tokens, index).or(may_all_be_calls.then_some((0, callee_end)));
        captured.receivers.extend(receiver(tokens, index).map(|receiver| (receiver, None)));
        captured.calls.extend(call.map(|(arguments, end)| CapturedCall {
            callee_end,
            arguments: vec![Span::default(); arguments],
            whole: Span::at(end),
        }));
    }
}

/// Only its last name, or its last brackets.
fn receiver(tokens: &TokenList<'_>, name: usize) -> Option<Span> {
    let last = name
        .checked_sub(2)
        .filter(|&last| matches!(tokens.before(name), "." | "::" | "->") && !matches!(tokens.text(last), "." | ""))?;
    Some(tokens.span(tokens.partner(last).min(last)..last + 1))
}

/// How many arguments it has, and where it ends.
fn call(tokens: &TokenList<'_>, name: usize) -> Option<(usize, usize)> {
    let mut open = name + 1 + usize::from((tokens.text(name + 1), tokens.text(name + 2)) == ("::", "<"));
    if tokens.text(open) == "<" {
        let type_arguments = (open..open + LOOKAHEAD)
            .map(|index| tokens.text(index))
            .take_while(|word| !matches!(*word, ";" | "&&" | "||"));
        open += closer(
            type_arguments
                .flat_map(|word| [if word == ">>" { ">" } else { word }, if word == ">>" { ">" } else { "" }]),
            true,
        )
        .map_or(0, |close| close / 2 + 1);
    }
    let is_macro = tokens.text(open) == "!" && matches!(tokens.text(open + 1), "(" | "[" | "{");
    open += usize::from(is_macro);
    if !is_macro && tokens.text(open) != "(" {
        let is_applied = matches!(tokens.before(name), "new" | "@") && !matches!(tokens.text(name + 1), "." | "::");
        return is_applied.then(|| (0, tokens.span(name..name + 1).end()));
    }
    let close = tokens.partner(open);
    let commas = tokens.outermost(open + 1..close).filter(|&index| tokens.text(index) == "," && index + 1 < close);
    Some((commas.count() + usize::from(open + 1 < close), tokens.span(close..close + 1).end()))
}

/// A function that is named in a block is that block's, unless its name says whose it is.
pub fn bind_local_functions(facts: &mut FileFacts, captured: &Captured, source: &str) {
    let outline = facts.outline.clone();
    for one in outline.iter().filter(|one| one.is_local() && one.short_name() == one.name() && one.kind.is_callable()) {
        let is_own_name = one.name_span.of(source) == one.name() && outline.named_at(one.name_span.start()).is_some();
        if is_own_name && facts.bindings_at(one.name_span).is_empty() && !captured.labels.contains_key(&one.name_span) {
            let id = bind(
                facts,
                captured,
                one.name_span,
                Role::Function,
                scope_at(facts, one.span.start().saturating_sub(1)),
                source,
            );
            facts[id].visible_from = one.span.start() as u32;
        }
    }
}

/// The scopes of the outline's functions with what seems to be bound in them, and the imports that seem to be renamed.
pub fn capture(outline: &Outline, tokens: &TokenList<'_>, rules: FlatRules, binds_by_assigning: bool) -> Captured {
    let mut captured = Captured::default();
    captured
        .scopes
        .extend(outline.iter().filter(|one| one.kind.is_callable()).map(|one| (one.span, ScopeKind::Function)));
    for name in tokens.words() {
        let index = tokens.within(name).start;
        let function =
            outline.around(name.start()).find(|one| one.kind.is_callable() && one.name_span.end() <= name.start());
        let Some(function) = function else { continue };
        let (before, after, then) = (tokens.before(index), tokens.text(index + 1), tokens.text(index + 2));
        let follows_type = rules.types_come_first && before.ends_with(is_word_character);
        let (role, is_bound) = match (function.header.contains(name), rules.types_come_first) {
            (true, true) => (Role::Parameter, matches!(after, "," | ")" | "=")),
            (true, false) => (Role::Parameter, matches!(before, "(" | "," | "mut" | "*" | "|")),
            (false, _) => {
                let is_assigned =
                    after == "=" && then != "=" && (follows_type || (binds_by_assigning && tokens.starts_line(index)));
                (
                    Role::Variable,
                    is_assigned
                        || matches!(before, "let" | "const" | "var" | "local" | "mut" | "for")
                        || (after, then) == (":", "="),
                )
            }
        };
        if is_bound {
            let visible_from = if role == Role::Variable && !binds_by_assigning { name.start() } else { 0 };
            captured.bindings.push(CapturedBinding { name, role, visible_from, original: None });
            // It is only a guess, which must not hide a use.
            captured.uses.push(name);
        }
    }
    capture_aliases(&mut captured, tokens);
    captured
}

fn capture_aliases(captured: &mut Captured, tokens: &TokenList<'_>) {
    let all = tokens.within(Span::new(0, tokens.source.len()));
    for start in all.clone().filter(|&index| tokens.starts_line(index)) {
        let keyword = start + usize::from(matches!(tokens.text(start), "#" | "pub" | "global"));
        if !matches!(
            (tokens.text(keyword), tokens.text(keyword + 1)),
            ("import" | "from" | "use" | "using" | "include", _) | ("export", "{")
        ) {
            continue;
        }
        let end = tokens
            .outermost(keyword + 1..all.end)
            .find(|&index| tokens.starts_line(index) || tokens.text(index) == ";")
            .unwrap_or(all.end);
        for index in (keyword + 1..end).filter(|&index| tokens.text(index) == "as") {
            let (name, original) = (tokens.span(index + 1..index + 2), Some(tokens.span(index - 1..index)));
            captured.bindings.extend((!name.is_empty()).then_some(CapturedBinding {
                name,
                role: Role::Import,
                visible_from: 0,
                original,
            }));
        }
    }
}
