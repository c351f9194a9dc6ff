//! Which program to run for a server, and how. Trust is enforced here.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tokio::process::Command;

use super::{Environment, Failure, FailureKind};
use crate::config::{ServerSpec, cache_folder};
use crate::workspace::Root;

const BESIDE: &str = "${beside:";
const DATA: &str = "${data}";

/// One server for one project folder.
pub struct Launch<'a> {
    pub spec: &'a ServerSpec,
    pub root: &'a Root,
    pub folder: &'a Path,
    pub environment: &'a Environment,
}

impl Launch<'_> {
    fn program_path(&self) -> OsString {
        self.environment.trust.program_path(self.environment.path())
    }

    fn untrusted(&self, why: &str) -> Failure {
        Failure::new(FailureKind::Untrusted, format!("{} {why}, so it needs --trust", self.spec.name))
    }

    /// Every program that the command's name may mean, to be tried in order: rustup, for one, leaves a dead stub first.
    /// A server that is connected to has none.
    pub fn programs(&self) -> Result<Vec<PathBuf>, Failure> {
        let mut found: Vec<(PathBuf, PathBuf)> = Vec::new();
        if let Some(name) = self.spec.command.first() {
            for program in which::which_in_all(name, Some(self.program_path()), self.folder).into_iter().flatten() {
                let real = dunce::canonicalize(&program).unwrap_or_else(|_| program.clone());
                if !found.iter().any(|(_, known)| *known == real) {
                    found.push((program, real));
                }
            }
            if found.is_empty() {
                let hint = self.spec.install_hint.as_ref().map(|hint| format!(" ({hint})")).unwrap_or_default();
                let message = format!("{} is not installed: there is no program {name}{hint}", self.spec.name);
                return Err(Failure::new(FailureKind::Missing, message));
            }
            found.retain(|(program, real)| {
                !self.environment.trust.is_off_limits(program) && !self.environment.trust.is_off_limits(real)
            });
            if found.is_empty() {
                return Err(self.untrusted("is the root's own copy"));
            }
        }
        if self.spec.needs_trust && !self.root.is_trusted {
            return Err(self.untrusted("can run code that the root contains"));
        }
        Ok(found.into_iter().map(|(program, _)| program).collect())
    }

    pub fn command(&self, program: &Path) -> Result<Command, Failure> {
        let mut command = Command::new(program);
        for argument in self.spec.command.iter().skip(1) {
            command.arg(self.expand(argument, Some(program))?);
        }
        let restraints = self.spec.untrusted.env.iter().filter(|_| !self.root.is_trusted);
        command.env_clear().envs(self.environment.variables.clone()).env("PATH", self.program_path());
        for (variable, value) in self.spec.env.iter().chain(restraints) {
            command.env(variable, self.expand(value, Some(program))?);
        }
        // Interpreters and version managers load code from the working directory.
        let neutral = self.folder.ancestors().last().unwrap_or(self.folder);
        command.current_dir(if self.root.is_trusted { self.folder } else { neutral });
        Ok(command)
    }

    pub fn initialization_options(&self, program: Option<&Path>) -> Result<Value, Failure> {
        let mut options = self.spec.initialization_options.clone();
        if !self.root.is_trusted {
            overlay(&mut options, &self.spec.untrusted.initialization_options);
        }
        let mut pending = vec![&mut options];
        while let Some(value) = pending.pop() {
            match value {
                Value::String(text) => *text = self.expand(text, program)?,
                Value::Array(items) => pending.extend(items),
                Value::Object(fields) => pending.extend(fields.values_mut()),
                _ => {}
            }
        }
        Ok(options)
    }

    fn expand(&self, text: &str, program: Option<&Path>) -> Result<String, Failure> {
        if let Some(file) = text.strip_prefix(BESIDE).and_then(|rest| rest.strip_suffix('}')) {
            // A server that is connected to has made this choice already.
            let Some(program) = program else { return Ok(String::new()) };
            let real = dunce::canonicalize(program).unwrap_or_else(|_| program.to_owned());
            let mut candidates = real.ancestors().skip(1).map(|folder| folder.join("node_modules").join(file));
            let found =
                candidates.find(|candidate| candidate.is_file() && !self.environment.trust.is_off_limits(candidate));
            let found = found.ok_or_else(|| {
                self.untrusted(&format!("has no {file} installed beside it and would use the root's"))
            })?;
            return Ok(found.to_string_lossy().into_owned());
        }
        if !text.contains(DATA) {
            return Ok(text.to_owned());
        }
        let project = xxhash_rust::xxh3::xxh3_64(format!("{} {}", self.spec.name, self.folder.display()).as_bytes());
        let data = cache_folder().unwrap_or_else(std::env::temp_dir).join("servers").join(format!("{project:016x}"));
        let unwritable = |error| Failure::new(FailureKind::Failed, format!("cannot make {}: {error}", data.display()));
        std::fs::create_dir_all(&data).map_err(unwritable)?;
        // Making a file in it marks the folder as used, which keeps it from being pruned.
        tempfile::NamedTempFile::new_in(&data).map_err(unwritable)?;
        Ok(text.replace(DATA, &data.to_string_lossy()))
    }
}

fn overlay(under: &mut Value, over: &Value) {
    match (under, over) {
        (_, Value::Null) => {}
        (Value::Object(under), Value::Object(over)) => {
            over.iter().for_each(|(key, value)| overlay(under.entry(key).or_insert(Value::Null), value));
        }
        (under, over) => *under = over.clone(),
    }
}
