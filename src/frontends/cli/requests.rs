//! From a command to the call of a tool.

use std::io::Read;
use std::sync::Arc;

use serde_json::{Value, json};

use super::definition::{Changed, Command, Filter, Output, Selection};
use crate::broker::Broker;
use crate::limits::MAX_REQUEST_BYTES;
use crate::model::{Error, Result, Text};
use crate::workspace::decode_as;

/// On a terminal there is no reason to page.
const EVERYTHING: u32 = u32::MAX;

pub struct ToolCall<'a> {
    pub tool: &'a str,
    pub arguments: Value,
    pub piped: Option<Arc<[u8]>>,
    pub prints_json: bool,
}

/// `None` for a command that is no tool's.
pub fn tool_call<'a>(command: &'a Command, broker: &Broker) -> Result<Option<ToolCall<'a>>> {
    let filtered = |Filter { path, language }: &Filter| json!({"path": path.as_deref().map(|path| from_here(path, broker)), "language": language});
    let (tool, output, pieces) = match command {
        Command::Search { name, mode, kind, max_results, filter, output } => (
            "search_symbol",
            output,
            [json!({"name": name, "match": mode, "kind": kind, "max_results": max_results}), filtered(filter)],
        ),
        Command::Outline { path, output } => {
            ("documentSymbols", output, [json!({"path": from_here(path, broker)}), Value::Null])
        }
        Command::Source { selection, body_only, context, revision, output } => {
            let bound = (!output.json).then_some(0);
            let options = json!({"bodyOnly": body_only, "contextLines": context, "ref": revision, "maxLines": bound, "maxChars": bound});
            ("get_source", output, [selector(selection, broker), options])
        }
        Command::Changed { changed, output } => {
            ("changed_symbols", output, [change(changed)?, json!({"includeCallers": changed.callers})])
        }
        Command::Definition { place, output } => ("find_definition", output, [position(place, broker)?, Value::Null]),
        Command::References { selection, relation, output } => {
            ("find_references", output, [selector(selection, broker), json!({"relation": relation})])
        }
        Command::Grep { pattern, regex, filter, output } => {
            ("search_text", output, [json!({"pattern": pattern, "regex": regex}), filtered(filter)])
        }
        Command::Call { tool, arguments } => {
            let written =
                if arguments == "-" { decode_as(encoding_rs::UTF_8, &stdin("JSON")?) } else { Text::new(arguments) };
            let arguments = serde_json::from_str(written.as_str())
                .map_err(|error| Error::invalid("JSON", format!("the arguments are not JSON: {error}")))?;
            return Ok(Some(ToolCall { tool, arguments, piped: None, prints_json: true }));
        }
        _ => return Ok(None),
    };
    let Output { json, skip, repo } = output;
    let take = (!json && !matches!(tool, "search_symbol" | "find_definition")).then_some(EVERYTHING);
    let fields = pieces.into_iter().chain([json!({"skip": skip, "take": take, "repo": repo})]);
    let arguments: Value = fields
        .filter_map(|piece| if let Value::Object(fields) = piece { Some(fields) } else { None })
        .flatten()
        .collect();
    let piped = (arguments["diff"] == "-").then(|| stdin("diff")).transpose()?.map(Arc::from);
    Ok(Some(ToolCall { tool, arguments, piped, prints_json: *json }))
}

/// A shell completes paths from the current folder, so that reading comes first.
fn from_here(path: &str, broker: &Broker) -> String {
    let real = dunce::canonicalize(path)
        .ok()
        .filter(|real| broker.repos().iter().any(|repo| real.starts_with(&repo.root.path)));
    real.and_then(|real| real.into_os_string().into_string().ok()).unwrap_or_else(|| path.to_owned())
}

/// Takes a final `:NUMBER` off.
fn numbered(text: &str) -> Option<(&str, u32)> {
    text.rsplit_once(':').and_then(|(rest, number)| Some((rest, number.parse().ok()?)))
}

fn selector(Selection { symbol, file }: &Selection, broker: &Broker) -> Value {
    let (symbol, file) = (symbol.trim(), file.as_deref().map(|file| from_here(file, broker)));
    match numbered(symbol) {
        _ if symbol.starts_with("sb ") || symbol.starts_with("local ") => {
            json!({"symbolKey": symbol, "filePath": file})
        }
        Some(place) => {
            let (path, line) = numbered(place.0).unwrap_or(place);
            json!({"filePath": from_here(path, broker), "line": line})
        }
        None => json!({"name": symbol, "filePath": file}),
    }
}

fn position(words: &[String], broker: &Broker) -> Result<Value> {
    let joined = words.join(":");
    let read = match numbered(&joined) {
        Some((rest, column)) => numbered(rest).map(|(path, line)| (path, line, json!(column), "column")),
        None => joined
            .rsplit_once(':')
            .and_then(|(rest, name)| numbered(rest).map(|(path, line)| (path, line, json!(name), "name"))),
    };
    let (path, line, which, field) =
        read.ok_or_else(|| Error::invalid("PLACE", "write the place as PATH:LINE:COLUMN, or as PATH:LINE NAME"))?;
    Ok(json!({"path": from_here(path, broker), "line": line, field: which}))
}

fn change(Changed { range, staged, unstaged, .. }: &Changed) -> Result<Value> {
    let range = range.as_deref().unwrap_or_default();
    let between = [("...", "branch"), ("..", "direct")]
        .into_iter()
        .find_map(|(dots, mode)| Some((range.split_once(dots)?, mode)));
    Ok(match between {
        _ if *staged && (range == "-" || between.is_some()) => {
            return Err(Error::invalid("--staged", "--staged takes one revision at most"));
        }
        _ if range == "-" => json!({"diff": range}),
        Some(((base, head), mode)) => json!({"git": {"mode": mode, "baseRef": base, "headRef": head}}),
        None if *unstaged => json!({"git": {"mode": "unstaged"}}),
        None => json!({"git": {"mode": if *staged { "staged" } else { "worktree" }, "baseRef": range}}),
    })
}

fn stdin(parameter: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match std::io::stdin().take(MAX_REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(..=MAX_REQUEST_BYTES) => Ok(bytes),
        Ok(_) => {
            Err(Error::invalid(parameter, format!("stdin is larger than the limit of {} MiB", MAX_REQUEST_BYTES >> 20)))
        }
        Err(error) => Err(Error::invalid(parameter, format!("cannot read stdin: {error}"))),
    }
}
