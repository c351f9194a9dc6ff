//! An edit that has been checked, and not written.

use std::sync::Arc;

use crate::broker::{Document, Part, TextPlace};
use crate::edits::FileEdit;
use crate::model::Outline;

pub struct EditedFile {
    pub before: Document,
    pub after: Document,
    pub edit: FileEdit,
}

#[derive(Default)]
pub struct Plan {
    pub files: Vec<EditedFile>,
    /// For a rename of a symbol: a part of it before, and after.
    pub renamed: Option<[Part; 2]>,
    /// The places that a rename was told to skip, or to include.
    pub unsettled: Vec<TextPlace>,
}

impl EditedFile {
    /// `outline` is that of the text after the edit.
    pub(super) fn new(before: &Document, edit: FileEdit, outline: Arc<Outline>) -> Self {
        let after = Document::new(&before.repo, &before.file.path, &before.file.language, edit.after.clone(), outline);
        Self { before: before.clone(), after, edit }
    }
}
