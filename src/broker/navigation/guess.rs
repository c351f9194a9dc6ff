//! Definitions by name alone, ranked by scope and imports.

use super::super::{Document, Scope};
use super::Definition;
use crate::broker::facts::facts_of;
use crate::broker::outlining::read_document;
use crate::broker::search::declarations_named;
use crate::broker::{Backends, Snapshot};
use crate::index::{Hit, best_first};
use crate::model::{
    Export, ExportedAs, FileFacts, Import, ImportKind, Kind, Result, Role, Span, Text, base_name, word_at, words_of,
};
use crate::workspace::parent_folder;

const MAX_CANDIDATES: usize = 200;

/// Why a namesake may be the one meant, likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likelihood {
    InScope,
    NamedByQualifier,
    SameFile,
    Imported,
    SameFolder,
    Elsewhere,
    /// A member where the use has no receiver, or the reverse.
    OtherShape,
}

/// A use, as far as it says which namesake it means.
struct Clues<'a> {
    document: &'a Document,
    word: Span,
    qualifier: Option<&'a str>,
    /// The last name in the path of the module that its receiver is the import of.
    imported_module: Option<&'a str>,
    /// The names in the type that is stated for its receiver, up to that type's arguments.
    receiver_type: Vec<&'a str>,
    /// The words of the imports that bring in its name, or if none does, of all imports.
    imports: Vec<&'a str>,
}

/// Empty where the receiver ends otherwise.
pub(super) fn last_name(text: &Text, receiver: Span) -> &str {
    word_at(text.as_str(), receiver.end()).map_or("", |name| text.slice(name.within(receiver)))
}

impl<'a> Clues<'a> {
    fn new(document: &'a Document, facts: &FileFacts, word: Span) -> Self {
        let text = &*document.text;
        let receiver = facts.use_at(word).and_then(|one| one.receiver);
        let stated_type = receiver.and_then(|receiver| facts.binding_of(text, receiver)?.stated_type);
        let stated_type = stated_type.map_or("", |stated| text.slice(stated));
        let is_receiver = |import: &&Import| {
            import.kind == ImportKind::Module
                && receiver.is_some_and(|receiver| text.slice(receiver) == text.slice(import.bound()))
        };
        let path_end = |import: &Import| words_of(text.slice(*import.module.last().unwrap_or(&import.item))).last();
        let imported_module = facts.imports.iter().find(is_receiver).and_then(path_end);
        let binds_it = |import: &&Import| text.slice(import.bound()) == text.slice(word);
        let is_imported = facts.imports.iter().any(|import| binds_it(&import));
        let mut statements: Vec<Span> = facts
            .imports
            .iter()
            .filter(|import| !is_imported || binds_it(import))
            .map(|import| import.statement)
            .collect();
        statements.dedup();
        Self {
            document,
            word,
            qualifier: receiver.map(|receiver| last_name(text, receiver)),
            imported_module,
            receiver_type: words_of(stated_type.split(['<', '[']).next().unwrap_or_default()).collect(),
            imports: statements.into_iter().flat_map(|statement| words_of(text.slice(statement))).collect(),
        }
    }
}

fn likelihood(clues: &Clues<'_>, hit: &Hit) -> Option<Likelihood> {
    let Clues { document, word, qualifier: receiver, .. } = *clues;
    let (declaration, is_same_file) = (hit.declaration(), hit.file.path == document.file.path);
    if declaration.is_local() {
        let is_visible = is_same_file && declaration.parent().is_none_or(|owner| owner.span.holds(word.start()));
        return is_visible.then_some(if receiver.is_none() { Likelihood::InScope } else { Likelihood::SameFile });
    }
    let path = declaration.name_path();
    let owner_in_name =
        declaration.name().strip_suffix(declaration.short_name()).and_then(|lead| words_of(lead).last());
    let owner = owner_in_name.or(path.iter().nth_back(1).map(|owner| base_name(owner)));
    let is_typed_member = matches!(declaration.kind, Kind::Method | Kind::Field | Kind::Property);
    let is_member = is_typed_member || owner_in_name.is_some();
    let here = document.outline().named_around(word.start()).map(|here| here.name_path()).unwrap_or_default();
    let is_own_member = is_member && owner.is_some_and(|owner| here.iter().any(|name| base_name(name) == owner));
    let rules = &document.file.language.definition.members;
    let module = if hit.file.outline.package.is_empty() {
        hit.file.language.definition.files.module_name(&hit.file.path)
    } else {
        &hit.file.outline.package
    };
    Some(match receiver {
        Some(receiver) if is_own_member && rules.own_receivers.contains(&receiver) => Likelihood::InScope,
        None if is_own_member && rules.has_implicit_receiver => Likelihood::InScope,
        // Every file may call its own table `M`.
        Some(_) if receiver == owner && owner_in_name.is_some() && is_same_file => Likelihood::InScope,
        Some(_) if receiver == owner => Likelihood::NamedByQualifier,
        Some(_) if !is_typed_member && [receiver, clues.imported_module].contains(&Some(module)) => {
            Likelihood::NamedByQualifier
        }
        Some(_) if is_member && owner.is_some_and(|owner| clues.receiver_type.contains(&owner)) => {
            Likelihood::NamedByQualifier
        }
        _ if receiver.is_some() != is_member && declaration.kind != Kind::Variant => Likelihood::OtherShape,
        _ if is_same_file => Likelihood::SameFile,
        _ if clues.imports.contains(&module) => Likelihood::Imported,
        _ if parent_folder(&hit.file.path) == parent_folder(&document.file.path) => Likelihood::SameFolder,
        _ => Likelihood::Elsewhere,
    })
}

