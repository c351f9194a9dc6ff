//! Which of the tests that were reached to name first.

use std::collections::{BTreeSet, HashMap};

use super::ReachingTest;
use super::search::Reached;
use crate::broker::Part;
use crate::model::occurrences;
use crate::syntax::compiled;

/// Of the tests whose way is not resolved throughout. By names alone, nearly every test reaches everything.
const MOST_GUESSES: usize = 50;

/// `parse_HTTPDate` has `parse`, `http` and `date`. Each is cut to its stem.
fn stems(name: &str) -> BTreeSet<String> {
    let words = compiled(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}");
    let all = words.find_iter(name).map(|word| word.as_str().to_lowercase().chars().take(5).collect::<String>());
    all.map(|stem| stem.trim_end_matches('s').to_owned())
        .filter(|stem| !matches!(&**stem, "test" | "get" | "src"))
        .collect()
}

/// How much the test's names and text suggest that it is about the change, in the units of the costs.
fn affinity(test: &Reached) -> usize {
    let Some(Part { document, index }) = test.way.last() else { return 0 };
    let (changed, source) = (document.outline().get(*index), test.place.text.slice(test.span));
    let named = stems(&test.id);
    let share = |wanted: &BTreeSet<String>, among: &BTreeSet<String>, weight: usize| {
        weight * wanted.intersection(among).count() / wanted.len().max(1)
    };
    let (own, owner) = (stems(changed.name()), stems(&changed.owners()));
    let module = stems(document.file.language.definition.files.module_name(&document.file.path));
    let spelled = stems(source);
    let spells_owner =
        changed.name_path().iter().nth_back(1).is_some_and(|owner| occurrences(source, owner).next().is_some());
    share(&own, &named, 18)
        + share(&owner, &named, 12)
        + share(&module, &stems(&test.place.path), 8)
        + share(&own, &spelled, 6)
        + usize::from(spells_owner) * 6
}

/// Tests that go the same way fail or miss together, so each one puts the next of its kind further back.
pub fn ranked(reached: Vec<Reached>) -> Vec<ReachingTest> {
    let mut scored: Vec<(isize, Reached)> =
        reached.into_iter().map(|test| (test.cost as isize - affinity(&test) as isize, test)).collect();
    scored.sort_by_cached_key(|(score, test)| (*score, test.place.identity()));
    let (mut by_way, mut by_change, mut by_file) = (HashMap::new(), HashMap::new(), HashMap::new());
    for (score, test) in &mut scored {
        let place = |part: Option<&Part>| part.map(|part| (part.document.file.path.clone(), part.index));
        let earlier = |counts: &mut HashMap<_, usize>, key| {
            let count = counts.entry(key).or_default();
            *count += 1;
            (*count).ilog2() as usize
        };
        let crowding = 3 * earlier(&mut by_way, place(test.way.get(1)))
            + 4 * earlier(&mut by_change, place(test.way.last()))
            + 2 * earlier(&mut by_file, Some((test.place.path.clone(), 0)));
        *score += crowding as isize;
    }
    scored.sort_by_key(|(score, test)| (test.way.len() > 1, *score));
    let mut guesses = 0;
    scored.retain(|(_, test)| {
        guesses += usize::from(!test.is_sure);
        test.is_sure || guesses <= MOST_GUESSES
    });
    let listed = |(_, Reached { id, place, way, .. }): (isize, Reached)| {
        let runner = way[0].document.file.language.definition.review.tests.runner;
        let named = way[1..].iter().map(Part::declaration).filter(|one| !one.is_anonymous());
        ReachingTest { id, runner, place, via: named.map(|one| one.qualified_name()).collect() }
    };
    scored.into_iter().filter(|(_, test)| !test.way.is_empty()).map(listed).collect()
}
