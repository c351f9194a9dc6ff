//! All that one text says of its names. It depends on no other file, so it serves any root and any revision.

use std::sync::Arc;

use super::{Outline, Span, Text};

/// Each list is in order of position.
pub struct FileFacts {
    pub outline: Arc<Outline>,
    pub imports: Vec<Import>,
    pub exports: Vec<Export>,
    /// The first is the whole file.
    pub scopes: Vec<LexicalScope>,
    pub bindings: Vec<Binding>,
    pub uses: Vec<Use>,
    /// Documentation that stands at the start of a body.
    pub docstrings: Vec<Span>,
}

/// One thing that a statement brings in.
pub struct Import {
    pub statement: Span,
    /// The pieces of the path that it comes from, outermost first, without quotes.
    pub module: Vec<Span>,
    pub kind: ImportKind,
    pub item: Span,
    pub alias: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    /// `item` is the name that the module knows it by.
    Name,
    /// `item` is the name that this file gives it.
    Default,
    /// `item` is the module's path, or the name that this file gives it.
    Module,
    /// `item` is the wildcard.
    Everything,
}

/// What other files may use.
pub struct Export {
    /// The name of a declaration, a use of one, or an import's item.
    pub item: Span,
    pub exported_as: ExportedAs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportedAs {
    Itself,
    Alias(Span),
    Default,
}

pub struct LexicalScope {
    pub span: Span,
    pub kind: ScopeKind,
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Block,
    /// What is hoisted stops here.
    Function,
    /// The same, and the scopes inside it do not see its variables.
    Class,
}

/// A place that gives a name its meaning.
pub struct Binding {
    pub name: Span,
    pub role: Role,
    pub scope: usize,
    pub visible_from: usize,
    pub stated_type: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Parameter,
    TypeParameter,
    Variable,
    /// A field, or a function with the type of its result. Its outline row says who sees it.
    Declaration,
}

pub struct Use {
    pub name: Span,
    /// `a.b()` for `c` in `a.b().c`.
    pub receiver: Option<Span>,
    pub call: Option<Box<CallSite>>,
    /// It names a parameter, key or field that is given a value, as the first `a` in `f(a=a)` does.
    pub is_label: bool,
}

pub struct CallSite {
    /// Where its arguments end, or its name if it has none.
    pub end: usize,
    pub arguments: Vec<Span>,
}

impl Import {
    /// The name that this file calls it by.
    pub fn bound(&self) -> Span {
        self.alias.unwrap_or(self.item)
    }
}

/// The first of `items`, which are in order and apart, that overlaps `span`.
fn overlapping<T>(items: &[T], span: Span, span_of: fn(&T) -> Span) -> Option<&T> {
    items
        .get(items.partition_point(|item| span_of(item).end() <= span.start()))
        .filter(|item| span_of(item).overlaps(span))
}

impl FileFacts {
    /// With nothing yet but its outline and the scope of the whole file.
    pub fn new(outline: Arc<Outline>, text: &Text) -> Self {
        let scopes = vec![LexicalScope { span: Span::new(0, text.len()), kind: ScopeKind::Function, parent: None }];
        Self {
            outline,
            imports: Vec::new(),
            exports: Vec::new(),
            scopes,
            bindings: Vec::new(),
            uses: Vec::new(),
            docstrings: Vec::new(),
        }
    }

    pub fn use_at(&self, word: Span) -> Option<&Use> {
        overlapping(&self.uses, word, |one| one.name)
    }

    pub fn uses_within(&self, span: Span) -> impl Iterator<Item = &Use> {
        let later = &self.uses[self.uses.partition_point(|one| one.name.start() < span.start())..];
        later.iter().take_while(move |one| span.contains(one.name))
    }

    pub fn binding_at(&self, word: Span) -> Option<&Binding> {
        overlapping(&self.bindings, word, |one| one.name)
    }

    /// Whether `word` is a name in code, and not only the one that a declaration gives.
    pub fn mentions(&self, word: Span) -> bool {
        self.use_at(word).is_some()
            || (self.binding_at(word).is_some() && self.outline.named_at(word.start()).is_none())
    }

    pub fn is_called(&self, word: Span) -> bool {
        self.use_at(word).is_some_and(|one| one.call.is_some())
    }

    pub fn is_in_import(&self, offset: usize) -> bool {
        self.imports.iter().any(|import| import.statement.holds(offset))
    }

    /// The indices of the scopes that hold `offset`, innermost first.
    pub fn scopes_around(&self, offset: usize) -> impl Iterator<Item = usize> {
        let last_started = self.scopes.partition_point(|scope| scope.span.start() <= offset).checked_sub(1);
        let chain = std::iter::successors(last_started, |&inner| self.scopes[inner].parent);
        chain.filter(move |&index| self.scopes[index].span.holds(offset))
    }

    /// The binding that the bare name at `word` means, if this file has one.
    pub fn binding_of(&self, text: &Text, word: Span) -> Option<&Binding> {
        if self.use_at(word).is_some_and(|one| one.receiver.is_some() || one.is_label) {
            return None;
        }
        let is_visible = |one: &Binding| {
            one.role != Role::Declaration && (one.visible_from <= word.start() || one.name.overlaps(word))
        };
        let namesakes: Vec<&Binding> =
            self.bindings.iter().filter(|one| text.slice(one.name) == text.slice(word) && is_visible(one)).collect();
        self.scopes_around(word.start()).enumerate().find_map(|(depth, scope)| {
            let hides_variables = depth > 0 && self.scopes[scope].kind == ScopeKind::Class;
            let own =
                namesakes.iter().filter(|one| one.scope == scope && !(hides_variables && one.role == Role::Variable));
            // A later `let` shadows an earlier one. Assignments that are hoisted alike all mean the first.
            own.rev().max_by_key(|one| one.visible_from).copied()
        })
    }

    /// The `a` of an import's `a as name`, or else `name`.
    pub fn original_of<'a>(&self, text: &'a Text, name: &'a str) -> &'a str {
        let renamed = self.imports.iter().find(|import| {
            import.kind == ImportKind::Name && import.alias.is_some_and(|alias| text.slice(alias) == name)
        });
        renamed.map_or(name, |import| text.slice(import.item))
    }
}
