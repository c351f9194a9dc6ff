//! Source that is not UTF-8.

use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::support::*;

#[test]
fn an_unstated_encoding_is_recognised_and_named() {
    let project = Project::new("");
    let client = &mut project.start();
    for (encoding, comment, word) in [
        // The second byte of 表 is a backslash.
        (SHIFT_JIS, "商品の一覧を表示します。", "一覧表"),
        (GBK, "显示所有商品的列表。", "商品列表"),
        (WINDOWS_1251, "Показывает список товаров.", "список"),
    ] {
        let method = format!("string Title() {{ return \"{word}\"; }}");
        project.write("a.cs", encoding.encode(&format!("class Menu {{\n  // {comment}\n  {method}\n}}\n")).0);
        let reply = client.call("get_source", json!({"name": "Title"}));
        assert_eq!(fields(&json!([reply]), "declarations/0/source coverage/complete"), [format!("{method} true")]);
        assert_has(
            &reply["coverage"]["notes"],
            &format!("a.cs is not valid Unicode, and was read as {}", encoding.name()),
        );
    }
}

#[test]
fn python_s_coding_line_wins_in_the_workspace_and_in_history() {
    let project = Project::new("");
    let client = &mut project.start();
    for (name, encoding, word) in [("cp932", SHIFT_JIS, "表"), ("euc_kr", EUC_KR, "표")] {
        let function = format!("def f(): return '{word}'");
        project.write("a.py", encoding.encode(&format!("# coding: {name}\n{function}\n")).0);
        project.commit("");
        for arguments in [json!({"name": "f"}), json!({"name": "f", "ref": "HEAD"})] {
            let reply = client.call("get_source", arguments);
            assert_eq!(fields(&json!([reply]), "declarations/0/source coverage/notes"), [format!("{function} []")]);
        }
    }
}

#[test]
fn a_stray_byte_is_admitted_only_where_it_could_hide_the_answer() {
    let project = Project::new("//- b.py\ndef größe(): ...\n");
    // Enough files that a search parses only those that may hold the name.
    (0..40).for_each(|n| project.write(&format!("f{n}.py"), "def plain(): ...\n"));
    project.write("a.py", ["größe()\n\ndef plain(): ...\n".as_bytes(), b"# caf\xe9\n"].concat());
    for command in ["search größe", "grep größe", "references größe"] {
        let arguments: Vec<&str> = command.split(' ').chain(["--backend", "syntax"]).collect();
        assert_has(project.run(&arguments).stderr, "incomplete: Not valid Unicode, so a wrong guess");
    }
    assert_eq!(
        [
            project.run(&["search", "plain"]).stderr.contains("a.py"),
            project.run(&["grep", "plain"]).stderr.contains("a.py")
        ],
        [false; 2]
    );
    let outline = project.run(&["outline", "a.py"]).stderr;
    assert!(outline.contains("not valid Unicode") && !outline.contains("Fix the syntax"), "{outline}");
    project.write("a.py", "größe()\n");
    assert_eq!(project.run(&["search", "größe"]).stderr, "");
}

#[test]
fn both_sides_of_a_change_are_read_alike() {
    let project = Project::new("");
    project.write("a.py", WINDOWS_1251.encode("def f(a='я'): ...\n").0);
    project.commit("");
    project.write("a.py", WINDOWS_1251.encode("def f(a='я'): ...\ndef g(): 'Показывает список товаров'\n").0);
    assert_eq!(project.start().changes(json!({})), ["g added"]);
    project.write("b.py", WINDOWS_1252.encode("def h(a='é'): ...\n").0);
    project.commit("");
    project.write("b.py", "def h(a='é'): ...\n");
    assert_eq!(project.start().changes(json!({})), [""; 0]);
}

#[test]
fn utf_16_without_a_mark_is_not_passed_over() {
    let project = Project::new("");
    project.write("a.py", "def wide(): ...\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    let output = project.run(&["search", "wide"]);
    assert_eq!(output.status, 2);
    assert_has(output.stderr, "UTF-16 without a byte order mark");
}
