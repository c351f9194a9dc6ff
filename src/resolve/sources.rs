//! The files that one call has read, shared by its threads.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, Index};
use std::sync::{Arc, LazyLock, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use crate::lang::{Files, Language, LanguageDef, ResolutionRules};
use crate::model::{
    BindingId, Declaration, FileFacts, FunctionId, LexicalScope, Outline, ScopeId, ShapeId, Span, TermId, Text, UseId,
    Word,
};
use crate::syntax;
use crate::workspace::RelativePath;

/// One root's files in the languages that can use each other's declarations.
pub trait World: Files + Sync {
    /// Its facts may omit what is not `wanted`. `None` for a file that cannot be read, or is not in these languages.
    fn read(&self, path: &str, wanted: &dyn Fn(Span) -> bool) -> Option<Source>;

    /// The declarations with this name, blocks apart.
    fn declaring(&self, name: &str) -> Vec<Declared>;

    /// The blocks that add members to a type with this name.
    fn extending(&self, name: &str) -> Vec<Declared>;

    /// The modules whose name has this word in it.
    fn modules_spelling(&self, word: &str) -> Vec<Declared>;

    /// Whether a file says that it is in this package, or with `or_within` in one inside it.
    fn has_package(&self, package: &str, or_within: bool) -> bool;

    /// The files in which this word stands.
    fn spelling(&self, word: &str) -> Vec<RelativePath>;

    /// Of those, the ones that may import it under another name.
    fn renaming(&self, word: &str) -> Vec<RelativePath>;

    /// Of those, the ones in which a bracket follows it.
    fn calling(&self, word: &str) -> Vec<RelativePath>;

    /// Of those, the ones that may have it among a type's bases.
    fn inheriting(&self, word: &str) -> Vec<RelativePath>;

    /// The files in a folder, at any depth.
    fn below(&self, folder: &str) -> Vec<RelativePath>;
}

/// A declaration in the index.
#[derive(Clone)]
pub struct Declared {
    pub path: RelativePath,
    pub outline: Arc<Outline>,
    pub index: usize,
}

impl Declared {
    pub fn declaration(&self) -> Declaration<'_> {
        self.outline.get(self.index)
    }
}

pub struct Source {
    /// Empty for the table of a standard library.
    pub path: RelativePath,
    pub language: Arc<Language>,
    /// What the keys of its declarations start with.
    pub key_scope: String,
    pub text: Arc<Text>,
    pub facts: Arc<FileFacts>,
}

impl Source {
    pub(super) fn is_standard(&self) -> bool {
        self.path.is_empty()
    }

    pub(super) fn definition(&self) -> &LanguageDef {
        &self.language.definition
    }

    pub(super) fn at<Id>(&self, id: Id) -> At<'_, Id> {
        At { source: self, id }
    }

    /// What is left out of an indented block starts after the first character, which is not read either.
    pub(super) fn omits(&self, span: Span) -> bool {
        let omitted = &self.facts.omitted;
        omitted
            .get(omitted.partition_point(|body| body.end() <= span.start()))
            .is_some_and(|body| body.start() <= span.end())
    }
}

/// One of a file's facts.
#[derive(Clone, Copy)]
pub(super) struct At<'w, Id> {
    pub source: &'w Source,
    pub id: Id,
}

impl<'w, Id: Copy> At<'w, Id>
where
    FileFacts: Index<Id>,
{
    pub fn get(self) -> &'w <FileFacts as Index<Id>>::Output {
        &self.source.facts[self.id]
    }

    /// Another fact of the same file.
    pub fn to<Other>(self, id: Other) -> At<'w, Other> {
        self.source.at(id)
    }
}

impl<Id: Copy> Deref for At<'_, Id>
where
    FileFacts: Index<Id>,
{
    type Target = <FileFacts as Index<Id>>::Output;

    fn deref(&self) -> &Self::Target {
        self.get()
    }
}

