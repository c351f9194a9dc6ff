use crate::support::*;

const SHOP: &str = "
//- src/services/PaymentService.ts
export class PaymentService {
  pay(amount: number): void {}
}
//- src/job.py
class PaymentJob:
    def pay(self):
        def payout(): ...
MAX_PAYMENTS = 3
//- src/lib.rs
pub struct Pay;
impl Pay { fn new() {} }
//- tests/test_pay.py
def pay(): ...
";

fn found(client: &mut Client, arguments: Value) -> Vec<String> {
    fields(&client.call("search_symbol", arguments)["results"], "container? name")
}

#[test]
fn a_result_has_the_promised_shape() {
    let project = Project::new(SHOP);
    let result = json!({
        "name": "pay", "kind": "method", "path": "src/services/PaymentService.ts", "line": 2, "language": "typescript",
        "signature": "pay(amount: number): void", "repo": project.root, "container": "PaymentService",
        "symbolKey": "sb . toy . src/services/`PaymentService.ts`/PaymentService#pay().",
    });
    let coverage = json!({"complete": true, "backends": ["syntax"], "notes": []});
    let expected = json!({"query": "PaymentService.pay", "total": 1, "results": [result], "paging": {"total": 1}, "coverage": coverage});
    assert_eq!(project.start().call("search_symbol", json!({"name": "PaymentService.pay"})), expected);
}

#[test]
fn whole_names_come_first_and_tests_and_locals_last() {
    let project = Project::new(SHOP);
    let expected =
        ["PaymentJob pay", "PaymentService pay", "Pay", "pay", "PaymentJob", "PaymentService", "PaymentJob.pay payout"];
    assert_eq!(found(&mut project.start(), json!({"name": "pay"})), expected);
}

#[test]
fn modes_and_filters() {
    let project = Project::new(SHOP);
    let client = &mut project.start();
    assert_eq!(found(client, json!({"name": "pymntsrv", "match": "fuzzy"})), ["PaymentService"]);
    assert_eq!(found(client, json!({"name": "paymentjob", "match": "exact"})), [""; 0]);
    assert_eq!(found(client, json!({"name": "", "kind": "class"})), ["PaymentJob", "PaymentService"]);
    assert_eq!(found(client, json!({"name": "pay", "language": "Rust"})), ["Pay"]);
    assert_eq!(found(client, json!({"name": "Pay", "kind": "impl"})), ["impl Pay"]);
    assert_eq!(found(client, json!({"name": "Pay::new"})), ["Pay new"]);
    assert_eq!(found(client, json!({"name": "pay", "path": ".\\tests"})), ["pay"]);
    assert_eq!(
        found(client, json!({"name": "pay", "path": "src/**/*.ts", "max_results": "1"})),
        ["PaymentService pay"]
    );
    client.fails("search_symbol", json!({"name": "a", "max_results": 101}), "invalid_arguments max_results");
    client.fails("search_symbol", json!({"name": "a", "language": "cobol"}), "invalid_arguments language");
    client.fails("search_symbol", json!({"name": "a", "path": "nowhere"}), "file_not_found path");
    assert_eq!(client.request("tools/call", json!({"name": "search"}))["error"]["code"], -32602);
}

#[test]
fn other_names_that_a_symbol_goes_by() {
    let project = Project::new(
        "//- a.rs\nimpl Display for Bag { fn fmt() {} }\nfn r#type() {}\n//- app/[id]/a.ts\nlet page;\n//- app/i/a.ts\nlet pager;\n//- Cart.ts\nclass Cart { sum() {} }\nfunction sum() {}\n",
    );
    let client = &mut project.start();
    assert_eq!(found(client, json!({"name": "Display::fmt"})), ["Bag fmt"]);
    assert_eq!(found(client, json!({"name": "Display", "kind": "impl"})), ["impl Display for Bag"]);
    assert_eq!(found(client, json!({"name": "type", "match": "exact"})), ["r#type"]);
    assert_eq!(found(client, json!({"name": "Cart.sum"})), ["Cart sum"]);
    assert_eq!(found(client, json!({"name": "page", "path": "app/[id]/*.ts"})), ["page"]);
}

