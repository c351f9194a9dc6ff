//! What extends a type, implements an interface or overrides a method.

use std::collections::BTreeSet;

use super::super::{Backend, Document, Part, Scope, Symbol};
use super::hierarchy::{MAX_RELATIVES, owner_of, subtypes_of};
use super::locations::{look_up, targets_of};
use super::query::referent_parts;
use super::{Definition, Reference};
use crate::broker::backends::Need;
use crate::broker::doubts::note_skipped;
use crate::broker::outlining::read_document;
use crate::broker::search::declarations_named;
use crate::broker::world::{Focus, RootWorld};
use crate::broker::{Backends, Snapshot};
use crate::index::Hit;
use crate::lang::Subtyping;
use crate::model::{Kind, Result};
use crate::resolve::{Basis, Resolver, Sources};
use crate::servers::Lookup;
use crate::workspace::Hidden;

pub(super) fn implementations_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    symbol: &Symbol,
) -> Result<Vec<Reference>> {
    let part @ Part { document, .. } = &symbol.parts[0];
    if !part.declaration().kind.is_type() && owner_of(part.declaration()).is_none() {
        return Ok(Vec::new());
    }
    let answer = look_up(
        snapshot,
        backends,
        Lookup::Implementation,
        document,
        &[part.declaration().short_name_offset()],
        Need::Answer,
    )?;
    let is_by_methods = document.file.language.definition.members.subtyping == Subtyping::ByMethods;
    let is_settled = answer.is_some() && backends.choice == Backend::Lsp;
    // Method names prove little, so they count only where the server's build may not have looked.
    let has_answer = answer.is_some();
    let was_ruled_on =
        |other: &Document| is_by_methods && has_answer && is_in_every_build(other) && is_one_project(document, other);
    let mut found = targets_of(snapshot, backends, document, &answer.unwrap_or_default().concat());
    found.retain(|target| target.key != symbol.key);

    if !is_settled && document.file.language.has_grammar && !document.is_external {
        let mut heirs = resolved_heirs(snapshot, backends, symbol);
        heirs.retain(|heir| heir.key != symbol.key && !was_ruled_on(&heir.document));
        found.extend(heirs);
    } else if !is_settled {
        let scope = Scope::shared_with(&document.repo, &document.file.language);
        let hits = if is_by_methods {
            by_method_sets(snapshot, backends, &scope, part)?
        } else {
            by_declared_bases(snapshot, backends, &scope, part)?
        };
        for hit in hits {
            let Some(home) =
                read_document(snapshot, backends, &scope.repo, &hit.file.path).ok().filter(|home| !was_ruled_on(home))
            else {
                continue;
            };
            let parts = home.parts_of(&scope.repo.key_of(&hit.file, hit.declaration()), "");
            found.extend(
                parts
                    .iter()
                    .map(|part| Definition::declared(part, Basis::Name))
                    .filter(|guess| guess.key != symbol.key),
            );
        }
    }
    Ok(found.into_iter().map(Reference::from).collect())
}

/// The blocks that add members to a type.
pub fn blocks_of(snapshot: &Snapshot<'_>, backends: &Backends<'_>, symbol: &Symbol) -> Vec<Part> {
    resolved_heirs(snapshot, backends, symbol).iter().filter_map(Definition::part).collect()
}

fn resolved_heirs(snapshot: &Snapshot<'_>, backends: &Backends<'_>, symbol: &Symbol) -> Vec<Definition> {
    let Document { repo, file, .. } = &symbol.parts[0].document;
    let world = RootWorld::new(snapshot, backends, repo, &file.language, Focus::Nothing);
    let sources = Sources::new(&world, &file.language);
    let resolver = Resolver::new(&sources);
    let heirs = resolver.implementations(&resolver.referent(&referent_parts(&symbol.parts)));
    note_skipped(&backends.ledger, &world.scope, Hidden::Code);
    heirs
        .into_iter()
        .filter_map(|(heir, basis)| Some(Definition::at(&world.document(heir.path)?, heir.name, basis)))
        .collect()
}

/// For a language with no grammar, or a library's type.
fn by_declared_bases(snapshot: &Snapshot<'_>, backends: &Backends<'_>, scope: &Scope, part: &Part) -> Result<Vec<Hit>> {
    let declaration = part.declaration();
    let owner = owner_of(declaration).filter(|_| !declaration.kind.is_type());
    if part.document.file.language.definition.members.subtyping == Subtyping::ByBlocks
        && matches!(declaration.kind, Kind::Struct | Kind::Enum)
    {
        return declarations_named(snapshot, backends, scope, declaration.name(), Some(Kind::Impl));
    }
    let base = owner.clone().unwrap_or_else(|| declaration.name().to_owned());
    let subtypes = subtypes_of(snapshot, backends, scope, &base, &|_| true)?;
    if owner.is_none() {
        return Ok(subtypes);
    }
    let heirs: BTreeSet<&str> = subtypes.iter().map(|hit| hit.declaration().name()).collect();
    let overrides = |hit: &Hit| match hit.declaration().implemented() {
        Some(implemented) => implemented == base,
        None => owner_of(hit.declaration()).is_some_and(|owner| heirs.contains(owner.as_str())),
    };
    Ok(declarations_named(snapshot, backends, scope, declaration.name(), None)?.into_iter().filter(overrides).collect())
}

/// The types that have a method for each that the interface lists, or those types' versions of one of them.
fn by_method_sets(snapshot: &Snapshot<'_>, backends: &Backends<'_>, scope: &Scope, part: &Part) -> Result<Vec<Hit>> {
    let declaration = part.declaration();
    let Some(interface) =
        std::iter::once(declaration).chain(declaration.parent()).find(|one| one.kind == Kind::Interface)
    else {
        return Ok(Vec::new());
    };
    let receiver = |hit: &Hit| {
        Some((hit.file.scope.clone(), owner_of(hit.declaration()).filter(|_| hit.declaration().parent().is_none())?))
    };
    let mut types: Option<BTreeSet<(String, String)>> = None;
    for method in interface.children() {
        let having = declarations_named(snapshot, backends, scope, method.name(), Some(Kind::Method))?;
        types = Some(
            having
                .iter()
                .filter_map(receiver)
                .filter(|one| types.as_ref().is_none_or(|types| types.contains(one)))
                .collect(),
        );
    }
    backends
        .ledger
        .note("Types that are not exact match by the names of their own methods, without embedded ones.".to_owned());
    let types = types.unwrap_or_default();
    if declaration.kind != Kind::Interface {
        let methods = declarations_named(snapshot, backends, scope, declaration.name(), Some(Kind::Method))?;
        return Ok(methods.into_iter().filter(|hit| receiver(hit).is_some_and(|one| types.contains(&one))).collect());
    }
    let mut found = Vec::new();
    for (package, name) in types.iter().take(MAX_RELATIVES) {
        found.extend(
            declarations_named(snapshot, backends, scope, name, None)?
                .into_iter()
                .filter(|hit| hit.file.scope == *package && hit.declaration().kind.is_type()),
        );
    }
    Ok(found)
}

fn is_in_every_build(document: &Document) -> bool {
    (document.file.language.definition.files.build_constraints)(&document.file.path, &document.text)
        .iter()
        .all(|constraint| *constraint == "test")
}

fn is_one_project(one: &Document, other: &Document) -> bool {
    one.file.language.servers.iter().all(|spec| one.project().folder_for(spec) == other.project().folder_for(spec))
}
