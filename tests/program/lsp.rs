//! The editor's face, on the wire. `real/clients.rs` drives it with Neovim.

use crate::editor::Editor;
use crate::support::*;

const SHAPES: &str = "//- a.ts\n/** Has ``` in it. */\nexport class Shape {\n  area(): number { return 0; }\n}\nclass Disc extends Shape {}\nfunction use(s: Shape): void { s.area(); }\n";

#[test]
fn symbols_are_nested_or_flat_as_the_editor_can_take() {
    let project = Project::new(SHAPES);
    let (mut nested, _) = Editor::start(
        &project,
        "syntax",
        json!({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}),
    );
    assert_eq!(
        fields(&nested.at("documentSymbol", "a.ts", 0, 0), "name kind children/0/name?"),
        ["Shape 5 area", "Disc 5", "use 12"]
    );
    let (mut flat, _) = Editor::start(&project, "syntax", json!({}));
    assert_eq!(
        fields(&flat.at("documentSymbol", "a.ts", 0, 0), "containerName? name location/range/start/line"),
        ["Shape 1", "Shape area 2", "Disc 4", "use 5"]
    );
    assert_eq!(flat.at("documentSymbol", "../library.ts", 0, 0), Value::Null);
    assert_eq!(flat.at("documentSymbol", "absent.ts", 0, 0)["data"]["errorCode"], "file_not_found");
}

#[test]
fn navigation_hover_lenses_and_commands() {
    let project = Project::new(SHAPES);
    let (editor, offered) =
        &mut Editor::start(&project, "syntax", json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}}));
    let mut lines = |method, line, character| {
        fields(&editor.at(method, "a.ts", line, character), "range/start/line range/start/character")
    };
    assert_eq!(lines("definition", 5, 34), ["2 2"]);
    assert_eq!(lines("references", 2, 3), ["2 2", "5 33"]);
    assert_eq!(lines("references", 5, 31), ["5 13", "5 31"]);
    assert_eq!(lines("implementation", 1, 14), ["4 6"]);
    let hover = "````typescript\n/** Has ``` in it. */\nclass Shape\n````\n\n````text\nsb . toy . `a.ts`/Shape#\n````";
    assert_eq!(editor.at("hover", "a.ts", 1, 14)["contents"]["value"], hover);
    editor.open("b.py", "def f():\n    'Doc.'\n");
    assert_has(editor.at("hover", "b.py", 0, 4)["contents"]["value"].as_str().unwrap(), "def f()\n'Doc.'\n");

    editor.open(
        "a.ts",
        &SHAPES["//- a.ts\n".len()..].replace("area():", "area(a: 1):").replace("class Disc extends Shape {}", ""),
    );
    assert_eq!(
        fields(&editor.at("codeLens", "a.ts", 0, 0), "range/start/line command/title"),
        ["2 signature-changed since HEAD", "0 removed since HEAD: Disc"]
    );
    assert_eq!(list(&offered["executeCommandProvider"]["commands"]).len(), 13);
    let changed =
        editor.request("workspace/executeCommand", json!({"command": "symbroker.changed_symbols", "arguments": [{}]}));
    assert_eq!(fields(&changed["symbols"], "name change"), ["area signature-changed", "Disc removed", "f added"]);
    assert_eq!(editor.request("workspace/executeCommand", json!({"command": "rm"}))["code"], -32602);
}

#[test]
fn uses_by_name_are_counted_and_not_shown() {
    let project = Project::new("//- a.py\nclass Pot:\n    def pour(self): ...\nPot().pour()\ndef f(x): x.pour()\n");
    let (editor, _) = &mut Editor::start(&project, "syntax", json!({}));
    assert_eq!(fields(&editor.at("references", "a.py", 1, 8), "range/start/line"), ["1", "2"]);
    let is_shown = |message: &Value| message["method"] == "window/showMessage";
    let shown = editor.seen.iter().find(|message| is_shown(message)).cloned().unwrap_or_else(|| editor.until(is_shown));
    assert_has(&shown["params"], "1 more place matched only by name");
}

