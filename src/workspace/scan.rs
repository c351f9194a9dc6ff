//! Walks a root. The [`Checkout`] that a path lies in says whether it belongs.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::Metadata;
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
use super::{RelativePath, Root, Stamp, folders_above, git_top_level, is_version_control, joined};

const WORTH_THREADS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Listed {
    /// The stamp is `None` where it cannot vouch for the content.
    File(Option<Stamp>),
    Skipped(Skip),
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
    metadata: Metadata,
    checkout: Arc<Checkout>,
}

#[derive(Default)]
pub struct Findings {
    pub listed: Vec<(RelativePath, Listed)>,
    /// Those that the walk went through.
    pub checkouts: Vec<Arc<Checkout>>,
    unread_folders: Vec<(RelativePath, Arc<Checkout>)>,
    untracked: Vec<Entry>,
}

impl Findings {
    fn skip(&mut self, path: RelativePath, reason: &str, may_hide: Hidden, is_folder: bool) {
        self.listed.push((path, Listed::Skipped(Skip { reason: reason.to_owned(), may_hide, is_folder })));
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
                all.listed.extend(found.listed);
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
        let entries = match self.entries_of(folder, &absolute) {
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
        for (name, metadata) in entries {
            let spelled = name.to_string_lossy();
            if is_version_control(&spelled) {
                continue;
            }
            let path: RelativePath = joined(folder, &spelled).into();
            let is_tracked = checkout.tracks(&path) || (metadata.is_dir() && checkout.tracks_below(&path));
            let entry = Entry { path, has_valid_name: name.to_str().is_some(), metadata, checkout: checkout.clone() };
            if is_tracked { self.admit(entry, &mut found) } else { found.untracked.push(entry) }
        }
        found
    }

    /// Those that lie in the area or lead to it, and `.git`. What has just gone is left out.
    fn entries_of(&self, folder: &str, absolute: &Path) -> io::Result<Vec<(OsString, Metadata)>> {
        let described = |name: OsString, metadata: io::Result<Metadata>| match metadata {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            metadata => Some(metadata.map(|metadata| (name, metadata))),
        };
        if self.area.covers(folder) {
            let entries = absolute.read_dir()?.collect::<io::Result<Vec<_>>>()?;
            return entries.iter().filter_map(|entry| described(entry.file_name(), entry.metadata())).collect();
        }
        let names = self.area.ways_in(folder).into_iter().chain([".git"]);
        names.filter_map(|name| described(name.into(), absolute.join(name).symlink_metadata())).collect()
    }

    fn admit_untracked(&self, found: &mut Findings) {
        let mut by_checkout: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
        for entry in std::mem::take(&mut found.untracked) {
            by_checkout.entry(entry.checkout.folder.clone()).or_default().push(entry);
        }
        for entries in by_checkout.into_values() {
            let paths: Vec<_> = entries.iter().map(|entry| (&*entry.path, entry.metadata.is_dir())).collect();
            let verdicts = entries[0].checkout.ignores(self.root, &paths);
            let kept = entries.into_iter().zip(verdicts).filter(|(_, is_ignored)| !is_ignored);
            kept.for_each(|(entry, _)| self.admit(entry, found));
        }
    }

    fn admit(&self, Entry { path, has_valid_name, metadata, checkout }: Entry, found: &mut Findings) {
        if !has_valid_name {
            let may_hide = if metadata.is_dir() { Hidden::Code } else { self.root.may_hide(&path) };
            found.skip(path, "its name is not valid UTF-8", may_hide, metadata.is_dir());
        } else if metadata.is_dir() {
            found.unread_folders.push((path, checkout));
        } else if metadata.is_file() {
            found.listed.push((path, Listed::File(Stamp::settled(&metadata))));
        } else if !metadata.is_symlink() {
            found.skip(path, "not a regular file", Hidden::Nothing, false);
        } else {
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
