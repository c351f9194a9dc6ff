//! What the captures of a `facts.scm` mean. docs/extending.md lists them for whoever writes one.

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use crate::model::{CallSite, Export, ExportedAs, ImportKind, Role, ScopeKind, Span};
use crate::syntax::NodeExt;
use crate::syntax::query::Captures;

/// In no order.
#[derive(Default)]
pub struct Captured<'t> {
    pub scopes: Vec<(Span, ScopeKind)>,
    pub bindings: Vec<CapturedBinding<'t>>,
    /// The parts of patterns that bind nothing, by their nodes' ids.
    pub unbound: FxHashSet<usize>,
    /// Names that a scope declares to be an outer one's.
    pub outer_names: Vec<Span>,
    pub imports: Vec<CapturedImport>,
    pub import_statements: Vec<Span>,
    /// Each path, after the span whose imports come from it.
    pub modules: Vec<(Span, Span)>,
    /// The statements that export what they import.
    pub reexports: Vec<Span>,
    pub exports: Vec<Export>,
    /// Names that are used, although they are keywords or are declared there too.
    pub uses: Vec<Span>,
    /// Words that the grammar names, and that refer to nothing.
    pub keywords: FxHashSet<Span>,
    pub labels: FxHashSet<Span>,
    /// Literals in which `{name}` is a use.
    pub templates: Vec<Span>,
    pub receivers: Vec<Span>,
    /// Each call, after where its callee ends.
    pub calls: Vec<(usize, CallSite)>,
    /// From the end of `f<T>` to that of `f`.
    pub applied: FxHashMap<usize, usize>,
    /// Where the tree has only tokens.
    pub unparsed: Vec<Span>,
    pub docstrings: Vec<Span>,
}

pub struct CapturedBinding<'t> {
    /// A name, or a pattern of several.
    pub target: Span,
    pub pattern: Option<Node<'t>>,
    pub role: Role,
    pub is_hoisted: bool,
    pub visible_from: Option<usize>,
    pub stated_type: Option<Span>,
}

pub struct CapturedImport {
    pub kind: ImportKind,
    pub item: Span,
    pub alias: Option<Span>,
}

impl<'t> Captured<'t> {
    pub fn take(&mut self, captures: &Captures<'_, 't>) {
        for (name, node) in captures.iter() {
            let span = node.span();
            let binding = |role: Role| CapturedBinding {
                target: span,
                pattern: Some(node),
                role,
                is_hoisted: name == "variable.hoisted",
                visible_from: captures.span("visible.after").map(Span::end),
                stated_type: captures.get("type").map(|of| without_colon(of).span()),
            };
            let import = |kind: ImportKind| CapturedImport { kind, item: span, alias: captures.span("alias") };
            match name {
                "scope" => self.scopes.push((span, ScopeKind::Block)),
                "scope.function" => self.scopes.push((span, ScopeKind::Function)),
                "scope.class" => self.scopes.push((span, ScopeKind::Class)),
                "parameter" => self.bindings.push(binding(Role::Parameter)),
                "type_parameter" => self.bindings.push(binding(Role::TypeParameter)),
                "variable" | "variable.hoisted" => self.bindings.push(binding(Role::Variable)),
                "declaration" => self.bindings.push(binding(Role::Declaration)),
                "unbound" => drop(self.unbound.insert(node.id())),
                "outer" => self.outer_names.push(span),
                "import" => self.import_statements.push(span),
                "module" => self.modules.extend(captures.span("from").map(|from| (from, span))),
                "import.name" => self.imports.push(import(ImportKind::Name)),
                "import.default" => self.imports.push(import(ImportKind::Default)),
                "import.module" => self.imports.push(import(ImportKind::Module)),
                "import.everything" => self.imports.push(import(ImportKind::Everything)),
                "reexport" => self.reexports.push(span),
                "export" => {
                    let exported_as = captures.span("alias").map_or(ExportedAs::Itself, ExportedAs::Alias);
                    self.exports.push(Export { item: span, exported_as });
                }
                "export.default" => self.exports.push(Export { item: span, exported_as: ExportedAs::Default }),
                "use" => self.uses.push(span),
                "keyword" => drop(self.keywords.insert(span)),
                "label" => drop(self.labels.insert(span)),
                "template" => self.templates.push(span),
                "receiver" => self.receivers.push(span),
                "callee" => self.calls.push((span.end(), call_site(span, captures))),
                "applied" => self.applied.extend(captures.span("generic").map(|generic| (span.end(), generic.end()))),
                "unparsed" => self.unparsed.push(span),
                "docstring" => self.docstrings.push(span),
                // These only say more of another capture.
                "type" | "visible.after" | "alias" | "from" | "arguments" | "argument" | "generic" => {}
                _ => assert!(name.starts_with('_'), "@{name} is no capture of a facts query"),
            }
        }
    }
}

fn without_colon(annotation: Node<'_>) -> Node<'_> {
    annotation.child(0).filter(|first| first.kind() == ":").and_then(|_| annotation.parts().pop()).unwrap_or(annotation)
}

fn call_site(callee: Span, captures: &Captures<'_, '_>) -> CallSite {
    let (list, only) = (captures.get("arguments"), captures.get("argument"));
    let arguments = list.map(NodeExt::parts).unwrap_or_default().into_iter().chain(only).map(NodeExt::span).collect();
    CallSite { end: list.or(only).map_or(callee.end(), |last| last.end_byte()), arguments }
}
