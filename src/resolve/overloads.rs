//! Which of several functions with one name a call's arguments choose.

use super::Resolver;
use super::calls::Site;
use super::meaning::{Found, Meaning};
use super::sources::At;
use super::types::{Callable, Reach, Type};
use crate::lang::Subtyping;
use crate::model::{Argument, BindingTraits, Parameter, Role, ShapeId, ShapeTraits, Takes, Term, TermId};

/// How an argument stands to a parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    Maybe,
    /// It is converted, or is of a subtype.
    Yes,
    Exact,
}

/// How each argument fits, and what it is wanted to be.
type Fits<'w> = Vec<(Fit, Type<'w>)>;

impl<'w> Resolver<'w> {
    /// Where a call fits none, it may have been written for any.
    pub(super) fn choose_overload(&self, meaning: Meaning<'w>, site: Option<Site<'w>>) -> Meaning<'w> {
        let is_overload = |found: &Found<'w>| {
            found.binding().is_some_and(|one| one.role != Role::Type && one.traits.contains(BindingTraits::OVERLOAD))
        };
        let Some(site) = site.filter(|_| !meaning.found.is_empty() && meaning.found.iter().all(is_overload)) else {
            return meaning;
        };
        if self.may_have_overloads_elsewhere(&meaning) && !self.takes_call(&meaning, Some(site)) {
            return meaning.doubted(true);
        }
        if let [only] = &meaning.found[..] {
            let may_be_another = match self.subtyping() {
                Subtyping::ByBlocks => self.cannot_take(only, site),
                // A library's base or extension has one that fits.
                _ => !self.rules.is_dynamic && !self.takes_call(&meaning, Some(site)),
            };
            return meaning.contested(may_be_another);
        }
        let types: Vec<Type<'w>> = meaning.found.iter().map(|found| self.type_of_found(found)).collect();
        match self.best_of(&types, Some(site)) {
            best if best.is_empty() => meaning.contested(true),
            best => Meaning { found: best.into_iter().map(|index| meaning.found[index].clone()).collect(), ..meaning },
        }
    }

    /// A macro can make further blocks for a generic interface, each for another type of argument.
    fn cannot_take(&self, function: &Found<'w>, site: Site<'w>) -> bool {
        let has_arguments = |block: At<'w, ShapeId>| {
            let is_applied = |&named: &TermId| matches!(*block.to(named).get(), Term::Instance(of) if matches!(block.to(of).get(), Term::Apply(..)));
            block.interfaces.iter().any(is_applied)
        };
        function.binding().and_then(At::owner).is_some_and(has_arguments)
            && matches!(self.type_of_found(function), Type::Callable(callable) if worst(&self.fits(&callable, site)) == Fit::No)
    }

    pub(super) fn takes_call(&self, meaning: &Meaning<'w>, site: Option<Site<'w>>) -> bool {
        let types: Vec<Type<'w>> = meaning.found.iter().map(|found| self.type_of_found(found)).collect();
        let fits = |index: usize| match (&types[index], site) {
            (Type::Callable(callable), Some(site)) => worst(&self.fits(callable, site)) != Fit::No,
            _ => true,
        };
        self.best_of(&types, site).into_iter().any(fits)
    }

    pub(super) fn best_overloads(&self, callee: &Type<'w>, site: Option<Site<'w>>) -> Vec<Type<'w>> {
        let is_called = |part: &&Type<'w>| !matches!(part, Type::Module(_));
        let parts: Vec<Type<'w>> = callee.parts().iter().filter(is_called).cloned().collect();
        self.best_of(&parts, site).into_iter().map(|index| parts[index].clone()).collect()
    }

    pub(super) fn for_best_overloads(
        &self,
        callee: &Type<'w>,
        site: Option<Site<'w>>,
        of: impl Fn(&Type<'w>) -> Type<'w>,
    ) -> Type<'w> {
        let best = self.best_overloads(callee, site);
        if best.is_empty() { Type::Unknown } else { Type::either(best.iter().map(of)) }
    }

    /// Those that the call may run, the likeliest first.
    fn best_of(&self, overloads: &[Type<'w>], site: Option<Site<'w>>) -> Vec<usize> {
        let Some(site) = site.filter(|site| !site.arguments().iter().any(|one| one.is_spread)) else {
            return (0..overloads.len()).collect();
        };
        let callable =
            |index: usize| if let Type::Callable(callable) = &overloads[index] { Some(&**callable) } else { None };
        let may_take = |&index: &usize| match callable(index) {
            Some(one) => takes_count(one, site),
            None => !self.is_plain_value(&overloads[index]),
        };
        let counted: Vec<usize> = (0..overloads.len()).filter(may_take).collect();
        if counted.len() < 2 || counted.iter().any(|&index| callable(index).is_none()) {
            return counted;
        }
        let fits = |index: usize| Some((index, callable(index)?, self.fits(callable(index)?, site)));
        let mut fitting: Vec<_> =
            counted.into_iter().filter_map(fits).filter(|(.., fits)| worst(fits) != Fit::No).collect();
        if self.rules.is_dynamic {
            // The first that fits is taken.
            let sure = fitting.iter().position(|(.., fits)| worst(fits) >= Fit::Yes);
            fitting.truncate(sure.map_or(usize::MAX, |sure| sure + 1));
            return fitting.into_iter().map(|(index, ..)| index).collect();
        }
        let is_beaten = |(_, own, fits): &(usize, &Callable<'w>, Fits<'w>)| {
            fitting.iter().any(|(_, other, others)| self.is_better((other, others), (own, fits), site))
        };
        let mut best: Vec<_> = fitting.iter().filter(|one| !is_beaten(one)).collect();
        best.sort_by_key(|(.., fits)| std::cmp::Reverse(fits.iter().map(|(fit, _)| *fit as usize).sum::<usize>()));
        best.into_iter().map(|(index, ..)| *index).collect()
    }

    /// Whether it is of a standard type that cannot be called.
    fn is_plain_value(&self, value: &Type<'w>) -> bool {
        !self.rules.is_dynamic
            && value.class().is_some_and(|class| class.shape.source.is_standard())
            && !matches!(self.as_function(value), Type::Callable(_))
    }

    fn is_better(
        &self,
        (a, of_a): (&Callable<'w>, &Fits<'w>),
        (b, of_b): (&Callable<'w>, &Fits<'w>),
        site: Site<'w>,
    ) -> bool {
        let has_rest = |one: &Callable<'w>| one.function.parameters.iter().any(|one| one.takes == Takes::Rest);
        if self.rules.prefers_specific_parameters && has_rest(a) && !has_rest(b) {
            return false;
        }
        let mut is_better_somewhere = false;
        for ((fit, wanted), (other_fit, other)) in of_a.iter().zip(of_b).filter(|((_, a), (_, b))| a != b) {
            let is_narrower = match other {
                Type::Variable(_) => *fit == Fit::Yes && self.rules.prefers_specific_parameters,
                _ => *fit == Fit::Yes && self.fit(other, wanted) == Fit::Yes,
            };
            if !is_narrower && (*fit != Fit::Exact || *other_fit == Fit::Exact) {
                return false;
            }
            is_better_somewhere = true;
        }
        let is_plain = |one: &Callable<'w>| {
            let parameters = &one.function.parameters;
            parameters.len() + usize::from(one.takes_receiver) == site.arguments().len()
                && parameters.iter().all(|one| one.takes != Takes::Rest)
        };
        // What is not known to be one of the rest may be all of them.
        let may_be_all = of_a.last().is_some_and(|(fit, _)| *fit == Fit::Maybe)
            && b.function.parameters.get(of_a.len() - 1).is_some_and(|one| one.takes == Takes::Rest);
        is_better_somewhere || (is_plain(a) && !is_plain(b) && !may_be_all)
    }

    fn fits(&self, callable: &Callable<'w>, site: Site<'w>) -> Fits<'w> {
        let function = callable.function;
        let fit = |(index, argument): (usize, &Argument)| {
            let parameter = callable.parameter_for(index, argument);
            let stated = parameter.map(|one| one.stated).or(function.receiver).unwrap_or_default();
            let (wanted, value) = (callable.given.fill(&self.type_of(function.to(stated))), site.to(argument.value));
            let fit = match value.get() {
                &Term::Function(id) => self.fit_of_function(&wanted, &site.to(id).parameters),
                _ if value.takes_context() => Fit::Maybe,
                _ => self.fit(&wanted, &self.type_of(value)),
            };
            // An array can be passed whole for the rest.
            let is_rest = parameter.is_some_and(|one| one.takes == Takes::Rest) && !self.rules.is_dynamic;
            let is_array = || {
                self.type_of(value)
                    .class()
                    .is_some_and(|class| class.shape.source.is_standard() && !class.arguments.is_empty())
            };
            (if is_rest && fit == Fit::No && is_array() { Fit::Maybe } else { fit }, wanted)
        };
        site.arguments().iter().enumerate().map(fit).collect()
    }

    fn fit_of_function(&self, wanted: &Type<'w>, parameters: &[Parameter]) -> Fit {
        let counts = parameters.iter().filter(|one| one.takes == Takes::One).count()..=parameters.len();
        let fit = |wanted: &Type<'w>| match self.as_function(wanted) {
            Type::Callable(_) if self.rules.is_dynamic => Fit::Maybe,
            Type::Callable(callable) if counts.contains(&callable.function.parameters.len()) => Fit::Maybe,
            Type::Callable(_) => Fit::No,
            _ if wanted.class().is_some_and(|class| {
                !class.shape.traits.contains(ShapeTraits::STRUCTURAL) && class.arguments.is_empty()
            }) =>
            {
                Fit::No
            }
            _ => Fit::Maybe,
        };
        wanted.arms().iter().map(fit).max().unwrap_or(Fit::Maybe)
    }

    pub(super) fn fit(&self, wanted: &Type<'w>, actual: &Type<'w>) -> Fit {
        let is_universal = |value: &Type<'w>| {
            let name = value
                .class()
                .filter(|class| class.shape.source.is_standard())
                .and_then(|class| Some(class.shape.to(class.shape.name?)));
            name.is_some_and(|name| Some(name.spelling()) == self.rules.universal_type)
        };
        match (wanted, actual) {
            (Type::Unknown, _) => Fit::Maybe,
            (Type::Foreign(a, _), Type::Foreign(b, Reach::Sealed)) if a == b && !a.is_empty() => Fit::Exact,
            (Type::Foreign(..), Type::Foreign(..)) => Fit::Maybe,
            _ if wanted == actual => Fit::Exact,
            _ if is_universal(wanted) => {
                if actual.class().is_some() {
                    Fit::Yes
                } else {
                    Fit::Maybe
                }
            }
            (_, Type::Either(arms)) => {
                let fits: Vec<Fit> = arms.iter().map(|arm| self.fit(wanted, arm)).collect();
                if fits.iter().all(|fit| *fit == fits[0]) { fits[0] } else { Fit::Maybe }
            }
            (Type::Either(arms), _) => {
                arms.iter().map(|arm| self.fit(arm, actual).min(Fit::Yes)).max().unwrap_or(Fit::Maybe)
            }
            (Type::Object(wanted), Type::Object(actual) | Type::This(actual)) => {
                match self.view_as(actual, wanted.shape) {
                    Some(seen) => {
                        let arguments =
                            wanted.arguments.iter().zip(seen.arguments.iter()).map(|(a, b)| self.fit_of_argument(a, b));
                        arguments.fold(if actual.shape == wanted.shape { Fit::Exact } else { Fit::Yes }, Fit::min)
                    }
                    None if wanted.shape.traits.contains(ShapeTraits::STRUCTURAL) => Fit::Maybe,
                    None if wanted.shape.traits.contains(ShapeTraits::CONVERTS)
                        || actual.shape.traits.contains(ShapeTraits::CONVERTS) =>
                    {
                        Fit::Maybe
                    }
                    None if wanted.shape.traits.contains(ShapeTraits::FINAL) => Fit::No,
                    None if self.has_unseen_ancestor(actual.shape, wanted.shape.source.is_standard()) => Fit::Maybe,
                    None => Fit::No,
                }
            }
            (Type::Object(wanted), Type::Foreign(name, reach)) => {
                let is_closed = !wanted.shape.traits.intersects(ShapeTraits::STRUCTURAL | ShapeTraits::CONVERTS);
                let is_other = !wanted.shape.source.is_standard()
                    || (!name.is_empty()
                        && *reach == Reach::Sealed
                        && !wanted.shape.traits.contains(ShapeTraits::INTERFACE)
                        && wanted.arguments.is_empty());
                if is_closed && is_other { Fit::No } else { Fit::Maybe }
            }
            (Type::Foreign(..), Type::Object(actual) | Type::This(actual)) if !self.rules.is_dynamic => {
                let is_open =
                    actual.shape.traits.contains(ShapeTraits::CONVERTS) || self.has_unseen_ancestor(actual.shape, true);
                if is_open { Fit::Maybe } else { Fit::No }
            }
            (Type::Callable(_), Type::Object(actual))
                if actual.shape.source.is_standard()
                    && self.as_function(&Type::Object(actual.clone())) == Type::Unknown =>
            {
                Fit::No
            }
            _ => Fit::Maybe,
        }
    }

    /// A number converts to a wider one, and an array of them does not.
    fn fit_of_argument(&self, wanted: &Type<'w>, actual: &Type<'w>) -> Fit {
        let is_final =
            |one: &Type<'w>| one.class().is_some_and(|class| class.shape.traits.contains(ShapeTraits::FINAL));
        match wanted {
            Type::Variable(variable)
                if variable.stated.is_none() && wanted != actual && self.rules.prefers_specific_parameters =>
            {
                Fit::Yes
            }
            _ if is_final(wanted)
                && is_final(actual)
                && wanted.class().map(|one| one.shape) != actual.class().map(|one| one.shape) =>
            {
                Fit::No
            }
            _ => self.fit(wanted, actual),
        }
    }

    fn has_unseen_ancestor(&self, shape: At<'w, ShapeId>, or_of_library: bool) -> bool {
        self.open_lineage(shape)
            .iter()
            .any(|one| *one == Type::Unknown || (or_of_library && matches!(one, Type::Foreign(..))))
    }

    /// Whether one would override the other.
    pub(super) fn has_same_parameters(&self, a: &Found<'w>, b: &Found<'w>) -> bool {
        let (Type::Callable(a), Type::Callable(b)) = (self.type_of_found(a), self.type_of_found(b)) else {
            return true;
        };
        let types = |one: &Callable<'w>| -> Vec<Type<'w>> {
            one.function
                .parameters
                .iter()
                .map(|parameter| one.given.fill(&self.type_of(one.function.to(parameter.stated))))
                .collect()
        };
        let is_generic = |one: &Type<'w>| {
            let mut variables = Vec::new();
            one.variables(&mut variables);
            !variables.is_empty()
        };
        let (of_a, of_b) = (types(&a), types(&b));
        let is_same = |(a, b): (&Type<'w>, &Type<'w>)| {
            a == b || is_generic(a) || is_generic(b) || matches!((a, b), (Type::Callable(_), Type::Callable(_)))
        };
        of_a.len() == of_b.len()
            && a.function.type_parameters.len() == b.function.type_parameters.len()
            && of_a.iter().zip(&of_b).all(is_same)
    }
}

