//! What holds for any code and any edit, on seeded cases.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

pub fn holds<S: Strategy>(cases: u32, strategy: S, check: impl FnMut(S::Value)) {
    let (config, check) = (
        Config {
            cases,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            max_shrink_iters: 60,
            ..Config::default()
        },
        RefCell::new(check),
    );
    let outcome = TestRunner::new(config).run(&strategy, |case| {
        check.borrow_mut()(case);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// A file's name, its opening, and its kinds of statement. `N` is a name, and `P` and `B` vary in headers and bodies.
const LANGUAGES: [(&str, &str, [&str; 4]); 5] = [
    (
        "a.ts",
        "",
        [
            "function N(a: P): void {\n  f(B);\n}",
            "class N {\n  m(a: P): void { B }\n  n = B;\n}",
            "const N: P = B;",
            "import 'NPB';",
        ],
    ),
    (
        "a.py",
        "",
        ["def N(a=P):\n    f(B)", "class N:\n    def m(self, a=P): B\n    n = B", "N = '🦊', P, B", "import NPB"],
    ),
    (
        "a.rs",
        "",
        ["fn N(a: [u8; P]) {\n    f(B);\n}", "struct N {\n    m: [u8; P],\n}", "static N: [u8; P] = [B];", "use NPB;"],
    ),
    (
        "a.go",
        "package a\n",
        ["func N(a [P]int) {\n\tf(B)\n}", "type N struct {\n\tm [P]int\n}", "var N [P]int = f(B)", "import \"NPB\""],
    ),
    (
        "a.cs",
        "",
        ["class N {\n  void M(TP a) { f(B); }\n}", "enum N {\n  A = P,\n  Z = B,\n}", "record N(TP A);", "using NPB;"],
    ),
];

/// For each name: which statement declares it, if any, and that statement's two variants.
type Shape = Vec<Option<(usize, u8, u8)>>;

fn shape() -> impl Strategy<Value = Shape> {
    prop::collection::vec(prop::option::weighted(0.8, (0..4usize, 0..2u8, 0..2u8)), 5)
}

fn edit() -> impl Strategy<Value = (usize, Shape, Shape)> {
    (0..LANGUAGES.len(), shape(), shape(), any::<[u8; 5]>()).prop_map(|(language, before, other, picks)| {
        let vary = |index: usize| match (picks[index] % 4, before[index], other[index]) {
            (0, _, other) => other,
            (1, Some((statement, ..)), Some((_, header, body))) => Some((statement, header, body)),
            (_, same, _) => same,
        };
        let after = (0..before.len()).map(vary).collect();
        (language, before, after)
    })
}

fn text(language: usize, shape: &Shape, gap: &str) -> String {
    let (_, opening, statements) = LANGUAGES[language];
    let spell = |(name, one): (usize, &Option<(usize, u8, u8)>)| {
        one.map(|(statement, header, body)| {
            statements[statement]
                .replace('N', &format!("x{name}"))
                .replace('P', &header.to_string())
                .replace('B', &body.to_string())
                + gap
        })
    };
    opening.to_owned() + &shape.iter().enumerate().filter_map(spell).collect::<String>()
}

/// The ranges of a diff's hunks, as `hunks` takes them.
fn hunks(diff: &str, path: &str) -> Vec<Value> {
    let range = |written: &str| {
        let (start, count) = written[1..].split_once(',').unwrap_or((&written[1..], "1"));
        let (start, count): (u64, u64) = (start.parse().unwrap(), count.parse().unwrap());
        (count > 0).then(|| json!({"startLine": start, "endLine": start + count - 1}))
    };
    let headers = diff.lines().filter(|line| line.starts_with("@@ ")).map(|line| line.split(' ').collect::<Vec<_>>());
    headers.map(|words| json!({"beforePath": path, "beforeRange": range(words[1]), "afterPath": path, "afterRange": range(words[2])})).collect()
}

fn compared(project: &Project, client: &mut Client, path: &str, before: &str, after: &str) -> Value {
    project.write(path, before);
    project.git("add -A");
    project.write(path, after);
    client.call("changed_symbols", json!({"git": {"mode": "unstaged"}}))
}

#[test]
fn the_three_inputs_agree() {
    let project = Project::new("");
    let client = &mut project.start();
    holds(60, (edit(), 0..4u8), |((language, before, after), context)| {
        let (path, before, after) =
            (LANGUAGES[language].0, text(language, &before, "\n"), text(language, &after, "\n"));
        let from_git = compared(&project, client, path, &before, &after);
        let diff = project.git(&format!("diff -U{context}"));
        assert_eq!(client.call("changed_symbols", json!({"diff": diff})), from_git);
        assert_eq!(
            client.call(
                "changed_symbols",
                json!({"hunks": hunks(&diff, path), "beforeFiles": [{"path": path, "content": before}]})
            ),
            from_git
        );
    });
}

#[test]
fn swapping_the_sides_swaps_added_and_removed_and_blank_lines_change_nothing() {
    let project = Project::new("");
    let client = &mut project.start();
    holds(60, edit(), |(language, before, after)| {
        let mut classes = |before: &Shape, after: &Shape, gap: &str| {
            let reply = compared(
                &project,
                client,
                LANGUAGES[language].0,
                &text(language, before, "\n"),
                &text(language, after, gap),
            );
            fields(&reply["symbols"], "container? name change").into_iter().collect::<std::collections::BTreeSet<_>>()
        };
        let forwards = classes(&before, &after, "\n");
        let swap = |row: &String| row.replace("added", "ADDED").replace("removed", "added").replace("ADDED", "removed");
        assert_eq!(classes(&after, &before, "\n"), forwards.iter().map(swap).collect());
        assert_eq!(classes(&before, &after, "\n\n  \n"), forwards);
    });
}

#[test]
fn every_changed_line_is_owned_or_reported() {
    let project = Project::new("");
    let client = &mut project.start();
    holds(80, edit(), |(language, before, after)| {
        let texts = [text(language, &before, "\n"), text(language, &after, "\n")];
        let reply = compared(&project, client, LANGUAGES[language].0, &texts[0], &texts[1]);
        for (side, own, other) in [("before", &texts[0], &texts[1]), ("after", &texts[1], &texts[0])] {
            let spans = list(&reply["symbols"]).iter().map(|entry| &entry[side]["span"]);
            let ranges: Vec<&Value> = spans
                .chain(list(&reply["completeness"]["unmatchedHunks"]).iter().map(|hunk| &hunk[format!("{side}Range")]))
                .collect();
            for (number, line) in (1..).zip(own.lines()).filter(|(_, line)| !other.lines().any(|same| same == *line)) {
                let covers =
                    |range: &&Value| (range["startLine"].as_u64()..=range["endLine"].as_u64()).contains(&Some(number));
                assert!(ranges.iter().any(covers), "{side} line {number}, {line}, is lost from {reply}");
            }
        }
    });
}

#[test]
fn source_is_exactly_the_text_at_its_content_span_and_pages_join_to_the_whole() {
    let project = Project::new("");
    let client = &mut project.start();
    let noise = prop::collection::vec((any::<prop::sample::Index>(), "[é🦊\r\n\t\"'({}) ]{1,3}"), 0..3);
    holds(
        60,
        (edit(), noise, "\r?\n", (0..3u8, 0..4u8, 0..40u8), 1..4u8),
        |((language, shape, _), noise, line_end, bounds, take)| {
            let (path, mut content) = (LANGUAGES[language].0, text(language, &shape, "\n").replace('\n', &line_end));
            noise.iter().for_each(|(at, piece)| {
                content.insert_str(content.floor_char_boundary(at.index(content.len() + 1)), piece)
            });
            project.write(path, &content);
            let units: Vec<u16> = content.encode_utf16().collect();
            let symbols = client.pages("documentSymbols", "symbols", json!({"path": path}));
            assert_eq!(client.pages("documentSymbols", "symbols", json!({"path": path, "take": take})), symbols);
            assert_eq!(
                client.pages("search_symbol", "results", json!({"name": "", "max_results": take})),
                client.pages("search_symbol", "results", json!({"name": "", "max_results": 100}))
            );
            for symbol in symbols {
                let arguments = json!({"symbolKey": symbol["symbol"], "contextLines": bounds.0, "maxLines": bounds.1, "maxChars": bounds.2});
                for part in client.pages("get_source", "declarations", arguments) {
                    let [start, length] =
                        ["spanStart", "spanLength"].map(|field| part["contentSpan"][field].as_u64().unwrap() as usize);
                    assert_eq!(part["source"], String::from_utf16(&units[start..start + length]).unwrap());
                }
            }
        },
    );
}

#[test]
fn after_any_edits_the_live_index_equals_a_fresh_one() {
    let project = Project::new("");
    let live = &mut project.start();
    let place = || prop::sample::select(vec!["d", "e", "d/e", "d/f/g"]);
    holds(25, prop::collection::vec((0..7u8, place(), place(), edit()), 1..8), |steps| {
        for (action, here, there, (language, shape, _)) in steps {
            let file = |folder: &str| project.root.join(folder).join(LANGUAGES[language].0);
            // Many of these have nothing to act on, and fail.
            match action {
                0 | 1 => project.write(file(here).to_str().unwrap(), text(language, &shape, "\n")),
                2 => drop(std::fs::rename(file(here), file(there))),
                3 => drop(std::fs::rename(project.root.join(here), project.root.join(there))),
                4 => {
                    drop(std::fs::remove_file(file(here)).or_else(|_| std::fs::remove_dir_all(project.root.join(here))))
                }
                5 => project.write(".gitignore", format!("/{here}/{}\n", LANGUAGES[language].0)),
                _ => drop(live.exact("x0")),
            }
        }
        let mut fresh = project.program(&["mcp", "--backend", "syntax"]);
        fresh.env("XDG_CACHE_HOME", tempfile::tempdir_in(&project.scratch).unwrap().keep());
        let everything =
            |client: &mut Client| client.pages("search_symbol", "results", json!({"name": "", "max_results": 100}));
        assert_eq!(everything(live), everything(&mut Client::new(fresh)));
    });
}
