//! The steps that a test runner takes, where no code calls.

use super::super::view::View;
use crate::broker::navigation::referent_parts;
use crate::broker::{Document, Part};
use crate::lang::review::{TestPart, TestRole};
use crate::model::{Span, occurrences};
use crate::resolve::World;
use crate::workspace::is_under;

pub enum Next {
    /// With its place among the document's parts.
    Part(Document, usize),
    /// With its id.
    Test(String),
}

pub fn tests_within<'a>(view: &'a View<'a>, document: &Document, within: Span) -> Vec<usize> {
    let is_in =
        |part: &TestPart| matches!(part.role, TestRole::Test(_) | TestRole::Inherited) && within.contains(part.span);
    view.test_parts(document).iter().enumerate().filter(|(_, part)| is_in(part)).map(|(index, _)| index).collect()
}

/// What runs a part of a test file.
pub fn after<'a>(view: &'a View<'a>, document: &Document, part: &TestPart) -> Vec<Next> {
    let own = document.outline().named_at(part.name.start());
    let heirs =
        || own.and_then(|own| own.parent()).map(|class| heirs_of(view, document.part(class))).unwrap_or_default();
    let in_span = |document: &Document, within: Span| -> Vec<Next> {
        tests_within(view, document, within).into_iter().map(|index| Next::Part(document.clone(), index)).collect()
    };
    match &part.role {
        TestRole::Test(id) => vec![Next::Test(id.clone())],
        TestRole::Inherited => {
            let name = own.map_or("", |own| own.name());
            let inherits_it = |heir: &Part| heir.declaration().children().all(|member| member.name() != name);
            heirs()
                .into_iter()
                .filter(inherits_it)
                .filter_map(|heir| view.test_id(&heir, name))
                .map(Next::Test)
                .collect()
        }
        TestRole::Setup(within) => {
            let inherited = heirs().into_iter().flat_map(|heir| in_span(&heir.document, heir.declaration().span));
            in_span(document, *within).into_iter().chain(inherited).collect()
        }
        TestRole::Fixture { name, below } => {
            let world = view.world(&document.file.language);
            let paths = below.as_ref().map_or_else(|| vec![document.file.path.clone()], |_| world.spelling(name));
            let in_reach = paths.iter().filter(|path| below.as_ref().is_none_or(|folder| is_under(path, folder)));
            in_reach.filter_map(|path| world.document(path)).flat_map(|user| asking_for(view, &user, name)).collect()
        }
    }
}

fn heirs_of<'a>(view: &'a View<'a>, class: Part) -> Vec<Part> {
    let (language, parts) = (class.document.file.language.clone(), [class]);
    let resolver = view.resolver(&language);
    let heirs = resolver.implementations(&resolver.referent(&referent_parts(&parts)));
    heirs.into_iter().filter_map(|(heir, _)| view.part_at(&language, heir)).collect()
}

/// The parts whose header names the fixture.
fn asking_for<'a>(view: &'a View<'a>, document: &Document, fixture: &str) -> Vec<Next> {
    let asks = |part: &TestPart| {
        let end = document.outline().named_at(part.name.start()).map_or(part.span.end(), |own| own.header.end());
        occurrences(document.text.slice(Span::new(part.span.start(), end)), fixture).next().is_some()
    };
    let parts = view.test_parts(document);
    parts
        .iter()
        .enumerate()
        .filter(|(_, part)| asks(part))
        .map(|(index, _)| Next::Part(document.clone(), index))
        .collect()
}
