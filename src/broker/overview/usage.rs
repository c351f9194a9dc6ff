//! Who uses what, in one pass over the texts. Resolving every use would take a thousand times as long.
//!
//! A name counts for a declaration where an import or a qualifier also names a step of that one's path. In a language
//! that imports no names, it counts wherever it stands.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::MappedFile;
use crate::broker::doubts::has_time_to_search;
use crate::broker::parallel::in_parallel;
use crate::broker::text_search::read_for_search;
use crate::broker::{Backends, Repo, Snapshot};
use crate::index::IndexedFile;
use crate::model::{Declaration, Kind, Span, base_name, nesting, words_of};
use crate::workspace::folder_of;

/// What a path starts with that stays within its own package.
const INWARD: [&str; 2] = ["crate", "super"];

/// A file, and a declaration in its outline.
type Id = (usize, usize);

struct Names<'a> {
    files: Vec<Option<&'a IndexedFile>>,
    /// The words of each file's path.
    steps: Vec<Vec<&'a str>>,
    /// What importers may call the root.
    root: Vec<&'a str>,
    top: FxHashMap<&'a str, Vec<Id>>,
    /// By their owners' names.
    members: FxHashMap<(usize, &'a str), Vec<(usize, &'a str)>>,
}

pub fn count_users(snapshot: &Snapshot<'_>, backends: &Backends<'_>, repo: &Repo, files: &mut [MappedFile]) {
    let names = Names::of(files, &repo.root.slug);
    let used_by = |(index, file): (usize, &MappedFile)| {
        let own = file.outlined.as_ref().filter(|_| has_time_to_search(backends))?;
        let text = read_for_search(snapshot, backends, repo, &file.path, |_| false)?;
        (text.hash() == own.outline.text_hash).then(|| names.used_by(index, own, text.as_str()))
    };
    let used = in_parallel(files.iter().enumerate(), used_by);
    for shares in used.into_iter().flatten() {
        for of_one in shares.chunk_by(|a, b| a.0.0 == b.0.0) {
            let file = &mut files[of_one[0].0.0];
            file.users += of_one.iter().map(|(_, share)| *share).fold(0.0, f32::max);
            of_one.iter().for_each(|&((_, index), share)| file.users_of[index] += share);
        }
    }
}

fn is_at_top(declaration: Declaration<'_>) -> bool {
    !matches!(declaration.kind, Kind::Module | Kind::Impl | Kind::Method)
        && declaration.ancestors().all(|owner| owner.kind == Kind::Module)
}

fn words_at(text: &str) -> impl Iterator<Item = Span> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(is_letter)?;
        at = start + bytes[start..].iter().take_while(|byte| is_letter(byte)).count();
        Some(Span::new(start, at))
    })
}

/// The lines of `text` that are no comments, joined while a bracket is open.
fn statements<'t>(text: &'t str, line_comment: &'t str) -> impl Iterator<Item = Vec<&'t str>> {
    let is_code =
        move |line: &&str| ![line_comment, "*", "/*"].iter().any(|mark| !mark.is_empty() && line.starts_with(mark));
    let mut lines = text.lines().map(str::trim_start).filter(is_code).peekable();
    std::iter::from_fn(move || {
        let (mut words, mut depth) = (Vec::new(), 0);
        lines.peek()?;
        for line in lines.by_ref() {
            words.extend(words_of(line));
            depth += line.matches(['(', ')', '{', '}']).map(|bracket| nesting(bracket, false)).sum::<i32>();
            if depth <= 0 || line.ends_with(';') {
                break;
            }
        }
        Some(words)
    })
}

impl<'a> Names<'a> {
    fn of(mapped: &'a [MappedFile], root: &'a str) -> Self {
        let files: Vec<Option<&IndexedFile>> = mapped.iter().map(|file| file.outlined.as_deref()).collect();
        let stem = |file: &'a MappedFile| file.path.rsplit_once('.').map_or(&*file.path, |(stem, _)| stem);
        let steps = mapped.iter().map(|file| words_of(stem(file)).collect()).collect();
        let (mut top, mut members) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (index, file) in files.iter().enumerate().filter_map(|(index, file)| Some((index, (*file)?))) {
            for one in file.outline.iter().filter(|one| !one.is_local()) {
                match one.parent() {
                    _ if is_at_top(one) => top.entry(one.short_name()).or_default().push((index, one.index)),
                    _ if file.is_secondary => {}
                    Some(owner) => {
                        members.entry((index, base_name(owner.name()))).or_default().push((one.index, one.name()))
                    }
                    None => {
                        let owner = words_of(one.own_descriptors()).next().unwrap_or_default();
                        members.entry((index, owner)).or_default().push((one.index, one.short_name()));
                    }
                }
            }
        }
        Self { files, steps, root: words_of(root).chain(INWARD).collect(), top, members }
    }

