//! What an entry means to other code, once the files around it are taken into account.

use serde::Serialize;

use super::publicity::is_marked;
use super::sides::Sides;
use super::survival::as_it_survives;
use super::view::View;
use crate::broker::{Document, Part};
use crate::changes::{Class, Entry, Reason, Relation, compare_headers};
use crate::lang::review::{Breaks, Finding, TestRole, Typing, is_test_path};
use crate::model::{Declaration, Kind, occurrences};
use crate::resolve::World;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Product,
    Test,
    /// It stands in a file of tests, or in a test.
    TestSupport,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    pub public: bool,
    pub breaks: Breaks,
    pub breaks_because: String,
    #[serde(skip)]
    pub purpose: Purpose,
}

impl Standing {
    pub fn is_breaking(&self) -> bool {
        self.public && self.breaks == Breaks::Yes
    }
}

pub fn standing_of(sides: Sides<'_>, entry: &Entry) -> Standing {
    let [old, new] = sides.set.parts(entry);
    let is_marked = |part: &Part| is_marked(sides.backends, part);
    let finding = match (&old, &new, entry.finding.breaks) {
        (Some(old), None, Breaks::Yes) => as_it_survives(sides, old),
        (Some(old), Some(new), Breaks::No | Breaks::Maybe)
            if entry.verdict.change == Class::SignatureChanged && is_marked(old) && !is_marked(new) =>
        {
            Some(Breaks::Yes.because("it is no longer exported"))
        }
        (Some(old), Some(new), Breaks::Yes) => {
            let alias = entry.finding.unless_aliases.iter().find(|name| is_alias(sides, [old, new], name));
            alias.map(|name| {
                Breaks::Maybe.because(format!("{}, unless `{name}` is the same type", entry.finding.because))
            })
        }
        (None, Some(new), Breaks::No) => as_a_newcomer(sides, entry, new),
        _ => None,
    };
    let Finding { breaks, because, .. } = finding.unwrap_or_else(|| entry.finding.clone());
    // What an addition breaks is the use of its owner.
    let owner = new.as_ref().filter(|_| old.is_none() && breaks != Breaks::No).and_then(|new| {
        new.declaration().parent().filter(|owner| owner.kind.is_type()).map(|owner| new.document.part(owner))
    });
    let public = new.iter().chain(&owner).any(|new| sides.after.is_public(new))
        || old.as_ref().is_some_and(|old| sides.before.is_public(old));
    let newest = new.map(|new| (sides.after, new)).or(old.map(|old| (sides.before, old)));
    let purpose = newest.map_or(Purpose::Product, |(view, part)| purpose_of(view, &part));
    Standing { public, breaks, breaks_because: because, purpose }
}

/// A new member of a type that moved, or in a new part of one, is new to that type's users. One that hides an inherited
/// member replaces it.
fn as_a_newcomer(sides: Sides<'_>, entry: &Entry, new: &Part) -> Option<Finding> {
    let (own, Document { file, text, .. }) = (new.declaration(), &new.document);
    let (owner, definition) = (own.parent().filter(|owner| owner.kind.is_type())?, &file.language.definition);
    let is_owner =
        |other: &&Entry| other.after.as_ref().is_some_and(|site| site.path == file.path && site.index == owner.index);
    if let Some(added) = sides.set.entries.iter().find(is_owner).filter(|other| other.before.is_none()) {
        let is_required = || {
            (definition.review.breaks.is_required)(&definition.signature(own, text), &definition.signature(owner, text))
        };
        let has_moved = added.counterpart.as_ref().is_some_and(|other| other.relation == Relation::Moved);
        let merges = added.verdict.reason == Some(Reason::PartAdded);
        return ((has_moved || merges) && entry.counterpart.is_none() && is_required())
            .then(|| Breaks::Yes.because("each implementation must now have it"));
    }
    let bases = new.document.outline().iter().filter(|other| owner.bases().any(|base| base == other.name()));
    let hidden =
        bases.flat_map(Declaration::children).find(|other| other.name() == own.name() && own.kind.is_callable())?;
    let finding = compare_headers(definition.signature(hidden, text), definition.signature(own, text), definition)?;
    let is_unchecked = definition.review.breaks.typing == Typing::Unchecked;
    (is_unchecked && finding.breaks != Breaks::No)
        .then(|| finding.breaks.because(format!("it hides `{}`, and {}", hidden.qualified_name(), finding.because)))
}

fn purpose_of<'a>(view: &'a View<'a>, part: &Part) -> Purpose {
    let (span, parts) = (part.declaration().span, view.test_parts(&part.document));
    let is_module_of_tests =
        |one: Declaration<'_>| one.kind == Kind::Module && parts.iter().any(|test| one.span.contains(test.span));
    match parts.iter().find(|test| test.span.contains(span)) {
        Some(test) if matches!(test.role, TestRole::Test(_) | TestRole::Inherited) && test.span.end() == span.end() => {
            Purpose::Test
        }
        Some(_) => Purpose::TestSupport,
        None if is_test_path(&part.document.file.path)
            || parts.iter().any(|test| span.contains(test.span))
            || part.declaration().ancestors().any(is_module_of_tests) =>
        {
            Purpose::TestSupport
        }
        None => Purpose::Product,
    }
}

fn is_alias(sides: Sides<'_>, parts: [&Part; 2], name: &str) -> bool {
    let in_side = |(view, part): (_, &Part)| {
        let (text, world) = (part.document.text.as_str(), View::world(view, &part.document.file.language));
        let is_one = |own: Declaration<'_>| {
            own.kind == Kind::Variable || (own.kind == Kind::Type && own.signature().contains('='))
        };
        occurrences(text, name).any(|word| text[..word.start()].ends_with(" as "))
            || world.declaring(name).iter().any(|namesake| is_one(namesake.declaration()))
    };
    [sides.before, sides.after].into_iter().zip(parts).any(in_side)
}
