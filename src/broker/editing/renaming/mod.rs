//! Plans a rename: finds what must change, has a server or the caller settle the rest, and checks the result.

mod checking;
mod found;
mod settling;
mod subject;
mod survey;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{EditedFile, Plan};
use crate::broker::facts::facts_of;
use crate::broker::outlining::make_outline;
use crate::broker::parallel::in_parallel;
use crate::broker::{Backends, Snapshot, TextPlace, count};
use crate::edits::{self, NewName, Occurrence};
use crate::model::{Error, ErrorCode, Result, Span};
use found::Found;
use survey::Survey;

pub use subject::Subject;

/// What to do with the places that may mean the symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Unsettled {
    Skip,
    Include,
}

pub fn rename(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    subject: Subject,
    written: &str,
    choice: Option<Unsettled>,
) -> Result<Plan> {
    let subject = subject.or_its_type(snapshot, backends)?;
    let (home, old) = (subject.home(), subject.name()?);
    let language = &home.file.language;
    let name = NewName::new(&language.definition, &language.name, written, subject.is_member())?;
    if name.bare == old {
        return Err(Error::invalid("newName", format!("it is called {old} already")));
    }
    let searched = backends.aside(backends.choice);
    let Survey { found, doubtful_bases } =
        Survey::of(snapshot, &searched, &subject, choice == Some(Unsettled::Include))?;
    let coverage = searched.ledger.coverage();
    backends.ledger.take_on(&coverage);
    check_in_time(backends)?;
    let mut unsettled: Vec<TextPlace> = found.iter().filter(|one| !one.is_settled).map(Found::place).collect();
    let (mut advice, doubtful_uses) = (Vec::new(), unsettled.len());
    for (place, base) in doubtful_bases {
        advice.push(format!(
            "The name {old} may be required by {base}, whose members are not known. Either choice renames it."
        ));
        unsettled.push(place);
    }
    if choice.is_none() && !(unsettled.is_empty() && coverage.complete) {
        let why = match unsettled.len() {
            0 => format!("{old} may be used where the search could not look"),
            _ if doubtful_uses == 0 => format!("something outside the project may require the name {old}"),
            places => format!(
                "it is not known whether {} this `{old}`",
                count(places, "place") + if places == 1 { " means" } else { " mean" }
            ),
        };
        let error = Error::new(ErrorCode::RenameIncomplete, why).about("unsettled");
        let error = error.at(unsettled.iter().map(|place| place.excerpt(&home.repo)).collect());
        advice.dedup();
        let general = ErrorCode::RenameIncomplete.general_advice().to_owned();
        return Err(Error { suggestions: [vec![general], advice, coverage.notes].concat(), ..error });
    }
    let taken: Vec<Found> =
        found.into_iter().filter(|one| one.is_settled || choice == Some(Unsettled::Include)).collect();
    checking::check_reach(backends, &subject, &name, &taken)?;
    let by_file: Vec<&[Found]> = taken.chunk_by(|a, b| Arc::ptr_eq(&a.document.text, &b.document.text)).collect();
    let files = in_parallel(&by_file, |in_file| edited(snapshot, backends, in_file, (old, &name)));
    let files = files.into_iter().collect::<Result<Vec<EditedFile>>>()?;
    let renamed = checking::check(snapshot, backends, &subject, &name, files.iter().zip(by_file).collect())?;
    check_in_time(backends)?;
    Ok(Plan { files, renamed, unsettled })
}

/// No choice makes up for a search that was cut short.
fn check_in_time(backends: &Backends<'_>) -> Result<()> {
    backends.caller.check_cancelled()?;
    let error = Error::new(ErrorCode::RenameIncomplete, "time ran out before every file was searched");
    if backends.caller.is_overdue() {
        Err(error.suggest("Call again; `symbroker rename` has no such limit."))
    } else {
        Ok(())
    }
}

fn edited(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    found: &[Found],
    names: (&str, &NewName),
) -> Result<EditedFile> {
    let document = &found[0].document;
    let (path, language) = (&document.file.path, &document.file.language);
    let occurrences: Vec<Occurrence> = found.iter().map(|one| one.occurrence).collect();
    let is_wanted = |body: Span| occurrences.iter().any(|one| body.touches(one.word));
    let facts = language.has_grammar.then(|| facts_of(backends, document, is_wanted)).transpose()?;
    let edit = edits::rename(&language.definition, (&document.text, facts.as_deref()), &occurrences, names);
    let outline = make_outline(snapshot, backends, &document.repo, path, language, &edit.after)?;
    Ok(EditedFile::new(document, edit, Arc::new(outline)))
}
