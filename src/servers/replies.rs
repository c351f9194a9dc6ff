//! The several shapes that LSP allows for a reply, each read into one.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::model::lexer::{is_word_character, word_at};
use crate::model::{Encoding, Position, Span, Text};
use crate::workspace::uri;

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Range {
    start: lsp_types::Position,
    end: lsp_types::Position,
}

impl Range {
    pub fn span(self, text: &Text, encoding: Encoding) -> Span {
        let offset =
            |at: lsp_types::Position| text.offset(Position { line: at.line, character: at.character }, encoding);
        Span::new(offset(self.start), offset(self.end))
    }
}

/// A `Location`, a `LocationLink`, or the bare URI that a `WorkspaceSymbol` may have.
#[derive(Deserialize)]
struct AnyLocation {
    #[serde(alias = "targetUri")]
    uri: Option<String>,
    #[serde(alias = "targetSelectionRange")]
    range: Option<Range>,
}

/// A `DocumentSymbol`, a `SymbolInformation` or a `WorkspaceSymbol`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AnySymbol {
    name: String,
    kind: lsp_types::SymbolKind,
    range: Option<Range>,
    selection_range: Option<Range>,
    location: Option<AnyLocation>,
    container_name: Option<String>,
    children: Option<Vec<AnySymbol>>,
}

/// A declaration as a server sees it: evidence, not identity.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub kind: lsp_types::SymbolKind,
    pub span: Span,
    pub selection: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Location {
    pub path: PathBuf,
    range: Option<Range>,
    encoding: Encoding,
}

impl Location {
    fn new(location: AnyLocation, encoding: Encoding) -> Option<Self> {
        Some(Self { path: uri::to_path(&location.uri?)?, range: location.range, encoding })
    }

    pub fn span(&self, text: &Text) -> Option<Span> {
        let mut range = self.range?;
        let starts_word = |range: Range| {
            let start = range.span(text, self.encoding).start();
            word_at(text.as_str(), start).is_some_and(|word| word.start() == start)
        };
        // Some servers count a byte order mark in a file that they read from disk.
        let mark = if self.encoding == Encoding::Utf8 { 3 } else { 1 };
        let is_one_line =
            range.end.line == 0 && range.start.character >= mark && range.end.character > range.start.character;
        let cuts_word = text.as_str()[..range.span(text, self.encoding).start()].ends_with(is_word_character);
        if is_one_line && (cuts_word || !starts_word(range)) {
            let mut shifted = range;
            shifted.start.character -= mark;
            shifted.end.character -= mark;
            if starts_word(shifted) {
                range = shifted;
            }
        }
        Some(range.span(text, self.encoding))
    }
}

#[derive(Clone, Debug)]
pub struct WorkspaceSymbol {
    pub name: String,
    pub kind: lsp_types::SymbolKind,
    pub container: Option<String>,
    pub location: Location,
}

fn list<T: serde::de::DeserializeOwned>(reply: Value) -> serde_json::Result<Vec<T>> {
    Ok(serde_json::from_value::<Option<Vec<T>>>(reply)?.unwrap_or_default())
}

/// Flattened: nesting is decided from the spans.
pub fn document_symbols(reply: Value, text: &Text, encoding: Encoding) -> serde_json::Result<Vec<Symbol>> {
    let mut pending: Vec<AnySymbol> = list(reply)?;
    let mut symbols = Vec::new();
    while let Some(symbol) = pending.pop() {
        let range = symbol.range.or(symbol.location.and_then(|location| location.range));
        let span = range.ok_or_else(|| serde::de::Error::missing_field("range"))?.span(text, encoding);
        let selection = symbol.selection_range.map(|range| range.span(text, encoding));
        symbols.push(Symbol { name: symbol.name, kind: symbol.kind, span, selection });
        pending.extend(symbol.children.unwrap_or_default());
    }
    Ok(symbols)
}

pub fn workspace_symbols(reply: Value, encoding: Encoding) -> serde_json::Result<Vec<WorkspaceSymbol>> {
    let located = |symbol: AnySymbol| {
        let container = symbol.container_name.filter(|name| !name.is_empty());
        Some(WorkspaceSymbol {
            name: symbol.name,
            kind: symbol.kind,
            container,
            location: Location::new(symbol.location?, encoding)?,
        })
    };
    Ok(list(reply)?.into_iter().filter_map(located).collect())
}

/// Those that are no files, such as jdtls's `jdt:` ones, are left out.
pub fn locations(reply: Value, encoding: Encoding) -> serde_json::Result<Vec<Location>> {
    let locations: Vec<AnyLocation> = list(if reply.is_object() { Value::Array(vec![reply]) } else { reply })?;
    Ok(locations.into_iter().filter_map(|location| Location::new(location, encoding)).collect())
}

/// The first block of code in a hover, which is where servers put the type.
pub fn hover_code(reply: &Value) -> Option<String> {
    let contents = &reply["contents"];
    let first = contents.get(0).unwrap_or(contents);
    let text = first.as_str().or(first["value"].as_str())?;
    let fenced = text.split_once("```").and_then(|(_, rest)| rest.split_once('\n')?.1.split_once("```"));
    Some(fenced.map_or(text, |(code, _)| code).trim().to_owned()).filter(|code| !code.is_empty())
}

#[cfg(all(test, unix))]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_shape_of_location_gives_the_name() {
        let text = Text::new("fn name() {}");
        let range = |start: u32, end: u32| json!({"start": {"line": 0, "character": start}, "end": {"line": 0, "character": end}});
        for reply in [
            json!({"uri": "file:///a.rs", "range": range(3, 7)}),
            json!([{"targetUri": "file:///a.rs", "targetRange": range(0, 12), "targetSelectionRange": range(3, 7)}]),
            // As a server has it that counted a byte order mark.
            json!([{"uri": "file:///a.rs", "range": range(4, 8)}]),
        ] {
            assert_eq!(text.slice(locations(reply, Encoding::Utf16).unwrap()[0].span(&text).unwrap()), "name");
        }
    }
}
