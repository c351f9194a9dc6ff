//! With the grammar off, each server's symbols must come out as the grammar's do.

use super::*;

const RUST: &str = "//- src/lib.rs\n/// A bag 🎒.\n#[derive(Debug)]\npub struct Bag<T> { pub items: Vec<T> }\npub enum Tone { Low, High(u8) }\n\
    pub trait Weigh { fn weigh(&self) -> u8; }\nimpl<T> Weigh for Bag<T> {\n    // Plain.\n    #[inline]\n    fn weigh(&self) -> u8 { 1 }\n}\n\
    impl Bag<u8> { pub const MAX: u8 = 9; /* é */ pub fn new() {} }\n#[cfg(unix)]\nfn sep() {}\n#[cfg(not(unix))]\nfn sep() {}\n\
    pub mod inner { pub type Id = u8; }\nmacro_rules! make { () => {} }\n";
const GO: &str = "//- bag.go\npackage toy\n\n// Bag 🎒.\ntype Bag[T any] struct {\n\tItems []T\n}\n\ntype Id int\n\ntype Weigher interface {\n\tWeigh() int\n}\n\n\
    /* 🎒 */ func (b *Bag[T]) Weigh() int { return 1 }\n\nconst Limit = 3\n\nvar (\n\tA = 1\n)\n\nfunc init() {}\nfunc init() {}\n";
const PYTHON: &str = "//- bag.py\nimport os\nLIMIT = '🎒'\nclass Bag:\n    size = 0\n    def __init__(self):\n        self.items = []\n    @staticmethod\n\
    \x20   async def weigh(a):\n        local = a\n        return local\n    class Meta: ...\ndef make(): ...\n";
const TYPESCRIPT: &str = "//- bag.ts\n/** 🎒 */ export const limit = () => 3;\r\nexport abstract class Bag {\r\n  size = 0;\r\n  constructor() {}\r\n  static of(): void {}\r\n\
    \x20 get full(): boolean { return true; }\r\n  weigh(): number { const local = 1; return [local].map((x) => x)[0]; }\r\n}\r\n\
    export interface Weigher { weigh(): number }\r\nexport type Id = number;\r\nenum Tone { Low }\r\nnamespace Inner { export function make() {} }\r\nconst plain = 1;\r\n";

fn agrees(language: &str, server: &str, setup: &str, file: &str) {
    let path = file["//- ".len()..].lines().next().unwrap();
    let project = served(&format!("{setup}{file}"), language, server, "grammar = false");
    let from_server = &mut project.start_with(&["--trust", "--backend", "lsp"]);
    let translated = from_server.call("documentSymbols", json!({"path": path}));
    assert_eq!(translated["coverage"]["backends"], json!([server]));

    let with_grammar = served(&format!("{setup}{file}"), language, server, "");
    let from_both = &mut with_grammar.start_with(&["--trust", "--backend", "lsp"]);
    let parsed = from_both.call("documentSymbols", json!({"path": path}));
    assert_eq!(parsed["coverage"], json!({"complete": true, "backends": ["syntax", server], "notes": []}));
    let identity = "symbol symbolKind selectionRange";
    assert_eq!(fields(&translated["symbols"], identity), fields(&parsed["symbols"], identity));
    for symbol in list(&parsed["symbols"])
        .iter()
        .filter(|symbol| symbol["symbolKind"] != "variable" && symbol["symbolKind"] != "field")
    {
        let selector = json!({"symbolKey": symbol["symbol"], "bodyOnly": symbol["kind"] == "METHOD"});
        assert_eq!(from_server.sources(selector.clone()), from_both.sources(selector));
    }
    // What a server adds to a search is never something that the outline has already.
    for name in ["Bag", "weigh", "s"] {
        let mut found = |backend| {
            fields(&from_both.call("search_symbol", json!({"name": name, "backend": backend}))["results"], "symbolKey")
        };
        assert_eq!(found("lsp"), found("syntax"));
    }
}

#[test]
fn rust_analyzer() {
    agrees("rust", "rust-analyzer", CARGO, RUST);
}

#[test]
fn gopls() {
    agrees("go", "gopls", GO_MODULE, GO);
}

#[test]
fn ty() {
    agrees("python", "ty", "", PYTHON);
}

#[test]
fn pyright() {
    agrees("python", "pyright", "", PYTHON);
}

#[test]
fn native_typescript() {
    agrees("typescript", "tsc", TS_CONFIG, TYPESCRIPT);
}

#[test]
fn typescript_language_server() {
    agrees("typescript", "typescript-language-server", TS_CONFIG, TYPESCRIPT);
}

