//! Tokens from syntax trees.

use std::cell::RefCell;
use std::collections::BTreeMap;

use tree_sitter::{Node, Tree, TreeCursor};

use super::{NodeExt, Parsing};
use crate::model::{Span, Token, TokenKind, is_word_character};

/// A file's trees, and which of them reads each stretch of it.
#[derive(Default)]
pub struct Trees {
    pub all: Vec<(Span, Tree)>,
    /// From each offset up to the next, an index into `all`.
    stretches: BTreeMap<usize, usize>,
}

impl Trees {
    /// Within `span` it takes over from any tree that was added before.
    pub fn add(&mut self, span: Span, tree: Tree) {
        if let Some((_, &outer)) = self.stretches.range(..=span.end()).next_back() {
            self.stretches.insert(span.end(), outer);
        }
        self.stretches.insert(span.start(), self.all.len());
        self.all.push((span, tree));
    }

    /// The parts of `span`, each with the index of its tree.
    fn parts_of(&self, span: Span) -> impl Iterator<Item = (Span, usize)> {
        let first = self.stretches.range(..=span.start()).next_back().map_or(0, |(start, _)| *start);
        let mut stretches = self.stretches.range(first..span.end().max(first)).peekable();
        std::iter::from_fn(move || {
            let (&start, &index) = stretches.next()?;
            let end = stretches.peek().map_or(span.end(), |(next, _)| **next);
            Some((Span::new(start, end).within(span), index))
        })
    }
}

pub struct Leaves<'a> {
    text: &'a str,
    parsing: &'a Parsing,
    trees: &'a Trees,
    /// Where the last question left off, and in which tree. The next is usually close by, however deep that is.
    cursor: RefCell<Option<(usize, TreeCursor<'a>)>>,
}

impl<'a> Leaves<'a> {
    pub fn new(text: &'a str, parsing: &'a Parsing, trees: &'a Trees) -> Self {
        Self { text, parsing, trees, cursor: RefCell::new(None) }
    }

    /// Those that overlap `span`, in order. No text but white space is left out.
    pub fn tokens(&self, span: Span) -> Vec<Token> {
        let (leaves, mut at) = (self.leaves(span), span.start());
        let mut tokens = Vec::with_capacity(leaves.len());
        let passed_over =
            |start: usize, end: usize| self.parsing.spelling.lexicon.tokens(self.text, Span::new(start, end));
        for leaf in leaves {
            if leaf.span.start() >= at || tokens.is_empty() {
                tokens.extend(passed_over(at, leaf.span.start()));
                tokens.push(leaf);
                at = leaf.span.end();
            }
        }
        tokens.extend(passed_over(at, span.end()));
        tokens
    }

    pub fn comment_ending_at(&self, end: usize) -> Option<Span> {
        let last = self.leaves(Span::new(self.text.floor_char_boundary(end - 1), end)).pop()?;
        (last.kind == TokenKind::Comment).then_some(last.span)
    }

    fn leaves(&self, span: Span) -> Vec<Token> {
        let (mut found, mut holes, mut kept) = (Vec::new(), Vec::new(), self.cursor.borrow_mut());
        for (part, index) in self.trees.parts_of(span).filter(|(part, _)| !part.is_empty()) {
            kept.take_if(|(tree, _)| *tree != index);
            let (_, cursor) = kept.get_or_insert_with(|| (index, self.trees.all[index].1.walk()));
            while !cursor.node().span().holds(part.start()) && cursor.goto_parent() {}
            self.collect(cursor, part, &mut found, &mut holes);
            while let Some(hole) = holes.pop() {
                self.collect(&mut hole.walk(), part, &mut found, &mut holes);
            }
        }
        found.retain(|leaf| leaf.span.overlaps(span));
        found.sort_by_key(|leaf| leaf.span);
        found
    }

    fn collect(&self, cursor: &mut TreeCursor<'a>, span: Span, found: &mut Vec<Token>, holes: &mut Vec<Node<'a>>) {
        loop {
            let node = cursor.node();
            if node.start_byte() >= span.end() {
                return;
            }
            let is_entered = node.end_byte() > span.start()
                && !self.take(node, span, found, holes)
                && ((node.start_byte() < span.start() && cursor.goto_first_child_for_byte(span.start()).is_some())
                    || cursor.goto_first_child());
            if !is_entered {
                // Stopping here keeps the cursor deep in the tree.
                if node.end_byte() >= span.end() {
                    return;
                }
                while !cursor.goto_next_sibling() {
                    if !cursor.goto_parent() {
                        return;
                    }
                }
            }
        }
    }

    /// Returns false for a node whose tokens are its children's.
    fn take(&self, node: Node<'a>, wanted: Span, found: &mut Vec<Token>, holes: &mut Vec<Node<'a>>) -> bool {
        // A repair can hide or forge the ends of a node.
        let Some(spelled) = self.text.get(node.byte_range()) else { return false };
        let (is_named, span) = (node.is_named(), node.span());
        let kind = if is_named { node.kind() } else { "" };
        if kind.ends_with("comment") {
            let is_joined = node.start_position().row == node.end_position().row;
            let comments = if is_joined { lines_overlapping(self.text, span, wanted) } else { vec![span] };
            found.extend(comments.into_iter().filter_map(|comment| self.trimmed(comment, TokenKind::Comment)));
        } else if self.parsing.literals.contains(&kind) {
            let mut start = span.start();
            for hole in node.parts().into_iter().filter(|part| self.parsing.holes.contains(&part.kind())) {
                found.push(Token { span: Span::new(start, hole.start_byte()), kind: TokenKind::Literal });
                holes.push(hole);
                start = hole.end_byte();
            }
            found.push(Token { span: Span::new(start, span.end()), kind: TokenKind::Literal });
        } else if node.child_count() > 0 || node.is_error() || self.parsing.unread.contains(&kind) {
            return false;
        } else {
            let kind = match spelled.trim_start_matches(['@', '#', '`']).starts_with(is_word_character) {
                true if is_named => TokenKind::Word,
                true => TokenKind::Keyword,
                false => TokenKind::Punctuation,
            };
            found.extend(self.trimmed(span, kind));
        }
        true
    }

    fn trimmed(&self, span: Span, kind: TokenKind) -> Option<Token> {
        let spelled = span.of(self.text);
        let span = Span::new(span.end() - spelled.trim_start().len(), span.start() + spelled.trim_end().len());
        (!span.is_empty()).then_some(Token { span, kind })
    }
}

/// For comments that the parser was shown as one line.
fn lines_overlapping(text: &str, joined: Span, wanted: Span) -> Vec<Span> {
    let before = Span::new(joined.start(), wanted.start()).of(text);
    let mut start = joined.start() + before.rfind(['\r', '\n']).unwrap_or(0);
    let lines = text[start..joined.end()].split_inclusive(['\r', '\n']).map(|line| {
        start += line.len();
        Span::new(start - line.len(), start)
    });
    lines.take_while(|line| line.start() < wanted.end()).collect()
}
