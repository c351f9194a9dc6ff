//! What a language's walk over its tree writes its facts with.

mod control;
mod declarations;
mod expressions;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Tree};

use super::recovery::Parsed;
use super::{Code, NodeExt, Parsing};
use crate::limits::MAX_EXPRESSION_DEPTH;
use crate::model::{
    BindingId, Declaration, FileFacts, FunctionId, LexicalScope, Outline, ScopeId, ScopeKind, ShapeId, Space, Span,
    Term, TermId, TokenKind, UseForm, Word, with_stack,
};

type IsWanted<'a> = &'a dyn Fn(Span) -> bool;

#[derive(Clone, Copy)]
pub struct Lowerer {
    /// Takes any statement or expression.
    pub visit: fn(&mut Lowering<'_>, Node<'_>) -> TermId,
    /// Takes the whole file.
    pub root: fn(&mut Lowering<'_>, Node<'_>),
    /// The kinds of node that are names. One that `visit` passes over is still a use.
    pub names: &'static [&'static str],
    /// Whether `visit` passes over none in a tree that it can read whole, which saves a second walk.
    pub visits_every_name: bool,
    /// What makes a keyword a name, and is no part of it.
    pub escape: Option<&'static str>,
    /// Whether a function's body can tell other code something, as by giving its object a field.
    pub body_declares: fn(body: &str) -> bool,
    /// The runs of statements in a body that are not wanted, and tell the rest nothing. Each starts with an ASCII character.
    pub inert_statements: fn(source: &str, body: Span, wanted: IsWanted<'_>) -> Vec<Span>,
    /// Whether code so seldom uses a method that even its header is read only when its name is looked up.
    pub is_seldom_used: fn(Declaration<'_>) -> bool,
    /// Runs when the whole file has been visited.
    pub finish: fn(&mut Lowering<'_>),
}

impl Lowerer {
    pub const fn new(visit: fn(&mut Lowering<'_>, Node<'_>) -> TermId, names: &'static [&'static str]) -> Self {
        Self {
            visit,
            root: |lowering, root| lowering.children(root),
            names,
            visits_every_name: false,
            escape: None,
            body_declares: |_| false,
            inert_statements: |_, _, _| Vec::new(),
            is_seldom_used: |_| false,
            finish: |_| {},
        }
    }
}

/// Where in the file the walk is.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    pub scope: ScopeId,
    pub block: Span,
    pub function: Option<FunctionId>,
    /// What the function's `return` is wanted to give, if that is stated.
    pub stated_result: Option<TermId>,
    pub shape: Option<ShapeId>,
    /// The value of `this`.
    pub this: TermId,
    /// What a pattern or a case is compared with.
    pub subject: TermId,
}

pub struct Lowering<'a> {
    pub source: &'a str,
    pub facts: FileFacts,
    pub here: Surroundings,
    pub parsing: &'a Parsing,
    /// The shapes that stand for a name and are declared piecemeal, as a prototype is.
    pub open_shapes: FxHashMap<Word, ShapeId>,
    /// The names that are assigned to, each with the scope of the assignment and its value.
    pub reassigned: Vec<(ScopeId, Word, TermId)>,
    /// The names that a scope declares to be an outer one's, with that one.
    pub outer_names: FxHashMap<(ScopeId, Word), ScopeId>,
    lowerer: Lowerer,
    parsed: &'a Parsed,
    /// The type parameters that are in scope.
    generics: Vec<BindingId>,
    /// By where a test of a type stands: what it tests, for which type, and the outcome that shows it.
    tests: FxHashMap<Span, (Span, TermId, bool)>,
    /// Words that the grammar calls names, and that refer to nothing.
    ignored: Vec<Span>,
    depth: usize,
    was_cut_short: bool,
}

