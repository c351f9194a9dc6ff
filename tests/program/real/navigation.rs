//! One program in each language: `enter` calls `Door`'s `open`, `pass` calls an unrelated namesake, `any` calls through
//! the base, and `Door`'s `open` calls the standard library.

use super::*;

struct Case<'a> {
    language: &'a str,
    server: &'a str,
    fixture: String,
    /// The library's function, and the start of its source.
    external: (&'a str, &'a str),
}

fn place_of(project: &Project, file: &str, marker: &str, name: &str) -> Value {
    let path = project.git("ls-files").lines().find(|path| path.contains(file)).unwrap().to_owned();
    let line = std::fs::read_to_string(project.root.join(&path))
        .unwrap()
        .lines()
        .position(|line| line.contains(marker))
        .unwrap()
        + 1;
    json!({"path": path, "line": line, "name": name})
}

fn check(Case { language, server, fixture, external }: Case<'_>) {
    let project = served(&fixture, language, server, "");
    let database = json!([{"directory": project.root, "file": "use.cpp", "command": "c++ -c use.cpp"}]);
    project.write("compile_commands.json", database.to_string());
    project.commit("//- .git/info/exclude\n.cache\n");
    let client = &mut project.start_with(&["--trust"]);
    let key = client.key("Door.open");

    let defined = client.call("find_definition", place_of(&project, "use.", "enter(", "open"));
    assert_eq!(
        fields(&defined["definitions"], "symbolKey exact external"),
        [format!("{} true false", key.as_str().unwrap())]
    );
    assert!(list(&defined["coverage"]["backends"]).contains(&json!(server)), "{defined}");
    let local = client.call("find_definition", place_of(&project, "use.", "// local", "door"))["definitions"].take();
    assert_eq!(fields(&local, "name kind exact"), ["door variable true"]);
    client.fails("get_source", json!({"symbolKey": local[0]["symbolKey"]}), "unsupported_symbol");

    let library =
        client.call("find_definition", place_of(&project, "lib.", external.0, external.0))["definitions"][0].take();
    assert_eq!((&library["external"], &library["name"]), (&json!(true), &json!(external.0)));
    let viewed = project.run(&[
        "call",
        "view_external_definition",
        &json!({"symbolKey": library["symbolKey"]}).to_string(),
        "--trust",
    ]);
    assert_has(viewed.stdout, external.1);

    let mut related = |name: &str, relation: &str| {
        fields(
            &client.pages("find_references", "references", json!({"name": name, "relation": relation})).into(),
            "enclosing exact",
        )
    };
    for relation in ["callers", "references"] {
        let found = related("Door.open", relation);
        assert!(found[0] == "enter true" && found.len() == 2 && found[1].starts_with("any "), "{relation}: {found:?}");
    }
    assert_eq!(related("enter", "callees"), ["Door.open true"]);
    let exact = server != "pyright";
    assert_eq!(related("Opener.open", "implementations"), [format!("Door.open {exact}")]);
    assert_has(related("Opener", "implementations").join(", "), &format!("Door {exact}"));
    let found = client.call("search_text", json!({"pattern": "gate.open("}));
    assert_eq!(found["matches"][0]["symbolKey"], client.key("pass_by"));

    let path = place_of(&project, "lib.", "", "")["path"].take();
    project.replace(path.as_str().unwrap(), "fee(", "fee_now(");
    let reply =
        client.call("batch", json!({"operations": [{"tool": "changed_symbols", "args": {"includeCallers": true}}]}));
    let removed = list(&reply["results"][0]["symbols"]).iter().find(|entry| entry["change"] == "removed").unwrap();
    assert!(fields(&removed["callers"], "enclosing touched").contains(&"charge false".to_owned()), "{removed}");
}

#[test]
fn rust() {
    let files = "//- src/lib.rs\nmod r#use;\npub trait Opener { fn open(&self); }\npub struct Door;\npub struct Gate;\n\
        impl Opener for Door { fn open(&self) { std::mem::forget(1); } }\nimpl Gate { pub fn open(&self) {} }\npub fn fee() {}\n\
        //- src/use.rs\nuse crate::*;\nfn enter(door: Door) { door.open();\n  let _ = door; // local\n}\nfn pass_by(gate: Gate) { gate.open(); }\n\
        fn any(one: &dyn Opener) { one.open(); }\nfn charge() { fee(); }\n";
    check(Case {
        language: "rust",
        server: "rust-analyzer",
        fixture: format!("{CARGO}{files}"),
        external: ("forget", "fn forget<T>"),
    });
}

