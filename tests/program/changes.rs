//! The inputs of changed_symbols, and what it admits to leaving out.

use crate::support::*;

const OVEN: &str = "//- a.ts\nclass Oven {\n  heat(): number {\n    return 180;\n  }\n  cool(): void {}\n}\n";

fn git(mode: &str) -> Value {
    json!({"git": {"mode": mode}})
}

#[test]
fn the_working_tree_the_index_and_untracked_files() {
    let project = Project::new(OVEN);
    let client = &mut project.start();
    assert_eq!(client.call("changed_symbols", json!({}))["completeness"]["complete"], true);
    project.replace("a.ts", "180", "200");
    project.git("add a.ts");
    project.replace("a.ts", "cool()", "cool(fast: 1)");
    project.write("b.go", "package b\nfunc New() {}\n");
    assert_eq!(client.changes(json!({})), ["heat body-only", "cool signature-changed", "New added"]);
    assert_eq!(client.changes(git("staged")), ["heat body-only"]);
    assert_eq!(
        client.changes(json!({"git": {"mode": "unstaged", "includeUntracked": false}})),
        ["cool signature-changed"]
    );
}

#[test]
fn revisions_that_are_not_checked_out() {
    let project = Project::new(OVEN);
    project.git("switch -qc topic");
    project.replace("a.ts", "heat()", "heat(fan: 1)");
    project.commit("");
    project.git("switch -q main");
    project.commit("//- b.py\ndef later(): ...\n");
    let client = &mut project.start();
    let between = |mode| json!({"git": {"mode": mode, "baseRef": "main", "headRef": "topic"}});
    assert_eq!(client.changes(between("branch")), ["heat signature-changed"]);
    assert_eq!(client.changes(between("direct")), ["heat signature-changed", "later removed"]);
    client.fails("changed_symbols", json!({"git": {"baseRef": "--output=made"}}), "invalid_arguments git");
    client.fails("changed_symbols", json!({"git": {}, "diff": ""}), "invalid_arguments git");
}

#[test]
fn renames_and_moves_within_a_package() {
    let project = Project::new(&format!(
        "{OVEN}//- p/a.go\npackage p\nfunc (T) M() {{ a() }}\nfunc Stays() {{}}\n//- p/b.go\npackage p\n"
    ));
    std::fs::rename(project.root.join("a.ts"), project.root.join("b.ts")).unwrap();
    project.replace("b.ts", "180", "200");
    project.write_all("//- p/a.go\npackage p\nfunc Stays() {}\n//- p/b.go\npackage p\nfunc (T) M() { b() }\n");
    let reply = project.start().call("changed_symbols", json!({}));
    assert_eq!(
        fields(&reply["symbols"], "name change before/path after/path"),
        ["heat body-only a.ts b.ts", "M body-only p/a.go p/b.go"]
    );
    project.commit("");
    project.write_all("//- p/b.go\npackage p\n//- p/b_test.go\npackage p\nfunc (T) M() { b() }\n//- p/a.go\npackage p\nfunc Stays() {}\n");
    project.replace(
        "p/b.go",
        "package p\n",
        "package p\n\n// Nothing is left here.\nimport _ \"and/so/it/is/no/rename\"\n",
    );
    assert_eq!(project.start().changes(json!({})), ["M unknown condition-changed"]);
    assert_eq!(reply["summary"]["renamedFiles"], json!([{"beforePath": "a.ts", "afterPath": "b.ts"}]));
}

