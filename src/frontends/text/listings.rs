//! The answers of the tools that list or read. Each line shows enough to call get_source on it.

use serde_json::Value;

use super::pen::{BOLD, DIM, GOOD, PATH, Pen, Reader, WARNING};
use super::{items, lines, number, path_of, qualified, string};
use crate::model::occurrences;

/// On a terminal, the exit status and silence say so.
fn nothing(pen: &mut Pen, list: &[Value], what: &str) {
    if list.is_empty() && pen.reader == Reader::Model {
        pen.plain(format_args!("no {what}")).end_line();
    }
}

fn declaration(pen: &mut Pen, item: &Value) {
    let (path, signature) = (path_of(pen, item), string(&item["signature"]));
    pen.write(PATH, path).plain(":").write(GOOD, &item["line"]).plain(" ").write(BOLD, qualified(item));
    let shows_kind = !signature.is_empty() && signature != item["name"];
    pen.plain(": ").plain(if shows_kind { signature } else { string(&item["kind"]) });
}

pub fn symbols(pen: &mut Pen, reply: &Value) {
    nothing(pen, items(&reply["results"]), "matches");
    for result in items(&reply["results"]) {
        declaration(pen, result);
        pen.end_line();
    }
}

pub fn definitions(pen: &mut Pen, reply: &Value) {
    nothing(pen, items(&reply["definitions"]), "definition found");
    for definition in items(&reply["definitions"]) {
        declaration(pen, definition);
        pen.write(WARNING, if definition["exact"] == true { "" } else { " (not exact: by name)" }).end_line();
        if definition["external"] == true {
            pen.indent(1).write(DIM, "external, symbolKey: ").plain(string(&definition["symbolKey"])).end_line();
        }
    }
}

pub fn outline(pen: &mut Pen, reply: &Value) {
    pen.write(PATH, string(&reply["path"])).end_line();
    nothing(pen, items(&reply["symbols"]), "declarations");
    let position = |symbol: &Value, edge: &str| {
        (number(&symbol["range"][edge]["line"]) + 1, number(&symbol["range"][edge]["character"]))
    };
    let mut open_until = Vec::new();
    for symbol in items(&reply["symbols"]) {
        let (start, end) = (position(symbol, "start"), position(symbol, "end"));
        while open_until.pop_if(|outer| *outer < end).is_some() {}
        let (name, signature) = (string(&symbol["displayName"]), string(&symbol["signature"]));
        pen.indent(open_until.len()).write(GOOD, lines(start.0, end.0)).plain(" ");
        // A later page, or a method declared apart from its type, has no owner above it.
        if let Some(owner) =
            symbol["container"].as_str().filter(|owner| open_until.is_empty() && !signature.contains(owner))
        {
            pen.write(DIM, format_args!("({owner}) "));
        }
        match occurrences(signature, name).next() {
            Some(at) => pen.plain(&signature[..at.start()]).write(BOLD, name).plain(&signature[at.end()..]),
            None => pen.write(BOLD, name).plain(": ").plain(signature),
        };
        pen.end_line();
        open_until.push(end);
    }
}

pub fn source(pen: &mut Pen, reply: &Value) {
    for part in items(&reply["declarations"]) {
        let first = number(&part["contentSpan"]["startLine"]);
        let path = if pen.has_several_roots { &part["filePath"] } else { &part["path"] };
        pen.write(PATH, string(path)).plain(":").write(GOOD, lines(first, first + number(&part["lineCount"]) - 1));
        pen.plain(" ").write(BOLD, string(&reply["fullName"]).trim_end_matches("()"));
        if number(&reply["declarationCount"]) > 1 {
            pen.write(
                DIM,
                format_args!(" (part {} of {})", number(&part["declarationIndex"]) + 1, reply["declarationCount"]),
            );
        }
        pen.end_line();
        let is_whole_start = part["contentSpan"]["spanStart"] == part["declarationSpan"]["spanStart"];
        let doc = part["docComment"].as_str().filter(|_| is_whole_start);
        for text in doc.into_iter().chain([string(&part["source"])]) {
            // Without the indentation of its first line, the rest would seem misplaced.
            pen.plain(string(&part["indentation"])).block(text);
        }
        if part["truncated"] == true {
            let (reason, end) = (string(&part["truncationReason"]), &part["selectedSpan"]["endLine"]);
            let advice = part.get("nextLine").map_or("this line alone is over the bound".to_owned(), |line| {
                format!("continue with fromLine {line}")
            });
            pen.write(WARNING, format_args!("truncated by {reason}: it ends on line {end}; {advice}")).end_line();
        }
    }
    nothing(pen, items(&reply["declarations"]), "further parts");
}

/// Grouped by file.
pub fn places(pen: &mut Pen, places: &[Value]) {
    nothing(pen, places, "matches");
    for group in places.chunk_by(|a, b| ["path", "repo", "exact"].iter().all(|field| a[field] == b[field])) {
        let path = path_of(pen, &group[0]);
        pen.write(PATH, path)
            .write(WARNING, if group[0]["exact"] == false { " (not exact: by name)" } else { "" })
            .end_line();
        for on_line in group.chunk_by(|a, b| ["line", "text", "symbolKey"].iter().all(|field| a[field] == b[field])) {
            let place = &on_line[0];
            pen.indent(1).write(GOOD, &place["line"]);
            if let Some(enclosing) = place["enclosing"].as_str() {
                pen.plain(" ").write(BOLD, enclosing);
            }
            pen.plain(": ").plain(string(&place["text"]).trim()).end_line();
            if place["external"] == true {
                pen.indent(2).write(DIM, "external, symbolKey: ").plain(string(&place["symbolKey"])).end_line();
            }
        }
    }
}

pub fn status(pen: &mut Pen, reply: &Value) {
    for repo in items(&reply["repos"]) {
        let trust = if repo["trusted"] == true { "trusted" } else { "not trusted" };
        pen.plain(format_args!("repo {}: {}, {trust}", string(&repo["slug"]), string(&repo["path"]))).end_line();
    }
    let index = &reply["index"];
    let state = if index["complete"] == true { "complete" } else { "still building" };
    pen.plain(format_args!(
        "index: {state}, {} files, {} symbols, {} pending",
        index["files"], index["symbols"], index["pendingFiles"]
    ));
    pen.end_line();
    for state in ["ready", "starting", "stopped", "missing", "untrusted"] {
        let names: Vec<&str> = items(&reply["servers"])
            .iter()
            .filter(|server| server["state"] == state)
            .map(|server| string(&server["name"]))
            .collect();
        if !names.is_empty() {
            pen.plain(format_args!(
                "servers {state}{}: {}",
                if state == "untrusted" { " (need --trust)" } else { "" },
                names.join(", ")
            ))
            .end_line();
        }
    }
    for server in items(&reply["servers"]) {
        let label = match string(&server["state"]) {
            "failed" => "server failed: ",
            "ready" if server["error"].is_string() => "warning: ",
            _ => continue,
        };
        pen.write(WARNING, label).block(string(&server["error"]));
    }
    for skipped in items(&reply["skippedFiles"]) {
        let path = path_of(pen, skipped);
        pen.write(WARNING, "skipped ").plain(format_args!("{path}: {}", string(&skipped["reason"]))).end_line();
    }
}
