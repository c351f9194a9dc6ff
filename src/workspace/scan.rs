//! Walks a root. The [`Checkout`] that a path lies in says whether it belongs.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{DirEntry, Metadata};
use std::io;
use std::ops::Bound;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::checkout::Checkout;
use super::paths::real_path;
use super::watcher::Watcher;
use super::{Hidden, Skip};
use super::{RelativePath, Root, Seal, folders_above, git_top_level, is_version_control, joined};

const WORTH_THREADS: usize = 32;

/// What a name in a folder stands for. That it is a folder is known without asking the system about it.
#[derive(Clone, Copy)]
enum Node {
    Folder,
    File(Option<Seal>),
    Link,
    Special,
}

impl Node {
    fn of(metadata: &Metadata) -> Self {
        match metadata.file_type() {
            kind if kind.is_dir() => Self::Folder,
            kind if kind.is_file() => Self::File(Seal::of(metadata)),
            kind if kind.is_symlink() => Self::Link,
            _ => Self::Special,
        }
    }

    fn is_folder(self) -> bool {
        matches!(self, Self::Folder)
    }
}

/// The paths to list, each with all that lies below it. The empty path is the whole root.
#[derive(Clone, Debug, Default)]
pub struct Area(pub BTreeSet<String>);

impl Area {
    pub fn everything() -> Self {
        Self([String::new()].into())
    }

    pub fn covers(&self, path: &str) -> bool {
        self.0.contains("") || std::iter::once(path).chain(folders_above(path)).any(|path| self.0.contains(path))
    }

    /// The names in `folder` that lead into the area.
    fn ways_in(&self, folder: &str) -> BTreeSet<&str> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let later = self.0.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        later.map_while(|path| path.strip_prefix(&prefix)?.split('/').next()).collect()
    }
}

/// By their folders.
pub type Checkouts = BTreeMap<String, Arc<Checkout>>;

struct Entry {
    path: RelativePath,
    has_valid_name: bool,
    node: Node,
}

#[derive(Default)]
pub struct Findings {
    /// The seal is `None` where it cannot vouch for the content.
    pub files: Vec<(RelativePath, Option<Seal>)>,
    pub skipped: Vec<(RelativePath, Skip)>,
    /// Those that the walk went through.
    pub checkouts: Vec<Arc<Checkout>>,
    unread_folders: Vec<(RelativePath, Arc<Checkout>)>,
    untracked: Vec<(Entry, Arc<Checkout>)>,
}

impl Findings {
    fn skip(&mut self, path: RelativePath, reason: &str, may_hide: Hidden, is_folder: bool) {
        self.skipped.push((path, Skip { reason: reason.to_owned(), may_hide, is_folder }));
    }
}

pub struct Scan<'a> {
    pub root: &'a Root,
    pub area: &'a Area,
    pub watcher: Option<&'a Watcher>,
    /// Those that need not be opened again.
    pub known: &'a Checkouts,
}

