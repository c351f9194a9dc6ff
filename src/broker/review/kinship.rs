//! A type's bases and its heirs, on one side of a change.

use super::view::View;
use crate::broker::navigation::referent_parts;
use crate::broker::{Document, Part};
use crate::model::{Declaration, Span, base_name, occurrences};

impl<'a> View<'a> {
    /// The project's type that a header means by this name.
    pub fn type_in_header(&'a self, document: &Document, own: Declaration<'_>, name: &str) -> Option<Part> {
        let language = Some(&document.file.language).filter(|language| language.has_grammar)?;
        let source = self.sources(language).at(&document.file.path, &[own.header])?;
        let found = occurrences(document.text.slice(own.header), base_name(name)).last()?;
        let word = Span::new(own.header.start() + found.start(), own.header.start() + found.end());
        let meant = *self.resolver(language).definition(source, word).destinations.first()?;
        self.part_at(language, meant).filter(|part| part.declaration().kind.is_type())
    }

    /// The names of its bases at any remove that are not the project's.
    pub fn foreign_bases(&'a self, class: Part) -> Vec<String> {
        let (mut known, mut next, mut foreign) = (vec![class], 0, Vec::new());
        while let Some(heir) = known.get(next).cloned() {
            next += 1;
            for name in heir.declaration().bases() {
                match self.type_in_header(&heir.document, heir.declaration(), name) {
                    Some(base) if known.iter().all(|one| one.key() != base.key()) => known.push(base),
                    Some(_) => {}
                    None => foreign.push(name.to_owned()),
                }
            }
        }
        foreign
    }

    /// At any remove.
    pub fn heirs_of(&'a self, class: Part) -> Vec<Part> {
        let (language, parts) = (class.document.file.language.clone(), [class]);
        let resolver = self.resolver(&language);
        let heirs = resolver.implementations(&resolver.referent(&referent_parts(&parts)));
        heirs.into_iter().filter_map(|(heir, _)| self.part_at(&language, heir)).collect()
    }
}
