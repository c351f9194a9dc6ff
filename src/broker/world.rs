//! One root as the resolver sees it during one call.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use parking_lot::Mutex;
use serde_json::Value;

use super::facts::facts_of;
use super::indexing::{index_if_pending, indexed_matches};
use super::outlining::document_of;
use super::overlay::Overlay;
use super::parallel::in_parallel;
use super::text_search::read_for_search;
use super::word_search::{Neighbourhood, files_spelling};
use super::{Backends, Document, Repo, Scope, Snapshot};
use crate::index::{Hit, ListedFile, MatchMode, Moment, NameQuery};
use crate::lang::{Files, Language, Subtyping};
use crate::model::{Declaration, Kind, Span, Text, base_name, occurrences, words_of};
use crate::resolve::{Declared, Source, World};
use crate::workspace::{RelativePath, is_under};

type Holders = Arc<[(Arc<ListedFile>, Arc<Text>)]>;

/// The bodies of functions that a call is about. Others are read only where something depends on them.
#[derive(Clone, Copy)]
pub(super) enum Focus<'a> {
    Nothing,
    Word(&'a str),
    /// The document may be one that the root does not list, such as a library's.
    Place(&'a Document, Span),
}

pub(super) struct RootWorld<'a> {
    snapshot: &'a Snapshot<'a>,
    backends: &'a Backends<'a>,
    pub scope: Scope,
    focus: Focus<'a>,
    moment: Moment,
    is_indexed: bool,
    holders: DashMap<String, Holders>,
    /// The same within the neighbourhood.
    near_holders: DashMap<String, Holders>,
    named: DashMap<String, Arc<[RelativePath]>>,
    packages: OnceLock<BTreeSet<String>>,
    manifests: DashMap<String, Option<Arc<Value>>>,
    modules: OnceLock<Vec<Hit>>,
    documents: DashMap<RelativePath, Document>,
    neighbourhood: Mutex<Option<Neighbourhood>>,
}

impl<'a> RootWorld<'a> {
    pub fn new(
        snapshot: &'a Snapshot<'a>,
        backends: &'a Backends<'a>,
        repo: &Arc<Repo>,
        language: &Language,
        focus: Focus<'a>,
    ) -> Self {
        let (scope, moment) = (Scope::shared_with(repo, language), snapshot.refresh(repo));
        let is_indexed =
            !repo.index.table().has_pending(|language| language.has_grammar && scope.filter.admits_language(language));
        let (holders, near_holders, named, packages, manifests, modules, documents, neighbourhood) = Default::default();
        Self {
            snapshot,
            backends,
            scope,
            focus,
            moment,
            is_indexed,
            holders,
            near_holders,
            named,
            packages,
            manifests,
            modules,
            documents,
            neighbourhood,
        }
    }

    /// From now on, a word is looked for only in the files nearest to this. Gives what it was before.
    pub fn keep_to(&self, neighbourhood: Option<Neighbourhood>) -> Option<Neighbourhood> {
        self.near_holders.clear();
        std::mem::replace(&mut self.neighbourhood.lock(), neighbourhood)
    }

    /// Of the files that have been read.
    pub fn bytes_read(&self) -> usize {
        self.documents.iter().map(|document| document.text.len()).sum()
    }

    /// `None` for a file that has no grammar, or that cannot be read, which is a gap.
    pub fn document(&self, path: &str) -> Option<Document> {
        if let Focus::Place(document, _) = self.focus
            && *document.file.path == *path
        {
            return Some(document.clone()).filter(|document| document.file.language.has_grammar);
        }
        if let Some(known) = self.documents.get(path) {
            return Some(known.clone());
        }
        let repo = &self.scope.repo;
        let language = repo.index.language_of(path).filter(|language| self.resolves(language))?;
        let (path, text) =
            (RelativePath::from(path), read_for_search(self.snapshot, self.backends, repo, path, |_| true)?);
        let document = self
            .backends
            .ledger
            .or_skipped(&path, document_of(self.snapshot, self.backends, repo, &path, language, text))?;
        self.documents.insert(path, document.clone());
        Some(document)
    }

    fn overlay(&self) -> &Overlay {
        self.snapshot.overlay(&self.scope.repo)
    }

    fn resolves(&self, language: &Language) -> bool {
        language.has_grammar && self.scope.filter.admits_language(language)
    }

