//! Runs a grammar's queries.
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock, OnceLock};

use dashmap::DashMap;
use tree_sitter::{Node, Query, QueryCapture, QueryCursor, QueryCursorOptions, QueryCursorState, StreamingIterator};

use super::budget::Budget;
use super::{NodeExt, Parsing};
use crate::model::Span;

/// What one pattern of a query captured in one place.
pub struct Captures<'a, 't> {
    query: &'a Query,
    pub pattern: usize,
    captures: &'a [QueryCapture<'t>],
}

impl<'a, 't> Captures<'a, 't> {
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, Node<'t>)> {
        let names = self.query.capture_names();
        let present = self.captures.iter().filter(|capture| !capture.node.is_missing());
        present.map(|capture| (names[capture.index as usize], capture.node))
    }

    pub fn get(&self, wanted: &str) -> Option<Node<'t>> {
        self.iter().find(|(name, _)| *name == wanted).map(|(_, node)| node)
    }

    pub fn span(&self, wanted: &str) -> Option<Span> {
        self.get(wanted).map(NodeExt::span)
    }

    /// From the first to the last of the nodes that have this capture.
    pub fn cover(&self, wanted: &str) -> Option<Span> {
        self.iter().filter(|(name, _)| *name == wanted).map(|(_, node)| node.span()).reduce(Span::cover)
    }

    /// The same, without the white space and the comments that a node with no closing token takes in.
    pub fn code(&self, wanted: &str) -> Span {
        let nodes = self.iter().filter(|(name, _)| *name == wanted);
        nodes
            .map(|(_, node)| Span::new(node.start_byte(), node.last_token_end()))
            .reduce(Span::cover)
            .unwrap_or_default()
    }

    /// Each `name` of the pattern's `(#set! name)`.
    pub fn settings(&self) -> impl Iterator<Item = &'a str> {
        self.query.property_settings(self.pattern).iter().map(|setting| &*setting.key)
    }
}

/// Compiling takes longer than parsing most files, so it waits until a query is first needed.
pub fn compiled_query(parsing: &Parsing, source: &'static str) -> Arc<Query> {
    type Compiled = Arc<OnceLock<Arc<Query>>>;
    static QUERIES: LazyLock<DashMap<(&str, &str), Compiled>> = LazyLock::new(DashMap::new);
    let compile =
        || Query::new(&parsing.language(), source).unwrap_or_else(|error| panic!("{}: {error}", parsing.name));
    let slot = QUERIES.entry((parsing.name, source)).or_default().clone();
    slot.get_or_init(|| Arc::new(compile())).clone()
}

/// Ends early when the budget is spent.
pub fn for_each_match<'t>(
    query: &Query,
    root: Node<'t>,
    text: &str,
    budget: &Budget,
    mut take: impl FnMut(Captures<'_, 't>),
) {
    let mut in_time =
        |_: &QueryCursorState| if budget.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let (mut cursor, options) = (QueryCursor::new(), QueryCursorOptions::new().progress_callback(&mut in_time));
    let mut matches = cursor.matches_with_options(query, root, text.as_bytes(), options);
    while let Some(found) = matches.next() {
        take(Captures { query, pattern: found.pattern_index, captures: found.captures() });
    }
}
