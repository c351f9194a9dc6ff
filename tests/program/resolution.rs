//! What stands on resolution: freshness, mentions, depth, pages and the text of a reply.

use crate::support::*;

fn references(client: &mut Client, arguments: Value) -> Vec<String> {
    fields(&client.pages("find_references", "references", arguments).into(), "path line basis depth?")
}

fn definitions(client: &mut Client, path: &str, line: usize, name: &str) -> Vec<String> {
    let reply = client.call("find_definition", json!({"path": path, "line": line, "name": name}));
    fields(&reply["definitions"], "path line basis")
}

#[test]
fn an_edit_to_a_third_file_changes_the_next_answer() {
    let project = Project::new(
        "//- pots.py\nclass Pot:\n    def pour(self): ...\nclass Cup:\n    def pour(self): ...\n\
         //- make.py\nfrom pots import *\ndef make() -> Pot: ...\n\
         //- app.py\nfrom make import make\nmake().pour()\n",
    );
    let mut client = project.start();
    assert_eq!(references(&mut client, json!({"name": "Pot.pour"})), ["app.py 2 resolved"]);
    project.replace("make.py", "-> Pot", "-> Cup");
    assert_eq!(references(&mut client, json!({"name": "Pot.pour"})), [""; 0]);
    assert_eq!(definitions(&mut client, "app.py", 2, "pour"), ["pots.py 4 resolved"]);
}

#[test]
fn so_does_an_edit_to_a_manifest_and_a_broken_one_is_named() {
    let project = Project::new(
        "//- tsconfig.json\n{\"compilerOptions\": {\"paths\": {\"@tea\": [\"./green.ts\"]}}}\n\
         //- green.ts\nexport function brew() {}\n//- black.ts\nexport function brew() {}\n\
         //- app.ts\nimport { brew } from '@tea';\nbrew();\n",
    );
    let mut client = project.start();
    assert_eq!(definitions(&mut client, "app.ts", 2, "brew"), ["green.ts 1 resolved"]);
    project.replace("tsconfig.json", "green", "black");
    assert_eq!(definitions(&mut client, "app.ts", 2, "brew"), ["black.ts 1 resolved"]);
    project.write("tsconfig.json", "{\"compilerOptions\": ");
    let reply = client.call("find_definition", json!({"path": "app.ts", "line": 2, "name": "brew"}));
    assert_eq!(reply["coverage"]["complete"], false);
    assert_has(&reply["coverage"], "tsconfig.json could not be parsed");
}

#[test]
fn a_symbol_is_named_as_its_importers_write_it() {
    let project = Project::new(
        "//- Cargo.toml\n[package]\nname = \"tea-house\"\n//- src/lib.rs\nmod pots;\nmod jugs;\npub use pots::Pot;\n\
         //- src/pots.rs\npub struct Pot;\n//- src/jugs.rs\npub struct Pot(u8);\n",
    );
    assert_eq!(project.start().sources(json!({"name": "tea_house::Pot"})), ["pub struct Pot;"]);
}

#[test]
fn mentions_are_what_is_not_code() {
    let project = Project::new(&format!(
        "//- a.py\ndef brew(): ...\n# brew, brewing, brew\nbrew(), 'brew'\n//- notes.txt\n{}",
        "brew\n".repeat(12)
    ));
    let reply = project.start().call("find_references", json!({"name": "brew"}));
    assert_eq!(fields(&reply["references"], "line column"), ["3 1"]);
    assert_eq!(reply["mentions"]["total"], 15);
    let places = fields(&reply["mentions"]["places"], "path line");
    assert_eq!((places.len(), &places[..3]), (10, &["a.py 2", "a.py 3", "notes.txt 1"].map(String::from)[..]));
}

#[test]
fn a_caller_has_the_depth_of_the_shortest_way_to_it() {
    let project = Project::new(
        "//- a.py\nclass Base:\n    def save(self): ...\nclass Heir(Base):\n    def save(self): super().save()\n\
         def store(heir: Heir): heir.save()\n",
    );
    let callers = references(&mut project.start(), json!({"name": "Base.save", "relation": "callers", "depth": 2}));
    assert_eq!(callers, ["a.py 4 resolved 1", "a.py 5 dispatch 1"]);
}