#[test]
fn edits_apply_in_order_in_the_negotiated_encoding() {
    for (encoding, column) in [("utf-8", 23), ("utf-16", 19), ("utf-32", 18)] {
        let project = Project::new("//- a.ts\nfunction saved() {}\n");
        let (editor, offered) =
            &mut Editor::start(&project, "syntax", json!({"general": {"positionEncodings": ["other", encoding]}}));
        assert_eq!(offered["positionEncoding"], encoding);
        editor.open("a.ts", "\u{feff}/*🦊*/;;;function f() {}\r\n");
        for at in column + 1..column + 201 {
            let position = json!({"line": 0, "character": at});
            let change =
                json!({"range": {"start": position, "end": position}, "text": ((at - column) % 10).to_string()});
            editor.notify(
                "textDocument/didChange",
                json!({"textDocument": editor.document("a.ts"), "contentChanges": [change]}),
            );
        }
        assert_eq!(editor.names("f"), [format!("f{} {column}", "1234567890".repeat(20))]);
        editor.notify("textDocument/didClose", json!({"textDocument": editor.document("a.ts")}));
        assert_eq!(editor.names(""), ["saved 9"]);
    }
}

#[test]
fn folders_come_and_go() {
    let (project, other) =
        (Project::new("//- a.py\ndef one(): ...\n"), Project::new("//- b.go\npackage b\nfunc two() {}\n"));
    let (editor, _) = &mut Editor::start(&project, "syntax", json!({}));
    let folder =
        |project: &Project| json!([{"uri": lsp_types::Url::from_file_path(&project.root).unwrap(), "name": "toy"}]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": folder(&other), "removed": []}}));
    assert_eq!(editor.names(""), ["one 4", "two 5"]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [], "removed": folder(&project)}}));
    assert_eq!(editor.names(""), ["two 5"]);
}

#[test]
fn it_exits_with_0_only_after_shutdown_and_although_stdin_stays_open() {
    let project = Project::new("");
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let (editor, _) = &mut Editor::start(&project, "syntax", json!({}));
        if shuts_down {
            assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
            assert_eq!(editor.request("workspace/symbol", json!({"query": ""}))["code"], -32600);
        }
        editor.notify("exit", Value::Null);
        eventually(|| editor.process.0.try_wait().unwrap().is_some_and(|ended| ended.code() == Some(status)));
    }
}

#[cfg(unix)]
#[test]
fn a_folder_that_goes_takes_its_server_with_it() {
    let project = crate::faults::with_fault("none", "");
    let (editor, _) = &mut Editor::start(&project, "auto", json!({}));
    assert_eq!(fields(&editor.at("documentSymbol", "a.fake", 0, 0), "name"), ["fake"]);
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": [], "removed": [{"uri": editor.root, "name": "toy"}]}}),
    );
    eventually(|| crate::faults::logged(&project, "exit") == 1);
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
}

#[cfg(unix)]
#[test]
fn a_wait_shows_progress_and_can_be_cancelled() {
    use crate::faults::{logged, with_fault};
    let project = with_fault("never-answers", "timeout_seconds = 100");
    let (editor, _) = &mut Editor::start(&project, "auto", json!({}));
    editor.send(json!({"id": 7, "method": "textDocument/documentSymbol", "params": {"textDocument": editor.document("a.fake"), "workDoneToken": "t"}}));
    assert_eq!(editor.until(|message| message["params"]["token"] == "t")["params"]["value"]["kind"], "begin");
    eventually(|| logged(&project, "textDocument/documentSymbol") == 1);
    editor.notify("$/cancelRequest", json!({"id": 7}));
    assert_eq!(editor.until(|message| message["id"] == 7)["error"]["code"], -32800);
    eventually(|| logged(&project, "$/cancelRequest") == 1);
}

#[test]
fn a_buffer_stands_over_the_disk_only_while_it_has_unsaved_edits() {
    let project = Project::new("//- a.py\ndef saved(): ...\r\n");
    let (editor, _) = &mut Editor::start(&project, "syntax", json!({}));
    let text = |name: &str| format!("def {name}(): ...\n");
    let after_write = |editor: &mut Editor, name: &str| {
        editor.names("");
        project.write("a.py", text(name));
        editor.names("").concat()
    };
    editor.open("a.py", &text("saved"));
    assert_eq!(after_write(editor, "first"), "first 4");
    assert_has(&editor.at("hover", "a.py", 0, 5)["message"], "changed on disk");
    editor.type_in("a.py", &text("first"));
    assert_eq!(after_write(editor, "second"), "second 4", "it was reloaded");
    editor.type_in("a.py", &text("typed"));
    assert_eq!(after_write(editor, "third"), "typed 4");
    editor.type_in("a.py", &text("first"));
    assert_eq!(editor.names(""), ["third 4"], "the edit was undone");
    editor.type_in("a.py", &text("typed"));
    assert_eq!(after_write(editor, "typed"), "typed 4");
    editor.notify("textDocument/didSave", json!({"textDocument": editor.document("a.py")}));
    assert_eq!(after_write(editor, "formatted"), "formatted 4");
}

