//! What a name means.

use crate::broker::{Document, Part};
use crate::model::{Kind, Span};
use crate::resolve::Basis;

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
    pub basis: Basis,
}

impl Definition {
    pub(super) fn declared(part: &Part, basis: Basis) -> Self {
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
            basis,
        }
    }

    pub(super) fn local(document: &Document, word: Span, basis: Basis) -> Self {
        Self {
            document: document.clone(),
            index: None,
            key: format!("local {}", word.start()),
            name: document.text.slice(word).to_owned(),
            kind: Kind::Variable,
            span: word,
            name_span: word,
            is_local: true,
            basis,
        }
    }

    pub(super) fn whole_file(document: &Document, basis: Basis) -> Self {
        let name = document.file.path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let span = Span::new(0, document.text.len());
        Self {
            key: document.key_with(""),
            name,
            kind: Kind::Module,
            span,
            is_local: false,
            ..Self::local(document, Span::at(0), basis)
        }
    }

    /// What is named at `name`, or else the whole file.
    pub(super) fn at(document: &Document, name: Option<Span>, basis: Basis) -> Self {
        let Some(name) = name else { return Self::whole_file(document, basis) };
        let block = || {
            document.outline().around(name.start()).next().filter(|one| one.kind == Kind::Impl && one.name_span == name)
        };
        match document.outline().named_at(name.start()).or_else(block) {
            Some(declaration) => Self::declared(&document.part(declaration), basis),
            None => Self::local(document, name, basis),
        }
    }

    pub fn part(&self) -> Option<Part> {
        self.index.map(|index| Part { document: self.document.clone(), index })
    }
}
