//! All that must have one name: a symbol, what overrides or implements it, and what the same word declares with it.

use rustc_hash::FxHashSet;

use super::lineage::shape_named_by;
use super::meaning::{Found, Identity};
use super::sources::At;
use super::{Referent, ReferentPart, Resolver, Source};
use crate::lang::Subtyping;
use crate::model::{BindingId, Declaration, Role, ShapeId, ShapeTraits, Span, Term, UseForm};

pub struct Family<'w> {
    /// The symbol itself is first.
    pub(super) members: Vec<Referent<'w>>,
    identities: FxHashSet<Identity<'w>>,
}

impl<'w> Family<'w> {
    fn add(&mut self, member: Referent<'w>) {
        self.identities.extend(member.identities.iter().cloned());
        // A constructor is here for its name, and not for what constructs with it.
        self.members.push(Referent { is_constructor: false, ..member });
    }

    pub(super) fn has(&self, found: &Found<'w>) -> bool {
        self.identities.contains(&found.identity())
    }

    pub(super) fn has_binding(&self, binding: At<'w, BindingId>) -> bool {
        self.identities.contains(&binding.identity())
    }

    pub(super) fn bindings(&self) -> impl Iterator<Item = At<'w, BindingId>> {
        self.members.iter().flat_map(|member| member.bindings.iter().copied())
    }

    /// Whether the declaration whose name stands at `word` is one of its parts.
    pub fn declares(&self, source: &'w Source, word: Span) -> bool {
        // A destructor is called what its type is.
        let named = |one: Declaration<'w>| one.parent().filter(|_| one.name().starts_with('~')).unwrap_or(one);
        let declaration = source.facts.outline.named_at(word.start()).map(named);
        declaration.is_some_and(|one| self.identities.contains(&Identity::of(&source.key_scope, one)))
            || source.bindings_at(word).any(|binding| self.has_binding(binding))
    }

    pub fn has_member(&self) -> bool {
        self.members.iter().any(Referent::is_member)
    }
}

impl Source {
    pub(super) fn bindings_at(&self, word: Span) -> impl Iterator<Item = At<'_, BindingId>> {
        self.facts.bindings_at(word).iter().map(|&id| self.at(id)).filter(|one| !one.name.is_empty())
    }
}

impl At<'_, BindingId> {
    /// `None` for what is no function.
    pub(super) fn parameter_count(self) -> Option<usize> {
        if let Term::Function(id) = *self.to(self.value).get() { Some(self.to(id).parameters.len()) } else { None }
    }
}

impl At<'_, ShapeId> {
    /// An object literal, or a type that is written out where it is used.
    fn is_literal(self) -> bool {
        self.name.is_none() && self.extends.is_none() && self.traits.contains(ShapeTraits::STRUCTURAL)
    }
}

