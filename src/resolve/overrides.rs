//! The members that must follow another's header. It starts from their name, as a type can have thousands of heirs.

use super::meaning::Found;
use super::sources::{At, Search};
use super::{Referent, Resolver, Source};
use crate::lang::Subtyping;
use crate::model::{BindingId, BindingTraits, Declaration, ShapeId, Span};

impl<'w> Resolver<'w> {
    /// The members that override or implement one, or that were written for its `earlier` header.
    pub fn overrides(&self, referent: &Referent<'w>, earlier: Declaration<'_>) -> Vec<(&'w Source, Span)> {
        let Some(ours) = referent.owner.filter(|_| !referent.is_constructor) else { return Vec::new() };
        let had_overloads = earlier.parent().is_some_and(|owner| {
            owner
                .children()
                .any(|other| other.name() == earlier.name() && other.descriptors_hash != earlier.descriptors_hash)
        });
        let follows_it = |member: &At<'w, BindingId>| {
            let is_same = |own: &At<'w, BindingId>| self.has_same_parameters(&Found::from(*member), &(*own).into());
            let was_same =
                || member.declaration().is_some_and(|own| own.own_descriptors() == earlier.own_descriptors());
            let is_overload =
                member.traits.contains(BindingTraits::OVERLOAD) && self.subtyping() == Subtyping::Inherited;
            let is_alone = || !had_overloads && member.to(member.scope).bindings_named(member.word).count() == 1;
            (self.rules.is_dynamic
                || !member.traits.contains(BindingTraits::STATIC)
                || self.subtyping() == Subtyping::ByBlocks)
                && member.owner().is_some_and(|theirs| theirs != ours && self.stands_in_for(theirs, ours))
                && (!is_overload || was_same() || referent.bindings.iter().any(is_same) || is_alone())
        };
        let namesakes = self.sources.search(Search::Declarations, earlier.short_name());
        let members = namesakes.iter().flat_map(|namesake| self.bindings_of(namesake));
        let found = members.filter(|member| self.bounded(|| follows_it(member)).unwrap_or(false));
        found.map(|member| (member.source, member.name)).collect()
    }

    fn stands_in_for(&self, heir: At<'w, ShapeId>, base: At<'w, ShapeId>) -> bool {
        match self.subtyping() {
            Subtyping::Inherited => self.descends_from(heir, base) || self.satisfies(heir, base),
            Subtyping::ByBlocks => self.implements(heir, base),
            Subtyping::ByMethods => self.extended_by(heir).is_some_and(|own| own != base && self.satisfies(own, base)),
        }
    }
}
