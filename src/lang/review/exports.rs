//! Which files code outside a package can import from, and which of their names.

use crate::lang::resolution::Files;
use crate::model::{Outline, Span, Text};
use crate::syntax::compiled;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Openness {
    /// Whatever it exports can be named from outside.
    Open,
    /// Only what these modules pass on.
    Through(Vec<String>),
}

impl Openness {
    pub const CLOSED: Self = Self::Through(Vec::new());

    pub fn unless(is_closed: bool) -> Self {
        if is_closed { Self::CLOSED } else { Self::Open }
    }
}

/// What a file says is all that it exports.
#[derive(Default, PartialEq)]
pub struct Listing<'a> {
    pub names: Vec<&'a str>,
    /// The code that adds further names.
    pub computed: String,
}

impl<'a> Listing<'a> {
    pub fn if_whole(self) -> Option<Vec<&'a str>> {
        self.computed.is_empty().then_some(self.names)
    }
}

#[derive(Clone, Copy)]
pub struct ExportRules {
    pub openness: fn(&dyn Files, path: &str, &Outline) -> Openness,
    /// Whether importers name a declaration by its file or folder, so that a move renames it.
    pub names_by_place: bool,
    /// Whether the import at this place, which may be of all that a module has, is an export too.
    pub passes_on: fn(path: &str, &Text, import: Span) -> bool,
    /// Whether any open module may pass on a name of a closed one, beside those that its openness names.
    pub any_module_passes_on: bool,
    pub listed: fn(&Text) -> Option<Listing<'_>>,
}

impl ExportRules {
    pub const PLAIN: Self = Self {
        openness: |_, path, _| Openness::unless(is_aside(path)),
        names_by_place: false,
        passes_on: |_, _, _| false,
        any_module_passes_on: false,
        listed: |_| None,
    };
}

/// Whether it only stands beside what a project ships, as tests and examples do.
pub fn is_aside(path: &str) -> bool {
    let top = path.split_once('/').map_or("", |(top, _)| top);
    is_test_path(path) || matches!(top, "docs" | "examples" | "samples" | "benchmarks" | "benches" | "ci" | ".github")
}

/// By the folders and names that every language's tests go by. A library's own `test` package is none of them.
pub fn is_test_path(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_test_folder = |folder: &str| matches!(folder, "tests" | "__tests__" | "Tests") || folder.ends_with(".Tests");
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    folders.split('/').any(is_test_folder)
        || ["test/", "spec/"].iter().any(|top| path.starts_with(top))
        || compiled(r"(?:^|/)src/(?:test|\w+Test)/").is_match(path)
        || stem.starts_with("test_")
        || ["_test", ".test", "_spec", ".spec", "-spec"].iter().any(|end| stem.ends_with(end))
}
