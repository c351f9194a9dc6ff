//! What tokens alone suggest, where there is no tree: in a macro's arguments, at a syntax error, or with no grammar.

use super::captured::{Captured, CapturedBinding, CapturedImport};
use crate::model::{CallSite, ImportKind, Outline, Role, ScopeKind, Span, Use, closer, is_word_character};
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

/// Gives a receiver and a call to those uses within `span` that seem to have one.
pub fn describe_uses(uses: &mut [Use], span: Span, tokens: &TokenList<'_>, may_all_be_calls: bool) {
    let first = uses.partition_point(|one| one.name.start() < span.start());
    for one in uses[first..].iter_mut().take_while(|one| span.contains(one.name)) {
        let Some(index) = tokens.within(one.name).next() else { continue };
        one.receiver = one.receiver.or_else(|| receiver(tokens, index));
        let bare = || may_all_be_calls.then(|| CallSite { end: one.name.end(), arguments: Vec::new() });
        one.call = one.call.take().or_else(|| call(tokens, index).or_else(bare).map(Box::new));
    }
}

/// Only its last name, or its last brackets.
fn receiver(tokens: &TokenList<'_>, name: usize) -> Option<Span> {
    let last = name
        .checked_sub(2)
        .filter(|&last| matches!(tokens.before(name), "." | "::" | "->") && !matches!(tokens.text(last), "." | ""))?;
    Some(tokens.span(tokens.partner(last).min(last)..last + 1))
}

fn call(tokens: &TokenList<'_>, name: usize) -> Option<CallSite> {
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
        return is_applied.then(|| CallSite { end: tokens.span(name..name + 1).end(), arguments: Vec::new() });
    }
    let (close, mut start, mut arguments) = (tokens.partner(open), open + 1, Vec::new());
    for end in tokens.outermost(open + 1..close).filter(|&index| tokens.text(index) == ",").chain([close]) {
        arguments.extend((start < end).then(|| tokens.span(start..end)));
        start = end + 1;
    }
    Some(CallSite { end: tokens.span(close..close + 1).end(), arguments })
}

/// The scopes of the outline's functions with what seems to be bound in them, and what seems to be imported.
pub fn capture(
    outline: &Outline,
    tokens: &TokenList<'_>,
    rules: FlatRules,
    binds_by_assigning: bool,
) -> Captured<'static> {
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
            let stated_type = follows_type.then(|| tokens.span(index - 1..index));
            let visible_from = (role == Role::Variable && !binds_by_assigning).then_some(name.start());
            captured.bindings.push(CapturedBinding {
                target: name,
                pattern: None,
                role,
                is_hoisted: false,
                visible_from,
                stated_type,
            });
            // It is only a guess, which must not hide a use.
            captured.uses.push(name);
        }
    }
    capture_imports(&mut captured, tokens);
    captured
}

fn capture_imports(captured: &mut Captured<'_>, tokens: &TokenList<'_>) {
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
        captured.import_statements.push(tokens.span(start..end));
        for index in (keyword + 1..end)
            .filter(|&index| tokens.text(index).contains(is_word_character) && tokens.before(index) != "as")
        {
            let alias = (tokens.text(index + 1) == "as").then(|| tokens.span(index + 2..index + 3));
            captured.imports.push(CapturedImport {
                kind: ImportKind::Name,
                item: tokens.span(index..index + 1),
                alias,
            });
        }
    }
}
