//! Drives a language's rules over a syntax tree. It keeps its own stack, so no depth of input can overflow ours.

use rustc_hash::FxHashMap;
use tree_sitter::{Node, TreeCursor};

use super::leaves::Trees;
use super::recovery::Parsed;
use super::{Code, NodeExt, Parsing};
use crate::model::{Draft, Drafts, Kind, Span, Traits, without_backticks};

#[derive(Clone, Copy)]
pub struct Rules {
    /// Declares what one node declares, and enters whatever may hold more.
    pub visit: for<'t> fn(&mut Walk<'_, 't>, Item<'t>),
    /// Code that holds none of these holds nothing that `visit` looks for, and is not walked.
    pub clues: &'static [&'static str],
    /// The node that precedes a declaration as its sibling but belongs to its span.
    pub attribute: Option<&'static str>,
    /// Adds what the tree does not show, such as directives and the conditions that they make.
    pub complete: fn(source: &str, &mut Drafts),
}

impl Rules {
    pub const fn new(visit: for<'t> fn(&mut Walk<'_, 't>, Item<'t>), clues: &'static [&'static str]) -> Self {
        Self { visit, clues, attribute: None, complete: |_, _| {} }
    }
}

/// What a node stands directly in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Module,
    Type,
    /// Statements and expressions, with the index of the function that they belong to.
    Code(Option<usize>),
}

impl Level {
    pub fn is_code(self) -> bool {
        matches!(self, Self::Code(_))
    }

    /// The level of an expression that stands here.
    pub fn as_code(self) -> Self {
        if self.is_code() { self } else { Self::Code(None) }
    }
}

#[derive(Clone, Copy)]
pub struct Item<'t> {
    pub node: Node<'t>,
    /// Where its span starts, counting the attributes and keywords in front of the node.
    pub start: usize,
    pub level: Level,
}

impl<'t> Item<'t> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.node.last_token_end())
    }

    /// The node that this one only wraps.
    pub fn unwrapped(self, node: Node<'t>) -> Self {
        Self { node, ..self }
    }
}

/// What is gathered across all the trees of one file.
pub struct Findings {
    pub drafts: Drafts,
    /// Source to parse as further items: the bodies of macro invocations.
    pub embedded: Vec<(Span, Level)>,
    /// Names that are exported by a statement of their own, each with a fingerprint of what it is exported as.
    pub exports: Vec<(String, u32)>,
    /// Blocks that decide what their members mean: an interface, or an `extension` with its receiver's type.
    pub blocks: Vec<(Span, Option<String>)>,
}

pub struct Walk<'a, 't> {
    pub source: &'a str,
    pub code: Code<'a>,
    pub parsing: &'a Parsing,
    rules: Rules,
    pub found: &'a mut Findings,
    clues: &'a Clues,
    pending: Vec<Item<'t>>,
    cursor: TreeCursor<'t>,
}

