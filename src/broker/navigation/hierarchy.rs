//! Which types extend or implement which, by the names in their headers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::super::Scope;
use crate::broker::facts::facts_of_text;
use crate::broker::search::{declarations_named, search_outlines};
use crate::broker::{Backends, Snapshot};
use crate::index::{Hit, MatchMode, NameQuery};
use crate::lang::Subtyping;
use crate::model::{Declaration, Kind, Result, Text, base_name, occurrences};

pub(super) const MAX_RELATIVES: usize = 2000;

/// The type that it is a member of.
pub(super) fn owner_of(declaration: Declaration<'_>) -> Option<String> {
    let is_member = matches!(declaration.kind, Kind::Method | Kind::Field | Kind::Property)
        || declaration.parent().is_some_and(|parent| parent.kind.has_methods());
    declaration.name_path().iter().nth_back(1).filter(|_| is_member).map(|owner| base_name(owner).to_owned())
}

fn bases_of(hit: &Hit) -> Vec<String> {
    let declaration = hit.declaration();
    match declaration.kind {
        Kind::Impl => declaration.implemented().into_iter().collect(),
        // What it embeds lends it members, and does not make it a subtype.
        _ if hit.file.language.definition.members.subtyping == Subtyping::ByMethods => Vec::new(),
        _ => declaration.bases().map(|base| base_name(base).to_owned()).collect(),
    }
}

/// Most bases that nothing declares are a library's, and their files are not worth parsing.
fn may_be_alias(text: &Text, name: &str) -> bool {
    let source = text.as_str();
    occurrences(source, name).any(|word| {
        source[..word.start()].trim_end().ends_with(" as") || source[word.end()..].trim_start().starts_with('=')
    })
}

/// The types that extend or implement `base`, however indirectly, as far as they are `wanted`.
pub(super) fn subtypes_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope: &Scope,
    base: &str,
    wanted: &dyn Fn(Declaration<'_>) -> bool,
) -> Result<Vec<Hit>> {
    let mut types = Vec::new();
    for kind in [Kind::Class, Kind::Struct, Kind::Interface, Kind::Enum, Kind::Impl] {
        types.extend(search_outlines(snapshot, backends, scope, &NameQuery::new("", MatchMode::Prefix, Some(kind)))?);
    }
    let declared: BTreeSet<&str> = types.iter().map(|hit| hit.declaration().name()).collect();
    let (mut by_base, mut texts) = (BTreeMap::<String, Vec<&Hit>>::new(), HashMap::new());
    for hit in types.iter().filter(|hit| wanted(hit.declaration())) {
        for mut base in bases_of(hit) {
            // A name that nothing declares may be one that an import gave.
            if !declared.contains(base.as_str())
                && let Ok(text) = texts
                    .entry(&hit.file.path)
                    .or_insert_with(|| snapshot.read_and_keep_if(&scope.repo, &hit.file.path, |_| false))
                && may_be_alias(text, &base)
                && let Ok(facts) = facts_of_text(backends, &hit.file.language, &hit.file.path, text, None)
            {
                base = facts.original_of(text, &base).to_owned();
            }
            by_base.entry(base).or_default().push(hit);
        }
    }
    let (mut found, mut pending) = (Vec::new(), vec![base]);
    while let Some(base) = pending.pop() {
        let direct = by_base.remove(base).unwrap_or_default();
        let inheriting =
            direct.iter().filter(|hit| hit.file.language.definition.members.subtyping == Subtyping::Inherited);
        pending.extend(inheriting.map(|&hit| hit.declaration().name()));
        found.extend(direct.into_iter().cloned());
    }
    Ok(found)
}

/// The names of all that the `pending` types extend or implement, however indirectly.
pub(super) fn ancestors_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope: &Scope,
    mut pending: Vec<String>,
) -> Result<BTreeSet<String>> {
    let mut found = BTreeSet::new();
    while let Some(name) = pending.pop().filter(|_| found.len() < MAX_RELATIVES) {
        for hit in declarations_named(snapshot, &backends.aside(backends.choice), scope, &name, None)? {
            pending.extend(bases_of(&hit).into_iter().filter(|base| found.insert(base.clone())));
        }
    }
    Ok(found)
}
