//! How a use of a name stands to the symbol that is looked for.

use super::meaning::{Found, Meaning};
use super::members::Asked;
use super::sources::At;
use super::types::{Class, Type};
use super::{Basis, Referent, Resolver, Source};
use crate::lang::Subtyping;
use crate::model::{
    BindingId, BindingTraits, Kind, Role, ShapeId, ShapeTraits, Space, Span, Term, TermId, UseForm, UseId,
};

impl<'w> Resolver<'w> {
    /// `None` if the name at `word` is tied to something else, or cannot be of the symbol's kind. Unless the word
    /// `is_its_name`, only what leads to the symbol counts.
    pub fn basis_at(
        &self,
        source: &'w Source,
        word: Span,
        referent: &Referent<'w>,
        is_its_name: bool,
    ) -> Option<Basis> {
        // A key in a literal is a label too, where it declares the symbol.
        let declares_it = |own: &At<'w, BindingId>| own.name == word && own.source.path == source.path;
        if referent.bindings.iter().any(declares_it)
            && source.uses_at(word).any(|used| matches!(used.form, UseForm::Label(_)))
        {
            return None;
        }
        let find = || {
            let uses = source.uses_at(word).map(|used| self.basis_of_use(used, referent, is_its_name));
            let bindings =
                source.facts.bindings_at(word).iter().map(|&id| source.at(id)).filter(|one| !one.name.is_empty());
            let rebinds =
                bindings.map(|binding| self.basis_of_binding(binding, referent).filter(|_| !referent.is_constructor));
            uses.chain(rebinds).flatten().min()
        };
        self.bounded(find).unwrap_or(is_its_name.then_some(Basis::Name))
    }

