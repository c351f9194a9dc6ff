//! Who uses what, without reading any function's body.
//!
//! Imports are resolved. Where a language sees names without an import, a word counts for the nearest of its namesakes.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::MappedFile;
use crate::broker::doubts::has_time_to_search;
use crate::broker::parallel::in_parallel_with;
use crate::broker::review::View;
use crate::index::IndexedFile;
use crate::model::{Declaration, Kind, guarded, is_word_character, words_of};
use crate::resolve::{Destination, Resolver};
use crate::syntax::compiled;

/// A file, and a declaration in its outline.
type Id = (usize, usize);

struct Names<'a> {
    /// By path.
    files: &'a [MappedFile],
    top: FxHashMap<&'a str, Vec<Id>>,
    /// By their file and their owner's name.
    members: FxHashMap<(usize, String), Vec<Declaration<'a>>>,
}

/// `files` are in order of path.
pub fn count_users<'a>(view: &'a View<'a>, files: &mut [MappedFile]) {
    let (names, mut used) = (Names::of(files), Vec::new());
    let outlined = || files.iter().enumerate().filter_map(|(index, file)| Some((index, file.outlined.as_deref()?)));
    let languages = outlined().filter(|(_, file)| file.language.has_grammar).map(|(_, file)| &file.language.name);
    for language in languages.collect::<BTreeSet<_>>().into_iter().map(|name| &view.repo.catalog.languages[name]) {
        let used_by = |resolver: &Resolver<'a>, (index, file): (usize, &IndexedFile)| {
            let source = has_time_to_search(view.backends).then(|| view.sources(language).get(&file.path))??;
            let imported = guarded(&file.path, || {
                let shown = paths_in_comments(source.text.as_str(), language.definition.spelling.lexicon.line_comment);
                let shown = shown.iter().flat_map(|steps| resolver.imported(steps).destinations);
                resolver.imported_declarations(source).into_iter().chain(shown).collect::<Vec<_>>()
            });
            Some(names.used_by(index, source.text.as_str(), &view.backends.ledger.or_skipped(&file.path, imported)?))
        };
        let own: Vec<_> = outlined().filter(|(_, file)| file.language.name == language.name).collect();
        used.extend(in_parallel_with(own, || view.resolver(language), used_by));
    }
    for shares in used.into_iter().flatten() {
        for of_one in shares.chunk_by(|a, b| a.0.0 == b.0.0) {
            let file = &mut files[of_one[0].0.0];
            file.users += of_one.iter().map(|(_, share)| *share).fold(0.0, f32::max);
            of_one.iter().for_each(|&((_, index), share)| file.worths[index] += share);
        }
    }
}

pub fn is_member(declaration: Declaration<'_>) -> bool {
    declaration.kind == Kind::Method || declaration.ancestors().any(|owner| owner.kind != Kind::Module)
}

/// As the examples in documentation have them: `a::b::c`, or `a::{b, c}`.
fn paths_in_comments<'t>(text: &'t str, line_comment: &str) -> BTreeSet<Vec<&'t str>> {
    let (path, mut all) = (compiled(r"((?:\w+::)+)(\w+|\{[\w, ]*\})"), BTreeSet::new());
    let lines = text.contains("::").then(|| text.lines()).into_iter().flatten();
    for line in lines.filter(|line| line.trim_start().starts_with(line_comment)) {
        for (_, [owners, ends]) in path.captures_iter(line).map(|found| found.extract()) {
            all.extend(words_of(ends).map(|end| words_of(owners).chain([end]).collect()));
        }
    }
    all
}

/// The words that follow a mark of membership, and the others.
fn words_in(text: &str, wants_bare: bool) -> [FxHashSet<&str>; 2] {
    let word_from = |at: usize| text[at..].split(|one| !is_word_character(one)).next().unwrap_or_default();
    let marks = memchr::memchr3_iter(b'.', b':', b'>', text.as_bytes());
    let is_code = |line: &&str| !["//", "/*", "*", "# ", "--"].iter().any(|mark| line.trim_start().starts_with(mark));
    let pieces = text.lines().take_while(|_| wants_bare).filter(is_code).flat_map(|line| line.split('.').enumerate());
    let bare = pieces.flat_map(|(at, piece)| words_of(piece).skip(at.min(1)));
    [marks.map(|at| word_from(at + 1)).collect(), bare.collect()]
}

