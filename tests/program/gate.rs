//! `changed --fail-on` passes only what it has compared, and lists only what git would call changed.

use crate::support::*;

const FEE: &str = "//- a.py\ndef fee(a): ...\n";

/// The exit status and the headline.
fn gate(project: &Project, arguments: &[&str]) -> (i32, String) {
    let options = ["changed", "--markdown", "--backend", "syntax", "--fail-on", "removed,signature-changed,unknown"];
    let Output { status, stdout, stderr } = project.run(&[&options, arguments].concat());
    let headline = stdout.lines().next().unwrap_or(&stderr);
    (status, headline.replace("### Changed symbols: ", "").replace("1 breaking change; ", ""))
}

fn outcome(status: i32, headline: &str) -> (i32, String) {
    (status, headline.to_owned())
}

fn touch(project: &Project, paths: &str) {
    for path in paths.split(' ') {
        let file = std::fs::File::options().write(true).open(project.root.join(path)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1)).unwrap();
    }
}

#[test]
fn source_that_was_not_compared_fails_it_and_other_files_do_not() {
    let project = Project::new(&format!("{FEE}//- tool\n#!/usr/bin/env python3\n"));
    let huge = "# filler\n".repeat(1_300_000);
    project.write_all("//- README.md\nprose\n//- data.json\n{}\n");
    project.write("data.csv", &huge);
    project.write("video.ts", (0..=255).collect::<Vec<u8>>());
    assert_eq!(gate(&project, &[]), outcome(0, "no declaration changed"));
    project.write("tool", format!("#!/usr/bin/env python3\n{huge}"));
    assert_eq!(gate(&project, &[]), outcome(2, "1 source file could not be compared"));
    assert_eq!(project.run(&["changed"]).status, 0);
    project.replace("a.py", "(a)", "(a, b)");
    project.configure("[languages.java]\ngrammar = false");
    (0..60).for_each(|n| project.write(&format!("z/Till{n}.java"), "class Till {}\n"));
    assert_eq!(
        gate(&project, &[]),
        outcome(2, "61 source files could not be compared; in the rest, 1 signature-changed")
    );
    let Output { stdout, stderr, .. } = project.run(&["changed", "--backend", "syntax"]);
    assert_eq!((stdout + &stderr).matches("starts no server").count(), 1);
}

#[test]
fn source_that_became_something_else_or_is_in_conflict_fails_it() {
    let project = Project::new(FEE);
    project.write("a.py", (0..=255).collect::<Vec<u8>>());
    assert_eq!(gate(&project, &[]).0, 2);
    project.git("switch -qc topic");
    project.commit("//- a.py\ndef fee(b): ...\n");
    project.git("switch -q main");
    project.commit("//- a.py\ndef fee(c): ...\n");
    project.git("merge topic");
    assert_eq!(gate(&project, &["--staged"]), outcome(2, "1 source file could not be compared"));
}

/// A clone that has only the last commit's blobs. That commit edits one file, moves one, and does both to a third.
pub fn blobless_clone() -> Project {
    let long = "# filler\n".repeat(20);
    let project = Project::new(&format!("{FEE}//- b.py\n{long}//- same.py\nX = 1\n"));
    project.git("mv b.py c.py");
    project.git("mv same.py moved.py");
    project.commit(&format!("//- a.py\ndef fee(a, b): ...\n//- c.py\n{long}def more(): ...\n"));
    project.git("config uploadpack.allowFilter true");
    project.git("clone -q --no-local --filter=blob:none . ../thin");
    Project { root: project.outside("thin"), ..project }
}

#[test]
fn a_blobless_clone_names_what_it_lacks() {
    let project = blobless_clone();
    assert_eq!(gate(&project, &["HEAD^!"]), outcome(2, "2 source files could not be compared; in the rest, 1 added"));
    assert_has(project.run(&["changed", "HEAD~1"]).stdout, "a.py: its content is not in this partial clone");
}

#[test]
fn one_commit_as_git_spells_it() {
    let project = Project::new(FEE);
    project.git("switch -qc topic");
    project.commit("//- a.py\ndef fee(a, b): ...\n");
    project.git("switch -q main");
    project.commit("//- b.py\ndef other(): ...\n");
    project.git("merge -q --no-edit topic");
    project.write("untracked.py", "def later(): ...\n");
    for (revision, expected) in [
        ("topic^!", outcome(1, "1 signature-changed")),
        ("HEAD^!", outcome(1, "1 signature-changed")),
        ("HEAD^-2", outcome(0, "1 added")),
        ("HEAD~2^!", outcome(0, "1 added")),
    ] {
        assert_eq!(gate(&project, &[revision]), expected, "{revision}");
    }
    assert_eq!(gate(&project, &["HEAD^!", "--staged"]).0, 2);
    project.git("clone -q --no-local --depth 1 . ../shallow");
    assert_has(gate(&project, &["HEAD^!", "--root", "../shallow"]).1, "in this shallow clone");
}

