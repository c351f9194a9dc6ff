//! The files of a root, kept current.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::scan::{Area, Checkouts, Scan};
use super::watcher::{Event, Watcher};
use super::{Checkout, RelativePath, Root, Seal, Skip, Stamp, is_under, parent_folder};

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
    pub seal: Option<Seal>,
}

pub struct Tracker {
    root: Arc<Root>,
    files: BTreeMap<RelativePath, Option<Seal>>,
    /// The same by their names. It is made at need, and dropped when a file comes or goes.
    by_name: Option<FxHashMap<String, Vec<RelativePath>>>,
    skipped: BTreeMap<RelativePath, Skip>,
    /// What git tracks and has not checked out.
    absent: Vec<(RelativePath, Skip)>,
    checkouts: Checkouts,
    wants_watcher: bool,
    /// Or why there is none.
    watcher: Result<Watcher, String>,
    /// The inode of the folder that was listed. A root that is deleted and made again has another.
    listed_folder: Option<u64>,
    /// When the last poll began.
    polled_at: Option<Instant>,
}

impl Tracker {
    /// Knows no file until the first [`poll`](Self::poll).
    pub fn new(root: Arc<Root>, reason_not_to_watch: Option<&str>) -> Self {
        Self {
            root,
            files: BTreeMap::new(),
            by_name: None,
            skipped: BTreeMap::new(),
            absent: Vec::new(),
            checkouts: Checkouts::new(),
            wants_watcher: reason_not_to_watch.is_none(),
            watcher: Err(reason_not_to_watch.unwrap_or("it has not been listed yet").to_owned()),
            listed_folder: None,
            polled_at: None,
        }
    }

