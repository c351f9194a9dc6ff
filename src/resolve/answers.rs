//! Where a name leads.

use super::meaning::{Found, Meaning};
use super::members::Asked;
use super::sources::At;
use super::types::{Module, Type};
use super::{Referent, Resolver, Source};
use crate::lang::Located;
use crate::model::{BindingId, Declaration, Role, Space, Span, Term, UseForm, UseId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Destination<'w> {
    pub path: &'w str,
    /// `None` for the whole file.
    pub name: Option<Span>,
}

#[derive(Default)]
pub struct Answer<'w> {
    /// The likeliest first. For what is a library's, the import of it, if there is one.
    pub destinations: Vec<Destination<'w>>,
    /// Whether the destinations are all one symbol, and the name can mean nothing else.
    pub is_certain: bool,
    /// Whether a namesake that is not among the destinations may be meant.
    pub is_open: bool,
    /// What the import that it came through calls it.
    pub imported_as: Option<&'w str>,
}

impl<'w> At<'w, BindingId> {
    pub(super) fn destination(self) -> Destination<'w> {
        let origin = self.origin();
        Destination {
            path: &self.source.path,
            name: Some(origin.name).filter(|name| !name.is_empty() || origin.role != Role::Import),
        }
    }
}

impl<'w> Resolver<'w> {
    /// What the name at `word` means. The facts of `source` must cover it.
    pub fn definition(&self, source: &'w Source, word: Span) -> Answer<'w> {
        let defined = || self.defined(self.meaning_at(source, word), |_| true);
        self.answer(&self.bounded(defined).unwrap_or_else(Meaning::open))
    }

    /// Whether the name at `word`, which leads nowhere, has a form that could lead to `namesake`.
    pub fn may_name(&self, source: &'w Source, word: Span, namesake: Declaration<'_>) -> bool {
        let may_name = |used: At<'w, UseId>| {
            let meaning = self.meaning_of(used);
            let referent = Referent::unread(namesake);
            self.may_be_of_its_kind(used, &referent) && self.may_reach(used, &meaning, &referent)
        };
        source.facts.uses_at(word).is_empty() || self.bounded(|| source.uses_at(word).any(may_name)).unwrap_or(true)
    }

