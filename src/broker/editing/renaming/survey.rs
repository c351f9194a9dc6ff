//! Every place that means what is to be renamed, or may.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::found::Found;
use super::settling::settle_by_server;
use super::subject::Subject;
use crate::broker::doubts::note_skipped;
use crate::broker::outlining::read_document;
use crate::broker::parallel::{in_parallel, in_parallel_with};
use crate::broker::world::{Focus, RootWorld};
use crate::broker::{Backends, Document, Snapshot, TextPlace};
use crate::edits::Occurrence;
use crate::lang::Namesake;
use crate::model::{Error, ErrorCode, Result, Role, Span, TokenKind, occurrences, tokens_within};
use crate::resolve::{Claim, Family, Requirer, Resolver, Source, Sources, Standing};
use crate::syntax::Code;
use crate::workspace::{Hidden, RelativePath};

pub(super) struct Survey {
    /// By root, path and position.
    pub found: Vec<Found>,
    /// The declarations whose name a library may require, each with what that is.
    pub doubtful_bases: Vec<(TextPlace, String)>,
}

/// One file's words, with facts that cover them.
pub(super) struct Spelled<'w> {
    pub document: Document,
    pub source: &'w Source,
    pub words: Vec<Span>,
}

/// In the files with a grammar that are `wanted`. By path.
pub(super) fn spelled<'w>(
    (world, sources): (&RootWorld<'_>, &'w Sources<'w>),
    names: &[String],
    wanted: impl Fn(&str) -> bool,
) -> Vec<Spelled<'w>> {
    let holders =
        names.iter().flat_map(|name| world.holders(name).iter().map(|(file, _)| file.path.clone()).collect::<Vec<_>>());
    let paths: BTreeSet<RelativePath> = holders.filter(|path| wanted(path)).collect();
    let read = |path: RelativePath| {
        let document = world.document(&path)?;
        let mut words: Vec<Span> = names.iter().flat_map(|name| occurrences(document.text.as_str(), name)).collect();
        words.sort_unstable();
        // `total` is found again within `total=`.
        words.dedup_by(|later, kept| later.overlaps(*kept));
        Some(Spelled { source: sources.at(&path, &words)?, document, words })
    };
    in_parallel(paths, read).into_iter().flatten().collect()
}

pub(super) fn all_words<'w>(files: &[Spelled<'w>]) -> Vec<(&'w Source, Span)> {
    files.iter().flat_map(|file| file.words.iter().map(|&word| (file.source, word))).collect()
}

/// Those of `words` that stand in no comment and no string.
fn in_code(document: &Document, mut words: Vec<Span>) -> Vec<Span> {
    if !words.is_empty() {
        let tokens = Code::lexed(document.text.as_str(), &document.file.language.definition.spelling).all_tokens();
        words.retain(|&word| {
            !tokens_within(&tokens, word).iter().any(|one| matches!(one.kind, TokenKind::Comment | TokenKind::Literal))
        });
    }
    words
}

