//! How a use of a name stands to the symbol that is looked for.

use super::meaning::Found;
use super::sources::At;
use super::{Basis, Referent, Resolver, Source};
use crate::lang::Subtyping;
use crate::model::{BindingId, Role, Space, Span, UseForm, UseId};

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
            // `empty` is not spelled by `empty?`, nor by `@empty`.
            let is_whole = |used: &At<'w, UseId>| word.contains(used.name);
            let uses = source.uses_at(word).filter(is_whole).map(|used| self.basis_of_use(used, referent, is_its_name));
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

    /// An assignment is a use of its variable, and an alias one of what it stands for.
    fn basis_of_binding(&self, binding: At<'w, BindingId>, referent: &Referent<'w>) -> Option<Basis> {
        let is_spelled_once = binding.role != Role::Import || binding.source.uses_at(binding.name).next().is_none();
        let meaning = is_spelled_once.then(|| self.follow(binding, Space::all()))?;
        let is_it = meaning.targets().any(|found| referent.is(found));
        is_it.then_some(if meaning.is_certain() { Basis::Resolved } else { Basis::Name })
    }

    pub(super) fn basis_of_use(
        &self,
        used: At<'w, UseId>,
        referent: &Referent<'w>,
        is_its_name: bool,
    ) -> Option<Basis> {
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
            return Some(match referent.is_all_of(&meaning) {
                true => Basis::Resolved,
                false if !is_doubtful && referent.is_member && meaning.targets().all(is_kin) => Basis::Dispatch,
                false => Basis::Name,
            });
        }
        if meaning.via.is_some_and(|alias| alias.declaration().is_some() && referent.is(&alias.into())) {
            return Some(Basis::Resolved);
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
            || referent.is_bound_around(used)
            || (meaning.is_library()
                && referent.bindings.iter().filter_map(|one| one.declaration()).any(self.rules.adds_to_library));
        (is_possible && (is_its_name || meaning.via.is_some())).then_some(Basis::Name)
    }

    fn basis_of_construction(&self, used: At<'w, UseId>, referent: &Referent<'w>, is_its_name: bool) -> Option<Basis> {
        used.call?;
        let (constructor, named) = (self.constructor_called_by(used), self.meaning_of(used));
        if constructor.targets().any(|found| referent.is(found)) {
            return Some(if referent.is_all_of(&constructor) { Basis::Resolved } else { Basis::Name });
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
}
