//! The symbol whose uses are looked for.

use super::lineage::shape_named_by;
use super::meaning::{Found, Identity, Meaning};
use super::sources::At;
use super::{Resolver, Source};
use crate::model::{BindingId, Declaration, Kind, Role, ScopeId, ShapeId, Space, Span};

/// A part of a symbol, in a text that the file need no longer have.
#[derive(Clone, Copy)]
pub struct ReferentPart<'a> {
    pub path: &'a str,
    pub key_scope: &'a str,
    pub declaration: Declaration<'a>,
}

pub struct Referent<'w> {
    pub(super) identities: Vec<Identity<'w>>,
    /// Empty for what the workspace no longer has.
    pub(super) bindings: Vec<At<'w, BindingId>>,
    /// The type or the block that it is a member of.
    pub(super) owner: Option<At<'w, ShapeId>>,
    pub(super) kind: Kind,
    pub(super) is_member: bool,
    pub(super) is_constructor: bool,
}

impl Referent<'_> {
    pub fn is_member(&self) -> bool {
        self.is_member
    }

    /// Whether no other file can name it. A parameter's name can be an argument's label anywhere.
    pub fn is_confined(&self) -> bool {
        let is_local = |one: &At<'_, BindingId>| {
            one.role != Role::Parameter && one.declaration().map_or(one.scope != ScopeId::FILE, |own| own.is_local())
        };
        !self.is_member && !self.bindings.is_empty() && self.bindings.iter().all(is_local)
    }

    /// Whether it is all that a name, which is known to mean it, can mean.
    pub(super) fn is_all_of(&self, meaning: &Meaning<'_>) -> bool {
        !meaning.is_open && !meaning.is_contested && meaning.targets().all(|found| self.is(found))
    }

    pub(super) fn is(&self, found: &Found<'_>) -> bool {
        self.identities.contains(&found.identity())
    }
}

impl<'w> Resolver<'w> {
    pub fn referent(&self, parts: &[ReferentPart<'_>]) -> Referent<'w> {
        let present = |path: &str, declaration: Declaration<'_>| -> Vec<At<'w, BindingId>> {
            let Some(source) = self.sources.get(path) else { return Vec::new() };
            let same = source.facts.outline.iter().filter(|one| one.descriptors_hash == declaration.descriptors_hash);
            let names: Vec<Span> = same.map(|one| Span::new(one.short_name_offset(), one.name_span.end())).collect();
            let Some(source) = self.sources.covering(source, &names) else { return Vec::new() };
            names.iter().flat_map(|&name| source.facts.bindings_at(name)).map(|&id| source.at(id)).collect()
        };
        let mut bindings: Vec<_> = parts.iter().flat_map(|part| present(part.path, part.declaration)).collect();
        let mut identities: Vec<_> = parts.iter().map(|part| Identity::of(part.key_scope, part.declaration)).collect();
        identities.extend(bindings.iter().filter(|one| one.role == Role::Type).map(|one| one.identity()));
        for twin in parts.iter().flat_map(|part| self.bounded(|| self.twins_of(part.path, part.declaration))).flatten()
        {
            let others = self.bindings_of(twin);
            identities.extend(others.iter().map(|one| one.identity()));
            bindings.extend(others);
        }
        for own in bindings.clone().into_iter().filter(|one| self.rules.merges_namesakes && one.owner().is_none()) {
            let namesakes = own.to(own.scope).bindings_named(own.word);
            for other in namesakes.filter(|other| other.role != Role::Import && !other.space.intersects(own.space)) {
                identities.push(other.identity());
                bindings.push(other);
            }
        }
        for &binding in bindings.iter().filter(|one| one.role == Role::Module) {
            identities.extend(
                self.bounded(|| self.follow(binding, Space::all())).unwrap_or_default().targets().map(Found::identity),
            );
        }
        let ReferentPart { path, declaration, .. } = parts[0];
        let by_parent = || present(path, declaration.parent()?).into_iter().find_map(shape_named_by);
        let owner = bindings.iter().find_map(|one| one.owner()).or_else(|| bindings.is_empty().then(by_parent)?);
        let (unread, is_constructor) =
            (Referent::unread(declaration), self.sources.definition().members.is_constructor(declaration));
        Referent {
            identities,
            bindings,
            owner,
            is_member: unread.is_member || owner.is_some(),
            is_constructor,
            ..unread
        }
    }

    /// What is bound at `name`, where that is no declaration.
    pub fn local_referent(&self, source: &'w Source, name: Span) -> Option<Referent<'w>> {
        source.facts.bindings_at(name).first().map(|&id| Referent::of_binding(source.at(id)))
    }
}

impl<'w> Referent<'w> {
    /// With no more than the index knows of it.
    pub(super) fn unread(declaration: Declaration<'_>) -> Self {
        let kind = declaration.kind;
        let is_member = matches!(kind, Kind::Method | Kind::Field | Kind::Property | Kind::Variant)
            || declaration.parent().is_some_and(|one| one.kind.has_methods());
        Self { identities: Vec::new(), bindings: Vec::new(), owner: None, kind, is_member, is_constructor: false }
    }

    pub(super) fn of_binding(binding: At<'w, BindingId>) -> Self {
        let (owner, kind) = (binding.owner(), binding.declaration().map_or(Kind::Variable, |one| one.kind));
        Self {
            identities: vec![binding.identity()],
            bindings: vec![binding],
            owner,
            kind,
            is_member: owner.is_some(),
            is_constructor: false,
        }
    }
}
