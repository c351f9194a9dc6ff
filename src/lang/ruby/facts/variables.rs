//! Locals, instance variables and constants, which an assignment declares.

use tree_sitter::Node;

use super::calls::{call_on_self, receiver_of};
use super::classes::bind_constant;
use crate::model::{BindingTraits, Role, ScopeId, ScopeKind, Space, Takes, Term, TermId, Word};
use crate::syntax::{Lowering, NodeExt};

/// Marks the scope of a `def`, whose code sees no local around it.
pub fn close_scope(l: &mut Lowering<'_>) {
    l.outer_names.insert((l.here.scope, Word::of("def")), l.here.scope);
}

/// The scope in which the name has been assigned to so far.
fn home_of(l: &Lowering<'_>, name: Node<'_>) -> Option<ScopeId> {
    let (word, closed) = (Word::of(l.text(name)), Word::of("def"));
    let has = |scope: ScopeId, word: Word| l.outer_names.contains_key(&(scope, word));
    l.facts
        .scopes_around(l.here.scope)
        .find(|&scope| has(scope, word) || has(scope, closed))
        .filter(|&scope| has(scope, word))
}

pub fn local_or_call(l: &mut Lowering<'_>, name: Node<'_>) -> TermId {
    match home_of(l, name) {
        Some(_) => l.name(name, Space::MARKED),
        None => call_on_self(l, name, Vec::new(), name.end_byte()),
    }
}

fn bind_local(l: &mut Lowering<'_>, name: Node<'_>, home: ScopeId, role: Role, value: TermId, from: usize) {
    l.outer_names.insert((home, Word::of(l.text(name))), home);
    let id = match role {
        Role::Parameter => l.name_parameter(name.span(), value),
        _ => l.bind_in(home, name.span(), role, value),
    };
    l.place(id, Space::MARKED, BindingTraits::ASSIGNED);
    l.facts[id].traits.set(BindingTraits::VARIES, home != l.here.scope);
    l.facts[id].visible_from = from as u32;
}

pub fn parameters(l: &mut Lowering<'_>, list: Option<Node<'_>>, function: TermId) {
    for node in list.map(NodeExt::parts).unwrap_or_default() {
        if node.kind() == "destructured_parameter" {
            parameters(l, Some(node), function);
            continue;
        }
        l.value(node.field("value"));
        l.parameter(
            function,
            Some(TermId::UNKNOWN),
            if node.kind() == "identifier" { Takes::One } else { Takes::OneOrNone },
        );
        let name = Some(node).filter(|node| node.kind() == "identifier").or(node.field("name"));
        name.inspect(|&name| bind_local(l, name, l.here.scope, Role::Parameter, TermId::UNKNOWN, 0));
    }
}

/// The value that has the variable, the space that it has it in, and whether that value is the class.
fn holder(l: &mut Lowering<'_>, variable: Node<'_>) -> (TermId, Space, bool) {
    let is_in_instance = matches!(l.facts[l.here.this], Term::This(_));
    match variable.kind() {
        "instance_variable" if is_in_instance => (l.here.this, Space::FIELD, false),
        _ if is_in_instance => (l.type_of(l.here.this), Space::VALUE, true),
        _ => (l.here.this, Space::VALUE, true),
    }
}

pub fn field(l: &mut Lowering<'_>, variable: Node<'_>) -> TermId {
    let (holder, space, _) = holder(l, variable);
    l.member(variable, holder, Some(variable), space)
}

pub fn assignment(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let Some(left) = node.field("left") else { return l.opaque(node) };
    let operator = node.field("operator").map_or("=", |operator| operator.kind());
    let is_new = matches!(left.kind(), "identifier") && home_of(l, left).is_none();
    let is_read = operator != "=" && !is_new && matches!(left.kind(), "identifier" | "instance_variable");
    let before = if is_read { l.value(left) } else { TermId::NOTHING };
    let value = l.value(node.field("right"));
    let value = match operator {
        "=" => value,
        "||=" if left.kind() == "identifier" => l.either(vec![before, value]),
        "||=" => value,
        _ => TermId::UNKNOWN,
    };
    if let ("call", false) = (left.kind(), operator == "=") {
        let receiver = receiver_of(l, left);
        let target = l.member(left, receiver, left.field("method"), Space::METHOD | Space::SETTER);
        return l.call_with_any(target, node.end_byte());
    }
    assign(l, left, value, node.end_byte());
    value
}

pub fn assign_each(l: &mut Lowering<'_>, list: Node<'_>) -> TermId {
    list.parts().into_iter().for_each(|target| assign(l, target, TermId::UNKNOWN, list.end_byte()));
    TermId::UNKNOWN
}

/// Takes what stands left of `=`, or a pattern.
pub fn assign(l: &mut Lowering<'_>, target: Node<'_>, value: TermId, from: usize) {
    l.descend(target, |l, target| match target.kind() {
        "identifier" | "hash_key_symbol" => {
            let home = home_of(l, target).unwrap_or_else(|| l.hoisting_scope());
            bind_local(l, target, home, Role::Variable, value, from);
        }
        "instance_variable" | "class_variable" => {
            let (_, space, is_static) = holder(l, target);
            let members = l
                .here
                .shape
                .map(|shape| l.facts[shape].members)
                .unwrap_or_else(|| l.open_scope(ScopeKind::Class, target.span()));
            let id = l.bind_in(members, target.span(), Role::Field, value);
            l.place(id, space, BindingTraits::ASSIGNED);
            l.facts[id].traits.set(BindingTraits::STATIC, is_static);
        }
        "constant" | "scope_resolution" if l.facts.outline.named_at(target.end_byte() - 1).is_some() => {
            bind_constant(l, target, Role::Variable, value);
        }
        "call" => {
            let receiver = receiver_of(l, target);
            let setter = l.member(target, receiver, target.field("method"), Space::SETTER);
            l.call(setter, vec![value.into()], from);
        }
        "keyword_pattern" => target
            .field("value")
            .or(target.field("key"))
            .into_iter()
            .for_each(|part| assign(l, part, TermId::UNKNOWN, from)),
        kind if kind.ends_with("_pattern") && kind != "variable_reference_pattern" => _ = assign_each(l, target),
        "left_assignment_list"
        | "destructured_left_assignment"
        | "rest_assignment"
        | "splat_parameter"
        | "hash_splat_parameter" => {
            assign_each(l, target);
        }
        _ => _ = l.value(target),
    });
}
