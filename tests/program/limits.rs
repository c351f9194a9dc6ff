//! Past a limit the refusal is clear, and short of one the answer comes. On Linux, both under a cap on memory.

use crate::support::*;

fn capped(project: &Project) -> Client {
    if !cfg!(target_os = "linux") {
        return project.start();
    }
    // Data that is mapped and writable; the allocator reserves far more address space than it uses.
    let mut shell = project.command("sh");
    shell
        .args(["-c", "ulimit -d 1500000 && exec \"$0\" mcp --backend syntax", env!("CARGO_BIN_EXE_symbroker")])
        .env("RAYON_NUM_THREADS", "2");
    Client::new(shell)
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let project = Project::new("//- ok.py\ndef ok(): ...\n");
    project.write("huge.py", "x = 1\n".repeat(100));
    std::fs::File::options().write(true).open(project.root.join("huge.py")).unwrap().set_len(8 << 30).unwrap();
    let client = &mut capped(&project);
    assert_has(client.fails("documentSymbols", json!({"path": "huge.py"}), "file_too_large"), "10 MiB");
    for (tool, arguments) in [
        ("search_symbol", json!({"name": "ok"})),
        ("search_text", json!({"pattern": "ok"})),
        ("changed_symbols", json!({})),
    ] {
        let reply = client.call(tool, arguments);
        assert_has(&reply, r#""complete":false"#);
        assert_has(&reply, "huge.py");
    }
}

#[test]
fn requests_past_their_limits_are_refused_and_the_process_lives_on() {
    let project = Project::new("//- ok.py\ndef ok(): ...\n");
    let client = &mut capped(&project);
    client.fails("search_symbol", json!({"name": "a".repeat(9000)}), "invalid_arguments name");
    client.fails(
        "search_symbol",
        json!({"name": "a", "path": "{a,".repeat(2000) + &"}".repeat(2000)}),
        "invalid_arguments path",
    );
    client.fails("changed_symbols", json!({"hunks": vec![json!({}); 50_001]}), "invalid_arguments hunks");
    let oversized =
        client.request("tools/call", json!({"name": "changed_symbols", "arguments": {"diff": "a".repeat(17 << 20)}}));
    assert!(oversized["error"].is_object(), "{oversized}");
    assert_eq!(client.exact("ok").len(), 1);
}

#[test]
fn no_depth_of_input_overflows_the_stack() {
    let project = Project::new("");
    project.write(
        "brackets.ts",
        format!("const x = {}{};\nfunction after() {{}}\n", "[".repeat(50_000), "]".repeat(50_000)),
    );
    project.write("arrows.js", format!("const f = {}1;\n", "() => ".repeat(5000)));
    project.write("modules.rs", "mod a { ".repeat(3000) + &"}".repeat(3000));
    let client = &mut capped(&project);
    assert_eq!(client.outline("brackets.ts"), ["x", "after"]);
    let reply = client.call("documentSymbols", json!({"path": "modules.rs", "take": 1}));
    assert_eq!((&reply["paging"]["total"], &reply["coverage"]["complete"]), (&json!(100), &json!(false)));
    for notes in [&reply["coverage"]["notes"], &client.call("search_symbol", json!({"name": "a"}))["coverage"]["notes"]]
    {
        assert!(
            notes.to_string().contains("100 nested declarations") && !notes.to_string().contains("syntax"),
            "{notes}"
        );
    }
    assert_eq!(
        client.call("changed_symbols", json!({}))["completeness"]["filesWithSyntaxErrors"],
        json!(["arrows.js", "modules.rs"])
    );
}

#[test]
fn a_hundred_thousand_declarations_on_one_line() {
    let project = Project::new("");
    let bundle = |changed: &str| {
        (0..100_000)
            .map(|n| format!("function é{n}(){{{}}}", if n == 99_999 { changed } else { "" }))
            .collect::<String>()
    };
    project.commit(&format!("//- bundle.js\n{}", bundle("")));
    project.write("bundle.js", bundle("é0()"));
    let client = &mut capped(&project);
    assert_eq!(
        client.call("documentSymbols", json!({"path": "bundle.js", "skip": 99_999}))["symbols"][0]["displayName"],
        "é99999"
    );
    assert_eq!(
        client.call("search_text", json!({"pattern": "function", "skip": 99_999}))["matches"][0]["enclosing"],
        "é99999"
    );
    assert_eq!(client.changes(json!({})), ["é99999 body-only"]);
}

#[test]
fn the_budget_ends_a_page_early_and_cuts_a_lone_part() {
    let project = Project::new(&format!(
        "//- a.py\ndef big():\n{}{}",
        "    x = '倉\"'\n".repeat(3000),
        (0..200).map(|n| format!("def f{n}(): ...\n")).collect::<String>()
    ));
    let client = &mut project.start_with(&["--backend", "syntax", "--max-response-chars", "3000"]);
    let outline = client.call("documentSymbols", json!({"path": "a.py"}));
    assert!(outline.to_string().len() <= 3000 && outline["coverage"]["complete"] == false, "{outline}");
    assert_eq!(client.outline("a.py").len(), 201);
    let source = client.call("get_source", json!({"name": "big", "maxLines": 0, "maxChars": 0}));
    assert!(
        source.to_string().len() <= 3000 && source["declarations"][0]["truncationReason"] == "responseBudget",
        "{source}"
    );
}

#[test]
fn a_long_run_of_comments_is_within_every_limit() {
    let project = Project::new("");
    let run = |line: &str| line.repeat(50_000);
    let python = format!(
        "class A:\n    def f(self):\n        pass\n{0}    def g(self):\n        return \"\"\"\n{0}\"\"\"\n",
        run("    # old code\r\n\r\n")
    );
    project.commit(&format!(
        "//- a.py\n{python}//- a.ts\nclass A {{\n  f() {{}}\n{}  g() {{}}\n}}\n",
        run("  // old code\n")
    ));
    let client = &mut capped(&project);
    for path in ["a.py", "a.ts"] {
        let reply = client.call("documentSymbols", json!({"path": path}));
        assert_eq!(
            (fields(&reply["symbols"], "displayName").concat(), &reply["coverage"]["complete"]),
            ("Afg".to_owned(), &json!(true))
        );
    }
    assert_eq!(client.sources(json!({"name": "f", "filePath": "a.py"})), ["def f(self):\n        pass"]);
    project.write("a.py", python.replace("pass", "f()"));
    assert_eq!(client.changes(json!({})), ["f body-only"]);
}

#[test]
fn a_page_for_a_model_fits_what_clients_pass_on() {
    let project = Project::new("");
    project.write("a.py", (0..3000).map(|n| format!("def handler_{n}(request): ...\n")).collect::<String>());
    let page = |options: &[&str]| {
        let client = &mut project.start_with(&[&["--backend", "syntax"], options].concat());
        client.text("documentSymbols", json!({"path": "a.py"})).len().div_ceil(1000)
    };
    let text = ["--format", "text"];
    assert_eq!([page(&text), page(&[]), page(&[text, ["--max-response-chars", "40000"]].concat())], [25, 60, 40]);
}
