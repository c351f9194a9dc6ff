//! Where a name is defined.

use super::super::{Backend, Document, TextPlace};
use super::Definition;
use super::guess::guesses_for;
use super::locations::{document_at, look_up, span_of, targets_of};
use crate::broker::backends::Need;
use crate::broker::facts::facts_of;
use crate::broker::{Backends, Snapshot};
use crate::model::{Result, Span, occurrences};
use crate::servers::{Location, Lookup};

const MAX_GUESSES: usize = 20;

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
        found.extract_if(.., is_dead_end).map(|import| Definition { exact: false, ..import }).collect();
    // Some servers answer nothing for a name that is itself the definition.
    if let Some(own) = document.outline().named_at(word.start()).filter(|_| found.is_empty()) {
        found.push(Definition::declared(&document.part(own), false));
    }
    if found.is_empty() && backends.choice != Backend::Lsp {
        found = guesses_for(snapshot, backends, document, &*facts_of(backends, document)?, word)?
            .into_iter()
            .map(|(_, guess)| guess)
            .collect();
        if found.len() > MAX_GUESSES {
            backends.ledger.gap(format!(
                "These are the likeliest {MAX_GUESSES} of {} namesakes; search_symbol lists them all.",
                found.len()
            ));
            found.truncate(MAX_GUESSES);
        }
    }
    Ok(if found.is_empty() { dead_ends } else { found })
}

pub(super) fn is_import(backends: &Backends<'_>, target: &Definition) -> bool {
    target.is_local && facts_of(backends, &target.document).is_ok_and(|facts| facts.is_in_import(target.span.start()))
}

/// The one thing that the name at `word` most likely means.
pub fn meaning_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    document: &Document,
    word: Span,
) -> Result<Option<Definition>> {
    match document.outline().named_at(word.start()) {
        Some(own) => Ok(Some(Definition::declared(&document.part(own), false))),
        None => Ok(definitions_of(snapshot, backends, document, word)?.into_iter().next()),
    }
}

/// The other places that name a local variable, a parameter or an attribute such as `self.a`.
pub fn uses_of_local(snapshot: &Snapshot<'_>, backends: &Backends<'_>, local: &Definition) -> Result<Vec<TextPlace>> {
    let (document, text) = (&local.document, &local.document.text);
    let mut places: Vec<TextPlace> =
        match look_up(snapshot, backends, Lookup::References, document, &[local.span.start()], Need::Answer)? {
            Some(answer) => {
                let place = |found: &Location| {
                    document_at(snapshot, backends, document, found).ok().and_then(|home| {
                        Some(TextPlace::in_document(&home, span_of(&backends.ledger, found, &home.text)?))
                    })
                };
                answer.concat().iter().filter_map(place).collect()
            }
            None => {
                let facts = facts_of(backends, document)?;
                let binding = |word: Span| facts.binding_of(text, word).map(|binding| binding.name);
                let own = binding(local.span);
                let uses = occurrences(text.as_str(), &local.name)
                    .filter(|word| facts.mentions(*word) && own.is_some() && binding(*word) == own);
                uses.map(|word| TextPlace::in_document(document, word)).collect()
            }
        };
    places.retain(|place| place.path != document.file.path || place.span != local.span);
    Ok(places)
}
