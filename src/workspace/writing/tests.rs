use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::*;

const FILES: [&str; 4] = ["a", "linked", "sub/b", "sub/c"];
const CHILD_VARIABLE: &str = "SYMBROKER_TEST_STEPS";

fn root_in(scratch: &Path) -> Root {
    Root::open(&scratch.join("root"), None, Default::default(), false).unwrap()
}

/// One of the files has a second name, and so is written in place.
fn scratch() -> tempfile::TempDir {
    let scratch = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(scratch.path().join("root/sub")).unwrap();
    FILES.iter().for_each(|path| std::fs::write(scratch.path().join("root").join(path), "old text").unwrap());
    std::fs::hard_link(scratch.path().join("root/linked"), scratch.path().join("twin")).unwrap();
    scratch
}

fn locked(scratch: &Path) -> (WriteLock, Vec<Replacement>) {
    let root = root_in(scratch);
    let replacement = |path: &str| Replacement::new(&root, path, b"old text".into(), b"new".into()).unwrap();
    (WriteLock::acquire(&[&root], scratch.join("journals"), || Ok(())).unwrap(), FILES.map(replacement).into())
}

/// Of every file in the scratch folder, so that a draft or a journal shows too.
fn contents(scratch: &Path) -> Vec<String> {
    let entries = ignore::WalkBuilder::new(scratch).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    let files = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    files.map(|path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()).collect()
}

fn cut_off_after(scratch: &Path, count: usize) -> WriteLock {
    let (lock, files) = locked(scratch);
    let mut journal = lock.journal_for(files);
    steps(FILES.len()).take(count).for_each(|step| journal.take(step).unwrap());
    lock
}

#[test]
fn a_kill_after_any_step_leaves_all_old_or_all_new() {
    if let Ok(order) = std::env::var(CHILD_VARIABLE) {
        let (count, scratch) = order.split_once(' ').unwrap();
        let _lock = cut_off_after(Path::new(scratch), count.parse().unwrap());
        eprintln!("ready");
        return drop(std::io::stdin().read_line(&mut String::new()));
    }
    let total = steps(FILES.len()).count();
    for count in 0..=total {
        let (scratch, mut command) = (scratch(), Command::new(std::env::current_exe().unwrap()));
        command
            .args(["--nocapture", "a_kill_after_any_step"])
            .env(CHILD_VARIABLE, format!("{count} {}", scratch.path().display()));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        assert_eq!(BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap(), "ready");
        let (root, journals) = (root_in(scratch.path()), scratch.path().join("journals"));
        let gives_up = || Err(Error::new(ErrorCode::Cancelled, ""));
        assert!(WriteLock::acquire(&[&root], journals.clone(), gives_up).is_err());
        child.kill().and_then(|()| child.wait()).unwrap();
        recover(&root, &journals).unwrap();
        let expected = if count + 1 >= total { "new" } else { "old text" };
        assert_eq!(contents(scratch.path()), [expected; FILES.len() + 1], "after {count} steps");
    }
}

#[test]
fn half_a_file_is_restored_and_a_later_change_is_kept() {
    let scratch = scratch();
    drop(cut_off_after(scratch.path(), 1 + FILES.len() + 1));
    std::fs::write(scratch.path().join("root/a"), "somebody's").unwrap();
    std::fs::write(scratch.path().join("root/linked"), "ned text").unwrap();
    drop(locked(scratch.path()));
    assert_eq!(contents(scratch.path()), ["somebody's", "old text", "old text", "old text", "old text"]);
}

#[test]
fn a_file_that_changes_under_the_write_undoes_it() {
    let scratch = scratch();
    let (lock, files) = locked(scratch.path());
    std::fs::write(scratch.path().join("root/sub/c"), "").unwrap();
    assert_eq!(lock.write(files).unwrap_err().code, ErrorCode::EditConflict);
    assert_eq!(contents(scratch.path()), ["old text", "old text", "old text", "", "old text"]);
}