impl Survey {
    /// With `includes`, what is unsettled counts as the symbol's, and so does what depends on that.
    pub fn of(snapshot: &Snapshot<'_>, backends: &Backends<'_>, subject: &Subject, includes: bool) -> Result<Self> {
        let (home, name) = (subject.home(), subject.name()?);
        let world_of = |repo| RootWorld::new(snapshot, backends, repo, &home.file.language, Focus::Word(name));
        let (world, repos) = (world_of(&home.repo), backends.broker.repos_with(&home.repo));
        let sources = Sources::new(&world, &home.file.language);
        let resolver = Resolver::new(&sources);
        let is_confined = subject.referent(&sources, &resolver).is_some_and(|referent| referent.is_confined());
        let files = spelled((&world, &sources), &spellings(subject)?, |path| !is_confined || *path == *home.file.path);
        let mut elsewhere = Vec::new();
        if !is_confined {
            elsewhere = unparsed_uses(snapshot, backends, &world, subject)?;
            for other in repos.iter().filter(|repo| !Arc::ptr_eq(repo, &home.repo)).map(world_of) {
                elsewhere.extend(library_uses(&other, subject)?);
                elsewhere.extend(unparsed_uses(snapshot, backends, &other, subject)?);
            }
        }
        let (words, mut survey) = (all_words(&files), Self { found: Vec::new(), doubtful_bases: Vec::new() });
        // What a server has ruled on, and what declares the symbol by that ruling or by the caller's choice.
        let (mut rulings, mut taken) = (BTreeMap::new(), BTreeSet::new());
        let identity = |one: &Found| one.place().identity();
        while let Some(referent) = subject.referent(&sources, &resolver) {
            let family = resolver.family(referent, &words, |source, word| taken.contains(&(source.path.clone(), word)));
            survey.doubtful_bases = doubtful_bases(&resolver, &family, &world, name)?;
            survey.found = in_parallel_with(
                &files,
                || Resolver::new(&sources),
                |resolver, file| found_in(resolver, &family, file, subject, name),
            )
            .into_iter()
            .flatten()
            .collect();
            settle_by_server(snapshot, backends, subject, [&survey.found, &elsewhere], &mut rulings)?;
            let is_taken =
                |one: &&Found| !one.is_resolved && rulings.get(&identity(one)).copied().flatten().unwrap_or(includes);
            let declares = |one: &&Found| {
                sources.at(&one.document.file.path, &[one.occurrence.word]).is_some_and(|source| {
                    source
                        .facts
                        .bindings_at(one.occurrence.word)
                        .iter()
                        .any(|&id| source.facts[id].role != Role::Import)
                })
            };
            let known = taken.len();
            taken.extend(
                survey
                    .found
                    .iter()
                    .filter(is_taken)
                    .filter(declares)
                    .map(|one| (one.document.file.path.clone(), one.occurrence.word)),
            );
            if taken.len() == known {
                break;
            }
        }
        settle_by_server(snapshot, backends, subject, [&survey.found, &elsewhere], &mut rulings)?;
        survey.found.extend(elsewhere);
        survey.found.retain_mut(|one| {
            let ruling = rulings.get(&identity(one)).copied().flatten();
            let was_chosen = ruling.is_none() && taken.contains(&(one.document.file.path.clone(), one.occurrence.word));
            one.is_resolved &= ruling.is_none() && !was_chosen;
            one.is_settled = ruling.unwrap_or(one.is_settled && !was_chosen);
            ruling != Some(false)
        });
        Ok(survey)
    }
}

/// Its name, and the words that are made from that.
pub(super) fn spellings(subject: &Subject) -> Result<Vec<String>> {
    let (name, language) = (subject.name()?, &subject.home().file.language.definition);
    let rules = &language.resolution;
    let others = subject.declaration().map(rules.other_spellings).unwrap_or_default();
    let short = rules.annotation_suffix.and_then(|suffix| name.strip_suffix(suffix)).filter(|short| !short.is_empty());
    let is_name = |word: &String| !language.edits.is_keyword(word);
    Ok([name.to_owned()]
        .into_iter()
        .chain(others.into_iter().filter(is_name))
        .chain(short.map(str::to_owned))
        .chain((language.edits.alternative_spelling)(name))
        .collect())
}

