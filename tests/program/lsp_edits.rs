//! Rename and the call hierarchy, for an editor.

use crate::editor::Editor;
use crate::support::*;

const SHOP: &str = "//- lib.py\ndef fee(rate):\n    return round(rate)\n\
    //- shop.py\nfrom lib import fee, fee as charge\nimport os\ndef bill(thing):\n    return '🦊', fee(rate=1), fee(2), thing.run()\ncharge(3)\n\
    //- jobs.py\nclass Job:\n    def run(self): ...\n";

fn rename(editor: &mut Editor, path: &str, [line, character]: [u32; 2], new: &str) -> Value {
    let position = json!({"line": line, "character": character});
    editor.request(
        "textDocument/rename",
        json!({"textDocument": editor.document(path), "position": position, "newName": new}),
    )
}

fn edits_in(editor: &Editor, edit: &Value, path: &str) -> Vec<String> {
    fields(&edit["changes"][format!("{}/{path}", editor.root)], "range/start/line range/start/character newText")
}

#[test]
fn a_rename_is_of_the_editor_s_texts_and_writes_nothing() {
    let project = Project::new(SHOP);
    let (mut editor, offered) =
        Editor::start(&project, "syntax", json!({"textDocument": {"rename": {"prepareSupport": true}}}));
    assert_eq!(offered["renameProvider"], json!({"prepareProvider": true}));
    editor.open("lib.py", &project.read("lib.py"));
    editor.type_in("lib.py", &format!("# Unsaved.\n{}", project.read("lib.py")));
    assert_eq!(editor.at("prepareRename", "shop.py", 3, 18)["placeholder"], "fee");
    let edit = rename(&mut editor, "shop.py", [3, 18], "cost");
    assert_eq!(edits_in(&editor, &edit, "lib.py"), ["1 4 cost"]);
    assert_eq!(edits_in(&editor, &edit, "shop.py"), ["0 16 cost", "0 21 cost", "3 17 cost", "3 30 cost"]);
    let edit = rename(&mut editor, "lib.py", [2, 18], "share");
    assert_eq!(edits_in(&editor, &edit, "lib.py"), ["1 8 share", "2 17 share"]);
    assert_eq!(edits_in(&editor, &edit, "shop.py"), ["3 21 share"]);
    assert!(project.is_untouched());
}

#[test]
fn a_rename_that_cannot_be_made_says_why() {
    let project = Project::new(SHOP);
    let (mut editor, offered) = Editor::start(&project, "syntax", json!({}));
    assert_eq!(offered["renameProvider"], true);
    assert_eq!(editor.at("prepareRename", "shop.py", 3, 6), Value::Null);
    assert_has(editor.at("prepareRename", "shop.py", 1, 8), "outside the roots");
    assert_has(editor.at("prepareRename", "shop.py", 4, 1), "another name for fee");
    assert_has(rename(&mut editor, "jobs.py", [1, 9], "go"), "shop.py:4");
    assert_has(rename(&mut editor, "lib.py", [0, 5], "thing"), "name_conflict");
    assert_has(rename(&mut editor, "lib.py", [0, 10], "round"), "name_conflict");
    editor.open("shop.py", &project.read("shop.py"));
    editor.names("fee");
    project.replace("shop.py", "import os\n", "");
    assert_has(rename(&mut editor, "lib.py", [0, 5], "cost"), "reload it");
}

#[test]
fn calls_in_and_out() {
    let project = Project::new(SHOP);
    let (mut editor, _) = Editor::start(&project, "syntax", json!({}));
    let fee = editor.at("prepareCallHierarchy", "lib.py", 0, 5)[0].take();
    let incoming = editor.request("callHierarchy/incomingCalls", json!({"item": fee}));
    assert_eq!(
        fields(&incoming, "from/name fromRanges/0/start/line fromRanges/1/start/character?"),
        ["bill 3 30", "shop.py 4"]
    );
    let outgoing = editor.request("callHierarchy/outgoingCalls", json!({"item": incoming[0]["from"]}));
    assert_eq!(fields(&outgoing, "to/name fromRanges/0/start/character fromRanges/1/start/character"), ["fee 17 30"]);
    editor.names("fee");
    assert_has(json!(editor.seen), "1 more place matched only by name");
    assert_eq!(editor.request("callHierarchy/incomingCalls", json!({"item": incoming[1]["from"]})), json!([]));
}
