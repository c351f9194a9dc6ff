//! Gets the most out of a file that does not parse cleanly.

use tree_sitter::{Node, Tree};

use super::budget::Budget;
use super::leaves::{Leaves, Trees};
use super::repair::{Rewrite, hide_conflict_markers};
use super::{Attempt, NodeExt, Parsing, Repair};
use crate::limits::MAX_PARSE_TIME;
use crate::model::Span;

/// Each restart parses the rest of the file again.
const MAX_RESTARTS: usize = 8;
/// What is revealed can hide more.
const MAX_REVEALS: usize = 16;

/// A file as consecutive syntax trees: one, unless something was left open.
pub struct Parsed {
    pub trees: Trees,
    pub problems: Vec<Span>,
    pub budget: Budget,
}

/// The best parse so far, and the bytes that gave it.
struct Best<'a> {
    source: &'a str,
    parsing: &'a Parsing,
    budget: &'a Budget,
    bytes: Vec<u8>,
    tree: Tree,
}

impl Best<'_> {
    fn parse(&self, bytes: &[u8]) -> Option<Tree> {
        self.parsing.parse(bytes, Span::new(0, bytes.len()), self.budget)
    }

    fn errors(&self, tree: &Tree) -> Vec<Span> {
        errors(tree.root_node(), self.source, self.parsing)
    }

    /// The bytes as `repair` would have them, and where it says that declarations may still be hidden.
    fn repaired(&self, repair: &Repair) -> (Vec<u8>, Vec<Span>) {
        let (mut trees, mut bytes) = (Trees::default(), self.bytes.clone());
        trees.add(Span::new(0, bytes.len()), self.tree.clone());
        let (leaves, errors) = (Leaves::new(self.source, self.parsing, &trees), &self.errors(&self.tree));
        repair.masks.iter().for_each(|mask| mask.apply(self.source, &mut bytes));
        let attempt =
            Attempt { source: self.source, root: self.tree.root_node(), errors, tokens: &|span| leaves.tokens(span) };
        let hidden = (repair.rewrite)(&attempt, &mut bytes);
        (bytes, hidden)
    }

    /// Takes `bytes` in place of its own unless they parse worse.
    fn adopt(&mut self, bytes: &[u8]) -> bool {
        let damage = |tree: &Tree| self.errors(tree).iter().map(|error| error.len() + 1).sum::<usize>();
        let better = (bytes != self.bytes)
            .then(|| self.parse(bytes))
            .flatten()
            .filter(|other| damage(other) <= damage(&self.tree));
        better.map(|tree| (self.tree, self.bytes) = (tree, bytes.to_vec())).is_some()
    }

    /// Returns what stays hidden.
    fn reveal(&mut self, rewrite: Rewrite) -> Vec<Span> {
        let mut rounds = 0..MAX_REVEALS;
        loop {
            let (bytes, mut hidden) = self.repaired(&Repair::rewriting(rewrite));
            if rounds.next().is_none() || !self.adopt(&bytes) {
                let refused =
                    (0..bytes.len()).filter(|&at| bytes[at] != self.bytes[at] && self.source.is_char_boundary(at));
                hidden.extend(refused.map(|at| Span::new(at, self.source.ceil_char_boundary(at + 1))));
                return hidden;
            }
        }
    }
}

impl Parsed {
    /// Without the `omitted` spans, each of which follows a `filler` if there is one. `None` if that needs repairs.
    pub fn without(source: &str, parsing: &Parsing, omitted: &[Span], filler: Option<u8>) -> Option<Self> {
        let (budget, whole, mut bytes) =
            (Budget::new(MAX_PARSE_TIME), Span::new(0, source.len()), prepared(source, parsing));
        filler.into_iter().for_each(|filler| omitted.iter().for_each(|gap| bytes[gap.start() - 1] = filler));
        let tree =
            parsing.parse_around(&bytes, whole, omitted, &budget).filter(|tree| !tree.root_node().has_error())?;
        let mut trees = Trees::default();
        trees.add(whole, tree);
        Some(Self { trees, problems: Vec::new(), budget })
    }

