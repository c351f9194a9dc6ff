//! Matching names, and ranking the matches.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lookup::Name;
use super::names::searchable_names;
use super::{IndexedFile, Moment, Table};
use crate::lang::Language;
use crate::model::{Declaration, Kind, Text, base_name, occurrences, words_of};
use crate::workspace::PathFilter;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MatchMode {
    Exact,
    #[default]
    Prefix,
    Fuzzy,
}

#[derive(Clone, Debug, Default)]
pub struct FileFilter {
    pub path: PathFilter,
    /// All of them, if empty.
    pub languages: Vec<String>,
}

impl FileFilter {
    pub fn admits_language(&self, language: &Language) -> bool {
        self.names(language) || self.shared_extension(language).is_some()
    }

    /// The extension of the files that are read as `language`, and may be in one that is named.
    fn shared_extension(&self, language: &Language) -> Option<&'static str> {
        let (extension, other) = language.definition.files.shared_extension?;
        self.languages.iter().any(|name| name == other).then_some(extension)
    }

    fn names(&self, language: &Language) -> bool {
        self.languages.is_empty() || self.languages.contains(&language.name)
    }

    pub fn admits(&self, path: &str, language: &Language) -> bool {
        let is_shared = || self.shared_extension(language).is_some_and(|extension| path.ends_with(extension));
        (self.names(language) || is_shared()) && self.path.admits(path)
    }
}

/// A name to look for, and the owners that it must have.
#[derive(Clone, Debug)]
struct Reading {
    name: String,
    lowercase: String,
    qualifiers: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct NameQuery {
    /// `a.b` is `b` in `a`, but can also be one name. The last reading has the shortest name.
    readings: Vec<Reading>,
    mode: MatchMode,
    pub kind: Option<Kind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    Prefix,
    Scattered,
}

/// Lower is better, field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_from_server: bool,
    fit: Fit,
    is_local: bool,
    is_secondary: bool,
    differs_in_case: bool,
    score: Reverse<u16>,
    length: u16,
    kind: u8,
}

#[derive(Clone)]
pub struct Hit {
    pub file: Arc<IndexedFile>,
    index: usize,
    rank: Rank,
    is_qualified_by_path: bool,
}

impl Hit {
    pub fn declaration(&self) -> Declaration<'_> {
        self.file.outline.get(self.index)
    }

    /// Puts it after every hit that an outline gave.
    pub fn found_by_server(mut self) -> Self {
        self.rank.is_from_server = true;
        self
    }

    fn order(&self, other: &Self) -> Ordering {
        let by_name = || self.declaration().name().cmp(other.declaration().name());
        let by_place = || {
            (&self.file.path, self.index, self.file.scope_hash).cmp(&(
                &other.file.path,
                other.index,
                other.file.scope_hash,
            ))
        };
        self.rank.cmp(&other.rank).then_with(by_name).then_with(by_place)
    }
}

/// One hit for each key. The best `sorted` of them come first, in order.
pub fn best_first<T>(hits: Vec<(T, Hit)>, sorted: usize) -> Vec<(T, Hit)> {
    let mut positions: FxHashMap<(u64, u64), usize> =
        FxHashMap::with_capacity_and_hasher(hits.len(), Default::default());
    let mut kept: Vec<(T, Hit)> = Vec::with_capacity(hits.len());
    for (owner, hit) in hits {
        let position =
            *positions.entry((hit.file.scope_hash, hit.declaration().descriptors_hash)).or_insert(kept.len());
        match kept.get_mut(position) {
            None => kept.push((owner, hit)),
            Some(earlier) if hit.order(&earlier.1).is_lt() => *earlier = (owner, hit),
            Some(_) => {}
        }
    }
    let order = |a: &(T, Hit), b: &(T, Hit)| a.1.order(&b.1);
    if sorted < kept.len() {
        kept.select_nth_unstable_by(sorted, order);
    }
    let sorted = sorted.min(kept.len());
    kept[..sorted].sort_unstable_by(order);
    kept
}

impl NameQuery {
    pub fn new(written: &str, mode: MatchMode, kind: Option<Kind>) -> Self {
        let reading = |name: &str, qualifiers: &[&str]| Reading {
            name: name.to_owned(),
            lowercase: name.to_lowercase(),
            qualifiers: qualifiers
                .iter()
                .filter(|name| !matches!(**name, "" | "crate"))
                .map(|name| base_name(name).to_owned())
                .collect(),
        };
        let mut readings = vec![reading(written, &[])];
        let bare = written.strip_suffix("()").filter(|bare| !bare.ends_with("operator")).unwrap_or(written);
        let steps: Vec<&str> = bare.split("::").flat_map(|piece| piece.split(['.', '\\'])).collect();
        if let Some((name, qualifiers)) = steps.split_last().filter(|(name, _)| **name != written) {
            readings.push(reading(name, qualifiers));
        }
        Self { readings, mode, kind }
    }

