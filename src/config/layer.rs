//! One `servers.toml`, and the checks that need to say where in it a mistake is.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::Table;
use toml::de::{DeTable, DeValue};

use super::schema::File;
use crate::model::{Error, ErrorCode, Result, Text};

const LONGEST_SECONDS: f64 = 1e7;

/// It passes between processes as its name and its text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "(String, String)", try_from = "(String, String)")]
pub struct Layer {
    name: String,
    source: String,
    table: Table,
    trusted_roots: Vec<PathBuf>,
}

impl From<Layer> for (String, String) {
    fn from(layer: Layer) -> Self {
        (layer.name, layer.source)
    }
}

impl TryFrom<(String, String)> for Layer {
    type Error = Error;

    fn try_from((name, source): (String, String)) -> Result<Self> {
        Self::parse(&name, &source)
    }
}

impl Layer {
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn built_in() -> Self {
        Self::parse("the built-in servers.toml", include_str!("../../servers.toml"))
            .expect("the built-in file is valid")
    }

    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|error| invalid(format!("cannot read {name}: {error}")))?;
        Self::parse(&name, &encoding_rs::UTF_8.decode(&bytes).0)
    }

    /// A file that does not exist changes nothing.
    pub fn read_if_present(path: Option<&Path>) -> Result<Self> {
        let is_absent = |error: std::io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
        path.filter(|path| !path.metadata().is_err_and(is_absent)).map_or_else(|| Ok(Self::default()), Self::read)
    }

    pub fn parse(name: &str, source: &str) -> Result<Self> {
        let source = crate::model::without_lone_returns(source.trim_start_matches('\u{feff}')).into_owned();
        let mut layer = Self { name: name.to_owned(), source, ..Self::default() };
        let located =
            |error: toml::de::Error| layer.mistake_at(error.span().map_or(0, |span| span.start), error.message());
        let file: File = toml::from_str(&layer.source).map_err(located)?;
        layer.table = toml::from_str(&layer.source).map_err(located)?;
        layer.check(&file)?;
        layer.trusted_roots = file.trusted_roots;
        Ok(layer)
    }

    fn check(&self, file: &File) -> Result<()> {
        for (name, server) in &file.servers {
            for (key, seconds) in [
                ("timeout_seconds", server.timeout_seconds),
                ("idle_seconds", server.idle_seconds),
                ("retry_seconds", server.retry_seconds),
            ] {
                if seconds.is_some_and(|seconds| !(seconds > 0.0 && seconds <= LONGEST_SECONDS)) {
                    let message = format!("must be more than 0 and at most {LONGEST_SECONDS}");
                    return Err(self.mistake(&["servers", name, key], &message));
                }
            }
            if server.connect.as_ref().is_some_and(|address| !address.contains(':')) {
                return Err(self.mistake(&["servers", name, "connect"], "must be HOST:PORT or unix:PATH"));
            }
        }
        if file.trusted_roots.iter().any(|root| !root.is_absolute() && !root.starts_with("~")) {
            return Err(self.mistake(&["trusted_roots"], "each must be absolute or start with ~/"));
        }
        Ok(())
    }

    /// Whether `root`, a canonical path, is at or under one of this file's `trusted_roots`.
    pub fn trusts(&self, root: &Path) -> bool {
        let expanded = |path: &PathBuf| match path.strip_prefix("~") {
            Ok(rest) => Some(dirs::home_dir()?.join(rest)),
            Err(_) => Some(path.clone()),
        };
        let mut trusted = self.trusted_roots.iter().filter_map(|path| dunce::canonicalize(expanded(path)?).ok());
        trusted.any(|trusted| root.starts_with(trusted))
    }

    pub fn sets(&self, key: &[&str]) -> bool {
        let (last, tables) = key.split_last().expect("a key has a name");
        let table = tables.iter().try_fold(&self.table, |table, name| table.get(*name)?.as_table());
        table.is_some_and(|table| table.contains_key(*last))
    }

    /// Every key of the file, dotted, with the offset where it is written.
    fn keys(&self) -> Vec<(usize, String)> {
        let Ok(top) = DeTable::parse(&self.source) else { return Vec::new() };
        let (mut keys, mut tables) = (Vec::new(), vec![(String::new(), top.get_ref())]);
        while let Some((prefix, table)) = tables.pop() {
            for (key, value) in table {
                let dotted = format!("{prefix}{}", key.get_ref());
                if let DeValue::Table(inner) = value.get_ref() {
                    tables.push((format!("{dotted}."), inner));
                }
                keys.push((key.span().start, dotted));
            }
        }
        keys
    }

    fn mistake(&self, key: &[&str], message: &str) -> Error {
        let dotted = key.join(".");
        self.mistake_at(self.keys().into_iter().find(|(_, key)| *key == dotted).map_or(0, |(at, _)| at), message)
    }

    fn mistake_at(&self, offset: usize, message: &str) -> Error {
        let line = Text::new(self.source.as_str()).line_of(offset) + 1;
        let key = self.keys().into_iter().filter(|(at, _)| *at <= offset).max();
        invalid(format!("{}:{line}: {}{message}", self.name, key.map(|(_, key)| key + ": ").unwrap_or_default()))
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidConfiguration, message)
}

/// Lays `layers` over one another in order, key by key.
pub fn merge(layers: &[&Layer], has_grammar: impl Fn(&str) -> bool) -> Result<File> {
    let mut merged = Table::new();
    for layer in layers {
        // Saying how to reach a server replaces the other way to reach it.
        let servers = merged.get_mut("servers").and_then(toml::Value::as_table_mut).into_iter().flatten();
        for (name, server) in servers.filter_map(|(name, server)| Some((name, server.as_table_mut()?))) {
            if layer.sets(&["servers", name, "command"]) || layer.sets(&["servers", name, "connect"]) {
                server.remove("command");
                server.remove("connect");
            }
        }
        overlay(&mut merged, &layer.table);
    }
    let mut file: File = merged.try_into().map_err(|error: toml::de::Error| invalid(error.message().to_owned()))?;
    file.servers.iter_mut().for_each(|(name, server)| server.name = name.clone());
    let blame = |key: &[&str], message: &str| {
        layers
            .iter()
            .rfind(|layer| layer.sets(key))
            .map_or_else(|| invalid(message.to_owned()), |layer| layer.mistake(key, message))
    };
    if let Some((name, _)) =
        file.servers.iter().find(|(_, server)| server.command.is_empty() != server.connect.is_some())
    {
        return Err(blame(&["servers", name], "needs either `command` or `connect`"));
    }
    for (name, language) in &file.languages {
        if language.grammar == Some(true) && !has_grammar(name) {
            return Err(blame(&["languages", name, "grammar"], "symbroker has no grammar for this language"));
        }
        if let Some(unknown) = language.servers.iter().find(|server| !file.servers.contains_key(*server)) {
            return Err(blame(&["languages", name, "servers"], &format!("there is no [servers.{unknown}]")));
        }
    }
    Ok(file)
}

fn overlay(under: &mut Table, over: &Table) {
    for (key, value) in over {
        match (under.get_mut(key), value) {
            (Some(toml::Value::Table(under)), toml::Value::Table(over)) => overlay(under, over),
            _ => drop(under.insert(key.clone(), value.clone())),
        }
    }
}
