//! A language's trees, and how they are read.

use super::{Parsing, Rules};

#[derive(Clone, Copy)]
pub struct Grammar {
    pub parsing: Parsing,
    pub outline: Outliner,
    /// The query for its scopes, bindings, imports, exports, receivers and calls.
    pub facts: &'static str,
}

#[derive(Clone, Copy)]
pub enum Outliner {
    /// With the captures that docs/extending.md lists.
    Query(&'static str),
    /// For where a query is too slow, or cannot say what is declared.
    Walk(Rules),
}
