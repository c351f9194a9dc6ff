//! Statements, and the names that they assign.

use tree_sitter::Node;

use super::annotations::{annotation, content_of};
use super::declarations::type_variable;
use crate::model::{BindingId, BindingTraits, Role, ScopeId, ScopeKind, Space, Span, Term, TermId, UseForm, Word};
use crate::syntax::{Lowering, NodeExt, Surroundings};

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "block" => l.at(Surroundings { block: node.span(), ..l.here }, |l| l.children(node)),
        "return_statement" => {
            let value = node.parts().pop().map_or(TermId::NOTHING, |value| l.value(value));
            l.returns(value);
        }
        "if_statement" | "elif_clause" | "while_statement" => conditional(l, node),
        "assert_statement" => {
            l.children(node);
            l.assume(node.named_child(0), true, l.rest_of_block(node));
        }
        "for_statement" => {
            l.facts.loops.push(node.span());
            let block = node.field("body").map_or(node.span(), |body| Span::new(node.start_byte(), body.end_byte()));
            l.at(Surroundings { block, ..l.here }, |l| iterate(l, node));
            l.value(node.field("body"));
            l.value(node.field("alternative"));
        }
        "with_clause" => {
            node.parts().into_iter().filter_map(|item| item.field("value")).for_each(|item| enter(l, item))
        }
        "except_clause" => l.at(Surroundings { block: node.span(), ..l.here }, |l| catch(l, node)),
        "global_statement" | "nonlocal_statement" => declare_outer(l, node),
        "match_statement" => {
            let subjects: Vec<TermId> = node.fields("subject").into_iter().map(|subject| l.value(subject)).collect();
            let subject = if let [only] = subjects[..] { only } else { l.tuple(subjects) };
            for case in node.field("body").map(NodeExt::parts).unwrap_or_default() {
                l.at(Surroundings { subject, block: case.span(), ..l.here }, |l| {
                    match_case(l, case, node.field("subject"))
                });
            }
        }
        "expression_statement" => {
            let is_first = || node.prev_named_sibling().is_none_or(|earlier| earlier.is_extra());
            let docstring = node.named_child(0).filter(|only| only.kind() == "string" && is_first());
            l.facts.docstrings.extend(docstring.map(NodeExt::span));
            l.children(node);
        }
        _ => l.children(node),
    }
    TermId::UNKNOWN
}

fn conditional(l: &mut Lowering<'_>, node: Node<'_>) {
    l.children(node);
    let (condition, consequence) = (node.field("condition"), node.field("consequence").or(node.field("body")));
    l.assume(condition, true, consequence.map(NodeExt::span));
    let Some(consequence) = consequence.filter(|_| node.kind() != "while_statement") else {
        return l.facts.loops.push(node.span());
    };
    let leaves = |last: Node<'_>| {
        matches!(last.kind(), "return_statement" | "raise_statement" | "continue_statement" | "break_statement")
    };
    let end = if node.kind() == "if_statement" && consequence.parts().pop().is_some_and(leaves) {
        l.here.block.end()
    } else {
        node.end_byte()
    };
    l.assume(condition, false, Some(Span::new(consequence.end_byte(), end)));
}

/// Binds the targets of a `for`, in a statement or a comprehension.
pub fn iterate(l: &mut Lowering<'_>, clause: Node<'_>) {
    let sources: Vec<TermId> = clause.fields("right").into_iter().map(|source| l.value(source)).collect();
    let source = if let [only] = sources[..] { only } else { l.tuple(sources) };
    let element = match clause.child_of_kind("async") {
        Some(_) => {
            let next = l.implied_calls(source, &["__aiter__", "__anext__"]);
            l.term(Term::Awaited(next))
        }
        None => l.implied_calls(source, &["__iter__", "__next__"]),
    };
    let start =
        clause.field("right").filter(|_| clause.kind() == "for_statement").map_or(0, |source| source.end_byte());
    assign_from(l, clause.field("left"), element, start);
}

fn enter(l: &mut Lowering<'_>, item: Node<'_>) {
    let Some(alias) = item.field("alias").filter(|_| item.kind() == "as_pattern") else {
        l.value(item);
        return;
    };
    let manager = l.value(item.named_child(0));
    let entered = [l.implied_calls(manager, &["__enter__"]), l.implied_calls(manager, &["__aenter__"])];
    let awaited = l.term(Term::Awaited(entered[1]));
    let value = l.both(vec![entered[0], awaited]);
    assign_from(l, alias.named_child(0), value, item.end_byte());
}

