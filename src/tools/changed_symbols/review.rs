//! The reply of `changed_symbols`.
use std::collections::BTreeMap;

use serde::Serialize;
use strum::VariantArray;

use crate::broker::{ChangeSet, Coverage};
use crate::changes::{Class, Entry, UnmatchedHunk};
use crate::tools::page::Page;
use crate::tools::places::Place;
use crate::workspace::RelativePath;

#[derive(Serialize)]
pub struct Review {
    success: bool,
    pub summary: Summary,
    pub symbols: Page<Change>,
    pub completeness: Completeness,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    total: usize,
    pub by_change: BTreeMap<Class, usize>,
    pub renamed_files: Vec<RenamedFile>,
    pub renamed_file_count: usize,
    pub uncompared_source_file_count: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RenamedFile {
    pub before_path: RelativePath,
    pub after_path: RelativePath,
}

#[derive(Serialize)]
pub struct Change {
    #[serde(flatten)]
    pub entry: Entry,
    #[serde(flatten)]
    pub callers: Option<Callers>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Callers {
    pub callers: Vec<CallerPlace>,
    pub callers_total: usize,
    pub untouched_callers_total: usize,
}

#[derive(Serialize)]
pub struct CallerPlace {
    #[serde(flatten)]
    pub place: Place,
    pub touched: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Completeness {
    #[serde(flatten)]
    pub coverage: Coverage,
    workspace_fully_loaded: bool,
    pub unsupported_files: Vec<RelativePath>,
    pub unsupported_reasons: Vec<String>,
    pub unmatched_hunks: Vec<UnmatchedHunk>,
    pub missing_before_files: Vec<RelativePath>,
    pub files_with_syntax_errors: Vec<RelativePath>,
    pub totals: Totals,
}

#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub unsupported_files: usize,
    pub unmatched_hunks: usize,
    pub missing_before_files: usize,
    pub files_with_syntax_errors: usize,
}

impl Review {
    /// All but the symbols, with no list longer than `longest`.
    pub(super) fn overview(set: &ChangeSet, longest: usize) -> Self {
        let count = |class: &Class| (*class, set.entries.iter().filter(|entry| entry.verdict.change == *class).count());
        let renamed = set.renamed.iter().take(longest).cloned();
        let mut unsupported: Vec<_> = set.unsupported.iter().collect();
        unsupported.sort_by_key(|(_, file)| (!file.is_source, &file.reason));
        let summary = Summary {
            total: set.entries.len(),
            by_change: Class::VARIANTS.iter().map(count).collect(),
            renamed_files: renamed.map(|(before_path, after_path)| RenamedFile { before_path, after_path }).collect(),
            renamed_file_count: set.renamed.len(),
            uncompared_source_file_count: unsupported.partition_point(|(_, file)| file.is_source),
        };
        let totals = Totals {
            unsupported_files: set.unsupported.len(),
            unmatched_hunks: set.unmatched.len(),
            missing_before_files: set.missing_before.len(),
            files_with_syntax_errors: set.with_syntax_errors.len(),
        };
        let (unsupported_files, unsupported_reasons) =
            unsupported.into_iter().take(longest).map(|(path, file)| (path.clone(), file.reason.clone())).unzip();
        let mut coverage = Coverage::default();
        coverage.complete = totals == Totals::default();
        let completeness = Completeness {
            coverage,
            // A comparison reads the files that it names, and needs no index.
            workspace_fully_loaded: true,
            unsupported_files,
            unsupported_reasons,
            unmatched_hunks: set.unmatched.iter().take(longest).cloned().collect(),
            missing_before_files: set.missing_before.iter().take(longest).cloned().collect(),
            files_with_syntax_errors: set.with_syntax_errors.iter().take(longest).cloned().collect(),
            totals,
        };
        Self { success: true, summary, symbols: Page::default(), completeness }
    }
}