pub(super) fn lower(
    parsed: &Parsed,
    outline: Arc<Outline>,
    source: &str,
    parsing: &Parsing,
    lowerer: Lowerer,
) -> FileFacts {
    let mut lowering = Lowering {
        source,
        facts: FileFacts::new(outline, source.len()),
        here: Surroundings { block: Span::new(0, source.len()), ..Surroundings::default() },
        parsing,
        open_shapes: FxHashMap::default(),
        reassigned: Vec::new(),
        outer_names: FxHashMap::default(),
        lowerer,
        parsed,
        generics: Vec::new(),
        tests: FxHashMap::default(),
        ignored: Vec::new(),
        depth: 0,
        was_cut_short: false,
    };
    // The walk reads what a macro encloses for itself.
    let mut read_until = 0;
    let trees: Vec<&Tree> = (parsed.trees.all.iter())
        .filter(|(span, _)| read_until <= span.start() && std::mem::replace(&mut read_until, span.end()) <= span.end())
        .map(|(_, tree)| tree)
        .collect();
    trees.iter().for_each(|tree| (lowerer.root)(&mut lowering, tree.root_node()));
    lowering.facts.sort();
    (lowerer.finish)(&mut lowering);
    let is_whole = !lowering.was_cut_short && trees.iter().all(|tree| !tree.root_node().has_error());
    let (is_done, uses) = (lowerer.visits_every_name && is_whole, lowering.facts.uses.len());
    if !is_done || cfg!(debug_assertions) {
        lowering.ignored.sort();
        trees.iter().for_each(|tree| lowering.add_unvisited_names(tree));
        lowering.facts.sort();
    }
    debug_assert!(!is_done || lowering.facts.uses.len() == uses, "passed over {:?}", lowering.facts.uses[uses].name);
    lowering.facts
}

impl<'a> Lowering<'a> {
    pub fn text(&self, node: Node<'_>) -> &'a str {
        // A fragment ends with a token that the file may have no room for.
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn term(&mut self, term: Term) -> TermId {
        self.facts.add(term)
    }

    /// Visits a statement or an expression, if there is one.
    pub fn value<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> TermId {
        self.descend(node, self.lowerer.visit)
    }

    pub fn children(&mut self, node: Node<'_>) {
        for child in node.parts() {
            self.value(child);
        }
    }

    /// For a node that holds names, and has no type worth knowing.
    pub fn opaque(&mut self, node: Node<'_>) -> TermId {
        self.children(node);
        TermId::UNKNOWN
    }

    /// Every recursion goes through this. What lies too deep is left to the search for names that were passed over.
    pub fn descend<'t, T: Default>(
        &mut self,
        node: impl Into<Option<Node<'t>>>,
        visit: impl FnOnce(&mut Self, Node<'t>) -> T,
    ) -> T {
        let is_readable = |node: &Node<'_>| self.depth < MAX_EXPRESSION_DEPTH && !node.is_missing() && !node.is_error();
        let Some(node) = node.into() else { return T::default() };
        if !is_readable(&node) {
            self.was_cut_short = true;
            return self.salvage(node);
        }
        self.depth += 1;
        let outcome = with_stack(|| visit(self, node));
        self.depth -= 1;
        outcome
    }

    /// Whole constructs may stand among the debris of a syntax error.
    fn salvage<T: Default>(&mut self, error: Node<'_>) -> T {
        if error.is_error() && self.depth < MAX_EXPRESSION_DEPTH {
            self.depth += 1;
            let is_whole = |part: &Node<'_>| part.child_count() > 1 && !self.follows_dot(part.start_byte());
            for part in error.parts().into_iter().filter(is_whole).collect::<Vec<_>>() {
                self.value(part);
            }
            self.depth -= 1;
        }
        T::default()
    }

    fn follows_dot(&self, offset: usize) -> bool {
        self.source.get(..offset).is_some_and(|before| before.trim_end().ends_with(['.', ':']))
    }

    /// Runs `work` in other surroundings, and then goes back.
    pub fn at<T>(&mut self, here: Surroundings, work: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, generics) = (std::mem::replace(&mut self.here, here), self.generics.len());
        let outcome = work(self);
        self.here = outer;
        self.generics.truncate(generics);
        outcome
    }

    /// A scope within the present one, which is not entered.
    pub fn open_scope(&mut self, kind: ScopeKind, span: Span) -> ScopeId {
        self.facts.add(LexicalScope { span, kind, parent: Some(self.here.scope), shape: None, globs: Vec::new() })
    }

    pub fn in_scope<T>(&mut self, kind: ScopeKind, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.open_scope(kind, span);
        self.at(Surroundings { scope, block: span, ..self.here }, work)
    }

    pub fn within<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        self.at(Surroundings { scope, ..self.here }, work)
    }

