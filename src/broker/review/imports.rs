//! The imports that led somewhere before a change, and do not after it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::exports::changes_its_object;
use super::publicity::is_marked;
use super::sides::Sides;
use super::stranded::stranded_uses;
use super::view::View;
use crate::broker::TextPlace;
use crate::broker::doubts::has_time_to_search;
use crate::broker::parallel::in_parallel_with;
use crate::changes::{Class, Reason, Site};
use crate::lang::Language;
use crate::lang::review::Breaks;
use crate::model::{Span, Text, guarded, occurrences, words_of};
use crate::resolve::{Destination, Import, Resolver, World};
use crate::workspace::{RelativePath, is_under};

/// For one language: the words of which a broken import spells one, and the files whose every import is in doubt.
#[derive(Default)]
struct Suspects {
    words: BTreeSet<String>,
    moved: BTreeSet<RelativePath>,
}

/// Each line once, by path.
pub fn broken_imports<'a>(sides: Sides<'a>) -> Vec<TextPlace> {
    let mut all = stranded_uses(sides);
    for (name, Suspects { words, moved }) in suspects(sides) {
        let language = &sides.after.repo.catalog.languages[&name];
        let spelling = words.iter().flat_map(|word| sides.after.world(language).spelling(word));
        let paths: BTreeSet<RelativePath> = spelling.chain(moved.iter().cloned()).collect();
        let in_file = |resolvers: &[Resolver<'a>; 2], path: &RelativePath| {
            let (words, ledger) = (Some(&words).filter(|_| !moved.contains(path)), &sides.backends.ledger);
            let find =
                || has_time_to_search(sides.backends).then(|| broken_in(sides, resolvers, language, path, words))?;
            ledger.or_skipped(path, guarded(path, find))?
        };
        let resolvers = || [sides.before, sides.after].map(|view| view.resolver(language));
        all.extend(in_parallel_with(&paths, resolvers, in_file).into_iter().flatten().flatten());
    }
    all.sort_by_key(TextPlace::identity);
    all.dedup_by_key(|place| (place.path.clone(), place.text.line_of(place.span.start())));
    all
}

fn suspects(sides: Sides<'_>) -> BTreeMap<String, Suspects> {
    let mut all = BTreeMap::<String, Suspects>::new();
    let language_of = |path: &str| sides.after.repo.catalog.language_of(path, || None).filter(|one| one.has_grammar);
    for [before, after] in sides.paths() {
        let Some((path, language)) = before.and_then(|path| Some((path, language_of(path)?))) else { continue };
        let (suspects, definition) = (all.entry(language.name.clone()).or_default(), &language.definition);
        let lost_lines = sides.set.unmatched.iter().filter(|hunk| hunk.before_path.as_ref() == Some(path));
        let lost_lines = lost_lines.filter(|hunk| hunk.reason != Reason::Comment && hunk.before_range.is_some());
        let is_its = |site: &Option<Site>| site.as_ref().is_some_and(|site| site.path == *path);
        let entries = sides.set.entries.iter().filter(|entry| is_its(&entry.before) && entry.ancestor.is_none());
        let lost = entries.filter(|entry| match entry.verdict.change {
            Class::Removed => entry.container.is_none() || !definition.resolution.is_dynamic,
            Class::SignatureChanged => {
                entry.container.is_none() || (!definition.resolution.is_dynamic && entry.finding.breaks == Breaks::Yes)
            }
            _ => false,
        });
        let names: Vec<String> = lost.filter_map(|entry| entry.name.clone()).collect();
        let has_lost_lines = lost_lines.count() > 0 || changes_its_object(sides, path);
        let imported = if has_lost_lines { no_longer_imported(sides, path, after) } else { Vec::new() };
        // An import of a default or of a whole file spells only the module.
        if after != Some(path) || (definition.resolution.has_static_side && (has_lost_lines || !names.is_empty())) {
            let mut modules = (definition.resolution.other_module_names)(sides.before.world(language), path);
            modules.push(definition.files.module_name(definition.files.module_path(path)).to_owned());
            modules.push(definition.files.module_name(path).to_owned());
            let rarest = |name: &String| words_of(name).max_by_key(|word| word.len()).map(str::to_owned);
            suspects.words.extend(modules.iter().filter_map(rarest));
        }
        suspects.words.extend(names.into_iter().chain(imported));
        suspects.moved.extend(after.filter(|after| *after != path).cloned());
    }
    all.retain(|_, suspects| !suspects.words.is_empty());
    all
}

