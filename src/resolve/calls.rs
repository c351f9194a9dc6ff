//! What a call gives, and what it wants of its arguments.

use super::Resolver;
use super::sources::At;
use super::types::{Callable, Class, Given, Reach, Type, Variable};
use crate::lang::{CALL, LibraryResults};
use crate::model::{Argument, Call, FunctionId, Parameter, Takes, Term, TermId};

/// A term that is a call.
pub(super) type Site<'w> = At<'w, TermId>;

impl<'w> Site<'w> {
    pub fn call(self) -> Option<&'w Call> {
        if let Term::Call(call) = self.get() { Some(call) } else { None }
    }

    pub fn arguments(self) -> &'w [Argument] {
        self.call().map_or(&[], |call| &call.arguments)
    }

    /// Whether its type depends on the parameter that it is passed for.
    pub fn takes_context(self) -> bool {
        self.source.facts.contexts.contains_key(&self.id)
    }
}

impl<'w> Callable<'w> {
    /// The parameter that takes an argument. `None` for a receiver, and for one too many.
    pub fn parameter_for(&self, index: usize, argument: &Argument) -> Option<&'w Parameter> {
        let (function, parameters) = (self.function, &self.function.get().parameters);
        if let Some(label) = argument.label {
            return parameters.iter().find(|one| one.binding.is_some_and(|id| function.to(id).word == label));
        }
        if argument.is_trailing {
            return parameters.last();
        }
        let index = index.checked_sub(self.takes_receiver.into())?;
        let rest = parameters.iter().take(index + 1).find(|one| one.takes == Takes::Rest);
        rest.or(parameters.get(index))
    }
}

