//! The files as one call sees them: those of the workspace, those of a git revision, or the workspace's
//! with others laid over them.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use dashmap::DashMap;
use parking_lot::Mutex;

use super::overlay::{Content, LaidFile, Overlay};
use super::{Broker, Document, Repo, Scope};
use crate::index::{Hit, Moment, NameQuery, Needle};
use crate::model::{Error, ErrorCode, Result, Text};
use crate::workspace::{RelativePath, RootId};

/// The blob of each file of a revision.
type Listing = BTreeMap<RelativePath, String>;

/// It costs nothing until it is asked, and a root is refreshed or listed at most once.
pub struct Snapshot<'a> {
    pub broker: &'a Arc<Broker>,
    revision: Option<&'a str>,
    moments: Arc<Mutex<BTreeMap<RootId, Moment>>>,
    listings: Mutex<BTreeMap<RootId, Arc<Listing>>>,
    /// A file that is written to during the call keeps the text that it was first read with.
    texts: Arc<DashMap<(RootId, RelativePath), Arc<Text>>>,
    overlays: BTreeMap<RootId, Overlay>,
}

impl<'a> Snapshot<'a> {
    /// Without a revision, the workspace with the editor's unsaved texts.
    pub fn new(broker: &'a Arc<Broker>, revision: Option<&'a str>) -> Self {
        let (moments, listings, texts, overlays) = Default::default();
        Self { broker, revision, moments, listings, texts, overlays }
    }

    /// The same moment, with this over the root.
    pub(super) fn overlaid(&self, repo: &Repo, overlay: Overlay) -> Self {
        let mut other = self.twin();
        other.overlays.insert(repo.root.id, overlay);
        other
    }

