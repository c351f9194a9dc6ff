//! Where a file sees what it includes, and a prototype stands for a definition that it may not see.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::meaning::{Found, Meaning};
use super::members::Asked;
use super::sources::{At, Search};
use super::{Declared, Resolver, Source};
use crate::lang::Defines;
use crate::model::{BindingId, Declaration, Kind, Role, TermId, Traits};

impl<'w> Resolver<'w> {
    pub(super) fn sees(&self, from: &'w Source, declared: &Declared) -> bool {
        match self.rules.includes {
            _ if from.path == declared.path => true,
            Some(_) => self.includes(&from.path, &declared.path),
            None => !declared.declaration().traits.contains(Traits::PRIVATE),
        }
    }

    /// At any remove.
    fn includes(&self, from: &'w str, path: &str) -> bool {
        let find = || {
            let (mut all, mut pending) = (FxHashSet::from_iter([from]), vec![from]);
            while let Some(next) = pending.pop() {
                pending.extend(self.sources.included_by(next).iter().map(String::as_str).filter(|one| all.insert(one)));
            }
            Rc::new(all)
        };
        self.remember(&self.included, from, find).is_some_and(|all| all.contains(path))
    }

    /// Whether nothing can make it a name in `from`. A header may be included in ways that no text shows.
    pub(super) fn is_hidden_from(&self, from: &'w Source, path: &str, declaration: Declaration<'_>) -> bool {
        let is_header =
            |path: &str| self.sources.definition().files.headers.is_some_and(|headers| (headers.is_header)(path));
        declaration.traits.contains(Traits::PRIVATE)
            && !is_header(path)
            && !is_header(&from.path)
            && !self.includes(&from.path, path)
    }

    /// What a namespace has in files that the use does not include. The linker finds what is not private.
    pub(super) fn not_included(&self, path: &str, asked: Asked<'w>) -> Meaning<'w> {
        let Some(from) = asked.from.filter(|_| self.rules.includes.is_some()) else { return Meaning::default() };
        let mut declared = self.declared_in(path, asked.name);
        declared.retain(|one| !self.is_hidden_from(from.source, &one.path, one.declaration()));
        // A header sees what the files that include it have declared.
        let is_in_includer = |one: &&'w Declared| self.includes(&one.path, &from.source.path);
        let has_includer = declared.iter().any(is_in_includer);
        declared.retain(|one| !has_includer || is_in_includer(one));
        let is_guess = !has_includer && declared.iter().any(|one| one.declaration().traits.contains(Traits::PRIVATE));
        let found: Meaning<'w> =
            self.admitted(&declared, asked).into_iter().map(|one| Found::from(one).into()).collect();
        let is_guess = is_guess && !found.found.is_empty();
        self.with_types_defined(found).doubted(is_guess)
    }

    /// A `using` directive or an argument's namespace adds to the functions that are in scope.
    pub(super) fn may_have_overloads_elsewhere(&self, meaning: &Meaning<'w>) -> bool {
        self.rules.includes.is_some() && meaning.found.iter().all(is_free_function)
    }

    /// Adds to the functions that a call sees those in the namespaces of its arguments' types.
    pub(super) fn with_argument_namespaces(&self, mut meaning: Meaning<'w>, asked: Asked<'w>) -> Meaning<'w> {
        let Some(site) = asked.call.filter(|_| self.may_have_overloads_elsewhere(&meaning)) else { return meaning };
        let is_in_namespace =
            |one: &Declared| one.declaration().kind == Kind::Function && one.declaration().parent().is_some();
        if !self.sources.search(Search::Declarations, asked.name).iter().any(is_in_namespace) {
            return meaning;
        }
        for argument in site.arguments().iter().map(|one| site.to(one.value)).filter(|one| !one.takes_context()) {
            let declaration = self.type_of(argument).class().and_then(|class| class.shape.declared());
            let Some(path) = declaration
                .into_iter()
                .flat_map(|own| std::iter::once(own).chain(own.ancestors()))
                .find_map(self.rules.namespace_of)
            else {
                continue;
            };
            for other in self.in_namespace(&path, asked, false).found.into_iter().filter(is_free_function) {
                if !meaning.found.iter().any(|known| known.binding() == other.binding()) {
                    meaning =
                        Meaning { is_open: meaning.is_open && !meaning.found.is_empty(), library: None, ..meaning };
                    meaning.found.push(other);
                }
            }
        }
        meaning
    }

