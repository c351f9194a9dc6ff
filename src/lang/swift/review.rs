//! What breaks a user of a Swift declaration.

use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{BreakRules, HeaderRules, Parameter, ReviewRules, Signature, pieces};
use crate::model::Kind;

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &["private", "fileprivate", "|internal", "package", "public", "open"],
        modifiers: "static final override mutating required convenience lazy let var",
        introducers: "func class struct enum protocol actor typealias case",
        clauses: &["where"],
        parameters: Some(parameters),
        amend: |signature| {
            if signature.declaration.kind.is_callable()
                && !signature
                    .tail
                    .iter()
                    .take_while(|token| **token != "(")
                    .all(|token| !matches!(*token, "async" | "throws"))
            {
                signature.take_modifiers_from_tail("async throws");
            }
        },
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules {
        primitives: &["Int Double Float UInt Int64", "Bool", "String"],
        top_types: "Any",
        no_results: "Void",
        has_unions: true,
        modifiers: &[
            ("override let", No, No),
            ("final async throws mutating", Yes, No),
            ("var", No, Yes),
            ("static", Yes, Yes),
        ],
        annotations: &[("inlinable inline discardableResult", No, No)],
        new_variant: Yes,
        is_overridable: |member| {
            member.visibility == 5 || member.declaration.parent().is_some_and(|owner| owner.kind == Kind::Interface)
        },
        is_required: |member, owner| owner.declaration.kind == Kind::Interface && !member.has("optional"),
        addition: |member, owner| {
            let is_stored =
                member.declaration.kind == Kind::Field && !member.has("static") && member.declaration.body.is_none();
            (is_stored && owner.declaration.kind == Kind::Struct)
                .then(|| Maybe.because("a memberwise initialiser requires it"))
        },
        ..BreakRules::PLAIN
    },
    ..ReviewRules::PLAIN
};

/// A call spells the first of a parameter's names, unless that is `_`.
fn parameters<'a>(list: &[&'a str], _: &mut Signature<'a>) -> Vec<Parameter<'a>> {
    let read = |tokens: &[&'a str]| {
        let label = Some(tokens[0]).filter(|first| *first != "_");
        let one = Parameter { label, is_positional: label.is_none(), ..Parameter::name_first(tokens) };
        one.taking_the_rest_if(tokens.last() == Some(&"..."))
    };
    pieces(list, ",").into_iter().map(read).collect()
}
