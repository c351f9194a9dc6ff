//! Uses, calls, and the terms that are made of other terms.

use tree_sitter::Node;

use super::Lowering;
use crate::model::{Argument, Call, Space, Span, Term, TermId, Use, UseForm, without_backticks};
use crate::syntax::NodeExt;

impl Lowering<'_> {
    pub(super) fn unescaped(&self, name: Span) -> Span {
        let name = without_backticks(name, self.source);
        let spelled = self.source.get(name.range()).unwrap_or_default();
        let escape = self.lowerer.escape.filter(|escape| spelled.starts_with(escape));
        Span::new(name.start() + escape.map_or(0, str::len), name.start() + spelled.len())
    }

    pub fn use_at(&mut self, name: Span, form: UseForm, space: Space) -> TermId {
        let (start, name) = (name.start() as u32, self.unescaped(name));
        let id = self.facts.add(Use {
            name,
            scope: self.here.scope,
            form,
            space,
            start,
            call: None,
            type_arguments: 0,
            is_annotation: false,
        });
        self.term(Term::Use(id))
    }

    pub fn name(&mut self, name: Node<'_>, space: Space) -> TermId {
        self.use_at(name.span(), UseForm::Bare, space)
    }

    /// `access` is all of `a.b`.
    pub fn member(&mut self, access: Node<'_>, receiver: TermId, name: Option<Node<'_>>, space: Space) -> TermId {
        let Some(name) = name else { return TermId::UNKNOWN };
        let term = self.use_at(name.span(), UseForm::Member(receiver), space);
        self.facts.uses.last_mut().expect("one was just added").start = access.start_byte() as u32;
        term
    }

    pub fn label(&mut self, name: Node<'_>, owner: TermId) -> TermId {
        self.use_at(name.span(), UseForm::Label(owner), Space::VALUE | Space::FIELD)
    }

    pub fn call(&mut self, callee: TermId, arguments: Vec<Argument>, end: usize) -> TermId {
        let values: Vec<TermId> = arguments.iter().map(|argument| argument.value).collect();
        let call = self.term(Term::Call(Box::new(Call { callee, arguments, end })));
        let mut called = callee;
        while let Term::Apply(inner, _) | Term::Subscript(inner, ..) = self.facts[called] {
            called = inner;
        }
        if let Term::Use(id) = self.facts[called] {
            self.facts[id].call = Some(call);
        }
        for (index, value) in values.into_iter().enumerate() {
            self.expect(value, |lowering| lowering.term(Term::Parameter(call, index as u32)));
        }
        call
    }

    /// A keyword that calls a constructor of the type of `made`.
    pub fn constructing_word(&mut self, keyword: Node<'_>, made: TermId) -> TermId {
        let class = self.type_of(made);
        self.use_at(keyword.span(), UseForm::Means(class), Space::TYPE)
    }

    /// A value of the first base of the type around.
    pub fn first_base(&self) -> TermId {
        self.here.shape.and_then(|shape| self.facts[shape].bases.first().copied()).unwrap_or_default()
    }

    pub fn superclass(&mut self) -> TermId {
        self.here.shape.map_or(TermId::UNKNOWN, |shape| self.term(Term::Super(shape)))
    }

    /// A call whose arguments are not known.
    pub fn call_with_any(&mut self, callee: TermId, end: usize) -> TermId {
        self.call(callee, vec![Argument { is_spread: true, ..TermId::UNKNOWN.into() }], end)
    }

    /// A field that the source reads without naming it.
    pub fn implied_member(&mut self, receiver: TermId, name: &str) -> TermId {
        self.term(Term::Member(receiver, name.into()))
    }

    /// Methods that the source calls without naming them, each on the result of the one before.
    pub fn implied_calls(&mut self, receiver: TermId, methods: &[&str]) -> TermId {
        methods.iter().fold(receiver, |receiver, method| {
            let callee = self.implied_member(receiver, method);
            self.call_with_any(callee, 0)
        })
    }

    /// Says what is wanted where `term` stands, if that can matter to it.
    pub fn expect(&mut self, term: TermId, wanted: impl FnOnce(&mut Self) -> TermId) {
        if self.takes_context(term) {
            let wanted = wanted(self);
            self.facts.contexts.insert(term, wanted);
        }
    }

    fn takes_context(&self, term: TermId) -> bool {
        matches!(self.facts[term], Term::Function(_) | Term::Object(_) | Term::Contextual)
            || self.facts.contexts.contains_key(&term)
    }

    /// Hands what is wanted of `whole` on to its `parts`, each by way of `select`.
    pub fn hand_on(&mut self, whole: TermId, parts: &[TermId], select: impl Fn(&mut Self, TermId, usize) -> TermId) {
        for (index, &part) in parts.iter().enumerate() {
            self.expect(part, |lowering| {
                lowering.facts.contexts.entry(whole).or_insert(TermId::UNKNOWN);
                let wanted = lowering.term(Term::Expected(whole));
                select(lowering, wanted, index)
            });
        }
    }

    pub fn instance(&mut self, of: TermId) -> TermId {
        self.term(Term::Instance(of))
    }

    pub fn type_of(&mut self, value: TermId) -> TermId {
        self.term(Term::TypeOf(value))
    }

    pub fn position(&mut self, of: TermId, index: usize) -> TermId {
        self.term(Term::Position(of, index as u32))
    }

    pub fn apply(&mut self, generic: TermId, arguments: Vec<TermId>) -> TermId {
        if let Term::Use(id) = self.facts[generic] {
            self.facts[id].type_arguments = arguments.len() as u8;
        }
        if arguments.is_empty() { generic } else { self.term(Term::Apply(generic, arguments.into())) }
    }

    /// A value of a type from the standard library's table.
    pub fn standard(&mut self, name: &'static str, arguments: &[TermId]) -> TermId {
        let generic = self.term(Term::Standard(name));
        let applied = self.apply(generic, arguments.to_vec());
        self.instance(applied)
    }

    pub fn either(&mut self, options: Vec<TermId>) -> TermId {
        match options[..] {
            [] => TermId::UNKNOWN,
            [only] => only,
            _ => {
                let whole = self.term(Term::Either(options.clone().into()));
                self.hand_on(whole, &options, |_, wanted, _| wanted);
                whole
            }
        }
    }

    pub fn both(&mut self, parts: Vec<TermId>) -> TermId {
        let whole = self.term(Term::Both(parts.clone().into()));
        self.hand_on(whole, &parts, |_, wanted, _| wanted);
        whole
    }

    /// A value that orders guesses, and supports no claim.
    pub fn likely(&mut self, value: TermId) -> TermId {
        self.either(vec![value, TermId::UNKNOWN])
    }

    pub fn tuple(&mut self, elements: Vec<TermId>) -> TermId {
        let whole = self.term(Term::Tuple(elements.clone().into()));
        self.hand_on(whole, &elements, Self::position);
        whole
    }

    /// The values of a node's named children.
    pub fn values(&mut self, node: Node<'_>) -> Vec<TermId> {
        node.parts().into_iter().map(|part| self.value(part)).collect()
    }

    /// The value of its last named child, after the others.
    pub fn last_value(&mut self, node: Node<'_>) -> TermId {
        self.values(node).pop().unwrap_or_default()
    }

    pub fn arithmetic(&mut self, operation: Node<'_>) -> TermId {
        let (left, right) = (self.value(operation.field("left")), self.value(operation.field("right")));
        self.term(Term::Arithmetic(left, right))
    }
}
