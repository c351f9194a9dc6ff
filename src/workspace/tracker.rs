//! The files of a root, kept current.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::PathBuf;
use std::sync::Arc;

use super::git::{self, Git};
use super::scan::{self, Area, Listed};
use super::watcher::{Event, Watcher};
use super::{RelativePath, Root, Skip, Stamp, folders_above, git_top_level};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Created,
    Modified,
    Deleted,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub path: RelativePath,
    pub kind: ChangeKind,
    /// Vouches for the content, where there is one.
    pub stamp: Option<Stamp>,
}

/// Files outside the watched folders whose change matters.
struct Sentinels(Vec<(PathBuf, Option<Stamp>)>);

impl Sentinels {
    fn new(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path, None)).collect())
    }

    fn have_changed(&mut self) -> bool {
        let changed = self.0.iter_mut().map(|(path, stamp)| std::mem::replace(stamp, Stamp::at(path)) != *stamp);
        changed.filter(|&changed| changed).count() > 0
    }
}

pub struct Tracker {
    root: Arc<Root>,
    files: BTreeMap<RelativePath, Option<Stamp>>,
    skipped: BTreeMap<RelativePath, Skip>,
    /// Or why there is none.
    watcher: Result<Arc<Watcher>, String>,
    ignore_files: Sentinels,
    git_index: Sentinels,
    /// Files that an ignore rule matches and git tracks all the same.
    force_added: BTreeSet<String>,
    is_new: bool,
}