fn catch(l: &mut Lowering<'_>, clause: Node<'_>) {
    let mut caught = TermId::UNKNOWN;
    for part in clause.parts() {
        let (kinds, alias) = match part.kind() {
            "as_pattern" => (part.named_child(0), part.field("alias").and_then(|alias| alias.named_child(0))),
            _ if Some(part) == clause.field("alias") => (None, Some(part)),
            _ => (Some(part), None),
        };
        if kinds.is_some() {
            caught = l.value(kinds);
        }
        let error = l.instance(caught);
        assign_from(l, alias, error, part.end_byte());
    }
}

fn declare_outer(l: &mut Lowering<'_>, statement: Node<'_>) {
    let own = l.hoisting_scope();
    let enclosing = l.facts.scopes_around(own).skip(1).find(|&scope| l.facts[scope].kind == ScopeKind::Function);
    let outer = enclosing.filter(|_| statement.kind() == "nonlocal_statement").unwrap_or(ScopeId::FILE);
    for name in statement.parts() {
        l.outer_names.insert((own, Word::of(l.text(name))), outer);
        l.name(name, Space::all());
    }
}

pub fn assignment(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let (left, right, stated) = (node.field("left"), node.field("right"), node.field("type"));
    let name = left.map_or("", |left| l.text(left));
    if name == "__all__" {
        export_list(l, right);
    } else if matches!(name, "__slots__" | "__match_args__") && l.facts[l.here.scope].kind == ScopeKind::Class {
        members_named(l, right, l.here.this);
    }
    if let Some((left, variable)) =
        left.zip(right).and_then(|(left, right)| Some((left, type_variable(l, left, right)?)))
    {
        l.facts[variable].visible_from = left.end_byte() as u32;
        return TermId::UNKNOWN;
    }
    let is_alias = stated.is_some_and(|stated| l.text(stated).ends_with("TypeAlias"));
    let stated = stated.map(|stated| (annotation(l, stated), l.text(stated)));
    let stated = stated
        .filter(|(_, text)| !is_alias && !text.ends_with("Final") && !text.ends_with("ClassVar"))
        .map(|(term, _)| term);
    let value = match right {
        Some(right) if is_alias => {
            let aliased = annotation(l, right);
            l.type_of(aliased)
        }
        _ => l.value(right),
    };
    let first = l.facts.bindings.len();
    assign_from(l, left, value, node.end_byte());
    if stated.is_some() && l.facts.bindings.len() > first {
        l.state(BindingId::from(l.facts.bindings.len() - 1), stated);
    }
    value
}

/// The strings in `__all__` are uses.
pub fn export_list(l: &mut Lowering<'_>, list: Option<Node<'_>>) {
    let module = l.term(Term::Scope(ScopeId::FILE));
    members_named(l, list, module);
}

fn members_named(l: &mut Lowering<'_>, list: Option<Node<'_>>, holder: TermId) {
    let is_name = |span: &Span| span.of(l.source).chars().all(crate::model::is_word_character);
    let names: Vec<Span> =
        list.map(NodeExt::parts).unwrap_or_default().into_iter().filter_map(content_of).filter(is_name).collect();
    names.into_iter().for_each(|name| _ = l.use_at(name, UseForm::Member(holder), Space::all()));
}

pub fn assign_from(l: &mut Lowering<'_>, target: Option<Node<'_>>, value: TermId, start: usize) {
    let first = l.facts.bindings.len();
    l.descend(target, |l, target| assign(l, target, value));
    l.facts.bindings[first..].iter_mut().for_each(|binding| binding.visible_from = start as u32);
}

