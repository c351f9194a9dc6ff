//! Gets the most out of a file that does not parse cleanly.

use tree_sitter::{Node, Tree};

use super::budget::Budget;
use super::walk::NodeExt;
use super::{Grammar, repairs};
use crate::limits::MAX_PARSE_TIME;
use crate::model::Span;

/// Each restart parses the rest of the file again.
const MAX_RESTARTS: usize = 8;

/// A file as consecutive syntax trees: one, unless something was left open.
pub struct Parsed {
    pub trees: Vec<Tree>,
    pub problems: Vec<Span>,
    pub budget: Budget,
}

impl Parsed {
    pub fn new(source: &str, grammar: Grammar) -> Self {
        let (budget, whole) = (Budget::new(MAX_PARSE_TIME), Span::new(0, source.len()));
        let (mut trees, mut problems) = (Vec::new(), Vec::new());
        let mut bytes = source.as_bytes().to_vec();
        if grammar == Grammar::Python {
            repairs::join_python_comments(source, &mut bytes);
        }
        let Some(mut tree) = grammar.parse(&bytes, whole, &budget) else {
            return Self { trees, problems: vec![whole], budget };
        };
        for repair in repairs::for_grammar(grammar) {
            if !tree.root_node().has_error() {
                break;
            }
            let mut repaired = bytes.clone();
            let hidden = repair(source, &mut repaired);
            if repaired != bytes
                && let Some(other) = grammar.parse(&repaired, whole, &budget)
                && (!hidden.is_empty() || damage(&other) <= damage(&tree))
            {
                (tree, bytes) = (other, repaired);
                problems.extend(hidden);
            }
        }
        let mut start = 0;
        while trees.len() < MAX_RESTARTS
            && let Some(cut) = restart_point(&tree, source, grammar)
            && let Some(head) = grammar.parse(&bytes, Span::new(start, cut), &budget)
            && let Some(rest) = grammar.parse(&bytes, Span::new(cut, source.len()), &budget)
        {
            trees.push(head);
            (tree, start) = (rest, cut);
        }
        trees.push(tree);
        problems.extend(trees.iter().flat_map(|tree| errors(tree.root_node())));
        Self { trees, problems, budget }
    }
}

/// The stretches that the parser skipped, and the places where it had to invent a token.
pub fn errors(root: Node<'_>) -> Vec<Span> {
    let mut found = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let before = pending.len();
        if node.has_error() && !node.is_error() {
            pending.extend(node.children(&mut node.walk()).filter(|child| child.has_error()));
        }
        if node.has_error() && pending.len() == before {
            // A missing token can be hidden from the tree; then only its parent shows that something is wrong.
            let is_hidden = !node.is_error() && !node.is_missing();
            found.push(if is_hidden { Span::at(node.end_byte()) } else { node.span() });
        }
    }
    found
}

fn damage(tree: &Tree) -> usize {
    errors(tree.root_node()).iter().map(|error| error.len() + 1).sum()
}

/// An unclosed bracket swallows all that follows it. This finds the first top-level declaration that was swallowed.
fn restart_point(tree: &Tree, source: &str, grammar: Grammar) -> Option<usize> {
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
        items.into_iter().filter(|item| is_left_open(*item, grammar)).map(NodeExt::span).collect()
    };
    suspects.into_iter().find_map(|suspect| {
        let mut offset = suspect.start();
        let mut follows_attribute = true;
        for line in suspect.of(source).split_inclusive('\n') {
            let starts_item = grammar.rules().item_starts.iter().any(|start| line.starts_with(start));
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

fn is_left_open(item: Node<'_>, grammar: Grammar) -> bool {
    // In Python nothing at the margin is inside another statement, however that one ends.
    let has_margin = matches!(grammar, Grammar::Python | Grammar::Go);
    item.has_error()
        && (has_margin || item.is_error() || errors(item).iter().any(|error| error.end() + 1 >= item.end_byte()))
}
