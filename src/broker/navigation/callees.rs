//! What a function calls.

use super::Definition;
use super::definition::Follower;
use super::locations::{look_up, targets_of};
use crate::broker::backends::Need;
use crate::broker::coverage::listed;
use crate::broker::doubts::{has_time_to_search, note_problems};
use crate::broker::facts::facts_of;
use crate::broker::world::{Focus, RootWorld};
use crate::broker::{Backend, Backends, Snapshot, Symbol, TextPlace, count};
use crate::model::{Result, Span, Use, UseForm};
use crate::resolve::Sources;
use crate::servers::Lookup;
use crate::syntax::may_be_keyword;

/// A name with more namesakes than this says nothing.
const MAX_NAMESAKES: usize = 5;

/// Each call in the symbol's code, with a declaration that it runs.
pub fn calls_in(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    symbol: &Symbol,
) -> Result<Vec<(TextPlace, Definition)>> {
    let (mut callees, mut unknown) = (Vec::new(), Vec::new());
    for part in &symbol.parts {
        let (document, declaration) = (&part.document, part.declaration());
        let (language, body) = (&document.file.language, declaration.body.unwrap_or(declaration.span));
        let facts = facts_of(backends, document, |other| other.overlaps(body))?;
        let is_keyword = |one: &Use| {
            !language.has_grammar
                && !matches!(one.form, UseForm::Member(_))
                && may_be_keyword(document.text.slice(one.name))
        };
        let uses = facts.uses_at(body).iter().map(|&id| &facts[id]);
        let calls: Vec<Span> = uses.filter(|one| one.call.is_some() && !is_keyword(one)).map(|one| one.name).collect();
        note_problems(&backends.ledger, document, body);

        let offsets: Vec<usize> = calls.iter().map(|call| call.start()).collect();
        let answers =
            look_up(snapshot, backends, Lookup::Definition, document, &offsets, Need::Answer)?.unwrap_or_default();
        let world = RootWorld::new(snapshot, backends, &document.repo, language, Focus::Place(document, body));
        let sources = Sources::new(&world, language);
        let follower = Follower::new(snapshot, backends, &world, &sources);
        for (index, &call) in calls.iter().enumerate().take_while(|_| has_time_to_search(backends)) {
            let mut targets = targets_of(snapshot, backends, document, answers.get(index).map_or(&[], Vec::as_slice));
            if targets.is_empty() && backends.choice != Backend::Lsp {
                match follower.definitions(document, call, MAX_NAMESAKES)? {
                    (found, ..=MAX_NAMESAKES) => targets = found,
                    _ => unknown.push(document.text.slice(call)),
                }
            }
            callees.extend(
                targets
                    .into_iter()
                    .filter(|target| !target.is_local)
                    .map(|target| (TextPlace::in_document(document, call), target)),
            );
        }
    }
    let calls = count(unknown.len(), "call");
    if let Some(names) = listed(unknown) {
        backends.ledger.gap(format!(
            "Left out {calls} with more than {MAX_NAMESAKES} namesakes, of {names}. find_definition lists them."
        ));
    }
    Ok(callees)
}
