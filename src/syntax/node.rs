//! What the readers of a tree ask of its nodes.

use std::cell::RefCell;
use std::num::NonZeroU16;

use rustc_hash::FxHashMap;
use tree_sitter::{Language, Node};

use crate::model::Span;

pub trait NodeExt<'t>: Copy {
    fn span(self) -> Span;
    fn field(self, name: &'static str) -> Option<Node<'t>>;
    fn fields(self, name: &str) -> Vec<Node<'t>>;
    /// The named children, without comments.
    fn parts(self) -> Vec<Node<'t>>;
    /// The first child of a kind, which may be a keyword.
    fn child_of_kind(self, kind: &str) -> Option<Node<'t>>;
    fn parts_of_kind(self, kind: &str) -> Vec<Node<'t>>;
    /// Unlike `end_byte`, this leaves out the comments that a node with no closing token takes in.
    fn last_token_end(self) -> usize;
}

impl<'t> NodeExt<'t> for Node<'t> {
    fn span(self) -> Span {
        self.byte_range().into()
    }

    fn field(self, name: &'static str) -> Option<Node<'t>> {
        thread_local! {
            /// The library compares a name with each of a grammar's fields.
            static IDS: RefCell<FxHashMap<(Language, &'static str), Option<NonZeroU16>>> = RefCell::default();
        }
        let language = self.language();
        let id = IDS.with_borrow_mut(|ids| {
            *ids.entry((language.clone(), name)).or_insert_with(|| language.field_id_for_name(name))
        });
        self.child_by_field_id(id?.get()).filter(|child| !child.is_missing())
    }

    fn fields(self, name: &str) -> Vec<Node<'t>> {
        let is_present = |child: &Node<'_>| child.is_named() && !child.is_missing() && !child.is_extra();
        self.children_by_field_name(name, &mut self.walk()).filter(is_present).collect()
    }

    fn parts(self) -> Vec<Node<'t>> {
        self.named_children(&mut self.walk()).filter(|child| !child.is_extra()).collect()
    }

    fn child_of_kind(self, kind: &str) -> Option<Node<'t>> {
        self.children(&mut self.walk()).find(|child| child.kind() == kind)
    }

    fn parts_of_kind(self, kind: &str) -> Vec<Node<'t>> {
        self.named_children(&mut self.walk()).filter(|child| child.kind() == kind).collect()
    }

    fn last_token_end(self) -> usize {
        // Deeper than this lies only an expression, and that ends in a token.
        const MAX_DEPTH: usize = 256;
        let mut node = self;
        for _ in 0..MAX_DEPTH {
            let is_token = |child: &Node<'_>| (!child.is_extra() || child.is_error()) && !child.span().is_empty();
            let Some(last) = (0..node.child_count()).rev().filter_map(|index| node.child(index)).find(is_token) else {
                break;
            };
            node = last;
        }
        node.end_byte()
    }
}