#[test]
fn several_roots() {
    let (first, second) = (Project::new("//- a.py\ndef same(): 1\n"), Project::new("//- a.py\ndef same(): 2\n"));
    let (first_root, second_root) = (first.root.to_str().unwrap(), second.root.to_str().unwrap());
    let twins = first.run(&["search", "same", "--root", first_root, "--root", second_root]);
    assert_eq!(twins.status, 2);
    assert_has(twins.stderr, "both have the slug toy");

    let client = &mut first.start_with(&[
        "--backend",
        "syntax",
        "--root",
        first_root,
        "--root",
        &format!("Other={second_root}"),
    ]);
    assert_eq!(client.exact("same").len(), 2);
    assert_eq!(client.sources(json!({"symbolKey": "sb . other . `a.py`/same()."})), ["def same(): 2"]);
    assert_eq!(client.sources(json!({"name": "same", "repo": first_root})), ["def same(): 1"]);
    assert_eq!(client.outline(&format!("{second_root}/a.py")), ["same"]);
    client.fails("documentSymbols", json!({"path": "a.py"}), "invalid_arguments repo");
    client.fails("changed_symbols", json!({}), "invalid_arguments repo");
    assert_has(
        client.fails("documentSymbols", json!({"path": "a.py", "repo": "x"}), "repo_not_found repo"),
        "no published index for x",
    );
}

#[test]
fn the_next_call_sees_every_kind_of_write() {
    let project = Project::new("//- a.py\ndef v0(): ...\n");
    let client = &mut project.start();
    for n in 1..30 {
        project.write_all(&format!("//- a.py\ndef v{n}(): ...\n//- new{n}/deep/b.py\ndef w{n}(): ...\n"));
        assert_eq!(
            [format!("v{n}"), format!("v{}", n - 1), format!("w{n}")].map(|name| client.exact(&name).len()),
            [1, 0, 1]
        );
    }
    std::fs::rename(project.root.join("new1"), project.root.join("moved")).unwrap();
    project.write("moved/deep/b.py", "def w1(a): ...\n");
    assert_eq!(fields(&client.exact("w1").into(), "path signature"), ["moved/deep/b.py def w1(a)"]);
    project.write(".gitignore", "moved\n");
    assert!(client.exact("w1").is_empty());
    project.git("add -f moved");
    assert_eq!(client.exact("w1").len(), 1);
}

#[test]
fn a_branch_switch_and_an_overflow_of_events_lose_nothing() {
    let files =
        |name: &str| (0..1500).map(|n| format!("//- d{}/f{n}.py\ndef {name}{n}(): ...\n", n % 40)).collect::<String>();
    let project = Project::new(&files("old"));
    project.git("switch -qc topic");
    project.commit(&files("new"));
    let client = &mut project.start();
    let mut totals =
        || ["old", "new", "late"].map(|name| client.call("search_symbol", json!({"name": name}))["total"].clone());
    assert_eq!(totals(), [0, 1500, 0]);
    project.git("switch -q main");
    assert_eq!(totals(), [1500, 0, 0]);
    // More than inotify queues by default.
    (0..9000).for_each(|n| project.write(&format!("noise{}.txt", n % 2), ""));
    project.write("d1/late.py", "def late(): ...\n");
    assert_eq!(totals(), [1500, 0, 1]);
}

#[test]
fn an_outline_has_the_promised_shape() {
    let project = Project::new(
        "//- a.ts\nexport class A {\n  b() { function local() {} }\n}\nconst c = () => 1;\n//- notes.txt\n",
    );
    let client = &mut project.start();
    let reply = client.call("documentSymbols", json!({"path": "./a.ts", "responseDetail": "full"}));
    let symbols = fields(
        &reply["symbols"],
        "displayName kind symbolKind range/start/line range/end/character selectionRange/start/character",
    );
    assert_eq!(symbols, ["A TYPE class 0 1 13", "b METHOD method 1 29 2", "c TERM function 3 18 6"]);
    // The index may have got there first.
    let work = fields(&json!([reply["responseDiagnostics"]]), "filesParsed cacheHits");
    assert!(work == ["1 0"] || work == ["0 1"], "{work:?}");
    assert_eq!(fields(&json!([reply]), "stale freshness"), ["false fresh"]);
    // What it calls fresh is so, even after an edit that keeps the size.
    project.replace("a.ts", "class A", "class Z");
    assert_eq!(client.outline("a.ts"), ["Z", "b", "c"]);
    project.commit("");
    assert_eq!(
        client.call("documentSymbols", json!({"path": "a.ts"}))["commit"],
        project.git("rev-parse --short HEAD").trim()
    );
    client.fails("documentSymbols", json!({"path": "b.ts"}), "file_not_found path");
    client.fails("documentSymbols", json!({"path": "notes.txt"}), "unsupported_language path");
}