#[test]
fn depth_follows_calls_and_lists_each_place_once() {
    let project = Project::new("//- a.py\ndef low(): top()\ndef middle(): low()\ndef top(): middle(); low()\n");
    let mut client = project.start();
    let callers = references(&mut client, json!({"name": "low", "relation": "callers", "depth": 5}));
    assert_eq!(callers, ["a.py 2 resolved 1", "a.py 3 resolved 1", "a.py 1 resolved 2", "a.py 3 resolved 2"]);
    let callees = references(&mut client, json!({"name": "low", "relation": "callees", "depth": 2}));
    assert_eq!(callees, ["a.py 3 resolved 1", "a.py 1 resolved 2", "a.py 2 resolved 2"]);
    client.fails("find_references", json!({"name": "low", "depth": 2}), "invalid_arguments depth");
    client.fails(
        "find_references",
        json!({"name": "low", "relation": "callers", "depth": 6}),
        "invalid_arguments depth",
    );
}

fn with_a_long_tail() -> Project {
    Project::new(&format!(
        "//- a.py\nclass Pot:\n    def pour(self): ...\nclass Jug(Pot):\n    def pour(self): ...\n\
         Pot().pour()\nJug().pour()\n//- b.py\ndef f(x):\n{0}//- c.py\ndef f(x):\n{0}",
        "    x.pour()\n".repeat(15)
    ))
}

#[test]
fn text_groups_by_basis_and_folds_a_long_tail() {
    let project = with_a_long_tail();
    let mut client = project.start_with(&["--backend", "syntax", "--format", "text"]);
    let text = client.text("find_references", json!({"name": "Pot.pour"}));
    assert_has(&text, "[resolved]\na.py\n 5: Pot().pour()\n[by dispatch, through an override or a base]\na.py\n 6: ");
    assert_has(&text, " 11 f: x.pour()\n[20 more by name, in each file]\nc.py 15\nb.py 5\n");
    assert_eq!(client.text("find_references", json!({"name": "Pot.pour", "skip": 12})).matches("x.pour()").count(), 20);
}

#[test]
fn a_later_page_is_not_older_than_the_files() {
    let project = with_a_long_tail();
    let mut client = project.start();
    let mut total = |skip: usize| {
        client.call("find_references", json!({"name": "Pot.pour", "take": 5, "skip": skip}))["paging"]["total"].take()
    };
    assert_eq!([total(0), total(5)], [32, 32]);
    project.write("c.py", "");
    assert_eq!(total(10), 17);
}

#[test]
fn what_depends_on_itself_or_goes_on_too_long_is_kept_by_name() {
    let chain: String = (0..5000).map(|n| format!("v{} = v{n}\n", n + 1)).collect();
    let project = Project::new(&format!(
        "//- a.py\nfrom b import spin\nclass Pot:\n    def pour(self): ...\nspin.pour()\n//- b.py\nfrom a import spin\n\
         //- long.py\nfrom a import Pot\nv0 = Pot()\n{chain}v5000.pour()\n"
    ));
    assert_eq!(references(&mut project.start(), json!({"name": "Pot.pour"})), ["a.py 4 name", "long.py 5003 name"]);
}

#[test]
fn a_type_that_doubles_on_each_line_is_bounded() {
    let aliases: String = (1..60).map(|n| format!("type T{n} = [T{0}, T{0}]\n", n - 1)).collect();
    let embeddings: String = (1..60)
        .map(|n| format!("type T{n} struct{{ T{0}; U{0} }}\ntype U{n} struct{{ T{0}; U{0} }}\n", n - 1))
        .collect();
    let project = Project::new(&format!(
        "//- a.ts\ndeclare const pair: T59; pair[0].pour()\nclass T0 {{ pour() {{}} }}\n{aliases}\
         //- a.go\npackage a\nfunc f(t T59) {{ t.Pour() }}\ntype T0 struct{{}}\ntype U0 struct{{}}\nfunc (T0) Pour() {{}}\n{embeddings}"
    ));
    assert_eq!(references(&mut project.start(), json!({"name": "T0.Pour", "filePath": "a.go"})), ["a.go 2 resolved"]);
    assert!(!definitions(&mut project.start(), "a.ts", 1, "pour").concat().contains("resolved"));
}

