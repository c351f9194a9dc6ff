//! What the captures of a `facts.scm` mean. docs/extending.md lists them for whoever writes one.

use rustc_hash::FxHashSet;

use crate::model::{Role, ScopeKind, Span};
use crate::syntax::NodeExt;
use crate::syntax::query::Captures;

/// In no order.
#[derive(Default)]
pub struct Captured {
    pub scopes: Vec<(Span, ScopeKind)>,
    pub bindings: Vec<CapturedBinding>,
    /// Names that are used, although they are declared there too.
    pub uses: Vec<Span>,
    /// Words that the grammar names, and that refer to nothing.
    pub keywords: FxHashSet<Span>,
    pub labels: FxHashSet<Span>,
    pub receivers: Vec<Span>,
    pub calls: Vec<CapturedCall>,
}

pub struct CapturedBinding {
    pub name: Span,
    pub role: Role,
    pub visible_from: usize,
    /// For an import under another name, the first.
    pub original: Option<Span>,
}

pub struct CapturedCall {
    pub callee_end: usize,
    pub arguments: usize,
    pub end: usize,
}

impl Captured {
    pub fn take(&mut self, captures: &Captures<'_, '_>) {
        for (name, node) in captures.iter() {
            let span = node.span();
            let visible_from = captures.span("visible.after").map_or(0, Span::end);
            let binding = |role: Role| CapturedBinding { name: span, role, visible_from, original: None };
            match name {
                "scope" => self.scopes.push((span, ScopeKind::Block)),
                "scope.function" => self.scopes.push((span, ScopeKind::Function)),
                "parameter" => self.bindings.push(binding(Role::Parameter)),
                "variable" => self.bindings.push(binding(Role::Variable)),
                "use" => self.uses.push(span),
                "keyword" => drop(self.keywords.insert(span)),
                "label" => drop(self.labels.insert(span)),
                "receiver" => self.receivers.push(span),
                "callee" => {
                    let list = captures.get("arguments");
                    let (arguments, end) = (list.map_or(0, |list| list.parts().len()), list.unwrap_or(node).end_byte());
                    self.calls.push(CapturedCall { callee_end: span.end(), arguments, end });
                }
                // These only say more of another capture.
                "visible.after" | "arguments" => {}
                _ => assert!(name.starts_with('_'), "@{name} is no capture of a facts query"),
            }
        }
    }
}
