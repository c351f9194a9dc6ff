//! What a call looks like, and what a function calls.

use std::collections::HashSet;

use super::super::call::Need;
use super::super::{Backend, Call, Symbol};
use super::Reference;
use super::dialect::{Dialect, code, tokens_of};
use crate::broker::Part;
use crate::lang::Language;
use crate::model::{Kind, Result, Span, Text, Token, TokenKind, closer, is_word_character, word_at};
use crate::servers::Lookup;

/// Type arguments and argument lists are followed this far.
const LOOKAHEAD_BYTES: usize = 4000;
const MAX_GUESSES_PER_NAME: usize = 5;
const KEYWORDS: [&str; 22] = [
    "if", "elif", "while", "for", "foreach", "switch", "match", "return", "catch", "func", "function", "fn", "in",
    "and", "or", "not", "await", "async", "typeof", "sizeof", "let", "yield",
];

fn following(text: &Text, word: Span, bytes: usize, language: &Language) -> Vec<Token> {
    code(text.as_str(), Span::new(word.end(), text.as_str().floor_char_boundary(word.end() + bytes)), language)
}

/// Whether the name at `word` is being called, constructed or invoked as a macro.
pub fn is_call(text: &Text, word: Span, language: &Language) -> bool {
    let dialect = Dialect::of(language);
    let (before, after) = (text.as_str()[..word.start()].trim_end_matches(' '), &text.as_str()[word.end()..]);
    let path_start = before.trim_end_matches(|character| is_word_character(character) || character == '.');
    let is_element = dialect == Dialect::Ecmascript
        && before.len() == word.start()
        && path_start.strip_suffix('<').is_some_and(|lead| !lead.ends_with(is_word_character));
    let is_decorator = before.len() == word.start() && path_start.ends_with('@');
    let is_constructed =
        word_at(before, before.len()).is_some_and(|last| last.of(before) == "new") && !after.starts_with(['.', ':']);
    let is_applied = dialect == Dialect::Ecmascript && (after.starts_with(".call(") || after.starts_with(".apply("));
    // Some languages that only a server knows call without parentheses.
    if after.starts_with('(')
        || is_element
        || is_decorator
        || is_constructed
        || is_applied
        || matches!(dialect, Dialect::Other)
    {
        return true;
    }
    if !after.trim_start().starts_with(['(', '<', '[', ':', '!', '?', '`', '/']) {
        return false;
    }
    let tokens: Vec<&str> = following(text, word, 300, language).iter().map(|token| text.slice(token.span)).collect();
    let opens_after = |rest: &[&str], angles| {
        closer(rest.iter().copied(), angles).is_some_and(|close| rest.get(close + 1) == Some(&"("))
    };
    match (&tokens[..], dialect) {
        (["(", ..], Dialect::Python | Dialect::Go) => after.trim_start_matches([' ', '\t']).starts_with('('),
        (["(", ..] | ["?", ".", "(", ..] | ["!", "(", ..], _) | (["!", "[" | "{", ..], Dialect::Rust) => true,
        (["::", "<", ..], Dialect::Rust) => opens_after(&tokens[1..], true),
        (["[", ..], Dialect::Go) => opens_after(&tokens, false),
        (["<", ..], _) => {
            !matches!(dialect, Dialect::Python | Dialect::Go | Dialect::Rust) && opens_after(&tokens, true)
        }
        _ => dialect == Dialect::Ecmascript && after.starts_with('`'),
    }
}

/// From the name to the end of its arguments, if it has any.
pub fn call_extent(text: &Text, word: Span, language: &Language) -> Span {
    let tokens = following(text, word, LOOKAHEAD_BYTES, language);
    let texts = || tokens.iter().map(|token| text.slice(token.span));
    let open = texts().position(|token| token == "(").filter(|_| is_call(text, word, language));
    let close = open.and_then(|open| Some(open + closer(texts().skip(open), false)?));
    close.map_or(word, |close| word.cover(tokens[close].span))
}

/// False for a getter, which is used like a field.
pub fn is_used_by_calling(part: &Part) -> bool {
    let (declaration, document) = (part.declaration(), &part.document);
    let lead = document.text.slice(Span::new(declaration.span.start(), declaration.name_span.start()));
    let is_accessor = (document.file.language.definition.members.is_accessor)(lead);
    (declaration.kind.is_callable() && !is_accessor) || matches!(declaration.kind, Kind::Macro | Kind::Class)
}

impl Call<'_> {
    /// The declarations that the symbol's code calls.
    pub(super) fn callees(&self, symbol: &Symbol) -> Result<Vec<Reference>> {
        let mut callees = Vec::new();
        for part in &symbol.parts {
            let (document, declaration) = (&part.document, part.declaration());
            let (text, language) = (&document.text, &document.file.language);
            let body = declaration.body.unwrap_or(declaration.span);
            let words = tokens_of(language, &document.file.path, text)
                .into_iter()
                .filter(|token| body.contains(token.span) && token.kind == TokenKind::Word);
            let is_callee = |word: &Span| {
                !KEYWORDS.contains(&text.slice(*word))
                    && is_call(text, *word, language)
                    && document.outline().named_at(word.start()).is_none()
            };
            let words: Vec<Span> = words.map(|token| token.span).filter(is_callee).collect();
            self.note_problems(document, body);

            let offsets: Vec<usize> = words.iter().map(|word| word.start()).collect();
            let answers = self.look_up(Lookup::Definition, document, &offsets, Need::Answer)?.unwrap_or_default();
            let mut guessed = HashSet::new();
            for (index, &word) in words.iter().enumerate().take_while(|_| self.has_time_to_search()) {
                let mut targets = self.targets(document, answers.get(index).map_or(&[], Vec::as_slice));
                if targets.is_empty() && self.backend != Backend::Lsp && guessed.insert(text.slice(word)) {
                    targets = self.best_guesses(document, word, MAX_GUESSES_PER_NAME)?;
                }
                callees.extend(targets.into_iter().filter(|target| !target.is_local).map(Reference::from));
            }
        }
        Ok(callees)
    }
}
