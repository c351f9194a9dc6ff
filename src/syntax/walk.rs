//! Drives a language's rules over a syntax tree. It keeps its own stack, so no depth of input can overflow ours.

use tree_sitter::{Node, TreeCursor};

use super::Grammar;
use super::recovery::Parsed;
use crate::model::{Draft, Drafts, Kind, Span, Traits, fingerprint, lexer};

pub struct Rules {
    /// Declares what one node declares, and enters whatever may hold more.
    pub visit: for<'t> fn(&mut Walk<'_, 't>, Item<'t>),
    /// Code that holds none of these holds nothing that `visit` looks for, and is not walked.
    pub clues: &'static [&'static str],
    /// The node that precedes a declaration as its sibling but belongs to its span.
    pub attribute: Option<&'static str>,
    /// How a line starts when a top-level declaration starts on it.
    pub item_starts: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Module,
    Type,
    /// Statements and expressions, with the index of the function that they belong to.
    Code(Option<usize>),
}

impl Place {
    pub fn is_code(self) -> bool {
        matches!(self, Self::Code(_))
    }

    /// The place of an expression that stands here.
    pub fn as_code(self) -> Self {
        if self.is_code() { self } else { Self::Code(None) }
    }
}

#[derive(Clone, Copy)]
pub struct Item<'t> {
    pub node: Node<'t>,
    /// Where its span starts, counting the attributes and keywords in front of the node.
    pub start: usize,
    pub place: Place,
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
    /// Source to parse as further items: the bodies of Rust macro invocations.
    pub embedded: Vec<(Span, Place)>,
    /// Names that are exported by a statement of their own, each with a fingerprint of what it is exported as.
    pub exports: Vec<(String, u32)>,
    /// C# blocks that decide what their members mean: an interface, or an `extension` with its receiver's type.
    pub blocks: Vec<(Span, Option<String>)>,
}

pub struct Walk<'a, 't> {
    pub source: &'a str,
    pub grammar: Grammar,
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
        Draft::new(self.text(name), kind, name.span(), item.span()).with(Traits::LOCAL, item.place.is_code())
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
        self.enter(body, Place::Code(Some(index)));
    }

    /// Records that `span` stands under the condition that `pieces` spell.
    pub fn condition(&mut self, span: Span, pieces: &[Span]) {
        let fingerprint = pieces.iter().fold(1, |all: u32, piece| all.rotate_left(7) ^ self.fingerprint(*piece));
        self.found.drafts.conditions.push((span, fingerprint));
    }

    /// Of the code in `span`, without its layout and comments.
    pub fn fingerprint(&self, span: Span) -> u32 {
        fingerprint(lexer::code_texts(self.source, span, self.grammar.dialect()))
    }

    /// Gives a trait to the function that the code at `place` belongs to.
    pub fn mark(&mut self, place: Place, traits: Traits) {
        if let Place::Code(Some(index)) = place {
            self.found.drafts.declarations[index].traits.insert(traits);
        }
    }

    pub fn enter(&mut self, node: impl Into<Option<Node<'t>>>, place: Place) {
        if let Some(node) = node.into().filter(|node| self.is_worth_visiting(*node, place)) {
            self.pending.push(Item { node, start: node.start_byte(), place });
        }
    }

    pub fn enter_children(&mut self, parent: impl Into<Option<Node<'t>>>, place: Place) {
        let Some(parent) = parent.into() else { return };
        let first = self.pending.len();
        let mut attributes_start = None;
        self.cursor.reset(parent);
        let mut more = self.cursor.goto_first_child();
        while more {
            let node = self.cursor.node();
            if node.is_named() && (!node.is_extra() || node.is_error()) {
                if self.grammar.rules().attribute.is_some_and(|attribute| node.kind() == attribute) {
                    attributes_start.get_or_insert(node.start_byte());
                } else {
                    let start = attributes_start.take().unwrap_or(node.start_byte());
                    if self.is_worth_visiting(node, place) {
                        self.pending.push(Item { node, start, place });
                    }
                }
            }
            more = self.cursor.goto_next_sibling();
        }
        self.pending[first..].reverse();
    }

    fn is_worth_visiting(&self, node: Node<'_>, place: Place) -> bool {
        !place.is_code() || self.clues.any_in(node.span())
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

pub fn declarations(parsed: &Parsed, source: &str, grammar: Grammar) -> Drafts {
    let conditions = if grammar == Grammar::CSharp { super::csharp::conditions(source) } else { Vec::new() };
    let drafts = Drafts { problems: parsed.problems.clone(), conditions, ..Drafts::default() };
    let mut found = Findings { drafts, embedded: Vec::new(), exports: Vec::new(), blocks: Vec::new() };
    let clues = Clues::find(source, grammar.rules().clues);
    let walk = |root: Node<'_>, place: Place, found: &mut Findings| {
        let mut walk = Walk { source, grammar, found, clues: &clues, pending: Vec::new(), cursor: root.walk() };
        walk.enter_children(root, place);
        while let Some(item) = walk.pending.pop() {
            if item.node.is_error() {
                walk.enter_children(item.node, item.place);
            } else {
                (grammar.rules().visit)(&mut walk, item);
            }
        }
    };
    for tree in &parsed.trees {
        walk(tree.root_node(), Place::Module, &mut found);
    }
    while let Some((span, place)) = found.embedded.pop() {
        match (!parsed.budget.is_spent()).then(|| grammar.parse(source.as_bytes(), span, &parsed.budget)) {
            Some(Some(tree)) => walk(tree.root_node(), place, &mut found),
            _ => found.drafts.problems.push(span),
        }
    }
    found.drafts.declarations.retain(|draft| !draft.name.is_empty() || draft.body.is_some());
    super::typescript::apply_exports(&mut found);
    found.drafts.is_unfinished = parsed.budget.was_exceeded();
    found.drafts
}

pub trait NodeExt<'t>: Copy {
    fn span(self) -> Span;
    fn field(self, name: &str) -> Option<Node<'t>>;
    fn fields(self, name: &str) -> Vec<Node<'t>>;
    /// The named children, without comments.
    fn parts(self) -> Vec<Node<'t>>;
    /// The first child of a kind, which may be a keyword.
    fn child_of_kind(self, kind: &str) -> Option<Node<'t>>;
    /// Unlike `end_byte`, this leaves out the comments that a node with no closing token takes in.
    fn last_token_end(self) -> usize;
}

impl<'t> NodeExt<'t> for Node<'t> {
    fn span(self) -> Span {
        self.byte_range().into()
    }

    fn field(self, name: &str) -> Option<Node<'t>> {
        self.child_by_field_name(name).filter(|child| !child.is_missing())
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