    /// The name without its qualifiers.
    pub fn bare_name(&self) -> &str {
        self.readings.last().map_or("", |reading| &reading.name)
    }

    /// The qualifiers, and then the name.
    pub fn steps(&self) -> Vec<&str> {
        let qualifiers = self.readings.last().into_iter().flat_map(|reading| &reading.qualifiers);
        qualifiers.map(String::as_str).chain([self.bare_name()]).collect()
    }

    pub fn is_ascii(&self) -> bool {
        self.readings[0].name.is_ascii()
    }

    /// Whether a declaration called `word` could match.
    pub fn could_match(&self, word: &str) -> bool {
        self.readings.iter().any(|reading| self.fit(reading, word.as_bytes()).is_some())
    }

    /// What a file must hold to declare a match; `None` where any file could.
    pub fn needle(&self) -> Option<Needle> {
        let word = words_of(self.bare_name()).max_by_key(|word| word.len())?;
        let pattern = match self.mode {
            MatchMode::Exact => return Some(Needle { word: word.to_owned(), pattern: None }),
            MatchMode::Prefix => regex::escape(word),
            MatchMode::Fuzzy => {
                word.chars().map(|letter| regex::escape(&letter.to_string())).collect::<Vec<_>>().join(".*")
            }
        };
        let pattern = RegexBuilder::new(&pattern).case_insensitive(true).build().ok()?;
        Some(Needle { word: word.to_owned(), pattern: Some(pattern) })
    }

    fn fit(&self, reading: &Reading, name: &[u8]) -> Option<Fit> {
        let wanted = reading.lowercase.as_str();
        match self.mode {
            MatchMode::Exact => (name == reading.name.as_bytes()).then_some(Fit::Whole),
            _ if wanted.is_ascii() => {
                self.fit_of(name.iter().map(u8::to_ascii_lowercase), wanted.bytes(), name.len() == wanted.len())
            }
            _ => {
                let name = String::from_utf8_lossy(name).to_lowercase();
                self.fit_of(name.chars(), wanted.chars(), name.len() == wanted.len())
            }
        }
    }

    fn fit_of<T: PartialEq>(
        &self,
        mut name: impl Iterator<Item = T>,
        wanted: impl Iterator<Item = T>,
        is_as_long: bool,
    ) -> Option<Fit> {
        let mut fit = if is_as_long { Fit::Whole } else { Fit::Prefix };
        for letter in wanted {
            while name.next()? != letter {
                if self.mode != MatchMode::Fuzzy {
                    return None;
                }
                fit = Fit::Scattered;
            }
        }
        Some(fit)
    }

    /// The owners must end with the qualifiers. Those left over must end the file's path, as a module's do.
    /// `None` where they do not, and otherwise whether the path was needed.
    fn qualifies(&self, reading: &Reading, file: &IndexedFile, declaration: Declaration<'_>) -> Option<bool> {
        if reading.qualifiers.is_empty() {
            return Some(false);
        }
        let is_same = |wanted: &str, name: &str| {
            if self.mode == MatchMode::Exact { wanted == name } else { wanted.eq_ignore_ascii_case(name) }
        };
        if let [wanted] = &reading.qualifiers[..]
            && declaration.implemented().is_some_and(|name| is_same(wanted, &name))
        {
            return Some(true);
        }
        let names = declaration.name_path();
        let owners = names.iter().rev().skip(1).map(|name| base_name(name));
        let mut modules = file.path.rsplit('/');
        let stem = modules.next().and_then(|name| name.split('.').next());
        let rules = &file.language.definition.files;
        let module = match rules.has_packages() {
            true => Some(file.outline.package.as_str()).filter(|package| modules.clone().next() != Some(package)),
            false => stem.filter(|stem| !rules.folder_stems.contains(stem)),
        };
        let lead = |enclosing: &mut dyn Iterator<Item = &str>| {
            reading.qualifiers.iter().rev().all(|wanted| enclosing.next().is_some_and(|name| is_same(wanted, name)))
        };
        let in_namespace = || {
            let outermost = declaration.ancestors().last().unwrap_or(declaration);
            let namespace = (file.language.definition.resolution.namespace_of)(outermost).unwrap_or_default();
            lead(&mut names.iter().rev().skip(1).map(|name| base_name(name)).chain(namespace.rsplit('.')))
        };
        let fits = lead(&mut owners.chain(module).chain(modules)) || in_namespace();
        fits.then_some(reading.qualifiers.len() >= names.len())
    }