impl<'w> At<'w, BindingId> {
    pub fn spelling(self) -> &'w str {
        self.source.text.slice(self.name)
    }

    /// The type that it is a member of.
    pub fn owner(self) -> Option<At<'w, ShapeId>> {
        self.to(self.scope).shape.map(|shape| self.to(shape))
    }

    pub fn declaration(self) -> Option<Declaration<'w>> {
        self.source.facts.outline.named_at(self.name.start()).filter(|_| !self.name.is_empty())
    }
}

impl<'w> At<'w, ScopeId> {
    pub fn bindings(self) -> impl Iterator<Item = At<'w, BindingId>> {
        self.source.facts.bindings_in(self.id).iter().map(move |&id| self.to(id))
    }

    pub fn bindings_named(self, word: Word) -> impl Iterator<Item = At<'w, BindingId>> + Clone {
        self.source.facts.bindings_named(self.id, word).iter().map(move |&id| self.to(id))
    }
}

impl<'w> At<'w, UseId> {
    pub fn spelling(self) -> &'w str {
        self.source.text.slice(self.name)
    }
}

/// A file can be read with and without its bodies. What other files refer to starts at one place in both,
/// but an indented block ends sooner without its last body.
macro_rules! equal_by {
    ($($id:ty: |$at:ident| $key:expr,)*) => {$(
        impl PartialEq for At<'_, $id> {
            fn eq(&self, other: &Self) -> bool {
                let key = |$at: &Self| $key;
                key(self) == key(other) && self.source.path == other.source.path
            }
        }

        impl Eq for At<'_, $id> {}

        impl Hash for At<'_, $id> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                let $at = self;
                ($key, self.source.text.len()).hash(state);
            }
        }
    )*};
}

equal_by! {
    BindingId: |at| (at.name, at.word, at.role as u8, at.to(at.scope).span.start()),
    ShapeId: |at| (at.span.start(), at.header),
    FunctionId: |at| at.span.start(),
    ScopeId: |at| at.span.start(),
    TermId: |at| (std::ptr::from_ref(at.source).addr(), at.id),
    UseId: |at| (std::ptr::from_ref(at.source).addr(), at.id),
}

/// Each answer is worked out by one thread, which the others wait for.
struct Shared<Key, T> {
    slots: DashMap<Key, usize, FxBuildHasher>,
    answers: boxcar::Vec<OnceLock<T>>,
}

impl<Key: Hash + Eq, T> Default for Shared<Key, T> {
    fn default() -> Self {
        Self { slots: DashMap::with_hasher_and_shard_amount(FxBuildHasher, 4), answers: boxcar::Vec::new() }
    }
}

impl<Key: Hash + Eq, T> Shared<Key, T> {
    fn get(&self, key: Key, find: impl FnOnce() -> T) -> &T {
        let slot = *self.slots.entry(key).or_insert_with(|| self.answers.push(OnceLock::new()));
        self.answers[slot].get_or_init(find)
    }
}

pub struct Sources<'w> {
    pub(super) world: &'w dyn World,
    language: Arc<Language>,
    standard: OnceLock<Option<Source>>,
    files: Shared<(String, Reading), Option<Source>>,
    declarations: Shared<(String, Search), Vec<Declared>>,
    includes: Shared<String, Vec<String>>,
}

/// A file is read three times at most.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reading {
    First,
    /// With the bodies that the first question needs and the first reading lacks.
    Wider,
    Whole,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Search {
    Declarations,
    Blocks,
    Modules,
}

impl<'w> Sources<'w> {
    pub fn new(world: &'w dyn World, language: &Arc<Language>) -> Self {
        let (files, declarations, includes) = Default::default();
        Self { world, language: language.clone(), standard: OnceLock::new(), files, declarations, includes }
    }

    pub(super) fn definition(&self) -> &LanguageDef {
        &self.language.definition
    }

