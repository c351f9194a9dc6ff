//! Who decides which files belong to the workspace: in a repository git, and elsewhere the `.gitignore` files.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git::{Git, Tracked};
use super::paths::is_under;
use super::{Hidden, RelativePath, Root, Skip, Stamp, folders_above, git_top_level, joined};
use crate::model::Result;

/// Files outside the watched folders, as they were when they were relied on.
#[derive(Default)]
struct Sentinels(Vec<(PathBuf, Option<Stamp>)>);

impl Sentinels {
    fn new(paths: Vec<PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), Stamp::at(&path))).collect())
    }

    fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, stamp)| Stamp::at(path) != *stamp)
    }
}

/// What git tracks at any depth below one folder.
pub struct TrackedBelow<'a> {
    entries: &'a [(RelativePath, Tracked)],
    prefix_length: usize,
}

impl<'a> TrackedBelow<'a> {
    fn within(&self, inner: &str) -> Self {
        let prefix = [inner, "/"].concat();
        let later = &self.entries
            [self.entries.partition_point(|(path, _)| path.as_bytes()[self.prefix_length..] < *prefix.as_bytes())..];
        let count =
            later.partition_point(|(path, _)| path.as_bytes()[self.prefix_length..].starts_with(prefix.as_bytes()));
        Self { entries: &later[..count], prefix_length: self.prefix_length + prefix.len() }
    }

    pub fn has_folder(&self, name: &str) -> bool {
        !self.within(name).entries.is_empty()
    }

    pub fn path_of(&self, name: &str) -> Option<&'a RelativePath> {
        let found =
            self.entries.binary_search_by(|(path, _)| path.as_bytes()[self.prefix_length..].cmp(name.as_bytes()));
        found.ok().map(|position| &self.entries[position].0)
    }
}

/// The root, a submodule or a nested repository. All paths here are the root's.
#[derive(Default)]
pub struct Checkout {
    pub folder: String,
    /// `None` where git has no say in what is ignored.
    git: Option<Git>,
    /// Why it has none, although this is a repository.
    failure: OnceLock<String>,
    /// Whether a `.gitignore` has then kept out a path, which git may track.
    has_left_out: AtomicBool,
    /// In order.
    tracked: Vec<(RelativePath, Tracked)>,
    index: Sentinels,
    rules: Sentinels,
}

impl Checkout {
    /// Unless it `is_watched`, every listing puts every path to git again, so nothing needs to notice new rules.
    pub fn open(root: &Root, folder: &str, is_watched: bool) -> Self {
        let absolute = root.absolute(folder);
        let index = Sentinels::new(vec![absolute.join(".git/HEAD")]);
        let mut checkout = Self { folder: folder.to_owned(), index, ..Self::default() };
        if git_top_level(&absolute).is_some()
            && let Err(error) = checkout.consult_git(root, &absolute, is_watched)
        {
            checkout.fail(&error.message);
        }
        checkout
    }

    fn consult_git(&mut self, root: &Root, absolute: &Path, is_watched: bool) -> Result<()> {
        let git = Git::at(absolute, &root.trust)?;
        self.index = Sentinels::new(git.index_files());
        self.rules = Sentinels::new(if is_watched { git.rule_files() } else { Vec::new() });
        self.tracked = git.tracked(&self.folder)?;
        self.tracked.sort();
        self.tracked.dedup();
        // Whoever names an ignored folder as a root wants what is in it.
        self.git = (!git.is_in_ignored_folder()?).then_some(git);
        Ok(())
    }