/// Each key with its source.
fn listing(client: &mut Client, path: &str) -> String {
    let mut keys =
        fields(&client.pages("documentSymbols", "symbols", json!({"path": path})).into(), "symbolKind symbol");
    keys.dedup();
    let line = |row: &String| {
        format!("{row}\n    {:?}\n", client.sources(json!({"symbolKey": row.split_once(' ').unwrap().1})))
    };
    keys.iter().map(line).collect()
}

/// Users hold keys that came from a server, and the grammar must find each of them.
fn has_the_grammar_s_keys(from_server: &mut Client, fixture: &str) {
    let project = Project::new(fixture);
    let from_grammar = &mut project.start();
    for path in fixture.lines().filter_map(|line| line.strip_prefix("//- ")) {
        let keys =
            |client: &mut Client| fields(&client.call("documentSymbols", json!({"path": path}))["symbols"], "symbol");
        let declared = keys(from_server).into_iter().filter(|key| !key.contains("using namespace"));
        assert_eq!(keys(from_grammar), declared.collect::<Vec<_>>());
    }
}

#[test]
fn ruby_lsp() {
    let ruby = "//- till.rb\nmodule Shop::Front\n  class Deep::Till\n    MAX = 9\n    attr_reader :total\n    def self.open; end\n\
        \x20   def add(cents); end\n    alias plus add\n    class << self\n      def close; end\n    end\n  end\nend\ndef ring; end\n";
    let project = served(ruby, "ruby", "ruby-lsp", "grammar = false");
    has_the_grammar_s_keys(&mut project.start_with(&["--trust"]), ruby);
}

#[test]
fn intelephense() {
    let php = "//- Till.php\n<?php\nnamespace App\\Shop;\ntrait Counting { function count() {} }\nenum Tone { case Low; }\n\
        class Till {\n  const MAX = 9;\n  private $total;\n  function add($cents) {}\n}\nfunction ring() {}\n";
    let project = served(php, "php", "intelephense", "grammar = false");
    has_the_grammar_s_keys(&mut project.start_with(&["--trust"]), php);
}

#[test]
fn a_language_that_only_servers_toml_knows() {
    let files = "//- till.m\nint add(int cents) { return cents + 1; }\nint twice(void) { return add(2); }\n";
    let project = served(files, "objective-c", "clangd", "extensions = ['m']");
    let client = &mut project.start_with(&[]);
    assert_eq!(client.outline("till.m"), ["add", "twice"]);
    assert_eq!(
        fields(&client.call("find_references", json!({"name": "add"}))["references"], "line basis"),
        ["2 server"]
    );
    project.replace("till.m", "+ 1", "+ 2");
    assert_eq!(client.changes(json!({})), ["add body-only"]);
}