    pub(super) fn rules(&self) -> &ResolutionRules {
        &self.language.definition.resolution
    }

    /// With its facts about `spans`, and all that other files can see of it.
    pub fn at(&self, path: &str, spans: &[Span]) -> Option<&Source> {
        self.covering(self.get(path)?, spans)
    }

    /// With all that other files can see of it.
    pub fn get(&self, path: &str) -> Option<&Source> {
        self.read(path, Reading::First, &|_| false)
    }

    /// With its facts about `spans` too.
    pub fn covering<'s>(&'s self, source: &'s Source, spans: &[Span]) -> Option<&'s Source> {
        let covers = |source: &&Source| !spans.iter().any(|&span| source.omits(span));
        let is_wanted = |body: Span| spans.iter().any(|span| span.touches(body));
        (Some(source).filter(covers))
            .or_else(|| self.read(&source.path, Reading::Wider, &is_wanted).filter(covers))
            .or_else(|| self.read(&source.path, Reading::Whole, &|_| true))
    }

    /// The same scope, in a reading that has all that it binds under this name.
    pub(super) fn binding_all<'s>(&'s self, scope: At<'s, ScopeId>, word: Word) -> At<'s, ScopeId> {
        let omitted = &scope.source.facts.omitted_members;
        let from_word = &omitted[omitted.partition_point(|(other, _)| *other < word)..];
        let names: Vec<Span> = from_word.iter().map_while(|&(other, name)| (other == word).then_some(name)).collect();
        let wider = (!names.is_empty()).then(|| self.covering(scope.source, &names)).flatten();
        let is_same = |other: &LexicalScope| other.span.start() == scope.span.start() && other.kind == scope.kind;
        let found = wider.and_then(|wider| Some(wider.at(wider.facts.scopes.iter().position(is_same)?.into())));
        found.unwrap_or(scope)
    }

    fn read(&self, path: &str, reading: Reading, wanted: &dyn Fn(Span) -> bool) -> Option<&Source> {
        self.files.get((path.to_owned(), reading), || self.world.read(path, wanted)).as_ref()
    }

    pub(super) fn search(&self, search: Search, name: &str) -> &[Declared] {
        self.declarations.get((name.to_owned(), search), || match search {
            Search::Declarations => self.world.declaring(name),
            Search::Blocks => self.world.extending(name),
            Search::Modules => self.world.modules_spelling(name),
        })
    }

    /// The files that the text of this one includes.
    pub(super) fn included_by(&self, path: &str) -> &[String] {
        self.includes
            .get(path.to_owned(), || self.rules().includes.map_or_else(Vec::new, |find| find(self.world, path)))
    }

    /// The files that have a declaration which the search finds and which is `wanted`, each once.
    pub(super) fn with(&self, search: Search, name: &str, wanted: impl Fn(&Declared) -> bool) -> Vec<&Source> {
        let mut paths: Vec<&str> =
            self.search(search, name).iter().filter(|one| wanted(one)).map(|one| &*one.path).collect();
        paths.sort_unstable();
        paths.dedup();
        paths.into_iter().filter_map(|path| self.get(path)).collect()
    }

    pub(super) fn standard(&self) -> Option<&Source> {
        type Table = Option<(Arc<Text>, Arc<FileFacts>)>;
        static TABLES: LazyLock<Shared<String, Table>> = LazyLock::new(Shared::default);
        let read = || {
            let (table, grammar) = self.rules().standard?;
            let text = Text::new(table);
            let facts = syntax::facts(&text, grammar, None)?;
            Some((Arc::new(text), Arc::new(facts)))
        };
        let source = || {
            let (text, facts) = TABLES.get(self.language.name.clone(), read).clone()?;
            Some(Source { path: "".into(), language: self.language.clone(), key_scope: String::new(), text, facts })
        };
        self.standard.get_or_init(source).as_ref()
    }
}
