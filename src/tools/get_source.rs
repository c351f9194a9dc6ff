//! `get_source`, and `view_external_definition`, which differs only in where it looks.

use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::{Parameter, REPO, SKIP, TAKE, Type};
use super::excerpt::{self, Bounds};
use super::reply::{Paging, Reply, json_size, shortened};
use super::selection::{FILE_PATH, LINE, NAME, SYMBOL_KEY, Selection};
use super::{Request, Tool};
use crate::broker::navigation::external_symbol;
use crate::broker::{Part, Symbol, note_problems, select_symbol};
use crate::model::{Declaration, Error, ErrorCode, Kind, Result, Span, Traits};

const BODY_ONLY: Parameter = Parameter::new("bodyOnly", Type::Flag);
const CONTEXT_LINES: Parameter = Parameter::new("contextLines", Type::Between(0, 20));
const MAX_LINES: Parameter = Parameter::new("maxLines", Type::AtLeast(0));
const MAX_CHARS: Parameter = Parameter::new("maxChars", Type::AtLeast(0));
const FROM_LINE: Parameter = Parameter::new("fromLine", Type::AtLeast(1));
/// For paging, diagnostics, and the note and the numbers that a cut adds.
const RESERVE: usize = 450;
const MAX_INDENTATION: usize = 200;

pub const TOOL: Tool = Tool {
    name: "get_source",
    description: "Read exactly one declaration, never stale. Select it by symbolKey, by name (plain or qualified; \
        filePath narrows it), or by filePath and line. Cuts at maxLines 200 and maxChars 20000 (0 lifts them).",
    parameters: &[
        SYMBOL_KEY,
        NAME,
        FILE_PATH,
        LINE,
        BODY_ONLY,
        CONTEXT_LINES,
        MAX_LINES,
        MAX_CHARS,
        FROM_LINE.described("continues a cut part"),
        Parameter::new("ref", Type::Word).described("git revision to read from"),
        REPO,
        SKIP,
        TAKE,
    ],
    run,
};

pub const EXTERNAL_TOOL: Tool = Tool {
    name: "view_external_definition",
    description: "Read a library declaration that find_definition marked external.",
    parameters: &[SYMBOL_KEY.required(), BODY_ONLY, CONTEXT_LINES, MAX_LINES, MAX_CHARS, FROM_LINE, SKIP, TAKE],
    run: run_external,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    #[serde(flatten)]
    selection: Selection,
    #[serde(default)]
    body_only: bool,
    #[serde(default)]
    context_lines: usize,
    max_lines: Option<usize>,
    max_chars: Option<usize>,
    from_line: Option<usize>,
    #[serde(flatten)]
    paging: Paging,
}

fn arguments_of(request: &Request<'_>) -> Result<Arguments> {
    let arguments: Arguments = request.arguments()?;
    if arguments.body_only && arguments.context_lines > 0 {
        return Err(Error::invalid("contextLines", "bodyOnly needs contextLines 0"));
    }
    Ok(arguments)
}

fn run(request: &Request<'_>) -> Result<Reply> {
    let arguments = arguments_of(request)?;
    let selector = arguments.selection.selector(request.backends.broker)?;
    let symbol = select_symbol(request.snapshot, request.backends, &selector)?;
    let wanted = selector.file.map(|(repo, path)| repo.root.absolute(&path));
    let is_selected = |index: &usize| {
        let part = &symbol.parts[*index];
        wanted.as_ref().is_none_or(|path| part.document.absolute_path() == *path)
            && selector.line.is_none_or(|line| is_on_line(part, part.declaration().span, line))
    };
    let selected: Vec<usize> = (0..symbol.parts.len()).filter(is_selected).collect();
    if selected.is_empty() {
        let error = Error::new(ErrorCode::SymbolNotFound, "the symbol has no part in that file").about("filePath");
        return Err(
            error.suggest(format!("Leave filePath out: it is declared in {}.", symbol.parts[0].document.file.path))
        );
    }
    reply(request, &arguments, &symbol, selected)
}

fn run_external(request: &Request<'_>) -> Result<Reply> {
    let arguments = arguments_of(request)?;
    let symbol = external_symbol(request.backends, arguments.selection.symbol_key.as_deref().unwrap_or_default());
    let symbol = symbol.map_err(|error| error.about("symbolKey"))?;
    reply(request, &arguments, &symbol, (0..symbol.parts.len()).collect())
}

