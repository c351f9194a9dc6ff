//! What a name may mean, and the type that it has for that.

use super::sources::At;
use super::types::{Callable, Given, Module, Reach, Type};
use super::{Resolver, Source};
use crate::lang::Extensions;
use crate::model::{BindingId, BindingTraits, Declaration, Role, ScopeId, Span, Word};

/// With nothing in it, it says that there is no such name.
#[derive(Clone, Default)]
pub(super) struct Meaning<'w> {
    /// The likeliest first.
    pub found: Vec<Found<'w>>,
    /// It may also mean what could not be seen.
    pub is_open: bool,
    /// It means what was found or else a library's, and nothing says which.
    pub is_contested: bool,
    /// If it is a library's, its type.
    pub library: Option<Type<'w>>,
    /// The import that the name was looked up through.
    pub via: Option<At<'w, BindingId>>,
}

#[derive(Clone)]
pub(super) enum Found<'w> {
    Binding(Bound<'w>),
    Module(Module<'w>),
}

#[derive(Clone)]
pub(super) struct Bound<'w> {
    pub binding: At<'w, BindingId>,
    pub given: Given<'w>,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Plain,
    /// It is known to hold what this binding gave it.
    Flow,
    ThroughValue,
    ThroughType,
    /// It only gives a value to what another binding declares.
    Assignment,
    /// The same in an heir of the type that declares it, which may as well mean a field of its own.
    Override,
    /// It only declares what another binding gives a value to.
    Declaration,
}

/// Equal for the bindings of one symbol.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Identity<'w> {
    Key(Word, u64),
    Local(&'w str, Span),
    File(&'w str),
    Namespace(Word),
}

impl Identity<'_> {
    pub fn of(key_scope: &str, declaration: Declaration<'_>) -> Self {
        Self::Key(Word::of(key_scope), declaration.descriptors_hash)
    }
}

impl<'w> From<At<'w, BindingId>> for Found<'w> {
    fn from(binding: At<'w, BindingId>) -> Self {
        Self::Binding(Bound { binding, given: Given::default(), access: Access::Plain })
    }
}

impl<'w> From<Found<'w>> for Meaning<'w> {
    fn from(found: Found<'w>) -> Self {
        Self { found: vec![found], ..Self::default() }
    }
}

impl<'w> At<'w, BindingId> {
    /// For an assignment, the binding that stands for its variable.
    pub fn origin(self) -> Self {
        let is_assignment = |one: &Self| {
            one.traits.contains(BindingTraits::ASSIGNED) && matches!(one.role, Role::Variable | Role::Field)
        };
        if !is_assignment(&self) || self.declaration().is_some() {
            return self;
        }
        let namesakes = self.to(self.scope).bindings_named(self.word);
        let mut namesakes = namesakes.filter(|one| one.role != Role::Import && one.space.intersects(self.space));
        namesakes.clone().find(|one| one.declaration().is_some()).or_else(|| namesakes.next()).unwrap_or(self)
    }

    pub fn identity(self) -> Identity<'w> {
        let origin = self.origin();
        match origin.declaration() {
            Some(declaration)
                if self.role == Role::Type
                    && self.source.definition().resolution.extensions == Extensions::Reopening =>
            {
                Identity::Namespace(Word::of(&declaration.qualified_name()))
            }
            Some(declaration) => Identity::of(&self.source.key_scope, declaration),
            None => Identity::Local(&self.source.path, origin.name),
        }
    }
}

impl<'w> Found<'w> {
    pub fn binding(&self) -> Option<At<'w, BindingId>> {
        if let Self::Binding(bound) = self { Some(bound.binding) } else { None }
    }

    pub fn identity(&self) -> Identity<'w> {
        match self {
            Self::Binding(bound) => bound.binding.identity(),
            Self::Module(Module::Scope(scope)) if scope.is_file() => Identity::File(&scope.source.path),
            Self::Module(Module::Scope(scope)) => Identity::Local(&scope.source.path, scope.span),
            Self::Module(Module::Namespace(path) | Module::Package(path, _)) => Identity::Namespace(Word::of(path)),
        }
    }

    pub fn accessed(self, access: Access) -> Self {
        if let Self::Binding(bound) = self { Self::Binding(Bound { access, ..bound }) } else { self }
    }

    pub fn is_target(&self) -> bool {
        !matches!(self, Self::Binding(bound) if bound.binding.source.is_standard() || bound.access == Access::Assignment)
    }
}

impl At<'_, ScopeId> {
    pub fn is_file(self) -> bool {
        self.id == self.source.facts.exports
    }
}

impl Source {
    pub(super) fn as_module(&self) -> Module<'_> {
        Module::Scope(self.at(self.facts.exports))
    }
}

impl<'w> Meaning<'w> {
    pub fn open() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    pub fn of_library(value: Type<'w>) -> Self {
        Self { library: Some(value), ..Self::default() }
    }

    pub fn library_path(name: &'w str) -> Self {
        Self::of_library(Type::Foreign(name, Reach::Path))
    }

    pub fn is_absent(&self) -> bool {
        !self.is_open && !self.has_any()
    }