    fn defines(&self, definition: Declaration<'_>, prototype: Declaration<'_>) -> Defines {
        self.sources.definition().members.defines.map_or(Defines::No, |defines| defines(definition, prototype))
    }

    /// Those in files that include the prototype, if there are any.
    fn definitions_of(&self, path: &str, prototype: Declaration<'_>) -> Vec<&'w Declared> {
        if !prototype.traits.contains(Traits::PROTOTYPE) {
            return Vec::new();
        }
        let namesakes = self.sources.search(Search::Declarations, prototype.name());
        let has_own_prototype = |one: &Declared| {
            namesakes.iter().any(|other| self.defines(one.declaration(), other.declaration()) == Defines::Yes)
        };
        let rank = |one: &'w Declared| {
            let (definition, defines) = (one.declaration(), self.defines(one.declaration(), prototype));
            if defines == Defines::No || (defines == Defines::Perhaps && has_own_prototype(one)) {
                return None;
            }
            let is_private =
                (definition.traits | prototype.traits).contains(Traits::PRIVATE) && !definition.kind.is_type();
            let sees_it = self.includes(&one.path, path);
            (sees_it || !is_private).then_some((*one.path == *path, sees_it, defines))
        };
        let ranked: Vec<_> = namesakes.iter().filter_map(|one| Some((rank(one)?, one))).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, one)| one).collect()
    }

    /// The definitions and prototypes under other keys that are one symbol with it.
    pub(super) fn twins_of(&self, path: &str, declaration: Declaration<'_>) -> Vec<&'w Declared> {
        if self.sources.definition().members.defines.is_none() {
            return Vec::new();
        }
        let mut twins = self.definitions_of(path, declaration);
        let is_it = |one: &&Declared| {
            let is_own = *one.path == *path && one.declaration().descriptors_hash == declaration.descriptors_hash;
            is_own || twins.iter().any(|twin| std::ptr::eq(*twin, *one))
        };
        let announces_it = |one: &&Declared| self.definitions_of(&one.path, one.declaration()).iter().any(is_it);
        let prototypes: Vec<_> =
            self.sources.search(Search::Declarations, declaration.name()).iter().filter(announces_it).collect();
        twins.extend(prototypes);
        twins
    }

    /// With its definitions in place of each prototype that is `wanted` and has any.
    pub(super) fn defined(&self, mut meaning: Meaning<'w>, wanted: impl Fn(At<'w, BindingId>) -> bool) -> Meaning<'w> {
        if self.sources.definition().members.defines.is_none() {
            return meaning;
        }
        let definitions = |found: Found<'w>| {
            let prototype = found.binding().filter(|one| wanted(*one) && !one.source.is_standard());
            let declared = prototype.and_then(|one| Some(self.definitions_of(&one.source.path, one.declaration()?)));
            let bindings = declared.into_iter().flatten().flat_map(|one| self.bindings_of(one));
            Some(bindings.map(Found::from).collect::<Vec<_>>())
                .filter(|all| !all.is_empty())
                .unwrap_or_else(|| vec![found])
        };
        for one in std::mem::take(&mut meaning.found).into_iter().flat_map(definitions) {
            if one.binding().is_none() || !meaning.found.iter().any(|earlier| earlier.binding() == one.binding()) {
                meaning.found.push(one);
            }
        }
        meaning
    }

    /// A type that is only announced has no members.
    pub(super) fn with_types_defined(&self, meaning: Meaning<'w>) -> Meaning<'w> {
        let is_announced = |one: At<'w, BindingId>| one.role == Role::Type && one.value == TermId::UNKNOWN;
        let has_types = meaning.found.iter().filter_map(Found::binding).any(|one| one.role == Role::Type);
        if has_types { self.defined(self.without_prototypes(meaning), is_announced) } else { meaning }
    }

    /// Leaves out each prototype whose definition is seen beside it.
    pub(super) fn without_prototypes(&self, mut meaning: Meaning<'w>) -> Meaning<'w> {
        if meaning.found.len() > 1 && self.sources.definition().members.defines.is_some() {
            let declaration = |found: &Found<'w>| found.binding().and_then(At::declaration);
            let all: Vec<_> = meaning.found.iter().filter_map(declaration).collect();
            let is_defined = |own: Declaration<'_>| all.iter().any(|other| self.defines(*other, own) == Defines::Yes);
            meaning.found.retain(|found| !declaration(found).is_some_and(is_defined));
        }
        meaning
    }
}

fn is_free_function(found: &Found<'_>) -> bool {
    found.binding().is_some_and(|one| one.role == Role::Function && one.owner().is_none())
}
