//! The languages of one root: their definitions, with what `servers.toml` says of them.
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{LANGUAGES, LanguageDef};
use crate::config::{self, Layer, ServerSpec};
use crate::model::{Result, Text};
use crate::syntax::Grammar;

pub struct Language {
    pub name: String,
    pub definition: LanguageDef,
    /// False where only a server can outline it.
    pub has_grammar: bool,
    /// In order of preference.
    pub servers: Vec<Arc<ServerSpec>>,
    /// Changes with whatever decides this language's outlines, which dates the cached ones.
    pub fingerprint: u64,
    language_ids: BTreeMap<String, String>,
}

impl Language {
    /// `None` where only a server can read it.
    pub fn grammar_for(&self, path: &str, text: &Text) -> Option<&'static Grammar> {
        self.definition.grammar.filter(|_| self.has_grammar).map(|choose| choose(path, text.as_str()))
    }

    /// What LSP calls the language of this file.
    pub fn id_for(&self, path: &str) -> &str {
        let own = extension(path).and_then(|extension| self.language_ids.get(&extension.to_ascii_lowercase()));
        own.unwrap_or(&self.name)
    }

    /// Whether one of its servers can know declarations that no outline shows.
    pub fn has_added_symbols(&self) -> bool {
        self.servers.iter().any(|spec| spec.adds_symbols())
    }

    /// Whether code in one can use what the other declares.
    pub fn shares_symbols_with(&self, other: &Self) -> bool {
        self.name == other.name
            || (self.definition.family.is_some() && self.definition.family == other.definition.family)
    }
}

pub struct Catalog {
    pub languages: BTreeMap<String, Arc<Language>>,
    pub max_servers: usize,
    pub toolchain_variables: Vec<String>,
    by_extension: FxHashMap<String, Arc<Language>>,
    by_interpreter: FxHashMap<String, Arc<Language>>,
}

impl Catalog {
    pub fn merge(layers: &[&Layer]) -> Result<Self> {
        let known = |name: &str| LANGUAGES.iter().find(|definition| definition.name == name);
        let merged = config::merge(layers, |name| known(name).is_some_and(LanguageDef::has_grammar))?;
        let servers: BTreeMap<String, Arc<ServerSpec>> =
            merged.servers.into_iter().map(|(name, spec)| (name, Arc::new(spec))).collect();
        let mut catalog = Self {
            languages: BTreeMap::new(),
            max_servers: merged.max_servers.map_or(usize::MAX, std::num::NonZero::get),
            toolchain_variables: merged.toolchain_variables,
            by_extension: FxHashMap::default(),
            by_interpreter: FxHashMap::default(),
        };
        // Where two languages claim an extension, the one whose claim is in the later layer has it.
        let mut specs: Vec<_> = merged.languages.into_iter().collect();
        specs.sort_by_key(|(name, _)| layers.iter().rposition(|layer| layer.sets(&["languages", name, "extensions"])));
        for (name, spec) in specs {
            let definition = known(&name).copied().unwrap_or_else(|| LanguageDef::configured(&spec));
            let has_grammar = definition.has_grammar() && spec.grammar != Some(false);
            let servers: Vec<_> = spec.servers.iter().filter_map(|server| servers.get(server)).cloned().collect();
            let producers = if has_grammar {
                String::new()
            } else {
                format!("{servers:?} {:?} {}", spec.line_comment, spec.overloads)
            };
            let fingerprint = xxhash_rust::xxh3::xxh3_64(format!("{name} {producers}").as_bytes());
            let language_ids = spec.language_ids;
            let language =
                Arc::new(Language { name: name.clone(), definition, has_grammar, servers, fingerprint, language_ids });
            for extension in spec.extensions {
                catalog.by_extension.insert(extension.trim_start_matches('.').to_ascii_lowercase(), language.clone());
            }
            catalog.by_interpreter.extend(spec.interpreters.into_iter().map(|program| (program, language.clone())));
            catalog.languages.insert(name, language);
        }
        Ok(catalog)
    }

