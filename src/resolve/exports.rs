//! The names that a module offers to those who import it.

use std::collections::BTreeSet;

use super::answers::Answer;
use super::meaning::{Found, Meaning};
use super::members::Asked;
use super::sources::At;
use super::types::{Module, Type};
use super::{Destination, Resolver, Source};
use crate::lang::review::Listing;
use crate::model::{BindingId, DEFAULT_EXPORT, Role, ScopeId, Space, Span, Term, WHOLE_EXPORT, Word};

/// What a module exports in its own place, where that is no object whose members are known.
pub const WHOLE_NAME: &str = "module.exports";

pub struct Export<'w> {
    /// The file of the module that has it.
    pub module: &'w str,
    pub name: &'w str,
    /// What it stands for in the project.
    pub targets: Vec<Destination<'w>>,
}

impl<'w> Resolver<'w> {
    /// What the file declares for importers and what it passes on. With `deeply`, also what the modules among those do.
    pub fn exports(&self, source: &'w Source, deeply: bool) -> Vec<Export<'w>> {
        let (mut all, mut modules, mut next) = (Vec::new(), vec![source.at(source.facts.exports)], 0);
        while let Some(&module) = modules.get(next) {
            next += 1;
            for (name, meaning) in self.offered_by(module, &mut Vec::new()) {
                let targets = meaning.targets().filter_map(Found::binding).map(At::destination).collect();
                all.push(Export { module: &module.source.path, name, targets });
                let inner = meaning.targets().filter(|_| deeply).flat_map(|found| self.scopes_of(found));
                for scope in inner {
                    modules.extend((!modules.contains(&scope)).then_some(scope));
                }
            }
        }
        all
    }

    /// Its exports, and all else that it binds for importers that nothing stops.
    pub fn importable_names(&self, source: &'w Source) -> BTreeSet<&'w str> {
        let bound =
            source.at(source.facts.exports).bindings().map(|one| one.spelling()).filter(|name| !name.is_empty());
        self.exports(source, false).into_iter().map(|export| export.name).chain(bound).collect()
    }

    /// Those whose names can be reached through it, if it is a module.
    fn scopes_of(&self, found: &Found<'w>) -> Vec<At<'w, ScopeId>> {
        let is_whole = |one: At<'w, BindingId>| one.word == Word::of(WHOLE_EXPORT);
        let may_be_module = found.binding().is_none_or(|one| one.role == Role::Module || is_whole(one));
        let value = self.bounded(|| may_be_module.then(|| self.type_of_found(found))).flatten().unwrap_or_default();
        let scope = |part: &Type<'w>| match part {
            Type::Module(Module::Scope(scope)) => Some(*scope),
            Type::Object(class) => Some(class.shape.to(class.shape.members)),
            _ => None,
        };
        value.parts().iter().filter_map(scope).collect()
    }

    fn offered_by(&self, scope: At<'w, ScopeId>, seen: &mut Vec<At<'w, ScopeId>>) -> Vec<(&'w str, Meaning<'w>)> {
        if seen.contains(&scope) {
            return Vec::new();
        }
        seen.push(scope);
        let Source { path, text, facts, .. } = scope.source;
        let language = scope.source.definition();
        let rules = &language.review.exports;
        if let Some(listed) = (rules.listed)(text).and_then(Listing::if_whole).filter(|_| scope.is_file()) {
            let meaning = |name| self.bounded(|| self.exported(&Module::Scope(scope), Asked::named(name)));
            return listed.into_iter().map(|name| (name, meaning(name).unwrap_or_default())).collect();
        }
        let is_offered = |one: &At<'w, BindingId>| match one.declaration() {
            Some(own) => language.is_declared_public(own, (path, text), &|| Some(facts.clone())),
            None => (rules.passes_on)(path, text, one.name),
        };
        let named = |one: At<'w, BindingId>| {
            let unspelled = [(DEFAULT_EXPORT, DEFAULT_EXPORT), (WHOLE_EXPORT, WHOLE_NAME)];
            let unspelled = unspelled.into_iter().find(|(word, _)| one.word == Word::of(word)).map(|(_, name)| name);
            let mut meaning = self.bounded(|| self.follow(one, Space::all())).unwrap_or_default();
            meaning.found.extend((one.role == Role::Module).then(|| one.into()));
            // `exports.a = require("a")` declares a variable, and passes a module on.
            let value = one.to(one.value);
            if one.role == Role::Variable && matches!(value.get(), Term::Module(_) | Term::Use(_)) {
                meaning
                    .found
                    .extend(self.bounded(|| self.meaning_of_term(value, Space::all())).unwrap_or_default().found);
            }
            // One that stands in its declaration has no name of its own.
            let spelled =
                std::iter::once(one).chain(meaning.found.iter().filter_map(Found::binding)).map(|one| one.spelling());
            (unspelled.or(spelled.into_iter().find(|name| !name.is_empty())).unwrap_or_default(), meaning)
        };
        let mut all: Vec<_> =
            scope.bindings().filter(is_offered).map(named).filter(|(name, _)| !matches!(*name, "" | "_")).collect();
        // With `module.exports = { a }`, importers have `a`.
        let whole = scope.bindings_named(Word::of(WHOLE_EXPORT)).flat_map(|one| self.scopes_of(&one.into()));
        let is_literal = |inner: &At<'w, ScopeId>| inner.shape.is_none_or(|shape| inner.to(shape).name.is_none());
        for (index, inner) in whole.filter(is_literal).enumerate() {
            all.retain(|(name, _)| index > 0 || *name != WHOLE_NAME);
            all.extend(self.offered_by(inner, seen));
        }
        for glob in scope.get().globs.iter().filter(|glob| !glob.is_private) {
            let of = scope.to(glob.of);
            if !self.place_of(of).is_none_or(|place| (rules.passes_on)(path, text, place)) {
                continue;
            }
            for part in self.bounded(|| self.type_of(of)).unwrap_or_default().parts() {
                match part {
                    Type::Module(Module::Scope(inner)) => all
                        .extend(self.offered_by(*inner, seen).into_iter().filter(|(name, _)| *name != DEFAULT_EXPORT)),
                    Type::Foreign(..) => all.push(("*", Meaning::default())),
                    _ => {}
                }
            }
        }
        all
    }

    /// What `steps` name in turn, from what is declared at `start` or else from the file as a module. The answer is open
    /// unless they are known to name nothing.
    pub fn member_at(&self, source: &'w Source, start: Option<Span>, steps: &[&'w str]) -> Answer<'w> {
        let member = |outer: Meaning<'w>, name: &&'w str| {
            let holder = self.type_of_meaning(&outer);
            let of = |holder: &Type<'w>| self.member(holder, Asked::named(name));
            let meaning = match of(&holder) {
                _ if outer.is_absent() => return outer,
                own if own.targets().next().is_some() || !matches!(holder, Type::Of(_) | Type::Generic(..)) => own,
                _ => of(&self.instance(&holder)),
            };
            // That an heir or some code may add it does not count.
            let ancestry = self.ancestry(&self.instance(&holder));
            let is_all_read = ancestry.is_some_and(|all| all.iter().all(|one| one.class().is_some()));
            Meaning { is_open: meaning.is_open && !is_all_read, ..meaning }
        };
        let first = || match start {
            Some(name) => self.meaning_at(source, name),
            None => Found::Module(source.as_module()).into(),
        };
        let meaning = self.bounded(|| steps.iter().fold(first(), member)).unwrap_or_else(Meaning::open);
        Answer { is_open: !meaning.is_absent(), ..self.answer(&Meaning { via: None, ..meaning }) }
    }
}
