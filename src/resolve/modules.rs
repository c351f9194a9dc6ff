//! What a module or a package has under a name.

use super::meaning::{Found, Meaning};
use super::members::Asked;
use super::sources::{At, Search};
use super::types::{Module, Reach, Type};
use super::{Declared, Resolver, Source};
use crate::lang::{Extensions, KeyScope, Located, Subtyping};
use crate::model::{
    BindingId, BindingTraits, DEFAULT_EXPORT, Glob, Kind, Role, ScopeId, ScopeKind, Space, TermId, WHOLE_EXPORT, Word,
};
use crate::workspace::folder_of;

impl<'w> Resolver<'w> {
    pub(super) fn locate(&self, from: &'w Source, path: &'w str) -> Meaning<'w> {
        let locate = || (self.rules.locate)(self.sources.world, &from.path, path);
        self.located_module(
            self.remember(&self.located, (&*from.path, path, false), locate).unwrap_or(Located::Unknown),
            path,
        )
    }

    pub(super) fn located_module(&self, located: Located, name: &'w str) -> Meaning<'w> {
        match located {
            Located::File(path) => {
                self.sources.get(&path).map_or_else(Meaning::open, |file| Found::Module(file.as_module()).into())
            }
            Located::Folder(path) => Found::Module(Module::Package(path.into(), None)).into(),
            Located::Library if self.is_self_contained(name) => Meaning::of_library(Type::Foreign(name, Reach::Sealed)),
            Located::Library => Meaning::library_path(name),
            Located::Unknown => Meaning::open(),
        }
    }

    fn is_self_contained(&self, module: &str) -> bool {
        let top = module.rsplit(':').next().and_then(|path| path.split(['.', '/']).next());
        self.rules.self_contained_modules.split_whitespace().any(|known| Some(known) == top)
    }

    /// The module, or what it exports in its own place.
    pub(super) fn imported_module(&self, from: &'w Source, path: &'w str, space: Space) -> Meaning<'w> {
        let module = self.locate(from, path);
        match &module.found[..] {
            [Found::Module(Module::Scope(scope))] => {
                let whole = self.whole_export(*scope, space);
                // An object that is given further exports is known only as the module.
                let has_more = scope.source.facts.bindings_in(scope.id).len() > 1;
                let is_extended = has_more && self.type_of_meaning(&whole).class().is_some();
                if is_extended || whole.is_absent() { module } else { whole }
            }
            _ => module,
        }
    }

    fn whole_export(&self, module: At<'w, ScopeId>, space: Space) -> Meaning<'w> {
        self.bound_in(module, Asked { space, ..Asked::named(WHOLE_EXPORT) }, None)
    }

    pub(super) fn type_of_module(&self, module: &Module<'w>) -> Type<'w> {
        let own = Type::Module(module.clone());
        let Module::Scope(scope) = module else { return own };
        match self.whole_export(*scope, Space::all()) {
            whole if whole.is_absent() => own,
            whole => Type::both([own, self.type_of_meaning(&whole)]),
        }
    }

    pub(super) fn default_export(&self, module: At<'w, TermId>, space: Space) -> Meaning<'w> {
        let parts = self.type_of(module);
        let own = parts.parts().iter().find_map(|part| match part {
            Type::Module(Module::Scope(scope)) => {
                Some(self.bound_in(*scope, Asked { space, ..Asked::named(DEFAULT_EXPORT) }, None))
            }
            _ => None,
        });
        own.unwrap_or_default().or_else(|| self.meaning_of_term(module, space))
    }

    pub(super) fn exported(&self, module: &Module<'w>, asked: Asked<'w>) -> Meaning<'w> {
        self.exported_once(module, asked, true, &mut Vec::new())
    }

    fn exported_once(
        &self,
        module: &Module<'w>,
        asked: Asked<'w>,
        takes_private: bool,
        seen: &mut Vec<Module<'w>>,
    ) -> Meaning<'w> {
        if seen.contains(module) {
            return Meaning::default();
        }
        let is_direct = seen.is_empty();
        seen.push(module.clone());
        let submodule = |path: &str| match (self.rules.submodule)(self.sources.world, path, asked.name) {
            Located::Unknown => Meaning::default(),
            located => self.located_module(located, asked.name),
        };
        match module {
            Module::Scope(scope) => {
                let namesakes = scope.bindings_named(asked.word);
                let is_hidden =
                    !takes_private && namesakes.into_iter().all(|one| one.traits.contains(BindingTraits::PRIVATE));
                let own = if is_hidden { Meaning::default() } else { self.bound_in(*scope, asked, None) };
                let own = own.or_else(|| self.through_globs(*scope, asked, takes_private, seen));
                let may_be_file = is_direct && scope.is_file() && own.found.is_empty() && own.via.is_none();
                if may_be_file { submodule(&scope.source.path).or_else(|| own) } else { own }
            }
            Module::Namespace(path) => self.in_namespace(path, asked, is_direct),
            Module::Package(folder, name) => self.in_package(folder, *name, asked).or_else(|| submodule(folder)),
        }
    }

    pub(super) fn through_globs(
        &self,
        scope: At<'w, ScopeId>,
        asked: Asked<'w>,
        sees_private: bool,
        seen: &mut Vec<Module<'w>>,
    ) -> Meaning<'w> {
        if asked.name == DEFAULT_EXPORT && self.rules.has_static_side {
            return Meaning::default();
        }
        let globs = scope.get().globs.iter().filter(|glob| sees_private || !glob.is_private);
        let all: Meaning<'w> = globs.map(|glob| self.through_glob(scope, glob, asked, seen)).collect();
        // A name that two globs bring is an error, unless it is the same thing.
        if all.found.is_empty() {
            all
        } else {
            Meaning { is_open: all.is_open && self.rules.is_dynamic, library: None, ..all }
        }
    }

    fn through_glob(
        &self,
        scope: At<'w, ScopeId>,
        glob: &Glob,
        asked: Asked<'w>,
        seen: &mut Vec<Module<'w>>,
    ) -> Meaning<'w> {
        if seen.is_empty() {
            // What a glob brings in is not a module's own.
            seen.push(Module::Namespace("*".into()));
        }
        let each = |part: &Type<'w>| match part {
            Type::Module(module) => {
                let takes_private = glob.takes_private
                    && matches!(module, Module::Scope(outer) if self.subtyping() != Subtyping::ByBlocks || scope.may_be_within(*outer));
                self.step(|| self.exported_once(module, asked, takes_private, seen)).unwrap_or_default()
            }
            Type::Foreign(..) => Meaning::library_path(asked.name),
            Type::Unknown => Meaning::open(),
            Type::Of(value) => value.class().map_or_else(Meaning::default, |class| self.own_member(class.shape, asked)),
            // What is in scope as an extension is not brought in again.
            _ if self.rules.extensions == Extensions::InScope => self.declared_member(part, part, asked),
            _ => self.member(part, asked),
        };
        self.type_of(scope.to(glob.of)).parts().iter().map(each).collect()
    }

    pub(super) fn through_global_imports(&self, from: &'w Source, asked: Asked<'w>) -> Meaning<'w> {
        let everywhere = self.global_scopes(from).into_iter();
        let in_each = everywhere.map(|scope| {
            self.bound_in(scope, asked, None).or_else(|| self.through_globs(scope, asked, true, &mut Vec::new()))
        });
        in_each.filter(|meaning| !meaning.found.is_empty() || meaning.via.is_some()).collect()
    }

    /// The scopes whose imports stand in every file of the project that `from` is in.
    pub(super) fn global_scopes(&self, from: &'w Source) -> Vec<At<'w, ScopeId>> {
        let Some(word) = self.rules.global_import.filter(|_| !from.is_standard()) else { return Vec::new() };
        let read = || self.sources.world.spelling(word).iter().filter_map(|path| self.sources.get(path)).collect();
        let in_project =
            self.with_global_imports.get_or_init(read).iter().filter(|source| source.key_scope == from.key_scope);
        in_project.filter_map(|source| Some(source.at(source.facts.global_imports?))).collect()
    }

    fn in_package(&self, folder: &str, name: Option<&str>, asked: Asked<'w>) -> Meaning<'w> {
        if !matches!(self.sources.definition().files.key_scope, KeyScope::Package) {
            return Meaning::default();
        }
        let is_in_it = |one: &Declared| {
            let package = &one.outline.package;
            folder_of(&one.path) == folder
                && one.declaration().parent().is_none()
                && one.declaration().kind != Kind::Method
                && name.map_or_else(|| (self.rules.is_importable)(package), |name| name == package)
        };
        let files = self.sources.with(Search::Declarations, asked.name, is_in_it);
        files.into_iter().map(|file| self.bound_in(file.at(ScopeId::FILE), asked, None)).collect()
    }

    pub(super) fn module_of(scope: At<'w, ScopeId>) -> Module<'w> {
        match &scope.kind {
            ScopeKind::Namespace(path) => Module::Namespace((**path).into()),
            _ => Module::Scope(scope),
        }
    }
}

impl At<'_, ScopeId> {
    /// Another file is within a module only if that declares one of the steps of its path.
    fn may_be_within(self, module: Self) -> bool {
        if self.source.path == module.source.path {
            return module.span.contains(self.span);
        }
        let name = Word::of(self.source.definition().files.module_name(&self.source.path));
        let leads_here = |one: At<'_, BindingId>| {
            one.role == Role::Module
                && (one.word == name || self.source.path.split('/').any(|step| step == one.spelling()))
        };
        module.bindings().any(leads_here)
    }
}