impl<'w> Resolver<'w> {
    /// Without a `site`, nothing is known of the arguments.
    pub(super) fn result_of(&self, callee: &Type<'w>, site: Option<Site<'w>>) -> Type<'w> {
        let again = |callee: &Type<'w>| self.step(|| self.result_of(callee, site)).unwrap_or_default();
        match callee {
            Type::Callable(callable) => {
                self.with_inferred(callable, &self.type_of(callable.function.to(callable.function.result)), site, None)
            }
            Type::Of(value) => Type::either(value.arms().iter().map(|value| self.constructed(value, site))),
            Type::Generic(..) => again(&self.instance(callee).type_itself()),
            Type::Either(arms) => Type::either(arms.iter().map(again)),
            Type::Both(_) => self.for_best_overloads(callee, site, again),
            Type::Foreign(name, reach) => self.library_result(name, *reach, site),
            Type::Object(_) | Type::This(_) | Type::Variable(_) => again(&self.as_function(callee)),
            Type::Nothing => Type::Nothing,
            _ => Type::Unknown,
        }
    }

    /// What runs when `value` is called.
    pub(super) fn as_function(&self, value: &Type<'w>) -> Type<'w> {
        match value {
            Type::Variable(variable) => self.bound_of(*variable),
            Type::Object(class) | Type::This(class) => {
                let underlying = self.lineage(class).into_iter().find(|ancestor| matches!(ancestor, Type::Callable(_)));
                underlying.unwrap_or_else(|| {
                    self.type_of_meaning(&self.implied(value, self.rules.call_member.unwrap_or(CALL)))
                })
            }
            _ => value.clone(),
        }
    }

    fn library_result(&self, name: &'w str, reach: Reach, site: Option<Site<'w>>) -> Type<'w> {
        let is_handed_ours = || {
            site.is_none_or(|site| {
                site.arguments()
                    .iter()
                    .any(|one| site.to(one.value).takes_context() || self.type_of(site.to(one.value)).may_hold_ours())
            })
        };
        match (self.rules.library_results, reach) {
            (LibraryResults::Anything, Reach::Path)
                if self.rules.has_implicit_generics && name.starts_with(char::is_uppercase) =>
            {
                Type::Foreign(name, Reach::Open)
            }
            (LibraryResults::Anything, Reach::Sealed) => Type::Foreign("", reach),
            (LibraryResults::Anything, _) | (_, Reach::Open) => Type::Unknown,
            (_, Reach::Sealed) if site.is_some_and(|site| site.call().is_some_and(|call| call.end == 0)) => {
                Type::Foreign("", reach)
            }
            _ if is_handed_ours() => Type::Unknown,
            (LibraryResults::OwnContainers, Reach::Path) => Type::Foreign("", Reach::Open),
            _ => Type::Foreign("", Reach::Sealed),
        }
    }

    fn constructed(&self, value: &Type<'w>, site: Option<Site<'w>>) -> Type<'w> {
        let Type::Object(class) = value else { return value.clone() };
        let open = self.own_class(class.shape);
        if open.arguments.is_empty() || !class.arguments.is_empty() {
            return value.clone();
        }
        let (variables, mut given) = (self.variables_of(class.shape), Given::default());
        let constructors = self.type_of_meaning(&self.constructors_of(&Type::Object(open)));
        if let Some(Type::Callable(constructor)) = self.best_overloads(&constructors, site).first() {
            given = self.infer(constructor, &|variable| variables.contains(&variable), site, None);
        }
        let arguments = variables
            .iter()
            .map(|&variable| given.get(variable).cloned().unwrap_or_else(|| self.unknown_argument(variable)));
        Type::Object(Class { shape: class.shape, arguments: arguments.collect() })
    }

    /// Fills in the function's own type parameters, from the arguments that are known before the one that is `asking`.
    fn with_inferred(
        &self,
        callable: &Callable<'w>,
        open: &Type<'w>,
        site: Option<Site<'w>>,
        asking: Option<usize>,
    ) -> Type<'w> {
        let function = callable.function;
        let mut free: Vec<Variable<'w>> = function.type_parameters.iter().map(|&id| function.to(id)).collect();
        if self.rules.has_implicit_generics {
            let header = function.parameters.iter().map(|one| one.stated).chain([function.result]);
            header.for_each(|term| self.type_of(function.to(term)).variables(&mut free));
        }
        // A function that is reached through its type can show what that type's arguments are.
        let mut callable = callable.clone();
        if (function.receiver.is_none() || callable.takes_receiver) && !self.rules.is_dynamic {
            free.extend(
                callable.given.variables.extract_if(.., |(_, given)| !given.is_known()).map(|(variable, _)| variable),
            );
        }
        free.retain(|&variable| callable.given.get(variable).is_none());
        let (callable, open) = (&callable, &callable.given.fill(open));
        if free.is_empty() || !open.may_hold_ours() {
            return open.clone();
        }
        let given = self.infer(callable, &|variable| free.contains(&variable), site, asking);
        let each = free.iter().map(|&variable| {
            (variable, given.get(variable).cloned().unwrap_or_else(|| self.unknown_argument(variable)))
        });
        Given { variables: each.collect(), receivers: Vec::new() }.fill(open)
    }

    fn infer(
        &self,
        callable: &Callable<'w>,
        is_free: &dyn Fn(Variable<'w>) -> bool,
        site: Option<Site<'w>>,
        asking: Option<usize>,
    ) -> Given<'w> {
        let (function, mut given) = (callable.function, Given::default());
        if let (Some(stated), Some((_, receiver))) = (function.receiver, callable.given.receivers.first()) {
            let stated = self.type_of(function.to(stated));
            let stated = if let Type::Of(value) = &stated { value } else { &stated };
            self.unify(stated, receiver, is_free, &mut given);
        }
        let Some(site) = site else { return given };
        self.omit_defaults(callable, site, is_free, &mut given);
        self.infer_from_first(callable, site, is_free, &mut given);
        for is_late in [false, true] {
            for (index, argument) in site.arguments().iter().enumerate().filter(|(_, one)| !one.is_spread) {
                let value = site.to(argument.value);
                let is_ready = !is_late || asking.is_none_or(|asking| index < asking);
                let parameter =
                    callable.parameter_for(index, argument).filter(|_| value.takes_context() == is_late && is_ready);
                let Some(parameter) = parameter else { continue };
                let wanted = callable.given.fill(&self.type_of(function.to(parameter.stated)));
                if wanted.may_hold_ours() && wanted != Type::Unknown {
                    self.unify_argument(&wanted, &self.type_of(value), is_free, &mut given);
                }
            }
        }
        given
    }

    /// The first argument can be the receiver, or a call whose results fill several parameters.
    fn infer_from_first(
        &self,
        callable: &Callable<'w>,
        site: Site<'w>,
        is_free: &dyn Fn(Variable<'w>) -> bool,
        given: &mut Given<'w>,
    ) {
        let (function, arguments) = (callable.function, site.arguments());
        let stated = |term: TermId| self.type_of(function.to(term));
        let required = function.parameters.iter().filter(|one| one.takes == Takes::One);
        let wanted = match function.receiver.filter(|_| callable.takes_receiver) {
            Some(receiver) => stated(receiver),
            None if arguments.len() == 1 && required.clone().count() > 1 => {
                Type::Tuple(required.map(|one| stated(one.stated)).collect())
            }
            None => return,
        };
        if let Some(first) = arguments.first().map(|one| site.to(one.value)).filter(|one| !one.takes_context()) {
            self.unify(&wanted, &self.type_of(first), is_free, given);
        }
    }

    /// `get(key)` gives no value of the type of the default that it was not passed.
    fn omit_defaults(
        &self,
        callable: &Callable<'w>,
        site: Site<'w>,
        is_free: &dyn Fn(Variable<'w>) -> bool,
        given: &mut Given<'w>,
    ) {
        let (function, arguments) = (callable.function, site.arguments());
        if !function.source.is_standard() || arguments.iter().any(|one| one.is_spread || one.label.is_some()) {
            return;
        }
        for omitted in function.parameters.iter().skip(arguments.len()).filter(|one| one.takes == Takes::OneOrNone) {
            if let Type::Variable(variable) = self.type_of(function.to(omitted.stated))
                && is_free(variable)
            {
                given.variables.push((variable, Type::Nothing));
            }
        }
    }

    /// Of `max(a, b)`, the result is either, where the language lets their types differ.
    fn unify_argument(
        &self,
        wanted: &Type<'w>,
        actual: &Type<'w>,
        is_free: &dyn Fn(Variable<'w>) -> bool,
        given: &mut Given<'w>,
    ) {
        let earlier = given.variables.iter_mut().find(|(variable, _)| *wanted == Type::Variable(*variable));
        match earlier {
            Some((_, earlier)) if self.rules.is_dynamic => *earlier = Type::either([earlier.clone(), actual.clone()]),
            None if let (Type::Variable(variable), Type::Nothing) = (wanted, actual)
                && self.rules.has_implicit_generics
                && is_free(*variable) =>
            {
                given.variables.push((*variable, Type::Nothing));
            }
            _ => self.unify(wanted, actual, is_free, given),
        }
    }

    /// What the call wants its argument with this number to be.
    pub(super) fn wanted_by(&self, callee: &Type<'w>, site: Site<'w>, index: usize) -> Type<'w> {
        let again = |callee: &Type<'w>| self.step(|| self.wanted_by(callee, site, index)).unwrap_or_default();
        match callee {
            Type::Callable(callable) => {
                let Some(parameter) = callable.parameter_for(index, &site.arguments()[index]) else {
                    return Type::Unknown;
                };
                let stated = match self.type_of(callable.function.to(parameter.stated)) {
                    Type::Variable(variable) if variable.stated.is_some() && callable.given.get(variable).is_none() => {
                        self.bound_of(variable)
                    }
                    stated => stated,
                };
                self.with_inferred(callable, &stated, Some(site), Some(index))
            }
            Type::Of(value) => {
                again(&self.type_of_meaning(&self.choose_overload(self.constructors_of(value), Some(site))))
            }
            Type::Either(arms) => Type::either(arms.iter().map(again)),
            Type::Both(_) => self.for_best_overloads(callee, Some(site), again),
            Type::Object(_) | Type::This(_) | Type::Variable(_) => again(&self.as_function(callee)),
            _ => Type::Unknown,
        }
    }

    /// The type that a true result proves the first argument to have.
    pub(super) fn guarded_by(&self, callee: &Type<'w>, site: Site<'w>) -> Option<Type<'w>> {
        let Some(Type::Callable(callable)) = self.best_overloads(callee, Some(site)).into_iter().next() else {
            return None;
        };
        let proved = self.type_of(callable.function.to(callable.function.guard?));
        Some(self.with_inferred(&callable, &proved, None, None))
    }

    pub(super) fn returned_by(&self, function: At<'w, FunctionId>) -> Type<'w> {
        // What is left out of a body that was read returns nothing.
        let unread = function.returns.is_empty().then_some(function.span);
        let Some(whole) = self.sources.covering(function.source, unread.as_slice()) else { return Type::Unknown };
        let function = match std::ptr::eq(whole, function.source) {
            true => Some(function.get()),
            false => whole.facts.functions.iter().find(|other| other.span.start() == function.span.start()),
        };
        let Some(function) = function else { return Type::Unknown };
        Type::either(function.returns.iter().map(|&value| self.type_of(whole.at(value))))
    }

    /// The arguments that `constructor` was called with to make `made`.
    pub(super) fn taken_apart(&self, made: &Type<'w>, constructor: &Callable<'w>) -> Type<'w> {
        let (function, mut given) = (constructor.function, Given::default());
        let result = self.type_of(function.to(function.result));
        let mut variables = Vec::new();
        result.variables(&mut variables);
        self.unify(&result, made, &|variable| variables.contains(&variable), &mut given);
        let unknown: Vec<_> =
            variables.into_iter().filter(|&one| given.get(one).is_none()).map(|one| (one, Type::Unknown)).collect();
        given.variables.extend(unknown);
        Type::Tuple(function.parameters.iter().map(|one| given.fill(&self.type_of(function.to(one.stated)))).collect())
    }
}
