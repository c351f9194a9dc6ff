use globset::{GlobBuilder, GlobMatcher};

use super::paths::is_under;
use super::{RelativePath, Root, folders_above};
use crate::model::{Error, ErrorCode, Result};

/// A `path` argument: a file, a folder or a glob.
#[derive(Clone, Debug, Default)]
pub enum PathFilter {
    #[default]
    Everything,
    Under(RelativePath),
    Glob(GlobMatcher),
}

impl PathFilter {
    pub fn new(root: &Root, written: &str) -> Result<Self> {
        let path = root.resolve(written)?;
        // `routes/[id]` is a folder where there is one.
        if root.holds(&path) {
            return Ok(if path.is_empty() { Self::Everything } else { Self::Under(path) });
        }
        if !path.contains(['*', '?', '[', '{']) {
            return Err(Error::new(ErrorCode::FileNotFound, format!("there is no file or folder {written}")));
        }
        let literal = folders_above(&path).find(|folder| root.absolute(folder).is_dir()).unwrap_or_default();
        let pattern =
            if path.contains('/') { globset::escape(literal) + &path[literal.len()..] } else { format!("**/{path}") };
        let invalid =
            |why: String| Error::new(ErrorCode::InvalidArguments, format!("{written} is not a valid glob: {why}"));
        let glob = GlobBuilder::new(&pattern)
            .literal_separator(true)
            .build()
            .map_err(|error| invalid(error.kind().to_string()))?;
        // `compile_matcher` panics on a pattern that is too large, so the pattern is tried first.
        regex::bytes::Regex::new(glob.regex()).map_err(|_| invalid("it is too complex".to_owned()))?;
        Ok(Self::Glob(glob.compile_matcher()))
    }

    pub fn admits(&self, path: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Under(folder) => is_under(path, folder),
            Self::Glob(glob) => {
                let mut enclosing = std::iter::once(path).chain(folders_above(path));
                enclosing.any(|path| !path.is_empty() && glob.is_match(path))
            }
        }
    }

    /// Whether it can admit `path` or anything below it.
    pub fn may_admit_within(&self, path: &str) -> bool {
        match self {
            Self::Under(wanted) => is_under(path, wanted) || is_under(wanted, path),
            Self::Glob(_) => self.admits(path) || !path.rsplit('/').next().is_some_and(|name| name.contains('.')),
            Self::Everything => true,
        }
    }
}