#[test]
fn clangd_serves_all_four_tools() {
    let cpp = "//- till.cpp\nnamespace shop {\nstruct Till {\n  int add(int cents);\n  int add(const char *code) const { return 0; }\n  ~Till() {}\n\
        \x20 bool operator==(const Till &) const;\n  int left, right;\n};\nint Till::add(int amount) {\n  return 1;\n}\ntemplate <class T>\n[[nodiscard]] T twice(T a) { return a; }\n\
        enum class Tone { Low };\nusing Id = int;\n}\nusing shop::Till;\nusing namespace shop;\n//- plain.c\ntypedef struct { int x; } Point;\n#define TWICE(a) \\\n  (a + a) // why\nstatic int count = 0;\nint origin(void) { return 0; }\n";
    let project = served(cpp, "cpp", "clangd", "grammar = false\n[languages.c]\ngrammar = false");
    (0..12).for_each(|n| {
        project.write(&format!("many{n}.c"), (0..10).map(|m| format!("int many_{n}_{m}(void);\n")).collect::<String>())
    });
    project.commit("");
    let client = &mut project.start_with(&[]);
    let found = client.call("search_symbol", json!({"name": "many_"}));
    assert_eq!(fields(&json!([found]), "total coverage/complete coverage/backends"), [r#"120 true ["clangd"]"#]);
    insta::assert_snapshot!(listing(client, "till.cpp") + &listing(client, "plain.c"));
    has_the_grammar_s_keys(client, cpp);
    project.replace("till.cpp", "return 1", "return 2");
    project.replace("till.cpp", "const char *code", "char code");
    project.replace("till.cpp", "return a;", "return a + a;");
    assert_eq!(client.changes(json!({})), ["add signature-changed", "add body-only", "twice unknown inferred-type"]);
    assert_eq!(client.sources(json!({"name": "twice", "bodyOnly": true, "ref": "HEAD"})), ["{ return a; }"]);
    assert_eq!(client.sources(json!({"name": "twice", "bodyOnly": true})), ["{ return a + a; }"]);
}

#[test]
fn a_key_that_clangd_gave_to_a_macro_s_work_still_reads_it() {
    let file = "//- a.c\n#define MAKE(n) int get_##n(void) { return 0; }\nMAKE(size)\n";
    let key = "sb . toy . `a.c`/get_size().";
    let outline =
        served(file, "c", "clangd", "grammar = false").start_with(&[]).call("documentSymbols", json!({"path": "a.c"}));
    assert_has(&outline["symbols"], key);
    let project = served(file, "c", "clangd", "");
    assert_eq!(project.start_with(&[]).sources(json!({"symbolKey": key})), ["MAKE(size)"]);
}

#[test]
fn a_c_outline_follows_its_headers() {
    let files = "//- include/cfg.h\n#define FEATURE 0\nint shared(int a);\n//- a.c\n#include \"include/cfg.h\"\n#if FEATURE\nvoid on(void) {}\n#else\nvoid off(void) {}\n#endif\nint shared(int a) { return a; }\n";
    let project = served(files, "c", "clangd", "grammar = false\n[languages.cpp]\ngrammar = false");
    let client = &mut project.start_with(&[]);
    assert_eq!((client.outline("a.c"), client.exact("on").len()), (vec!["off".to_owned(), "shared".to_owned()], 0));
    project.replace("include/cfg.h", "0", "1");
    assert_eq!((client.exact("on").len(), client.outline("a.c")), (1, vec!["on".to_owned(), "shared".to_owned()]));
    assert_eq!(project.run(&["search", "on"]).status, 0);
    project.replace("include/cfg.h", "1", "0");
    assert_eq!(project.run(&["search", "on"]).status, 1);
    assert_eq!(client.call("search_symbol", json!({"name": "shared", "language": "c"}))["total"], 2);
    assert_eq!(client.sources(json!({"name": "shared"})), ["int shared(int a) { return a; }"]);
}

#[cfg(feature = "slow-servers")]
#[test]
fn jdtls_serves_all_four_tools() {
    let java = "//- shop/Till.java\npackage shop;\n/** Doc. */\npublic class Till<T> {\n  int left, right;\n  public Till() {}\n  @Deprecated\n  int add(int cents) { return 1; }\n\
        \x20 <U> int add(java.util.List<String> codes, U... rest) { return new Object() { int x() { return 0; } }.x(); }\n  enum Tone { LOW }\n}\n";
    let project = served(java, "java", "jdtls", "grammar = false");
    let client = &mut project.start_with(&["--trust"]);
    insta::assert_snapshot!(listing(client, "shop/Till.java"));
    has_the_grammar_s_keys(client, java);
    assert_eq!(client.exact("Till.add").len(), 2);
    project.replace("shop/Till.java", "return 1", "return 2");
    assert_eq!(client.changes(json!({})), ["add body-only"]);
}

#[test]
fn what_a_macro_makes_is_found_and_read_as_its_invocation() {
    let file = "//- crates/bag/src/lib.rs\nmacro_rules! make { ($name:ident) => { pub fn $name() {} } }\nmake!(minted);\nfn mint() { minted() }\n";
    let project = served(&(CARGO.replace("Cargo.toml", "crates/bag/Cargo.toml") + file), "rust", "rust-analyzer", "");
    let client = &mut project.start_with(&["--trust"]);
    eventually(|| {
        fields(&client.call("search_symbol", json!({"name": "mint"}))["results"], "name") == ["mint", "minted"]
    });
    let key = client.key("minted");
    assert_eq!(
        client.call("find_definition", json!({"path": "crates/bag/src/lib.rs", "line": 3, "name": "minted"}))["definitions"]
            [0]["symbolKey"],
        key
    );
    assert_has(project.run(&["source", key.as_str().unwrap(), "--trust"]).stdout, "\nmake!(minted);\n");
}

/// The server's spans leave out `local`, and it names callbacks and loop variables.
#[test]
fn lua_language_server() {
    let file = "//- bag.lua\nlocal M = {}\nlocal a, b = 1, 2\nlocal f, g = function() end, function() end\nM.limit = 3\nBag = { ['+'] = function() end, deep = { of = function() end } }\n\
        function M.weigh(x) local y = x; return y end\nfunction M:spare() end\nlocal function plain() end\n\
        M.assigned = function() end\nlocal bound = function() end\nreturn { run = function() end }\n";
    let keys = |more: &str, backend: &str| {
        let project = served(file, "lua", "lua-language-server", more);
        let client = &mut project.start_with(&["--trust", "--backend", backend]);
        fields(&client.call("documentSymbols", json!({"path": "bag.lua"}))["symbols"], "symbol symbolKind")
    };
    assert_eq!(keys("", "syntax"), keys("grammar = false", "lsp"));
}
