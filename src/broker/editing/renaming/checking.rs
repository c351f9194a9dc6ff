//! Whether every renamed use would still mean the symbol, and no other use would come to.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::found::Found;
use super::subject::Subject;
use super::survey::{Spelled, all_words, spelled, spellings};
use crate::broker::editing::EditedFile;
use crate::broker::outlining::scrutinised;
use crate::broker::parallel::in_parallel_with;
use crate::broker::world::{Focus, RootWorld};
use crate::broker::{Backends, Document, Part, Snapshot, Symbol};
use crate::edits::NewName;
use crate::lang::NameReach;
use crate::model::{Error, ErrorCode, Excerpt, Result, Span, occurrences};
use crate::resolve::{Family, Requirement, Requirer, Resolver, Sources, Standing};

/// Each edited file, with what was renamed in it.
type Renamed<'a> = Vec<(&'a EditedFile, &'a [Found])>;

fn conflict(why: String, places: Vec<Excerpt>) -> Result<()> {
    if places.is_empty() { Ok(()) } else { Err(Error::new(ErrorCode::NameConflict, why).about("newName").at(places)) }
}

fn excerpt(document: &Document, span: Span) -> Excerpt {
    Excerpt::new(&document.file.path, &document.text, span)
}

/// In some languages a name's spelling says who may use it.
pub(super) fn check_reach(backends: &Backends<'_>, subject: &Subject, name: &NewName, found: &[Found]) -> Result<()> {
    let (home, word) = (subject.home(), subject.word()?);
    let reach_of = |name: &str| (home.file.language.definition.edits.reach_of)(name, subject.is_member());
    let reach = reach_of(&name.bare);
    let owner = home.outline().around(word.start()).find(|one| one.kind.is_type() && !one.name_span.contains(word));
    let place = match reach {
        _ if reach >= reach_of(subject.name()?) => return Ok(()),
        NameReach::Type => "its type",
        NameReach::File => "its file",
        NameReach::Package | NameReach::Anywhere => "its package",
    };
    let is_within = |one: &&Found| match reach {
        NameReach::Type => {
            one.document.file.path == home.file.path && owner.is_none_or(|own| own.span.contains(one.occurrence.word))
        }
        NameReach::File => one.document.file.path == home.file.path,
        NameReach::Package | NameReach::Anywhere => one.document.file.scope == home.file.scope,
    };
    let outside = found.iter().filter(|one| !is_within(one)).map(|one| one.place().excerpt(&home.repo));
    backends
        .ledger
        .note(format!("Nothing outside {place} can use {} now: no other project, and no reflection.", name.bare));
    conflict(format!("{} could be used only within {place}, and is needed outside", name.bare), outside.collect())
}

/// Returns a part of the symbol before the rename and after it, if it has any.
pub(super) fn check(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    subject: &Subject,
    name: &NewName,
    files: Renamed<'_>,
) -> Result<Option<[Part; 2]>> {
    let (home, new) = (subject.home(), name.bare.as_str());
    for (file, _) in files.iter().filter(|(file, _)| !file.after.outline().problems.is_empty()) {
        let earlier = scrutinised(snapshot, backends, file.before.clone())?;
        let is_new =
            |problem: &&Span| !earlier.outline().problems.iter().any(|old| file.edit.moved(*old).touches(**problem));
        let added = file.after.outline().problems.iter().filter(is_new).map(|&problem| excerpt(&file.after, problem));
        conflict(format!("the name {new} would make a syntax error"), added.collect())?;
    }
    let lost = || {
        Error::new(ErrorCode::NameConflict, format!("with the name {new} it would not be declared")).about("newName")
    };
    let (own, _) = files.iter().find(|(file, _)| Arc::ptr_eq(&file.before.text, &home.text)).ok_or_else(|| {
        let why =
            format!("{} is not among the files that are searched: git ignores it, or it was skipped", home.file.path);
        Error::new(ErrorCode::FileUnwritable, why).suggest("Edit it with another tool.")
    })?;
    let around = own.edit.moved(subject.word()?);
    let is_it = |word: &Span| around.contains(*word);
    let word = occurrences(own.after.text.as_str(), new).find(is_it).ok_or_else(lost)?;
    let (renamed, parts) = match subject {
        Subject::Local(..) => (Subject::Local(own.after.clone(), word), None),
        Subject::Symbol(symbol) => {
            let part = own.after.part(
                own.after.outline().around(word.start()).find(|one| one.name_span.contains(word)).ok_or_else(lost)?,
            );
            note_file_name(backends, &symbol.parts[0], new);
            (
                Subject::Symbol(Symbol { key: part.key(), parts: vec![part.clone()] }),
                Some([symbol.parts[0].clone(), part]),
            )
        }
    };
    if files.iter().any(|(file, _)| !file.after.file.language.has_grammar) {
        backends.ledger.gap(format!(
            "Where there is no grammar, nothing checked that {new} captures no other name. Call get_diagnostics."
        ));
        let twins = parts.iter().flat_map(|[_, part]| own.after.parts_of(&part.key(), ""));
        let earlier = twins.filter(|twin| !own.edit.has_written(twin.declaration().name_span));
        conflict(
            format!("{new} is declared already"),
            earlier.map(|twin| excerpt(&own.after, twin.declaration().name_span)).collect(),
        )?;
    }
    check_meanings(&snapshot.after(files.iter().map(|(file, _)| &file.after)), backends, &renamed, &files)?;
    Ok(parts)
}