impl Tracker {
    /// Knows no file until the first [`poll`](Self::poll).
    pub fn new(root: Arc<Root>, watches: bool) -> Self {
        let top = git_top_level(&root.path);
        let git_folder = top.and_then(git::git_folder);
        let above = root.path.ancestors().skip(1).take_while(|folder| top.is_some_and(|top| folder.starts_with(top)));
        let ignore_files = above
            .map(|folder| folder.join(".gitignore"))
            .chain(git_folder.as_deref().map(|folder| git::common_folder(folder).join("info/exclude")))
            .chain(ignore::gitignore::gitconfig_excludes_path());
        Self {
            ignore_files: Sentinels::new(ignore_files),
            git_index: Sentinels::new(git_folder.map(|folder| folder.join("index"))),
            watcher: if watches {
                Watcher::new().map(Arc::new)
            } else {
                Err("the process serves one command".to_owned())
            },
            root,
            files: BTreeMap::new(),
            skipped: BTreeMap::new(),
            force_added: BTreeSet::new(),
            is_new: true,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &RelativePath> {
        self.files.keys()
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// Whether `path` is a listed file, or a folder with one.
    pub fn has_within(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        let mut later = self.files.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        self.has(path) || later.next().is_some_and(|(next, _)| next.starts_with(&prefix))
    }

    pub fn skipped(&self) -> &BTreeMap<RelativePath, Skip> {
        &self.skipped
    }

    /// Why every poll has to look at every file.
    pub fn reason_to_sweep(&self) -> Option<&str> {
        self.watcher.as_ref().err().map(String::as_str)
    }

    /// Every change that finished since the last poll.
    pub fn poll(&mut self) -> Vec<Change> {
        let (mut area, mut written) = self.read_events();
        let buffers = self.root.take_edited_buffers();
        let (known, new): (Vec<_>, Vec<_>) =
            buffers.iter().partition(|path| self.has(path) && self.root.has_buffer(path));
        written.extend(known.into_iter().cloned());
        area.0.extend(new.into_iter().map(|path| path.to_string()));
        let rules_changed = self.ignore_files.have_changed() || area.0.iter().any(|path| is_rule(path));
        if std::mem::take(&mut self.is_new) || rules_changed || self.watcher.is_err() {
            area = Area::everything();
        }
        let mut changes = Vec::new();
        let tracked_changed = self.git_index.have_changed() || rules_changed;
        if tracked_changed || !area.0.is_empty() {
            let listed = self.list(&mut area, tracked_changed);
            self.replace(&area, listed, &mut changes);
        }
        for path in written {
            if let Some(stamp) = self.files.get_mut(&path) {
                *stamp = None;
                changes.push(Change { path, kind: ChangeKind::Modified, stamp: None });
            }
        }
        changes
    }

    fn read_events(&mut self) -> (Area, BTreeSet<RelativePath>) {
        let (mut area, mut written) = (Area::default(), BTreeSet::new());
        let Ok(watcher) = &self.watcher else { return (area, written) };
        for event in watcher.drain() {
            match event {
                Event::Written(path) if !is_rule(&path) => {
                    written.extend(self.files.get_key_value(path.as_str()).map(|(path, _)| path.clone()));
                }
                Event::Written(path) | Event::Replaced(path) => drop(area.0.insert(path)),
                Event::Overflow => drop(area.0.insert(String::new())),
            }
        }
        if let Some(why) = watcher.failure() {
            tracing::warn!("{}: every call now checks every file, since {why}", self.root.path.display());
            self.watcher = Err(why.to_owned());
        }
        (area, written)
    }

    /// Widens `area` by the files that git has begun or ceased to track against its ignore rules.
    fn list(&mut self, area: &mut Area, tracked_changed: bool) -> BTreeMap<RelativePath, Listed> {
        let (root, watcher) = (&self.root, self.watcher.as_ref().ok());
        let (listed, force_added) = std::thread::scope(|scope| {
            let asking = tracked_changed.then(|| scope.spawn(|| Git::at(&root.path)?.force_added()));
            let listed = if area.0.is_empty() { Vec::new() } else { scan::list(root, area, watcher) };
            (listed, asking.and_then(|asking| asking.join().ok()))
        });
        let mut listed: BTreeMap<_, _> = listed.into_iter().collect();
        match force_added {
            Some(Ok(now)) => {
                area.0.extend(now.symmetric_difference(&self.force_added).cloned());
                self.force_added = now;
            }
            Some(Err(error)) => tracing::debug!("tracked files that match an ignore rule are left out: {error}"),
            None => {}
        }
        for path in self.force_added.iter().filter(|path| area.covers(path)) {
            for folder in folders_above(path) {
                watcher.inspect(|watcher| watcher.watch(&root.absolute(folder), folder));
            }
            let absolute = root.absolute(path);
            let found =
                absolute.symlink_metadata().ok().and_then(|metadata| scan::classify_file(root, &absolute, &metadata));
            listed.extend(found.map(|found| (path.as_str().into(), found)));
        }
        for (path, _) in root.buffers().into_iter().filter(|(path, _)| area.covers(path)) {
            // A file that is on disk and not listed is ignored, open or not.
            if listed.contains_key(&path) || !root.absolute(&path).exists() {
                listed.insert(path, Listed::File(None));
            }
        }
        listed
    }

    fn replace(&mut self, area: &Area, listed: BTreeMap<RelativePath, Listed>, changes: &mut Vec<Change>) {
        self.skipped.retain(|path, _| !area.covers(path));
        for top in &area.0 {
            let from_top = self.files.range::<str, _>((Bound::Included(top.as_str()), Bound::Unbounded));
            let inside = from_top.map(|(path, _)| path).take_while(|path| path.starts_with(top.as_str()));
            let is_gone =
                |path: &&RelativePath| area.covers(path) && !matches!(listed.get(*path), Some(Listed::File(_)));
            for path in inside.filter(is_gone).cloned().collect::<Vec<_>>() {
                self.files.remove(&path);
                changes.push(Change { path, kind: ChangeKind::Deleted, stamp: None });
            }
        }
        for (path, found) in listed {
            match found {
                Listed::Skipped(skip) => drop(self.skipped.insert(path, skip)),
                Listed::File(stamp) => match self.files.insert(path.clone(), stamp) {
                    None => changes.push(Change { path, kind: ChangeKind::Created, stamp }),
                    Some(old) if old != stamp || old.is_none() => {
                        changes.push(Change { path, kind: ChangeKind::Modified, stamp })
                    }
                    Some(_) => {}
                },
            }
        }
    }
}

/// Whether a change at `path` can change what else is listed.
fn is_rule(path: &str) -> bool {
    matches!(path.rsplit('/').next(), Some(".gitignore" | ".git"))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::model::Text;

    #[test]
    fn a_watched_root_is_listed_only_once() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join(".git/info")).unwrap();
        std::fs::write(folder.path().join(".git/info/exclude"), "").unwrap();
        let root = Arc::new(Root::open(folder.path(), None, |_| true).unwrap());
        // A buffer has no stamp, so every listing reports it.
        root.set_buffer("a.py".into(), Some(Arc::new(Text::new(""))));
        let mut tracker = Tracker::new(root, true);
        assert_eq!([tracker.poll().len(), tracker.poll().len()], [1, 0]);
    }
}
