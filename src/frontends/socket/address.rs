//! Where the processes meet that may share a broker. Whatever they must agree on goes into the name.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::broker::Settings;
use crate::config::{build_identity, cache_folder};
use crate::workspace::{git, real_path};

pub const LOG_VARIABLE: &str = "SYMBROKER_LOG";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Address {
    folder: OsString,
    pub name: String,
}

impl Address {
    /// `None` where this process shares with nobody.
    pub fn of(root: &Path, settings: &Settings) -> Option<Self> {
        let (folder, mut hasher) = (cache_folder()?.join("brokers"), DefaultHasher::new());
        let Settings { layers: [user, given], trusts_roots, never_watches } = settings;
        (git::repository_of(&real_path(root)), &folder, build_identity(), machine()).hash(&mut hasher);
        (user.source(), given.source(), trusts_roots, never_watches).hash(&mut hasher);
        (git::circumstances()?, std::env::var_os(LOG_VARIABLE)).hash(&mut hasher);
        Some(Self { folder: folder.into(), name: format!("{:016x}", hasher.finish()) })
    }

    pub fn folder(&self) -> &Path {
        Path::new(&self.folder)
    }

    /// The broker holds a lock on this, which the system takes back however the broker ends.
    pub fn lock_file(&self) -> PathBuf {
        self.folder().join(&self.name).with_extension("lock")
    }
}

/// A cache folder can be shared with other hosts, and with containers or sandboxes that see other files.
#[cfg(unix)]
fn machine() -> impl Hash {
    (rustix::system::uname().nodename().to_owned(), std::fs::read_link("/proc/self/ns/mnt").ok())
}

#[cfg(not(unix))]
fn machine() -> impl Hash {}
