//! What an edit must keep to in TypeScript and JavaScript.

use crate::lang::editing::{EditRules, Exposure, NameReach, before_string};
use crate::model::{Kind, Role, Term, Traits};
use crate::syntax::compiled;

pub const RULES: EditRules = EditRules {
    keywords: "await break case catch class const continue debugger default delete do else enum export extends false \
        finally for function if implements import in instanceof interface let new null package private \
        protected public return static super switch this throw true try typeof var void while with yield",
    required_members: "
        *: constructor toString valueOf toJSON
        Component: render state props componentDid* componentWill* shouldComponentUpdate getDerivedStateFrom*
        Error: name message stack cause
        HTMLElement: connectedCallback disconnectedCallback attributeChangedCallback observedAttributes
        Iterator: next return throw
        PureComponent: render state props componentDid* componentWill* getDerivedStateFrom*",
    members_may_be_keywords: true,
    name_marks: ["$", "#", ""],
    reach_of: |name, _| if name.starts_with('#') { NameReach::Type } else { NameReach::Anywhere },
    shorthand: Some(&[]),
    may_name_member,
    override_marks: &["override"],
    is_public,
    ..EditRules::PLAIN
};

/// As in `a['b']`, `'b' in a`, `{ 'b': 1 }` and `Pick<A, 'b'>`.
fn may_name_member(_: Kind, before: &str, after: &str) -> bool {
    before_string(before, after).is_some_and(|lead| {
        let (lead, rest) = (&lead[lead.floor_char_boundary(lead.len().saturating_sub(300))..], after[1..].trim_start());
        compiled(r"[\w$)\].]\[\z|\b(?:Pick|Omit|Exclude|Extract)<[^;=]*[,|]\z").is_match(lead)
            || rest.starts_with("in ")
            || (rest.starts_with(':') && lead.ends_with(['{', ',']))
    })
}

fn is_public(exposure @ Exposure { declaration, facts, .. }: &Exposure<'_>) -> bool {
    if declaration.parent().is_some_and(|owner| owner.kind != Kind::Module) {
        return !exposure.leads_with_any(&["private"]) && !declaration.name().starts_with('#');
    }
    let is_exported_apart = |&id: &_| {
        let export: &crate::model::Binding = &facts[id];
        let named = if let Term::Use(used) = facts[export.value] { facts[used].name } else { export.name };
        export.role == Role::Import && exposure.text.slice(named) == declaration.name()
    };
    exposure.leads_with_any(&["export", "exports", "declare"])
        || declaration.traits.contains(Traits::BORROWS_NAME)
        || (declaration.parent().is_none() && facts.bindings_in(facts.exports).iter().any(is_exported_apart))
}
