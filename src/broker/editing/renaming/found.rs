//! A place that means what is to be renamed, or may.

use crate::broker::{Document, TextPlace};
use crate::edits::Occurrence;
use crate::model::Span;
use crate::resolve::Share;

pub(super) struct Found {
    pub document: Document,
    pub occurrence: Occurrence,
    pub is_settled: bool,
    /// Whether the resolver settled it, and so must be able to afterwards.
    pub is_resolved: bool,
}

impl Found {
    pub fn unsettled(document: &Document, word: Span) -> Self {
        let occurrence = Occurrence { word, share: Share::Whole };
        Self { document: document.clone(), occurrence, is_settled: false, is_resolved: false }
    }

    pub fn place(&self) -> TextPlace {
        TextPlace::in_document(&self.document, self.occurrence.word)
    }
}