#[test]
fn a_syntax_error_is_admitted_where_it_may_matter() {
    let padding = format!("# {}\n", "-".repeat(5000));
    let project =
        Project::new(&format!("//- a.rs\nfn good() {{}}\n\nfn broken( {{\n//- b.py\n{padding}def f():\n    x = = 1\n"));
    let client = &mut project.start();
    assert_eq!(client.call("search_symbol", json!({"name": "good"}))["coverage"]["complete"], true);
    assert_has(&client.call("search_symbol", json!({"name": "broken"}))["coverage"], r#""complete":false"#);
    assert_has(&client.call("documentSymbols", json!({"path": "a.rs"}))["coverage"], "line 3");
    assert_has(&client.call("documentSymbols", json!({"path": "b.py"}))["coverage"], "line 3");
}

#[test]
fn a_language_with_no_server_is_admitted() {
    let project = Project::new("//- a.c\nint till(void);\n//- a.py\ndef other(): ...\n");
    project.configure("[languages.c]\ngrammar = false");
    let client = &mut project.start();
    assert_eq!(client.call("search_symbol", json!({"name": "other"}))["coverage"]["complete"], true);
    assert_eq!(client.call("search_symbol", json!({"name": "till"}))["coverage"]["complete"], false);
    client.fails("documentSymbols", json!({"path": "a.c"}), "backend_unavailable");
}

#[test]
fn the_tool_list_is_small_and_suits_strict_clients() {
    let project = Project::new("");
    let listed = project.start().request("tools/list", json!({}))["result"].take();
    assert!(listed.to_string().len() <= 10_000);
    assert!(
        !["$ref", "$schema", "anyOf", "\"type\":[", "format"]
            .iter()
            .any(|refused| listed.to_string().contains(refused))
    );
}

#[test]
fn a_tool_that_says_it_only_reads_writes_nothing() {
    let project = Project::new("//- a.py\ndef f(): f()\n");
    project.replace("a.py", "f():", "f(a):");
    let state = || {
        let mut pending = vec![project.root.clone()];
        let mut stamps = Vec::new();
        while let Some(path) = pending.pop() {
            pending.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
            stamps.push((path.metadata().unwrap().modified().unwrap(), path));
        }
        stamps
    };
    let calls = json!({
        "search_symbol": {"name": "f"},
        "documentSymbols": {"path": "a.py"},
        "get_source": {"name": "f", "ref": "HEAD"},
        "changed_symbols": {"includeCallers": true, "includeTests": true},
        "find_definition": {"path": "a.py", "line": 1, "name": "f"},
        "find_references": {"name": "f"},
        "search_text": {"pattern": "f"},
        "view_external_definition": {"symbolKey": "sb external . . a/f()."},
        "batch": {"operations": [{"tool": "status"}]},
        "status": {},
        "get_symbol_info": {"name": "f"},
        "get_diagnostics": {},
        "get_overview": {},
    });
    let (before, client) = (state(), &mut project.start());
    let listed = client.request("tools/list", json!({}))["result"]["tools"].take();
    let reading = list(&listed).iter().filter(|tool| tool["annotations"]["readOnlyHint"] == true);
    let (answered, failed): (Vec<&str>, Vec<&str>) = reading
        .map(|tool| tool["name"].as_str().unwrap())
        .partition(|tool| client.outcome(tool, calls[tool].clone())["error"].is_null());
    assert_eq!((answered.len(), failed), (12, vec!["view_external_definition"]));
    assert_eq!(state(), before);
}
