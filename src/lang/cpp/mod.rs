//! C++, which is read through a server.

use super::c::served::{is_operator, split_scopes};
use super::definition::FileRules;
use super::served::{ServedRules, Sketch, value_traits};
use super::{LanguageDef, MemberRules, c};
use crate::model::{Kind, Traits};
use crate::syntax::{Lexicon, Overload, Spelling, join_tokens, length_through, parameter_type};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "cpp",
    spelling: Spelling {
        lexicon: Lexicon { own_literal: raw_string, ..Lexicon::WITH_CHARACTERS },
        descriptors: |header| vec![header.overload(disambiguator)],
        ..c::DEFINITION.spelling
    },
    files: FileRules { shared_extension: Some((".h", "c")), ..c::DEFINITION.files },
    members: MemberRules {
        constructs_implicitly: true,
        has_implicit_receiver: true,
        defines: c::DEFINITION.members.defines,
        ..MemberRules::PLAIN
    },
    served: ServedRules {
        split_name,
        is_no_declaration: |sketch, reported| {
            reported == Kind::Module && sketch.tokens.text(sketch.whole.start) == "using"
        },
        has_initializer_lists: true,
        traits,
        ..c::DEFINITION.served
    },
    ..c::DEFINITION
};

fn raw_string(before: &str, rest: &str) -> Option<usize> {
    let is_raw = before.ends_with('R') && rest.starts_with('"');
    let open = rest.bytes().take(18).position(|byte| byte == b'(').filter(|_| is_raw)?;
    Some(length_through(rest, open, &format!("){}\"", &rest[1..open])))
}

fn disambiguator(overload: Overload<'_, '_>) -> String {
    let specialised = (!overload.generics.is_empty()).then(|| format!("<{}>", join_tokens(overload.generics)));
    let trailing = overload.trailing.iter().take_while(|token| matches!(**token, "const" | "volatile" | "&" | "&&"));
    // Each ampersand is a qualifier of its own in a key.
    overload.hash(parameter_type, specialised.into_iter().chain(trailing.map(|token| token.replace("&&", "&;&"))))
}

fn split_name(reported: &str, kind: Kind) -> (Vec<&str>, &str) {
    let (owners, name) = split_scopes(reported);
    (owners, if kind.is_callable() && !is_operator(name) { name.split('<').next().unwrap_or(name) } else { name })
}

fn traits(sketch: &Sketch<'_>, kind: Kind, body: usize) -> Traits {
    let follows = |word: &str| kind.is_callable() && sketch.tokens.has(sketch.name.end..body, word);
    let mut traits = value_traits(kind);
    traits.set(Traits::EXPANDED, kind == Kind::Macro || sketch.leads_with("template") || follows("auto"));
    if kind.is_callable() {
        traits.set(Traits::INFERRED, sketch.leads_with("auto") && !follows("->"));
        traits.set(Traits::CONSTANT, sketch.leads_with("constexpr") || sketch.leads_with("consteval"));
    }
    traits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Span;
    use crate::syntax::Code;

    #[test]
    fn a_server_s_name_is_split_outside_brackets_and_operators() {
        let split = split_name("ns::Box<a::B>::operator std::string", Kind::Method);
        assert_eq!(split, (vec!["ns", "Box"], "operator std::string"));
    }

    #[test]
    fn raw_strings_and_separated_digits() {
        let text = "R\"x()\")x\" 1'000";
        let words = Code::lexed(text, &DEFINITION.spelling).words(Span::new(0, text.len()));
        assert_eq!(words, ["R", "\"x()\")x\"", "1", "'", "000"]);
    }
}
