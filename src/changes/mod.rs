//! Which declarations differ between two versions of some files, and how. It does not know who made the outlines.

mod breaks;
mod classify;
mod conditions;
mod counterparts;
mod entry;
mod hunks;
mod ident;
mod likeness;
mod own_diff;
mod pairing;
pub mod patch;
mod renames;
mod side;
mod tokens;
mod unowned;

pub use breaks::compare_headers;
pub use counterparts::find_counterparts;
pub use entry::{Class, Entry, Reason, Relation, Site, UnmatchedHunk, Verdict};
pub use hunks::{Hunks, LineRange, carried_to, changed_lines, kept_lines};
pub use ident::{ident_in, with_ident};
pub use own_diff::own_diff;
pub use renames::find_renames;
pub use side::Side;
pub use tokens::with_plain_line_ends;

use crate::model::Kind;
use pairing::{Id, Pairing, Which};

/// One file's two versions. A new or deleted file has only one.
pub struct FilePair {
    pub before: Option<Side>,
    pub after: Option<Side>,
    pub extent: Extent,
}

/// How much of the difference between the two versions is in question.
#[derive(Clone, Debug)]
pub enum Extent {
    Whole,
    /// The versions differ elsewhere too, but the caller asked about these lines.
    Only(Hunks),
    /// The versions cannot be compared, for this reason. All that is known is that these lines changed.
    Unverified(Hunks, Reason),
}

#[derive(Debug, Default)]
pub struct Comparison {
    pub entries: Vec<Entry>,
    pub unmatched: Vec<UnmatchedHunk>,
}

/// Compares files among which a declaration may have moved: those of one package, or just one.
pub fn compare(files: &[FilePair]) -> Comparison {
    let pairing = Pairing::new(files);
    let mut comparison = Comparison::default();
    for (file, pair) in files.iter().enumerate() {
        if let Extent::Unverified(hunks, reason) = &pair.extent {
            unverified(pair, hunks, *reason, &mut comparison);
            continue;
        }
        for which in [Which::After, Which::Before] {
            let count = which.of(pair).map_or(0, |side| side.outline.len());
            comparison.entries.extend((0..count).filter_map(|index| entry(&pairing, Id { which, file, index })));
        }
        comparison.unmatched.extend(unowned::changed_runs(pair));
    }
    comparison
}

fn entry(pairing: &Pairing<'_>, id: Id) -> Option<Entry> {
    let (own, partner) = (pairing.version(id), pairing.partner(id));
    if !own.is_listable() || (id.which == Which::Before && partner.is_some()) {
        return None;
    }
    let verdict = match partner {
        Some(earlier) => classify::paired(pairing, earlier, id)?,
        None => classify::unpaired(pairing, id)?,
    };
    let is_asked_about = |id: Id| match &pairing.files[id.file].extent {
        Extent::Only(hunks) => {
            pairing.version(id).has_code_in(if id.which == Which::Before { &hunks.before } else { &hunks.after })
        }
        _ => true,
    };
    let is_indirect = verdict.reason.is_some_and(Reason::is_indirect) && own.declaration().kind != Kind::Module;
    let (before, after) =
        if id.which == Which::Before { (Some(own), None) } else { (partner.map(|id| pairing.version(id)), Some(own)) };
    (is_indirect || is_asked_about(id) || partner.is_some_and(is_asked_about))
        .then(|| Entry::new([before, after], verdict, breaks::judge(pairing, id, verdict)))?
}

fn unverified(pair: &FilePair, hunks: &Hunks, reason: Reason, comparison: &mut Comparison) {
    let Some(after) = &pair.after else { return };
    let touched = after.versions().filter(|version| version.is_listable() && version.has_code_in(&hunks.after));
    comparison.entries.extend(
        touched
            .filter_map(|version| Entry::new([None, Some(version)], Verdict::unknown(reason), breaks::doubt(reason))),
    );
    comparison.unmatched.extend(unowned::runs_within(after, &hunks.after));
}
