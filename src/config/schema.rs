//! The keys of `servers.toml`. Users' files must keep opening: add keys, and never rename or drop one.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub trusted_roots: Vec<PathBuf>,
    pub max_servers: Option<NonZero<usize>>,
    pub toolchain_variables: Vec<String>,
    pub languages: BTreeMap<String, LanguageSpec>,
    pub servers: BTreeMap<String, ServerSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageSpec {
    pub extensions: Vec<String>,
    pub interpreters: Vec<String>,
    pub servers: Vec<String>,
    pub grammar: Option<bool>,
    pub language_ids: BTreeMap<String, String>,
    pub line_comment: LineComment,
    pub overloads: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum LineComment {
    #[default]
    #[serde(rename = "//")]
    Slashes,
    #[serde(rename = "#")]
    Hash,
    #[serde(rename = "--")]
    Dashes,
}

impl LineComment {
    pub fn marker(self) -> &'static str {
        match self {
            Self::Slashes => "//",
            Self::Hash => "#",
            Self::Dashes => "--",
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ServerSpec {
    #[serde(skip)]
    pub name: String,
    pub command: Vec<String>,
    pub connect: Option<String>,
    pub root_markers: Vec<String>,
    pub outermost_root: bool,
    pub(super) timeout_seconds: Option<f64>,
    pub(super) idle_seconds: Option<f64>,
    pub(super) retry_seconds: Option<f64>,
    pub needs_trust: bool,
    pub own_files: Vec<String>,
    pub reopen_on_change: bool,
    pub(super) adds_symbols: Option<bool>,
    pub env: BTreeMap<String, String>,
    pub initialization_options: Value,
    pub settings: Value,
    pub install_hint: Option<String>,
    pub ready: Readiness,
    pub untrusted: Restraints,
}

impl ServerSpec {
    /// For start-up, and for each request.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout_seconds.unwrap_or(30.0))
    }

    pub fn idle_time(&self) -> Duration {
        Duration::from_secs_f64(self.idle_seconds.unwrap_or(600.0))
    }

    /// The first rest of a server that keeps failing.
    pub fn retry_time(&self) -> Duration {
        Duration::from_secs_f64(self.retry_seconds.unwrap_or(30.0))
    }

    /// Whether `workspace/symbol` can know declarations that no outline shows, such as those made by macros.
    pub fn adds_symbols(&self) -> bool {
        self.adds_symbols.unwrap_or(true)
    }
}

/// How to tell that a server's answers can be believed. Without these, they can once it has answered `initialize`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Readiness {
    /// It is ready once it sends this notification with `contains` in the JSON of its parameters.
    pub notification: Option<String>,
    pub contains: String,
    /// The same notification without `contains` means that it is loading again.
    pub revocable: bool,
    /// The same notification without this means that it loaded only part of the project, and its `message` says why.
    pub healthy: String,
    /// Answers across files are partial while work with this in its token or title is in progress.
    pub progress: Option<String>,
}

/// Laid over a server's entry in a root that is not trusted.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Restraints {
    pub env: BTreeMap<String, String>,
    pub initialization_options: Value,
}
