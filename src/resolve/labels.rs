//! What makes a value of a type: its constructors, and the labels in a call or a literal.

use super::Resolver;
use super::meaning::{Access, Found, Meaning};
use super::members::Asked;
use super::types::{Class, Type};

impl<'w> Resolver<'w> {
    /// What the first `a` in `f(a=a)` or in `T { a: a }` names.
    pub(super) fn label(&self, owner: &Type<'w>, asked: Asked<'w>) -> Meaning<'w> {
        match owner {
            Type::Either(arms) => self.in_any_arm(arms.iter(), |arm| self.label(arm, asked)),
            Type::Both(inner) => {
                inner.iter().map(|one| self.label(one, asked)).find(Meaning::has_any).unwrap_or_default()
            }
            Type::Callable(_) if self.sources.definition().members.has_type_literals => Meaning::default(),
            Type::Callable(callable) if callable.function.source.is_standard() => Meaning::of_library(Type::Unknown),
            Type::Callable(callable) => {
                let function = callable.function;
                let mut named = function.parameters.iter().filter_map(|one| one.binding).map(|id| function.to(id));
                named.find(|one| one.word == asked.word).map_or_else(Meaning::open, |one| Found::from(one).into())
            }
            Type::Of(value) => {
                let constructor = self.constructors_of(value);
                let parameter = (constructor.targets().next().is_some())
                    .then(|| self.label(&self.type_of_meaning(&constructor), asked));
                parameter.filter(Meaning::has_any).unwrap_or_else(|| self.member(value, asked))
            }
            Type::Foreign(..) => Meaning::of_library(Type::Unknown),
            _ => self.member(owner, asked),
        }
    }

    pub(super) fn constructors_of(&self, value: &Type<'w>) -> Meaning<'w> {
        let asked = Asked::named(self.rules.constructor);
        match value.class() {
            Some(class) if !self.sources.definition().members.inherits_constructors => {
                let lineage = self.lineage(class);
                let is_part = |one: &&Class<'w>| {
                    one.shape.name.map(|id| one.shape.to(id).identity())
                        == class.shape.name.map(|id| class.shape.to(id).identity())
                };
                let parts = lineage.iter().filter_map(Type::class).filter(is_part);
                parts.map(|part| self.members_in(part, value, asked, Access::ThroughValue)).collect()
            }
            _ => self.declared_member(value, value, asked),
        }
    }
}
