//! From changed declarations to what uses them, and so on to tests, by the cheapest way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::super::view::View;
use crate::broker::doubts::has_time_to_search;
use crate::broker::navigation::{Reference, ReferenceQuery, uses_within};
use crate::broker::word_search::Neighbourhood;
use crate::broker::{Document, Part, TextPlace};
use crate::edits::indentation_of;
use crate::index::WordHash;
use crate::lang::Language;
use crate::lang::review::{TestPart, TestRole};
use crate::model::{Declaration, Kind, Span, occurrences};
use crate::resolve::{Basis, World};
use crate::workspace::{RelativePath, is_under};

pub fn knob(name: &str, default: usize) -> usize {
    std::env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(default)
}

/// A declaration, or a part of a test file, that leads to a change.
#[derive(Clone)]
struct Step {
    document: Document,
    subject: Subject,
    cost: usize,
    /// Whether each use on the way is resolved.
    is_sure: bool,
    /// The step that it uses.
    next: Option<usize>,
    is_present: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Declaration(usize),
    TestPart(usize),
}

pub struct Reached {
    pub id: String,
    pub place: TextPlace,
    /// All of the test.
    pub span: Span,
    pub cost: usize,
    pub is_sure: bool,
    /// From the test to the change.
    pub way: Vec<Part>,
}

pub struct Search<'a> {
    view: &'a View<'a>,
    language: Arc<Language>,
    steps: Vec<Step>,
    cheapest: FxHashMap<(RelativePath, Subject, bool), usize>,
    open: BinaryHeap<Reverse<(usize, usize)>>,
    has_left_out: bool,
}

impl<'a> Search<'a> {
    pub fn new(view: &'a View<'a>, language: Arc<Language>) -> Self {
        let (steps, cheapest, open) = Default::default();
        Self { view, language, steps, cheapest, open, has_left_out: false }
    }

    pub fn start_from(&mut self, Part { document, index }: &Part, is_present: bool) {
        let own = document.outline().get(*index);
        let subject = match is_present {
            true => self.subject_at(document, own.name_span.start().max(own.span.start())),
            false => (!own.is_local()).then_some(Subject::Declaration(*index)),
        };
        if let Some(subject) = subject.filter(|_| own.kind != Kind::Module) {
            self.add(Step { document: document.clone(), subject, cost: 0, is_sure: true, next: None, is_present });
        }
    }

    fn add(&mut self, step: Step) {
        let known =
            self.cheapest.entry((step.document.file.path.clone(), step.subject, step.is_present)).or_insert(usize::MAX);
        if step.cost < *known {
            *known = step.cost;
            self.open.push(Reverse((step.cost, self.steps.len())));
            self.steps.push(step);
        }
    }

    fn follow(&mut self, next: usize, document: &Document, subject: Subject, (cost, is_sure): (usize, bool)) {
        let (cost, is_sure) = (self.steps[next].cost + cost, self.steps[next].is_sure && is_sure);
        self.add(Step { document: document.clone(), subject, cost, is_sure, next: Some(next), is_present: true });
    }

    /// What runs the code at `offset`. A local function is taken to run with its owner.
    fn subject_at(&self, document: &Document, offset: usize) -> Option<Subject> {
        let part = self.view.test_parts(document).iter().position(|part| part.span.holds(offset));
        let is_named = |one: &Declaration<'_>| !one.is_local() && !one.is_anonymous();
        let declared = || document.outline().around(offset).find(is_named).filter(|one| one.kind != Kind::Module);
        part.map(Subject::TestPart).or_else(|| Some(Subject::Declaration(declared()?.index)))
    }

