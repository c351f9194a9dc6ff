//! What each place that spells a name has to do with a family, and which other bindings stand in its way.

use super::family::Family;
use super::meaning::{Found, Meaning};
use super::members::Asked;
use super::overloads::takes_count;
use super::sources::At;
use super::types::{Callable, Type};
use super::{Basis, Referent, Resolver, Source};
use crate::lang::{KeyScope, Subtyping};
use crate::model::{BindingId, BindingTraits, Role, ShapeId, ShapeTraits, Space, Span, Term, UseForm, UseId, Word};

/// From the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Certain,
    /// It leads to the family, and may lead to something else too.
    Partial,
    /// Nothing says where it leads.
    Loose,
}

/// How much of a word means the symbol, where `{ a }` stands for `{ a: a }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    Whole,
    Key,
    Value,
}

#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub standing: Standing,
    pub share: Share,
}

impl<'w> Resolver<'w> {
    /// `None` if the word means something else. Unless it `is_its_name`, only what leads to the family counts.
    pub fn claim(&self, source: &'w Source, word: Span, family: &Family<'w>, is_its_name: bool) -> Option<Claim> {
        let find = || {
            let uses = source.uses_at(word).filter(|used| word.contains(used.name));
            let uses = uses.map(|used| (used.form != UseForm::Bare, self.standing_of_use(used, family, is_its_name)));
            let is_used = source.uses_at(word).next().is_some();
            let bindings = source.bindings_at(word).filter(|one| one.name.end() <= word.end());
            let bindings = bindings.map(|one| (one.owner().is_some(), self.standing_of_binding(one, is_used, family)));
            let sides: Vec<(bool, Option<Standing>)> = uses.chain(bindings).collect();
            let [key, value] = [true, false]
                .map(|is_key| sides.iter().filter(|side| side.0 == is_key).filter_map(|side| side.1).min());
            let claim = |share| move |standing| Claim { standing, share };
            match (key, value) {
                _ if sides.is_empty() => {
                    family.declares(source, word).then_some(Standing::Certain).map(claim(Share::Whole))
                }
                _ if !self.is_shorthand(source, word) || key == value => {
                    key.into_iter().chain(value).min().map(claim(Share::Whole))
                }
                (Some(Standing::Loose), Some(Standing::Certain)) if !family.has_member() => {
                    value.map(claim(Share::Value))
                }
                // A doubt about one side is one about the place.
                (Some(key), Some(value)) if key > value => Some(claim(Share::Whole)(key)),
                (Some(key), _) => Some(claim(Share::Key)(key)),
                (None, value) => value.map(claim(Share::Value)),
            }
        };
        self.bounded(find).unwrap_or(is_its_name.then_some(Claim { standing: Standing::Loose, share: Share::Whole }))
    }

