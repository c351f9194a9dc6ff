//! Whether the language or a library calls a symbol by its name, so that it cannot have another.

use super::family::Family;
use super::sources::At;
use super::types::Type;
use super::{Resolver, Source};
use crate::lang::{NameReach, Subtyping};
use crate::model::{BindingId, BindingTraits, Role, ShapeId, ShapeTraits, Span, UseForm, occurrences};

pub struct Requirement<'w> {
    pub source: &'w Source,
    pub name: Span,
    pub by: Requirer,
}

/// What requires a name, in words.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Requirer {
    Certain(String),
    /// Its members cannot be seen.
    Possible(String),
}

fn is_listed(member: At<'_, BindingId>, base: &str) -> bool {
    let mut all = member.source.definition().edits.requirements();
    all.any(|(known, members)| known == base && members.iter().any(|listed| fits(listed, member.spelling())))
}

/// `pattern` may have one `*`, and the parameters' number after a `/`.
fn fits(pattern: &str, name: &str) -> bool {
    let pattern = pattern.split('/').next().unwrap_or(pattern);
    pattern.split_once('*').map_or(pattern == name, |(start, end)| {
        name.len() > start.len() + end.len() && name.starts_with(start) && name.ends_with(end)
    })
}

impl<'w> Resolver<'w> {
    /// The certain ones first.
    pub fn requirements(&self, family: &Family<'w>) -> Vec<Requirement<'w>> {
        let requirement = |binding: At<'w, BindingId>| {
            let by = self.bounded(|| self.requirer_of(binding, family))??;
            Some(Requirement { source: binding.source, name: binding.name, by })
        };
        let mut all: Vec<_> = family.bindings().filter(|one| !one.name.is_empty()).filter_map(requirement).collect();
        all.sort_by(|a, b| a.by.cmp(&b.by));
        all
    }

    fn requirer_of(&self, binding: At<'w, BindingId>, family: &Family<'w>) -> Option<Requirer> {
        let by_language = |base: &str| is_listed(binding, base).then(|| Requirer::Certain("the language".to_owned()));
        let Some(owner) = binding.owner() else {
            let is_at_top = binding.declaration().is_some_and(|own| own.parent().is_none() && !own.is_local());
            return by_language(".").filter(|_| is_at_top);
        };
        let by_name = || match self.subtyping() {
            Subtyping::ByBlocks => self.foreign_interface_of(owner),
            _ if binding.role == Role::Type => None,
            Subtyping::ByMethods => {
                let shape = self.extended_by(owner)?;
                let embedded = || self.embedded_interface_with(binding, shape);
                self.standard_interface_with(binding, shape).or_else(embedded).map(Requirer::Certain)
            }
            Subtyping::Inherited => self.foreign_base_of(binding, owner, family),
        };
        let is_implied = |own| (binding.source.definition().edits.is_implied)(own, &binding.source.text);
        if binding.declaration().is_some_and(is_implied) {
            return Some(Requirer::Certain("the language".to_owned()));
        }
        by_language("*").or_else(by_name).or_else(|| self.foreign_counterpart_of(binding, owner, family))
    }

    fn foreign_interface_of(&self, block: At<'w, ShapeId>) -> Option<Requirer> {
        match self.type_of(block.to(*block.interfaces.first().filter(|_| block.extends.is_some())?)) {
            Type::Unknown => Some(Requirer::Possible("its trait".to_owned())),
            ours if ours.class().is_some_and(|class| !class.shape.source.is_standard()) => None,
            foreign => Some(Requirer::Certain(foreign.name().unwrap_or("its trait").to_owned())),
        }
    }

