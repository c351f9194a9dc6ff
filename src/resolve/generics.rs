//! Type parameters, and what they stand for.

use super::Resolver;
use super::sources::At;
use super::types::{Callable, Class, Given, Module, Reach, Type, Variable};
use crate::lang::LibraryResults;
use crate::model::{ShapeId, TermId};

impl<'w> Resolver<'w> {
    pub(super) fn variables_of(&self, shape: At<'w, ShapeId>) -> Vec<Variable<'w>> {
        let mut variables = Vec::new();
        shape.type_parameters.iter().for_each(|&term| self.type_of(shape.to(term)).variables(&mut variables));
        variables
    }

    pub(super) fn bound_of(&self, variable: Variable<'w>) -> Type<'w> {
        variable.stated.map_or(Type::Unknown, |bound| self.type_of(variable.to(bound)))
    }

    pub(super) fn give(&self, variables: &[Variable<'w>], arguments: &[Type<'w>]) -> Given<'w> {
        let argument =
            |index: usize| arguments.get(index).cloned().unwrap_or_else(|| self.unknown_argument(variables[index]));
        Given {
            variables: (0..variables.len()).map(|index| (variables[index], argument(index))).collect(),
            receivers: Vec::new(),
        }
    }

    /// What nothing is known of is likely to be the parameter's default, or to have the members of its bound.
    pub(super) fn unknown_argument(&self, variable: Variable<'w>) -> Type<'w> {
        let hint = Some(variable.value).filter(|&default| default != TermId::UNKNOWN).or(variable.stated);
        let hint = hint.map(|term| self.type_of(variable.to(term)));
        hint.as_ref().and_then(Type::class).map_or(Type::Unknown, |class| Type::Object(class.shape.into()).likely())
    }

    /// A value of the type `named`.
    pub(super) fn instance(&self, named: &Type<'w>) -> Type<'w> {
        match named {
            Type::Of(value) => (**value).clone(),
            Type::Generic(variables, body) => self.instance(&self.give(variables, &[]).fill(body)),
            Type::Foreign(name, Reach::Path) if self.rules.library_results == LibraryResults::Anything => {
                Type::Foreign(name, Reach::Open)
            }
            Type::Foreign(name, Reach::Path) => Type::Foreign(name, Reach::Sealed),
            Type::Foreign(name, Reach::Sealed) if self.rules.is_dynamic => Type::Foreign(name, Reach::Open),
            Type::Callable(callable) => {
                let function = callable.function;
                function.constructs.map_or(Type::Unknown, |shape| Type::Object(function.to(shape).into()))
            }
            Type::Either(arms) | Type::Tuple(arms) => Type::either(arms.iter().map(|arm| self.instance(arm))),
            Type::Both(parts) => Type::both(parts.iter().map(|part| self.instance(part))),
            // A file can be a type.
            Type::Module(Module::Scope(_)) if !self.rules.is_dynamic => named.clone(),
            Type::Nothing => Type::Nothing,
            _ => Type::Unknown,
        }
    }

    pub(super) fn applied(&self, generic: &Type<'w>, arguments: &[Type<'w>]) -> Type<'w> {
        match generic {
            Type::Of(value) => match &**value {
                Type::Object(class) if class.arguments.is_empty() => {
                    Type::Object(Class { shape: class.shape, arguments: arguments.into() }).type_itself()
                }
                // An alias is generic in the variables that it mentions.
                aliased if self.rules.has_implicit_generics => {
                    let mut variables = Vec::new();
                    aliased.variables(&mut variables);
                    self.give(&variables, arguments).fill(generic)
                }
                _ => generic.clone(),
            },
            Type::Generic(variables, body) => self.give(variables, arguments).fill(body),
            Type::Callable(callable) => {
                let mut callable = (**callable).clone();
                let variables = callable.function.type_parameters.iter().map(|&id| callable.function.to(id));
                let known: Vec<_> = variables
                    .zip(arguments.iter().cloned())
                    .filter(|(_, argument)| *argument != Type::Unknown)
                    .collect();
                callable.given.variables.extend(known);
                Type::Callable(callable.into())
            }
            // It may be an alias of its argument, or lend that one's members.
            Type::Foreign(..) if arguments.iter().any(Type::may_hold_ours) => {
                if self.rules.has_transparent_generics {
                    Type::Unknown
                } else {
                    Type::Foreign(generic.foreign_name(), Reach::Open).type_itself()
                }
            }
            Type::Either(arms) => Type::either(arms.iter().map(|arm| self.applied(arm, arguments))),
            Type::Both(parts) => Type::both(parts.iter().map(|part| self.applied(part, arguments))),
            _ => generic.clone(),
        }
    }

    /// Finds what the free variables in `wanted` must be for `actual` to fit it. What was found first stands.
    pub(super) fn unify(
        &self,
        wanted: &Type<'w>,
        actual: &Type<'w>,
        is_free: &dyn Fn(Variable<'w>) -> bool,
        given: &mut Given<'w>,
    ) {
        let mut each =
            |wanted: &Type<'w>, actual: &Type<'w>| _ = self.step(|| self.unify(wanted, actual, is_free, given));
        match (wanted, actual) {
            (_, Type::Unknown | Type::Nothing) => {}
            (Type::Variable(variable), _) if is_free(*variable) => {
                if given.get(*variable).is_some() {
                    return;
                }
                given.variables.push((*variable, actual.clone()));
                self.step(|| self.unify(&self.bound_of(*variable), actual, is_free, given));
            }
            (Type::Variable(_), _) => {}
            (Type::Either(options), _) => {
                // `T | T[]` is asked of an array as `T[]`.
                let (bare, shaped): (Vec<&Type<'w>>, Vec<&Type<'w>>) =
                    options.iter().partition(|one| matches!(one, Type::Variable(_)));
                shaped.into_iter().chain(bare).for_each(|option| each(option, actual));
            }
            (Type::Both(parts), _) => parts.iter().for_each(|part| each(part, actual)),
            (_, Type::Both(parts)) => parts.iter().for_each(|part| each(wanted, part)),
            (_, Type::Either(arms)) => self.unify_with_each(wanted, arms, is_free, given),
            (_, Type::Variable(variable)) => each(wanted, &self.bound_of(*variable)),
            (_, Type::Foreign(_, Reach::Sealed)) => {
                let mut variables = Vec::new();
                wanted.variables(&mut variables);
                variables.into_iter().for_each(|variable| each(&Type::Variable(variable), &actual.clone().unnamed()));
            }
            (Type::Of(wanted), _) => each(wanted, &self.instance(actual)),
            (Type::Tuple(wanted), Type::Tuple(actual)) => {
                wanted.iter().zip(actual.iter()).for_each(|(a, b)| each(a, b))
            }
            (Type::Object(_), Type::Tuple(elements)) => each(wanted, &self.tuple_as_class(elements)),
            (Type::Object(wanted), Type::Object(actual) | Type::This(actual)) if !wanted.arguments.is_empty() => {
                if let Some(seen) = self.view_as(actual, wanted.shape) {
                    wanted.arguments.iter().zip(seen.arguments.iter()).for_each(|(a, b)| each(a, b));
                }
            }
            (Type::Object(class), Type::Callable(_)) if !class.arguments.is_empty() => {
                each(&self.as_function(wanted), actual)
            }
            (Type::Callable(wanted), _) => self.unify_function(wanted, actual, is_free, given),
            _ => {}
        }
    }

    fn unify_with_each(
        &self,
        wanted: &Type<'w>,
        arms: &[Type<'w>],
        is_free: &dyn Fn(Variable<'w>) -> bool,
        given: &mut Given<'w>,
    ) {
        let for_arm = |arm: &Type<'w>| {
            let mut own = given.clone();
            self.step(|| self.unify(wanted, arm, is_free, &mut own));
            own
        };
        let each: Vec<Given<'w>> = arms.iter().map(for_arm).collect();
        for (variable, _) in each.iter().flat_map(|own| &own.variables) {
            if given.get(*variable).is_none() {
                given.variables.push((
                    *variable,
                    Type::either(each.iter().map(|own| own.get(*variable).cloned().unwrap_or_default())),
                ));
            }
        }
    }

    fn unify_function(
        &self,
        wanted: &Callable<'w>,
        actual: &Type<'w>,
        is_free: &dyn Fn(Variable<'w>) -> bool,
        given: &mut Given<'w>,
    ) {
        let result = wanted.given.fill(&self.type_of(wanted.function.to(wanted.function.result)));
        let mut variables = Vec::new();
        result.variables(&mut variables);
        // Reading a body costs much more than this test.
        if variables.into_iter().any(|variable| is_free(variable) && given.get(variable).is_none()) {
            self.step(|| self.unify(&result, &self.result_of(actual, None), is_free, given));
        }
    }
}
