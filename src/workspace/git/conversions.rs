//! How a working file differs from the blob that stores it, by its attributes.

use super::{Git, cannot_run};
use crate::model::Result;

const NO_NAME: [&str; 4] = ["unspecified", "unset", "set", ""];

#[derive(Clone, Debug, Default)]
pub struct Conversion {
    /// `$Id$` is expanded.
    pub has_ident: bool,
    pub encoding: Option<String>,
    pub filter: Option<Filter>,
}

/// It does neither where it is not set up.
#[derive(Clone, Debug)]
pub struct Filter {
    pub name: String,
    pub cleans: bool,
    pub smudges: bool,
}

impl Git {
    /// One for each path.
    pub fn conversions<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Result<Vec<Conversion>> {
        let fields = self.ask_about(&["check-attr", "ident", "working-tree-encoding", "filter"], paths)?;
        let mut settings = None;
        let mut conversions = Vec::new();
        for [_, _, ident, _, _, encoding, _, _, filter] in fields.as_chunks().0 {
            let [encoding, filter] =
                [encoding, filter].map(|value| Some(value).filter(|value| !NO_NAME.contains(&value.as_str())));
            if filter.is_some() && settings.is_none() {
                settings = Some(self.setting_names()?);
            }
            let filter = filter.map(|name| {
                let is_set =
                    |key: &str| settings.iter().flatten().any(|setting| *setting == format!("filter.{name}.{key}"));
                let [cleans, smudges] = ["clean", "smudge"].map(|way| is_set(way) || is_set("process"));
                Filter { name: name.clone(), cleans, smudges }
            });
            conversions.push(Conversion { has_ident: ident == "set", encoding: encoding.cloned(), filter });
        }
        Ok(conversions)
    }

    /// The blob as a checkout would write it. This runs the path's smudge filter.
    pub fn checked_out(&self, path: &str, id: &str) -> Result<Vec<u8>> {
        let prefix = self.folder.strip_prefix(&self.top).unwrap_or(&self.folder).to_string_lossy().replace('\\', "/");
        self.run(&["cat-file", "--filters", &format!("--path={}", crate::workspace::joined(&prefix, path)), id])
    }

    /// This runs the path's clean filter. The blob is written to a folder of our own.
    pub fn as_it_would_be_stored(&self, path: &str) -> Result<Vec<u8>> {
        let objects = tempfile::tempdir().map_err(cannot_run)?;
        let git = Self { objects: Some(objects.path().to_owned()), ..self.clone() };
        git.run(&["cat-file", "blob", &git.line(&["hash-object", "-w", "--", path])?.unwrap_or_default()])
    }

    /// Whether the working file was as long as its blob when it was last staged. If not, a filter has rewritten it.
    pub fn was_stored_at_its_size(&self, path: &str) -> Result<bool> {
        let entry = self.line(&["ls-files", "--debug", "--", path])?.unwrap_or_default();
        let in_worktree = entry.rsplit_once("size: ").and_then(|(_, rest)| rest.split_whitespace().next());
        Ok(in_worktree.is_some() && self.line(&["cat-file", "-s", &format!(":0:./{path}")])?.as_deref() == in_worktree)
    }
}
