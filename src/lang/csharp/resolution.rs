//! C# finds its types by namespace, so it has no modules to locate.

use crate::lang::resolution::{Extensions, LibraryResults, ResolutionRules, line_before};

pub const RULES: ResolutionRules = ResolutionRules {
    standard: Some((include_str!("standard.txt"), &super::GRAMMAR)),
    may_rename: |before, _| line_before(before).contains("using ") && line_before(before).contains('='),
    namespace_of: |one| one.kind.is_type().then(|| one.owners()),
    universal_type: Some("Object"),
    constructing_words: &["new", "base", "this"],
    library_results: LibraryResults::OwnValues,
    has_transparent_generics: false,
    extensions: Extensions::InNamespaces,
    global_import: Some("global"),
    annotation_suffix: Some("Attribute"),
    ..ResolutionRules::PLAIN
};
