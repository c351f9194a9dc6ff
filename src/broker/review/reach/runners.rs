//! The steps that a test runner takes, where no code calls.

use super::super::view::View;
use super::{KEPT_NEAR, MOST_FILES_PER_NAME};
use crate::broker::{Document, Part};
use crate::lang::review::{TestPart, TestRole, is_test_path};
use crate::model::{Span, occurrences};
use crate::resolve::World;
use crate::workspace::{folder_of, is_under};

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
        || own.and_then(|own| own.parent()).map(|class| view.heirs_of(document.part(class))).unwrap_or_default();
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
        TestRole::SharedSetup { is_deep } => {
            let (world, folder) = (view.world(&document.file.language), folder_of(&document.file.path));
            let mut paths = world.below(folder);
            paths.retain(|path| is_test_path(path) && (*is_deep || folder_of(path) == folder));
            if paths.len() > MOST_FILES_PER_NAME {
                view.backends.ledger.note(KEPT_NEAR.to_owned());
            }
            let users = paths.iter().take(MOST_FILES_PER_NAME).filter_map(|path| world.document(path));
            users.flat_map(|user| in_span(&user, Span::new(0, user.text.len()))).collect()
        }
        TestRole::Fixture { name, below } => {
            let world = view.world(&document.file.language);
            let paths = below.as_ref().map_or_else(|| vec![document.file.path.clone()], |_| world.spelling(name));
            let in_reach = paths.iter().filter(|path| below.as_ref().is_none_or(|folder| is_under(path, folder)));
            in_reach.filter_map(|path| world.document(path)).flat_map(|user| asking_for(view, &user, name)).collect()
        }
    }
}

fn asking_for<'a>(view: &'a View<'a>, document: &Document, fixture: &str) -> Vec<Next> {
    let asks = |part: &TestPart| {
        part.requests.iter().any(|&request| occurrences(document.text.slice(request), fixture).next().is_some())
    };
    let parts = view.test_parts(document);
    parts
        .iter()
        .enumerate()
        .filter(|(_, part)| asks(part))
        .map(|(index, _)| Next::Part(document.clone(), index))
        .collect()
}
