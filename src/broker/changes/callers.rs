//! The uses of a changed declaration, and which of them the diff changed too.

use std::collections::HashMap;

use super::super::navigation::{Reference, ReferenceQuery, in_order};
use super::super::{Backend, Document, Selector};
use super::ChangeSet;
use crate::broker::facts::facts_of;
use crate::broker::navigation::references_of;
use crate::broker::selection::select_symbol;
use crate::broker::{Backends, Snapshot};
use crate::changes::{Class, Entry, LineRange, changed_lines};
use crate::model::{ErrorCode, Kind, Result, Span};

/// Each use in the workspace, and whether the diff touched it. `None` for an entry that breaks no caller.
pub fn callers_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    set: &ChangeSet,
    entry: &Entry,
) -> Result<Option<Vec<(Reference, bool)>>> {
    let breaks = matches!(entry.verdict.change, Class::SignatureChanged | Class::Removed);
    let Some(key) = entry.symbol_key.as_deref().filter(|_| breaks) else { return Ok(None) };
    let documents = [
        entry.after.as_ref().and_then(|place| set.after(&place.path)),
        entry.before.as_ref().and_then(|place| set.before(&place.path)),
    ];
    let Some(as_compared) =
        documents.into_iter().flatten().map(|document| document.parts_of(key, "")).find(|parts| !parts.is_empty())
    else {
        return Ok(None);
    };
    if entry.kind == Kind::Impl {
        return Ok(Some(Vec::new()));
    }
    let backend = if as_compared[0].document.file.language.has_grammar { Backend::Syntax } else { backends.choice };
    let present =
        match entry.after.as_ref().map(|_| {
            select_symbol(snapshot, &backends.aside(backend), &Selector { key: Some(key), ..Selector::default() })
        }) {
            Some(Err(error)) if error.code != ErrorCode::SymbolNotFound => return Err(error),
            resolved => resolved.and_then(Result::ok),
        };
    let parts = present.as_ref().map_or(&as_compared, |symbol| &symbol.parts);
    let mut query = if entry.verdict.change == Class::Removed {
        ReferenceQuery::of(parts, false)
    } else {
        ReferenceQuery::as_callers_see_it(parts)
    };
    query.is_present = present.is_some();

    let mut changed: HashMap<_, Vec<LineRange>> = HashMap::new();
    let mut facts = HashMap::new();
    let mut is_touched = |reference: &Reference| {
        let place = &reference.place;
        let Some((file, after)) = set.with_after(&place.path) else { return false };
        let ranges = changed.entry(place.path.clone()).or_insert_with(|| match (&file.named_lines, &file.before) {
            (Some(named), _) => named.clone(),
            (None, Some(before)) => changed_lines(&before.text, &after.text),
            (None, None) => vec![LineRange { start_line: 1, end_line: after.text.line_count() }],
        });
        if after.text.hash() != place.text.hash() {
            backends
                .ledger
                .note("Callers are those in the workspace, which differs from this diff's after side.".to_owned());
            return has_line(
                after,
                ranges,
                place.text.slice(place.text.line_span(place.text.line_of(place.span.start()))),
            );
        }
        let facts = facts.entry(place.path.clone()).or_insert_with(|| facts_of(backends, after, |_| true).ok());
        let call_end = facts.as_ref().and_then(|facts| Some(facts.call_at(place.span)?.end.max(place.span.end())));
        let call = Span::new(place.span.start(), call_end.unwrap_or(place.span.end()));
        let (first, last) = (place.text.line_of(call.start()) + 1, place.text.line_of(call.end()) + 1);
        // Lines that were only removed lie before `start_line` and after `end_line`.
        ranges.iter().any(|range| range.start_line <= last && first <= range.end_line)
    };
    let with_mark = |reference: Reference| {
        let touched = is_touched(&reference);
        (reference, touched)
    };
    Ok(Some(in_order(references_of(snapshot, backends, query)?).into_iter().map(with_mark).collect()))
}

fn has_line(document: &Document, ranges: &[LineRange], wanted: &str) -> bool {
    let mut lines = ranges.iter().flat_map(|range| range.start_line..=range.end_line.min(document.text.line_count()));
    lines.any(|line| document.text.slice(document.text.line_span(line - 1)) == wanted)
}
