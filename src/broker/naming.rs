//! Which root a call means: one of its client's, or the same folder in another worktree of the repository.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use super::{Broker, Ledger, Repo};
use crate::model::{Error, ErrorCode, Result};
use crate::workspace::git::Worktree;
use crate::workspace::{RelativePath, Root, real_path, slug_for};

/// A root's folder in another worktree.
pub struct Counterpart {
    pub folder: PathBuf,
    top: PathBuf,
}

impl Counterpart {
    fn of(root: &Root, other: &Worktree) -> Option<Self> {
        let own = root.worktree().filter(|own| own.is_beside(other) && own.top != other.top)?;
        let folder: PathBuf =
            other.top.components().chain(root.path.strip_prefix(&own.top).ok()?.components()).collect();
        // On another branch it could be a link that leads anywhere.
        (folder.is_dir() && real_path(&folder) == folder).then(|| Self { folder, top: other.top.clone() })
    }

    pub fn all_of(root: &Root) -> Vec<Self> {
        root.worktree().iter().flat_map(Worktree::others).filter_map(|other| Self::of(root, &other)).collect()
    }

    /// Its folder's, and one for when that is taken.
    fn slugs(&self) -> [String; 2] {
        let (plain, path) = (slug_for(&self.folder, None), self.folder.as_os_str().as_encoded_bytes());
        let distinct = format!("{plain}-{:06x}", xxhash_rust::xxh3::xxh3_64(path) >> 40);
        [plain, distinct]
    }
}

/// A worktree that a client's calls have named. For that client, keys with this slug are the worktree's for good.
pub(super) struct Named {
    slug: String,
    folder: PathBuf,
    pub repo: Weak<Repo>,
    is_reported: bool,
}

impl Broker {
    /// The innermost that holds a path with no link in it, unless the client has a root in that worktree.
    fn counterpart_around(&self, real: &Path) -> Option<Counterpart> {
        let roots = self.repos();
        let is_own = |worktree: &Worktree| roots.iter().any(|repo| repo.root.worktree().as_ref() == Some(worktree));
        let others = Worktree::all_around(real).take_while(|worktree| !is_own(worktree));
        let mut all = others.flat_map(|other| roots.iter().filter_map(move |repo| Counterpart::of(&repo.root, &other)));
        all.find(|counterpart| real.starts_with(&counterpart.folder) || real == counterpart.top)
    }

    pub(super) fn counterparts_called(&self, slug: &str) -> Vec<Counterpart> {
        let roots = self.repos();
        let all = roots.iter().flat_map(|repo| Counterpart::all_of(&repo.root));
        all.filter(|other| other.slugs().iter().any(|own| own == slug)).collect()
    }

    fn open_counterpart(self: &Arc<Self>, counterpart: &Counterpart) -> Result<Arc<Repo>> {
        let (roots, mut named, folder) = (self.repos(), self.named.lock(), counterpart.folder.clone());
        let position = named.iter().position(|earlier| earlier.folder == folder).unwrap_or_else(|| {
            let [plain, distinct] = counterpart.slugs();
            let mut taken = roots.iter().map(|repo| &repo.root.slug).chain(named.iter().map(|other| &other.slug));
            let slug = if taken.any(|slug| *slug == plain) { distinct } else { plain };
            named.push(Named { slug, folder, repo: Weak::new(), is_reported: false });
            named.len() - 1
        });
        let repo = self.open_for_call(&counterpart.folder, &named[position].slug)?;
        named[position].repo = Arc::downgrade(&repo);
        Ok(repo)
    }

    /// The slug and folder of each worktree that has been named since this was last asked.
    pub fn newly_named(&self) -> Vec<(String, PathBuf)> {
        let mut named = self.named.lock();
        let new = named.iter_mut().filter_map(|one| (!std::mem::replace(&mut one.is_reported, true)).then_some(one));
        new.map(|one| (one.slug.clone(), one.folder.clone())).collect()
    }

    /// For one that the client has named to an earlier broker.
    pub fn recall_named(&self, slug: String, folder: PathBuf) {
        self.named.lock().push(Named { slug, folder, repo: Weak::new(), is_reported: true });
    }

    /// The worktree that has this slug for the client. It fails if that is one no more.
    pub(super) fn named_worktree(self: &Arc<Self>, slug: &str) -> Result<Option<Arc<Repo>>> {
        let folder = self.named.lock().iter().find(|one| one.slug == slug).map(|one| one.folder.clone());
        let open = |folder: PathBuf| match self.counterpart_around(&folder).filter(|other| other.folder == folder) {
            Some(counterpart) => self.open_counterpart(&counterpart),
            None => {
                let why = format!("this key is from the worktree {}, which is gone", folder.display());
                Err(Error::new(ErrorCode::RepoNotFound, why).suggest(choose_among(&self.repos())))
            }
        };
        folder.map(open).transpose()
    }

    /// For an edit that has not said where it goes. Whoever made a worktree since the client started may be working there.
    pub fn check_not_in_doubt(&self, repo: &Repo) -> Result<()> {
        let Some(started_at) = self.options.started_at.filter(|_| self.is_own(repo)) else { return Ok(()) };
        let mut others = repo.root.worktree().map(|own| own.others()).unwrap_or_default();
        others.retain(|other| other.added_at().is_some_and(|added_at| added_at >= started_at));
        let folders = others.iter().filter_map(|other| Counterpart::of(&repo.root, other)).map(|other| other.folder);
        let choices: Vec<String> = folders.map(|folder| folder.display().to_string()).collect();
        if choices.is_empty() {
            return Ok(());
        }
        let error =
            Error::invalid("repo", "a worktree was added since this client started, so an edit must name its `repo`");
        Err(error.suggest(format!("Pass one of these as repo: {}, {}.", repo.root.path.display(), choices.join(", "))))
    }

