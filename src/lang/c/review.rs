//! What breaks a user of a C declaration.

use crate::lang::review::Breaks::No;
use crate::lang::review::{BreakRules, HeaderRules, Parameter, ReviewRules, Signature, pieces};

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &["static", "|extern"],
        modifiers: "inline",
        parameters: Some(parameters),
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules { modifiers: &[("inline", No, No)], new_variant: No, ..BreakRules::PLAIN },
    ..ReviewRules::PLAIN
};

fn parameters<'a>(list: &[&'a str], _: &mut Signature<'a>) -> Vec<Parameter<'a>> {
    let is_type = |word: &str| {
        matches!(word, "int" | "char" | "long" | "short" | "double" | "float" | "unsigned" | "bool" | "const")
    };
    let all = pieces(list, ",").into_iter().filter(|tokens| *tokens != ["void"]);
    all.map(|tokens| Parameter::type_first(tokens, is_type)).collect()
}
