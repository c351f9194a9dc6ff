//! Java, which is read through a server.

use super::served::ServedRules;
use super::{LanguageDef, MemberRules};
use crate::model::Kind;
use crate::syntax::{Lexicon, Spelling, bracketed, is_starred_doc, parameter_type};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "java",
    spelling: Spelling {
        lexicon: Lexicon::WITH_CHARACTERS,
        is_doc: is_starred_doc,
        descriptors: |header| vec![header.overload(|overload| overload.hash(unannotated_type, None))],
        ..Spelling::PLAIN
    },
    members: MemberRules { has_implicit_receiver: true, ..MemberRules::PLAIN },
    served: ServedRules {
        lists_anonymous_types: true,
        member_kind: |kind, owner| match owner {
            Kind::Variant => (kind.is_callable() || kind.is_container()).then_some(kind),
            _ => (owner != Kind::Type).then_some(kind),
        },
        ..ServedRules::TYPES_FIRST
    },
    ..LanguageDef::PLAIN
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
