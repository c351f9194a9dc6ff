//! What a search for references looks for, and how its uses are spelled.

use std::collections::BTreeSet;

use super::super::Part;
use crate::lang::LanguageDef;
use crate::model::{
    Export, ExportedAs, FileFacts, Import, ImportKind, Kind, Span, Text, is_word_character, occurrences,
};

/// What a module's default export is called where it needs a name.
const DEFAULT: &str = "default";

pub struct ReferenceQuery<'a> {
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

impl<'a> ReferenceQuery<'a> {
    /// `home` are the facts of the first part's file.
    pub fn of(parts: &'a [Part], home: &FileFacts, only_calls: bool) -> Self {
        let (Part { document, .. }, declaration) = (&parts[0], parts[0].declaration());
        let (LanguageDef { members, files, .. }, text) = (&document.file.language.definition, &document.text);
        let constructed = declaration.parent().filter(|_| members.is_constructor(declaration));
        let named = || std::iter::once(declaration).chain(constructed);
        let is_field_like = declaration.kind.is_callable() && !is_used_by_calling(&parts[0]);
        let is_its_export = |export: &&Export| {
            named().any(|one| one.parent().is_none() && text.slice(export.item) == one.name())
                && !home.is_in_import(export.item.start())
        };
        let own_names = named().map(|one| one.short_name().trim_start_matches(members.name_escape.unwrap_or_default()));
        let (mut spellings, mut is_default_export): (BTreeSet<&str>, _) = (own_names.collect(), false);
        for export in home.exports.iter().filter(is_its_export) {
            let alias = if let ExportedAs::Alias(alias) = export.exported_as { Some(text.slice(alias)) } else { None };
            is_default_export |= export.exported_as == ExportedAs::Default || alias == Some(DEFAULT);
            spellings.extend(alias);
        }
        Self {
            parts,
            is_present: true,
            only_calls: only_calls && !is_field_like,
            spellings: spellings
                .into_iter()
                .filter(|name| !is_default_export || *name != DEFAULT)
                .map(str::to_owned)
                .collect(),
            keys: named().map(|one| document.key_of(one)).collect(),
            constructed: constructed.map(|owner| document.part(owner)),
            exporting_module: is_default_export.then(|| files.module_name(&document.file.path).to_owned()),
        }
    }

    /// Calls where it is called, and otherwise all references.
    pub fn as_callers_see_it(parts: &'a [Part], home: &FileFacts) -> Self {
        Self::of(parts, home, parts[0].declaration().kind != Kind::Class && is_used_by_calling(&parts[0]))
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

    /// Whether `text` is worth parsing.
    pub(super) fn may_be_in(&self, text: &Text) -> bool {
        self.spellings
            .iter()
            .chain(&self.exporting_module)
            .any(|name| occurrences(text.as_str(), name).next().is_some())
    }

    /// Where `text` spells it, in code or not, under its own names or those that the file imports it by. In order.
    pub(super) fn words_in(&self, text: &Text, facts: &FileFacts) -> Vec<Span> {
        let is_imported_by = |import: &&Import| {
            let (item, module) = (text.slice(import.item), import.module.last().map(|path| text.slice(*path)));
            let is_from_home = || {
                module.map(|path| self.definition().files.module_name(path)) == self.exporting_module.as_deref()
                    && module.is_some()
            };
            match import.kind {
                ImportKind::Name => self.spellings.contains(item) || (item == DEFAULT && is_from_home()),
                ImportKind::Default => is_from_home(),
                ImportKind::Module | ImportKind::Everything => false,
            }
        };
        let imported = facts.imports.iter().filter(is_imported_by).map(|import| text.slice(import.bound()));
        let names: BTreeSet<&str> = self
            .spellings
            .iter()
            .map(String::as_str)
            .chain(imported.filter(|name| !matches!(*name, DEFAULT | "_")))
            .collect();
        let mut words: Vec<Span> = names.into_iter().flat_map(|name| occurrences(text.as_str(), name)).collect();
        words.sort_unstable();
        words
    }

    pub(super) fn admits(&self, text: &Text, facts: &FileFacts, word: Span) -> bool {
        let names_the_type =
            self.constructed.is_some() && !self.definition().members.constructor_names.contains(&text.slice(word));
        !(self.only_calls || names_the_type) || facts.is_called(word)
    }
}

/// False for a getter, which is used like a field.
fn is_used_by_calling(part: &Part) -> bool {
    let (declaration, document) = (part.declaration(), &part.document);
    let lead = document.text.slice(Span::new(declaration.span.start(), declaration.name_span.start()));
    let is_accessor = (document.file.language.definition.members.is_accessor)(lead);
    (declaration.kind.is_callable() && !is_accessor) || matches!(declaration.kind, Kind::Macro | Kind::Class)
}