    /// Visits a node's children in a scope of their own, and returns the last one's value.
    pub fn block(&mut self, node: Node<'_>) -> TermId {
        self.in_scope(ScopeKind::Block, node.span(), |lowering| lowering.last_value(node))
    }

    /// The nearest scope that is no block.
    pub fn hoisting_scope(&self) -> ScopeId {
        let mut around = self.facts.scopes_around(self.here.scope);
        around.find(|&scope| self.facts[scope].kind != ScopeKind::Block).unwrap_or_default()
    }

    pub fn ignore(&mut self, node: Node<'_>) -> TermId {
        self.ignored.push(node.span());
        TermId::UNKNOWN
    }

    /// Parses `code` as if it stood at `start`: for what a string or a macro holds. `None` if it has an error.
    pub fn parse_fragment(&self, start: usize, code: &str) -> Option<Tree> {
        self.parsing.parse_at(start, code.as_bytes(), &self.parsed.budget).filter(|tree| !tree.root_node().has_error())
    }

    /// For code that could not be parsed: any word in it may be a use, as may one in the value of an attribute.
    pub fn unparsed(&mut self, span: Span) -> TermId {
        for token in Code::lexed(self.source, self.parsing.spelling).tokens(span) {
            let is_value = token.kind == TokenKind::Literal && self.source[..token.span.start()].ends_with('=');
            if is_value {
                with_stack(|| self.unparsed(Span::new(token.span.start() + 1, token.span.end())));
            } else if token.kind == TokenKind::Word {
                self.add_guess(token.span);
            }
        }
        TermId::UNKNOWN
    }

    fn add_unvisited_names(&mut self, tree: &Tree) {
        let language = tree.language();
        let ids =
            |kinds: &[&str]| -> Vec<u16> { kinds.iter().map(|kind| language.id_for_node_kind(kind, true)).collect() };
        let (names, unread) = (ids(self.lowerer.names), ids(self.parsing.unread));
        let (mut cursor, mut ignored) = (tree.walk(), 0);
        loop {
            if cursor.goto_first_child() {
                continue;
            }
            let leaf = cursor.node();
            if names.contains(&leaf.kind_id()) && !leaf.is_missing() {
                let name = leaf.span();
                ignored += self.ignored[ignored..].iter().take_while(|span| span.end() <= name.start()).count();
                if !self.ignored.get(ignored).is_some_and(|span| span.overlaps(name)) {
                    self.add_if_unvisited(name);
                }
            } else if unread.contains(&leaf.kind_id()) {
                let code = Code::lexed(self.text(leaf), self.parsing.spelling);
                for token in code.all_tokens().iter().filter(|token| token.kind == TokenKind::Word) {
                    self.add_if_unvisited(Span::new(
                        leaf.start_byte() + token.span.start(),
                        leaf.start_byte() + token.span.end(),
                    ));
                }
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
    }

    fn add_if_unvisited(&mut self, name: Span) {
        if self.facts.is_name(name) || self.source.get(name.range()).is_none_or(|spelled| spelled == "_") {
            return;
        }
        self.add_guess(name);
    }

    fn add_guess(&mut self, name: Span) {
        let form = if self.follows_dot(name.start()) { UseForm::Member(TermId::UNKNOWN) } else { UseForm::Unparsed };
        let term = self.use_at(name, form, Space::all());
        if self.source[name.end()..].trim_start_matches('!').starts_with('(') {
            self.call_with_any(term, name.end());
        }
    }
}
