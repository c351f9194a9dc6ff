//! What breaks a call in Ruby.

use crate::lang::review::{BreakRules, HeaderRules, Parameter, ReviewRules, Signature, pieces};
use crate::model::Takes;

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        introducers: "def class module",
        generics: "",
        parameters: Some(parameters),
        amend: |signature| {
            // The brackets may be left out.
            if signature.parameters.is_none() && signature.declaration.kind.is_callable() {
                let list = std::mem::take(&mut signature.tail);
                signature.parameters = Some(parameters(&list, signature));
            }
        },
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules::UNCHECKED,
    ..ReviewRules::PLAIN
};

fn parameters<'a>(list: &[&'a str], signature: &mut Signature<'a>) -> Vec<Parameter<'a>> {
    let header = signature.text.slice(signature.declaration.header);
    let read = |tokens: &[&'a str]| {
        let one = Parameter::name_first(tokens);
        Some(match tokens {
            ["&", ..] => return None,
            ["*", "*", ..] => one.only_named().taking_the_rest_if(true),
            ["*" | "...", ..] => one.taking_the_rest_if(true),
            [_, ":", _, ..] => Parameter { takes: Takes::OneOrNone, ..one.only_named() },
            [name, ..] if header.contains(&format!("{name}:")) => one.only_named(),
            _ => one,
        })
    };
    pieces(list, ",").into_iter().filter_map(read).collect()
}
