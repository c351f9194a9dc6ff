//! What a search for references looks for, and how its uses are spelled.

use std::collections::BTreeSet;

use super::super::Part;
use crate::lang::LanguageDef;
use crate::model::{FileFacts, Kind, Span, Text, is_word_character, occurrences};
use crate::resolve::ReferentPart;

pub struct ReferenceQuery<'a> {
    pub(super) parts: &'a [Part],
    /// False for a declaration that the workspace no longer has, so that no server can be asked about it.
    pub is_present: bool,
    only_calls: bool,
    /// Its name and those that imports give it; for a constructor, also those of the types that it constructs.
    pub(super) spellings: BTreeSet<String>,
    /// The keys that a use of it can resolve to.
    pub(super) keys: BTreeSet<String>,
    /// For a constructor, its type.
    pub(super) constructed: Option<Part>,
}

impl<'a> ReferenceQuery<'a> {
    pub fn of(parts: &'a [Part], only_calls: bool) -> Self {
        let (Part { document, .. }, declaration) = (&parts[0], parts[0].declaration());
        let members = &document.file.language.definition.members;
        let constructed = declaration.parent().filter(|_| members.is_constructor(declaration));
        let named = || std::iter::once(declaration).chain(constructed);
        let is_field_like = declaration.kind.is_callable() && !is_used_by_calling(&parts[0]);
        Self {
            parts,
            is_present: true,
            only_calls: only_calls && !is_field_like,
            spellings: named().map(|one| members.unescaped(one.short_name()).to_owned()).collect(),
            keys: named().map(|one| document.key_of(one)).collect(),
            constructed: constructed.map(|owner| document.part(owner)),
        }
    }

    /// Calls where it is called, and otherwise all references.
    pub fn as_callers_see_it(parts: &'a [Part]) -> Self {
        Self::of(parts, parts[0].declaration().kind != Kind::Class && is_used_by_calling(&parts[0]))
    }

    pub(super) fn name(&self) -> &'a str {
        self.definition().members.unescaped(self.parts[0].declaration().short_name())
    }

    pub(super) fn definition(&self) -> &LanguageDef {
        &self.parts[0].document.file.language.definition
    }

    /// Whether code can use it without spelling a call of its name, as in `a < b` or `Till till{1}`.
    pub(super) fn is_used_implicitly(&self) -> bool {
        let name = self.parts[0].declaration().short_name();
        (self.constructed.is_some() && self.definition().members.constructs_implicitly)
            || !name.trim_start_matches(['#', '@']).chars().all(|one| is_word_character(one) || one == '#')
    }

    /// Whether it is an operator, or something else that runs where no word names it.
    pub(super) fn is_used_unspelled(&self) -> bool {
        let (declaration, members) = (self.parts[0].declaration(), &self.definition().members);
        let is_operator = occurrences(declaration.signature(), "operator").next().is_some_and(|word| {
            declaration.signature().find('(').is_none_or(|open| word.start() < open) && declaration.name() != "operator"
        });
        let is_sign = !self.name().contains(is_word_character) || self.name().starts_with('~');
        declaration.kind.is_callable()
            && (is_operator || is_sign || (members.constructs_implicitly && members.is_constructor(declaration)))
    }

    /// Where `text` spells it, in code or not. In order.
    pub(super) fn words_in(&self, text: &str) -> Vec<Span> {
        let mut words: Vec<Span> = self.spellings.iter().flat_map(|name| occurrences(text, name)).collect();
        words.sort_unstable();
        words
    }

    /// Whether the name at `word` is a use of the kind that is looked for, and no declaration.
    pub(super) fn admits(&self, text: &Text, facts: &FileFacts, word: Span) -> bool {
        let names_the_type =
            self.constructed.is_some() && !self.definition().members.constructor_names.contains(&text.slice(word));
        let is_declared = facts.outline.named_at(word.start()).is_some() && facts.uses_at(word).is_empty();
        !is_declared && (!(self.only_calls || names_the_type) || facts.call_at(word).is_some())
    }
}

pub fn referent_parts(parts: &[Part]) -> Vec<ReferentPart<'_>> {
    let files = parts.iter().map(|part| (&part.document.file, part.declaration()));
    files.map(|(file, declaration)| ReferentPart { path: &file.path, key_scope: &file.scope, declaration }).collect()
}

/// False for a getter, which is used like a field.
fn is_used_by_calling(part: &Part) -> bool {
    let (declaration, document) = (part.declaration(), &part.document);
    let lead = document.text.slice(Span::new(declaration.span.start(), declaration.name_span.start()));
    let is_accessor = (document.file.language.definition.members.is_accessor)(lead);
    (declaration.kind.is_callable() && !is_accessor) || matches!(declaration.kind, Kind::Macro | Kind::Class)
}
