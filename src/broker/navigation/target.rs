//! What a name means.

use crate::broker::{Document, Part};
use crate::model::{Kind, Span};

#[derive(Clone)]
pub struct Definition {
    pub document: Document,
    /// Its place in the document's outline, if it is a declaration.
    pub index: Option<usize>,
    pub key: String,
    pub name: String,
    pub kind: Kind,
    pub span: Span,
    pub name_span: Span,
    /// A local variable, a parameter or an import.
    pub is_local: bool,
    pub exact: bool,
}

impl Definition {
    pub(super) fn declared(part: &Part, exact: bool) -> Self {
        let declaration = part.declaration();
        Self {
            document: part.document.clone(),
            index: Some(part.index),
            key: part.key(),
            name: declaration.name().to_owned(),
            kind: declaration.kind,
            span: declaration.span,
            name_span: declaration.name_span,
            is_local: false,
            exact,
        }
    }

    pub(super) fn local(document: &Document, word: Span, exact: bool) -> Self {
        Self {
            document: document.clone(),
            index: None,
            key: format!("local {}", word.start()),
            name: document.text.slice(word).to_owned(),
            kind: Kind::Variable,
            span: word,
            name_span: word,
            is_local: true,
            exact,
        }
    }

    pub(super) fn whole_file(document: &Document) -> Self {
        let name = document.file.path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let span = Span::new(0, document.text.len());
        Self {
            key: document.key_with(""),
            name,
            kind: Kind::Module,
            span,
            is_local: false,
            ..Self::local(document, Span::at(0), true)
        }
    }

    pub fn part(&self) -> Option<Part> {
        self.index.map(|index| Part { document: self.document.clone(), index })
    }
}
