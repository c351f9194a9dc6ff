//! What a value, a type or a module has under a name.

use super::Resolver;
use super::meaning::{Access, Bound, Found, Meaning};
use super::sources::At;
use super::types::{Class, Module, Reach, Type};
use crate::lang::{Extensions, Subtyping};
use crate::model::{BindingId, BindingTraits, Role, ShapeId, ShapeTraits, Space, TermId, UseId, Word};

/// Of values that lend their members to one another.
pub(super) const MAX_DEREFERENCES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Asked<'w> {
    pub name: &'w str,
    pub word: Word,
    pub space: Space,
    /// The use that asks, unless the name is only implied.
    pub from: Option<At<'w, UseId>>,
    pub call: Option<At<'w, TermId>>,
}

impl<'w> Asked<'w> {
    pub fn named(name: &'w str) -> Self {
        Self { name, word: Word::of(name), space: Space::all(), from: None, call: None }
    }

    pub fn by(used: At<'w, UseId>, space: Space) -> Self {
        Self { space, from: Some(used), call: used.call.map(|call| used.to(call)), ..Self::named(used.spelling()) }
    }

    pub fn admits(&self, binding: At<'w, BindingId>) -> bool {
        let counts_arguments = binding.role == Role::Type && binding.traits.contains(BindingTraits::OVERLOAD);
        let fits = |used: At<'w, UseId>| binding.type_parameters == used.type_arguments;
        binding.space.intersects(self.space) && (!counts_arguments || self.from.is_none_or(fits))
    }
}

