//! Navigation with no server. `real/navigation.rs` has the same with servers.

use crate::support::*;

const FIELDS: &str = "
//- base.py
class Field:
    def value(self): ...
class Char(Field):
    def value(self): return clean(super().value())
class Slug(Char): ...
def clean(a): ...
//- other/util.py
def clean(a): ...
//- other/use.py
from base import clean
def read(field, clean_up):
    # field.value()
    total = f'{field.value()}' + 'value'
    return clean(total), field.value, clean_up
";

fn related(client: &mut Client, name: &str, relation: &str) -> Vec<String> {
    fields(
        &client.pages("find_references", "references", json!({"name": name, "relation": relation})).into(),
        "path line enclosing exact",
    )
}

#[test]
fn a_resolved_use_has_only_its_target_and_is_not_exact() {
    let project = Project::new(FIELDS);
    let client = &mut project.start();
    let mut defined =
        |arguments: Value| fields(&client.call("find_definition", arguments)["definitions"], "path line kind exact");
    assert_eq!(defined(json!({"path": "other/use.py", "line": 5, "name": "clean"})), ["base.py 6 function false"]);
    assert_eq!(defined(json!({"path": "other/use.py", "line": 5, "column": 19})), ["other/use.py 4 variable false"]);
    assert_eq!(
        defined(json!({"path": "other/use.py", "line": 5, "name": "clean_up"})),
        ["other/use.py 2 variable false"]
    );
    client.fails("find_definition", json!({"path": "base.py", "line": 1, "name": "absent"}), "invalid_arguments name");
    client.fails("find_definition", json!({"path": "base.py", "line": 1, "column": 99}), "invalid_arguments column");
    client.fails("find_definition", json!({"path": "base.py", "line": 99, "column": 1}), "invalid_arguments line");
}

#[test]
fn a_definition_that_is_not_found_comes_with_where_else_it_may_be() {
    let project = Project::new("//- a.py\nimport gone\ngone.far()\n");
    let reply = project.start().call("find_definition", json!({"path": "a.py", "line": 2, "name": "far"}));
    assert_eq!(reply["definitions"], json!([]));
    assert_has(&reply["coverage"]["notes"], "a library's");
}

#[test]
fn all_four_relations() {
    let project = Project::new(FIELDS);
    let client = &mut project.start();
    let calls = ["base.py 4 Char.value false", "other/use.py 4 read false"];
    assert_eq!(related(client, "Field.value", "callers"), calls);
    assert_eq!(related(client, "Field.value", "references"), [&calls[..], &["other/use.py 5 read false"]].concat());
    assert_eq!(related(client, "Field", "implementations"), ["base.py 3 Char false", "base.py 5 Slug false"]);
    assert_eq!(related(client, "Field.value", "implementations"), ["base.py 4 Char.value false"]);
    assert_eq!(
        related(client, "read", "callees"),
        ["base.py 6 clean false", "base.py 2 Field.value false", "base.py 4 Char.value false"]
    );
}

#[test]
fn uses_under_other_names() {
    let project = Project::new(
        "//- lib.py\ndef fetch(): ...\nclass Base:\n  def __init__(self): ...\n\
         //- use.py\nfrom lib import (\n  Base as B,\n  fetch as get,\n)\nclass Sub(B): ...\ndef run(): get(), Sub()\n\
         //- page.ts\nexport default function () {}\n//- app.ts\nimport show from './page';\nswitch (1) { default: show(); }\n\
         //- a.rs\nconst LIMIT: u8 = 1;\nfn f() { println!(\"LIMIT {LIMIT}\"); }\n",
    );
    let client = &mut project.start();
    assert_eq!(related(client, "fetch", "callers"), ["use.py 6 run false"]);
    assert_eq!(related(client, "Base", "implementations"), ["use.py 5 Sub false"]);
    assert_eq!(related(client, "Base.__init__", "callers"), ["use.py 6 run false"]);
    assert_eq!(related(client, "default", "references"), ["app.ts 1 null false", "app.ts 2 null false"]);
    assert_eq!(related(client, "LIMIT", "references"), ["a.rs 2 f false"]);
    assert_eq!(
        client.call("find_definition", json!({"path": "use.py", "line": 6, "name": "get"}))["definitions"][0]["name"],
        "fetch"
    );
}

