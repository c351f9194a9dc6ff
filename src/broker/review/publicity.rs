//! Whether code outside a package can name a declaration.

use super::view::{Origin, View};
use crate::broker::facts::facts_of;
use crate::broker::{Backends, Document, Part, Snapshot};
use crate::lang::Subtyping;
use crate::lang::review::{Listing, Openness, Typing, is_aside};
use crate::model::{Declaration, Kind, base_name, occurrences};
use crate::resolve::World;

pub fn is_public(snapshot: &Snapshot<'_>, backends: &Backends<'_>, part: &Part) -> bool {
    let view = View::new(backends, &part.document.repo, Origin::Itself(snapshot));
    part.document.is_external || view.is_public(part)
}

/// Whether its own declaration says that it is for use outside its module.
pub fn is_marked(backends: &Backends<'_>, part: &Part) -> bool {
    is_declared_public(backends, &part.document, part.declaration())
}

fn is_declared_public(backends: &Backends<'_>, document: &Document, declaration: Declaration<'_>) -> bool {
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
        let is_declared = |one: Declaration<'_>| self.is_declared(document, one);
        if own.is_local() || own.is_anonymous() || !members.iter().all(|&member| is_declared(member)) {
            return false;
        }
        let (owner, is_member) = match self.owner_apart(document, top) {
            Some(_) if !is_declared(top) => return false,
            Some(owner) => (owner, own.kind != Kind::Impl),
            None => (document.part(top), !members.is_empty()),
        };
        let is_named = owner
            .declaration()
            .ancestors()
            .all(|outer| outer.kind == Kind::Module || self.is_declared(&owner.document, outer));
        (is_named && self.is_exported(&owner.document, owner.declaration()))
            || (is_member && (self.is_handed_out(&owner) || self.has_public_heir(&owner)))
    }

    /// By its own declaration, or by another part of a partial type.
    fn is_declared(&'a self, document: &Document, own: Declaration<'_>) -> bool {
        let other_parts = || {
            let world = self.world(&document.file.language);
            let same = world.declaring(own.name()).into_iter();
            let same = same.filter(|one| one.declaration().descriptors_hash == own.descriptors_hash);
            same.filter_map(|one| Some(Part { document: world.document(&one.path)?, index: one.index }))
        };
        is_declared_public(self.backends, document, own)
            || (own.kind.is_type()
                && occurrences(own.signature(), "partial").next().is_some()
                && other_parts()
                    .any(|part| part.document.file.scope == document.file.scope && is_marked(self.backends, &part)))
    }

    fn has_public_heir(&'a self, class: &Part) -> bool {
        let (own, file) = (class.declaration(), &class.document.file);
        if own.kind != Kind::Class || is_aside(&file.path) || !file.language.has_grammar {
            return false;
        }
        let is_public = |heir: &Part| {
            heir.declaration().container().is_none() && self.is_exported(&heir.document, heir.declaration())
        };
        let find = || self.heirs_of(class.clone()).iter().any(is_public);
        *self.with_public_heirs.entry(class.key()).or_insert_with(find)
    }

    /// Whether what its file exports inherits from the type, takes it or gives it, so that its members can be used.
    fn is_handed_out(&'a self, Part { document, index }: &Part) -> bool {
        let own = document.outline().get(*index);
        let is_checked = document.file.language.definition.review.breaks.typing != Typing::Unchecked;
        let names_it = |other: &Declaration<'_>| {
            let is_in_header =
                || other.kind.is_callable() && occurrences(other.signature(), own.name()).next().is_some();
            other.bases().any(|base| base_name(base) == own.name()) || (is_checked && is_in_header())
        };
        let mut users = document
            .outline()
            .iter()
            .filter(|other| other.index != *index && other.kind != Kind::Impl && other.kind != Kind::Method);
        own.kind.is_type()
            && users.any(|user| user.parent().is_none() && names_it(&user) && self.is_exported(document, user))
    }

    /// The project's type that a block or a method is written for, or else the trait.
    pub fn owner_apart(&'a self, document: &Document, own: Declaration<'_>) -> Option<Part> {
        let language = &document.file.language;
        let is_owner = |other: &Declaration<'_>| other.kind.is_type() && other.name() == own.owners();
        match (own.kind, language.definition.members.subtyping) {
            (Kind::Impl, _) => {
                let declared = |name: &str| self.type_in_header(document, own, name);
                declared(own.name_path().last()?).or_else(|| declared(&own.implemented()?))
            }
            // As in `A.prototype.f = …`.
            (Kind::Method, Subtyping::Inherited) if language.definition.resolution.is_dynamic => {
                let is_it = |other: &Declaration<'_>| other.parent().is_none() && other.name() == own.owners();
                document.outline().iter().find(is_it).map(|owner| document.part(owner))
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
        let is_marked = |one: Declaration<'_>| self.is_declared(document, one);
        let listed = (rules.listed)(&document.text).and_then(Listing::if_whole);
        let is_declared = listed.map_or_else(|| is_marked(own), |all| all.contains(&own.name()));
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
            // A macro that is exported at all is so from the top.
            Openness::Through(entries)
                if !entries.is_empty() && (own.kind == Kind::Macro || is_passed_on(&entries)) =>
            {
                true
            }
            Openness::Through(_) if rules.any_module_passes_on && !is_aside(path) => {
                self.open_importers(document, own.name()).into_iter().any(|importer| is_passed_on(&[importer]))
            }
            Openness::Through(_) => false,
        }
    }

    /// The open modules that spell both the file's name and `name`.
    fn open_importers(&'a self, Document { file, .. }: &Document, name: &str) -> Vec<String> {
        let world = self.world(&file.language);
        let paths = world.spelling(file.language.definition.files.module_name(&file.path));
        let importers = paths.iter().filter(|path| !is_aside(path)).filter_map(|path| world.document(path));
        let open = importers.filter(|one| {
            occurrences(one.text.as_str(), name).next().is_some() && self.openness(one) == Openness::Open
        });
        open.map(|one| one.file.path.to_string()).collect()
    }
}
