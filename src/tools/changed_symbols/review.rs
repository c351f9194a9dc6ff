//! The reply of `changed_symbols`.
use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use strum::VariantArray;

use super::Args;
use super::change::{Change, line_of, part_of};
use super::sections::goes_with;
use crate::broker::Coverage;
use crate::broker::review::{BrokenCallers, ExportChange, ReachingTest, Reviewer};
use crate::changes::{Class, Entry, UnmatchedHunk};
use crate::model::Excerpt;
use crate::tools::page::Page;
use crate::workspace::RelativePath;

/// Of what was left out, and of renamed files.
const LONGEST_ASIDE: usize = 50;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    success: bool,
    pub summary: Summary,
    pub symbols: Page<Change>,
    pub exports: Vec<ExportChange>,
    pub exports_total: usize,
    #[serde(flatten)]
    pub imports: Option<BrokenImports>,
    #[serde(flatten)]
    pub tests: Option<Tests>,
    pub completeness: Completeness,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BrokenImports {
    pub broken_imports: Vec<Excerpt>,
    pub broken_imports_total: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tests {
    pub tests: Vec<Test>,
    pub tests_total: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    pub id: String,
    pub runner: &'static str,
    pub path: RelativePath,
    pub line: usize,
    /// `None` for one that has only a title.
    symbol_key: Option<String>,
    pub via: Vec<String>,
}

impl From<&ReachingTest> for Test {
    fn from(ReachingTest { id, runner, place, via }: &ReachingTest) -> Self {
        let symbol_key = place.enclosing().map(|(key, _)| key);
        Self { id: id.clone(), runner, path: place.path.clone(), line: line_of(place), symbol_key, via: via.clone() }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    total: usize,
    pub by_change: BTreeMap<Class, usize>,
    /// The entries that are public and break, and the removed exports.
    pub breaking: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken_callers: Option<usize>,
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

/// The members that went with a type count with it.
fn breaking_entries(reviewer: &Reviewer<'_>) -> usize {
    let all = reviewer.set.entries.iter().zip(reviewer.standings()).filter(|(_, standing)| standing.is_breaking());
    let mut counted: Vec<&Entry> = all.map(|(entry, _)| entry).collect();
    counted.dedup_by(|member, owner| goes_with(member, owner));
    counted.len()
}

impl Review {
    /// All but the symbols, with the `wanted` part of each list.
    pub(super) fn overview(
        reviewer: &Reviewer<'_>,
        args: &Args,
        broken: Option<&BrokenCallers>,
        wanted: Range<usize>,
    ) -> Self {
        let (set, exports, longest) = (reviewer.set, reviewer.exports(), wanted.len().min(LONGEST_ASIDE));
        let count = |class: &Class| (*class, set.entries.iter().filter(|entry| entry.verdict.change == *class).count());
        let renamed = set.renamed.iter().take(longest).cloned();
        let mut unsupported: Vec<_> = set.unsupported.iter().collect();
        unsupported.sort_by_key(|(_, file)| (!file.is_source, &file.reason));
        let summary = Summary {
            total: set.entries.len(),
            by_change: Class::VARIANTS.iter().map(count).collect(),
            breaking: breaking_entries(reviewer)
                + exports.iter().filter(|export| export.change == Class::Removed).count(),
            broken_callers: broken.map(|broken| broken.count),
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
        let imports = args.include_callers.then(|| reviewer.broken_imports()).map(|all| BrokenImports {
            broken_imports: part_of(all, wanted.clone()).iter().map(|place| place.excerpt(&place.repo)).collect(),
            broken_imports_total: all.len(),
        });
        let tests = args.include_tests.then(|| reviewer.tests()).map(|all| Tests {
            tests: part_of(all, wanted.clone()).iter().map(Test::from).collect(),
            tests_total: all.len(),
        });
        let (exports, exports_total) = (part_of(exports, wanted).to_vec(), exports.len());
        Self { success: true, summary, symbols: Page::default(), exports, exports_total, imports, tests, completeness }
    }
}