impl<'a, 't> Walk<'a, 't> {
    pub fn text(&self, node: Node<'_>) -> &'a str {
        node.span().of(self.source)
    }

    /// A declaration of all of `item`, with the name that `name` spells.
    pub fn draft(&self, item: Item<'_>, name: Node<'_>, kind: Kind) -> Draft {
        Draft::new(without_backticks(name.span(), self.source).of(self.source), kind, name.span(), item.span())
            .with(Traits::LOCAL, item.level.is_code())
    }

    pub fn anonymous(&self, item: Item<'_>, kind: Kind) -> Draft {
        Draft::new("", kind, Span::at(item.start), item.span())
    }

    pub fn declare(&mut self, draft: Draft) -> usize {
        self.found.drafts.declarations.push(draft);
        self.found.drafts.declarations.len() - 1
    }

    /// Declares a function, and enters its body.
    pub fn declare_function(&mut self, draft: Draft, body: Option<Node<'t>>) {
        let index = self.declare(draft);
        self.enter(body, Level::Code(Some(index)));
    }

    /// Records that `span` stands under the condition that `pieces` spell.
    pub fn condition(&mut self, span: Span, pieces: &[Span]) {
        let fingerprint = pieces.iter().fold(1, |all: u32, piece| all.rotate_left(7) ^ self.code.fingerprint(*piece));
        self.found.drafts.conditions.push((span, fingerprint));
    }

    /// Gives a trait to the function that the code at `level` belongs to.
    pub fn mark(&mut self, level: Level, traits: Traits) {
        if let Level::Code(Some(index)) = level {
            self.found.drafts.declarations[index].traits.insert(traits);
        }
    }

    pub fn enter(&mut self, node: impl Into<Option<Node<'t>>>, level: Level) {
        if let Some(node) = node.into().filter(|node| self.is_worth_visiting(*node, level)) {
            self.pending.push(Item { node, start: node.start_byte(), level });
        }
    }

    pub fn enter_children(&mut self, parent: impl Into<Option<Node<'t>>>, level: Level) {
        let Some(parent) = parent.into() else { return };
        let first = self.pending.len();
        let mut attributes_start = None;
        self.cursor.reset(parent);
        let mut more = self.cursor.goto_first_child();
        while more {
            let node = self.cursor.node();
            if node.is_named() && (!node.is_extra() || node.is_error()) {
                if self.rules.attribute.is_some_and(|attribute| node.kind() == attribute) {
                    attributes_start.get_or_insert(node.start_byte());
                } else {
                    let start = attributes_start.take().unwrap_or(node.start_byte());
                    if self.is_worth_visiting(node, level) {
                        self.pending.push(Item { node, start, level });
                    }
                }
            }
            more = self.cursor.goto_next_sibling();
        }
        self.pending[first..].reverse();
    }

    fn is_worth_visiting(&self, node: Node<'_>, level: Level) -> bool {
        !level.is_code() || self.clues.any_in(node.span())
    }
}

/// Where some strings stand in a text.
pub struct Clues(Vec<usize>);

impl Clues {
    pub fn find(source: &str, clues: &[&str]) -> Self {
        let each = clues.iter().flat_map(|clue| memchr::memmem::find_iter(source.as_bytes(), clue));
        let mut offsets: Vec<usize> = each.collect();
        offsets.sort();
        Self(offsets)
    }

    pub fn any_in(&self, span: Span) -> bool {
        self.0.get(self.0.partition_point(|&at| at < span.start())).is_some_and(|&at| at < span.end())
    }
}

/// Adds to `parsed` the trees of what the rules find embedded.
pub(super) fn declarations(parsed: &mut Parsed, source: &str, parsing: &Parsing, rules: Rules) -> Drafts {
    let mut found =
        Findings { drafts: Drafts::default(), embedded: Vec::new(), exports: Vec::new(), blocks: Vec::new() };
    let clues = Clues::find(source, rules.clues);
    let walk = |trees: &Trees, index: usize, level: Level, found: &mut Findings| {
        let root = trees.all[index].1.root_node();
        let code = Code::parsed(source, parsing, trees);
        let mut walk =
            Walk { source, code, parsing, rules, found, clues: &clues, pending: Vec::new(), cursor: root.walk() };
        walk.enter_children(root, level);
        while let Some(item) = walk.pending.pop() {
            if item.node.is_error() {
                walk.enter_children(item.node, item.level);
            } else {
                (rules.visit)(&mut walk, item);
            }
        }
    };
    let Parsed { trees, problems, budget } = parsed;
    (0..trees.all.len()).for_each(|index| walk(trees, index, Level::Module, &mut found));
    while let Some((span, level)) = found.embedded.pop() {
        match (!budget.is_spent()).then(|| parsing.parse(source.as_bytes(), span, budget)).flatten() {
            Some(tree) => {
                trees.add(span, tree);
                walk(trees, trees.all.len() - 1, level, &mut found);
            }
            None => problems.push(span),
        }
    }
    found.drafts.declarations.retain(|draft| !draft.name.is_empty() || draft.body.is_some());
    apply_exports(&mut found);
    (rules.complete)(source, &mut found.drafts);
    found.drafts
}

/// Being named in `export { … }` is part of a top-level declaration's signature.
fn apply_exports(found: &mut Findings) {
    let mut exports: FxHashMap<&str, u32> = FxHashMap::default();
    for (name, fingerprint) in &found.exports {
        *exports.entry(name).or_default() ^= fingerprint;
    }
    let is_member = |draft: &Draft| matches!(draft.kind, Kind::Method | Kind::Field | Kind::Variant);
    let mut owner_end = 0;
    for draft in found.drafts.declarations.iter_mut().filter(|draft| !is_member(draft)) {
        if draft.span.start() >= owner_end && !draft.traits.contains(Traits::LOCAL) {
            draft.shared_header ^= exports.get(draft.name.as_str()).copied().unwrap_or_default();
            owner_end = draft.span.end();
        }
    }
}
