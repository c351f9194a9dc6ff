//! Which types extend or implement which, by the names in their headers. This is for what the resolver cannot read.

use std::collections::{BTreeMap, BTreeSet};

use super::super::Scope;
use crate::broker::search::{declarations_named, search_outlines};
use crate::broker::{Backends, Snapshot};
use crate::index::{Hit, MatchMode, NameQuery};
use crate::lang::Subtyping;
use crate::model::{Declaration, Kind, Result, base_name};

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
    let mut by_base = BTreeMap::<String, Vec<&Hit>>::new();
    for hit in types.iter().filter(|hit| wanted(hit.declaration())) {
        bases_of(hit).into_iter().for_each(|base| by_base.entry(base).or_default().push(hit));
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
