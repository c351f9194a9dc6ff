//! The uses of a symbol in one root, as far as the source shows them.

use std::collections::BTreeMap;

use super::query::referent_parts;
use super::{Reference, ReferenceQuery};
use crate::broker::doubts::has_time_to_search;
use crate::broker::facts::facts_of_text;
use crate::broker::parallel::in_parallel_with;
use crate::broker::text_search::enclosing_document;
use crate::broker::world::RootWorld;
use crate::broker::{Backends, Snapshot, TextPlace};
use crate::model::{Span, guarded, occurrences};
use crate::resolve::{Basis, Referent, Resolver, Sources, Spelling, World};
use crate::workspace::RelativePath;

/// The words to look at in each file, each with whether it is the symbol's own name.
type Plan<'a> = BTreeMap<&'a RelativePath, Vec<(&'a str, bool)>>;

/// In the files with a grammar, by path. Without a `referent`, the symbol is a library's to this root.
pub(super) fn resolved_uses<'w>(
    backends: &Backends<'_>,
    (world, sources): (&RootWorld<'_>, &'w Sources<'w>),
    query: &mut ReferenceQuery<'_>,
    referent: Option<&Referent<'w>>,
) -> Vec<Reference> {
    let own = &query.parts[0];
    // A value that a function returns takes its members with it.
    let is_confined = own.declaration().is_local() && !referent.is_some_and(Referent::is_member);
    let within =
        own.declaration().ancestors().last().filter(|_| is_confined && query.is_present).map(|owner| owner.span);
    let by_name = |word: &String| Spelling { word: word.clone(), paths: world.spelling(word), is_its_name: true };
    let spellings = match referent {
        _ if is_confined => {
            let paths = Vec::from_iter(referent.map(|_| own.document.file.path.clone()));
            let inside = |word: &String| Spelling { word: word.clone(), paths: paths.clone(), is_its_name: true };
            // One that is returned in an object is called by the same name.
            let may_be_returned = referent.is_some() && query.definition().resolution.is_dynamic;
            let outside = |word: &String| Spelling { is_its_name: false, ..by_name(word) };
            query
                .spellings
                .iter()
                .map(inside)
                .chain(query.spellings.iter().filter(|_| may_be_returned).map(outside))
                .collect()
        }
        Some(referent) => Resolver::new(sources).spellings(referent, query.name()),
        None => query.spellings.iter().map(by_name).collect(),
    };
    let is_keyword = |word: &String| query.definition().resolution.constructing_words.contains(&word.as_str());
    let other_names: Vec<String> =
        spellings.iter().map(|spelling| spelling.word.clone()).filter(|word| !is_keyword(word)).collect();
    query.spellings.extend(other_names);
    let mut plan = Plan::new();
    for Spelling { word, paths, is_its_name } in &spellings {
        paths.iter().for_each(|path| plan.entry(path).or_default().push((word, *is_its_name)));
    }
    let in_file = |resolver: &Resolver<'w>, path: &RelativePath, words: Vec<(&str, bool)>| {
        let document = world.document(path)?;
        let spelled =
            |(word, is_its_name)| occurrences(document.text.as_str(), word).map(move |span| (span, is_its_name));
        let words: Vec<(Span, bool)> = words
            .into_iter()
            .flat_map(spelled)
            .filter(|&(word, is_its_name)| !is_its_name || within.is_none_or(|owner| owner.contains(word)))
            .collect();
        let source = sources.at(path, &words.iter().map(|(word, _)| *word).collect::<Vec<_>>())?;
        let reference = |(word, is_its_name): (Span, bool)| {
            let basis = match referent {
                _ if !query.admits(&source.text, &source.facts, word) => None,
                Some(referent) => resolver.basis_at(source, word, referent, is_its_name),
                None => resolver.may_mean_library(source, word).then_some(Basis::Name),
            };
            Some(Reference::new(TextPlace::in_document(&document, word), basis?))
        };
        Some(words.into_iter().filter_map(reference).collect::<Vec<_>>())
    };
    let guarded_in_file = |resolver: &Resolver<'w>, (path, words): (&RelativePath, _)| {
        let has_turn = !backends.caller.is_cancelled() && has_time_to_search(backends);
        backends.ledger.or_skipped(path, guarded(path, || has_turn.then(|| in_file(resolver, path, words))?))?
    };
    in_parallel_with(plan, || Resolver::new(sources), guarded_in_file).into_iter().flatten().flatten().collect()
}

/// For one of many questions to the same sources.
pub fn uses_within<'w>(
    backends: &Backends<'_>,
    (world, sources): (&RootWorld<'_>, &'w Sources<'w>),
    mut query: ReferenceQuery<'_>,
) -> Vec<Reference> {
    let referent = referent_of(sources, &query);
    resolved_uses(backends, (world, sources), &mut query, referent.as_ref())
}

pub(super) fn referent_of<'w>(sources: &'w Sources<'w>, query: &ReferenceQuery<'_>) -> Option<Referent<'w>> {
    let home = &query.parts[0].document;
    (home.file.language.has_grammar && !home.is_external)
        .then(|| Resolver::new(sources).referent(&referent_parts(query.parts)))
}

/// In the files with no grammar: each place in code that spells the name without declaring it. By path.
pub(super) fn spelled_uses(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    world: &RootWorld<'_>,
    query: &ReferenceQuery<'_>,
) -> Vec<Reference> {
    let (repo, own) = (&world.scope.repo, &query.parts[0]);
    let outermost = own.declaration().ancestors().last().filter(|_| own.declaration().is_local() && query.is_present);
    let holders: Vec<_> = query.spellings.iter().map(|word| world.holders(word)).collect();
    let files: BTreeMap<_, _> = holders
        .iter()
        .flat_map(|holders| holders.iter())
        .map(|(file, text)| (&file.path, (&file.language, text)))
        .collect();
    let mut found = Vec::new();
    for (path, (language, text)) in files {
        let is_in_scope = !own.declaration().is_local()
            || (*path == own.document.file.path && repo.root.slug == own.document.repo.root.slug);
        let Some(language) = language.as_ref().filter(|language| !language.has_grammar && is_in_scope) else {
            continue;
        };
        if backends.caller.is_cancelled() || !has_time_to_search(backends) {
            break;
        }
        let Some(facts) =
            backends.ledger.or_skipped(path, facts_of_text(backends, repo, language, path, text, None, |_| true))
        else {
            continue;
        };
        let mut words = query.words_in(text.as_str());
        words.retain(|&word| {
            outermost.is_none_or(|owner| owner.span.contains(word))
                && facts.is_name(word)
                && facts.uses_at(word).iter().all(|&id| word.contains(facts[id].name))
                && query.admits(text, &facts, word)
        });
        // Only its server knows which of them are declarations.
        let document = (!words.is_empty()).then(|| enclosing_document(snapshot, backends, repo, path, text)).flatten();
        words.retain(|word| document.as_ref().is_none_or(|served| served.outline().named_at(word.start()).is_none()));
        let place = |span| TextPlace {
            repo: repo.clone(),
            path: path.clone(),
            text: text.clone(),
            span,
            document: document.clone(),
        };
        found.extend(words.into_iter().map(|word| Reference::new(place(word), Basis::Name)));
    }
    found
}
