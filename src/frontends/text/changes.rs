//! A `changed_symbols` reply, arranged for a reviewer.

use serde_json::Value;

use super::pen::{BAD, BOLD, CALM, DIM, GOOD, PATH, Pen, WARNING};
use super::{items, lines, listings, number, qualified, string};
use crate::broker::count;
use crate::changes::Class;

/// An entry, with the members that came or went with it.
pub struct Folded<'a> {
    pub entry: &'a Value,
    pub members: Vec<&'a Value>,
}

pub fn place_of(entry: &Value) -> &Value {
    entry.get("after").unwrap_or(&entry["before"])
}

/// By file.
pub fn folded(reply: &Value) -> Vec<(&str, Vec<Folded<'_>>)> {
    let extent = |entry: &Value| {
        let span = &place_of(entry)["span"];
        (number(&span["spanStart"]), number(&span["spanStart"]) + number(&span["spanLength"]))
    };
    let fold = |entries| {
        let mut folded: Vec<Folded<'_>> = Vec::new();
        // The latest added entry, and the latest removed one.
        let mut owners = [None::<usize>; 2];
        for entry in entries {
            let entry: &Value = entry;
            let owner =
                ["added", "removed"].iter().position(|class| entry["change"] == *class).map(|side| &mut owners[side]);
            let holds = |index: &usize| {
                extent(folded[*index].entry).0 <= extent(entry).0 && extent(entry).1 <= extent(folded[*index].entry).1
            };
            match owner.as_ref().and_then(|owner| owner.filter(holds)) {
                Some(index) => folded[index].members.push(entry),
                None => {
                    // A namespace is only where things stand.
                    owner
                        .into_iter()
                        .for_each(|owner| *owner = Some(folded.len()).filter(|_| entry["kind"] != "module"));
                    folded.push(Folded { entry, members: Vec::new() });
                }
            }
        }
        folded
    };
    let files = items(&reply["symbols"]).chunk_by(|a, b| place_of(a)["path"] == place_of(b)["path"]);
    files.map(|entries| (string(&place_of(&entries[0])["path"]), fold(entries))).collect()
}

pub fn name_of(entry: &Value) -> String {
    match entry["ancestor"]["name"].as_str().filter(|_| entry["name"].is_null()) {
        Some(ancestor) => format!("(anonymous, in {ancestor})"),
        None => qualified(entry),
    }
}

/// What qualifies the class, in parentheses to follow it; or nothing.
pub fn qualifiers(entry: &Value) -> String {
    let cosmetic = (entry["cosmetic"] == true).then_some("cosmetic".to_owned());
    let caveat = entry["caveat"].as_str().map(|caveat| format!("caveat: {caveat}"));
    let all: Vec<String> =
        cosmetic.into_iter().chain(entry["reason"].as_str().map(str::to_owned)).chain(caveat).collect();
    if all.is_empty() { String::new() } else { format!(" ({})", all.join(", ")) }
}

/// The signatures worth showing, each with its mark.
pub fn signatures(entry: &Value) -> Vec<(char, &str)> {
    let shown = |side: &str| entry[side].get("header").unwrap_or(&entry[side]["signature"]).as_str();
    let [before, after] = ["before", "after"].map(|side| shown(side).filter(|signature| *signature != entry["name"]));
    let marked = [('-', before), ('+', after)].into_iter().filter_map(|(mark, signature)| Some((mark, signature?)));
    marked.filter(|_| before != after).collect()
}

pub fn summary(reply: &Value) -> String {
    let counts = Class::NAMES.iter().map(|class| (class, number(&reply["summary"]["byChange"][class])));
    let counts: Vec<String> =
        counts.filter(|(_, count)| *count > 0).map(|(class, count)| format!("{count} {class}")).collect();
    let uncompared = match number(&reply["summary"]["uncomparedSourceFileCount"]) {
        0 if counts.is_empty() => return "no declaration changed".to_owned(),
        0 => return counts.join(", "),
        files => format!("{} could not be compared", count(files, "source file")),
    };
    if counts.is_empty() { uncompared } else { format!("{uncompared}; in the rest, {}", counts.join(", ")) }
}

