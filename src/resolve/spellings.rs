//! The words by which code can use a symbol.

use std::collections::BTreeSet;

use super::sources::At;
use super::{Referent, Resolver, Source};
use crate::model::{BindingId, DEFAULT_EXPORT, Role, Space, Term, WHOLE_EXPORT, Word, words_of};
use crate::workspace::RelativePath;
use crate::workspace::folder_of;

/// A name, and the files in which it can mean the symbol.
pub struct Spelling {
    pub word: String,
    pub paths: Vec<RelativePath>,
    /// Whether a use of it that leads nowhere may mean the symbol.
    pub is_its_name: bool,
}

impl<'w> Resolver<'w> {
    /// `own` is the symbol's name. A constructor also goes by the names of what it constructs.
    pub fn spellings(&self, referent: &Referent<'w>, own: &str) -> Vec<Spelling> {
        let world = self.sources.world;
        let everywhere =
            |word: &str| Spelling { word: word.to_owned(), paths: world.spelling(word), is_its_name: true };
        let mut all = vec![everywhere(own)];
        let declaration = referent.bindings.first().and_then(|one| one.declaration());
        all.extend(declaration.map(self.rules.other_spellings).iter().flatten().map(|word| everywhere(word)));
        if !referent.is_constructor {
            all.extend(self.aliases(referent, own).into_iter().chain(self.as_annotation(own)));
            return all;
        }
        for (name, constructed) in self.constructed_names(referent) {
            all.extend((name != own).then(|| everywhere(name)));
            all.extend(self.aliases(&constructed, name).into_iter().chain(self.as_annotation(name)));
        }
        let keyword = |&word: &&str| Spelling { word: word.to_owned(), paths: world.calling(word), is_its_name: false };
        all.extend(self.rules.constructing_words.iter().map(keyword));
        all
    }

    fn as_annotation(&self, name: &str) -> Option<Spelling> {
        let word = name.strip_suffix(self.rules.annotation_suffix?).filter(|word| !word.is_empty())?;
        Some(Spelling { word: word.to_owned(), paths: self.sources.world.spelling(word), is_its_name: false })
    }

    /// The names beside `own` under which the symbol is imported, at any remove.
    fn aliases(&self, referent: &Referent<'w>, own: &str) -> Vec<Spelling> {
        // No import names a method.
        if referent.is_member && referent.kind.is_callable() {
            return Vec::new();
        }
        let world = self.sources.world;
        let (mut aliases, mut seen) = (Vec::new(), BTreeSet::from([own.to_owned()]));
        let mut pending = vec![(own.to_owned(), world.renaming(own))];
        pending.extend(referent.bindings.first().map(|home| (own.to_owned(), vec![home.source.path.clone()])));
        let is_nameless = |one: &At<'w, BindingId>| {
            self.rules.has_static_side && [DEFAULT_EXPORT, WHOLE_EXPORT].map(Word::of).contains(&one.word)
        };
        // As `export default function () {}` is, which only its importers give a name.
        let nameless = referent.bindings.iter().find(|one| is_nameless(one));
        pending.extend(nameless.map(|home| (DEFAULT_EXPORT.to_owned(), self.importers_of(home.source))));
        while let Some((spelling, paths)) = pending.pop() {
            for source in paths.iter().filter_map(|path| self.sources.get(path)) {
                for alias in self.aliases_in(source, &spelling, referent) {
                    if is_nameless(&alias) {
                        let is_new = seen.insert(format!("/{}", source.path));
                        pending.extend(is_new.then(|| (DEFAULT_EXPORT.to_owned(), self.importers_of(source))));
                        continue;
                    }
                    let is_shared = alias.scope == source.facts.exports
                        || Some(alias.scope) == source.facts.global_imports
                        || alias.owner().is_some();
                    let name = alias.spelling().to_owned();
                    let paths = if is_shared { world.spelling(&name) } else { vec![source.path.clone()] };
                    if seen.insert(if is_shared { name.clone() } else { format!("{name}/{}", source.path) }) {
                        pending.push((name.clone(), if is_shared { world.renaming(&name) } else { paths.clone() }));
                        aliases.extend((name != own).then_some(Spelling { word: name, paths, is_its_name: false }));
                    }
                }
            }
        }
        aliases
    }

    /// The imports of `spelling` under another name that lead to the symbol.
    fn aliases_in(&self, source: &'w Source, spelling: &str, referent: &Referent<'w>) -> Vec<At<'w, BindingId>> {
        let renames = |one: &At<'w, BindingId>| match *one.to(one.value).get() {
            _ if one.role != Role::Import || one.word == Word::of(spelling) => false,
            Term::Use(id) => one.to(id).spelling() == spelling,
            Term::Binding(id) => one.to(id).spelling() == spelling,
            _ => spelling == DEFAULT_EXPORT,
        };
        let leads_to_it = |one: &At<'w, BindingId>| {
            let meaning = self.bounded(|| self.follow(*one, Space::all())).unwrap_or_default();
            meaning.targets().any(|found| referent.is(found)) || (!meaning.has_any() && spelling != DEFAULT_EXPORT)
        };
        let bindings = (0..source.facts.bindings.len()).map(|index| source.at(BindingId::from(index)));
        bindings.filter(renames).filter(leads_to_it).filter(|one| one.spelling() != "_").collect()
    }

    /// The files that may import `module`.
    fn importers_of(&self, module: &'w Source) -> Vec<RelativePath> {
        let (world, files) = (self.sources.world, &module.definition().files);
        let mut names = (self.rules.other_module_names)(world, &module.path);
        names.push(files.module_name(&module.path).to_owned());
        let rarest = |name: &String| words_of(name).max_by_key(|word| word.len()).map(|word| world.spelling(word));
        let mut paths: Vec<RelativePath> = names.iter().filter_map(rarest).flatten().collect();
        // `.` and `..` spell nothing.
        if files
            .folder_stems
            .iter()
            .any(|stem| module.path.rsplit('/').next().is_some_and(|name| name.starts_with(&format!("{stem}."))))
        {
            paths.extend(world.below(folder_of(&module.path)));
        }
        paths.sort();
        paths.dedup();
        paths
    }

    /// Hands over each file with each name that it may use the symbol by.
    pub(super) fn for_each_spelling(&self, referent: &Referent<'w>, own: &str, mut take: impl FnMut(&'w Source, &str)) {
        let own_name = Spelling { word: own.to_owned(), paths: self.sources.world.inheriting(own), is_its_name: true };
        for Spelling { word, paths, .. } in std::iter::once(own_name).chain(self.aliases(referent, own)) {
            paths.iter().filter_map(|path| self.sources.get(path)).for_each(|source| take(source, &word));
        }
    }
}
