//! What a function calls.

use std::collections::HashSet;

use super::super::Backend;
use super::Reference;
use super::guess::{best_guesses, last_name};
use super::locations::{look_up, targets_of};
use crate::broker::backends::Need;
use crate::broker::doubts::{has_time_to_search, note_problems};
use crate::broker::facts::facts_of;
use crate::broker::{Backends, Snapshot, Symbol};
use crate::model::{Result, Use};
use crate::servers::Lookup;
use crate::syntax::may_be_keyword;

const MAX_GUESSES_PER_NAME: usize = 5;

/// The declarations that the symbol's code calls.
pub(super) fn callees_of(snapshot: &Snapshot<'_>, backends: &Backends<'_>, symbol: &Symbol) -> Result<Vec<Reference>> {
    let mut callees = Vec::new();
    for part in &symbol.parts {
        let (document, declaration) = (&part.document, part.declaration());
        let (text, facts) = (&document.text, facts_of(backends, document)?);
        let body = declaration.body.unwrap_or(declaration.span);
        let is_keyword = |one: &Use| {
            !document.file.language.has_grammar && one.receiver.is_none() && may_be_keyword(text.slice(one.name))
        };
        let calls: Vec<&Use> = facts.uses_within(body).filter(|one| one.call.is_some() && !is_keyword(one)).collect();
        note_problems(&backends.ledger, document, body);

        let offsets: Vec<usize> = calls.iter().map(|call| call.name.start()).collect();
        let answers =
            look_up(snapshot, backends, Lookup::Definition, document, &offsets, Need::Answer)?.unwrap_or_default();
        // Calls that are alike in these get the same guess.
        let what_decides = |call: &Use| {
            let binding = facts.binding_of(text, call.receiver.unwrap_or(call.name)).map(|binding| binding.name);
            let qualifier = call.receiver.map(|receiver| last_name(text, receiver));
            (text.slice(call.name), qualifier, binding, call.call.as_ref().map(|site| site.arguments.len()))
        };
        let mut guessed = HashSet::new();
        for (index, call) in calls.iter().enumerate().take_while(|_| has_time_to_search(backends)) {
            let mut targets = targets_of(snapshot, backends, document, answers.get(index).map_or(&[], Vec::as_slice));
            if targets.is_empty() && backends.choice != Backend::Lsp && guessed.insert(what_decides(call)) {
                targets = best_guesses(snapshot, backends, document, &facts, call.name, MAX_GUESSES_PER_NAME)?;
            }
            callees.extend(targets.into_iter().filter(|target| !target.is_local).map(Reference::from));
        }
    }
    Ok(callees)
}
