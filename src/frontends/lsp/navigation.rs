//! The requests about the name at a position.

use tower_lsp::lsp_types::{Hover, HoverContents, Location, MarkupContent, MarkupKind, TextDocumentPositionParams};

use super::editor::Editor;
use crate::broker::navigation::{Definition, Relation, definitions_of, meaning_of, uses_of_local};
use crate::broker::{Backends, Document, Selector, Snapshot, Symbol, TextPlace, facts_of, related_to, select_symbol};
use crate::model::{Result, Span, word_at};
use crate::tools::pen::fence_for;

fn name_at(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    at: &TextDocumentPositionParams,
) -> Result<Option<(Document, Span)>> {
    let document = editor.document(snapshot, backends, &at.text_document.uri)?;
    let word = word_at(document.text.as_str(), editor.offset_in(&document, at.position)?);
    Ok(word.map(|word| (document, word)))
}

fn location_of(editor: &Editor, found: &Definition) -> Option<Location> {
    editor.location(&found.document.absolute_path(), &found.document.text, found.name_span)
}

pub fn definition(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    at: &TextDocumentPositionParams,
) -> Result<Vec<Location>> {
    let Some((document, word)) = name_at(editor, snapshot, backends, at)? else { return Ok(Vec::new()) };
    Ok(definitions_of(snapshot, backends, &document, word)?
        .iter()
        .filter_map(|found| location_of(editor, found))
        .collect())
}

pub fn related(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    at: &TextDocumentPositionParams,
    relation: Relation,
    with_declaration: bool,
) -> Result<Vec<Location>> {
    let Some((document, word)) = name_at(editor, snapshot, backends, at)? else { return Ok(Vec::new()) };
    let Some(meant) = meaning_of(snapshot, backends, &document, word)? else { return Ok(Vec::new()) };
    let places: Vec<TextPlace> = match meant.part() {
        Some(part) => {
            let selector = Selector { key: Some(&meant.key), ..Selector::default() };
            let symbol = if meant.document.is_external {
                Symbol { key: meant.key.clone(), parts: vec![part] }
            } else {
                select_symbol(snapshot, backends, &selector)?
            };
            related_to(snapshot, backends, &symbol, relation)?.into_iter().map(|reference| reference.place).collect()
        }
        None if relation == Relation::References && meant.is_local => uses_of_local(snapshot, backends, &meant)?,
        None => Vec::new(),
    };
    let location = |place: &TextPlace| {
        let path =
            place.document.as_ref().map_or_else(|| place.repo.root.absolute(&place.path), Document::absolute_path);
        editor.location(&path, &place.text, place.span)
    };
    Ok(location_of(editor, &meant)
        .filter(|_| with_declaration)
        .into_iter()
        .chain(places.iter().filter_map(location))
        .collect())
}

pub fn hover(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    at: &TextDocumentPositionParams,
) -> Result<Option<Hover>> {
    let Some((document, word)) = name_at(editor, snapshot, backends, at)? else { return Ok(None) };
    let Some(meant) = meaning_of(snapshot, &backends.without_waiting(document.project()), &document, word)? else {
        return Ok(None);
    };
    let Some(part) = meant.part() else { return Ok(None) };
    let (declaration, home) = (part.declaration(), &part.document);
    let doc = declaration.doc.into_iter().flat_map(|doc| home.text.slice(doc).lines().map(str::trim_start));
    let facts = facts_of(backends, home)?;
    let docstring = facts
        .docstrings
        .iter()
        .find(|docstring| declaration.body.is_some_and(|body| body.start() == docstring.start()));
    let docstring =
        docstring.into_iter().flat_map(|docstring| home.text.slice(*docstring).lines().map(str::trim_start));
    let code = doc.chain([declaration.signature()]).chain(docstring).collect::<Vec<_>>().join("\n");
    let is_guess = !meant.exact && document.outline().named_at(word.start()).is_none();
    let doubt = if is_guess { "\n\nMatched by name, and may be a namesake." } else { "" };
    let formats = editor.capability("textDocument/hover/contentFormat").as_array();
    let content = if formats.is_some_and(|formats| formats.contains(&"markdown".into())) {
        let (fence, language, key) =
            (fence_for(&format!("{code} {}", meant.key), 3), &home.file.language.name, &meant.key);
        MarkupContent {
            kind: MarkupKind::Markdown,
            value: format!("{fence}{language}\n{code}\n{fence}\n\n{fence}text\n{key}\n{fence}{doubt}"),
        }
    } else {
        MarkupContent { kind: MarkupKind::PlainText, value: format!("{code}\n\n{}{doubt}", meant.key) }
    };
    Ok(Some(Hover { contents: HoverContents::Markup(content), range: Some(editor.positions(&document).range(word)) }))
}
