//! A language's trees, and how they are read.

use super::{Lowerer, Parsing, Rules};

#[derive(Clone, Copy)]
pub struct Grammar {
    pub parsing: Parsing,
    pub outline: Outliner,
    pub facts: FactFinder,
}

#[derive(Clone, Copy)]
pub enum Outliner {
    /// With the captures that docs/extending.md lists.
    Query(&'static str),
    /// For where a query is too slow, or cannot say what is declared.
    Walk(Rules),
}

#[derive(Clone, Copy)]
pub enum FactFinder {
    /// Scopes, bindings, receivers and calls, with the captures that docs/extending.md lists.
    Query(&'static str),
    /// Also the terms that types are followed through.
    Walk(Lowerer),
}
