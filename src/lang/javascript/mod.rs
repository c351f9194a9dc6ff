//! JavaScript, whose grammar shares its node names with TypeScript's.

use super::LanguageDef;
use super::definition::{ChangeRules, FileRules};
use super::served::ServedRules;
use super::typescript::{self, TSX};
use crate::model::Traits;
use crate::syntax::Grammar;

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "javascript",
    grammar: Some(|_, _| &GRAMMAR),
    files: FileRules { binary_extensions: &[], ..typescript::DEFINITION.files },
    changes: ChangeRules { shows_inferred_type: None, ..typescript::DEFINITION.changes },
    served: ServedRules {
        traits: |sketch, _, _| if sketch.leads_with("static") { Traits::STATIC } else { Traits::empty() },
        member_kind: ServedRules::BRACED.member_kind,
        ..typescript::DEFINITION.served
    },
    ..typescript::DEFINITION
};

const GRAMMAR: Grammar =
    Grammar { name: "javascript", language: || tree_sitter_javascript::LANGUAGE.into(), repairs: &[], ..TSX };