    /// The files in which `word` stands, with those that have no grammar.
    pub fn holders(&self, word: &str) -> Holders {
        if let Some(known) = self.near_holders.get(word) {
            return known.clone();
        }
        let (repo, is_in_scope) = (&self.scope.repo, |file: &ListedFile| self.is_in_scope(file));
        let far = self.neighbourhood.lock().as_mut().map(|near| near.too_far(repo, word, is_in_scope));
        let Some(far) = far else { return self.all_holders(word) };
        let is_near = |file: &ListedFile| is_in_scope(file) && !far.contains(&file.path);
        let found = match far.is_empty() {
            true => self.all_holders(word),
            false => files_spelling(self.snapshot, self.backends, repo, word, is_near).into(),
        };
        self.near_holders.entry(word.to_owned()).or_insert(found).clone()
    }

    fn all_holders(&self, word: &str) -> Holders {
        if let Some(known) = self.holders.get(word) {
            return known.clone();
        }
        let found = files_spelling(self.snapshot, self.backends, &self.scope.repo, word, |file| self.is_in_scope(file));
        self.holders.entry(word.to_owned()).or_insert(found.into()).clone()
    }

    fn is_in_scope(&self, file: &ListedFile) -> bool {
        file.language.as_ref().is_some_and(|language| self.scope.filter.admits_language(language))
    }

    /// Those in which the word stands at least once as `wanted`, which is given the text before it and after it.
    fn holders_where(&self, word: &str, wanted: impl Fn(&str, &str) -> bool) -> Vec<RelativePath> {
        let has_it =
            |text: &str| occurrences(text, word).any(|found| wanted(&text[..found.start()], &text[found.end()..]));
        self.holders(word).iter().filter(|(_, text)| has_it(text.as_str())).map(|(file, _)| file.path.clone()).collect()
    }

    /// Only a file that spells a name can declare it, so the rest of the index is not waited for.
    fn index_holders(&self, word: &str) {
        if !self.is_indexed {
            let holders = self.all_holders(word);
            let files: Vec<_> = holders
                .iter()
                .filter(|(file, _)| file.language.as_ref().is_some_and(|language| language.has_grammar))
                .collect();
            in_parallel(files, |(file, _)| index_if_pending(&self.scope.repo, &file.path));
        }
    }

    fn hits(&self, query: &NameQuery) -> Vec<Hit> {
        let indexed = indexed_matches(self.backends, &self.scope, query, self.moment);
        let mut hits = self.snapshot.amended(&self.scope, query, indexed);
        hits.retain(|hit| hit.file.language.has_grammar);
        // The order of the index depends on which file was outlined first.
        hits.sort_by(|a, b| (&a.file.path, a.declaration().index).cmp(&(&b.file.path, b.declaration().index)));
        hits
    }

    fn named_exactly(&self, name: &str, kind: Option<Kind>) -> Vec<Declared> {
        self.index_holders(name);
        self.hits(&NameQuery::new(name, MatchMode::Exact, kind)).iter().map(declared).collect()
    }
}

fn declared(hit: &Hit) -> Declared {
    Declared { path: hit.file.path.clone(), outline: hit.file.outline.clone(), index: hit.declaration().index }
}

impl Files for RootWorld<'_> {
    fn has(&self, path: &str) -> bool {
        let overlay = self.overlay();
        if overlay.covers(path) { overlay.get(path).is_some() } else { self.scope.repo.index.has(path) }
    }

    fn has_folder(&self, folder: &str) -> bool {
        let (overlay, index) = (self.overlay(), &self.scope.repo.index);
        let is_left = || !overlay.touches(folder) || !self.below(folder).is_empty();
        let is_laid = overlay.files().any(|file| is_under(&file.listed.path, folder));
        (is_laid || (index.has_within(folder) && is_left())) && !self.has(folder)
    }

    fn named(&self, name: &str) -> Arc<[RelativePath]> {
        let has_name =
            |path: &str| path.strip_suffix(name).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'));
        let find = || {
            let namesakes = self.scope.repo.index.paths_named(name.rsplit('/').next().unwrap_or_default());
            self.overlay().amend(namesakes, has_name).into_iter().filter(|path| has_name(path)).collect()
        };
        self.named.entry(name.to_owned()).or_insert_with(find).clone()
    }

    fn manifest(&self, path: &str, parse: fn(&str) -> Option<Value>) -> Option<Arc<Value>> {
        let read = || {
            let text = self
                .has(path)
                .then(|| read_for_search(self.snapshot, self.backends, &self.scope.repo, path, |_| true))??;
            let manifest = parse(text.as_str());
            if manifest.is_none() {
                self.backends
                    .ledger
                    .gap(format!("{path} could not be parsed, so imports that depend on it may not be followed."));
            }
            manifest.map(Arc::new)
        };
        self.manifests.entry(path.to_owned()).or_insert_with(read).clone()
    }
}

