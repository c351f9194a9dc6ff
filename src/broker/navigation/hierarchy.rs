//! Which types extend or implement which, by the names in their headers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::super::{Call, Scope};
use super::imports::original_of;
use crate::index::{Hit, MatchMode, NameQuery};
use crate::model::{Declaration, Dialect, Kind, Result, Span, base_name, lexer};

pub(super) const MAX_RELATIVES: usize = 2000;
const NOT_TYPES: [&str; 8] = ["extends", "implements", "public", "private", "protected", "virtual", "final", "sealed"];

/// The type that it is a member of.
pub(super) fn owner_of(declaration: Declaration<'_>) -> Option<String> {
    let is_member = matches!(declaration.kind, Kind::Method | Kind::Field | Kind::Property)
        || declaration.parent().is_some_and(|parent| parent.kind.has_methods());
    declaration.name_path().iter().nth_back(1).filter(|_| is_member).map(|owner| base_name(owner).to_owned())
}

pub(super) fn bases_of(declaration: Declaration<'_>, dialect: Dialect) -> Vec<String> {
    match declaration.kind {
        Kind::Impl => declaration.implemented().into_iter().collect(),
        Kind::Class | Kind::Struct | Kind::Interface | Kind::Enum => {
            bases_in(declaration.signature(), declaration.name(), dialect)
        }
        _ => Vec::new(),
    }
}

fn bases_in(header: &str, name: &str, dialect: Dialect) -> Vec<String> {
    let tokens = lexer::code_texts(header, Span::new(0, header.len()), dialect);
    let after_name = tokens.iter().position(|token| *token == name).map_or(&[][..], |at| &tokens[at + 1..]);
    let (mut bases, mut brackets) = (Vec::new(), Vec::new());
    let listed_in: &[&str] = if dialect == Dialect::Python { &["("] } else { &[] };
    for (index, &token) in
        after_name.iter().enumerate().take_while(|(_, token)| !matches!(**token, "where" | "permits"))
    {
        let (before, after) =
            (index.checked_sub(1).map(|before| after_name[before]), after_name.get(index + 1).copied());
        let is_type =
            token.starts_with(lexer::is_word_character) && !NOT_TYPES.contains(&token) && dialect != Dialect::Go;
        match lexer::nesting(token, true) {
            1 => brackets.push(token),
            -1 => drop(brackets.pop()),
            _ if is_type
                && brackets == listed_in
                && !matches!(after, Some("." | "::" | "="))
                && !matches!(before, Some("=" | "'")) =>
            {
                bases.push(token.to_owned())
            }
            _ => {}
        }
    }
    bases
}

impl Call<'_> {
    /// The types that extend or implement `base`, however indirectly, as far as they are `wanted`.
    pub(super) fn subtypes(&self, scope: &Scope, base: &str, wanted: fn(Declaration<'_>) -> bool) -> Result<Vec<Hit>> {
        let mut types = Vec::new();
        for kind in [Kind::Class, Kind::Struct, Kind::Interface, Kind::Enum, Kind::Impl] {
            types.extend(self.search_outlines(scope, &NameQuery::new("", MatchMode::Prefix, Some(kind)))?);
        }
        let declared: BTreeSet<&str> = types.iter().map(|hit| hit.declaration().name()).collect();
        let (mut by_base, mut texts) = (BTreeMap::<String, Vec<&Hit>>::new(), HashMap::new());
        for hit in types.iter().filter(|hit| wanted(hit.declaration())) {
            for mut base in bases_of(hit.declaration(), hit.file.language.dialect) {
                // A name that nothing declares may be one that an import gave.
                if !declared.contains(base.as_str())
                    && let Ok(text) =
                        texts.entry(&hit.file.path).or_insert_with(|| scope.repo.root.read(&hit.file.path))
                {
                    base = original_of(text, &base).to_owned();
                }
                by_base.entry(base).or_default().push(hit);
            }
        }
        let (mut found, mut pending) = (Vec::new(), vec![base]);
        while let Some(base) = pending.pop() {
            let direct = by_base.remove(base).unwrap_or_default();
            // A Rust subtrait requires the trait, and does not pass its implementations on.
            let inheriting = direct.iter().filter(|hit| hit.file.language.dialect != Dialect::Rust);
            pending.extend(inheriting.map(|&hit| hit.declaration().name()));
            found.extend(direct.into_iter().cloned());
        }
        Ok(found)
    }

    /// The names of all that the `pending` types extend or implement, however indirectly.
    pub(super) fn ancestors(&self, scope: &Scope, mut pending: Vec<String>) -> Result<BTreeSet<String>> {
        let mut found = BTreeSet::new();
        while let Some(name) = pending.pop().filter(|_| found.len() < MAX_RELATIVES) {
            for hit in self.aside(self.backend).named(scope, &name, None)? {
                pending.extend(
                    bases_of(hit.declaration(), hit.file.language.dialect)
                        .into_iter()
                        .filter(|base| found.insert(base.clone())),
                );
            }
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bases_are_read_from_headers() {
        for (dialect, header) in [
            (Dialect::Python, "class A[T: X](m.B, C[T], metaclass=M)"),
            (Dialect::TypeScript, "abstract class A<T extends X> extends m.B<T> implements C"),
            (Dialect::CSharp, "public record A<T>(int X) : B(X), N.C<T> where T : D"),
            (Dialect::Cpp, "class A final : public virtual ns::B, C<int>"),
            (Dialect::Rust, "pub trait A<T: X>: fmt::B + C<T> + 'static where T: D"),
        ] {
            assert_eq!(bases_in(header, "A", dialect), ["B", "C"], "{header}");
        }
    }
}
