//! Replies as text: terse for a model's context window, and the same in colour for a terminal.

pub mod changes;
mod listings;
pub mod pen;

use serde_json::Value;

use pen::{BAD, BOLD, DIM, Pen, Reader, WARNING};

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or_default() as usize
}

/// The answer, and then every warning.
pub fn render(tool: &str, reply: &Value, has_several_roots: bool) -> String {
    let mut pen = Pen::new(Reader::Model, has_several_roots);
    answer(&mut pen, tool, reply);
    remarks(&mut pen, reply);
    let mut text = pen.finish();
    text.pop();
    text
}

pub fn answer(pen: &mut Pen, tool: &str, reply: &Value) {
    match tool {
        _ if reply["omitted"] == true || reply["failureDetailsOmitted"] == true => {
            pen.plain(format_args!("omitted: over the response budget {}", string(&reply["errorCode"]))).end_line();
        }
        _ if reply["success"] == false => error(pen, reply),
        "search_symbol" => listings::symbols(pen, reply),
        "documentSymbols" => listings::outline(pen, reply),
        "get_source" | "view_external_definition" => listings::source(pen, reply),
        "changed_symbols" => changes::changes(pen, reply),
        "find_definition" => listings::definitions(pen, reply),
        "find_references" => listings::places(pen, items(&reply["references"])),
        "search_text" => listings::places(pen, items(&reply["matches"])),
        "batch" => batch(pen, reply),
        _ => listings::status(pen, reply),
    }
}

fn error(pen: &mut Pen, reply: &Value) {
    let parameter = reply["parameter"].as_str().map(|parameter| format!(", {parameter}")).unwrap_or_default();
    let cause = if pen.reader == Reader::Model {
        format!(" ({}{parameter})", string(&reply["errorCode"]))
    } else {
        String::new()
    };
    pen.write(BAD, format_args!("error{cause}: ")).block(string(&reply["error"]));
    for suggestion in items(&reply["suggestions"]) {
        pen.indent(1).plain(string(suggestion)).end_line();
    }
}

fn batch(pen: &mut Pen, reply: &Value) {
    for (index, result) in (1..).zip(items(&reply["results"])) {
        let id = result["id"].as_str().map_or_else(|| format!("{index}"), str::to_owned);
        pen.write(BOLD, format_args!("## {id} {}", string(&result["tool"]))).end_line();
        answer(pen, string(&result["tool"]), result);
        remarks(pen, result);
    }
    pen.plain(format_args!("## {} succeeded, {} failed", reply["summary"]["succeeded"], reply["summary"]["failed"]))
        .end_line();
}

/// What follows, and what the answer could not see.
pub fn remarks(pen: &mut Pen, reply: &Value) {
    if let Some(next) = reply["paging"].get("nextSkip") {
        let skip = if pen.reader == Reader::Person { "--skip" } else { "skip" };
        pen.write(DIM, format_args!("more: {} in all, continue with {skip} {next}", reply["paging"]["total"]))
            .end_line();
    }
    let coverage = reply.get("coverage").unwrap_or(&reply["completeness"]);
    for (index, note) in items(&coverage["notes"]).iter().enumerate() {
        let (style, label) = if index == 0 && reply["coverage"]["complete"] == false {
            (WARNING, "incomplete: ")
        } else {
            (DIM, "note: ")
        };
        pen.write(style, label).plain(string(note)).end_line();
    }
    if let Some(diagnostics) = reply.get("responseDiagnostics") {
        pen.write(DIM, format_args!("diagnostics: {diagnostics}")).end_line();
    }
}

/// A name with its owners, as get_source takes it.
fn qualified(item: &Value) -> String {
    let name = item["name"].as_str().unwrap_or("(anonymous)");
    item["container"].as_str().map_or_else(|| name.to_owned(), |container| format!("{container}.{name}"))
}

fn path_of(pen: &Pen, item: &Value) -> String {
    match item["repo"].as_str().filter(|_| pen.has_several_roots) {
        Some(root) => std::path::Path::new(root).join(string(&item["path"])).to_string_lossy().into_owned(),
        None => string(&item["path"]).to_owned(),
    }
}

fn lines(first: usize, last: usize) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}