impl World for RootWorld<'_> {
    fn read(&self, path: &str, wanted: &dyn Fn(Span) -> bool) -> Option<Source> {
        let document = self.document(path)?;
        let in_focus: Vec<Span> = match self.focus {
            Focus::Word(word) => occurrences(document.text.as_str(), word).collect(),
            Focus::Place(home, span) if *home.file.path == *path => vec![span],
            Focus::Place(..) | Focus::Nothing => Vec::new(),
        };
        let is_wanted = |body: Span| {
            let next = in_focus.get(in_focus.partition_point(|span| span.end() <= body.start()));
            next.is_some_and(|span| span.overlaps(body)) || wanted(body)
        };
        let facts = self.backends.ledger.or_skipped(path, facts_of(self.backends, &document, is_wanted))?;
        let Document { file, text, .. } = document;
        Some(Source {
            path: file.path.clone(),
            language: file.language.clone(),
            key_scope: file.scope.clone(),
            text,
            facts,
        })
    }

    fn declaring(&self, name: &str) -> Vec<Declared> {
        self.named_exactly(name, None)
    }

    fn extending(&self, name: &str) -> Vec<Declared> {
        self.named_exactly(name, Some(Kind::Impl))
    }

    fn modules_spelling(&self, word: &str) -> Vec<Declared> {
        self.index_holders(word);
        let all = || self.hits(&NameQuery::new("", MatchMode::Prefix, Some(Kind::Module)));
        let of_word = |modules: &[Hit]| {
            modules
                .iter()
                .filter(|hit| words_of(hit.declaration().name()).any(|own| own == word))
                .map(declared)
                .collect()
        };
        if self.is_indexed { of_word(self.modules.get_or_init(all)) } else { of_word(&all()) }
    }

    fn has_package(&self, package: &str, or_within: bool) -> bool {
        self.index_holders(package.rsplit('.').next().unwrap_or_default());
        let all = || {
            let (Scope { repo, filter }, overlay) = (&self.scope, self.overlay());
            let (laid, table) = (overlay.outlines(repo, filter, None, |_| true), repo.index.table());
            let own = table.current_files().filter(|file| self.resolves(&file.language) && !overlay.covers(&file.path));
            let packages = own.map(|file| file.package()).chain(laid.iter().map(|file| &*file.outline.package));
            packages.filter(|package| !package.is_empty()).map(|package| format!("{package}.")).collect()
        };
        let start = format!("{package}.");
        let is_among = |all: &BTreeSet<String>| {
            all.range(start.clone()..)
                .next()
                .is_some_and(|next| *next == start || (or_within && next.starts_with(&start)))
        };
        if self.is_indexed { is_among(self.packages.get_or_init(all)) } else { is_among(&all()) }
    }

    fn spelling(&self, word: &str) -> Vec<RelativePath> {
        self.holders_where(word, |_, _| true)
    }

    fn renaming(&self, word: &str) -> Vec<RelativePath> {
        let may_rename = |(file, text): &&(Arc<ListedFile>, Arc<Text>)| {
            let (text, rules) = (text.as_str(), file.language.as_ref().map(|language| &language.definition.resolution));
            let renames = |found: Span| {
                rules.is_some_and(|rules| (rules.may_rename)(&text[..found.start()], &text[found.end()..]))
            };
            occurrences(text, word).any(renames)
        };
        self.holders(word).iter().filter(may_rename).map(|(file, _)| file.path.clone()).collect()
    }

    fn calling(&self, word: &str) -> Vec<RelativePath> {
        self.holders_where(word, |_, after| after.trim_start().starts_with('('))
    }

    fn inheriting(&self, word: &str) -> Vec<RelativePath> {
        let names_it = |path: &RelativePath| {
            let Some(document) = self.document(path) else { return false };
            let is_heir = |one: Declaration<'_>| {
                let names_bases = one.kind.has_methods() || one.kind == Kind::Module;
                let is_embedded = document.file.language.definition.members.subtyping == Subtyping::ByMethods
                    && one.kind == Kind::Field
                    && one.name() == word;
                is_embedded
                    || one.bases().any(|base| base_name(base) == word)
                    || (names_bases && occurrences(document.text.slice(one.header), word).next().is_some())
            };
            document.outline().iter().any(is_heir)
        };
        in_parallel(self.spelling(word), |path| names_it(&path).then_some(path)).into_iter().flatten().collect()
    }

    fn below(&self, folder: &str) -> Vec<RelativePath> {
        let is_below = |path: &str| is_under(path, folder);
        self.overlay().amend(self.scope.repo.index.paths(is_below), is_below)
    }
}
