//! The variables of the client that a server is started for.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Environment(pub(super) BTreeSet<(OsString, OsString)>);

impl Environment {
    pub fn of_this_process() -> Self {
        Self(std::env::vars_os().collect())
    }

    pub(super) fn path(&self) -> &OsStr {
        // Windows spells it `Path`.
        self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")).map_or(OsStr::new(""), |(_, path)| path)
    }

    /// Equal for clients that agree on `PATH` and on these variables. A final `*` stands for any ending.
    pub fn fingerprint(&self, variables: &[impl AsRef<str>]) -> u64 {
        let is_named = |name: &[u8], pattern: &str| match pattern.strip_suffix('*') {
            Some(start) => name.starts_with(start.as_bytes()),
            None => name == pattern.as_bytes(),
        };
        let counts = |name: &OsStr| variables.iter().any(|pattern| is_named(name.as_encoded_bytes(), pattern.as_ref()));
        let mut hasher = std::hash::DefaultHasher::new();
        self.path().hash(&mut hasher);
        self.0.iter().filter(|(name, _)| counts(name)).for_each(|variable| variable.hash(&mut hasher));
        hasher.finish()
    }
}