    /// For a reply that has paths and no `repo`.
    pub fn note_worktree(&self, ledger: &Ledger, repo: &Repo) {
        if !self.is_own(repo) {
            ledger.note(format!("Paths are relative to the worktree {}.", repo.root.path.display()));
        }
    }

    pub(super) fn is_own(&self, repo: &Repo) -> bool {
        self.roots.read().iter().any(|own| own.root.id == repo.root.id)
    }

    /// The roots that are searched with `home`: the client's, where a worktree takes the place of its root.
    pub(super) fn repos_with(&self, home: &Arc<Repo>) -> Vec<Arc<Repo>> {
        let stands_for = |own: &Repo| {
            let counterpart = home.root.worktree().and_then(|other| Counterpart::of(&own.root, &other));
            counterpart.is_some_and(|counterpart| counterpart.folder == home.root.path)
        };
        let mut repos = self.repos();
        if !self.is_own(home) {
            repos.retain(|own| !stands_for(own));
            repos.insert(0, home.clone());
        }
        repos
    }

    /// The root that a `repo` argument names, or without one, all of the client's.
    pub fn repos_named(self: &Arc<Self>, written: Option<&str>) -> Result<Vec<Arc<Repo>>> {
        let all = self.repos();
        let Some(written) = written else {
            return if all.is_empty() { Err(Error::new(ErrorCode::RepoNotFound, "no root is open")) } else { Ok(all) };
        };
        let slug = written.to_lowercase();
        if let Some(repo) = all.iter().find(|repo| repo.root.slug == slug) {
            return Ok(vec![repo.clone()]);
        }
        let bases = std::iter::once(self.working_folder()).chain(all.iter().map(|repo| &*repo.root.path));
        for path in
            bases.filter(|_| !written.is_empty()).filter_map(|base| dunce::canonicalize(base.join(written)).ok())
        {
            if let Some(repo) = all.iter().find(|repo| repo.root.path == path) {
                return Ok(vec![repo.clone()]);
            }
            if let Some(other) =
                self.counterpart_around(&path).filter(|other| other.folder == path || other.top == path)
            {
                return Ok(vec![self.open_counterpart(&other)?]);
            }
        }
        let unknown = |why: String| Error::new(ErrorCode::RepoNotFound, why).about("repo");
        match &self.counterparts_called(&slug)[..] {
            [only] => Ok(vec![self.open_counterpart(only)?]),
            [] => Err(unknown(format!("no published index for {written}")).suggest(choose_among(&all))),
            several => Err(Error {
                suggestions: several.iter().map(|other| other.folder.display().to_string()).collect(),
                ..unknown(format!("several worktrees are called {written}; pass one's path"))
            }),
        }
    }

    /// The same, where `path` can name a worktree too. It is returned as those roots take it.
    pub(super) fn repos_for(self: &Arc<Self>, repo: Option<&str>, path: &str) -> Result<(Vec<Arc<Repo>>, String)> {
        let written = Path::new(path.trim());
        if repo.is_none()
            && written.is_absolute()
            && let Some(counterpart) = self.counterpart_around(&real_path(written))
        {
            return Ok((vec![self.open_counterpart(&counterpart)?], path.to_owned()));
        }
        let repos = self.repos_named(repo)?;
        let nested = |repo: &Arc<Repo>| {
            let (root, whole) = (&repo.root.path, repo.root.absolute(&repo.root.resolve(path).ok()?));
            let other =
                self.counterpart_around(&whole).filter(|other| other.top != *root && other.top.starts_with(root))?;
            Some((other, whole.to_str()?.to_owned()))
        };
        match repos.iter().find_map(nested) {
            Some((other, whole)) => Ok((vec![self.open_counterpart(&other)?], whole)),
            None => Ok((repos, path.to_owned())),
        }
    }

    pub fn one_repo(self: &Arc<Self>, written: Option<&str>) -> Result<Arc<Repo>> {
        match &self.repos_named(written)?[..] {
            [only] => Ok(only.clone()),
            several => {
                Err(Error::invalid("repo", "there are several roots, so `repo` is needed")
                    .suggest(choose_among(several)))
            }
        }
    }

    /// The root that a path as a user writes it lies in, and the path there.
    pub fn locate(self: &Arc<Self>, repo: Option<&str>, written: &str) -> Result<(Arc<Repo>, RelativePath)> {
        let (repos, written) = &self.repos_for(repo, written)?;
        let resolved = repos.iter().map(|repo| Ok((repo.clone(), repo.root.resolve(written)?)));
        let (inside, outside): (Vec<Result<_>>, Vec<Result<_>>) = resolved.partition(Result::is_ok);
        let mut inside: Vec<_> = inside.into_iter().flatten().collect();
        // Of nested roots, the innermost has the file.
        inside.sort_by_key(|(_, path)| path.len());
        let mut present: Vec<_> = inside.iter().filter(|(repo, path)| repo.root.holds(path)).cloned().collect();
        present.dedup_by_key(|(repo, path)| repo.root.absolute(path));
        if present.len() > 1 {
            let holders: Vec<_> = present.into_iter().map(|(repo, _)| repo).collect();
            return Err(Error::invalid("repo", format!("several roots have {written}")).suggest(choose_among(&holders)));
        }
        present.into_iter().chain(inside).map(Ok).chain(outside).next().expect("there is at least one root")
    }
}

pub(super) fn choose_among(repos: &[Arc<Repo>]) -> String {
    format!("Pass one of these as repo: {}.", repos.iter().map(|repo| &*repo.root.slug).collect::<Vec<_>>().join(", "))
}
