//! What the outline declares, as scopes, bindings, shapes and functions.

use rustc_hash::FxHashMap;

use super::captured::{Captured, FIELDS};
use super::scopes::{bind, detached, lexical_binding, scope_around, scope_at};
use crate::model::{
    BindingId, CONSTRUCTOR, Declaration, FileFacts, Function, FunctionId, Kind, Role, ScopeId, ScopeKind, Shape,
    ShapeId, ShapeTraits, Span, Term, TermId, Traits, Word, is_word_character,
};

/// By the index of a declaration.
#[derive(Default)]
pub struct Declared {
    /// What `this` is in it.
    pub shapes: FxHashMap<usize, ShapeId>,
    pub functions: FxHashMap<usize, FunctionId>,
}

/// What names such as `M.add` have given the variables that they start with.
type Members = FxHashMap<(BindingId, Word), BindingId>;

/// A module that is named by a path is a namespace. Any other is an object.
fn is_namespace(declaration: Declaration<'_>) -> bool {
    declaration.kind == Kind::Module && declaration.traits.contains(Traits::OWNER_IN_NAME)
}

pub fn scope_of(declaration: Declaration<'_>) -> Option<(Span, ScopeKind)> {
    let kind = match declaration.kind {
        Kind::Function | Kind::Method | Kind::Macro => ScopeKind::Function,
        Kind::Type => ScopeKind::Block,
        _ if is_namespace(declaration) => ScopeKind::Block,
        kind if kind.is_container() => ScopeKind::Members,
        _ => return None,
    };
    Some((declaration.span, kind))
}

pub fn add(facts: &mut FileFacts, captured: &Captured, source: &str) -> Declared {
    let (outline, mut declared, mut named_with_owners) = (facts.outline.clone(), Declared::default(), Vec::new());
    for scope in (0..facts.scopes.len()).map(ScopeId::from) {
        if facts[scope].kind == ScopeKind::Class {
            shape(facts, scope, ShapeTraits::STRUCTURAL);
        }
    }
    for one in outline.iter().filter(|one| !one.is_anonymous()) {
        let name = Span::new(one.short_name_offset(), one.name_span.end());
        let (role, value) = role_and_value(facts, one, &mut declared);
        let has_owners = name != one.name_span && !is_namespace(one);
        let scope = match one.kind {
            Kind::Impl => continue,
            _ if has_owners || (is_namespace(one) && name != one.name_span) => {
                detached(facts, ScopeKind::Block, name.start())
            }
            _ if one.traits.contains(Traits::PROMOTED) => {
                let passed = one.ancestors().take_while(|outer| outer.kind.is_callable()).last();
                scope_around(facts, passed.unwrap_or(one).statement)
            }
            _ => scope_around(facts, one.statement),
        };
        let known = facts.bindings_at(name).first().copied();
        let id = known.unwrap_or_else(|| bind(facts, captured, name, role, scope, source));
        if facts[id].role != Role::Import {
            (facts[id].role, facts[id].value, facts[id].scope) = (role, value, scope);
        }
        if let Some(&own) = declared.shapes.get(&one.index) {
            facts[own].name = Some(id);
        }
        if one.kind == Kind::Method
            && one.parent().is_some_and(|owner| owner.name() == one.name() && owner.kind != Kind::Struct)
        {
            (facts[id].role, facts[id].word) = (Role::Constructor, Word::of(CONSTRUCTOR));
        }
        named_with_owners.extend(has_owners.then_some((one, id)));
    }
    facts.sort();
    let mut members = FxHashMap::default();
    for (one, id) in named_with_owners {
        if let Some(owner) = owner_in_name(facts, one, &members, source) {
            let part = part_of(facts, owner);
            (facts[id].scope, facts[id].space) = (facts[part].members, FIELDS);
            members.insert((owner, facts[id].word), id);
            declared.shapes.insert(one.index, part);
        }
    }
    declared
}

fn role_and_value(facts: &mut FileFacts, one: Declaration<'_>, declared: &mut Declared) -> (Role, TermId) {
    let is_own = |&scope: &ScopeId| facts[scope].span == one.span && facts[scope].kind == ScopeKind::Members;
    let members = facts.scopes_around(scope_at(facts, one.span.start())).find(is_own);
    let (role, term) = match (one.kind, members) {
        _ if is_namespace(one) => {
            let path = ScopeKind::Namespace(one.name_path().join(".").into());
            (Role::Module, Term::Scope(detached(facts, path, one.span.start())))
        }
        (kind, Some(members)) => {
            let own = shape(
                facts,
                members,
                if kind == Kind::Interface { ShapeTraits::INTERFACE } else { ShapeTraits::empty() },
            );
            facts[own].header = one.header;
            declared.shapes.insert(one.index, own);
            if kind == Kind::Module { (Role::Variable, Term::Object(own)) } else { (Role::Type, Term::Shape(own)) }
        }
        (Kind::Function | Kind::Method | Kind::Macro, _) => {
            let id = facts.add(Function::new(one.span));
            declared.functions.insert(one.index, id);
            (Role::Function, Term::Function(id))
        }
        (Kind::Type, _) => (Role::Type, Term::Unknown),
        (Kind::Variant, _) if let Some(&own) = one.parent().and_then(|owner| declared.shapes.get(&owner.index)) => {
            (Role::Variable, Term::Object(own))
        }
        (Kind::Field | Kind::Property, _) => (Role::Field, Term::Unknown),
        _ => (Role::Variable, Term::Unknown),
    };
    (role, facts.add(term))
}

fn shape(facts: &mut FileFacts, members: ScopeId, traits: ShapeTraits) -> ShapeId {
    let id = facts.add(Shape::new(facts[members].span, members, traits));
    facts[members].shape = Some(id);
    id
}

/// What `M.inner` is bound to, for `M.inner.add`.
fn owner_in_name(facts: &FileFacts, one: Declaration<'_>, members: &Members, source: &str) -> Option<BindingId> {
    let mut steps =
        Span::new(one.name_span.start(), one.short_name_offset() - 1).of(source).split(|c| !is_word_character(c));
    let first = Span::new(one.name_span.start(), one.name_span.start() + steps.next()?.len());
    steps.try_fold(lexical_binding(facts, first, source)?, |owner, step| members.get(&(owner, Word::of(step))).copied())
}

/// The shape that holds the members which are declared apart from a variable's value.
fn part_of(facts: &mut FileFacts, owner: BindingId) -> ShapeId {
    if let Term::Object(part) = facts[facts[owner].value] {
        return part;
    }
    let scope = detached(facts, ScopeKind::Class, facts[owner].name.start());
    let part = shape(facts, scope, ShapeTraits::STRUCTURAL);
    facts[owner].value = facts.add(Term::Object(part));
    part
}
