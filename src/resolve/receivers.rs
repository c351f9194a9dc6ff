//! Receivers that code leaves unsaid, and the extensions that a name in scope gives any receiver.

use super::meaning::{Access, Bound, Found, Meaning};
use super::members::Asked;
use super::overloads::Fit;
use super::sources::{At, Search};
use super::types::{Given, Type};
use super::{Declared, Resolver};
use crate::model::{BindingId, Kind, Role, Space, Term, TermId, UseId};

/// The receivers that a search for a name has passed on its way out.
#[derive(Default)]
pub(super) struct Passed<'w> {
    /// Innermost first. They wait for the locals around them.
    pub receivers: Vec<At<'w, TermId>>,
    pub has_unknown: bool,
}

impl<'w> Resolver<'w> {
    pub(super) fn in_receivers(&self, passed: &mut Passed<'w>, asked: Asked<'w>) -> Option<Meaning<'w>> {
        std::mem::take(&mut passed.receivers).into_iter().find_map(|receiver| {
            let value = self.type_of(receiver);
            let member = self.declared_member(&value, &value, asked);
            passed.has_unknown |= member.found.is_empty() && value.arms().contains(&Type::Unknown);
            Some(member).filter(|member| !member.found.is_empty())
        })
    }

    /// Whether a receiver of unknown type could have a member of the project's that comes before `meaning`.
    pub(super) fn has_rival_member(&self, meaning: &Meaning<'w>, asked: Asked<'w>) -> bool {
        let is_rival = |one: &Declared| {
            let (declaration, found) = (one.declaration(), meaning.found.iter().filter_map(Found::binding));
            let is_found =
                |own: At<'w, BindingId>| own.source.path == one.path && own.name.overlaps(declaration.name_span);
            let has_its_form = match declaration.kind {
                Kind::Method => asked.call.is_some(),
                Kind::Field | Kind::Property => asked.call.is_none() && asked.space != Space::TYPE,
                _ => false,
            };
            has_its_form && !found.into_iter().any(is_found)
        };
        self.sources.search(Search::Declarations, asked.name).iter().any(is_rival)
    }

    /// Where a function and a value can have one name, a call means the value only if that can be called.
    pub(super) fn as_called(&self, mut meaning: Meaning<'w>, as_function: impl FnOnce() -> Meaning<'w>) -> Meaning<'w> {
        let is_value = |found: &Found<'w>| {
            found.binding().is_some_and(|one| matches!(one.role, Role::Variable | Role::Parameter | Role::Field))
        };
        if !meaning.found.iter().all(is_value) || meaning.found.is_empty() {
            meaning.found.retain(|found| !is_value(found));
            return meaning;
        }
        let value = self.type_of_meaning(&meaning);
        if matches!(self.as_function(&value), Type::Callable(_)) {
            return meaning;
        }
        match as_function() {
            function if function.found.is_empty() => meaning,
            function if value.is_known() => function,
            function => [function, meaning].into_iter().collect(),
        }
    }

    /// Adds to what a type has of its own the extensions in scope that can take it.
    pub(super) fn extended_in_scope(
        &self,
        receiver: &Type<'w>,
        own: Meaning<'w>,
        used: At<'w, UseId>,
        asked: Asked<'w>,
    ) -> Meaning<'w> {
        let has_own = !own.found.is_empty() && self.takes_call(&own, asked.call);
        if !asked.space.contains(Space::EXTENSION) || (has_own && own.targets().next().is_some()) {
            return own;
        }
        let receiver = if let Type::Of(value) = receiver { value } else { receiver };
        let in_scope = self.bare(used, Asked { space: Space::EXTENSION, ..asked });
        let taking = |found: &Found<'w>| {
            let binding = found.binding().filter(|one| {
                if one.role == Role::Function { asked.space.contains(Space::METHOD) } else { asked.call.is_none() }
            })?;
            let Term::Function(id) = *binding.to(binding.value).get() else { return None };
            let (function, mut given) = (binding.to(id), Given::default());
            let wanted = self.type_of(function.to(function.receiver?));
            self.unify(&wanted, receiver, &|variable| function.type_parameters.contains(&variable.id), &mut given);
            let fit = self.fit(&wanted, receiver);
            (fit != Fit::No).then_some((fit, Found::Binding(Bound { binding, given, access: Access::ThroughValue })))
        };
        let mut extensions: Vec<_> = in_scope.found.iter().filter_map(taking).collect();
        if extensions.iter().any(|(fit, _)| *fit == Fit::Exact) && asked.call.is_none() {
            extensions.retain(|(fit, _)| *fit == Fit::Exact);
        }
        let extensions: Meaning<'w> = extensions.into_iter().map(|(_, found)| found.into()).collect();
        if extensions.found.is_empty() || (has_own && extensions.targets().next().is_none()) {
            return own;
        }
        let is_doubtful = own.is_open && self.has_rival_member(&extensions, asked);
        extensions.contested(has_own).doubted(is_doubtful)
    }
}