#[test]
fn implementations_of_traits_and_go_interfaces() {
    let project = Project::new(
        "//- a.rs\ntrait Weigh { fn weigh(); }\nimpl Weigh for Bag { fn weigh() {} }\nimpl Box { fn weigh() {} }\n\
         //- a.go\npackage a\ntype Opener interface { Open(); Shut() }\ntype Door int\ntype Gate int\nfunc (Door) Open() {}\nfunc (Door) Shut() {}\nfunc (Gate) Open() {}\n",
    );
    let client = &mut project.start();
    assert_eq!(related(client, "Weigh", "implementations"), ["a.rs 2 impl Weigh for Bag false"]);
    assert_eq!(related(client, "Weigh.weigh", "implementations"), ["a.rs 2 Bag.weigh false"]);
    assert_eq!(related(client, "Opener", "implementations"), ["a.go 3 Door false"]);
    assert_eq!(related(client, "Opener.Open", "implementations"), ["a.go 5 Door.Open false"]);
}

#[test]
fn callers_that_a_diff_forgot() {
    let project = Project::new(
        "//- lib.py\ndef fee(a): ...\nRATE = 1\nclass Till:\n  def __init__(self): ...\n\
         //- x.py\ndef x(): fee(\n  1,\n)\n//- y.py\ndef y(): fee(RATE)\nalias = fee\nt: Till = Till()\n",
    );
    project.write_all("//- lib.py\ndef fee(a, b): ...\nclass Till:\n  def __init__(self, a): ...\n//- x.py\ndef x(): fee(\n  1,\n  2,\n)\n");
    let reply = project.start().call("changed_symbols", json!({"includeCallers": true}));
    let callers = |name: &str| {
        let entry = list(&reply["symbols"]).iter().find(|entry| entry["name"] == name).unwrap();
        entry.get("callers").map(|callers| fields(callers, "path line column touched").join(", "))
    };
    assert_eq!(callers("fee").unwrap(), "x.py 1 10 true, y.py 1 10 false");
    assert_eq!(callers("RATE").unwrap(), "y.py 1 14 false");
    assert_eq!(callers("__init__").unwrap(), "y.py 3 11 false");
    assert_eq!(callers("x"), None);
}

#[test]
fn text_search() {
    let project = Project::new(
        "//- a.py\ndef f():\r\n  '🦊' + g(1)\r\n//- notes.txt\ng(1) g(2)\rg(3)\n//- blob.bin\n\0\0\0\0g(1)\n//- .gitignore\nout\n//- out\ng(1)\n",
    );
    let client = &mut project.start();
    let mut found = |arguments: Value| {
        fields(&client.pages("search_text", "matches", arguments).into(), "path line column symbolKey")
    };
    assert_eq!(found(json!({"pattern": "g(1)"})), ["a.py 2 10 sb . toy . `a.py`/f().", "notes.txt 1 1 null"]);
    assert_eq!(
        found(json!({"pattern": r"g\(\d\)$", "regex": true, "take": 1, "path": "*.txt"})),
        ["notes.txt 1 6 null", "notes.txt 2 1 null"]
    );
    assert_eq!(found(json!({"pattern": "^", "regex": true, "language": "python"})).len(), 2);
    for pattern in ["(", "a\nb", "", "((a{1000}){1000}){1000}"] {
        client.fails("search_text", json!({"pattern": pattern, "regex": true}), "invalid_arguments pattern");
    }
}

