//! From changed declarations to what uses them, and so on to tests, by the cheapest way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::super::view::View;
use super::runners::{self, Next};
use super::{KEPT_NEAR, MOST_FILES_PER_NAME, costs};
use crate::broker::doubts::has_time_to_search;
use crate::broker::navigation::{ReferenceQuery, uses_within};
use crate::broker::word_search::Neighbourhood;
use crate::broker::{Document, Part, TextPlace};
use crate::index::WordHash;
use crate::lang::Language;
use crate::model::{Declaration, Kind, Span};
use crate::resolve::{Basis, World};
use crate::workspace::RelativePath;

/// For each changed declaration, up to ten: with so many tests, only ways that cost little more are followed.
const ENOUGH_TESTS: usize = 20;
const LITTLE_MORE: usize = 10;
/// Bounds on the work. Unlike a bound on time, they give the same answer each time.
const MOST_STEPS: usize = 400;
const MOST_BYTES: usize = 2 << 20;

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

    pub fn start_from_test_part(&mut self, document: &Document, index: usize) {
        let subject = Subject::TestPart(index);
        self.add(Step { document: document.clone(), subject, cost: 0, is_sure: true, next: None, is_present: true });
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
        // As in a group of tests that is a function.
        let helper = || document.outline().around(offset).filter(|one| !one.is_anonymous() && one.is_local()).last();
        part.map(Subject::TestPart).or_else(|| Some(Subject::Declaration(declared().or_else(helper)?.index)))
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
            let enough = found.iter().filter(|test| test.way.len() > 1).nth(ENOUGH_TESTS * starts.min(10));
            if enough.is_some_and(|test| cost > test.cost + LITTLE_MORE) {
                break;
            }
            match subject {
                Subject::TestPart(part) => self.through_test_part(at, part, &mut found),
                Subject::Declaration(index) => {
                    let is_spent = expanded > MOST_STEPS || world.bytes_read() - bytes_at_start > MOST_BYTES;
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
            backends.ledger.note(KEPT_NEAR.to_owned());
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

    fn through_test_part(&mut self, at: usize, index: usize, found: &mut Vec<Reached>) {
        let Step { document, cost, is_sure, .. } = self.steps[at].clone();
        let part = &self.view.test_parts(&document)[index];
        for next in runners::after(self.view, &document, part) {
            match next {
                Next::Part(user, index) => self.follow(at, &user, Subject::TestPart(index), (costs::BY_RUNNER, true)),
                Next::Test(id) => {
                    let (place, way) = (TextPlace::in_document(&document, part.name), self.way_from(at));
                    found.push(Reached { id, place, span: part.span, cost, is_sure, way });
                }
            }
        }
    }

    fn reach_tests_within(&mut self, at: usize, document: &Document, within: Span, cost: usize) {
        for index in runners::tests_within(self.view, document, within) {
            self.follow(at, document, Subject::TestPart(index), (cost, true));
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
        let (home, most_files) = (document.file.path.clone(), MOST_FILES_PER_NAME);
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
            let (offset, cost) = (reference.place.span.start(), costs::of_use(sources, reference, own, namesakes));
            match (self.subject_at(user, offset), user.outline().around(offset).next()) {
                (Some(subject), _) => self.follow(at, user, subject, (cost, reference.basis == Basis::Resolved)),
                (None, Some(group)) if group.is_local() => {
                    self.reach_tests_within(at, user, group.span, cost + costs::BY_RUNNER)
                }
                (None, _) => continue,
            }
            is_used |= reference.basis != Basis::Name;
        }
        if let Some(class) = owner.filter(|_| own.kind == Kind::Field && self.steps[at].is_present) {
            self.reach_tests_within(at, document, class.span, costs::BY_RUNNER);
        }
        let subject = match owner.or(Some(own).filter(|own| own.kind == Kind::Impl)) {
            Some(owner) if owner.kind != Kind::Impl && self.steps[at].is_present => Some(document.part(owner)),
            _ if self.steps[at].is_present => self.view.owner_apart(document, owner.unwrap_or(own)),
            _ => None,
        };
        if let Some(Part { document, index }) = subject {
            let cost = if is_used { costs::OTHER_MEMBER } else { costs::UNSEEN_MEMBER };
            self.follow(at, &document, Subject::Declaration(index), (cost, false));
        }
    }
}