    /// Whether it stands alone, is not called, and nothing in the project binds it, so that a macro may make sense of it.
    pub fn is_unbound(&self, source: &'w Source, word: Span) -> bool {
        let means_nothing = |used: At<'w, UseId>| {
            let meaning = self.meaning_of(used);
            meaning.found.is_empty() && meaning.via.is_none()
        };
        let mut alone = source.uses_at(word).filter(|used| used.form == UseForm::Bare && used.call.is_none());
        alone.any(|used| used.space.contains(Space::VALUE) && self.bounded(|| means_nothing(used)).unwrap_or(true))
    }

    fn standing_of(&self, meaning: &Meaning<'w>, family: &Family<'w>) -> Option<Standing> {
        // Among blocks, the contest is between implementations of one interface.
        let is_doubtful = meaning.is_open || (meaning.is_contested && self.subtyping() != Subtyping::ByBlocks);
        let is_sure = !is_doubtful && meaning.targets().all(|found| family.has(found));
        match meaning.found.iter().any(|found| family.has(found)) {
            true => Some(if is_sure { Standing::Certain } else { Standing::Partial }),
            false => meaning.via.filter(|&alias| family.has_binding(alias)).map(|_| Standing::Certain),
        }
    }

    fn standing_of_use(&self, used: At<'w, UseId>, family: &Family<'w>, is_its_name: bool) -> Option<Standing> {
        let mut members = family.members.iter();
        if !members.clone().any(|member| self.may_be_of_its_kind(used, member)) {
            return None;
        }
        let may_mean_it = |member| self.basis_of_use(used, member, is_its_name) == Some(Basis::Name);
        let meaning = self.meaning_of(used);
        let proved = (!meaning.has_any()).then(|| self.meaning_in_guard(used)).flatten().unwrap_or_default();
        // No value of the family's could pass a test for a type that requires more than it has.
        let tests_another = || {
            let tested = proved.found.first().and_then(|found| found.binding()?.owner());
            let lacks_some = |own: &Referent<'w>| {
                own.owner.zip(tested).is_some_and(|(own, tested)| !self.has_members_of(own, tested))
            };
            family.members.iter().all(lacks_some)
        };
        let by_name = || {
            (members.any(may_mean_it) && !self.is_ruled_out(used, family) && !tests_another())
                .then_some(Standing::Loose)
        };
        self.standing_of(&meaning, family).or_else(|| self.standing_of(&proved, family)).or_else(by_name)
    }

    /// Whether it is a call that none of the family could take.
    fn is_ruled_out(&self, used: At<'w, UseId>, family: &Family<'w>) -> bool {
        let Some(site) = used.call.map(|call| used.to(call)) else { return false };
        // Where any call fits any function, its arguments say nothing.
        let counts_arguments = !self.rules.is_dynamic || site.arguments().iter().any(|one| one.label.is_some());
        let refuses = |own: At<'w, BindingId>| match self.type_of_binding(own) {
            Type::Callable(callable) if counts_arguments && own.role == Role::Function => {
                let takes = |takes_receiver| takes_count(&Callable { takes_receiver, ..(*callable).clone() }, site);
                let may_pass_receiver = site.arguments().first().is_some_and(|first| first.label.is_none());
                !(site.arguments().iter().any(|one| one.is_spread)
                    || takes(false)
                    || (may_pass_receiver && takes(true)))
            }
            Type::Object(class) if own.role == Role::Field && self.subtyping() == Subtyping::ByMethods => {
                !matches!(self.as_function(&Type::Object(class)), Type::Callable(_))
            }
            _ => false,
        };
        self.rules.standard.is_some() && family.bindings().next().is_some() && family.bindings().all(refuses)
    }

    /// A function that tests whether its argument has a type looks at that type's members.
    fn meaning_in_guard(&self, used: At<'w, UseId>) -> Option<Meaning<'w>> {
        let UseForm::Member(receiver) = used.form else { return None };
        let Term::Use(subject) = *used.to(receiver).get() else { return None };
        let parameter =
            self.meaning_of(used.to(subject)).targets().next()?.binding().filter(|one| one.role == Role::Parameter)?;
        let around = parameter.source.facts.functions.iter().filter(|function| function.span.contains(parameter.name));
        let proved = around.min_by_key(|function| function.span.len()).filter(|own| own.parameters.len() == 1)?.guard?;
        Some(self.member(&self.type_of(parameter.to(proved)), Asked::by(used, used.space)))
    }

    /// An import that `is_used` has its standing from that use.
    fn standing_of_binding(&self, binding: At<'w, BindingId>, is_used: bool, family: &Family<'w>) -> Option<Standing> {
        match binding.role {
            _ if family.has_binding(binding) => Some(Standing::Certain),
            Role::Import => self.standing_of(&self.follow(binding, Space::all()), family),
            _ => (!is_used && self.looks_alike(binding, family)).then_some(Standing::Loose),
        }
    }

    /// Whether something may tie it to the family that no name shows: a stub file, or a value of one type that is
    /// given for the other.
    fn looks_alike(&self, binding: At<'w, BindingId>, family: &Family<'w>) -> bool {
        let stem =
            |one: At<'w, BindingId>| one.source.path.rsplit_once('/').map_or(("", &*one.source.path), |split| split);
        let is_stub = |own: At<'w, BindingId>| {
            let [(folder, name), (same_folder, other)] = [own, binding].map(stem);
            let is_twin = folder == same_folder && name != other && name.split('.').next() == other.split('.').next();
            let paths = own.declaration().zip(binding.declaration()).filter(|(one, _)| !one.is_local());
            is_twin
                && self.rules.is_dynamic
                && [name, other].iter().all(|name| name.split('.').skip(1).all(|part| part.len() <= 3))
                && paths.is_some_and(|(ours, theirs)| ours.descriptors_hash == theirs.descriptors_hash)
        };
        let is_given_for_it = |own: At<'w, BindingId>| {
            let is_structural = |shape: &At<'w, ShapeId>| shape.traits.contains(ShapeTraits::STRUCTURAL);
            let Some((ours, theirs)) = own.owner().zip(binding.owner()) else { return false };
            let meet = |given: &Type<'w>, wanted: &Type<'w>| {
                (self.is_value_of(given, ours) && self.is_value_of(wanted, theirs))
                    || (self.is_value_of(given, theirs) && self.is_value_of(wanted, ours))
            };
            let fields = |shape: At<'w, ShapeId>| {
                shape.to(shape.members).bindings().filter(|one| one.role == Role::Field).map(|one| one.word)
            };
            let may_be_given = match self.subtyping() {
                Subtyping::ByMethods => own.role == Role::Field && fields(ours).eq(fields(theirs)),
                _ => self.sources.definition().members.has_type_literals && [ours, theirs].iter().any(is_structural),
            };
            may_be_given && self.has_flow(binding.spelling(), &[ours, theirs], meet)
        };
        family.bindings().any(|own| is_stub(own) || is_given_for_it(own))
    }

    /// The bindings of `name` in this file that are not the family's, and that one scope cannot hold beside one of its
    /// own. With `across_files`, neither can a package, a namespace or a type.
    pub fn rivals(&self, source: &'w Source, name: &str, family: &Family<'w>, across_files: bool) -> Vec<Span> {
        let word = Word::of(name);
        let namesakes = (0..source.facts.bindings.len()).map(|index| source.at(BindingId::from(index)));
        let namesakes: Vec<At<'w, BindingId>> = namesakes.filter(|one| one.word == word).collect();
        let is_ours = |one: &At<'w, BindingId>| {
            family.has_binding(*one) || self.follow(*one, Space::all()).found.iter().any(|found| family.has(found))
        };
        let find = || {
            let (mut ours, others): (Vec<_>, Vec<_>) = namesakes.iter().copied().partition(is_ours);
            ours.extend(family.bindings().filter(|_| across_files));
            let collides = |other: &At<'w, BindingId>| {
                let shares_place = |own: At<'w, BindingId>| {
                    own.to(own.scope) == other.to(other.scope) || (across_files && self.are_neighbours(own, *other))
                };
                ours.iter().any(|&own| {
                    (shares_place(own) && !self.can_stand_together(own, *other)) || self.would_match(*other, own)
                })
            };
            others.into_iter().filter(collides).map(|rival| rival.name).collect()
        };
        self.bounded(find).unwrap_or_default()
    }

    /// Whether a variable's pattern would be read as a constant that its file declares or imports.
    fn would_match(&self, variable: At<'w, BindingId>, own: At<'w, BindingId>) -> bool {
        let is_constant = |one: At<'w, BindingId>| {
            one.role != Role::Function && one.space.contains(Space::VALUE) && one.declaration().is_some()
        };
        variable.source.definition().edits.patterns_match_constants
            && std::ptr::eq(own.source, variable.source)
            && own.owner().is_none()
            && variable.declaration().is_none()
            && matches!(variable.role, Role::Variable | Role::Parameter)
            && self.follow(own, Space::all()).targets().filter_map(Found::binding).any(is_constant)
    }

    fn are_neighbours(&self, a: At<'w, BindingId>, b: At<'w, BindingId>) -> bool {
        let own_type = |one: At<'w, BindingId>| {
            let owner = one.owner().filter(|owner| owner.extends.is_none() || owner.interfaces.is_empty())?;
            self.extended_by(owner)
        };
        let is_in_package = |one: At<'w, BindingId>| {
            matches!(one.source.definition().files.key_scope, KeyScope::Package) && one.to(one.scope).parent.is_none()
        };
        let namespace =
            |one: At<'w, BindingId>| (self.rules.namespace_of)(one.declaration().filter(|_| one.role == Role::Type)?);
        own_type(a).is_some_and(|owner| Some(owner) == own_type(b))
            || (is_in_package(a) && is_in_package(b) && a.source.key_scope == b.source.key_scope)
            || namespace(a).is_some_and(|own| Some(own) == namespace(b))
    }

    fn can_stand_together(&self, a: At<'w, BindingId>, b: At<'w, BindingId>) -> bool {
        let space_of = |one: At<'w, BindingId>| {
            let meaning = self.follow(one, Space::all());
            let spaces = meaning.targets().map(|found| found.binding().map_or(Space::TYPE, |target| target.space));
            spaces.reduce(|a, b| a | b).map_or(one.space, |space| if self.rules.is_dynamic { one.space } else { space })
        };
        let are_overloads = [a, b].iter().all(|one| one.traits.contains(BindingTraits::OVERLOAD))
            && (a.type_parameters != b.type_parameters || !self.has_same_parameters(&Found::from(a), &b.into()));
        // One variable may follow another of its name.
        let is_later =
            a.visible_from != b.visible_from && ![a, b].iter().any(|one| one.traits.contains(BindingTraits::ASSIGNED));
        let are_one_type_s = self.subtyping() == Subtyping::ByMethods && a.owner().is_some();
        are_overloads || is_later || !(are_one_type_s || space_of(a).intersects(space_of(b)))
    }
}
