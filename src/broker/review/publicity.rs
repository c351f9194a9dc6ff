//! Whether code outside a package can name a declaration.

use super::view::{Origin, View};
use crate::broker::facts::facts_of;
use crate::broker::{Backends, Document, Part, Snapshot};
use crate::lang::Subtyping;
use crate::lang::review::Openness;
use crate::model::{Declaration, Kind, Span, base_name, occurrences};
use crate::resolve::World;

pub fn is_public(snapshot: &Snapshot<'_>, backends: &Backends<'_>, part: &Part) -> bool {
    let view = View::new(backends, &part.document.repo, Origin::Itself(snapshot));
    part.document.is_external || view.is_public(part)
}

pub fn is_declared_public(backends: &Backends<'_>, document: &Document, declaration: Declaration<'_>) -> bool {
    let (file, text) = (&document.file, &*document.text);
    let facts = || backends.ledger.or_skipped(&file.path, facts_of(backends, document, |_| false));
    file.language.definition.is_declared_public(declaration, (&file.path, text), &facts)
}

impl<'a> View<'a> {
    pub fn is_public(&'a self, part: &Part) -> bool {
        let (own, document) = (part.declaration(), &part.document);
        let owners = own.ancestors().filter(|owner| owner.kind != Kind::Module);
        let chain: Vec<Declaration<'_>> = std::iter::once(own).chain(owners).collect();
        let (&top, members) = chain.split_last().expect("it starts with the declaration itself");
        !own.is_local()
            && !own.is_anonymous()
            && members.iter().all(|&member| is_declared_public(self.backends, document, member))
            && self.owner_apart(document, top).map_or_else(
                || self.is_exported(document, top),
                |owner| is_declared_public(self.backends, document, top) && self.is_public(&owner),
            )
    }

    /// The project's type that a block or a method is written for, or else the trait.
    pub fn owner_apart(&'a self, document: &Document, own: Declaration<'_>) -> Option<Part> {
        let language = &document.file.language;
        let is_owner = |other: &Declaration<'_>| other.kind.is_type() && other.name() == own.owners();
        match (own.kind, language.definition.members.subtyping) {
            (Kind::Impl, _) if language.has_grammar => {
                let source = self.sources(language).at(&document.file.path, &[own.header])?;
                let declared = |name: &str| {
                    let found = occurrences(document.text.slice(own.header), base_name(name)).last()?;
                    let word = Span::new(own.header.start() + found.start(), own.header.start() + found.end());
                    let meant = *self.resolver(language).definition(source, word).destinations.first()?;
                    self.part_at(language, meant).filter(|part| part.declaration().kind.is_type())
                };
                declared(own.name_path().last()?).or_else(|| declared(&own.implemented()?))
            }
            (Kind::Method, Subtyping::ByMethods) => {
                let elsewhere = || {
                    let namesakes = self.world(language).declaring(&own.owners()).into_iter();
                    let mut parts = namesakes.filter_map(|one| {
                        Some(Part { document: self.world(language).document(&one.path)?, index: one.index })
                    });
                    parts.find(|part| part.document.file.scope == document.file.scope && is_owner(&part.declaration()))
                };
                document.outline().iter().find(is_owner).map(|owner| document.part(owner)).or_else(elsewhere)
            }
            _ => None,
        }
    }

    /// For what stands in nothing but modules.
    fn is_exported(&'a self, document: &Document, own: Declaration<'_>) -> bool {
        let (language, path) = (&document.file.language, &document.file.path);
        let rules = &language.definition.review.exports;
        let is_marked = |one: Declaration<'_>| is_declared_public(self.backends, document, one);
        let is_declared =
            (rules.listed)(&document.text).map_or_else(|| is_marked(own), |all| all.contains(&own.name()));
        let is_passed_on = |entries: &[String]| {
            let offsets = document.outline().iter().filter(|other| other.descriptors_hash == own.descriptors_hash);
            let (surface, mut offsets) = (self.surface(language, entries), offsets.map(Declaration::short_name_offset));
            offsets.any(|offset| surface.declarations.contains(&(path.to_string(), offset)))
        };
        if !is_declared && !language.definition.resolution.is_dynamic {
            return false;
        }
        match self.openness(document) {
            Openness::Open if !rules.names_by_place || own.ancestors().all(is_marked) => is_declared,
            Openness::Open => is_passed_on(&[path.to_string()]),
            Openness::Through(entries) if entries.is_empty() => false,
            // A macro that is exported at all is so from the top.
            Openness::Through(entries) => own.kind == Kind::Macro || is_passed_on(&entries),
        }
    }
}
