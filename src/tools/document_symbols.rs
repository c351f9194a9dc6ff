use std::time::SystemTime;

use serde::Deserialize;
use serde_json::json;

use super::arguments::{Parameter, REPO, SKIP, TAKE, Type};
use super::reply::{Paging, Reply};
use super::{Request, Tool};
use crate::broker::{compare_with_server, locate_document, note_problems, scrutinised};
use crate::model::key::Suffix;
use crate::model::{Declaration, Encoding, Result, Span};

pub const TOOL: Tool = Tool {
    name: "documentSymbols",
    description: "Outline one file: every declaration with its signature, range and key. Use it instead of reading \
        a file, then read only what you need with get_source.",
    parameters: &[Parameter::new("path", Type::Text).required(), REPO, SKIP, TAKE],
    run,
};

#[derive(Deserialize)]
struct Arguments {
    path: String,
    repo: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

fn run(request: &Request<'_>) -> Result<Reply> {
    let Arguments { path, repo, paging } = request.arguments()?;
    let document = locate_document(request.snapshot, request.backends, repo.as_deref(), &path)
        .map_err(|error| error.about("path"))?;
    let document = scrutinised(request.snapshot, request.backends, document)?;
    compare_with_server(request.backends, &document)?;
    note_problems(&request.backends.ledger, &document, Span::new(0, document.text.len()));
    let commit = document.repo.short_head().unwrap_or_else(|error| {
        request.backends.ledger.note(format!("The commit is not known: {error}."));
        None
    });
    let head = json!({
        "path": document.file.path,
        "commit": commit,
        "generated_at": timestamp(document.outline().generated_at),
        // An outline is only ever used with the text that it was made from.
        "stale": false,
        "freshness": "fresh",
        "checked_at": timestamp(SystemTime::now().max(document.outline().generated_at)),
    });
    let declarations: Vec<_> = document.outline().iter().filter(|declaration| !declaration.is_local()).collect();
    let range = |span: Span| {
        let [start, end] = [span.start(), span.end()].map(|offset| document.text.position(offset, Encoding::Utf16));
        json!({"start": start, "end": end})
    };
    Reply::new(head).with_page(request, "symbols", (paging.range(usize::MAX), declarations.len()), |index| {
        let declaration = declarations[index];
        let mut symbol = json!({
            "symbol": document.key_of(declaration),
            "displayName": declaration.name(),
            "kind": descriptor_kind(declaration),
            "symbolKind": declaration.kind,
            "range": range(declaration.span),
            "selectionRange": range(declaration.name_span),
            "signature": declaration.signature(),
        });
        if let Some(container) = declaration.container() {
            symbol["container"] = container.into();
        }
        Ok(symbol)
    })
}

fn descriptor_kind(declaration: Declaration<'_>) -> &'static str {
    match declaration.path().last().map(|last| last.suffix) {
        Some(Suffix::Namespace) => "NAMESPACE",
        Some(Suffix::Type) => "TYPE",
        Some(Suffix::Method) => "METHOD",
        Some(Suffix::Macro) => "MACRO",
        Some(Suffix::Meta) => "META",
        _ => "TERM",
    }
}

fn timestamp(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string().replace('Z', "+00:00")
}
