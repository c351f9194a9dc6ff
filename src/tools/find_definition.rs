use serde::Deserialize;
use serde_json::json;

use super::arguments::{Parameter, REPO, SKIP, Type};
use super::reply::{Paging, Reply, shortened};
use super::{Request, Tool};
use crate::broker::navigation::definitions_of;
use crate::broker::{Document, facts_of, locate_document};
use crate::model::{Encoding, Error, FileFacts, Position, Result, Span, occurrences, word_at};

pub const TOOL: Tool = Tool {
    name: "find_definition",
    description: "Go to the definition of the identifier at path and line (from 1), picked by name or column. \
        exact means that a language server resolved it; otherwise it is a guess by name.",
    parameters: &[
        Parameter::new("path", Type::Text).required(),
        Parameter::new("line", Type::AtLeast(1)).required(),
        Parameter::new("name", Type::Word),
        Parameter::new("column", Type::AtLeast(1)),
        REPO,
        SKIP,
    ],
    run,
};

const NOT_FOUND: &str =
    "It may be built in, or a library's. Finding those takes a language server, and the library must be installed.";

#[derive(Deserialize)]
struct Arguments {
    path: String,
    line: usize,
    name: Option<String>,
    column: Option<u32>,
    repo: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

fn run(request: &Request<'_>) -> Result<Reply> {
    let arguments: Arguments = request.arguments()?;
    let document = locate_document(request.snapshot, request.backends, arguments.repo.as_deref(), &arguments.path)
        .map_err(|error| error.about("path"))?;
    let definitions = definitions_of(
        request.snapshot,
        request.backends,
        &document,
        identifier(&document, &*facts_of(request.backends, &document)?, &arguments)?,
    )?;
    if definitions.is_empty() {
        request.backends.ledger.note(NOT_FOUND.to_owned());
    }
    Reply::new(json!({})).with_page(
        request,
        "definitions",
        (arguments.paging.range(usize::MAX), definitions.len()),
        |index| {
            let (found, home) = (&definitions[index], &definitions[index].document);
            let mut definition = json!({
                "symbolKey": found.key,
                "name": found.name,
                "kind": found.kind,
                "path": home.file.path,
                "span": home.text.source_span(found.span),
                "external": home.is_external,
                "exact": found.exact,
                "line": home.text.line_of(found.name_span.start()) + 1,
                "repo": home.repo.root.path.to_string_lossy(),
            });
            if let Some(part) = found.part() {
                definition["signature"] = part.declaration().signature().into();
                part.declaration()
                    .container()
                    .into_iter()
                    .for_each(|container| definition["container"] = container.into());
            }
            Ok(definition)
        },
    )
}

fn identifier(
    document: &Document,
    facts: &FileFacts,
    Arguments { line, name, column, .. }: &Arguments,
) -> Result<Span> {
    let text = &document.text;
    document.check_line(*line)?;
    let whole = text.line_span(line - 1);
    let absent = |parameter: &str, what: String| {
        Error::invalid(parameter, format!("line {line} has no {what}"))
            .suggest(format!("The line is: {}", shortened(text.slice(whole).trim(), 200)))
    };
    match (column, name) {
        (Some(column), _) => {
            let offset = text.offset(Position { line: (line - 1) as u32, character: column - 1 }, Encoding::Utf16);
            let is_on_line = text.position(whole.end(), Encoding::Utf16).character >= column - 1;
            let word = word_at(text.as_str(), offset)
                .filter(|word| is_on_line && name.as_ref().is_none_or(|name| name.ends_with(text.slice(*word))));
            word.ok_or_else(|| {
                absent("column", format!("{} at column {column}", name.as_deref().unwrap_or("identifier")))
            })
        }
        (None, Some(name)) => {
            // Of `a.b`, it is `b` that is meant.
            let ends = occurrences(text.slice(whole), name).map(|found| whole.start() + found.end());
            let words = ends.filter_map(|end| word_at(text.as_str(), end));
            words
                .min_by_key(|word| !facts.mentions(*word) && facts.outline.named_at(word.start()).is_none())
                .ok_or_else(|| absent("name", format!("identifier {name}")))
        }
        (None, None) => Err(Error::invalid("name", "pass name or column to say which identifier on the line")),
    }
}