    pub fn run(mut self) -> Vec<Reached> {
        let (world, backends) = (self.view.world(&self.language), self.view.backends);
        let (mut found, mut expanded, bytes_at_start) = (Vec::<Reached>::new(), 0, world.bytes_read());
        let starts = self.steps.len();
        while let Some(Reverse((cost, at))) = self.open.pop() {
            let Step { document, subject, is_present, .. } = self.steps[at].clone();
            if self.cheapest[&(document.file.path.clone(), subject, is_present)] < cost {
                continue;
            }
            // Changed tests say nothing of how near the others are.
            let enough = found.iter().filter(|test| test.way.len() > 1).nth(knob("K_ENOUGH", 20) * starts.min(10));
            if enough.is_some_and(|test| cost > test.cost + knob("K_MARGIN", 10)) {
                break;
            }
            match subject {
                Subject::TestPart(part) => {
                    found.extend(self.through_test_part(at, &self.view.test_parts(&document)[part]))
                }
                Subject::Declaration(index) => {
                    let is_spent = expanded > knob("K_STEPS", 400)
                        || world.bytes_read() - bytes_at_start > knob("K_BYTES", 3 << 20);
                    if (is_spent && cost > 0) || backends.caller.is_cancelled() || !has_time_to_search(backends) {
                        self.has_left_out = true;
                        continue;
                    }
                    expanded += 1;
                    self.through_uses(at, &Part { document, index });
                }
            }
        }
        if self.has_left_out {
            let note = "The search for tests kept to the files nearest to the change; others may reach it too.";
            backends.ledger.note(note.to_owned());
        }
        found
    }

    fn way_from(&self, at: usize) -> Vec<Part> {
        let steps = std::iter::successors(Some(at), |&at| self.steps[at].next).map(|at| &self.steps[at]);
        let part = |Step { document, subject, .. }: &Step| {
            let index = match *subject {
                Subject::Declaration(index) => index,
                Subject::TestPart(part) => {
                    let span = self.view.test_parts(document)[part].span;
                    document.outline().iter().find(|one| span.contains(one.span) && one.span.end() == span.end())?.index
                }
            };
            Some(Part { document: document.clone(), index })
        };
        steps.filter_map(part).collect()
    }

    fn through_test_part(&mut self, at: usize, part: &TestPart) -> Option<Reached> {
        let Step { document, cost, is_sure, .. } = self.steps[at].clone();
        match &part.role {
            TestRole::Test(id) => {
                let (place, way) = (TextPlace::in_document(&document, part.name), self.way_from(at));
                return Some(Reached { id: id.clone(), place, span: part.span, cost, is_sure, way });
            }
            TestRole::Setup(within) => self.to_tests_within(at, &document, *within, knob("K_SETUP", 8)),
            TestRole::Fixture { name, below } => {
                let world = self.view.world(&self.language);
                let paths = below.as_ref().map_or_else(|| vec![document.file.path.clone()], |_| world.spelling(name));
                let in_reach = paths.iter().filter(|path| below.as_ref().is_none_or(|folder| is_under(path, folder)));
                for user in in_reach.filter_map(|path| world.document(path)) {
                    for (index, other) in self.view.test_parts(&user).iter().enumerate() {
                        let header = user
                            .outline()
                            .named_at(other.name.start())
                            .map_or(other.span, |own| other.span.within(Span::new(0, own.header.end())));
                        if occurrences(user.text.slice(header), name).next().is_some() {
                            self.follow(at, &user, Subject::TestPart(index), (knob("K_FIXTURE", 8), true));
                        }
                    }
                }
            }
        }
        None
    }

    fn to_tests_within(&mut self, at: usize, document: &Document, within: Span, cost: usize) {
        for (index, part) in self.view.test_parts(document).iter().enumerate() {
            if matches!(part.role, TestRole::Test(_)) && within.contains(part.span) {
                self.follow(at, document, Subject::TestPart(index), (cost, true));
            }
        }
    }