fn worst(fits: &Fits<'_>) -> Fit {
    fits.iter().map(|(fit, _)| *fit).min().unwrap_or(Fit::Exact)
}

pub(super) fn takes_count(callable: &Callable<'_>, site: Site<'_>) -> bool {
    let (parameters, arguments) = (&callable.function.parameters, site.arguments());
    let required =
        parameters.iter().filter(|one| one.takes == Takes::One).count() + usize::from(callable.takes_receiver);
    let has_rest = parameters.iter().any(|one| one.takes == Takes::Rest);
    let is_taken = |(index, argument)| {
        (index == 0 && callable.takes_receiver) || has_rest || callable.parameter_for(index, argument).is_some()
    };
    let type_arguments = site.call().and_then(|call| match site.to(call.callee).get() {
        Term::Apply(_, arguments) => Some(arguments.len()),
        _ => None,
    });
    let can_infer =
        !parameters.is_empty() || callable.function.receiver.is_some() || callable.function.type_parameters.is_empty();
    let is_generic_enough = type_arguments
        .map_or(can_infer || site.source.definition().resolution.is_dynamic, |count| {
            count <= callable.function.type_parameters.len()
        });
    let label_of = |one: &Parameter| {
        one.binding.map(|id| callable.function.to(id)).filter(|own| own.traits.contains(BindingTraits::LABELLED))
    };
    let is_unnamed = |one: &&Parameter| {
        one.takes == Takes::One
            && label_of(one).is_some_and(|own| arguments.iter().all(|argument| argument.label != Some(own.word)))
    };
    let (trailing, plain): (Vec<&Argument>, Vec<_>) =
        arguments.iter().filter(|one| one.label.is_none()).partition(|one| one.is_trailing);
    let has_its_labels = parameters.iter().all(|one| label_of(one).is_none())
        || (parameters.iter().filter(is_unnamed).count() <= trailing.len()
            && (has_rest || plain.len() <= parameters.iter().filter(|one| label_of(one).is_none()).count()));
    arguments.len() >= required && has_its_labels && is_generic_enough && arguments.iter().enumerate().all(is_taken)
}