pub(super) fn guesses_for(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    document: &Document,
    facts: &FileFacts,
    word: Span,
) -> Result<Vec<(Likelihood, Definition)>> {
    let is_its_alias = |export: &&Export| export.exported_as == ExportedAs::Alias(word);
    let word = facts.exports.iter().find(is_its_alias).map_or(word, |export| export.item);
    let (text, repo, clues) = (&document.text, &document.repo, Clues::new(document, facts, word));
    let name = if clues.qualifier.is_none() { facts.original_of(text, text.slice(word)) } else { text.slice(word) };
    let is_local =
        |name: &Span| document.outline().named_at(name.start()).is_none() && !facts.is_in_import(name.start());
    let binding = facts.binding_of(text, word).map(|binding| binding.name).filter(is_local);
    let mut guesses: Vec<_> =
        binding.map(|binding| (Likelihood::InScope, Definition::local(document, binding, false))).into_iter().collect();

    let scope = Scope::shared_with(repo, &document.file.language);
    let hits = declarations_named(snapshot, backends, &scope, name, None)?;
    let ranked = hits.into_iter().filter_map(|hit| Some((likelihood(&clues, &hit)?, hit)));
    let mut ranked = best_first(ranked.collect(), usize::MAX);
    ranked.sort_by_key(|(likelihood, _)| *likelihood);
    for (likelihood, hit) in ranked.into_iter().take(MAX_CANDIDATES) {
        let Ok(home) = read_document(snapshot, backends, repo, &hit.file.path) else { continue };
        let parts = home.parts_of(&repo.key_of(&hit.file, hit.declaration()), name);
        guesses.extend(parts.first().map(|part| (likelihood, Definition::declared(part, false))));
    }
    if let Some(call) = facts.use_at(word).and_then(|one| one.call.as_ref()) {
        let is_overload = |a: &(Likelihood, Definition), b: &(Likelihood, Definition)| {
            a.0 == b.0 && a.1.key.rsplit_once('(').is_some_and(|(stem, _)| b.1.key.starts_with(stem))
        };
        for overloads in guesses.chunk_by_mut(is_overload).take(1).filter(|overloads| overloads.len() > 1) {
            overloads.sort_by_cached_key(|(_, guess)| parameter_count(backends, guess) != Some(call.arguments.len()));
        }
    }
    Ok(guesses)
}

fn parameter_count(backends: &Backends<'_>, function: &Definition) -> Option<usize> {
    let (facts, header) = (facts_of(backends, &function.document).ok()?, function.part()?.declaration().header);
    Some(facts.bindings.iter().filter(|one| one.role == Role::Parameter && header.contains(one.name)).count())
}

/// The likeliest, unless they are so many that the name says nothing.
pub(super) fn best_guesses(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    document: &Document,
    facts: &FileFacts,
    word: Span,
    at_most: usize,
) -> Result<Vec<Definition>> {
    let guesses = guesses_for(snapshot, backends, document, facts, word)?;
    let best = guesses.first().map(|(likelihood, _)| *likelihood).filter(|best| *best != Likelihood::OtherShape);
    let tied: Vec<_> =
        guesses.into_iter().take_while(|(likelihood, _)| Some(*likelihood) == best).map(|(_, guess)| guess).collect();
    if tied.len() <= at_most {
        return Ok(tied);
    }
    backends.ledger.gap(format!(
        "{} could be any of {} declarations, and is left out.",
        document.text.slice(word),
        tied.len()
    ));
    Ok(Vec::new())
}
