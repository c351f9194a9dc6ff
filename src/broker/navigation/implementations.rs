//! What extends a type, implements an interface or overrides a method.

use std::collections::BTreeSet;

use super::super::call::Need;
use super::super::{Backend, Call, Document, Part, Scope, Symbol};
use super::hierarchy::{MAX_RELATIVES, owner_of};
use super::{Definition, Reference};
use crate::index::Hit;
use crate::lang::Subtyping;
use crate::model::{Kind, Result};
use crate::servers::Lookup;

impl Call<'_> {
    pub(super) fn implementations(&self, symbol: &Symbol) -> Result<Vec<Reference>> {
        let part @ Part { document, .. } = &symbol.parts[0];
        if !part.declaration().kind.is_type() && owner_of(part.declaration()).is_none() {
            return Ok(Vec::new());
        }
        let answer =
            self.look_up(Lookup::Implementation, document, &[part.declaration().short_name_offset()], Need::Answer)?;
        let is_by_methods = document.file.language.definition.members.subtyping == Subtyping::ByMethods;
        let is_settled = answer.is_some() && self.backend == Backend::Lsp;
        // Method names prove little, so they count only where the server's build may not have looked.
        let has_answer = answer.is_some();
        let was_ruled_on = |other: &Document| {
            is_by_methods && has_answer && is_in_every_build(other) && is_one_project(document, other)
        };
        let mut found = self.targets(document, &answer.unwrap_or_default().concat());
        found.retain(|target| target.key != symbol.key);
        if !is_settled {
            let scope = Scope::shared_with(&document.repo, &document.file.language);
            let hits =
                if is_by_methods { self.by_method_sets(&scope, part)? } else { self.by_declared_bases(&scope, part)? };
            for hit in hits {
                let Some(home) = self.document(&scope.repo, &hit.file.path).ok().filter(|home| !was_ruled_on(home))
                else {
                    continue;
                };
                let parts = home.parts_of(&scope.repo.key_of(&hit.file, hit.declaration()), "");
                found.extend(
                    parts.iter().map(|part| Definition::declared(part, false)).filter(|guess| guess.key != symbol.key),
                );
            }
        }
        Ok(found.into_iter().map(Reference::from).collect())
    }

    fn by_declared_bases(&self, scope: &Scope, part: &Part) -> Result<Vec<Hit>> {
        let declaration = part.declaration();
        let owner = owner_of(declaration).filter(|_| !declaration.kind.is_type());
        if part.document.file.language.definition.members.subtyping == Subtyping::ByBlocks
            && matches!(declaration.kind, Kind::Struct | Kind::Enum)
        {
            return self.named(scope, declaration.name(), Some(Kind::Impl));
        }
        let base = owner.clone().unwrap_or_else(|| declaration.name().to_owned());
        let subtypes = self.subtypes(scope, &base, &|_| true)?;
        if owner.is_none() {
            return Ok(subtypes);
        }
        let heirs: BTreeSet<&str> = subtypes.iter().map(|hit| hit.declaration().name()).collect();
        let overrides = |hit: &Hit| match hit.declaration().implemented() {
            Some(implemented) => implemented == base,
            None => owner_of(hit.declaration()).is_some_and(|owner| heirs.contains(owner.as_str())),
        };
        Ok(self.named(scope, declaration.name(), None)?.into_iter().filter(overrides).collect())
    }

    /// The types that have a method for each that the interface lists, or those types' versions of one of them.
    fn by_method_sets(&self, scope: &Scope, part: &Part) -> Result<Vec<Hit>> {
        let declaration = part.declaration();
        let Some(interface) =
            std::iter::once(declaration).chain(declaration.parent()).find(|one| one.kind == Kind::Interface)
        else {
            return Ok(Vec::new());
        };
        let receiver = |hit: &Hit| {
            Some((
                hit.file.scope.clone(),
                owner_of(hit.declaration()).filter(|_| hit.declaration().parent().is_none())?,
            ))
        };
        let mut types: Option<BTreeSet<(String, String)>> = None;
        for method in interface.children() {
            let having = self.named(scope, method.name(), Some(Kind::Method))?;
            types = Some(
                having
                    .iter()
                    .filter_map(receiver)
                    .filter(|one| types.as_ref().is_none_or(|types| types.contains(one)))
                    .collect(),
            );
        }
        self.note(
            "Types that are not exact match by the names of their own methods, without embedded ones.".to_owned(),
        );
        let types = types.unwrap_or_default();
        if declaration.kind != Kind::Interface {
            let methods = self.named(scope, declaration.name(), Some(Kind::Method))?;
            return Ok(methods
                .into_iter()
                .filter(|hit| receiver(hit).is_some_and(|one| types.contains(&one)))
                .collect());
        }
        let mut found = Vec::new();
        for (package, name) in types.iter().take(MAX_RELATIVES) {
            found.extend(
                self.named(scope, name, None)?
                    .into_iter()
                    .filter(|hit| hit.file.scope == *package && hit.declaration().kind.is_type()),
            );
        }
        Ok(found)
    }
}

fn is_in_every_build(document: &Document) -> bool {
    (document.file.language.definition.files.build_constraints)(&document.file.path, &document.text)
        .iter()
        .all(|constraint| *constraint == "test")
}

fn is_one_project(one: &Document, other: &Document) -> bool {
    one.file.language.servers.iter().all(|spec| one.project().folder_for(spec) == other.project().folder_for(spec))
}