    /// What `steps` name for a file at the top of the root that imports them: a module, and then members.
    pub fn imported(&self, steps: &[&'w str]) -> Answer<'w> {
        let from_module = |length: usize| {
            let module = match (self.rules.named_module)(self.sources.world, &steps[..length]) {
                Located::Library | Located::Unknown => return None,
                located => self.located_module(located, ""),
            };
            let member =
                |outer: Meaning<'w>, name: &&'w str| self.member(&self.type_of_meaning(&outer), Asked::named(name));
            Some(steps[length..].iter().fold(module, member)).filter(|meaning| !meaning.found.is_empty())
        };
        self.answer(&self.bounded(|| (1..steps.len()).rev().find_map(from_module)).flatten().unwrap_or_default())
    }

    pub(super) fn meaning_at(&self, source: &'w Source, word: Span) -> Meaning<'w> {
        let own = source.facts.bindings_at(word).iter().map(|&id| source.at(id)).find(|one| !one.name.is_empty());
        // Where one word is a variable and a field, it is the variable first.
        let mut uses: Vec<At<'w, UseId>> = source.uses_at(word).collect();
        uses.sort_by_key(|used| used.form != UseForm::Bare);
        let is_keyword = |used: At<'w, UseId>| matches!(used.form, UseForm::Means(_));
        let members = &self.sources.definition().members;
        let has_named_constructors = members.constructor_names.is_empty() && !members.constructs_implicitly;
        let used = uses.first().map(|&used| match used.form {
            _ if let Some(run) = self.forwarded_to(used) => run,
            _ if used.call.is_some() && (is_keyword(used) || has_named_constructors) => {
                Some(self.constructor_called_by(used)).filter(Meaning::has_any).unwrap_or_else(|| self.meaning_of(used))
            }
            _ => self.meaning_of(used),
        });
        match (used, own) {
            (Some(used), Some(own)) if used.is_library() && own.role == Role::Import => {
                Meaning { via: Some(own), ..used }
            }
            (Some(used), own) if used.targets().next().is_some() || own.is_none_or(|own| own.role == Role::Import) => {
                used
            }
            (used, Some(own)) => {
                // A key declares a member only where no type is wanted that has it already.
                let is_wanted = |used: &At<'w, UseId>| matches!(used.form, UseForm::Label(wanted) if matches!(*used.to(wanted).get(), Term::Expected(literal) if used.to(literal).takes_context()));
                self.follow(own, Space::all())
                    .doubted(used.is_some_and(|used| used.is_open) && uses.iter().any(is_wanted))
            }
            (_, None) => Meaning::open(),
        }
    }

    fn forwarded_to(&self, used: At<'w, UseId>) -> Option<Meaning<'w>> {
        let forwarded =
            self.rules.forwarded.filter(|one| one.called == used.spelling() && self.meaning_of(used).is_library())?;
        let UseForm::Member(receiver) = used.form else { return None };
        let blocks = self.blocks_of(self.type_of(used.to(receiver)).class()?.shape);
        let blocks = blocks
            .iter()
            .filter(|block| !block.source.is_standard() && self.interface_of(**block) == Some(forwarded.interface));
        Some(blocks.map(|&block| self.own_member(block, Asked::named(forwarded.runs))).collect())
            .filter(Meaning::has_any)
    }

    /// Absent for a use that is no call of a type.
    pub(super) fn constructor_called_by(&self, used: At<'w, UseId>) -> Meaning<'w> {
        let Some(site) = used.call.map(|call| used.to(call)) else { return Meaning::default() };
        let constructors = |callee: &Type<'w>| match callee {
            Type::Of(value) => self.choose_overload(self.constructors_of(value), Some(site)),
            Type::Unknown => Meaning::open(),
            _ => Meaning::default(),
        };
        let callee = site.call().map_or(Type::Unknown, |call| self.type_of(site.to(call.callee)));
        let mut all: Meaning<'w> = callee.arms().iter().flat_map(Type::parts).map(constructors).collect();
        all.found.retain(|found| found.binding().is_none_or(|one| !one.name.is_empty()));
        all
    }

    pub(super) fn answer(&self, meaning: &Meaning<'w>) -> Answer<'w> {
        let import = meaning.via.filter(|via| !via.name.is_empty() && !via.source.is_standard()).map(At::destination);
        let destinations = |found: &Found<'w>| match found {
            Found::Binding(bound) => vec![bound.binding.destination()],
            Found::Module(Module::Scope(scope)) if scope.is_file() => {
                vec![Destination { path: &scope.source.path, name: None }]
            }
            Found::Module(Module::Scope(scope)) => {
                let around = scope.source.facts.outline.named_around(scope.span.start());
                vec![Destination { path: &scope.source.path, name: around.map(|module| module.name_span) }]
            }
            Found::Module(Module::Namespace(path)) => {
                let opening = self.openings_of(path, false).next().or_else(|| self.openings_of(path, true).next());
                let opening =
                    opening.map(|one| Destination { path: &one.path, name: Some(one.declaration().name_span) });
                Vec::from_iter(opening.or(import))
            }
            Found::Module(Module::Package(..)) => Vec::from_iter(import),
        };
        let mut all: Vec<Destination<'w>> = Vec::new();
        for destination in meaning.targets().flat_map(destinations).chain(import.filter(|_| meaning.is_library())) {
            if !all.contains(&destination) {
                all.push(destination);
            }
        }
        let imported_as = meaning.via.and_then(|via| {
            if let Term::Use(id) = *via.to(via.value).get() { Some(via.to(id).spelling()) } else { None }
        });
        Answer {
            imported_as,
            destinations: all,
            is_certain: meaning.is_certain() || meaning.is_library(),
            is_open: meaning.is_open || meaning.is_absent(),
        }
    }
}

impl Source {
    pub(super) fn uses_at(&self, word: Span) -> impl Iterator<Item = At<'_, UseId>> {
        self.facts.uses_at(word).iter().map(|&id| self.at(id))
    }
}
