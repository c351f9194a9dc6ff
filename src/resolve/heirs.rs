//! The types that inherit from a type or implement it, and the members that override a member.

use std::rc::Rc;

use super::lineage::shape_named_by;
use super::meaning::Found;
use super::sources::{At, Search};
use super::types::Type;
use super::{Basis, Destination, Referent, Resolver, Source};
use crate::lang::Subtyping;
use crate::model::{Role, ShapeId, ShapeTraits, Span, Term, occurrences};

impl<'w> Resolver<'w> {
    /// At any depth.
    pub(super) fn heirs_of(&self, shape: At<'w, ShapeId>) -> Rc<[At<'w, ShapeId>]> {
        let find = || {
            self.heirs_with_basis(shape)
                .into_iter()
                .filter(|(_, basis)| *basis == Basis::Resolved)
                .map(|(heir, _)| heir)
                .collect()
        };
        self.bounded(|| self.remember(&self.heirs, shape, find)).flatten().unwrap_or_default()
    }

    fn heirs_with_basis(&self, shape: At<'w, ShapeId>) -> Vec<(At<'w, ShapeId>, Basis)> {
        let mut heirs = vec![(shape, Basis::Resolved)];
        let mut next = 0;
        while let Some(&(base, basis)) = heirs.get(next) {
            next += 1;
            for (heir, own) in self.direct_heirs(base) {
                if !heirs.iter().any(|(known, _)| *known == heir) {
                    heirs.push((heir, own.max(basis)));
                }
            }
        }
        heirs.split_off(1)
    }

    fn direct_heirs(&self, base: At<'w, ShapeId>) -> Vec<(At<'w, ShapeId>, Basis)> {
        let Some(name) = base.name.map(|id| base.to(id)) else { return Vec::new() };
        let referent = Referent::of_binding(name);
        let mut found = Vec::new();
        self.for_each_spelling(&referent, name.spelling(), |source, spelling| {
            // A class within a function may stand in a body that was left out.
            let headers = source
                .facts
                .outline
                .iter()
                .filter(|one| one.is_local() && one.kind.has_methods())
                .map(|one| one.header);
            let headers: Vec<Span> = headers.filter(|&header| source.text.slice(header).contains(spelling)).collect();
            let source: &'w Source = self.sources.covering(source, &headers).unwrap_or(source);
            for heir in
                source.shapes().filter(|heir| occurrences(source.text.slice(heir.header), spelling).next().is_some())
            {
                let basis = self.bounded(|| self.names_as_base(heir, base, spelling)).unwrap_or(Some(Basis::Name));
                found.extend(basis.map(|basis| (heir, basis)));
            }
        });
        found
    }