impl<'w> Resolver<'w> {
    /// A member that the source uses without naming it.
    pub(super) fn implied(&self, receiver: &Type<'w>, name: &'w str) -> Meaning<'w> {
        self.member(receiver, Asked::named(name))
    }

    pub(super) fn member(&self, receiver: &Type<'w>, asked: Asked<'w>) -> Meaning<'w> {
        match receiver {
            Type::Either(arms) => self.member_of_any(arms, asked),
            Type::Unknown if self.rules.extensions == Extensions::InScope => {
                self.extended(receiver, Meaning::open(), asked)
            }
            Type::Unknown => Meaning::open(),
            Type::Nothing => Meaning::default(),
            Type::Module(Module::Namespace(path)) => self.member_of_namespace(path, asked),
            Type::Foreign(name, Reach::Path) if self.rules.includes.is_some() => {
                self.member_of_unseen_namespace(name, asked)
            }
            Type::Foreign(_, Reach::Path) if self.rules.extensions == Extensions::InScope => {
                self.extended(&receiver.clone().unnamed(), self.of_library_path(asked), asked)
            }
            Type::Module(module) => self.exported(module, asked),
            Type::Foreign(_, Reach::Path) => {
                let own =
                    self.added_to_library(receiver, asked, Access::ThroughType).or_else(|| self.of_library_path(asked));
                // Nothing tells a library's static property from its type.
                let extensions = self.extensions(&receiver.clone().unnamed(), asked);
                if extensions.found.is_empty() { own } else { extensions.contested(true) }
            }
            _ => self.member_of_value(receiver, asked),
        }
    }

    fn member_of_any(&self, arms: &[Type<'w>], asked: Asked<'w>) -> Meaning<'w> {
        // Code tells a function from the other arms before it takes a member.
        let has_object = arms.iter().any(|arm| arm.class().is_some());
        let arms = arms.iter().filter(|arm| !has_object || !matches!(arm, Type::Callable(_)));
        self.in_any_arm(arms, |arm| self.member(arm, asked))
    }

    /// Where one arm has the name, code has ruled out those of the project's types that plainly lack it.
    pub(super) fn in_any_arm<'a>(
        &self,
        arms: impl Iterator<Item = &'a Type<'w>>,
        ask: impl Fn(&Type<'w>) -> Meaning<'w>,
    ) -> Meaning<'w>
    where
        'w: 'a,
    {
        let each: Vec<_> = arms.map(|arm| (arm, ask(arm))).collect();
        let is_found = each.iter().any(|(_, meaning)| meaning.has_any());
        let is_plain = |class: &Class<'w>| {
            class.shape.traits.contains(ShapeTraits::STRUCTURAL)
                && !self.open_lineage(class.shape).contains(&Type::Unknown)
        };
        let counts = |(arm, meaning): &(&Type<'w>, Meaning<'w>)| {
            !is_found || meaning.has_any() || !arm.parts().iter().all(|part| part.class().is_some_and(is_plain))
        };
        let any: Meaning<'w> = each.into_iter().filter(counts).map(|(_, meaning)| meaning).collect();
        let may_be_standard = any.found.iter().filter_map(Found::binding).any(|one| one.source.is_standard());
        let may_be_library = may_be_standard || (any.library.is_some() && !self.rules.is_dynamic);
        let is_contested = may_be_library && any.targets().next().is_some();
        any.contested(is_contested)
    }

    /// A table lists a standard library's names without their modules.
    pub(super) fn of_library_path(&self, asked: Asked<'w>) -> Meaning<'w> {
        self.standard(asked).or_else(|| Meaning::library_path(asked.name))
    }

    fn member_of_value(&self, receiver: &Type<'w>, asked: Asked<'w>) -> Meaning<'w> {
        let (mut lender, mut unsure) = (receiver.clone(), Meaning::default());
        for _ in 0..MAX_DEREFERENCES {
            let own = self.declared_member(&lender, &lender, asked);
            if !own.found.is_empty() {
                return self.extended(receiver, own, asked).doubted(unsure.is_open);
            }
            unsure = [unsure, own].into_iter().collect();
            let universal = self.universal_member(&lender, asked);
            if universal.has_any() {
                return self.extended(receiver, universal, asked).doubted(unsure.is_open);
            }
            let is_for_lender = Some(asked.name) == self.rules.dereference;
            let Some(next) = (!is_for_lender).then(|| self.dereferenced(&lender)).flatten() else { break };
            lender = next;
        }
        self.extended(receiver, unsure, asked)
            .or_else(|| Meaning::default().doubted(self.rules.is_dynamic && lender.class().is_none()))
    }

    pub(super) fn dereferenced(&self, value: &Type<'w>) -> Option<Type<'w>> {
        let method = self.rules.dereference.filter(|_| value.class().is_some())?;
        let meaning = self.declared_member(value, value, Asked::named(method));
        (!meaning.found.is_empty()).then(|| self.result_of(&self.type_of_meaning(&meaning), None))
    }

    fn universal_member(&self, receiver: &Type<'w>, asked: Asked<'w>) -> Meaning<'w> {
        let universal = self.rules.universal_type.map(|name| self.instance(&self.standard_type(name)));
        let receiver = if let Type::Of(value) = receiver { value } else { receiver };
        match universal.as_ref().and_then(Type::class) {
            Some(class) => self.members_in(class, receiver, asked, Access::ThroughValue),
            None => Meaning::default(),
        }
    }

    /// What `holder` declares or inherits. `receiver` is what that is then a member of.
    pub(super) fn declared_member(&self, holder: &Type<'w>, receiver: &Type<'w>, asked: Asked<'w>) -> Meaning<'w> {
        self.step(|| self.declared(holder, receiver, asked, Access::ThroughValue)).unwrap_or_default()
    }

    fn declared(&self, holder: &Type<'w>, receiver: &Type<'w>, asked: Asked<'w>, access: Access) -> Meaning<'w> {
        let within = |holder: &Type<'w>, receiver: &Type<'w>, access: Access| {
            self.step(|| self.declared(holder, receiver, asked, access)).unwrap_or_default()
        };
        match holder {
            Type::Object(class) | Type::This(class) => self.inherited(&self.lineage(class), receiver, asked, access),
            Type::Super(class, passed) => self.inherited(
                self.lineage(class).get(*passed..).unwrap_or_default(),
                &Type::This(class.clone()),
                asked,
                access,
            ),
            Type::Of(value) => within(value, value, Access::ThroughType),
            Type::Generic(variables, body) => {
                let body = self.give(variables, &[]).fill(body);
                within(&body, &body, access)
            }
            Type::Variable(variable) => match self.bound_of(*variable) {
                Type::Unknown => Meaning::default().doubted(self.rules.is_dynamic),
                bound => within(&bound, receiver, access),
            },
            Type::Either(arms) => self.in_any_arm(arms.iter(), |arm| within(arm, arm, access)),
            Type::Both(parts) => {
                let mut each: Vec<Meaning<'w>> = parts.iter().map(|part| within(part, receiver, access)).collect();
                let first = each.iter().position(|meaning| !meaning.found.is_empty() && !meaning.is_open);
                first.map(|index| each.swap_remove(index)).unwrap_or_else(|| each.into_iter().collect())
            }
            Type::Tuple(elements) => match asked.name.parse::<usize>() {
                Ok(index) => Meaning::of_library(elements.get(index).cloned().unwrap_or_default()),
                Err(_) => within(&self.tuple_as_class(elements), receiver, access),
            },
            Type::Foreign(name, Reach::Sealed) => Meaning::of_library(Type::Foreign(name, Reach::Sealed).unnamed()),
            Type::Foreign(..) => Meaning::of_library(Type::Unknown),
            Type::Module(module) => self.exported(module, asked),
            Type::Unknown => Meaning::open(),
            Type::Callable(_) if !self.rules.is_dynamic && self.rules.standard.is_some() => {
                Meaning::of_library(Type::Unknown)
            }
            Type::Nothing | Type::Callable(_) => Meaning::default(),
        }
    }

    fn inherited(&self, lineage: &[Type<'w>], receiver: &Type<'w>, asked: Asked<'w>, access: Access) -> Meaning<'w> {
        let (mut all, mut assignments) = (Meaning::default(), Vec::new());
        let (mut is_past_unknown, mut foreign) = (false, None);
        for ancestor in lineage {
            let Some(class) = ancestor.class() else {
                is_past_unknown |= *ancestor == Type::Unknown;
                if matches!(ancestor, Type::Foreign(..)) {
                    foreign = Some(Type::Unknown);
                } else if *ancestor != Type::Unknown && all.found.is_empty() {
                    all = self.declared_member(ancestor, receiver, asked);
                }
                continue;
            };
            let mut own = self
                .members_in(class, receiver, asked, access)
                .or_else(|| self.members_in_blocks(class, receiver, asked, access))
                .or_else(|| self.lent_to_type(class.shape, asked, access));
            let is_assignment = |found: &mut Found<'w>| {
                self.rules.is_dynamic && found.binding().is_some_and(|one| one.space == Space::FIELD)
            };
            assignments.extend(own.found.extract_if(.., is_assignment));
            if own.found.is_empty() {
                let is_partial_table =
                    class.shape.source.is_standard() && !class.shape.get().traits.contains(ShapeTraits::EMPTY);
                foreign = foreign.or(is_partial_table.then(|| self.unlisted_member(ancestor, asked)));
                continue;
            }
            if all.found.is_empty() {
                // With several bases or spreads, one that cannot be seen may have come first.
                let is_hidden = is_past_unknown || (foreign.is_some() && !class.shape.source.is_standard());
                all.is_contested = own.is_contested;
                let is_literal = lineage[0].class().is_some_and(|first| first.shape.traits == ShapeTraits::STRUCTURAL);
                all.is_open =
                    own.is_open || (is_hidden && (is_literal || self.sources.definition().members.has_mixins));
            }
            let is_overload = |found: &Found<'w>| {
                found
                    .binding()
                    .is_some_and(|one| one.role == Role::Function && one.traits.contains(BindingTraits::OVERLOAD))
            };
            let may_be_more = own.found.iter().all(is_overload)
                && self.subtyping() == Subtyping::Inherited
                && self.rules.includes.is_none();
            own.found.retain(|found| !all.found.iter().any(|nearer| self.has_same_parameters(nearer, found)));
            // An overload hides no field from a use that is no call.
            if may_be_more || all.found.is_empty() || asked.call.is_none() {
                all.found.extend(own.found);
            }
            if !may_be_more {
                break;
            }
        }
        let owner_of = |found: &Found<'w>| found.binding().and_then(At::owner);
        let (nearest, declaring) = (assignments.first().and_then(owner_of), all.found.first().and_then(owner_of));
        let (mut own, further): (Vec<_>, Vec<_>) =
            assignments.into_iter().partition(|found| owner_of(found) == nearest && nearest != declaring);
        if all.targets().next().is_some() {
            own = own.into_iter().map(|found| found.accessed(Access::Override)).collect();
        }
        all.found.splice(..0, own);
        all.found.extend(further.into_iter().map(|found| found.accessed(Access::Assignment)));
        let is_ours = lineage.first().and_then(Type::class).is_some_and(|class| !class.shape.source.is_standard());
        all.or_else(|| match foreign {
            _ if is_past_unknown || (is_ours && self.rules.is_dynamic) => Meaning::open(),
            Some(value) => Meaning::of_library(value),
            None => Meaning::default(),
        })
    }

    /// What the type itself has from another value, such as its companion.
    fn lent_to_type(&self, shape: At<'w, ShapeId>, asked: Asked<'w>, access: Access) -> Meaning<'w> {
        let is_reached = access == Access::ThroughType || !self.rules.has_static_side;
        let lenders = shape
            .to(shape.members)
            .get()
            .globs
            .iter()
            .filter(|_| is_reached)
            .map(|glob| self.type_of(shape.to(glob.of)));
        let lent = lenders
            .filter(|lender| lender.class().is_some())
            .map(|lender| self.declared_member(&lender, &lender, asked));
        lent.into_iter().find(|meaning| !meaning.found.is_empty()).unwrap_or_default()
    }

    /// The type of a standard type's member that its table leaves out.
    fn unlisted_member(&self, holder: &Type<'w>, asked: Asked<'w>) -> Type<'w> {
        // A module can have the name of a type, as in `std::str::FromStr`.
        if self.subtyping() == Subtyping::ByBlocks && asked.from.is_some() && asked.space.contains(Space::TYPE) {
            return Type::Foreign(asked.name, Reach::Path);
        }
        let is_sealed = !self.rules.has_static_side && !holder.may_hold_ours();
        if is_sealed { Type::Foreign("", Reach::Sealed) } else { Type::Unknown }
    }

    /// What the body of one class declares.
    pub(super) fn members_in(
        &self,
        class: &Class<'w>,
        receiver: &Type<'w>,
        asked: Asked<'w>,
        access: Access,
    ) -> Meaning<'w> {
        let shape = class.shape;
        let is_reached = |one: &At<'w, BindingId>| {
            let is_on_this_side = one.traits.contains(BindingTraits::STATIC) == (access == Access::ThroughType);
            asked.admits(*one)
                && !one.traits.contains(BindingTraits::EXPLICIT)
                && (is_on_this_side || !self.rules.has_static_side)
                && !(access == Access::ThroughType && one.space == Space::FIELD)
        };
        let bindings = self.sources.binding_all(shape.to(shape.members), asked.word).bindings_named(asked.word);
        let meaning = |binding: At<'w, BindingId>| {
            if binding.role == Role::Import {
                return self.follow(binding, asked.space);
            }
            let mut given = self.given_by(class);
            given.receivers.push((shape, receiver.clone()));
            Found::Binding(Bound { binding, given, access }).into()
        };
        bindings.filter(is_reached).map(meaning).collect()
    }

    /// What an import of all of a type's members brings in.
    pub(super) fn own_member(&self, shape: At<'w, ShapeId>, asked: Asked<'w>) -> Meaning<'w> {
        self.members_in(&shape.into(), &Type::Object(shape.into()), asked, Access::ThroughType)
    }

    /// What a bare name means among the members of the type around it.
    pub(super) fn implicit_member(&self, used: At<'w, UseId>, shape: At<'w, ShapeId>, asked: Asked<'w>) -> Meaning<'w> {
        let this = Type::This(self.own_class(shape));
        let mut meaning = self.declared_member(&this, &this, asked);
        // A base's private field is not inherited.
        meaning.found.retain(|found| {
            found.binding().is_none_or(|one| one.space != Space::INTERNAL || one.owner() == Some(shape))
        });
        let is_no_candidate = |found: &Found<'w>| found.binding().is_some_and(|one| self.yields_to_type(used, one));
        match meaning.found.is_empty() {
            true if asked.call.is_some() => self.universal_member(&this, asked),
            _ if meaning.found.iter().all(is_no_candidate) => Meaning::default(),
            _ => meaning,
        }
    }

    /// In `Color.Red`, a property `Color` of the type `Color` gives way to that type.
    fn yields_to_type(&self, used: At<'w, UseId>, member: At<'w, BindingId>) -> bool {
        let value = (member.role == Role::Field
            && used.space.contains(Space::TYPE)
            && member.spelling().starts_with(char::is_uppercase))
        .then(|| self.type_of_binding(member));
        let Some(class) = value.as_ref().and_then(Type::class) else { return false };
        let next = used.source.facts.uses_at(crate::model::Span::new(used.name.end() + 1, used.name.end() + 2)).first();
        let is_static = |found: &Found<'w>| {
            found.binding().is_some_and(|one| one.traits.contains(BindingTraits::STATIC) || one.role == Role::Type)
        };
        let names_static = |&next: &UseId| {
            let holder = Type::Object(class.clone());
            self.declared_member(&holder, &holder, Asked::named(used.to(next).spelling())).found.iter().any(is_static)
        };
        class.shape.name.is_some_and(|name| class.shape.to(name).word == member.word) && next.is_some_and(names_static)
    }

    pub(super) fn standard_type(&self, name: &'w str) -> Type<'w> {
        self.type_of_meaning(&self.standard(Asked::named(name)))
    }

    pub(super) fn tuple_as_class(&self, elements: &[Type<'w>]) -> Type<'w> {
        let Some(name) = self.rules.tuple_type else { return Type::Foreign("", Reach::Open) };
        self.instance(&self.applied(&self.standard_type(name), &[Type::either(elements.iter().cloned())]))
    }
}
