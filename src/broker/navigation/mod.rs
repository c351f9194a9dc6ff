//! Definitions and references: exact where a server resolves them, and by name where it does not.

mod callees;
mod definition;
mod external;
mod guess;
mod hierarchy;
mod implementations;
mod locations;
mod query;
mod references;
mod sifting;
mod target;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::facts_of;
use super::{Backends, Snapshot, Symbol, TextPlace};
use crate::model::Result;
use callees::callees_of;
use implementations::implementations_of;

pub use definition::{definitions_of, meaning_of, uses_of_local};
pub(super) use external::Externals;
pub use external::external_symbol;
pub(super) use query::ReferenceQuery;
pub use references::references_of;
pub use target::Definition;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    #[default]
    References,
    Callers,
    Callees,
    Implementations,
}

#[derive(Clone)]
pub struct Reference {
    pub place: TextPlace,
    /// Whether a server resolved it.
    pub exact: bool,
}

impl From<Definition> for Reference {
    fn from(target: Definition) -> Self {
        Self { place: TextPlace::in_document(&target.document, target.name_span), exact: target.exact }
    }
}

/// Exact ones first, and then by path and position.
pub fn related_to(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    symbol: &Symbol,
    relation: Relation,
) -> Result<Vec<Reference>> {
    let found = match relation {
        Relation::References | Relation::Callers => references_of(
            snapshot,
            backends,
            ReferenceQuery::of(
                &symbol.parts,
                &*facts_of(backends, &symbol.parts[0].document)?,
                relation == Relation::Callers,
            ),
        )?,
        Relation::Callees => callees_of(snapshot, backends, symbol)?,
        Relation::Implementations => implementations_of(snapshot, backends, symbol)?,
    };
    Ok(in_order(found))
}

pub(super) fn in_order(mut references: Vec<Reference>) -> Vec<Reference> {
    let place = |reference: &Reference| reference.place.identity();
    references.sort_by_key(|reference| (place(reference), !reference.exact));
    references.dedup_by_key(|reference| place(reference));
    references.sort_by_key(|reference| !reference.exact);
    references
}
