//! What an edit must keep to in TypeScript and JavaScript.

use crate::lang::editing::{EditRules, Exposure, NameReach};
use crate::model::{BindingId, Kind, Role, Term, Traits, WHOLE_EXPORT, Word};

pub const RULES: EditRules = EditRules {
    keywords: "await break case catch class const continue debugger default delete do else enum export extends false \
        finally for function if implements import in instanceof interface let new null package private \
        protected public return static super switch this throw true try typeof var void while with yield",
    required_members: "
        *: constructor toString valueOf toJSON
        Component PureComponent: render state props context componentDid* componentWill* shouldComponentUpdate \
            getDerivedStateFrom* getSnapshotBeforeUpdate contextType defaultProps displayName propTypes
        Error: name message stack cause
        Iterator: next return throw",
    members_may_be_keywords: true,
    name_marks: ["$", "#", ""],
    reach_of: |name, _| if name.starts_with('#') { NameReach::Type } else { NameReach::Anywhere },
    shorthand: Some(&[]),
    // The text in an element.
    is_prose: |literal, after| after.starts_with(['<', '{']) && !literal.ends_with(['"', '\'', '`']),
    attached_lines: &["// eslint-disable-next-line", "// @ts-expect-error", "// @ts-ignore", "// prettier-ignore"],
    override_marks: &["override"],
    is_public,
    ..EditRules::PLAIN
};

fn is_public(exposure @ Exposure { declaration, facts, .. }: &Exposure<'_>) -> bool {
    if declaration.parent().is_some_and(|owner| owner.kind != Kind::Module) {
        return !exposure.leads_with_any(&["private"]) && !declaration.name().starts_with('#');
    }
    let is_exported_apart = |&id: &BindingId| {
        let export = &facts[id];
        let named = if let Term::Use(used) = facts[export.value] { facts[used].name } else { export.name };
        export.role == Role::Import && exposure.text.slice(named) == declaration.name()
    };
    // `module.exports = { a }`
    let listed = |&id: &BindingId| match facts[facts[id].value] {
        Term::Object(shape) if facts[id].word == Word::of(WHOLE_EXPORT) => facts.bindings_in(facts[shape].members),
        _ => &[],
    };
    let own = facts.bindings_in(facts.exports);
    exposure.leads_with_any(&["export", "exports", "declare"])
        || declaration.traits.contains(Traits::BORROWS_NAME)
        || (declaration.parent().is_none() && own.iter().chain(own.iter().flat_map(listed)).any(is_exported_apart))
}
