//! Has a server say what each use of a name means, to drop those that mean something unrelated.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::super::{Backend, Scope, TextPlace, count};
use super::definition::is_import;
use super::hierarchy::{ancestors_of, owner_of, subtypes_of};
use super::locations::{document_at, target_of};
use super::{Reference, ReferenceQuery};
use crate::broker::backends::Need;
use crate::broker::{Backends, Snapshot};
use crate::model::{Kind, Result};
use crate::servers::{Location, Lookup};

const SIFTING_TIME: Duration = Duration::from_secs(20);

/// How what a namesake resolves to stands to the symbol.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    Unrelated,
    Possible,
    Exact,
}

/// `namesakes` are grouped by file.
pub(super) fn sift(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope: &Scope,
    query: &ReferenceQuery<'_>,
    namesakes: Vec<TextPlace>,
) -> Result<Vec<Reference>> {
    let family = if namesakes.is_empty() { BTreeSet::new() } else { family_of(snapshot, backends, scope, query)? };
    let (deadline, mut kept, mut done, mut unsifted) =
        (backends.caller.deadline().min(Instant::now() + SIFTING_TIME), Vec::new(), 0, 0);
    for in_file in namesakes.chunk_by(|a, b| Arc::ptr_eq(&a.text, &b.text)) {
        backends.caller.check_cancelled()?;
        backends.caller.report("resolving namesakes", Some((done, namesakes.len())));
        done += in_file.len();
        let offsets: Vec<usize> = in_file.iter().map(|place| place.span.start()).collect();
        // A server may refuse one file, such as one that its build leaves out, and still serve the next.
        let answers = in_file[0].document.as_ref().filter(|_| Instant::now() < deadline).and_then(|document| {
            let asked = backends.ask(document.project(), Need::AnswerBy(deadline), |session| {
                let shown = document.show(session);
                session.look_up(Lookup::Definition, &shown, &offsets)
            });
            asked.map_err(|failure| tracing::debug!("{} was not sifted: {failure}", document.file.path)).ok()
        });
        unsifted += if answers.is_none() { in_file.len() } else { 0 };
        for (index, place) in in_file.iter().enumerate() {
            let locations = answers.as_ref().map_or(&[][..], |answers| &answers[index]);
            let kinship = locations
                .iter()
                .map(|location| kinship_of(snapshot, backends, query, &family, location))
                .max()
                .unwrap_or(Kinship::Possible);
            kept.extend(
                (kinship != Kinship::Unrelated)
                    .then(|| Reference { place: place.clone(), exact: kinship == Kinship::Exact }),
            );
        }
    }
    match (count(unsifted, "use"), backends.choice) {
        _ if unsifted == 0 => {}
        (uses, Backend::Lsp) => {
            backends.ledger.gap(format!("No server ruled on {uses} of the name; backend \"auto\" lists them."))
        }
        (uses, _) => {
            backends.ledger.note(format!("No server ruled on {uses} of the name, which are listed as not exact."))
        }
    }
    Ok(kept)
}

/// The types through whose member of the same name a call can reach this one.
fn family_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope: &Scope,
    query: &ReferenceQuery<'_>,
) -> Result<BTreeSet<String>> {
    let declaration = query.parts[0].declaration();
    let Some(owner) = owner_of(declaration).filter(|_| query.constructed.is_none()) else {
        return Ok(BTreeSet::new());
    };
    // A mixin is reached through the other bases of the classes that mix it in.
    let heirs = if query.definition().members.has_mixins {
        subtypes_of(snapshot, backends, scope, &owner, &|_| true)?
    } else {
        Vec::new()
    };
    let names: BTreeSet<String> = heirs.iter().map(|heir| heir.declaration().name().to_owned()).collect();
    let mut family = ancestors_of(snapshot, backends, scope, names.iter().cloned().chain([owner.clone()]).collect())?;
    family.retain(|name| !names.contains(name) && *name != owner);
    family.extend(declaration.implemented());
    Ok(family)
}

fn kinship_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    query: &ReferenceQuery<'_>,
    family: &BTreeSet<String>,
    location: &Location,
) -> Kinship {
    let (own, home) = (query.parts[0].declaration(), &query.parts[0].document);
    let Ok(document) = document_at(snapshot, &backends.aside(backends.choice), home, location) else {
        return Kinship::Possible;
    };
    let Ok(target) = target_of(snapshot, &backends.aside(Backend::Syntax), &document, location) else {
        return Kinship::Possible;
    };
    let members = &document.file.language.definition.members;
    let is_member = owner_of(own).is_some() && query.constructed.is_none();
    let Some(declaration) = target.index.map(|index| target.document.outline().get(index)) else {
        let at = target.span.start();
        let in_type_literal = document
            .outline()
            .around(at)
            .next()
            .is_some_and(|around| members.has_type_literals && around.header.holds(at));
        // An import that leads nowhere resolves to itself.
        let is_open = is_import(backends, &target) || (target.is_local && is_member && in_type_literal);
        return if is_open { Kinship::Possible } else { Kinship::Unrelated };
    };
    let is_structural = declaration
        .parent()
        .is_some_and(|owner| (members.is_structural)(owner) || (owner.kind == Kind::Interface && !query.is_present));
    // The call that a diff forgot no longer fits the overload that it was written for.
    let is_namesake = declaration.name_path() == own.name_path();
    let is_sibling_overload = !query.is_present && document.file.scope == home.file.scope && is_namesake;
    match owner_of(declaration) {
        _ if query.keys.contains(&target.key) => Kinship::Exact,
        _ if is_sibling_overload => Kinship::Possible,
        Some(owner) if is_member && (family.contains(&owner) || is_structural) => Kinship::Possible,
        _ => Kinship::Unrelated,
    }
}