    /// In order.
    pub fn files(&self) -> impl Iterator<Item = (&RelativePath, Option<Seal>)> {
        self.files.iter().map(|(path, seal)| (path, *seal))
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// The files with this name, in any folder. In order.
    pub fn named(&mut self, name: &str) -> &[RelativePath] {
        let by_name = self.by_name.get_or_insert_with(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for path in self.files.keys() {
                by_name.entry(path.rsplit('/').next().unwrap_or_default().to_owned()).or_default().push(path.clone());
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether `path` is a listed file, or a folder with one.
    pub fn has_within(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        let mut later = self.files.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        self.has(path) || later.next().is_some_and(|(next, _)| next.starts_with(&prefix))
    }

    pub fn skipped(&self) -> impl Iterator<Item = (&RelativePath, &Skip)> {
        self.skipped.iter().chain(self.absent.iter().map(|(path, skip)| (path, skip)))
    }

    /// The repositories that git failed to list.
    pub fn git_failures(&self) -> impl Iterator<Item = &Arc<Checkout>> {
        self.checkouts.values().filter(|checkout| checkout.failure().is_some())
    }

    /// Why every poll has to look at every file.
    pub fn reason_to_sweep(&self) -> Option<&str> {
        self.watcher.as_ref().err().map(String::as_str)
    }

    /// Every change that finished between the last poll and `asked_at`. Calls that waited together share one sweep.
    pub fn poll(&mut self, asked_at: Instant) -> Vec<Change> {
        if self.polled_at.is_some_and(|polled_at| polled_at > asked_at) {
            return Vec::new();
        }
        self.polled_at = Some(Instant::now());
        let (mut area, mut written) = self.read_events();
        let buffers = self.root.take_edited_buffers();
        let (known, new): (Vec<_>, Vec<_>) =
            buffers.iter().partition(|path| self.has(path) && self.root.has_buffer(path));
        written.extend(known.into_iter().cloned());
        area.0.extend(new.into_iter().map(|path| path.to_string()));
        self.follow_root(&mut area);
        self.follow_rules(&mut area);
        let mut changes = Vec::new();
        if !area.0.is_empty() {
            let listed = self.list(&area);
            changes = self.replace(&area, listed);
        }
        for path in written {
            if let Some(seal) = self.files.get_mut(&path) {
                *seal = None;
                changes.push(Change { path, kind: ChangeKind::Modified, seal: None });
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
                Event::RootGone => self.listed_folder = None,
            }
        }
        if let Some(why) = watcher.failure() {
            tracing::warn!("{}: every call now checks every file, since {why}", self.root.path.display());
            self.watcher = Err(why.to_owned());
        }
        (area, written)
    }

    /// No event tells of a root that is deleted while some process has it as its working folder.
    fn follow_root(&mut self, area: &mut Area) {
        let folder = Stamp::at(&self.root.path).map(Stamp::inode);
        if folder.is_none() || folder != self.listed_folder {
            self.listed_folder = folder;
            self.checkouts.clear();
            if self.wants_watcher {
                self.watcher = Watcher::new();
            }
        }
        if self.checkouts.is_empty() || self.watcher.is_err() {
            *area = Area::everything();
        }
    }

    /// Widens `area` by whatever git may now count in or out.
    fn follow_rules(&mut self, area: &mut Area) {
        for rule in area.0.iter().filter(|path| is_rule(path)).cloned().collect::<Vec<_>>() {
            let folder = parent_folder(&rule).unwrap_or_default();
            if rule.ends_with(".git") {
                self.checkouts.remove(folder);
            }
            area.0.insert(folder.to_owned());
        }
        for checkout in self.checkouts.values_mut() {
            if let Some((renewed, affected)) = checkout.renewed(&self.root, self.watcher.is_ok()) {
                *checkout = Arc::new(renewed);
                area.0.extend(affected);
            }
        }
    }

    /// The files in order. It notes what is skipped.
    fn list(&mut self, area: &Area) -> Vec<(RelativePath, Option<Seal>)> {
        let root = &self.root;
        let found = Scan { root, area, watcher: self.watcher.as_ref().ok(), known: &self.checkouts }.run();
        self.checkouts.retain(|folder, _| !area.covers(folder));
        self.checkouts.extend(found.checkouts.into_iter().map(|checkout| (checkout.folder.clone(), checkout)));
        self.absent = self.checkouts.values().flat_map(|checkout| checkout.absent(root)).collect();
        self.skipped.retain(|path, _| !area.covers(path));
        self.skipped.extend(found.skipped);
        let mut files = found.files;
        files.sort_by(|a, b| a.0.cmp(&b.0));
        for (path, _) in root.buffers().into_iter().filter(|(path, _)| area.covers(path)) {
            match files.binary_search_by(|(listed, _)| listed.cmp(&path)) {
                Ok(position) => files[position].1 = None,
                // A file that is on disk and not listed is ignored, open or not.
                Err(_) if self.skipped.remove(&path).is_none() && root.absolute(&path).exists() => {}
                Err(position) => files.insert(position, (path, None)),
            }
        }
        files
    }

    /// Those that were known, in order.
    fn files_within(&self, area: &Area) -> Vec<(&RelativePath, &Option<Seal>)> {
        let below = |top: &'_ String| {
            let from_top = self.files.range::<str, _>((Bound::Included(top.as_str()), Bound::Unbounded));
            from_top
                .take_while(|(path, _)| path.starts_with(top.as_str()))
                .filter(|(path, _)| is_under(path, top))
                .collect::<Vec<_>>()
        };
        let outermost = area.0.iter().filter(|top| parent_folder(top).is_none_or(|parent| !area.covers(parent)));
        let mut files: Vec<_> = outermost.flat_map(below).collect();
        if area.0.len() > 1 {
            files.sort_by_key(|(path, _)| *path);
        }
        files
    }

    fn replace(&mut self, area: &Area, listed: Vec<(RelativePath, Option<Seal>)>) -> Vec<Change> {
        let (mut known, mut changes) = (self.files_within(area).into_iter().peekable(), Vec::new());
        let deleted =
            |(path, _): (&RelativePath, _)| Change { path: path.clone(), kind: ChangeKind::Deleted, seal: None };
        for (path, seal) in listed {
            changes.extend(std::iter::from_fn(|| known.next_if(|(earlier, _)| **earlier < path)).map(deleted));
            match known.next_if(|(same, _)| **same == path) {
                None => changes.push(Change { path, kind: ChangeKind::Created, seal }),
                Some((_, old)) if *old != seal || old.is_none() => {
                    changes.push(Change { path, kind: ChangeKind::Modified, seal })
                }
                Some(_) => {}
            }
        }
        changes.extend(known.map(deleted));
        self.by_name.take_if(|_| changes.iter().any(|change| change.kind != ChangeKind::Modified));
        if self.files.is_empty() {
            self.files = changes.iter().map(|change| (change.path.clone(), change.seal)).collect();
            return changes;
        }
        for Change { path, kind, seal } in &changes {
            match kind {
                ChangeKind::Deleted => self.files.remove(path),
                _ => self.files.insert(path.clone(), *seal),
            };
        }
        changes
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
        assert!(std::process::Command::new("git").args(["init", "-q"]).arg(folder.path()).status().unwrap().success());
        let root = Arc::new(Root::open(folder.path(), None, Arc::default(), true).unwrap());
        // A buffer has no seal, so every listing reports it.
        root.set_buffer("a.py".into(), Some(Arc::new(Text::new(""))));
        let mut tracker = Tracker::new(root, None);
        assert_eq!([0; 2].map(|_| tracker.poll(Instant::now()).len()), [1, 0]);
    }
}
