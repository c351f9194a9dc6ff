use std::path::Path;

use super::*;
use crate::config::Layer;
use crate::model::Kind;
use crate::syntax;

/// An index over a folder of its own. It is told of each change, so that no clock decides what is pending.
struct Fixture {
    index: Index,
    _folder: tempfile::TempDir,
}

impl Fixture {
    /// Each file starts with a line `//- PATH`. None has an outline yet.
    fn scanned(files: &str) -> Self {
        Self::sharing(files, None)
    }

    /// With a store in `cache`, or else one of its own.
    fn sharing(files: &str, cache: Option<&Path>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = Arc::new(Root::open(folder.path(), Some("root"), Arc::default(), false).unwrap());
        let catalog = Arc::new(Catalog::merge(&[&Layer::built_in()]).unwrap());
        let store = Arc::new(Store::at(cache.unwrap_or(&folder.path().join(".git"))));
        let fixture = Self {
            index: Index::new(root.clone(), catalog, store, Tracker::new(root, Some("it is told"))),
            _folder: folder,
        };
        for (path, content) in files.split("//- ").filter_map(|file| file.split_once('\n')) {
            fixture.write(path, content);
        }
        fixture
    }

    fn indexed(files: &str) -> Self {
        let fixture = Self::scanned(files);
        fixture.work();
        fixture
    }

    fn write(&self, path: &str, content: &str) {
        let file = self.index.root.absolute(path);
        let kind = if file.exists() { ChangeKind::Modified } else { ChangeKind::Created };
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, content).unwrap();
        self.index.apply(&[Change { path: path.into(), kind, seal: None }]);
    }

    fn now(&self) -> Moment {
        self.index.table().now()
    }

    fn job(&self, path: &str) -> Job {
        self.index.table().job(path).unwrap()
    }

    fn submit(&self, job: &Job, reading: &Reading) {
        let grammar = job.language.grammar_for(&job.path, &reading.text).unwrap();
        self.index.submit(job, reading, syntax::outline(&reading.text, grammar));
    }

    /// Returns the files that had to be parsed.
    fn work(&self) -> Vec<String> {
        let jobs = self.index.table().jobs(|_, _| true);
        let parsed = |job: &Job| {
            self.submit(job, &self.index.read_unless_known(job)?);
            Some(job.path.to_string())
        };
        jobs.iter().filter_map(parsed).collect()
    }

    /// A merge asks the tracker which files there are.
    fn save(&self) {
        self.index.tracker.lock().poll(std::time::Instant::now());
        self.index.save(1);
    }

    fn pending(&self) -> Vec<String> {
        self.index.table().jobs(|_, _| true).iter().map(|job| job.path.to_string()).collect()
    }

    /// The keys without their root, best first.
    fn hits(&self, query: &NameQuery, at: Moment) -> Vec<String> {
        let hits = query.matches(&self.index.table(), &FileFilter::default(), at);
        let sorted = best_first(hits.into_iter().map(|hit| ((), hit)).collect(), usize::MAX);
        sorted.iter().map(|(_, hit)| hit.file.scope.replace('`', "") + &hit.declaration().descriptors()).collect()
    }

    fn search(&self, written: &str, mode: MatchMode) -> Vec<String> {
        self.hits(&NameQuery::new(written, mode, None), self.now())
    }

    fn everything_at(&self, moment: Moment) -> Vec<String> {
        self.hits(&NameQuery::new("", MatchMode::Prefix, None), moment)
    }
}

const NONE: [&str; 0] = [];

#[test]
fn matches_rank_by_fit_then_by_place_then_by_case_and_length() {
    let fixture = Fixture::indexed(
        "//- a.py\ndef pay_all(): pass\ndef Pay(): pass\ndef payee(): pass\ndef replay(): pass\ndef paid(): pass\n\
         def outer():\n  def pay(): pass\n//- tests/a.py\ndef pay(): pass\n//- z.py\ndef pay(): pass\n",
    );
    let whole = ["z.py/pay().", "a.py/Pay().", "tests/a.py/pay().", "a.py/outer().pay()."];
    let by_prefix = [&whole[..], &["a.py/payee().", "a.py/pay_all()."]].concat();
    assert_eq!(fixture.search("pay", MatchMode::Exact), [whole[0], whole[2], whole[3]]);
    assert_eq!(fixture.search("pay", MatchMode::Prefix), by_prefix);
    assert_eq!(fixture.search("pay", MatchMode::Fuzzy), [&by_prefix[..], &["a.py/replay()."]].concat());
    assert_eq!(fixture.hits(&NameQuery::new("pay", MatchMode::Fuzzy, Some(Kind::Class)), fixture.now()), NONE);
}