fn reply(request: &Request<'_>, arguments: &Arguments, symbol: &Symbol, mut selected: Vec<usize>) -> Result<Reply> {
    let first = &symbol.parts[selected[0]];
    let (declaration, name) = (first.declaration(), full_name(first));
    if declaration.span.is_empty() {
        return Err(Error::new(
            ErrorCode::SourceUnavailable,
            format!("{name} is known to a server, but no text declares it"),
        ));
    }
    if arguments.body_only && !declaration.kind.is_callable() && declaration.kind != Kind::Property {
        let message = format!(
            "bodyOnly is for functions, methods and properties, and {name} is of kind {}",
            declaration.kind.name()
        );
        return Err(Error::new(ErrorCode::WrongSymbolKind, message).about("bodyOnly"));
    }
    let selected_count = selected.len();
    if let Some(line) = arguments.from_line {
        let holds_line =
            |index: &usize| is_on_line(&symbol.parts[*index], extent(&symbol.parts[*index], arguments).1, line);
        if !selected.iter().any(holds_line) {
            return Err(Error::invalid("fromLine", format!("line {line} is in no selected part of {name}")));
        }
        // With `skip`, the caller has chosen the part already.
        if arguments.paging.skip == 0 {
            selected.retain(holds_line);
        }
    }
    let head = json!({
        "success": true,
        "symbolKey": symbol.key,
        "fullName": name,
        "kind": capitalised(declaration.kind),
        "declarationCount": symbol.parts.len(),
        "selectedDeclarationCount": selected_count,
    });
    let page = arguments.paging.range(10);
    for &index in selected.iter().take(page.end).skip(page.start) {
        note_problems(&request.backends.ledger, &symbol.parts[index].document, symbol.parts[index].declaration().span);
    }
    let room = request
        .toolbox
        .budget
        .saturating_sub(json_size(&head) + json_size(&json!(request.backends.ledger.coverage())) + RESERVE);
    let part =
        |position: usize| Ok(describe(request, arguments, &symbol.parts[selected[position]], selected[position], room));
    Reply::new(head).with_page(request, "declarations", (page, selected.len()), part)
}

fn is_on_line(part: &Part, span: Span, line: usize) -> bool {
    (part.document.text.line_of(span.start())..=part.document.text.line_of(span.end())).contains(&(line - 1))
}

/// The declaration or its body, and that with its context.
fn extent(part: &Part, arguments: &Arguments) -> (Span, Span) {
    let (declaration, text) = (part.declaration(), &part.document.text);
    let selected = declaration.body.filter(|_| arguments.body_only).unwrap_or(declaration.span);
    if arguments.context_lines == 0 {
        return (selected, selected);
    }
    let first = text.line_of(selected.start()).saturating_sub(arguments.context_lines);
    let last = (text.line_of(selected.end()) + arguments.context_lines).min(text.line_count().saturating_sub(1));
    (selected, Span::new(text.line_start(first), text.line_span(last).end()).cover(selected))
}

fn describe(request: &Request<'_>, arguments: &Arguments, part: &Part, index: usize, room: usize) -> Value {
    let (declaration, document, text) = (part.declaration(), &part.document, &part.document.text);
    let (selected, whole) = extent(part, arguments);
    let resumed = arguments.from_line.map(|line| text.line_start(line - 1)).filter(|start| whole.holds(*start));
    let wanted = Span::new(resumed.unwrap_or(whole.start()), whole.end());
    let is_declarator = declaration.traits.contains(Traits::DECLARATOR);
    let mut entry = json!({
        "declarationIndex": index,
        "filePath": document.absolute_path().to_string_lossy(),
        "path": document.file.path,
        "declarationKind": if is_declarator { "VariableDeclarator".to_owned() } else { capitalised(declaration.kind) + "Declaration" },
        "declarationSpan": text.source_span(declaration.span),
        "selectedSpan": text.source_span(selected),
        "contentSpan": text.source_span(wanted),
        "bodyOnly": arguments.body_only,
        "contextLines": arguments.context_lines,
        "lineCount": 0,
        "truncated": false,
        "truncationReason": null,
        "source": "",
        "sourceComplete": true,
    });
    let lead = text.slice(Span::new(text.line_start(text.line_of(wanted.start())), wanted.start()));
    if (1..=MAX_INDENTATION).contains(&lead.len()) && lead.trim().is_empty() {
        entry["indentation"] = lead.into();
    }
    if let Some(doc) = declaration.doc {
        entry["docComment"] = shortened(text.slice(doc), room / 6).into();
    }
    let lifted = |bound: Option<usize>, default: usize| {
        Some(bound.unwrap_or(default)).filter(|bound| *bound > 0).unwrap_or(usize::MAX)
    };
    let bounds = Bounds {
        lines: lifted(arguments.max_lines, 200),
        characters: lifted(arguments.max_chars, 20_000),
        room: room.saturating_sub(json_size(&entry)),
        is_escaped: request.toolbox.rendering.is_none(),
    };
    let (content, reason) = excerpt::cut(text, wanted, bounds);
    let last_line = text.line_of(content.end().saturating_sub(1).max(content.start()));
    entry["contentSpan"] = json!(text.source_span(content));
    entry["lineCount"] = json!(last_line + 1 - text.line_of(content.start()));
    entry["source"] = text.slice(content).into();
    entry["sourceComplete"] = json!(content == whole);
    if let Some(reason) = reason {
        let line = text.line_of(content.end());
        entry["truncated"] = true.into();
        entry["truncationReason"] = reason.into();
        let is_within_line = content.end() < text.line_span(line).end();
        let advice = if is_within_line && line == text.line_of(content.start()) {
            format!(
                "Line {} alone is longer than {reason} allows: raise that, or skip the line with fromLine.",
                line + 1
            )
        } else {
            entry["nextLine"] = json!(line + 1 + usize::from(!is_within_line));
            "The response budget cut a part: call again with its nextLine as fromLine.".to_owned()
        };
        if reason == "responseBudget" {
            request.backends.ledger.gap(advice);
        }
    }
    entry
}

fn capitalised(kind: Kind) -> String {
    kind.name()[..1].to_uppercase() + &kind.name()[1..]
}

fn full_name(part: &Part) -> String {
    let declaration: Declaration<'_> = part.declaration();
    declaration.qualified_name() + if declaration.kind.is_callable() { "()" } else { "" }
}
