//! The statements that open scopes and declare variables.

use tree_sitter::Node;

use super::types::value_of;
use crate::lang::resolution::{AT, KEY};
use crate::model::{Role, ScopeKind, TermId, Word};
use crate::syntax::{Lowering, NodeExt};

/// `None` for any other node.
pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> Option<TermId> {
    match node.kind() {
        "block"
        | "if_statement"
        | "for_statement"
        | "expression_switch_statement"
        | "expression_case"
        | "default_case"
        | "communication_case" => _ = l.block(node),
        "short_var_declaration" | "receive_statement" => {
            let count = node.field("left").map_or(1, |left| left.parts().len());
            let values = values_for(l, node.field("right"), count);
            declare(l, node, values);
        }
        "range_clause" => {
            let source = l.value(node.field("right"));
            let yielded = l.position(source, 0);
            let value = |(index, name): (usize, &str)| {
                let options = vec![l.implied_member(source, name), l.position(yielded, index)];
                l.both(options)
            };
            let values = [KEY, AT].into_iter().enumerate().map(value).collect();
            declare(l, node, values);
        }
        "type_switch_statement" => l.in_scope(ScopeKind::Block, node.span(), |l| type_switch(l, node)),
        _ => return None,
    }
    Some(TermId::UNKNOWN)
}

/// The values that `right` gives to `count` names.
pub fn values_for(l: &mut Lowering<'_>, right: Option<Node<'_>>, count: usize) -> Vec<TermId> {
    let parts = right
        .map_or_else(Vec::new, |right| if right.kind() == "expression_list" { right.parts() } else { vec![right] });
    let mut values: Vec<TermId> = parts.iter().map(|&part| l.value(part)).collect();
    match parts[..] {
        [only] if count > 1 && only.kind() == "call_expression" => {
            values = (0..count).map(|index| l.position(values[0], index)).collect()
        }
        [_] if count > 1 => values.push(l.standard("int", &[])),
        _ => {}
    }
    values.resize(count, TermId::UNKNOWN);
    values
}

fn declare(l: &mut Lowering<'_>, statement: Node<'_>, values: Vec<TermId>) {
    let (declares, scope) = (statement.child_of_kind(":=").is_some(), l.here.scope);
    for (name, value) in statement.field("left").map(NodeExt::parts).unwrap_or_default().into_iter().zip(values) {
        let (word, start) = (Word::of(l.text(name)), l.facts[scope].span.start());
        let mut earlier = l.facts.bindings.iter().rev().take_while(|one| one.name.start() >= start);
        // `:=` only assigns a name that its own scope has declared.
        if !declares || earlier.any(|one| one.scope == scope && one.word == word) {
            l.value(name);
        } else if l.text(name) != "_" {
            let id = l.bind(name.span(), Role::Variable, value);
            l.facts[id].visible_from = statement.end_byte() as u32;
        }
    }
}

fn type_switch(l: &mut Lowering<'_>, statement: Node<'_>) {
    l.value(statement.field("initializer"));
    let (subject, alias) = (l.value(statement.field("value")), statement.field("alias"));
    for case in statement.parts().into_iter().filter(|part| part.kind().ends_with("_case")) {
        let value = |stated: Node<'_>| {
            if l.text(stated) == "nil" {
                l.ignore(stated);
                subject
            } else {
                value_of(l, stated)
            }
        };
        let types: Vec<TermId> = case.fields("type").into_iter().map(value).collect();
        l.in_scope(ScopeKind::Block, case.span(), |l| {
            alias.inspect(|alias| {
                _ = l.bind(alias.span(), Role::Variable, if let [only] = types[..] { only } else { subject })
            });
            case.child_of_kind("statement_list").inspect(|&body| _ = l.block(body));
        });
    }
}
