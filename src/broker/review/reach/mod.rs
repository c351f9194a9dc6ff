//! The tests that reach a changed declaration. It is a ranking, from a search that follows the likeliest ways first.

mod costs;
mod ranking;
mod runners;
mod search;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::sides::Sides;
use crate::broker::TextPlace;
use crate::broker::coverage::listed;
use crate::lang::Language;
use search::Search;

const MOST_FILES_PER_NAME: usize = 24;
const KEPT_NEAR: &str = "The search for tests kept to the files nearest to the change; others may reach it too.";

pub struct ReachingTest {
    /// As the runner takes it.
    pub id: String,
    pub runner: &'static str,
    pub place: TextPlace,
    /// The declarations from the test to the change, with the last and without the test.
    pub via: Vec<String>,
}

pub fn reaching_tests(sides: Sides<'_>) -> Vec<ReachingTest> {
    let (mut searches, mut unknown) = (BTreeMap::new(), Vec::new());
    for entry in sides.set.entries.iter().filter(|entry| !entry.verdict.cosmetic) {
        let [old, new] = sides.set.parts(entry);
        let is_present = new.is_some();
        let Some(part) = new.or(old) else { continue };
        let language = part.document.file.language.clone();
        if !language.has_grammar || language.definition.review.tests.runner.is_empty() {
            unknown.push(language.name.clone());
            continue;
        }
        search_in(&mut searches, sides, &language).start_from(&part, is_present);
    }
    // A test that is an argument of a call has no entry for its first line, and may have no other line.
    for document in
        sides.set.files.iter().filter_map(|file| file.after.as_ref().filter(|one| one.file.language.has_grammar))
    {
        let (path, language) = (&document.file.path, &document.file.language);
        for (index, part) in sides.after.test_parts(document).iter().enumerate() {
            if document.outline().named_at(part.name.start()).is_none() && sides.set.touches(path, part.name) {
                search_in(&mut searches, sides, language).start_from_test_part(document, index);
            }
        }
    }
    if let Some(languages) = listed(unknown.iter().map(String::as_str)) {
        sides
            .backends
            .ledger
            .gap(format!("Tests are not known in {languages}, so none is listed for the changes there."));
    }
    ranking::ranked(searches.into_values().flat_map(Search::run).collect())
}

/// Languages that call each other share one.
fn search_in<'s, 'a>(
    searches: &'s mut BTreeMap<&'static str, Search<'a>>,
    sides: Sides<'a>,
    language: &Arc<Language>,
) -> &'s mut Search<'a> {
    let family = language.definition.family.unwrap_or(language.definition.name);
    searches.entry(family).or_insert_with(|| Search::new(sides.after, language.clone()))
}
