//! How a working file differs from the blob that stores it, by its attributes.

use super::Git;
use crate::model::{Charset, Result};

#[derive(Clone, Debug, Default)]
pub struct Conversion {
    /// `$Id$` is expanded.
    pub has_ident: bool,
    pub charset: Option<&'static Charset>,
    /// The name of a filter that is configured.
    pub filter: Option<String>,
}

impl Git {
    /// One for each path.
    pub fn conversions<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Result<Vec<Conversion>> {
        let fields = self.ask_about(&["check-attr", "ident", "working-tree-encoding", "filter"], paths)?;
        let mut settings = None;
        let mut conversions = Vec::new();
        for [_, _, ident, _, _, encoding, _, _, filter] in fields.as_chunks().0 {
            if filter != "unspecified" && settings.is_none() {
                settings = Some(self.setting_names()?);
            }
            let is_set = |key: &str| settings.iter().flatten().any(|name| *name == format!("filter.{filter}.{key}"));
            conversions.push(Conversion {
                has_ident: ident == "set",
                charset: Charset::for_label_no_replacement(encoding.trim_end_matches("-BOM").as_bytes()),
                filter: (is_set("clean") || is_set("process")).then(|| filter.clone()),
            });
        }
        Ok(conversions)
    }

    /// The blob as a checkout would write it. This runs the path's smudge filter.
    pub fn checked_out(&self, path: &str, id: &str) -> Result<Vec<u8>> {
        let prefix = self.folder.strip_prefix(&self.top).unwrap_or(&self.folder).to_string_lossy().replace('\\', "/");
        self.run(&["cat-file", "--filters", &format!("--path={}", crate::workspace::joined(&prefix, path)), id])
    }

    /// Whether the working file was as long as its blob when it was last staged. If not, a filter has rewritten it.
    pub fn was_stored_at_its_size(&self, path: &str) -> Result<bool> {
        let entry = self.line(&["ls-files", "--debug", "--", path])?.unwrap_or_default();
        let in_worktree = entry.rsplit_once("size: ").and_then(|(_, rest)| rest.split_whitespace().next());
        Ok(in_worktree.is_some() && self.line(&["cat-file", "-s", &format!(":0:./{path}")])?.as_deref() == in_worktree)
    }
}
