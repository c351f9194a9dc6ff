//! The type of a term.

use super::Resolver;
use super::sources::At;
use super::types::{Callable, Class, Given, Reach, Type};
use crate::lang::{AWAITED, ELEMENT};
use crate::model::{Space, Span, Term, TermId, UseForm, UseId, Word};

/// The names of a tuple's first elements, where they are fields.
const POSITIONS: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];

impl<'w> Resolver<'w> {
    pub(super) fn type_of(&self, term: At<'w, TermId>) -> Type<'w> {
        match term.get() {
            Term::Unknown => Type::Unknown,
            Term::Nothing => Type::Nothing,
            _ => self.remember(&self.types, term, || self.evaluate(term).unless_huge()).unwrap_or_default(),
        }
    }

    fn evaluate(&self, term: At<'w, TermId>) -> Type<'w> {
        let of = |id: &TermId| self.type_of(term.to(*id));
        let all = |ids: &[TermId]| -> Vec<Type<'w>> { ids.iter().map(of).collect() };
        let callee = |site: &TermId| term.to(*site).call().map_or(Type::Unknown, |call| of(&call.callee));
        let context = |id: &TermId| term.source.facts.contexts.get(id).map_or(Type::Unknown, of);
        match term.get() {
            Term::Unknown => Type::Unknown,
            Term::Nothing => Type::Nothing,
            Term::Use(id) => self.type_of_use(term.to(*id)),
            Term::Binding(id) => self.type_of_binding(term.to(*id)),
            Term::Standard(name) => self.standard_type(name),
            Term::Module(path) => self.type_of_meaning(&self.locate(term.source, path)),
            Term::Scope(scope) => Type::Module(Self::module_of(term.to(*scope))),
            Term::Default(_) => self.type_of_meaning(&self.meaning_of_term(term, Space::all())),
            Term::Shape(shape) => Type::Object(term.to(*shape).into()).type_itself(),
            Term::Object(shape) => Type::Object(self.own_class(term.to(*shape))),
            Term::This(shape) => Type::This(self.own_class(term.to(*shape))),
            Term::Super(shape) => Type::Super(self.own_class(term.to(*shape)), 1),
            Term::SuperOf(shape, ancestor) => self.seen_past(term.to(*shape), &self.instance(&of(ancestor))),
            Term::Function(id) => Type::Callable(
                Callable { function: term.to(*id), given: Given::default(), takes_receiver: false }.into(),
            ),
            Term::Instance(named) => self.instance(&of(named)),
            Term::TypeOf(value) => of(value).type_itself(),
            Term::Generic(variables, body) => {
                Type::Generic(variables.iter().map(|&id| term.to(id)).collect(), of(body).into())
            }
            Term::Apply(generic, arguments) => {
                let is_function =
                    matches!(*term.to(*generic).get(), Term::Use(id) if !term.to(id).space.contains(Space::TYPE));
                match (of(generic), all(arguments)) {
                    // A library's function may hand back a value of the type that it is given.
                    (Type::Foreign(..), arguments) if is_function && arguments.iter().any(Type::may_hold_ours) => {
                        Type::Unknown
                    }
                    (generic, arguments) => self.applied(&generic, &arguments),
                }
            }
            Term::Subscript(generic, arguments, element) => match of(generic) {
                named if Self::takes_type_arguments(&named) => self.applied(&named, &all(arguments)),
                _ => of(element),
            },
            Term::Call(call) => self.result_of(&of(&call.callee), Some(term)),
            Term::Member(receiver, name) => self.type_of_meaning(&self.implied(&of(receiver), name)),
            Term::Position(whole, index) => self.at_position(&of(whole), *index as usize),
            Term::Tuple(elements) => Type::Tuple(all(elements).into()),
            Term::Either(options) => match options[..] {
                [likely, TermId::UNKNOWN]
                    if !self.orders_guesses && matches!(term.to(likely).get(), Term::Returned(_)) =>
                {
                    Type::Unknown
                }
                _ => Type::either(all(options)),
            },
            Term::Both(parts) => Type::both(all(parts)),
            Term::Completed(stated, value) => Self::completed(of(stated), || of(value)),
            Term::Arithmetic(left, right) => self.arithmetic(of(left), || of(right)),
            Term::Matched(value, pattern) => match of(pattern).parts() {
                [Type::Callable(constructor), ..] => self.taken_apart(&of(value), constructor),
                [Type::Foreign(_, Reach::Path)] if !of(value).may_hold_ours() => Type::Foreign("", Reach::Sealed),
                _ => self.narrowed(&of(value), &self.instance(&of(pattern))),
            },
            Term::Guarded(site) => self.guarded_by(&callee(site), term.to(*site)).unwrap_or(Type::Nothing),
            Term::Awaited(value) => self.awaited(&of(value)),
            Term::Dereferenced(value) => {
                let value = of(value);
                Type::either(self.dereferenced(&value).into_iter().chain([value]))
            }
            Term::Returned(function) => self.returned_by(term.to(*function)),
            Term::Parameter(site, index) => self.wanted_by(&callee(site), term.to(*site), *index as usize),
            Term::Receiver(function) => {
                let lacking = if self.rules.is_dynamic { Type::Unknown } else { Type::Nothing };
                let of_arm = |arm: &Type<'w>| match self.as_function(arm) {
                    Type::Callable(callable) => callable
                        .function
                        .receiver
                        .map_or(lacking.clone(), |own| callable.given.fill(&self.type_of(callable.function.to(own)))),
                    _ => Type::Unknown,
                };
                Type::either(of(function).arms().iter().map(of_arm))
            }
            Term::Expected(value) => context(value),
            Term::Contextual => context(&term.id),
        }
    }

    fn takes_type_arguments(named: &Type<'w>) -> bool {
        match named {
            Type::Of(_) | Type::Generic(..) | Type::Callable(_) => true,
            Type::Foreign(name, Reach::Path) => {
                name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
            }
            Type::Either(inner) | Type::Both(inner) => inner.iter().any(Self::takes_type_arguments),
            _ => false,
        }
    }

    fn type_of_use(&self, used: At<'w, UseId>) -> Type<'w> {
        if let UseForm::Means(term) = used.form {
            return self.type_of(used.to(term));
        }
        let (facts, at) = (&used.source.facts, used.name.start());
        let meaning = self.meaning_of(used);
        let declared = self.type_of_meaning(&meaning);
        if facts.narrowings.is_empty() {
            return declared;
        }
        let subject = Word::of(used.source.text.slice(Span::new(used.start as usize, used.name.end())));
        let is_rebound_in = |within: Span| {
            let bindings = meaning
                .found
                .iter()
                .filter_map(|found| found.binding())
                .filter(|one| one.source.path == used.source.path);
            used.form == UseForm::Bare && !meaning.found.is_empty() && { bindings }.all(|one| within.contains(one.name))
        };
        let holding =
            facts.narrowings_of(subject).iter().filter(|one| one.within.holds(at) && !is_rebound_in(one.within));
        holding.fold(declared, |declared, narrowing| match self.type_of(used.to(narrowing.to)) {
            Type::Nothing => declared,
            shown if narrowing.is_ruled_out => self.without(declared, &shown),
            shown => self.narrowed(&declared, &shown),
        })
    }

    fn at_position(&self, whole: &Type<'w>, index: usize) -> Type<'w> {
        let again = |whole: &Type<'w>| self.step(|| self.at_position(whole, index)).unwrap_or_default();
        match whole {
            Type::Tuple(elements) => elements.get(index).cloned().unwrap_or_default(),
            Type::Callable(callable) => {
                let parameter = callable.parameter_for(index, &TermId::UNKNOWN.into());
                parameter
                    .map_or(Type::Unknown, |one| callable.given.fill(&self.type_of(callable.function.to(one.stated))))
            }
            Type::Either(arms) => {
                // A function is passed for the arm that is one.
                let has_function = arms.iter().any(|arm| matches!(arm, Type::Callable(_)));
                Type::either(arms.iter().filter(|arm| !has_function || arm.class().is_none()).map(again))
            }
            Type::Both(parts) => Type::both(parts.iter().map(again)),
            Type::Variable(variable) => again(&self.bound_of(*variable)),
            Type::Object(class) | Type::This(class) => {
                let field =
                    POSITIONS.get(index).map(|name| self.implied(whole, name)).filter(|field| !field.found.is_empty());
                let underlying = || self.lineage(class).into_iter().find(|one| matches!(one, Type::Tuple(_)));
                match (field, self.as_function(whole)) {
                    (Some(field), _) => self.type_of_meaning(&field),
                    (None, function @ Type::Callable(_)) => again(&function),
                    _ => underlying()
                        .map_or_else(|| self.type_of_meaning(&self.implied(whole, ELEMENT)), |tuple| again(&tuple)),
                }
            }
            Type::Foreign(_, Reach::Sealed) => whole.clone().unnamed(),
            Type::Nothing => Type::Nothing,
            _ => Type::Unknown,
        }
    }

    fn completed(stated: Type<'w>, value: impl FnOnce() -> Type<'w>) -> Type<'w> {
        let Some(class) = stated.class().filter(|class| class.arguments.contains(&Type::Unknown)) else {
            return stated;
        };
        let value = value();
        let Some(other) = value.class().filter(|other| other.arguments.len() == class.arguments.len()) else {
            return stated;
        };
        let arguments = class
            .arguments
            .iter()
            .zip(other.arguments.iter())
            .map(|(own, other)| if *own == Type::Unknown { other } else { own });
        Type::Object(Class { shape: class.shape, arguments: arguments.cloned().collect() })
    }

    fn awaited(&self, value: &Type<'w>) -> Type<'w> {
        let awaited = |arm: &Type<'w>| match arm {
            Type::Foreign(_, Reach::Open) => Type::Unknown,
            Type::Object(_) | Type::This(_) | Type::Both(_) => match self.implied(arm, AWAITED) {
                promised if promised.found.is_empty() => arm.clone(),
                promised => self.type_of_meaning(&promised),
            },
            _ => arm.clone(),
        };
        Type::either(value.arms().iter().map(awaited))
    }

    fn arithmetic(&self, left: Type<'w>, right: impl Fn() -> Type<'w>) -> Type<'w> {
        let is_plain = |side: &Type<'w>| side.class().is_some_and(|class| class.shape.source.is_standard());
        match left {
            // A union of types, where those are written as values.
            Type::Of(_) | Type::Nothing if self.rules.has_implicit_generics => {
                Type::either([self.instance(&left), self.instance(&right())]).type_itself()
            }
            _ if !self.rules.overloads_operators => Type::both([right(), left])
                .parts()
                .iter()
                .max_by_key(|side| !is_plain(side))
                .cloned()
                .unwrap_or_default(),
            _ if is_plain(&left) && self.rules.is_dynamic => {
                // Two lists that are joined keep the elements of both.
                let is_alike =
                    |other: &Type<'w>| other.class().map(|one| one.shape) == left.class().map(|one| one.shape);
                Type::either(left.may_hold_ours().then(right).filter(is_alike).into_iter().chain([left]).rev())
            }
            _ if is_plain(&left) && left == right() => left,
            _ if !left.may_hold_ours() && !right().may_hold_ours() => Type::Foreign("", Reach::Open),
            _ => left.likely(),
        }
    }
}
