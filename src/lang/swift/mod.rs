//! Swift. A root is taken for one module, so its files see each other with no import.

mod editing;
mod review;

use super::resolution::{Extensions, ResolutionRules, package_of};
use super::{LanguageDef, MemberRules};
use crate::model::Kind;
use crate::model::key::{Descriptor, Suffix};
use crate::syntax::{
    FactFinder, Grammar, Header, Mask, Outliner, Overload, Parsing, Repair, Spelling, bare_parameter, embedded,
    is_starred_or_slashed_doc,
};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "swift",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    members: MemberRules {
        constructor_names: &["init"],
        inherits_constructors: true,
        has_implicit_receiver: true,
        ..MemberRules::PLAIN
    },
    resolution: ResolutionRules {
        namespace_of: package_of,
        extensions: Extensions::Blocks,
        constructor: "init",
        adds_to_library: |one| one.parent().is_some_and(|owner| owner.kind == Kind::Impl),
        ..ResolutionRules::PLAIN
    },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling = Spelling { is_doc: is_starred_or_slashed_doc, descriptors, ..Spelling::PLAIN };

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["line_string_literal", "multi_line_string_literal", "raw_string_literal", "regex_literal"],
        holes: &["interpolated_expression", "raw_str_interpolation"],
        // A diagnostic among members, and `()` as a value.
        repairs: &[Repair::masking(&[
            Mask::blank(r"(?m)^[ \t]*(#(?:error|warning)\(.*\))"),
            Mask::as_name(r"(?m)(?:[(,:=]|\breturn)\s*(\(\))(?:[,)]|\s*$|\s*\})"),
        ])],
        ..Parsing::new("swift", embedded!(tree_sitter_swift::LANGUAGE, "swift"), &SPELLING)
    },
    outline: Outliner::Query(include_str!("outline.scm")),
    facts: FactFinder::Query(include_str!("facts.scm")),
};

/// An extension is spelled as sourcekit-lsp has it.
fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    let after_name = header.after_name();
    match (header.draft.kind, &after_name[..]) {
        (Kind::Impl, _) => vec![Descriptor::new(&header.draft.name, Suffix::Namespace)],
        // The parameters of `init?` do not follow its name at once.
        (Kind::Method, ["?" | "!", rest @ ..]) => {
            vec![Descriptor { disambiguator: Overload::read(rest).hash(bare_parameter, None), ..header.descriptor() }]
        }
        _ => vec![header.overload(|overload| overload.hash(bare_parameter, None))],
    }
}
