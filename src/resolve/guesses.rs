//! Whether a use that leads nowhere may mean a symbol all the same.

use super::meaning::{Found, Meaning};
use super::sources::At;
use super::types::Type;
use super::{Referent, Resolver};
use crate::lang::{Extensions, Subtyping};
use crate::model::{BindingId, BindingTraits, Kind, Role, ScopeKind, ShapeTraits, Space, Term, TermId, UseForm, UseId};

impl<'w> Resolver<'w> {
    pub(super) fn may_be_of_its_kind(&self, used: At<'w, UseId>, referent: &Referent<'w>) -> bool {
        let space = referent.bindings.iter().map(|one| one.space).reduce(|a, b| a | b);
        let space = space.unwrap_or(if referent.kind == Kind::Macro { Space::MACRO } else { !Space::MACRO });
        used.space.intersects(space)
    }

    /// Whether a use that leads nowhere has a form that could lead to the symbol.
    pub(super) fn may_reach(&self, used: At<'w, UseId>, meaning: &Meaning<'w>, referent: &Referent<'w>) -> bool {
        let members = &self.sources.definition().members;
        let is_hidden = |one: &At<'w, BindingId>| {
            one.declaration().is_some_and(|own| self.is_hidden_from(used.source, &one.source.path, own))
        };
        match used.form {
            _ if !referent.bindings.is_empty() && referent.bindings.iter().all(is_hidden) => false,
            _ if self.rules.standard.is_none() || referent.bindings.iter().any(|one| one.space == Space::EXTENSION) => {
                true
            }
            UseForm::Unparsed => true,
            UseForm::Means(_) => !referent.is_member,
            UseForm::Bare => {
                !referent.is_member
                    || members.has_implicit_receiver
                    || used.source.definition().members.has_implicit_receiver
                    || referent.kind == Kind::Variant
                    || meaning.via.is_some()
            }
            UseForm::Label(_) => {
                let is_required = referent.owner.is_none_or(|owner| owner.traits.contains(ShapeTraits::INTERFACE));
                referent.is_member && ((members.has_type_literals && is_required) || !referent.kind.is_callable())
            }
            UseForm::Member(receiver) if self.needs_type(referent) && used.to(receiver).call().is_some() => false,
            UseForm::Member(_)
                if self.needs_path(referent)
                    && used.source.text.as_str()[..used.name.start()].trim_end().ends_with('.') =>
            {
                false
            }
            UseForm::Member(receiver) if referent.is_member => {
                self.may_be_of_owner(&self.type_of(used.to(receiver)), referent)
            }
            UseForm::Member(receiver) => self.may_be_module(used.to(receiver)),
        }
    }

    fn needs_type(&self, referent: &Referent<'w>) -> bool {
        let is_static = |one: &At<'w, BindingId>| {
            one.traits & (BindingTraits::STATIC | BindingTraits::EXTENSION) == BindingTraits::STATIC
        };
        !self.rules.is_dynamic && !referent.bindings.is_empty() && referent.bindings.iter().all(is_static)
    }

    /// Whether it is a block's function that takes no receiver, or no function or field at all.
    fn needs_path(&self, referent: &Referent<'w>) -> bool {
        let has_no_receiver = |one: &At<'w, BindingId>| match *one.to(one.value).get() {
            Term::Function(id) => one.to(id).receiver.is_none(),
            _ => one.role != Role::Field,
        };
        self.subtyping() == Subtyping::ByBlocks
            && !referent.bindings.is_empty()
            && referent.bindings.iter().all(has_no_receiver)
    }

    /// A class that lacks a member may be the base of one that has it, but is not of an unrelated class.
    fn may_be_of_owner(&self, receiver: &Type<'w>, referent: &Referent<'w>) -> bool {
        let Some(owner) = referent.owner.and_then(|owner| self.extended_by(owner)) else { return true };
        let may_be = |arm: &Type<'w>| match arm {
            // Code can give a class a mixin at any time.
            _ if self.rules.extensions == Extensions::Reopening => true,
            Type::Of(value) => self.may_be_of_owner(value, referent),
            Type::Super(class, _) if self.descends_from(owner, class.shape) => false,
            Type::This(class) | Type::Super(class, _) if self.sources.definition().members.has_mixins => {
                let lineage = self.open_lineage(class.shape);
                let is_unused_mixin = || {
                    self.heirs_of(class.shape).is_empty()
                        && !lineage.iter().any(|base| matches!(base, Type::Foreign(..)))
                };
                lineage.contains(&Type::Unknown)
                    || self.share_an_heir(class.shape, owner)
                    || (matches!(arm, Type::This(_)) && is_unused_mixin())
            }
            _ => true,
        };
        receiver.arms().iter().any(may_be)
    }

    fn may_be_module(&self, receiver: At<'w, TermId>) -> bool {
        let value = self.type_of(receiver);
        let is_unseen = value
            .arms()
            .iter()
            .flat_map(Type::parts)
            .any(|arm| matches!(arm, Type::Unknown | Type::Nothing | Type::Module(_)));
        match *receiver.get() {
            _ if !is_unseen => false,
            _ if self.rules.is_dynamic || matches!(value, Type::Module(_)) => true,
            Term::Use(id) => match receiver.to(id).form {
                UseForm::Member(outer) => {
                    receiver.to(id).space.contains(Space::TYPE) && self.may_be_module(receiver.to(outer))
                }
                UseForm::Means(meant) => self.may_be_module(receiver.to(meant)),
                _ => self
                    .meaning_of(receiver.to(id))
                    .targets()
                    .filter_map(Found::binding)
                    .all(|one| one.role == Role::Module),
            },
            Term::Unknown | Term::Module(_) => true,
            _ => false,
        }
    }

    /// The call that a change forgot no longer fits the overload that it was written for.
    pub(super) fn was_written_for(&self, meaning: &Meaning<'w>, referent: &Referent<'w>) -> bool {
        let is_sibling =
            |one: At<'w, BindingId>| one.traits.contains(BindingTraits::OVERLOAD) && one.owner() == referent.owner;
        referent.bindings.is_empty() && meaning.targets().filter_map(Found::binding).any(is_sibling)
    }
}

impl<'w> Referent<'w> {
    /// In a class's own body, type checkers take a name for the member even above its declaration, as a deferred
    /// annotation does. The code that runs does not.
    pub(super) fn is_bound_around(&self, used: At<'w, UseId>) -> bool {
        let scope = used.to(used.scope);
        let is_later = |own: &At<'w, BindingId>| {
            own.to(own.scope) == scope && own.space != Space::FIELD && used.name.end() <= own.name.start()
        };
        used.form == UseForm::Bare && scope.kind == ScopeKind::Class && self.bindings.iter().any(is_later)
    }
}
