//! Has a server say what the uses mean that the source left open, to drop those that mean something unrelated.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::super::{Backend, Scope, count};
use super::definition::is_import;
use super::hierarchy::{ancestors_of, owner_of, subtypes_of};
use super::locations::{document_at, target_of};
use super::{Reference, ReferenceQuery};
use crate::broker::backends::Need;
use crate::broker::{Backends, Snapshot};
use crate::model::{Declaration, Kind, Result};
use crate::resolve::{Basis, Referent, Resolver, Sources};
use crate::servers::{Location, Lookup};

const SIFTING_TIME: Duration = Duration::from_secs(20);

pub(super) struct Sieve<'a, 'w> {
    pub snapshot: &'a Snapshot<'a>,
    pub backends: &'a Backends<'a>,
    pub scope: &'a Scope,
    pub query: &'a ReferenceQuery<'a>,
    pub sources: &'w Sources<'w>,
    /// `None` where the symbol's language has no grammar.
    pub referent: Option<&'a Referent<'w>>,
}

/// `namesakes` are grouped by file.
pub(super) fn sift(
    sieve @ &Sieve { backends, .. }: &Sieve<'_, '_>,
    namesakes: Vec<Reference>,
) -> Result<Vec<Reference>> {
    let family = if namesakes.is_empty() || sieve.referent.is_some() { BTreeSet::new() } else { family_of(sieve)? };
    let resolver = Resolver::new(sieve.sources);
    let (deadline, mut kept, mut done, mut unsifted) =
        (backends.caller.deadline().min(Instant::now() + SIFTING_TIME), Vec::new(), 0, 0);
    for in_file in namesakes.chunk_by(|a, b| Arc::ptr_eq(&a.place.text, &b.place.text)) {
        backends.caller.check_cancelled()?;
        backends.caller.report("resolving namesakes", Some((done, namesakes.len())));
        done += in_file.len();
        let offsets: Vec<usize> = in_file.iter().map(|namesake| namesake.place.span.start()).collect();
        // A server may refuse one file, such as one that its build leaves out, and still serve the next.
        let answers = in_file[0].place.document.as_ref().filter(|_| Instant::now() < deadline).and_then(|document| {
            let asked = backends.ask(document.project(), Need::AnswerBy(deadline), |session| {
                let shown = document.show(session);
                session.look_up(Lookup::Definition, &shown, &offsets)
            });
            asked.map_err(|failure| tracing::debug!("{} was not sifted: {failure}", document.file.path)).ok()
        });
        unsifted += if answers.is_none() { in_file.len() } else { 0 };
        for (index, namesake) in in_file.iter().enumerate() {
            let basis = match answers.as_ref().map_or(&[][..], |answers| &answers[index]) {
                [] => Some(namesake.basis),
                locations => {
                    locations.iter().filter_map(|location| basis_of(sieve, &resolver, &family, location)).min()
                }
            };
            kept.extend(basis.map(|basis| Reference { basis, ..namesake.clone() }));
        }
    }
    match (count(unsifted, "use"), backends.choice) {
        _ if unsifted == 0 => {}
        (uses, Backend::Lsp) => {
            backends.ledger.gap(format!("No server ruled on {uses} of the name; backend \"auto\" lists them."))
        }
        (uses, _) => backends.ledger.note(format!("No server ruled on {uses} of the name, which are listed by name.")),
    }
    Ok(kept)
}

/// By their names, the types through whose member of the same name a call can reach this one, or be reached from it.
fn family_of(&Sieve { snapshot, backends, scope, query, .. }: &Sieve<'_, '_>) -> Result<BTreeSet<String>> {
    let declaration = query.parts[0].declaration();
    let Some(owner) = owner_of(declaration).filter(|_| query.constructed.is_none()) else {
        return Ok(BTreeSet::new());
    };
    let heirs = subtypes_of(snapshot, backends, scope, &owner, &|_| true)?;
    let heirs: Vec<String> = heirs.iter().map(|heir| heir.declaration().name().to_owned()).collect();
    // A mixin is reached through the other bases of the classes that mix it in.
    let mixing = heirs.iter().filter(|_| query.definition().members.has_mixins).cloned();
    let mut family = ancestors_of(snapshot, backends, scope, mixing.chain([owner.clone()]).collect())?;
    family.extend(heirs.into_iter().chain(declaration.implemented()));
    family.remove(&owner);
    Ok(family)
}

/// Of a use for which a server named `location`.
fn basis_of<'w>(
    sieve: &Sieve<'_, 'w>,
    resolver: &Resolver<'w>,
    family: &BTreeSet<String>,
    location: &Location,
) -> Option<Basis> {
    let Sieve { snapshot, backends, query, .. } = *sieve;
    let (own, home) = (query.parts[0].declaration(), &query.parts[0].document);
    let document = document_at(snapshot, &backends.aside(backends.choice), home, location);
    let Ok(target) =
        document.and_then(|document| target_of(snapshot, &backends.aside(Backend::Syntax), &document, location))
    else {
        return Some(Basis::Name);
    };
    if query.keys.contains(&target.key) {
        return Some(Basis::Server);
    }
    let (document, name) = (&target.document, target.name_span);
    let is_in_its_root = !document.is_external && Arc::ptr_eq(&document.repo, &home.repo);
    let source = is_in_its_root.then(|| sieve.sources.at(&document.file.path, &[name])).flatten();
    if source.zip(sieve.referent).is_some_and(|(source, referent)| resolver.dispatches_from(source, name, referent)) {
        return Some(Basis::Dispatch);
    }
    let Some(declaration) = target.index.map(|index| document.outline().get(index)) else {
        // An import that leads nowhere resolves to itself.
        return is_import(backends, &target).then_some(Basis::Name);
    };
    // The call that a diff forgot no longer fits the overload that it was written for.
    if !query.is_present && document.file.scope == home.file.scope && declaration.name_path() == own.name_path() {
        return Some(Basis::Name);
    }
    let owner = owner_of(declaration).filter(|_| owner_of(own).is_some() && query.constructed.is_none())?;
    if family.contains(&owner) {
        return Some(Basis::Dispatch);
    }
    let is_structural = |owner: Declaration<'_>| {
        (document.file.language.definition.members.is_structural)(owner)
            || (owner.kind == Kind::Interface && !query.is_present)
    };
    // The resolver does not see what a library's type requires, nor who inherits from it.
    let is_library_base = document.is_external
        && sieve.referent.is_some_and(|referent| resolver.may_inherit_from_library(referent, &owner));
    (is_library_base || (source.is_none() && declaration.parent().is_some_and(is_structural))).then_some(Basis::Name)
}
