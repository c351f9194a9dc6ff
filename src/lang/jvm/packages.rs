//! A file's package and imports. A name is looked for among the named imports, in the package, and then in the globs.

use tree_sitter::Node;

use crate::model::{Role, ScopeId, ScopeKind, Space, Span, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

pub struct FileScopes {
    /// Where a path starts.
    root: ScopeId,
    globs: ScopeId,
    /// The innermost.
    pub imports: ScopeId,
}

impl FileScopes {
    pub fn open(l: &mut Lowering<'_>) -> Self {
        let (span, package) = (Span::new(0, l.source.len()), l.facts.outline.package.as_str().into());
        let root = l.open_scope(ScopeKind::Namespace("".into()), span);
        let globs = l.within(root, |l| l.open_scope(ScopeKind::Block, span));
        let package = l.within(globs, |l| l.open_scope(ScopeKind::Namespace(package), span));
        Self { root, globs, imports: l.within(package, |l| l.open_scope(ScopeKind::Block, span)) }
    }

    pub fn import(&self, l: &mut Lowering<'_>, path: &[Node<'_>], alias: Option<Node<'_>>, is_glob: bool) {
        let (Some(&first), Some(&last)) = (path.first(), path.last()) else { return };
        let mut steps = vec![l.within(self.root, |l| l.name(first, Space::all()))];
        for &name in &path[1..] {
            steps.push(l.member(first, steps[steps.len() - 1], Some(name), Space::all()));
        }
        if is_file_class(l.text(last)) && steps.len() > 1 {
            steps.pop();
        }
        let value = steps[steps.len() - 1];
        match is_glob {
            true => _ = l.import_all(self.globs, value),
            false => _ = l.bind_in(self.imports, alias.unwrap_or(last).span(), Role::Import, value),
        }
    }
}

/// Java finds what stands at the top of `Cart.kt` in a class `CartKt`, which is to it as the package is.
pub fn is_file_class(name: &str) -> bool {
    name.ends_with("Kt") && name.starts_with(char::is_uppercase)
}

pub fn own_package(l: &mut Lowering<'_>) -> TermId {
    let scope = l.open_scope(ScopeKind::Namespace(l.facts.outline.package.as_str().into()), Span::default());
    l.term(Term::Scope(scope))
}

pub fn is_at_top(l: &Lowering<'_>) -> bool {
    l.facts[l.here.scope].parent.is_some_and(|outer| matches!(l.facts[outer].kind, ScopeKind::Namespace(_)))
}

/// Where what is declared here is bound. The table of the standard library is searched by its file's scope.
pub fn declaring_scope(l: &Lowering<'_>) -> ScopeId {
    match l.facts[l.here.scope].parent.filter(|_| is_at_top(l)) {
        Some(_) if l.facts.outline.package.is_empty() => ScopeId::FILE,
        package => package.unwrap_or(l.here.scope),
    }
}

/// A value of the type around the present place that has this name, as `this@Till` and `Till.this` ask for.
pub fn enclosing_this(l: &mut Lowering<'_>, name: &str) -> TermId {
    let mut shapes = l.facts.scopes_around(l.here.scope).filter_map(|scope| l.facts[scope].shape);
    let named = shapes.find(|&shape| l.facts[shape].name.is_some_and(|id| l.facts[id].name.of(l.source) == name));
    drop(shapes);
    named.map_or(TermId::UNKNOWN, |shape| l.term(Term::This(shape)))
}
