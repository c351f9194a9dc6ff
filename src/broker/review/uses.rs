//! The uses of a changed declaration: those that the later side has, and those that it kept from the earlier one.

use std::collections::{BTreeMap, HashMap};

use super::call_sites::Judge;
use super::sides::Sides;
use crate::broker::navigation::{Reference, ReferenceQuery, in_order, references_of};
use crate::broker::selection::select_symbol;
use crate::broker::{Backend, Backends, Part, Selector, TextPlace};
use crate::changes::{carried_to, kept_lines};
use crate::model::{ErrorCode, Result};
use crate::resolve::Basis;

pub fn uses_of_present(sides: Sides<'_>, backends: &Backends<'_>, parts: &[Part]) -> Result<Vec<Reference>> {
    let (later, key) = (sides.after.snapshot(), parts[0].key());
    // A key can have parts in other files too.
    let outlining = if parts[0].document.file.language.has_grammar { Backend::Syntax } else { backends.choice };
    let whole =
        match select_symbol(later, &backends.aside(outlining), &Selector { key: Some(&key), ..Selector::default() }) {
            Err(error) if !matches!(error.code, ErrorCode::SymbolNotFound | ErrorCode::BackendUnavailable) => {
                return Err(error);
            }
            selected => selected.ok(),
        };
    let query = ReferenceQuery::as_callers_see_it(whole.as_ref().map_or(parts, |symbol| &symbol.parts));
    Ok(in_order(references_of(later, backends, query)?))
}

/// Each with whether it is known to have meant the symbol. What is gone can be resolved to only on the earlier side.
pub fn uses_of(sides: Sides<'_>, backends: &Backends<'_>, judge: &Judge<'_, '_>) -> Result<Vec<(Reference, bool)>> {
    let parts = judge.old;
    let present = match judge.new {
        [] => {
            let mut query = ReferenceQuery::of(parts, false);
            query.is_present = false;
            references_of(sides.after.snapshot(), backends, query)?
        }
        new => uses_of_present(sides, backends, new)?,
    };
    if !judge.is_gone_from_its_place() {
        return Ok(present.into_iter().map(|one| (one, false)).collect());
    }
    let (language, mut earlier) = (&parts[0].document.file.language, Vec::new());
    if language.has_grammar {
        let syntax = backends.aside(Backend::Syntax);
        earlier = references_of(sides.before.snapshot(), &syntax, ReferenceQuery::of(parts, false))?;
        backends.ledger.take_on(&syntax.ledger.coverage());
    }
    let mut lines = HashMap::new();
    let carried = |Reference { place, .. }: Reference| {
        let path = sides.other_path(0, &place.path)?;
        let document = sides.after.world(language).document(path)?;
        let line = place.text.line_of(place.span.start());
        let kept = match place.text.hash() == document.text.hash() {
            true => line,
            false => {
                (*lines.entry(path.clone()).or_insert_with(|| kept_lines(&place.text, &document.text)).get(line)?)?
            }
        };
        let place = TextPlace::in_document(&document, carried_to(place.span, &place.text, &document.text, kept));
        Some((place.identity(), Reference { place, basis: Basis::Resolved, depth: 1 }))
    };
    let certain: BTreeMap<_, _> =
        earlier.into_iter().filter(|one| one.basis == Basis::Resolved).filter_map(carried).collect();
    let all = in_order(present.into_iter().chain(certain.values().cloned()).collect());
    let marked = |one: Reference| {
        let was_resolved = certain.contains_key(&one.place.identity());
        (one, was_resolved)
    };
    Ok(all.into_iter().map(marked).collect())
}