    /// The same moment, but for these documents.
    pub(super) fn after<'d>(&self, documents: impl Iterator<Item = &'d Document>) -> Self {
        let mut later = self.twin();
        for document in documents {
            later.overlays.entry(document.repo.root.id).or_default().lay(LaidFile::of(document));
        }
        later
    }

    fn twin(&self) -> Self {
        let (moments, texts, overlays) = (self.moments.clone(), self.texts.clone(), self.overlays.clone());
        Self { moments, texts, overlays, ..Self::new(self.broker, self.revision) }
    }

    pub(super) fn overlay(&self, repo: &Repo) -> &Overlay {
        static NONE: LazyLock<Overlay> = LazyLock::new(Overlay::default);
        self.overlays.get(&repo.root.id).unwrap_or(&NONE)
    }

    /// The index's `hits`, as they are with the overlay.
    pub(super) fn amended(&self, Scope { repo, filter }: &Scope, query: &NameQuery, mut hits: Vec<Hit>) -> Vec<Hit> {
        let overlay = self.overlay(repo);
        if !overlay.is_empty() {
            let needle = query.needle();
            let may_declare = |text: &Text| needle.as_ref().is_none_or(|needle| needle.may_be_in(text));
            let laid = overlay.outlines(repo, filter, needle.as_ref().and_then(Needle::word_hash), may_declare);
            hits.retain(|hit| !overlay.covers(&hit.file.path));
            hits.extend(laid.iter().flat_map(|file| query.matches_in(file)));
        }
        hits
    }

    /// `None` until the call has needed the root's files.
    pub(super) fn moment(&self, repo: &Repo) -> Option<Moment> {
        self.moments.lock().get(&repo.root.id).copied()
    }

    pub fn revision(&self) -> Option<&'a str> {
        self.revision
    }

    /// Only the workspace has an index, and servers know no other.
    pub(super) fn is_workspace(&self) -> bool {
        self.revision.is_none()
    }

    /// Takes the writes that finished before the call into the index, and tells the servers of them.
    pub(super) fn refresh(&self, repo: &Repo) -> Moment {
        *self.moments.lock().entry(repo.root.id).or_insert_with(|| repo.refresh(&self.broker.pool))
    }

    fn listing(&self, repo: &Repo, revision: &str) -> Result<Arc<Listing>> {
        let mut listings = self.listings.lock();
        if let Some(listing) = listings.get(&repo.root.id) {
            return Ok(listing.clone());
        }
        let git = repo.root.git().map_err(|error| error.about("ref"))?;
        let files = git.files_at(&git.commit(revision).map_err(|error| error.about("ref"))?, "")?;
        let listing = Arc::new(files.into_iter().map(|(path, blob)| (path.into(), blob)).collect());
        Ok(listings.entry(repo.root.id).or_insert(listing).clone())
    }

    /// Every file, in any language or none, that is `wanted`. In order.
    pub(super) fn paths(&self, repo: &Repo, wanted: impl Fn(&str) -> bool) -> Result<Vec<RelativePath>> {
        let Some(revision) = self.revision else {
            self.refresh(repo);
            return Ok(self.overlay(repo).amend(repo.index.paths(&wanted), &wanted));
        };
        Ok(self.listing(repo, revision)?.keys().filter(|path| wanted(path)).cloned().collect())
    }

    /// Has the call see this text, whatever stands over the file for others.
    pub fn pin(&self, repo: &Repo, path: RelativePath, text: Arc<Text>) {
        self.texts.insert((repo.root.id, path), text);
    }

    pub fn read(&self, repo: &Repo, path: &str) -> Result<Arc<Text>> {
        self.read_and_keep_if(repo, path, |_| true)
    }

    /// For a scan, which need not hold on to the texts that it has no use for.
    pub(super) fn read_and_keep_if(
        &self,
        repo: &Repo,
        path: &str,
        is_kept: impl Fn(&Text) -> bool,
    ) -> Result<Arc<Text>> {
        let mut outcome = None;
        self.read_each(repo, &[path.into()], is_kept, |_, text| outcome = Some(text))?;
        outcome.expect("each path is answered")
    }

    /// Hands each file's text to `take`, in no order. A revision's all come through one process.
    pub(super) fn read_each(
        &self,
        repo: &Repo,
        paths: &[RelativePath],
        is_kept: impl Fn(&Text) -> bool,
        mut take: impl FnMut(&RelativePath, Result<Arc<Text>>),
    ) -> Result<()> {
        let key = |path: &RelativePath| (repo.root.id, path.clone());
        let kept = |path: &RelativePath, text: Arc<Text>| {
            if is_kept(&text) && !self.overlay(repo).covers(path) {
                self.texts.entry(key(path)).or_insert(text).clone()
            } else {
                text
            }
        };
        let listing = self.revision.map(|revision| self.listing(repo, revision)).transpose()?;
        let (mut stored, mut blobs) = (Vec::new(), Vec::new());
        let overlay = self.overlay(repo);
        for path in paths {
            if overlay.covers(path) {
                match overlay.get(path).map(|laid| &laid.content) {
                    Some(Content::Text(text)) => take(path, Ok(text.clone())),
                    Some(Content::Unreadable(error)) => take(path, Err(error.clone())),
                    Some(Content::Blob(blob)) => {
                        stored.push(path);
                        blobs.push(blob.as_str());
                    }
                    None => take(path, Err(self.no_source_file(path))),
                }
                continue;
            }
            let known = self.texts.get(&key(path)).map(|text| text.clone());
            match (known, listing.as_ref().map(|listing| listing.get(path))) {
                (Some(text), _) => take(path, Ok(text)),
                (None, None) => take(path, repo.root.read(path).map(|text| kept(path, text))),
                (None, Some(None)) => take(path, Err(self.no_source_file(path))),
                (None, Some(Some(blob))) => {
                    stored.push(path);
                    blobs.push(blob.as_str());
                }
            }
        }
        if blobs.is_empty() {
            return Ok(());
        }
        repo.root.git()?.read_blobs(&blobs, |index, bytes| {
            let path = stored[index];
            take(
                path,
                bytes.and_then(|bytes| repo.root.decode(path, bytes, None)).map(|text| kept(path, Arc::new(text))),
            );
        })
    }

    pub(super) fn no_source_file(&self, path: &str) -> Error {
        Error::new(
            ErrorCode::FileNotFound,
            format!("{} has no source file {path}", self.revision.unwrap_or("the workspace")),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broker::{Options, Shared};

    #[test]
    fn a_write_during_a_call_is_the_next_call_s() {
        let (folder, broker) =
            (tempfile::tempdir().unwrap(), Broker::join(&Shared::new(Default::default(), false), Options::default()));
        let write = |path: &str, content: &str| std::fs::write(folder.path().join(path), content).unwrap();
        write("a", "old");
        broker.add_root(folder.path(), None).unwrap();
        let (repo, during) = (broker.one_repo(None).unwrap(), Snapshot::new(&broker, None));
        let seen = |snapshot: &Snapshot<'_>| {
            (snapshot.paths(&repo, |_| true).unwrap().join(" "), snapshot.read(&repo, "a").unwrap().as_str().to_owned())
        };
        assert_eq!(seen(&during), ("a".to_owned(), "old".to_owned()));
        write("a", "new");
        write("b", "");
        assert_eq!(seen(&during), ("a".to_owned(), "old".to_owned()));
        assert_eq!(seen(&Snapshot::new(&broker, None)), ("a b".to_owned(), "new".to_owned()));
    }
}
