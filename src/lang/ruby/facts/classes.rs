//! Classes, modules, and what gives them members.

use tree_sitter::Node;

use super::variables::{close_scope, parameters};
use crate::lang::ruby::outline::quoted_name;
use crate::model::{
    BindingId, BindingTraits, Role, ScopeId, ScopeKind, ShapeTraits, Space, Span, Term, TermId, Traits, UseForm, Word,
};
use crate::syntax::{Lowering, NodeExt, Surroundings};

fn members_scope(l: &Lowering<'_>) -> ScopeId {
    l.here.shape.map_or(ScopeId::FILE, |shape| l.facts[shape].members)
}

/// One that is named by a path is found through the index alone.
pub fn bind_constant(l: &mut Lowering<'_>, path: Node<'_>, role: Role, value: TermId) -> BindingId {
    l.value(path.field("scope"));
    let scope = if path.kind() == "constant" { members_scope(l) } else { l.open_scope(ScopeKind::Block, path.span()) };
    let id = l.bind_in(scope, path.field("name").unwrap_or(path).span(), role, value);
    l.place(id, Space::TYPE, BindingTraits::STATIC)
}

pub fn class(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let Some(path) = node.field("name") else { return l.opaque(node) };
    let shape = l.shape(node.span(), ScopeKind::Class, ShapeTraits::empty());
    let (class, superclass) = (l.term(Term::Shape(shape)), node.field("superclass").map(|base| l.last_value(base)));
    l.facts[shape].name = Some(bind_constant(l, path, Role::Type, class));
    l.facts[shape].bases = Vec::from_iter(superclass.map(|base| l.instance(base)));
    // A mixin is named in the body.
    l.facts[shape].header = node.span();
    let name = l.facts.outline.named_at(path.end_byte() - 1).map(|own| own.qualified_name()).unwrap_or_default();
    let (span, own) = (node.span(), l.term(Term::This(shape)));
    let here = Surroundings { shape: Some(shape), this: l.type_of(own), function: None, ..l.here };
    let body = |l: &mut Lowering<'_>| {
        close_scope(l);
        l.value(node.field("body"));
    };
    let in_namespace = |l: &mut Lowering<'_>| {
        l.in_scope(ScopeKind::Namespace(name.into()), span, |l| l.in_scope(ScopeKind::Function, span, body))
    };
    l.at(here, |l| l.in_scope(ScopeKind::Receiver(class), span, in_namespace));
    TermId::UNKNOWN
}

/// `class << self` adds to the class around it. Any other adds to one value, whose class is not known.
pub fn singleton(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.field("value") {
        Some(own) if own.kind() == "self" => l.value(node.field("body")),
        other => {
            l.value(other);
            anonymous(l, node, |l| l.value(node.field("body")))
        }
    }
}

/// Runs `work` in a class of which nothing else is known.
pub fn anonymous(l: &mut Lowering<'_>, node: Node<'_>, work: impl FnOnce(&mut Lowering<'_>) -> TermId) -> TermId {
    let shape = l.shape(node.span(), ScopeKind::Class, ShapeTraits::empty());
    l.facts[shape].bases = vec![TermId::UNKNOWN];
    l.at(Surroundings { shape: Some(shape), this: TermId::UNKNOWN, ..l.here }, work)
}

/// The outline knows which side of its class a member is on.
fn is_static(l: &Lowering<'_>, name: Span) -> bool {
    l.facts.outline.named_at(name.start()).is_some_and(|own| own.traits.contains(Traits::STATIC))
}

fn this_in(l: &mut Lowering<'_>, name: Span) -> TermId {
    let own = l.here.shape.map_or(TermId::UNKNOWN, |shape| l.term(Term::This(shape)));
    if is_static(l, name) { l.type_of(own) } else { own }
}

fn bind_method(l: &mut Lowering<'_>, name: Span, mut space: Space, value: TermId) {
    let id = l.bind_in(members_scope(l), name, Role::Function, value);
    if let Some(assigned) = name.of(l.source).strip_suffix('=') {
        (l.facts[id].word, space) = (Word::of(assigned), Space::SETTER);
    }
    l.place(id, space, if is_static(l, name) { BindingTraits::STATIC } else { BindingTraits::empty() });
}

pub fn method(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let Some(name) = node.field("name").map(NodeExt::span) else { return l.opaque(node) };
    let define = |l: &mut Lowering<'_>| {
        let value = l.function(node, |l, id, term| {
            l.here.this = this_in(l, name);
            close_scope(l);
            parameters(l, node.field("parameters"), term);
            // An heir's method may return anything.
            let returned = l.result(term, None);
            l.facts[id].result = l.likely(returned);
            let value = l.value(node.field("body"));
            l.returns(value);
        });
        bind_method(l, name, Space::METHOD, value);
        TermId::UNKNOWN
    };
    let own_name = l.here.shape.and_then(|shape| l.facts[shape].name).map_or("", |id| l.facts[id].name.of(l.source));
    match node.field("object").filter(|object| object.kind() != "self") {
        Some(object) if l.text(object) != own_name => {
            l.value(object);
            anonymous(l, node, define)
        }
        object => {
            l.value(object);
            define(l)
        }
    }
}

pub fn alias(l: &mut Lowering<'_>, new: Option<Node<'_>>, old: Option<Node<'_>>) -> TermId {
    let Some([new, old]) =
        new.zip(old).map(|names| <[_; 2]>::from(names).map(|name| quoted_name(name).unwrap_or(name.span())))
    else {
        return TermId::UNKNOWN;
    };
    let this = this_in(l, new);
    let value = l.use_at(old, UseForm::Member(this), Space::METHOD | Space::SETTER);
    bind_method(l, new, Space::METHOD, value);
    TermId::UNKNOWN
}

/// Takes a call with no receiver, and says whether it is one that gives the class members.
pub fn directive(l: &mut Lowering<'_>, method: &str, arguments: &[Node<'_>]) -> bool {
    let Some(shape) = l.here.shape.filter(|_| l.here.function.is_none()) else { return false };
    match method {
        "include" | "prepend" | "extend" => {
            for &argument in arguments {
                let module = l.value(argument);
                let value = l.instance(module);
                if method == "extend" {
                    _ = l.import_all(l.facts[shape].members, value)
                } else {
                    l.facts[shape].bases.insert(0, value)
                }
            }
        }
        "module_function" => {
            let own = l.term(Term::Object(shape));
            l.import_all(l.facts[shape].members, own);
            return false;
        }
        "attr_reader" | "attr_writer" | "attr_accessor" => {
            let space = match method {
                "attr_reader" => Space::METHOD,
                "attr_writer" => Space::SETTER,
                _ => Space::METHOD | Space::SETTER,
            };
            for name in arguments.iter().copied().filter_map(quoted_name) {
                let this = this_in(l, name);
                let held = l.implied_member(this, &format!("@{}", name.of(l.source)));
                // Whoever can assign to it decides what it holds.
                let held = if method == "attr_reader" { held } else { l.likely(held) };
                let reader = l.implied_function(name, &[], held);
                bind_method(l, name, space, reader);
            }
        }
        "alias_method" if arguments.iter().all(|one| quoted_name(*one).is_some()) => {
            alias(l, arguments.first().copied(), arguments.get(1).copied());
        }
        _ => return false,
    }
    true
}