    /// The same for a use in another root, to which the symbol's own root is a library.
    pub fn may_mean_library(&self, source: &'w Source, word: Span) -> bool {
        let may_mean = |used: At<'w, UseId>| {
            let meaning = self.meaning_of(used);
            meaning.is_open || meaning.found.is_empty()
        };
        self.bounded(|| source.uses_at(word).any(may_mean)).unwrap_or(true)
    }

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

    /// An assignment is a use of its variable, and an alias one of what it stands for.
    fn basis_of_binding(&self, binding: At<'w, BindingId>, referent: &Referent<'w>) -> Option<Basis> {
        let is_spelled_once = binding.role != Role::Import || binding.source.uses_at(binding.name).next().is_none();
        let meaning = is_spelled_once.then(|| self.follow(binding, Space::all()))?;
        let is_it = meaning.targets().any(|found| referent.is(found));
        is_it.then_some(if meaning.is_certain() { Basis::Resolved } else { Basis::Name })
    }

    fn basis_of_use(&self, used: At<'w, UseId>, referent: &Referent<'w>, is_its_name: bool) -> Option<Basis> {
        let names_constructor = self.sources.definition().members.constructor_names.contains(&used.spelling());
        if referent.is_constructor && !names_constructor {
            return self.basis_of_construction(used, referent, is_its_name);
        }
        if !self.may_be_of_its_kind(used, referent) {
            return None;
        }
        let meaning = self.meaning_of(used);
        if meaning.targets().any(|found| referent.is(found)) {
            let is_kin = |found: &Found<'w>| {
                referent.is(found) || self.dispatches(found, referent) || self.is_for_same_interface(found, referent)
            };
            // Among blocks, the contest is between implementations of one interface.
            let is_doubtful = meaning.is_open || (meaning.is_contested && self.subtyping() != Subtyping::ByBlocks);
            return Some(match meaning.is_certain() {
                true => Basis::Resolved,
                false if !is_doubtful && referent.is_member && meaning.targets().all(is_kin) => Basis::Dispatch,
                false => Basis::Name,
            });
        }
        if meaning.targets().any(|found| self.dispatches(found, referent)) {
            return Some(if meaning.is_open { Basis::Name } else { Basis::Dispatch });
        }
        if meaning.found.iter().any(|found| referent.is(found))
            || self.goes_through_library(used, referent)
            || self.calls_through_variable(used, &meaning, referent)
        {
            return Some(Basis::Dispatch);
        }
        let is_loose = meaning.is_open || meaning.is_absent();
        let is_possible = (is_loose && self.may_reach(used, &meaning, referent))
            || self.was_written_for(&meaning, referent)
            || (meaning.is_library()
                && referent.bindings.iter().filter_map(|one| one.declaration()).any(self.rules.adds_to_library));
        (is_possible && (is_its_name || meaning.via.is_some())).then_some(Basis::Name)
    }

    /// As `append(a)` does after `append = list.append`, and `api.add()` after `api = { add }`.
    fn calls_through_variable(&self, used: At<'w, UseId>, meaning: &Meaning<'w>, referent: &Referent<'w>) -> bool {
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
    fn is_for_same_interface(&self, found: &Found<'w>, referent: &Referent<'w>) -> bool {
        let theirs = found.binding().and_then(At::owner).and_then(|block| self.interface_of(block));
        theirs.is_some() && theirs == referent.owner.and_then(|block| self.interface_of(block))
    }

    /// Whether it is named as a member of a library's interface that the symbol is written for.
    fn goes_through_library(&self, used: At<'w, UseId>, referent: &Referent<'w>) -> bool {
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

    fn basis_of_construction(&self, used: At<'w, UseId>, referent: &Referent<'w>, is_its_name: bool) -> Option<Basis> {
        used.call?;
        let (constructor, named) = (self.constructor_called_by(used), self.meaning_of(used));
        if constructor.targets().any(|found| referent.is(found)) {
            return Some(if constructor.is_certain() { Basis::Resolved } else { Basis::Name });
        }
        let is_its_type = |found: &Found<'w>| {
            found.binding().and_then(super::lineage::shape_named_by).is_some_and(|shape| {
                referent.owner.is_some_and(|owner| {
                    self.descends_from(shape, owner) && (shape == owner || constructor.found.is_empty())
                })
            })
        };
        let is_loose = (named.is_open || named.is_absent()) && is_its_name;
        (is_loose || (referent.bindings.is_empty() && named.targets().any(is_its_type))).then_some(Basis::Name)
    }

    pub(super) fn may_be_of_its_kind(&self, used: At<'w, UseId>, referent: &Referent<'w>) -> bool {
        let space = referent.bindings.iter().map(|one| one.space).reduce(|a, b| a | b);
        let space = space.unwrap_or(if referent.kind == Kind::Macro { Space::MACRO } else { !Space::MACRO });
        used.space.intersects(space)
    }

    /// Whether a use that leads nowhere has a form that could lead to the symbol.
    pub(super) fn may_reach(&self, used: At<'w, UseId>, meaning: &Meaning<'w>, referent: &Referent<'w>) -> bool {
        let members = &self.sources.definition().members;
        match used.form {
            _ if self.rules.standard.is_none() => true,
            UseForm::Unparsed => true,
            UseForm::Means(_) => !referent.is_member,
            UseForm::Bare => {
                !referent.is_member
                    || members.has_implicit_receiver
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
    fn was_written_for(&self, meaning: &Meaning<'w>, referent: &Referent<'w>) -> bool {
        let is_sibling =
            |one: At<'w, BindingId>| one.traits.contains(BindingTraits::OVERLOAD) && one.owner() == referent.owner;
        referent.bindings.is_empty() && meaning.targets().filter_map(Found::binding).any(is_sibling)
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
        if theirs == ours || referent.is_constructor || is_fixed(&member) || referent.bindings.iter().any(is_fixed) {
            return false;
        }
        let has_overloads = member.traits.contains(BindingTraits::OVERLOAD) && self.subtyping() == Subtyping::Inherited;
        let is_same = |own: &At<'w, BindingId>| self.has_same_parameters(&member.into(), &(*own).into());
        (!has_overloads || referent.bindings.is_empty() || referent.bindings.iter().any(is_same))
            && self.are_kin(ours, theirs)
    }

    fn are_kin(&self, a: At<'w, ShapeId>, b: At<'w, ShapeId>) -> bool {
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
        if !interface.traits.contains(ShapeTraits::STRUCTURAL | ShapeTraits::INTERFACE) || is_abstract {
            return false;
        }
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
        let members =
            parts.flat_map(|part| part.source.facts.bindings_in(part.members).iter().map(move |&id| part.to(id)));
        members.filter(|one| !one.traits.contains(BindingTraits::OPTIONAL) && !one.name.is_empty()).collect()
    }

    /// Whether some class has both among its ancestors, or is one and has the other.
    fn share_an_heir(&self, a: At<'w, ShapeId>, b: At<'w, ShapeId>) -> bool {
        self.descends_from(a, b) || self.heirs_of(a).iter().any(|&heir| self.descends_from(heir, b))
    }
}