#[test]
fn go() {
    let files = "//- lib.go\npackage toy\nimport \"strings\"\ntype Opener interface{ open() }\ntype Door struct{}\ntype Gate struct{}\n\
        func (Door) open() { strings.TrimSpace(\"\") }\nfunc (Gate) open(wide ...bool) {}\nfunc fee() {}\n\
        //- use.go\npackage toy\nfunc enter(door Door) { door.open()\n\t_ = door // local\n}\nfunc pass_by(gate Gate) { gate.open() }\n\
        func any(one Opener) { one.open() }\nfunc charge() { fee() }\n";
    check(Case {
        language: "go",
        server: "gopls",
        fixture: format!("{GO_MODULE}{files}"),
        external: ("TrimSpace", "func TrimSpace("),
    });
}

fn python(server: &str) {
    let files = "//- lib.py\nimport textwrap\nclass Opener:\n    def open(self): ...\nclass Door(Opener):\n    def open(self): textwrap.dedent('')\n\
        class Gate:\n    def open(self): ...\ndef fee(): ...\n\
        //- use.py\nfrom lib import Door, Gate, Opener, fee\ndef enter(door: Door): door.open(); (\n    door  # // local\n)\n\
        def pass_by(gate: Gate): gate.open()\ndef any(one: Opener): one.open()\ndef charge(): fee()\n";
    check(Case { language: "python", server, fixture: files.to_owned(), external: ("dedent", "def dedent(") });
}

#[test]
fn ty() {
    python("ty");
}

#[test]
fn pyright() {
    python("pyright");
}

fn typescript(server: &str) {
    let files = "//- lib.ts\nexport interface Opener { open(): void }\nexport class Door implements Opener { open(): void { parseFloat(''); } }\n\
        export class Gate { open(wide?: 1): void {} }\nexport function fee(): void {}\n\
        //- use.ts\nimport { Door, Gate, Opener, fee } from './lib';\nfunction enter(door: Door) { door.open();\n  door; // local\n}\n\
        function pass_by(gate: Gate) { gate.open(); }\nfunction any(one: Opener) { one.open(); }\nfunction charge() { fee(); }\n";
    check(Case {
        language: "typescript",
        server,
        fixture: format!("{TS_CONFIG}{files}"),
        external: ("parseFloat", "function parseFloat("),
    });
}

#[test]
fn native_typescript() {
    typescript("tsc");
}

#[test]
fn typescript_language_server() {
    typescript("typescript-language-server");
}

#[test]
fn cpp() {
    let files = "//- lib.h\n#include <unistd.h>\nstruct Opener { virtual void open() = 0; };\nstruct Door : Opener { void open() override { getpid(); } };\n\
        struct Gate { void open() {} };\ninline void fee() {}\n\
        //- use.cpp\n#include \"lib.h\"\nvoid enter(Door door) { door.open();\n  (void)door; // local\n}\nvoid pass_by(Gate gate) { gate.open(); }\n\
        void any(Opener &one) { one.open(); }\nvoid charge() { fee(); }\n";
    check(Case { language: "cpp", server: "clangd", fixture: files.to_owned(), external: ("getpid", "pid_t getpid") });
}

#[test]
fn a_call_on_an_untyped_value_is_possible_and_lsp_leaves_it_out() {
    let project = served(
        "//- a.py\nclass Field:\n    def value(self): ...\ndef read(field):\n    return field.value()\n",
        "python",
        "ty",
        "",
    );
    let client = &mut project.start_with(&[]);
    let mut callers = |backend| {
        fields(
            &client.call("find_references", json!({"name": "value", "relation": "callers", "backend": backend}))["references"],
            "line exact",
        )
    };
    assert_eq!((callers("auto"), callers("lsp")), (vec!["4 false".to_owned()], vec![]));
}

fn callers(client: &mut Client, name: &str, relation: &str) -> Vec<String> {
    fields(
        &client.call("find_references", json!({"name": name, "relation": relation}))["references"],
        "path line exact",
    )
}

