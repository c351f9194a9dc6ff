//! What the captures of a `facts.scm` mean. docs/extending.md lists them for whoever writes one.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{BindingTraits, Role, ScopeKind, Space, Span, Takes};
use crate::syntax::NodeExt;
use crate::syntax::query::Captures;

/// What only a receiver reaches.
pub const FIELDS: Space = Space::FIELD.union(Space::MARKED);

/// In no order.
#[derive(Default)]
pub struct Captured {
    pub scopes: Vec<(Span, ScopeKind)>,
    /// Whether other files share the names at its top.
    pub is_namespace: bool,
    pub bindings: Vec<CapturedBinding>,
    /// Names that are used, although they are declared there too.
    pub uses: Vec<Span>,
    /// Words that the grammar names, and that refer to nothing.
    pub keywords: FxHashSet<Span>,
    /// Each with the type that it is a field of.
    pub labels: FxHashMap<Span, Option<Span>>,
    pub spaces: FxHashMap<Span, Space>,
    /// Each with its member, where that is not the next word.
    pub receivers: Vec<(Span, Option<Span>)>,
    pub calls: Vec<CapturedCall>,
    pub spreads: FxHashSet<Span>,
    pub trailing: FxHashSet<Span>,
    /// What is said of the name at a span, or of what stands around it.
    pub statements: Vec<(Span, Statement)>,
    /// What the code at a span stands for.
    pub expressions: FxHashMap<Span, Expression>,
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
    pub arguments: Vec<Span>,
    /// All of it, or an empty span at its end.
    pub whole: Span,
}

#[derive(Clone, Copy)]
pub enum Statement {
    Type(Span),
    Value(Span),
    Trait(BindingTraits),
    Assigned,
    /// A parameter, with the name that calls give it.
    Takes(Takes, Option<Span>),
    Result,
    Base {
        comes_first: bool,
    },
    Extended,
    Glob {
        is_private: bool,
        takes_private: bool,
    },
    Export,
}

#[derive(Clone, Copy)]
pub enum Expression {
    This,
    ThisType,
    Super,
    Module,
    Object,
    Same(Span),
    Instance(Span),
}

impl Captured {
    pub fn take(&mut self, captures: &Captures<'_, '_>) {
        let subject = ["variable", "parameter", "alias", "declared"].into_iter().find_map(|name| captures.span(name));
        let (subject, inner) = (subject.unwrap_or_default(), captures.cover("inner").unwrap_or_default());
        let takes = |takes: Takes| Statement::Takes(takes, captures.span("takes.label"));
        for (name, node) in captures.iter() {
            let span = node.span();
            let visible_from = captures.span("visible.after").map_or(0, Span::end);
            let binding = |role: Role| CapturedBinding { name: span, role, visible_from, original: None };
            let mut stands_for = |expression: Expression| _ = self.expressions.insert(span, expression);
            match name {
                "scope" => self.scopes.push((captures.code(name), ScopeKind::Block)),
                "scope.function" => self.scopes.push((captures.code(name), ScopeKind::Function)),
                "namespace" => self.is_namespace = true,
                "parameter" => self.bindings.push(binding(Role::Parameter)),
                "variable" => self.bindings.push(binding(Role::Variable)),
                "alias" => self.bindings.push(binding(Role::Import)),
                "use" => self.uses.push(span),
                "keyword" => drop(self.keywords.insert(span)),
                "label" => {
                    let owner = self.labels.entry(span).or_default();
                    *owner = owner.or(captures.span("label.owner"));
                }
                "space.type" => drop(self.spaces.insert(span, Space::TYPE)),
                "space.value" => drop(self.spaces.insert(span, Space::VALUE)),
                "space.function" => drop(self.spaces.insert(span, Space::METHOD)),
                "space.field" => drop(self.spaces.insert(span, FIELDS)),
                "receiver" => self.receivers.push((span, captures.span("member"))),
                "callee" => self.calls.push(call(captures, span)),
                "spread" => drop(self.spreads.insert(span)),
                "trailing" => drop(self.trailing.insert(span)),
                "type" => self.statements.push((subject, Statement::Type(span))),
                "value" => self.statements.push((subject, Statement::Value(span))),
                "overload" => self.statements.push((span, Statement::Trait(BindingTraits::OVERLOAD))),
                "private" => self.statements.push((span, Statement::Trait(BindingTraits::PRIVATE))),
                "assigned" => self.statements.push((span, Statement::Assigned)),
                "takes" => self.statements.push((span, takes(Takes::One))),
                "takes.optional" => self.statements.push((span, takes(Takes::OneOrNone))),
                "takes.rest" => self.statements.push((span, takes(Takes::Rest))),
                "result" => self.statements.push((span, Statement::Result)),
                "base" | "mixin" => self.statements.push((span, Statement::Base { comes_first: name == "mixin" })),
                "extended" => self.statements.push((span, Statement::Extended)),
                "glob" | "glob.private" | "glob.part" => self.statements.push((
                    span,
                    Statement::Glob { is_private: name == "glob.private", takes_private: name == "glob.part" },
                )),
                "export" => self.statements.push((span, Statement::Export)),
                "this" => stands_for(Expression::This),
                "this.type" => stands_for(Expression::ThisType),
                "super" => stands_for(Expression::Super),
                "module" => stands_for(Expression::Module),
                "same" if inner != span => stands_for(Expression::Same(inner)),
                "instance" => stands_for(Expression::Instance(inner)),
                "object" => {
                    stands_for(Expression::Object);
                    self.scopes.push((span, ScopeKind::Class));
                }
                "field" => self.bindings.push(binding(Role::Field)),
                // These only say more of another capture.
                "visible.after" | "arguments" | "argument" | "call" | "member" | "declared" | "inner" | "same"
                | "label.owner" | "takes.label" => {}
                _ => assert!(name.starts_with('_'), "@{name} is no capture of a facts query"),
            }
        }
    }
}

fn call(captures: &Captures<'_, '_>, callee: Span) -> CapturedCall {
    let list = captures.get("arguments");
    let listed = list.map(NodeExt::parts).unwrap_or_default().into_iter().map(NodeExt::span);
    let whole = captures.span("call").unwrap_or(callee.cover(list.map_or(callee, NodeExt::span)));
    CapturedCall { callee_end: callee.end(), arguments: listed.chain(captures.span("argument")).collect(), whole }
}