fn found_in<'w>(
    resolver: &Resolver<'w>,
    family: &Family<'w>,
    file: &Spelled<'w>,
    subject: &Subject,
    name: &str,
) -> Vec<Found> {
    let Spelled { document, source, words } = file;
    let (text, rules) = (document.text.as_str(), &document.file.language.definition.edits);
    let is_local = subject.declaration().is_none_or(|own| own.is_local());
    let may_name_it = |word: Span| {
        let (before, after) = (&text[..word.start()], &text[word.end()..]);
        let namesake = Namesake { source: text, before, after, is_of_member: family.has_member() };
        subject.declaration().is_some_and(|own| (rules.may_name)(own, &namesake))
            || (rules.has_macros && family.has_member() && resolver.is_unbound(source, word))
    };
    let rivals = resolver.rivals(source, name, family, false);
    let (mut found, mut misread) = (Vec::new(), Vec::new());
    for &word in words {
        let is_its_name = word.of(text) == name && (!is_local || family.has_member());
        match resolver.claim(source, word, family, is_its_name) {
            Some(Claim { standing, share }) => {
                let (is_settled, occurrence) = (standing == Standing::Certain, Occurrence { word, share });
                found.push(Found { document: document.clone(), occurrence, is_settled, is_resolved: is_settled });
            }
            None if rivals.iter().any(|rival| rival.overlaps(word)) => found.push(Found::unsettled(document, word)),
            None if !is_its_name => {}
            None if may_name_it(word) => found.push(Found::unsettled(document, word)),
            None if !source.facts.is_name(word) && source.facts.outline.has_problem_in(word) => misread.push(word),
            None => {}
        }
    }
    found.extend(in_code(document, misread).into_iter().map(|word| Found::unsettled(document, word)));
    found.sort_by_key(|one| one.occurrence.word);
    found
}

/// Fails where the name is known to be required.
fn doubtful_bases<'w>(
    resolver: &Resolver<'w>,
    family: &Family<'w>,
    world: &RootWorld<'_>,
    name: &str,
) -> Result<Vec<(TextPlace, String)>> {
    let mut doubtful = Vec::new();
    for requirement in resolver.requirements(family) {
        let Some(document) = world.document(&requirement.source.path) else { continue };
        let place = TextPlace::in_document(&document, requirement.name);
        match requirement.by {
            Requirer::Possible(by) => doubtful.push((place, by)),
            Requirer::Certain(by) => {
                let error = Error::new(ErrorCode::NameConflict, format!("{by} requires the name {name}"));
                return Err(error
                    .at(vec![place.excerpt(&document.repo)])
                    .suggest("Keep the name, and have it call a new member."));
            }
        }
    }
    Ok(doubtful)
}

/// In another root, to which the symbol's own is a library.
fn library_uses(world: &RootWorld<'_>, subject: &Subject) -> Result<Vec<Found>> {
    let sources = Sources::new(world, &subject.home().file.language);
    let (resolver, mut found) = (Resolver::new(&sources), Vec::new());
    for Spelled { document, source, words } in spelled((world, &sources), &[subject.name()?.to_owned()], |_| true) {
        let may_mean_it = words.into_iter().filter(|&word| resolver.may_mean_library(source, word));
        found.extend(may_mean_it.map(|word| Found::unsettled(&document, word)));
    }
    Ok(found)
}

/// In the files with no grammar, each word of code but another symbol's name. That of a member may override this one.
fn unparsed_uses(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    world: &RootWorld<'_>,
    subject: &Subject,
) -> Result<Vec<Found>> {
    let (name, mut found) = (subject.name()?, Vec::new());
    note_skipped(&backends.ledger, &world.scope, Hidden::Code);
    let holders = world.holders(name);
    for (file, _) in
        holders.iter().filter(|(file, _)| file.language.as_ref().is_some_and(|language| !language.has_grammar))
    {
        let Some(document) =
            backends.ledger.or_skipped(&file.path, read_document(snapshot, backends, &world.scope.repo, &file.path))
        else {
            continue;
        };
        for word in in_code(&document, occurrences(document.text.as_str(), name).collect()) {
            let declared = document.outline().named_at(word.start());
            let is_part = declared
                .is_some_and(|one| matches!(subject, Subject::Symbol(symbol) if symbol.key == document.key_of(one)));
            if is_part || declared.is_none() || subject.is_member() {
                found.push(Found { is_settled: is_part, ..Found::unsettled(&document, word) });
            }
        }
    }
    Ok(found)
}