impl Scan<'_> {
    /// Always starts at the root, so that a part is judged as it would be within the whole.
    pub fn run(&self) -> Findings {
        let outermost = self.checkout_at("");
        let mut all = Findings { checkouts: vec![outermost.clone()], ..Findings::default() };
        all.unread_folders.push(("".into(), outermost));
        // Asking git takes a process, so the untracked paths wait until nothing else is left.
        while !all.unread_folders.is_empty() {
            for found in self.read_folders(&std::mem::take(&mut all.unread_folders)) {
                all.files.extend(found.files);
                all.skipped.extend(found.skipped);
                all.checkouts.extend(found.checkouts);
                all.unread_folders.extend(found.unread_folders);
                all.untracked.extend(found.untracked);
            }
            if all.unread_folders.is_empty() {
                self.admit_untracked(&mut all);
            }
        }
        all
    }

    fn checkout_at(&self, folder: &str) -> Arc<Checkout> {
        let open = || Arc::new(Checkout::open(self.root, folder, self.watcher.is_some()));
        self.known.get(folder).cloned().unwrap_or_else(open)
    }

    fn read_folders(&self, folders: &[(RelativePath, Arc<Checkout>)]) -> Vec<Findings> {
        // Not the threads that parse: those may be busy, or waiting for this very listing.
        static THREADS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());
        let read = |(folder, checkout): &(RelativePath, Arc<Checkout>)| self.read_folder(folder, checkout.clone());
        match (folders.len() >= WORTH_THREADS).then(|| THREADS.as_ref()).flatten() {
            Some(threads) => threads.install(|| folders.par_iter().map(read).collect()),
            None => folders.iter().map(read).collect(),
        }
    }

    fn read_folder(&self, folder: &RelativePath, mut checkout: Arc<Checkout>) -> Findings {
        let (absolute, mut found) = (self.root.absolute(folder), Findings::default());
        self.watcher.inspect(|watcher| watcher.watch(&absolute, folder));
        let mut entries = match self.entries_of(folder, &absolute) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound && !folder.is_empty() => return found,
            Err(error) => {
                found.skip(folder.clone(), &format!("cannot be listed: {}", error.kind()), Hidden::Code, true);
                return found;
            }
        };
        if !folder.is_empty() && entries.iter().any(|(name, _)| name == ".git") && !checkout.tracks_below(folder) {
            let is_worktree = super::git::git_folder(&absolute).is_some_and(|own| own.join("commondir").exists());
            // A folder that only collects worktrees has nothing else to show.
            if is_worktree && git_top_level(&self.root.path).is_some() {
                found.skip(folder.clone(), Skip::WORKTREE, Hidden::Nothing, true);
                return found;
            }
            checkout = self.checkout_at(folder);
            found.checkouts.push(checkout.clone());
        }
        // Sorted here, on many threads, the folders' files are runs that are quick to merge.
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let tracked = checkout.tracked_in(folder);
        for (name, node) in entries {
            let spelled = name.to_string_lossy();
            if is_version_control(&spelled) {
                continue;
            }
            let known = tracked.path_of(&spelled);
            let is_tracked = known.is_some() || (node.is_folder() && tracked.has_folder(&spelled));
            let path = known.cloned().unwrap_or_else(|| joined(folder, &spelled).into());
            let entry = Entry { path, has_valid_name: name.to_str().is_some(), node };
            if is_tracked {
                self.admit(entry, &checkout, &mut found)
            } else {
                found.untracked.push((entry, checkout.clone()))
            }
        }
        found
    }

    /// Those that lie in the area or lead to it, and `.git`. What has just gone is left out.
    fn entries_of(&self, folder: &str, absolute: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let described = |name: OsString, metadata: io::Result<Metadata>| match metadata {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            metadata => Some(metadata.map(|metadata| (name, Node::of(&metadata)))),
        };
        if self.area.covers(folder) {
            let listed = |entry: io::Result<DirEntry>| match entry {
                Ok(entry) if entry.file_type().is_ok_and(|kind| kind.is_dir()) => {
                    Some(Ok((entry.file_name(), Node::Folder)))
                }
                Ok(entry) => described(entry.file_name(), entry.metadata()),
                Err(error) => Some(Err(error)),
            };
            return absolute.read_dir()?.filter_map(listed).collect();
        }
        let names = self.area.ways_in(folder).into_iter().chain([".git"]);
        names.filter_map(|name| described(name.into(), absolute.join(name).symlink_metadata())).collect()
    }

    fn admit_untracked(&self, found: &mut Findings) {
        let mut by_checkout: BTreeMap<String, (Arc<Checkout>, Vec<Entry>)> = BTreeMap::new();
        for (entry, checkout) in std::mem::take(&mut found.untracked) {
            by_checkout.entry(checkout.folder.clone()).or_insert((checkout, Vec::new())).1.push(entry);
        }
        for (checkout, entries) in by_checkout.into_values() {
            let paths: Vec<_> = entries.iter().map(|entry| (&*entry.path, entry.node.is_folder())).collect();
            let verdicts = checkout.ignores(self.root, &paths);
            let kept = entries.into_iter().zip(verdicts).filter(|(_, is_ignored)| !is_ignored);
            kept.for_each(|(entry, _)| self.admit(entry, &checkout, found));
        }
    }

    fn admit(&self, Entry { path, has_valid_name, node }: Entry, checkout: &Arc<Checkout>, found: &mut Findings) {
        match node {
            _ if !has_valid_name => {
                let may_hide = if node.is_folder() { Hidden::Code } else { self.root.may_hide(&path) };
                found.skip(path, "its name is not valid UTF-8", may_hide, node.is_folder());
            }
            Node::Folder => found.unread_folders.push((path, checkout.clone())),
            Node::File(seal) => found.files.push((path, seal)),
            Node::Special => found.skip(path, "not a regular file", Hidden::Nothing, false),
            Node::Link => {
                let link = self.root.absolute(&path);
                match link.metadata() {
                    Err(_) => found.skip(path, "a link that dangles or loops", Hidden::Nothing, false),
                    // Its target is listed under its own path.
                    Ok(_) if real_path(&link).starts_with(&self.root.path) => {}
                    Ok(target) => found.skip(path, "a link that leaves the root", Hidden::Nothing, target.is_dir()),
                }
            }
        }
    }
}