    /// By extension; for a file with none, by the shebang in what `opening` reads.
    pub fn language_of(&self, path: &str, opening: impl FnOnce() -> Option<String>) -> Option<&Arc<Language>> {
        if let Some(extension) = extension(path) {
            return self.by_extension.get(extension).or_else(|| self.by_extension.get(&extension.to_ascii_lowercase()));
        }
        let opening = opening()?;
        opening.strip_prefix("#!")?.lines().next()?.split_whitespace().find_map(|word| {
            let program = word.rsplit('/').next()?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            self.by_interpreter.get(program)
        })
    }

    pub fn language_of_text(&self, path: &str, text: &Text) -> Option<&Arc<Language>> {
        self.language_of(path, || text.lines().next().map(str::to_owned))
    }

    /// Whether a server is known to write such a file into projects. No source file counts as one.
    pub fn is_server_s_own_file(&self, path: &str) -> bool {
        let is_within = |own: &String| format!("/{path}/").contains(&format!("/{}/", own.trim_matches('/')));
        let mut own_files =
            self.languages.values().flat_map(|language| &language.servers).flat_map(|spec| &spec.own_files);
        own_files.any(is_within) && self.language_of(path, || None).is_none()
    }

    /// Each server that some language uses, once.
    pub fn servers(&self) -> impl Iterator<Item = &Arc<ServerSpec>> {
        let all = self.languages.values().flat_map(|language| &language.servers);
        all.map(|spec| (&spec.name, spec)).collect::<BTreeMap<_, _>>().into_values()
    }
}

fn extension(path: &str) -> Option<&str> {
    Some(path.rsplit('/').next()?.rsplit_once('.')?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(text: &str) -> Result<Catalog> {
        Catalog::merge(&[&Layer::built_in(), &Layer::parse("mine.toml", text)?])
    }

    fn language(catalog: &Catalog, path: &str, opening: &str) -> Option<String> {
        catalog.language_of(path, || Some(opening.to_owned())).map(|language| language.name.clone())
    }

    #[test]
    fn a_layer_changes_only_the_keys_that_it_sets() {
        let catalog =
            with("\u{feff}[servers.gopls]\r\nconnect = \"127.0.0.1:1\"\r\n[languages.c]\r\nextensions = [\".H\"]")
                .unwrap();
        let gopls = &catalog.languages["go"].servers[0];
        assert_eq!((gopls.command.len(), gopls.connect.as_deref()), (0, Some("127.0.0.1:1")));
        assert_eq!(gopls.root_markers, ["go.work", "go.mod"]);
        assert_eq!(language(&catalog, "x.h", "").as_deref(), Some("c"));
    }

    #[test]
    fn languages_are_known_by_extension_in_any_case_or_by_shebang() {
        let catalog = with("").unwrap();
        assert_eq!(language(&catalog, "a.b/X.PY", "").as_deref(), Some("python"));
        assert_eq!(language(&catalog, "a.b/run", "#!/usr/bin/env -S python3.11 -u\n").as_deref(), Some("python"));
        assert_eq!(language(&catalog, "run", "#!/bin/awk\npython"), None);
    }

    #[test]
    fn a_mistake_names_its_file_line_and_key() {
        for (text, expected) in [
            ("\n[servers.x]\ncomand = [\"x\"]", "mine.toml:3: servers.x.comand: unknown field"),
            ("[servers.ty]\ntimeout_seconds = \"soon\"", "mine.toml:2: servers.ty.timeout_seconds: invalid type"),
            ("[servers.ty]\ntimeout_seconds = 0", "mine.toml:2: servers.ty.timeout_seconds: must be"),
            ("[languages.go]\n\nservers = [\"nope\"]", "mine.toml:3: languages.go.servers: there is no [servers.nope]"),
            (
                "[languages.nim]\nextensions = ['nim']\ngrammar = true",
                "mine.toml:3: languages.nim.grammar: symbroker has no grammar",
            ),
            ("[servers.x]\nneeds_trust = true", "mine.toml:1: servers.x: needs either"),
            ("[servers.x]\nconnect = \"9257\"", "mine.toml:2: servers.x.connect: must be"),
            ("a = = 1", "mine.toml:1: "),
        ] {
            let message = with(text).err().unwrap().message;
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