#[test]
fn a_qualifier_is_an_owner_before_it_is_a_module() {
    let fixture = Fixture::indexed(
        "//- shop/Cart.py\ndef total(): pass\ndef clear(): pass\n//- shop/till.py\nclass Cart:\n  def total(self): pass\n",
    );
    for (written, expected) in [
        ("Cart.total", &["shop/till.py/Cart#total()."][..]),
        ("till::Cart::total()", &["shop/till.py/Cart#total()."]),
        ("shop.Cart.clear", &["shop/Cart.py/clear()."]),
        ("till.total", &[]),
    ] {
        assert_eq!(fixture.search(written, MatchMode::Exact), expected, "{written}");
    }
}

#[test]
fn a_key_with_parts_in_several_files_is_one_hit() {
    let fixture = Fixture::indexed("//- A.cs\npartial class Till {}\n//- B.cs\npartial class Till {}\n");
    assert_eq!(fixture.search("Till", MatchMode::Exact), ["Till#"]);
}

#[test]
fn a_new_project_file_changes_the_scope_of_files_that_have_not_changed() {
    let fixture = Fixture::indexed("//- shop/A.cs\nclass Till {}\n");
    assert_eq!(fixture.search("Till", MatchMode::Exact), ["Till#"]);
    fixture.write("shop/Shop.csproj", "");
    assert_eq!(fixture.search("Till", MatchMode::Exact), ["shop/Till#"]);
}

#[test]
fn an_outdated_outline_serves_only_the_calls_that_began_before_the_change() {
    let fixture = Fixture::indexed("//- a.py\ndef old(): pass\n");
    let before = fixture.now();
    fixture.write("a.py", "def newer(): pass\n");
    let after = fixture.now();
    assert_eq!(fixture.everything_at(before), ["a.py/old()."]);
    assert_eq!(fixture.everything_at(after), NONE);
    fixture.work();
    assert_eq!(fixture.everything_at(after), ["a.py/newer()."]);
}

#[test]
fn a_job_that_an_edit_overtakes_leaves_its_file_pending_and_undoes_no_later_job() {
    let fixture = Fixture::scanned("//- a.py\ndef old(): pass\n");
    let slow = fixture.job("a.py");
    let reading = fixture.index.read_unless_known(&slow).unwrap();
    fixture.write("a.py", "def newer(): pass\n");
    let after = fixture.now();
    fixture.submit(&slow, &reading);
    assert_eq!(fixture.pending(), ["a.py"]);
    assert_eq!(fixture.everything_at(slow.as_of), ["a.py/old()."]);
    assert_eq!(fixture.everything_at(after), NONE);

    fixture.work();
    fixture.submit(&slow, &reading);
    fixture.index.reject(&slow, Error::new(ErrorCode::FileUnreadable, "too late"));
    assert_eq!(fixture.everything_at(after), ["a.py/newer()."]);
}

#[test]
fn a_deleted_file_leaves_nothing_for_the_one_that_takes_its_slot() {
    let fixture = Fixture::indexed("//- a.py\ndef gone(): pass\ndef shared(): pass\n//- b.py\ndef shared(): pass\n");
    fixture.index.apply(&[Change { path: "a.py".into(), kind: ChangeKind::Deleted, seal: None }]);
    fixture.write("c.rs", "fn fresh() {}\n");
    fixture.work();
    assert_eq!(fixture.everything_at(fixture.now()), ["c.rs/fresh().", "b.py/shared()."]);
    assert_eq!(fixture.search("gone", MatchMode::Exact), NONE);
    assert_eq!(fixture.search("frs", MatchMode::Fuzzy), ["c.rs/fresh()."]);
}

