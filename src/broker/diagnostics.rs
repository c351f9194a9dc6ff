//! What is wrong with a file: by its grammar, and by its server.

use std::time::{Duration, Instant};

use super::backends::Need;
use super::changes::changed_files;
use super::doubts::{has_time_to_search, note_problems, note_skipped};
use super::ledger::brief;
use super::outlining::{read_document, read_with_tokens};
use super::parallel::in_parallel;
use super::{Backend, Backends, Document, Scope, Snapshot};
use crate::edits::syntax_errors;
use crate::model::{Error, ErrorCode, Obstacle, Outline, Result, Span, shortened};
use crate::servers::{Diagnostic, Severity};
use crate::workspace::{Hidden, PathFilter, RelativePath};

/// For a server that volunteers them, and so may never send any.
const PATIENCE: Duration = Duration::from_secs(15);

/// In order of position.
fn diagnostics_of(snapshot: &Snapshot<'_>, backends: &Backends<'_>, document: &Document) -> Result<Vec<Diagnostic>> {
    let Document { repo, file, text, .. } = document;
    let mut found = Vec::new();
    if file.language.has_grammar {
        let reading = read_with_tokens(snapshot, backends, repo, &file.path, &file.language, text)?;
        let error = |span: Span| {
            let message = match text.slice(span).lines().next().map(str::trim).filter(|seen| !seen.is_empty()) {
                Some(seen) => format!("syntax error at `{}`", shortened(seen, 40)),
                None => "syntax error: something is missing here".to_owned(),
            };
            Diagnostic { span, severity: Severity::Error, message, source: Outline::SYNTAX.to_owned(), code: None }
        };
        found.extend(syntax_errors(&file.language.definition, text, &reading).into_iter().map(error));
        if reading.outline.obstacle != Obstacle::Syntax {
            note_problems(&backends.ledger, document, Span::new(0, text.len()));
        }
    }
    if backends.choice != Backend::Syntax {
        snapshot.refresh(repo);
        let asked = backends.ask(document.project(), Need::Answer, |session| {
            let shown = document.show(session);
            Ok((session.diagnostics(&shown, Instant::now() + PATIENCE)?, session.trouble()))
        });
        match asked {
            Ok((served, trouble)) => {
                found.extend(served);
                trouble.into_iter().for_each(|trouble| backends.ledger.gap(format!("{}.", brief(&trouble))));
            }
            Err(failure) => backends.fall_back(&failure, true)?,
        }
    }
    found.sort_by_key(|diagnostic| (diagnostic.span.start(), diagnostic.severity));
    Ok(found)
}

/// Each file in a language that the scope admits, or with `only_changed` each that differs from HEAD. By path.
pub fn diagnose(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scope @ Scope { repo, filter }: &Scope,
    only_changed: bool,
) -> Result<Vec<(Document, Vec<Diagnostic>)>> {
    let of_file = |path: &RelativePath| {
        let document = read_document(snapshot, backends, repo, path)?;
        diagnostics_of(snapshot, backends, &document).map(|found| (document, found))
    };
    let mut paths = match &filter.path {
        // Even one that git ignores.
        PathFilter::Under(path) if !repo.root.absolute(path).is_dir() => return Ok(vec![of_file(path)?]),
        _ if only_changed => changed_files(snapshot, repo)
            .map_err(|error| Error { suggestions: vec!["Pass `path`.".to_owned()], ..error })?,
        _ => snapshot
            .paths(repo, |path| filter.path.admits(path))
            .inspect(|_| note_skipped(&backends.ledger, scope, Hidden::Code))?,
    };
    paths.retain(|path| repo.index.language_of(path).is_some());
    paths.sort();
    if paths.is_empty() {
        backends
            .ledger
            .note(format!("No source file {}.", if only_changed { "has changed since HEAD" } else { "is there" }));
    }
    let in_time =
        |path: &RelativePath| (!backends.caller.is_cancelled() && has_time_to_search(backends)).then(|| of_file(path));
    let mut found = Vec::new();
    for (path, outcome) in paths.iter().zip(in_parallel(&paths, in_time)) {
        match outcome {
            Some(Err(error)) if backends.choice == Backend::Lsp && error.code == ErrorCode::BackendUnavailable => {
                return Err(error);
            }
            outcome => found.extend(outcome.and_then(|outcome| backends.ledger.or_skipped(path, outcome))),
        }
    }
    backends.caller.check_cancelled().map(|()| found)
}