#[test]
fn python_aliases_mixins_attributes_and_generated_code() {
    let files = "//- .gitignore\ngen\n//- gen/api.py\ndef stub(): ...\n//- lib.py\ndef fetch(): ...\nclass Root:\n  def run(self): self.hook()\n  def hook(self): ...\n\
        class Mixin:\n  def hook(self): self.size = 1\nclass Both(Mixin, Root): ...\n\
        //- use.py\nfrom lib import Mixin, fetch as get\nfrom gen.api import stub\nfrom absent import lost\nget(), Mixin().size, stub(), lost()\n";
    for server in ["ty", "pyright"] {
        let project = served(files, "python", server, "");
        let client = &mut project.start_with(&[]);
        // Neither server lists a call through an alias, so it is resolution that finds it.
        assert_eq!(callers(client, "fetch", "callers"), ["use.py 4 false"], "{server}");
        assert_eq!(callers(client, "Mixin.hook", "callers"), ["lib.py 3 false"], "{server}");
        let mut defined = |name| {
            fields(
                &client.call("find_definition", json!({"path": "use.py", "line": 4, "name": name}))["definitions"],
                "name line exact",
            )
        };
        assert_eq!(
            (defined("size"), defined("stub")),
            (vec!["size 6 true".to_owned()], vec!["stub 1 true".to_owned()]),
            "{server}"
        );
        assert!(!defined("lost").concat().contains("true"), "{server}");
        project.write("gen/api.py", "def other(): ...\ndef stub(): ...\n");
        assert_eq!(defined("stub"), ["stub 2 true"], "{server}");
    }
}

#[test]
fn go_files_outside_the_server_s_build_are_possible() {
    let files = "//- a.go\npackage toy\ntype Shape interface{ Area() int }\ntype Disc struct{}\ntype Other struct{}\nfunc (Disc) Area() int { return 0 }\nfunc (Other) Area() {}\n\
        //- b.go\n//go:build special\n\npackage toy\ntype Box struct{}\nfunc (Box) Area() int { return 0 }\n";
    let project = served(&format!("{GO_MODULE}{files}"), "go", "gopls", "");
    assert_eq!(callers(&mut project.start_with(&[]), "Shape", "implementations"), ["a.go 3 true", "b.go 4 false"]);
}

#[test]
fn cpp_constructors_and_operators_are_used_without_their_names() {
    let project = served(
        "//- a.cpp\nstruct P {\n  P(int);\n  bool operator<(P);\n};\nvoid f() {\n  P a(1);\n  P b{2};\n  a < b;\n}\n",
        "cpp",
        "clangd",
        "",
    );
    let client = &mut project.start_with(&[]);
    assert_eq!(callers(client, "P.P", "callers"), ["a.cpp 6 true", "a.cpp 7 true"]);
    assert_eq!(callers(client, "operator<", "callers"), ["a.cpp 8 true"]);
}

#[test]
fn a_server_settles_inferred_types_where_it_can_prove_them() {
    let source = |a: &str, b: &str| {
        format!(
            "//- a.ts\nimport {{ base }} from './b';\nexport function same() {{ return {a} + 1; }}\nexport function other() {{ return {b}; }}\n\
             export function vague() {{ return JSON.parse('{a}'); }}\nexport function local() {{ class L {{ x = {a}; }} return [new L(), {a}] as [L, number]; }}\n\
             export function through() {{ return [base(), {a} > 0][0]; }}\n//- b.ts\nexport function base() {{ return {b}; }}\n"
        )
    };
    for server in ["tsc", "typescript-language-server"] {
        let project = served(&format!("{TS_CONFIG}{}", source("1", "3")), "typescript", server, "");
        project.write_all(&source("2", "'c'"));
        let client = &mut project.start_with(&["--backend", "lsp"]);
        let expected = [
            "same body-only",
            "other signature-changed inferred-type",
            "vague unknown inferred-type",
            "local unknown inferred-type",
            "x body-only",
            "through signature-changed inferred-type",
            "base signature-changed inferred-type",
        ];
        assert_eq!(client.changes(json!({})), expected, "{server}");
        assert_eq!(client.changes(json!({"backend": "auto"})), expected, "the server was left with the present texts");
    }
    let project =
        served(&format!("{GO_MODULE}//- a.go\npackage toy\nvar Same = 1\nvar Other = 1\n"), "go", "gopls", "");
    project.write("a.go", "package toy\nvar Same = 2\nvar Other = \"\"\n");
    assert_eq!(
        project.start_with(&["--backend", "lsp"]).changes(json!({})),
        ["Same body-only", "Other signature-changed inferred-type"]
    );
}
