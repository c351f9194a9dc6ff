//! Spells a name anew wherever it means the symbol, and keeps what else a word there means.

use std::sync::Arc;

use super::{FileEdit, NewName, TextEdit};
use crate::lang::{LanguageDef, Pun};
use crate::model::{FileFacts, Span, Text, TokenKind, UseForm, UseId, is_word_character, tokens_within, word_at};
use crate::resolve::Share;
use crate::syntax::{Code, compiled};

/// A word that means the symbol.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub word: Span,
    pub share: Share,
}

struct Renaming<'a> {
    language: &'a LanguageDef,
    source: &'a str,
    facts: Option<&'a FileFacts>,
    name: &'a NewName,
}

/// `facts` cover the occurrences, where the file has a grammar.
pub fn rename(
    language: &LanguageDef,
    (text, facts): (&Arc<Text>, Option<&FileFacts>),
    occurrences: &[Occurrence],
    (old, name): (&str, &NewName),
) -> FileEdit {
    let renaming = Renaming { language, source: text.as_str(), facts, name };
    // A keyword needs no escape in a format string.
    let tokens = if name.in_code == name.bare {
        Vec::new()
    } else {
        Code::lexed(text.as_str(), &language.spelling).all_tokens()
    };
    let is_keyword = language.edits.is_keyword(old);
    let edit = |&Occurrence { word, share }: &Occurrence| {
        let is_in_string = tokens_within(&tokens, word).iter().any(|token| token.kind == TokenKind::Literal);
        // An escape that no keyword needs has some other meaning.
        let span = if is_keyword || name.in_code != name.bare { renaming.with_escape(word) } else { word };
        match share {
            _ if text.slice(word) != old => TextEdit::new(word, name.in_place_of(old, text.slice(word))),
            _ if let Some(Pun { span, marks: [before, after] }) = (language.edits.pun_at)(text.as_str(), word) => {
                let (key, value) = if share == Share::Key { (&*name.bare, old) } else { (old, &*name.in_code) };
                TextEdit::new(span, [key, before, value, after].concat())
            }
            _ if is_in_string && text.as_str()[..word.start()].ends_with(['{', ':', '.']) => {
                TextEdit::new(span, &name.bare)
            }
            Share::Whole => renaming.shortened(span).unwrap_or_else(|| TextEdit::new(span, &name.in_code)),
            Share::Key | Share::Value => renaming.spelled_out(span, share),
        }
    };
    FileEdit::new(text, occurrences.iter().map(edit).collect())
}

impl Renaming<'_> {
    fn with_escape(&self, word: Span) -> Span {
        let is_around = |[before, after]: &[&str; 2]| {
            self.source[..word.start()].ends_with(before) && self.source[word.end()..].starts_with(after)
        };
        let escape = self.language.edits.keyword_escape.filter(is_around);
        escape.map_or(word, |[before, after]| Span::new(word.start() - before.len(), word.end() + after.len()))
    }

    /// Where the words start that belong to the variable at `start`.
    fn before_modifiers(&self, mut start: usize) -> usize {
        let modifiers = self.language.edits.shorthand.unwrap_or_default();
        while let Some(word) = word_at(self.source, self.source[..start].trim_end_matches(' ').len())
            && word.end() < start
            && modifiers.contains(&word.of(self.source))
        {
            start = word.start();
        }
        start
    }

    /// `{ a }` as `{ b: a }` or `{ a: b }`.
    fn spelled_out(&self, word: Span, share: Share) -> TextEdit {
        let (start, old, new) = (self.before_modifiers(word.start()), word.of(self.source), self.name.in_code.as_str());
        let (key, value) = if share == Share::Key { (new, old) } else { (old, new) };
        TextEdit::new(Span::new(start, word.end()), format!("{key}: {}{value}", &self.source[start..word.start()]))
    }

    /// `{ a: b }` as `{ a }`, where one of the two is given the other's name. Not in a file that spells such pairs out.
    fn shortened(&self, word: Span) -> Option<TextEdit> {
        let facts = self.facts.filter(|_| self.language.edits.shorthand.is_some())?;
        let new = self.name.in_code.as_str();
        let as_value = || {
            let key = self.source[..self.before_modifiers(word.start())].strip_suffix(": ")?.strip_suffix(new)?;
            Some((Span::new(key.len(), key.len() + new.len()), word))
        };
        let as_key = || {
            let rest = self.source[word.end()..].strip_prefix(": ")?;
            let lead =
                rest.len() - rest.trim_start_matches(|one| is_word_character(one) || one == ' ' || one == '#').len();
            let end = word.end() + ": ".len() + rest[..lead].trim_end().len();
            let value = Span::new(self.source[..end].strip_suffix(new)?.len(), end);
            (self.before_modifiers(value.start()) == word.end() + ": ".len()).then_some((word, value))
        };
        let (key, value) = as_value().or_else(as_key)?;
        let names_field = |&id: &UseId| {
            let used = &facts[id];
            matches!(used.form, UseForm::Label(_) | UseForm::Member(_)) && key.start() <= used.start as usize
        };
        let rest = self.source[value.end()..].trim_start();
        let is_pair = facts.uses_at(key).iter().any(names_field)
            && !self.source[..key.start()].ends_with(is_word_character)
            && (rest.starts_with([',', '}']) || rest.starts_with("= "));
        let spells_out = || {
            let pairs = compiled(r"\b([a-z_$][\w$]*): ([a-z_$][\w$]*)\s*[,}]");
            pairs.captures_iter(self.source).any(|pair| pair[1] == pair[2])
        };
        let kept = &self.source[self.before_modifiers(value.start())..value.start()];
        (is_pair && !spells_out()).then(|| TextEdit::new(key.cover(value), [kept, new].concat()))
    }
}