/// For each kind of thing that the entries leave out: what it is, and its places.
pub fn left_out(reply: &Value) -> Vec<(String, Vec<String>)> {
    let completeness = &reply["completeness"];
    let reasons = items(&completeness["unsupportedReasons"]);
    let describe = |list: &str, index: usize, item: &Value| match list {
        "unsupportedFiles" if index > 0 && reasons[index] == reasons[index - 1] => {
            format!("{}: likewise", string(item))
        }
        "unsupportedFiles" => format!("{}: {}", string(item), string(&reasons[index])),
        "unmatchedHunks" => {
            let (range, side) = item.get("afterRange").map_or((&item["beforeRange"], "removed, "), |range| (range, ""));
            format!(
                "{}:{} ({side}{})",
                string(&item["path"]),
                lines(number(&range["startLine"]), number(&range["endLine"])),
                string(&item["reason"])
            )
        }
        _ => string(item).to_owned(),
    };
    let kinds = [
        ("unsupportedFiles", "files not compared"),
        ("missingBeforeFiles", "files whose earlier text is missing"),
        ("filesWithSyntaxErrors", "files with syntax errors"),
        ("unmatchedHunks", "changed lines in no declaration"),
    ];
    let kind = |(list, title): (&str, &str)| {
        let places: Vec<String> =
            items(&completeness[list]).iter().enumerate().map(|(index, item)| describe(list, index, item)).collect();
        let total = number(&completeness["totals"][list]);
        (
            if total > places.len() {
                format!("{title} (the first {} of {total})", places.len())
            } else {
                title.to_owned()
            },
            places,
        )
    };
    kinds.into_iter().map(kind).filter(|(_, places)| !places.is_empty()).collect()
}

/// The entries that have call sites which the diff did not touch: those listed, and how many there are.
pub fn untouched(reply: &Value) -> Vec<(&Value, Vec<Value>, usize)> {
    let sites =
        |entry: &Value| items(&entry["callers"]).iter().filter(|caller| caller["touched"] == false).cloned().collect();
    let all =
        items(&reply["symbols"]).iter().map(|entry| (entry, sites(entry), number(&entry["untouchedCallersTotal"])));
    all.filter(|(_, _, total)| *total > 0).collect()
}

pub fn changes(pen: &mut Pen, reply: &Value) {
    for (path, entries) in folded(reply) {
        pen.write(PATH, path).end_line();
        entries.iter().for_each(|folded| entry(pen, folded));
    }
    for renamed in items(&reply["summary"]["renamedFiles"]) {
        pen.plain(format_args!("renamed {} to {}", string(&renamed["beforePath"]), string(&renamed["afterPath"])))
            .end_line();
    }
    pen.write(BOLD, summary(reply)).end_line();
    for (title, places) in left_out(reply) {
        pen.write(WARNING, format_args!("left out: {title}")).end_line();
        for place in places {
            pen.indent(1).plain(place).end_line();
        }
    }
    let untouched = untouched(reply);
    if untouched.is_empty() && items(&reply["symbols"]).iter().any(|entry| entry.get("callers").is_some()) {
        pen.write(GOOD, "no untouched call sites").end_line();
    }
    for (entry, sites, total) in untouched {
        let shown =
            if total > sites.len() { format!(" (the first {} of {total})", sites.len()) } else { String::new() };
        pen.write(WARNING, "untouched call sites of ").write(BOLD, name_of(entry)).plain(shown).end_line();
        listings::places(pen, &sites);
    }
}

fn entry(pen: &mut Pen, Folded { entry, members }: &Folded<'_>) {
    let (span, class) = (&place_of(entry)["span"], string(&entry["change"]));
    let style = match class {
        "added" => GOOD,
        "removed" | "signature-changed" => BAD,
        "body-only" => CALM,
        _ => WARNING,
    };
    pen.indent(1)
        .write(DIM, lines(number(&span["startLine"]), number(&span["endLine"])))
        .plain(" ")
        .write(style, class);
    pen.plain(format_args!(" {} ", string(&entry["kind"]))).write(BOLD, name_of(entry));
    pen.write(DIM, qualifiers(entry)).end_line();
    for (mark, signature) in signatures(entry) {
        pen.indent(2).write(if mark == '-' { BAD } else { GOOD }, format_args!("{mark} {signature}")).end_line();
    }
    if !members.is_empty() {
        let names: Vec<&str> = members.iter().map(|member| string(&member["name"])).collect();
        pen.indent(2).write(DIM, format_args!("with {}", names.join(", "))).end_line();
    }
    let touched = items(&entry["callers"]).iter().filter(|caller| caller["touched"] == true);
    let mut touched: Vec<String> =
        touched.map(|caller| format!("{}:{}", string(&caller["path"]), caller["line"])).collect();
    touched.dedup();
    if !touched.is_empty() {
        pen.indent(2).write(DIM, format_args!("touched call sites: {}", touched.join(", "))).end_line();
    }
}