    pub fn has_any(&self) -> bool {
        !self.found.is_empty() || self.library.is_some()
    }

    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_absent() { other() } else { self }
    }

    pub fn doubted(self, is_doubtful: bool) -> Self {
        Self { is_open: self.is_open || is_doubtful, ..self }
    }

    pub fn contested(self, is_contested: bool) -> Self {
        Self { is_contested: self.is_contested || is_contested, ..self }
    }

    /// What it may mean in the project.
    pub fn targets(&self) -> impl Iterator<Item = &Found<'w>> {
        self.found.iter().filter(|found| found.is_target())
    }

    pub fn is_library(&self) -> bool {
        !self.is_open && self.has_any() && self.targets().next().is_none()
    }

    /// Whether it means one symbol of the project, and can mean no other.
    pub fn is_certain(&self) -> bool {
        let mut identities = self.targets().map(Found::identity);
        !self.is_open
            && !self.is_contested
            && identities.next().is_some_and(|first| identities.all(|other| other == first))
    }
}

impl<'w> FromIterator<Self> for Meaning<'w> {
    /// Any one of them.
    fn from_iter<I: IntoIterator<Item = Self>>(options: I) -> Self {
        options.into_iter().fold(Self::default(), |mut all, one| {
            all.found.extend(one.found);
            all.library = all.library.into_iter().chain(one.library).reduce(|a, b| Type::either([a, b]));
            Self {
                is_open: all.is_open || one.is_open,
                is_contested: all.is_contested || one.is_contested,
                via: all.via.or(one.via),
                ..all
            }
        })
    }
}

impl<'w> Resolver<'w> {
    pub(super) fn type_of_meaning(&self, meaning: &Meaning<'w>) -> Type<'w> {
        if meaning.is_absent() {
            return Type::Unknown;
        }
        let are_parts = |a: &Found<'w>, b: &Found<'w>| match (a, b) {
            (Found::Binding(a), Found::Binding(b)) => {
                let merges = |one: &Bound<'w>| {
                    matches!(one.binding.role, Role::Function | Role::Constructor | Role::Type | Role::Module)
                };
                merges(a)
                    && merges(b)
                    && a.given == b.given
                    && a.binding.to(a.binding.scope) == b.binding.to(b.binding.scope)
            }
            _ => false,
        };
        // What is stated for a variable holds for all that is assigned to it.
        let is_stated = |found: &Found<'w>| found.binding().is_some_and(|one| one.stated.is_some());
        let has_stated = meaning.found.iter().any(is_stated);
        let counts = |found: &&Found<'w>| {
            !has_stated
                || !matches!(found, Found::Binding(one) if matches!(one.access, Access::Assignment | Access::Override) && !is_stated(found))
        };
        let symbols = meaning.found.chunk_by(are_parts);
        let types = symbols.map(|parts| Type::both(parts.iter().filter(counts).map(|found| self.type_of_found(found))));
        let is_unsure = (meaning.is_contested && meaning.library.is_none())
            || (meaning.is_open && (meaning.library.is_none() || !meaning.found.is_empty()));
        Type::either(types.chain(meaning.library.clone()).chain(is_unsure.then_some(Type::Unknown)))
    }

    pub(super) fn type_of_found(&self, found: &Found<'w>) -> Type<'w> {
        let Bound { binding, given, access } = match found {
            Found::Module(module) => return self.type_of_module(module),
            Found::Binding(bound) => bound,
        };
        let own = match access {
            Access::Flow => self.type_after(*binding),
            Access::Declaration => Type::Nothing,
            _ => self.type_of_binding(*binding),
        };
        let is_static = binding.traits.contains(BindingTraits::STATIC);
        let is_called_plainly = match binding.traits.contains(BindingTraits::EXTENSION) {
            true => !given.receivers.is_empty(),
            false => *access == Access::ThroughType && !is_static,
        };
        match given.fill(&own) {
            Type::Callable(callable) if is_called_plainly && callable.function.receiver.is_some() => {
                Type::Callable(Callable { takes_receiver: true, ..(*callable).clone() }.into())
            }
            value if is_static && binding.role == Role::Field && self.may_be_rewritten(*binding, &value) => {
                value.likely()
            }
            value => value,
        }
    }

    pub(super) fn type_of_binding(&self, binding: At<'w, BindingId>) -> Type<'w> {
        match binding.stated {
            _ if binding.role == Role::TypeParameter => Type::Variable(binding).type_itself(),
            Some(stated) => self.type_of(binding.to(stated)),
            None if binding.traits.contains(BindingTraits::VARIES) => self.type_of(binding.to(binding.value)).likely(),
            None => self.type_of(binding.to(binding.value)),
        }
    }

    /// The type of a variable that holds what `binding` gave it.
    fn type_after(&self, binding: At<'w, BindingId>) -> Type<'w> {
        let namesakes = binding.source.facts.bindings_named(binding.scope, binding.word);
        let stated = binding.stated.or_else(|| namesakes.iter().find_map(|&id| binding.to(id).stated));
        let Some(stated) = stated.filter(|_| binding.role == Role::Variable) else {
            return self.type_of_binding(binding);
        };
        let (stated, value) = (self.type_of(binding.to(stated)), self.type_of(binding.to(binding.value)));
        let is_ours = |arm: &Type<'w>| arm.class().is_some_and(|class| !class.shape.source.is_standard());
        if stated != Type::Unknown && value.arms().iter().all(is_ours) {
            self.narrowed(&stated, &value)
        } else {
            stated
        }
    }
}
