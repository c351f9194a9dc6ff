//! The calls and the literals that make a value of a type, for a field that came or went.

use super::call_sites::{CallSite, Judge};
use super::sides::Sides;
use super::uses::uses_of_present;
use crate::broker::navigation::Reference;
use crate::broker::{Backend, Part, TextPlace};
use crate::lang::review::Breaks;
use crate::model::{Kind, Result, Span, TokenKind, closer};
use crate::resolve::Basis;

pub fn of_new_field(sides: Sides<'_>, field: &Part) -> Result<Vec<CallSite>> {
    let Some(owner) = field.declaration().parent() else { return Ok(Vec::new()) };
    let mut all = constructions(sides, &field.document.part(owner))?;
    for site in all.iter_mut().filter(|site| site.reference.basis == Basis::Resolved) {
        site.is_broken |= is_literal_without(&site.reference.place, field);
    }
    Ok(all)
}

/// Those that passed it by position, and so do not spell its name.
pub fn broken_by_removed_field(sides: Sides<'_>, field: &Part) -> Result<Vec<CallSite>> {
    let (own, file) = (field.declaration(), &field.document.file);
    let later_owner = || {
        let owner = field.document.part(own.parent()?);
        let parameters = (file.language.definition.review.headers.implied_parameters)(&owner.signature())?;
        parameters.iter().find(|one| one.name == own.name())?;
        sides.set.after(&file.path)?.parts_of(&owner.key(), "").pop()
    };
    let all = later_owner().map(|owner| constructions(sides, &owner)).transpose()?.unwrap_or_default();
    Ok(all.into_iter().filter(|site| site.is_broken).collect())
}

fn constructions(sides: Sides<'_>, owner: &Part) -> Result<Vec<CallSite>> {
    let (language, backends) = (&owner.document.file.language, sides.backends.aside(Backend::Syntax));
    if !language.has_grammar {
        return Ok(Vec::new());
    }
    let mut uses = uses_of_present(sides, &backends, std::slice::from_ref(owner))?;
    uses.extend(uses.iter().filter_map(|one| as_self(one, owner)).flatten().collect::<Vec<_>>());
    sides.backends.ledger.take_on(&backends.ledger.coverage());
    let resolver = sides.after.resolver(language);
    let judge = Judge { sides, old: &[], new: &[], breaks: Breaks::Maybe };
    let makes_one = |Reference { place, .. }: &Reference| {
        let around = place.document.iter().flat_map(|user| user.outline().around(place.span.start()));
        place.text.as_str()[place.span.end()..].trim_start().starts_with(['(', '{'])
            && around.into_iter().all(|one| !one.header.contains(place.span))
    };
    Ok(uses.into_iter().filter(makes_one).map(|one| judge.site(Some(&resolver), one, false)).collect())
}

/// For a use that names the type as what a block is for, each `Self` in that block.
fn as_self(Reference { place, basis, .. }: &Reference, owner: &Part) -> Option<Vec<Reference>> {
    let document = place.document.as_ref()?;
    let block = document.outline().around(place.span.start()).next().filter(|one| one.kind == Kind::Impl)?;
    block.name_path().last().filter(|name| *name == owner.declaration().name())?;
    let tokens = document.file.language.definition.spelling.lexicon.tokens(document.text.as_str(), block.span);
    let words = tokens.iter().filter(|token| document.text.slice(token.span) == "Self");
    Some(
        words
            .map(|word| Reference { place: TextPlace::in_document(document, word.span), basis: *basis, depth: 1 })
            .collect(),
    )
}

fn is_literal_without(TextPlace { text, span, document, .. }: &TextPlace, field: &Part) -> bool {
    let definition = &field.document.file.language.definition;
    let user = document.as_ref().and_then(|user| user.outline().around(span.start()).next());
    let rest = Span::new(span.end(), user.map_or(text.len(), |user| user.span.end()));
    let tokens = definition.spelling.lexicon.tokens(text.as_str(), rest);
    let code = tokens.iter().filter(|token| token.kind != TokenKind::Comment);
    let code: Vec<&str> = code.map(|token| text.slice(token.span)).collect();
    let end = closer(code.iter().copied(), false).filter(|_| code[0] == "{");
    end.is_some_and(|end| (definition.review.breaks.literal_lacks)(&code[1..end], &field.signature()))
}
