//! Admits the files that were skipped, misread or not understood, where that bears on the answer.

use std::collections::BTreeSet;

use super::coverage::{Weight, listed};
use super::{Backends, Document, Ledger, Scope};
use crate::index::{Hit, Moment, NameQuery};
use crate::limits::{MAX_NESTING, MAX_PARSE_TIME};
use crate::model::{Error, ErrorCode, Obstacle, Span, words_of};
use crate::workspace::{Hidden, PathFilter, Skip};

fn shown(path: &str) -> &str {
    if path.is_empty() { "the root" } else { path }
}

pub(super) fn cause_of(obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::Syntax => "a syntax error".to_owned(),
        Obstacle::Server => "a symbol that the server placed outside the text".to_owned(),
        Obstacle::Nesting => format!("the limit of {MAX_NESTING} nested declarations"),
        Obstacle::Time => format!("the limit of {MAX_PARSE_TIME:?} for parsing one file"),
    }
}

pub(super) fn too_slow_to_parse(path: &str) -> Error {
    Error::new(ErrorCode::FileTooLarge, format!("{path} reached {}", cause_of(Obstacle::Time)))
}

/// Once this is false, the answer says that it is cut short.
pub(super) fn has_time_to_search(backends: &Backends<'_>) -> bool {
    let is_overdue = backends.caller.is_overdue();
    if is_overdue {
        backends
            .ledger
            .gap("Time ran out before every file was searched. Call again, or narrow the search.".to_owned());
    }
    !is_overdue
}

pub(super) fn note_skipped(ledger: &Ledger, Scope { repo, filter }: &Scope, sought: Hidden) {
    if let PathFilter::Under(path) = &filter.path
        && !repo.index.has_within(path)
        && !repo.root.absolute(path).read_dir().is_ok_and(|mut entries| entries.next().is_none())
    {
        ledger.gap(format!(
            "Nothing in {path} was searched: git ignores it, or it was skipped. documentSymbols reads ignored files."
        ));
    }
    for checkout in repo.index.git_failures() {
        if checkout.may_lack_files() && filter.path.may_admit_within(&checkout.folder) {
            let effect =
                format!("What a .gitignore matches in {} was left out, even if it is tracked", shown(&checkout.folder));
            ledger.gap_because(&effect, checkout.failure().unwrap_or_default());
        }
    }
    let has_language =
        |path: &str| repo.catalog.language_of(path, || None).is_none_or(|language| filter.admits_language(language));
    for (path, skip) in repo.index.skipped() {
        // It holds another version of these same files, so it bears only on a search that asks for it.
        let is_twin = skip.reason == Skip::WORKTREE
            && !matches!(&filter.path, PathFilter::Under(wanted) if wanted.starts_with(&*path));
        let is_other_text = skip.may_hide == Hidden::Text && sought == Hidden::Code;
        if filter.path.may_admit_within(&path) && has_language(&path) && !is_twin && !is_other_text {
            let weight = if skip.may_hide == Hidden::Nothing { Weight::Remark } else { Weight::Gap };
            ledger.skipped(weight, shown(&path), &skip.reason);
        }
    }
}

/// A problem matters to a search only if a word beside it could be the name, and a guessed encoding only to a
/// name that is not ASCII.
pub(super) fn note_doubts(
    ledger: &Ledger,
    Scope { repo, filter }: &Scope,
    query: &NameQuery,
    hits: &[Hit],
    at: Moment,
) {
    let table = repo.index.table();
    let doubtful = || table.doubtful_files(at).filter(|file| filter.admits(&file.path, &file.language));
    let guessed_hits = || hits.iter().filter(|hit| hit.file.outline.is_guessed);
    let read_well: BTreeSet<&str> = guessed_hits().map(|hit| &*hit.file.path).collect();
    let (misread, broken): (Vec<_>, Vec<_>) = doubtful()
        .filter(|file| {
            (file.outline.is_guessed && !query.is_ascii() && !read_well.contains(&*file.path))
                || words_of(&file.outline.doubtful_words).any(|word| query.could_match(word))
        })
        .partition(|file| file.outline.is_guessed);
    note_misread(ledger, misread.iter().map(|file| &*file.path));
    for obstacle in broken.iter().map(|file| file.outline.obstacle).collect::<BTreeSet<_>>() {
        let paths = listed(broken.iter().filter(|file| file.outline.obstacle == obstacle).map(|file| &*file.path));
        let (paths, cause) = (paths.unwrap_or_default(), cause_of(obstacle));
        ledger.gap(format!("A match may be hidden in {paths} by {cause}. Look there with search_text."));
    }
    let shown = guessed_hits().filter(|hit| query.is_ascii() && !hit.declaration().signature().is_ascii());
    if let Some(paths) = listed(shown.map(|hit| &*hit.file.path)) {
        ledger.note(format!("Not valid Unicode, and read in a guessed encoding: {paths}."));
    }
}

/// For the files whose encoding was guessed, and in which something that is not ASCII was sought in vain.
pub(super) fn note_misread<'a>(ledger: &Ledger, paths: impl IntoIterator<Item = &'a str>) {
    if let Some(paths) = listed(paths) {
        ledger.gap(format!(
            "Not valid Unicode, so a wrong guess at the encoding may hide a match: {paths}. Save as UTF-8."
        ));
    }
}

/// Admits what may be wrong with the declarations within `span`.
pub fn note_problems(ledger: &Ledger, document: &Document, span: Span) {
    let Document { text, file, .. } = document;
    let (path, outline) = (&file.path, document.outline());
    let guess = (text.is_guessed() && !text.slice(span).is_ascii())
        .then(|| format!("{path} is not valid Unicode, and was read as {}", text.charset().name()));
    if !outline.has_problem_in(span) {
        return guess.into_iter().for_each(|guess| ledger.note(guess + "."));
    }
    let problems = outline.problems.iter().filter(|problem| problem.touches(span));
    let mut lines: Vec<String> =
        problems.take(5).map(|problem| (text.line_of(problem.start()) + 1).to_string()).collect();
    lines.dedup();
    let lost = format!("could not be parsed at line {}: declarations there may be missing or cut", lines.join(", "));
    ledger.gap(match (outline.obstacle, guess) {
        (Obstacle::Syntax, Some(guess)) => format!("{guess}. It {lost}. Save it as UTF-8, or read those lines."),
        (Obstacle::Syntax, None) => format!("{path} {lost}. Fix the syntax, or read those lines."),
        (other, _) => format!("{path} {lost}, because of {}. Read it with another tool.", cause_of(other)),
    });
}
