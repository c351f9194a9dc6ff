//! Where a file's imports lead, if anywhere.

use rustc_hash::FxHashSet;

use super::meaning::{Found, Meaning};
use super::members::Asked;
use super::sources::At;
use super::types::Module;
use super::{Destination, Resolver, Source};
use crate::model::{BindingId, Role, Space, Span, Term, TermId, UseForm, occurrences, word_at};

pub struct Import<'w> {
    /// The name or the path that it brings in.
    pub place: Span,
    pub is_resolved: bool,
    /// The declarations that it names.
    pub targets: Vec<Destination<'w>>,
    /// The first step of it that is known to lead nowhere in the project.
    pub dead_end: Option<Span>,
}

impl<'w> Resolver<'w> {
    /// The facts of `source` must cover those that matter.
    pub fn imports(&self, source: &'w Source) -> Vec<Import<'w>> {
        let facts = &source.facts;
        let is_module = |&term: &TermId| matches!(facts[term], Term::Module(_));
        let bound = facts.bindings.iter().filter(|one| one.role == Role::Import);
        let globs = facts.scopes.iter().flat_map(|scope| &scope.globs).map(|glob| glob.of);
        let unbound = (0..facts.terms.len()).map(TermId::from).filter(is_module).chain(globs);
        let all = bound.map(|one| (one.value, Some(one.name).filter(|name| !name.is_empty())));
        let import = |(term, name): (TermId, Option<Span>)| {
            let term = source.at(term);
            let (place, meaning) =
                (name.or_else(|| self.place_of(term))?, self.bounded(|| self.meaning_of_step(term))?);
            let (is_resolved, targets) = (
                meaning.targets().next().is_some(),
                meaning.targets().filter_map(Found::binding).map(At::destination).collect(),
            );
            // The import that it passes on answers for itself.
            let is_relayed =
                meaning.via.is_some() && matches!(*term.get(), Term::Use(id) if term.to(id).form == UseForm::Bare);
            let dead_end =
                (!is_resolved && !is_relayed).then(|| self.bounded(|| self.dead_end(term))).flatten().flatten();
            Some(Import {
                place,
                is_resolved,
                targets,
                dead_end: dead_end.map(|step| self.place_of(step).unwrap_or(place)),
            })
        };
        all.chain(unbound.map(|term| (term, None))).filter_map(import).collect()
    }

    /// The declarations that it imports, and those that its text reaches through a module that it imports.
    pub fn imported_declarations(&self, source: &'w Source) -> Vec<Destination<'w>> {
        let (text, mut all) = (source.text.as_str(), Vec::new());
        let is_module = |meaning: &Meaning<'w>| meaning.targets().any(|found| found.binding().is_none());
        let next_step = |end: usize| {
            let rest = text[end..].strip_prefix("::").or(text[end..].strip_prefix('.'))?;
            word_at(text, text.len() - rest.len()).filter(|word| word.start() > end)
        };
        let bindings = (0..source.facts.bindings.len()).map(|index| source.at(BindingId::from(index)));
        for import in bindings.filter(|one| one.role == Role::Import) {
            let imported = self.bounded(|| self.follow(import, Space::all())).unwrap_or_default();
            let (mut meanings, mut seen) = (Vec::new(), FxHashSet::default());
            for start in is_module(&imported).then(|| occurrences(text, import.spelling())).into_iter().flatten() {
                let steps: Vec<Span> =
                    std::iter::successors(next_step(start.end()), |step| next_step(step.end())).collect();
                let member = |outer: Meaning<'w>, step: &Span| match is_module(&outer) {
                    true => self.member(&self.type_of_meaning(&outer), Asked::named(step.of(text))),
                    false => outer,
                };
                if steps.last().is_some_and(|last| seen.insert(start.cover(*last).of(text))) {
                    meanings.extend(self.bounded(|| steps.iter().fold(imported.clone(), member)));
                }
            }
            let found = meanings.iter().chain([&imported]).flat_map(Meaning::targets);
            all.extend(found.filter_map(Found::binding).map(At::destination));
        }
        all
    }

    /// The files that its own text includes.
    pub fn included_files(&self, source: &'w Source) -> &'w [String] {
        self.sources.included_by(&source.path)
    }

    /// For an import that does not lead to the project, the step at which it leaves.
    pub(super) fn dead_end_of(&self, import: At<'w, BindingId>) -> Option<Span> {
        Some(self.place_of(self.dead_end(import.to(import.value))?).unwrap_or(import.name))
    }

    fn meaning_of_step(&self, term: At<'w, TermId>) -> Meaning<'w> {
        match term.get() {
            Term::Module(path) => self.locate(term.source, path),
            // A module without a default stands in for it, which few loaders allow.
            &Term::Default(module) => {
                let mut meaning = self.default_export(term.to(module), Space::all());
                let lacks_it =
                    |found: &Found<'w>| matches!(found, Found::Module(Module::Scope(scope)) if scope.is_file());
                meaning.found.retain(|found| !lacks_it(found));
                meaning
            }
            _ => self.meaning_of_term(term, Space::all()),
        }
    }

    /// For a term that does not lead to the project. `None` where a module has it from elsewhere, or may have.
    fn dead_end(&self, term: At<'w, TermId>) -> Option<At<'w, TermId>> {
        let outer = match *term.get() {
            Term::Use(id) => match term.to(id).form {
                UseForm::Member(outer) | UseForm::Means(outer) => Some(outer),
                _ => None,
            },
            Term::Member(outer, _) | Term::Default(outer) | Term::Awaited(outer) => Some(outer),
            _ => None,
        };
        let Some(outer) = outer.map(|outer| term.to(outer)) else { return Some(term) };
        let (holder, own) = (self.meaning_of_step(outer), self.meaning_of_step(term));
        if holder.targets().next().is_none() {
            return self.step(|| self.dead_end(outer))?;
        }
        let is_shared = |found: &Found<'w>| matches!(found, Found::Module(Module::Namespace(_)));
        (own.is_absent() || self.seems_to_lack(&self.type_of(outer), &own) || holder.targets().any(is_shared))
            .then_some(term)
    }

    /// Where a name or a module's path stands.
    pub(super) fn place_of(&self, term: At<'w, TermId>) -> Option<Span> {
        let Source { facts, text, .. } = term.source;
        match term.get() {
            &Term::Use(id) => Some(facts[id].name),
            Term::Module(path) => {
                let named = facts.uses.iter().find(|used| used.form == UseForm::Means(term.id)).map(|used| used.name);
                let is_same = |&id: &TermId| matches!(&facts[id], Term::Module(other) if other == path);
                let quoted = || {
                    let is_quoted = |at: &usize| {
                        let quotes = ['"', '\'', '`'];
                        text.as_str()[..*at].ends_with(quotes) && text.as_str()[at + path.len()..].starts_with(quotes)
                    };
                    let all: Vec<usize> =
                        text.as_str().match_indices(&**path).map(|(at, _)| at).filter(is_quoted).collect();
                    let earlier = (0..).map(TermId::from).take_while(|id| *id != term.id).filter(is_same).count();
                    all.get(earlier).or(all.first()).map(|&at| Span::new(at, at + path.len()))
                };
                // As `mod a;` does.
                let declared = || facts.bindings.iter().find(|one| one.role == Role::Module && one.value == term.id);
                named.or_else(quoted).or_else(|| Some(declared()?.name))
            }
            _ => None,
        }
    }
}
