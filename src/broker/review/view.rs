//! One side of a change, with all its files. Nothing is listed or read until a question needs it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use serde_json::Value;

use crate::broker::changes::{Input, earlier_side, later_side};
use crate::broker::world::{Focus, RootWorld};
use crate::broker::{Backends, ChangeSet, Document, Part, Repo, Snapshot};
use crate::lang::review::{Openness, TestFile, TestPart};
use crate::lang::{Files, Language};
use crate::model::Declaration;
use crate::resolve::{Destination, Resolver, Sources};
use crate::workspace::RelativePath;

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Itself(&'a Snapshot<'a>),
    After(&'a Snapshot<'a>, &'a Input<'a>),
    Before(&'a View<'a>, &'a ChangeSet),
    /// The same files as the other has.
    Beside(&'a View<'a>),
}

/// A file, and where a name stands in it.
pub type Place = (String, usize);

/// All that some modules export, at any remove.
#[derive(Default)]
pub struct Surface {
    /// By the path of its module and its name, with that module's file.
    pub names: BTreeMap<(String, String), (String, Vec<Place>)>,
    pub declarations: BTreeSet<Place>,
}

pub struct View<'a> {
    pub backends: &'a Backends<'a>,
    pub repo: &'a Arc<Repo>,
    origin: Origin<'a>,
    overlaid: OnceLock<Option<Snapshot<'a>>>,
    languages: BTreeMap<String, (OnceLock<RootWorld<'a>>, OnceLock<Sources<'a>>)>,
    surfaces: DashMap<Vec<String>, Arc<Surface>>,
    test_parts: DashMap<RelativePath, Arc<[TestPart]>>,
    /// By the key of a class.
    pub(super) with_public_heirs: DashMap<String, bool>,
}

impl<'a> View<'a> {
    pub fn new(backends: &'a Backends<'a>, repo: &'a Arc<Repo>, origin: Origin<'a>) -> Self {
        let languages = repo.catalog.languages.keys().map(|name| (name.clone(), Default::default())).collect();
        let (overlaid, surfaces, test_parts, with_public_heirs) = Default::default();
        Self { backends, repo, origin, overlaid, languages, surfaces, test_parts, with_public_heirs }
    }

    pub fn snapshot(&'a self) -> &'a Snapshot<'a> {
        let base = match self.origin {
            Origin::Itself(snapshot) => return snapshot,
            Origin::Beside(other) => return other.snapshot(),
            Origin::After(snapshot, _) => snapshot,
            Origin::Before(later, _) => later.snapshot(),
        };
        let lay = || {
            let laid = match self.origin {
                Origin::After(_, input) => later_side(base, self.repo, input),
                Origin::Before(_, set) => earlier_side(base, self.repo, set),
                Origin::Itself(_) | Origin::Beside(_) => return None,
            };
            let effect = "The files that did not change are taken from the workspace";
            laid.map_err(|error| self.backends.ledger.gap_because(effect, &error.message)).ok()
        };
        self.overlaid.get_or_init(lay).as_ref().unwrap_or(base)
    }

    pub fn world(&'a self, language: &Language) -> &'a RootWorld<'a> {
        let new = || RootWorld::new(self.snapshot(), self.backends, self.repo, language, Focus::Nothing);
        self.languages[&language.name].0.get_or_init(new)
    }

    pub fn sources(&'a self, language: &Arc<Language>) -> &'a Sources<'a> {
        self.languages[&language.name].1.get_or_init(|| Sources::new(self.world(language), language))
    }

    pub fn resolver(&'a self, language: &Arc<Language>) -> Resolver<'a> {
        Resolver::new(self.sources(language))
    }

    /// The declaration that the resolver means.
    pub fn part_at(&'a self, language: &Language, destination: Destination<'_>) -> Option<Part> {
        let document = self.world(language).document(destination.path)?;
        Some(document.part(document.outline().named_at(destination.name?.start())?))
    }

    pub fn openness(&'a self, Document { file, .. }: &Document) -> Openness {
        (file.language.definition.review.exports.openness)(&LazyFiles(self, &file.language), &file.path, &file.outline)
    }

    pub fn surface(&'a self, language: &Arc<Language>, entries: &[String]) -> Arc<Surface> {
        let walk = || {
            let (resolver, mut surface) = (self.resolver(language), Surface::default());
            let modules = entries.iter().filter_map(|entry| self.sources(language).get(entry));
            for export in modules.flat_map(|module| resolver.exports(module, true)) {
                let declared: Vec<Place> =
                    export.targets.iter().filter_map(|one| Some((one.path.to_owned(), one.name?.start()))).collect();
                surface.declarations.extend(declared.iter().cloned());
                let name = (language.definition.files.module_path(export.module).to_owned(), export.name.to_owned());
                surface.names.entry(name).or_insert_with(|| (export.module.to_owned(), Vec::new())).1.extend(declared);
            }
            Arc::new(surface)
        };
        self.surfaces.entry(entries.to_vec()).or_insert_with(walk).clone()
    }

    fn with_test_file<T>(&'a self, document: &Document, ask: impl FnOnce(&TestFile<'_>) -> T) -> T {
        let Document { file, text, .. } = document;
        let known = RefCell::new(BTreeMap::new());
        let foreign_bases = &|class: Declaration<'_>| {
            known.borrow_mut().entry(class.index).or_insert_with(|| self.foreign_bases(document.part(class))).clone()
        };
        let (definition, files) = (&file.language.definition, &LazyFiles(self, &file.language));
        let (spelling, headers) = (&definition.spelling, &definition.review.headers);
        ask(&TestFile { files, path: &file.path, text, outline: &file.outline, spelling, headers, foreign_bases })
    }

    pub fn test_parts(&'a self, document: &Document) -> Arc<[TestPart]> {
        let find = || self.with_test_file(document, document.file.language.definition.review.tests.parts).into();
        self.test_parts.entry(document.file.path.clone()).or_insert_with(find).clone()
    }

    /// For a test that the class inherits.
    pub fn test_id(&'a self, Part { document, index }: &Part, test: &str) -> Option<String> {
        let id_in = document.file.language.definition.review.tests.id_in;
        self.with_test_file(document, |file| id_in(file, file.outline.get(*index), test))
    }
}

/// Most of a language's rules go by a file's path and text alone.
struct LazyFiles<'l, 'a>(&'a View<'a>, &'l Language);

impl Files for LazyFiles<'_, '_> {
    fn has(&self, path: &str) -> bool {
        self.0.world(self.1).has(path)
    }

    fn has_folder(&self, folder: &str) -> bool {
        self.0.world(self.1).has_folder(folder)
    }

    fn named(&self, name: &str) -> Arc<[RelativePath]> {
        self.0.world(self.1).named(name)
    }

    fn manifest(&self, path: &str, parse: fn(&str) -> Option<Value>) -> Option<Arc<Value>> {
        self.0.world(self.1).manifest(path, parse)
    }
}
