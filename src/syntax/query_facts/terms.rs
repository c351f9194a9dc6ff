//! Joins up what a query captured: receivers, arguments, stated types, imports and bases.

use super::captured::{Captured, Expression, Statement};
use super::declarations::Declared;
use super::scopes::{bind, detached, lexical_binding, scope_around, scope_at};
use super::uses::Uses;
use crate::model::{
    Argument, BindingTraits, FileFacts, FunctionId, Glob, Parameter, Role, ScopeId, ScopeKind, ShapeId, Span, Takes,
    Term, TermId, UseForm, WHOLE_EXPORT, Word,
};

/// Of parentheses, optional types and the like around one expression.
const MAX_WRAPPERS: usize = 16;

pub struct Joiner<'a> {
    pub facts: &'a mut FileFacts,
    pub captured: &'a Captured,
    pub declared: &'a Declared,
    pub uses: &'a Uses,
    pub source: &'a str,
}

impl Joiner<'_> {
    pub fn join(&mut self) {
        for &(id, receiver) in &self.uses.receivers {
            self.facts[id].form = UseForm::Member(self.term(receiver));
        }
        for (call, arguments) in &self.uses.arguments {
            self.pass(*call, arguments);
        }
        for (&label, owner) in &self.captured.labels {
            let owner = owner.map(|owner| self.instance(owner));
            owner.inspect(|&owner| self.set_form(label, UseForm::Label(owner)));
        }
        let mut statements = self.captured.statements.clone();
        // A parameter has its type by the time that it is listed.
        statements.sort_by_key(|&(at, statement)| match statement {
            Statement::Takes(takes, label) => (true, at, takes == Takes::One, label.is_none()),
            Statement::Assigned => (true, at, false, false),
            _ => (false, at, false, false),
        });
        statements.dedup_by(|a, b| a.0 == b.0 && matches!((a.1, b.1), (Statement::Takes(..), Statement::Takes(..))));
        statements.into_iter().for_each(|(at, statement)| _ = self.state(at, statement));
    }

    fn set_form(&mut self, name: Span, form: UseForm) {
        self.facts.uses_at(name).first().copied().inspect(|&id| self.facts[id].form = form);
    }

    fn pass(&mut self, call: TermId, spans: &[Span]) {
        let Term::Call(known) = &self.facts[call] else { return };
        let callee = known.callee;
        for (index, &span) in spans.iter().enumerate() {
            let first =
                self.facts.uses_at(Span::new(span.start(), span.start() + 1)).first().map(|&id| self.facts[id].name);
            let label = first.filter(|name| self.captured.labels.contains_key(name));
            label.inspect(|&label| self.set_form(label, UseForm::Label(callee)));
            let (label, is_spread) =
                (label.map(|name| Word::of(name.of(self.source))), self.captured.spreads.contains(&span));
            let argument = Argument {
                label,
                is_spread,
                is_trailing: self.captured.trailing.contains(&span),
                value: self.term(span),
            };
            if let Term::Call(call) = &mut self.facts[call] {
                call.arguments[index] = argument;
            }
        }
    }

    /// `None` where there is nothing that it could be said of.
    fn state(&mut self, at: Span, statement: Statement) -> Option<()> {
        let named = self.facts.bindings_at(at).last().copied();
        match statement {
            Statement::Type(stated) => self.facts[named?].stated = Some(self.instance(stated)),
            Statement::Value(value) => {
                let (id, value) = (named?, self.term(value));
                match self.facts[self.facts[id].value] {
                    // Its further members are declared one by one.
                    Term::Object(part) => self.facts[part].bases.push(value),
                    Term::Unknown => self.facts[id].value = value,
                    _ => {}
                }
            }
            Statement::Trait(traits) => self.facts[named?].traits |= traits,
            Statement::Assigned => {
                let id = lexical_binding(self.facts, at, self.source)?;
                // The assignment may be a declaration too.
                for id in self
                    .facts
                    .bindings_named(self.facts[id].scope, self.facts[id].word)
                    .to_vec()
                    .into_iter()
                    .filter(|&id| Some(id) != named)
                {
                    self.facts[id].traits |= BindingTraits::VARIES;
                    let likely = self.facts[id].stated.map(|stated| Term::Either([stated, TermId::UNKNOWN].into()));
                    self.facts[id].stated = likely.map(|likely| self.facts.add(likely));
                }
            }
            Statement::Takes(takes, label) => self.take(at, takes, label)?,
            Statement::Result => {
                let function = self.function_around(at)?;
                self.facts[function].result = self.instance(at);
            }
            Statement::Base { .. } | Statement::Extended => {
                let (shape, base) = (self.shape_around(at)?, self.instance(at));
                // To find a type's members takes its bases, so these are not looked for among those.
                let outside = self.facts[self.facts[shape].members].parent?;
                self.facts.uses_at(at).to_vec().into_iter().for_each(|id| self.facts[id].scope = outside);
                match statement {
                    Statement::Base { comes_first: true } => self.facts[shape].bases.insert(0, base),
                    Statement::Base { .. } => self.facts[shape].bases.push(base),
                    _ => self.facts[shape].extends = Some(base),
                }
            }
            Statement::Glob { is_private, takes_private } => {
                let (of, scope) = (self.term(at), scope_around(self.facts, at));
                self.facts[scope].globs.push(Glob { of, takes_private, is_private });
            }
            Statement::Export => {
                self.facts.exports = detached(self.facts, ScopeKind::Block, at.start());
                let id = bind(
                    self.facts,
                    self.captured,
                    Span::at(at.start()),
                    Role::Import,
                    self.facts.exports,
                    self.source,
                );
                (self.facts[id].word, self.facts[id].value) = (Word::of(WHOLE_EXPORT), self.term(at));
            }
        }
        Some(())
    }

    fn take(&mut self, parameter: Span, takes: Takes, label: Option<Span>) -> Option<()> {
        let function = self.function_around(parameter)?;
        let own = self.facts.bindings_at(parameter).first().copied();
        let stated = own.and_then(|id| self.facts[id].stated).unwrap_or_default();
        let labelled = label.map(|label| {
            let scope = detached(self.facts, ScopeKind::Block, label.start());
            bind(self.facts, self.captured, label, Role::Parameter, scope, self.source)
        });
        let is_labelled = label.is_some_and(|label| label.of(self.source) != "_");
        labelled.inspect(|&id| self.facts[id].traits.set(BindingTraits::LABELLED, is_labelled));
        self.facts[function].parameters.push(Parameter { binding: labelled.or(own), stated, takes });
        Some(())
    }

    /// `None` in a function that is no declaration.
    fn function_around(&self, at: Span) -> Option<FunctionId> {
        let mut around = self.facts.scopes_around(scope_at(self.facts, at.start())).map(|id| &self.facts[id]);
        let span = around.find(|scope| scope.kind == ScopeKind::Function)?.span;
        let declaration = self.facts.outline.around(at.start()).find(|one| one.span == span)?;
        self.declared.functions.get(&declaration.index).copied()
    }

    fn shape_around(&self, at: Span) -> Option<ShapeId> {
        self.facts.outline.around(at.start()).find_map(|one| self.declared.shapes.get(&one.index).copied())
    }

    fn instance(&mut self, named: Span) -> TermId {
        let named = self.term(named);
        self.facts.add(Term::Instance(named))
    }

    fn term(&mut self, span: Span) -> TermId {
        let inner = |span: &Span| match self.captured.expressions.get(span) {
            Some(&Expression::Same(inner)) => Some(inner),
            _ => None,
        };
        let span = std::iter::successors(Some(span), inner).take(MAX_WRAPPERS).last().unwrap_or(span);
        let term = match self.captured.expressions.get(&span) {
            None | Some(Expression::Same(_)) => return self.uses.terms.get(&span).copied().unwrap_or_default(),
            Some(&Expression::Instance(named)) if named.len() < span.len() => return self.instance(named),
            Some(Expression::Instance(_)) => None,
            Some(Expression::This) if lexical_binding(self.facts, span, self.source).is_some() => {
                return self.uses.terms.get(&span).copied().unwrap_or_default();
            }
            Some(Expression::This) => self.shape_around(span).map(Term::This),
            Some(Expression::Super) => self.shape_around(span).map(Term::Super),
            Some(Expression::ThisType) => Some(self.shape_around(span).map_or(Term::Scope(ScopeId::FILE), Term::Shape)),
            Some(Expression::Module) => Some(Term::Module(span.of(self.source).trim_matches(['"', '\'']).into())),
            Some(Expression::Object) => self.facts[scope_at(self.facts, span.start())].shape.map(Term::Object),
        };
        term.map_or(TermId::UNKNOWN, |term| self.facts.add(term))
    }
}
