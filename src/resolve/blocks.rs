//! Members that are declared apart from their type: in blocks that add to it, and as extensions.

use std::rc::Rc;

use super::meaning::{Access, Bound, Found, Meaning};
use super::members::Asked;
use super::overloads::Fit;
use super::sources::{At, Search};
use super::types::{Class, Given, Module, Type};
use super::{Declared, Resolver, Source};
use crate::lang::{Extensions, Subtyping};
use crate::model::{BindingId, BindingTraits, Declaration, Kind, Role, ScopeId, ScopeKind, ShapeId, Space};
use crate::workspace::folder_of;

impl<'w> Resolver<'w> {
    pub(super) fn subtyping(&self) -> Subtyping {
        self.sources.definition().members.subtyping
    }

    pub(super) fn members_in_blocks(
        &self,
        class: &Class<'w>,
        receiver: &Type<'w>,
        asked: Asked<'w>,
        access: Access,
    ) -> Meaning<'w> {
        if asked.space == Space::FIELD {
            return Meaning::default();
        }
        let blocks = match self.subtyping() {
            Subtyping::Inherited if self.rules.extensions != Extensions::Reopening => return Meaning::default(),
            Subtyping::Inherited if asked.space == Space::TYPE => {
                let path = class.shape.declared().map(Declaration::qualified_name);
                return path.map_or_else(Meaning::default, |path| self.in_namespace(&path, asked, false));
            }
            Subtyping::Inherited => {
                let parts = self.reopenings_with(class.shape, asked).into_iter();
                return parts.map(|part| self.members_in(&part.into(), receiver, asked, access)).collect();
            }
            Subtyping::ByBlocks => self.blocks_of(class.shape).to_vec(),
            Subtyping::ByMethods => self.methods_of(class.shape, asked.name),
        };
        let has_it =
            |block: &&At<'w, ShapeId>| !block.source.facts.bindings_named(block.members, asked.word).is_empty();
        let value = Type::Object(class.clone());
        let among = |is_inherent: bool| -> Meaning<'w> {
            let blocks = blocks.iter().filter(has_it).filter(|block| block.interfaces.is_empty() == is_inherent);
            let classes = blocks.filter_map(|&block| self.block_for(block, &value));
            let in_block = |block: Class<'w>| {
                let own = self.members_in(&block, receiver, asked, access);
                // A library's type has blocks that no table lists.
                let is_contested =
                    class.shape.source.is_standard() && !block.shape.source.is_standard() && !is_inherent;
                self.as_its_interface_declares(block.shape, own, asked).contested(is_contested)
            };
            classes.map(in_block).collect()
        };
        among(true).or_else(|| among(false)).or_else(|| {
            let defaults = self
                .implemented_for(class)
                .into_iter()
                .filter_map(|interface| Some(self.members_in(interface.class()?, receiver, asked, access)));
            defaults.collect()
        })
    }

    /// A block only gives a value to an associated type.
    fn as_its_interface_declares(&self, block: At<'w, ShapeId>, own: Meaning<'w>, asked: Asked<'w>) -> Meaning<'w> {
        let is_type = own.found.iter().filter_map(Found::binding).any(|one| one.role == Role::Type);
        let Some(&named) = block.interfaces.first().filter(|_| is_type) else { return own };
        let declared = match self.type_of(block.to(named)) {
            Type::Object(interface) => self.own_member(interface.shape, asked),
            Type::Foreign(..) => Meaning::default(),
            _ => return own,
        };
        let values = own.found.into_iter().map(|found| found.accessed(Access::Assignment));
        Meaning {
            found: declared.found.into_iter().map(|found| found.accessed(Access::Declaration)).chain(values).collect(),
            ..own
        }
    }

    /// The block with what its type parameters are for `value`. `None` if it is for other arguments.
    fn block_for(&self, block: At<'w, ShapeId>, value: &Type<'w>) -> Option<Class<'w>> {
        let (extended, variables) = (self.type_of(block.to(block.extends?)), self.variables_of(block));
        let mut given = Given::default();
        self.unify(&extended, value, &|variable| variables.contains(&variable), &mut given);
        let arguments = variables
            .iter()
            .map(|&variable| given.get(variable).cloned().unwrap_or_else(|| self.unknown_argument(variable)));
        let differs = extended.class().zip(value.class()).is_some_and(|(a, b)| {
            a.arguments
                .iter()
                .zip(b.arguments.iter())
                .any(|(a, b)| a.class().zip(b.class()).is_some_and(|(a, b)| a.shape != b.shape))
        });
        (!differs).then(|| Class { shape: block, arguments: arguments.collect() })
    }

    /// The interfaces that blocks implement for a class, with the associated types that the blocks give them.
    pub(super) fn implemented_for(&self, class: &Class<'w>) -> Vec<Type<'w>> {
        if self.subtyping() != Subtyping::ByBlocks {
            return Vec::new();
        }
        let value = Type::Object(class.clone());
        let implemented = |block: &At<'w, ShapeId>| {
            let interface = self.type_of(block.to(*block.interfaces.first()?));
            let Type::Object(Class { shape, arguments }) = interface else { return Some(interface) };
            let associated = |variable: &At<'w, BindingId>| {
                let named = block.source.facts.bindings_named(block.members, variable.word).first();
                named.map_or(Type::Unknown, |&id| self.instance(&self.type_of_binding(block.to(id))))
            };
            let rest: Vec<Type<'w>> = self.variables_of(shape).iter().skip(arguments.len()).map(associated).collect();
            let whole = Class { shape, arguments: arguments.iter().cloned().chain(rest).collect() };
            Some(self.given_by(&self.block_for(*block, &value)?).fill(&Type::Object(whole)))
        };
        self.blocks_of(class.shape).iter().filter_map(implemented).collect()
    }

    pub(super) fn blocks_of(&self, shape: At<'w, ShapeId>) -> Rc<[At<'w, ShapeId>]> {
        let Some(name) = shape.name.map(|id| shape.to(id)) else { return Rc::default() };
        let find = || {
            let others = self.sources.with(Search::Blocks, name.spelling(), |block| block.path != shape.source.path);
            let files = std::iter::once(shape.source).chain(others);
            files.flat_map(|file| self.blocks_in(file, shape)).collect()
        };
        self.remember(&self.blocks, shape, find).unwrap_or_default()
    }

    /// Where each method is a block of its own, in its type's package.
    fn methods_of(&self, shape: At<'w, ShapeId>, name: &str) -> Vec<At<'w, ShapeId>> {
        let Some(owner) = shape.name.map(|id| shape.to(id).spelling()).filter(|_| !shape.source.is_standard()) else {
            return Vec::new();
        };
        let is_method = |one: &Declared| {
            let declaration = one.declaration();
            declaration.kind == Kind::Method
                && folder_of(&one.path) == folder_of(&shape.source.path)
                && declaration.own_descriptors().contains(owner)
        };
        self.sources
            .with(Search::Declarations, name, is_method)
            .into_iter()
            .flat_map(|file| self.blocks_in(file, shape))
            .collect()
    }

    fn blocks_in(&self, file: &'w Source, shape: At<'w, ShapeId>) -> Vec<At<'w, ShapeId>> {
        let Some(name) = shape.name.map(|id| shape.to(id)) else { return Vec::new() };
        // A type that is declared once for each platform is one type.
        let is_it = |class: &Class<'w>| {
            class.shape.name.is_some_and(|other| class.shape.to(other).identity() == name.identity())
        };
        let extends_it = |block: &At<'w, ShapeId>| {
            let spells_it = |span| file.text.slice(span).contains(name.spelling());
            block.extends.filter(|_| spells_it(block.header)).is_some_and(|extended| {
                self.type_of(block.to(extended)).arms().iter().flat_map(Type::parts).filter_map(Type::class).any(is_it)
            })
        };
        file.shapes().filter(extends_it).collect()
    }

    /// The type that a block adds to, or else the shape itself.
    pub(super) fn extended_by(&self, shape: At<'w, ShapeId>) -> Option<At<'w, ShapeId>> {
        let Some(extended) = shape.extends else { return Some(shape) };
        self.type_of(shape.to(extended))
            .arms()
            .iter()
            .flat_map(Type::parts)
            .find_map(Type::class)
            .map(|class| class.shape)
    }

    /// Adds to what a type has of its own what the project may have added from outside.
    pub(super) fn extended(&self, receiver: &Type<'w>, own: Meaning<'w>, asked: Asked<'w>) -> Meaning<'w> {
        if asked.from.is_none_or(|used| used.source.is_standard() || asked.space == Space::FIELD) {
            return own;
        }
        let is_ours = own.targets().next().is_some();
        match self.subtyping() {
            Subtyping::ByBlocks if own.found.is_empty() => self.through_any_interface(receiver, own, asked),
            Subtyping::Inherited if let (Extensions::InScope, Some(used)) = (self.rules.extensions, asked.from) => {
                self.extended_in_scope(receiver, own, used, asked)
            }
            Subtyping::Inherited
                if self.rules.extensions == Extensions::InNamespaces
                    && asked.call.is_some()
                    && !matches!(receiver, Type::Of(_)) =>
            {
                if is_ours && self.takes_call(&own, asked.call) {
                    return own;
                }
                let extensions = self.extensions(receiver, asked);
                // A library's own method would come first, if it has one.
                let may_have_own = !own.found.is_empty() && self.takes_call(&own, asked.call);
                if extensions.found.is_empty() {
                    own.contested(is_ours)
                } else {
                    extensions.contested(may_have_own).doubted(own.is_open)
                }
            }
            _ => own,
        }
    }

    /// A block can be for every type, or for a library's, so any interface of the project may be the member's.
    fn through_any_interface(&self, receiver: &Type<'w>, own: Meaning<'w>, asked: Asked<'w>) -> Meaning<'w> {
        let (value, access) = match receiver {
            Type::Of(value) => (&**value, Access::ThroughType),
            _ => (receiver, Access::ThroughValue),
        };
        let added = self.added_to_library(value, asked, access);
        if added.has_any() {
            return added;
        }
        let members = self.members_of_any(value, asked, access, |owner| owner.kind == Kind::Interface);
        let is_for_all = |found: &Found<'w>| {
            found.binding().and_then(At::owner).is_some_and(|interface| self.has_blanket_block(interface))
        };
        let is_ours = value.class().is_some_and(|class| !class.shape.source.is_standard());
        match members.found.iter().any(is_for_all) || !is_ours || own.is_absent() {
            true if members.has_any() => members.contested(true).doubted(own.is_open || own.is_absent()),
            _ => own,
        }
    }

    /// What the project's blocks for a library's type have, where that type is known only by its name.
    pub(super) fn added_to_library(&self, value: &Type<'w>, asked: Asked<'w>, access: Access) -> Meaning<'w> {
        let name = value.foreign_name();
        if name.is_empty() || self.subtyping() != Subtyping::ByBlocks {
            return Meaning::default();
        }
        let is_for_it = |owner: Declaration<'_>| owner.kind == Kind::Impl && owner.short_name() == name;
        let added = self.members_of_any(value, asked, access, is_for_it);
        let is_contested = added.has_any();
        added.contested(is_contested)
    }

    fn members_of_any(
        &self,
        value: &Type<'w>,
        asked: Asked<'w>,
        access: Access,
        is_owner: impl Fn(Declaration<'_>) -> bool,
    ) -> Meaning<'w> {
        let declared = self.sources.search(Search::Declarations, asked.name).iter();
        let members = declared.filter(|one| one.declaration().parent().is_some_and(&is_owner));
        let owners = members.flat_map(|one| self.bindings_of(one)).filter_map(At::owner);
        owners.map(|owner| self.members_in(&owner.into(), value, asked, access)).collect()
    }

    fn has_blanket_block(&self, interface: At<'w, ShapeId>) -> bool {
        let is_blanket = |block: At<'w, ShapeId>| {
            block.extends.is_some_and(|extended| matches!(self.type_of(block.to(extended)), Type::Variable(_)))
        };
        interface.source.shapes().any(is_blanket)
    }

    /// The extension methods in scope whose first parameter can take `receiver`.
    pub(super) fn extensions(&self, receiver: &Type<'w>, asked: Asked<'w>) -> Meaning<'w> {
        let Some(used) =
            asked.from.filter(|_| self.rules.extensions == Extensions::InNamespaces && asked.call.is_some())
        else {
            return Meaning::default();
        };
        let scope = used.to(used.scope);
        let may_be_one = |one: &&Declared| {
            let declaration = one.declaration();
            declaration.kind == Kind::Method
                && (declaration.signature().contains("this ") || declaration.implemented().is_some())
        };
        let declared = self.sources.search(Search::Declarations, asked.name).iter().filter(may_be_one);
        let bindings =
            declared.flat_map(|one| self.bindings_of(one)).filter(|one| one.traits.contains(BindingTraits::EXTENSION));
        let extension = |binding: At<'w, BindingId>| {
            let Type::Callable(callable) = self.type_of_binding(binding) else { return None };
            let (function, mut given) = (callable.function, Given::default());
            let wanted = self.type_of(function.to(function.receiver?));
            self.unify(&wanted, receiver, &|variable| function.type_parameters.contains(&variable.id), &mut given);
            let fits = self.fit(&wanted, receiver) != Fit::No && self.sees_extensions_of(scope, binding);
            fits.then(|| Meaning::from(Found::Binding(Bound { binding, given, access: Access::ThroughValue })))
        };
        bindings.filter_map(extension).collect()
    }

    fn sees_extensions_of(&self, scope: At<'w, ScopeId>, extension: At<'w, BindingId>) -> bool {
        let namespace_of =
            |scope: At<'w, ScopeId>| matches!(scope.kind, ScopeKind::Namespace(_)).then(|| Self::module_of(scope));
        let home: Option<Module<'w>> =
            extension.source.facts.scopes_around(extension.scope).find_map(|id| namespace_of(extension.to(id)));
        let around = scope.source.facts.scopes_around(scope.id).map(|id| scope.to(id));
        around.chain(self.global_scopes(scope.source)).any(|scope| {
            let brings_it = |of| match self.type_of(scope.to(of)) {
                Type::Module(module) => Some(module) == home,
                Type::Of(value) => value.class().map(|class| class.shape) == extension.owner(),
                _ => false,
            };
            (namespace_of(scope).is_some() && namespace_of(scope) == home)
                || scope.globs.iter().any(|glob| brings_it(glob.of))
        })
    }
}

impl Source {
    pub(super) fn shapes(&self) -> impl Iterator<Item = At<'_, ShapeId>> {
        (0..self.facts.shapes.len()).map(|index| self.at(ShapeId::from(index)))
    }
}
