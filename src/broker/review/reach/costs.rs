//! What each step from a test to a change costs. The less sure it is that a run takes it, the more.
//!
//! The figures were tuned on six projects, against the tests that really run each function.

use crate::broker::navigation::Reference;
use crate::model::{Declaration, Span};
use crate::resolve::{Basis, Sources};

const USE: usize = 3;
/// Through a hook or a fixture that the runner calls.
pub const BY_RUNNER: usize = 8;
/// From a type to a member that no code is seen to call: an operator, a hook, a trait's method.
pub const UNSEEN_MEMBER: usize = 10;
pub const OTHER_MEMBER: usize = 25;

/// `namesakes` is how many declarations have its name.
pub fn of_use(
    sources: &Sources<'_>,
    Reference { place, basis, .. }: &Reference,
    used: Declaration<'_>,
    namesakes: usize,
) -> usize {
    let rivals = namesakes.max(1).ilog2() as usize;
    let by_basis = match basis {
        Basis::Server | Basis::Resolved => 0,
        Basis::Dispatch => 2 + 2 * rivals,
        Basis::Name => 2 + 3 * rivals,
    };
    let is_called =
        || sources.at(&place.path, &[place.span]).is_some_and(|source| source.facts.call_at(place.span).is_some());
    let states_it = |user: Declaration<'_>| {
        user.kind.is_callable() && Span::new(user.name_span.end(), user.header.end()).contains(place.span)
    };
    let by_form = match used.kind.is_type() && !is_called() {
        true if place
            .document
            .iter()
            .flat_map(|document| document.outline().around(place.span.start()))
            .any(states_it) =>
        {
            25
        }
        true => 10,
        false => 0,
    };
    USE + by_basis + by_form
}
