//! What a namespace has under a name. Any file can add to one, so its members are found through the index.

use super::meaning::{Found, Meaning};
use super::members::Asked;
use super::sources::{At, Search};
use super::types::Module;
use super::{Declared, Resolver};
use crate::lang::Extensions;
use crate::model::{BindingId, Declaration, Kind, Role, ShapeId, Space};

impl<'w> Resolver<'w> {
    /// A glob brings in a namespace's members, and not the namespaces in it.
    pub(super) fn in_namespace(&self, path: &str, asked: Asked<'w>, has_namespaces: bool) -> Meaning<'w> {
        let mut declared = self.declared_in(path, asked.name);
        declared.retain(|one| asked.from.is_none_or(|from| self.sees(from.source, one)));
        if self.rules.extensions == Extensions::Reopening {
            keep_one_opening(&mut declared);
        }
        let mut bindings = self.admitted(&declared, asked);
        // Two projects can declare one name, and each then means its own.
        let is_own =
            |one: &At<'w, BindingId>| asked.from.is_some_and(|from| one.source.key_scope == from.source.key_scope);
        if bindings.iter().all(|one| one.role == Role::Type)
            && bindings.iter().any(is_own)
            && self.rules.includes.is_none()
        {
            bindings.retain(is_own);
        }
        // A function or a variable hides a struct of its name.
        if self.rules.includes.is_some() && bindings.iter().any(|one| one.space == Space::VALUE) {
            bindings.retain(|one| one.role != Role::Type);
        }
        let members: Meaning<'w> = bindings.into_iter().map(|one| self.follow(one, asked.space)).collect();
        self.with_types_defined(members).or_else(|| {
            let inner = if path.is_empty() { asked.name.to_owned() } else { format!("{path}.{}", asked.name) };
            let exists = has_namespaces && asked.space.contains(Space::TYPE) && self.has_namespace(&inner);
            if exists { Found::Module(Module::Namespace(inner.into())).into() } else { Meaning::default() }
        })
    }

    /// What a namespace lacks, a library has put there. A package that the project has files in has it from a generator.
    pub(super) fn member_of_namespace(&self, path: &str, asked: Asked<'w>) -> Meaning<'w> {
        self.in_namespace(path, asked, true).or_else(|| self.not_included(path, asked)).or_else(|| {
            match !path.is_empty() && self.sources.world.has_package(path, false) {
                true => Meaning::open(),
                false => self.member_of_unseen_namespace(path, asked),
            }
        })
    }

    /// Where a macro can open a namespace, what seems to stand in none may be in any.
    pub(super) fn member_of_unseen_namespace(&self, name: &str, asked: Asked<'w>) -> Meaning<'w> {
        let at_top = (self.rules.includes.is_some() && !name.is_empty() && name != "std")
            .then(|| self.in_namespace("", asked, true));
        at_top.filter(Meaning::has_any).map_or_else(|| self.of_library_path(asked), |meaning| meaning.doubted(true))
    }

    pub(super) fn declared_in(&self, path: &str, name: &str) -> Vec<&'w Declared> {
        let is_in_it = |one: &&Declared| (self.rules.namespace_of)(one.declaration()).is_some_and(|own| own == path);
        self.sources.search(Search::Declarations, name).iter().filter(is_in_it).collect()
    }

    pub(super) fn admitted(&self, declared: &[&Declared], asked: Asked<'w>) -> Vec<At<'w, BindingId>> {
        let bindings = declared.iter().flat_map(|one| self.bindings_of(one));
        bindings.filter(|one| one.word == asked.word && asked.admits(*one)).collect()
    }

    fn has_namespace(&self, path: &str) -> bool {
        self.rules.extensions != Extensions::Reopening
            && (self.openings_of(path, true).next().is_some() || self.sources.world.has_package(path, true))
    }

    /// The declarations that open a namespace, or with `or_within` one inside it.
    pub(super) fn openings_of(&self, path: &str, or_within: bool) -> impl Iterator<Item = &'w Declared> {
        let modules = self.sources.search(Search::Modules, path.rsplit('.').next().unwrap_or_default()).iter();
        // One that is a member of a namespace is a value or an alias.
        modules.filter(|one| (self.rules.namespace_of)(one.declaration()).is_none()).filter(move |one| {
            let opened = one.declaration().name_path().join(".");
            opened.strip_prefix(path).is_some_and(|rest| rest.is_empty() || (or_within && rest.starts_with('.')))
        })
    }

    /// Where a type can be declared again, its other declarations that name bases.
    pub(super) fn reopenings_with_bases(&self, shape: At<'w, ShapeId>) -> Vec<At<'w, BindingId>> {
        let Some(own) = shape.declared() else { return Vec::new() };
        let mut parts = self.declared_in(&own.owners(), own.name());
        parts.retain(|part| part.declaration().bases().next().is_some());
        let first = self.in_namespace(&own.owners(), Asked { space: Space::TYPE, ..Asked::named(own.name()) }, false);
        let first = first.found.iter().filter_map(Found::binding);
        first.chain(parts.into_iter().flat_map(|part| self.bindings_of(part))).collect()
    }

    /// The same, the declarations that have a member with this name. There can be hundreds of others.
    pub(super) fn reopenings_with(&self, shape: At<'w, ShapeId>, asked: Asked<'w>) -> Vec<At<'w, ShapeId>> {
        let Some(path) = shape.declared().map(Declaration::qualified_name) else { return Vec::new() };
        let mut members = self.declared_in(&path, asked.name);
        if asked.space == Space::SETTER {
            members.extend(self.declared_in(&path, &format!("{}=", asked.name)));
        }
        let mut owners: Vec<_> = self.admitted(&members, asked).into_iter().filter_map(At::owner).collect();
        owners.dedup();
        owners
    }
}

impl<'w> At<'w, ShapeId> {
    pub fn declared(self) -> Option<Declaration<'w>> {
        self.to(self.name?).declaration().filter(|_| !self.source.is_standard())
    }
}

/// Any declaration of a type leads to the others. The one in the file that is named after it is what people look for.
fn keep_one_opening(declared: &mut Vec<&Declared>) {
    let is_opening = |one: &Declared| matches!(one.declaration().kind, Kind::Class | Kind::Module);
    let rank = |one: &&Declared| {
        let stem = one.path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
        let is_named_after_it = stem.replace('_', "").eq_ignore_ascii_case(one.declaration().name());
        (!is_named_after_it, one.declaration().bases().next().is_none(), one.path.matches('/').count())
    };
    if let Some(best) = declared.iter().copied().filter(|one| is_opening(one)).min_by_key(rank) {
        declared.retain(|one| !is_opening(one) || std::ptr::eq(*one, best));
    }
}
