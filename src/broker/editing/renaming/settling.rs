//! Has a server say what the places mean that the source leaves open.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::found::Found;
use super::subject::Subject;
use crate::broker::backends::Need;
use crate::broker::navigation::{in_workspace, span_of};
use crate::broker::{Backends, Snapshot};
use crate::model::Result;
use crate::servers::{Location, Lookup};
use crate::workspace::RelativePath;

/// For each file, if the server is ready.
const PATIENCE: Duration = Duration::from_secs(5);

/// By a place's identity, whether it means the symbol. `None` where a server was asked, and that did not settle it.
pub(super) type Rulings = BTreeMap<(String, RelativePath, usize), Option<bool>>;

pub(super) fn settle_by_server(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    subject: &Subject,
    found: [&[Found]; 2],
    rulings: &mut Rulings,
) -> Result<()> {
    let all = || found.into_iter().flatten();
    let known: BTreeMap<_, &Found> = all().map(|one| (one.place().identity(), one)).collect();
    // A link to a place that is unsettled itself says nothing, and an import that leads nowhere is such a link.
    let means_it = |location: &Location| {
        let Some((repo, path)) = in_workspace(backends.broker, subject.home(), &location.path) else {
            return Some(false);
        };
        let span = span_of(&backends.ledger, location, &*snapshot.read(&repo, &path).ok()?)?;
        let at = |offset: usize| (repo.root.slug.clone(), path.clone(), offset);
        let first = known.range(at(span.start())..at(span.end().max(span.start() + 1))).next();
        first.map_or(Some(false), |(_, one)| (one.is_settled || is_local(one)).then_some(one.is_settled))
    };
    let open: Vec<&Found> =
        all().filter(|one| !one.is_settled && !rulings.contains_key(&one.place().identity())).collect();
    for in_file in open.chunk_by(|a, b| Arc::ptr_eq(&a.document.text, &b.document.text)) {
        let document = &in_file[0].document;
        let need = if document.file.language.has_grammar { Need::Extra(PATIENCE) } else { Need::Answer };
        if backends.caller.is_overdue() || (document.file.language.has_grammar && !backends.may_use_extras()) {
            continue;
        }
        let offsets: Vec<usize> = in_file.iter().map(|one| one.occurrence.word.start()).collect();
        let answers = backends.ask(document.project(), need, |session| {
            let shown = document.show(session);
            session.look_up(Lookup::Definition, &shown, &offsets)
        });
        let answers = answers.or_else(|failure| backends.fall_back(&failure, false).map(|()| Vec::new()))?;
        for (index, one) in in_file.iter().enumerate() {
            let verdicts = answers.get(index).into_iter().flatten().map(means_it);
            rulings.insert(one.place().identity(), verdicts.reduce(|a, b| a.filter(|_| a == b)).flatten());
        }
    }
    Ok(())
}

/// Where there is no grammar to say so, a place that a server leads to is a local if a function holds it.
fn is_local(Found { document, occurrence, .. }: &Found) -> bool {
    let (outline, at) = (document.outline(), occurrence.word.start());
    !document.file.language.has_grammar
        && outline.named_at(at).is_none()
        && outline.around(at).any(|one| one.kind.is_callable())
}
