//! The types that a type has its members from.

use std::rc::Rc;

use super::sources::{At, Search};
use super::types::{Class, Given, Reach, Type};
use super::{Declared, Resolver};
use crate::lang::{Extensions, Subtyping};
use crate::model::{BindingId, ShapeId, ShapeTraits, Term};

impl<'w> Resolver<'w> {
    /// The class itself and then its ancestors, in the order in which a member is looked for.
    pub(super) fn lineage(&self, class: &Class<'w>) -> Vec<Type<'w>> {
        let given = self.given_by(class);
        self.open_lineage(class.shape).iter().map(|ancestor| given.fill(ancestor)).collect()
    }

    /// In terms of the shape's own type parameters.
    pub(super) fn open_lineage(&self, shape: At<'w, ShapeId>) -> Rc<[Type<'w>]> {
        let own = self.own_class(shape);
        let find = || {
            let parts = self.parts_of(shape).into_iter().map(|shape| Class { shape, arguments: own.arguments.clone() });
            let parts: Vec<Class<'w>> = parts.collect();
            // A block has the members of the type that it adds to.
            let extended = shape.extends.filter(|_| self.rules.extensions == Extensions::Blocks);
            let mut lines = Vec::from_iter(extended.map(|extended| self.line_from(&self.type_of(shape.to(extended)))));
            for is_interface in [false, true] {
                for part in &parts {
                    let (given, declared) = (self.given_by(part), part.shape.get());
                    for &base in if is_interface { &declared.interfaces } else { &declared.bases } {
                        let base = given.fill(&self.type_of(part.shape.to(base)));
                        lines.extend(base.parts().iter().flat_map(Type::arms).map(|base| self.line_from(base)));
                    }
                }
            }
            parts.into_iter().map(Type::Object).chain(self.merge(lines)).collect()
        };
        self.remember(&self.lineages, shape, find).unwrap_or_else(|| [Type::Object(own.clone()), Type::Unknown].into())
    }

    fn line_from(&self, base: &Type<'w>) -> Vec<Type<'w>> {
        base.class().map_or_else(|| vec![base.clone()], |class| self.lineage(class))
    }

    fn merge(&self, lines: Vec<Vec<Type<'w>>>) -> Vec<Type<'w>> {
        let is_same = |a: &Type<'w>, b: &Type<'w>| a.class().zip(b.class()).map_or(a == b, |(a, b)| a.shape == b.shape);
        if self.subtyping() == Subtyping::ByMethods {
            // What is embedded less deeply comes first.
            let mut by_depth: Vec<_> = lines.into_iter().flat_map(|line| line.into_iter().enumerate()).collect();
            by_depth.sort_by_key(|(depth, _)| *depth);
            let is_first =
                |index: usize| !by_depth[..index].iter().any(|(_, earlier)| is_same(earlier, &by_depth[index].1));
            return (0..by_depth.len())
                .filter(|&index| is_first(index))
                .map(|index| by_depth[index].1.clone())
                .collect();
        }
        // An ancestor that two bases share comes after both.
        let all = lines.concat();
        let is_last = |index: usize| {
            all[index] == Type::Unknown || !all[index + 1..].iter().any(|later| is_same(later, &all[index]))
        };
        (0..all.len()).filter(|&index| is_last(index)).map(|index| all[index].clone()).collect()
    }

    /// Itself first.
    fn parts_of(&self, shape: At<'w, ShapeId>) -> Vec<At<'w, ShapeId>> {
        let with_own = |others: Vec<At<'w, ShapeId>>| {
            others.into_iter().fold(vec![shape], |mut all, other| {
                all.extend((!all.contains(&other)).then_some(other));
                all
            })
        };
        match self.rules.extensions {
            Extensions::Blocks if !shape.source.is_standard() => return with_own(self.blocks_of(shape).to_vec()),
            Extensions::Reopening => {
                return with_own(self.reopenings_with_bases(shape).into_iter().filter_map(shape_named_by).collect());
            }
            _ => {}
        }
        let Some(name) = shape.name.map(|id| shape.to(id)).filter(|_| shape.traits.contains(ShapeTraits::MERGES))
        else {
            return vec![shape];
        };
        let mut namesakes: Vec<At<'w, BindingId>> = shape.to(name.scope).bindings_named(name.word).collect();
        if let Some(own) = name.declaration().filter(|_| shape.source.definition().files.has_packages()) {
            let is_part = |one: &&Declared| one.declaration().descriptors_hash == own.descriptors_hash;
            let parts = self.sources.search(Search::Declarations, name.spelling()).iter().filter(is_part);
            namesakes = parts
                .flat_map(|part| self.bindings_of(part))
                .filter(|part| part.identity() == name.identity())
                .collect();
        }
        with_own(namesakes.into_iter().filter_map(shape_named_by).collect())
    }

    /// With its own type parameters as its arguments.
    pub(super) fn own_class(&self, shape: At<'w, ShapeId>) -> Class<'w> {
        Class { shape, arguments: self.variables_of(shape).into_iter().map(Type::Variable).collect() }
    }

    pub(super) fn given_by(&self, class: &Class<'w>) -> Given<'w> {
        self.give(&self.variables_of(class.shape), &class.arguments)
    }

    pub(super) fn descends_from(&self, heir: At<'w, ShapeId>, ancestor: At<'w, ShapeId>) -> bool {
        // Any declaration of a type that is reopened stands for it.
        let identity = |shape: At<'w, ShapeId>| shape.name.map(|name| shape.to(name).identity());
        let reopened = (self.rules.extensions == Extensions::Reopening).then(|| identity(ancestor)).flatten();
        let is_it =
            |class: &Class<'w>| class.shape == ancestor || (reopened.is_some() && identity(class.shape) == reopened);
        self.open_lineage(heir).iter().filter_map(Type::class).any(is_it)
    }

    pub(super) fn seen_past(&self, shape: At<'w, ShapeId>, ancestor: &Type<'w>) -> Type<'w> {
        let is_it = |one: &Type<'w>| one.class().zip(ancestor.class()).is_some_and(|(a, b)| a.shape == b.shape);
        let index = self.open_lineage(shape).iter().position(is_it);
        index.map_or(Type::Unknown, |index| Type::Super(self.own_class(shape), index + 1))
    }

    /// `class` as a value of an ancestor, or of an interface that a block implements for it.
    pub(super) fn view_as(&self, class: &Class<'w>, wanted: At<'w, ShapeId>) -> Option<Class<'w>> {
        if class.shape == wanted {
            return Some(class.clone());
        }
        let find = |ancestors: Vec<Type<'w>>| {
            ancestors.iter().filter_map(Type::class).find(|one| one.shape == wanted).cloned()
        };
        find(self.lineage(class)).or_else(|| {
            let blocks = wanted.traits.contains(ShapeTraits::INTERFACE).then(|| self.implemented_for(class))?;
            blocks.iter().find_map(|interface| find(self.line_from(interface)))
        })
    }

    /// Whether a class's field may give something other than the value that the class's body gave it.
    pub(super) fn may_be_rewritten(&self, field: At<'w, BindingId>, value: &Type<'w>) -> bool {
        let has_rewriter = |shape: At<'w, ShapeId>| {
            self.open_lineage(shape)
                .iter()
                .filter_map(Type::class)
                .any(|one| one.shape.traits.contains(ShapeTraits::REWRITES_FIELDS))
        };
        let intercepts = |name: &'static str| !self.implied(value, name).found.is_empty();
        // A library's object may be a descriptor, as a model's relation is.
        if matches!(value, Type::Foreign(_, Reach::Open)) {
            return self.rules.intercepts_access.is_some() && field.stated.is_none();
        }
        let is_ours = value.class().is_some_and(|class| !class.shape.source.is_standard());
        is_ours
            && (self.rules.intercepts_access.is_some_and(intercepts)
                || (field.stated.is_none() && field.owner().is_some_and(has_rewriter)))
    }
}

pub(super) fn shape_named_by(name: At<'_, BindingId>) -> Option<At<'_, ShapeId>> {
    match *name.to(name.value).get() {
        Term::Shape(shape) => Some(name.to(shape)),
        _ => None,
    }
}
