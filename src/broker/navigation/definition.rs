//! Where a name is defined.

use std::collections::BTreeSet;

use super::locations::{document_at, look_up, span_of, targets_of};
use super::{Definition, Reference};
use crate::broker::backends::Need;
use crate::broker::facts::facts_of;
use crate::broker::outlining::read_document;
use crate::broker::search::declarations_named;
use crate::broker::world::{Focus, RootWorld};
use crate::broker::{Backend, Backends, Document, Snapshot, TextPlace};
use crate::index::{Hit, best_first};
use crate::model::{Declaration, Result, Role, Span, occurrences};
use crate::resolve::{Basis, Destination, Resolver, Sources, World};
use crate::servers::{Location, Lookup};

const MAX_NAMESAKES: usize = 20;

pub fn definitions_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    document: &Document,
    word: Span,
) -> Result<Vec<Definition>> {
    let answer = look_up(snapshot, backends, Lookup::Definition, document, &[word.start()], Need::Answer)?;
    let mut found = targets_of(snapshot, backends, document, &answer.unwrap_or_default().concat());
    // An import that leads nowhere resolves to itself.
    let is_dead_end = |target: &mut Definition| is_import(backends, target);
    let dead_ends: Vec<Definition> =
        found.extract_if(.., is_dead_end).map(|import| Definition { basis: Basis::Name, ..import }).collect();
    if found.is_empty() && backends.choice != Backend::Lsp {
        let world =
            RootWorld::new(snapshot, backends, &document.repo, &document.file.language, Focus::Place(document, word));
        let sources = Sources::new(&world, &document.file.language);
        let (own, total) =
            Follower::new(snapshot, backends, &world, &sources).definitions(document, word, MAX_NAMESAKES)?;
        if total > MAX_NAMESAKES {
            backends.ledger.gap(format!(
                "These are the first {MAX_NAMESAKES} of {total} namesakes; search_symbol lists them all."
            ));
        }
        found = own;
    }
    // Some servers answer nothing for a name that is itself the definition.
    if let Some(own) = document.outline().named_at(word.start()).filter(|_| found.is_empty()) {
        found.push(Definition::declared(&document.part(own), Basis::Resolved));
    }
    Ok(if found.is_empty() { dead_ends } else { found })
}

/// Follows names to their definitions with no server.
pub(super) struct Follower<'a, 'w> {
    snapshot: &'a Snapshot<'a>,
    backends: &'a Backends<'a>,
    world: &'a RootWorld<'a>,
    sources: &'w Sources<'w>,
    resolver: Resolver<'w>,
}

impl<'a, 'w> Follower<'a, 'w> {
    pub fn new(
        snapshot: &'a Snapshot<'a>,
        backends: &'a Backends<'a>,
        world: &'a RootWorld<'a>,
        sources: &'w Sources<'w>,
    ) -> Self {
        Self { snapshot, backends, world, sources, resolver: Resolver::ordering_guesses(sources) }
    }