    pub fn new(source: &str, parsing: &Parsing) -> Self {
        let (budget, whole, bytes) =
            (Budget::new(MAX_PARSE_TIME), Span::new(0, source.len()), prepared(source, parsing));
        let Some(tree) = parsing.parse(&bytes, whole, &budget) else {
            return Self { trees: Trees::default(), problems: vec![whole], budget };
        };
        let mut best = Best { source, parsing, budget: &budget, bytes, tree };
        let mut problems = Vec::new();
        if best.tree.root_node().has_error() {
            problems = hide_conflict_markers(source, &mut best.bytes);
            if let Some(tree) = (!problems.is_empty()).then(|| best.parse(&best.bytes)).flatten() {
                best.tree = tree;
            }
        }
        for repair in parsing.repairs {
            if !best.errors(&best.tree).is_empty() {
                best.adopt(&best.repaired(repair).0);
            }
        }
        problems.extend(parsing.reveal.into_iter().flat_map(|rewrite| best.reveal(rewrite)));
        let (Best { bytes, mut tree, .. }, mut trees, mut start) = (best, Trees::default(), 0);
        while trees.all.len() < MAX_RESTARTS
            && let Some(cut) = restart_point(&tree, source, parsing)
            && let Some(head) = parsing.parse(&bytes, Span::new(start, cut), &budget)
            && let Some(rest) = parsing.parse(&bytes, Span::new(cut, source.len()), &budget)
        {
            trees.add(Span::new(start, cut), head);
            (tree, start) = (rest, cut);
        }
        trees.add(Span::new(start, source.len()), tree);
        problems.extend(trees.all.iter().flat_map(|(_, tree)| errors(tree.root_node(), source, parsing)));
        Self { trees, problems, budget }
    }
}

fn prepared(source: &str, parsing: &Parsing) -> Vec<u8> {
    let mut bytes = source.as_bytes().to_vec();
    // A lexer takes a NUL for the end of the file. This is text in a literal, and still an error in code.
    memchr::memchr_iter(0, source.as_bytes()).for_each(|at| bytes[at] = 1);
    (parsing.prepare)(source, &mut bytes);
    bytes
}

/// The stretches that the parser skipped, and the places where it had to invent a token.
fn errors(root: Node<'_>, source: &str, parsing: &Parsing) -> Vec<Span> {
    let mut found = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let before = pending.len();
        if node.has_error() && !node.is_error() {
            pending.extend(node.children(&mut node.walk()).filter(|child| child.has_error()));
        }
        if node.has_error() && pending.len() == before && !(parsing.tolerates)(node, source) {
            // A missing token can be hidden from the tree; then only its parent shows that something is wrong.
            let is_hidden = !node.is_error() && !node.is_missing();
            found.push(if is_hidden { Span::at(node.end_byte()) } else { node.span() });
        }
    }
    found
}

/// An unclosed bracket swallows all that follows it. This finds the first top-level declaration that was swallowed.
fn restart_point(tree: &Tree, source: &str, parsing: &Parsing) -> Option<usize> {
    let root = tree.root_node();
    if !root.has_error() {
        return None;
    }
    let mut cursor = root.walk();
    let items: Vec<Node<'_>> = root.children(&mut cursor).collect();
    let suspects = if root.is_error() {
        let first_debris = items.iter().find(|item| !item.is_named() || item.has_error())?;
        vec![Span::new(first_debris.start_byte(), root.end_byte())]
    } else {
        items.into_iter().filter(|item| is_left_open(*item, source, parsing)).map(NodeExt::span).collect()
    };
    suspects.into_iter().find_map(|suspect| {
        let mut offset = suspect.start();
        let mut follows_attribute = true;
        for line in source.get(suspect.range())?.split_inclusive('\n') {
            let starts_item = parsing.item_starts.iter().any(|start| line.starts_with(start));
            let in_text = || {
                root.descendant_for_byte_range(offset, offset + 1)
                    .is_some_and(|node| node.start_byte() < offset && node.child_count() == 0)
            };
            if starts_item && !follows_attribute && !in_text() {
                return Some(offset);
            }
            follows_attribute = line.starts_with(['@', '[']) || line.starts_with("#[");
            offset += line.len();
        }
        None
    })
}

fn is_left_open(item: Node<'_>, source: &str, parsing: &Parsing) -> bool {
    item.has_error()
        && (parsing.has_margin
            || item.is_error()
            || errors(item, source, parsing).iter().any(|error| error.end() + 1 >= item.end_byte()))
}
