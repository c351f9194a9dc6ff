//! Definitions and references: from a server where there is one, and from the resolver for the rest.

mod callees;
mod definition;
mod external;
mod hierarchy;
mod implementations;
mod locations;
mod mentions;
mod query;
mod references;
mod relations;
mod sifting;
mod target;
mod uses;

use super::TextPlace;
use crate::resolve::Basis;

pub use callees::calls_in;
pub use definition::{definitions_of, meaning_of, uses_of_local};
pub(super) use external::Externals;
pub use external::external_symbol;
pub(super) use implementations::blocks_of;
pub(super) use locations::{in_workspace, span_of};
pub use mentions::Mentions;
pub(super) use mentions::mentions_of;
pub(super) use query::{ReferenceQuery, referent_parts};
pub(super) use references::references_of;
pub(super) use relations::Searches;
pub use relations::{Relation, RelationQuery, related_to};
pub use target::Definition;
pub(super) use uses::uses_within;

#[derive(Clone)]
pub struct Reference {
    pub place: TextPlace,
    pub basis: Basis,
    /// How many calls lie between it and the symbol, from 1.
    pub depth: usize,
}

impl Reference {
    fn new(place: TextPlace, basis: Basis) -> Self {
        Self { place, basis, depth: 1 }
    }
}

impl From<Definition> for Reference {
    fn from(target: Definition) -> Self {
        Self::new(TextPlace::in_document(&target.document, target.name_span), target.basis)
    }
}

/// Each place once, by the shortest way to it that is no guess. The project's come before libraries', and then they go by basis, depth, path and position.
pub(super) fn in_order(mut references: Vec<Reference>) -> Vec<Reference> {
    references.sort_by_cached_key(|reference| {
        (reference.place.identity(), reference.basis == Basis::Name, reference.depth, reference.basis)
    });
    references.dedup_by_key(|reference| reference.place.identity());
    references.sort_by_key(|reference| (reference.place.is_external(), reference.basis, reference.depth));
    references
}
