//! Files and folders as people really have them.

use crate::support::*;

#[test]
fn every_spelling_of_a_file_gives_the_same_symbols() {
    let clean = "class Café:\n\tdef größe(self):\n\t\treturn 'é'\n\ndef last(): pass\n";
    let wide =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let spellings: [(&str, Vec<u8>); 10] = [
        ("bom.py", format!("\u{feff}{clean}").into()),
        ("le.py", wide(u16::to_le_bytes)),
        ("be.py", wide(u16::to_be_bytes)),
        ("latin.py", clean.chars().map(|character| character as u8).collect()),
        ("crlf.py", clean.replace('\n', "\r\n").into()),
        ("cr.py", clean.replace('\n', "\r").into()),
        ("mixed.py", clean.replacen('\n', "\r\n", 1).replacen("\n\n", "\r\x0c\n", 1).into()),
        ("unended.py", clean.trim_end().into()),
        ("UPPER.PY", clean.into()),
        ("script", clean.replacen("class", "#!/usr/bin/env python3\nclass", 1).replace("\n\n", "\n").into()),
    ];
    let project = Project::new("");
    let client = &mut project.start();
    for (path, bytes) in &spellings {
        project.write(path, bytes);
        assert_eq!(client.outline(path), ["Café", "größe", "last"], "{path}");
        let reply = client.call("get_source", json!({"name": "last", "filePath": path}));
        assert_eq!(
            fields(&json!([reply]), "declarations/0/source declarations/0/declarationSpan/startLine coverage/complete"),
            ["def last(): pass 5 true"],
            "{path}"
        );
    }
    assert_eq!(client.exact("größe").len(), spellings.len());
    assert_eq!(client.sources(json!({"name": "größe", "filePath": "crlf.py"})), ["def größe(self):\r\n\t\treturn 'é'"]);
}

#[test]
fn odd_paths() {
    let project = Project::new("");
    let client = &mut project.start();
    for (n, path) in ["倉庫/a.ts", "my app/c#/50%.ts", "routes/[id]/(x)/a`b.ts", "-dash/.hidden.ts", "v1.2/x.ts/y.ts"]
        .iter()
        .enumerate()
    {
        project.write(path, format!("export function f{n}() {{}}\n"));
        let key = client.key(&format!("f{n}"));
        assert_eq!(client.sources(json!({"symbolKey": key})), [format!("export function f{n}() {{}}")]);
        assert_eq!(
            fields(&client.call("search_symbol", json!({"name": "f", "path": path}))["results"], "path"),
            [*path]
        );
    }
    assert_eq!(client.changes(json!({})).len(), 5);
}

#[test]
fn ignore_rules_nested_repositories_and_worktrees() {
    let files = ["out", "src/out", "web/gen", "scratch", "vendor/lib"]
        .map(|folder| format!("//- {folder}/a.py\ndef hit(): pass\n"))
        .concat();
    let project = Project::new(
        "//- .gitignore\n/out\n//- web/.gitignore\ngen/\n//- .git/info/exclude\nscratch/\n//- top.py\ndef top(): ...\n",
    );
    project.write_all(&files);
    project.git("init -q vendor/lib");
    project.git("worktree add -q trees/topic");
    let client = &mut project.start();
    assert_eq!(fields(&client.exact("hit").into(), "path"), ["src/out/a.py", "vendor/lib/a.py"]);
    assert_eq!(client.exact("top").len(), 1);
    assert_eq!(
        fields(&client.call("status", json!({}))["skippedFiles"], "path reason"),
        ["trees/topic another worktree"]
    );
    assert_has(&client.call("search_text", json!({"pattern": "hit", "path": "out"}))["coverage"], "git ignores it");
    assert_eq!(client.outline("out/a.py"), ["hit"]);
}

#[test]
fn a_root_need_not_be_a_repository() {
    let project = Project::new(
        "//- ../plain/a.py\ndef a(): ...\n//- ../plain/.gitignore\nb.py\n//- ../plain/b.py\ndef a(): ...\n",
    );
    let client = &mut project.start_with(&["--backend", "syntax", "--root", "../plain"]);
    assert_eq!(client.exact("a").len(), 1);
    assert_eq!(client.call("documentSymbols", json!({"path": "a.py"}))["commit"], Value::Null);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_root_is_read() {
    use std::os::unix::fs::symlink;
    let project = Project::new("//- ../other/x.py\ndef far(): secret\n//- swap/x.py\ndef far(): near\n");
    let client = &mut project.start();
    let swapped = client.key("far");
    std::fs::remove_dir_all(project.root.join("swap")).unwrap();
    for (name, target) in
        [("swap", "../other"), ("x.py", "../other/x.py"), ("self", "."), ("loop", "loop"), ("gone.py", "missing")]
    {
        symlink(target, project.root.join(name)).unwrap();
    }
    project.commit("");
    assert!(client.exact("far").is_empty());
    for path in [
        "../other/x.py",
        "swap/x.py",
        "x.py",
        "self/../other/x.py",
        "..\\other\\x.py",
        project.outside("other/x.py").to_str().unwrap(),
    ] {
        let patch = format!("--- {path}\n+++ {path}\n@@ -1 +1 @@\n-a\n+def far(): secret\n");
        for (tool, arguments) in [
            ("documentSymbols", json!({"path": path})),
            ("get_source", json!({"filePath": path, "line": 1})),
            ("get_source", json!({"filePath": path, "line": 1, "ref": "HEAD"})),
            ("find_definition", json!({"path": path, "line": 1, "column": 5})),
            ("search_text", json!({"pattern": "secret", "path": path.replace("x.py", "x.py/*")})),
            ("changed_symbols", json!({"hunks": [{"afterPath": path}]})),
            ("changed_symbols", json!({"diff": patch})),
        ] {
            client.fails(tool, arguments, "path_outside_root");
        }
    }
    for key in [swapped, json!("sb . toy . `..`/other/`x.py`/far()."), json!("sb . toy . `../other/x.py`/far().")] {
        client.fails("get_source", json!({"symbolKey": key}), "path_outside_root");
    }
    assert_eq!(client.call("search_text", json!({"pattern": "secret"}))["paging"]["total"], 0);
}

#[cfg(target_os = "linux")]
#[test]
fn what_cannot_be_read_is_named() {
    use std::os::unix::ffi::OsStrExt;
    let project = Project::new("//- ok.py\ndef ok(): ...\n");
    project.write("video.ts", (0..=255).collect::<Vec<u8>>());
    std::fs::write(project.root.join(std::ffi::OsStr::from_bytes(b"bad\xff.py")), "def ok(): ...\n").unwrap();
    std::os::unix::fs::symlink("missing", project.root.join("gone.py")).unwrap();
    assert!(project.command("mkfifo").arg("pipe.py").status().unwrap().success());
    let client = &mut project.start();
    let reply = client.call("search_symbol", json!({"name": "ok"}));
    assert_eq!((&reply["total"], &reply["coverage"]["complete"]), (&json!(1), &json!(false)));
    let skipped = client.call("status", json!({}))["skippedFiles"].take();
    for (path, reason) in
        [("bad\u{fffd}.py", "UTF-8"), ("gone.py", "dangles"), ("pipe.py", "regular"), ("video.ts", "binary")]
    {
        assert!(
            fields(&skipped, "path reason").iter().any(|row| row.starts_with(path) && row.contains(reason)),
            "{skipped}"
        );
        assert_has(&reply["coverage"]["notes"], path);
    }
    client.fails("documentSymbols", json!({"path": "pipe.py"}), "file_unreadable");
}