#[test]
fn patches_as_git_and_diff_write_them() {
    let project = Project::new(
        "//- señal.py\ndef go(): return 0\n//- plan b/run.py\ndef run():\r\n  return 0\r\n//- gone.py\ndef gone(): ...\n//- end.py\nEND = 0",
    );
    project.write_all("//- señal.py\ndef go(): return 1\n//- plan b/run.py\ndef run():\r\n  return 1\r\n//- end.py\nEND = 1//- logo.png\n\0\0\0\0");
    project.git("rm -q gone.py");
    project.git("add -A");
    let client = &mut project.start();
    for options in ["diff --cached", "diff --cached -U0 --no-prefix", "diff --cached --binary"] {
        let reply = client.call("changed_symbols", json!({"diff": project.git(options)}));
        assert_eq!(
            fields(&reply["symbols"], "name change"),
            ["END body-only", "gone removed", "run body-only", "go body-only"]
        );
        assert_eq!(reply["completeness"]["unsupportedFiles"], json!(["logo.png"]));
    }
    assert_has(
        &client.call("changed_symbols", json!({"diff": project.git("diff --cached -D")}))["completeness"]["unsupportedFiles"],
        "gone.py",
    );
    client.fails(
        "changed_symbols",
        json!({"diff": project.git("diff --cached --color=always")}),
        "invalid_arguments diff",
    );
    let plain = |was: &str, is: &str| json!({"diff": format!("--- old/señal.py\t2026-01-01\n+++ new/señal.py\t2026-01-02\n@@ -1 +1 @@\n-{was}\n+{is}\n")});
    assert_eq!(client.changes(plain("def go(a): return 1", "def go(): return 1")), ["go signature-changed"]);
    assert_has(
        client.fails("changed_symbols", plain("def go(): return 1", "def go(): return 2"), "invalid_arguments diff"),
        "señal.py",
    );
    client.fails("changed_symbols", json!({"diff": "hello"}), "invalid_arguments diff");
    project.write("gone.py", "def gone(): ...\n");
    assert_has(
        client.fails("changed_symbols", json!({"diff": project.git("diff --cached")}), "invalid_arguments diff"),
        "gone.py",
    );
}

#[test]
fn a_series_of_patches_is_one_change() {
    let project = Project::new(OVEN);
    for (old, new) in [("180", "200"), ("cool", "vent")] {
        project.replace("a.ts", old, new);
        project.commit("");
    }
    let series = project.git("format-patch --stdout HEAD~2");
    assert_eq!(project.start().changes(json!({"diff": series})), ["heat body-only", "cool removed", "vent added"]);
}

#[test]
fn a_root_below_the_top_a_linked_worktree_and_a_shallow_clone() {
    let project = Project::new("//- top.py\ndef top(): 0\n//- sub/a.py\ndef a(): 0\n");
    project.commit("//- top.py\ndef top(): 1\n//- sub/a.py\ndef a(): 1\n");
    let (last, rooted) = (json!({"git": {"mode": "direct", "baseRef": "HEAD~1"}}), |root| {
        project.start_with(&["--backend", "syntax", "--root", root])
    });
    let below = &mut rooted("sub");
    assert_eq!(below.changes(last.clone()), ["a body-only"]);
    let patched = below.call("changed_symbols", json!({"diff": project.git("diff HEAD~1")}));
    assert_eq!(fields(&json!([patched]), "symbols/0/after/path completeness/unsupportedFiles/0"), ["a.py top.py"]);

    project.git("worktree add -q ../linked");
    assert_eq!(rooted("../linked").changes(last.clone()), ["a body-only", "top body-only"]);
    project.git("clone -q --no-local --depth 1 . ../shallow");
    assert_has(rooted("../shallow").fails("changed_symbols", last, "invalid_arguments"), "shallow clone");
}

#[test]
fn no_commit_no_repository_a_conflict_and_a_submodule() {
    let project = Project::new("//- a.py\ndef a(): 0\n");
    project.write("../fresh/b.py", "def b(): ...\n");
    let rooted = || project.start_with(&["--backend", "syntax", "--root", "../fresh"]);
    assert_has(rooted().fails("changed_symbols", json!({}), "git_failed"), "not in a git repository");
    project.git("init -q ../fresh");
    assert_eq!(rooted().changes(json!({})), ["b added"]);
    assert_has(rooted().fails("changed_symbols", git("direct"), "invalid_arguments"), "no commit yet");

    project.git("switch -qc topic");
    project.commit("//- a.py\ndef a(): 1\n");
    project.git("switch -q main");
    project.commit("//- a.py\ndef a(): 2\n");
    project.git("merge topic");
    project.git(&format!("update-index --add --cacheinfo 160000,{},module", "1".repeat(40)));
    let client = &mut project.start();
    let staged = client.call("changed_symbols", git("staged"))["completeness"].take();
    assert_eq!(
        staged["unsupportedReasons"],
        json!(["it has an unresolved merge conflict", "a submodule whose pointer moved"])
    );
    assert_eq!(client.call("changed_symbols", json!({}))["completeness"]["filesWithSyntaxErrors"], json!(["a.py"]));
}

