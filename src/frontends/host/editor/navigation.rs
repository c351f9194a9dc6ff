//! The requests about the name at a position.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{Hover, HoverContents, Location, MarkupContent, MarkupKind, TextDocumentPositionParams};

use super::Editor;
use crate::broker::navigation::{Definition, Relation, RelationQuery, definitions_of, meaning_of, uses_of_local};
use crate::broker::{
    Backends, Document, Part, Reference, Selector, Snapshot, Symbol, facts_of, related_to, select_symbol,
};
use crate::model::{Result, Span, word_at};
use crate::resolve::Basis;
use crate::tools::pen::fence_for;

pub(super) fn name_at(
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

/// With all its parts.
pub(super) fn symbol_of(snapshot: &Snapshot<'_>, backends: &Backends<'_>, part: Part) -> Result<Symbol> {
    let key = part.key();
    if part.document.is_external {
        return Ok(Symbol { key, parts: vec![part] });
    }
    let selector = Selector { key: Some(&key), repo: part.document.repo.root.path.to_str(), ..Selector::default() };
    select_symbol(snapshot, backends, &selector)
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

/// The places that are known to bear on the symbol, and how many others only share its name.
#[derive(Serialize, Deserialize)]
pub struct Places<T> {
    pub known: Vec<T>,
    pub by_name: usize,
}

impl<T> Default for Places<T> {
    fn default() -> Self {
        Self { known: Vec::new(), by_name: 0 }
    }
}

pub fn related(
    editor: &Editor,
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    at: &TextDocumentPositionParams,
    relation: Relation,
    with_declaration: bool,
) -> Result<Places<Location>> {
    let Some((document, word)) = name_at(editor, snapshot, backends, at)? else { return Ok(Places::default()) };
    let Some(meant) = meaning_of(snapshot, backends, &document, word)? else { return Ok(Places::default()) };
    let mut found: Vec<Reference> = match meant.part() {
        Some(part) => {
            let symbol = symbol_of(snapshot, backends, part)?;
            related_to(snapshot, backends, &symbol, RelationQuery { relation, depth: 1, with_mentions: false }, false)?
                .references
                .clone()
        }
        None if relation == Relation::References && meant.is_local => uses_of_local(snapshot, backends, &meant)?,
        None => Vec::new(),
    };
    // An editor's list has no way to show doubt.
    let by_name = found.extract_if(.., |reference| reference.basis == Basis::Name).count();
    let location = |Reference { place, .. }: &Reference| {
        let path =
            place.document.as_ref().map_or_else(|| place.repo.root.absolute(&place.path), Document::absolute_path);
        editor.location(&path, &place.text, place.span)
    };
    let declaration = location_of(editor, &meant).filter(|_| with_declaration);
    Ok(Places { known: declaration.into_iter().chain(found.iter().filter_map(location)).collect(), by_name })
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
    let facts = facts_of(backends, home, |body| body.overlaps(declaration.span))?;
    let docstring = facts
        .docstrings
        .iter()
        .find(|docstring| declaration.body.is_some_and(|body| body.start() == docstring.start()));
    let docstring =
        docstring.into_iter().flat_map(|docstring| home.text.slice(*docstring).lines().map(str::trim_start));
    let code = doc.chain([declaration.signature()]).chain(docstring).collect::<Vec<_>>().join("\n");
    let doubt = if meant.basis == Basis::Name { "\n\nMatched by name, and may be a namesake." } else { "" };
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
