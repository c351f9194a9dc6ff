//! JavaScript, whose grammar shares its node names with TypeScript's.

mod review;

use super::LanguageDef;
use super::definition::{ChangeRules, FileRules};
use super::served::ServedRules;
use super::typescript::repairs::{AMPERSANDS, KEYWORDS_AS_NAMES, MODULES, TYPES};
use super::typescript::{self, TSX};
use crate::model::Traits;
use crate::syntax::{Grammar, Mask, Parsing, Repair, compiled, embedded};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "javascript",
    grammar: Some(|_, source| if has_flow_pragma(source) { &FLOW } else { &GRAMMAR }),
    files: FileRules { binary_extensions: &[], ..typescript::DEFINITION.files },
    changes: ChangeRules { shows_inferred_type: None, ..typescript::DEFINITION.changes },
    served: ServedRules {
        traits: |sketch, _, _| if sketch.leads_with("static") { Traits::STATIC } else { Traits::empty() },
        member_kind: ServedRules::BRACED.member_kind,
        ..typescript::DEFINITION.served
    },
    review: review::RULES,
    ..typescript::DEFINITION
};

pub const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        name: "javascript",
        language: embedded!(tree_sitter_javascript::LANGUAGE),
        repairs: &[AMPERSANDS, MODULES, KEYWORDS_AS_NAMES],
        ..TSX.parsing
    },
    ..TSX
};

/// Flow's annotations are close enough to TypeScript's for its grammar, once these are hidden.
const FLOW_TYPES: Repair = Repair::masking(&[
    Mask::blank(r"\b(opaque)\s+type\b|\b(declare)\s+export\b|(%checks)\b"),
    // Variance.
    Mask::blank(r"(?m)(?:^|[{|,;<])[ \t]*(?:static\s+)?([+-])(?:\[[\w$]+|[A-Za-z_$][\w$]*)\??[:,>\]]"),
]);

/// An object type's `...Other,` and `...`, which an object's would be valid without too.
const FLOW_SPREADS: Repair = Repair::masking(&[Mask::blank(
    r"[{|,;]\s*(\.\.\.(?:[A-Z$][\w$.<>]*)?\s*,?)\s*\|?\}|[{|,;]\s*(\.\.\.[A-Z$][\w$.<>]*\s*,)",
)]);

const FLOW: Grammar = Grammar {
    parsing: Parsing {
        name: "flow",
        repairs: &[AMPERSANDS, MODULES, TYPES, FLOW_TYPES, KEYWORDS_AS_NAMES, FLOW_SPREADS],
        ..TSX.parsing
    },
    ..TSX
};

/// It stands in one of the comments that the file opens with.
fn has_flow_pragma(source: &str) -> bool {
    let opening = &source[..source.floor_char_boundary(4096)];
    opening.contains("flow")
        && compiled(r"\A(?:\s|#!.*|//.*|/\*(?s:.*?)\*/)*(?://|/\*(?:[^*]|\*+[^*/])*\**)[ \t]*@(?:no)?flow\b")
            .is_match(opening)
}
