//! Paths, and the types that are spelled with them.

use tree_sitter::Node;

use crate::model::{ScopeKind, Space, Takes, Term, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt};

/// What a path names. Its last name is looked for in `space`.
pub fn path<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>, space: Space) -> TermId {
    l.descend(node, |l, node| match node.kind() {
        "self" if space == Space::VALUE => l.name(node, space),
        "crate" | "self" | "super" | "metavariable" => keyword(l, node, l.text(node)),
        "identifier" | "type_identifier" if l.text(node) == "Self" => {
            let own = l.type_of(l.here.this);
            l.use_at(node.span(), UseForm::Means(own), Space::TYPE)
        }
        "identifier" | "type_identifier" => l.name(node, space),
        "scoped_identifier" | "scoped_type_identifier" => match (node.field("path"), node.field("name")) {
            (_, Some(name)) if name.kind() == "super" => keyword(l, name, l.text(node)),
            (None, Some(name)) => {
                let module = l.term(Term::Module(format!("extern {}", l.text(name)).into()));
                l.use_at(name.span(), UseForm::Means(module), Space::TYPE)
            }
            (head, _) => {
                let outer = path(l, head, Space::TYPE);
                step(l, node, outer, space)
            }
        },
        "generic_type" | "generic_type_with_turbofish" => {
            let generic = path(l, node.field("type"), space);
            apply(l, generic, node)
        }
        _ => {
            let value = value_of(l, node);
            l.type_of(value)
        }
    })
}

pub fn step(l: &mut Lowering<'_>, path: Node<'_>, outer: TermId, space: Space) -> TermId {
    l.member(path, outer, path.field("name"), space)
}

/// The module that `spelled` stands for, which ends with the keyword `last`.
pub fn keyword(l: &mut Lowering<'_>, last: Node<'_>, spelled: &str) -> TermId {
    let modules: Vec<_> =
        l.facts.scopes_around(l.here.scope).filter(|&scope| l.facts[scope].kind == ScopeKind::Module).collect();
    let levels = spelled.matches("super").count();
    let module = match spelled {
        "crate" | "$crate" => Term::Module("crate".into()),
        _ if spelled.starts_with('$') => return TermId::UNKNOWN,
        _ if levels < modules.len() => Term::Scope(modules[levels]),
        _ => Term::Module(format!("super {}", levels + 1 - modules.len()).into()),
    };
    let module = l.term(module);
    l.use_at(last.span(), UseForm::Means(module), Space::TYPE)
}

/// A trait's associated types count as its last parameters.
pub fn apply(l: &mut Lowering<'_>, generic: TermId, node: Node<'_>) -> TermId {
    let mut arguments = Vec::new();
    for argument in node.field("type_arguments").map(NodeExt::parts).unwrap_or_default() {
        match argument.kind() {
            "lifetime" => _ = l.ignore(argument),
            "type_binding" => {
                l.member(argument, generic, argument.field("name"), Space::TYPE);
                arguments.push(value_of(l, argument.field("type")));
            }
            // Only what it leads to tells a constant from a type.
            "type_identifier" | "scoped_type_identifier" if is_in_capitals(l.text(argument)) => {
                let named = path(l, argument, Space::TYPE | Space::VALUE);
                arguments.push(l.instance(named));
            }
            _ => arguments.push(value_of(l, argument)),
        }
    }
    l.apply(generic, arguments)
}

fn is_in_capitals(path: &str) -> bool {
    path.rsplit(':').next().is_some_and(|name| name.len() > 1 && !name.contains(char::is_lowercase))
}

/// A value of the type that `node` spells.
pub fn value_of<'t>(l: &mut Lowering<'_>, node: impl Into<Option<Node<'t>>>) -> TermId {
    l.descend(node, |l, node| match node.kind() {
        "type_identifier" if l.text(node) == "_" => TermId::UNKNOWN,
        "type_identifier" | "scoped_type_identifier" | "generic_type" | "scoped_identifier" | "identifier" => {
            let named = path(l, node, Space::TYPE);
            l.instance(named)
        }
        "primitive_type" => l.standard(if l.text(node) == "str" { "Str" } else { "Primitive" }, &[]),
        "never_type" => TermId::NOTHING,
        "tuple_type" if node.child_of_kind(",").is_none() => value_of(l, node.parts().pop()),
        "unit_type" | "tuple_type" => {
            let elements = each(l, node);
            l.tuple(elements)
        }
        "array_type" => {
            l.value(node.field("length"));
            let element = value_of(l, node.field("element"));
            l.standard("Slice", &[element])
        }
        "function_type" => l.function(node, |l, _, term| {
            path(l, node.field("trait"), Space::TYPE);
            node.child_of_kind("for_lifetimes").inspect(|&lifetimes| _ = l.ignore(lifetimes));
            for parameter in node.field("parameters").map(NodeExt::parts).unwrap_or_default() {
                parameter.field("pattern").inspect(|&name| _ = l.ignore(name));
                let stated = value_of(
                    l,
                    parameter.field("type").filter(|_| parameter.kind() == "parameter").unwrap_or(parameter),
                );
                l.parameter(term, Some(stated), Takes::One);
            }
            let result = value_of(l, node.field("return_type"));
            l.result(term, Some(result));
        }),
        // Of `<T as Trait>`, the trait's member is meant only where `T` has none.
        "reference_type"
        | "pointer_type"
        | "dynamic_type"
        | "abstract_type"
        | "bounded_type"
        | "trait_bounds"
        | "higher_ranked_trait_bound"
        | "bracketed_type"
        | "qualified_type" => {
            let mut parts = each(l, node);
            parts.retain(|&part| part != TermId::NOTHING);
            if let [only] = parts[..] { only } else { l.both(parts) }
        }
        "mutable_specifier" | "lifetime" | "type_parameters" | "use_bounds" | "removed_trait_bound" => {
            l.ignore(node);
            TermId::NOTHING
        }
        _ => l.value(node),
    })
}

fn each(l: &mut Lowering<'_>, node: Node<'_>) -> Vec<TermId> {
    node.parts().into_iter().map(|part| value_of(l, part)).collect()
}