fn note_file_name(backends: &Backends<'_>, part: &Part, new: &str) {
    let (declaration, file) = (part.declaration(), &part.document.file);
    let language = &file.language.definition;
    if (language.edits.names_its_file)(declaration) && language.files.module_name(&file.path) == declaration.name() {
        backends
            .ledger
            .gap(format!("{} is named after it, and an edit moves no file: rename that for {new} too.", file.path));
    }
}

/// Resolves the new name in the files as they would be.
fn check_meanings(after: &Snapshot<'_>, backends: &Backends<'_>, renamed: &Subject, files: &Renamed<'_>) -> Result<()> {
    let (home, new) = (renamed.home(), renamed.name()?);
    let world = RootWorld::new(after, backends, &home.repo, &home.file.language, Focus::Word(new));
    let sources = Sources::new(&world, &home.file.language);
    let resolver = Resolver::new(&sources);
    let Some(referent) = renamed.referent(&sources, &resolver) else { return Ok(()) };
    let in_home = files.iter().filter(|(file, _)| Arc::ptr_eq(&file.before.repo, &home.repo));
    let edited: BTreeMap<&str, _> = in_home.map(|renamed| (&*renamed.0.before.file.path, *renamed)).collect();
    let is_confined = referent.is_confined();
    let spelled = spelled((&world, &sources), &spellings(renamed)?, |path| !is_confined || *path == *home.file.path);
    let was_chosen = |path: &str, word: Span| {
        let is_it =
            |file: &EditedFile, one: &Found| !one.is_resolved && file.edit.moved(one.occurrence.word).contains(word);
        edited.get(path).is_some_and(|(file, found)| found.iter().any(|one| is_it(file, one)))
    };
    let family = resolver.family(referent, &all_words(&spelled), |source, word| was_chosen(&source.path, word));
    for Requirement { source, name, by } in resolver.requirements(&family) {
        if let Requirer::Certain(by) = by {
            let place = Excerpt::new(&source.path, &source.text, name);
            conflict(format!("{by} would call it by the name {new}"), vec![place])?;
        }
    }
    let faults = in_parallel_with(
        &spelled,
        || Resolver::new(&sources),
        |resolver, file| faults_in(resolver, &family, file, new, edited.get(&*file.document.file.path).copied()),
    );
    let of_kind = |kind: usize| faults.iter().flat_map(|faults| faults[kind].clone()).collect::<Vec<_>>();
    conflict(format!("{new} is declared already, where the two would collide or one override the other"), of_kind(0))?;
    conflict(format!("a use that is renamed would mean something else that is called {new}, or nothing"), of_kind(1))?;
    conflict(format!("a use of another {new} would mean this one"), of_kind(2))?;
    let unseen = edited
        .values()
        .filter(|(file, _)| !spelled.iter().any(|other| other.document.file.path == file.before.file.path));
    let resolved = unseen.flat_map(|(_, found)| found.iter().filter(|one| one.is_resolved));
    conflict(
        format!("a use could not be written with {new}"),
        resolved.map(|one| one.place().excerpt(&home.repo)).collect(),
    )
}

/// The declarations that collide, the renamed uses that are lost, and the other uses that are captured.
fn faults_in<'w>(
    resolver: &Resolver<'w>,
    family: &Family<'w>,
    Spelled { document, source, words }: &Spelled<'w>,
    new: &str,
    renamed: Option<(&EditedFile, &[Found])>,
) -> [Vec<Excerpt>; 3] {
    let standing = |word: Span| resolver.claim(source, word, family, false).map(|claim| claim.standing);
    let is_written = |word: &Span| renamed.is_some_and(|(file, _)| file.edit.has_written(*word));
    let is_kept = |word: &Span| !is_written(word) && document.text.slice(*word) == new;
    let leads_to_it = |word: &Span| matches!(standing(*word), Some(Standing::Certain | Standing::Partial));
    let (mut colliding, captured): (Vec<Span>, Vec<Span>) =
        words.iter().copied().filter(is_kept).filter(leads_to_it).partition(|&word| family.declares(source, word));
    colliding.extend(resolver.rivals(source, new, family, true).into_iter().filter(|rival| !is_written(rival)));
    let is_lost = |file: &EditedFile, one: &Found| {
        let around = file.edit.moved(one.occurrence.word);
        let within = &words[words.partition_point(|word| word.end() <= around.start())..];
        !within.iter().take_while(|word| word.overlaps(around)).any(|&word| standing(word) == Some(Standing::Certain))
    };
    let lost = renamed
        .into_iter()
        .flat_map(|(file, found)| found.iter().filter(move |one| one.is_resolved && is_lost(file, one)));
    let here = |spans: Vec<Span>| spans.into_iter().map(|span| excerpt(document, span)).collect();
    [here(colliding), lost.map(|one| excerpt(&one.document, one.occurrence.word)).collect(), here(captured)]
}
