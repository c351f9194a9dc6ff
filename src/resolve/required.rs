//! Whether the language or a library calls a symbol by its name, so that it cannot have another.

use super::family::Family;
use super::sources::At;
use super::types::Type;
use super::{Resolver, Source};
use crate::lang::Subtyping;
use crate::model::{BindingId, BindingTraits, Role, ShapeId, ShapeTraits, Span, Term, UseForm, occurrences};

pub struct Requirement<'w> {
    pub source: &'w Source,
    pub name: Span,
    /// What requires it, in words.
    pub by: String,
    /// Otherwise it only has a base whose members cannot be seen.
    pub is_certain: bool,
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
            let (by, is_certain) = self.bounded(|| self.requirer_of(binding, family))??;
            Some(Requirement { source: binding.source, name: binding.name, by, is_certain })
        };
        let mut all: Vec<_> = family.bindings().filter(|one| !one.name.is_empty()).filter_map(requirement).collect();
        all.sort_by_key(|one| !one.is_certain);
        all
    }

    fn requirer_of(&self, binding: At<'w, BindingId>, family: &Family<'w>) -> Option<(String, bool)> {
        let (rules, name) = (&binding.source.definition().edits, binding.spelling());
        let lists = |wanted: &str| {
            rules
                .requirements()
                .any(|(base, members)| base == wanted && members.iter().any(|member| fits(member, name)))
        };
        let by_language = |is_listed: bool| is_listed.then(|| ("the language".to_owned(), true));
        let Some(owner) = binding.owner() else {
            let is_at_top = binding.declaration().is_some_and(|own| own.parent().is_none() && !own.is_local());
            return by_language(is_at_top && lists("."));
        };
        match self.subtyping() {
            _ if binding.role == Role::Type && self.subtyping() != Subtyping::ByBlocks => None,
            _ if lists("*") => by_language(true),
            Subtyping::ByBlocks => {
                let interface = self.type_of(owner.to(*owner.interfaces.first().filter(|_| owner.extends.is_some())?));
                let is_ours = interface.class().is_some_and(|class| !class.shape.source.is_standard());
                let is_unknown = interface == Type::Unknown;
                (!is_ours).then(|| (interface.name().unwrap_or("its trait").to_owned(), !is_unknown))
            }
            Subtyping::ByMethods => {
                self.standard_interface_with(binding, self.extended_by(owner)?).map(|by| (by, true))
            }
            Subtyping::Inherited => {
                let lineage = self.open_lineage(owner);
                let is_unseen = |base: &&Type<'w>| {
                    base.class().is_none_or(|class| {
                        class.shape.source.is_standard() && !class.shape.traits.contains(ShapeTraits::EMPTY)
                    })
                };
                let unseen: Vec<&Type<'w>> = lineage.iter().filter(is_unseen).collect();
                let called =
                    |base: &Type<'w>| base.name().filter(|name| !name.is_empty()).unwrap_or("a base").to_owned();
                let has_it = |base: &&&Type<'w>| {
                    lists(&called(base)) || (base.class().is_some() && !self.implied(base, name).found.is_empty())
                };
                if let Some(base) = unseen.iter().find(has_it) {
                    return Some((called(base), true));
                }
                if self.overrides_outside(binding, owner, family) {
                    return Some((
                        unseen.first().map_or("a base outside the project".to_owned(), |base| called(base)),
                        true,
                    ));
                }
                let is_own = rules.must_mark_overrides
                    || (binding.traits.contains(BindingTraits::STATIC) && !self.rules.is_dynamic)
                    || binding.declaration().is_none_or(|own| occurrences(own.signature(), "private").next().is_some())
                    || name.starts_with('#');
                unseen.iter().find(|base| !is_own && base.class().is_none()).map(|base| (called(base), false))
            }
        }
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

    /// One that has this method, and of whose methods the type has all.
    fn standard_interface_with(&self, method: At<'w, BindingId>, shape: At<'w, ShapeId>) -> Option<String> {
        let value = Type::Object(shape.into());
        let has = |listed: &&'static str| {
            let (name, count) = listed.split_once('/').unwrap_or((listed, ""));
            let takes_them = |one: At<'w, BindingId>| match *one.to(one.value).get() {
                Term::Function(id) => count.parse() == Ok(one.to(id).parameters.len()),
                _ => false,
            };
            self.implied(&value, name).targets().filter_map(|found| found.binding()).any(takes_them)
        };
        let mut interfaces = method.source.definition().edits.requirements();
        let found = interfaces
            .find(|(_, methods)| methods.iter().any(|one| fits(one, method.spelling())) && methods.iter().all(has));
        found.map(|(name, _)| name.to_owned())
    }
}