fn assign(l: &mut Lowering<'_>, target: Node<'_>, value: TermId) {
    match target.kind() {
        "identifier" if l.facts[l.here.scope].kind == ScopeKind::Class => {
            // In an enumeration, `subject` is the value that each member has.
            let value = if l.here.subject == TermId::UNKNOWN || l.text(target).starts_with('_') {
                value
            } else {
                l.here.subject
            };
            let id = assign_name(l, target, Role::Field, value);
            l.facts[id].traits |= BindingTraits::STATIC;
        }
        "identifier" => _ = assign_name(l, target, Role::Variable, value),
        "attribute" => {
            l.value(target);
            let is_own = target.field("object").is_some_and(|object| l.text(object) == "self");
            if let Some((shape, name)) = l.here.shape.filter(|_| is_own).zip(target.field("attribute")) {
                let id = l.bind_in(l.facts[shape].members, name.span(), Role::Field, value);
                (l.facts[id].space, l.facts[id].traits) = (Space::FIELD, BindingTraits::ASSIGNED);
            }
        }
        "parenthesized_expression" => l.descend(target.named_child(0), |l, inner| assign(l, inner, value)),
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" | "expression_list" => {
            let mut whole = value;
            for (index, part) in target.parts().into_iter().enumerate() {
                let is_rest = part.kind().starts_with("list_splat");
                whole = if is_rest { TermId::UNKNOWN } else { whole };
                let element = l.position(whole, index);
                l.descend(if is_rest { part.named_child(0) } else { Some(part) }, |l, part| assign(l, part, element));
            }
        }
        _ => _ = l.value(target),
    }
}

pub fn assign_name(l: &mut Lowering<'_>, name: Node<'_>, role: Role, value: TermId) -> BindingId {
    let id = l.bind(name.span(), role, value);
    let outer = l.outer_names.get(&(l.here.scope, l.facts[id].word)).copied();
    let is_private = l.text(name).starts_with('_');
    let binding = &mut l.facts[id];
    (binding.space, binding.visible_from) = (Space::all(), name.end_byte() as u32);
    binding.traits = BindingTraits::ASSIGNED;
    binding.traits.set(BindingTraits::PRIVATE, is_private);
    if let Some(outer) = outer {
        binding.scope = outer;
        binding.traits |= BindingTraits::VARIES;
    }
    id
}

fn match_case(l: &mut Lowering<'_>, case: Node<'_>, subject: Option<Node<'_>>) {
    for part in case.parts() {
        if part.kind() != "case_pattern" {
            l.value(part);
            continue;
        }
        let matched = pattern(l, part, l.here.subject);
        if let Some(subject) = subject.filter(|_| matched != l.here.subject) {
            l.narrow(subject.span(), case.span(), matched);
        }
    }
}

/// Returns the value as the pattern has shown it to be.
fn pattern(l: &mut Lowering<'_>, node: Node<'_>, value: TermId) -> TermId {
    let inner = |l: &mut Lowering<'_>, part: Option<&Node<'_>>, value: TermId| {
        l.descend(part.copied(), |l, part| pattern(l, part, value))
    };
    let parts = node.parts();
    match node.kind() {
        "case_pattern" if !parts.is_empty() => return inner(l, parts.first(), value),
        "dotted_name" if parts.len() > 1 => _ = dotted(l, node),
        "dotted_name" | "splat_pattern" => {
            _ = inner(l, parts.first(), if node.kind() == "dotted_name" { value } else { TermId::UNKNOWN })
        }
        "identifier" => _ = assign_name(l, node, Role::Variable, value),
        "as_pattern" => {
            let matched = inner(l, parts.first(), value);
            inner(l, parts.get(1), matched);
            return matched;
        }
        "union_pattern" => {
            let options = parts.iter().map(|part| inner(l, Some(part), value)).collect();
            return l.either(options);
        }
        "class_pattern" => {
            let class = parts.first().map_or(TermId::UNKNOWN, |&name| dotted(l, name));
            let matched = l.term(Term::Matched(value, class));
            for part in parts.iter().skip(1) {
                let is_keyword = part.named_child(0).is_some_and(|only| only.kind() == "keyword_pattern");
                inner(l, Some(part), if is_keyword { matched } else { TermId::UNKNOWN });
            }
            return matched;
        }
        "keyword_pattern" => {
            let field = parts.first().map_or(TermId::UNKNOWN, |&name| l.label(name, value));
            inner(l, parts.get(1), field);
        }
        _ => parts.iter().for_each(|part| _ = inner(l, Some(part), TermId::UNKNOWN)),
    }
    value
}

fn dotted(l: &mut Lowering<'_>, path: Node<'_>) -> TermId {
    let step = |outer: Option<TermId>, name: Node<'_>| match outer {
        Some(outer) => Some(l.member(path, outer, Some(name), Space::all())),
        None => Some(l.name(name, Space::all())),
    };
    path.parts().into_iter().fold(None, step).unwrap_or_default()
}