    /// The likeliest first and `at_most` that many, with how many there are.
    pub fn definitions(&self, document: &Document, word: Span, at_most: usize) -> Result<(Vec<Definition>, usize)> {
        let source = self.sources.at(&document.file.path, &[word]);
        // A keyword such as `get` stands for the name that follows it.
        let is_led_by_it = |one: &Declaration<'_>| {
            word.end() < one.name_span.start()
                && document.text.slice(Span::new(word.end(), one.name_span.start())).trim().is_empty()
        };
        let led = document.outline().named_around(word.start()).filter(is_led_by_it);
        if let Some(own) = led.filter(|_| source.is_some_and(|source| !source.facts.is_name(word))) {
            return Ok((vec![Definition::declared(&document.part(own), Basis::Resolved)], 1));
        }
        let answer = source.map(|source| self.resolver.definition(source, word));
        let basis = if answer.as_ref().is_some_and(|answer| answer.is_certain) { Basis::Resolved } else { Basis::Name };
        let at = |&Destination { path, name }: &Destination<'_>| {
            Some(Definition::at(&self.world.document(path)?, name, basis))
        };
        let mut found: Vec<Definition> = answer.iter().flat_map(|answer| &answer.destinations).filter_map(at).collect();
        let mut keys = BTreeSet::new();
        found.retain(|one| keys.insert((one.key.clone(), one.is_local.then(|| one.document.file.path.clone()))));
        if let Some(own) = document.outline().named_at(word.start()).filter(|_| found.is_empty()) {
            return Ok((vec![Definition::declared(&document.part(own), Basis::Resolved)], 1));
        }
        let mut total = found.len();
        if answer.as_ref().is_none_or(|answer| answer.is_open) {
            let (repo, name) =
                (&document.repo, answer.and_then(|answer| answer.imported_as).unwrap_or(document.text.slice(word)));
            let mut hits = declarations_named(self.snapshot, self.backends, &self.world.scope, name, None)?;
            hits.retain(|hit| {
                let (namesake, is_here) = (hit.declaration(), hit.file.path == document.file.path);
                let is_visible = !namesake.is_local()
                    || (is_here && namesake.ancestors().last().is_none_or(|owner| owner.span.contains(word)));
                is_visible && source.is_none_or(|source| self.resolver.may_name(source, word, namesake))
            });
            let mut namesakes = best_first(
                hits.into_iter().map(|hit| (repo.key_of(&hit.file, hit.declaration()), hit)).collect(),
                usize::MAX,
            );
            namesakes.retain(|(key, _)| !keys.contains(&(key.clone(), None)));
            namesakes.sort_by_cached_key(|(_, Hit { file, .. })| {
                let module = file.language.definition.files.module_name(&file.path);
                (file.path != document.file.path, occurrences(document.text.as_str(), module).next().is_none())
            });
            total += namesakes.len();
            for (key, hit) in namesakes.iter().take(at_most) {
                let parts = read_document(self.snapshot, self.backends, repo, &hit.file.path)
                    .map(|home| home.parts_of(key, name));
                found.extend(parts.unwrap_or_default().first().map(|part| Definition::declared(part, Basis::Name)));
            }
        }
        found.truncate(at_most);
        Ok((found, total))
    }
}

pub(super) fn is_import(backends: &Backends<'_>, target: &Definition) -> bool {
    let name = target.name_span;
    let facts =
        target.is_local.then(|| facts_of(backends, &target.document, |body| body.contains(name)).ok()).flatten();
    facts.is_some_and(|facts| facts.bindings_at(name).iter().any(|&id| facts[id].role == Role::Import))
}

/// The one thing that the name at `word` most likely means.
pub fn meaning_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    document: &Document,
    word: Span,
) -> Result<Option<Definition>> {
    match document.outline().named_at(word.start()) {
        Some(own) => Ok(Some(Definition::declared(&document.part(own), Basis::Resolved))),
        None => Ok(definitions_of(snapshot, backends, document, word)?.into_iter().next()),
    }
}

/// The other places that name a local variable, a parameter or an attribute such as `self.a`.
pub fn uses_of_local(snapshot: &Snapshot<'_>, backends: &Backends<'_>, local: &Definition) -> Result<Vec<Reference>> {
    let document = &local.document;
    let mut uses = match look_up(snapshot, backends, Lookup::References, document, &[local.span.start()], Need::Answer)?
    {
        Some(answer) => {
            let reference = |found: &Location| {
                let home = document_at(snapshot, backends, document, found).ok()?;
                Some(Reference::new(
                    TextPlace::in_document(&home, span_of(&backends.ledger, found, &home.text)?),
                    Basis::Server,
                ))
            };
            answer.concat().iter().filter_map(reference).collect()
        }
        None => resolved_uses_of_local(snapshot, backends, local).unwrap_or_default(),
    };
    uses.retain(|Reference { place, .. }| place.path != document.file.path || place.span != local.span);
    Ok(uses)
}

fn resolved_uses_of_local(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    local: &Definition,
) -> Option<Vec<Reference>> {
    let (home, name) = (&local.document, local.name.as_str());
    let world = RootWorld::new(snapshot, backends, &home.repo, &home.file.language, Focus::Place(home, local.span));
    let sources = Sources::new(&world, &home.file.language);
    let resolver = Resolver::new(&sources);
    let referent = resolver.local_referent(sources.at(&home.file.path, &[local.span])?, local.span)?;
    let paths = if referent.is_member() { world.spelling(name) } else { vec![home.file.path.clone()] };
    let mut found = Vec::new();
    for document in paths.iter().filter_map(|path| world.document(path)) {
        let words: Vec<Span> = occurrences(document.text.as_str(), name).collect();
        let Some(source) = sources.at(&document.file.path, &words) else { continue };
        let reference = |word: Span| {
            Some(Reference::new(
                TextPlace::in_document(&document, word),
                resolver.basis_at(source, word, &referent, referent.is_member())?,
            ))
        };
        found.extend(words.into_iter().filter_map(reference));
    }
    Some(found)
}