/// The names that a file imported, or had through a glob, and others may have taken from it.
fn no_longer_imported(sides: Sides<'_>, before: &RelativePath, after: Option<&RelativePath>) -> Vec<String> {
    let Some(language) = sides.set.before(before).map(|document| &document.file.language) else { return Vec::new() };
    let [was, is] = [(sides.before, Some(before)), (sides.after, after)].map(|(view, path)| {
        let source = path
            .filter(|_| language.definition.review.exports.names_by_place)
            .and_then(|path| view.sources(language).get(path));
        source.map(|source| view.resolver(language).importable_names(source)).unwrap_or_default()
    });
    was.difference(&is).map(|name| (*name).to_owned()).collect()
}

/// Whether the change has left a declaration to its own file, or to a module that the importer is not in.
fn is_hidden_now(sides: Sides<'_>, Destination { path, name }: &Destination<'_>, importer: &str) -> bool {
    let is_it = |site: &Site| *site.path == **path && Some(site.name_offset) == name.map(Span::start);
    let entry =
        sides.set.entries.iter().find(|entry| entry.before.is_some() && entry.after.as_ref().is_some_and(is_it));
    let Some([Some(old), Some(new)]) = entry.filter(|_| importer != *path).map(|entry| sides.set.parts(entry)) else {
        return false;
    };
    let definition = &new.document.file.language.definition;
    let [was, is] = [&old, &new].map(|part| part.signature().visibility);
    match definition.resolution.has_static_side && new.declaration().parent().is_none() {
        true => is_marked(sides.backends, &old) && !is_marked(sides.backends, &new),
        false => was > 0 && is == 0 && !is_under(importer, definition.files.module_path(path)),
    }
}

fn line_at(text: &Text, span: Span) -> &str {
    text.slice(text.line_span(text.line_of(span.start()))).trim()
}

/// With `words`, only the imports that stand beside one of them are sure to be looked at.
fn broken_in<'a>(
    sides: Sides<'a>,
    [earlier, later]: &[Resolver<'a>; 2],
    language: &Arc<Language>,
    path: &RelativePath,
    words: Option<&BTreeSet<String>>,
) -> Option<Vec<TextPlace>> {
    let read = |view: &'a View<'a>, path: &RelativePath| {
        let document = view.world(language).document(path)?;
        let text = document.text.as_str();
        let spans: Vec<Span> = match words {
            Some(words) => words.iter().flat_map(|word| occurrences(text, word)).collect(),
            None => vec![Span::new(0, text.len())],
        };
        let may_import = |span: &Span| words.is_none() || may_be_import(&document.text, *span);
        Some((view.sources(language).at(path, &Vec::from_iter(spans.into_iter().filter(may_import)))?, document))
    };
    let (source, document) = read(sides.after, path)?;
    let mut dead = later.imports(source);
    for import in dead.iter_mut().filter(|import| !import.targets.is_empty()) {
        import.dead_end =
            import.targets.iter().all(|target| is_hidden_now(sides, target, path)).then_some(import.place);
    }
    dead.retain(|import| import.dead_end.is_some());
    let includes = language.definition.resolution.includes.is_some();
    let (old, _) = (includes || !dead.is_empty()).then(|| read(sides.before, sides.other_path(1, path)?))??;
    let spelled = |text: &'a Text, import: &Import<'_>| (text.slice(import.place), line_at(text, import.place));
    let resolved: BTreeSet<_> = earlier
        .imports(old)
        .iter()
        .filter(|import| import.is_resolved)
        .map(|import| spelled(&old.text, import))
        .collect();
    let broken = dead.iter().filter(|import| resolved.contains(&spelled(&source.text, import)));

    let file_name = |path: &'a String| path.rsplit('/').next().unwrap_or(path);
    let included: BTreeSet<&str> = later.included_files(source).iter().map(file_name).collect();
    let lost = earlier.included_files(old).iter().map(file_name).filter(|name| !included.contains(name));
    let is_directive = |&span: &Span| {
        let line = line_at(&source.text, span);
        line.starts_with('#') && old.text.lines().any(|other| other.trim() == line)
    };
    let unincluded = lost.filter_map(|name| occurrences(source.text.as_str(), name).find(is_directive));
    let spans = broken.filter_map(|import| import.dead_end).chain(unincluded);
    Some(spans.map(|span| TextPlace::in_document(&document, span)).collect())
}

/// Whether a word for importing stands shortly before it, so that a function's body is worth reading for it.
fn may_be_import(text: &Text, span: Span) -> bool {
    const LINES_BEFORE: usize = 8;
    let line = text.line_of(span.start());
    let around = Span::new(text.line_start(line.saturating_sub(LINES_BEFORE)), text.line_span(line).end());
    words_of(text.slice(around)).any(|word| matches!(word, "import" | "require" | "use" | "using" | "mod"))
}