#[test]
fn nothing_that_an_editor_sends_ends_or_stops_it() {
    let project = Project::new("//- a.py\n");
    let folders = [project.outside("gone"), project.root.clone()]
        .map(|folder| json!({"uri": lsp_types::Url::from_file_path(folder).unwrap(), "name": "toy"}));
    let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["asciidoc", "markdown"]}}, "window": 7});
    let params = json!({"rootUri": "", "workspaceFolders": folders, "trace": "compact", "capabilities": capabilities});
    let command = project.program(&["lsp", "--backend", "syntax", "--stdio", "--clientProcessId=1"]);
    let (editor, _) = &mut Editor::start_with(&project, command, params);
    let document =
        json!({"uri": editor.document("a.py")["uri"], "languageId": "", "version": 1, "text": "'LONE'; kept = 1\n"});
    let opening = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": document}});
    editor.send_raw(&opening.to_string().replace("LONE", r"\ud83d"));
    assert_eq!(editor.names(""), ["kept 5"]);
    assert_eq!(editor.at("hover", "a.py", 0, 6)["contents"]["kind"], "markdown");
    assert_has(json!(editor.seen), "gone as a root");

    let untitled = json!({"uri": "untitled:Untitled-1", "languageId": "python", "version": 1, "text": "a = 1"});
    editor.notify("textDocument/didOpen", json!({"textDocument": untitled}));
    assert_eq!(editor.request("textDocument/documentSymbol", json!({"textDocument": untitled})), Value::Null);
    for (body, expected) in
        [("{\"id\": 1, ", "null -32700"), ("[]", "null -32600"), (r#"{"id": 3, "method": 4}"#, "3 -32600")]
    {
        editor.send_raw(body);
        assert_eq!(fields(&json!([editor.until(|message| message["error"].is_object())]), "id error/code"), [expected]);
    }
    assert_eq!(editor.names(""), ["kept 5"]);
}

#[cfg(unix)]
#[test]
fn an_editor_with_no_folder_is_told_why_there_is_no_root() {
    let project = Project::new("//- a.py\ndef a(): ...\n");
    let mut at_home = project.program(&["lsp"]);
    at_home.env("HOME", project.scratch.path());
    let (editor, _) = &mut Editor::start_with(&project, at_home, json!({"rootUri": null, "capabilities": {}}));
    assert_eq!(editor.at("documentSymbol", "a.py", 0, 0), Value::Null);
    assert_has(json!(editor.seen), "your home folder");
}

#[test]
fn lenses_are_refreshed_after_a_write_and_after_a_commit() {
    let project = Project::new("//- a.py\ndef a(): 1\n");
    let (editor, _) =
        &mut Editor::start(&project, "syntax", json!({"workspace": {"codeLens": {"refreshSupport": true}}}));
    editor.open("a.py", "def a(): 1\n");
    assert_eq!(editor.at("codeLens", "a.py", 0, 0), json!([]));
    let steps: [(&dyn Fn(), usize); 2] = [(&|| project.replace("a.py", "1", "22"), 1), (&|| project.commit(""), 0)];
    for (step, lenses) in steps {
        step();
        let asked = editor.until(|message| message["method"] == "workspace/codeLens/refresh");
        editor.send(json!({"id": asked["id"], "result": null}));
        assert_eq!(list(&editor.at("codeLens", "a.py", 0, 0)).len(), lenses);
    }
}

#[test]
fn a_file_that_the_editor_reads_otherwise_is_not_thereby_edited() {
    let japanese = encoding_rs::SHIFT_JIS.encode("# 商品の一覧を表示します。\n").0;
    for saved in [&b""[..], &japanese, "# coding: latin-1\n# é\n".as_bytes()] {
        let project = Project::new("");
        project.write("a.py", saved);
        let (editor, _) = &mut Editor::start(&project, "syntax", json!({}));
        editor.open("a.py", &format!("{}\n", String::from_utf8_lossy(saved).trim_end()));
        assert_eq!(editor.names(""), [""; 0]);
        project.write("a.py", [saved, b"def agent(): ...\n"].concat());
        assert_eq!(editor.names(""), ["agent 4"]);
    }
}
