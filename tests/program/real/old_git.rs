//! Versions of git that take settings, or miss objects, in other ways than the newest.

use super::*;
use crate::gate::blobless_clone;

fn with_git_from(folder: &std::path::Path, project: &Project, arguments: &[&str]) -> Output {
    let mut command = project.program(arguments);
    command.env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
    finish(command, "")
}

#[test]
fn git_2_30_runs_nothing_that_the_repository_configures() {
    let project = Project::new("//- .gitattributes\n*.py filter=x\n//- a.py\ndef f(): return 1\n");
    let (old, mark) = (installed("old-git/bin"), project.outside("ran"));
    for setting in ["core.fsmonitor", "filter.x.clean"] {
        project.git(&format!("config {setting} touch\t{};cat", mark.display()));
    }
    project.replace("a.py", "1", "2");
    assert_has(with_git_from(&old, &project, &["changed"]).stdout, "1 body-only");
    assert_eq!(with_git_from(&old, &project, &["search", "f"]).stderr, "");
    assert!(!mark.exists());
    project.command(old.join("git")).args(["ls-files"]).output().unwrap();
    assert!(mark.exists(), "the trap works on plain git");
}

#[test]
fn debian_s_git_dies_at_a_missing_blob_and_the_rest_is_compared() {
    let output = with_git_from("/usr/bin".as_ref(), &blobless_clone(), &["changed", "HEAD^!"]);
    assert_has(&output.stdout, "2 source files could not be compared; in the rest, 1 breaking change; 1 added");
    assert_has(&output.stdout, "not in this partial clone");
}
