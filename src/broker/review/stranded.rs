//! The uses of a name that a module lost with no entry to say so, where no import of that name tells of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::exports::may_pass_on_others;
use super::sides::Sides;
use crate::broker::TextPlace;
use crate::broker::doubts::has_time_to_search;
use crate::broker::parallel::in_parallel_with;
use crate::changes::{Class, carried_to, kept_lines};
use crate::lang::Language;
use crate::model::{Span, guarded, is_word_character, occurrences};
use crate::resolve::{Lead, Resolver, World};
use crate::workspace::RelativePath;

/// As `a.f()` is once `a` no longer passes `f` on, or once the file of `f` is in another package.
pub fn stranded_uses<'a>(sides: Sides<'a>) -> Vec<TextPlace> {
    let mut all = Vec::new();
    for language in sides.after.repo.catalog.languages.values() {
        let is_its = |path: &RelativePath| {
            sides.after.repo.catalog.language_of(path, || None).is_some_and(|own| own.name == language.name)
        };
        if !language.has_grammar || !language.definition.review.exports.names_by_place {
            continue;
        }
        let files = sides.paths().filter(|[before, _]| before.is_some_and(is_its));
        let names: BTreeSet<&str> = files.filter_map(|paths| lost_names(sides, language, paths)).flatten().collect();
        let paths: BTreeSet<RelativePath> =
            names.iter().flat_map(|name| sides.after.world(language).spelling(name)).collect();
        let in_file = |resolvers: &[Resolver<'a>; 2], path: &RelativePath| {
            let find =
                || has_time_to_search(sides.backends).then(|| stranded_in(sides, resolvers, language, path, &names))?;
            sides.backends.ledger.or_skipped(path, guarded(path, find))?
        };
        if !paths.is_empty() {
            let resolvers = || [sides.before, sides.after].map(|view| view.resolver(language));
            all.extend(in_parallel_with(&paths, resolvers, in_file).into_iter().flatten().flatten());
        }
    }
    all
}

/// An entry has the uses of its own name as its callers.
fn lost_names<'a>(
    sides: Sides<'a>,
    language: &Arc<Language>,
    paths: [Option<&RelativePath>; 2],
) -> Option<Vec<&'a str>> {
    // Where a file is a module, an import of it breaks when it moves.
    let has_left = language.definition.files.has_packages() && sides.has_moved(paths, &language.definition);
    if !has_left && !may_pass_on_others(sides, paths) {
        return None;
    }
    let [before, after] = [(sides.before, paths[0]), (sides.after, paths[1])]
        .map(|(view, path)| Some((view.resolver(language), view.sources(language).get(path?)?)));
    let ((earlier, old), (later, new)) = (before?, after?);
    let mut names: BTreeSet<&str> = earlier.exports(old, false).into_iter().map(|export| export.name).collect();
    match has_left {
        true => names.extend(old.facts.outline.iter().filter(|one| one.container().is_none()).map(|one| one.name())),
        false => later.exports(new, false).iter().for_each(|export| _ = names.remove(export.name)),
    }
    let with_callers = sides.set.entries.iter().filter(|entry| entry.before.is_some() && entry.container.is_none());
    let with_callers =
        with_callers.filter(|entry| matches!(entry.verdict.change, Class::Removed | Class::SignatureChanged));
    with_callers.filter_map(|entry| entry.name.as_deref()).for_each(|name| _ = names.remove(name));
    Some(names.into_iter().filter(|name| !name.is_empty() && name.chars().all(is_word_character)).collect())
}

/// On the lines that the change left alone.
fn stranded_in<'a>(
    sides: Sides<'a>,
    [earlier, later]: &[Resolver<'a>; 2],
    language: &Arc<Language>,
    path: &RelativePath,
    names: &BTreeSet<&str>,
) -> Option<Vec<TextPlace>> {
    let document = sides.after.world(language).document(path)?;
    let text = &document.text;
    let mut dead: Vec<Span> = names.iter().flat_map(|name| occurrences(text.as_str(), name)).collect();
    let source = sides.after.sources(language).at(path, &dead)?;
    dead.retain(|&word| later.is_stranded(source, word));
    let old_path = sides.other_path(1, path).filter(|_| !dead.is_empty())?;
    let old_text = sides.before.world(language).document(old_path)?.text;
    let lines = kept_lines(text, &old_text);
    let was_resolved = |word: &Span| {
        let word = carried_to(*word, text, &old_text, (*lines.get(text.line_of(word.start()))?)?);
        Some(earlier.lead_of(earlier.source_at(old_path, word)?, word) == Lead::Project)
    };
    dead.retain(|word| was_resolved(word).unwrap_or(false));
    Some(dead.into_iter().map(|word| TextPlace::in_document(&document, word)).collect())
}
