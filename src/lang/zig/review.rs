//! What breaks a user of a Zig declaration.

use crate::lang::review::Breaks::{No, Yes};
use crate::lang::review::{BreakRules, ExportRules, HeaderRules, Parameter, ReviewRules, Typing, pieces};
use crate::model::Kind;

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &["", "pub"],
        modifiers: "const var inline export extern",
        introducers: "fn",
        generics: "",
        parameters: Some(|list, _| pieces(list, ",").into_iter().map(Parameter::name_first).collect()),
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules {
        typing: Typing::Exact,
        modifiers: &[("export", No, No), ("var", Yes, Yes)],
        new_variant: Yes,
        addition: |member, owner| {
            let is_required = member.declaration.kind == Kind::Field && member.declaration.body.is_none();
            let is_open =
                member.declaration.kind == Kind::Variant && owner.body().is_some_and(|body| body.contains(" _"));
            is_required
                .then(|| Yes.because("a literal must have every field"))
                .or(is_open.then(|| No.because("the enum is not exhaustive")))
        },
        ..BreakRules::PLAIN
    },
    exports: ExportRules { names_by_place: true, ..ExportRules::PLAIN },
    ..ReviewRules::PLAIN
};
