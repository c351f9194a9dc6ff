//! The several shapes that LSP allows for a reply, each read into one.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::model::{Encoding, Error, ErrorCode, Position, Result, Span, Text, word_at};
use crate::workspace::uri;

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Range {
    start: lsp_types::Position,
    end: lsp_types::Position,
}

impl Range {
    pub(super) fn span(self, text: &Text, encoding: Encoding) -> Option<Span> {
        let [start, end] = [self.start, self.end].map(|at| Position { line: at.line, character: at.character });
        text.span_between(start, end, encoding)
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
    /// Empty where the server placed it outside the text.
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

    /// `None` where the server named only the file.
    pub fn span(&self, text: &Text) -> Result<Option<Span>> {
        let Some(range) = self.range else { return Ok(None) };
        let span = range.span(text, self.encoding).ok_or_else(|| {
            let message =
                format!("{} has no line {}", self.path.display(), range.start.line.max(range.end.line) as usize + 1);
            Error::new(ErrorCode::SourceUnavailable, message)
        })?;
        Ok(Some(self.without_mark(range, span, text).unwrap_or(span)))
    }

    /// Some servers count a byte order mark in a file that they read from disk.
    fn without_mark(&self, mut range: Range, as_given: Span, text: &Text) -> Option<Span> {
        let starts_word =
            |span: &Span| word_at(text.as_str(), span.start()).is_some_and(|word| word.start() == span.start());
        if !text.form().has_mark || range.end.line > 0 || range.end == range.start || starts_word(&as_given) {
            return None;
        }
        for position in [&mut range.start, &mut range.end] {
            position.character = position.character.checked_sub(self.encoding.mark_width())?;
        }
        range.span(text, self.encoding).filter(starts_word)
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
        let span = range
            .ok_or_else(|| serde::de::Error::missing_field("range"))?
            .span(text, encoding)
            .unwrap_or(Span::at(text.len()));
        let selection = symbol.selection_range.and_then(|range| range.span(text, encoding));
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
        let text = Text::new("\u{feff}fn name() {}");
        let range = |start: u32, end: u32| json!({"start": {"line": 0, "character": start}, "end": {"line": 0, "character": end}});
        for reply in [
            json!({"uri": "file:///a.rs", "range": range(3, 7)}),
            json!([{"targetUri": "file:///a.rs", "targetRange": range(0, 12), "targetSelectionRange": range(3, 7)}]),
            // As a server has it that counted a byte order mark.
            json!([{"uri": "file:///a.rs", "range": range(4, 8)}]),
        ] {
            assert_eq!(text.slice(locations(reply, Encoding::Utf16).unwrap()[0].span(&text).unwrap().unwrap()), "name");
        }
        let beyond = json!({"uri": "file:///a.rs", "range": {"start": {"line": 4, "character": 0}, "end": {"line": 4, "character": 1}}});
        assert_eq!(
            locations(beyond, Encoding::Utf16).unwrap()[0].span(&text).unwrap_err().message,
            "/a.rs has no line 5"
        );
    }
}
