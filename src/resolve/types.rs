//! As much of a value's type as it takes to find its members.

use std::rc::Rc;

use super::sources::At;
use crate::model::{BindingId, FunctionId, ScopeId, ShapeId};

/// A union with more arms than this says nothing.
const MAX_ARMS: usize = 24;
/// Nor does what lies deeper than this in a type's arguments.
const MAX_NESTING: usize = 8;
/// Nor does a type with more parts than this. Aliases can double one on each line.
const MAX_PARTS: usize = 1000;

#[derive(Clone, Default, PartialEq)]
pub(super) enum Type<'w> {
    #[default]
    Unknown,
    /// It has no members, and adds none to a union.
    Nothing,
    /// A library's, with the name that it was reached by.
    Foreign(&'w str, Reach),
    Object(Class<'w>),
    /// A method's receiver, which is whatever the method is called on.
    This(Class<'w>),
    /// With how many of its lineage are passed over.
    Super(Class<'w>, usize),
    /// The type itself, of such values.
    Of(Rc<Type<'w>>),
    Generic(Rc<[Variable<'w>]>, Rc<Type<'w>>),
    Callable(Rc<Callable<'w>>),
    Module(Module<'w>),
    Variable(Variable<'w>),
    Tuple(Rc<[Type<'w>]>),
    Either(Rc<[Type<'w>]>),
    Both(Rc<[Type<'w>]>),
}

pub(super) type Variable<'w> = At<'w, BindingId>;

/// What can be reached through something of a library's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// It is a module, a type or a function, named as such.
    Path,
    /// A value whose members are the library's, and may hold the project's values.
    Open,
    /// A value from which only the library's can be had.
    Sealed,
}

#[derive(Clone, PartialEq)]
pub(super) struct Class<'w> {
    pub shape: At<'w, ShapeId>,
    /// Those that are missing at the end are not known.
    pub arguments: Rc<[Type<'w>]>,
}

impl<'w> From<At<'w, ShapeId>> for Class<'w> {
    fn from(shape: At<'w, ShapeId>) -> Self {
        Self { shape, arguments: Rc::default() }
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Callable<'w> {
    pub function: At<'w, FunctionId>,
    pub given: Given<'w>,
    /// Whether a call passes the receiver as its first argument.
    pub takes_receiver: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Module<'w> {
    /// A file's exports, or a module within a file.
    Scope(At<'w, ScopeId>),
    Namespace(Rc<str>),
    /// A folder. The name is that of the package in it, where it matters which.
    Package(Rc<str>, Option<&'w str>),
}

/// What type parameters and receivers stand for.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Given<'w> {
    pub variables: Vec<(Variable<'w>, Type<'w>)>,
    pub receivers: Vec<(At<'w, ShapeId>, Type<'w>)>,
}

impl<'w> Given<'w> {
    pub fn get(&self, variable: Variable<'w>) -> Option<&Type<'w>> {
        self.variables.iter().find(|(known, _)| *known == variable).map(|(_, given)| given)
    }

    pub fn fill(&self, open: &Type<'w>) -> Type<'w> {
        if self.variables.is_empty() && self.receivers.is_empty() { open.clone() } else { self.fill_at(open, 0) }
    }

    fn fill_at(&self, open: &Type<'w>, depth: usize) -> Type<'w> {
        let one = |inner: &Type<'w>| self.fill_at(inner, depth + 1);
        let class =
            |class: &Class<'w>| Class { shape: class.shape, arguments: class.arguments.iter().map(one).collect() };
        match open {
            _ if depth > MAX_NESTING => Type::Unknown,
            Type::Variable(variable) => self.get(*variable).unwrap_or(open).clone(),
            Type::This(own) => match self.receivers.iter().find(|(shape, _)| *shape == own.shape) {
                Some((_, receiver)) => receiver.clone(),
                None => Type::This(class(own)),
            },
            Type::Object(own) => Type::Object(class(own)),
            Type::Of(value) => one(value).type_itself(),
            Type::Generic(variables, body) => Type::Generic(variables.clone(), one(body).into()),
            Type::Callable(callable) => {
                let mut given = callable.given.clone();
                given.variables.iter_mut().for_each(|(_, inner)| *inner = one(inner));
                given.receivers.iter_mut().for_each(|(_, inner)| *inner = one(inner));
                let is_new = |(variable, _): &&(Variable<'w>, Type<'w>)| callable.given.get(*variable).is_none();
                given.variables.extend(self.variables.iter().filter(is_new).cloned());
                if given.receivers.is_empty() {
                    given.receivers.clone_from(&self.receivers);
                }
                Type::Callable(Callable { given, ..**callable }.into())
            }
            Type::Tuple(elements) => Type::Tuple(elements.iter().map(one).collect()),
            Type::Either(arms) => Type::either(arms.iter().map(one)),
            Type::Both(parts) => Type::both(parts.iter().map(one)),
            Type::Unknown | Type::Nothing | Type::Foreign(..) | Type::Super(..) | Type::Module(_) => open.clone(),
        }
    }
}

impl<'w> Type<'w> {
    pub fn either(options: impl IntoIterator<Item = Self>) -> Self {
        let mut arms: Vec<Self> = Vec::new();
        for option in options {
            for arm in option.arms() {
                if *arm != Self::Nothing && !arms.contains(arm) {
                    arms.push(arm.clone());
                }
            }
        }
        match arms.len() {
            0 => Self::Nothing,
            1 => arms.remove(0),
            2..=MAX_ARMS => Self::Either(arms.into()),
            _ => Self::Unknown,
        }
    }

    /// A value of which each is true, so what is not known takes nothing away.
    pub fn both(all: impl IntoIterator<Item = Self>) -> Self {
        let (mut parts, mut otherwise) = (Vec::<Self>::new(), Self::Nothing);
        for one in all {
            for part in one.parts() {
                match part {
                    Self::Unknown => otherwise = Self::Unknown,
                    Self::Nothing => {}
                    _ => match parts.iter_mut().find(|earlier| earlier.is_like(part)) {
                        Some(earlier)
                            if earlier.lacks_arguments() && part.known_arguments() > earlier.known_arguments() =>
                        {
                            *earlier = part.clone()
                        }
                        Some(_) => {}
                        None => parts.push(part.clone()),
                    },
                }
            }
        }
        if parts.len() > 1 { Self::Both(parts.into()) } else { parts.pop().unwrap_or(otherwise) }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.class().zip(other.class()).map_or(self == other, |(a, b)| a.shape == b.shape)
    }

    fn lacks_arguments(&self) -> bool {
        self.class().is_some_and(|class| {
            class.arguments.len() < class.shape.type_parameters.len()
                || class.arguments.iter().any(|one| !one.is_known() || one.lacks_arguments())
        })
    }

    fn known_arguments(&self) -> usize {
        let known = |argument: &Self| usize::from(argument.is_known()) + argument.known_arguments();
        self.class().map_or(0, |class| class.arguments.iter().map(known).sum())
    }

    pub fn unless_huge(self) -> Self {
        if self.spend(MAX_PARTS).is_some() { self } else { Self::Unknown }
    }

    /// What is left of an allowance after one is spent for each of its parts.
    fn spend(&self, allowance: usize) -> Option<usize> {
        let left = allowance.checked_sub(1)?;
        match self {
            Self::Of(inner) | Self::Generic(_, inner) => inner.spend(left),
            Self::Object(Class { arguments: inner, .. })
            | Self::Tuple(inner)
            | Self::Either(inner)
            | Self::Both(inner) => inner.iter().try_fold(left, |left, one| one.spend(left)),
            _ => Some(left),
        }
    }

    /// It orders the guesses, and supports no claim.
    pub fn likely(self) -> Self {
        Self::either([self, Self::Unknown])
    }

    pub fn arms(&self) -> &[Self] {
        if let Self::Either(arms) = self { arms } else { std::slice::from_ref(self) }
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::Both(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn type_itself(self) -> Self {
        if self == Self::Unknown { self } else { Self::Of(self.into()) }
    }

    pub fn class(&self) -> Option<&Class<'w>> {
        match self {
            Self::Object(class) | Self::This(class) => Some(class),
            _ => None,
        }
    }

    pub fn is_known(&self) -> bool {
        !self.arms().iter().any(|arm| matches!(arm, Self::Unknown | Self::Nothing))
    }

    /// Whether a value of the project's may be had from it.
    pub fn may_hold_ours(&self) -> bool {
        match self {
            Self::Nothing | Self::Foreign(_, Reach::Path | Reach::Sealed) => false,
            Self::Object(Class { shape, arguments }) => {
                !shape.source.is_standard()
                    || arguments.len() < shape.type_parameters.len()
                    || arguments.iter().any(Self::may_hold_ours)
            }
            Self::Of(value) => value.may_hold_ours(),
            Self::Tuple(inner) | Self::Either(inner) | Self::Both(inner) => inner.iter().any(Self::may_hold_ours),
            _ => true,
        }
    }

    /// The type parameters that it mentions, but for those in a function's header.
    pub fn variables(&self, found: &mut Vec<Variable<'w>>) {
        match self {
            Self::Variable(variable) if !found.contains(variable) => found.push(*variable),
            Self::Of(value) => value.variables(found),
            Self::Object(Class { arguments: inner, .. })
            | Self::Tuple(inner)
            | Self::Either(inner)
            | Self::Both(inner) => {
                inner.iter().for_each(|one| one.variables(found));
            }
            _ => {}
        }
    }
}

impl<'w> Type<'w> {
    pub fn foreign_name(&self) -> &'w str {
        if let Self::Foreign(name, _) = self { name } else { "" }
    }

    /// What its class is called, or the name that a library's was reached by.
    pub fn name(&self) -> Option<&'w str> {
        let own = self.class().and_then(|class| Some(class.shape.to(class.shape.name?).spelling()));
        own.or(Some(self.foreign_name()).filter(|name| !name.is_empty()))
    }

    /// Something else of the same library's.
    pub fn unnamed(self) -> Self {
        if let Self::Foreign(_, reach) = self { Self::Foreign("", reach) } else { self }
    }
}
