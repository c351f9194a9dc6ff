//! Patches as people have them: each gives what the clean one gives, or names its true cause.

use encoding_rs::{SHIFT_JIS, WINDOWS_1252};

use crate::support::*;

fn git_bytes(project: &Project, arguments: &str) -> Vec<u8> {
    project.command("git").args(arguments.split(' ')).output().unwrap().stdout
}

/// The entries and then what was left out; or the error.
fn read(project: &Project, patch: impl AsRef<[u8]>) -> Vec<String> {
    let output = finish(project.program(&["changed", "-", "--json", "--backend", "syntax"]), patch);
    let reply: Value = serde_json::from_str(&output.stdout).unwrap();
    if let Some(error) = reply["error"].as_str() {
        return vec![error.to_owned()];
    }
    let left_out =
        list(&reply["completeness"]["unsupportedReasons"]).iter().map(|why| why.as_str().unwrap().to_owned());
    fields(&reply["symbols"], "name change").into_iter().chain(left_out).collect()
}

#[test]
fn each_file_s_part_is_read_as_that_file_is() {
    let project = Project::new("");
    let write = |body: u8| {
        project.write("a.py", WINDOWS_1252.encode(&format!("def f(a='café crème'): return {body}\n")).0);
        project.write("b.py", SHIFT_JIS.encode(&format!("# coding: cp932\ndef g(a='表'): return {body}\n")).0);
        project.write("c.py", format!("def h(a='größe'): return {body}\n"));
    };
    write(1);
    project.write("gone.py", WINDOWS_1252.encode("def größe(): ...\n").0);
    project.commit("");
    write(2);
    project.git("rm -q gone.py");
    assert_eq!(
        read(&project, git_bytes(&project, "diff HEAD")),
        ["f body-only", "g body-only", "h body-only", "größe removed"]
    );

    let latin = git_bytes(&project, "diff a.py");
    assert_eq!(read(&project, WINDOWS_1252.decode(&latin).0.as_bytes()), ["f body-only"]);
    assert_has(read(&project, String::from_utf8_lossy(&latin).as_bytes()).concat(), "lost or garbled its characters");
    assert_has(
        read(&project, String::from_utf8_lossy(&git_bytes(&project, "diff b.py")).as_bytes()).concat(),
        "lost characters",
    );
}

#[test]
fn as_saved_pasted_and_mailed() {
    let project = Project::new("//- a.py\nA = 'é'  \n\ndef f():\n\treturn 1\n\n\n");
    project.replace("a.py", "1", "2");
    let patch = project.git("diff");
    let wide = |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let stripped = patch.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_end().to_owned();
    let message = "Only in tests: fix it\n@@ -1 +1 @@ was wrong\nBinary files a and b differ\n--- x\n+++ y\n";
    let forms: [Vec<u8>; 8] = [
        patch.replace('\n', "  \n").into(),
        patch.replace('\n', "\r").into(),
        wide(&patch),
        // Windows PowerShell takes git's output for the console's code page.
        wide(&patch.replace('é', "├⌐")),
        format!("```diff\n{stripped}\n```").into(),
        stripped.into(),
        format!("Subject: [PATCH] Fix\n\nOnly in tests: fix it\n---\n{patch}").into(),
        format!("From {} Mon Sep 17 00:00:00 2001\n\n{message}---\n{patch}-- \n2.47\n", "0a".repeat(20)).into(),
    ];
    for form in forms {
        assert_eq!(read(&project, &form), ["f body-only"], "{}", String::from_utf8_lossy(&form));
    }
    assert_has(read(&project, patch.replace('\t', "    ")).concat(), "line 4 differs in its white space alone");
}

#[test]
fn a_log_in_either_order_is_one_change() {
    let project = Project::new("//- a.py\ndef f(): return 1\n//- b.py\ndef old(): ...\n");
    project.git("rm -q b.py");
    project.commit("//- a.py\ndef f(): return 2\n");
    project.git("mv a.py c.py");
    project.commit("");
    project.commit("//- c.py\ndef f(): return 3\ndef g(): ...\n//- b.py\nNEW = 1\n");
    for options in ["log -p -3", "log -p -3 --reverse", "log -p -3 --oneline --stat", "log -p -3 --format="] {
        assert_eq!(
            read(&project, project.git(options)),
            ["old removed", "NEW added", "f body-only", "g added"],
            "{options}"
        );
    }
}

#[test]
fn what_git_does_not_show_is_not_passed_over() {
    let project = Project::new("//- .gitattributes\n*.js -diff\n//- a.js\nfunction f() {}\n");
    project.git(&format!("update-index --add --cacheinfo 160000,{},lib", "1".repeat(40)));
    project.git("config diff.submodule log");
    assert_eq!(read(&project, project.git("diff --cached")), ["a submodule whose pointer moved"]);
    project.replace("a.js", "()", "(a)");
    assert_eq!(finish(project.program(&["changed", "-", "--fail-on", "removed"]), project.git("diff a.js")).status, 2);
}

#[test]
fn a_deletion_and_its_revert_are_no_change_and_neither_is_an_ident() {
    let project = Project::new(
        "//- .gitattributes\n*.py ident\n//- a.py\nID = '$Id$'\ndef f(a='$Id$'): return 1\n//- b.py\ndef g(): ...\n",
    );
    project.git("rm -q b.py");
    project.commit("");
    project.git("revert --no-edit HEAD");
    for options in ["log -p -2", "log -p -2 --reverse"] {
        assert_eq!(read(&project, project.git(options)), [""; 0], "{options}");
    }
    std::fs::remove_file(project.root.join("a.py")).unwrap();
    project.git("checkout -q a.py");
    project.replace("a.py", "return 1", "return 2");
    assert_eq!(read(&project, project.git("diff")), ["f body-only"]);
}