    fn fail(&self, why: &str) {
        self.failure.get_or_init(|| why.lines().next().unwrap_or_default().to_owned());
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    pub fn may_lack_files(&self) -> bool {
        self.failure().is_some() && self.has_left_out.load(Ordering::Relaxed)
    }

    /// Itself as it is now and the paths that it may judge differently, if anything that it relies on has changed.
    pub fn renewed(&self, root: &Root, is_watched: bool) -> Option<(Self, Vec<String>)> {
        let has_new_rules = self.rules.have_changed();
        // Where nothing is watched, nothing would tell that the cause of a failure has gone.
        if !has_new_rules && !self.index.have_changed() && (is_watched || self.failure().is_none()) {
            return None;
        }
        let new = Self::open(root, &self.folder, is_watched);
        let affected = if has_new_rules || new.git.is_none() || self.git.is_none() || self.failure().is_some() {
            vec![self.folder.clone()]
        } else {
            [self.tracked_unlike(&new), new.tracked_unlike(self)].concat()
        };
        Some((new, affected))
    }

    /// What only this one tracks. A folder goes whole: with its last tracked file it can become a nested repository.
    fn tracked_unlike(&self, other: &Self) -> Vec<String> {
        let outermost = |path: &'_ str| {
            let own = folders_above(path)
                .take_while(|folder| folder.len() > self.folder.len() && !other.tracks_below(folder));
            own.last().unwrap_or(path).to_owned()
        };
        let unlike = self.tracked.iter().filter(|entry| other.tracked.binary_search(entry).is_err());
        unlike.map(|(path, _)| outermost(path)).collect()
    }

    pub fn tracked_in(&self, folder: &str) -> TrackedBelow<'_> {
        let all = TrackedBelow { entries: &self.tracked, prefix_length: 0 };
        if folder.is_empty() { all } else { all.within(folder) }
    }

    pub fn tracks_below(&self, folder: &str) -> bool {
        !self.tracked_in(folder).entries.is_empty()
    }

    /// For each untracked path, given with whether it is a folder: whether it is ignored.
    pub fn ignores(&self, root: &Root, paths: &[(&str, bool)]) -> Vec<bool> {
        let inner = paths.iter().map(|(path, _)| path[self.folder.len()..].trim_start_matches('/'));
        match self.git.as_ref().filter(|_| self.failure().is_none()).map(|git| git.ignores(inner)) {
            Some(Ok(verdicts)) => return verdicts,
            Some(Err(error)) => self.fail(&error.message),
            None => {}
        }
        let mut files = HashMap::new();
        let is_ignored = |&(path, is_folder): &(_, bool)| {
            let folders = folders_above(path).take_while(|folder| folder.len() >= self.folder.len());
            let mut verdicts = folders.map(|folder| {
                let rules = files.entry(folder).or_insert_with(|| ignore_file(root, folder));
                rules.matched(root.absolute(path), is_folder).map(|_| ())
            });
            verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
        };
        let verdicts: Vec<bool> = paths.iter().map(is_ignored).collect();
        self.has_left_out.fetch_or(verdicts.contains(&true), Ordering::Relaxed);
        verdicts
    }

    /// What git tracks and has not checked out, each by the outermost path that is missing.
    pub fn absent(&self, root: &Root) -> Vec<(RelativePath, Skip)> {
        let is_missing = |path: &&str| root.absolute(path).symlink_metadata().is_err();
        let mut absent: Vec<(RelativePath, Skip)> = Vec::new();
        for (path, kind) in self.tracked.iter().filter(|(_, kind)| *kind != Tracked::File) {
            let may_hide = || if *kind == Tracked::Submodule { Hidden::Code } else { root.may_hide(path) };
            if let Some((_, outer)) = absent.last_mut().filter(|(outer, _)| is_under(path, outer)) {
                outer.may_hide = if outer.may_hide == Hidden::Code { Hidden::Code } else { may_hide() };
                continue;
            }
            let (outermost, reason) = if *kind == Tracked::Sparse {
                let outermost =
                    folders_above(path).chain([&**path]).collect::<BTreeSet<_>>().into_iter().find(is_missing);
                (outermost, "outside the sparse checkout")
            } else {
                let is_empty = !root.absolute(path).read_dir().is_ok_and(|mut entries| entries.next().is_some());
                (is_empty.then_some(&**path), "a submodule that is not checked out")
            };
            absent.extend(outermost.map(|outermost| {
                let is_folder = *kind == Tracked::Submodule || outermost != &**path;
                (outermost.into(), Skip { reason: reason.to_owned(), may_hide: may_hide(), is_folder })
            }));
        }
        absent
    }
}

fn ignore_file(root: &Root, folder: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(root.absolute(folder));
    for line in root.read_saved(&joined(folder, ".gitignore")).iter().flat_map(|text| text.lines()) {
        // To git, unlike to this library, braces are plain characters.
        if let Err(error) = builder.add_line(None, &line.replace('{', r"\{").replace('}', r"\}")) {
            tracing::debug!("a rule in {folder}/.gitignore is passed over: {error}");
        }
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
