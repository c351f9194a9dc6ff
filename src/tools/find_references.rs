use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::{Parameter, REPO, SKIP, TAKE, Type};
use super::excerpt::line_around;
use super::reply::{Paging, Reply};
use super::selection::{FILE_PATH, LINE, NAME, SYMBOL_KEY, Selection};
use super::{Request, Tool};
use crate::broker::navigation::{Reference, Relation};
use crate::broker::{TextPlace, related_to, select_symbol};
use crate::model::Result;

pub const TOOL: Tool = Tool {
    name: "find_references",
    description: "List the uses of a symbol, selected as in get_source, each with the declaration around it. Exact ones \
        come from a language server; the rest share its name and may be it. callees and implementations list declarations.",
    parameters: &[
        SYMBOL_KEY,
        NAME,
        FILE_PATH,
        LINE,
        Parameter::new("relation", Type::Choice(&["references", "callers", "callees", "implementations"])),
        REPO,
        SKIP,
        TAKE,
    ],
    run,
};

#[derive(Deserialize)]
struct Arguments {
    #[serde(flatten)]
    selection: Selection,
    #[serde(default)]
    relation: Relation,
    #[serde(flatten)]
    paging: Paging,
}

fn run(request: &Request<'_>) -> Result<Reply> {
    let Arguments { selection, relation, paging } = request.arguments()?;
    let symbol = select_symbol(request.snapshot, request.backends, &selection.selector(request.backends.broker)?)?;
    let references = related_to(request.snapshot, request.backends, &symbol, relation)?;
    let (head, page) = (json!({"symbolKey": symbol.key}), (paging.range(50), references.len()));
    Reply::new(head).with_page(request, "references", page, |index| Ok(describe_reference(&references[index])))
}

pub fn describe_reference(reference: &Reference) -> Value {
    let mut described = describe_place(&reference.place);
    described["exact"] = json!(reference.exact);
    described
}

pub fn describe_place(place: &TextPlace) -> Value {
    let (at, (key, enclosing)) = (place.text.source_span(place.span), place.enclosing().unzip());
    let mut described = json!({
        "path": place.path,
        "line": at.start_line,
        "column": at.start_column,
        "text": line_around(&place.text, place.span),
        "symbolKey": key,
        "enclosing": enclosing,
        "repo": place.repo.root.path.to_string_lossy(),
    });
    if place.document.as_ref().is_some_and(|document| document.is_external) {
        described["external"] = true.into();
    }
    described
}
