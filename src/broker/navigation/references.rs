//! Where a symbol is used: what its server lists, and what the source shows beside that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::hierarchy::subtypes_of;
use super::locations::{in_workspace, look_up, span_of};
use super::sifting::{Sieve, sift};
use super::uses::{referent_of, resolved_uses, spelled_uses};
use super::{Reference, ReferenceQuery};
use crate::broker::backends::Need;
use crate::broker::doubts::note_skipped;
use crate::broker::facts::facts_of_text;
use crate::broker::text_search::{enclosing_document, read_for_search};
use crate::broker::world::{Focus, RootWorld};
use crate::broker::{Backend, Backends, Part, Scope, Snapshot, TextPlace};
use crate::model::{Declaration, Outline, Result, Span, word_at};
use crate::resolve::{Basis, Sources};
use crate::servers::{Location, Lookup};
use crate::workspace::Hidden;

const MAX_PARTS_ASKED: usize = 8;

pub fn references_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    mut query: ReferenceQuery<'_>,
) -> Result<Vec<Reference>> {
    let (parts, name) = (query.parts, query.name());
    let (home, language) = (&parts[0].document, &parts[0].document.file.language);
    let (mut locations, mut has_server) = (Vec::new(), backends.choice != Backend::Syntax);
    for Part { document, index } in parts.iter().filter(|_| query.is_present).take(MAX_PARTS_ASKED) {
        let name = document.outline().get(*index).short_name_offset();
        let answer = look_up(snapshot, backends, Lookup::References, document, &[name], Need::Answer)?;
        has_server = answer.is_some();
        let Some(answer) = answer else { break };
        locations.extend(answer.concat());
    }

    backends.ledger.answered_by(Outline::SYNTAX);
    let world_of = |repo| RootWorld::new(snapshot, backends, repo, language, Focus::Word(name));
    let (repos, world) = (backends.broker.repos_with(&home.repo), world_of(&home.repo));
    let sources = Sources::new(&world, language);
    let referent = referent_of(&sources, &query);
    if referent.is_none() {
        add_heirs(snapshot, backends, &world.scope, &mut query)?;
    }
    let mut seen = resolved_uses(backends, (&world, &sources), &mut query, referent.as_ref());
    seen.extend(spelled_uses(snapshot, backends, &world, &query));
    note_skipped(&backends.ledger, &world.scope, Hidden::Code);
    for other in repos.iter().filter(|repo| !Arc::ptr_eq(repo, &home.repo)).map(world_of) {
        seen.extend(resolved_uses(backends, (&other, &Sources::new(&other, language)), &mut query, None));
        seen.extend(spelled_uses(snapshot, backends, &other, &query));
        note_skipped(&backends.ledger, &other.scope, Hidden::Code);
    }
    backends.caller.check_cancelled()?;

    let mut found = verified_locations(snapshot, backends, &query, &locations);
    // In `Till a(1)`, a server marks the variable and syntax the type.
    let is_by_line = query.constructed.is_some() && query.is_used_implicitly();
    let identity = |Reference { place, .. }: &Reference| {
        let (root, path, offset) = place.identity();
        (root, path, if is_by_line { place.text.line_of(offset) } else { offset })
    };
    let known: BTreeSet<_> = found.iter().map(identity).collect();
    seen.retain(|reference| !known.contains(&identity(reference)));
    if has_server {
        let is_left = |reference: &mut Reference| {
            reference.basis == Basis::Name || (backends.choice == Backend::Lsp && reference.basis == Basis::Resolved)
        };
        let left = seen.extract_if(.., is_left).collect();
        found.extend(sift(
            &Sieve {
                snapshot,
                backends,
                scope: &world.scope,
                query: &query,
                sources: &sources,
                referent: referent.as_ref(),
            },
            left,
        )?);
    }
    if !has_server && query.is_used_unspelled() {
        backends
            .ledger
            .gap(format!("Code can use {name} without spelling it; only a language server lists such uses."));
    }
    found.extend(seen);
    // No server can be exact about what is gone.
    found.retain(|reference| {
        reference.basis == Basis::Server || backends.choice != Backend::Lsp || !(has_server && query.is_present)
    });
    Ok(found)
}

/// A class with no constructor of its own is constructed by its base's.
fn add_heirs(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope: &Scope,
    query: &mut ReferenceQuery<'_>,
) -> Result<()> {
    let inherits = query.definition().members.inherits_constructors;
    let Some(base) = query.constructed.clone().filter(|_| inherits) else { return Ok(()) };
    let members = query.definition().members;
    let has_no_constructor = |heir: Declaration<'_>| !heir.children().any(|member| members.is_constructor(member));
    for heir in subtypes_of(snapshot, backends, scope, base.declaration().name(), &has_no_constructor)? {
        query.spellings.insert(heir.declaration().name().to_owned());
        query.keys.insert(scope.repo.key_of(&heir.file, heir.declaration()));
    }
    Ok(())
}

/// A server's index can lag, so each location must hold the name, or another word in a file that has the name.
fn verified_locations(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    query: &ReferenceQuery<'_>,
    locations: &[Location],
) -> Vec<Reference> {
    let (home, mut by_file) = (&query.parts[0].document, BTreeMap::<_, Vec<&Location>>::new());
    locations.iter().for_each(|location| by_file.entry(&location.path).or_default().push(location));
    let mut found = Vec::new();
    for (path, locations) in by_file {
        let Some((repo, path)) = in_workspace(backends.broker, home, path) else { continue };
        let Some(text) = read_for_search(snapshot, backends, &repo, &path, |_| true) else { continue };
        let document = enclosing_document(snapshot, backends, &repo, &path, &text);
        let (language, outline) =
            document.as_ref().map_or((&home.file.language, None), |own| (&own.file.language, Some(&own.file.outline)));
        let spans: Vec<Span> =
            locations.iter().filter_map(|location| span_of(&backends.ledger, location, &text)).collect();
        let facts = facts_of_text(backends, &repo, language, &path, &text, outline, |body| {
            spans.iter().any(|span| span.overlaps(body))
        });
        let Some(facts) = backends.ledger.or_skipped(&path, facts) else { continue };
        let words = query.words_in(text.as_str());
        let used = |span: Span| {
            let spelled = words
                .get(words.partition_point(|word| word.start() < span.start()))
                .copied()
                .filter(|word| span.contains(*word));
            let is_other_word = !words.is_empty() && word_at(text.as_str(), span.start()) == Some(span);
            let declared = |word: Span| facts.outline.named_at(word.start()).filter(|_| facts.uses_at(word).is_empty());
            let word = spelled.or(is_other_word.then_some(span));
            let word = word.filter(|word| query.admits(&text, &facts, *word));
            word.or(Some(span)
                .filter(|_| query.is_used_implicitly() && !declared(span).is_some_and(|one| one.kind.is_callable())))
        };
        for span in spans.iter().copied().filter_map(used) {
            let place = TextPlace {
                repo: repo.clone(),
                path: path.clone(),
                text: text.clone(),
                span,
                document: document.clone(),
            };
            found.push(Reference::new(place, Basis::Server));
        }
    }
    found
}
