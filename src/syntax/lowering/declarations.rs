//! Bindings, functions and shapes.

use tree_sitter::Node;

use super::{Lowering, Surroundings};
use crate::model::{
    Binding, BindingId, BindingTraits, Function, FunctionId, Glob, Parameter, Role, ScopeId, ScopeKind, Shape, ShapeId,
    ShapeTraits, Space, Span, Takes, Term, TermId, Word,
};
use crate::syntax::NodeExt;

impl Lowering<'_> {
    /// In the present scope, and visible in all of it.
    pub fn bind(&mut self, name: Span, role: Role, value: TermId) -> BindingId {
        let name = self.unescaped(name);
        let space = match role {
            Role::TypeParameter | Role::Module => Space::TYPE,
            Role::Type => Space::TYPE | Space::VALUE,
            Role::Field => Space::VALUE | Space::FIELD,
            Role::Import => Space::all(),
            Role::Parameter | Role::Variable | Role::Function | Role::Constructor => Space::VALUE,
        };
        self.facts.add(Binding {
            name,
            word: Word::of(name.of(self.source)),
            role,
            space,
            traits: BindingTraits::empty(),
            scope: self.here.scope,
            visible_from: 0,
            type_parameters: 0,
            block: self.here.block,
            stated: None,
            value,
        })
    }

    pub fn bind_in(&mut self, scope: ScopeId, name: Span, role: Role, value: TermId) -> BindingId {
        let id = self.bind(name, role, value);
        self.facts[id].scope = scope;
        id
    }

    /// Binds a name that the source does not spell at `name`, which may be empty.
    pub fn bind_as(&mut self, scope: ScopeId, spelled: &str, name: Span, role: Role, value: TermId) -> BindingId {
        let id = self.bind_in(scope, name, role, value);
        self.facts[id].word = Word::of(spelled);
        id
    }

    /// A variable that is in scope from `from` on.
    pub fn bind_from(&mut self, name: Span, from: usize, stated: Option<TermId>, value: TermId) -> BindingId {
        let id = self.bind(name, Role::Variable, value);
        self.facts[id].visible_from = from as u32;
        self.state(id, stated);
        id
    }

    pub fn place(&mut self, id: BindingId, space: Space, traits: BindingTraits) -> BindingId {
        (self.facts[id].space, self.facts[id].traits) = (space, traits);
        id
    }

    /// With the type that is stated for it, which its value is then wanted to have.
    pub fn state(&mut self, id: BindingId, stated: Option<TermId>) {
        self.facts[id].stated = stated;
        if let Some(stated) = stated {
            self.expect(self.facts[id].value, |_| stated);
        }
    }

    /// Changes each binding that `work` makes in the present scope, as for the names of a pattern.
    pub fn binding_each(&mut self, work: impl FnOnce(&mut Self), change: impl Fn(&mut Binding)) {
        let (first, scope) = (self.facts.bindings.len(), self.here.scope);
        work(self);
        self.facts.bindings[first..].iter_mut().filter(|binding| binding.scope == scope).for_each(change);
    }

    pub fn bind_type_parameter(&mut self, name: Span) -> BindingId {
        let id = self.bind(name, Role::TypeParameter, TermId::UNKNOWN);
        self.generics.push(id);
        id
    }

    /// Adds a bound to the type parameter of this name, and says whether one is in scope.
    pub fn bound(&mut self, name: &str, bounds: Vec<TermId>) -> bool {
        let word = Word::of(name);
        let Some(&id) = self.generics.iter().rfind(|&&id| self.facts[id].word == word) else { return false };
        let all = self.facts[id].stated.into_iter().chain(bounds).collect();
        self.facts[id].stated = Some(self.term(Term::Both(all)));
        true
    }

    pub fn import_all(&mut self, scope: ScopeId, of: TermId) -> &mut Glob {
        let globs = &mut self.facts[scope].globs;
        globs.push(Glob { of, takes_private: false, is_private: false });
        globs.last_mut().expect("one was just added")
    }

    /// Runs `work` inside a new function, and returns that as a value.
    pub fn function(&mut self, node: Node<'_>, work: impl FnOnce(&mut Self, FunctionId, TermId)) -> TermId {
        let id = self.facts.add(Function::new(node.span()));
        let (term, scope) = (self.term(Term::Function(id)), self.open_scope(ScopeKind::Function, node.span()));
        let here = Surroundings { scope, block: node.span(), function: Some(id), stated_result: None, ..self.here };
        self.at(here, |lowering| work(lowering, id, term));
        term
    }

    /// Adds a parameter to the function `term`, and returns its value: as stated, or else as its context wants.
    pub fn parameter(&mut self, term: TermId, stated: Option<TermId>, takes: Takes) -> TermId {
        let Term::Function(id) = self.facts[term] else { return TermId::UNKNOWN };
        let index = self.facts[id].parameters.len();
        self.facts[id].parameters.push(Parameter { binding: None, stated: stated.unwrap_or_default(), takes });
        stated.unwrap_or_else(|| {
            let wanted = self.term(Term::Expected(term));
            self.position(wanted, index)
        })
    }

    /// Names the parameter that was added last.
    pub fn name_parameter(&mut self, name: Span, value: TermId) -> BindingId {
        let id = self.bind(name, Role::Parameter, value);
        if let Some(last) = self.here.function.and_then(|function| self.facts[function].parameters.last_mut()) {
            last.binding = Some(id);
        }
        id
    }

    /// The result of the function `term` is as stated, or else whatever it returns.
    pub fn result(&mut self, term: TermId, stated: Option<TermId>) -> TermId {
        let Term::Function(id) = self.facts[term] else { return TermId::UNKNOWN };
        self.facts[id].result = stated.unwrap_or_else(|| self.term(Term::Returned(id)));
        self.here.stated_result = stated.or_else(|| {
            let wanted = self.term(Term::Expected(term));
            Some(self.call_with_any(wanted, 0))
        });
        self.facts[id].result
    }

    /// A function that the source does not spell out, such as the getter of a property.
    pub fn implied_function(&mut self, at: Span, parameters: &[TermId], result: TermId) -> TermId {
        let parameters =
            parameters.iter().map(|&stated| Parameter { binding: None, stated, takes: Takes::One }).collect();
        let id = self.facts.add(Function { parameters, result, ..Function::new(at) });
        self.term(Term::Function(id))
    }

    /// Makes the present function's result a standard type around it, as `async` does.
    pub fn wrap_result(&mut self, name: &'static str) {
        if let Some(id) = self.here.function {
            self.facts[id].result = self.standard(name, &[self.facts[id].result]);
        }
    }

    pub fn returns(&mut self, value: TermId) -> TermId {
        if let Some(id) = self.here.function {
            self.facts[id].returns.push(value);
        }
        if let Some(wanted) = self.here.stated_result {
            self.expect(value, |lowering| lowering.term(Term::Awaited(wanted)));
        }
        TermId::NOTHING
    }

    /// It takes the type parameters that are in scope, unless it is given its own.
    pub fn shape(&mut self, span: Span, members: ScopeKind, traits: ShapeTraits) -> ShapeId {
        let members = self.open_scope(members, span);
        let id = self.facts.add(Shape::new(span, members, traits));
        self.facts[members].shape = Some(id);
        self.give_type_parameters(id, &self.generics.clone());
        id
    }

    /// Runs `work` among a type's members.
    pub fn in_shape<T>(&mut self, shape: ShapeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, this) = (self.facts[shape].members, self.term(Term::This(shape)));
        self.at(
            Surroundings { scope, shape: Some(shape), this, function: None, stated_result: None, ..self.here },
            work,
        )
    }

    pub fn give_type_parameters(&mut self, shape: ShapeId, parameters: &[BindingId]) {
        self.facts[shape].type_parameters = parameters.iter().map(|&id| self.term(Term::Binding(id))).collect();
    }

    /// Binds a type's name in `scope`.
    pub fn name_shape(&mut self, scope: ScopeId, name: Option<Node<'_>>, shape: ShapeId) -> Option<BindingId> {
        let value = self.term(Term::Shape(shape));
        self.facts[shape].name = name.map(|name| self.bind_in(scope, name.span(), Role::Type, value));
        self.facts[shape].name
    }

    /// A type alias, in `scope`. `of` is a value of the type.
    pub fn alias(
        &mut self,
        scope: ScopeId,
        name: Option<Node<'_>>,
        parameters: Vec<BindingId>,
        of: TermId,
    ) -> Option<BindingId> {
        let aliased = self.type_of(of);
        let value = if parameters.is_empty() { aliased } else { self.term(Term::Generic(parameters.into(), aliased)) };
        name.map(|name| self.bind_in(scope, name.span(), Role::Type, value))
    }
}
