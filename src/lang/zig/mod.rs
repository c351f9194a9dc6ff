//! Zig.

mod editing;
mod review;

use tree_sitter::Node;

use super::resolution::{Files, Located, ResolutionRules, beside, line_before};
use super::{LanguageDef, MemberRules};
use crate::model::key::Descriptor;
use crate::syntax::{FactFinder, Grammar, Header, Lexicon, Mask, Outliner, Parsing, Repair, Spelling, embedded};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "zig",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,

    members: MemberRules { names_constructors_as_types: false, ..MemberRules::PLAIN },
    resolution: ResolutionRules {
        locate,
        may_rename: |before, after| after.starts_with(';') && line_before(before).contains("const "),
        ..ResolutionRules::PLAIN
    },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling = Spelling {
    lexicon: Lexicon::WITH_CHARACTERS,
    is_doc: |comment| comment.starts_with("///"),
    preamble: |_| 0,
    descriptors,
    ..Spelling::PLAIN
};

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["string", "multiline_string", "character"],
        repairs: &[Repair::masking(SINCE_0_15)],
        tolerates: is_missing_member,
        ..Parsing::new("zig", embedded!(tree_sitter_zig::LANGUAGE, "zig"), &SPELLING)
    },
    outline: Outliner::Query(include_str!("outline.scm")),
    facts: FactFinder::Query(include_str!("facts.scm")),
};

/// `async` and `await` are names, and what `asm` clobbers is a struct.
const SINCE_0_15: &[Mask] =
    &[Mask::as_name(r"\b(async|await)\s*[:,.=;)}]"), Mask::blank(r"\basm\b[^;]*?:\s*(\.\{[^{}]*\})\s*\)")];

/// The grammar wants a member in `struct {}`, and invents one.
fn is_missing_member(node: Node<'_>, source: &str) -> bool {
    let Some((before, after)) = source.split_at_checked(node.start_byte()) else { return false };
    let before = before.trim_end();
    node.kind() == "identifier"
        && node.byte_range().is_empty()
        && (before.ends_with('{') || line_before(before).contains("//"))
        && after.trim_start().starts_with(['}', '/'])
}

/// The key of `test add` is neither that of `add` nor that of another test.
fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    let mut own = header.descriptor();
    if own.name == "test" {
        own.name = header.whole().join(" ");
    }
    vec![own]
}

/// Any other name is one that `build.zig` gives, to a file of the project or to a library.
fn locate(files: &dyn Files, from: &str, module: &str) -> Located {
    match module {
        "std" | "builtin" => Located::Library,
        _ => beside(files, from, module).map_or(Located::Unknown, Located::File),
    }
}
