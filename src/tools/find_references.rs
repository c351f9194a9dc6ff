use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::{Parameter, REPO, SKIP, TAKE, Type};
use super::excerpt::line_around;
use super::reply::{Paging, Reply};
use super::{Request, Tool};
use crate::broker::navigation::Relation;
use crate::broker::{Selector, TextPlace};
use crate::model::Result;

pub const TOOL: Tool = Tool {
    name: "find_references",
    description: "List the uses of a symbol, selected as in get_source, each with the declaration around it. Exact ones \
        come from a language server; the rest share its name and may be it. callees and implementations list declarations.",
    parameters: &[
        Parameter::new("symbolKey", Type::Word),
        Parameter::new("name", Type::Word),
        Parameter::new("filePath", Type::Text),
        Parameter::new("line", Type::AtLeast(1)),
        Parameter::new("relation", Type::Choice(&["references", "callers", "callees", "implementations"])),
        REPO,
        SKIP,
        TAKE,
    ],
    run,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    symbol_key: Option<String>,
    name: Option<String>,
    file_path: Option<String>,
    line: Option<usize>,
    #[serde(default)]
    relation: Relation,
    repo: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

fn run(request: &Request<'_>) -> Result<Reply> {
    let (Arguments { symbol_key, name, file_path, line, relation, repo, paging }, call) =
        (request.arguments()?, request.call);
    let file = file_path
        .map(|path| call.broker.locate(repo.as_deref(), &path))
        .transpose()
        .map_err(|error| error.about("filePath"))?;
    let selector = Selector {
        key: symbol_key.as_deref(),
        name: name.as_deref(),
        line,
        repo: repo.as_deref(),
        file,
        revision: None,
    };
    let symbol = call.resolve(&selector)?;
    let references = call.related(&symbol, relation)?;
    Reply::new(json!({"symbolKey": symbol.key})).with_page(
        request,
        "references",
        (paging.range(50), references.len()),
        |index| {
            let mut reference = describe_place(&references[index].place);
            reference["exact"] = json!(references[index].exact);
            Ok(reference)
        },
    )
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