impl<'w> Resolver<'w> {
    /// `words` are all the places that spell its name. What is declared at one that `is_taken` belongs to it too.
    pub fn family(
        &self,
        symbol: Referent<'w>,
        words: &[(&'w Source, Span)],
        is_taken: impl Fn(&Source, Span) -> bool,
    ) -> Family<'w> {
        let mut family = Family { members: Vec::new(), identities: FxHashSet::default() };
        family.add(symbol);
        let mut candidates: Vec<(Span, At<'w, BindingId>)> = Vec::new();
        for &(source, word) in words {
            let own = source.bindings_at(word).filter(|one| one.role != Role::Import);
            candidates.extend(own.map(|binding| (word, binding)));
        }
        let mut compared = 0;
        while compared < family.members.len() {
            let (first_new, known) = (compared, family.members.len());
            for &(word, binding) in &candidates {
                let is_kin = |index: usize| self.must_follow(binding, &family.members[index]);
                let joins = || (first_new..known).any(is_kin) || self.is_declared_by_use(binding, word, &family);
                let is_chosen = is_taken(binding.source, word) && !self.is_shorthand_variable(binding, word);
                if !family.has_binding(binding) && (is_chosen || self.bounded(joins).unwrap_or(false)) {
                    family.add(self.referent_of(binding));
                }
                if family.has_binding(binding) {
                    let required = self.bounded(|| self.required_of_literal(binding, word)).unwrap_or_default();
                    for member in required {
                        if !family.has_binding(member) {
                            family.add(self.referent_of(member));
                        }
                    }
                }
            }
            compared = known;
        }
        family
    }

    fn referent_of(&self, binding: At<'w, BindingId>) -> Referent<'w> {
        let Some(declaration) = binding.declaration() else { return Referent::of_binding(binding) };
        let Source { path, key_scope, .. } = binding.source;
        let mut referent = self.referent(&[ReferentPart { path, key_scope, declaration }]);
        referent.identities.push(binding.identity());
        referent
    }

    /// Whether it overrides or implements the member, or the member it, or it is named after the member as its type.
    fn must_follow(&self, binding: At<'w, BindingId>, member: &Referent<'w>) -> bool {
        let constructs_it = || {
            let is_named_so = binding.declaration().is_some_and(|own| {
                own.name().starts_with('~') || self.sources.definition().members.is_constructor(own)
            });
            let constructed = binding.owner().filter(|_| is_named_so).and_then(|owner| self.extended_by(owner));
            constructed.is_some_and(|shape| member.bindings.iter().any(|&own| shape_named_by(own) == Some(shape)))
        };
        // No call goes from one associated type to another, and yet a block must name what its interface does.
        let is_in_block = || {
            let is_alike =
                member.bindings.iter().any(|own| own.word == binding.word && own.space.intersects(binding.space));
            let owners =
                binding.owner().zip(member.owner).filter(|_| is_alike && self.subtyping() == Subtyping::ByBlocks);
            owners.is_some_and(|(theirs, ours)| self.are_kin(ours, theirs))
        };
        constructs_it()
            || is_in_block()
            || (self.dispatches(&binding.into(), member) && !self.is_mere_likeness(binding, member))
    }

    /// Whether no more than its shape makes its owner one of the member's, or the other way round, and that is too
    /// little to go by.
    fn is_mere_likeness(&self, binding: At<'w, BindingId>, member: &Referent<'w>) -> bool {
        let Some((theirs, ours)) = binding.owner().zip(member.owner) else { return false };
        match self.subtyping() {
            Subtyping::ByBlocks => false,
            Subtyping::ByMethods => !member
                .bindings
                .iter()
                .any(|own| own.role == binding.role && own.parameter_count() == binding.parameter_count()),
            Subtyping::Inherited if self.descends_from(theirs, ours) || self.descends_from(ours, theirs) => false,
            Subtyping::Inherited => {
                let requires_nothing = |shape: At<'w, ShapeId>| {
                    shape.traits.contains(ShapeTraits::STRUCTURAL) && self.required_by(shape).is_empty()
                };
                // Plain data often has one shape by chance.
                let is_data = binding.role != Role::Function
                    && self.sources.definition().members.has_type_literals
                    && !self.share_an_heir(theirs, ours);
                is_data || [theirs, ours].into_iter().any(|shape| shape.is_literal() || requires_nothing(shape))
            }
        }
    }

    /// As a field is by the type that it embeds, and a literal's key by the member that is wanted there.
    fn is_declared_by_use(&self, binding: At<'w, BindingId>, word: Span, family: &Family<'w>) -> bool {
        let is_shorthand = self.is_shorthand(binding.source, word);
        let means_it = |used: At<'w, _>| self.meaning_of(used).found.iter().any(|found| family.has(found));
        !self.is_shorthand_variable(binding, word)
            && binding.source.uses_at(word).any(|used| !(is_shorthand && used.form == UseForm::Bare) && means_it(used))
    }

    /// The members that a literal's key stands for.
    fn required_of_literal(&self, key: At<'w, BindingId>, word: Span) -> Vec<At<'w, BindingId>> {
        let labels =
            key.source.uses_at(word).filter(|used| matches!(used.form, UseForm::Label(_)) && key.owner().is_some());
        let meanings = labels.map(|label| self.meaning_of(label));
        meanings.flat_map(|meaning| Vec::from_iter(meaning.targets().filter_map(Found::binding))).collect()
    }

    /// Whether one word is both a field and a variable, as in `{ a }`.
    pub(super) fn is_shorthand(&self, source: &'w Source, word: Span) -> bool {
        let has_variable = source.uses_at(word).any(|used| used.form == UseForm::Bare)
            || source.bindings_at(word).any(|one| one.owner().is_none());
        let has_field = source.uses_at(word).any(|used| matches!(used.form, UseForm::Label(_) | UseForm::Member(_)))
            || (source.uses_at(word).next().is_some() && source.bindings_at(word).any(|one| one.owner().is_some()));
        source.definition().edits.shorthand.is_some() && has_variable && has_field
    }

    fn is_shorthand_variable(&self, binding: At<'w, BindingId>, word: Span) -> bool {
        binding.owner().is_none() && self.is_shorthand(binding.source, word)
    }
}
