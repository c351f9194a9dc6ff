//! Which files git counts as a repository's.

use std::path::{Path, PathBuf};

use super::{Git, common_folder, environment, git_folder, records};
use crate::model::Result;
use crate::workspace::{RelativePath, joined};

pub const SUBMODULE_MODE: &str = "160000";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tracked {
    File,
    /// A sparse checkout leaves it out of the working tree.
    Sparse,
    Submodule,
}

impl Git {
    /// What the index lists, each with `folder` in front. A file in conflict comes once for each side.
    pub fn tracked(&self, folder: &str) -> Result<Vec<(RelativePath, Tracked)>> {
        let entry = |record: &str| {
            let (about, path) = record.split_once('\t')?;
            let kind = match about.split_once(' ')? {
                ("S", _) => Tracked::Sparse,
                (_, rest) if rest.starts_with(SUBMODULE_MODE) => Tracked::Submodule,
                _ => Tracked::File,
            };
            Some((if folder.is_empty() { path.into() } else { joined(folder, path).into() }, kind))
        };
        self.read_records(&["ls-files", "-z", "-t", "--stage"], entry)
    }

    /// For each path, whether it would be ignored if it were untracked.
    pub fn ignores<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Result<Vec<bool>> {
        let fields = self.ask_about(&["check-ignore", "--no-index", "--verbose", "--non-matching"], paths)?;
        let is_ignored =
            |[_source, _line, pattern, _path]: &[String; 4]| !pattern.is_empty() && !pattern.starts_with('!');
        Ok(fields.as_chunks().0.iter().map(is_ignored).collect())
    }

    /// Whether the folder itself is ignored.
    pub fn is_in_ignored_folder(&self) -> Result<bool> {
        let Some(name) = self.folder.file_name().filter(|_| self.folder != self.top) else { return Ok(false) };
        Ok(self.ignores([format!("../{}", name.to_string_lossy()).as_str()].into_iter())? == [true])
    }

    /// The files whose change can change what is tracked.
    pub fn index_files(&self) -> Vec<PathBuf> {
        let own = git_folder(&self.top).into_iter().flat_map(|own| [own.join("index"), own.join("HEAD")]);
        own.chain(environment::chosen_index(&self.top)).collect()
    }

    /// The files outside the folder whose change can change what is ignored. Not all of them exist.
    pub fn rule_files(&self) -> Vec<PathBuf> {
        let above = self.folder.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.top));
        let mut files: Vec<PathBuf> = above.map(|folder| folder.join(".gitignore")).collect();
        if let Some(own) = git_folder(&self.top) {
            let common = common_folder(&own);
            files.extend([common.join("info/exclude"), common.join("config"), own.join("config.worktree")]);
        }
        let (home, user) = (dirs::home_dir().unwrap_or_default(), environment::user_folder());
        let global = std::env::var_os("GIT_CONFIG_GLOBAL").filter(|file| !file.is_empty());
        files.extend([user.join("ignore"), user.join("config"), global.map_or(home.join(".gitconfig"), PathBuf::from)]);
        // Where git cannot read its settings, it fails at the listing too, and that is reported.
        let settings = self.run(&["config", "-z", "--show-origin", "--list"]).unwrap_or_default();
        let settings: Vec<String> = records(&settings).collect();
        for [origin, setting] in settings.as_chunks().0 {
            let Some(origin) = origin.strip_prefix("file:").map(|origin| self.top.join(origin)) else { continue };
            let (name, value) = setting.split_once('\n').unwrap_or_default();
            let from = |folder: &Path| value.strip_prefix("~/").map_or(folder.join(value), |rest| home.join(rest));
            if name == "core.excludesfile" {
                files.push(from(&self.top));
            } else if name.starts_with("include") && name.ends_with(".path") {
                files.extend(origin.parent().map(from));
            }
            files.push(origin);
        }
        files.sort();
        files.dedup();
        files
    }

    /// The path and object id of each regular file of `commit` at or below `path`.
    pub fn files_at(&self, commit: &str, path: &str) -> Result<Vec<(String, String)>> {
        let listing = self.run(&["ls-tree", "-r", "-z", commit, "--", if path.is_empty() { "." } else { path }])?;
        let file = |record: String| {
            let (about, path) = record.split_once('\t')?;
            about.starts_with("100").then(|| Some((path.to_owned(), about.rsplit(' ').next()?.to_owned())))?
        };
        Ok(records(&listing).filter_map(file).collect())
    }
}
