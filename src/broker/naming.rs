//! Which root a call means: one of its client's, or the same folder in another worktree of the repository.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use super::{Broker, Repo};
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
        let own = root.worktree.as_ref().filter(|own| own.is_beside(other) && own.top != other.top)?;
        let folder: PathBuf =
            other.top.components().chain(root.path.strip_prefix(&own.top).ok()?.components()).collect();
        // On another branch it could be a link that leads anywhere.
        (folder.is_dir() && real_path(&folder) == folder).then(|| Self { folder, top: other.top.clone() })
    }

    pub fn all_of(root: &Root) -> Vec<Self> {
        root.worktree.iter().flat_map(Worktree::others).filter_map(|other| Self::of(root, &other)).collect()
    }

    pub fn slug(&self) -> String {
        slug_for(&self.folder, None)
    }
}

impl Broker {
    /// The innermost that holds a path with no link in it, unless the client has a root in that worktree.
    fn counterpart_around(&self, real: &Path) -> Option<Counterpart> {
        let roots = self.repos();
        let is_own = |worktree: &Worktree| roots.iter().any(|repo| repo.root.worktree.as_ref() == Some(worktree));
        let others = Worktree::all_around(real).take_while(|worktree| !is_own(worktree));
        let mut all = others.flat_map(|other| roots.iter().filter_map(move |repo| Counterpart::of(&repo.root, &other)));
        all.find(|counterpart| real.starts_with(&counterpart.folder) || real == counterpart.top)
    }

    pub(super) fn counterparts_called(&self, slug: &str) -> Vec<Counterpart> {
        let roots = self.repos();
        roots.iter().flat_map(|repo| Counterpart::all_of(&repo.root)).filter(|other| other.slug() == slug).collect()
    }

    fn open_counterpart(self: &Arc<Self>, counterpart: &Counterpart) -> Result<Arc<Repo>> {
        let repo = self.open_for_call(&counterpart.folder)?;
        let mut named = self.named.lock();
        named.retain(|earlier| earlier.upgrade().is_some_and(|earlier| earlier.root.path != repo.root.path));
        named.push(Arc::downgrade(&repo));
        Ok(repo)
    }

    /// The worktree with this slug that the client's calls named last, if it is still one.
    pub(super) fn named_worktree(self: &Arc<Self>, slug: &str) -> Result<Option<Arc<Repo>>> {
        let named = self.named.lock().iter().filter_map(Weak::upgrade).rfind(|repo| repo.root.slug == slug);
        let counterpart = named.and_then(|repo| self.counterpart_around(&repo.root.path));
        counterpart.map(|counterpart| self.open_counterpart(&counterpart)).transpose()
    }

    pub(super) fn is_own(&self, repo: &Repo) -> bool {
        self.roots.read().iter().any(|own| own.root.id == repo.root.id)
    }

    /// The roots that are searched with `home`: the client's, where a worktree takes the place of its root.
    pub(super) fn repos_with(&self, home: &Arc<Repo>) -> Vec<Arc<Repo>> {
        let stands_for = |own: &Repo| {
            let counterpart = home.root.worktree.as_ref().and_then(|other| Counterpart::of(&own.root, other));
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

    /// The same, where an absolute `path` can name a worktree too.
    pub(super) fn repos_for(self: &Arc<Self>, repo: Option<&str>, path: Option<&str>) -> Result<Vec<Arc<Repo>>> {
        let absolute = path.map(|path| Path::new(path.trim())).filter(|path| repo.is_none() && path.is_absolute());
        match absolute.and_then(|path| self.counterpart_around(&real_path(path))) {
            Some(counterpart) => Ok(vec![self.open_counterpart(&counterpart)?]),
            None => self.repos_named(repo),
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
        let repos = self.repos_for(repo, Some(written))?;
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
