//! What a name means where it stands.

use super::meaning::{Access, Bound, Found, Meaning};
use super::members::Asked;
use super::receivers::Passed;
use super::sources::{At, Search};
use super::types::{Given, Module, Reach, Type};
use super::{Declared, Resolver};
use crate::lang::{Extensions, KEY, KeyScope, Located};
use crate::model::{
    BindingId, BindingTraits, Kind, Role, ScopeId, ScopeKind, Space, Span, Term, TermId, UseForm, UseId,
};
use crate::workspace::folder_of;

impl<'w> Resolver<'w> {
    pub(super) fn meaning_of(&self, used: At<'w, UseId>) -> Meaning<'w> {
        self.meaning_within(used, used.space)
    }

    /// An import brings in all that has a name, and each use of it asks for one space.
    fn meaning_within(&self, used: At<'w, UseId>, space: Space) -> Meaning<'w> {
        let find = || {
            let asked = Asked::by(used, space);
            let meaning = self.look_up(used, asked);
            let suffixed = self.rules.annotation_suffix.filter(|_| used.is_annotation).and_then(|suffix| {
                let longer = self.sources.search(Search::Declarations, &format!("{}{suffix}", asked.name)).first()?;
                Some(self.look_up(used, Asked { space, ..Asked::named(longer.declaration().name()) }))
            });
            let meaning = suffixed.filter(|longer| !longer.found.is_empty()).unwrap_or(meaning);
            let meaning = match asked.call {
                Some(_)
                    if space.contains(Space::METHOD | Space::VALUE) && self.rules.extensions == Extensions::InScope =>
                {
                    self.as_called(meaning, || self.look_up(used, Asked { space: space - Space::VALUE, ..asked }))
                }
                _ => meaning,
            };
            self.with_types_defined(self.without_prototypes(self.choose_overload(meaning, asked.call)))
        };
        self.remember(&self.meanings, (used, space), find).unwrap_or_default()
    }

    fn look_up(&self, used: At<'w, UseId>, asked: Asked<'w>) -> Meaning<'w> {
        let meaning = match used.form {
            UseForm::Bare => return self.with_argument_namespaces(self.bare(used, asked), asked),
            UseForm::Member(receiver) => self.member(&self.type_of(used.to(receiver)), asked),
            UseForm::Label(owner) => match self.type_of(used.to(owner)) {
                // The key in a literal of a map is an expression.
                owner
                    if self.rules.labels_may_be_keys
                        && !self.implied(&owner, KEY).found.is_empty()
                        && self.member(&owner, asked).found.is_empty() =>
                {
                    self.bare(used, asked)
                }
                owner if self.rules.labels_may_be_keys && owner.class().is_none() => {
                    let mut key = self.bare(used, asked);
                    key.found.retain(|found| {
                        found.binding().is_some_and(|one| matches!(one.role, Role::Variable | Role::Parameter))
                    });
                    let label = self.label(&owner, asked);
                    if key.found.is_empty() { label } else { key.contested(true).doubted(label.is_open) }
                }
                owner => self.label(&owner, asked),
            },
            UseForm::Means(term) => self.meaning_of_term(used.to(term), asked.space),
            UseForm::Unparsed => self.bare(used, asked).doubted(true),
        };
        if asked.space == Space::MACRO { meaning.or_else(|| self.macros_named(asked)) } else { meaning }
    }

    /// What the value of an import or an export names.
    pub(super) fn meaning_of_term(&self, term: At<'w, TermId>, space: Space) -> Meaning<'w> {
        let find = || match term.get() {
            &Term::Use(id) if term.to(id).space.intersects(space) => {
                self.meaning_within(term.to(id), term.to(id).space & space)
            }
            Term::Use(_) => Meaning::default(),
            &Term::Binding(id) if term.to(id).space.intersects(space) => self.follow(term.to(id), space),
            Term::Binding(_) => Meaning::default(),
            Term::Member(receiver, name) => {
                self.member(&self.type_of(term.to(*receiver)), Asked { space, ..Asked::named(name) })
            }
            Term::Module(path) => self.imported_module(term.source, path, space),
            &Term::Default(module) => self.default_export(term.to(module), space),
            &Term::Awaited(inner) | &Term::Apply(inner, _) | &Term::Instance(inner) => {
                self.meaning_of_term(term.to(inner), space)
            }
            _ => self.type_of(term).arms().iter().map(Self::meaning_of_type).collect(),
        };
        self.remember(&self.imports, (term, space), find).unwrap_or_default()
    }

    fn meaning_of_type(named: &Type<'w>) -> Meaning<'w> {
        match named {
            Type::Module(module) => Found::Module(module.clone()).into(),
            Type::Of(value) => Self::meaning_of_type(value),
            Type::Foreign(..) => Meaning::of_library(named.clone()),
            Type::Object(class) | Type::This(class) => {
                class.shape.name.map_or_else(Meaning::open, |name| Found::from(class.shape.to(name)).into())
            }
            _ => Meaning::open(),
        }
    }

    /// What a binding stands for: itself, unless it is another name for something.
    pub(super) fn follow(&self, binding: At<'w, BindingId>, space: Space) -> Meaning<'w> {
        let value = binding.to(binding.value);
        let is_alias = match value.get() {
            Term::Module(_) => matches!(binding.role, Role::Import | Role::Module),
            Term::Scope(scope) => matches!(binding.to(*scope).kind, ScopeKind::Namespace(_)),
            _ => binding.role == Role::Import,
        };
        if !is_alias {
            return Meaning::from(Found::from(binding)).doubted(binding.traits.contains(BindingTraits::GUESSED));
        }
        let meaning = self.meaning_of_term(value, space);
        match binding.role {
            Role::Module if meaning.found.is_empty() => Found::from(binding).into(),
            _ if meaning.is_absent() => meaning,
            _ => Meaning { via: Some(binding), ..meaning },
        }
    }

    pub(super) fn bare(&self, used: At<'w, UseId>, asked: Asked<'w>) -> Meaning<'w> {
        let mut passed = Passed::default();
        let meaning = self.in_scopes(used, asked, &mut passed);
        let is_doubtful = passed.has_unknown && self.has_rival_member(&meaning, asked);
        meaning.doubted(is_doubtful)
    }

    fn in_scopes(&self, used: At<'w, UseId>, asked: Asked<'w>, passed: &mut Passed<'w>) -> Meaning<'w> {
        let (source, mut is_doubtful, mut runs_now) = (used.source, false, true);
        for scope in source.facts.scopes_around(used.scope).map(|id| used.to(id)) {
            if scope.kind == ScopeKind::Class && !runs_now {
                continue;
            }
            let meaning = match (&scope.kind, scope.shape) {
                (&ScopeKind::Receiver(receiver), _) => {
                    passed.receivers.push(used.to(receiver));
                    continue;
                }
                (ScopeKind::Members, Some(shape)) => self.implicit_member(used, used.to(shape), asked),
                (ScopeKind::Namespace(path), _) if !source.is_standard() => {
                    self.in_namespace(path, asked, true).or_else(|| self.bound_in(scope, asked, None))
                }
                _ => self.bound_in(scope, asked, Some((used.name.start(), runs_now))),
            };
            let is_local = matches!(scope.kind, ScopeKind::Block | ScopeKind::Function) && meaning.via.is_none();
            if let Some(member) =
                (!is_local || !scope.globs.is_empty()).then(|| self.in_receivers(passed, asked)).flatten()
            {
                return member.doubted(is_doubtful);
            }
            let is_outermost = scope.kind == ScopeKind::Module;
            let meaning =
                meaning.or_else(|| if is_outermost { self.around_file(used, asked) } else { Meaning::default() });
            let meaning = meaning.or_else(|| self.through_globs(scope, asked, true, &mut Vec::new()));
            if !meaning.found.is_empty() || meaning.via.is_some() || (meaning.has_any() && scope.globs.is_empty()) {
                return meaning.doubted(is_doubtful);
            }
            is_doubtful |= meaning.is_open && !scope.globs.iter().any(|glob| scope.to(glob.of).head() == Some(used));
            runs_now &= scope.kind != ScopeKind::Function;
            if is_outermost {
                break;
            }
        }
        self.unbound(used, asked)
    }

    /// What a file sees with no import: the rest of its package, and the modules that need none.
    fn around_file(&self, used: At<'w, UseId>, asked: Asked<'w>) -> Meaning<'w> {
        let source = used.source;
        if matches!(source.definition().files.key_scope, KeyScope::Package) && !source.is_standard() {
            return self.exported(
                &Module::Package(folder_of(&source.path).into(), Some(&source.facts.outline.package)),
                asked,
            );
        }
        let mut globals = source.facts.global_imports.iter().flat_map(|&scope| &source.facts[scope].globs);
        // One such import does not see another.
        if globals.any(|glob| used.to(glob.of).head() == Some(used)) {
            return Meaning::default();
        }
        let locate = || (self.rules.ambient_module)(self.sources.world, &source.path, asked.name);
        match asked
            .space
            .contains(Space::TYPE)
            .then(|| self.remember(&self.located, (&*source.path, asked.name, true), locate))
        {
            None | Some(None | Some(Located::Unknown)) => self.through_global_imports(source, asked),
            Some(Some(located)) => self.located_module(located, asked.name),
        }
    }

    fn unbound(&self, used: At<'w, UseId>, asked: Asked<'w>) -> Meaning<'w> {
        let standard = self.standard(asked);
        if used.source.is_standard() {
            return standard.or_else(|| Meaning::library_path(asked.name));
        }
        if asked.space == Space::MACRO && self.rules.includes.is_none() {
            let macros = self.macros_named(asked);
            return if macros.found.is_empty() { macros } else { macros.doubted(standard.has_any()) };
        }
        let not_included = |scope: ScopeId| match &used.to(scope).get().kind {
            ScopeKind::Namespace(path) => Some(self.not_included(path, asked)).filter(Meaning::has_any),
            _ => None,
        };
        standard
            .or_else(|| used.source.facts.scopes_around(used.scope).find_map(not_included).unwrap_or_default())
            .or_else(|| {
                let could_be_meant =
                    |one: &Declared| one.declaration().parent().is_none_or(|owner| owner.kind == Kind::Module);
                // A macro can declare a variable, or put code into a class.
                let may_be_made = self.rules.includes.is_some()
                    && used.space.contains(Space::VALUE)
                    && (asked.call.is_none() || !self.sources.search(Search::Declarations, asked.name).is_empty());
                let is_foreign = (!self.rules.is_dynamic || used.space == Space::TYPE)
                    && !may_be_made
                    && !self.sources.search(Search::Declarations, asked.name).iter().any(could_be_meant);
                Meaning { library: is_foreign.then_some(Type::Foreign(asked.name, Reach::Path)), ..Meaning::open() }
            })
    }

    /// A macro is seen by where it stands in the text of a whole crate, which no scope shows.
    fn macros_named(&self, asked: Asked<'w>) -> Meaning<'w> {
        let is_macro = |one: &Declared| one.declaration().kind == Kind::Macro && !one.declaration().is_local();
        let bindings = self.sources.search(Search::Declarations, asked.name).iter().filter(|one| is_macro(one));
        let found: Meaning<'w> =
            bindings.flat_map(|one| self.bindings_of(one)).map(|one| Found::from(one).into()).collect();
        found.or_else(|| Meaning::of_library(Type::Unknown))
    }

    pub(super) fn bindings_of(&self, declared: &Declared) -> Vec<At<'w, BindingId>> {
        let name = declared.declaration().name_span;
        // It differs only where the file was written during the call.
        let source = self.sources.get(&declared.path).filter(|source| source.text.hash() == declared.outline.text_hash);
        let source = source.and_then(|source| self.sources.covering(source, &[name]));
        source.map_or_else(Vec::new, |source| source.facts.bindings_at(name).iter().map(|&id| source.at(id)).collect())
    }

    pub(super) fn standard(&self, asked: Asked<'w>) -> Meaning<'w> {
        self.sources
            .standard()
            .map_or_else(Meaning::default, |table| self.bound_in(table.at(ScopeId::FILE), asked, None))
    }

    /// What `scope` itself binds. `from` is where the name stands, and whether it runs as the scope's own code does.
    pub(super) fn bound_in(
        &self,
        scope: At<'w, ScopeId>,
        asked: Asked<'w>,
        from: Option<(usize, bool)>,
    ) -> Meaning<'w> {
        let scope = self.sources.binding_all(scope, asked.word);
        let namesakes = scope.bindings_named(asked.word);
        // An attribute that a method assigns is no name in its class's body.
        let mut bindings: Vec<_> = namesakes.filter(|one| asked.admits(*one) && one.space != Space::FIELD).collect();
        let is_variable = |one: &At<'w, BindingId>| one.traits.contains(BindingTraits::ASSIGNED);
        if bindings.iter().any(is_variable) {
            return self.assigned(scope, &bindings, asked.space, from);
        }
        let at = from.map_or(usize::MAX, |(at, _)| at);
        let latest = bindings.iter().map(|one| one.visible_from).filter(|&start| start as usize <= at).max();
        bindings.retain(|one| Some(one.visible_from) == latest);
        // Nothing says which spaces a library's name is in, but it cannot be in one that the scope has filled.
        let has_own = bindings.iter().any(|one| one.role != Role::Import);
        let each: Vec<_> = bindings.iter().map(|&one| (one, self.follow(one, asked.space))).collect();
        let is_for_some_builds = |one: &At<'w, BindingId>| one.traits.contains(BindingTraits::CONDITIONAL);
        let depends_on_build = each.iter().all(|(one, _)| is_for_some_builds(one))
            && each.iter().any(|(_, meaning)| meaning.is_library())
            && each.iter().any(|(_, meaning)| meaning.targets().next().is_some());
        let counts = |(one, meaning): &(At<'w, BindingId>, Meaning<'w>)| {
            depends_on_build || !(has_own && one.role == Role::Import && meaning.found.is_empty())
        };
        each.into_iter().filter(counts).map(|(_, meaning)| meaning).collect::<Meaning<'w>>().contested(depends_on_build)
    }

    /// The assignments whose value a variable can have.
    fn assigned(
        &self,
        scope: At<'w, ScopeId>,
        all: &[At<'w, BindingId>],
        space: Space,
        from: Option<(usize, bool)>,
    ) -> Meaning<'w> {
        let at = match from {
            Some((at, true)) => at,
            Some(_) if scope.kind == ScopeKind::Function => usize::MAX,
            _ => scope.span.end(),
        };
        // Overloads, and a property with its setter, are one symbol.
        let is_one_function = all.iter().all(|one| one.role == Role::Function);
        let mut reaching = Vec::new();
        let mut settled_at = 0;
        for &binding in all.iter().rev().filter(|one| one.visible_from as usize <= at) {
            reaching.push(binding);
            if binding.block.touches(Span::at(at)) && at != usize::MAX {
                settled_at = binding.name.start();
                break;
            }
        }
        let repeated = scope.source.facts.loops.iter().filter(|around| around.holds(at) && around.start() > settled_at);
        let repeated = repeated.filter(|around| scope.span.contains(**around)).copied().reduce(Span::cover);
        reaching.extend(
            all.iter()
                .filter(|one| one.visible_from as usize > at && repeated.is_some_and(|span| span.contains(one.name))),
        );
        // Another function can assign it at any time.
        let from_elsewhere = all.iter().filter(|one| one.traits.contains(BindingTraits::VARIES));
        reaching.extend(from_elsewhere.filter(|one| !reaching.contains(one)).collect::<Vec<_>>());
        if (is_one_function && !reaching.is_empty()) || (reaching.is_empty() && scope.kind != ScopeKind::Class) {
            reaching = all.to_vec();
        }
        let access = if from.is_some_and(|(_, runs_now)| runs_now) { Access::Flow } else { Access::Plain };
        let meaning = |binding: At<'w, BindingId>| match binding.role {
            Role::Import => self.follow(binding, space),
            _ => Found::Binding(Bound { binding, given: Given::default(), access }).into(),
        };
        // What stands in for an import that may fail is not what the name is known by.
        let is_placeholder = |one: &At<'w, BindingId>| one.value == TermId::NOTHING && one.stated.is_none();
        let has_import = reaching.iter().any(|one| one.role == Role::Import);
        reaching.sort_by_key(|one| (has_import && is_placeholder(one), one.name.start()));
        reaching.into_iter().map(meaning).collect()
    }
}

impl<'w> At<'w, TermId> {
    /// The first name of a path.
    fn head(self) -> Option<At<'w, UseId>> {
        let as_use = |term: Self| if let Term::Use(id) = *term.get() { Some(term.to(id)) } else { None };
        let before =
            |used: &At<'w, UseId>| if let UseForm::Member(outer) = used.form { as_use(used.to(outer)) } else { None };
        std::iter::successors(as_use(self), before).last()
    }
}
