//! Assignments, which in JavaScript declare exports, fields, methods and the members of functions.

use tree_sitter::Node;

use super::expressions::object;
use super::modules::{export_value, exports};
use super::{comments, functions, is_untyped};
use crate::model::{
    BindingId, BindingTraits, Role, ScopeId, ScopeKind, ShapeId, ShapeTraits, Space, Span, Term, TermId, WHOLE_EXPORT,
    Word,
};
use crate::syntax::{Lowering, NodeExt, Surroundings};

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else { return l.opaque(node) };
    if let Some(value) = is_untyped(l).then(|| declaration(l, left, right)).flatten() {
        return value;
    }
    let (target, value) = (l.value(left), l.value(right));
    l.expect(value, |_| target);
    reassign(l, left, value);
    for part in left.parts().into_iter().filter(|_| left.kind() == "object_pattern") {
        let key = part.field("key").or(part.field("left")).unwrap_or(part);
        let name = Some(key).filter(|key| key.kind().contains("property_identifier"));
        l.member(key, value, name, Space::VALUE | Space::FIELD);
    }
    let is_own = is_untyped(l) && left.field("object").is_some_and(|object| object.kind() == "this");
    if let Some((shape, name)) =
        l.here.shape.filter(|_| is_own && matches!(l.facts[l.here.this], Term::This(_))).zip(left.field("property"))
    {
        let id = l.bind_in(l.facts[shape].members, name.span(), Role::Field, value);
        (l.facts[id].space, l.facts[id].traits) = (Space::FIELD, BindingTraits::ASSIGNED);
        l.facts[id].stated = comments::variable_type(l, node);
    }
    value
}

/// Notes the variables that `target` gives another value.
pub fn reassign(l: &mut Lowering<'_>, target: Node<'_>, value: TermId) {
    match target.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => {
            l.reassigned.push((l.here.scope, Word::of(l.text(target)), value))
        }
        kind if kind.ends_with("_pattern") => {
            target.parts().into_iter().for_each(|part| l.descend(part, |l, part| reassign(l, part, TermId::UNKNOWN)))
        }
        _ => {}
    }
}

/// `None` for an assignment that declares nothing, which is then not visited.
fn declaration(l: &mut Lowering<'_>, left: Node<'_>, right: Node<'_>) -> Option<TermId> {
    let (holder, name) = (left.field("object")?, left.field("property")?);
    let steps: Vec<&str> = l.text(left).splitn(4, '.').collect();
    let head = std::iter::successors(Some(holder), |outer| outer.field("object"))
        .last()
        .filter(|head| head.kind() == "identifier")?;
    Some(match steps[..] {
        ["module", "exports"] | ["exports", _] | ["module", "exports", _] => {
            let (scope, is_whole) = (exports(l), steps == ["module", "exports"]);
            l.ignore(if is_whole { left } else { holder });
            match right.kind() {
                // Compilers write `exports.a = exports.b = void 0` ahead of the real declarations.
                _ if l.text(right).ends_with("void 0") => l.value(right),
                "object" if is_whole => {
                    let value = object(l, right, true);
                    l.bind_as(scope, WHOLE_EXPORT, name.span(), Role::Variable, value);
                    value
                }
                _ => export_value(l, scope, if is_whole { WHOLE_EXPORT } else { l.text(name) }, name.span(), right),
            }
        }
        [_, "prototype"] => {
            let shape = instances_of(l, head);
            l.value(left);
            let value = l.value(right);
            l.facts[shape].bases.push(value);
            value
        }
        [_, "prototype", _] => {
            let shape = instances_of(l, head);
            l.value(holder);
            let this = l.term(Term::This(shape));
            add_member(l, shape, this, name, right)
        }
        [_, _] if l.here.function.is_none() => {
            let (shape, this) = (open_shape(l, &format!("{}.", steps[0]), head), l.value(holder));
            l.member(left, this, Some(name), Space::VALUE | Space::FIELD);
            let this = l.likely(this);
            add_member(l, shape, this, name, right)
        }
        _ => return None,
    })
}