#[test]
fn a_file_that_cannot_be_outlined_is_reported_until_it_changes() {
    let fixture = Fixture::scanned("//- a.py\nx = 1\n");
    let skipped =
        || -> Vec<_> { fixture.index.skipped().into_iter().map(|(_, skip)| (skip.reason, skip.may_hide)).collect() };
    fixture.index.reject(&fixture.job("a.py"), Error::new(ErrorCode::InternalError, "a bug"));
    assert!(skipped() == [("a bug".to_owned(), Hidden::Code)]);
    assert_eq!(fixture.pending(), NONE);
    fixture.write("a.py", "x = 12\n");
    assert!(skipped().is_empty());
    assert_eq!(fixture.pending(), ["a.py"]);
}

#[test]
fn stored_outlines_answer_as_those_in_memory_do_through_edits_and_merges() {
    let files = "//- a.py\nclass Till:\n  def pay(self): pass\n//- twin.py\nclass Till:\n  def pay(self): pass\n";
    let (stored, in_memory) = (Fixture::indexed(files), Fixture::indexed(files));
    for round in 0..12 {
        for fixture in [&stored, &in_memory] {
            fixture.write(&format!("b{}.py", round % 5), &format!("def pay_{round}(): pass\nclass pay: pass\n"));
            fixture.work();
        }
        stored.save();
        assert!(stored.index.table().current_files().all(|slot| matches!(slot.held, Held::Stored(_))));
        for (name, mode, kind) in [
            ("pay", MatchMode::Exact, None),
            ("pay", MatchMode::Prefix, Some(Kind::Function)),
            ("tI", MatchMode::Prefix, None),
            ("PAY_", MatchMode::Prefix, None),
            ("Till.py", MatchMode::Fuzzy, None),
        ] {
            let [one, other] = [&stored, &in_memory].map(|own| own.hits(&NameQuery::new(name, mode, kind), own.now()));
            assert!(one == other && !one.is_empty(), "{name} in round {round}: {one:?}");
        }
    }
    assert!(stored.index.store.reopen().len() <= 4);
}

#[test]
fn another_root_parses_only_the_texts_that_are_new_to_their_grammar() {
    let cache = tempfile::tempdir().unwrap();
    let first = Fixture::sharing("//- a.ts\nlet a = <T>b;\n//- b.py\ndef own(): pass\n", Some(cache.path()));
    first.work();
    first.save();
    let files = "//- moved.ts\nlet a = <T>b;\n//- a.tsx\nlet a = <T>b;\n//- b.py\ndef other(): pass\n";
    let second = Fixture::sharing(files, Some(cache.path()));
    assert_eq!(second.work(), ["a.tsx", "b.py"]);
    assert_eq!(second.search("o", MatchMode::Prefix), ["b.py/other()."]);
}

#[test]
fn the_store_forgets_what_no_file_has_and_never_learns_an_editor_s_text() {
    let cache = tempfile::tempdir().unwrap();
    let fixture = Fixture::sharing("//- a.py\ndef old(): pass\n//- b.py\ndef kept(): pass\n", Some(cache.path()));
    fixture.work();
    fixture.save();
    let newer = "def newer(): pass\n".repeat(50);
    fixture.write("a.py", &newer);
    fixture.write("c.py", "");
    fixture.index.root.set_buffer("c.py".into(), Some(Arc::new(Text::new("def typed(): pass\n"))));
    fixture.work();
    fixture.save();
    let files = format!(
        "//- 1.py\ndef old(): pass\n//- 2.py\ndef kept(): pass\n//- 3.py\n{newer}//- 4.py\ndef typed(): pass\n"
    );
    assert_eq!(Fixture::sharing(&files, Some(cache.path())).work(), ["1.py", "4.py"]);
}

#[test]
fn a_needle_rules_out_no_file_that_has_a_match() {
    let text = Text::new("def get_Ünit_price(): pass");
    let may_match = |written, mode| NameQuery::new(written, mode, None).needle().unwrap().may_be_in(&text);
    assert!(may_match("Till.get_Ünit_price", MatchMode::Exact) && !may_match("get_Ünit", MatchMode::Exact));
    assert!(may_match("GET_ün", MatchMode::Prefix) && !may_match("güp", MatchMode::Prefix));
    assert!(may_match("güp", MatchMode::Fuzzy) && !may_match("püg", MatchMode::Fuzzy));
}
