//! What an edit must keep to in TypeScript and JavaScript.

use crate::lang::editing::{EditRules, Exposure, NameReach, Namesake};
use crate::model::{BindingId, Declaration, Kind, Role, Term, Text, Traits, WHOLE_EXPORT, Word};
use crate::syntax::compiled;

pub const RULES: EditRules = EditRules {
    keywords: "arguments await break case catch class const continue debugger default delete do else enum eval export extends false \
        finally for function if implements import in instanceof interface let new null package private \
        protected public return static super switch this throw true try typeof var void while with yield",
    required_members: "
        *: constructor prototype toString valueOf toJSON
        Component PureComponent: render state props context componentDid* componentWill* shouldComponentUpdate \
            getDerivedStateFrom* getSnapshotBeforeUpdate contextType defaultProps displayName propTypes
        Error: name message stack cause
        Iterator: next return throw",
    members_may_be_keywords: true,
    name_marks: ["$", "#", ""],
    reach_of: |name, _| if name.starts_with('#') { NameReach::Type } else { NameReach::Anywhere },
    shorthand: Some(&[]),
    may_name,
    alternative_spelling: hyphenated,
    is_implied,
    // The text in an element.
    is_prose: |literal, after| after.starts_with(['<', '{']) && !literal.ends_with(['"', '\'', '`']),
    attached_lines: &["// eslint-disable-next-line", "// @ts-expect-error", "// @ts-ignore", "// prettier-ignore"],
    override_marks: &["override"],
    is_public,
    ..EditRules::PLAIN
};

/// A key of a type that is made from its owner's keys, or a type that adds to it from another file.
fn may_name(declaration: Declaration<'_>, &Namesake { source, before, after, .. }: &Namesake<'_>) -> bool {
    let is_quoted = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);
    let is_key = before.trim_end().ends_with(['{', ',']) && after.starts_with([':', '(']);
    let reflects = |owner: Declaration<'_>| {
        compiled(r"\bkeyof (?:typeof )?([\w$]+)").captures_iter(source).any(|found| found[1] == *owner.name())
    };
    let is_added = declaration.kind.is_type()
        && before.ends_with("interface ")
        && compiled(r#"\bdeclare module ["']"#).is_match(before);
    is_added || ((is_quoted || is_key) && declaration.parent().is_some_and(reflects))
}

/// As a template may write a component's name.
fn hyphenated(name: &str) -> Option<String> {
    let is_component = compiled(r"\A(?:[A-Z][a-z\d]+){2,}\z").is_match(name);
    is_component.then(|| compiled(r"\B[A-Z]").replace_all(name, "-$0").to_lowercase())
}

/// What a loop calls in an iterator, and what an element's content is passed as.
fn is_implied(member: Declaration<'_>, text: &Text) -> bool {
    member.parent().is_some_and(|owner| match member.name() {
        "next" | "return" | "throw" => compiled(r"\[Symbol\.(?:asyncI|i)terator\]").is_match(text.slice(owner.span)),
        name => name == "children" && owner.name().ends_with("Props"),
    })
}

fn is_public(exposure @ Exposure { declaration, facts, .. }: &Exposure<'_>) -> bool {
    if declaration.parent().is_some_and(|owner| owner.kind != Kind::Module) {
        return !exposure.leads_with_any(&["private"]) && !declaration.name().starts_with('#');
    }
    // `module.exports = …`, and a method that is given to a prototype.
    if declaration.name() == "exports" || declaration.kind == Kind::Method {
        return true;
    }
    if exposure.leads_with_any(&["export", "exports", "declare"]) || declaration.traits.contains(Traits::BORROWS_NAME) {
        return true;
    }
    let Some(facts) = declaration.parent().is_none().then(facts).flatten() else { return false };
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
    own.iter().chain(own.iter().flat_map(listed)).any(is_exported_apart)
}
