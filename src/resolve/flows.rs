//! Where a value of one type is given for another. Between structural types, nothing else shows that they must agree.

use std::rc::Rc;

use super::sources::At;
use super::types::Type;
use super::{Resolver, Source};
use crate::lang::Subtyping;
use crate::model::{BindingId, ShapeId, Span, Term, TermId};

/// With more files than this to look at, any two types may meet.
const MAX_FILES: usize = 300;

/// What is given, and what is wanted.
pub(super) type Flow<'w> = (Type<'w>, Type<'w>);

impl<'w> Resolver<'w> {
    /// Whether `is_it` holds for what an argument or a variable is given and what it is to be, or for their elements.
    /// Only the files are looked at that spell the `member` or one of the `shapes`.
    pub(super) fn has_flow(
        &self,
        member: &str,
        shapes: &[At<'w, ShapeId>],
        is_it: impl Fn(&Type<'w>, &Type<'w>) -> bool,
    ) -> bool {
        let names = shapes.iter().filter_map(|shape| Some(shape.to(shape.name?).spelling()));
        let mut paths: Vec<_> = names.chain([member]).flat_map(|word| self.sources.world.spelling(word)).collect();
        paths.sort();
        paths.dedup();
        let whole = |path: &str| self.sources.at(path, &[Span::new(0, self.sources.get(path)?.text.len())]);
        let meets = |(given, wanted): &Flow<'w>| {
            let leaves = |whole: &Type<'w>| Vec::from_iter(whole.arms().iter().flat_map(Type::parts).cloned());
            let elements = |whole: &Type<'w>| {
                let standard = whole.class().filter(|class| class.shape.source.is_standard());
                standard.iter().flat_map(|class| class.arguments.iter()).flat_map(leaves).collect::<Vec<_>>()
            };
            let any_pair =
                |a: Vec<Type<'w>>, b: Vec<Type<'w>>| a.iter().any(|one| b.iter().any(|other| is_it(one, other)));
            any_pair(leaves(given), leaves(wanted)) || any_pair(elements(given), elements(wanted))
        };
        paths.len() > MAX_FILES
            || paths.iter().filter_map(|path| whole(path)).any(|source| self.flows_in(source).iter().any(meets))
    }

    fn flows_in(&self, source: &'w Source) -> Rc<[Flow<'w>]> {
        if let Some(known) = self.flows.borrow().get(&*source.path) {
            return known.clone();
        }
        let bindings = (0..source.facts.bindings.len()).map(move |index| source.at(BindingId::from(index)));
        let stated = bindings.filter(|one| one.value != TermId::UNKNOWN).filter_map(move |one| {
            let wanted = one.stated?;
            self.bounded(|| (self.type_of(one.to(one.value)), self.type_of(one.to(wanted))))
        });
        let terms = (0..source.facts.terms.len()).map(move |index| source.at(TermId::from(index)));
        let calls = terms.filter_map(|site| if let Term::Call(call) = site.get() { Some((site, call)) } else { None });
        let passed = calls.flat_map(move |(site, call)| {
            let flow = move |index: usize| {
                let wanted = match self.type_of(site.to(call.callee)) {
                    // A conversion.
                    Type::Of(value) if self.subtyping() == Subtyping::ByMethods => Type::clone(&value),
                    callee => self.wanted_by(&callee, site, index),
                };
                (wanted != Type::Unknown).then(|| (self.type_of(site.to(call.arguments[index].value)), wanted))
            };
            (0..call.arguments.len()).filter_map(move |index| self.bounded(|| flow(index))?)
        });
        let all: Rc<[Flow<'w>]> = stated.chain(passed).collect();
        self.flows.borrow_mut().entry(&source.path).or_insert(all).clone()
    }

    pub(super) fn is_value_of(&self, value: &Type<'w>, shape: At<'w, ShapeId>) -> bool {
        value.class().is_some_and(|class| self.descends_from(class.shape, shape))
    }
}
