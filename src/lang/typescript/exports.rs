//! What importers of a package can name.

use super::resolution::{built_from, leaves, package_around};
use crate::lang::resolution::Files;
use crate::lang::review::{ExportRules, Openness, is_aside};
use crate::syntax::compiled;

pub const RULES: ExportRules = ExportRules {
    openness: |files, path, _| openness(files, path),
    names_by_place: true,
    // Where a file has any exports, only those are bound in the scope that importers see.
    passes_on: |_, text, _| compiled(r"(?m)(?:^|[;}/])\s*export\b|\bexports\s*[.=\[,]").is_match(text.as_str()),
    ..ExportRules::PLAIN
};

fn openness(files: &dyn Files, path: &str) -> Openness {
    let Some((folder, package)) = package_around(files, path).filter(|_| !is_aside(path)) else {
        return Openness::unless(is_aside(path));
    };
    let fields: &[&str] =
        if package["exports"].is_null() { &["source", "types", "module", "main"] } else { &["exports"] };
    let (patterns, targets): (Vec<String>, Vec<String>) =
        fields.iter().flat_map(|field| leaves(&package[field])).partition(|target| target.contains('*'));
    let mut entries: Vec<String> = targets.iter().filter_map(|target| built_from(files, folder, target)).collect();
    // What the `*` of a pattern would stand for, if that led to this file.
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let tails = std::iter::successors(Some(stem), |tail| tail.split_once('/').map(|(_, rest)| rest));
    let mut filled = tails.flat_map(|tail| patterns.iter().map(move |pattern| pattern.replace('*', tail)));
    let is_entry = entries.iter().any(|entry| entry == path)
        || filled.any(|target| built_from(files, folder, &target).as_deref() == Some(path));
    entries.sort();
    entries.dedup();
    // A manifest that leads to no source says nothing.
    if is_entry || entries.is_empty() { Openness::Open } else { Openness::Through(entries) }
}
