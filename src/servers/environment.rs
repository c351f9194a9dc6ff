//! The client that a server is started for: its variables, and where its programs may come from.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::workspace::Trust;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Environment {
    pub(super) variables: BTreeSet<(OsString, OsString)>,
    /// Of its own roots, and of no other client's.
    #[serde(skip)]
    pub trust: Arc<Trust>,
}

impl Environment {
    pub fn of_this_process() -> Self {
        Self { variables: std::env::vars_os().collect(), trust: Arc::default() }
    }

    pub(super) fn path(&self) -> &OsStr {
        // Windows spells it `Path`.
        self.variables
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case("PATH"))
            .map_or(OsStr::new(""), |(_, path)| path)
    }

    /// Equal for clients that agree on `PATH` and on these variables. A final `*` stands for any ending.
    pub fn fingerprint(&self, variables: &[impl AsRef<str>]) -> u64 {
        let is_named = |name: &[u8], pattern: &str| match pattern.strip_suffix('*') {
            Some(start) => name.starts_with(start.as_bytes()),
            None => name == pattern.as_bytes(),
        };
        let counts = |name: &OsStr| variables.iter().any(|pattern| is_named(name.as_encoded_bytes(), pattern.as_ref()));
        let mut hasher = std::hash::DefaultHasher::new();
        let usable = std::env::split_paths(self.path()).filter(|folder| !self.trust.is_off_limits(folder));
        usable.for_each(|folder| folder.hash(&mut hasher));
        self.variables.iter().filter(|(name, _)| counts(name)).for_each(|variable| variable.hash(&mut hasher));
        hasher.finish()
    }
}
