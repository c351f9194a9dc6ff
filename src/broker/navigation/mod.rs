//! Definitions and references: exact where a server resolves them, and by name where it does not.

mod callees;
mod definition;
mod external;
mod guess;
mod hierarchy;
mod implementations;
mod query;
mod references;
mod sifting;

use serde::Deserialize;

pub use definition::Definition;
pub(super) use external::Externals;
pub(super) use query::ReferenceQuery;

use super::{Call, Symbol, TextPlace};
use crate::model::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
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

impl Call<'_> {
    /// Exact ones first, and then by path and position.
    pub fn related(&self, symbol: &Symbol, relation: Relation) -> Result<Vec<Reference>> {
        let found = match relation {
            Relation::References | Relation::Callers => self.references(ReferenceQuery::of(
                &symbol.parts,
                &*self.facts_of(&symbol.parts[0].document)?,
                relation == Relation::Callers,
            ))?,
            Relation::Callees => self.callees(symbol)?,
            Relation::Implementations => self.implementations(symbol)?,
        };
        Ok(in_order(found))
    }
}

pub(super) fn in_order(mut references: Vec<Reference>) -> Vec<Reference> {
    let place = |reference: &Reference| reference.place.identity();
    references.sort_by_key(|reference| (place(reference), !reference.exact));
    references.dedup_by_key(|reference| place(reference));
    references.sort_by_key(|reference| !reference.exact);
    references
}