    fn through_uses(&mut self, at: usize, part: &Part) {
        let (own, document) = (part.declaration(), &part.document);
        let (world, sources) = (self.view.world(&self.language), self.view.sources(&self.language));
        let definition = &document.file.language.definition;
        let owner = own.parent().filter(|owner| owner.kind.has_methods());
        let names = own.name_path();
        let clues =
            [names.iter().nth_back(1).map(String::as_str), Some(definition.files.module_name(&document.file.path))];
        let clues = clues.into_iter().flatten().filter_map(WordHash::of).collect();
        let (home, most_files) = (document.file.path.clone(), knob("K_FILES", 24));
        world.keep_to(Some(Neighbourhood { home, clues, most_files, has_left_out: false }));
        let parts = document.parts_of(&part.key(), own.name());
        let mut query = ReferenceQuery::of(if parts.is_empty() { std::slice::from_ref(part) } else { &parts }, false);
        query.is_present = self.steps[at].is_present;
        let uses =
            if own.kind == Kind::Impl { Vec::new() } else { uses_within(self.view.backends, (world, sources), query) };
        self.has_left_out |= world.keep_to(None).is_some_and(|near| near.has_left_out);

        let namesakes = world.declaring(own.short_name()).len();
        let mut is_used = false;
        for reference in &uses {
            let Some(user) = &reference.place.document else { continue };
            let (offset, cost) = (reference.place.span.start(), self.cost_of(reference, own, namesakes));
            match (self.subject_at(user, offset), user.outline().around(offset).next()) {
                (Some(subject), _) => self.follow(at, user, subject, (cost, reference.basis == Basis::Resolved)),
                // As in a group of tests that is a function.
                (None, Some(group)) if group.is_local() => {
                    let group = user.outline().around(offset).find(|one| one.is_anonymous()).unwrap_or(group);
                    self.to_tests_within(at, user, group.span, cost + 10);
                }
                (None, _) => continue,
            }
            is_used |= reference.basis != Basis::Name;
        }
        // The language or a library calls what no code is seen to: an operator, a hook, a trait's method.
        let subject = match owner.or(Some(own).filter(|own| own.kind == Kind::Impl)) {
            Some(owner) if owner.kind != Kind::Impl && self.steps[at].is_present => Some(document.part(owner)),
            _ if self.steps[at].is_present => self.view.owner_apart(document, owner.unwrap_or(own)),
            _ => None,
        };
        if let Some(Part { document, index }) = subject {
            let cost = if is_used { knob("K_OWNER_USED", 25) } else { knob("K_OWNER", 10) };
            self.follow(at, &document, Subject::Declaration(index), (cost, false));
        }
    }

    /// The less sure it is that a run of its user runs the declaration, the more.
    fn cost_of(&self, Reference { place, basis, .. }: &Reference, used: Declaration<'_>, namesakes: usize) -> usize {
        let rivals = namesakes.max(1).ilog2() as usize;
        let by_basis = match basis {
            Basis::Server | Basis::Resolved => 0,
            Basis::Dispatch => knob("K_DISPATCH", 3) + knob("K_DR", 2) * rivals,
            Basis::Name => knob("K_NAME", 3) + knob("K_NR", 4) * rivals,
        };
        let source = self.view.sources(&self.language).at(&place.path, &[place.span]);
        let is_called = source.is_some_and(|source| source.facts.call_at(place.span).is_some());
        let user = place
            .document
            .as_ref()
            .and_then(|document| document.outline().around(place.span.start()).find(|one| !one.is_local()));
        let is_stated = user.is_some_and(|user| {
            user.kind.is_callable() && Span::new(user.name_span.end(), user.header.end()).contains(place.span)
        });
        let by_form = match used.kind.is_type() && !is_called {
            true if is_stated => knob("K_STATED", 25),
            true => knob("K_MENTION", 5),
            false => 0,
        };
        // What is nested deeper runs under more conditions.
        let depth = |offset: usize| {
            indentation_of(place.text.slice(place.text.line_span(place.text.line_of(offset))))
                .replace('\t', "    ")
                .len()
                / 4
        };
        let nesting =
            user.map_or(0, |user| depth(place.span.start()).saturating_sub(depth(user.name_span.start()) + 1));
        knob("K_CALL", 6) + by_basis + by_form + knob("K_NEST", 2) * nesting.min(4)
    }
}
