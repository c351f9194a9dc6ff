//! What real servers add to an edit: diagnostics, rulings on a rename, and spans where there is no grammar.

use super::*;

/// The last file of `fixture` has `BAD` in `user`, on line 3. It is right as `good`, and a type error as `bad`.
fn reports(language: &str, server: &str, fixture: &str, [good, bad]: [&str; 2]) {
    let path = fixture.rsplit("//- ").next().unwrap().lines().next().unwrap();
    let project = served(&fixture.replace("BAD", good), language, server, "");
    let mut client = project.start_with(&["--trust"]);
    for (text, expected) in [(good, 0), (bad, 1), (good, 0), (bad, 1)] {
        project.write_all(&fixture.replace("BAD", text));
        let reply = client.call("get_diagnostics", json!({"path": path}));
        let mut errors = fields(&reply["diagnostics"], "severity line enclosing");
        errors.retain(|found| found.starts_with("error"));
        assert_eq!(errors, vec!["error 3 user"; expected], "{reply}");
        assert!(
            reply["coverage"]["complete"] == true && list(&reply["coverage"]["backends"]).contains(&json!(server)),
            "{reply}"
        );
    }
}

#[test]
fn diagnostics_of_python() {
    for server in ["ty", "pyright"] {
        reports("python", server, "//- a.py\ndef one(n: int): ...\ndef user():\n    one(BAD)\n", ["1", "'a'"]);
    }
}

#[test]
fn diagnostics_of_typescript() {
    let fixture = format!(
        "{TS_CONFIG}//- a.ts\nfunction one(n: number) {{ return n; }}\nexport function user() {{\n  one(BAD);\n}}\n"
    );
    for server in ["tsc", "typescript-language-server"] {
        reports("typescript", server, &fixture, ["1", "'a'"]);
    }
}

#[test]
fn diagnostics_of_compiled_languages() {
    reports(
        "go",
        "gopls",
        &format!("{GO_MODULE}//- a.go\npackage toy\nfunc user() int {{\n\treturn BAD\n}}\n"),
        ["1", "\"a\""],
    );
    reports(
        "rust",
        "rust-analyzer",
        &format!("{CARGO}//- src/lib.rs\nfn one(_: u8) {{}}\npub fn user() {{\n    one(BAD);\n}}\n"),
        ["1", "1, 2"],
    );
    reports("c", "clangd", "//- a.c\nint one(int n);\nint user(void) {\n  return one(BAD);\n}\n", ["1", "1, 2"]);
}

#[test]
fn a_server_settles_what_the_source_does_not() {
    let fixture = "package toy
import \"slices\"
type Doc struct{}
func (Doc) «Save¦Store»() {}
type Game struct{}
func (Game) Save() {}
func f(docs []Doc, games []Game) {
	slices.Collect(slices.Values(docs))[0].«Save¦Store»()
	slices.Collect(slices.Values(games))[0].Save()
}
";
    let project =
        served(&format!("{}//- a.go\n{}", GO_MODULE.replace("22", "23"), one_side(fixture, 0)), "go", "gopls", "");
    let mut client = project.start_with(&["--write"]);
    client.fails(
        "rename_symbol",
        json!({"name": "Doc.Save", "newName": "Store", "backend": "syntax"}),
        "rename_incomplete",
    );
    client.call("find_references", json!({"name": "Game.Save"}));
    client.call("rename_symbol", json!({"name": "Doc.Save", "newName": "Store"}));
    assert_eq!(project.read("a.go"), one_side(fixture, 1));
}

#[test]
fn every_edit_by_a_server_s_spans() {
    let library =
        "package toy\n\n// Doc.\nfunc «fee¦cost»() int { return «1¦2» }\n«\nfunc spare() {}¦\nfunc fresh() {}»\n";
    let user = "package toy\n\nfunc f() int { return «fee¦cost»() }\n\nfunc g(fee int) int { return fee }\n";
    let files = |side| format!("//- a.go\n{}//- b.go\n{}", one_side(library, side), one_side(user, side));
    let project = served(&format!("{GO_MODULE}{}", files(0)), "go", "gopls", "grammar = false");
    let mut client = project.start_with(&["--write"]);
    client.fails("replace_member", json!({"name": "fee", "memberCode": "func fee() int { return 2"}), "invalid_code");
    let replaced = client.call("replace_member", json!({"name": "fee", "memberCode": "func fee() int { return 2 }"}));
    assert_has(&replaced["coverage"]["notes"], "has no grammar");
    client.fails("delete_member", json!({"name": "fee"}), "symbol_in_use");
    client.call("delete_member", json!({"name": "spare"}));
    client.call("insert_member", json!({"name": "fee", "position": "after", "memberCode": "func fresh() {}"}));
    client.fails("rename_symbol", json!({"name": "fee", "newName": "fresh"}), "name_conflict");
    client.call("rename_symbol", json!({"name": "fee", "newName": "cost"}));
    assert_eq!(format!("//- a.go\n{}//- b.go\n{}", project.read("a.go"), project.read("b.go")), files(1));
}