#[test]
fn a_body_that_was_left_unread_is_read_for_its_result() {
    let project = Project::new(
        "//- pots.py\nclass Pot:\n    def pour(self): ...\ndef make():\n    a_pot_with_a_long_name = Pot()\n    \
         return a_pot_with_a_long_name\n//- app.py\nfrom pots import make\nmake().pour()\n",
    );
    assert_eq!(definitions(&mut project.start(), "app.py", 2, "pour"), ["pots.py 2 resolved"]);
}

#[test]
fn so_is_a_test_that_other_code_uses() {
    let project = Project::new(
        "//- cases.py\nclass Pot:\n    def pour(self): ...\nclass Case:\n    def test_a(self): ...\n\n    @final\n    \
         def test_b(self) -> Pot: ...\n    def test_c(self) -> Pot: ...\n    again = test_c\n\
         //- app.py\nfrom cases import Case\nCase().test_b().pour()\nCase().again().pour()\nCase().test_a()\n",
    );
    let alone = || project.start_with(&["--backend", "syntax", "--no-share"]);
    let (mut first, mut second) = (alone(), alone());
    assert_eq!(references(&mut first, json!({"name": "Pot.pour"})), ["app.py 2 resolved", "app.py 3 resolved"]);
    assert_eq!(definitions(&mut second, "app.py", 4, "test_a"), ["cases.py 4 resolved"]);
}

#[test]
fn a_package_is_found_by_its_name_once_it_is_there() {
    let project = Project::new("//- app.py\nfrom tea import brew\nbrew()\n//- other.py\ndef brew(): ...\n");
    let mut client = project.start();
    assert_eq!(definitions(&mut client, "app.py", 2, "brew"), ["app.py 1 resolved"]);
    project.write("packages/tea/__init__.py", "\ndef brew(): ...\n");
    assert_eq!(definitions(&mut client, "app.py", 2, "brew"), ["packages/tea/__init__.py 2 resolved"]);
}

#[test]
fn what_a_function_returns_is_used_outside_it() {
    let project = Project::new(
        "//- kit.ts\nexport function kit() {\n  function rinse() {}\n  return { rinse,\n    pour() {} }\n}\n\
         //- app.ts\nimport { kit } from './kit'\nkit().pour()\nkit().rinse()\nconst serve = any => any.pour()\n",
    );
    let client = &mut project.start();
    let mut uses = |line: usize, name: &str| {
        let reply = client.call("find_definition", json!({"path": "kit.ts", "line": line, "name": name}));
        references(client, json!({"symbolKey": reply["definitions"][0]["symbolKey"]}))
    };
    assert_eq!(uses(4, "pour"), ["app.ts 2 resolved", "app.ts 4 name"]);
    assert_eq!(uses(2, "rinse"), ["kit.ts 3 resolved", "app.ts 3 dispatch"]);
}

#[test]
fn what_is_added_to_a_library_keeps_its_uses() {
    let project = Project::new(
        "//- more.d.ts\ndeclare module 'tea' { export function boil(): void }\n\
         declare global { interface Array<T> { last(): T } }\n//- app.ts\nimport { boil } from 'tea'\nboil();\n[1].last()\n",
    );
    let client = &mut project.start();
    assert_eq!(references(client, json!({"name": "boil"})), ["app.ts 1 name", "app.ts 2 name"]);
    assert_eq!(references(client, json!({"name": "last"})), ["app.ts 3 name"]);
}

#[test]
fn an_attribute_is_used_without_its_suffix() {
    let project =
        Project::new("//- A.cs\nclass AuditAttribute {}\n[Audit] class Shop {}\nclass Other { int Audit; }\n");
    assert_eq!(references(&mut project.start(), json!({"name": "AuditAttribute"})), ["A.cs 2 resolved"]);
}

#[test]
fn a_name_in_a_class_may_mean_a_member_that_is_declared_below_it() {
    let project = Project::new(
        "//- a.py\nclass Headers:\n    def add(self, values: set[str]): return set(values)\n    def set(self): ...\n",
    );
    assert_eq!(references(&mut project.start(), json!({"name": "Headers.set"})), ["a.py 2 name"]);
}