    fn hit(
        &self,
        reading: &Reading,
        name: &str,
        (fit, score): (Fit, u16),
        file: &Arc<IndexedFile>,
        index: usize,
    ) -> Option<Hit> {
        let declaration = file.outline.get(index);
        let has_kind = self.kind.map_or(declaration.kind != Kind::Impl, |kind| kind == declaration.kind);
        let is_qualified_by_path = has_kind.then(|| self.qualifies(reading, file, declaration))??;
        let kind = match declaration.kind {
            kind if kind.is_type() => 0,
            Kind::Function | Kind::Macro => 1,
            Kind::Method | Kind::Module => 2,
            _ => 3,
        };
        let rank = Rank {
            is_from_server: false,
            fit,
            is_local: declaration.is_local(),
            is_secondary: file.is_secondary,
            differs_in_case: fit != Fit::Scattered && !name.starts_with(&reading.name),
            score: Reverse(score),
            // An empty name lists a scope, which reads best in alphabetical order.
            length: if reading.name.is_empty() { 0 } else { u16::try_from(name.len()).unwrap_or(u16::MAX) },
            kind,
        };
        Some(Hit { file: file.clone(), index, rank, is_qualified_by_path })
    }

    /// The matches in one file that is not in the index.
    pub fn matches_in(&self, file: &Arc<IndexedFile>) -> Vec<Hit> {
        let named = file.outline.iter().flat_map(|declaration| {
            searchable_names(declaration, &file.language).map(move |name| (name, declaration.index))
        });
        let hit = |(name, index): (String, usize)| {
            self.readings
                .iter()
                .find_map(|reading| self.hit(reading, &name, (self.fit(reading, name.as_bytes())?, 0), file, index))
        };
        owners_before_paths(named.filter_map(hit).collect())
    }

    /// Every part that matches, in no order.
    pub fn matches(&self, table: &Table, filter: &FileFilter, at: Moment) -> Vec<Hit> {
        let mut hits = Vec::new();
        for reading in &self.readings {
            let names: Vec<(Name<'_>, Fit)> = match self.mode {
                MatchMode::Exact => table.lookup.named(&reading.name).map(|name| (name, Fit::Whole)).collect(),
                _ => {
                    let candidates = table.lookup.candidates(&reading.name, self.mode == MatchMode::Prefix);
                    candidates.filter_map(|name| self.fit(reading, name.spelling()).map(|fit| (name, fit))).collect()
                }
            };
            for ((name, fit), score) in names.iter().zip(scores(reading, &names)) {
                let text = name.text();
                name.for_each_posting(self.kind, |posting| {
                    let slot = table.slot(posting.file, at).filter(|slot| filter.admits(&slot.path, &slot.language));
                    let hit = |file| self.hit(reading, text, (*fit, score), file, posting.declaration as usize);
                    hits.extend(slot.and_then(|slot| table.file(slot)).and_then(hit));
                });
            }
        }
        owners_before_paths(hits)
    }
}

/// `Cart.total` is the method where there is one, and not a function `total` in `Cart.ts`.
fn owners_before_paths(mut hits: Vec<Hit>) -> Vec<Hit> {
    if hits.iter().any(|hit| !hit.is_qualified_by_path) {
        hits.retain(|hit| !hit.is_qualified_by_path);
    }
    hits
}

/// How well scattered letters line up with the starts of words.
fn scores(reading: &Reading, names: &[(Name<'_>, Fit)]) -> Vec<u16> {
    let mut scores = vec![0; names.len()];
    let scattered: Vec<usize> = (0..names.len()).filter(|&index| names[index].1 == Fit::Scattered).collect();
    let config = frizbee::Config::default().casing(frizbee::CaseMatching::Ignore);
    if !scattered.is_empty() && reading.name.len() <= config.scoring.max_needle_len() {
        let texts: Vec<&str> = scattered.iter().map(|&index| names[index].0.text()).collect();
        for found in frizbee::Matcher::new(reading.name.as_str(), &config).match_list(&texts) {
            scores[scattered[found.index as usize]] = found.score;
        }
    }
    scores
}

/// A quick test of whether a file is worth parsing: only one that spells a name can declare it.
#[derive(Clone, Debug)]
pub struct Needle {
    word: String,
    /// Where less than the whole word will do.
    pattern: Option<Regex>,
}

impl Needle {
    /// `None` where less than a whole word will do.
    pub fn word_hash(&self) -> Option<super::WordHash> {
        super::WordHash::of(&self.word).filter(|_| self.pattern.is_none())
    }

    pub fn may_be_in(&self, text: &Text) -> bool {
        let is_spelled = match &self.pattern {
            Some(pattern) => pattern.is_match(text.as_str()),
            None => occurrences(text.as_str(), &self.word).next().is_some(),
        };
        is_spelled || (text.is_guessed() && !self.word.is_ascii())
    }
}
