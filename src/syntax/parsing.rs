//! All that it takes to get trees from tree-sitter.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Point, Range, Tree};

use super::budget::Budget;
use super::repair::Rewrite;
use super::{Repair, Spelling};
use crate::model::Span;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The `language` of a [`Parsing`], from a grammar's crate and the feature that brings that in, if one does.
macro_rules! embedded {
    ($language:path) => {
        Some(|| $language.into())
    };
    ($language:path, $feature:literal) => {
        std::cfg_select! { feature = $feature => { Some(|| $language.into()) } _ => { None } }
    };
}
pub(crate) use embedded;

#[derive(Clone, Copy)]
pub struct Parsing {
    /// No two grammars share one.
    pub name: &'static str,
    /// `None` in a build without its feature.
    pub language: Option<fn() -> Language>,
    pub spelling: &'static Spelling,
    /// The kinds of node that are text, but for the `holes` of code in them.
    pub literals: &'static [&'static str],
    pub holes: &'static [&'static str],
    /// The kinds of node that hold code which the grammar does not look into.
    pub unread: &'static [&'static str],
    /// How a line starts when a top-level declaration starts on it. Parsing starts anew there after an open bracket.
    pub item_starts: &'static [&'static str],
    /// Whether nothing at the margin is inside another statement, however that one ends.
    pub has_margin: bool,
    /// Rewrites every text before it is parsed, keeping each offset.
    pub prepare: fn(source: &str, bytes: &mut [u8]),
    /// Tried in order, while there are errors.
    pub repairs: &'static [Repair],
    /// Opens what the grammar passes over without an error. It is repeated for as long as it changes something.
    pub reveal: Option<Rewrite>,
    /// Whether the only fault of a node is a token that the grammar wants and the language does not.
    pub tolerates: fn(Node<'_>, source: &str) -> bool,
    /// The text with what can declare nothing blanked out, for an outline that is sooner made.
    pub hollow: fn(source: &str) -> Option<String>,
}

impl Parsing {
    pub const fn new(name: &'static str, language: Option<fn() -> Language>, spelling: &'static Spelling) -> Self {
        Self {
            name,
            language,
            spelling,
            literals: &["string"],
            holes: &[],
            unread: &[],
            item_starts: &[],
            has_margin: false,
            prepare: |_, _| {},
            repairs: &[],
            reveal: None,
            tolerates: |_, _| false,
            hollow: |_| None,
        }
    }

    pub(super) fn language(&self) -> Language {
        self.language.expect("a language has a grammar only if that was built")()
    }

    /// Parses `span` as if it were a whole file. Nodes keep their offsets in `source`. `None` once time is up.
    pub(super) fn parse(&self, source: &[u8], span: Span, budget: &Budget) -> Option<Tree> {
        self.parse_around(source, span, &[], budget)
    }

    /// The same, as if the `omitted` spans, which are in order, were not there.
    pub(super) fn parse_around(&self, source: &[u8], span: Span, omitted: &[Span], budget: &Budget) -> Option<Tree> {
        let gaps = omitted.iter().filter(|gap| span.contains(**gap)).flat_map(|gap| [gap.start(), gap.end()]);
        let edges: Vec<usize> = std::iter::once(span.start()).chain(gaps).chain([span.end()]).collect();
        self.parse_ranges(0, source, &edges, budget)
    }

    /// Parses `code` as if it stood at `start`.
    pub(super) fn parse_at(&self, start: usize, code: &[u8], budget: &Budget) -> Option<Tree> {
        self.parse_ranges(start, code, &[start, start + code.len()], budget)
    }

    /// `bytes` stand at `base`, and each two `edges` enclose a range to read.
    fn parse_ranges(&self, base: usize, bytes: &[u8], edges: &[usize], budget: &Budget) -> Option<Tree> {
        // Nothing here reads rows, but error recovery prices them, and aborts if they are absurd.
        let (mut point, mut counted) = (Point::new(0, 0), edges[0]);
        let mut point_at = |offset: usize| {
            let passed = &bytes[std::mem::replace(&mut counted, offset) - base..offset - base];
            point.row += memchr::memchr_iter(b'\n', passed).count();
            point.column =
                memchr::memrchr(b'\n', passed).map_or(point.column + passed.len(), |at| passed.len() - at - 1);
            point
        };
        let range = |&[start_byte, end_byte]: &[usize; 2]| Range {
            start_byte,
            end_byte,
            start_point: point_at(start_byte),
            end_point: point_at(end_byte),
        };
        let ranges: Vec<Range> = edges.as_chunks().0.iter().map(range).collect();
        PARSER.with_borrow_mut(|parser| {
            parser.set_language(&self.language()).expect("the embedded grammars match the library");
            parser.set_included_ranges(&ranges).expect("the ranges are in order");
            let mut in_time = |_: &ParseState| {
                if budget.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let end = edges[edges.len() - 1] - base;
            let mut read = |at: usize, _| bytes.get(at.wrapping_sub(base)..end).unwrap_or_default();
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut in_time)))
        })
    }
}
