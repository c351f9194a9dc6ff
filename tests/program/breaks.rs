//! The verdicts in tests/breaks, which scripts/check-breaks.py holds to each language's compiler.

use crate::support::*;

const VERDICTS: [&str; 3] = ["no", "maybe", "yes"];

/// The cases that got another verdict than their own, and how many there are in all.
fn misjudged(cases: &str) -> (Vec<String>, usize) {
    let (head, cases) = cases.split_once("\n=== ").unwrap();
    let (path, project) = (head.trim_start_matches("#! "), Project::new(""));
    let (mut client, cases) = (project.start(), Vec::from_iter(cases.split("\n=== ")));
    let mut wrong = Vec::new();
    for case in &cases {
        let [title, before, after, _] = case.split("\n--- ").collect::<Vec<_>>()[..] else { panic!("{case}") };
        let [before, after] = [before, after].map(|part| part.split_once('\n').unwrap_or_default().1.to_owned() + "\n");
        let (verdict, name) = title.split(':').next().unwrap().split_once(' ').unwrap();
        project.write(path, after);
        let (hunks, before) =
            (json!([{"beforePath": path, "afterPath": path}]), json!([{"path": path, "content": before}]));
        let reply = client.call("changed_symbols", json!({"hunks": hunks, "beforeFiles": before}));
        let is_it =
            |entry: &&Value| entry["name"].as_str().is_some_and(|own| own.rsplit(['.', ':']).next() == Some(name));
        let entries = list(&reply["symbols"]).iter().filter(is_it);
        let worst = entries.max_by_key(|entry| VERDICTS.iter().position(|one| entry["breaks"] == *one));
        if worst.is_none_or(|entry| entry["breaks"] != verdict || entry["breaksBecause"] == "") {
            wrong.push(format!("{path}: {title}: {:?}", fields(&reply["symbols"], "name breaks breaksBecause")));
        }
    }
    (wrong, cases.len())
}

#[test]
fn each_change_gets_the_verdict_that_its_compiler_bears_out() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/breaks")).unwrap();
    let cases = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let (wrong, counts): (Vec<_>, Vec<_>) = cases.map(|cases| misjudged(&cases)).unzip();
    assert_eq!((wrong.concat(), counts.len()), (Vec::<String>::new(), 19));
}
