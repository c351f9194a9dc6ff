use super::*;
use crate::config::Layer;
use crate::model::{Error, Kind};
use crate::syntax;

/// An index over a folder of its own. It is told of each change, so that no clock decides what is pending.
struct Fixture {
    index: Index,
    _folder: tempfile::TempDir,
}

impl Fixture {
    /// Each file starts with a line `//- PATH`. None has an outline yet.
    fn scanned(files: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = Root::open(folder.path(), Some("root"), Arc::default(), |_| false).unwrap();
        let catalog = Catalog::merge(&[&Layer::built_in()]).unwrap();
        let fixture = Self { index: Index::new(Arc::new(root), Arc::new(catalog), false), _folder: folder };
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
        self.index.apply(&[Change { path: path.into(), kind, stamp: None }]);
    }

    fn now(&self) -> Moment {
        self.index.table().now()
    }

    fn job(&self, path: &str) -> Job {
        self.index.table().job(path).unwrap()
    }

    fn outline(&self, job: &Job) -> Result<Arc<Outline>> {
        let text = self.index.root.read(&job.path)?;
        Ok(Arc::new(syntax::outline(&text, job.language.grammar_for(&job.path, &text).unwrap())))
    }

    fn work(&self) {
        let jobs = self.index.table().jobs(|_, _| true);
        jobs.iter().for_each(|job| self.index.submit(job, self.outline(job)));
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
    let outline = fixture.outline(&slow).unwrap();
    fixture.write("a.py", "def newer(): pass\n");
    let after = fixture.now();
    fixture.index.submit(&slow, Ok(outline.clone()));
    assert_eq!(fixture.pending(), ["a.py"]);
    assert_eq!(fixture.everything_at(slow.as_of), ["a.py/old()."]);
    assert_eq!(fixture.everything_at(after), NONE);

    fixture.work();
    fixture.index.submit(&slow, Ok(outline));
    fixture.index.submit(&slow, Err(Error::new(ErrorCode::FileUnreadable, "too late")));
    assert_eq!(fixture.everything_at(after), ["a.py/newer()."]);
}

#[test]
fn a_deleted_file_leaves_nothing_for_the_one_that_takes_its_slot() {
    let fixture = Fixture::indexed("//- a.py\ndef gone(): pass\ndef shared(): pass\n//- b.py\ndef shared(): pass\n");
    fixture.index.apply(&[Change { path: "a.py".into(), kind: ChangeKind::Deleted, stamp: None }]);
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
    fixture.index.submit(&fixture.job("a.py"), Err(Error::new(ErrorCode::InternalError, "a bug")));
    assert!(skipped() == [("a bug".to_owned(), Hidden::Code)]);
    assert_eq!(fixture.pending(), NONE);
    fixture.write("a.py", "x = 12\n");
    assert!(skipped().is_empty());
    assert_eq!(fixture.pending(), ["a.py"]);
}

#[test]
fn the_cache_is_read_only_whole_and_by_the_build_that_wrote_it() {
    let fixture = Fixture::indexed("//- a.py\ndef kept(): pass\n");
    let (checksum, body) = cache::encode(&fixture.index.cache_entries(), 1).unwrap();
    let bytes = [&checksum[..], &body].concat();
    assert_eq!(cache::decode(&bytes, 1).unwrap()[0].outline.get(0).name(), "kept");
    assert!(cache::decode(&bytes, 2).is_none());
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1;
        assert!(cache::decode(&damaged, 1).is_none() && cache::decode(&bytes[..at], 1).is_none(), "{at}");
    }
}

#[test]
fn a_cached_outline_without_a_matching_stamp_serves_only_its_own_text() {
    let files = "//- a.py\ndef one(): pass\n//- b.py\ndef two(): pass\n";
    let mut entries = Fixture::indexed(files).index.cache_entries();
    entries[1].producer += 1;
    let fixture = Fixture::scanned(files);
    fixture.index.adopt(entries);
    let serves = |path, text: &str| fixture.index.outline_of(path, &Text::new(text)).is_some();
    assert_eq!(fixture.pending(), ["a.py", "b.py"]);
    assert!(serves("a.py", "def one(): pass\n"));
    assert!(!serves("a.py", "def uno(): pass\n"));
    assert!(!serves("b.py", "def two(): pass\n"), "it was made with other settings");
}

#[test]
fn a_needle_rules_out_no_file_that_has_a_match() {
    let text = Text::new("def get_Ünit_price(): pass");
    let may_match = |written, mode| NameQuery::new(written, mode, None).needle().unwrap().may_be_in(&text);
    assert!(may_match("Till.get_Ünit_price", MatchMode::Exact) && !may_match("get_Ünit", MatchMode::Exact));
    assert!(may_match("GET_ün", MatchMode::Prefix) && !may_match("güp", MatchMode::Prefix));
    assert!(may_match("güp", MatchMode::Fuzzy) && !may_match("püg", MatchMode::Fuzzy));
}