#[cfg(unix)]
#[test]
fn git_runs_nothing_that_the_repository_configures() {
    let project = Project::new(&format!("{OVEN}//- .gitattributes\n*.ts filter=x diff=x\n"));
    let mark = project.outside("ran");
    let run = format!("touch {}; cat", mark.display());
    let config = std::fs::read_to_string(project.root.join(".git/config")).unwrap();
    project.write(".git/config", format!("{config}[core]\nfsmonitor = \"{run}\"\n[filter \"x\"]\nclean = \"{run}\"\n[diff \"x\"]\ncommand = \"{run}\"\ntextconv = \"{run}\"\n"));
    project.replace("a.ts", "180", "200");
    assert_eq!(project.start().changes(json!({})), ["heat body-only"]);
    assert!(!mark.exists());
    project.git("diff --no-ext-diff --no-textconv");
    assert!(mark.exists(), "the trap works on plain git");
}

#[test]
fn hunks_that_cannot_be_verified_are_unknown() {
    let project = Project::new(&format!("{OVEN}//- notes.txt\nhello\n"));
    let client = &mut project.start();
    let line = |line: u32| json!({"startLine": line, "endLine": line});
    let edit = json!({"beforePath": "a.ts", "beforeRange": line(3), "afterPath": "a.ts", "afterRange": line(3)});
    let reply =
        client.call("changed_symbols", json!({"hunks": [edit, {"afterPath": "notes.txt", "afterRange": line(1)}]}));
    assert_eq!(fields(&reply["symbols"], "name change reason"), ["heat unknown missing-before"]);
    assert_eq!(
        fields(&json!([reply["completeness"]]), "complete unsupportedFiles/0 missingBeforeFiles/0"),
        ["false notes.txt a.ts"]
    );
    let with_before =
        |hunk: &Value, content: &str| json!({"hunks": [hunk], "beforeFiles": [{"path": "a.ts", "content": content}]});
    assert_eq!(client.changes(with_before(&edit, "// short")), ["heat unknown range-out-of-bounds"]);
    let beyond = with_before(&json!({"beforePath": "a.ts", "afterPath": "a.ts", "afterRange": line(99)}), "");
    assert_eq!(
        client.call("changed_symbols", beyond)["completeness"]["unmatchedHunks"][0]["reason"],
        "range-out-of-bounds"
    );
    let differs_elsewhere = OVEN["//- a.ts\n".len()..].replace("180", "1").replace("cool", "vent");
    assert_eq!(client.changes(with_before(&edit, &differs_elsewhere)), ["heat body-only"]);
    client.fails(
        "changed_symbols",
        json!({"hunks": [{"afterPath": "a.ts", "afterRange": {"startLine": 3, "endLine": 2}}]}),
        "invalid_arguments hunks",
    );
    client.fails("changed_symbols", json!({"hunks": [{"afterPath": "absent.ts"}]}), "file_not_found hunks");
}

#[test]
fn an_anonymous_function_has_an_id_and_an_ancestor() {
    let project = Project::new(
        "//- a.py\nclass B:\n  def run(self):\n    def inner():\n      sorted(a, key=lambda x: (\n        x.one\n      ))\n",
    );
    project.replace("a.py", "one", "two");
    let entry = project.start().call("changed_symbols", json!({}))["symbols"].take();
    assert_eq!(
        fields(&entry, "name symbolKey? id ancestor/symbolKey"),
        ["null a.py:B#run().inner().@1 sb . toy . `a.py`/B#run()."]
    );
}

#[test]
fn a_change_that_the_signatures_do_not_show_is_shown_in_the_headers() {
    let project = Project::new("//- a.py\n@retry(2)\ndef dial(): ...\n");
    project.replace("a.py", "2", "3");
    assert_has(project.run(&["changed"]).stdout, "- @retry(2) def dial()\n    + @retry(3) def dial()");
}

#[test]
fn later_pages_reuse_the_comparison_unless_a_file_changed() {
    let project = Project::new("");
    let functions = |count: usize| (0..count).map(|n| format!("def f{n}(): ...\nimport m{n}\n")).collect::<String>();
    project.write("a.py", functions(70));
    let client = &mut project.start();
    let mut page = |skip: u32| {
        let reply = client.call("changed_symbols", json!({"skip": skip, "responseDetail": "full"}));
        assert_eq!(list(&reply["completeness"]["unmatchedHunks"]).len(), 50);
        fields(
            &json!([reply]),
            "summary/byChange/added completeness/totals/unmatchedHunks paging/nextSkip? responseDiagnostics/filesParsed",
        )
        .concat()
    };
    assert_eq!([page(0), page(50)], ["70 70 50 1", "70 70 0"]);
    project.write("a.py", functions(71));
    assert_eq!(page(50), "71 71 1");
}
