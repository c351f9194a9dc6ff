//! What breaks a user of a C++ declaration.

use crate::lang::c;
use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{BreakRules, HeaderRules, ReviewRules};
use crate::syntax::compiled;

const PLAIN_C: ReviewRules = c::DEFINITION.review;
const AFTER_PARAMETERS: &str = "const noexcept override final";

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &[""],
        modifiers: "inline static extern virtual explicit constexpr friend",
        introducers: "template",
        amend: |signature| {
            let end = signature.tail.iter().position(|token| *token == "->").unwrap_or(signature.tail.len());
            let result = signature.tail.split_off(end);
            signature.take_modifiers_from_tail(AFTER_PARAMETERS);
            signature.tail.extend(result);
            if signature.has("override") && !signature.has("virtual") {
                signature.modifiers.push("virtual");
            }
            // The owner of a member that is defined outside it.
            while let [.., _, "::"] = signature.lead[..] {
                signature.lead.truncate(signature.lead.len() - 2);
            }
        },
        ..PLAIN_C.headers
    },
    breaks: BreakRules {
        modifiers: &[
            ("inline override extern", No, No),
            ("explicit final", Yes, No),
            ("virtual constexpr", No, Yes),
            ("const", Maybe, Yes),
            ("static", Maybe, Maybe),
        ],
        is_overridable: |member| member.has("virtual"),
        is_required: |member, _| {
            member.declaration.kind.is_callable()
                && compiled(r"\)[^()]*=\s*0\s*;?\s*\z").is_match(member.text.slice(member.declaration.span))
        },
        ..PLAIN_C.breaks
    },
    ..PLAIN_C
};
