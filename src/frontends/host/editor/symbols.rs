//! Outlines, searches and changes in LSP's shapes.

use std::collections::HashMap;

use tower_lsp::lsp_types::{
    CodeLens, Command, DocumentSymbol, DocumentSymbolResponse, SymbolInformation, SymbolKind, Url,
};

use super::Editor;
use super::positions::Positions;
use crate::broker::changes::Input;
use crate::broker::{Backends, Document, Snapshot, changes_in, involve_server, note_problems, search_symbols};
use crate::index::{MatchMode, NameQuery, best_first};
use crate::model::{Declaration, Kind, Result, Span};
use crate::tools::Tool;
use crate::tools::changed_symbols::{ChangedSymbols, qualifiers};

pub const COMMAND_PREFIX: &str = "symbroker.";
const MAX_WORKSPACE_SYMBOLS: usize = 200;

pub(super) fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Function | Kind::Macro => SymbolKind::FUNCTION,
        Kind::Method => SymbolKind::METHOD,
        Kind::Class => SymbolKind::CLASS,
        Kind::Struct => SymbolKind::STRUCT,
        Kind::Enum => SymbolKind::ENUM,
        Kind::Interface => SymbolKind::INTERFACE,
        Kind::Module => SymbolKind::MODULE,
        Kind::Variable => SymbolKind::VARIABLE,
        Kind::Type => SymbolKind::TYPE_PARAMETER,
        Kind::Field => SymbolKind::FIELD,
        Kind::Property => SymbolKind::PROPERTY,
        Kind::Variant => SymbolKind::ENUM_MEMBER,
        Kind::Impl => SymbolKind::OBJECT,
    }
}

#[expect(deprecated, reason = "the struct has no other constructor")]
fn nested(declaration: Declaration<'_>, positions: Positions<'_>) -> DocumentSymbol {
    DocumentSymbol {
        name: declaration.name().to_owned(),
        detail: Some(declaration.signature().to_owned()),
        kind: symbol_kind(declaration.kind),
        tags: None,
        deprecated: None,
        range: positions.range(declaration.span.cover(declaration.name_span)),
        selection_range: positions.range(declaration.name_span),
        children: Some(
            declaration.children().filter(|child| !child.is_local()).map(|child| nested(child, positions)).collect(),
        ),
    }
}

#[expect(deprecated, reason = "the struct has no other constructor")]
fn flat(editor: &Editor, document: &Document, declaration: Declaration<'_>, span: Span) -> Option<SymbolInformation> {
    Some(SymbolInformation {
        name: declaration.name().to_owned(),
        kind: symbol_kind(declaration.kind),
        tags: None,
        deprecated: None,
        location: editor.location(&document.absolute_path(), &document.text, span)?,
        container_name: declaration.container(),
    })
}

pub fn of_document(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    uri: &Url,
) -> Result<DocumentSymbolResponse> {
    let document = editor.document(snapshot, backends, uri)?;
    involve_server(backends, &document)?;
    note_problems(&backends.ledger, &document, Span::new(0, document.text.len()));
    let declarations = document.outline().iter().filter(|declaration| !declaration.is_local());
    Ok(if editor.capability("textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true {
        let positions = editor.positions(&document);
        declarations.filter(|top| top.parent().is_none()).map(|top| nested(top, positions)).collect::<Vec<_>>().into()
    } else {
        declarations
            .filter_map(|declaration| flat(editor, &document, declaration, declaration.span))
            .collect::<Vec<_>>()
            .into()
    })
}

pub fn of_workspace(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    query: &str,
) -> Result<Vec<SymbolInformation>> {
    let hits = search_symbols(
        snapshot,
        backends,
        &backends.broker.scopes(None, None, None)?,
        &NameQuery::new(query.trim(), MatchMode::Fuzzy, None),
    )?;
    let (mut texts, mut symbols) = (HashMap::new(), Vec::new());
    for (repo, hit) in best_first(hits, MAX_WORKSPACE_SYMBOLS).into_iter().take(MAX_WORKSPACE_SYMBOLS) {
        let text = texts
            .entry(repo.root.absolute(&hit.file.path))
            .or_insert_with(|| snapshot.read(&repo, &hit.file.path).ok());
        // A file that has changed since the search began is the next search's to report.
        if let Some(text) = text.clone().filter(|text| text.hash() == hit.file.outline.text_hash) {
            let document = Document { repo, file: hit.file.clone(), text, is_external: false };
            symbols.extend(flat(editor, &document, hit.declaration(), hit.declaration().name_span));
        }
    }
    Ok(symbols)
}

/// One lens for each declaration that changed since HEAD, and one at the top for those that were removed.
pub fn lenses(editor: &Editor, snapshot: &Snapshot<'_>, backends: &Backends<'_>, uri: &Url) -> Result<Vec<CodeLens>> {
    let document = editor.document(snapshot, backends, uri)?;
    let set = changes_in(snapshot, backends, &document.repo, &Input::File(document.file.path.clone()), false)?;
    let Some(compared) = set.after(&document.file.path) else { return Ok(Vec::new()) };
    let positions = editor.positions(compared);
    let lens = |span: Span, title: String| {
        let arguments = Some(vec![serde_json::json!({"repo": document.repo.root.slug})]);
        CodeLens {
            range: positions.range(span),
            command: Some(Command { title, command: format!("{COMMAND_PREFIX}{}", ChangedSymbols::NAME), arguments }),
            data: None,
        }
    };
    let (mut lenses, mut removed) = (Vec::new(), Vec::new());
    for entry in &set.entries {
        let Some(place) = &entry.after else {
            removed.extend(entry.name.as_deref());
            continue;
        };
        let qualifiers = qualifiers(entry.verdict);
        let name = compared
            .outline()
            .named_at(place.name_offset)
            .map_or(Span::at(place.name_offset), |declaration| declaration.name_span);
        lenses.push(lens(name, format!("{}{qualifiers} since HEAD", entry.verdict.change)));
    }
    lenses.extend(
        (!removed.is_empty()).then(|| lens(Span::at(0), format!("removed since HEAD: {}", removed.join(", ")))),
    );
    Ok(lenses)
}
