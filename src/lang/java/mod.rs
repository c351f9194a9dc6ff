//! Java.

mod editing;
mod facts;
mod review;

use super::resolution::ResolutionRules;
use super::served::ServedRules;
use super::{LanguageDef, MemberRules, jvm, kotlin};
use crate::model::Kind;
use crate::syntax::{
    FactFinder, Grammar, Lexicon, OPEN_STRINGS, Outliner, Parsing, Spelling, bracketed, embedded, is_starred_doc,
    parameter_type,
};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "java",
    family: jvm::FAMILY,
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    members: MemberRules { has_implicit_receiver: true, ..MemberRules::PLAIN },
    resolution: ResolutionRules { may_rename: |_, _| false, ..kotlin::DEFINITION.resolution },
    served: ServedRules {
        lists_anonymous_types: true,
        member_kind: |kind, owner| match owner {
            Kind::Variant => (kind.is_callable() || kind.is_container()).then_some(kind),
            _ => (owner != Kind::Type).then_some(kind),
        },
        ..ServedRules::TYPES_FIRST
    },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling = Spelling {
    lexicon: Lexicon::WITH_CHARACTERS,
    is_doc: is_starred_doc,
    descriptors: |header| vec![header.overload(|overload| overload.hash(unannotated_type, None))],
    ..Spelling::PLAIN
};

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["string_literal", "character_literal"],
        item_starts: &["public ", "class ", "interface ", "enum ", "record ", "final ", "abstract "],
        repairs: &[OPEN_STRINGS],
        ..Parsing::new("java", embedded!(tree_sitter_java::LANGUAGE, "jvm"), &SPELLING)
    },
    outline: Outliner::Query(include_str!("outline.scm")),
    facts: FactFinder::Walk(facts::LOWERER),
};

fn unannotated_type<'a>(mut parameter: &[&'a str]) -> Vec<&'a str> {
    loop {
        parameter = match parameter {
            ["@", _, rest @ ..] => bracketed(rest, "(").map_or(rest, |(_, rest)| rest),
            ["final", rest @ ..] => rest,
            _ => return parameter_type(parameter),
        };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_parameter_keeps_only_its_type() {
        let parameter: Vec<&str> = "@ Named ( 1 ) final List < String > . . . rest".split(' ').collect();
        assert_eq!(super::unannotated_type(&parameter).concat(), "List<String>...");
    }
}
