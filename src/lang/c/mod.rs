//! C, which is read through a server.

mod defines;
mod includes;
pub mod served;

use super::definition::{FileRules, Headers};
use super::served::ServedRules;
use super::{LanguageDef, MemberRules};
use crate::syntax::{Lexicon, Spelling, decorator_length, length_past_brackets};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "c",
    family: Some("c"),
    spelling: Spelling {
        lexicon: Lexicon::WITH_CHARACTERS,
        preamble: |tokens| {
            if tokens.starts_with(&["[", "["]) { length_past_brackets(tokens, 0) } else { decorator_length(tokens) }
        },
        ..Spelling::PLAIN
    },
    files: FileRules {
        headers: Some(Headers { is_header: includes::is_header, macro_context: includes::macro_context }),
        ..FileRules::PLAIN
    },
    members: MemberRules { defines: Some(|_, _| super::Defines::Yes), ..MemberRules::PLAIN },
    served: ServedRules { complete: defines::add, ..served::RULES },
    ..LanguageDef::PLAIN
};