fn add_member(l: &mut Lowering<'_>, shape: ShapeId, this: TermId, name: Node<'_>, right: Node<'_>) -> TermId {
    let value = match right.kind() {
        "function_expression" | "generator_function" => l
            .at(Surroundings { shape: Some(shape), this, ..l.here }, |l| {
                functions::expression(l, right, |l| functions::function(l, right))
            }),
        _ => l.value(right),
    };
    l.bind_in(l.facts[shape].members, name.span(), Role::Field, value);
    value
}

/// What `new` makes of the function with this name.
pub fn instances_of(l: &mut Lowering<'_>, name: Node<'_>) -> ShapeId {
    open_shape(l, l.text(name), name)
}

fn open_shape(l: &mut Lowering<'_>, key: &str, name: Node<'_>) -> ShapeId {
    if let Some(&shape) = l.open_shapes.get(&Word::of(key)) {
        return shape;
    }
    // Its place must not depend on which bodies were read, and must differ from that of the other kind.
    let span = Span::new(name.start_byte(), name.start_byte() + key.len());
    let shape = l.shape(span, ScopeKind::Class, ShapeTraits::empty());
    l.facts[shape].header = span;
    l.open_shapes.insert(Word::of(key), shape);
    shape
}

/// Gives each variable what is assigned to it later, and each function and class what is assigned to its members.
pub fn finish(l: &mut Lowering<'_>) {
    for (scope, word, value) in std::mem::take(&mut l.reassigned) {
        let declared =
            l.facts.scopes_around(scope).find_map(|scope| l.facts.bindings_named(scope, word).first().copied());
        let is_open = |id: &BindingId| {
            l.facts[*id].stated.is_none() && matches!(l.facts[*id].role, Role::Variable | Role::Parameter)
        };
        let Some(id) = declared.filter(is_open) else { continue };
        // A variable that starts with no value has the types of what it is given.
        let first =
            Some(l.facts[id].value).filter(|&first| first != TermId::UNKNOWN || l.facts[id].role == Role::Parameter);
        if is_untyped(l)
            || first.is_none_or(|first| first == TermId::NOTHING || matches!(l.facts[first], Term::Either(_)))
        {
            l.facts[id].value = l.term(Term::Either([first.unwrap_or(TermId::NOTHING), value].into()));
        }
    }
    for id in l.facts.bindings_in(ScopeId::FILE).to_vec() {
        let (name, value) = (l.facts[id].name.of(l.source), l.facts[id].value);
        let (instances, own) =
            (l.open_shapes.get(&Word::of(name)).copied(), l.open_shapes.get(&Word::of(&format!("{name}."))).copied());
        match (&l.facts[value], instances) {
            (&Term::Function(function), Some(shape)) => {
                (l.facts[function].constructs, l.facts[shape].name) = (Some(shape), Some(id))
            }
            (&Term::Shape(class), Some(shape)) => {
                let added = l.term(Term::Object(shape));
                l.facts[class].bases.insert(0, added);
            }
            _ => {}
        }
        match (&l.facts[value], own.filter(|_| l.facts[id].role != Role::Import)) {
            (&Term::Shape(class), Some(shape)) => {
                for member in l.facts.bindings_in(l.facts[shape].members).to_vec() {
                    (l.facts[member].scope, l.facts[member].traits) = (l.facts[class].members, BindingTraits::STATIC);
                }
            }
            // Whatever else holds the literal sees them too.
            (&Term::Object(literal), Some(shape)) => {
                let added = l.term(Term::Object(shape));
                l.facts[literal].bases.insert(0, added);
            }
            (_, Some(shape)) => {
                let added = l.term(Term::Object(shape));
                l.facts[id].value = l.both(vec![value, added]);
            }
            _ => {}
        }
    }
}
