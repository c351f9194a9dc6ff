//! C++, and the headers of C.

mod editing;
mod review;

use super::c::served::{is_operator, split_scopes};
use super::definition::FileRules;
use super::resolution::ResolutionRules;
use super::served::{ServedRules, Sketch, value_traits};
use super::{LanguageDef, MemberRules, c};
use crate::model::{Kind, Traits};
use crate::syntax::{
    Grammar, Mask, OPEN_STRINGS, Overload, Parsing, Repair, Spelling, embedded, join_tokens, parameter_type,
};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "cpp",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    files: FileRules { shared_extension: Some((".h", "c")), ..c::DEFINITION.files },
    members: MemberRules { constructs_implicitly: true, has_implicit_receiver: true, ..c::DEFINITION.members },
    resolution: ResolutionRules {
        standard: Some((include_str!("standard.txt"), &GRAMMAR)),
        ..c::DEFINITION.resolution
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
    edits: editing::RULES,
    review: review::RULES,
    ..c::DEFINITION
};

const SPELLING: Spelling =
    Spelling { descriptors: |header| vec![header.overload(disambiguator)], ..c::DEFINITION.spelling };

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        name: "cpp",
        language: embedded!(tree_sitter_cpp::LANGUAGE, "c"),
        spelling: &SPELLING,
        repairs: &[C_NAMES, OPEN_STRINGS],
        ..c::GRAMMAR.parsing
    },
    ..c::GRAMMAR
};

/// A header may be C's, where these are names.
const C_NAMES: Repair = Repair::masking(&[Mask::as_name(
    r"(?x) (?:\w[\ \t]|[*(,.]|->) \s* (new|delete|class|private|public|protected|namespace|template|operator|try|catch|throw
    |virtual|friend|explicit|using|mutable|typename|export|concept|requires|and|or|not|xor|compl) \s* (?:[,;).]|->|=[^=(]|\[[^\]]|:\s*\d)",
)]);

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
    if kind.is_callable() {
        let is_led = ["template", "inline", "constexpr", "consteval"].iter().any(|word| sketch.leads_with(word));
        traits.set(Traits::INFERRED, sketch.leads_with("auto") && !follows("->"));
        traits.set(Traits::INSTANTIATED, is_led || follows("auto"));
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
