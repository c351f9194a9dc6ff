//! The names that public modules gained or lost where no entry says so.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use super::sides::Sides;
use crate::broker::Document;
use crate::changes::{Class, Reason};
use crate::lang::Language;
use crate::lang::review::Openness;
use crate::model::{Span, occurrences, words_of};
use crate::resolve::WHOLE_NAME;
use crate::workspace::RelativePath;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ExportChange {
    pub path: String,
    /// `Added` or `Removed`.
    pub change: Class,
    pub name: String,
}

/// The removed come first.
pub fn changed_exports(sides: Sides<'_>) -> Vec<ExportChange> {
    let mut all = BTreeSet::new();
    for paths in sides.paths() {
        for (side, path) in paths.into_iter().enumerate().filter_map(|(side, path)| Some((side, path?))) {
            let language = sides.after.repo.catalog.language_of(path, || None);
            let Some(language) = language.filter(|one| one.has_grammar && one.definition.review.exports.names_by_place)
            else {
                continue;
            };
            if sides.has_moved(paths, &language.definition) || may_pass_on_others(sides, paths) {
                all.extend(only_on(sides, side, path, language));
            }
        }
    }
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|export| export.change != Class::Removed);
    all
}

/// By the changed lines alone, so that most changes need no other file.
pub(super) fn may_pass_on_others(sides: Sides<'_>, [before, after]: [Option<&RelativePath>; 2]) -> bool {
    let documents = [before.and_then(|path| sides.set.before(path)), after.and_then(|path| sides.set.after(path))];
    let listed =
        documents.map(|side| side.and_then(|one| (one.file.language.definition.review.exports.listed)(&one.text)));
    let passes_on = |Document { file, text, .. }: &Document, lines: Span| {
        let words: BTreeSet<&str> = words_of(text.slice(lines)).collect();
        let places = words.into_iter().flat_map(|word| occurrences(text.slice(lines), word));
        let mut places = places.map(|at| Span::new(lines.start() + at.start(), lines.start() + at.end()));
        places.any(|place| (file.language.definition.review.exports.passes_on)(&file.path, text, place))
    };
    let hunks = sides.set.unmatched.iter().filter(|hunk| Some(&hunk.path) == after.or(before));
    let mut changed = hunks.filter(|hunk| hunk.reason != Reason::Comment).flat_map(|hunk| {
        let ranges = documents.into_iter().zip([hunk.before_range, hunk.after_range]);
        ranges.filter_map(|(document, range)| {
            document.zip(range).filter(|(one, range)| range.end_line <= one.text.line_count())
        })
    });
    listed[0] != listed[1]
        || before.is_some_and(|path| changes_its_object(sides, path))
        || changed.any(|(document, range)| passes_on(document, range.span_in(&document.text)))
}

/// Whether the change is to what stands in the module's place, as with `module.exports = { a }`.
pub(super) fn changes_its_object(sides: Sides<'_>, path: &RelativePath) -> bool {
    sides.set.entries.iter().any(|entry| entry.name.as_deref() == Some("exports") && entry.place().path == *path)
}

/// What a file of this side, 0 or 1, exports and its twin does not. `None` if one cannot be read, which is a gap.
fn lone_names<'a>(
    sides: Sides<'a>,
    side: usize,
    language: &Arc<Language>,
    (path, twin): (&str, Option<&str>),
) -> Option<BTreeSet<&'a str>> {
    let listed = |side, path| (language.definition.review.exports.listed)(&sides.compared(side, path)?.text);
    // What both compute alike cancels out, so the modules that it comes from are not read.
    if let Some((own, other)) = listed(side, path).zip(twin.and_then(|twin| listed(1 - side, twin)))
        && own.computed == other.computed
    {
        return Some(own.names.into_iter().filter(|name| !other.names.contains(name)).collect());
    }
    let names_in = |side: usize, path| {
        let view = [sides.before, sides.after][side];
        let exports = view.resolver(language).exports(view.sources(language).get(path)?, false);
        Some(BTreeSet::from_iter(exports.into_iter().map(|export| export.name)))
    };
    let (own, other) = (names_in(side, path)?, twin.map_or(Some(BTreeSet::new()), |twin| names_in(1 - side, twin))?);
    // What now stands in the module's place may have any member.
    let is_unknown = side == 0 && other.contains(WHOLE_NAME) && !own.contains(WHOLE_NAME);
    Some(if is_unknown { BTreeSet::new() } else { &own - &other })
}

/// What the file exports on this side, 0 or 1, and its module does not on the other.
fn only_on(sides: Sides<'_>, side: usize, path: &RelativePath, language: &Arc<Language>) -> Vec<ExportChange> {
    let (own, other, change) = match side {
        0 => (sides.before, sides.after, Class::Removed),
        _ => (sides.after, sides.before, Class::Added),
    };
    let twin = sides.same_module(side, path, &language.definition);
    let mut names = lone_names(sides, side, language, (path, twin.map(|twin| &**twin))).unwrap_or_default();
    for entry in sides.set.entries.iter().filter(|entry| entry.container.is_none()) {
        let is_here = [&entry.before, &entry.after][side].as_ref().is_some_and(|site| site.path == *path);
        let says_so =
            entry.verdict.change == change || (entry.verdict.change == Class::SignatureChanged && twin.is_some());
        if is_here && says_so {
            names.remove(entry.name.as_deref().unwrap_or_default());
        }
    }
    let Some(document) = (!names.is_empty())
        .then(|| sides.compared(side, path).cloned().or_else(|| own.world(language).document(path)))
        .flatten()
    else {
        return Vec::new();
    };
    let listed = |path: &str, name: &str| ExportChange { path: path.to_owned(), change, name: name.to_owned() };
    let Openness::Through(entries) = own.openness(&document) else {
        return names.into_iter().map(|name| listed(path, name)).collect();
    };
    let (ours, theirs) = (own.surface(language, &entries), other.surface(language, &entries));
    let lone = ours.names.iter().filter(|(key, _)| names.contains(key.1.as_str()) && !theirs.names.contains_key(key));
    lone.map(|((_, name), (path, _))| listed(path, name)).collect()
}
