//! `import` and `from … import`.

use tree_sitter::Node;

use super::statements::assign_name;
use crate::model::{Role, Space, Term, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt};

pub fn modules(l: &mut Lowering<'_>, statement: Node<'_>) -> TermId {
    for imported in statement.fields("name") {
        let dotted = imported.field("name").unwrap_or(imported);
        let steps = steps(l, String::new(), dotted);
        match imported.field("alias") {
            Some(alias) => assign_name(l, alias, Role::Import, steps.last().copied().unwrap_or_default()),
            None => assign_name(
                l,
                dotted.named_child(0).unwrap_or(dotted),
                Role::Import,
                steps.first().copied().unwrap_or_default(),
            ),
        };
    }
    TermId::UNKNOWN
}

pub fn names(l: &mut Lowering<'_>, statement: Node<'_>) -> TermId {
    let Some(from) = statement.field("module_name") else { return l.opaque(statement) };
    let dots = from.child_of_kind("import_prefix").map_or(0, |prefix| l.text(prefix).matches('.').count());
    let dotted = if dots == 0 { Some(from) } else { from.child_of_kind("dotted_name") };
    let module = dotted.and_then(|dotted| steps(l, ".".repeat(dots), dotted).pop());
    let module = module.unwrap_or_else(|| l.term(Term::Module(".".repeat(dots).into())));
    if statement.child_of_kind("wildcard_import").is_some() {
        l.import_all(l.here.scope, module);
    }
    for imported in statement.fields("name") {
        let name = imported.field("name").unwrap_or(imported);
        let value = l.member(name, module, Some(name), Space::all());
        assign_name(l, imported.field("alias").unwrap_or(name), Role::Import, value);
    }
    TermId::UNKNOWN
}

/// The module that each step of a dotted name stands for.
fn steps(l: &mut Lowering<'_>, mut path: String, dotted: Node<'_>) -> Vec<TermId> {
    let step = |name: Node<'_>| {
        path.push_str(l.text(name));
        let module = l.term(Term::Module(path.as_str().into()));
        l.use_at(name.span(), UseForm::Means(module), Space::all());
        path.push('.');
        module
    };
    dotted.parts().into_iter().map(step).collect()
}
