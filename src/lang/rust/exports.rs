//! What other crates can name.

use super::resolution::{library_of, module_chain, package_of, says_pub_mod};
use crate::lang::resolution::Files;
use crate::lang::review::{ExportRules, Openness, is_aside};
use crate::syntax::compiled;

pub const RULES: ExportRules = ExportRules {
    openness: |files, path, _| openness(files, path),
    names_by_place: true,
    passes_on: |_, text, import| {
        let statement = text.as_str()[..import.start()].rsplit(';').next().unwrap_or_default();
        let keyword = compiled(r"(\bpub\s+)?\b(?:use|extern\s+crate)\s").captures_iter(statement).last();
        keyword.is_some_and(|found| found.get(1).is_some())
    },
    ..ExportRules::PLAIN
};

fn openness(files: &dyn Files, path: &str) -> Openness {
    let Some((folder, manifest)) = package_of(files, path) else {
        return Openness::unless(is_aside(path));
    };
    let (Some(library), chain) = (library_of(files, folder, &manifest), module_chain(files, path)) else {
        return Openness::CLOSED;
    };
    if chain.last() == Some(&library) && chain.array_windows().all(|[child, parent]| says_pub_mod(files, parent, child))
    {
        return Openness::Open;
    }
    Openness::Through(Vec::from_iter(path.starts_with(crate::workspace::folder_of(&library)).then_some(library)))
}
