//! What a search for references looks for, and how its uses are spelled.

use std::collections::BTreeSet;

use super::super::Part;
use super::calls::{is_call, is_used_by_calling};
use super::imports;
use crate::lang::{LanguageDef, MemberRules};
use crate::model::{Kind, Span, Text, is_word_character, occurrences};

pub struct Sought<'a> {
    pub(super) parts: &'a [Part],
    /// False for a declaration that the workspace no longer has, so that no server can be asked about it.
    pub is_present: bool,
    only_calls: bool,
    /// Its name; for a constructor, also those of the types that it constructs.
    pub(super) spellings: BTreeSet<String>,
    /// The keys that a use of it can resolve to.
    pub(super) keys: BTreeSet<String>,
    /// For a constructor, its type.
    pub(super) constructed: Option<Part>,
    /// For a default export, the name that imports know its file by.
    exporting_module: Option<String>,
}

impl<'a> Sought<'a> {
    pub fn of(parts: &'a [Part], only_calls: bool) -> Self {
        let (Part { document, .. }, declaration) = (&parts[0], parts[0].declaration());
        let LanguageDef { members, files, .. } = &document.file.language.definition;
        let constructed = declaration.parent().filter(|_| members.is_constructor(declaration));
        let named = || std::iter::once(declaration).chain(constructed);
        let is_field_like = declaration.kind.is_callable() && !is_used_by_calling(&parts[0]);
        let is_default_export = named().any(|one| document.text.slice(one.span).starts_with("export default "));
        let spellings =
            named().map(|one| one.short_name().trim_start_matches(members.name_escape.unwrap_or_default()).to_owned());
        Self {
            parts,
            is_present: true,
            only_calls: only_calls && !is_field_like,
            spellings: spellings.filter(|name| !is_default_export || name != "default").collect(),
            keys: named().map(|one| document.key_of(one)).collect(),
            constructed: constructed.map(|owner| document.part(owner)),
            exporting_module: is_default_export.then(|| files.module_name(&document.file.path).to_owned()),
        }
    }

    /// Calls where it is called, and otherwise all references.
    pub fn as_callers_see_it(parts: &'a [Part]) -> Self {
        let declaration = parts[0].declaration();
        Self::of(parts, declaration.kind != Kind::Class && is_used_by_calling(&parts[0]))
    }

    pub(super) fn members(&self) -> &MemberRules {
        &self.parts[0].document.file.language.definition.members
    }

    /// Whether code can use it without spelling a call of its name, as in `a < b` or `Till till{1}`.
    pub(super) fn is_used_implicitly(&self) -> bool {
        let name = self.parts[0].declaration().short_name();
        (self.constructed.is_some() && self.members().constructs_implicitly)
            || !name.trim_start_matches(['#', '@']).chars().all(|one| is_word_character(one) || one == '#')
    }

    /// Where `text` spells it, under its own names or those that the file imports it by. In order.
    pub(super) fn words_in(&self, text: &Text) -> Vec<Span> {
        let source = text.as_str();
        let aliases = self.spellings.iter().flat_map(|name| imports::aliases_of(text, name));
        let defaults = self.exporting_module.iter().flat_map(|module| imports::default_imports(text, module));
        let names: BTreeSet<&str> = self.spellings.iter().map(String::as_str).chain(aliases).chain(defaults).collect();
        let mut words: Vec<Span> = names.into_iter().flat_map(|name| occurrences(source, name)).collect();
        words.sort_unstable();
        words
    }

    pub(super) fn admits(&self, text: &Text, word: Span) -> bool {
        let names_the_type =
            self.constructed.is_some() && !self.members().constructor_names.contains(&text.slice(word));
        !(self.only_calls || names_the_type) || is_call(text, word, &self.parts[0].document.file.language)
    }
}
