//! A `changed_symbols` reply as a comment on a pull request. Whatever comes from the repository stands in code.

use serde_json::Value;

use crate::frontends::text::changes::{
    Folded, folded, left_out, name_of, place_of, qualifiers, signatures, summary, untouched,
};
use crate::frontends::text::pen::escaped;
use crate::frontends::text::{items, string};

/// More backticks than `text` has in a row.
pub fn fence_for(text: &str, at_least: usize) -> String {
    "`".repeat(text.split(|character| character != '`').map(|run| run.len() + 1).fold(at_least, usize::max))
}

fn code(text: &str) -> String {
    let (text, fence) = (escaped(text.trim()), fence_for(text, 1));
    let padding = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

pub fn changes(reply: &Value) -> String {
    let mut lines = vec![format!("### Changed symbols: {}", summary(reply))];
    let mut section = |title: String, entries: Vec<String>| {
        lines.extend([String::new(), title, String::new()].into_iter().chain(entries))
    };
    for (path, entries) in folded(reply) {
        section(format!("#### {}", code(path)), entries.iter().flat_map(entry).collect());
    }
    let rename = |renamed: &Value| {
        format!("- {} to {}", code(string(&renamed["beforePath"])), code(string(&renamed["afterPath"])))
    };
    if let renamed @ [_, ..] = items(&reply["summary"]["renamedFiles"]) {
        section("#### Renamed files".to_owned(), renamed.iter().map(rename).collect());
    }
    for (entry, sites, total) in untouched(reply) {
        let site = |site: &Value| {
            let place = code(&format!("{}:{}", string(&site["path"]), site["line"]));
            format!(
                "- [ ] {place} {}{}",
                code(string(&site["text"])),
                if site["exact"] == true { "" } else { " (by name)" }
            )
        };
        section(
            format!("#### Untouched call sites of {} ({total})", code(&name_of(entry))),
            sites.iter().map(site).collect(),
        );
    }
    for (title, places) in left_out(reply) {
        section(format!("#### Left out: {title}"), places.iter().map(|place| format!("- {}", code(place))).collect());
    }
    let more = reply["paging"]
        .get("nextSkip")
        .map(|next| format!("- Only the first {next} of {} entries are shown.", reply["paging"]["total"]));
    let notes: Vec<String> = items(&reply["completeness"]["notes"])
        .iter()
        .map(|note| format!("- {}", code(string(note))))
        .chain(more)
        .collect();
    if !notes.is_empty() {
        section("#### Notes".to_owned(), notes);
    }
    lines.join("\n") + "\n"
}

fn entry(Folded { entry, members }: &Folded<'_>) -> Vec<String> {
    let (class, kind, line) = (string(&entry["change"]), string(&entry["kind"]), &place_of(entry)["span"]["startLine"]);
    let qualifiers = qualifiers(entry);
    let names: Vec<String> = members.iter().map(|member| code(string(&member["name"]))).collect();
    let members = if names.is_empty() { String::new() } else { format!(", with {}", names.join(", ")) };
    let mut lines = vec![format!("- **{class}**{qualifiers} {kind} {}, line {line}{members}", code(&name_of(entry)))];
    let marked: Vec<String> =
        signatures(entry).into_iter().map(|(mark, signature)| format!("  {mark} {}", escaped(signature))).collect();
    if !marked.is_empty() {
        let fence = fence_for(&marked.concat(), 3);
        lines.extend([format!("  {fence}diff")].into_iter().chain(marked).chain([format!("  {fence}")]));
    }
    lines
}
