use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::support::*;

fn cache_file(project: &Project) -> PathBuf {
    project.outside("cache/symbroker/index").read_dir().unwrap().next().unwrap().unwrap().path()
}

/// The names that a one-shot search finds, and how many files it parsed.
fn search(project: &Project) -> (Vec<String>, Value) {
    let output = project.run(&["call", "search_symbol", r#"{"name": "", "responseDetail": "full"}"#]);
    let mut reply: Value = serde_json::from_str(&output.stdout).unwrap();
    (fields(&reply["results"], "name"), reply["responseDiagnostics"]["filesParsed"].take())
}

fn found(names: [&str; 2], parsed: u32) -> (Vec<String>, Value) {
    (names.map(str::to_owned).to_vec(), json!(parsed))
}

const FILES: &str = "//- a.py\ndef one(): ...\n//- b.go\npackage b\nfunc two() {}\n";

#[test]
fn it_is_used_and_never_fooled_by_an_edit_that_keeps_size_and_time() {
    let project = Project::new(FILES);
    assert_eq!([search(&project), search(&project)], [found(["one", "two"], 2), found(["one", "two"], 0)]);
    let modified = project.root.join("a.py").metadata().unwrap().modified().unwrap();
    project.replace("a.py", "one", "uno");
    std::fs::File::options().write(true).open(project.root.join("a.py")).unwrap().set_modified(modified).unwrap();
    assert_eq!(search(&project), found(["two", "uno"], 1));
}

#[test]
fn a_server_process_leaves_its_index_behind() {
    let project = Project::new(FILES);
    let mut client = project.start();
    eventually(|| client.call("status", json!({}))["index"]["complete"] == true);
    assert!(client.close());
    assert_eq!(search(&project), found(["one", "two"], 0));
}

#[test]
fn damage_or_no_cache_folder_costs_only_time() {
    let project = Project::new(FILES);
    search(&project);
    let intact = std::fs::read(cache_file(&project)).unwrap();
    let flipped = intact.iter().map(|&byte| if byte == b'w' { b'o' } else { byte }).collect();
    for damaged in [Vec::new(), intact[..intact.len() / 2].to_vec(), flipped] {
        std::fs::write(cache_file(&project), damaged).unwrap();
        assert_eq!(search(&project), found(["one", "two"], 2));
    }
    std::fs::remove_dir_all(project.outside("cache")).unwrap();
    project.write("../cache", "a file in the way");
    assert_eq!(search(&project), found(["one", "two"], 2));
}

#[test]
fn processes_share_it_and_prune_what_is_unused() {
    let project = Project::new(FILES);
    project.write("../cache/symbroker/index/old", "");
    let old = project.outside("cache/symbroker/index/old");
    std::fs::File::options()
        .write(true)
        .open(&old)
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(40 * 86_400))
        .unwrap();
    std::thread::scope(|scope| {
        (0..6).for_each(|_| drop(scope.spawn(|| assert_eq!(search(&project).0, ["one", "two"]))))
    });
    assert!(!old.exists());
    assert_eq!(search(&project), found(["one", "two"], 0));
}
