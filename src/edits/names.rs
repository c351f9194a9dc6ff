//! Which names a language allows, and how each place has to spell one.

use crate::lang::LanguageDef;
use crate::model::{Error, Result};

/// A name that the language allows.
#[derive(Clone)]
pub struct NewName {
    /// As its uses are looked up.
    pub bare: String,
    /// With what makes it a name, if it is a keyword.
    pub(super) in_code: String,
}

/// Without the marks that only say that it is a name.
pub fn bare_name<'a>(language: &LanguageDef, name: &'a str) -> &'a str {
    let unescaped = |[before, after]: [&str; 2]| name.strip_prefix(before)?.strip_suffix(after);
    language.edits.keyword_escape.and_then(unescaped).unwrap_or_else(|| language.members.unescaped(name))
}

/// Whether it is one word, so that its uses can be found by it.
pub fn is_word(language: &LanguageDef, name: &str, is_member: bool) -> bool {
    let [anywhere, at_start, at_end] = language.edits.name_marks;
    let name = name.strip_prefix(|first| is_member && at_start.contains(first)).unwrap_or(name);
    let name = name.strip_suffix(|last| at_end.contains(last)).unwrap_or(name);
    name.starts_with(|first: char| first.is_alphabetic() || first == '_' || (first == '$' && anywhere.contains(first)))
        && name.chars().all(|one| one.is_alphanumeric() || one == '_' || anywhere.contains(one))
}

impl NewName {
    pub fn new(language: &LanguageDef, language_name: &str, written: &str, is_member: bool) -> Result<Self> {
        let (rules, bare) = (&language.edits, bare_name(language, written));
        let is_unescapable = rules.unescapable.split_whitespace().any(|word| word == bare);
        let refused = |why: &str| Err(Error::invalid("newName", format!("`{written}` is {why} in {language_name}")));
        let in_code = match rules.keyword_escape {
            _ if !is_word(language, bare, is_member) => return refused("no name"),
            _ if !rules.is_keyword(bare) || (is_member && rules.members_may_be_keywords) => bare.to_owned(),
            Some([before, after]) if !is_unescapable => [before, bare, after].concat(),
            _ => return refused("a keyword"),
        };
        Ok(Self { bare: bare.to_owned(), in_code })
    }

    /// What becomes of a word that is made from the `old` name, as `getSize` is from `size`, or the other way round.
    pub fn in_place_of(&self, old: &str, spelled: &str) -> String {
        let find = |whole: &str, part: &str| whole.to_ascii_lowercase().rfind(&part.to_ascii_lowercase());
        let with_first = |name: &str, change: fn(&str) -> String| {
            let (first, others) = name.split_at(name.ceil_char_boundary(1));
            change(first) + others
        };
        let longer = || {
            let (before, after) = find(spelled, old).map(|at| (&spelled[..at], &spelled[at + old.len()..]))?;
            let middle = if before.is_empty() { self.bare.clone() } else { with_first(&self.bare, str::to_uppercase) };
            Some([before, &middle, after].concat())
        };
        let shorter = || {
            let (before, after) = find(old, spelled).map(|at| (&old[..at], &old[at + spelled.len()..]))?;
            let middle = self.bare.strip_prefix(before)?.strip_suffix(after).filter(|middle| !middle.is_empty())?;
            Some(if before.is_empty() { middle.to_owned() } else { with_first(middle, str::to_lowercase) })
        };
        longer().or_else(shorter).unwrap_or_else(|| self.bare.clone())
    }
}
