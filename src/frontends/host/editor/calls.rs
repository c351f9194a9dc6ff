//! The call hierarchy.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyItem, CallHierarchyOutgoingCall, Range, SymbolKind,
    TextDocumentPositionParams,
};

use super::Editor;
use super::navigation::{Places, name_at};
use super::symbols::symbol_kind;
use crate::broker::navigation::{Relation, RelationQuery, calls_in, meaning_of};
use crate::broker::{Backends, Document, Reference, Selector, Snapshot, Symbol, related_to, select_symbol};
use crate::frontends::socket::wire::to_value;
use crate::model::{Declaration, Result, Span};
use crate::resolve::Basis;

/// What an item carries, by which its symbol is found again after any edit. A file's and a library's have none.
#[derive(Serialize, Deserialize)]
struct Handle {
    key: String,
    repo: String,
}

/// Without a declaration, the file.
fn item(editor: &Editor, document: &Document, declaration: Option<Declaration<'_>>) -> Option<CallHierarchyItem> {
    let (whole, name) =
        declaration.map_or((Span::new(0, document.text.len()), Span::at(0)), |own| (own.span, own.name_span));
    let location = editor.location(&document.absolute_path(), &document.text, whole.cover(name))?;
    let handle =
        |own| Handle { key: document.key_of(own), repo: document.repo.root.path.to_string_lossy().into_owned() };
    Some(CallHierarchyItem {
        name: declaration.map_or(&*document.file.path, Declaration::name).to_owned(),
        kind: declaration.map_or(SymbolKind::FILE, |own| symbol_kind(own.kind)),
        tags: None,
        detail: declaration.map(|own| own.signature().to_owned()),
        uri: location.uri,
        range: location.range,
        selection_range: editor.positions(document).range(name),
        data: declaration.filter(|_| !document.is_external).map(handle).map(to_value),
    })
}

fn symbol_of(snapshot: &Snapshot<'_>, backends: &Backends<'_>, item: &CallHierarchyItem) -> Result<Option<Symbol>> {
    let handle = item.data.clone().and_then(|data| serde_json::from_value(data).ok());
    let select = |Handle { key, repo }| {
        select_symbol(snapshot, backends, &Selector { key: Some(&key), repo: Some(&repo), ..Selector::default() })
    };
    handle.map(select).transpose()
}

/// Each item once, with all its ranges. An editor's tree has no way to show doubt.
fn grouped<T>(
    calls: impl Iterator<Item = (Basis, Option<CallHierarchyItem>, Range)>,
    make: impl Fn(CallHierarchyItem, Vec<Range>) -> T,
) -> Places<T> {
    let (mut groups, mut by_name) = (Vec::<(CallHierarchyItem, Vec<Range>)>::new(), 0);
    for (basis, item, range) in calls {
        by_name += usize::from(basis == Basis::Name);
        let Some(item) = item.filter(|_| basis != Basis::Name) else { continue };
        match groups.iter_mut().rfind(|(known, _)| *known == item) {
            Some((_, ranges)) => ranges.push(range),
            None => groups.push((item, vec![range])),
        }
    }
    Places { known: groups.into_iter().map(|(item, ranges)| make(item, ranges)).collect(), by_name }
}

pub fn prepare(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    at: &TextDocumentPositionParams,
) -> Result<Option<Vec<CallHierarchyItem>>> {
    let Some((document, word)) = name_at(editor, snapshot, backends, at)? else { return Ok(None) };
    let meant = meaning_of(snapshot, backends, &document, word)?.filter(|meant| meant.basis != Basis::Name);
    Ok(meant
        .and_then(|meant| meant.part())
        .and_then(|part| Some(vec![item(editor, &part.document, Some(part.declaration()))?])))
}

pub fn incoming(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    callee: &CallHierarchyItem,
) -> Result<Places<CallHierarchyIncomingCall>> {
    let Some(symbol) = symbol_of(snapshot, backends, callee)? else { return Ok(Places::default()) };
    let query = RelationQuery { relation: Relation::Callers, depth: 1, with_mentions: false };
    let related = related_to(snapshot, backends, &symbol, query, false)?;
    let call = |Reference { place, basis, .. }: &Reference| {
        let document = place.document.as_ref()?;
        let caller = document.outline().named_around(place.span.start());
        Some((*basis, item(editor, document, caller), editor.positions(document).range(place.span)))
    };
    Ok(grouped(related.references.iter().filter_map(call), |from, from_ranges| CallHierarchyIncomingCall {
        from,
        from_ranges,
    }))
}

pub fn outgoing(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    caller: &CallHierarchyItem,
) -> Result<Places<CallHierarchyOutgoingCall>> {
    let Some(mut symbol) = symbol_of(snapshot, backends, caller)? else { return Ok(Places::default()) };
    // The ranges are read as being in the item's file.
    symbol.parts.retain(|part| item(editor, &part.document, None).is_some_and(|file| file.uri == caller.uri));
    let calls = calls_in(snapshot, backends, &symbol)?.into_iter().filter_map(|(site, callee)| {
        let declaration = callee.index.map(|index| callee.document.outline().get(index));
        Some((
            callee.basis,
            item(editor, &callee.document, declaration),
            editor.positions(site.document.as_ref()?).range(site.span),
        ))
    });
    Ok(grouped(calls, |to, from_ranges| CallHierarchyOutgoingCall { to, from_ranges }))
}
