//! What an answer rests on, and what it could not see.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::model::Outline;

const MAX_NOTES: usize = 12;
const MAX_FILES_NAMED: usize = 5;
/// Notes beyond these are only counted, so they need not be compared.
const NOTES_COMPARED: usize = 4 * MAX_NOTES;

#[derive(Clone, Debug, Serialize)]
pub struct Coverage {
    pub complete: bool,
    pub backends: Vec<String>,
    pub notes: Vec<String>,
    /// Paths by cause, until they become notes.
    #[serde(skip)]
    skipped: BTreeMap<(Weight, String), BTreeSet<String>>,
}

impl Default for Coverage {
    fn default() -> Self {
        Self { complete: true, backends: Vec::new(), notes: Vec::new(), skipped: BTreeMap::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Part of the answer may be missing.
    Gap,
    /// Worth knowing, and takes nothing away from the answer.
    Remark,
}

impl Coverage {
    pub fn add_backend(&mut self, backend: &str) {
        if !self.backends.iter().any(|known| known == backend) {
            self.backends.push(backend.to_owned());
        }
    }

    pub fn add(&mut self, weight: Weight, note: String) {
        let known = self.notes.iter().take(NOTES_COMPARED).position(|known| *known == note);
        self.put(weight, note, known);
    }

    /// One cause has one note, however many effects it has.
    pub fn add_effect(&mut self, weight: Weight, effect: &str, cause: &str) {
        let ending = format!(": {}.", cause.trim_end_matches('.'));
        let known = self.notes.iter().take(NOTES_COMPARED).position(|known| known.ends_with(&ending));
        let effects = match known.and_then(|index| self.notes[index].strip_suffix(&ending)) {
            Some(earlier) if earlier.contains(effect) => earlier.to_owned(),
            Some(earlier) => format!("{earlier}. {effect}"),
            None => effect.to_owned(),
        };
        self.put(weight, effects + &ending, known);
    }

    pub fn add_skipped(&mut self, weight: Weight, path: &str, why: &str) {
        self.skipped.entry((weight, without_path(why, path))).or_default().insert(path.to_owned());
    }

    fn put(&mut self, weight: Weight, note: String, replaced: Option<usize>) {
        let end = self.notes.len();
        replaced.inspect(|&index| drop(self.notes.remove(index)));
        // The first gap leads, so that a reader meets the cause first.
        let is_first_gap = weight == Weight::Gap && std::mem::take(&mut self.complete);
        self.notes.insert(if is_first_gap { 0 } else { replaced.unwrap_or(end) }, note);
    }

    /// As a reply has it.
    pub fn tidied(mut self) -> Self {
        for ((weight, why), paths) in std::mem::take(&mut self.skipped) {
            let paths = listed(paths.iter().map(String::as_str)).unwrap_or_default();
            self.add(weight, format!("Skipped {paths}: {why}."));
        }
        self.backends.sort_by(|a, b| (a != Outline::SYNTAX, a).cmp(&(b != Outline::SYNTAX, b)));
        if self.notes.len() > MAX_NOTES {
            let left_out = self.notes.split_off(MAX_NOTES - 1).len();
            self.notes.push(format!("{left_out} more notes are left out; status lists skipped files and servers."));
        }
        self
    }
}

/// `None` for no paths.
pub fn listed<'a>(paths: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let paths: Vec<&str> = paths.into_iter().collect::<BTreeSet<_>>().into_iter().collect();
    match paths.len().saturating_sub(MAX_FILES_NAMED) {
        0 => Some(paths.join(", ")).filter(|_| !paths.is_empty()),
        more => Some(format!("{} and {more} more", paths[..MAX_FILES_NAMED].join(", "))),
    }
}

/// So that files with one cause can share one line.
pub fn without_path(why: &str, path: &str) -> String {
    why.strip_prefix(&format!("{path} ")).map_or_else(|| why.to_owned(), |rest| format!("it {rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_is_named_once_and_the_first_gap_leads() {
        let mut coverage = Coverage::default();
        coverage.add(Weight::Remark, "Other.".to_owned());
        coverage.add_effect(Weight::Remark, "One", "it died");
        assert!(coverage.complete);
        for effect in ["Two", "One"] {
            coverage.add_effect(Weight::Gap, effect, "it died");
        }
        assert_eq!(
            (coverage.complete, coverage.notes),
            (false, vec!["One. Two: it died.".to_owned(), "Other.".to_owned()])
        );
    }
}
