//! `get_symbol_info` and `get_diagnostics`.

use crate::support::*;

#[test]
fn what_a_symbol_is() {
    let project = Project::new(
        "//- a.py\nclass Cart(Base, abc.ABC):\n    '''Holds things.\n\n    Any number.\n    '''\n    size: int\n    def total(self):\n        def inner(): ...\n",
    );
    let mut client = project.start();
    let info = client.call("get_symbol_info", json!({"name": "Cart"}));
    assert_eq!(
        fields(&json!([info]), "fullName kind signature documentation public container bases"),
        ["Cart Class class Cart(Base, abc.ABC) Holds things.\n\nAny number. true null [\"Base\",\"abc.ABC\"]"]
    );
    assert_eq!(fields(&info["members"], "name kind line"), ["size field 6", "total method 7"]);
    let method = client.call("get_symbol_info", json!({"symbolKey": info["members"][1]["symbolKey"]}));
    let part = client.call("get_source", json!({"name": "total"}))["declarations"].take();
    assert_eq!((&method["container"], &method["members"]), (&json!("Cart"), &json!([])));
    assert_eq!(
        fields(&method["replacementSpans"], "declarationIndex filePath span sourceHash"),
        fields(&part, "declarationIndex filePath declarationSpan sourceHash")
    );
}

#[test]
fn members_that_are_declared_apart() {
    let project = Project::new(
        "//- src/lib.rs\nmod b;\npub struct Pot { n: u8 }\n//- src/b.rs\nimpl crate::Pot { fn fill() {} }\n\
         //- a.go\npackage a\ntype Cup struct{ n int }\n//- b.go\npackage a\nfunc (Cup) Fill() {}\nfunc (Mug) Empty() {}\n",
    );
    let members =
        |name| fields(&project.start().call("get_symbol_info", json!({"name": name}))["members"], "name path");
    assert_eq!(members("Pot"), ["n src/lib.rs", "fill src/b.rs"]);
    assert_eq!(members("Cup"), ["n a.go", "Fill b.go"]);
}

/// What has `yes` in its name is public, and what has `no` is not.
#[test]
fn documentation_is_without_directives_and_may_stand_among_attributes() {
    let project = Project::new(
        "//- a.py\n# coding: utf-8\n# Doc.\ndef f(): ...\n//- a.go\npackage a\n\n// Doc.\n//go:noinline\nfunc f() {}\n\
         //- a.rs\n#[inline]\n/// Doc.\nfn f() {}\n",
    );
    let mut client = project.start();
    for path in ["a.py", "a.go", "a.rs"] {
        assert_eq!(client.call("get_symbol_info", json!({"name": "f", "filePath": path}))["documentation"], "Doc.");
    }
}

#[test]
fn what_is_public() {
    let project = Project::new(
        "//- a.py\ndef yes(): ...\nclass _no:\n    def no(self): ...\nclass Yes:\n    def __yes__(self): ...\n\
         //- a.ts\nexport class Yes { yes() {} private no() {} #no = 1 }\nfunction no() {}\nconst yes = 1;\nexport { yes as other };\n\
         //- a.js\nfunction yes() {}\nfunction no() {}\nmodule.exports = { yes };\n\
         //- a.rs\npub struct Yes { pub yes: u8, no: u8 }\npub(crate) fn no() {}\npub trait YesToo { fn yes(); }\n\
         //- a.go\npackage a\ntype Yes struct{ no int }\nfunc no() {}\n\
         //- A.java\npublic class Yes { protected int yes; int no; }\nclass No { public int no; }\n\
         //- a.cs\npublic interface Yes { void yes(); }\ninternal class No {}\n\
         //- a.kt\nfun yes() {}\ninternal fun no() {}\n\
         //- a.c\nint yes(void) { return 0; }\nstatic int no;\n\
         //- a.hpp\nclass Yes {\n  int no;\npublic:\n  int yes;\nprivate:\n  int noMore;\n};\n\
         //- a.rb\nclass Yes\n  def yes; end\n  private\n  def no; end\n  def self.yes_too; end\nend\n\
         //- a.php\n<?php\nclass Yes { function yes() {} private function no() {} }\n\
         //- a.swift\npublic func yes() {}\nfunc no() {}\n\
         //- a.scala\nobject Yes { private def no = 1 }\n\
         //- a.dart\nvoid yes() {}\nvoid _no() {}\n\
         //- a.lua\nfunction yes() end\nlocal function no() end\n\
         //- a.zig\npub fn yes() void {}\nfn no() void {}\n\
         //- a.ex\ndefmodule Yes do\n  def yes, do: 1\n  defp no, do: 1\nend\n",
    );
    let mut client = project.start();
    let all = client.pages("search_symbol", "results", json!({"name": ""}));
    assert!(all.len() > 50);
    for hit in all {
        let public = client.call("get_symbol_info", json!({"symbolKey": hit["symbolKey"]}))["public"].take();
        let name = hit["name"].as_str().unwrap().to_lowercase();
        assert_eq!(public, name.contains("yes") || name == "exports", "{hit}");
    }
}

#[test]
fn syntax_errors_of_the_changed_files_or_of_a_path() {
    let project = Project::new("//- old/a.rs\nfn f() { 1 + ; }\n//- b.py\ndef g(): ...\n//- gone.py\n");
    let mut client = project.start();
    let mut found = |arguments| {
        fields(&client.pages("get_diagnostics", "diagnostics", arguments).into(), "path line severity source enclosing")
    };
    assert!(found(json!({})).is_empty());
    project.write_all("//- b.py\ndef g():\n    a = 1\n      b = 2\n//- new.ts\nconst = ;\n//- notes.txt\n(\n");
    project.git("rm -q gone.py");
    assert_eq!(found(json!({})), ["b.py 3 error syntax g", "new.ts 1 error syntax null"]);
    for path in ["old", "old/a.rs", "*.rs"] {
        assert_eq!(found(json!({"path": path})), ["old/a.rs 1 error syntax f"]);
    }
    client.fails("get_diagnostics", json!({"path": "notes.txt"}), "unsupported_language path");
    client.fails("get_diagnostics", json!({"path": "absent.py"}), "file_not_found path");
}

#[cfg(unix)]
#[test]
fn a_server_that_fails_is_a_gap_and_no_clean_bill() {
    let project = crate::faults::with_fault("cannot-start", "");
    let reply = project.start_with(&[]).call("get_diagnostics", json!({"path": "a.py"}));
    assert_eq!((&reply["diagnostics"], &reply["coverage"]["complete"]), (&json!([]), &json!(false)));
    assert_has(&reply["coverage"]["notes"], "fake failed to start");
}