impl<'a> Names<'a> {
    fn of(files: &'a [MappedFile]) -> Self {
        let (mut top, mut members) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (index, file) in
            files.iter().enumerate().filter_map(|(index, file)| Some((index, file.outlined.as_deref()?)))
        {
            for one in
                file.outline.iter().filter(|one| !one.is_local() && !matches!(one.kind, Kind::Module | Kind::Impl))
            {
                match is_member(one) {
                    true if file.is_secondary => {}
                    true => members
                        .entry((index, one.name_path().into_iter().nth_back(1).unwrap_or_default()))
                        .or_default()
                        .push(one),
                    false => top.entry(one.short_name()).or_default().push((index, one.index)),
                }
            }
        }
        Self { files, top, members }
    }

    fn outlined(&self, file: usize) -> &'a IndexedFile {
        self.files[file].outlined.as_deref().expect("only an outline has declarations")
    }

    /// In order, each once, with how likely it is.
    fn used_by(&self, user: usize, text: &str, imported: &[Destination<'_>]) -> Vec<(Id, f32)> {
        let id_of = |Destination { path, name }: &Destination<'_>| {
            let file = self.files.binary_search_by(|file| (*file.path).cmp(path)).ok()?;
            Some((file, self.files[file].outlined.as_ref()?.outline.named_at(name.as_ref()?.start())?.index))
        };
        let mut used: Vec<(Id, f32)> = imported.iter().filter_map(id_of).map(|id| (id, 1.0)).collect();
        let definition = &self.outlined(user).language.definition;
        let [after_marks, mut bare] =
            words_in(text, !definition.review.exports.names_by_place || definition.files.has_packages());
        used.iter().for_each(|&((file, index), _)| _ = bare.remove(self.outlined(file).outline.get(index).name()));
        used.extend(bare.into_iter().flat_map(|name| self.nearest(user, name)));
        for ((file, index), share) in used.clone() {
            let members = self
                .members
                .get(&(file, self.outlined(file).outline.get(index).name().to_owned()))
                .into_iter()
                .flatten();
            used.extend(
                members.filter(|one| after_marks.contains(one.short_name())).map(|one| ((file, one.index), share)),
            );
        }
        used.retain(|((file, _), _)| *file != user);
        used.sort_by_key(|&(id, share)| (id, Reverse(share.to_bits())));
        used.dedup_by_key(|(id, _)| *id);
        used
    }

    /// The declarations of this name whose paths have most in common with the user's. They share the use.
    fn nearest(&self, user: usize, name: &str) -> Vec<(Id, f32)> {
        let (own, namesakes) = (self.outlined(user), self.top.get(name).map_or(&[][..], Vec::as_slice));
        let nearness = |&(file, _): &Id| {
            let theirs = self.outlined(file);
            let is_seen = theirs.language.shares_symbols_with(&own.language)
                && (theirs.scope == own.scope || !own.language.definition.review.exports.names_by_place)
                && (own.is_secondary || !theirs.is_secondary);
            let in_common = theirs.path.split('/').zip(own.path.split('/')).take_while(|(a, b)| a == b).count();
            let stem = theirs.path.rsplit('/').next().and_then(|file| file.rsplit_once('.'));
            is_seen.then_some((in_common, stem.is_some_and(|(stem, _)| stem == name)))
        };
        let best = namesakes.iter().filter_map(nearness).max();
        let chosen: Vec<Id> = namesakes.iter().copied().filter(|id| best.is_some() && nearness(id) == best).collect();
        let share = 1.0 / chosen.chunk_by(|a, b| a.0 == b.0).count() as f32;
        chosen.into_iter().map(|id| (id, share)).collect()
    }
}
