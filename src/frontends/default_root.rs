//! The root where none is named.

use std::path::PathBuf;

use crate::model::{Error, Result};
use crate::workspace::git_top_level;

pub fn default_root() -> Result<PathBuf> {
    let here = std::env::current_dir()
        .map_err(|error| Error::invalid("root", format!("cannot use the current folder: {error}")))?;
    let root = git_top_level(&here).unwrap_or(&here);
    // Clients start a server in one of these when no project is open.
    let is_home = dirs::home_dir().is_some_and(|home| dunce::canonicalize(home).is_ok_and(|home| home == root));
    if is_home || root.parent().is_none() {
        let what = if is_home { "your home folder" } else { "the whole file system" };
        return Err(Error::invalid("root", format!("the root would be {}, which is {what}", root.display()))
            .suggest("Start symbroker in a project, or name the folder with --root DIR."));
    }
    Ok(root.to_owned())
}