    fn foreign_base_of(
        &self,
        member: At<'w, BindingId>,
        owner: At<'w, ShapeId>,
        family: &Family<'w>,
    ) -> Option<Requirer> {
        let (rules, lineage) = (&member.source.definition().edits, self.open_lineage(owner));
        let is_foreign = |base: &&Type<'w>| {
            base.class().is_none_or(|class| {
                class.shape.source.is_standard() && !class.shape.traits.contains(ShapeTraits::EMPTY)
            })
        };
        let called = |base: &Type<'w>| base.name().unwrap_or("a base outside the project").to_owned();
        let mut foreign = lineage.iter().filter(is_foreign);
        let has_it = |base: &&Type<'w>| {
            is_listed(member, &called(base))
                || (base.class().is_some() && !self.implied(base, member.spelling()).found.is_empty())
        };
        if let Some(base) = foreign.clone().find(has_it) {
            return Some(Requirer::Certain(called(base)));
        }
        if self.overrides_outside(member, owner, family) {
            return Some(Requirer::Certain(called(foreign.next().unwrap_or(&Type::Unknown))));
        }
        let is_its_own = rules.must_mark_overrides
            || (!self.rules.is_dynamic
                && (member.traits.contains(BindingTraits::STATIC) || member.role == Role::Field))
            || member.declaration().is_none_or(|own| occurrences(own.signature(), "private").next().is_some())
            || member.spelling().starts_with('#');
        let is_known = |base: &Type<'w>| rules.requirements().any(|(known, _)| Some(known) == base.name());
        // A standard type's own ancestors add nothing to what is known of it.
        let is_covered =
            member.role != Role::Function || foreign.clone().any(|base| base.class().is_some() && is_known(base));
        let is_unknown = |base: &&Type<'w>| !is_known(base) && (base.class().is_none() || !is_covered);
        foreign.find(is_unknown).filter(|_| !is_its_own).map(|base| Requirer::Possible(called(base)))
    }

    /// Where a shape is enough to be of a type: a library's value that is given for the owner, or the other way round.
    fn foreign_counterpart_of(
        &self,
        member: At<'w, BindingId>,
        owner: At<'w, ShapeId>,
        family: &Family<'w>,
    ) -> Option<Requirer> {
        let (language, shape) = (member.source.definition(), self.extended_by(owner)?);
        let is_interface =
            |shape: At<'w, ShapeId>| shape.traits.contains(ShapeTraits::STRUCTURAL | ShapeTraits::INTERFACE);
        let is_by_methods = self.subtyping() == Subtyping::ByMethods;
        let is_open = (language.edits.reach_of)(member.spelling(), true) == NameReach::Anywhere
            && (if is_by_methods { member.role == Role::Function || is_interface(shape) } else { is_interface(shape) });
        let is_unlisted = |other: &Type<'w>| {
            let is_it = |(known, _): (&str, _)| known.rsplit('.').next() == other.name();
            matches!(other, Type::Foreign(name, _) if !name.is_empty() && *name != "any")
                && !language.edits.requirements().any(is_it)
        };
        let meet = |given: &Type<'w>, wanted: &Type<'w>| {
            (self.is_value_of(given, shape) && is_unlisted(wanted))
                || (is_interface(shape) && matches!(given, Type::Foreign(..)) && self.is_value_of(wanted, shape))
        };
        let has_no_implementer = is_by_methods && family.bindings().all(|one| one.owner().is_some_and(is_interface));
        (is_open && (has_no_implementer || self.has_flow(member.spelling(), &[shape], meet)))
            .then(|| Requirer::Possible("a type outside the project".to_owned()))
    }

    /// Whether it says that it overrides something, or calls what it overrides, and the family has nothing of the kind.
    fn overrides_outside(&self, binding: At<'w, BindingId>, owner: At<'w, ShapeId>, family: &Family<'w>) -> bool {
        let Some(declaration) = binding.declaration() else { return false };
        let header = binding.source.text.slice(Span::new(declaration.span.start(), declaration.header.end()));
        let marks = binding.source.definition().edits.override_marks;
        let is_mark = |word: Span| !header[word.end()..].trim_start().starts_with([':', '=', ',', ')', '?']);
        let is_marked = marks.iter().any(|mark| *mark != binding.spelling() && occurrences(header, mark).any(is_mark));
        let calls_up = binding.source.uses_at(declaration.span).any(|used| {
            let UseForm::Member(receiver) = used.form else { return false };
            used.spelling() == binding.spelling() && matches!(self.type_of(used.to(receiver)), Type::Super(..))
        });
        let is_above = |other: At<'w, BindingId>| {
            other.owner().is_some_and(|base| base != owner && !self.descends_from(base, owner))
        };
        (is_marked || calls_up) && !family.bindings().any(is_above)
    }

    /// A standard one that has this method, and that the type has its other methods from.
    fn embedded_interface_with(&self, method: At<'w, BindingId>, shape: At<'w, ShapeId>) -> Option<String> {
        let lineage = self.open_lineage(shape);
        let foreign = lineage.iter().filter(|base| base.class().is_none_or(|class| class.shape.source.is_standard()));
        let embedded: Vec<&str> = foreign.filter_map(Type::name).collect();
        let is_it = |(name, methods): &(&str, Vec<&str>)| {
            name.rsplit('.').next().is_some_and(|last| embedded.contains(&last))
                && methods.iter().any(|one| fits(one, method.spelling()))
        };
        method.source.definition().edits.requirements().find(is_it).map(|(name, _)| name.to_owned())
    }

    /// One that has this method, and of whose methods the type has all.
    fn standard_interface_with(&self, method: At<'w, BindingId>, shape: At<'w, ShapeId>) -> Option<String> {
        let value = Type::Object(shape.into());
        let has = |listed: &&'static str| {
            let (name, count) = listed.split_once('/').unwrap_or((listed, ""));
            let takes_them = |one: At<'w, BindingId>| one.parameter_count().is_some_and(|own| count.parse() == Ok(own));
            self.implied(&value, name).targets().filter_map(|found| found.binding()).any(takes_them)
        };
        let mut interfaces = method.source.definition().edits.requirements();
        let found = interfaces
            .find(|(_, methods)| methods.iter().any(|one| fits(one, method.spelling())) && methods.iter().all(has));
        found.map(|(name, _)| name.to_owned())
    }
}
