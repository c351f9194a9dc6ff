//! Has a server say whether an inferred type changed, by showing it each side in turn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::super::{Document, Repo};
use super::{ChangeSet, ComparedFile};
use crate::broker::backends::Need;
use crate::broker::outlining::involve_server;
use crate::broker::{Backends, Snapshot};
use crate::changes::{Class, Entry, Reason, Site, Verdict};
use crate::lang::Language;
use crate::lang::review::Breaks;
use crate::model::{Result, occurrences, words_of};
use crate::servers::{Failure, Session};

/// A type can come from any changed file, so all are swapped together. Beyond this many that is too slow.
const MAX_FILES_SWAPPED: usize = 50;
const SETTLING_TIME: Duration = Duration::from_secs(3);

type Pick = fn(&ComparedFile) -> Option<&Document>;

pub(super) fn settle_inferred_types(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    set: &mut ChangeSet,
) -> Result<()> {
    if !backends.may_use_extras() {
        return Ok(());
    }
    let mut open: BTreeMap<_, (Document, Vec<usize>)> = BTreeMap::new();
    let project_of = |document: &Document| {
        let language = &document.file.language;
        language.servers.first().map(|spec| (spec.name.clone(), document.project().folder_for(spec)))
    };
    for (index, entry) in set.entries.iter().enumerate() {
        let after = entry
            .after
            .as_ref()
            .filter(|_| entry.verdict.reason == Some(Reason::InferredType))
            .and_then(|place| set.with_after(&place.path));
        if let Some((_, document)) = after.filter(|(_, document)| can_be_settled(entry, &document.file.language)) {
            open.entry(project_of(document)).or_insert_with(|| (document.clone(), Vec::new())).1.push(index);
        }
    }
    let mut languages = BTreeSet::new();
    let is_present = |document: &Document| {
        snapshot.read(repo, &document.file.path).is_ok_and(|text| text.lines().eq(document.text.lines()))
    };
    for document in set.files.iter().filter_map(|file| file.after.as_ref()) {
        if !languages.contains(&document.file.language.name) && is_present(document) {
            languages.insert(&document.file.language.name);
            involve_server(backends, document)?;
        }
    }
    for (sample, indices) in open.into_values() {
        let shares = |document: &&Document| document.file.language.shares_symbols_with(&sample.file.language);
        let files: Vec<&ComparedFile> =
            set.files.iter().filter(|file| file.after.iter().chain(&file.before).any(|side| shares(&side))).collect();
        if files.len() > MAX_FILES_SWAPPED || !files.iter().filter_map(|file| file.after.as_ref()).all(is_present) {
            backends.ledger.note(format!("A server settles inferred types only for a change that is checked out and has at most {MAX_FILES_SWAPPED} files."));
            continue;
        }
        snapshot.refresh(repo);
        let entries: Vec<&Entry> = indices.iter().map(|&index| &set.entries[index]).collect();
        let asked = backends.ask(sample.project(), Need::Extra(SETTLING_TIME), |session| {
            let after = hovers(session, &files, |file| file.after.as_ref(), &entries, |entry| entry.after.as_ref())?;
            Ok((hovers(session, &files, |file| file.before.as_ref(), &entries, |entry| entry.before.as_ref())?, after))
        });
        let (before, after) = match asked {
            Ok(types) => types,

            Err(failure) => {
                backends.fall_back(&failure, false)?;
                continue;
            }
        };
        let unstable = unstable_type_names(set);
        for ((index, before), after) in indices.into_iter().zip(before).zip(after) {
            let entry = &mut set.entries[index];
            let header = &entry.place().signature;
            let shows_type = |hover: &String| {
                sample.file.language.definition.changes.shows_inferred_type.is_some_and(|shows| shows(hover, header))
            };
            entry.verdict = before
                .filter(shows_type)
                .zip(after.filter(shows_type))
                .and_then(|(before, after)| judge(&before, &after, header, &unstable))
                .unwrap_or(entry.verdict);
            if entry.verdict.change == Class::BodyOnly {
                entry.finding = Breaks::No.because("a server infers the same type");
            }
        }
    }
    Ok(())
}

/// A constructor types its class's fields, which its own hover does not show.
fn can_be_settled(entry: &Entry, language: &Language) -> bool {
    language.definition.changes.shows_inferred_type.is_some()
        && entry.before.is_some()
        && entry.name.as_deref().is_some_and(|name| !language.definition.members.constructor_names.contains(&name))
}

fn hovers(
    session: &mut Session<'_>,
    files: &[&ComparedFile],
    side: Pick,
    entries: &[&Entry],
    place: fn(&Entry) -> Option<&Site>,
) -> Result<Vec<Option<String>>, Failure> {
    let show = |document: &Document| (document.file.path.clone(), document.show(session));
    let shown: BTreeMap<_, _> = files.iter().filter_map(|file| side(file)).map(show).collect();
    let hover = |entry: &&Entry| match place(entry).and_then(|place| Some((shown.get(&place.path)?, place.name_offset)))
    {
        Some((shown, offset)) => Ok(session.hovers(shown, &[offset])?.pop().flatten()),
        None => Ok(None),
    };
    entries.iter().map(hover).collect()
}

/// The types whose name can stay while they change: local ones, and those whose shape the diff touched.
fn unstable_type_names(set: &ChangeSet) -> BTreeSet<String> {
    let documents = set.files.iter().flat_map(|file| file.before.iter().chain(&file.after));
    let locals = documents.flat_map(|document| {
        document.outline().iter().filter(|one| one.is_local() && one.kind.is_type()).map(|one| one.name().to_owned())
    });
    let reshaped = set
        .entries
        .iter()
        .filter(|entry| entry.verdict.change != Class::BodyOnly && entry.verdict.reason != Some(Reason::InferredType));
    let changed = reshaped.flat_map(|entry| {
        let owners = entry.container.iter().flat_map(|container| container.split('.'));
        owners.chain(entry.name.as_deref().filter(|_| entry.kind.is_type())).map(str::to_owned)
    });
    locals.chain(changed).collect()
}

/// `None` where the two texts prove nothing.
fn judge(before: &str, after: &str, header: &str, unstable: &BTreeSet<String>) -> Option<Verdict> {
    let count = |text: &str, word: &str| occurrences(text, word).count();
    if before == after {
        let hides_change = words_of(after)
            .skip_while(|word| count(header, word) == 0)
            .any(|word| unstable.contains(word) && count(after, word) > count(header, word));
        return (!hides_change).then(|| Verdict::of(Class::BodyOnly));
    }
    let sorted = |hover: &str| {
        let mut characters: Vec<char> = hover.chars().filter(|character| !character.is_whitespace()).collect();
        characters.sort_unstable();
        characters
    };
    // One union can be printed in two orders.
    (sorted(before) != sorted(after)).then(|| Verdict::of(Class::SignatureChanged).because(Reason::InferredType))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_text_is_not_always_an_equal_type() {
        let unstable = BTreeSet::from(["Row".to_owned()]);
        let class = |before: &str, after: &str| {
            let hover = |result: &str| format!("function f(a: any): {result}");
            judge(&hover(before), &hover(after), "function f(a: any)", &unstable).map(|verdict| verdict.change)
        };
        assert_eq!(class("(...args: []) => Box", "(...args: []) => Box"), Some(Class::BodyOnly));
        assert_eq!(class("number", "string"), Some(Class::SignatureChanged));
        assert_eq!(class("1 | 2", "2 | 1"), None);
        assert_eq!(class("Row[]", "Row[]"), None);
    }
}