#[test]
fn a_file_that_git_converts_is_compared_as_git_sees_it() {
    let project = Project::new(
        "//- .gitattributes\nid.py ident\nwide.py working-tree-encoding=UTF-16LE\nold.py working-tree-encoding=CP932\n\
         //- id.py\ndef stamp(): return '$Id$'\ndef f(): return 1\n",
    );
    let wide = |body: u8| -> Vec<u8> {
        format!("def é(): ...\ndef g(): return {body}\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let old = |body: u8| {
        encoding_rs::SHIFT_JIS.encode(&format!("# coding: cp932\ndef h(a='表'): return {body}\n")).0.to_vec()
    };
    project.write("old.py", old(1));
    project.write("wide.py", wide(1));
    project.write("logo.png", (0..=255).collect::<Vec<u8>>());
    project.write("huge.py", "# filler\n".repeat(1_300_000));
    project.commit("");
    std::fs::remove_file(project.root.join("id.py")).unwrap();
    project.git("checkout -q id.py");
    touch(&project, "id.py wide.py logo.png huge.py");
    project.write_all("//- lib/.cache/clangd/index/a.c.idx\n\0\n//- .hg/store/a.py\ndef old(): ...\n");
    let client = &mut project.start();
    for mode in ["worktree", "unstaged"] {
        let reply = client.call("changed_symbols", json!({"git": {"mode": mode}}));
        assert_eq!(fields(&json!([reply]), "symbols completeness/complete"), ["[] true"], "{reply}");
    }
    project.replace("id.py", "return 1", "return 2");
    project.write("old.py", old(2));
    project.write("wide.py", wide(2));
    assert_eq!(client.changes(json!({})), ["f body-only", "h body-only", "g body-only"]);
}

#[cfg(unix)]
#[test]
fn a_filter_runs_only_with_trust_and_is_otherwise_named() {
    let project = Project::new("//- .gitattributes\n*.py filter=hide\n");
    project.git("config filter.hide.clean sed\ts/hunter2/SECRET/");
    project.git("config filter.hide.smudge sed\ts/SECRET/hunter2/");
    project.commit("//- sub/a.py\ndef log_in(word='hunter2'): ...\ndef f(): return 1\n");
    touch(&project, "sub/a.py");
    assert_eq!(gate(&project, &["--trust"]), outcome(0, "no declaration changed"));
    assert_eq!(gate(&project, &[]), outcome(2, "1 source file could not be compared"));
    assert_has(project.run(&["changed"]).stdout, "the filter hide, which runs only if it is set up, and with --trust");
    project.replace("sub/a.py", "return 1", "return 22");
    for root in [".", "sub"] {
        assert_eq!(gate(&project, &["--trust", "--root", root]), outcome(0, "1 body-only"));
    }
}

#[test]
fn a_file_outside_a_sparse_checkout_is_compared_from_the_index() {
    let project = Project::new("//- near/a.py\n//- far/a.py\ndef fee(a): ...\n");
    project.commit("//- far/a.py\ndef fee(a, b): ...\n");
    project.git("sparse-checkout set near");
    assert_eq!(gate(&project, &[]), outcome(0, "no declaration changed"));
    assert_eq!(gate(&project, &["HEAD~1"]), outcome(1, "1 signature-changed"));
}

#[cfg(unix)]
#[test]
fn what_a_filter_stores_is_not_taken_for_the_source() {
    let pointer = "version https://git-lfs.github.com/spec/v1";
    for (clean, smudge) in
        [("gzip -n".to_owned(), "gunzip"), (format!("echo {pointer}; base64"), "tail -n +2 | base64 -d")]
    {
        let project = Project::new("//- .gitattributes\n*.ts filter=x\n");
        for (way, command) in [("clean", clean.as_str()), ("smudge", smudge)] {
            project.git(&format!("config filter.x.{way} {}", command.replace(' ', "\t")));
        }
        project.commit("//- a.ts\nfunction f() {}\n//- b.ts\nfunction other(a, b, c) { return 1; }\n");
        project.replace("a.ts", "f()", "f(a)");
        project.git("rm -q b.ts");
        project.git("add -A");
        for side in ["HEAD", "--staged"] {
            assert_eq!(gate(&project, &[side]), outcome(2, "2 source files could not be compared"), "{clean}");
            assert_eq!(gate(&project, &[side, "--trust"]), outcome(1, "1 removed, 1 signature-changed"), "{clean}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_filter_with_no_way_back_is_run_on_the_working_file() {
    let project = Project::new("//- .gitattributes\n*.py filter=x\n");
    project.git("config filter.x.clean sed\ts/hunter2//");
    project.commit("//- a.py\ndef log_in(word='hunter2'): ...\ndef f(): return 1\n");
    project.replace("a.py", "return 1", "return 22");
    let objects = project.git("count-objects");
    assert_eq!(gate(&project, &["--trust"]), outcome(0, "1 body-only"));
    assert_eq!(project.git("count-objects"), objects);
}

#[test]
fn what_may_be_source_counts_as_source() {
    let project = Project::new("//- a.ts\nfunction f() { '\0\0\0\0' }\n");
    ["tool", "LICENSE"].iter().for_each(|path| project.write(path, "#!/usr/bin/env python3\n".repeat(500_000)));
    project.commit("");
    project.git("rm -q tool LICENSE");
    project.replace("a.ts", "f()", "g()");
    project.write("b.py", (0..=255).collect::<Vec<u8>>());
    assert_eq!(gate(&project, &[]), outcome(2, "3 source files could not be compared"));
}