    /// In order, each once, with how likely it is.
    fn used_by(&self, user: usize, own: &IndexedFile, text: &str) -> Vec<(Id, f32)> {
        let definition = &own.language.definition;
        let imports_names = definition.review.exports.names_by_place;
        let sees_neighbours = !imports_names || definition.files.has_packages();
        let (mut used, mut after_dots, mut seen) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        let mut last = Span::at(0);
        for word in words_at(text) {
            let (between, name) = (&text[last.end()..word.start()], word.of(text));
            let is_qualified = between.ends_with('.') || between.ends_with("::") || between.ends_with("->");
            let qualifier = if is_qualified && between.len() <= 2 { last.of(text) } else { "" };
            last = word;
            if is_qualified {
                after_dots.insert(name);
            }
            if (!qualifier.is_empty() || (!is_qualified && sees_neighbours))
                && self.top.contains_key(name)
                && seen.insert((qualifier, name))
            {
                self.choose(user, name, &[qualifier], qualifier.is_empty(), &mut used);
            }
        }
        let (mut at, mut outside) = (0, Vec::new());
        for one in own.outline.iter().filter(|one| imports_names && one.kind != Kind::Module) {
            outside.extend((at < one.span.start()).then(|| &text[at..one.span.start()]));
            at = at.max(one.span.end());
        }
        outside.extend(imports_names.then(|| &text[at..]));
        for words in outside.into_iter().flat_map(|code| statements(code, definition.spelling.lexicon.line_comment)) {
            words.iter().for_each(|name| self.choose(user, name, &words, false, &mut used));
        }
        for ((file, index), share) in used.clone() {
            let owner = self.files[file].map_or("", |file| file.outline.get(index).name());
            let members = self.members.get(&(file, owner)).into_iter().flatten();
            used.extend(
                members.filter(|(_, name)| after_dots.contains(name)).map(|&(member, _)| ((file, member), share)),
            );
        }
        used.sort_by_key(|&(id, share)| (id, Reverse(share.to_bits())));
        used.dedup_by_key(|(id, _)| *id);
        used
    }

    /// Adds the declarations of this name that the words `around` it suit best.
    fn choose(&self, user: usize, name: &str, around: &[&str], is_bare: bool, used: &mut Vec<(Id, f32)>) {
        let (Some(namesakes), Some(own)) = (self.top.get(name), self.files[user]) else { return };
        if is_bare && namesakes.iter().any(|&(file, _)| file == user) {
            return;
        }
        let is_spelled = |step: &&&str| around.iter().filter(|word| word == step).count() > usize::from(**step == name);
        let fit = |&(file, _): &Id| {
            let theirs = self.files[file].filter(|theirs| theirs.language.shares_symbols_with(&own.language))?;
            let (steps, is_near) =
                (self.steps[file].iter().filter(is_spelled).count(), folder_of(&theirs.path) == folder_of(&own.path));
            let is_seen = match is_bare {
                true => is_near || !own.language.definition.review.exports.names_by_place,
                false => steps > 0 || self.root.iter().any(|word| is_spelled(&word)),
            };
            let in_common = self.steps[file].iter().zip(&self.steps[user]).take_while(|(a, b)| a == b).count();
            is_seen.then_some((steps, is_near || !theirs.is_secondary, in_common))
        };
        let fits: Vec<_> = namesakes.iter().map(fit).collect();
        let Some(best) = fits.iter().flatten().max() else { return };
        let chosen: Vec<Id> =
            namesakes.iter().zip(&fits).filter(|(_, fit)| fit.as_ref() == Some(best)).map(|(id, _)| *id).collect();
        let share = 1.0 / chosen.chunk_by(|a, b| a.0 == b.0).count() as f32;
        used.extend(chosen.into_iter().filter(|(file, _)| *file != user).map(|id| (id, share)));
    }
}
