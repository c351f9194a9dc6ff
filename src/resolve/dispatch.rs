//! Whether a use of one member may run another.

use super::meaning::{Found, Meaning};
use super::members::Asked;
use super::sources::At;
use super::types::{Class, Type};
use super::{Referent, Resolver, Source};
use crate::lang::Subtyping;
use crate::model::{BindingId, BindingTraits, Role, ShapeId, ShapeTraits, Span, Term, TermId, UseForm, UseId};

impl<'w> Resolver<'w> {
    /// Whether what is declared at `name` overrides or implements the symbol, or the symbol that.
    pub fn dispatches_from(&self, source: &'w Source, name: Span, referent: &Referent<'w>) -> bool {
        let dispatches = |&id: &BindingId| self.dispatches(&source.at(id).into(), referent);
        self.bounded(|| source.facts.bindings_at(name).iter().any(dispatches)).unwrap_or(true)
    }

    /// Whether the symbol's owner may be an heir of a library's type with this name.
    pub fn may_inherit_from_library(&self, referent: &Referent<'w>, name: &str) -> bool {
        let may_be_it = |ancestor: &Type<'w>| match ancestor.class() {
            Some(Class { shape, .. }) => {
                shape.source.is_standard() && shape.name.is_some_and(|id| shape.to(id).spelling() == name)
            }
            None => self.subtyping() == Subtyping::Inherited || ancestor.foreign_name() == name,
        };
        let inherits = |owner: At<'w, ShapeId>| self.open_lineage(owner).iter().any(may_be_it);
        self.bounded(|| referent.owner.is_some_and(inherits)).unwrap_or(true)
    }

    /// Whether one of the two overrides or implements the other.
    pub(super) fn dispatches(&self, found: &Found<'w>, referent: &Referent<'w>) -> bool {
        let Some(((member, theirs), ours)) =
            found.binding().and_then(|one| Some((one, one.owner()?))).zip(referent.owner)
        else {
            return false;
        };
        let is_fixed = |one: &At<'w, BindingId>| {
            one.role == Role::Type || (one.traits.contains(BindingTraits::STATIC) && !self.rules.is_dynamic)
        };
        let is_namesake = referent.bindings.is_empty() || referent.bindings.iter().any(|own| own.word == member.word);
        if theirs == ours
            || !is_namesake
            || referent.is_constructor
            || is_fixed(&member)
            || referent.bindings.iter().any(is_fixed)
        {
            return false;
        }
        let has_overloads = member.traits.contains(BindingTraits::OVERLOAD) && self.subtyping() == Subtyping::Inherited;
        let is_same = |own: &At<'w, BindingId>| self.has_same_parameters(&member.into(), &(*own).into());
        (!has_overloads || referent.bindings.is_empty() || referent.bindings.iter().any(is_same))
            && self.are_kin(ours, theirs)
    }

    pub(super) fn are_kin(&self, a: At<'w, ShapeId>, b: At<'w, ShapeId>) -> bool {
        let members = &self.sources.definition().members;
        let is_interface = |one: At<'w, ShapeId>| one.traits.contains(ShapeTraits::INTERFACE);
        match members.subtyping {
            Subtyping::ByBlocks => self.implements(a, b) || self.implements(b, a),
            Subtyping::ByMethods => self
                .extended_by(a)
                .zip(self.extended_by(b))
                .is_some_and(|(a, b)| self.lends_to_implementer(a, b) || self.lends_to_implementer(b, a)),
            Subtyping::Inherited => {
                self.descends_from(a, b)
                    || self.descends_from(b, a)
                    || self.satisfies(a, b)
                    || self.satisfies(b, a)
                    || ((members.has_mixins || is_interface(a) != is_interface(b)) && self.share_an_heir(a, b))
            }
        }
    }

    /// Whether `shape`, or a type that embeds it, satisfies `interface`.
    fn lends_to_implementer(&self, shape: At<'w, ShapeId>, interface: At<'w, ShapeId>) -> bool {
        interface.traits.contains(ShapeTraits::INTERFACE)
            && (self.satisfies(shape, interface)
                || self.heirs_of(shape).iter().any(|&heir| self.satisfies(heir, interface)))
    }

    pub(super) fn implements(&self, block: At<'w, ShapeId>, interface: At<'w, ShapeId>) -> bool {
        let names_it =
            |&named: &TermId| self.type_of(block.to(named)).class().is_some_and(|class| class.shape == interface);
        block.extends.is_some() && block.interfaces.iter().any(names_it)
    }

    /// Whether `shape` has all that a structural `interface` requires.
    pub(super) fn satisfies(&self, shape: At<'w, ShapeId>, interface: At<'w, ShapeId>) -> bool {
        let is_abstract = shape.traits.contains(ShapeTraits::INTERFACE) && self.rules.is_dynamic;
        interface.traits.contains(ShapeTraits::STRUCTURAL | ShapeTraits::INTERFACE)
            && !is_abstract
            && self.has_members_of(shape, interface)
    }

    pub(super) fn has_members_of(&self, shape: At<'w, ShapeId>, interface: At<'w, ShapeId>) -> bool {
        let value = Type::Object(shape.into());
        self.required_by(interface).iter().all(|one| {
            let own = self.declared_member(&value, &value, Asked::named(one.spelling()));
            own.has_any() || (own.is_open && self.open_lineage(shape).iter().any(|ancestor| ancestor.class().is_none()))
        })
    }

    pub(super) fn required_by(&self, interface: At<'w, ShapeId>) -> Vec<At<'w, BindingId>> {
        let lineage = self.open_lineage(interface);
        let parts =
            lineage.iter().filter_map(Type::class).map(|class| class.shape).filter(|part| !part.source.is_standard());
        let members = parts.flat_map(|part| part.to(part.members).bindings());
        // An interface may extend a class, of which it has what a value has.
        let is_of_class = |one: &At<'w, BindingId>| {
            one.owner().is_some_and(|owner| !owner.traits.contains(ShapeTraits::INTERFACE))
                && (one.traits.contains(BindingTraits::STATIC)
                    || self.sources.definition().members.constructor_names.contains(&one.spelling()))
        };
        members
            .filter(|one| !one.traits.contains(BindingTraits::OPTIONAL) && !one.name.is_empty() && !is_of_class(one))
            .collect()
    }

    /// Whether some class has both among its ancestors, or is one and has the other.
    pub(super) fn share_an_heir(&self, a: At<'w, ShapeId>, b: At<'w, ShapeId>) -> bool {
        self.descends_from(a, b) || self.heirs_of(a).iter().any(|&heir| self.descends_from(heir, b))
    }

    /// As `append(a)` does after `append = list.append`, and `api.add()` after `api = { add }`.
    pub(super) fn calls_through_variable(
        &self,
        used: At<'w, UseId>,
        meaning: &Meaning<'w>,
        referent: &Referent<'w>,
    ) -> bool {
        let holds_it = |variable: At<'w, BindingId>| match *variable.to(variable.value).get() {
            Term::Use(id) if matches!(variable.role, Role::Variable | Role::Field) => {
                self.meaning_of(variable.to(id)).targets().any(|found| referent.is(found))
            }
            _ => false,
        };
        used.call.is_some() && meaning.targets().filter_map(Found::binding).any(holds_it)
    }

    /// The name of the interface that a block implements.
    pub(super) fn interface_of(&self, block: At<'w, ShapeId>) -> Option<&'w str> {
        self.type_of(block.to(*block.interfaces.first().filter(|_| block.extends.is_some())?)).name()
    }

    /// Which of the blocks that implement one interface a call runs can depend on types that are not known.
    pub(super) fn is_for_same_interface(&self, found: &Found<'w>, referent: &Referent<'w>) -> bool {
        let theirs = found.binding().and_then(At::owner).and_then(|block| self.interface_of(block));
        theirs.is_some() && theirs == referent.owner.and_then(|block| self.interface_of(block))
    }

    /// Whether it is named as a member of a library's interface that the symbol is written for.
    pub(super) fn goes_through_library(&self, used: At<'w, UseId>, referent: &Referent<'w>) -> bool {
        let (UseForm::Member(receiver), Some(interface)) =
            (used.form, referent.owner.and_then(|block| self.interface_of(block)))
        else {
            return false;
        };
        let receiver = self.type_of(used.to(receiver));
        match if let Type::Of(value) = &receiver { value } else { &receiver } {
            Type::Variable(variable) => {
                self.bound_of(*variable).parts().iter().any(|bound| bound.name() == Some(interface))
            }
            Type::Object(_) if !matches!(receiver, Type::Of(_)) => false,
            named => named
                .parts()
                .iter()
                .any(|part| if let Type::Of(value) = part { value.name() } else { part.name() } == Some(interface)),
        }
    }
}