#[test]
fn a_batch_survives_failures_and_keeps_within_the_budget() {
    let project = Project::new(FIELDS);
    let read = json!({"tool": "get_source", "args": {"name": "read"}, "id": "r"});
    let failing = [
        json!({"tool": "get_source", "args": {"symbolKey": "?"}}),
        json!({"tool": "batch"}),
        json!({"tool": "nothing"}),
    ];
    let reply =
        project.start().call("batch", json!({"operations": ([&failing[..], std::slice::from_ref(&read)].concat())}));
    assert_eq!(
        fields(&reply["results"], "id? errorCode? fullName?"),
        ["invalid_symbol_key", "invalid_arguments", "invalid_arguments", "r read()"]
    );
    assert_eq!(reply["summary"], json!({"total": 4, "succeeded": 1, "failed": 3}));

    let client = &mut project.start_with(&["--backend", "syntax", "--max-response-chars", "4000"]);
    let reply = client.call("batch", json!({"operations": vec![read.clone(); 9]}));
    assert!(reply.to_string().len() <= 4000 && reply["summary"]["omitted"].as_u64() > Some(5), "{reply}");
    assert_eq!(fields(&json!([reply]), "results/0/success results/8/omitted coverage/complete"), ["true true false"]);
    client.fails("batch", json!({"operations": vec![read; 51]}), "invalid_arguments operations");
}

#[test]
fn only_what_a_server_named_is_external() {
    let project = Project::new("//- ../secret.py\ndef secret(): ...\n");
    let folders = project
        .outside("secret.py")
        .components()
        .skip(1)
        .map(|part| format!("`{}`/", part.as_os_str().display()))
        .collect::<String>();
    let key = json!({"symbolKey": format!("sb external . . {folders}secret().")});
    let client = &mut project.start();
    client.fails("view_external_definition", key.clone(), "symbol_not_found symbolKey");
    assert_has(client.fails("get_source", key, "unsupported_symbol"), "view_external_definition");
}

#[test]
fn lua_is_navigated_with_no_server() {
    let project = Project::new(
        "//- till/init.lua\nlocal M = {}\n-- add\nfunction M.add(cents) return cents + 1 end\nreturn M\n\
         //- other.lua\nlocal M = {}\nfunction M.add() end\nreturn M\n\
         //- pay.lua\nlocal till = require('till')\nlocal function pay(sum)\n  return till.add(sum), 'add'\nend\n",
    );
    let client = &mut project.start();
    let mut first_definition = |name: &str| {
        let found = client.call("find_definition", json!({"path": "pay.lua", "line": 3, "name": name}));
        fields(&found["definitions"], "path line").remove(0)
    };
    assert_eq!([first_definition("add"), first_definition("sum")], ["till/init.lua 3", "pay.lua 2"]);
    let uses = client.call("find_references", json!({"name": "add", "filePath": "till/init.lua"}));
    assert_eq!(fields(&uses["references"], "path line"), ["pay.lua 3"]);
}

#[test]
fn with_no_server_each_call_is_followed_by_its_own_receiver() {
    let project = Project::new(
        "//- a.py\nimport shop.till as t\nclass A:\n  def close(self): pass\nclass B:\n  def close(self): pass\n\
         class C:\n  def close(self): pass\ndef match(): pass\ndef add(): pass\n\
         def typed(a: A, b: B):\n  a.close()\n  b.close()\n  match()\n  t.add()\n\
         //- shop/till.py\ndef add(): pass\n\
         //- b.ts\nclass Base { run() {} }\nclass Job { run() {} }\nclass Queue<T> extends Base {}\n\
         function generic(q: Queue<Job>) { q.run() }\nexport { generic as shown }\n\
         //- c.lua\nlocal M = {}\nlocal lib = require('util.sums')\nfunction M.add() end\nfunction M.pay() M.add(); lib.total() end\n\
         //- util/sums.lua\nlocal M = {}\nfunction M.add() end\nreturn { total = function() end }\n",
    );
    let client = &mut project.start();
    let mut callees = |name: &str| {
        fields(&client.call("find_references", json!({"name": name, "relation": "callees"}))["references"], "path line")
    };
    assert_eq!(callees("typed"), ["a.py 3", "a.py 5", "a.py 8", "shop/till.py 1"]);
    assert_eq!(callees("generic"), ["b.ts 1"]);
    assert_eq!(callees("pay"), ["c.lua 3", "util/sums.lua 3"]);
    let alias = client.call("find_definition", json!({"path": "b.ts", "line": 5, "name": "shown"}));
    assert_eq!(fields(&alias["definitions"], "name"), ["generic"]);
}
