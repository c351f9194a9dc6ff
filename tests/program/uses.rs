//! Runs each language's `cases/*.uses`: a project in which `//- ` starts a file and `| ` a line of its source.
//!
//! Under a line is what each name in it means. `a=3:5` is resolved to that line and column, and `a?3:5` is a guess at
//! it. `a=none` is not its namesake in the project. `a~7:9` is a `dispatch` use of what is declared there.
//!
//! With `REDRAW=1` set, the test writes the drawings in place of checking them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use crate::support::*;

/// A path, a line and a column.
type Place = (String, u64, u64);

fn place(path: &Value, line: &Value, column: &Value) -> Place {
    (path.as_str().unwrap().to_owned(), line.as_u64().unwrap(), column.as_u64().unwrap())
}

struct Artist {
    client: Client,
    /// By key, the name of a symbol and where that stands in each of its parts.
    symbols: BTreeMap<String, (String, Vec<Place>)>,
    /// By place, the keys that list it as a use, each with its basis.
    listed: BTreeMap<Place, Vec<(String, String)>>,
}

impl Artist {
    fn new(project: &Project, paths: &[&str]) -> Self {
        let (mut client, mut symbols, mut listed) = (project.start(), BTreeMap::new(), BTreeMap::new());
        for &path in paths {
            for symbol in client.pages("documentSymbols", "symbols", json!({"path": path})) {
                let from_one = |field: &str| symbol["selectionRange"]["start"][field].as_u64().unwrap() + 1;
                let [key, name] = ["symbol", "displayName"].map(|field| symbol[field].as_str().unwrap().to_owned());
                let (_, parts): &mut (_, Vec<Place>) = symbols.entry(key).or_insert((name, Vec::new()));
                parts.push((path.to_owned(), from_one("line"), from_one("character")));
            }
        }
        for key in symbols.keys() {
            for one in client.pages("find_references", "references", json!({"symbolKey": key})) {
                let uses: &mut Vec<_> = listed.entry(place(&one["path"], &one["line"], &one["column"])).or_default();
                uses.push((key.clone(), one["basis"].as_str().unwrap().to_owned()));
            }
        }
        Self { client, symbols, listed }
    }

    fn marks(&mut self, word: &str, at: &Place) -> String {
        let short = |(path, line, column): &Place| {
            if *path == at.0 { format!("{line}:{column}") } else { format!("{path}:{line}:{column}") }
        };
        let reply = self.client.call("find_definition", json!({"path": at.0, "line": at.1, "column": at.2}));
        let listed = self.listed.get(at).map_or(&[][..], Vec::as_slice);
        let mut marks = String::new();
        for found in list(&reply["definitions"]) {
            let key = found["symbolKey"].as_str().unwrap();
            let parts = self.symbols.get(key).map_or(&[][..], |(_, parts)| parts);
            let start = place(&found["path"], &found["span"]["startLine"], &found["span"]["startColumn"]);
            let target = parts.iter().find(|part| part.0 == found["path"] && part.1 == found["line"]).unwrap_or(&start);
            let follows_keyword = *target == (at.0.clone(), at.1, at.2 + word.len() as u64 + 1);
            if target == at || parts.contains(at) || follows_keyword {
                continue;
            }
            let is_resolved = found["basis"] == "resolved";
            let is_listed = listed.iter().any(|(own, basis)| own == key && (basis == "resolved") == is_resolved);
            let is_its_name = self.symbols.get(key).is_some_and(|(name, _)| name == word);
            let is_prototype = self.symbols.values().any(|(_, parts)| parts.contains(at));
            assert!(
                is_listed || !is_resolved || !is_its_name || is_prototype,
                "{at:?} leads to {key}, and is not among its uses"
            );
            write!(marks, "{}{}", if is_resolved { '=' } else { '?' }, short(target)).unwrap();
        }
        if list(&reply["definitions"]).is_empty() && self.symbols.values().any(|(name, _)| name == word) {
            assert!(listed.iter().all(|(_, basis)| basis != "resolved"), "{at:?} leads nowhere, and is a use");
            marks += "=none";
        }
        for (key, _) in listed.iter().filter(|(_, basis)| basis == "dispatch") {
            write!(marks, "~{}", short(&self.symbols[key].1[0])).unwrap();
        }
        marks
    }
}

fn drawn(case: &str) -> String {
    let source = |line: &str| Some(line.strip_prefix('|')?.get(1..).unwrap_or_default().to_owned() + "\n");
    let files: Vec<(&str, String)> = (case.split("//- ").skip(1).map(|file| file.split_once('\n').unwrap()))
        .map(|(path, lines)| (path, lines.lines().filter_map(source).collect()))
        .collect();
    let project = Project::new(&files.iter().map(|(path, text)| format!("//- {path}\n{text}")).collect::<String>());
    let is_code = |path: &&str| ![".json", ".toml", ".mod", ".csproj", ".yaml"].iter().any(|end| path.ends_with(end));
    let code: BTreeSet<&str> = files.iter().map(|(path, _)| *path).filter(is_code).collect();
    let mut artist = Artist::new(&project, &Vec::from_iter(code.iter().copied()));
    let (words, mut drawing) = (regex::Regex::new(r"\$?\b[A-Za-z_]\w*").unwrap(), String::new());
    for (path, text) in &files {
        writeln!(drawing, "//- {path}").unwrap();
        for (line, number) in text.lines().zip(1..) {
            writeln!(drawing, "{}", format!("| {line}").trim_end()).unwrap();
            let marked = |word: regex::Match<'_>| {
                let marks = artist.marks(word.as_str(), &((*path).to_owned(), number, word.start() as u64 + 1));
                (!marks.is_empty()).then(|| format!("{}{marks}", word.as_str()))
            };
            let marks: Vec<String> = words.find_iter(line).filter(|_| code.contains(path)).filter_map(marked).collect();
            if !marks.is_empty() {
                writeln!(drawing, "  {}{}", &line[..line.len() - line.trim_start().len()], marks.join(" ")).unwrap();
            }
        }
    }
    drawing
}

#[test]
fn each_name_means_what_is_drawn_under_it() {
    let languages = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lang");
    let paths = ignore::Walk::new(languages).map(|entry| entry.unwrap().into_path());
    let cases: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "uses")).collect();
    assert!(cases.len() >= 6, "the cases were not found");
    for case in cases {
        let expected = std::fs::read_to_string(&case).unwrap();
        let drawing = drawn(&expected);
        if std::env::var_os("REDRAW").is_some() {
            std::fs::write(case, drawing).unwrap();
        } else {
            assert!(drawing.lines().eq(expected.lines()), "{} is now drawn as:\n{drawing}", case.display());
        }
    }
}
