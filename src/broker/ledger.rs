//! What one answer has cost, what it rests on, and what it has to admit.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use serde::Serialize;

use super::coverage::{Coverage, Weight};
use crate::model::{Outline, Result};

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Effort {
    pub(super) servers_asked: Mutex<BTreeSet<String>>,
    pub(super) cache_hits: AtomicUsize,
    pub(super) files_parsed: AtomicUsize,
}

#[derive(Default)]
pub struct Ledger {
    pub effort: Effort,
    coverage: Mutex<Coverage>,
}

impl Ledger {
    pub fn coverage(&self) -> Coverage {
        self.coverage.lock().clone().tidied()
    }

    pub fn take_on(&self, coverage: &Coverage) {
        coverage.backends.iter().for_each(|backend| self.answered_by(backend));
        coverage.notes.iter().for_each(|note| self.note(note.clone()));
        self.coverage.lock().complete &= coverage.complete;
    }

    pub fn answered_by(&self, backend: &str) {
        self.coverage.lock().add_backend(backend);
    }

    /// Something worth knowing that takes nothing away from the answer.
    pub fn note(&self, note: String) {
        self.coverage.lock().add(Weight::Remark, note);
    }

    /// Part of the answer may be missing, for this reason.
    pub fn gap(&self, note: String) {
        self.coverage.lock().add(Weight::Gap, note);
    }

    /// The same, for a cause that may have other effects too.
    pub(super) fn gap_because(&self, effect: &str, cause: &str) {
        self.add_effect(Weight::Gap, effect, cause);
    }

    pub(super) fn skipped(&self, weight: Weight, path: &str, why: &str) {
        self.coverage.lock().add_skipped(weight, path, why);
    }

    /// For a step on one file, whose failure costs the answer only that file.
    pub(super) fn or_skipped<T>(&self, path: &str, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.skipped(Weight::Gap, path, &error.message)).ok()
    }

    pub(super) fn count(&self, counter: fn(&Effort) -> &AtomicUsize) {
        counter(&self.effort).fetch_add(1, Ordering::Relaxed);
    }

    pub(super) fn add_effect(&self, weight: Weight, effect: &str, cause: &str) {
        self.coverage.lock().add_effect(weight, effect, &brief(cause));
    }

    pub(super) fn credit(&self, outline: &Outline) {
        self.answered_by(&outline.origin);
        if outline.origin != Outline::SYNTAX {
            self.note(format!(
                "Spans and contents are only as good as {}'s: this language has no grammar.",
                outline.origin
            ));
        }
    }
}

/// Its first line. The rest, such as a dead server's last words, is in `status`.
pub(super) fn brief(message: &str) -> String {
    match message.split_once('\n') {
        Some((first, _)) => format!("{} (status has more)", first.trim_end_matches("; its stderr ends with:")),
        None => message.to_owned(),
    }
}