    fn names_as_base(&self, heir: At<'w, ShapeId>, base: At<'w, ShapeId>, spelling: &str) -> Option<Basis> {
        let is_by_blocks = self.subtyping() == Subtyping::ByBlocks;
        let named = heir.get().bases.iter().filter(|_| !is_by_blocks).chain(&heir.get().interfaces);
        let basis = |&term: &crate::model::TermId| {
            let (mut head, value) = (heir.to(term), self.type_of(heir.to(term)));
            while let Term::Instance(inner) | Term::Apply(inner, _) | Term::Subscript(inner, ..) = *head.get() {
                head = heir.to(inner);
            }
            let is_it = |class: &super::types::Class<'w>| {
                self.descends_from(class.shape, base) && self.descends_from(base, class.shape)
            };
            let is_named = value.arms().iter().flat_map(Type::parts).filter_map(Type::class).any(is_it);
            let is_spelled = matches!(*head.get(), Term::Use(id) if heir.to(id).spelling() == spelling);
            match value.is_known() {
                true => is_named.then_some(Basis::Resolved),
                false => (is_named || is_spelled).then_some(Basis::Name),
            }
        };
        named.filter_map(basis).min()
    }

    /// The names by which code can construct what a constructor is run for: its type's, and those of its heirs.
    pub(super) fn constructed_names(&self, referent: &Referent<'w>) -> Vec<(&'w str, Referent<'w>)> {
        let Some(owner) = referent.owner.filter(|_| referent.is_constructor) else { return Vec::new() };
        let heirs =
            if self.sources.definition().members.inherits_constructors { self.heirs_of(owner) } else { Rc::default() };
        let inherits_it = |heir: &&At<'w, ShapeId>| {
            let own = self.bounded(|| self.constructors_of(&Type::Object((**heir).into()))).unwrap_or_default();
            own.targets().next().is_none_or(|found| referent.is(found))
        };
        let names = std::iter::once(&owner)
            .chain(heirs.iter().filter(inherits_it))
            .filter_map(|shape| Some(shape.to(shape.name?)));
        names.map(|name| (name.spelling(), Referent::of_binding(name))).collect()
    }

    /// For a type, its heirs and the blocks that implement it. For a member, what those have in its place.
    pub fn implementations(&self, referent: &Referent<'w>) -> Vec<(Destination<'w>, Basis)> {
        let at = |source: &'w Source, name: Span| Destination { path: &source.path, name: Some(name) };
        let Some(member) = referent.bindings.first().filter(|one| one.role != Role::Type) else {
            let heirs =
                referent.bindings.iter().copied().filter_map(shape_named_by).flat_map(|shape| self.implementers(shape));
            let named = |(heir, basis): (At<'w, ShapeId>, Basis)| {
                let block = || heir.source.facts.outline.around(heir.header.start()).next().map(|one| one.name_span);
                Some((at(heir.source, heir.name.map(|id| heir.to(id).name).or_else(block)?), basis))
            };
            return heirs.filter_map(named).collect();
        };
        let mut found = Vec::new();
        for (heir, basis) in referent.owner.map(|owner| self.implementers(owner)).unwrap_or_default() {
            let own: Vec<_> = match self.subtyping() {
                Subtyping::ByMethods => {
                    let value = Type::Object(heir.into());
                    let meaning = self.bounded(|| self.implied(&value, member.spelling())).unwrap_or_default();
                    meaning.targets().filter_map(Found::binding).collect()
                }
                _ => self.sources.binding_all(heir.to(heir.members), member.word).bindings_named(member.word).collect(),
            };
            let overrides = own.into_iter().filter(|&one| {
                one.declaration().is_some() && self.has_same_parameters_if_overloaded(one.into(), *member)
            });
            found.extend(overrides.map(|one| (at(one.source, one.name), basis)));
        }
        found
    }

    fn implementers(&self, shape: At<'w, ShapeId>) -> Vec<(At<'w, ShapeId>, Basis)> {
        match (self.subtyping(), shape.traits.contains(ShapeTraits::INTERFACE)) {
            (Subtyping::Inherited, _) | (Subtyping::ByBlocks, true) => self.heirs_with_basis(shape),
            (Subtyping::ByBlocks, false) => self
                .bounded(|| self.blocks_of(shape))
                .unwrap_or_default()
                .iter()
                .map(|&block| (block, Basis::Resolved))
                .collect(),
            // The methods' names are compared, and not their signatures.
            (Subtyping::ByMethods, true) => {
                self.with_methods_of(shape).into_iter().map(|other| (other, Basis::Name)).collect()
            }
            (Subtyping::ByMethods, false) => Vec::new(),
        }
    }

    /// The types that have each of an interface's methods, of their own or from what they embed.
    fn with_methods_of(&self, interface: At<'w, ShapeId>) -> Vec<At<'w, ShapeId>> {
        let required = self.bounded(|| self.required_by(interface)).unwrap_or_default();
        let namesakes = required.iter().map(|method| self.sources.search(Search::Declarations, method.spelling()));
        let rarest = namesakes.min_by_key(|namesakes| namesakes.len()).unwrap_or_default();
        let owners = rarest.iter().flat_map(|method| self.bindings_of(method)).filter_map(At::owner);
        let mut types: Vec<At<'w, ShapeId>> = Vec::new();
        for owner in owners.filter_map(|owner| self.bounded(|| self.extended_by(owner))?) {
            let embedding = self.heirs_with_basis(owner).into_iter().map(|(heir, _)| heir);
            for one in
                std::iter::once(owner).chain(embedding).filter(|one| !one.traits.contains(ShapeTraits::INTERFACE))
            {
                if !types.contains(&one) && self.bounded(|| self.satisfies(one, interface)).unwrap_or(true) {
                    types.push(one);
                }
            }
        }
        types
    }

    fn has_same_parameters_if_overloaded(&self, own: Found<'w>, member: At<'w, crate::model::BindingId>) -> bool {
        let is_overload =
            member.traits.contains(crate::model::BindingTraits::OVERLOAD) && self.subtyping() == Subtyping::Inherited;
        !is_overload || self.bounded(|| self.has_same_parameters(&own, &member.into())).unwrap_or(true)
    }
}
