//! What opens scopes, declares variables or chooses between values.

use tree_sitter::Node;

use super::types::{stated, value_of};
use crate::lang::ELEMENT;
use crate::model::{ScopeKind, TermId};
use crate::syntax::{Lowering, NodeExt};

/// `None` for any other node.
pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> Option<TermId> {
    let parts = node.parts();
    Some(match node.kind() {
        "block" => l.block(node),
        // Its condition sees what its body declares.
        "do_while_statement" => l.in_scope(ScopeKind::Block, node.span(), |l| {
            parts.iter().for_each(|&part| if part.kind() == "block" { l.children(part) } else { _ = l.value(part) });
            TermId::NOTHING
        }),
        "for_statement" => l.in_scope(ScopeKind::Block, node.span(), |l| {
            let mut rest = parts.iter().copied().skip_while(|part| !part.kind().ends_with("variable_declaration"));
            let (names, source) = (rest.next(), rest.next());
            let all = l.value(source);
            let element = l.implied_member(all, ELEMENT);
            declare(l, names, element, source.map_or(0, |source| source.end_byte()));
            l.value(rest.next())
        }),
        "catch_block" => l.in_scope(ScopeKind::Block, node.span(), |l| {
            declare(l, Some(node), TermId::UNKNOWN, 0);
            l.value(node.child_of_kind("block"))
        }),
        "try_expression" => {
            let mut values = l.values(node);
            values.truncate(parts.len() - usize::from(node.child_of_kind("finally_block").is_some()));
            l.either(values)
        }
        "if_expression" => {
            let (condition, yes, no) = (parts.first().copied(), parts.get(1).copied(), parts.get(2).copied());
            let value = l.branches(condition, yes, no);
            if no.is_none() && yes.is_some_and(|yes| leaves(l, yes)) {
                l.assume(condition, false, l.rest_of_block(node));
            }
            value
        }
        "when_expression" => l.in_scope(ScopeKind::Block, node.span(), |l| when(l, node)),
        "return_expression" => {
            let label = node.field("label").inspect(|&label| _ = l.ignore(label));
            let value = l.value(parts.last().copied().filter(|last| Some(*last) != label));
            l.returns(value)
        }
        "throw_expression" => {
            l.children(node);
            TermId::NOTHING
        }
        "labeled_expression" if ["break@", "continue@"].iter().any(|jump| l.text(node).starts_with(jump)) => {
            l.ignore(node)
        }
        _ => return None,
    })
}

fn leaves(l: &Lowering<'_>, branch: Node<'_>) -> bool {
    let last = if branch.kind() == "block" { branch.parts().pop() } else { Some(branch) };
    last.is_some_and(|last| {
        matches!(last.kind(), "return_expression" | "throw_expression") || matches!(l.text(last), "break" | "continue")
    })
}

fn when(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let mut subject = node.child_of_kind("when_subject").map(NodeExt::parts).unwrap_or_default();
    let (tested, variable) = (subject.pop(), subject.pop());
    let value = l.value(tested);
    declare(l, variable, value, tested.map_or(0, |tested| tested.end_byte()));
    let tested = variable.and_then(|variable| variable.child_of_kind("identifier")).or(tested);
    let entry = |entry: Node<'_>| {
        let (conditions, result) = (entry.fields("condition"), entry.parts().pop());
        let is_shown = |one: &Node<'_>| one.kind() == "type_test" && !l.text(*one).starts_with('!');
        let are_types = !conditions.is_empty() && conditions.iter().all(is_shown);
        let shown = conditions
            .iter()
            .map(|&one| if one.kind() == "type_test" { value_of(l, one) } else { l.value(one) })
            .collect();
        match tested.zip(result) {
            Some((tested, result)) if are_types => {
                let shown = l.either(shown);
                l.narrow(tested.span(), result.span(), shown);
            }
            None if conditions.len() == 1 => l.assume(Some(conditions[0]), true, result.map(NodeExt::span)),
            _ => {}
        }
        l.value(result)
    };
    let values = node.parts_of_kind("when_entry").into_iter().map(entry).collect();
    l.either(values)
}

/// Binds one name, or several that take `value` apart.
pub fn declare(l: &mut Lowering<'_>, names: Option<Node<'_>>, value: TermId, from: usize) {
    let Some(names) = names else { return };
    if names.kind() != "multi_variable_declaration" {
        let (stated, name) = (stated(l, names), names.child_of_kind("identifier").map(NodeExt::span));
        name.inspect(|&name| _ = l.bind_from(name, from, stated, value));
        return;
    }
    for (index, one) in names.parts_of_kind("variable_declaration").into_iter().enumerate() {
        let component = l.implied_calls(value, &[&format!("component{}", index + 1)]);
        declare(l, Some(one), component, from);
    }
}
