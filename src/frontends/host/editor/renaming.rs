//! A rename for an editor, which makes the edits itself.

use std::collections::HashMap;

use tower_lsp::lsp_types::{PrepareRenameResponse, TextDocumentPositionParams, TextEdit, WorkspaceEdit};

use super::Editor;
use super::navigation::{name_at, symbol_of};
use crate::broker::editing::{EditedFile, Subject, rename};
use crate::broker::navigation::meaning_of;
use crate::broker::{Backends, Document, Snapshot, facts_of};
use crate::model::{Error, ErrorCode, Result, Role, Span, occurrences};
use crate::resolve::Basis;

/// `None` where the position is at no name.
fn subject_at(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    at: &TextDocumentPositionParams,
) -> Result<Option<(Document, Span, Subject)>> {
    let Some((document, word)) = name_at(editor, snapshot, backends, at)? else { return Ok(None) };
    let (spelled, facts) = (document.text.slice(word), facts_of(backends, &document, |body| body.touches(word))?);
    if !facts.is_name(word) {
        return Ok(None);
    }
    let refused = |why: &str| Err(Error::new(ErrorCode::UnsupportedSymbol, format!("{spelled} {why}")));
    let meant = match document.file.language.has_grammar {
        true => meaning_of(snapshot, &backends.without_waiting(document.project()), &document, word)?,
        false => meaning_of(snapshot, backends, &document, word)?,
    };
    let Some(meant) = meant.filter(|meant| meant.basis != Basis::Name) else {
        return refused("is not known to mean any one declaration here: rename it at its declaration");
    };
    let subject = match meant.part() {
        Some(part) => Subject::Symbol(symbol_of(snapshot, backends, part)?),
        None if meant.is_local && meant.document.file.language.has_grammar => {
            let facts = facts_of(backends, &meant.document, |body| body.touches(meant.span))?;
            if facts.bindings_at(meant.span).iter().all(|&id| facts[id].role == Role::Import) {
                return refused("is declared outside the roots");
            }
            Subject::Local(meant.document.clone(), meant.span)
        }
        None => return refused("is no declaration"),
    };
    let subject = subject.or_its_type(snapshot, backends)?;
    if !subject.name()?.ends_with(spelled.trim_start_matches('$'))
        && subject.name()?.trim_end_matches(['?', '!', '=']) != spelled
    {
        return refused(&format!("is another name for {}: rename that where it is declared", subject.name()?));
    }
    Ok(Some((document, word, subject)))
}

pub fn prepare(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    at: &TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>> {
    let Some((document, word, subject)) = subject_at(editor, snapshot, backends, at)? else { return Ok(None) };
    // A name may have marks that are no part of a word.
    let whole = occurrences(document.text.as_str(), subject.name()?).find(|name| name.contains(word));
    let range = editor.positions(&document).range(whole.unwrap_or(word));
    Ok(Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder: subject.name()?.to_owned() }))
}

pub fn workspace_edit(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    at: &TextDocumentPositionParams,
    new_name: &str,
) -> Result<Option<WorkspaceEdit>> {
    let Some((.., subject)) = subject_at(editor, snapshot, backends, at)? else { return Ok(None) };
    let with_a_way_on = |mut error: Error| {
        if error.code == ErrorCode::RenameIncomplete {
            error.message += ". `symbroker rename` lists them, and takes --unsettled skip or include";
        }
        error
    };
    let plan = rename(snapshot, backends, subject, new_name.trim(), None).map_err(with_a_way_on)?;
    let mut changes: HashMap<_, Vec<TextEdit>> = HashMap::new();
    for EditedFile { before, edit, .. } in &plan.files {
        editor.check_has(before)?;
        for one in &edit.edits {
            let unnamed = || Error::new(ErrorCode::FileUnwritable, format!("{} has no URI", before.file.path));
            let location = editor.location(&before.absolute_path(), &before.text, one.span).ok_or_else(unnamed)?;
            changes
                .entry(location.uri)
                .or_default()
                .push(TextEdit { range: location.range, new_text: one.new.clone() });
        }
    }
    Ok(Some(WorkspaceEdit::new(changes)))
}
